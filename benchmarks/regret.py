"""How far the choices of the cost model and the tuner fall short of the best, on shapes that no fit has seen."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from statistics import geometric_mean

import bitmill
from bitmill.regret import measure_regret, random_weight
from peer_results import positive
from problems import Drawn, held_out
from subjects import plan_under, problem_of, race

MOST_FOR_STREAM = 128  # tokens; beyond it there are few candidates, and each takes long


def examine(drawn: Drawn, arguments: argparse.Namespace) -> Iterator[tuple[str, dict[str, float]]]:
    """Each problem's name, and the time of each chooser's plan."""
    problem, ms = problem_of(drawn.format, (drawn.n, drawn.k)), sorted(set(drawn.ms))
    weight = random_weight(problem, arguments.device)
    table = bitmill.tune([problem], ms, device=arguments.device, seconds=arguments.seconds * len(ms), cublaslt=False)
    for m in ms:
        found = measure_regret(
            weight, problem, m, limit=arguments.limit if m <= MOST_FOR_STREAM else arguments.limit // 4
        )
        plans = {"model": found.chosen.plan, "tuned": plan_under(table, weight, problem, m), "rival": found.best.plan}
        # Timed afresh, since the least of many readings is partly luck.
        times = {name: timing.median_us for name, timing in race(weight, problem, m, plans).items()}
        yield f"{drawn.format} N={drawn.n} K={drawn.k} M={m}", times


def summary(rows: dict[str, dict[str, float]], chooser: str) -> str:
    ratios = {problem: times[chooser] / min(times.values()) for problem, times in rows.items()}
    worst = sorted(ratios, key=ratios.__getitem__, reverse=True)[:3]
    listed = "; ".join(f"{ratios[name] - 1:.1%} at {name}" for name in worst)
    return f"{chooser}: {geometric_mean(ratios.values()) - 1:.2%} in geometric mean. The worst: {listed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=positive, default=51, help="each gives six problems (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--limit", type=positive, default=97, help="candidates to time besides the tuner's")
    parser.add_argument("--seconds", type=float, default=0.35, help="of tuning, per problem (default: %(default)s)")
    parser.add_argument("--device", default="cuda")
    arguments = parser.parse_args()
    bitmill.use_tables(False)
    rows = dict(row for drawn in held_out(arguments.weights, arguments.seed) for row in examine(drawn, arguments))
    print(f"Time over the best candidate's, on {len(rows)} problems", summary(rows, "model"), sep="\n")
    print(summary(rows, "tuned"))


if __name__ == "__main__":
    main()
