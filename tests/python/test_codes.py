import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitmill import Weight, _core
from bitmill.cli.samples import VARIANTS, Variant, draw
from support import assert_same_bits, dequantized

FOUR_BIT = [variant for variant in VARIANTS if "4" in variant.format.partition("-")[0]]


def two_a_byte(codes):
    even = np.pad(codes, ((0, 0), (0, codes.shape[1] % 2)))
    return even[:, 0::2] | even[:, 1::2] << 4


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_values_and_scale_types_are_kept(variant, device, rng):
    sample = draw(variant, 131, 300, rng)
    w = sample.weight(device)
    assert w.scale_dtype == variant.scale_dtype
    np.testing.assert_allclose(dequantized(w), sample.values, rtol=1.001 * 2.0**-24)


@pytest.mark.parametrize("variant", [Variant("int4-g32-zeros", "bfloat16"), Variant("fp8-g32", "float32")], ids=str)
def test_codes_of_any_kind(framework, variant, rng):
    sample = draw(variant, 9, 100, rng)
    parts = [framework.array(part) for part in (sample.codes, sample.scales, sample.zeros) if part is not None]
    w = Weight.from_codes(sample.format, *parts)
    assert w.device == framework.device
    assert_same_bits(w.dequantize(), sample.weight("cpu").dequantize())


@given(variant=st.sampled_from(FOUR_BIT), n=st.integers(1, 40), k=st.integers(1, 300), packed=st.booleans())
def test_two_codes_a_byte_are_never_guessed_wrongly(variant, n, k, packed):
    sample = draw(variant, n, k, np.random.default_rng(k))
    expected = sample.weight("cpu").dequantize()

    def load(**options):
        codes = two_a_byte(sample.codes) if packed else sample.codes
        parts = codes, sample.scales, sample.zeros
        return Weight.from_codes(sample.format, *parts, global_scale=sample.global_scale, **options).dequantize()

    assert_same_bits(load(k=k), expected)
    if packed and k % 2:
        return
    assert_same_bits(load(packed=packed), expected)
    if sample.scales.shape[1] > 1:
        assert_same_bits(load(), expected)
    elif variant.format.startswith("int4-channel"):
        with pytest.raises(ValueError, match="packed=False or packed=True"):
            load()


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_format_names_take_any_case(variant, rng):
    sample = draw(variant, 3, 300, rng)
    shouted = dataclasses.replace(sample, format=sample.format.upper())
    assert_same_bits(shouted.weight("cpu").dequantize(), sample.weight("cpu").dequantize())


def test_refills_read_nothing_before_their_stream_is_done(monkeypatch):
    codes, scales, dense = np.ones((2, 32), np.int8), np.zeros((2, 1), np.float64), np.zeros((2, 32), np.float32)
    w = Weight.from_codes("int4-g32", codes, 1.0)

    def synchronize(_device, stream):
        if stream == 7:
            scales[:], dense[:] = 2, 8

    monkeypatch.setattr(_core, "synchronize", synchronize)
    # Both sources are copied on their way to the library: one for its type, the other for its strides.
    w.refill_codes(codes, scales, stream=7)
    assert (dequantized(w) == 2).all()
    dense[:] = 0
    w.refill(dense[::-1], stream=7)
    assert (dequantized(w) == 8).all()


def test_signed_codes_take_signed_zeros():
    codes = np.arange(-8, 8, dtype=np.int8)[None]
    np.testing.assert_array_equal(dequantized(Weight.from_codes("int4-g16", codes, 2.0)), 2.0 * codes)
    for zeros in (-3, np.array([-3], np.int8), np.array([[-3]], np.int32), -3.0):
        w = Weight.from_codes("int4-g16-zeros", codes, 2.0, zeros)
        np.testing.assert_array_equal(dequantized(w), 2.0 * (codes + 3))


@pytest.mark.parametrize(
    ("scale_dtype", "zero_dtype", "stored"),
    [
        ("float16", "float16", ("float16", "float16")),
        ("float16", "bfloat16", ("float32", "float32")),
        ("float32", "float16", ("float32", "float32")),
        ("bfloat16", "float64", ("float32", "float32")),
        ("bfloat16", "int64", ("bfloat16", "uint8")),
    ],
)
def test_float_zero_points_are_fractional(scale_dtype, zero_dtype, stored):
    zeros = np.array([7.25]).astype(zero_dtype)
    w = Weight.from_codes("int8-channel-zeros", np.full((1, 4), 9, np.uint8), np.array([0.5], scale_dtype), zeros)
    assert (w.scale_dtype, w.zero_dtype) == stored
    assert (dequantized(w) == 0.5 * (9 - float(zeros[0]))).all()


@pytest.mark.parametrize("scale", [0.5, np.float32(0.5), np.array(0.5), np.array([0.5]), np.array([[0.5]], "bfloat16")])
def test_one_scale_in_any_shape(scale):
    w = Weight.from_codes("fp8-tensor", np.full((3, 5), 4, "float8_e4m3fn"), scale)
    assert (dequantized(w) == 2).all()


def test_a_square_layer_is_not_transposed():
    scales = np.arange(1, 17, dtype=np.float16)
    w = Weight.from_codes("int8-channel", np.ones((16, 16), np.int8), scales)
    np.testing.assert_array_equal(dequantized(w), np.repeat(scales[:, None], 16, axis=1))
    with pytest.raises(ValueError, match=r"pass shape \(16, 1\)"):
        Weight.from_codes("int8-channel", np.ones((16, 16), np.int8), scales[None])


def test_global_scales_and_divisors():
    sixes, scales = np.full((2, 32), 7, np.uint8), np.ones((2, 2), "float8_e4m3fn")
    per_row = Weight.from_codes("nvfp4", sixes, scales, global_divisor=np.array([1024, 2048]))
    np.testing.assert_array_equal(dequantized(per_row)[:, 0], [6 / 1024, 6 / 2048])
    assert (dequantized(Weight.from_codes("nvfp4", sixes, scales.view(np.uint8), global_scale=0.25)) == 1.5).all()


def test_refill_from_codes(device, rng):
    variant = Variant("int4-channel-zeros", "float16")
    first, second = draw(variant, 9, 33, rng), draw(variant, 9, 33, rng)
    w = first.weight(device)
    w.refill_codes(two_a_byte(second.codes), second.scales, second.zeros)
    assert_same_bits(w.dequantize(), second.weight("cpu").dequantize())
    with pytest.raises(ValueError, match="scales"):
        w.refill_codes(first.codes, np.full((9, 1), 0.1, np.float32), first.zeros)
    assert_same_bits(w.dequantize(), second.weight("cpu").dequantize())


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"format": "int4-g0"}, ValueError, "int4-g0"),
        ({"codes": np.zeros((4, 64), np.int32)}, TypeError, "codes has type int32"),
        ({"codes": np.zeros(64, np.uint8)}, ValueError, "codes has shape"),
        ({"codes": np.full((4, 64), 16, np.uint8)}, ValueError, "16"),
        ({"codes": np.zeros((4, 64), np.int8), "packed": True}, ValueError, "packed is True"),
        ({"k": 64.0}, TypeError, "k is 64.0"),
        ({"scales": 10**30}, ValueError, "scales is 1000"),
        ({"k": 50}, ValueError, "K is 50"),
        ({"scales": [1.0]}, TypeError, "scales is of type list"),
        ({"scales": np.ones((4, 3), np.float16)}, ValueError, r"scales has shape \(4, 3\)"),
        ({"scales": np.full((4, 2), 0.1)}, ValueError, "float32 cannot hold"),
        ({"scales": np.full((4, 2), np.nan)}, ValueError, "(?i)nan"),
        ({"zeros": 8}, ValueError, "zeros"),
        ({"format": "int4-g32-zeros"}, ValueError, "zeros"),
        ({"format": "int4-g32-zeros", "zeros": 300}, ValueError, "zeros holds 300"),
        ({"format": "int4-g32-zeros", "zeros": np.zeros(3, np.uint8)}, ValueError, "zeros has shape"),
        ({"global_scale": 2.0}, ValueError, "global_scale"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    good = {"format": "int4-g32", "codes": np.zeros((4, 64), np.uint8), "scales": np.ones((4, 2), np.float16)}
    with pytest.raises(error, match=message):
        Weight.from_codes(**{**good, **arguments})
