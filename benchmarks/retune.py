"""Tunes the layer, and then twice more: into the same file, as `bitmill tune` does, and from nothing.

Wherever a later table's route differs from the first's, it times the two against each other.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.regret import random_weight
from subjects import is_slower, plan_under, problem_of, race


def timed_tune(
    problems: list[bitmill.Problem], path: Path, arguments: argparse.Namespace
) -> tuple[bitmill.RoutingTable, set[int]]:
    steps: list[bitmill.TuneProgress] = []
    start = time.monotonic()
    table = bitmill.tune(problems, device=arguments.device, seconds=arguments.seconds, path=path, progress=steps.append)
    gains = [step.default_us / step.us for step in steps if step.schedule]
    print(
        f"Tuned {len(gains)} of {len(steps)} points in {time.monotonic() - start:.1f} s, timing "
        f"{sum(step.timed for step in steps)} candidates. Gain over the cost model: {geometric_mean(gains) - 1:.1%} in "
        f"geometric mean, {max(gains) - 1:.1%} at most"
    )
    return table, {step.m for step in steps}


def compare(
    first: bitmill.RoutingTable,
    second: bitmill.RoutingTable,
    problems: list[bitmill.Problem],
    ms: set[int],
    device: str,
) -> None:
    gaps = []
    for problem in problems:
        weight = random_weight(problem, device)
        for m in sorted(ms):
            plans = {"first": plan_under(first, weight, problem, m), "second": plan_under(second, weight, problem, m)}
            if plans["first"].schedule == plans["second"].schedule:
                continue
            fast, slow = sorted(race(weight, problem, m, plans).values(), key=lambda timing: timing.median_us)
            gaps.append(slow.median_us / fast.median_us)
            if is_slower(slow, fast):
                print(f"  beyond the noise: N={problem.n} K={problem.k} M={m}, {gaps[-1] - 1:.1%}")
    print(f"{len(gaps)} of {len(problems) * len(ms)} routes differ")
    if gaps:
        print(f"Their times differ by {geometric_mean(gaps) - 1:.1%} in geometric mean, {max(gaps) - 1:.1%} at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-f", "--format", default="int4-g128")
    parser.add_argument("--seconds", type=float, help="for each run (default: the tuner's)")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_tables(False)
    problems = [problem_of(arguments.format, size) for size in PRESETS[DEFAULT_PRESET].shapes().values()]
    with tempfile.TemporaryDirectory() as folder:
        first, ms = timed_tune(problems, Path(folder, "first.json"), arguments)
        for title, name in ("Into the same file", "first.json"), ("From nothing", "other.json"):
            print(f"\n{title}")
            later, _ = timed_tune(problems, Path(folder, name), arguments)
            compare(first, later, problems, ms, arguments.device)


if __name__ == "__main__":
    main()
