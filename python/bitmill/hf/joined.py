"""Layers with one input that share one packed weight, and still look like layers of their own.

A program may read, refill, save or call `q_proj` whether or not its block is fused, and stored states fit both.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

from bitmill import _core
from bitmill._codes import group_shape, scale_shape
from bitmill.gating import GateActivation, GatedWeight
from bitmill.torch import Linear, PackedWeight
from bitmill.weights import Weight, join


class Joined:
    """The rows of several weights of one format: one weight after another, or with a gate in turns.

    Attributes:
        rows: All of them, as a plain weight.
        packed: The same memory, with the gate if there is one.
    """

    def __init__(self, weights: Sequence[Weight], gate: GateActivation | None) -> None:
        self.gate = gate
        self.format = weights[0].format  # the joined weight's may repeat scales that this one shares
        self.sizes = [each.shape[0] for each in weights]
        self._hold(PackedWeight(self._join(weights)))

    def _join(self, weights: Sequence[Weight]) -> Weight:
        return join(weights, 0 if self.gate is None else _core.ALTERNATING)

    def _hold(self, rows: PackedWeight) -> None:
        self.rows = rows
        self.packed = rows if self.gate is None else PackedWeight(GatedWeight(rows.weight, self.gate))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"packed": None}  # or a copy would have the weight twice

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._hold(self.rows)

    def move_to(self, device: torch.device) -> None:
        if device != self.rows._device:
            self._hold(PackedWeight(self.rows.weight.to(device)))

    def place_of(self, index: int) -> slice:
        if self.gate is not None:
            return slice(index, None, len(self.sizes))
        return slice(sum(self.sizes[:index]), sum(self.sizes[: index + 1]))

    def bytes_of(self, index: int) -> Tensor:
        """A share of the memory, for tools that add up a model's buffers."""
        memory = self.rows._memory.detach()
        ends = [len(memory) * end // sum(self.sizes) for end in accumulate(self.sizes, initial=0)]
        return memory[slice(*list(pairwise(ends))[index])]

    def copy_of(self, index: int) -> Weight:
        """As it was before the join."""
        part = self.rows.weight[self.place_of(index)]
        if part.format == self.format:
            return part
        unpacked = part.unpack()
        rows_per_scale, _ = group_shape(self.format, *part.shape)
        unpacked = replace(unpacked, format=self.format, scales=unpacked.scales[::rows_per_scale])
        return Weight.from_codes(**vars(unpacked), device=part.device)

    def refill(self, index: int, weight: Weight) -> None:
        whole = self.rows.weight
        whole.refill(self._join([weight if i == index else whole[self.place_of(i)] for i in range(len(self.sizes))]))


class Part(Linear):
    """One of the layers in a `Joined`. On its own it multiplies by them all, so only a fused block runs it fast."""

    joined: Joined
    index: int

    @property
    def weight(self) -> Weight:
        return PartWeight(self)

    def forward(self, x: Tensor) -> Tensor:
        y = self._multiply(x, self.joined.rows, None)[..., self.joined.place_of(self.index)]
        return self._add_bias(y).contiguous()

    def _add_bias(self, y: Tensor) -> Tensor:
        return y if self.bias is None else y + self.bias.to(y.dtype)

    def _hold(self, packed: PackedWeight) -> None:
        """With a weight of its own, it is a plain layer again."""
        del self.joined, self.index
        self.__class__ = Linear
        self._hold(packed)

    def _count_bytes(self) -> None:
        self.register_buffer("packed_bytes", self.joined.bytes_of(self.index), persistent=False)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> "Part":
        self.joined.move_to(fn(torch.zeros(1, dtype=torch.uint8, device=self.joined.rows._device)).device)
        self._buffers["packed_bytes"] = None
        try:
            torch.nn.Module._apply(self, fn, recurse)
        finally:
            self._count_bytes()
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        torch.nn.Module.__setstate__(self, state)
        self._count_bytes()


class PartWeight(Weight):
    """A part's rows of the joined weight. Whatever reads them gets a copy, and a refill writes through."""

    __slots__ = ("_layer", "_n", "_whole")

    def __init__(self, layer: Part) -> None:
        self._layer, self._n, self._whole = layer, layer.out_features, layer.joined.rows.weight
        self._gathers, self._kind, self._origin = self._whole._gathers, self._whole._kind, self._whole._origin

    def _standalone(self) -> Weight:
        layer = self._layer
        return layer.joined.copy_of(layer.index) if isinstance(layer, Part) else layer.weight

    @property
    def _handle(self) -> _core.Weight:  # type: ignore[override]
        return self._standalone()._handle

    @property
    def _spec(self) -> _core.Spec:
        if not isinstance(self._layer, Part):
            return self._handle.spec
        spec = self._whole._spec
        return _core.Spec(
            self._layer.joined.format, self._n, spec.k, spec.scale_dtype, spec.zero_dtype, spec.gathered_k
        )

    @property
    def _index(self) -> int:
        return self._whole._index

    @property
    def nbytes(self) -> int:
        return self._spec.weight_bytes()

    def data_ptr(self) -> int:
        """That of the joined weight."""
        return self._whole.data_ptr()

    def refill(self, dense: Any, *, stream: Any = None) -> None:
        self._write(lambda weight: weight.refill(dense, stream=stream))

    def refill_codes(self, *arrays: Any, **options: Any) -> None:
        self._write(lambda weight: weight.refill_codes(*arrays, **options))

    def _write(self, refill: Callable[[Weight], None]) -> None:
        layer, weight = self._layer, self._standalone()
        refill(weight)
        if not isinstance(layer, Part):
            return
        try:
            layer.joined.refill(layer.index, weight)
        except ValueError as error:
            layer._hold(PackedWeight(weight))
            message = f"the refilled layer left its fused block ({error}); capture any CUDA graph again"
            warnings.warn(message, RuntimeWarning, stacklevel=3)


def join_layers(layers: Sequence[Any], gate: GateActivation | None) -> str | None:
    """Turns the layers into parts of one weight. Returns the reason if they must stay as they are."""
    if any(type(layer) is not Linear for layer in layers):
        return "a layer is dense"
    if any(layer.activation_scale is not None for layer in layers):
        return "each layer has a static scale of its own"
    weights = [layer.weight for layer in layers]
    kinds = {(each.format, each.scale_dtype, each.zero_dtype, each.gathered_k) for each in weights}
    if len(kinds) > 1 or len({layer.activations for layer in layers}) > 1:
        return "the layers have different formats"
    try:
        joined = Joined(weights, gate)
    except ValueError:
        return "the layers have different act-orders"
    first, whole = weights[0], joined.rows.weight
    groups = [scale_shape(each.format, 1, each.gathered_k or each.shape[1]) for each in (first, whole)]
    if groups[0] != groups[1] or whole.gathered_k != first.gathered_k:
        return "a join would change the layers' groups"
    for index, layer in enumerate(layers):
        del layer._packed
        layer.__class__, layer.joined, layer.index = Part, joined, index
        layer._count_bytes()
    return None
