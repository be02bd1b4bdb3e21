"""Trains the cost model's correction on the output of `bitmill_fit_cost features`, and writes its weights as C++."""

from __future__ import annotations

import argparse
import itertools
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

WIDTHS = (64, 32)
MOST_LOG_FACTOR = 0.8  # as in correction.cpp
PROBLEMS_PER_STEP = 12
LEARNING_RATE = 5e-3
RESUMING_RATE = 1e-3  # low enough to keep what earlier sweeps taught
WEIGHT_DECAY = 0.12
LEVEL_WEIGHT = 0.15  # of an error that all plans of a problem share, and that so changes no choice
HUBER = 0.05
HOPE_WEIGHT = 2.5  # a plan that is slower than predicted gets chosen, and one that is faster is only passed over


@dataclass(frozen=True)
class Problem:
    log_us: Array
    log_formula_us: Array
    features: Array


def read_problems(path: Path) -> list[Problem]:
    table = np.loadtxt(path, dtype=np.float32)
    parts = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
    return [Problem(np.log(part[:, 1]), np.log(part[:, 2]), part[:, 3:]) for part in parts]


class Network:
    """Clamps each feature to the range that it was trained on, then applies layers with ReLU between them."""

    def __init__(self, features: Array, generator: np.random.Generator) -> None:
        self.least, self.most = features.min(axis=0), features.max(axis=0)
        self.mean, self.deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
        sizes = list(itertools.pairwise((features.shape[1], *WIDTHS, 1)))
        self.weights = [generator.normal(0, size[0] ** -0.5, size).astype(np.float32) for size in sizes]
        self.weights[-1] *= 0.1
        self.biases = [np.zeros(size[1], np.float32) for size in sizes]

    def resume(self, source: str) -> None:
        """Takes the weights that `source_lines` wrote, and widens their ranges to the new features."""
        found = re.findall(r"k(\w+) = \{([^}]*)\}", source)
        arrays = {name: np.array(numbers.split(","), np.float32) for name, numbers in found}
        self.least, self.most = np.minimum(self.least, arrays["Least"]), np.maximum(self.most, arrays["Most"])
        self.mean, self.deviation = arrays["Mean"], 1 / arrays["Scale"]
        self.weights = [arrays[f"Weights{layer}"].reshape(old.shape) for layer, old in enumerate(self.weights)]
        self.biases = [arrays[f"Biases{layer}"] for layer in range(len(self.biases))]

    def activations(self, features: Array) -> list[Array]:
        """The last is the logarithm of the factor."""
        values = [(np.clip(features, self.least, self.most) - self.mean) / self.deviation]
        for weight, bias in zip(self.weights[:-1], self.biases, strict=False):
            values.append(np.maximum(values[-1] @ weight + bias, 0))
        return [*values, np.tanh(values[-1] @ self.weights[-1] + self.biases[-1])[:, 0] * MOST_LOG_FACTOR]

    def gradients(self, values: list[Array], slope: Array) -> list[Array]:
        """Of the weights and then the biases, from the loss's slope in the last activation."""
        slope = (slope * (MOST_LOG_FACTOR - values[-1] ** 2 / MOST_LOG_FACTOR))[:, None]
        weights: list[Array] = []
        biases: list[Array] = []
        for weight, value in zip(self.weights[::-1], values[-2::-1], strict=True):
            weights.insert(0, value.T @ slope)
            biases.insert(0, slope.sum(axis=0))
            slope = (slope @ weight.T) * (value > 0)
        return weights + biases


def loss_slope(problem: Problem, log_factor: Array) -> Array:
    """A plan counts by how near the best it is, or seems to be."""
    predicted = problem.log_formula_us + log_factor
    behind = np.minimum(problem.log_us - problem.log_us.min(), predicted - predicted.min())
    weight = np.exp(-behind / 0.08) + 0.05
    weight /= weight.sum()
    error = predicted - problem.log_us
    level = weight @ error
    pull = (
        weight * np.clip(error - level, -2 * HUBER, HUBER) * np.where(error < level, HOPE_WEIGHT, 1).astype(np.float32)
    )
    slope: Array = pull + weight * (LEVEL_WEIGHT * np.clip(level, -HUBER, HUBER) - pull.sum())
    return slope


def train(problems: list[Problem], steps: int, start: Path | None) -> Network:
    """AdamW, with a learning rate that falls to nothing."""
    generator = np.random.default_rng(0)
    network = Network(np.concatenate([problem.features for problem in problems]), generator)
    if start is not None:
        network.resume(start.read_text())
    parameters = network.weights + network.biases
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    for step in range(steps):
        batch = [problems[index] for index in generator.integers(len(problems), size=PROBLEMS_PER_STEP)]
        values = network.activations(np.concatenate([problem.features for problem in batch]))
        factors = np.split(values[-1], np.cumsum([len(problem.log_us) for problem in batch[:-1]]))
        slope = np.concatenate([loss_slope(*pair) for pair in zip(batch, factors, strict=True)])
        rate = (LEARNING_RATE if start is None else RESUMING_RATE) * min(step / 500, 1 - step / steps)
        for parameter, gradient, mean, square in zip(
            parameters, network.gradients(values, slope), means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * (mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * parameter)
    return network


def regret(problems: list[Problem], network: Network | None) -> str:
    def lost(problem: Problem) -> float:
        log_factor = network.activations(problem.features)[-1] if network else 0
        return float(problem.log_us[np.argmin(problem.log_formula_us + log_factor)] - problem.log_us.min())

    logs = np.array([lost(problem) for problem in problems])
    figures = np.expm1([logs.mean(), np.quantile(logs, 0.99), logs.max()])
    return "{:.1%} in geometric mean, {:.1%} for 99 in 100, {:.1%} at worst".format(*figures)


def source_lines(network: Network) -> Iterator[str]:
    arrays = {"Least": network.least, "Most": network.most, "Mean": network.mean, "Scale": 1 / network.deviation}
    for layer, (weight, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
        arrays |= {f"Weights{layer}": weight, f"Biases{layer}": bias}
    yield "// Written by benchmarks/fit_correction.py, from timings on an H100. Do not edit."
    for name, array in arrays.items():
        yield f"constexpr std::array<float, {array.size}> k{name} = {{"
        numbers = ", ".join(f"{round(float(value), 4) + 0:g}" for value in array.flat)
        yield from textwrap.wrap(numbers + "};", 120, initial_indent="    ", subsequent_indent="    ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="without it, a fifth of the weights is held out to judge by")
    parser.add_argument("--steps", type=int, default=60_000)
    parser.add_argument("--start", type=Path, help="weights to go on from, for the same features")
    arguments = parser.parse_args()
    problems = judged = read_problems(arguments.features)
    if arguments.output is None:
        is_judged = [hash(tuple(problem.features[0, 9:11].tolist())) % 5 == 0 for problem in problems]  # N and K
        judged = list(itertools.compress(problems, is_judged))
        problems = [problem for problem, out in zip(problems, is_judged, strict=True) if not out]
    network = train(problems, arguments.steps, arguments.start)
    print(f"Regret on {len(judged)} problems\nformulas:  {regret(judged, None)}\ncorrected: {regret(judged, network)}")
    if arguments.output is not None:
        arguments.output.write_text("\n".join(source_lines(network)) + "\n")


if __name__ == "__main__":
    main()
