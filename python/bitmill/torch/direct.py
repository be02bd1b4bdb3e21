"""The shortest way from torch tensors to the binding. At one token, the host's time is the call's time."""

import math
from typing import Any

import torch
from torch import Tensor

import bitmill
from bitmill._arguments import FLOATS, Activations, activations_code
from bitmill._core import View
from bitmill._kinds import kind_of
from bitmill.gating import GateActivation, GatedWeight, gate_code
from bitmill.torch.packed import PackedWeight

_NAMES = {getattr(torch, name): name for name in FLOATS}
_current_stream = kind_of(torch.empty(0, device="cpu"), "").current_stream


def _view(tensor: Tensor, w: PackedWeight) -> View | None:
    """Of a contiguous float tensor on w's device."""
    name = _NAMES.get(tensor.dtype)
    if name and tensor.device == w._device and tensor.is_contiguous() and not tensor.is_neg():
        return View(tensor, tensor.data_ptr(), name, w._index, tensor.shape, None, False)
    return None


def multiply(x: Tensor, w: PackedWeight, bias: Tensor | None) -> Tensor:
    """As `bitmill.matmul`, which takes over for all but the usual tensors. The binding checks shapes and types."""
    x_view = _view(x, w)
    bias_view = None if bias is None else _view(bias, w)
    if x_view is None or (bias_view is None and bias is not None) or w._gathers:
        return multiply_with(x, w, bias, None, None, False)

    shape = (*x.shape[:-1], w._n)
    y = x.new_empty(shape)
    y_view = View(y, y.data_ptr(), _NAMES[x.dtype], w._index, shape, None, True)
    w._handle.matmul(x_view, y_view, bias_view, None, "", True, _current_stream(w._index))
    return y


def multiply_with(
    x: Tensor,
    w: PackedWeight,
    bias: Tensor | None,
    activations: Activations,
    scale: Tensor | None,
    fast: bool,
    gamma: Tensor | None = None,
    epsilon: float = 0.0,
    gate: GateActivation | None = None,
    residual: Tensor | None = None,
    invariant: bool = False,
) -> Tensor:
    """The same with options, for which it makes a workspace. `gate` counts, and not w's own."""
    tensors = x, bias, scale, gamma, residual
    x_view, bias_view, scale_view, gamma_view, residual_view = views = [
        None if each is None else _view(each, w) for each in tensors
    ]
    if x_view is None or views.count(None) != sum(each is None for each in tensors):
        weight = w.weight if gate is None else GatedWeight(w.weight, gate)
        fp8: dict[str, Any] = {"activations": activations, "activation_scale": scale, "fast_accumulation": fast}
        norm = None if gamma is None else (gamma, epsilon)
        return bitmill.matmul(x, weight, bias, norm=norm, residual=residual, invariant=invariant, **fp8)

    handle, index = w._handle, w._index
    code, gate_number = activations_code(activations), 0 if gate is None else gate_code(gate)
    shape = (*x.shape[:-1], w._n if gate is None else w._n // 2)
    y = x.new_empty(shape)
    y_view = View(y, y.data_ptr(), _NAMES[x.dtype], index, shape, None, True)
    needs, scratch = (code, gate_number, gamma is not None, residual is not None, invariant), None
    if size := handle.workspace_bytes(math.prod(shape[:-1]), *needs):
        # Freeing it on return is safe, as torch hands it out again only to later work on this stream.
        memory = x.new_empty(size, dtype=torch.uint8)
        scratch = View(memory, memory.data_ptr(), "uint8", index, (size,), None, True)
    options = code, scale_view, bool(fast), gamma_view, epsilon, gate_number, residual_view, invariant
    handle.matmul_with(x_view, y_view, bias_view, scratch, "", True, _current_stream(index), *options)
    return y
