"""llama.cpp's Q4_0 products on the CPU, through its ggml libraries, with the weights repacked as llama.cpp has them."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_int64, c_size_t, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_F32, _Q4_0 = 0, 2
_BLOCK = np.dtype([("scale", "float16"), ("codes", "uint8", 16)])


class _Setup(ctypes.Structure):
    _fields_ = (("bytes", c_size_t), ("memory", c_void_p), ("no_alloc", ctypes.c_bool))


class Ggml:
    def __init__(self, folder: Path, shapes: Sequence[tuple[int, int]], threads: int) -> None:
        self._library = ctypes.CDLL(str(folder / "libggml.so"))
        self._backend = self._call("backend_init_by_type", 0, None)
        self._call("backend_cpu_set_n_threads", self._backend, threads)
        self._shapes, self._rng = shapes, np.random.default_rng(0)
        context = self._context()
        self._weights = [self._matrix(context, _Q4_0, n, k) for n, k in shapes]
        self._call("backend_alloc_ctx_tensors_from_buft", context, self._preferred_buffer_type())
        for weight, (n, k) in zip(self._weights, shapes, strict=True):
            blocks = np.empty(n * k // 32, _BLOCK)
            blocks["scale"], blocks["codes"] = 0.01, self._rng.integers(0, 256, (len(blocks), 16), np.uint8)
            self._fill(weight, blocks)

    def products(self, m: int) -> Callable[[], object]:
        context = self._context()
        graph = self._call("new_graph", context)
        inputs = [self._matrix(context, _F32, m, k) for _, k in self._shapes]
        for weight, x in zip(self._weights, inputs, strict=True):
            self._call("build_forward_expand", graph, self._call("mul_mat", context, weight, x))
        self._call("backend_alloc_ctx_tensors", context, self._backend)
        for x, (_, k) in zip(inputs, self._shapes, strict=True):
            self._fill(x, self._rng.standard_normal((m, k), np.float32))
        return partial(self._call, "backend_graph_compute", self._backend, graph)

    def _call(self, name: str, *arguments: Any) -> c_void_p:
        function = getattr(self._library, f"ggml_{name}")
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def _context(self) -> c_void_p:
        return self._call("init", _Setup(1 << 24, None, True))

    def _matrix(self, context: c_void_p, kind: int, rows: int, cols: int) -> c_void_p:
        return self._call("new_tensor_2d", context, kind, c_int64(cols), c_int64(rows))

    def _fill(self, tensor: c_void_p, values: NDArray[Any]) -> None:
        self._call("backend_tensor_set", tensor, c_void_p(values.ctypes.data), c_size_t(0), c_size_t(values.nbytes))

    def _preferred_buffer_type(self) -> c_void_p:
        device = self._call("backend_get_device", self._backend)
        registry = self._call("backend_dev_backend_reg", device)
        address = self._call("backend_reg_get_proc_address", registry, c_char_p(b"ggml_backend_dev_get_extra_bufts"))
        return c_void_p(ctypes.CFUNCTYPE(ctypes.POINTER(c_void_p), c_void_p)(address.value or 0)(device)[0])
