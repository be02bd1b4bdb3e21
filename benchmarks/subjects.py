"""From problems.py's names of formats to problems, plans and timings."""

from collections.abc import Mapping
from typing import Any

import bitmill
from bitmill.plans import plan_for, schedule_text
from bitmill.timing import Arm, Timing, measure
from peer_results import Shape, accumulates_fast, is_w8a8, weight_format_of


def problem_of(name: str, size: Shape) -> bitmill.Problem:
    if not is_w8a8(name):
        return bitmill.Problem(*size, name)
    return bitmill.Problem(*size, weight_format_of(name), "scaled_mm", fast_accumulation=accumulates_fast(name))


def plan_of(weight: bitmill.Weight, problem: bitmill.Problem, m: int, **options: Any) -> bitmill.Plan:
    return plan_for(weight, m, operation=problem.operation, fast_accumulation=problem.fast_accumulation, **options)


def plan_under(table: bitmill.RoutingTable, weight: bitmill.Weight, problem: bitmill.Problem, m: int) -> bitmill.Plan:
    """Leaves the user's table empty, and the switch for tables as it was."""
    used = bitmill.get_routing().use_tables
    bitmill.set_table(table)
    bitmill.use_tables(True)
    try:
        return plan_of(weight, problem, m)
    finally:
        bitmill.set_table(None)
        bitmill.use_tables(used)


def race(
    weight: bitmill.Weight, problem: bitmill.Problem, m: int, plans: Mapping[str, bitmill.Plan], rounds: int = 0
) -> dict[str, Timing]:
    """Times the plans in the same rounds. Those with one schedule get one timing."""
    schedules = list(dict.fromkeys(map(schedule_text, plans.values())))
    kind: Any = problem.operation
    arms = [Arm(kind, m, schedule=text, fast_accumulation=problem.fast_accumulation) for text in schedules]
    timings = dict(zip(schedules, measure(weight, arms, rounds), strict=True))
    for schedule, timing in timings.items():
        if timing.error:
            raise RuntimeError(f"{problem} at M={m} with {schedule}: {timing.error}")
    return {name: timings[schedule_text(plan)] for name, plan in plans.items()}
