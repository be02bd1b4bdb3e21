"""`bitmill bench --generate`: tokens a second of a whole model's plain `generate`, beside what the memory allows."""

from collections.abc import Callable
from dataclasses import asdict
from statistics import median
from time import perf_counter
from typing import Any

import torch
import transformers
from torch import Tensor

import bitmill
import bitmill.hf
from bitmill._arguments import format_name
from bitmill.cli.bench.document import VERSION, Record
from bitmill.cli.bench.generated_model import Recipe, generated_model
from bitmill.cli.bench.settings import Device, Lengths
from bitmill.cli.options import Shared
from bitmill.cli.terminal import printable
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.hf.stacks import Stacked
from bitmill.timing import read_speed

# Large enough that a launch's own time hardly counts.
_GPU_READ_SHAPE = (32768, 8192)
_CPU_READ_SHAPE = (4096, 4096)


class _Clock:
    """A streamer that notes when each token reaches the host. Its first call brings the prompt."""

    def __init__(self) -> None:
        self.start = perf_counter()
        self.times: list[float] = []

    def put(self, _tokens: Tensor) -> None:
        self.times.append(perf_counter() - self.start)

    def end(self) -> None:
        self.times.pop(0)


def run(
    shared: Shared, device: Device, head: str | None, lengths: Lengths, show: Callable[[int, int, str], None]
) -> Record:
    transformers.utils.logging.disable_progress_bar()
    name, dtype, head = (
        shared.model or DEFAULT_PRESET,
        shared.dtype_on(cpu=not device.is_gpu),
        head and format_name(head),
    )
    ones = torch.ones(_GPU_READ_SHAPE if device.is_gpu else _CPU_READ_SHAPE, dtype=torch.bfloat16, device=device.id)
    speed = read_speed(bitmill.quantize(ones, "int8-channel"))
    del ones
    activations: Any = shared.activations
    results: list[Record] = []
    formats: list[str | None] = [*shared.selection().formats] or [_default_format(shared)]
    for index, format in enumerate(formats):
        show(index + 1, len(formats), f"{name} in {format or 'its own formats'}")
        start = perf_counter()
        model = _load(name, Recipe(format, head, activations, shared.invariant, getattr(torch, dtype), device.id))
        common = {"format": format or "stored", "load_s": perf_counter() - start}
        for batch in lengths.batches:
            results.append(common | _measure(model, batch, lengths, speed))
        del model  # or two would share the GPU's memory
    versions = {"bitmill": bitmill.build_info().version, "torch": torch.__version__}
    facts = {"model": name, "device": device.name, "dtype": dtype, "head": head, "activations": activations}
    facts |= {"invariant": shared.invariant, **asdict(lengths), "read_gb_per_s": speed / 1e9}
    return {"version": VERSION, **versions, "transformers": transformers.__version__, **facts, "generate": results}


def _default_format(shared: Shared) -> str | None:
    if shared.model not in (None, *PRESETS) and shared.open().is_quantized:
        return None
    return shared.selection().call.usual_format


def _load(name: str, recipe: Recipe) -> Any:
    if name in PRESETS:
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            return generated_model(PRESETS[name], recipe)
    formats = {pattern: each for pattern, each in (("*", recipe.format), ("lm_head", recipe.head)) if each}
    options: dict[str, Any] = {"activations": recipe.activations, "invariant": recipe.invariant, "verbose": False}
    return bitmill.hf.from_pretrained(
        name, quantize=formats or None, device=recipe.device, dtype=recipe.dtype, **options
    )


def _measure(model: Any, batch: int, lengths: Lengths, bytes_per_s: float) -> Record:
    vocabulary, generator = model.get_input_embeddings().num_embeddings, torch.Generator().manual_seed(0)
    prompts = torch.randint(vocabulary, (batch, lengths.context), generator=generator).to(model.device)
    model.generation_config = transformers.GenerationConfig(max_new_tokens=lengths.new_tokens)  # greedy, and no stop

    def call() -> tuple[list[float], Tensor]:
        clock = _Clock()
        return clock.times, model.generate(prompts, attention_mask=torch.ones_like(prompts), streamer=clock).cpu()

    (first, expected), *calls = (call() for _ in range(1 + lengths.rounds))
    fallback = getattr(model, "bitmill_fallback", "bitmill has no graph for this architecture")
    if fallback is None and not all(torch.equal(tokens, expected) for _, tokens in calls):
        raise RuntimeError("two calls of generate gave different tokens")
    rates = sorted(batch * (len(times) - 1) / (times[-1] - times[0]) for times, _ in calls)
    floor = batch * bytes_per_s / _step_bytes(model, batch, lengths.context + lengths.new_tokens // 2)
    return {
        "batch": batch,
        "tokens_per_s": {"median": median(rates), "low": rates[0], "high": rates[-1]},
        "floor_tokens_per_s": floor,
        "share_of_floor": median(rates) / floor,
        "first_call_start_s": first[0],
        "start_s": median(times[0] for times, _ in calls),
        "fallback": fallback,
    }


def _step_bytes(model: Any, batch: int, tokens: int) -> float:
    """Every weight but the embeddings, the experts that evenly spread tokens choose, and the cache."""
    config, sizes = model.config.get_text_config(), {}
    for module in model.modules():
        share = 0.0 if isinstance(module, torch.nn.Embedding) else 1.0
        if isinstance(module, Stacked):
            share = 1 - (1 - getattr(config, "num_experts_per_tok", 1) / len(module.up_bytes)) ** batch
        for each in filter(torch.is_tensor, (*module._parameters.values(), *module._buffers.values()) if share else ()):
            sizes[each.data_ptr()] = share * each.nbytes  # joined layers share theirs
    with torch.no_grad():
        outputs = model(torch.zeros(1, 1, dtype=torch.int64, device=model.device), use_cache=True)
    cache = next((each for each in outputs.values() if isinstance(each, transformers.Cache)), None)
    layers = [each for each in getattr(cache, "layers", ()) if torch.is_tensor(getattr(each, "keys", None))]
    cached = sum(
        (each.keys.nbytes + each.values.nbytes) * min(tokens, getattr(each, "sliding_window", tokens))
        for each in layers
    )
    return float(sum(sizes.values()) + batch * cached)


def render(document: Record) -> str:
    head = document["head"] and f", with the head in {document['head']}"
    lines = [
        f"{printable(document['model'])} on {document['device']}, which reads {document['read_gb_per_s']:.0f} GB/s",
        f"{document['new_tokens']} new tokens after {document['context']}{head or ''}",
        "",
        "format           batch  tokens/s  spread    floor  share     load  1st start    start",
    ]
    for each in document["generate"]:
        rate = each["tokens_per_s"]
        figures = f"{rate['median']:10.1f}{(rate['high'] - rate['low']) / rate['median']:8.1%}"
        figures += f"{each['floor_tokens_per_s']:9.1f}{each['share_of_floor']:7.0%}"
        seconds = f"{each['load_s']:7.1f} s{each['first_call_start_s']:9.2f} s{each['start_s']:7.2f} s"
        lines.append(f"{each['format']:16}{each['batch']:6}{figures}{seconds}")
    reasons = dict.fromkeys(each["fallback"] for each in document["generate"] if each["fallback"])
    return "\n".join(lines + [f"\ntransformers' own loop ran: {printable(each)}" for each in reasons])
