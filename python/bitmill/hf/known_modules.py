"""Tells whether a module computes only what bitmill's stand-in for it would. Any other one stays as it is."""

import inspect
from typing import Any

import torch
from transformers.integrations import moe
from transformers.pytorch_utils import Conv1D

from bitmill.hf.experts import stack_names

# The classes in which a `forward` that is a plain linear layer's is defined.
_LINEAR_CLASSES = (
    ("torch.nn.modules.linear", "Linear"),
    ("transformers.pytorch_utils", "Conv1D"),
    ("transformers.models.falcon.modeling_falcon", "FalconLinear"),
)
# transformers describes a block of experts by flags, so that any of its implementations can run it. `Experts` is one.
_EXPERT_FORWARDS = (
    (moe.__name__, "use_experts_implementation"),
    ("transformers.models.llama4.modeling_llama4", "Llama4TextExperts"),
    ("transformers.models.step3p7.modeling_step3p7", "Step3p7Experts"),  # the usual one, written out in 5.17
)
_KNOWN_FLAGS = {"has_gate", "has_bias", "has_post_expert_norm", "is_concatenated", "is_transposed"}
_OTHER_FLAGS = {
    name: parameter.default
    for name, parameter in inspect.signature(moe.use_experts_implementation).parameters.items()
    if name not in _KNOWN_FLAGS
}


def is_linear(module: Any) -> bool:
    return isinstance(module, torch.nn.Linear | Conv1D)


def _definition(module: Any) -> tuple[str, str]:
    """The Python module and the class or function that hold the code of `forward`. A patch cannot fake these."""
    forward = type(module).forward
    code = getattr(forward, "__code__", None)
    return (forward.__globals__.get("__name__"), code.co_qualname.partition(".")[0]) if code else ("", "")


def _addition(module: Any, known: set[str]) -> str | None:
    if "forward" in vars(module) or module._forward_hooks or module._forward_pre_hooks:
        return "a hook or a forward of its own"
    for kind, parts in (("parameter", module._parameters), ("buffer", module._buffers), ("child", module._modules)):
        if name := next((name for name, part in parts.items() if part is not None and name not in known), None):
            return f"the {kind} {name}"
    return None


def why_linear_is_unknown(module: Any) -> str | None:
    if _definition(module) not in _LINEAR_CLASSES or _addition(module, {"weight", "bias"}):
        return f"a {type(module).__name__} is more than a linear layer"
    return None


def _unknown_flag(module: Any) -> str | None:
    for name in dir(module):
        if name not in _KNOWN_FLAGS and name.lstrip("_").startswith(("has_", "is_")) and name != "_is_hf_initialized":
            if getattr(module, name) is True:
                return f"the flag {name}"
        elif name in _OTHER_FLAGS and getattr(module, name) != _OTHER_FLAGS[name]:
            return f"the flag {name}"
    return None


def why_experts_are_unknown(module: Any) -> str | None:
    known = {"act_fn", *stack_names(module)}
    if getattr(module, "has_bias", False):
        known |= {f"{stack}_bias" for stack in stack_names(module)}
    if getattr(module, "has_post_expert_norm", False):
        known.add("post_expert_norm")
    addition = _unknown_flag(module) or _addition(module, known)
    if addition is None and _definition(module) not in _EXPERT_FORWARDS:
        addition = "a forward of its own"
    return addition and f"a {type(module).__name__} has {addition}, which bitmill does not know"
