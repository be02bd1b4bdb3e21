"""One class for each kind of array: how to look into one, how to make one, and which stream its work is on.

Frameworks are found among the imported modules, and never imported here.
"""

import functools
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import numpy as np

from bitmill import _core
from bitmill._arguments import dtype_name, stream_handle
from bitmill._core import CPU, View
from bitmill._memory import DLPACK_CPU, DLPACK_CUDA, Array, allocate, download, upload, view_of

_DLPACK_PINNED = 3
_DLPACK_MANAGED = 13
_DLPACK_DEFAULT_STREAM = 1  # DLPack does not allow 0

_cached_dtype_name = functools.cache(dtype_name)


class Kind:
    """bitmill's own Array, and the defaults for the other kinds."""

    # Whether the framework has a current stream, and an allocator that reuses memory in that stream's order.
    has_streams = False

    def device(self, array: Any, name: str) -> int:
        return self.view(array, name, 0).device

    def view(self, array: Any, name: str, stream: int) -> View:
        """Looks into `array`, for work on `stream`. `name` is the argument that an error blames."""
        return view_of(array)

    def matrix(self, array: Any, name: str, stream: int) -> View:
        """A view that the library can read, of a copy if the strides demand one."""
        view = self.view(array, name, stream)
        return view if view.is_matrix else self.contiguous(view, stream)

    def contiguous(self, view: View, stream: int) -> View:
        return view_of(upload(download(view, stream), view.device))

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> View:
        """A new array, which `finish` hands to the caller once it is written."""
        array = allocate(shape, dtype, device)
        return View(array, view_of(array).address, dtype, device, shape, None, True)

    def scalar(self, value: float, device: int) -> View:
        """A new float32 array of one value. A framework writes it with a kernel, which a graph can capture."""
        return view_of(upload(np.array(value, np.float32), device))

    def finish(self, view: View) -> Any:
        return view.owner

    def serves(self, device: int) -> bool:
        return True

    def current_stream(self, device: int) -> int:
        return 0

    def on_stream(self, stream: Any, device: int) -> AbstractContextManager[Any]:
        """Makes `stream` current, so that copies run on it and new arrays belong to it."""
        return nullcontext()

    def refuse_gradients(self, array: Any, name: str) -> None:
        """Raises if using `array` here would silently cut a gradient."""

    def mark_written(self, array: Any) -> None:
        """Tells the framework of a write that it cannot see."""

    def movable_bytes(self, buffer: Any, nbytes: int) -> Any:
        """The first bytes of a contiguous array as a vector, if its framework may move them. Else None."""


class NumPy(Kind):
    def device(self, array: Any, name: str) -> int:
        return CPU

    def view(self, array: Any, name: str, stream: int) -> View:
        dtype = array.dtype
        size = max(dtype.itemsize, 1)
        in_place = dtype.isnative and array.flags.aligned and not any(stride % size for stride in array.strides)
        if not in_place:
            array = np.array(array, dtype=dtype.newbyteorder("="), order="C")
        strides = [stride // size for stride in array.strides]
        writable = in_place and array.flags.writeable
        return View(array, array.ctypes.data, _cached_dtype_name(dtype), CPU, array.shape, strides, writable)

    def contiguous(self, view: View, stream: int) -> View:
        return self.view(np.ascontiguousarray(view.owner), "", stream)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> View:
        array = np.empty(shape, dtype)
        return View(array, array.ctypes.data, dtype, CPU, shape, None, True)

    def serves(self, device: int) -> bool:
        return device == CPU


class Torch(Kind):
    has_streams = True

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._place = functools.cache(lambda device: torch.device(_core.device_name(device)))

    def device(self, array: Any, name: str) -> int:
        index: int = array.get_device() if array.is_cuda else CPU
        return index

    def view(self, array: Any, name: str, stream: int) -> View:
        if not (array.is_cuda or array.is_cpu):
            raise ValueError(f"{name} is on {array.device}; move it to the CPU or a CUDA device")
        if array.layout is not self._torch.strided:
            raise TypeError(f"{name} has layout {array.layout}; make it dense with to_dense()")
        negated = array.is_neg()  # the sign is a flag, not yet in memory
        if negated:
            array = array.resolve_neg()
        dtype = _cached_dtype_name(array.dtype)
        return View(array, array.data_ptr(), dtype, array.get_device(), array.shape, array.stride(), not negated)

    def contiguous(self, view: View, stream: int) -> View:
        return self.view(view.owner.detach().contiguous(), "", stream)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> View:
        # torch takes longer to read a tuple than its sizes.
        tensor = self._torch.empty(*(shape or [()]), dtype=getattr(self._torch, dtype), device=self._place(device))
        return View(tensor, tensor.data_ptr(), dtype, device, shape, None, True)

    def scalar(self, value: float, device: int) -> View:
        view = self.empty((1,), "float32", device)
        view.owner.fill_(value)
        return view

    def serves(self, device: int) -> bool:
        return device == CPU or bool(self._torch.cuda.is_available() and device < self._torch.cuda.device_count())

    def current_stream(self, device: int) -> int:
        if device == CPU or not self._torch.cuda.is_initialized():
            return 0
        # The public way builds a Stream object, which takes longer than a small product.
        stream: int = self._torch._C._cuda_getCurrentRawStream(device)
        return stream

    @contextmanager
    def on_stream(self, stream: Any, device: int) -> Iterator[None]:
        cuda, handle = self._torch.cuda, stream_handle(stream)
        with cuda.stream(cuda.ExternalStream(handle, device) if handle else cuda.default_stream(device)):
            yield

    def refuse_gradients(self, array: Any, name: str) -> None:
        if array.requires_grad and self._torch.is_grad_enabled():
            raise RuntimeError(
                f"{name} requires a gradient, and bitmill has no backward pass; "
                f"call it under torch.no_grad() or torch.inference_mode(), or pass {name}.detach()"
            )

    def mark_written(self, array: Any) -> None:
        if not array.is_inference():  # those have no version
            self._torch.autograd.graph.increment_version(array)

    def movable_bytes(self, buffer: Any, nbytes: int) -> Any:
        return buffer.detach().reshape(-1).view(self._torch.uint8)[:nbytes]


class CuPy(Kind):
    has_streams = True

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy

    def view(self, array: Any, name: str, stream: int) -> View:
        strides = [stride // array.itemsize for stride in array.strides]
        return View(array, array.data.ptr, _cached_dtype_name(array.dtype), array.device.id, array.shape, strides, True)

    def contiguous(self, view: View, stream: int) -> View:
        with self._cupy.cuda.Device(view.device):
            return self.view(self._cupy.ascontiguousarray(view.owner), "", stream)

    def empty(self, shape: tuple[int, ...], dtype: str, device: int) -> View:
        with self._cupy.cuda.Device(device):
            return self.view(self._cupy.empty(shape, np.dtype(dtype)), "", 0)

    def scalar(self, value: float, device: int) -> View:
        with self._cupy.cuda.Device(device):
            return self.view(self._cupy.full(1, value, np.float32), "", 0)

    def serves(self, device: int) -> bool:
        return device != CPU

    def current_stream(self, device: int) -> int:
        return 0 if device == CPU else int(self._cupy.cuda.get_current_stream(device).ptr)

    @contextmanager
    def on_stream(self, stream: Any, device: int) -> Iterator[None]:
        cuda, handle = self._cupy.cuda, stream_handle(stream)
        if not isinstance(stream, cuda.Stream):
            stream = cuda.ExternalStream(handle, device) if handle else cuda.Stream.null
        with cuda.Device(device), stream:
            yield


class DLPack(Kind):
    """Any other array. Results go back through its namespace's from_dlpack, where there is one."""

    def __init__(self, example: Any) -> None:
        namespace = example.__array_namespace__() if hasattr(example, "__array_namespace__") else None
        self._from_dlpack = getattr(namespace, "from_dlpack", None)
        self._immutable = getattr(namespace, "__name__", "") == "jax.numpy"  # though its capsules do not say so

    def device(self, array: Any, name: str) -> int:
        device_type, index = array.__dlpack_device__()
        return int(index) if device_type in (DLPACK_CUDA, _DLPACK_MANAGED) else CPU

    def view(self, array: Any, name: str, stream: int) -> View:
        device_type, index = array.__dlpack_device__()
        if device_type in (DLPACK_CPU, _DLPACK_PINNED):
            device, options = CPU, {}
        elif device_type in (DLPACK_CUDA, _DLPACK_MANAGED):
            device, options = index, {"stream": stream or _DLPACK_DEFAULT_STREAM}
        else:
            raise ValueError(f"{name} is on a DLPack device of type {device_type}; move it to the CPU or a CUDA device")
        try:
            capsule = array.__dlpack__(max_version=(1, 1), **options)
        except TypeError:  # a producer from before DLPack 1.0
            capsule = array.__dlpack__(**options)
        view = _core.read_capsule(capsule, device)
        view.writable &= not self._immutable
        return view

    def finish(self, view: View) -> Any:
        return view.owner if self._from_dlpack is None else self._from_dlpack(view.owner)


OWN = Kind()
NUMPY = NumPy()
_known: dict[type, Kind] = {Array: OWN, np.ndarray: NUMPY}


@functools.cache
def _torch_kind() -> Kind:
    return Torch(sys.modules["torch"])


def _imported(package: str, class_name: str) -> Any:
    """A framework's array class, or an empty tuple, of which nothing is an instance."""
    return getattr(sys.modules.get(package), class_name, ())


def kind_of(array: Any, name: str) -> Kind:
    kind = _known.get(type(array))
    if kind is not None:
        return kind
    if isinstance(array, np.ndarray):
        kind = NUMPY
    elif isinstance(array, _imported("torch", "Tensor")):
        kind = _torch_kind()
    elif isinstance(array, _imported("cupy", "ndarray")):
        kind = CuPy(sys.modules["cupy"])
    elif hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__"):
        kind = DLPack(array)
    else:
        raise TypeError(f"{name} is of type {type(array).__name__}; pass a torch, NumPy or DLPack array")
    _known[type(array)] = kind
    return kind


def find_stream(kind: Kind, device: int, stream: Any) -> tuple[int, bool]:
    """The stream to run on, and whether the framework must first make it current."""
    current = kind.current_stream(device)
    if stream is None:
        return current, False
    wanted = stream_handle(stream)
    return wanted, kind.has_streams and device != CPU and wanted != current and kind.serves(device)


def operand(array: Any, name: str, stream: int, *, written: bool = False) -> View:
    """A view for work on `stream`. What is written is never a copy."""
    kind = kind_of(array, name)
    kind.refuse_gradients(array, name)
    if not written:
        return kind.matrix(array, name, stream)
    kind.mark_written(array)
    return kind.view(array, name, stream)


def kind_for(device: int, origin: Kind, *, moved: bool) -> Kind:
    """The kind that allocates for a weight on `device`, which was made from arrays of kind `origin`."""
    if moved and device != CPU and _imported("torch", "Tensor") and _torch_kind().serves(device):
        return _torch_kind()
    if origin.serves(device):
        return origin
    return NUMPY if device == CPU else OWN


def settled_view(array: Any, name: str) -> View:
    """A view that the library can read on any stream, as the work that writes it is over. Waits for that."""
    kind = kind_of(array, name)
    view = kind.matrix(array, name, 0)
    _core.synchronize(view.device, kind.current_stream(view.device))
    return view
