"""Other kinds of array as torch tensors."""

from typing import Any

import numpy as np
import torch

from bitmill.arrays import to_numpy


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
