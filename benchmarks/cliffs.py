"""Looks for values of M at which the layer is slower than it should be. Ends with status 1 if it confirms one."""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import bitmill
from bitmill.cli.bench.cliffs import STEP_LIMIT, Pair, Times, excesses, worst_first
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.regret import random_weight
from bitmill.timing import Arm, measure
from peer_results import (
    W8A8_BLOCKS,
    W8A8_ROWS,
    accumulates_fast,
    is_w8a8,
    output_file,
    positive,
    reason_of,
    shape,
    write_json,
)
from subjects import problem_of

FORMATS = ["int4-g128", "nvfp4", "fp8-channel", W8A8_ROWS, W8A8_BLOCKS]
WORST_PAIRS = 3  # of each kind, timed again even if they are within the limit
OFFSETS = (-8, -1, 0, 1, 8)


def steps(times: Times) -> list[Pair]:
    return worst_first(times, ((m + 1, m) for m in times if m + 1 in times))


def is_cliff(pair: Pair) -> bool:
    """One more token earns no allowance."""
    return pair.extra > STEP_LIMIT if pair.slow > pair.fast else pair.is_cliff


def cliffs_among(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if is_cliff(pair)]


def suspects(times: Times) -> set[int]:
    """Both sides of every offending pair and of the worst ones."""
    pairs = [pair for found in (steps(times), excesses(times)) for pair in found[:WORST_PAIRS] + cliffs_among(found)]
    return {m for pair in pairs for m in (pair.slow, pair.fast)}


def token_groups(up_to: int, around: Iterable[int]) -> list[list[int]]:
    """What is timed together. Large M are kept apart, as the power that they draw slows whatever runs next."""
    groups = [list(range(1, up_to + 1))]
    for centre in sorted(around):
        last = groups[-1][-1]
        if group := [centre + offset for offset in OFFSETS if centre + offset > last]:
            groups.append(group)
    return groups


def time_shapes(
    name: str, weights: Sequence[bitmill.Weight], groups: Iterable[Sequence[int]], rounds: int
) -> dict[int, list[float]]:
    """Each M's time at each shape."""
    arm = Arm("scaled_mm", fast_accumulation=accumulates_fast(name)) if is_w8a8(name) else Arm()
    times: dict[int, list[float]] = {}
    for group, weight in itertools.product(filter(None, groups), weights):
        for m, timing in zip(
            group, measure(weight, (dataclasses.replace(arm, m=m) for m in group), rounds), strict=True
        ):
            if timing.error:
                raise RuntimeError(f"{weight.shape} at M={m}: {timing.error}")
            times.setdefault(m, []).append(timing.median_us)
    return times


def examine(
    time_groups: Callable[[Sequence[Sequence[int]], int], dict[int, list[float]]],
    groups: Sequence[Sequence[int]],
    rounds: int,
    second_rounds: int,
) -> dict[str, Any]:
    """Only the second pass counts: the largest of hundreds of quick readings is partly noise."""
    first = time_groups(groups, rounds)
    again = suspects({m: sum(times) for m, times in first.items()})
    second = time_groups([[m for m in group if m in again] for group in groups], second_rounds)
    totals = {m: sum(times) for m, times in second.items()}
    return {
        "first_pass_us": first,
        "second_pass_us": second,
        "steps": [dataclasses.asdict(pair) for pair in steps(totals)],
        "excesses": [dataclasses.asdict(pair) for pair in excesses(totals)],
        "cliffs": len(cliffs_among(steps(totals) + excesses(totals))),
    }


def describe(finding: Mapping[str, Any]) -> list[str]:
    """The worst pair of each kind and every offender, with the time of each shape."""

    def side(m: int) -> str:
        times = finding["second_pass_us"][m]
        return f"M={m} {sum(times):.1f} ({' '.join(f'{time:.1f}' for time in times)})"

    lines = []
    for key, label in (("steps", "step to M+1"), ("excesses", "over a larger M")):
        pairs = [Pair(**pair) for pair in finding[key]]
        for pair in cliffs_among(pairs) or pairs[:1]:
            verdict = "CLIFF" if is_cliff(pair) else "ok"
            lines.append(f"  {label:16}{pair.extra:+7.1%} {verdict:6}{side(pair.slow)} against {side(pair.fast)}")
    return lines


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_list = partial(parser.add_argument, nargs="+", action="extend", default=[])
    add_list("--shape", type=shape, metavar="N,K", help=f"default: {DEFAULT_PRESET}")
    add_list("-f", "--format", metavar="NAME", help=f"default: {', '.join(FORMATS)}")
    parser.add_argument("--up-to", type=positive, default=300, metavar="M", help="every M up to this (default: 300)")
    parser.add_argument(
        "--around", type=positive, nargs="*", default=[512, 1024, 4096, 8192], metavar="M", help="default: %(default)s"
    )
    parser.add_argument("--rounds", type=positive, default=2, help="of the first pass (default: 2)")
    parser.add_argument("--second-rounds", type=positive, default=9, help="default: 9")
    parser.add_argument("--device", default="cuda", help="default: cuda")
    parser.add_argument("--json", type=output_file, metavar="FILE", help="write every time there, after each format")
    arguments = parser.parse_args()
    arguments.shape = arguments.shape or list(PRESETS[DEFAULT_PRESET].shapes().values())
    arguments.format = [name for names in arguments.format for name in names.lower().split(",")] or FORMATS
    return arguments


def main() -> int:
    arguments = parse_arguments()
    groups = token_groups(arguments.up_to, arguments.around)
    findings: dict[str, dict[str, Any]] = {}
    print("Microseconds in the second pass: the sum, then each shape")
    for name in arguments.format:
        start = time.monotonic()
        try:
            weights = [random_weight(problem_of(name, size), arguments.device) for size in arguments.shape]
            timer = partial(time_shapes, name, weights)
            findings[name] = examine(timer, groups, arguments.rounds, arguments.second_rounds)
            lines = describe(findings[name])
        except Exception as error:
            findings[name] = {"error": reason_of(error)}
            lines = [f"  failed: {reason_of(error)}"]
        print(f"{name}, in {time.monotonic() - start:.1f} s", *lines, sep="\n", flush=True)
        if arguments.json:
            write_json(arguments.json, {"version": 1, "shapes": arguments.shape, "formats": findings})
    return int(any(finding.get("error") or finding["cliffs"] for finding in findings.values()))


if __name__ == "__main__":
    sys.exit(main())
