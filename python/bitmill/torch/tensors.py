"""Torch tensors on the memory of other arrays."""

from typing import Any

import numpy as np
import torch

from bitmill._kinds import kind_of
from bitmill.arrays import to_numpy

TORCH = kind_of(torch.empty(0, device="cpu"), "")


def new_alias(tensor: torch.Tensor) -> torch.Tensor:
    """On the same storage. Unlike a view, it is no inference tensor, which only inference mode could write."""
    with torch.inference_mode(False):
        empty = torch.empty(0, dtype=tensor.dtype, device=tensor.device)
        return empty.set_(tensor.untyped_storage(), tensor.storage_offset(), tensor.shape, tensor.stride())


def as_tensor(array: Any) -> torch.Tensor:
    """A tensor with the values and type of any array that bitmill accepts. It may share the array's memory."""
    if isinstance(array, torch.Tensor):
        return array
    values = to_numpy(array)
    values = np.require(values, values.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED", "WRITEABLE"])
    dtype = getattr(torch, values.dtype.name)
    if values.size == 0:
        return torch.empty(values.shape, dtype=dtype, device="cpu")
    # torch reads none of ml_dtypes' types, so the values cross as bytes.
    return torch.from_numpy(values.reshape(-1).view(np.uint8)).view(dtype).reshape(values.shape)
