"""Checks every element of the products that are about to be timed."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import bitmill
from bitmill._memory import transposed
from bitmill.accuracy import Reference, runs_tile_kernel
from bitmill.cli.bench.settings import Settings
from bitmill.cli.errors import CommandError
from bitmill.cli.samples import ExactSample, draw_exact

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


def _scaled_product(sample: ExactSample, m: int, weight: bitmill.Weight, settings: Settings) -> NDArray[Any]:
    put, y = partial(bitmill.to_device, device=weight.device), _unwritten(m, weight, settings.dtype)
    operands = put(sample.x_codes[:m]), transposed(put(sample.codes)), put(sample.x_scales[:m]), put(sample.scales.T)
    fast = settings.call.fast_accumulation
    bitmill.scaled_mm(*operands, settings.dtype, out=y, schedule=settings.schedule, fast_accumulation=fast)
    return bitmill.to_numpy(y)


def verify(weight: bitmill.Weight, settings: Settings) -> None:
    """Raises CommandError at the first output that lies too far from the float64 product of the stored values."""
    (n, k), call = weight.shape, settings.call
    if call.has_fp8:
        has_groups = weight.format not in ("fp8-tensor", "fp8-channel") and call.activations != "fp8-token"
        group = 128 if has_groups or call.activations == "fp8-g128" else k
        sample = draw_exact(weight.format, max(settings.ms), n, k, group, np.random.default_rng(0))
        scales = sample.scales.astype(weight.scale_dtype)  # so that the same kernels run
        weight = bitmill.Weight.from_codes(weight.format, sample.codes, scales, device=weight.device)
        x, x64 = sample.x.astype(settings.dtype), sample.quantized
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
        products = [_scaled_product(sample, m, weight, settings) for m in settings.ms]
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
