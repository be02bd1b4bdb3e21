"""What there is to time: one weight for each distinct shape."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


class BenchError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass(frozen=True)
class Layer:
    """Stands for `count` linear layers of one shape."""

    name: str
    n: int
    k: int
    count: int
    load: Callable[[], NDArray[Any]]  # dense [N, K] values; only one layer's are held at a time


@dataclass(frozen=True)
class Heads:
    """How many attention heads there are."""

    query: int
    key_value: int


@dataclass(frozen=True)
class Model:
    name: str
    weights: str  # "random" or "checkpoint"
    layers: list[Layer]
    heads: Heads | None = None
