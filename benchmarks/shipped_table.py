"""Tunes the blocks of the common open models from nothing, to make a table for src/select/tables."""

from __future__ import annotations

import argparse
import time
from dataclasses import replace
from typing import Literal

import bitmill
from bitmill.cli.problems import blocks_to_tune, problems_of
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import mixture_of
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.cli.workload.selection import Selection, select
from bitmill.cli.workload.sources import open_model
from peer_results import W8A8_BLOCKS, W8A8_FORMATS, W8A8_ROWS, accumulates_fast, is_w8a8, output_file

WEIGHT_ONLY = ["int4-g128", "nvfp4", "fp8-channel"]
OTHER_DENSE = [name for name, preset in PRESETS.items() if name != DEFAULT_PRESET and not preset.others]
# Models, formats, the range of M, and seconds for each model in each format. The cost model is at its weakest for
# decoding, and where cuBLASLt may win.
USUAL = [
    ([DEFAULT_PRESET], W8A8_FORMATS, (1, 8192), 22),
    ([DEFAULT_PRESET], WEIGHT_ONLY, (1, 528), 14),
    ([DEFAULT_PRESET], [f"invariant:{name}" for name in WEIGHT_ONLY], (1, 16), 3),
    ([DEFAULT_PRESET], ["fp8:fp8-block"], (17, 256), 10),
    (OTHER_DENSE, ["int4-g128", W8A8_BLOCKS, W8A8_ROWS], (1, 32), 5),
]
# Models, their ranks and their formats. With more tokens there are few candidates, and the cost model knows the best.
EXPERTS = [
    ("qwen3-30b-a3b", 1, "int4-g128"),
    ("gpt-oss-20b", 1, "mxfp4"),
    ("deepseek-v3", 8, "int4-g128"),
    ("qwen3-30b-a3b", 1, "fp8-block"),
]
EXPERT_TOKENS, EXPERT_SECONDS = (1, 256), 16


def blocks_of(models: list[str], name: str) -> list[list[bitmill.Problem]]:
    prefix, _, format = name.rpartition(":")
    operation: Literal["matmul", "scaled_mm"] = "scaled_mm" if is_w8a8(name) else "matmul"
    call = Call(operation, "fp8" if prefix == "fp8" else None, accumulates_fast(name), prefix == "invariant")
    selection = Selection((format,), call)
    blocks = (block for model in models for block in blocks_to_tune(open_model(model, []), selection))
    return [problems_of(block, call, None) for block in blocks]


def tune_experts(arguments: argparse.Namespace) -> None:
    """As they run behind an engine's own router."""
    for name, ranks, format in EXPERTS:
        model = replace(open_model(name, []), keeps_formats=False)
        blocks = select(model, Selection((format,), ranks=ranks)).blocks()
        problems = [problems_of(block, Call(), None) for block in blocks if mixture_of(block, Call())]
        seconds, path = arguments.seconds or EXPERT_SECONDS, arguments.output
        bitmill.tune(
            problems, EXPERT_TOKENS, device=arguments.device, seconds=seconds, path=path, dependent_launch=False
        )
        print(f"{format} for the experts of {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=output_file, help="the routes are merged into it")
    parser.add_argument("--models", nargs="+", help=f"as for `bitmill tune`; with --formats, {DEFAULT_PRESET}")
    parser.add_argument("--formats", nargs="+", help=f"such as nvfp4, invariant:nvfp4, fp8:fp8-block or {W8A8_ROWS}")
    parser.add_argument("-m", nargs=2, type=int, metavar=("LEAST", "MOST"), help="with --formats, 1 16")
    parser.add_argument("--seconds", type=float, help="for each model in each format; with --formats, 5")
    parser.add_argument("--experts", action="store_true", help="tune only the presets' experts")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_tables(False)
    if arguments.experts or not (arguments.models or arguments.formats):
        tune_experts(arguments)
    if arguments.experts:
        return
    batches = [([DEFAULT_PRESET], arguments.formats, (1, 16), 5)] if arguments.formats else USUAL
    for usual_models, formats, tokens, seconds in (
        batches[:-1] if arguments.models and not arguments.formats else batches
    ):
        models, (least, most) = arguments.models or usual_models, arguments.m or tokens
        for name in formats:
            start = time.monotonic()
            bitmill.tune(
                blocks_of(models, name),
                (least, most),
                device=arguments.device,
                seconds=(arguments.seconds or seconds) * len(models),
                path=arguments.output,
                cublaslt=is_w8a8(name),  # for matmul, such a route would enlarge the workspaces of existing programs
            )
            print(f"{name} for {', '.join(models)}: {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
