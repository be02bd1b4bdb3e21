"""The shortest way from torch tensors to the binding. At one token, the host's time is the call's time."""

from typing import Any

import torch
from torch import Tensor

import bitmill
from bitmill._arguments import FLOATS, Activations, activations_code, dtype_name, output_type
from bitmill._core import CPU
from bitmill.gating import GateActivation, GatedWeight, gate_code
from bitmill.torch.layout import attached, weight_on
from bitmill.torch.tensors import TORCH

_NAMES = {getattr(torch, name): name for name in FLOATS}
# A tensor on a GPU means that torch has initialized CUDA, so this skips the check.
_current_stream = getattr(torch._C, "_cuda_getCurrentRawStream", TORCH.current_stream)
# What torch.cuda.caching_allocator_alloc calls. That function, or a tensor, would cost about as much as a launch.
_allocate: Any = getattr(torch._C, "_cuda_cudaCachingAllocator_raw_alloc", None)
_free: Any = getattr(torch._C, "_cuda_cudaCachingAllocator_raw_delete", None)
_current_device: Any = getattr(torch._C, "_cuda_getDevice", None)
_HAS_ALLOCATOR = None not in (_allocate, _free, _current_device)


def multiply(
    x: Tensor,
    memory: Tensor,
    layout: str,
    bias: Tensor | None,
    activations: Activations,
    scale: Tensor | None,
    fast: bool,
    gamma: Tensor | None,
    epsilon: float,
    gate: GateActivation | None,
    residual: Tensor | None,
    invariant: bool,
    out_dtype: torch.dtype | None = None,
) -> Tensor:
    """As `bitmill.matmul`, on packed bytes and their layout. The binding checks shapes and types."""
    if out_dtype is not None and output_type(out_dtype, (dtype_name(x.dtype), "float32")) != "float32":
        out_dtype = None
    w = attached(memory, layout)
    handle, index = w.handle, w.index
    code = 0 if activations is None else activations_code(activations)
    gate_number = 0 if gate is None else gate_code(gate)
    size = stream = workspace = 0
    if index != CPU:
        stream = _current_stream(index)
        if code or gate_number or gamma is not None or residual is not None or invariant or w.gathers:
            tokens = x.numel() // w.k
            size = handle.workspace_bytes(tokens, code, gate_number, gamma is not None, residual is not None, invariant)
    # Freeing the workspace on return is safe, as torch hands it out again only to later work on this stream.
    is_raw = size and _HAS_ALLOCATOR and _current_device() == index
    if is_raw:
        workspace = _allocate(size, stream)
    elif size:
        scratch = memory.new_empty(size, dtype=torch.uint8)
        workspace = scratch.data_ptr()
    try:
        y = handle.matmul_tensors(
            _NAMES, w.device, x, bias, workspace, size, stream, code, scale, bool(fast), gamma, epsilon, gate_number,
            residual, invariant, out_dtype,
        )  # fmt: skip
    finally:
        if is_raw:
            _free(workspace)
    if y is not None:
        return y

    rows = weight_on(memory, layout)
    weight = rows if gate is None else GatedWeight(rows, gate)
    fp8: dict[str, Any] = {"activations": activations, "activation_scale": scale, "fast_accumulation": fast}
    norm = None if gamma is None else (gamma, epsilon)
    return bitmill.matmul(
        x, weight, bias, norm=norm, residual=residual, invariant=invariant, out_dtype=out_dtype, **fp8
    )
