"""The torch.library operators that stand for bitmill's calls in a traced graph.

Each has two overloads. `default` has no autograd kernel, which would cost microseconds a call. `tracked` serves inputs
that require a gradient: its forward is the same, and its backward raises. The error comes from an operator of its
own, because the compiler traces a backward pass long before anyone runs it.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

import bitmill
from bitmill.torch.direct import multiply
from bitmill.torch.layout import spec_of

NO_GRADIENT = (
    "a gradient was asked for through a bitmill product, and bitmill has no backward pass; train on dense layers, "
    "or train only what comes after the quantized ones and detach its input"
)

# A product's options are one dict with some of these keys. They are in the operator's order, and all but the last are
# the C ABI's names.
OPTIONS = {
    "bias": None,
    "activations": None,
    "activation_scale": None,
    "fast_accumulation": False,
    "norm_gamma": None,
    "norm_epsilon": 0.0,
    "gate": None,
    "residual": None,
    "invariant": False,
    "out_dtype": None,
    "gate_limit": None,
    "activations_from": 0,
}

_library = torch.library.Library("bitmill", "DEF")
# The compiler must keep operands in their order in memory: a column-major b is many times faster than its copy.
_TAGS = (torch.Tag.needs_fixed_stride_order, torch.Tag.pt2_compliant_tag)


def is_tracked(*tensors: Any) -> bool:
    """Whether autograd follows any of them."""
    return bool(torch.is_grad_enabled() and any(isinstance(each, Tensor) and each.requires_grad for each in tensors))


def _register(name: str, schema: str, run: Callable[..., Any], fake: Callable[..., Any]) -> None:
    _library.define(name + schema, tags=_TAGS)
    for key in ("CPU", "CUDA"):
        _library.impl(name, run, key)
    torch.library.register_fake(f"bitmill::{name}", fake, lib=_library)


def _refuse(gradient: Tensor, size: list[int], dtype: torch.dtype) -> Tensor:
    raise RuntimeError(NO_GRADIENT)


def _remember_inputs(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    ctx.inputs = [(each.shape, each.dtype) if isinstance(each, Tensor) else None for each in inputs]


def _backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
    wanted = zip(ctx.inputs, ctx.needs_input_grad, strict=False)  # the second lacks arguments left at their default
    return tuple(torch.ops.bitmill.no_gradient(gradients[-1], *like) if needed else None for like, needed in wanted)


def define(name: str, schema: str, run: Callable[..., Any], fake: Callable[..., Any]) -> None:
    def run_untracked(*arguments: Any) -> Any:
        with torch.no_grad():
            return run(*arguments)

    _register(name, schema, run, fake)
    _register(f"{name}.tracked", schema, run_untracked, fake)
    torch.library.register_autograd(f"bitmill::{name}.tracked", _backward, setup_context=_remember_inputs, lib=_library)


def _given(values: tuple[Any, ...]) -> dict[str, Any]:
    """torch leaves out a last value that is at its default."""
    return {key: value for key, value in zip(OPTIONS, values) if value is not None}  # noqa: B905  (it costs time)


def _matmul(x: Tensor, memory: Tensor, layout: str, *values: Any) -> Tensor:
    if torch.is_grad_enabled() and is_tracked(x, *values):  # the graph was traced on inputs that were not
        raise RuntimeError(NO_GRADIENT)
    return multiply(x, memory, layout, _given(values))


def _matmul_like(x: Tensor, memory: Tensor, layout: str, *values: Any) -> Tensor:
    options, rows = _given(values), spec_of(layout).n
    return x.new_empty((*x.shape[:-1], rows // 2 if "gate" in options else rows), dtype=options.get("out_dtype"))


def _scaled_mm(*arguments: Any) -> Any:
    options: Any = dict(zip(("fast_accumulation", "azp_adj", "azp"), arguments[6:], strict=False))
    return bitmill.scaled_mm(*arguments[:6], **options)


def _scaled_mm_like(a: Tensor, b: Tensor, _: Any, __: Any, dtype: torch.dtype, *___: Any) -> Tensor:
    return a.new_empty((*a.shape[:-1], b.shape[-1]), dtype=dtype)


def _quantize(x: Tensor, group: int | None, static_scale: Tensor | None, dtype: Any = None) -> tuple[Tensor, Tensor]:
    """An operator may not return its input, so with a static scale it returns no scales."""
    codes, scales = bitmill.quantize_activations(x, out_dtype=dtype, group=group, static_scale=static_scale)
    return codes, scales if static_scale is None else scales.new_empty(0)


def _quantize_like(
    x: Tensor, group: int | None, static_scale: Tensor | None, dtype: Any = None
) -> tuple[Tensor, Tensor]:
    groups = (x.shape[-1] + group - 1) // group if group else 1
    shape = (*x.shape[:-1], groups) if static_scale is None else (0,)
    return x.new_empty(x.shape, dtype=dtype or torch.float8_e4m3fn), x.new_empty(shape, dtype=torch.float32)


_register(
    "no_gradient",
    "(Tensor gradient, SymInt[] size, ScalarType dtype) -> Tensor",
    _refuse,
    lambda gradient, size, dtype: gradient.new_empty(size, dtype=dtype),
)
define(
    "matmul",
    "(Tensor x, Tensor packed_bytes, str layout, Tensor? bias, str? activations, Tensor? activation_scale, "
    "bool fast_accumulation, Tensor? gamma, float epsilon, str? gate, Tensor? residual, bool invariant, "
    "ScalarType? out_dtype=None, float? gate_limit=None, int activations_from=0) -> Tensor",
    _matmul,
    _matmul_like,
)
define(
    "scaled_mm",
    "(Tensor a, Tensor b, Tensor scale_a, Tensor scale_b, ScalarType out_dtype, Tensor? bias, bool fast_accumulation,"
    " Tensor? azp_adj=None, Tensor? azp=None) -> Tensor",
    _scaled_mm,
    _scaled_mm_like,
)
define(
    "quantize",
    "(Tensor x, int? group, Tensor? static_scale, ScalarType? out_dtype=None) -> (Tensor, Tensor)",
    _quantize,
    _quantize_like,
)

ops = torch.ops.bitmill
