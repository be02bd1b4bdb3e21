"""Layers of FP8, NVFP4, MXFP4 or MXFP6 codes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._codes import cdiv
from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, Shape, blaming, table_shapes
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

E4M3, E8M0 = "float8_e4m3fn", "float8_e8m0fnu"
Block = tuple[int, int] | str  # the rows and columns that share a scale, or "tensor" or "channel"
_SIDE = 128  # of "fp8-block"
_E2M3 = np.r_[np.arange(16) / 8, np.arange(8, 16) / 4, np.arange(8, 16) / 2]
_OTHER_FP8 = {"float8_e5m2": "E5M2", "float8_e4m3fnuz": "E4M3 FNUZ", "float8_e5m2fnuz": "E5M2 FNUZ"}


def scale_dtype_of(scales: Stored) -> str:
    return scales.dtype if scales.dtype in ("float16", "bfloat16") else "float32"


def read_scales(scales: Stored) -> NDArray[Any]:
    """In the type that the weight keeps. Bytes are E8M0 exponents."""
    values = scales.read()
    if scales.dtype in ("uint8", E8M0):
        return values.view(E8M0).astype(np.float32)
    if scales.dtype != "float64":
        return values
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    if (changed := (narrow != values) & ~np.isnan(values)).any():
        raise scales.fault(f"holds {values[changed].flat[0]}, which float32 cannot hold; store the scales as float32")
    return narrow


def spread(table: NDArray[Any], stored: tuple[int, int], wanted: tuple[int, int], shape: Shape) -> NDArray[Any]:
    """A table with a value for each `stored` block of a weight, as one for each finer `wanted` block."""
    table = table.reshape(cdiv(shape[0], stored[0]), cdiv(shape[1], stored[1]))
    for axis in (0, 1):
        if wanted[axis] != stored[axis]:
            table = table.take(np.arange(0, shape[axis], wanted[axis]) // min(stored[axis], shape[axis]), axis)
    return table


def fp8_format(block: Block) -> str:
    if isinstance(block, str):
        return f"fp8-{block}"
    return "fp8-block" if block[0] % _SIDE == block[1] % _SIDE == 0 else f"fp8-g{block[1]}"


def presharded(scales: Stored, ranks: int, mend: str = "") -> CheckpointError:
    return scales.fault(
        f"has shape {list(scales.shape)}, as scales that are pre-sharded for {ranks} tensor-parallel ranks do, which "
        f"is not supported; use a checkpoint whose blocks run over the whole weight{mend}"
    )


def _refuse_presharded(scales: Stored, shape: Shape, block: tuple[int, int]) -> None:
    """Where each rank's part of a weight ends in a short block, there are more scales than the whole weight needs."""
    extra = [axis for axis in (0, 1) if len(scales.shape) == 2 and scales.shape[axis] != cdiv(shape[axis], block[axis])]
    if len(extra) == 1:
        size, side, count = shape[extra[0]], block[extra[0]], scales.shape[extra[0]]
        for ranks in (2, 4, 8, 16, 32, 64):
            # Parts that divide a block look just like smaller blocks.
            if size % ranks == 0 and side % (size // ranks) and ranks * cdiv(size // ranks, side) == count:
                raise presharded(scales, ranks, f", and check that they are {block[0]} x {block[1]}")


def _reciprocals(scales: Stored) -> NDArray[np.float32]:
    """The FP8 formats only multiply, so each divisor becomes the float32 that is nearest to its reciprocal."""
    divisors = read_scales(scales).astype(np.float32)
    with np.errstate(divide="ignore", over="ignore"):
        factors: NDArray[np.float32] = np.reciprocal(divisors.reshape(-1))
    if (lost := ~np.isfinite(factors) | ~np.isfinite(divisors.reshape(-1))).any():
        raise scales.fault(f"holds {divisors.flat[lost.argmax()]}, which is no divisor; quantize the model again")
    return factors


def fp8(module: Module, suffix: str, block: Block, *, divides: bool = False) -> Packing:
    if (weight := module.tensors.get("weight")) and weight.dtype in _OTHER_FP8:
        raise weight.fault(
            f"has type {weight.dtype}, and {_OTHER_FP8[weight.dtype]} weights are not supported; use a checkpoint "
            "whose FP8 is E4M3 (float8_e4m3fn)"
        )
    codes = module.matrix("weight", E4M3)
    n, k = codes.shape
    format = fp8_format(block)
    if isinstance(block, str):
        stored = wanted = (n if block == "tensor" else 1, k)
    else:
        stored, wanted = block, (_SIDE, _SIDE) if format == "fp8-block" else (1, block[1])
        if suffix in module.tensors:
            _refuse_presharded(module.tensors[suffix], (n, k), block)
    rows, cols = cdiv(n, stored[0]), cdiv(k, stored[1])
    shapes = [*table_shapes(rows, cols), (rows, 1, cols, 1)]  # ModelOpt keeps the axes within a block
    if block == "channel" and module.expert:  # FBGEMM transposes an expert's codes, and not always their scales
        shapes.append((1, n))
    scales = module.take(suffix, (*FLOAT_TYPES, E8M0, "uint8"), *shapes)

    def read() -> Weight:
        table = _reciprocals(scales) if divides else read_scales(scales)
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes(format, codes.read(), spread(table, stored, wanted, (n, k)))

    return Packing(format, (n, k), "float32" if divides else scale_dtype_of(scales), read)


def _global_scale(factor: Stored, divides: bool) -> dict[str, Any]:
    """NVFP4's scale for a whole tensor, as an argument of `from_codes`."""
    if divides and factor.dtype == "float64":
        # It can be the reciprocal of a float32 multiplier, which is how save_pretrained keeps one exact.
        divisor = factor.read().reshape(())
        with np.errstate(all="ignore"):
            multiplier = np.float32(1 / divisor)
            if np.isfinite(multiplier) and 1 / np.float64(multiplier) == divisor:
                return {"global_scale": multiplier}
    return {"global_divisor" if divides else "global_scale": read_scales(factor).reshape(())}


def nvfp4(module: Module, codes_suffix: str, global_suffix: str, *, divides: bool, group: int = 16) -> Packing:
    """`group` is a multiple of 16."""
    codes = module.matrix(codes_suffix, "uint8")
    n, k = codes.shape[0], 2 * codes.shape[1]
    scales = module.take("weight_scale", (E4M3, "uint8", *FLOAT_TYPES), *table_shapes(n, cdiv(k, group)))
    factor = module.scalar(global_suffix)

    def read() -> Weight:
        table = spread(scales.read(), (1, group), (1, 16), (n, k))
        with blaming(codes=codes, scales=scales, global_scale=factor, global_divisor=factor):
            return Weight.from_codes("nvfp4", codes.read(), table, packed=True, **_global_scale(factor, divides))

    return Packing("nvfp4", (n, k), E4M3, read)


def mxfp4(module: Module, codes: Stored, suffix: str) -> Packing:
    """`codes` has a row per output, which may be split into blocks."""
    n, k = codes.shape[0], 2 * codes.size // codes.shape[0]
    scales = module.take(suffix, ("uint8", E8M0, *FLOAT_TYPES), *table_shapes(n, cdiv(k, 32)))

    def read() -> Weight:
        pairs = codes.read().view(np.uint8).reshape(n, -1)
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes("mxfp4", pairs, scales.read().reshape(n, -1), packed=True)

    return Packing("mxfp4", (n, k), E8M0, read)


def mxfp6(module: Module) -> Packing:
    """Each E2M3 value is an E4M3 value too, so it is held exactly as FP8."""
    codes = module.matrix("weight_packed", "uint8")
    n, k = codes.shape[0], codes.shape[1] // 3 * 4
    module.take("weight_packed", ("uint8",), (n, k // 4 * 3))
    scales = module.take("weight_scale", ("uint8", E8M0), (n, cdiv(k, 32)))

    def read() -> Weight:
        first, second, third = codes.read().reshape(-1, 3).T  # they hold four fields, the first in the lowest bits
        fields = np.stack([first, first >> 6 | second << 2, second >> 4 | third << 4, third >> 2], -1) & 63
        values = np.r_[_E2M3, -_E2M3].astype(E4M3)[fields.reshape(n, k)]
        with blaming(codes=codes, scales=scales):
            return Weight.from_codes("fp8-g32", values, read_scales(scales))

    return Packing("fp8-g32", (n, k), "float32", read)
