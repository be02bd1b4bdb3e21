"""The shortest way from torch tensors to the binding. At one token, the host's time is the call's time."""

from typing import Any

import torch
from torch import _C, Tensor

from bitmill._arguments import FLOATS, activations_code, dtype_name, output_type
from bitmill._core import CPU
from bitmill._kinds import operand
from bitmill.gating import gate_code
from bitmill.torch.layout import attached


def _allocate(size: int, device: int, stream: int) -> Any:
    """The raw allocator serves only the current device. Its public wrapper, or a tensor, costs as much as a launch."""
    if _C._cuda_getDevice() == device:
        return _C._cuda_cudaCachingAllocator_raw_alloc(size, stream)
    return torch.cuda.caching_allocator_alloc(size, device, stream)


_release = getattr(_C, "_cuda_cudaCachingAllocator_raw_delete", None)  # a build for the CPU has none
# What the binding needs of torch, which it does not link.
HELPERS = {getattr(torch, name): name for name in (*FLOATS, "int32", "int64")}, operand, _allocate, _release


def settle_activations(x: Tensor, options: dict[str, Any]) -> None:
    """With fewer tokens than `activations_from`, x stays as it is. One traced graph serves every M."""
    activations, least = options.pop("activations", None), options.pop("activations_from", 0)
    if least and x.numel() < least * x.shape[-1]:
        options.pop("fast_accumulation", None)
    elif activations is not None:
        options["activations"] = activations_code(activations)


def multiply(x: Tensor, memory: Tensor, layout: str, options: dict[str, Any]) -> Any:
    """As `bitmill.matmul`, on packed bytes and their layout. It uses up `options`; see `operators.OPTIONS`."""
    dtype = options.pop("out_dtype", None)
    if dtype is not None and output_type(dtype, (dtype_name(x.dtype), "float32")) != "float32":
        dtype = None
    settle_activations(x, options)
    if (gate := options.get("gate")) is not None:
        options["gate"] = gate_code(gate)
    handle, device, index = attached(memory, layout)
    stream = 0 if index == CPU else _C._cuda_getCurrentRawStream(index)
    return handle.matmul_tensors(device, x, options, dtype, stream, HELPERS)
