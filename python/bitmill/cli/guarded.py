"""Products from and to NumPy, for checks. Results and workspaces start as NaN, which shows what was never written."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._memory import transposed
from bitmill.arrays import to_device, to_numpy
from bitmill.cli.samples import ExactSample
from bitmill.gating import GatedWeight
from bitmill.products import matmul, workspace_bytes
from bitmill.w8a8 import scaled_mm
from bitmill.weights import Weight


def workspace(w: Weight, m: int, **options: Any) -> Any:
    size = workspace_bytes(w, m, **options)
    return to_device(np.full(size, 0xFF, np.uint8), w.device) if size else None


def product(x: NDArray[Any], w: Weight | GatedWeight, bias: Any = None, **options: Any) -> NDArray[Any]:
    put = partial(to_device, device=w.device)
    out = put(np.full((len(x), w.shape[0]), np.nan, x.dtype))
    return to_numpy(matmul(put(x), w, None if bias is None else put(bias), out, **options))


def scaled_product(
    sample: ExactSample, m: int, dtype: str, device: str, bias: Any = None, **options: Any
) -> NDArray[Any]:
    """Of the sample's first `m` tokens."""
    put = partial(to_device, device=device)
    out = put(np.full((m, len(sample.codes)), np.nan, dtype))
    operands = put(sample.x_codes[:m]), transposed(put(sample.codes)), put(sample.x_scales[:m]), put(sample.scales.T)
    return to_numpy(scaled_mm(*operands, dtype, None if bias is None else put(bias), out=out, **options))
