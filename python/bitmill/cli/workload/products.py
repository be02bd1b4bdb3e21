"""One product: a rank's part of one layer, or of several that share their input and are joined.

The library itself says what a cut or a join makes of a format, on stand-ins that have a few rows and the real columns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill import _core
from bitmill._arguments import read_format
from bitmill._codes import group_shape, scale_shape
from bitmill._joins import GATE_AND_UP, JOINS
from bitmill.cli.workload.model import Matrix, Storage
from bitmill.cli.workload.names import CROSS_ATTENTION
from bitmill.experts import interleave
from bitmill.weights import Weight, join, quantize


@dataclass(frozen=True)
class Part:
    """The first `n` rows and `k` columns of a layer, which are the first rank's."""

    matrix: Matrix
    n: int
    k: int
    storage: Storage

    @property
    def is_stored(self) -> bool:
        """Whether it has the format that the model gives it."""
        return self.storage == self.matrix.storage

    @property
    def order(self) -> NDArray[Any] | None:
        return self.matrix.order if self.is_stored else None

    def cut(self, whole: Weight, rows: int) -> Weight:
        return whole if whole.shape == (rows, self.k) else whole[:rows, : self.k]

    @cached_property
    def stand_in(self) -> Weight:
        """It ends at the same place within a block of scales."""
        format, scale_dtype, k = self.storage.format, self.storage.scale_dtype, self.matrix.k
        side = group_shape(format, 1, k)[0]
        rows = self.n % side or side
        if self.order is None:
            types = {"scale_dtype": scale_dtype, "zero_dtype": self.storage.zero_dtype}
            return quantize(np.zeros((rows, self.k), np.float32), format, **types)
        bits, groups = read_format(format).bits, scale_shape(format, 1, k)
        tensors = np.zeros((1, -(-k * bits // 32)), np.int32), np.ones(groups, scale_dtype), np.zeros(groups, np.int8)
        options: dict[str, Any] = {"bits": bits, "group_size": group_shape(format, 1, k)[1], "k": k}
        symmetric = not read_format(format).has_zeros
        return self.cut(
            Weight.from_tensors("compressed-tensors", *tensors, self.order, symmetric=symmetric, **options), 1
        )


@dataclass(frozen=True)
class Product:
    module: str
    parts: tuple[Part, ...]
    storage: Storage  # of the weight that runs
    alternates: bool = False  # its rows are the gate's and up's in turns, as `gated` has them
    fusions: tuple[str, ...] = ()

    @property
    def shape(self) -> tuple[int, int]:
        return sum(part.n for part in self.parts), self.parts[0].k

    def _joined(self, weights: Sequence[Weight]) -> Weight:
        if len(weights) == 1:
            return interleave(weights[0]) if self.alternates else weights[0]
        return join(weights, _core.ALTERNATING if self.alternates else 0)

    @property
    def has_values(self) -> bool:
        return all(part.matrix.read_values for part in self.parts)

    @property
    def has_weight(self) -> bool:
        return all(part.is_stored and part.matrix.read_weight for part in self.parts)

    def read_values(self) -> NDArray[Any]:
        values = [read()[: part.n, : part.k] for part in self.parts if (read := part.matrix.read_values)]
        if len({each.dtype for each in values}) > 1:
            values = [each.astype(np.float32) for each in values]
        return values[0] if len(values) == 1 else np.concatenate(values)

    def read_weight(self) -> Weight:
        return self._joined([part.cut(read(), part.n) for part in self.parts if (read := part.matrix.read_weight)])


def _like(storage: Storage, weight: Weight) -> Storage:
    return replace(storage, format=weight.format, gathered_k=weight.gathered_k)


def alone(part: Part) -> Product:
    storage = part.storage if part.order is None else _like(part.storage, part.stand_in)
    return Product(part.matrix.module, (part,), storage)


def in_turns(part: Part) -> Product:
    """A layer that has the gate's rows and then up's, as `Experts` holds it."""
    product = alone(part)
    whole = join([part.stand_in] * 2, _core.ALTERNATING)
    return replace(product, storage=_like(product.storage, whole), alternates=True)


def joinable(parts: Sequence[Part]) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """The sets among the layers of one module that share their input, and the name of each."""
    by_module = {part.matrix.module: part for part in parts}
    for modules, name in JOINS.items():
        if all(module in by_module for module in modules):
            group = tuple(by_module[module] for module in modules)
            fits = len({(part.k, part.matrix.count, part.n if modules in GATE_AND_UP else 0) for part in group}) == 1
            if fits and not any(word in group[0].matrix.name for word in CROSS_ATTENTION):  # q has another x
                yield name, group


def joined(name: str, parts: tuple[Part, ...], *, keeps_format: bool) -> Product | None:
    """None if their formats or their act-orders differ. Without `keeps_format`, packed weights are joined."""
    first, *others = (alone(part).storage for part in parts)
    if any(other != first for other in others):
        return None
    if keeps_format:
        return Product(name, parts, first)
    is_gated = tuple(part.matrix.module for part in parts) in GATE_AND_UP
    product = Product(name, parts, first, is_gated)
    try:
        whole = product._joined([part.stand_in for part in parts])
    except ValueError:
        return None
    return replace(product, storage=_like(first, whole)) if whole.gathered_k == first.gathered_k else None
