"""How far a right product may lie from the exact one."""

from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import dtype_name

_FP32_ROUNDING = 2.0**-24
# The counts are derived in docs/testing.md.
_TENSOR_CORE_ROUNDINGS = 2 * 18 * 8  # 8 instructions truncate 18 values each, which costs twice what rounding does
_TERMS_PER_PARTIAL_SUM = 8  # at least: a tensor-core instruction or the lanes of a CPU vector
_OTHER_ROUNDINGS = 264  # scales, the bias, and the sums over warps and blocks
# A fractional zero point z is applied as (code - round(z)) and (round(z) - z), which may partly cancel.
_CANCELLATION = 3


def error_bound(
    x64: NDArray[np.float64], w64: NDArray[np.float64], expected64: NDArray[np.float64], dtype: Any
) -> NDArray[np.float64]:
    """The largest |y - expected| of each element, for x [..., K], W [N, K] and a result of type `dtype`.

    Kernels multiply exact codes by exact activations, scale and sum in FP32, and narrow once. `expected64` includes
    any bias, and must lie within the type's range.
    """
    k = w64.shape[-1]
    roundings = _TENSOR_CORE_ROUNDINGS + k / _TERMS_PER_PARTIAL_SUM + _OTHER_ROUNDINGS
    # The bias is at most the terms plus the result, so this covers it wherever it is added.
    magnitude = (_CANCELLATION + 1) * (np.abs(x64) @ np.abs(w64).T) + np.abs(expected64)
    summing = roundings * _FP32_ROUNDING * magnitude + k * float(np.finfo(np.float32).smallest_subnormal)
    output = ml_dtypes.finfo(np.dtype(dtype_name(dtype)))
    narrowing = float(output.eps) / 2 * (np.abs(expected64) + summing) + float(output.smallest_subnormal) / 2
    bound: NDArray[np.float64] = summing + narrowing
    return bound
