"""Folds a decoder layer's gate, router, norms and residuals into its products.

An adapter names the classes whose `forward` it knows, and the functions here change instances of those. They need a
`quant_method` with a `bitmill` attribute on each layer that is ours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor
from torch.nn import Module

from bitmill.gating import GateActivation
from bitmill.plugins.experts import Experts
from bitmill.plugins.linear import Linear, Norm
from bitmill.plugins.recipes import DENSE_FORMATS


def ours(layer: Module | None) -> Linear | Experts | None:
    """What runs the layer, unless the engine does."""
    return getattr(getattr(layer, "quant_method", None), "bitmill", None)


def is_tied(head: Module, model: Module) -> bool:
    weight = getattr(head, "weight", None)
    return sum(each is weight for _, each in model.named_parameters(remove_duplicate=False)) > 1


def _multiply(layer: Module, x: Tensor, norm: Norm | None = None, residual: Tensor | None = None) -> Tensor:
    return layer.quant_method.bitmill.multiply(layer, x, layer.bias, norm, residual)


class _Applied(Module):  # type: ignore[misc]
    """Stands where a gate was, since the product before it has applied that."""

    def forward(self, x: Tensor, *_: Any) -> Tensor:
        return x


def fuse_gate(mlp: Module, activation: GateActivation) -> bool:
    """For a module that computes down_proj(act_fn(gate_up_proj(x)))."""
    if not isinstance(linear := ours(mlp.gate_up_proj), Linear):
        return False
    linear.gate, mlp.act_fn = activation, _Applied()
    return True


@dataclass(frozen=True, eq=False)
class Mixer:
    """A router's linear layer and its experts, both ours, in one call."""

    router: Module
    experts: Module
    rule: dict[str, Any]  # a `Rule`'s fields

    def __call__(
        self, x: Tensor, expert_map: Tensor | None = None, norm: Norm | None = None, residual: Tensor | None = None
    ) -> Tensor:
        router, experts = self.router, self.experts
        fields = {**self.rule, "bias": router.bias, "choice_bias": None}
        chooser = router.packed, router.quant_method.bitmill.slot.layout, fields
        return experts.quant_method.bitmill.mix(experts, x, chooser, expert_map, norm, residual)


@dataclass(frozen=True, eq=False)
class Decoder:
    """A layer that computes x += attention(norm(x)), and then x += mlp(norm(x)), on one rank."""

    attention_norm: Module  # these two have a `weight` and a `variance_epsilon`
    mlp_norm: Module
    attention: Module  # which first calls `qkv_proj`, and last `o_proj`
    mlp: Module  # a Mixer, or a module that has been through `fuse_gate`

    def take_products(self, take_dense: Callable[[Module, str], object]) -> bool:
        """Whether all are then ours. The dense ones are taken too, if bitmill runs any of the others."""
        mlp = [] if isinstance(self.mlp, Mixer) else [self.mlp.gate_up_proj, self.mlp.down_proj]
        linears = [self.attention.qkv_proj, self.attention.o_proj, *mlp]
        format = DENSE_FORMATS.get(self.attention_norm.weight.dtype)
        if format and (isinstance(self.mlp, Mixer) or any(map(ours, linears))):
            for linear in linears:
                take_dense(linear, format)
        return all(map(ours, linears))

    def take_projections(self) -> None:
        """The attention module then maps the joined q, k and v to the heads."""
        for layer in (self.attention.qkv_proj, self.attention.o_proj):
            layer.quant_method.bitmill.is_passed_by = True

    def attend(self, x: Tensor, attention: Callable[[Tensor], Tensor]) -> Tensor:
        """`attention` calls that module on the joined q, k and v."""
        heads = attention(_multiply(self.attention.qkv_proj, x, _norm(self.attention_norm)))
        return _multiply(self.attention.o_proj, heads, residual=x)

    def feed_forward(self, x: Tensor, *, adds: bool = True) -> Tensor:
        """Without `adds`, the caller adds x."""
        norm, residual = _norm(self.mlp_norm), x if adds else None
        if isinstance(self.mlp, Mixer):
            return self.mlp(x, None, norm, residual)
        return _multiply(self.mlp.down_proj, _multiply(self.mlp.gate_up_proj, x, norm), residual=residual)


def _norm(module: Module) -> Norm:
    return module.weight, module.variance_epsilon
