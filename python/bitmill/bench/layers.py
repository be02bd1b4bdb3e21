"""What there is to time: one weight for each distinct shape and stored format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from bitmill._errors import CommandError
from bitmill.weights import Weight

BenchError = CommandError


@dataclass(frozen=True)
class Storage:
    """How a checkpoint holds a quantized layer."""

    format: str
    scale_dtype: str | None = None
    zero_dtype: str | None = None


@dataclass(frozen=True)
class Layer:
    """Stands for `count` linear layers of one shape."""

    name: str
    n: int
    k: int
    count: int
    load: Callable[[], NDArray[Any]]  # dense [N, K] values; only one layer's are held at a time
    storage: Storage | None = None
    load_stored: Callable[[], Weight] | None = None  # the checkpoint's own weight, whose values `load` gives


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
    left_out: tuple[str, ...] = ()  # the names of a quantized checkpoint's dense layers
    activations: tuple[str, ...] = ()  # the kinds of FP8 activations that it asks for

    @property
    def is_quantized(self) -> bool:
        return self.layers[0].storage is not None
