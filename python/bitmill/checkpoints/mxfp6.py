"""compressed-tensors' MXFP6. Each E2M3 value is an E4M3 value too, so it is held exactly as FP8."""

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints import floats
from bitmill.checkpoints.module import Module, Packing, blaming, cdiv
from bitmill.weights import Weight

_E2M3 = np.r_[np.arange(16) / 8, np.arange(8, 16) / 4, np.arange(8, 16) / 2]


def _fields(packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Three bytes of a row hold four fields, the first in the lowest bits."""
    first, second, third = (packed[:, start::3] for start in range(3))
    fields = np.stack([first, first >> 6 | second << 2, second >> 4 | third << 4, third >> 2], -1)
    return (fields & np.uint8(63)).reshape(len(packed), -1)


def weight_of(module: Module) -> Packing:
    codes = module.matrix("weight_packed", "uint8")
    n, k = codes.shape[0], codes.shape[1] // 3 * 4
    module.take("weight_packed", ("uint8",), (n, k // 4 * 3))
    scales = module.take("weight_scale", ("uint8", floats.E8M0), (n, cdiv(k, 32)))

    def read() -> Weight:
        values = np.r_[_E2M3, -_E2M3].astype(floats.E4M3)[_fields(codes.read())]
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes("fp8-g32", values, floats.read_scales(scales))

    return Packing("fp8-g32", (n, k), "float32", read)
