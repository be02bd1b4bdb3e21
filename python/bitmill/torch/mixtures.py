"""A mixture of experts on torch tensors: the direct call, and the operator that stands for it in a traced graph."""

from typing import Any

import torch
from torch import _C, Tensor

from bitmill import _core
from bitmill.experts import attach
from bitmill.torch.direct import HELPERS
from bitmill.torch.layout import MOST_HANDLES, spec_of
from bitmill.torch.operators import NO_GRADIENT, define, is_tracked

# A handle owns nothing, so it is right for whatever tensors lie at its addresses.
_handles: dict[tuple[Any, ...], tuple[_core.Experts, torch.device, int]] = {}


def attached(
    up: Tensor, down: Tensor, up_layout: str, down_layout: str, activation: str, limit: float | None
) -> tuple[_core.Experts, torch.device, int]:
    """A handle on the stacks, and their device as torch and the library name it."""
    places = up.data_ptr(), down.data_ptr(), up.get_device(), up.shape, down.shape
    key = *places, up.is_contiguous(), down.is_contiguous(), up_layout, down_layout, activation, limit
    found = _handles.get(key)
    if found is None:
        handle = attach((spec_of(up_layout), spec_of(down_layout)), (up, down), activation, limit)
        for name, stack, layout in (("up_bytes", up, up_layout), ("down_bytes", down, down_layout)):
            if (own := getattr(stack, "bitmill_layout", layout)) != layout:
                raise ValueError(f"{name} are those of {own}, and the experts hold {layout}; pass those of their like")
        if len(_handles) >= MOST_HANDLES:
            _handles.clear()
        found = _handles[key] = handle, up.device, handle.device
    return found


def mix(
    x: Tensor,
    ids: Tensor,
    weights: Tensor,
    up_bias: Tensor | None,
    down_bias: Tensor | None,
    expert_map: Tensor | None,
    residual: Tensor | None,
    weights_on_input: bool,
    invariant: bool,
    out_dtype: torch.dtype | None,
    *experts: Any,
) -> Any:
    """As `bitmill.moe`. `experts` are the arguments of `attached`, and `out_dtype` is torch.float32 or None."""
    handle, device, index = attached(*experts)
    options = {
        "up_bias": up_bias,
        "down_bias": down_bias,
        "expert_map": expert_map,
        "residual": residual,
        "weights_on_input": weights_on_input,
        "invariant": invariant,
    }
    stream = 0 if index == _core.CPU else _C._cuda_getCurrentRawStream(index)
    return handle.moe_tensors(device, x, ids, weights, options, out_dtype, stream, HELPERS)


def _moe(*arguments: Any) -> Any:
    if is_tracked(*arguments):  # the graph was traced on inputs that were not
        raise RuntimeError(NO_GRADIENT)
    return mix(*arguments)


def _moe_like(x: Tensor, *arguments: Any) -> Tensor:
    *_, out_dtype, _up, _down, _up_layout, down_layout, _activation, _limit = arguments
    return x.new_empty((*x.shape[:-1], spec_of(down_layout).n), dtype=out_dtype)


define(
    "moe",
    "(Tensor x, Tensor ids, Tensor weights, Tensor? up_bias, Tensor? down_bias, Tensor? expert_map, Tensor? residual, "
    "bool weights_on_input, bool invariant, ScalarType? out_dtype, Tensor up_bytes, Tensor down_bytes, str up_layout, "
    "str down_layout, str activation, float? limit) -> Tensor",
    _moe,
    _moe_like,
)
