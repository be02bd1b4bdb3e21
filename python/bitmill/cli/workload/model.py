"""A model's linear layers as they are stored, whatever described them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.cli.workload.names import block_of, module_of, parent_of, without_indices
from bitmill.weights import Weight


class NotAModelError(ValueError):
    """What was passed as a model is none."""


@dataclass(frozen=True)
class Storage:
    """How a quantized weight is held. A type of None is the format's default."""

    format: str
    scale_dtype: str | None = None
    zero_dtype: str | None = None
    gathered_k: int | None = None

    @classmethod
    def of(cls, weight: Weight) -> "Storage":
        return cls(weight.format, weight.scale_dtype, weight.zero_dtype, weight.gathered_k)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Stands for `count` linear layers that are alike. Without readers, its values are random."""

    name: str  # the first one's whole path
    n: int  # 0 if it is not known
    k: int
    count: int = 1
    experts: int = 0  # for an expert's matrix, how many experts its block has
    storage: Storage | None = None  # None if it is dense
    activations: str | None = None  # the kind of FP8 activations that it asks for
    order: NDArray[Any] | None = None  # under act-order, each input's group
    read_values: Callable[[], NDArray[Any]] | None = None  # dense [N, K]
    read_weight: Callable[[], Weight] | None = None  # as it is stored
    role: str | None = None  # one of those below, or None for an ordinary layer
    blocks: tuple[str, ...] = ()  # the paths of those that have an equal share of `count`

    @property
    def module(self) -> str:
        return module_of(self.name)

    @property
    def weights(self) -> int:
        return self.n * self.k * self.count


HEAD, ROUTER = "the output layer", "routers"
TOWER, DRAFT = "for images or sound", "draft layers"


@dataclass(frozen=True)
class Heads:
    """How many attention heads there are."""

    query: int
    key_value: int


@dataclass(frozen=True)
class Model:
    name: str
    weights: str  # "random" or "checkpoint"
    modules: list[list[Matrix]]  # the layers of each kind of attention, MLP or expert; see `by_module`
    heads: Heads | None = None
    top_k: int | None = None  # how many experts a token goes to
    family: str | None = None  # the language model's model_type
    unusable: list[Matrix] = field(default_factory=list)  # no product is made of these; the role says why
    is_graph: bool = False  # an ONNX graph, whose products run as they are stored
    short_names: bool = False  # a preset's, such as "qkv"
    keeps_formats: bool = False  # a preset's products are quantized whole, so no join changes their format

    @property
    def matrices(self) -> list[Matrix]:
        return [matrix for module in self.modules for matrix in module]

    @property
    def is_quantized(self) -> bool:
        return any(matrix.storage for matrix in self.matrices)


def _kind(matrix: Matrix, siblings: Sequence[Matrix]) -> tuple[Any, ...]:
    """All that bears on its products. Of an act-order, that is which siblings share it."""
    order = matrix.order
    shared = (
        None if order is None else [each.order is not None and np.array_equal(each.order, order) for each in siblings]
    )
    stored = matrix.storage, matrix.activations, shared and tuple(shared)
    return without_indices(matrix.name), matrix.n, matrix.k, matrix.count, matrix.experts, matrix.role, *stored


def by_module(matrices: Iterable[Matrix]) -> list[list[Matrix]]:
    """Groups them by parent. Of parents that are alike the first stays, and counts the others."""
    parents = defaultdict(list)
    for matrix in matrices:
        parents[parent_of(matrix.name)].append(matrix)
    alike = defaultdict(list)
    for siblings in parents.values():
        alike[frozenset(_kind(matrix, siblings) for matrix in siblings)].append(siblings)

    def merged(matrix: Matrix, same: list[list[Matrix]]) -> Matrix:
        names = [matrix.name, *(siblings[0].name for siblings in same[1:])]
        return replace(matrix, count=matrix.count * len(same), blocks=tuple(map(block_of, names)))

    return [[merged(matrix, same) for matrix in same[0]] for same in alike.values()]
