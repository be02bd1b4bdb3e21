"""Operands for checking a product with FP8 activations.

FP8 tensor cores keep 13 bits of a sum, so on ordinary values the bound on their error would hide real faults. Sums of
small whole codes under scales that are powers of two lose nothing.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import Activations
from bitmill._codes import scale_shape
from bitmill.weights import Weight

_CODES = np.arange(-2, 3)
_LARGEST_CODE = 448
_GROUP = 128
_POWERS = np.array([2.0**-6, 2.0**-5, 2.0**-4], np.float32)


def exact_operands(
    like: Weight, m: int, dtype: str, activations: Activations
) -> tuple[Weight, NDArray[Any], NDArray[np.float64]]:
    """A weight that runs the same kernels as `like`, an x, and the values that x has once it is quantized."""
    (n, k), rng = like.shape, np.random.default_rng(0)
    codes = _CODES.astype("float8_e4m3fn")[rng.integers(0, len(_CODES), (n, k), np.uint8)]
    scales = rng.choice(_POWERS, scale_shape(like.format, n, k)).astype(like.scale_dtype)
    weight = Weight.from_codes(like.format, codes, scales, device=like.device)

    by_token = activations == "fp8-token" or (
        activations != "fp8-g128" and like.format in ("fp8-tensor", "fp8-channel")
    )
    group = k if by_token else _GROUP
    rounded = rng.choice(_CODES, (m, k)).astype(np.float64)
    x = rounded * (1 + 2.0**-5)  # a little off, which only quantizing mends
    x[:, ::group] = rounded[:, ::group] = _LARGEST_CODE  # which settles each scale
    factors = rng.choice(_POWERS, (m, -(-k // group))).repeat(group, 1)[:, :k]
    return weight, (x * factors).astype(dtype), rounded * factors
