"""How much slower the chosen plan runs than the best of its candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bitmill._arguments import format_name, integer
from bitmill.plans import Plan, plan_for, schedule_text
from bitmill.routing import Policy
from bitmill.timing import Arm, Product, Timing, measure_block
from bitmill.tuning import Problem
from bitmill.weights import Weight, handle_of, quantize

_BATCH = 48  # each arm holds a graph until its batch is done
_GLANCE_US, _GLANCE_ROUNDS = 150.0, 3
_FINALISTS = 6
_TRAINED_SPREAD = 0.02


@dataclass(frozen=True)
class Measured:
    """A candidate and its time per call."""

    plan: Plan
    us: float


@dataclass(frozen=True)
class Regret:
    """The lists go from the fastest to the slowest."""

    chosen: Measured
    finalists: tuple[Measured, ...]  # timed together in full chains, the chosen one among them
    screened: tuple[Measured, ...]  # every rival that ran: the chosen one's time, times their ratio in short chains
    failed: tuple[tuple[Plan, str], ...]  # rivals that did not run, and why
    candidates: int  # with the chosen one, and with those beyond `limit`

    @property
    def best(self) -> Measured:
        return self.finalists[0]

    @property
    def regret(self) -> float:
        """0.03 says that the chosen plan takes 3% longer than the best."""
        return self.chosen.us / self.best.us - 1


def random_weight(problem: Problem, device: object = "cuda") -> Weight:
    """A weight to measure `problem` on."""
    # Rows are overlapping views of one sequence, which spares making N * K random numbers.
    sequence = np.random.default_rng(0).normal(0, _TRAINED_SPREAD, problem.n + problem.k - 1).astype(np.float32)
    dense = np.lib.stride_tricks.as_strided(sequence, (problem.n, problem.k), 2 * sequence.strides)
    types = {"scale_dtype": problem.scale_dtype, "zero_dtype": problem.zero_dtype}
    return quantize(dense, problem.format, device=device, **types)


def _check_match(weight: Weight, problem: Problem) -> None:
    handle_of(weight, "weight")
    if not isinstance(problem, Problem):
        raise TypeError(f"problem is {problem!r}; pass a bitmill.Problem(n, k, format)")
    if problem.experts is not None:
        raise ValueError(f"problem is {problem!r}, a product of experts; `tune` compares the candidates of those")
    if (weight.shape, weight.format) != ((problem.n, problem.k), format_name(problem.format)):
        raise ValueError(f"weight is {weight!r}, and problem is {problem!r}; give both one shape and format")
    if weight.device == "cpu":
        raise ValueError("weight is on the CPU, which has no schedules; move it with weight.to('cuda')")


def measure_regret(
    weight: Weight,
    problem: Problem,
    m: int,
    *,
    limit: int | None = None,
    policy: Policy | None = None,
    dependent_launch: bool = True,
) -> Regret:
    """Times all the candidates in short chains, and then the best few and the chosen one in full chains.

    The routing in force chooses, so `use_tables(False)` judges the cost model alone. Results are not checked.

    `limit` times only that many candidates: the chosen one, and the others of least predicted time. `policy` chooses in
    place of the one in force. With dependent_launch=False, calls are timed as they run behind another library's kernel.
    """
    _check_match(weight, problem)
    if limit is not None and integer(limit, "limit") < 1:
        raise ValueError(f"limit is {limit}; pass 1 or more, or None for all the candidates")
    options = ("dtype", "activations", "fast_accumulation", "invariant")
    call: dict[str, Any] = {name: getattr(problem, name) for name in options}
    fusions = {name: getattr(problem, name) for name in ("norm", "gate", "residual")}
    chosen = plan_for(weight, m, operation=problem.operation, policy=policy, **call, **fusions)
    kind: Any = problem.operation
    failed: list[tuple[Plan, str]] = []

    def race(plans: Sequence[Plan], chain_us: float, rounds: int) -> tuple[Timing, list[tuple[Plan, Timing]]]:
        """The chosen plan's time, and those of the plans that ran beside it."""
        arms = [
            Arm(kind, m, schedule=plan, dependent_launch=dependent_launch, chain_us=chain_us, **call)
            for plan in (chosen, *plans)
        ]
        own, *others = measure_block([Product(weight, **fusions)], arms, rounds)
        if own.error:
            raise RuntimeError(f"the chosen schedule {schedule_text(chosen)} did not run: {own.error}")
        pairs = list(zip(plans, others, strict=True))
        failed.extend((plan, timing.error) for plan, timing in pairs if timing.error)
        return own, [(plan, timing) for plan, timing in pairs if not timing.error]

    # A ratio within one batch takes out what the clocks do between batches.
    rivals = chosen.runners_up[: None if limit is None else limit - 1]
    ratios = []
    for first in range(0, len(rivals), _BATCH):
        own, ran = race(rivals[first : first + _BATCH], _GLANCE_US, _GLANCE_ROUNDS)
        ratios += [(plan, timing.low_us / own.low_us) for plan, timing in ran]
    ratios.sort(key=lambda pair: pair[1])

    own, ran = race([plan for plan, _ in ratios[:_FINALISTS]], 0, 0)
    finalists = [Measured(plan, timing.median_us) for plan, timing in ((chosen, own), *ran)]
    return Regret(
        chosen=finalists[0],
        finalists=tuple(sorted(finalists, key=lambda finalist: finalist.us)),
        screened=tuple(Measured(plan, ratio * own.median_us) for plan, ratio in ratios),
        failed=tuple(failed),
        candidates=1 + len(chosen.runners_up),
    )
