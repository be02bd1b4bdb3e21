"""Tunes the layers of the common open models from nothing, to make a table for src/select/tables."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from peer_results import W8A8_BLOCKS, W8A8_ROWS, W8A8_ROWS_FAST, Shape, is_w8a8, output_file
from subjects import problem_of


@dataclass(frozen=True)
class Batch:
    format: str
    shapes: list[Shape]
    most_m: int
    seconds_per_shape: float
    invariant: bool = False


def batches(layer_only: bool) -> Iterator[Batch]:
    """The cost model is at its weakest for decoding, and where cuBLASLt may win."""
    layer = list(PRESETS[DEFAULT_PRESET].shapes().values())
    others = sorted({size for preset in PRESETS.values() for size in preset.shapes().values()} - set(layer))
    yield Batch(W8A8_BLOCKS, layer, 8192, 6.5)
    for name in W8A8_ROWS, W8A8_ROWS_FAST:
        yield Batch(name, layer, 8192, 5)
    for name in "int4-g128", "nvfp4", "fp8-channel":
        yield Batch(name, layer, 528, 3.5)
        yield Batch(name, layer, 16, 0.8, invariant=True)
    if layer_only:
        return
    for name in "int4-g128", W8A8_BLOCKS, W8A8_ROWS:
        yield Batch(name, others, 32, 1.4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=output_file, help="the routes are merged into it")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the time, which is 4 minutes")
    parser.add_argument("--layer-only", action="store_true", help=f"only {DEFAULT_PRESET}, which takes half the time")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_tables(False)
    for batch in batches(arguments.layer_only):
        start = time.monotonic()
        bitmill.tune(
            [replace(problem_of(batch.format, size), invariant=batch.invariant) for size in batch.shapes],
            (1, batch.most_m),
            device=arguments.device,
            seconds=arguments.effort * batch.seconds_per_shape * len(batch.shapes),
            path=arguments.output,
            # For matmul, such a route would enlarge the workspaces of existing programs.
            cublaslt=is_w8a8(batch.format),
        )
        print(f"{batch.format}, {len(batch.shapes)} shapes: {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
