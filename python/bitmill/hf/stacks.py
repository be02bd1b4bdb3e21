"""A block's experts as one layer, which can still show each expert's matrices as the `Linear` layers they were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

import bitmill
from bitmill import _core
from bitmill._codes import scale_shape
from bitmill.experts import interleave
from bitmill.hf.gates import Gate
from bitmill.hf.joined import Joined, Part, in_format
from bitmill.torch import Experts, Linear
from bitmill.torch.direct import multiply
from bitmill.torch.layout import layout_of
from bitmill.weights import Weight, concat

_MOST_EXPERTS = 1 << 14


@dataclass(frozen=True)
class _Halves(Joined):
    """One layer that has the gate's rows and then up's, in a weight that has them in turn."""

    def join(self, weights: Sequence[Weight]) -> Weight:
        return interleave(weights[0])

    def place_of(self, index: int) -> Any:
        return torch.arange(self.sizes[0]).view(-1, 2).t().flatten()

    def copy_of(self, whole: Weight, index: int) -> Weight:
        return in_format(concat([whole[::2], whole[1::2]]), self.format)


def _joined(layers: Any, in_halves: bool) -> Joined | None:
    """How an expert's layers lie in its up, unless one of them is that as it stands."""
    ups = [each for role, each in layers.items() if role != "down_proj"]
    if len(ups) == 1 and not (in_halves and "gate_up_proj" in layers):
        return None
    # Any gate makes the rows alternate.
    return (Joined if len(ups) == 2 else _Halves)(ups[0].weight.format, [each.out_features for each in ups], "silu")


def why_apart(experts: Sequence[Any], in_halves: bool) -> str | None:
    """Why these experts' layers cannot become a `Stacked` from which they could be had again."""
    layers = [each for expert in experts for each in expert.values()]
    if any(type(each) is not Linear for each in layers):
        return "a layer is dense"
    if any(each.activations is not None for each in layers):
        return "its layers quantize x"
    kinds = {tuple((role, layout_of(each.weight), each.bias is None) for role, each in one.items()) for one in experts}
    if len(kinds) > 1 or len({kind[1:] for kind in min(kinds)[:-1]}) > 1:
        return "the layers have different formats"
    if len(experts) > _MOST_EXPERTS:
        return f"it has over {_MOST_EXPERTS} experts"
    for expert in experts if _joined(experts[0], in_halves) else ():
        *ups, _ = (each.weight for each in expert.values())
        own, rows = ups[0]._spec, ups[0].shape[0] * len(ups) // 2
        pieces = [(ups[0]._handle, 0, rows, 1, 0, 0), (ups[-1]._handle, rows * (len(ups) == 1), rows, 1, 0, 0)]
        try:
            whole = _core.spec_of_pieces(pieces, _core.ALTERNATING)
        except ValueError:
            return "the layers have different act-orders"
        facts = {
            (scale_shape(each.format, 1, each.gathered_k or each.k), each.gathered_k, each.scale_dtype, each.zero_dtype)
            for each in (own, whole)
        }
        if len(facts) > 1:
            return "a join would change the layers' groups"
    return None


class Stacked(Experts):
    """The block saves and loads its state, under the names of each expert's layers."""

    def __init__(self, experts: list[Any], in_halves: bool, gate: Gate) -> None:
        """It empties `experts` as it copies them, so that the weights are never there twice."""
        first, count = experts[0], len(experts)
        roles, joined, invariant = list(first), _joined(first, in_halves), first["down_proj"].invariant
        biases = _stacked_biases(experts, joined)

        def pairs() -> Iterator[tuple[Weight, Weight]]:
            while experts:
                *ups, down = (each.weight for each in experts.pop(0).values())
                yield ups[0] if joined is None else joined.join(ups), down

        whole = bitmill.Experts.__new__(bitmill.Experts)
        whole._fill(pairs(), count, gate.activation, gate.limit)
        whole._set_biases(*biases)
        super().__init__(whole, invariant=invariant)
        self.roles, self.joined, self.gate = roles, joined, gate

    def layers(self, index: int) -> torch.nn.ModuleDict:
        """New layers on one expert's packed bytes, with copies of its biases."""
        up, down = self.experts.weights(index)
        up_bias, down_bias = (None if each is None else each[index] for each in (self.up_bias, self.down_bias))
        layers = [Linear(up, up_bias, invariant=self.invariant) for _ in self.roles[:-1]]
        for place, layer in enumerate(layers) if self.joined else ():
            assert self.joined is not None
            layer._hold(up, layers[0].packed_bytes)
            layer.__class__, layer.joined, layer.index = Part, self.joined, place
            layer.out_features = self.joined.sizes[place]
            if up_bias is not None:
                with torch.inference_mode(False):
                    layer.bias = torch.nn.Parameter(layer.bias[self.joined.place_of(place)].clone(), False)
        layers.append(Linear(down, down_bias, invariant=self.invariant))
        return torch.nn.ModuleDict(zip(self.roles, layers, strict=True)).train(self.training)

    def take_biases(self, experts: Sequence[Any]) -> None:
        """In place, from what `layers` gave."""
        for own, values in zip((self.up_bias, self.down_bias), _stacked_biases(experts, self.joined), strict=True):
            if own is not None:
                own.detach().copy_(values)

    def product(self, side: int, index: int, x: Tensor) -> Tensor:
        """By one expert's up for a `side` of 0, or its down for 1. It is for eager calls with no gradient."""
        stack, bias = ((self.up_bytes, self.up_bias), (self.down_bytes, self.down_bias))[side]
        return multiply(x, stack[index], self._layouts[side], {"bias": None if bias is None else bias[index]})

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        if keep_vars:  # torch.export looks for its tensors there
            torch.nn.Module._save_to_state_dict(self, destination, prefix, keep_vars)

    def _load_from_state_dict(self, *_: Any) -> None:
        pass


def _stacked_biases(experts: Sequence[Any], joined: Joined | None) -> list[Tensor | None]:
    """For up, in the order of its rows, and for down."""
    *ups, down = (
        None if layer.bias is None else torch.stack([each[role].bias.detach() for each in experts])
        for role, layer in experts[0].items()
    )
    if joined is None or ups[0] is None:
        return [ups[0], down]
    return [torch.stack(ups if len(ups) == 2 else ups[0].chunk(2, 1), 2).flatten(1), down]
