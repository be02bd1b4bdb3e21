"""`measure_regret` and `bitmill explain --measure`: with a made-up timer, and on a GPU."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

import pytest

import bitmill
from bench_support import timing
from bitmill import Problem, regret
from bitmill.cli import explain, options
from bitmill.plans import schedule_text
from bitmill.regret import measure_regret, random_weight
from bitmill.timing import Arm, Timing
from routing_support import Command

PROBLEM = Problem(208, 1152, "fp8-channel")


@cache
def cpu_weight() -> bitmill.Weight:
    return random_weight(PROBLEM, "cpu")


class Timer:
    """The chosen plan takes 10 us and its rivals 12, but for `times`. Every other batch runs at half the speed."""

    def __init__(self) -> None:
        self.plan = bitmill.explain(4, PROBLEM.n, PROBLEM.k, PROBLEM.format, "h100", workspace_bytes=1 << 40)
        self.times: dict[str, float | None] = {schedule_text(self.plan): 10}
        self.batches: list[list[Arm]] = []

    def __call__(self, _products: object, arms: Iterable[Arm], _rounds: int) -> list[Timing]:
        self.batches.append(arms := list(arms))
        slowing = 1 + len(self.batches) % 2 if arms[0].chain_us else 1
        times = [self.times.get(schedule_text(arm.schedule), 12) for arm in arms]
        return [timing(us * slowing) if us else Timing(0, 0, 0, "no kernel") for us in times]


@pytest.fixture
def timer(monkeypatch: pytest.MonkeyPatch) -> Timer:
    cpu_weight()
    monkeypatch.setattr(bitmill.Weight, "device", "h100")  # the planner needs only a GPU's name
    monkeypatch.setattr(regret, "measure_block", made := Timer())
    return made


@pytest.mark.parametrize("place", [0, 50, -1])
def test_the_best_is_found_in_any_batch(timer: Timer, place: int) -> None:
    best, broken = timer.plan.runners_up[place], timer.plan.runners_up[1]
    timer.times |= {schedule_text(best): 8, schedule_text(broken): None}
    found = measure_regret(cpu_weight(), PROBLEM, 4)
    assert (found.best.plan.schedule, found.chosen.us, found.regret) == (best.schedule, 10, 0.25)
    assert [(plan.schedule, why) for plan, why in found.failed] == [(broken.schedule, "no kernel")]
    assert found.candidates == 1 + len(timer.plan.runners_up) == len(found.screened) + 2
    assert found.screened[0].us == pytest.approx(8)
    *screening, final = timer.batches
    assert all(arm.chain_us > 0 for batch in screening for arm in batch)
    assert all(arm.chain_us == 0 for arm in final)


@pytest.mark.parametrize("limit", [1, 20])
def test_a_limit_counts_the_chosen_plan(timer: Timer, limit: int) -> None:
    found = measure_regret(cpu_weight(), PROBLEM, 4, limit=limit)
    assert len({schedule_text(arm.schedule) for batch in timer.batches for arm in batch}) == limit
    assert (found.regret, found.best) == (0, found.chosen)


def test_the_problem_reaches_the_arms(timer: Timer) -> None:
    problem = Problem(PROBLEM.n, PROBLEM.k, PROBLEM.format, "scaled_mm", fast_accumulation=True, dtype="float16")
    found = measure_regret(cpu_weight(), problem, 4, limit=2, dependent_launch=False)
    assert timer.batches[-1][0] == Arm("scaled_mm", 4, "float16", found.chosen.plan, False, True)


def test_a_chosen_plan_that_fails_is_an_error(timer: Timer) -> None:
    timer.times = {schedule_text(timer.plan): None}
    with pytest.raises(RuntimeError, match="did not run: no kernel"):
        measure_regret(cpu_weight(), PROBLEM, 4)


@pytest.mark.parametrize(
    ("problem", "message"), [(PROBLEM, "on the CPU"), (Problem(208, 1152, "nvfp4"), "one shape and format")]
)
def test_a_wrong_weight_is_named(problem: Problem, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        measure_regret(cpu_weight(), problem, 4)


def test_the_command_gives_the_regret(
    timer: Timer, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(options, "require_gpu", lambda *_: ("h100", "A GPU"))
    monkeypatch.setattr(explain, "random_weight", lambda *_: cpu_weight())
    timer.times[schedule_text(timer.plan.runners_up[2])] = 8
    command = Command(monkeypatch, capsys)
    arguments = "explain", "--shape", "208,1152", "-f", "fp8-channel", "-m", 4, "--measure", "--limit", 9
    out = command(*arguments).out
    assert all(
        text in out for text in ("measured   9 of ", f"10.00 us *{schedule_text(timer.plan)}", "regret     25.0%")
    )
    (record,) = json.loads(command(*arguments, "--json").out)["plans"]
    assert (record["measured"]["regret"], record["measured"]["timed"]) == (0.25, 9)


@pytest.mark.parametrize("call", [{}, {"activations": "fp8"}, {"operation": "scaled_mm"}])
def test_on_a_gpu(gpu: str, call: dict[str, Any]) -> None:
    problem = Problem(PROBLEM.n, PROBLEM.k, PROBLEM.format, **call)
    found = measure_regret(random_weight(problem, gpu), problem, 4, limit=12)
    assert (found.failed, len(found.screened)) == ((), min(found.candidates, 12) - 1)
    assert 0 < found.best.us <= found.chosen.us
