"""bitmill's own array, and copies between devices that need no framework."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bitmill import _core
from bitmill._arguments import dtype_name

DLPACK_CPU = 1
DLPACK_CUDA = 2


class Array:
    """A contiguous array on the CPU or a GPU, for callers whose own arrays cannot be made through DLPack.

    It has no arithmetic. Hand it to a framework's `from_dlpack` or to `to_numpy`; on the CPU, `np.asarray` works too.
    """

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    nbytes: int
    _view: _core.View

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("an Array comes from bitmill.to_device(), or is the result of a call")

    @property
    def device(self) -> str:
        return _core.device_name(self._view.device)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __repr__(self) -> str:
        return f"Array(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._view.device != _core.CPU:
            raise TypeError(f"the array is on {self.device}; copy it with bitmill.to_numpy()")
        raw = _core.View(self, self._view.address, "uint8", _core.CPU, (self.nbytes,), None, True)
        shared = np.asarray(memoryview(_core.exporter(raw))).view(self.dtype).reshape(self.shape)
        return shared.astype(self.dtype if dtype is None else dtype, copy=bool(copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._view.device == _core.CPU else (DLPACK_CUDA, self._view.device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        # The consumer's stream has nothing to wait for: calls return an Array only once it is written.
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"the array is on {self.device}; move it with bitmill.to_numpy() or bitmill.to_device()")
        source = upload(download(self._view, 0), self._view.device) if copy else self
        return _core.exporter(source._view).__dlpack__(max_version=max_version)


def view_of(array: Array) -> _core.View:
    return array._view


def transposed(array: Array) -> Any:
    """A DLPack view of a matrix's transpose, which an Array itself cannot be."""
    view = array._view
    swapped = _core.View(array, view.address, view.dtype, view.device, view.shape[::-1], view.strides[::-1], True)
    return _core.exporter(swapped)


def allocate(shape: tuple[int, ...], dtype: DTypeLike, device: int) -> Array:
    array = object.__new__(Array)
    array.shape = shape
    array.dtype = np.dtype(dtype)
    array.nbytes = math.prod(shape) * array.dtype.itemsize
    memory = _core.Memory(device, array.nbytes)
    array._view = _core.View(memory, memory.address, dtype_name(array.dtype), device, shape, None, True)
    return array


def upload(array: NDArray[Any], device: int) -> Array:
    if array.dtype.hasobject or array.dtype.kind in "SU":
        raise TypeError(f"array has type {array.dtype}; pass an array of numbers")
    source = np.asarray(array, dtype=array.dtype.newbyteorder("="), order="C")
    result = allocate(source.shape, source.dtype, device)
    _core.copy(result._view.address, device, source.ctypes.data, _core.CPU, source.nbytes, 0)
    return result


def download(view: _core.View, stream: int) -> NDArray[Any]:
    """A contiguous NumPy copy of a view with any strides, made after the stream's earlier work."""
    dtype = np.dtype("uint8" if view.dtype == "float4_e2m1fn_x2" else view.dtype)
    if 0 in view.shape:
        return np.empty(view.shape, dtype)
    strides = [stride * dtype.itemsize for stride in view.strides]
    reaches = [(size - 1) * stride for size, stride in zip(view.shape, strides, strict=True)]
    before = -sum(reach for reach in reaches if reach < 0)
    span = np.empty(sum(map(abs, reaches)) + dtype.itemsize, np.uint8)
    _core.copy(span.ctypes.data, _core.CPU, view.address - before, view.device, span.nbytes, stream)
    return np.asarray(np.ndarray(view.shape, dtype, span, before, strides), order="C")
