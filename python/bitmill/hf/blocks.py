"""Runs a Llama, Mistral or Qwen block as four fused products around the model's own attention.

    x --> norm, q, k, v --> attention --> o, residual --> norm, gate, up, activation --> down, residual

A block with experts has only its first half fused here.

A fused half skips modules and changes what others see. So each call first checks that nobody has hooked, wrapped,
patched or replaced one of them, and otherwise runs that half as transformers would.
"""

import functools
import inspect
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor
from torch._C import _is_any_autocast_enabled

from bitmill.gating import GateActivation
from bitmill.hf.joined import Part, join_layers
from bitmill.hf.stock import has_global_hooks, is_intercepted, is_stock, is_untouched, learn
from bitmill.torch import Linear


@dataclass(frozen=True)
class Family:
    """How a family's block differs from Llama's."""

    package: str
    mlp: str = "mlp"  # the name of its second half
    has_plain_mlp: bool = True  # whether its class "MLP" is Llama's, and not a block of experts
    multiplier: str | None = None  # a field that scales each half's result before the residual is added
    windows: Literal["none", "all", "by type"] = "none"  # the layers whose masks have the configuration's window


FAMILIES = {
    "Llama": Family("llama"),
    "Mistral": Family("mistral", windows="all"),
    "Qwen2": Family("qwen2", windows="by type"),
    "Qwen3": Family("qwen3", windows="by type"),
    "Mixtral": Family("mixtral", windows="all"),
    "Qwen2Moe": Family("qwen2_moe", windows="by type"),
    "Qwen3Moe": Family("qwen3_moe", windows="all"),
    "Glm4Moe": Family("glm4_moe"),
    "GptOss": Family("gpt_oss", has_plain_mlp=False, windows="by type"),
    "GraniteMoe": Family("granitemoe", "block_sparse_moe", multiplier="residual_multiplier"),
}
_GATES: dict[str, GateActivation] = {
    "SiLU": "silu",
    "SiLUActivation": "silu",
    "GELUActivation": "gelu",
    "GELUTanh": "gelu_tanh",
    "NewGELUActivation": "gelu_tanh",
}
# All that a fused block accounts for. A later transformers that adds to one of these may compute something else.
_NORM = {"weight", "variance_epsilon"}
_BLOCK = {"hidden_size", "self_attn", "input_layernorm", "post_attention_layernorm"}
_MLP = {"config", "hidden_size", "intermediate_size", "gate_proj", "up_proj", "down_proj", "act_fn"}
# Attention runs its own code, so its flags count. Another layer, though, might read x before its norm.
_ATTENTION_PARTS = {"q_proj", "k_proj", "v_proj", "o_proj", "q_norm", "k_norm", "sinks"}
RECORDER = "transformers.utils.output_capturing"  # its hooks on attention take only the attention weights

learn(Linear, Part)


def original_class(module: Any) -> Any:
    """The one that it had before bitmill extended it."""
    return vars(type(module)).get("original", type(module))


def family_of(module: Any, role: str) -> str | None:
    """Only transformers' own classes are known to compute what a fused block does."""
    kind = original_class(module)
    name = kind.__name__.removesuffix(role)
    if name not in FAMILIES or kind.__name__ != name + role:
        return None
    package = FAMILIES[name].package
    return name if kind.__module__ == f"transformers.models.{package}.modeling_{package}" else None


def is_fusable(module: Any) -> bool:
    parts = {"self_attn": "Attention", "input_layernorm": "RMSNorm", "post_attention_layernorm": "RMSNorm"}
    name = family_of(module, "DecoderLayer")
    if name is None or not hasattr(module, FAMILIES[name].mlp):
        return False
    return all(family_of(getattr(module, part), role) == name for part, role in parts.items())


def _parts_of(module: Any) -> set[str]:
    return {*module._modules, *module._parameters, *module._buffers}


def unknown_members(block: Any, family: Family, has_mlp: bool) -> list[str]:
    unknown = [f"self_attn.{name}" for name in _parts_of(block.self_attn) - _ATTENTION_PARTS]
    members: dict[str, set[Any]] = {"": {*_BLOCK, family.mlp, family.multiplier}}
    members |= {"input_layernorm": _NORM, "post_attention_layernorm": _NORM} | ({"mlp": _MLP} if has_mlp else {})
    for path, known in members.items():
        module = block.get_submodule(path)
        fields = {name for name in vars(module) if not name.startswith("_")} - {"training", "bitmill_classes"}
        unknown += [f"{path}.{name}".lstrip(".") for name in (fields | _parts_of(module)) - known]
    return sorted(unknown)


def fuse(block: Any) -> dict[str, str | None]:
    """For each half by its name, why it stays unfused, or None."""
    name = type(block).__name__.removesuffix("DecoderLayer")
    family, attention = FAMILIES[name], block.self_attn
    mlp = getattr(block, family.mlp)
    has_mlp = family.has_plain_mlp and family_of(mlp, "MLP") == name
    halves = ("self_attn", "mlp")[: 1 + has_mlp]
    if unknown := unknown_members(block, family, has_mlp):
        return dict.fromkeys(halves, f"bitmill does not know what a block's {unknown[0]} does")
    reasons: dict[str, str | None] = dict.fromkeys(halves, "a layer is dense")
    if type(attention.o_proj) is Linear:
        reasons["self_attn"] = join_layers([attention.q_proj, attention.k_proj, attention.v_proj], None)
    if has_mlp:
        reasons["mlp"] = _join_mlp(mlp)
    if None in reasons.values():
        block.bitmill_classes = type(block.input_layernorm), *((type(mlp), type(mlp.act_fn)) if has_mlp else ())
        block.__class__ = _extended(block.__class__, _FusedBlock)
        attention.__class__ = _extended(attention.__class__, _FusedAttention)
        learn(*block.bitmill_classes)
    return reasons


def _join_mlp(mlp: Any) -> str | None:
    gate = _GATES.get(type(mlp.act_fn).__name__)
    if gate is None:
        return f"bitmill has no gate for {type(mlp.act_fn).__name__}"
    return join_layers([mlp.gate_proj, mlp.up_proj], gate) if type(mlp.down_proj) is Linear else "a layer is dense"


@functools.cache
def _extended(original: Any, extension: type) -> type:
    """It keeps the name, by which transformers and its companions find a model's blocks."""
    learn(original)
    _self, _hidden_states, *names = inspect.signature(original.forward).parameters
    members = {"original": original, "extension": extension, "argument_names": tuple(names)}
    members["family"] = FAMILIES.get(original.__name__.removesuffix("DecoderLayer"))
    return type(original.__name__, (extension, original), members)


def _blank(original: type, extension: type) -> Any:
    return object.__new__(_extended(original, extension))


class _Extension:
    original: Any
    extension: type
    argument_names: tuple[str, ...]  # of the original's `forward`

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _blank, (self.original, self.extension), self.__getstate__()


def can_fuse(x: Tensor, norm: Any, norm_class: type, parts: list[Any], last: Any) -> bool:
    if _is_any_autocast_enabled() or has_global_hooks():
        return False
    if not (is_untouched(norm, norm_class) and norm.weight.dtype == x.dtype and is_untouched(last, Linear)):
        return False
    first = parts[0]
    return all(
        is_untouched(part, Part)
        and part._buffers["packed_bytes"] is first._buffers["packed_bytes"]
        and part.index == index
        and part.activation_scale is None
        and part._options() == first._options()
        and (part.bias is None) == (first.bias is None)
        for index, part in enumerate(parts)
    )


def project(x: Tensor, norm: Any, part: Any, bias: Tensor | None = None) -> Tensor:
    """Multiplies by all the layers that `part` is joined with."""
    options = {"bias": bias, "norm_gamma": norm.weight, "norm_epsilon": norm.variance_epsilon, "gate": part.joined.gate}
    return part._multiply(x, options)


def add_product(residual: Tensor | None, layer: Linear, x: Tensor) -> Tensor:
    return layer._multiply(x, {"bias": layer.bias, "residual": residual})


class _Projected:
    """Stands in for an attention module in its own `forward`, with q, k and v already made.

    Their biases come last, where a compiler folds them into its next kernel. Joining them would take a launch.
    """

    def __init__(self, attention: Any, qkv: Tensor, residual: Tensor | None) -> None:
        self._attention, self._residual = attention, residual
        self._q, self._k, self._v = qkv.split(attention.q_proj.joined.sizes, -1)

    def q_proj(self, _: Tensor) -> Tensor:
        return self._attention.q_proj._add_bias(self._q)

    def k_proj(self, _: Tensor) -> Tensor:
        return self._attention.k_proj._add_bias(self._k)

    def v_proj(self, _: Tensor) -> Tensor:
        return self._attention.v_proj._add_bias(self._v)

    def o_proj(self, x: Tensor) -> Tensor:
        return add_product(self._residual, self._attention.o_proj, x)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._attention, name)


class _FusedAttention(_Extension):
    def forward(
        self,
        hidden_states: Tensor,
        *arguments: Any,
        bitmill_qkv: Tensor | None = None,
        bitmill_residual: Tensor | None = None,
        **options: Any,
    ) -> Any:
        """With `bitmill_qkv`, the result includes any `bitmill_residual`."""
        module = self if bitmill_qkv is None else _Projected(self, bitmill_qkv, bitmill_residual)
        return self.original.forward(module, hidden_states, *arguments, **options)


class _FusedBlock(_Extension):
    bitmill_classes: tuple[type, ...]  # that the norms had, and a plain MLP and its activation
    family: Family
    self_attn: Any
    input_layernorm: Any
    post_attention_layernorm: Any

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.original.__setstate__(self, state)
        learn(*self.bitmill_classes)

    def forward(self, hidden_states: Tensor, *arguments: Any, **options: Any) -> Tensor:
        """The rest goes to the attention, by whatever names this version of transformers gives it."""
        if not is_stock(self.original):
            return self.original.forward(self, hidden_states, *arguments, **options)
        named = dict(zip(self.argument_names[: len(arguments)], arguments, strict=True))
        options = {"attention_mask": None, "position_embeddings": None, **named, **options}
        return self._feed_forward(self._attend(hidden_states, options))

    def _attend(self, x: Tensor, options: dict[str, Any]) -> Tensor:
        attention: Any = self.self_attn
        norm = self.input_layernorm
        if (
            type(attention).forward is _FusedAttention.forward
            and is_stock(attention.original)
            and not is_intercepted(attention)
            and all(getattr(hook, "__module__", None) == RECORDER for hook in attention._forward_hooks.values())
        ):
            parts = [attention.q_proj, attention.k_proj, attention.v_proj]
            if can_fuse(x, norm, self.bitmill_classes[0], parts, attention.o_proj):
                qkv = project(x, norm, parts[0])
                if self.family.multiplier is None:
                    return attention(hidden_states=x, bitmill_qkv=qkv, bitmill_residual=x, **options)[0]
                return self._add(x, attention(hidden_states=x, bitmill_qkv=qkv, **options)[0])
        return self._add(x, attention(hidden_states=norm(x), **options)[0])

    def _feed_forward(self, x: Tensor) -> Tensor:
        mlp, norm = getattr(self, self.family.mlp), self.post_attention_layernorm
        norm_class, *classes = self.bitmill_classes
        if classes and is_untouched(mlp, classes[0]) and is_untouched(mlp.act_fn, classes[1]):
            parts = [mlp.gate_proj, mlp.up_proj]
            if can_fuse(x, norm, norm_class, parts, mlp.down_proj):
                bias = None if parts[0].bias is None else torch.cat([part.bias for part in parts])
                return add_product(x, mlp.down_proj, project(x, norm, parts[0], bias))
        y = mlp(norm(x))
        return self._add(x, y[0] if isinstance(y, tuple) else y)

    def _add(self, residual: Tensor, y: Tensor) -> Tensor:
        name = self.family.multiplier
        return residual + (y if name is None else y * getattr(self, name))
