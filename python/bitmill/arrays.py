"""Moving arrays between devices, for programs that use no framework."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import device_index
from bitmill._kinds import kind_of
from bitmill._memory import Array, download, upload

__all__ = ["Array", "to_device", "to_numpy"]


def to_device(array: Any, device: object) -> Array:
    """A contiguous copy of any array that bitmill accepts, on "cpu", "cuda" or "cuda:N". It goes through the host."""
    return upload(to_numpy(array), device_index(device))


def to_numpy(array: Any) -> NDArray[Any]:
    """A NumPy copy of any array that bitmill accepts, from any device. A NumPy array is returned as it is."""
    if isinstance(array, np.ndarray):
        return array
    kind = kind_of(array, "array")
    view = kind.view(array, "array", 0)
    return download(view, kind.current_stream(view.device))
