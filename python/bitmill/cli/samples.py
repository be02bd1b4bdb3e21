"""Random codes and scales with their exact values, worked out in NumPy and apart from the library."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import read_format
from bitmill._codes import group_shape, scale_shape
from bitmill.weights import Weight

_E2M1 = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])
_E4M3_NAN = 0x7F  # with either sign
_E4M3 = "float8_e4m3fn"
_E4M3_MAX, _INT8_MAX = 448, 127
_SMALL_CODES = np.arange(-2, 3)
_POWERS = np.array([2.0**-6, 2.0**-5, 2.0**-4], np.float32)


@dataclass(frozen=True)
class Variant:
    """A format with the types of its scales and zero points."""

    format: str
    scale_dtype: str = "no"
    fractional_zeros: bool = False

    def __str__(self) -> str:
        return f"{self.format} ({self.scale_dtype} scales{', fractional zeros' if self.fractional_zeros else ''})"


def _integer_variants() -> list[Variant]:
    """Groups that are whole tiles, multiples of 32 or neither, each with all three kinds of zero point."""
    scale_types = ("float16", "bfloat16", "float32")
    zero_kinds = (("", False), ("-zeros", False), ("-zeros", True))
    return [
        Variant(f"{codes}-{group}{suffix}", scale_types[(row + column) % 3], fractional)
        for codes in ("int4", "int8")
        for row, group in enumerate(("g128", "channel", "g32", "g16", "g40"))
        for column, (suffix, fractional) in enumerate(zero_kinds)
    ]


VARIANTS = (
    *_integer_variants(),
    # These formats have kernels for each type of scale, and the other types are among those above.
    Variant("int4-g32", "float16"),
    Variant("int4-g32", "bfloat16"),
    Variant("int4-g32-zeros", "bfloat16"),
    Variant("int4-g32-zeros", "float32"),
    Variant("int4-g128", "bfloat16"),
    Variant("int4-g128-zeros", "float16"),
    Variant("fp8-tensor", "float32"),
    Variant("fp8-channel", "bfloat16"),
    Variant("fp8-g128", "float32"),
    Variant("fp8-g32", "float16"),
    Variant("fp8-g16", "bfloat16"),
    Variant("fp8-block", "float32"),
    Variant("nvfp4", "float8_e4m3fn"),
    Variant("mxfp4", "float8_e8m0fnu"),
)
DENSE_VARIANTS = (Variant("bf16"), Variant("fp16"))


@dataclass(frozen=True)
class Sample:
    format: str
    codes: NDArray[Any]  # one a byte, or a dense weight's values
    scales: Any
    zeros: NDArray[Any] | None
    global_scale: NDArray[np.float32] | None
    values: NDArray[np.float64]

    def weight(self, device: str) -> Weight:
        parts = self.codes, self.scales, self.zeros
        return Weight.from_codes(self.format, *parts, global_scale=self.global_scale, packed=False, device=device)


def spread(table: NDArray[Any], format: str, n: int, k: int) -> NDArray[np.float64]:
    """Scales or zero points, repeated to one per weight."""
    rows, cols = group_shape(format, n, k)
    return table.astype(np.float64)[np.ix_(np.arange(n) // rows, np.arange(k) // cols)]


def _random_scales(rng: np.random.Generator, variant: Variant, shape: tuple[int, int]) -> NDArray[Any]:
    """Scales that keep the weights near 1, and so the products well inside float16."""
    if variant.format == "mxfp4":
        return rng.integers(121, 128, shape, np.uint8).view(variant.scale_dtype)
    if variant.format == "nvfp4":
        return rng.integers(0, _E4M3_NAN, shape, np.uint8).view(variant.scale_dtype)
    size = 1 / 8 if variant.format.startswith("int4") else 1 / 128
    return np.asarray(size * rng.uniform(0.25, 1, shape) * rng.choice([-1, 1], shape), variant.scale_dtype)


def draw(variant: Variant, n: int, k: int, rng: np.random.Generator) -> Sample:
    format = variant.format
    if dtype := read_format(format).dense_dtype:
        dense = rng.standard_normal((n, k)).astype(dtype)
        return Sample(format, dense, None, None, None, dense.astype(np.float64))
    shape = scale_shape(format, n, k)
    levels = 256 if format.startswith(("int8", "fp8")) else 16
    codes = rng.integers(0, levels, (n, k), np.uint8)
    scales = _random_scales(rng, variant, shape)
    zeros: NDArray[Any] | None = None
    if format.endswith("-zeros"):
        zero_dtype = variant.scale_dtype if variant.fractional_zeros else "uint8"
        zeros = rng.uniform(0, levels - 0.01, shape).astype(zero_dtype)

    if format.startswith("int"):
        values = codes.astype(np.float64) - (levels // 2 if zeros is None else spread(zeros, format, n, k))
    elif format.startswith("fp8"):
        codes[(codes & _E4M3_NAN) == _E4M3_NAN] = 0
        values = codes.view(_E4M3).astype(np.float64)
    else:
        values = _E2M1[codes]
    values *= spread(scales, format, n, k)

    global_scale = None
    if format == "nvfp4":
        global_scale = (rng.uniform(0.5, 1, (n, 1)) / 448).astype(np.float32)
        values *= global_scale
    return Sample(format, codes, scales, zeros, global_scale, values)


@dataclass(frozen=True)
class ExactSample:
    """Operands whose product FP8 tensor cores keep exact, though they keep only 13 bits of a sum.

    On ordinary values the bound on their error would hide real faults. Small whole codes under scales that are powers
    of two lose nothing.
    """

    codes: NDArray[Any]  # the weight's
    scales: NDArray[np.float32]
    x_codes: NDArray[Any]
    x_scales: NDArray[np.float32]
    quantized: NDArray[np.float64]  # x's codes times their scales
    x: NDArray[np.float64]  # a little off those, so that only quantizing gives the right result

    def weight_like(self, like: Weight) -> Weight:
        """With its types of scales and zero points, so that the same kernels run."""
        read, codes, zeros = read_format(like.format), self.codes, None
        if read.is_integer:
            codes = codes.view(np.uint8) + np.uint8(middle := 2 ** (read.bits - 1))
            zeros = np.full(self.scales.shape, middle, like.zero_dtype) if read.has_zeros else None
        if read.is_fp4:  # which has 1 and 2 as the codes 2 and 4
            codes = np.abs(codes).view(np.uint8) * np.uint8(2) + (codes < 0) * np.uint8(8)
        factor = np.ones((1, 1), np.float32) if read.has_global_scale else None
        scales = self.scales.astype(like.scale_dtype)
        return Weight.from_codes(like.format, codes, scales, zeros, global_scale=factor, device=like.device)


def draw_exact(
    format: str, m: int, n: int, k: int, group: int, rng: np.random.Generator, *, integers: bool = False
) -> ExactSample:
    """x has a scale for each `group` columns, and codes of INT8 or else of E4M3."""
    read = read_format(format)
    codes = _SMALL_CODES.astype(_E4M3 if read.is_fp8 else "int8")[rng.integers(0, len(_SMALL_CODES), (n, k), np.uint8)]
    x_codes = rng.choice(_SMALL_CODES, (m, k)).astype(np.float64)
    x = x_codes * (1 + 2.0**-5)
    x[:, ::group] = x_codes[:, ::group] = _INT8_MAX if integers else _E4M3_MAX  # which settles each scale
    scales, x_scales = rng.choice(_POWERS, scale_shape(format, n, k)), rng.choice(_POWERS, (m, -(-k // group)))
    if read.is_fp4:  # whose scales go into the codes, and would make the sums longer
        scales[:] = scales[:, :1]
    factors = x_scales.repeat(group, 1)[:, :k]
    return ExactSample(
        codes, scales, x_codes.astype("int8" if integers else _E4M3), x_scales, x_codes * factors, x * factors
    )
