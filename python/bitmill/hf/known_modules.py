"""Tells whether a module computes only what bitmill's stand-in for it would. Any other one stays as it is."""

import inspect
from typing import Any

from transformers.integrations import moe

from bitmill.hf.experts import has_known_forward, stack_names
from bitmill.hf.stock import definition, is_intercepted

# The classes in which a `forward` that is a plain linear layer's is defined.
_LINEAR_CLASSES = (
    ("torch.nn.modules.linear", "Linear"),
    ("transformers.pytorch_utils", "Conv1D"),
    ("transformers.models.falcon.modeling_falcon", "FalconLinear"),
)
_KNOWN_FLAGS = {
    *("has_gate", "has_bias", "has_post_expert_norm", "is_concatenated", "is_transposed"),  # `Experts` applies these
    *("limit_after_act", "_fp8_experts_clamp_after_activation"),  # these describe the block's own `_apply_gate`
    *("training", "_is_hf_initialized"),
}
_OPTIONS = inspect.signature(moe.use_experts_implementation).parameters  # a later release may have more


def _addition(module: Any, known: set[str]) -> str | None:
    if module._forward_hooks or is_intercepted(module):
        return "a hook or a forward of its own"
    for kind, parts in (("parameter", module._parameters), ("buffer", module._buffers), ("child", module._modules)):
        if name := next((name for name, part in parts.items() if part is not None and name not in known), None):
            return f"the {kind} {name}"
    return None


def why_linear_is_unknown(module: Any) -> str | None:
    if definition(module) not in _LINEAR_CLASSES or _addition(module, {"weight", "bias"}):
        return f"a {type(module).__name__} is more than a linear layer"
    return None


def _unknown_flag(module: Any) -> str | None:
    for name in sorted(set(dir(module)) - _KNOWN_FLAGS):
        value = getattr(module, name, None)
        if value != _OPTIONS[name].default if name in _OPTIONS else value is True:
            return f"the flag {name}"
    return None


def why_experts_are_unknown(module: Any) -> str | None:
    known = {"act_fn", *stack_names(module)}
    if getattr(module, "has_bias", False):
        known |= {f"{stack}_bias" for stack in stack_names(module)}
    if getattr(module, "has_post_expert_norm", False):
        known.add("post_expert_norm")
    addition = _unknown_flag(module) or _addition(module, known)
    if addition is None and not has_known_forward(module):
        addition = "a forward of its own"
    return addition and f"a {type(module).__name__} has {addition}, which bitmill does not know"
