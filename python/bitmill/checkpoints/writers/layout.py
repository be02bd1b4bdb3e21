"""What every layout takes and gives."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from bitmill._codes import group_shape
from bitmill.checkpoints.checkpoint import Expert
from bitmill.weights import Weight

Arrays = dict[str, NDArray[Any]]

_EXPERT_INDEX = re.compile(r"(.*experts)\.\d+\.(\w+)")


@dataclass(frozen=True, eq=False)
class Layer:
    """A quantized layer that is to be saved."""

    name: str  # in the checkpoint
    module: str  # in transformers' model, which renames some layers as it loads them
    format: str
    shape: tuple[int, int]
    read: Callable[[], Weight]  # it may make a copy, so nothing keeps the result
    gathered: bool = False
    bias: NDArray[Any] | None = None
    activations: str | None = None  # "fp8-token", "fp8-g128", "int8-token", or "fp8" or "int8"
    input_scale: float | None = None
    expert: Expert | None = None
    is_conv1d: bool = False
    adds_bias: bool = False  # to a module that its architecture gives none

    @property
    def bits(self) -> int:
        return 8 if self.format.startswith(("int8", "fp8")) else 4

    @property
    def group(self) -> int:
        """The inputs that share a scale, or -1 for whole rows."""
        return group_shape(self.format, 1, -1)[1]

    @property
    def is_symmetric(self) -> bool:
        return not self.format.endswith("-zeros")

    def named(self, **parts: NDArray[Any] | None) -> Arrays:
        """The parts that it has, and its bias, under their names in the checkpoint."""
        parts["bias"] = self.bias
        return {f"{self.name}.{suffix}": array for suffix, array in parts.items() if array is not None}


class UnfitError(ValueError):
    """A layout cannot hold a layer exactly."""

    def __init__(self, layer: Layer, reason: str) -> None:
        super().__init__(f"{layer.module} {reason}")


class Layout(Protocol):
    """One for these layers, whose constructor raises UnfitError if it cannot hold them all."""

    def __init__(self, layers: Sequence[Layer]) -> None: ...

    def tensors(self) -> Iterator[Arrays]:
        """A few at a time, which belong in one file."""

    def settings(self, dense: Collection[str]) -> dict[str, Any]:
        """The quantization_config. `dense` names the modules that a reader might otherwise take for quantized."""


def require_integer_zeros(layer: Layer) -> None:
    if not layer.is_symmetric and layer.read().zero_dtype != "uint8":
        raise UnfitError(layer, "has fractional zero points; quantize it with integer ones")


def experts_as_patterns(names: Collection[str], others: Collection[str]) -> tuple[list[str], list[str]]:
    """The names, and regular expressions in place of those that differ only in an expert's index.

    A model may have a hundred thousand of the latter. No expression matches any of `others`.
    """
    mixed = {match.groups() for match in filter(None, map(_EXPERT_INDEX.fullmatch, others))}
    plain, roles = [], defaultdict[str, set[str]](set)
    for name in names:
        if (match := _EXPERT_INDEX.fullmatch(name)) and match.groups() not in mixed:
            roles[match[1]].add(match[2])
        else:
            plain.append(name)
    return plain, [rf"{re.escape(block)}\.\d+\.({'|'.join(sorted(each))})$" for block, each in roles.items()]
