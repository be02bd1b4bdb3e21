"""Tokens per second of transformers' Llama-3.1-8B with generated weights, and their share of the memory floor.

A step is one CUDA graph: the embedding, every block, a bf16 head and the greedy choice, near the end of a static cache.
Needs torch and transformers. docs/benchmarking.md has the method.
"""

import argparse
import copy
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import torch
import transformers
from torch import Tensor

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS, Preset
from decode_blocks import TORCH_LAYERS, attend, bytes_of, on_bitmill, on_torch
from replay import Replay, default_device, device_name, distance, interleaved_seconds
from subjects import read_speed

SIZES = {  # a block, how many of them, and the vocabulary
    "8b": (PRESETS[DEFAULT_PRESET], 32, 128256),
    "tiny": (Preset("llama", 256, 512, 4, 2, head_dim=64), 2, 512),
}
ARMS = ("bf16", "torch", "unfused", "fused")
CACHE_TOKENS = 1024
STEPS = 32  # in a timed run
# The compiler takes this many blocks at a time and reuses its work. All 32 at once would take minutes for each arm.
COMPILED_BLOCKS = 4
ATTENTION = "one_token"
# What rounding to nearest may change in a block's output, with room to spare. A wrong kernel is off by 1 or more.
MOST_ROUNDING_ERROR = 0.45
# A graph runs the very kernels of a step outside it, so a difference points to a race between launches.
MOST_GRAPH_ERROR = 0.05


def generated_model(preset: Preset, blocks: int, vocabulary: int, device: str) -> Any:
    fields = {name: value for name, value in vars(preset).items() if name != "others"}
    config = transformers.AutoConfig.for_model(**fields, vocab_size=vocabulary, num_hidden_layers=blocks)
    with torch.device(device):
        return transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).requires_grad_(False).eval()


def check_close(got: Tensor, expected: Tensor, name: str, other: str, limit: float = MOST_ROUNDING_ERROR) -> None:
    if not (apart := distance(got, expected)) < limit:
        raise RuntimeError(f"{name} are {apart:.1%} off {other}")


def run_blocks(blocks: Sequence[tuple[Any, Any]], x: Tensor, position: Tensor, rotation: Any) -> Tensor:
    for block, cache in blocks:
        x = block(x, None, position, cache, True, rotation)  # by place, as transformers has renamed the cache
    return x


class Decoder:
    """Copies of one block between a model's two ends. With a cache each, all look alike to the compiler."""

    def __init__(self, ends: Any, block: Any, count: int, batch: int, prepare: Callable[[Any], Any]) -> None:
        self._ends, self._prepare, self.batch = ends, prepare, batch
        self._token = torch.zeros(batch, 1, dtype=torch.int64, device=ends.device)
        self._position = self._token.new_zeros(1, 1)
        config = block.self_attn.config
        config._attn_implementation = ATTENTION
        torch.manual_seed(0)
        shape = 2, batch, config.num_key_value_heads, CACHE_TOKENS, config.head_dim
        past = torch.randn(shape, dtype=torch.bfloat16, device=ends.device)
        self._blocks = []
        for _ in range(count):
            cache = transformers.StaticCache(config=config, max_cache_len=CACHE_TOKENS)
            cache.update(*past, 0)
            self._blocks.append((copy.deepcopy(block, {id(config): config}), cache))
        self.floor_bytes = count * (bytes_of(block) + past.nbytes) + bytes_of(ends.lm_head)

    def rewind(self) -> None:
        """To where a timed run just fills the cache."""
        self._token.copy_(torch.arange(len(self._token))[:, None])
        self._position.fill_(CACHE_TOKENS - STEPS)
        for _, cache in self._blocks:
            cache.layers[0].cumulative_length.fill_(CACHE_TOKENS - STEPS)

    def _embed(self) -> tuple[Tensor, Any]:
        x = self._ends.model.embed_tokens(self._token)
        return x, self._ends.model.rotary_emb(x, self._position)

    def _choose(self, x: Tensor) -> Tensor:
        logits = self._ends.lm_head(self._ends.model.norm(x))
        self._token.copy_(logits.argmax(-1))
        self._position += 1
        return logits

    def step(self) -> Tensor:
        x, rotation = self._prepare(self._embed)()
        for first in range(0, len(self._blocks), COMPILED_BLOCKS):
            x = self._prepare(run_blocks)(self._blocks[first : first + COMPILED_BLOCKS], x, self._position, rotation)
        return self._prepare(self._choose)(x)

    def added_by(self, count: int, run: Callable[..., Tensor] = run_blocks) -> Tensor:
        """What the first blocks add to a token."""
        self.rewind()
        x, rotation = self._prepare(self._embed)()
        return run(self._blocks[:count], x, self._position, rotation) - x

    def capture(self) -> Replay:
        """The compiler is checked on a few blocks only, as generated ones blow its other roundings up."""
        compiled = self.added_by(COMPILED_BLOCKS, self._prepare(run_blocks))
        check_close(compiled, self.added_by(COMPILED_BLOCKS), "compiled blocks", "eager ones")
        self.rewind()
        expected = self.step()
        self.rewind()
        replay = Replay(self.step, self._ends.device.type)
        self.rewind()
        check_close(replay(), expected, "the graph's logits", "those of a step outside it", MOST_GRAPH_ERROR)
        return replay

    def tokens_a_second(self, replay: Replay, rounds: int) -> float:
        def run() -> None:
            self.rewind()
            for _ in range(STEPS):
                replay()

        (seconds,) = interleaved_seconds([run], rounds, self._ends.device.type)
        return self.batch * STEPS / median(seconds)


def block_makers(dense: Any, folder: Path, options: argparse.Namespace) -> Iterator[tuple[str, str, Callable[[], Any]]]:
    if "bf16" in options.arms:
        yield "bf16", "torch", lambda: dense
    for format in options.formats:
        if "torch" in options.arms and format in TORCH_LAYERS:
            yield format, "torch", partial(on_torch, dense, format)
        for arm in ("unfused", "fused"):
            if arm in options.arms:
                yield format, f"bitmill, {arm}", partial(on_bitmill, folder, format, options.device, arm == "fused")


def report(options: argparse.Namespace, folder: Path) -> list[str]:
    """Returns the arms that failed."""
    preset, count, vocabulary = SIZES[options.size]
    device = options.device
    torch.manual_seed(0)
    ends, one_block = generated_model(preset, 0, vocabulary, device), generated_model(preset, 1, 16, device)
    one_block.save_pretrained(folder)
    dense = one_block.model.layers[0]
    ones = torch.ones(preset.shapes()["gate_up"], device=device).bfloat16()
    speed = read_speed(bitmill.quantize(ones, "int8-channel"))
    # A block is made once, by the first batch, where a failure can be noted.
    makers = [(format, arm, lru_cache(make)) for format, arm, make in block_makers(dense, folder, options)]
    prepare = (lambda function: function) if options.eager else partial(torch.compile, fullgraph=True, dynamic=False)
    transformers.AttentionInterface.register(ATTENTION, attend)
    print(f"{device_name(device)}, torch {torch.__version__}, reading {speed / 1e9:.0f} GB/s")
    failures: list[str] = []
    for batch in options.batch:
        expected = Decoder(ends, dense, 1, batch, prepare).added_by(1)
        print(f"\nBatch {batch}")
        print(f"{'format':12} {'arm':20} {'tokens/s':>9} {'floor':>9} {'share':>6} {'launches':>9}")
        for format, arm, make_block in makers:
            torch.compiler.reset()
            try:
                decoder = Decoder(ends, make_block(), count, batch, prepare)
                check_close(decoder.added_by(1), expected, "a block's results", "the dense one's")
                replay = decoder.capture()
                rate, floor = decoder.tokens_a_second(replay, options.rounds), batch * speed / decoder.floor_bytes
                outcome = f"{rate:9.1f} {floor:9.1f} {rate / floor:6.1%} {replay.launches() or '-':>9}"
                del decoder, replay  # or two models would share the GPU's memory
            except (RuntimeError, ValueError, MemoryError) as error:  # the other arms are still timed
                outcome = f"failed: {error}"
                failures.append(f"{format} on {arm}")
            print(f"{format:12} {arm:20} {outcome}", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default=default_device())
    parser.add_argument("--size", choices=SIZES, default="8b")
    parser.add_argument("--formats", nargs="+", default=list(TORCH_LAYERS))
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS)
    parser.add_argument("--batch", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--eager", action="store_true", help="leave torch.compile out, for every arm")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if min(options.rounds, *options.batch) < 1:
        parser.error("--batch and --rounds must be positive")
    transformers.utils.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        if failures := report(options, Path(folder)):
            raise SystemExit(f"These failed: {'; '.join(failures)}")


if __name__ == "__main__":
    main()
