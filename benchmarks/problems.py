"""Draws problems at random: one set to fit the cost model to, and one, on other shapes, to judge it by.

As a command, it prints the first set as input for bitmill_sweep.
"""

from __future__ import annotations

import argparse
import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

# "w8a8:" stands for scaled_mm. The most used ones come twice.
FORMATS = [
    "int4-g128",
    "w8a8:fp8-block",
    "nvfp4",
    "fp8-channel",
    "w8a8:fp8-channel",
    "int4-g32",
    "fp8-block",
    "int4-g128-zeros",
    "w8a8-fast:fp8-channel",
    "mxfp4",
    "int8-g128",
    "w8a8:fp8-block",
]
# The operations and formats of matmul with 8-bit activations, for the fit of their own.
PACKED = [
    *(f"matmul-fp8 {format}" for format in ("int4-g128", "mxfp4", "nvfp4", "fp8-channel")),
    *(f"matmul-fp8-fast {format}" for format in ("fp8-channel", "mxfp4", "fp8-block")),
    *(f"matmul-int8 {format}" for format in ("int8-channel", "int4-g128")),
    "matmul-fp8-groups fp8-block",
]
M_RANGES = [(1, 4), (5, 16), (17, 48), (49, 128), (129, 512), (513, 4096)]
USUAL_SIDES = ((1024, 65536), (1024, 28672))  # of N and of K
WIDE_SIDES = ((384, 262144), (512, 32768))
MOST_WEIGHTS = 250_000_000
MOST_PRODUCTS = 150e9  # M * N * K: about half a millisecond
RAGGED_SHARE = 0.1
USUAL_FIT_WEIGHTS, WIDE_FIT_WEIGHTS, PACKED_FIT_WEIGHTS = 204, 102, 70


@dataclass(frozen=True)
class Drawn:
    """One weight, and a number of tokens from each of M_RANGES."""

    format: str
    n: int
    k: int
    ms: tuple[int, ...]


def log_uniform(generator: random.Random, least: int, most: int, multiple: int = 1) -> int:
    value = math.exp(generator.uniform(math.log(least), math.log(most)))
    return max(round(value / multiple), 1) * multiple


def draw(seed: int, sides: tuple[tuple[int, int], tuple[int, int]]) -> Iterator[Drawn]:
    generator = random.Random(seed)
    for name in itertools.cycle(FORMATS):
        n = k = MOST_WEIGHTS
        while n * k > MOST_WEIGHTS:
            multiple = 32 if generator.random() < RAGGED_SHARE else generator.choice([128, 256, 512, 1024])
            n, k = (log_uniform(generator, least, most, multiple) for least, most in sides)
        most_m = int(MOST_PRODUCTS / (n * k))
        yield Drawn(name, n, k, tuple(log_uniform(generator, least, min(most, most_m)) for least, most in M_RANGES))


def for_fitting() -> list[Drawn]:
    usual = itertools.islice(draw(1, USUAL_SIDES), USUAL_FIT_WEIGHTS)
    return [*usual, *itertools.islice(draw(3, WIDE_SIDES), WIDE_FIT_WEIGHTS)]


def held_out(weights: int, seed: int = 2) -> list[Drawn]:
    seen = {(drawn.n, drawn.k) for drawn in for_fitting()}
    unseen = (drawn for drawn in draw(seed, USUAL_SIDES) if (drawn.n, drawn.k) not in seen)
    return list(itertools.islice(unseen, weights))


def sweep_line(drawn: Drawn) -> str:
    """Small batches have thousands of candidates, and large ones few, which take long."""
    kind, _, name = drawn.format.rpartition(":")
    operation = {"": "matmul", "w8a8": "scaled_mm", "w8a8-fast": "scaled_mm-fast"}[kind]
    arms = [f"{m}/14/22" for m in drawn.ms[:4]] + [f"{m}/8/4" for m in drawn.ms[4:]]
    return f"{operation} {name} {drawn.n} {drawn.k} {' '.join(reversed(arms))}"


def packed_lines() -> Iterator[str]:
    for name, drawn in zip(itertools.cycle(PACKED), itertools.islice(draw(4, USUAL_SIDES), PACKED_FIT_WEIGHTS)):
        yield f"{name} {drawn.n} {drawn.k} {' '.join(f'{m}/14/14' for m in reversed(drawn.ms[2:]))}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packed", action="store_true", help="print problems with 8-bit activations")
    print(*(packed_lines() if parser.parse_args().packed else map(sweep_line, for_fitting())), sep="\n")


if __name__ == "__main__":
    main()
