"""Random inputs for a product with fusions, and its result, worked out in NumPy and apart from the library."""

import math
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from bitmill.accuracy import error_bound
from bitmill.gating import GateActivation

_STEEPEST = 1.13  # no activation has a greater slope
_FUNCTION_ERROR = 2.0**-18  # relative to its argument


@dataclass(frozen=True)
class FusedSample:
    x: NDArray[Any]
    gamma: NDArray[Any] | None  # with an epsilon of 0
    residual: NDArray[Any] | None
    expected: NDArray[np.float64]
    bound: NDArray[np.float64]


def activate(gate: GateActivation, x: NDArray[np.float64]) -> NDArray[np.float64]:
    if gate == "silu":
        share = np.tanh(x / 2)
    elif gate == "gelu":
        share = np.vectorize(math.erf, otypes=[float])(x / math.sqrt(2))
    else:
        share = np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))
    return np.asarray(x * (1 + share) / 2)


def draw_fused(
    values: NDArray[np.float64],
    m: int,
    dtype: str,
    rng: np.random.Generator,
    *,
    norm: bool = True,
    gate: GateActivation | None = "silu",
    residual: bool = True,
) -> FusedSample:
    """For a weight with these exact values, whose rows alternate if there is a gate, on a kernel that rounds none.

    A token is a power of two times signs, and gamma has powers of two, so that normalizing is exact in any type.
    """
    signs = rng.choice([-1.0, 1.0], (m, values.shape[1]))
    unit = 2.0 ** -math.ceil(math.log2(np.linalg.norm(values, axis=1).max()))  # keeps the gates near 1
    gamma = unit * rng.choice([0.5, 1, -1, 2], values.shape[1])
    normalized = signs * gamma
    expected = normalized @ values.T
    bound = error_bound(normalized, values, expected, "float32")
    if gate is not None:
        gates, ups = expected[:, ::2], expected[:, 1::2]
        factor, factor_bound = activate(gate, gates), _STEEPEST * bound[:, ::2] + _FUNCTION_ERROR * np.abs(gates)
        expected, bound = factor * ups, factor_bound * (np.abs(ups) + bound[:, 1::2]) + np.abs(factor) * bound[:, 1::2]
    added = rng.standard_normal(expected.shape).astype(dtype) if residual else None
    if added is not None:
        expected, bound = expected + added.astype(np.float64), bound + 2.0**-22 * np.abs(expected)
    output = ml_dtypes.finfo(np.dtype(dtype))
    bound = bound + float(output.eps) / 2 * (np.abs(expected) + bound) + float(output.smallest_subnormal)
    x = signs * 2.0 ** rng.integers(-3, 4, (m, 1)) if norm else normalized
    return FusedSample(x.astype(dtype), gamma.astype(dtype) if norm else None, added, expected, bound)
