"""The biases that experts and routers keep as copies of their own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill import _core
from bitmill._arguments import FLOATS
from bitmill._kinds import Kind, kind_of
from bitmill.arrays import to_numpy


def read_bias(bias: Any, name: str, shape: tuple[int, ...]) -> NDArray[Any] | None:
    if bias is None:
        return None
    kind_of(bias, name)
    values = to_numpy(bias)
    if values.shape != shape:
        raise ValueError(f"{name} has shape {values.shape}; pass shape {shape}")
    if values.dtype.name not in FLOATS:
        raise TypeError(f"{name} has type {values.dtype}; convert it to float16, bfloat16 or float32")
    return np.ascontiguousarray(values, values.dtype.newbyteorder("="))


def placed(values: NDArray[Any] | None, kind: Kind, device: int) -> Any:
    """A copy of what `read_bias` gave, as an array of that kind."""
    if values is None:
        return None
    view = kind.empty(values.shape, values.dtype.name, device)
    _core.copy(view.address, device, values.ctypes.data, _core.CPU, values.nbytes, kind.current_stream(device))
    return view.owner
