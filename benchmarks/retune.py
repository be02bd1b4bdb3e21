"""Tunes the layer twice from nothing, and times the two tables against each other wherever their routes differ."""

from __future__ import annotations

import argparse
import time
from statistics import geometric_mean

import bitmill
from bitmill.bench.presets import DEFAULT_PRESET, PRESETS
from bitmill.regret import random_weight
from subjects import is_slower, plan_under, problem_of, race


def timed_tune(problems: list[bitmill.Problem], arguments: argparse.Namespace) -> tuple[bitmill.RoutingTable, set[int]]:
    steps: list[bitmill.TuneProgress] = []
    start = time.monotonic()
    table = bitmill.tune(problems, device=arguments.device, seconds=arguments.seconds, progress=steps.append)
    gains = [step.default_us / step.us for step in steps if step.schedule]
    print(
        f"Tuned {len(gains)} of {len(steps)} points in {time.monotonic() - start:.1f} s, timing "
        f"{sum(step.timed for step in steps)} candidates. Gain over the cost model: {geometric_mean(gains) - 1:.1%} in "
        f"geometric mean, {max(gains) - 1:.1%} at most"
    )
    return table, {step.m for step in steps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-f", "--format", default="int4-g128")
    parser.add_argument("--seconds", type=float, help="for each run (default: the tuner's)")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_tables(False)
    problems = [problem_of(arguments.format, size) for size in PRESETS[DEFAULT_PRESET].shapes().values()]
    (first, ms), (second, _) = timed_tune(problems, arguments), timed_tune(problems, arguments)

    gaps = []
    for problem in problems:
        weight = random_weight(problem, arguments.device)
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


if __name__ == "__main__":
    main()
