"""INT8 activations, and FP8 ones on 4-bit weights."""

import numpy as np
import pytest

import bitmill
from bitmill._memory import transposed
from bitmill.cli.samples import draw_exact
from support import assert_same_bits, normal

# (M, N, K) of vLLM's tests of cutlass_scaled_mm.
VLLM_SHAPES = [
    *((1, 256, 128), (1, 16384, 1024), (1, 24576, 496), (16, 256, 496), (16, 16384, 128), (16, 24576, 4096)),
    *((32, 8192, 4096), (32, 16384, 4096), (33, 1024, 1024), (33, 8192, 128), (64, 2048, 496), (64, 16384, 1024)),
    *((100, 8192, 496), (128, 32768, 4096), (256, 4096, 4096), (512, 256, 1024), (512, 8192, 4096)),
    *((512, 16384, 128), (512, 24576, 128), (32, 3420, 1280), (32, 1280, 6840), (16, 100, 200), (33, 255, 513)),
]
MOST_CPU_WEIGHTS = 1 << 22


@pytest.mark.parametrize(("m", "n", "k"), VLLM_SHAPES)
def test_vllms_shapes_with_zero_points(device, rng, m, n, k):
    if device == "cpu":
        n = min(n, MOST_CPU_WEIGHTS // k // (1 + m // 64))
    a, w = (rng.integers(-128, 128, (rows, k), np.int8) for rows in (m, n))
    scale_a, scale_b = ((2.0 ** rng.integers(-9, -6, count)).astype(np.float32) for count in (m, n))
    azp, sums = rng.integers(-20, 20, m, np.int32), w.sum(1, np.int32)
    a_, b, scale_a_, scale_b_, azp_, sums_ = (
        bitmill.to_device(np.ascontiguousarray(each), device) for each in (a, w, scale_a, scale_b, azp, sums)
    )
    b = transposed(b)
    exact = a.astype(np.float64) @ w.T.astype(np.float64)
    for options, expected in (({}, exact), ({"azp": azp_, "azp_adj": sums_}, exact - np.outer(azp, sums))):
        y = bitmill.to_numpy(bitmill.scaled_mm(a_, b, scale_a_, scale_b_, "float32", **options))
        np.testing.assert_allclose(y / np.outer(scale_a, scale_b), expected, rtol=2**-21, atol=1)


def test_the_quantizer_gives_int8(device, rng):
    x = normal(rng, (5, 300))
    codes, scales = map(bitmill.to_numpy, bitmill.quantize_activations(bitmill.to_device(x, device), out_dtype="int8"))
    expected = np.abs(x.astype(np.float32)).max(1, keepdims=True) / np.float32(127)
    assert_same_bits(scales, expected)
    assert_same_bits(codes, np.rint(x.astype(np.float32) * (np.float32(1) / expected)).astype(np.int8))


@pytest.mark.parametrize("m", [1, 300])
@pytest.mark.parametrize(
    ("format", "activations"),
    [
        *((format, "fp8") for format in ("int4-g128", "int4-g32-zeros", "mxfp4", "nvfp4")),
        *((format, "int8-token") for format in ("int4-g128-zeros", "int8-channel", "int8-g64")),
    ],
)
def test_matmul_quantizes_each_token(device, rng, format, activations, m):
    n, k = 136, 384
    sample = draw_exact(format, m, n, k, k, rng, integers=activations != "fp8")
    w = sample.weight_like(bitmill.quantize(normal(rng, (n, k)), format, device=device))
    expected = sample.quantized @ bitmill.to_numpy(w.dequantize()).astype(np.float64).T
    y = bitmill.matmul(bitmill.to_device(sample.x.astype("bfloat16"), device), w, activations=activations)
    np.testing.assert_array_equal(bitmill.to_numpy(y), expected.astype("bfloat16"))


@pytest.mark.parametrize(("format", "activations"), [("nvfp4", "int8"), ("fp8-channel", "int8"), ("int8-g128", "fp8")])
def test_a_weight_of_another_kind_is_refused(rng, format, activations):
    w = bitmill.quantize(normal(rng, (8, 128)), format)
    with pytest.raises(ValueError, match=f"asks for {activations.upper()}, and the weight is {format}"):
        bitmill.matmul(normal(rng, (2, 128)), w, activations=activations)
