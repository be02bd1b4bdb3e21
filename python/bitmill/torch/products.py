"""bitmill's products for code that may be compiled: operators while torch traces, and direct calls otherwise."""

from typing import Any

import torch
from torch import Tensor, is_grad_enabled
from torch._C import _are_functorch_transforms_active, _get_tracing_state, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling

import bitmill
from bitmill._arguments import Activations, boolean, read_norm
from bitmill.torch.direct import multiply
from bitmill.torch.operators import NO_GRADIENT, is_tracked, ops
from bitmill.torch.packed import PackedWeight


def _is_watched(x: Any) -> bool:
    """Whether a tracer, a dispatch mode or a tensor subclass must see the call. A direct one would pass them by."""
    return bool(
        is_compiling()
        or type(x) is not Tensor
        or _len_torch_dispatch_stack()
        or _get_tracing_state()
        or forward_ad._current_level >= 0
    )


def _overload(operator: Any, optional: dict[str, Any], **required: Any) -> Any:
    """The overload for these tensors, which are checked here since the dispatcher's messages name no mend."""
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
    if norm is not None or residual is not None or invariant is not False or w._gate is not None:
        return _fused_matmul(x, w, bias, activations, activation_scale, fast_accumulation, norm, residual, invariant)
    if (
        _is_watched(x)
        or (bias is not None and not isinstance(bias, Tensor))
        or (activation_scale is not None and not isinstance(activation_scale, Tensor))
        or (is_grad_enabled() and is_tracked(x, bias, activation_scale))
    ):
        operator = _overload(ops.matmul, {"bias": bias, "activation_scale": activation_scale}, x=x)
        return operator(x, w._memory, w._layout, w._n, bias, activations, activation_scale, fast_accumulation)
    return multiply(x, w, bias, activations, activation_scale, fast_accumulation)


def _fused_matmul(
    x: Tensor,
    w: PackedWeight,
    bias: Any,
    activations: Activations,
    scale: Any,
    fast: bool,
    norm: Any,
    residual: Any,
    invariant: bool,
) -> Tensor:
    gamma, epsilon = read_norm(norm)
    options = bias, activations, scale, fast, gamma, epsilon, w._gate, residual, boolean(invariant, "invariant")
    tensors = bias, scale, gamma, residual
    if (
        _is_watched(x)
        or any(each is not None and not isinstance(each, Tensor) for each in tensors)
        or is_tracked(x, *tensors)
    ):
        named = {"bias": bias, "activation_scale": scale, "norm's gamma": gamma, "residual": residual}
        outputs = w._n if w._gate is None else w._n // 2
        return _overload(ops.fused_matmul, named, x=x)(x, w._memory, w._layout, outputs, *options)
    return multiply(x, w, *options)


def scaled_mm(
    a: Tensor,
    b: Tensor,
    scale_a: Tensor,
    scale_b: Tensor,
    out_dtype: torch.dtype,
    bias: Tensor | None = None,
    *,
    fast_accumulation: bool = False,
) -> Tensor:
    """`bitmill.scaled_mm` on torch tensors."""
    if not isinstance(out_dtype, torch.dtype):
        raise TypeError(f"out_dtype is {out_dtype!r}; pass torch.float16 or torch.bfloat16")
    if _is_watched(a) or is_tracked(a, b, scale_a, scale_b, bias):
        operator = _overload(ops.scaled_mm, {"bias": bias}, a=a, b=b, scale_a=scale_a, scale_b=scale_b)
        return operator(a, b, scale_a, scale_b, out_dtype, bias, fast_accumulation)
    return bitmill.scaled_mm(a, b, scale_a, scale_b, out_dtype, bias, fast_accumulation=fast_accumulation)


def quantize_activations(
    x: Tensor, *, group: int | None = None, static_scale: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """`bitmill.quantize_activations` on torch tensors."""
    if not (_is_watched(x) or is_tracked(x, static_scale)):
        return bitmill.quantize_activations(x, group=group, static_scale=static_scale)
    if static_scale is None:
        codes, scales = _overload(ops.quantize, {}, x=x)(x, group)
        return codes, scales
    return _overload(ops.quantize_static, {}, x=x, static_scale=static_scale)(x, static_scale, group), static_scale
