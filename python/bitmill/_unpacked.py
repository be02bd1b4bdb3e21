"""A weight's codes and scales as NumPy arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill import _core
from bitmill._arguments import read_format
from bitmill._codes import scale_shape
from bitmill._kinds import NUMPY


@dataclass(frozen=True, eq=False)
class Unpacked:
    """The arguments of `Weight.from_codes` that make the same weight again, in this and every later release."""

    format: str
    codes: NDArray[Any]  # uint8, or a dense weight's values
    scales: Any  # an array, or None for a dense weight
    zeros: NDArray[Any] | None
    global_scale: NDArray[np.float32] | None
    global_divisor: NDArray[np.float32] | None
    columns: NDArray[np.int32] | None
    k: int  # of the codes, which for a gathered weight includes its padding
    packed: bool


def unpack(weight: _core.Weight, stream: int) -> Unpacked:
    spec = weight.spec
    format, n, k = spec.format, spec.n, spec.gathered_k or spec.k
    known = read_format(format)
    packed = known.bits == 4
    codes = np.empty((n, (k + 1) // 2 if packed else k), known.dense_dtype or "uint8")
    types = spec.scale_dtype, spec.zero_dtype
    scales, zeros = (np.empty(scale_shape(format, n, k), dtype) if dtype else None for dtype in types)
    multiplier, divisor = (np.empty((n, 1), np.float32) if known.has_global_scale else None for _ in range(2))
    columns = np.empty(k, np.int32) if spec.gathered_k else None

    arrays: dict[str, Any] = {"codes": codes, "scales": scales, "zeros": zeros, "columns": columns}
    arrays |= {"global_scale": multiplier, "global_divisor": divisor}
    views = {name: NUMPY.view(array, name, 0) for name, array in arrays.items() if array is not None}
    weight.unpack(views, packed, stream)
    if divisor is not None and (divisor == 1).all():
        divisor = None
    elif multiplier is not None and (multiplier == 1).all():
        multiplier = None
    return Unpacked(format, codes, scales, zeros, multiplier, divisor, columns, k, packed)
