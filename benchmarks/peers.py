"""Times bitmill, torch's own kernels and Humming in one run, with one timer. Needs torch and a GPU."""

from __future__ import annotations

import argparse
import dataclasses
import functools
import importlib.metadata
import itertools
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import torch

import bitmill
import peer_humming
from bitmill.bench.presets import DEFAULT_PRESET, PRESETS
from bitmill.timing import Arm, measure
from peer_arms import Library, bitmill_library, torch_libraries
from peer_report import Comparison, Shape, details, summary
from peer_timer import GpuLostError, compare

FORMATS = list(peer_humming.WEIGHT_CONFIGS)


def shape(text: str) -> Shape:
    n, k = map(int, text.split(","))
    if min(n, k) < 1:
        raise argparse.ArgumentTypeError(f"{text} has an empty side; N and K must be at least 1")
    return n, k


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def token_counts(text: str) -> list[int]:
    return [positive(item) for item in text.split(",")]


def format_names(text: str) -> list[str]:
    names = text.lower().split(",")
    if not set(names) <= set(FORMATS):
        raise argparse.ArgumentTypeError(f"{text} is not compared; pass any of {', '.join(FORMATS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    """Lists take the forms that `bitmill bench` takes, and spaces too."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_list = functools.partial(parser.add_argument, nargs="+", action="extend", default=[])
    add_list("--shape", type=shape, metavar="N,K", help=f"default: {DEFAULT_PRESET}")
    add_list("-f", "--format", type=format_names, metavar="NAME", help=f"default: {', '.join(FORMATS)}")
    add_list("-m", "--tokens", dest="m", type=token_counts, help="rows of x (default: 1,8,16)")
    parser.add_argument("--rounds", type=positive, default=9, help="timings of each arm, at least 2 (default: 9)")
    add_list("--skip", metavar="ARM", help="leave out arms whose names start so")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every result there, after each format")
    arguments = parser.parse_args()
    arguments.shape = arguments.shape or list(PRESETS[DEFAULT_PRESET].shapes().values())
    arguments.format = list(dict.fromkeys(itertools.chain(*arguments.format))) or FORMATS
    arguments.m = list(itertools.chain(*arguments.m)) or [1, 8, 16]
    if arguments.rounds < 2:
        parser.error("--rounds is 1, which gives no spread; pass 2 or more")
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"--json: there is no folder {arguments.json.parent}; create it first")
    if not torch.cuda.is_available():
        parser.error("torch sees no GPU; on the CPU, use `bitmill bench`")
    return arguments


def libraries_for(weight_format: str, skip: Sequence[str]) -> list[Library]:
    known = bitmill_library(weight_format), *torch_libraries(weight_format), peer_humming.humming_library(weight_format)
    libraries = []
    for library in known:
        arms = {name: switch for name, switch in library.arms.items() if not name.startswith(tuple(skip))}
        if arms:
            libraries.append(dataclasses.replace(library, arms=arms))
    return libraries


def stream_gb_per_s(dense: torch.Tensor) -> float | None:
    """From bitmill's read kernel: torch's reductions do not reach the memory's bandwidth."""
    try:
        weight = bitmill.quantize(dense, "int4-g128")
        (timing,) = measure(weight, [Arm(kind="read")])
        if timing.error:
            raise RuntimeError(timing.error)
        return float(weight.nbytes / timing.median_us / 1e3)
    except Exception as error:
        progress(f"no stream floor: {error}")
        return None


def version_of(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def save(path: Path, comparisons: Sequence[Comparison], rounds: int) -> None:
    document = {
        "version": 1,
        "device": torch.cuda.get_device_name(),
        "packages": {name: version_of(name) for name in ("bitmill", "torch", "humming-kernels")},
        "rounds": rounds,
        "stream_gb_per_s": comparisons[0].stream_gb_per_s,
        "results": [{"format": c.format, **dataclasses.asdict(result)} for c in comparisons for result in c.results],
    }
    partial = path.with_name(path.name + ".partial")
    partial.write_text(json.dumps(document, indent=1) + "\n")
    partial.replace(path)


_START = time.monotonic()


def progress(message: str) -> None:
    print(f"[{time.monotonic() - _START:4.0f} s] {message}", file=sys.stderr, flush=True)


def run(arguments: argparse.Namespace, comparisons: list[Comparison]) -> None:
    """Appends to `comparisons` as it goes, so that an interrupted run keeps what it has."""
    shapes, ms = list(dict.fromkeys(arguments.shape)), list(dict.fromkeys(arguments.m))
    torch.manual_seed(0)
    weights = [(0.02 * torch.randn(n, k, device="cuda")).bfloat16() for n, k in shapes]
    inputs = [[torch.randn(m, k, device="cuda").bfloat16() for m in ms] for _, k in shapes]
    bandwidth = stream_gb_per_s(weights[0])
    if any(not arm.startswith(tuple(arguments.skip)) for arm in peer_humming.ARMS):
        progress("compiling Humming's kernels")
        peer_humming.compile_kernels(arguments.format, weights, ms)
    torch.cuda.synchronize()
    torch.cuda.set_stream(torch.cuda.Stream())

    for weight_format in arguments.format:
        progress(f"timing {weight_format}")
        libraries = libraries_for(weight_format, arguments.skip)
        results = []
        for dense, xs in zip(weights, inputs, strict=True):
            results += compare(libraries, dense, xs, arguments.rounds)
            torch.cuda.empty_cache()
        comparisons.append(Comparison(weight_format, shapes, ms, bandwidth, results))
        print(details(comparisons[-1]), flush=True)
        if arguments.json:
            save(arguments.json, comparisons, arguments.rounds)


def main() -> int:
    arguments = parse_arguments()
    print(f"{torch.cuda.get_device_name()}, bf16 activations, microseconds per call")
    comparisons: list[Comparison] = []
    try:
        run(arguments, comparisons)
    except GpuLostError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    finally:
        print(summary(comparisons), flush=True)
    return int(any(r.error for c in comparisons for r in c.results if r.kind == "bitmill"))


if __name__ == "__main__":
    sys.exit(main())
