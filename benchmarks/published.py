"""Reruns the five published routing experiments on their own shapes, with bitmill's kernels.

Each line has the two sides of a rule, the published choice and ours. Where ours is behind any of them, the case is
tuned and timed again. Ends with status 1 if ours is then slower than the published choice beyond the noise.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import bitmill
from bitmill.regret import random_weight
from bitmill.timing import Timing
from peer_results import W8A8_BLOCKS, W8A8_ROWS, Shape, round_count
from subjects import plan_of, plan_under, problem_of, race

PLAIN, PREFETCHING = "plain", "prefetching"
WORTH_TUNING = 1.015
TUNING_SECONDS = 0.5


@dataclass(frozen=True)
class Case:
    rule: int
    format: str
    size: Shape
    ms: tuple[int, ...]
    sides: tuple[str, str]


def warps(k_split: int, rows: int = 16) -> str:
    return f"rows={rows},k_split={k_split},k_blocks=1"


def cases() -> Iterator[Case]:
    grid = (1, 16, 64, 256, 1024, 2048, 4096, 6144, 8192, 8320, 12288, 16384)
    by_k = {4096: (28672, 6144), 5376: (21504, 28672, 14336, 3584), 7168: (5376,), 14336: (5376, 4096)}
    for k, ns in (by_k | {28672: (5376,), 3584: (5376,)}).items():
        yield from (Case(1, W8A8_ROWS, (n, k), grid, ("cublaslt=0", "cublaslt=1")) for n in ns)
    tiles = ("tile=1,tokens=16", "tile=1,tokens=128")
    yield Case(2, W8A8_BLOCKS, (4096, 7168), (1, 2, 3, 5, 7, 8, 9, 33, 4096, 4097), tiles)
    yield Case(2, W8A8_BLOCKS, (7168, 16384), (1, 5), tiles)
    for n, k in (17408, 5120), (5120, 17408), (32768, 5120), (248320, 5120):
        yield Case(3, "fp8-g128", (n, k), (1, 8), (warps(8 if n >= 8192 else 16), warps(32)))
    for size, k_split in ((17408, 5120), 2), ((17408, 8192), 8), ((248320, 2048), 2), ((512, 2048), 16):
        yield Case(4, "nvfp4", size, (1, 8), (warps(k_split), warps(2, rows=64)))
    for n in 248320, 4096:
        yield Case(5, "int4-g32", (n, 1024), (1,), (PLAIN, PREFETCHING))


def side_plan(side: str, weight: bitmill.Weight, problem: bitmill.Problem, m: int) -> bitmill.Plan:
    """Rule 5's sides share the cost model's best geometry, and so give the same bits."""
    if side not in (PLAIN, PREFETCHING):
        return plan_of(weight, problem, m, schedule=side)
    best = plan_of(weight, problem, m, schedule="tile=0")
    ahead = next(plan for plan in (best, *best.runners_up) if plan.schedule["prefetch"] > 0)
    geometry = {key: ahead.schedule[key] for key in ("tile", "warp_rows", "rows", "k_split", "k_blocks")}
    return ahead if side == PREFETCHING else plan_of(weight, problem, m, schedule=geometry | {"prefetch": 0})


def run(case: Case, arguments: argparse.Namespace) -> Iterator[tuple[int, dict[str, Timing]]]:
    problem = problem_of(case.format, case.size)
    weight = random_weight(problem, arguments.device)
    for m in case.ms:
        plans = {side: side_plan(side, weight, problem, m) for side in case.sides}
        plans |= {"published": plan_of(weight, problem, m, policy="published"), "ours": plan_of(weight, problem, m)}
        times = race(weight, problem, m, plans, arguments.rounds)
        if times["ours"].median_us > WORTH_TUNING * min(timing.median_us for timing in times.values()):
            table = bitmill.tune([problem], m, device=arguments.device, seconds=TUNING_SECONDS)
            plans["tuned"] = plan_under(table, weight, problem, m)
            times = race(weight, problem, m, plans, arguments.rounds)
        yield m, times


def is_slower(timing: Timing, other: Timing) -> bool:
    """Beyond the noise: by over 2%, and with quartiles that do not meet."""
    return timing.median_us > 1.02 * other.median_us and timing.low_us > other.high_us


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rule", type=int, nargs="+", choices=range(1, 6), default=range(1, 6))
    parser.add_argument("--rounds", type=round_count, default=7)
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_cublaslt(device=arguments.device)
    count = untuned = tuned = 0
    for case in (case for case in cases() if case.rule in arguments.rule):
        print(f"Rule {case.rule}, {case.format}, N={case.size[0]} K={case.size[1]}, in microseconds")
        for m, times in run(case, arguments):
            slower = is_slower(times.get("tuned", times["ours"]), times["published"])
            cells = "  ".join(f"{name} {timing.median_us:.1f}" for name, timing in times.items())
            print(f"  M={m:<6}{cells}" + ("  SLOWER" if slower else ""), flush=True)
            count += 1
            untuned += is_slower(times["ours"], times["published"])
            tuned += slower
    print(f"Of {count} cases, ours is slower than the published choice in {untuned}, and after tuning in {tuned}")
    return int(tuned > 0)


if __name__ == "__main__":
    sys.exit(main())
