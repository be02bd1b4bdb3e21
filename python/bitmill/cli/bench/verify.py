"""Checks every element of the products that are about to be timed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import bitmill
from bitmill._arguments import is_int8, usual_activations
from bitmill.accuracy import Reference, runs_tile_kernel
from bitmill.cli import guarded
from bitmill.cli.bench.settings import Settings
from bitmill.cli.samples import draw_exact

_ELEMENTS_AT_ONCE = 1 << 22  # of a float64 array; a whole layer would take gigabytes


def verify(weight: bitmill.Weight, ms: Sequence[int], settings: Settings) -> None:
    """Raises RuntimeError at the first output that lies too far from the float64 product of the stored values."""
    (n, k), call, dtype = weight.shape, settings.call, settings.dtype
    if call.has_8_bit_x:
        kind = call.activations if call.activations not in (None, "fp8") else usual_activations(weight.format)
        integers = is_int8(kind) or (call.is_scaled and weight.format.startswith("int"))
        group = 128 if kind == "fp8-g128" else k
        sample = draw_exact(weight.format, max(ms), n, k, group, np.random.default_rng(0), integers=integers)
        weight = sample.weight_like(weight)
        x, x64 = sample.x.astype(dtype), sample.quantized
        tiles = [False] * len(ms)  # no weight is rounded, on any route
    else:
        x = np.random.default_rng(0).standard_normal((max(ms), k), np.float32).astype(dtype)
        x64 = x.astype(np.float64)
        tiles = [
            (call.invariant and settings.device.is_gpu) or runs_tile_kernel(weight, m, dtype, settings.schedule)
            for m in ms
        ]
    options: dict[str, Any] = {"schedule": settings.schedule, "fast_accumulation": call.fast_accumulation}
    needs: dict[str, Any] = {"activations": call.activations, "invariant": call.invariant}

    def product(m: int) -> Any:
        if call.is_scaled:
            return guarded.scaled_product(sample, m, dtype, weight.device, **options)
        workspace = guarded.workspace(weight, m, schedule=settings.schedule, **needs)  # the timer's, for the same plan
        return guarded.product(x[:m], weight, workspace=workspace, **options, **needs)

    products = list(map(product, ms))
    values = bitmill.to_numpy(weight.to("cpu").dequantize())
    step = max(1, _ELEMENTS_AT_ONCE // max(x.shape))
    for first in range(0, n, step):
        reference = Reference(x64, values[first : first + step].astype(np.float64), dtype)
        for y, tile in zip(products, tiles, strict=True):
            got = y[:, first : first + step].astype(np.float64)
            if not (right := reference.admits(got, tile)).all():
                row, col = np.argwhere(~right)[0]
                raise RuntimeError(
                    f"wrong result for {weight.format}, M={len(y)}, N={n}, K={k} on {weight.device}: "
                    f"y[{row}, {first + col}] is {got[row, col]:.6g}, not {reference.expected[row, col]:.6g} "
                    f"within {reference.bound[row, col]:.2g}; please report this with the output of `bitmill check`"
                )
