"""Times bitmill, torch's own kernels, Humming and DeepGEMM in one run, with one timer. Needs torch and a GPU."""

from __future__ import annotations

import argparse
import dataclasses
import functools
import importlib.metadata
import itertools
import os
import sys
import time
from collections.abc import Sequence
from typing import Any

import torch

import bitmill
import peer_deep_gemm
import peer_humming
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.timing import Arm, measure
from peer_arms import Library, bitmill_library, random_weight, torch_libraries
from peer_process import Attempt, Child, Crashes, Send
from peer_report import comparisons_in, details, summary
from peer_results import (
    W8A8_FORMATS,
    Result,
    Shape,
    output_file,
    positive,
    round_count,
    shape,
    token_counts,
    write_json,
)
from peer_timer import compare, prepare_gpu

WEIGHT_ONLY_FORMATS = ["int4-g128", "int4-g32", "nvfp4", "fp8-channel", "fp8-block", "fp8-g128"]
FORMATS = WEIGHT_ONLY_FORMATS + W8A8_FORMATS
CURVE_FORMATS = ["int4-g128", "nvfp4", "fp8-channel", "fp8-block", *W8A8_FORMATS]
CURVE_MS = [1, 16, 32, 64, 128, 256, 1024, 8192]

Case = tuple[str, Shape]  # one weight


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
    add_list("-f", "--format", type=format_names, metavar="NAME", help=f"{', '.join(FORMATS)} (default: the first six)")
    add_list("-m", "--tokens", dest="m", type=token_counts, help="rows of x (default: 1,8,16)")
    parser.add_argument("--curves", action="store_true", help="default to plot.py's formats, and M from 1 to 8192")
    parser.add_argument("--rounds", type=round_count, default=9, help="timings of each arm, at least 2 (default: 9)")
    add_list("--skip", metavar="ARM", help="leave out arms whose names start so")
    parser.add_argument("--json", type=output_file, metavar="FILE", help="write every result there, after each weight")
    parser.add_argument(
        "--compile",
        choices=["first", "only", "lazily"],
        default="first",
        help="fill the peers' kernel caches on every core first (the default), do only that, or compile on use",
    )
    parser.add_argument(
        "--patience", type=positive, default=300, metavar="S", help="seconds until a step counts as hung (default: 300)"
    )
    arguments = parser.parse_args()
    formats, ms = (CURVE_FORMATS, CURVE_MS) if arguments.curves else (WEIGHT_ONLY_FORMATS, [1, 8, 16])
    arguments.shape = list(dict.fromkeys(arguments.shape or PRESETS[DEFAULT_PRESET].shapes().values()))
    arguments.format = list(dict.fromkeys(itertools.chain(*arguments.format))) or formats
    arguments.m = list(dict.fromkeys(itertools.chain(*arguments.m))) or ms
    return arguments


def libraries_for(name: str, skip: Sequence[str]) -> list[Library]:
    peers = *torch_libraries(name), *peer_humming.humming_libraries(name), *peer_deep_gemm.deep_gemm_libraries(name)
    libraries = []
    for library in (bitmill_library(name), *peers):
        arms = {arm: switch for arm, switch in library.arms.items() if not arm.startswith(tuple(skip))}
        if arms:
            libraries.append(dataclasses.replace(library, arms=arms))
    return libraries


_START = time.monotonic()


def progress(message: str) -> None:
    print(f"[{time.monotonic() - _START:4.0f} s] {message}", file=sys.stderr, flush=True)


def version_of(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def gpu_name() -> str:
    names: list[str] = []
    if error := Child(lambda send: send(torch.cuda.get_device_name())).wait(names.append):
        sys.exit(f"error: torch sees no GPU ({error}); on the CPU, use `bitmill bench`")
    return names[0]


def stream_gb_per_s(size: Shape) -> float | None:
    """From bitmill's read kernel: torch's reductions do not reach the memory's bandwidth."""
    try:
        weight = bitmill.quantize(random_weight(size), "int4-g128")
        (timing,) = measure(weight, [Arm(kind="read")])
        if timing.error:
            raise RuntimeError(timing.error)
        return float(weight.nbytes / timing.median_us / 1e3)
    except Exception as error:
        progress(f"no stream floor: {error}")
        return None


def compile_kernels(arguments: argparse.Namespace) -> None:
    """What fails here fails again in its arm, which then records the reason."""

    def formats_with(peer: str) -> list[str]:
        in_use = {name: libraries_for(name, arguments.skip) for name in arguments.format}
        return [name for name in in_use if any(library.name.startswith(peer) for library in in_use[name])]

    def start(work: Any, *inputs: object) -> Child:
        return Child(lambda _send: work(*inputs))

    progress("compiling the peers' kernels")
    children = []
    if formats := formats_with("Humming"):
        children.append(("Humming", start(peer_humming.compile_kernels, formats, arguments.shape, arguments.m)))
    if formats_with("DeepGEMM"):
        cases = list(itertools.product(arguments.shape, arguments.m))
        workers = min(len(cases), len(os.sched_getaffinity(0)), 16)  # each takes GPU memory for a context
        children += [("DeepGEMM", start(peer_deep_gemm.compile_kernels, cases[i::workers])) for i in range(workers)]
    for peer, error in dict.fromkeys((peer, child.wait(patience_s=arguments.patience)) for peer, child in children):
        progress(f"{peer}: {error or 'compiled'}")


class Run:
    """Times the weights in a child process, and after a crash goes on in a new one, without the culprit."""

    def __init__(self, arguments: argparse.Namespace, device: str) -> None:
        self.arguments = arguments
        self.pending: list[Case] = list(itertools.product(arguments.format, arguments.shape))
        self.crashes = Crashes()
        self.attempt: Attempt | None = None
        self.document: dict[str, Any] = {
            "version": 1,
            "device": device,
            "packages": {name: version_of(name) for name in ("bitmill", "torch", "humming-kernels", "sgl-deep-gemm")},
            "rounds": arguments.rounds,
            "shapes": arguments.shape,
            "stream_gb_per_s": None,
            "results": [],
        }

    def finish(self) -> None:
        while self.pending:
            self.attempt = None
            reason = Child(self._time_pending).wait(self._receive, self.arguments.patience)
            if reason is not None and self.pending:
                self._blame(reason)

    def _time_pending(self, send: Send) -> None:
        """The child's side. It announces each attempt, and None while no one library is at work."""
        prepare_gpu()
        if self.document["stream_gb_per_s"] is None:
            send(stream_gb_per_s(self.arguments.shape[0]))

        def gate(name: str, library: Library, m: int | None) -> str | None:
            attempt = Attempt(name, library.name, m)
            excuse = self.crashes.excuse(attempt)
            send(None if excuse else attempt)
            return excuse

        for name, size in self.pending:
            libraries, dense = libraries_for(name, self.arguments.skip), random_weight(size)
            ms, rounds = self.arguments.m, self.arguments.rounds
            send(compare(libraries, dense, ms, rounds, functools.partial(gate, name), lambda: send(None)))
            torch.cuda.empty_cache()

    def _receive(self, message: Attempt | float | list[Result] | None) -> None:
        self.attempt = message if isinstance(message, Attempt) else None
        if isinstance(message, float):
            self.document["stream_gb_per_s"] = message
        elif isinstance(message, list):
            self._record(message)

    def _blame(self, reason: str) -> None:
        progress(f"starting a new process after {self.attempt or 'timing'}: {reason}")
        if self.attempt:
            self.crashes.add(self.attempt, reason)
            return
        name, (n, k) = self.pending[0]
        arms = [(arm, library.kind) for library in libraries_for(name, self.arguments.skip) for arm in library.arms]
        self._record([Result(arm, kind, n, k, m, error=reason) for m in self.arguments.m for arm, kind in arms])

    def _record(self, results: Sequence[Result]) -> None:
        name, (n, k) = self.pending.pop(0)
        self.document["results"] += [{"format": name, **dataclasses.asdict(result)} for result in results]
        if self.arguments.json:
            write_json(self.arguments.json, self.document)
        progress(f"{name}, {n}x{k}")
        if results and (n, k) == self.arguments.shape[-1]:
            print(details(comparisons_in(self.document)[-1]), flush=True)


def main() -> int:
    arguments = parse_arguments()
    device = gpu_name()
    if arguments.compile != "lazily":
        compile_kernels(arguments)
    if arguments.compile == "only":
        return 0
    print(f"{device}, bf16 activations, microseconds per call", flush=True)
    run = Run(arguments, device)
    try:
        run.finish()
    finally:
        print(summary(comparisons_in(run.document)), flush=True)
    return int(any(row["error"] for row in run.document["results"] if row["kind"] == "bitmill"))


if __name__ == "__main__":
    sys.exit(main())
