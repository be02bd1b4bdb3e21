"""Turns the layers of a block's experts into one layer that runs them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

import bitmill
from bitmill import _core
from bitmill._codes import scale_shape
from bitmill.experts import Pair, Settings, interleave
from bitmill.hf.gates import Gate
from bitmill.hf.joined import Joined, in_format
from bitmill.hf.members import JoinedMember, Member, Watched
from bitmill.hf.stock import is_stock, is_untouched
from bitmill.torch import Experts, Linear
from bitmill.weights import Weight, concat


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
    """Why these experts' layers cannot lie in stacks and still give their own weights and biases."""
    layers = [each for expert in experts for each in expert.values()]
    if any(type(each) is not Linear for each in layers):
        return "a layer is dense"
    if any(each.activation_scale is not None for each in layers):
        return "its layers quantize x with static scales"
    if len({each.activations for each in layers}) > 1:
        return "its layers quantize x in different ways"
    kinds = {tuple((role, each._layout, each.bias is None) for role, each in one.items()) for one in experts}
    if len(kinds) > 1 or len({kind[1:] for kind in min(kinds)[:-1]}) > 1:
        return "the layers have different formats"
    joined = _joined(experts[0], in_halves)
    if isinstance(joined, _Halves) and experts[0]["gate_up_proj"].bias is not None:
        return "its gate and up are halves of one layer with a bias"
    for expert in experts if joined else ():
        *ups, _ = (each.weight for each in expert.values())
        own, rows = ups[0]._spec, ups[0].shape[0] * len(ups) // 2
        pieces = [(ups[0]._handle, 0, rows, 1, 0, 0), (ups[-1]._handle, rows * (len(ups) == 1), rows, 1, 0, 0)]
        try:
            whole = _core.spec_of_pieces(pieces, _core.ALTERNATING)
        except ValueError:
            return "the layers have different act-orders"
        if _groups(whole) != _groups(own):
            return "a join would change the layers' groups"
    return None


def _groups(spec: _core.Spec) -> tuple[Any, ...]:
    """All about a weight's scales that taking a join apart does not restore."""
    return scale_shape(spec.format, 1, spec.gathered_k or spec.k), spec.gathered_k, spec.scale_dtype, spec.zero_dtype


class Stacked(Experts):
    """The experts' layers become its members, and save and load its state under their own names.

    Attributes:
        gate: The activation that the block was found to have.
        touched: As its keys, the experts that were ever hooked or changed. A compiler traces a dict, and not a set.
    """

    def __init__(self, experts: Sequence[Any], in_halves: bool, gate: Gate) -> None:
        first = experts[0]
        joined = _joined(first, in_halves)

        def pairs() -> Iterator[Pair]:
            for expert in experts:
                *ups, down = (each.weight for each in expert.values())
                yield ups[0] if joined is None else joined.join(ups), down

        settings = Settings(len(experts), gate.activation, gate.limit)
        whole = bitmill.Experts._of_pairs(pairs(), settings, _biases(experts), None)
        super().__init__(whole, invariant=first["down_proj"].invariant, activations=first["down_proj"].activations)
        self.gate, self._roles = gate, tuple(first)
        self.touched: dict[int, None] = {}
        for number, expert in enumerate(experts):
            *ups, down = expert.values()
            for index, layer in enumerate(ups):
                Member.enter(layer, self, "up", number, joined, index)
            Member.enter(down, self, "down", number, None, 0)
            expert._modules = Watched(self.touched, number, expert._modules)

    def stands_for(self, block: Any) -> bool:
        """Whether a call of this layer gives what calls of the block's own layers would."""
        if not (is_stock(Member) and is_stock(JoinedMember)):
            return False
        return all(self._has(block._modules.get(str(number)), number) for number in self.touched)

    def _has(self, expert: Any, number: int) -> bool:
        if type(expert) is not torch.nn.ModuleDict or tuple(expert) != self._roles:
            return False
        for index, (role, layer) in enumerate(expert.items()):
            if not (is_untouched(layer, Member) or is_untouched(layer, JoinedMember)):
                return False
            place = layer._buffers
            if place.stacked is not self or (place.expert, place.side == "down") != (number, role == "down_proj"):
                return False
            if isinstance(layer, JoinedMember) and layer.index != index:
                return False
        return True

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        if keep_vars:  # torch.export looks for its tensors there
            torch.nn.Module._save_to_state_dict(self, destination, prefix, keep_vars)

    def _load_from_state_dict(self, *_: Any) -> None:
        pass


def _biases(experts: Sequence[Any]) -> list[Tensor | None]:
    """For up, in the order of its rows, and for down."""
    *ups, down = (
        None if layer.bias is None else torch.stack([each[role].bias.detach() for each in experts])
        for role, layer in experts[0].items()
    )
    return [None if ups[0] is None else torch.stack(ups, 2).flatten(1), down]
