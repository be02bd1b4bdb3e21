"""Checks every element of the products that are about to be timed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import bitmill
from bitmill._memory import transposed
from bitmill.accuracy import Reference, runs_tile_kernel
from bitmill.cli.bench.exact import exact_operands
from bitmill.cli.bench.settings import Settings
from bitmill.cli.errors import CommandError

_ELEMENTS_AT_ONCE = 1 << 22  # of a float64 array; a whole layer would take gigabytes


def _unwritten(m: int, weight: bitmill.Weight, dtype: str) -> Any:
    """NaN shows an element that was never written."""
    return bitmill.to_device(np.full((m, weight.shape[0]), np.nan, dtype), weight.device)


def _product(x: NDArray[Any], weight: bitmill.Weight, settings: Settings) -> NDArray[Any]:
    """With the workspace that the timer gives, so that the same plan runs."""
    call = settings.call
    options = {"schedule": settings.schedule, "activations": call.activations, "invariant": call.invariant}
    scratch = bitmill.workspace_bytes(weight, len(x), **options)
    workspace = bitmill.to_device(np.empty(scratch, np.uint8), weight.device) if scratch else None
    y, options["fast_accumulation"] = _unwritten(len(x), weight, settings.dtype), call.fast_accumulation
    bitmill.matmul(bitmill.to_device(x, weight.device), weight, out=y, workspace=workspace, **options)
    return bitmill.to_numpy(y)


def _scaled_products(x: NDArray[Any], weight: bitmill.Weight, settings: Settings) -> Iterator[NDArray[Any]]:
    """x is quantized on the CPU, since the timer leaves that out too."""
    put, unpacked = partial(bitmill.to_device, device=weight.device), weight.to("cpu").unpack()
    b, scale_b = transposed(put(unpacked.codes)), put(np.ascontiguousarray(unpacked.scales.T))
    options: dict[str, Any] = {"schedule": settings.schedule, "fast_accumulation": settings.call.fast_accumulation}
    for m in settings.ms:
        a, scale_a = bitmill.quantize_activations(x[:m], group=128 if weight.format == "fp8-block" else None)
        y = _unwritten(m, weight, settings.dtype)
        bitmill.scaled_mm(put(a), b, put(scale_a), scale_b, settings.dtype, out=y, **options)
        yield bitmill.to_numpy(y)


def verify(weight: bitmill.Weight, settings: Settings) -> None:
    """Raises CommandError at the first output that lies too far from the float64 product of the stored values."""
    (n, k), call = weight.shape, settings.call
    if call.has_fp8:
        weight, x, x64 = exact_operands(weight, max(settings.ms), settings.dtype, call.activations)
        tiles = [False] * len(settings.ms)  # no weight is rounded, on any route
    else:
        x = np.random.default_rng(0).standard_normal((max(settings.ms), k), np.float32).astype(settings.dtype)
        x64 = x.astype(np.float64)
        tiles = [
            (call.invariant and settings.device.is_gpu)
            or runs_tile_kernel(weight, m, settings.dtype, settings.schedule)
            for m in settings.ms
        ]
    if call.is_scaled:
        products = list(_scaled_products(x, weight, settings))
    else:
        products = [_product(x[:m], weight, settings) for m in settings.ms]
    values = bitmill.to_numpy(weight.to("cpu").dequantize())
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
                raise CommandError(
                    f"wrong result for {weight.format}, M={m}, N={n}, K={k} on {weight.device}: "
                    f"y[{row}, {first + col}] is {got[row, col]:.6g}, not {expected[row, col]:.6g} "
                    f"within {bound[row, col]:.2g}; please report this with the output of `bitmill check`"
                )
