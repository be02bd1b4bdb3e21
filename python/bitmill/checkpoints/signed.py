"""Layers of symmetric integers in two's complement, as ModelOpt and TensorRT-LLM store them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.floats import read_scales, scale_dtype_of
from bitmill.checkpoints.integers import integer_format
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, Shape, blaming, cdiv, table_shapes
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

_SIGNS = np.uint8(0x88)  # flipping both nibbles' signs adds 8 to each, as the int4 formats count


def _packing(
    module: Module,
    suffix: str,
    bits: int,
    group: int,
    shape: Shape,
    codes: Stored,
    arrange: Callable[[NDArray[Any]], NDArray[Any]],
) -> Packing:
    n, k = shape
    format = integer_format(bits, group, symmetric=True)
    scales = module.take(suffix, FLOAT_TYPES, *table_shapes(n, cdiv(k, group) if group > 0 else 1))

    def read() -> Weight:
        values = arrange(codes.read())
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes(format, values, read_scales(scales).reshape(n, -1), packed=values.shape[1] != k)

    return Packing(format, (n, k), scale_dtype_of(scales), read)


def int8(module: Module, suffix: str, group: int) -> Packing:
    """`group` is -1 for whole rows."""
    codes = module.matrix("weight", "int8")
    return _packing(module, suffix, 8, group, codes.shape, codes, lambda values: values)


def int4_along_k(module: Module, suffix: str, group: int) -> Packing:
    """A byte holds two inputs, the even one in its low nibble."""
    codes = module.matrix("weight", "int8", "uint8")
    shape = codes.shape[0], 2 * codes.shape[1]
    return _packing(module, suffix, 4, group, shape, codes, lambda pairs: pairs.view(np.uint8) ^ _SIGNS)


def int4_along_n(module: Module, suffix: str, group: int) -> Packing:
    """A byte holds two outputs, the even one in its low nibble."""
    codes = module.matrix("weight", "uint8")
    shape = 2 * codes.shape[0], codes.shape[1]

    def arrange(pairs: NDArray[Any]) -> NDArray[Any]:
        pairs = pairs ^ _SIGNS
        return np.stack([pairs & 15, pairs >> 4], axis=1).reshape(shape)

    return _packing(module, suffix, 4, group, shape, codes, arrange)
