"""bitmill's products for code that may be compiled: operators while torch traces, and direct calls otherwise."""

from typing import Any

import torch
from torch import Tensor, is_grad_enabled
from torch._C import _are_functorch_transforms_active, _is_tracing, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

import bitmill
from bitmill._arguments import FLOATS, Activations, boolean, output_type, read_norm
from bitmill.torch.direct import multiply
from bitmill.torch.operators import NO_GRADIENT, OPTIONS, is_tracked, ops
from bitmill.torch.packed import PackedWeight
from bitmill.w8a8 import CODES

_TENSORS = {
    "bias": "bias",
    "activation_scale": "activation_scale",
    "norm_gamma": "norm's gamma",
    "residual": "residual",
}


def is_watched(x: Any) -> bool:
    """Whether a tracer, a dispatch mode or a tensor subclass must see the call. A direct one would pass them by."""
    return (
        is_compiling()
        or type(x) is not Tensor
        or _len_torch_dispatch_stack() > 0
        or _is_tracing()
        or _are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    )


def overload(operator: Any, optional: dict[str, Any], **required: Any) -> Any:
    """The overload for these tensors, which are checked here since the dispatcher's messages name no fix."""
    # Older compilers cannot trace `|` on dictionaries.
    tensors = {**required, **{name: each for name, each in optional.items() if each is not None}}
    for name, each in tensors.items():
        if not isinstance(each, Tensor):
            raise TypeError(f"{name} is of type {type(each).__name__}; pass a torch tensor")
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(each).tangent is not None:
            raise RuntimeError(NO_GRADIENT)
    if not is_tracked(*tensors.values()):
        return operator.default
    if not is_compiling() and _are_functorch_transforms_active():  # torch.func would stop before the backward pass
        raise RuntimeError(NO_GRADIENT)
    return operator.tracked


def matmul(
    x: Tensor,
    w: PackedWeight,
    bias: Tensor | None = None,
    *,
    out_dtype: torch.dtype | None = None,
    norm: tuple[Tensor, float] | None = None,
    residual: Tensor | None = None,
    invariant: bool = False,
    activations: Activations = None,
    activation_scale: Tensor | None = None,
    fast_accumulation: bool = False,
) -> Tensor:
    """`bitmill.matmul` on a `PackedWeight`. `activation_scale` is a float32 tensor of one value on x's device.

    Inputs may require a gradient; the error then comes from the backward pass.
    """
    if not isinstance(w, PackedWeight):
        raise TypeError(
            f"w is of type {type(w).__name__}; pass bitmill.torch.PackedWeight(weight), made once outside compiled code"
        )
    options: dict[str, Any] = {"bias": bias, "gate": w._gate, "residual": residual}
    if w._limit is not None:
        options["gate_limit"] = w._limit
    if norm is not None:
        options["norm_gamma"], options["norm_epsilon"] = read_norm(norm)
    if invariant is not False:
        options["invariant"] = boolean(invariant, "invariant")
    if out_dtype is not None:
        options["out_dtype"] = torch_dtype(out_dtype)
    if activations is not None or activation_scale is not None or fast_accumulation:
        options["activations"], options["activation_scale"] = activations, activation_scale
        options["fast_accumulation"] = bool(fast_accumulation)
    return product(x, w._buffers["packed_bytes"], w._layout, options)


def torch_dtype(out_dtype: Any) -> Any:
    """torch's type for one that may be given by its name."""
    return out_dtype if isinstance(out_dtype, torch.dtype) else getattr(torch, output_type(out_dtype, FLOATS))


def product(x: Tensor, memory: Tensor, layout: str, options: dict[str, Any]) -> Tensor:
    """On a weight's packed bytes. `options` holds some of `OPTIONS`."""
    needs_operator = is_watched(x) or (is_grad_enabled() and x.requires_grad)
    for key in options:
        each = options[key] if key in _TENSORS else None
        if each is not None and (not isinstance(each, Tensor) or (is_grad_enabled() and each.requires_grad)):
            needs_operator = True
    if not needs_operator:
        return multiply(x, memory, layout, options)
    operator = overload(ops.matmul, {name: options.get(key) for key, name in _TENSORS.items()}, x=x)
    return operator(x, memory, layout, *[options.get(key, default) for key, default in OPTIONS.items()])


def scaled_mm(
    a: Tensor,
    b: Tensor,
    scale_a: Tensor,
    scale_b: Tensor,
    out_dtype: torch.dtype,
    bias: Tensor | None = None,
    *,
    fast_accumulation: bool = False,
    azp_adj: Tensor | None = None,
    azp: Tensor | None = None,
) -> Tensor:
    """`bitmill.scaled_mm` on torch tensors."""
    out_dtype = torch_dtype(out_dtype)
    if is_watched(a) or is_tracked(a, b, scale_a, scale_b, bias):
        operator = overload(
            ops.scaled_mm, {"bias": bias, "azp_adj": azp_adj, "azp": azp}, a=a, b=b, scale_a=scale_a, scale_b=scale_b
        )
        return operator(a, b, scale_a, scale_b, out_dtype, bias, fast_accumulation, azp_adj, azp)
    return bitmill.scaled_mm(
        a, b, scale_a, scale_b, out_dtype, bias, fast_accumulation=fast_accumulation, azp_adj=azp_adj, azp=azp
    )


def quantize_activations(
    x: Tensor, *, out_dtype: Any = None, group: int | None = None, static_scale: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """`bitmill.quantize_activations` on torch tensors."""
    if not (is_watched(x) or is_tracked(x, static_scale)):
        return bitmill.quantize_activations(x, out_dtype=out_dtype, group=group, static_scale=static_scale)
    dtype = None if out_dtype is None else getattr(torch, output_type(out_dtype, CODES))
    codes, scales = overload(ops.quantize, {"static_scale": static_scale}, x=x)(x, group, static_scale, dtype)
    return codes, scales if static_scale is None else static_scale
