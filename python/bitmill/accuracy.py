"""How far a right product may lie from the exact one."""

from functools import cached_property
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import dtype_name
from bitmill.plans import plan_for
from bitmill.weights import Weight

_FP32_ROUNDING = 2.0**-24
# The counts are derived in docs/testing.md.
_INSTRUCTION_TERMS = 16
_INSTRUCTION_ROUNDINGS = 2 * 18  # it truncates 18 values, which costs twice what rounding does
_TENSOR_CORE_ROUNDINGS = 8 * _INSTRUCTION_ROUNDINGS
_TERMS_PER_PARTIAL_SUM = 8  # at least: a tensor-core instruction or the lanes of a CPU vector
_OTHER_ROUNDINGS = 264  # scales, the bias, and the sums over warps and blocks
# A fractional zero point z is applied as (code - round(z)) and (round(z) - z), which may partly cancel.
_CANCELLATION = 3


def error_bound(
    x64: NDArray[np.float64], w64: NDArray[np.float64], expected64: NDArray[np.float64], dtype: Any
) -> NDArray[np.float64]:
    """The largest |y - expected| of each element, for x [..., K], W [N, K] and a result of type `dtype`.

    This is for kernels that multiply exact codes by exact activations, scale and sum in FP32, and narrow once.
    `Reference` covers the wgmma kernels too. `expected64` includes any bias, and must lie within the type's range.
    """
    k = w64.shape[-1]
    roundings = _TENSOR_CORE_ROUNDINGS + k / _TERMS_PER_PARTIAL_SUM + _OTHER_ROUNDINGS
    # The bias is at most the terms plus the result, so this covers it wherever it is added.
    magnitude = (_CANCELLATION + 1) * (np.abs(x64) @ np.abs(w64).T) + np.abs(expected64)
    summing = roundings * _FP32_ROUNDING * magnitude + k * float(np.finfo(np.float32).smallest_subnormal)
    return _after_narrowing(summing, expected64, dtype)


def runs_tile_kernel(w: Weight, m: int, dtype: Any, schedule: Any = None) -> bool:
    """Whether one runs for a contiguous x of `m` rows, in a call that has all the workspace that it can use.

    cuBLASLt counts as one: it too rounds each weight once, and may keep all of K in the tensor cores.
    """
    if w.device == "cpu":
        return False
    knobs = plan_for(w, m, dtype=dtype, schedule=schedule).schedule
    if knobs.get("tile") or knobs.get("cublaslt"):
        return True
    # The planner is free to choose for a remainder, which it never splits again.
    return "body" in knobs and runs_tile_kernel(w, m - knobs["body"], dtype, {"body": 0})


class Reference:
    """The float64 product of x [..., K] and W [N, K], and the results of type `dtype` that are right for it."""

    def __init__(self, x64: NDArray[np.float64], w64: NDArray[np.float64], dtype: Any, bias64: Any = 0.0) -> None:
        self._x, self._w, self._dtype, self._bias = x64, w64, dtype, bias64
        self.expected: NDArray[np.float64] = x64 @ w64.T + bias64
        self.bound = error_bound(x64, w64, self.expected, dtype)

    def admits(self, y: NDArray[Any], tile: bool) -> NDArray[np.bool_]:
        """Which elements of y are right. It may lack the last rows. `tile` says that a wgmma kernel may have run."""
        y64, rows = y.astype(np.float64), slice(len(y))
        right: NDArray[np.bool_] = np.abs(y64 - self.expected[rows]) <= self.bound[rows]
        if tile and not right.all():
            for expected, bound in self._tile_results:
                right |= np.abs(y64 - expected[rows]) <= bound[rows]
        return right

    @cached_property
    def _tile_results(self) -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]:
        """The product and its bound with exact weights, and with weights rounded to the activations' precision."""
        x_sizes = np.abs(self._x)
        middle, doubt = _rounded_weights(self._w, self._dtype)
        rounded = self._x @ middle.T
        magnitude = x_sizes @ np.abs(self._w).T * (1 + 2.0**-7)  # so that it covers the rounded weights too
        chain = _INSTRUCTION_ROUNDINGS * np.ceil(self._w.shape[-1] / _INSTRUCTION_TERMS)

        def result(product: NDArray[np.float64], spread: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
            # Sums stay in the tensor cores over all of K. None exceeds the total of the terms of one sign.
            largest_sum = (magnitude + np.abs(product) + spread) / 2
            expected = product + self._bias
            others = (_INSTRUCTION_ROUNDINGS + _OTHER_ROUNDINGS) * (magnitude + np.abs(self._bias))
            summing = (chain * largest_sum + others) * _FP32_ROUNDING + spread
            return expected, _after_narrowing(summing, expected, self._dtype)

        return [result(self.expected - self._bias, 0.0), result(rounded, x_sizes @ doubt.T)]


def _rounded_weights(w64: NDArray[np.float64], dtype: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each rounded weight, and how far it may lie from that: 0 unless it is so near a tie that it may go either way."""
    bits = ml_dtypes.finfo(np.dtype(dtype_name(dtype))).nmant + 1
    sizes = np.abs(w64)
    # For float16, the row's largest weight stands in for the scales, which are not known here.
    is_f16 = dtype_name(dtype) == "float16"
    slack = 2.0**-19 * sizes + 2.0**-20 * sizes.max(axis=-1, keepdims=True) if is_f16 else 2.0**-15 * sizes

    def to_nearest(values: NDArray[np.float64]) -> NDArray[np.float64]:
        fractions, exponents = np.frexp(values)
        return np.asarray(np.ldexp(np.rint(fractions * 2.0**bits), exponents - bits))

    least, most = to_nearest(w64 - slack), to_nearest(w64 + slack)
    return (least + most) / 2, (most - least) / 2


def _after_narrowing(summing: NDArray[np.float64], expected64: NDArray[np.float64], dtype: Any) -> NDArray[np.float64]:
    output = ml_dtypes.finfo(np.dtype(dtype_name(dtype)))
    narrowing = float(output.eps) / 2 * (np.abs(expected64) + summing) + float(output.smallest_subnormal) / 2
    bound: NDArray[np.float64] = summing + narrowing
    return bound
