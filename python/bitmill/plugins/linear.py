"""An engine's linear layer on bitmill's kernels."""

from typing import Any

from torch import Tensor
from torch.nn import Module, Parameter

from bitmill._arguments import read_format
from bitmill.experts import interleave
from bitmill.gating import GateActivation
from bitmill.plugins.recipes import Recipe
from bitmill.plugins.slots import Slot
from bitmill.plugins.tables import Shard
from bitmill.torch.layout import layout_of
from bitmill.torch.packed import packed_bytes_of
from bitmill.torch.products import product
from bitmill.weights import weight_bytes

Norm = tuple[Tensor, float]
# From how many tokens on quantizing x gains, by the bits of the weight's codes. docs/figures.md has the times.
_LEAST_TOKENS = {8: 65, 4: 257}
_PART_OF = {"q": 0, "k": 1, "v": 2}


def packed_size(recipe: Recipe, shard: Shard, *, is_gated: bool) -> int:
    """A guess that spares most layers a second allocation. A gate's rows alternate, and so share no scale."""
    format = "fp8-g128" if is_gated and recipe.format == "fp8-block" else recipe.format
    return 0 if recipe.rounds else weight_bytes(shard.n, shard.k, format)


class Linear:
    """The part of a linear method that no engine decides.

    The layer has `weight_loader`, `tp_rank` and `bias`, as in vLLM and SGLang alike.

    Attributes:
        gate: The activation between the weight's two halves. Set it before the weights are packed.
        is_passed_by: A fused block calls `multiply` itself, so `apply` hands its input on.
    """

    def __init__(self, recipe: Recipe, shard: Shard, *, invariant: bool) -> None:
        self.slot = Slot(recipe, shard)
        self.rounds = recipe.rounds
        self.gate: GateActivation | None = None
        self.is_passed_by = False
        self.options: dict[str, Any] = {}
        if invariant:  # which also rules out a choice of activations by the batch
            self.options = {"invariant": True}
        elif recipe.activations:
            least = _LEAST_TOKENS[read_format(recipe.format).bits]
            self.options = {"activations": recipe.activations, "activations_from": least}
            if recipe.activations == "fp8":  # as the engines' own kernels do; it errs far less than rounding x does
                self.options["fast_accumulation"] = True

    def create_weights(self, layer: Module) -> None:
        recipe, shard = self.slot.recipe, self.slot.shard
        size = packed_size(recipe, shard, is_gated=shard.parts == (shard.n // 2,) * 2)
        self.slot.register(layer, self._load, size, self._attributes)

    def _attributes(self, name: str) -> dict[str, Any]:
        if (table := self.slot.recipe.tables.get(name)) is None:
            return {}
        attributes = {"output_dim": table.n_axis} | ({"input_dim": 1 - table.n_axis} if table.is_cut_along_k else {})
        if table.rows > 1:
            attributes |= {"packed_dim": table.n_axis, "packed_factor": table.rows, "pack_factor": table.rows}
        return attributes

    def _load(self, layer: Module, name: str, param: Parameter, loaded: Tensor, *args: Any, **kwargs: Any) -> Any:
        if name != self.slot.recipe.order:
            table = self.slot.convert(layer, name, param, loaded, has_all_rows=False)
            return layer.weight_loader(param, table, *args, **kwargs)
        # Each of the joined parts brings its own order, and the engine's loader would keep only the last.
        shard, part = self.slot.shard, next(iter((*args, *kwargs.values())), None)
        rows = slice(None) if part is None else slice(part[0], part[-1] + 1) if isinstance(part, tuple) else part
        target = param.data[_PART_OF[rows] if isinstance(rows, str) else rows]
        return target.copy_(loaded.narrow(0, layer.tp_rank * shard.k if shard.cuts_k else 0, shard.k).expand_as(target))

    def pack(self, layer: Module) -> None:
        if tensors := self.slot.loaded(layer):
            with self.slot.blaming(layer):
                weight = self.slot.recipe.pack(tensors)
            weight = interleave(weight) if self.gate else weight
            self.slot.settle(layer, packed_bytes_of(weight), layout_of(weight))

    def apply(self, layer: Module, x: Tensor, bias: Tensor | None) -> Tensor:
        return x if self.is_passed_by else self.multiply(layer, x, bias)

    def multiply(
        self, layer: Module, x: Tensor, bias: Tensor | None, norm: Norm | None = None, residual: Tensor | None = None
    ) -> Tensor:
        options = {**self.options, "bias": bias, "gate": self.gate, "residual": residual}
        if norm is not None:
            options["norm_gamma"], options["norm_epsilon"] = norm
        return product(x, layer.packed, self.slot.layout, options)

    def describe(self) -> str:
        """All that a traced graph assumes of the layer."""
        return f"{self.slot.layout} {self.gate} {self.is_passed_by} {self.options}"
