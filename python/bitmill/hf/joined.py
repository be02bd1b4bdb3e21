"""Layers with one input that share one packed weight, and still look like layers of their own.

A program may read, refill, save or call `q_proj` whether or not its block is fused, and stored states fit both.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from torch import Tensor

from bitmill import _core
from bitmill._codes import group_shape, scale_shape
from bitmill.gating import GateActivation
from bitmill.torch import Linear
from bitmill.weights import Weight, join


def in_format(part: Weight, format: str) -> Weight:
    """Rows of a joined weight in the format that they had, which may share the scales that the join repeats."""
    if part.format == format:
        return part
    unpacked = part.unpack()
    rows_per_scale, _ = group_shape(format, *part.shape)
    unpacked = replace(unpacked, format=format, scales=unpacked.scales[::rows_per_scale])
    return Weight.from_codes(**vars(unpacked), device=part.device)


@dataclass(frozen=True)
class Joined:
    """How several weights of one format lie in one: one after another, or with a gate in turns."""

    format: str  # the parts'. The joined weight's may repeat scales that this one shares
    sizes: list[int]
    gate: GateActivation | None

    def join(self, weights: Sequence[Weight]) -> Weight:
        return join(weights, 0 if self.gate is None else _core.ALTERNATING)

    def place_of(self, index: int) -> slice:
        if self.gate is not None:
            return slice(index, None, len(self.sizes))
        return slice(sum(self.sizes[:index]), sum(self.sizes[: index + 1]))

    def copy_of(self, whole: Weight, index: int) -> Weight:
        """As it was before the join."""
        return in_format(whole[self.place_of(index)], self.format)

    def refill(self, whole: Weight, index: int, weight: Weight) -> None:
        whole.refill(self.join([weight if i == index else whole[self.place_of(i)] for i in range(len(self.sizes))]))


class Part(Linear):
    """One of some joined layers, whose `packed_bytes` are one tensor, as tied weights are.

    On its own it multiplies by them all, so only a fused block runs it fast.
    """

    joined: Joined
    index: int

    @property
    def weight(self) -> Weight:
        return PartWeight(self)

    @property
    def whole(self) -> Weight:
        """The rows of all the joined layers."""
        return self._held()

    def _outputs(self, x: Tensor, _: object) -> Tensor:
        y = self._multiply(x, {})[..., self.joined.place_of(self.index)]
        return self._add_bias(y).contiguous()

    def leave(self) -> None:
        """Takes a copy of its own rows, and is a plain layer again."""
        self._hold(self.weight._standalone())

    def _add_bias(self, y: Tensor) -> Tensor:
        return y if self.bias is None else y + self.bias.to(y.dtype)

    def _hold(self, weight: Weight, memory: Tensor | None = None) -> None:
        if memory is None:  # a weight of its own
            del self.joined, self.index
            self.__class__ = Linear
        Linear._hold(self, weight, memory)

    def __setstate__(self, state: dict[str, Any]) -> None:
        joined = state["joined"]
        if "_packed" not in state:  # the first pickles keep the weight in `joined`
            state = state | {"_packed": joined.rows, "joined": replace(joined)}
        super().__setstate__(state)


class PartWeight(Weight):
    """A part's rows of the joined weight. Whatever reads them gets a copy, and a refill writes through."""

    __slots__ = ("_layer", "_n", "_whole")

    def __init__(self, layer: Part) -> None:
        self._layer, self._n, self._whole = layer, layer.out_features, layer.whole
        self._kind, self._origin = self._whole._kind, self._whole._origin

    def _standalone(self) -> Weight:
        layer = self._layer
        return layer.joined.copy_of(layer.whole, layer.index) if isinstance(layer, Part) else layer.weight

    @property
    def _handle(self) -> _core.Weight:
        return self._standalone()._handle

    @property
    def _spec(self) -> _core.Spec:  # type: ignore[override]
        if not isinstance(self._layer, Part):
            return self._layer.weight._spec
        spec = self._whole._spec
        return _core.Spec(
            self._layer.joined.format, self._n, spec.k, spec.scale_dtype, spec.zero_dtype, spec.gathered_k
        )

    @property
    def _index(self) -> int:
        return self._whole._index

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
            layer.joined.refill(layer.whole, layer.index, weight)
        except ValueError as error:
            layer._hold(weight)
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
    first = weights[0]
    joined = Joined(first.format, [each.shape[0] for each in weights], gate)
    try:
        whole = joined.join(weights)
    except ValueError:
        return "the layers have different act-orders"
    groups = [scale_shape(each.format, 1, each.gathered_k or each.shape[1]) for each in (first, whole)]
    if groups[0] != groups[1] or whole.gathered_k != first.gathered_k:
        return "a join would change the layers' groups"
    layers[0]._hold(whole)
    for index, layer in enumerate(layers):
        layer._hold(whole, layers[0].packed_bytes)
        layer.__class__, layer.joined, layer.index = Part, joined, index
    return None
