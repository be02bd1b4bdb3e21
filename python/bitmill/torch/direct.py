"""The shortest way from torch tensors to the binding. At one token, the host's time is the call's time."""

import math

import torch
from torch import Tensor

import bitmill
from bitmill._arguments import FLOATS, Activations, activations_code
from bitmill._core import View
from bitmill._kinds import kind_of
from bitmill.torch.packed import PackedWeight

_NAMES = {getattr(torch, name): name for name in FLOATS}
_current_stream = kind_of(torch.empty(0, device="cpu"), "").current_stream


def _view(tensor: Tensor, w: PackedWeight) -> View | None:
    """Of a contiguous float tensor on w's device."""
    name = _NAMES.get(tensor.dtype)
    if name and tensor.device == w._device and tensor.is_contiguous() and not tensor.is_neg():
        return View(tensor, tensor.data_ptr(), name, w._index, tensor.shape, None, False)
    return None


def multiply(
    x: Tensor, w: PackedWeight, bias: Tensor | None, activations: Activations, scale: Tensor | None, fast: bool
) -> Tensor:
    """As `bitmill.matmul`, which takes over for all but the usual tensors. The binding checks shapes and types."""
    x_view = _view(x, w)
    bias_view = None if bias is None else _view(bias, w)
    scale_view = None if scale is None else _view(scale, w)
    if x_view is None or (bias_view is None and bias is not None) or (scale_view is None and scale is not None):
        return bitmill.matmul(
            x, w.weight, bias, activations=activations, activation_scale=scale, fast_accumulation=fast
        )

    handle, index = w._handle, w._index
    shape = (*x.shape[:-1], w._n)
    y = x.new_empty(shape)
    y_view = View(y, y.data_ptr(), _NAMES[x.dtype], index, shape, None, True)
    if activations is None and scale is None and not (fast or w._gathers):
        handle.matmul(x_view, y_view, bias_view, None, "", True, _current_stream(index))
        return y

    code, scratch = activations_code(activations), None
    if size := handle.workspace_bytes(math.prod(shape[:-1]), code != 0):
        # Freeing it on return is safe, as torch hands it out again only to later work on this stream.
        memory = x.new_empty(size, dtype=torch.uint8)
        scratch = View(memory, memory.data_ptr(), "uint8", index, (size,), None, True)
    stream = _current_stream(index)
    handle.fp8_matmul(x_view, y_view, bias_view, scratch, "", True, stream, code, scale_view, bool(fast))
    return y
