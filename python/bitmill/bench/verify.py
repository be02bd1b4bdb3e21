"""Checks every element of the products that are about to be timed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import bitmill
from bitmill.accuracy import Reference, runs_tile_kernel
from bitmill.bench.layers import BenchError
from bitmill.bench.settings import Settings

_ELEMENTS_AT_ONCE = 1 << 22  # of a float64 array; a whole layer would take gigabytes


def _product(x: NDArray[Any], weight: bitmill.Weight, schedule: str | None) -> NDArray[Any]:
    """With the workspace that the timer gives, so that the same plan runs."""
    scratch = bitmill.workspace_bytes(weight, len(x), schedule=schedule)
    workspace = bitmill.to_device(np.empty(scratch, np.uint8), weight.device) if scratch else None
    # NaN shows an element that was never written.
    y = bitmill.to_device(np.full((len(x), weight.shape[0]), np.nan, x.dtype), weight.device)
    bitmill.matmul(bitmill.to_device(x, weight.device), weight, out=y, schedule=schedule, workspace=workspace)
    return bitmill.to_numpy(y)


def verify(weight: bitmill.Weight, settings: Settings) -> None:
    """Raises BenchError at the first output that lies too far from the float64 product of the stored values."""
    n, k = weight.shape
    x = np.random.default_rng(0).standard_normal((max(settings.ms), k), np.float32).astype(settings.dtype)
    products = [_product(x[:m], weight, settings.schedule) for m in settings.ms]
    tiles = [runs_tile_kernel(weight, m, settings.dtype, settings.schedule) for m in settings.ms]
    values = bitmill.to_numpy(weight.to("cpu").dequantize())
    x64 = x.astype(np.float64)
    step = max(1, _ELEMENTS_AT_ONCE // max(x.shape))
    for first in range(0, n, step):
        reference = Reference(x64, values[first : first + step].astype(np.float64), settings.dtype)
        expected, bound = reference.expected, reference.bound
        for y, tile in zip(products, tiles, strict=True):
            m = len(y)
            got = y[:, first : first + step].astype(np.float64)
            right = reference.admits(got, tile)
            if not right.all():
                row, col = np.argwhere(~right)[0]
                raise BenchError(
                    f"wrong result for {weight.format}, M={m}, N={n}, K={k} on {weight.device}: "
                    f"y[{row}, {first + col}] is {got[row, col]:.6g}, not {expected[row, col]:.6g} "
                    f"within {bound[row, col]:.2g}; please report this with the output of `bitmill check`"
                )
