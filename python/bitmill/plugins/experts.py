"""An engine's block of experts on bitmill's kernels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module, Parameter

from bitmill import _core
from bitmill._stacks import Stack, common_spec
from bitmill.experts import interleave
from bitmill.gating import GateActivation
from bitmill.plugins.linear import Norm, packed_size
from bitmill.plugins.recipes import Recipe
from bitmill.plugins.schemes import experts_can_quantize
from bitmill.plugins.slots import Slot
from bitmill.plugins.tables import Shard
from bitmill.torch.layout import layout_of
from bitmill.torch.mixtures import Chooser, attached, mixture
from bitmill.weights import Weight

# Until an expert has this many tokens on average, quantizing x only adds to the time. With FP4 it never gains.
_LEAST_TOKENS_PER_EXPERT = {"fp8": 32, "int8": 32, "int4": 128}
ACTIVATIONS: dict[str, GateActivation] = {each: each for each in ("silu", "gelu", "gelu_tanh", "relu2")}
GPT_OSS_GROUP = 32  # its loaders give each rank whole groups
_PARTS = ("w1", "w3", "w2")  # the engines' names for the gate, up and down


@dataclass(frozen=True)
class Block:
    """What an engine says of a rank's experts."""

    count: int  # on this rank
    whole_count: int
    top_k: int
    hidden_size: int
    inner_size: int  # on this rank
    whole_inner_size: int
    ranks: int  # that cut the inner size
    activation: GateActivation
    limit: float | None = None
    has_gate: bool = True
    is_interleaved: bool = False  # the checkpoint has a row of the gate and one of up in turn, as gpt-oss does
    has_bias: bool = False
    weights_on_input: bool = False

    def shards(self) -> tuple[Shard, Shard]:
        """Of up, with its gate, and of down."""
        hidden, inner, whole = self.hidden_size, self.inner_size, self.whole_inner_size
        return Shard((inner,) * (1 + self.has_gate), hidden, whole, hidden), Shard((hidden,), inner, hidden, whole)


class Experts:
    """The part of a method for experts that no engine decides. The layer has a `weight_loader`, as in vLLM and SGLang.

    Every parameter has a slice for each expert, so an engine can move experts between ranks.
    """

    def __init__(self, block: Block, recipe_for: Callable[[Shard], Recipe], *, invariant: bool) -> None:
        self.block = block
        self.up, self.down = (
            Slot(recipe_for(shard), shard, prefix=prefix, count=block.count)
            for prefix, shard in zip(("w13_", "w2_"), block.shards(), strict=True)
        )
        self.rounds = self.up.recipe.rounds
        # Some GPTQ checkpoints have biases that their architecture lacks, which only loading shows.
        self._may_have_bias = block.has_bias or "qweight" in self.up.recipe.tables
        self.has_bias = block.has_bias
        self.options: dict[str, Any] = {"weights_on_input": block.weights_on_input, "invariant": invariant}
        kind = self.up.recipe.activations
        each = _LEAST_TOKENS_PER_EXPERT.get(self.up.recipe.format.partition("-")[0])
        if each and kind and kind == self.down.recipe.activations and not invariant and experts_can_quantize():
            least = each * block.whole_count // block.top_k + 1
            self.options |= {"activations": kind, "activations_from": least}

    def create_weights(self, layer: Module, dtype: torch.dtype) -> None:
        for slot in (self.up, self.down):
            size = self.block.count * packed_size(slot.recipe, slot.shard, is_gated=len(slot.shard.parts) == 2)
            slot.register(layer, partial(self._load, slot), size, partial(_attributes, slot))
            if self._may_have_bias:
                bias = Parameter(torch.zeros(self.block.count, slot.shard.n, dtype=dtype), requires_grad=False)
                bias.weight_loader, bias.dummy_weight_value = layer.weight_loader, 0.0
                layer.register_parameter(f"{slot.prefix}bias", bias)

    def _load(
        self,
        slot: Slot,
        layer: Module,
        name: str,
        param: Parameter,
        loaded: Tensor,
        weight_name: str,
        shard_id: str | None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """The engine's loader goes by the tensor's name, so each table gets a name for the way in which it is cut."""
        if shard_id not in _PARTS:  # gpt-oss's tensors, which have a loader of their own and need no conversion
            return layer.weight_loader(param, loaded, weight_name, shard_id, *args, **kwargs)
        if name == slot.recipe.order:
            # The loader deals the gate's and up's rows out to the ranks, and each rank needs one.
            table, is_cut = loaded.expand(self.block.ranks if slot is self.up else 1, -1), True
        else:
            table = slot.convert(layer, name, param, loaded, has_all_rows=True)
            is_cut = slot is self.up or slot.recipe.tables[name].is_cut_along_k
        return layer.weight_loader(param, table, "weight" if is_cut else "scale", shard_id, *args, **kwargs)

    def pack(self, layer: Module) -> None:
        is_first = not self.up.layout
        interleaves = self.block.has_gate and not self.block.is_interleaved
        for slot in (self.up, self.down):
            if not (tensors := slot.loaded(layer)):
                return
            pack = _pack_each if slot.recipe.order or slot.recipe.rounds else _pack_together
            with slot.blaming(layer):
                stack = pack(slot, tensors, interleaves and slot is self.up)
            slot.settle(layer, stack.array, layout_of(stack.row(0)))
        if self._may_have_bias and not self.has_bias and (layer.w13_bias.any() or layer.w2_bias.any()):
            if not is_first:
                raise ValueError("the new weights give the experts biases, and the first had none; restart the engine")
            self.has_bias = True
        if self.has_bias and interleaves:
            layer.w13_bias.data.copy_(layer.w13_bias.unflatten(1, (2, -1)).mT.flatten(1))
        attached(self._stacks(layer))  # loads the kernels, which must not wait for a first call

    def _stacks(self, layer: Module) -> Any:
        block = self.block
        return layer.w13_packed, layer.w2_packed, self.up.layout, self.down.layout, block.activation, block.limit, 0

    def mix(
        self,
        layer: Module,
        x: Tensor,
        routing: tuple[Tensor, Tensor] | Chooser,
        expert_map: Tensor | None = None,
        norm: Norm | None = None,
        residual: Tensor | None = None,
    ) -> Tensor:
        """`routing` is each token's ids and weights, or a router."""
        options = {**self.options, "expert_map": expert_map, "residual": residual}
        if self.has_bias:
            options["up_bias"], options["down_bias"] = layer.w13_bias, layer.w2_bias
        if norm is not None:
            options["norm_gamma"], options["norm_epsilon"] = norm
        if len(routing) == 2:
            return mixture(x, *routing, self._stacks(layer), options, None)
        return mixture(x, None, None, self._stacks(layer), options, routing)

    def describe(self) -> str:
        """All that a traced graph assumes of the block."""
        return f"{self.up.layout} {self.down.layout} {self.block} {self.has_bias} {self.options}"


def _attributes(slot: Slot, name: str) -> dict[str, Any]:
    """With "channel", the loader gives every rank the whole of a tensor that is named as a scale."""
    table = slot.recipe.tables.get(name)
    return {"is_transposed": table is not None and table.n_axis == 1, "quant_method": "channel"}


def _empty_stack(slot: Slot, spec: _core.Spec, like: Tensor) -> Stack:
    return Stack(slot.packed_name, spec, like.new_empty((len(like), spec.weight_bytes()), dtype=torch.uint8))


def _pack_together(slot: Slot, tensors: dict[str, Tensor], interleaves: bool) -> Stack:
    """As one tall weight, which is then cut into experts. That takes a third of the calls."""
    axes = {name: table.n_axis for name, table in slot.recipe.tables.items()}
    tall = slot.recipe.pack({name: tensors[name].movedim(0, at).flatten(at, at + 1) for name, at in axes.items()})
    codes, n = next(iter(tensors.values())), slot.shard.n
    rows, axis = (n // 2, _core.ALTERNATING) if interleaves else (n, 0)
    handle, stream = tall._handle, tall._stream(None)
    pieces = [
        [(handle, first, rows, 1, 0, 0) for first in range(index * n, (index + 1) * n, rows)]
        for index in range(len(codes))
    ]
    stack = _empty_stack(slot, _core.spec_of_pieces(pieces[0], axis), codes)
    for index, own in enumerate(pieces):
        _core.assemble(stack.row(index)._handle, own, axis, stream)
    return stack


def _pack_each(slot: Slot, tensors: dict[str, Tensor], interleaves: bool) -> Stack:
    """For experts that each have an order of their own, or that must share no scale when they are rounded."""
    codes, weights = next(iter(tensors.values())), list[Weight]()
    for index in range(len(codes)):
        weight = slot.recipe.pack({name: stacked[index] for name, stacked in tensors.items()})
        weights.append(interleave(weight) if interleaves else weight)
    stack = _empty_stack(slot, common_spec([weight._spec for weight in weights]), codes)
    for index, weight in enumerate(weights):
        stack.row(index).refill(stack.fitted(index, weight))
    return stack
