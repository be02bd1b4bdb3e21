"""Times bitmill, torch's own kernels, Humming, DeepGEMM and vLLM in one run, with one timer. Needs torch and a GPU."""

import argparse
import dataclasses
import importlib.metadata
import itertools
import json
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

import torch

import bitmill
import peer_deep_gemm
import peer_humming
import peer_vllm
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.timing import read_speed
from peer_arms import Library, bitmill_library, random_weight, torch_libraries
from peer_compare import compare
from peer_report import comparisons_in, tables
from peer_results import W4A8, W8A8_FORMATS, Result, Shape, output_file, positive, reason_of, round_count

WEIGHT_ONLY_FORMATS = ["int4-g128", "int4-g32", "nvfp4", "fp8-channel", "fp8-block", "fp8-g128"]
FORMATS = WEIGHT_ONLY_FORMATS + W8A8_FORMATS + [W4A8]
CURVE_FORMATS = ["int4-g128", "nvfp4", "fp8-channel", "fp8-block", *W8A8_FORMATS]
CURVE_MS = [1, 16, 32, 64, 128, 256, 1024, 8192]
PACKAGES = "bitmill", "torch", "humming-kernels", "sgl-deep-gemm", "vllm"
# Forking spares each child importing torch. It only works while the parent has never touched the GPU.
FORK = multiprocessing.get_context("fork")

T = TypeVar("T")


def shape(text: str) -> Shape:
    n, k = map(positive, text.split(","))
    return n, k


def token_counts(text: str) -> list[int]:
    return [positive(item) for item in text.split(",")]


def format_names(text: str) -> list[str]:
    names = text.lower().split(",")
    if not set(names) <= set(FORMATS):
        raise argparse.ArgumentTypeError(f"{text} is not compared; pass any of {', '.join(FORMATS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", type=shape, action="append", metavar="N,K", help=f"default: {DEFAULT_PRESET}")
    parser.add_argument("-f", "--format", type=format_names, help=f"{','.join(FORMATS)} (default: the first six)")
    parser.add_argument("-m", "--tokens", dest="m", type=token_counts, help="rows of x (default: 1,8,16)")
    parser.add_argument("--curves", action="store_true", help="default to plot.py's formats, and M from 1 to 8192")
    parser.add_argument("--rounds", type=round_count, default=9, help="timings of each arm, at least 2 (default: 9)")
    parser.add_argument("--skip", nargs="+", default=[], metavar="ARM", help="leave out arms whose names start so")
    parser.add_argument("--json", type=output_file, metavar="FILE", help="write every result there, after each format")
    parser.add_argument(
        "--compile",
        choices=["first", "only", "lazily"],
        default="first",
        help="fill the peers' kernel caches on every core first (the default), do only that, or compile on use",
    )
    arguments = parser.parse_args()
    formats, ms = (CURVE_FORMATS, CURVE_MS) if arguments.curves else (WEIGHT_ONLY_FORMATS, [1, 8, 16])
    arguments.shape = list(dict.fromkeys(arguments.shape or PRESETS[DEFAULT_PRESET].shapes().values()))
    arguments.format = list(dict.fromkeys(arguments.format or formats))
    arguments.m = list(dict.fromkeys(arguments.m or ms))
    return arguments


def libraries_for(name: str, skip: Sequence[str]) -> list[Library]:
    peers = *torch_libraries(name), *peer_humming.humming_libraries(name), *peer_deep_gemm.deep_gemm_libraries(name)
    libraries = []
    for library in (bitmill_library(name), *peers, *peer_vllm.vllm_libraries(name)):
        arms = {arm: switch for arm, switch in library.arms.items() if not arm.startswith(tuple(skip))}
        if arms:
            libraries.append(dataclasses.replace(library, arms=arms))
    return libraries


def in_child(work: Callable[..., T], *inputs: object) -> T:
    """A library that faults or crashes then ends only that process."""
    with ProcessPoolExecutor(1, FORK) as pool:
        return pool.submit(work, *inputs).result()


def compile_kernels(arguments: argparse.Namespace) -> None:
    """What fails here fails again in its arm, which then records the reason."""

    def formats_with(peer: str) -> list[str]:
        in_use = {name: libraries_for(name, arguments.skip) for name in arguments.format}
        return [name for name in in_use if any(arm.startswith(peer) for each in in_use[name] for arm in each.arms)]

    with ProcessPoolExecutor(min(len(os.sched_getaffinity(0)), 16), FORK) as pool:  # each takes a GPU context
        jobs = {}
        if formats := formats_with("Humming"):
            jobs[pool.submit(peer_humming.compile_kernels, formats, arguments.shape, arguments.m)] = "Humming"
        if formats_with("DeepGEMM"):
            for size, m in itertools.product(arguments.shape, arguments.m):
                jobs[pool.submit(peer_deep_gemm.compile_kernel, size, m)] = "DeepGEMM"
    for peer, error in dict.fromkeys((peer, str(job.exception() or "compiled")) for job, peer in jobs.items()):
        print(f"{peer}: {error}", file=sys.stderr)


def time_format(name: str, arguments: argparse.Namespace) -> tuple[float, list[Result]]:
    """The memory's speed in GB/s, and every arm's times."""
    torch.set_float32_matmul_precision("high")  # for the references: TF32 errs by a hundredth of the tolerance
    speed = read_speed(bitmill.quantize(random_weight(arguments.shape[0]), "int4-g128")) / 1e9
    results = []
    for size in arguments.shape:
        results += compare(libraries_for(name, arguments.skip), random_weight(size), arguments.m, arguments.rounds)
        torch.cuda.empty_cache()
    return speed, results


def report(arguments: argparse.Namespace, device: str) -> int:
    """Returns 1 if a case of bitmill has no time."""
    packages = {each.name: each.version for name in PACKAGES for each in importlib.metadata.distributions(name=name)}
    about = {"version": 1, "device": device, "packages": packages, "rounds": arguments.rounds}
    document: dict[str, Any] = {**about, "shapes": arguments.shape, "results": []}
    print(f"{device}, bf16 activations, microseconds per call", flush=True)
    failed = False
    for name in arguments.format:
        try:
            document["stream_gb_per_s"], results = in_child(time_format, name, arguments)
        except Exception as error:
            print(f"\n{name} has no times, and --skip leaves out an arm that crashes. {reason_of(error)}", flush=True)
            failed = True
            continue
        failed |= any(result.error for result in results if result.kind == "bitmill")
        document["results"] += [{"format": name, **dataclasses.asdict(result)} for result in results]
        if arguments.json:
            arguments.json.write_text(json.dumps(document, indent=1))
        if results:
            print(*tables(comparisons_in(document)[-1], document["stream_gb_per_s"]), sep="\n", flush=True)
    return int(failed)


def main() -> int:
    arguments = parse_arguments()
    if not in_child(torch.cuda.is_available):
        sys.exit("error: torch sees no GPU; on the CPU, use `bitmill bench`")
    if arguments.compile != "lazily":
        compile_kernels(arguments)
    return 0 if arguments.compile == "only" else report(arguments, in_child(torch.cuda.get_device_name))


if __name__ == "__main__":
    sys.exit(main())
