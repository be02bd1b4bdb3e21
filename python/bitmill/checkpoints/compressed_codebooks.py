"""compressed-tensors' MXFP6 and LUT-B. Each code stands for an FP8 value, so they are held exactly as FP8."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints import floats
from bitmill.checkpoints.module import Module, Packing, blaming, cdiv
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

_EXPONENTS = ("uint8", floats.E8M0)
_E2M3 = np.r_[np.arange(16) / 8, np.arange(8, 16) / 4, np.arange(8, 16) / 2]


def _fields(packed: NDArray[np.uint8], bits: int) -> NDArray[np.uint8]:
    """Unpacks the last axis, in which three bytes hold whole fields, the first in the lowest bits."""
    triples = packed.reshape(-1, 3).astype(np.uint32)
    words = triples[:, 0] | triples[:, 1] << 8 | triples[:, 2] << 16
    fields = [(words >> shift).astype(np.uint8) & (2**bits - 1) for shift in range(0, 24, bits)]
    return np.stack(fields, -1).reshape(*packed.shape[:-1], -1)


def _as_fp8(
    codes: Stored, scales: Stored, shape: tuple[int, int], group: int, unpack: Callable[[], tuple[Any, Any]]
) -> Packing:
    def read() -> Weight:
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes(f"fp8-g{group}", *unpack())

    return Packing(f"fp8-g{group}", shape, floats.scale_dtype_of(scales), read)


def mxfp6(module: Module) -> Packing:
    codes = module.matrix("weight_packed", "uint8")
    n, k = codes.shape[0], codes.shape[1] // 3 * 4
    module.take("weight_packed", ("uint8",), (n, k // 4 * 3))
    scales = module.take("weight_scale", _EXPONENTS, (n, cdiv(k, 32)))
    values = np.r_[_E2M3, -_E2M3].astype(floats.E4M3)
    return _as_fp8(codes, scales, (n, k), 32, lambda: (values[_fields(codes.read(), 6)], floats.read_scales(scales)))


def lut_b(module: Module, tile: tuple[int, int], block: tuple[int, int]) -> Packing:
    """A `tile` has 3-bit codes and a table of eight values, and each `block` in it has a scale."""
    codes = module.take("weight_packed", ("uint8",))
    rows, cols, *_ = (*codes.shape, 1, 1)
    module.take("weight_packed", ("uint8",), (rows, cols, tile[0] * tile[1] * 3 // 8))
    tables = module.take("weight_codebook", (floats.E4M3,), (rows, cols, 8))
    down, across = tile[0] // block[0], tile[1] // block[1]
    scales = module.take("weight_scale", _EXPONENTS, (rows, cols, down * across)[: 2 + (down * across > 1)])

    def untiled(parts: NDArray[Any], height: int) -> NDArray[Any]:
        return parts.reshape(rows, cols, height, -1).swapaxes(1, 2).reshape(rows * height, -1)

    def unpack() -> tuple[Any, Any]:
        values = np.take_along_axis(tables.read(), _fields(codes.read(), 3), -1)
        return untiled(values, tile[0]), untiled(floats.read_scales(scales), down).repeat(block[0], 0)

    return _as_fp8(codes, scales, (rows * tile[0], cols * tile[1]), block[1], unpack)
