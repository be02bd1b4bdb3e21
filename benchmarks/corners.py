"""Looks for slow corners: every format and type, awkward strides, and models that have no shipped routes. Needs torch.

A cell is a block's four products in order, on cold weights. docs/benchmarking.md has the method.
"""

import argparse
import copy
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

import bitmill
from bitmill.cli.workload.presets import Preset
from bitmill.timing import Arm, Product, measure_block, read_speed
from peer_results import Shape
from replay import Replay, default_device, device_name, distance, interleaved_seconds

BASELINE = "int4-g128"
FORMATS = [
    *(
        f"int4-{each}"
        for each in ("g128", "g128-zeros", "channel", "g64-zeros", "g32", "g32-zeros", "g16", "g48", "g40")
    ),
    *(f"int8-{each}" for each in ("channel", "g128", "g128-zeros", "g32", "g32-zeros", "g16")),
    *(f"fp8-{each}" for each in ("tensor", "channel", "block", "g128", "g32")),
    *("nvfp4", "mxfp4"),
]
MODELS: dict[str, list[Shape]] = {
    "qwen3-0.6b": list(Preset("qwen3", 1024, 3072, 16, 8).shapes().values()),
    "gemma-2-2b": list(Preset("llama", 2304, 9216, 8, 4, head_dim=256).shapes().values()),
    "phi-4": list(Preset("llama", 5120, 17920, 40, 10).shapes().values()),
    "llama-70b-tp8": list(Preset("llama", 8192, 3584, 8, 1).shapes().values()),
    "ragged": [(4304, 1152), (1152, 4304), (3420, 1280), (1280, 3420)],  # the MLPs of two vision towers
}
TINY: list[Shape] = [(96, 128), (64, 140)]
STRIDES: dict[str, Callable[[Tensor], Tensor]] = {
    "contiguous": lambda x: x,
    "offset": lambda x: x.new_empty(x.numel() + 1)[1:].view_as(x).copy_(x),
    "transposed": lambda x: x.t().contiguous().t(),
}
_CHAIN_BYTES, _MOST_COPIES, _CHAIN_TOKENS = 200 << 20, 16, 1024
_FEW_TOKENS = 16


@dataclass(frozen=True)
class Cell:
    model: str
    format: str
    dtype: str
    interface: str
    strides: str
    m: int
    bytes: int
    us: float
    cublas_us: float  # with bf16 weights and a contiguous x
    floor_us: float

    @property
    def slack(self) -> float:
        """How much longer than the limits below it may take."""
        group = self.format.partition("-g")[2].removesuffix("-zeros")
        return 2 if group and int(group) % 16 != 0 else 1

    @property
    def most_over_cublas(self) -> float:
        is_copied = self.strides != "contiguous" or any(k % 8 != 0 for _, k in MODELS.get(self.model, TINY))
        return self.slack * (1.3 if is_copied else 1.15)


@cache
def limits(device: str) -> tuple[float, float]:
    """Bytes and operations a microsecond, of a long read and of a large bf16 product."""
    side = 4096 if device == "cuda" else 64
    square = torch.randn(side, side, device=device).bfloat16()
    (seconds,) = interleaved_seconds([partial(linear, square, square)], 5, device)
    return read_speed(bitmill.quantize(square, BASELINE)) / 1e6, 2 * side**3 / min(seconds) / 1e6


def through_abi(weights: list[bitmill.Weight], dtype: str, ms: list[int], rounds: int) -> Iterator[tuple[Any, ...]]:
    ms = sorted(ms, reverse=True)  # the largest one's tensors then serve them all
    peer = "dense" if weights[0].device != "cpu" else "matmul"
    arms = [arm for m in ms for arm in (Arm("matmul", m, dtype), Arm(peer, m, "bfloat16"))]  # type: ignore[arg-type]
    timings = measure_block(map(Product, weights), arms, rounds)
    if error := next((each.error for each in timings if each.error), None):
        raise SystemExit(error)
    for m, ours, theirs in zip(ms, timings[::2], timings[1::2], strict=True):
        yield "C ABI", "contiguous", m, ours.median_us, theirs.median_us


def _chain(multiply: Callable[[Tensor, Any], Tensor], xs: list[Tensor], blocks: list[list[Any]]) -> Tensor:
    return [multiply(x, w) for block in blocks for x, w in zip(xs, block, strict=True)][-1]


def through_torch(weights: list[bitmill.Weight], dtype: str, ms: list[int], rounds: int) -> Iterator[tuple[Any, ...]]:
    """Strides bear on every format alike, so only the baseline takes them all."""
    device = weights[0].device.partition(":")[0]
    count = min(math.ceil(_CHAIN_BYTES / sum(each.nbytes for each in weights)), _MOST_COPIES)
    dense = [torch.as_tensor(each.dequantize()).to(device).bfloat16() for each in weights]
    ours, theirs = ([copy.deepcopy(block) for _ in range(count)] for block in (weights, dense))
    names = list(STRIDES) if weights[0].format == BASELINE else ["contiguous"]
    for m in ms:
        blocks = min(count, math.ceil(_CHAIN_TOKENS / m) + 1)
        xs = [torch.randn(m, each.shape[1], device=device).bfloat16() for each in weights]
        strided = [[STRIDES[name](x.to(getattr(torch, dtype))) for x in xs] for name in names]
        peer = Replay(partial(_chain, linear, xs, theirs[:blocks]), device)
        runs = [Replay(partial(_chain, bitmill.matmul, each, ours[:blocks]), device) for each in strided]
        if not all(distance(run(), peer()) < 0.02 for run in runs):
            raise SystemExit(f"{weights[0].format} at M={m} does not give torch's result")
        cublas, *times = (median(each) / blocks * 1e6 for each in interleaved_seconds([peer, *runs], rounds, device))
        yield from (("torch", name, m, us, cublas) for name, us in zip(names, times, strict=True))


INTERFACES = {"abi": through_abi, "torch": through_torch}


def measure(model: str, options: argparse.Namespace, device: str) -> Iterator[Cell]:
    shapes = MODELS.get(model, TINY)
    dense = [torch.randn(n, k, device=device).div_(math.sqrt(k)).bfloat16() for n, k in shapes]
    bytes_per_us, operations_per_us = limits(device)
    for format in dict.fromkeys([BASELINE, *options.formats]):
        weights = [bitmill.quantize(each, format) for each in dense]
        size = sum(each.nbytes for each in weights)
        for dtype, interface in product(options.dtypes, options.interfaces):
            for name, strides, m, us, cublas in INTERFACES[interface](weights, dtype, options.m, options.rounds):
                floor = max(size / bytes_per_us, 2 * m * sum(map(math.prod, shapes)) / operations_per_us)
                yield Cell(model, format, dtype, name, strides, m, size, us, cublas, floor)


def report(cells: list[Cell], count: int) -> Iterator[str]:
    def place(cell: Cell) -> tuple[Any, ...]:
        return cell.model, cell.dtype, cell.interface, cell.strides, cell.m

    baselines = {place(each): each for each in cells if each.format == BASELINE}

    def for_its_bytes(cell: Cell) -> float:
        return cell.us / cell.bytes / (baselines[place(cell)].us / baselines[place(cell)].bytes)

    few = [each for each in cells if each.m <= _FEW_TOKENS]
    rankings: dict[str, tuple[list[Cell], Callable[[Cell], float]]] = {
        "Furthest from the floor": (cells, lambda cell: cell.us / cell.floor_us),
        "Slowest beside cuBLAS": (cells, lambda cell: cell.us / cell.cublas_us / cell.most_over_cublas),
        f"Slowest for their bytes beside {BASELINE}": (few, lambda cell: for_its_bytes(cell) / (1.2 * cell.slack)),
    }
    for index, (title, (some, key)) in enumerate(rankings.items()):
        over = f", of which {sum(key(each) > 1 for each in some)} are over their limit" if index > 0 else ""
        yield f"\n{title}, among {len(some)} cells{over}:\n"
        yield (
            "| Model | Format | x | Through | M | µs | Over the floor | Over cuBLAS | For its bytes |\n"
            + "|---" * 9
            + "|"
        )
        for each in sorted(some, key=key, reverse=True)[:count]:
            names = f"{each.model} | `{each.format}` | {each.dtype}, {each.strides} | {each.interface} | {each.m}"
            ratios = each.us / each.floor_us, each.us / each.cublas_us, for_its_bytes(each)
            yield f"| {names} | {each.us:.1f} | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |"


def main() -> None:
    dtypes = ["bfloat16", "float16"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=[*MODELS, "tiny"], default=list(MODELS))
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--dtypes", nargs="+", choices=dtypes, default=dtypes)
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("-m", nargs="+", type=int, default=[1, 16, 32, 64, 128, 512, 2048])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--worst", type=int, default=10, help="the cells that each ranking shows")
    parser.add_argument("--json", type=Path, help="gets every cell, after each model")
    options, device = parser.parse_args(), default_device()
    bitmill.use_tables(False)  # a few of these shapes are also other models'
    cells: list[Cell] = []
    for model in options.models:
        cells += measure(model, options, device)
        if options.json:
            options.json.write_text(json.dumps({"gpu": device_name(device), "cells": list(map(asdict, cells))}))
    print(device_name(device), *report(cells, options.worst), sep="\n")


if __name__ == "__main__":
    main()
