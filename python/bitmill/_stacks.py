"""Weights of one format and shape, as an array with a row of packed bytes for each."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bitmill import _core
from bitmill._arguments import read_format
from bitmill._codes import group_shape, scale_shape
from bitmill._kinds import Torch, kind_of
from bitmill.weights import Weight, described


@dataclass(frozen=True, eq=False)
class Stack:
    name: str  # "up" or "down"
    spec: _core.Spec  # of one weight
    array: Any  # uint8 [E, bytes]

    @property
    def is_movable(self) -> bool:
        """torch may move or free a tensor's storage, as share_memory_() does."""
        return isinstance(kind_of(self.array, self.name), Torch)

    def view(self, count: int) -> _core.View:
        """Checks the array, which in a torch layer may be any that was put there."""
        name, shape = f"{self.name}_bytes", (count, self.spec.weight_bytes())
        view = kind_of(self.array, name).view(self.array, name, 0)
        if (view.dtype, view.shape) != ("uint8", shape):
            raise ValueError(
                f"{name} is {view.dtype} {list(view.shape)}, and {count} experts of {described(self.spec)} take uint8 "
                f"{list(shape)}; pass those of experts of the same format and shape"
            )
        if self.is_movable and self.array.untyped_storage().nbytes() < self.array.storage_offset() + self.array.nbytes:
            raise ValueError(f"the storage of {name} has been freed; restore it before using the experts")
        return view

    def row(self, index: int) -> Weight:
        """It shares the array's memory."""
        kind, nbytes = kind_of(self.array, self.name), self.spec.weight_bytes()
        weight = Weight._over(self.spec, self.array[index] if self.is_movable else None, kind, kind)
        if not self.is_movable:
            view = kind.view(self.array, self.name, 0)
            weight._attached = _core.Weight(self.spec, view.device, view.address + index * nbytes, nbytes, self.array)
        return weight

    def fitted(self, index: int, weight: Weight) -> Weight:
        """The weight as a row holds it. Refuses one of another kind."""
        if self.spec.gathered_k and described(common_spec([self.spec, weight._spec])) == described(self.spec):
            weight = _widened(weight, self.spec)
        if (found := described(weight._spec)) != (wanted := described(self.spec)):
            raise ValueError(
                f"expert {index}'s {self.name} is {found}, and the experts hold {wanted}; all must be alike, so make "
                "one Experts for each kind, and give each call an expert_map"
            )
        return weight


def _group(spec: _core.Spec) -> int:
    return group_shape(spec.format, spec.n, spec.gathered_k or spec.k)[1]


def common_spec(specs: Sequence[_core.Spec]) -> _core.Spec:
    """The first, with columns and groups that suit the others too. A cut under act-order leaves each its own."""
    first, gathered_k = specs[0], max(each.gathered_k for each in specs)
    if gathered_k < first.k:
        return first
    format = re.sub(r"-g\d+", f"-g{math.gcd(*map(_group, specs))}", first.format)
    try:
        read_format(format)
    except ValueError:  # no group is that small, so an expert with another one will be refused by name
        format = first.format
    return _core.Spec(format, first.n, first.k, first.scale_dtype, first.zero_dtype, gathered_k)


def _widened(weight: Weight, spec: _core.Spec) -> Weight:
    """The same values in the columns and groups of a `common_spec`. Any other difference stays."""
    own, gathered_k = weight._spec, spec.gathered_k
    format = re.sub(r"-g\d+", f"-g{_group(spec)}", own.format)
    step = _group(spec) if format != own.format else _group(own)
    if (own.format, own.gathered_k) == (format, gathered_k) or own.k > gathered_k or _group(own) % step:
        return weight
    old = weight.unpack()
    columns = np.full(gathered_k, -1, np.int32)
    columns[: old.k] = np.arange(old.k) if old.columns is None else old.columns
    groups = np.arange(scale_shape(format, 1, gathered_k)[1]) * step // _group(own)
    sources = {
        "codes": np.arange((gathered_k + 1) // 2 if old.packed else gathered_k),
        "scales": groups,
        "zeros": groups,
    }
    # A new column reads no input, so it may repeat the last one's codes and scales.
    arrays: dict[str, Any] = {
        name: array[:, indices.clip(max=array.shape[1] - 1)]
        for name, indices in sources.items()
        if (array := getattr(old, name)) is not None
    }
    return Weight.from_codes(**vars(replace(old, **arrays, format=format, columns=columns, k=gathered_k)))
