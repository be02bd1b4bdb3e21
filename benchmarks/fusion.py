"""What the fusions cost: a block's four products, bare, fused, and with torch's compiled kernels between them.

Attention is left out, so the output projection reads q. Each time is from a chain of blocks with weights of their own,
too many for the L2. Needs torch.
"""

import argparse
import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import median

import torch
from torch import Tensor
from torch.nn.functional import rms_norm, silu

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS, Preset
from replay import Replay, default_device, device_name, distance, interleaved_seconds

CHAIN_BYTES = 2 << 30
EPSILON = 1e-5
MODELS = {name: each for name, each in PRESETS.items() if not each.others} | {"tiny": Preset("llama", 256, 512, 2, 1)}


@dataclass(frozen=True)
class Block:
    qkv: bitmill.Weight
    o: bitmill.Weight
    gate_up: bitmill.Weight  # one after the other, in the format that was asked for
    gated: bitmill.GatedWeight
    down: bitmill.Weight
    gamma: Tensor


def random_block(preset: Preset, format: str, device: str) -> Block:
    qkv, o, gate_up, down = (
        bitmill.quantize(torch.randn(n, k, device=device).div_(math.sqrt(k)).bfloat16(), format)
        for n, k in preset.shapes().values()
    )
    gated = bitmill.gated(gate_up[: preset.intermediate_size], gate_up[preset.intermediate_size :])
    return Block(qkv, o, gate_up, gated, down, torch.rand(preset.hidden_size, device=device).bfloat16() + 0.5)


def cold_blocks(preset: Preset, format: str, device: str) -> list[Block]:
    block = random_block(preset, format, device)
    size = sum(w.nbytes for w in (block.qkv, block.o, block.gate_up, block.down))
    count = min(math.ceil(CHAIN_BYTES / size), 256) if device == "cuda" else 2
    return [copy.deepcopy(block) for _ in range(count)]


def product(x: Tensor, w: bitmill.Weight) -> Tensor:
    """With all the workspace that the planner can use."""
    size = bitmill.workspace_bytes(w, len(x))
    return bitmill.matmul(x, w, workspace=x.new_empty(size, dtype=torch.uint8) if size else None)


def bare(block: Block, x: Tensor) -> Tensor:
    x = product(product(x, block.qkv)[:, : block.o.shape[1]], block.o)
    return product(product(x, block.gate_up)[:, : block.down.shape[1]], block.down)


def fused(block: Block, x: Tensor) -> Tensor:
    norm = block.gamma, EPSILON
    x = bitmill.matmul(bitmill.matmul(x, block.qkv, norm=norm)[:, : block.o.shape[1]], block.o, residual=x)
    return bitmill.matmul(bitmill.matmul(x, block.gated, norm=norm), block.down, residual=x)


@torch.compile(dynamic=False)  # type: ignore[untyped-decorator]
def add_and_normalize(x: Tensor, residual: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    total = x + residual
    return total, rms_norm(total, gamma.shape, gamma, EPSILON)


@torch.compile(dynamic=False)  # type: ignore[untyped-decorator]
def swiglu(gate_up: Tensor) -> Tensor:
    gate, up = gate_up.chunk(2, -1)
    return silu(gate) * up


def separate_chain(blocks: list[Block], x: Tensor) -> Tensor:
    """As engines run it: each residual add shares a kernel with the next norm."""
    normalized = rms_norm(x, x.shape[1:], blocks[0].gamma, EPSILON)
    for block in blocks:
        attended = product(product(normalized, block.qkv)[:, : block.o.shape[1]], block.o)
        x, normalized = add_and_normalize(attended, x, block.gamma)
        x, normalized = add_and_normalize(
            product(swiglu(product(normalized, block.gate_up)), block.down), x, block.gamma
        )
    return x


def chain(run: Callable[[Block, Tensor], Tensor], blocks: list[Block], x: Tensor) -> Tensor:
    for block in blocks:
        x = run(block, x)
    return x


def row(blocks: list[Block], m: int, device: str, rounds: int) -> str:
    x = torch.randn(m, blocks[0].qkv.shape[1], device=device).bfloat16()
    torch.compiler.reset()  # or a long list of M would reach the limit on recompiling
    if not (apart := distance(fused(blocks[0], x), separate_chain(blocks[:1], x))) < 0.02:
        raise SystemExit(f"at M={m} the fused block is {apart:.1%} off the unfused one")
    works = partial(chain, bare), partial(chain, fused), separate_chain
    replays = [Replay(partial(work, blocks, x), device) for work in works]
    medians = map(median, interleaved_seconds(replays, rounds, device))
    bare_us, fused_us, separate_us = (1e6 * seconds / len(blocks) for seconds in medians)
    launches = "-" if (count := replays[1].launches()) is None else f"{count / len(blocks):g}"
    return f"{m:6} {bare_us:10.1f} {fused_us:10.1f} {fused_us / bare_us - 1:7.1%} {launches:>9} {separate_us:10.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default=default_device())
    parser.add_argument("--model", default=DEFAULT_PRESET, choices=MODELS)
    parser.add_argument("--formats", nargs="+", default=["int4-g128", "nvfp4", "fp8-channel", "fp8-block"])
    parser.add_argument("-m", type=int, nargs="+", default=[1, 8, 16, 64, 1024])
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    if min(options.rounds, *options.m) < 1:
        parser.error("-m and --rounds must be positive")
    torch.manual_seed(0)
    print(f"{device_name(options.device)}, {options.model}: microseconds a block")
    print(f"{'format':12} {'M':>6} {'bare':>10} {'fused':>10} {'more':>7} {'launches':>9} {'separate':>10}")
    for format in options.formats:
        blocks = cold_blocks(MODELS[options.model], format, options.device)
        for m in options.m:
            print(f"{format:12}", row(blocks, m, options.device, options.rounds), flush=True)


if __name__ == "__main__":
    main()
