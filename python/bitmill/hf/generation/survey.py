"""Whether a step computes all that a model's own `forward` would, and what a graph of it depends on."""

import sys
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch._C import _is_any_autocast_enabled

from bitmill.decoding import GPU_HEAD_SIZES
from bitmill.hf.blocks import FAMILIES, RECORDER, Family, family_of, original_class, unknown_members
from bitmill.hf.experts import Experts
from bitmill.hf.joined import Part
from bitmill.hf.stacks import Stacked
from bitmill.hf.stock import has_global_hooks, is_library_code, is_stock, learn
from bitmill.torch import Linear

_STATIC_ROPES = ("default", "linear", "llama3", "yarn")  # the others change with a sequence's length
_LAYERS = (Linear, Part, Experts, Stacked, torch.nn.Linear, torch.nn.Embedding, torch.nn.SiLU)
_ROLES = {"self_attn": "Attention", "input_layernorm": "RMSNorm", "post_attention_layernorm": "RMSNorm"}
# A later transformers that gives its attention another field may compute something else.
_ATTENTION_FIELDS = {"training", "config", "layer_idx", "layer_type", "head_dim", "num_key_value_groups", "scaling"}
_ATTENTION_FIELDS |= {"attention_dropout", "is_causal", "sliding_window", "rope_parameters", "use_qk_norm"}
_SKIPPED_METHODS = ("_sample", "prepare_inputs_for_generation", "_update_model_kwargs_for_generation")
_PLAIN = {bool, int, float, str, torch.dtype}


class UnsupportedError(Exception):
    """Says why a call is left to transformers' own loop."""


def require(holds: object, reason: str) -> None:
    if not holds:
        raise UnsupportedError(reason)


def family(model: Any) -> Family:
    return FAMILIES[type(model).__name__.removesuffix("ForCausalLM")]


def windows(model: Any) -> list[int | None]:
    """Of each layer's mask."""
    config, rule = model.config, family(model).windows
    if rule == "by type":
        return [config.sliding_window if each == "sliding_attention" else None for each in config.layer_types]
    return [config.sliding_window if rule == "all" else None] * len(model.model.layers)


def survey(model: Any) -> list[Any]:
    """Returns every address and setting that a graph of the model holds, or raises `UnsupportedError`."""
    require(not (_is_any_autocast_enabled() or has_global_hooks()), "autocast or a global hook is on")
    original = original_class(model)
    for method in _SKIPPED_METHODS:
        require(method not in vars(model) and is_library_code(getattr(original, method)), f"{method} is patched")
    rotation = sys.modules[original.__module__].apply_rotary_pos_emb
    require(is_library_code(rotation), "apply_rotary_pos_emb is patched")
    modules = list(_modules(model))
    _check_classes({type(each): each for each in modules}, original.__module__)
    _check_structure(model)
    device = model.device
    facts = [windows(model), getattr(model.config, "logits_scaling", None)]
    return facts + [_facts(module, device, model.config) for module in modules]


def _modules(module: Any) -> Iterator[Any]:
    """Less the experts' own layers, which are thousands, and which their block watches."""
    yield module
    for name, child in module._modules.items():
        if child is not None and not (type(module) is Experts and name.isdigit()):
            yield from _modules(child)


def _check_classes(examples: dict[type, Any], home: str) -> None:
    examples.pop(torch.nn.ModuleList, None)
    for kind, module in examples.items():
        original = original_class(module)
        is_known = original in _LAYERS or original.__module__ in (home, "transformers.activations")
        require(is_known, f"the model has a module of type {original.__module__}.{original.__name__}")
        learn(kind, original)
        require(is_stock(kind) and is_stock(original), f"{kind.__name__}.forward is patched")
        # Some releases give blocks a `__call__`, which acts only in training.
        require(is_library_code(kind.__call__), f"{kind.__name__}.__call__ is patched")


def _check_structure(model: Any) -> None:
    name, trunk, config = family_of(model, "ForCausalLM"), model.model, model.config
    parts = {"Model": trunk, "RMSNorm": trunk.norm, "RotaryEmbedding": trunk.rotary_emb}
    is_usual = all(family_of(module, role) == name for role, module in parts.items())
    is_usual &= {*model._modules, *trunk._modules} == {
        "model",
        "lm_head",
        "embed_tokens",
        "layers",
        "norm",
        "rotary_emb",
    }
    is_usual &= type(trunk.embed_tokens) is torch.nn.Embedding and trunk.embed_tokens.max_norm is None
    require(is_usual and len(trunk.layers) == config.num_hidden_layers > 0, "the model's parts are not the usual ones")
    require(trunk.rotary_emb.rope_type in _STATIC_ROPES, f"the RoPE is of type {trunk.rotary_emb.rope_type!r}")
    require(len(trunk.rotary_emb.inv_freq) % 2 == 0, "the RoPE turns an odd number of pairs")
    kind = config._attn_implementation
    require(kind in ("eager", "sdpa"), f"attn_implementation is {kind!r}")
    require(getattr(config, "is_causal", True), "the attention is not causal")
    for index, block in enumerate(trunk.layers):
        is_usual = family_of(block, "DecoderLayer") == name
        is_usual = is_usual and all(family_of(getattr(block, part), role) == name for part, role in _ROLES.items())
        require(is_usual and block.self_attn.layer_idx == index, f"the parts of block {index} are not the usual ones")
        fields = {each for each in vars(block.self_attn) if not each.startswith("_")}
        if unknown := [*unknown_members(block, family(model), has_mlp=False), *fields - _ATTENTION_FIELDS]:
            raise UnsupportedError(f"bitmill does not know what a block's {unknown[0]} does")
    if model.device.type == "cuda":
        size = trunk.layers[0].self_attn.head_dim
        require(size in GPU_HEAD_SIZES, f"the heads have {size} values")
        require(model.dtype in (torch.float16, torch.bfloat16), f"the model's type is {model.dtype}")


def _facts(module: Any, device: torch.device, config: Any) -> list[Any]:
    kind = type(module)
    has_hooks = any(getattr(each, "__module__", "") != RECORDER for each in module._forward_hooks.values())
    if has_hooks or module._forward_pre_hooks or "forward" in vars(module):
        raise UnsupportedError(f"a {kind.__name__} is hooked or wrapped")
    require(not module.training, "the model is in training mode")
    require(module._compiled_call_impl is None, "a module is compiled")
    if kind is Experts:
        require(module.runs_stacked(config.num_experts_per_tok), "a block runs its experts one after another")
    facts: list[Any] = [(name, each) for name, each in vars(module).items() if type(each) in _PLAIN]
    for name, tensor in (*module._parameters.items(), *module._buffers.items()):
        if tensor is not None:
            require(type(tensor) in (Tensor, torch.nn.Parameter), "a tensor is of a subclass")
            require(tensor.device == device, "the model lies on several devices")
            facts.append((name, tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()))
    return [kind, *facts]
