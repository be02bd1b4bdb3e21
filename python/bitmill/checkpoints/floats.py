"""Layers of FP8, NVFP4 or MXFP4 codes, which need no unpacking."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, Shape, blaming, cdiv, table_shapes
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

E4M3, E8M0 = "float8_e4m3fn", "float8_e8m0fnu"
_SIDE = 128  # of "fp8-block"


def scale_dtype_of(scales: Stored) -> str:
    return scales.dtype if scales.dtype in ("float16", "bfloat16") else "float32"


def read_scales(scales: Stored) -> NDArray[Any]:
    """In the type that the weight keeps. Bytes are E8M0 exponents."""
    values = scales.read()
    if scales.dtype in ("uint8", E8M0):
        return values.view(E8M0).astype(np.float32)
    if scales.dtype != "float64":
        return values
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    if (changed := (narrow != values) & ~np.isnan(values)).any():
        raise scales.fault(f"holds {values[changed].flat[0]}, which float32 cannot hold; store the scales as float32")
    return narrow


def spread(table: NDArray[Any], stored: tuple[int, int], wanted: tuple[int, int], shape: Shape) -> NDArray[Any]:
    """A table with a value for each `stored` block of a weight, as one for each finer `wanted` block."""
    table = table.reshape(cdiv(shape[0], stored[0]), cdiv(shape[1], stored[1]))
    for axis in (0, 1):
        if wanted[axis] != stored[axis]:
            table = table.take(np.arange(0, shape[axis], wanted[axis]) // min(stored[axis], shape[axis]), axis)
    return table


def fp8(module: Module, suffix: str, block: tuple[int, int] | str, *, split_axes: bool = False) -> Packing:
    """`block` is "tensor", "channel", or the rows and columns that share a scale.

    With `split_axes`, the scales may have an axis of size 1 after each of their own.
    """
    codes = module.matrix("weight", E4M3)
    n, k = codes.shape
    if isinstance(block, str):
        format = f"fp8-{block}"
        stored = wanted = (n if block == "tensor" else 1, k)
    elif block[0] % _SIDE == block[1] % _SIDE == 0:
        format, stored, wanted = "fp8-block", block, (_SIDE, _SIDE)
    else:
        format, stored, wanted = f"fp8-g{block[1]}", block, (1, block[1])
    rows, cols = cdiv(n, stored[0]), cdiv(k, stored[1])
    shapes: list[Shape] = [(rows, 1, cols, 1)] if split_axes else []
    scales = module.take(suffix, (*FLOAT_TYPES, E8M0, "uint8"), *shapes, *table_shapes(rows, cols))

    def read() -> Weight:
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes(format, codes.read(), spread(read_scales(scales), stored, wanted, (n, k)))

    return Packing(format, (n, k), scale_dtype_of(scales), read)


def _fp4(format: str, codes: Stored, scales: Stored, scale_dtype: str, **factors: Stored) -> Packing:
    n = codes.shape[0]

    def read() -> Weight:
        with blaming(codes=codes, scales=scales, **factors):
            values: dict[str, Any] = {name: read_scales(factor).reshape(()) for name, factor in factors.items()}
            parts = codes.read().reshape(n, -1), scales.read().reshape(n, -1)
            return Weight.from_codes(format, *parts, packed=True, **values)

    return Packing(format, (n, 2 * codes.size // n), scale_dtype, read)


def nvfp4(module: Module, codes_suffix: str, global_suffix: str, *, divides: bool) -> Packing:
    codes = module.matrix(codes_suffix, "uint8")
    n, pairs = codes.shape
    scales = module.take("weight_scale", (E4M3, "uint8", *FLOAT_TYPES), *table_shapes(n, cdiv(pairs, 8)))
    factor = {"global_divisor" if divides else "global_scale": module.scalar(global_suffix)}
    return _fp4("nvfp4", codes, scales, E4M3, **factor)


def mxfp4(module: Module, codes: Stored, suffix: str) -> Packing:
    """`codes` has a row per output, which may be split into blocks."""
    n = codes.shape[0]
    scales = module.take(suffix, ("uint8", E8M0, *FLOAT_TYPES), *table_shapes(n, cdiv(codes.size // n, 16)))
    return _fp4("mxfp4", codes, scales, E8M0)
