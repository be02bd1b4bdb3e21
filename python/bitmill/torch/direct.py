"""The shortest way from torch tensors to the binding. At one token, the host's time is the call's time."""

from typing import Any

import torch
from torch import _C, Tensor

import bitmill
from bitmill._arguments import FLOATS, Activations, activations_code, dtype_name, output_type
from bitmill._core import CPU
from bitmill.gating import GateActivation, GatedWeight, gate_code
from bitmill.torch.layout import attached, weight_on

_NAMES = {getattr(torch, name): name for name in FLOATS}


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
    size = stream = 0
    if index != CPU:
        stream = _C._cuda_getCurrentRawStream(index)
        if code or gate_number or gamma is not None or residual is not None or invariant or w.gathers:
            tokens = x.numel() // w.k
            size = handle.workspace_bytes(tokens, code, gate_number, gamma is not None, residual is not None, invariant)
    # The raw allocator serves only the current device. Its public wrapper, or a tensor, costs as much as a launch.
    if not size or _C._cuda_getDevice() == index:
        workspace = size and _C._cuda_cudaCachingAllocator_raw_alloc(size, stream)
        try:
            y = handle.matmul_tensors(
                _NAMES, w.device, x, bias, workspace, size, stream, code, scale, bool(fast), gamma, epsilon,
                gate_number, residual, invariant, out_dtype,
            )  # fmt: skip
        finally:
            if size:  # torch hands it out again only to later work on this stream
                _C._cuda_cudaCachingAllocator_raw_delete(workspace)
        if y is not None:
            return y

    rows = weight_on(memory, layout)
    weight = rows if gate is None else GatedWeight(rows, gate)
    fp8: dict[str, Any] = {"activations": activations, "activation_scale": scale, "fast_accumulation": fast}
    norm = None if gamma is None else (gamma, epsilon)
    return bitmill.matmul(
        x, weight, bias, norm=norm, residual=residual, invariant=invariant, out_dtype=out_dtype, **fp8
    )
