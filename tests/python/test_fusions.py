"""A norm, a gate and a residual as options of `matmul`."""

import copy
import itertools
import re
from functools import partial

import numpy as np
import pytest

import bitmill
from bitmill.cli.fused_sample import activate, draw_fused
from bitmill.cli.samples import VARIANTS, Variant, draw
from support import assert_same_bits, dequantized, normal

N, K = 24, 200
INT4 = Variant("int4-g32-zeros", "float16")


def gated_weight(rng, device, variant=INT4, activation="silu", n=N):
    """A gated weight, and its exact values with the rows in turns."""
    gate, up = (draw(variant, n, K, rng) for _ in range(2))
    values = np.stack([gate.values, up.values], 1).reshape(2 * n, K)
    return bitmill.gated(gate.weight(device), up.weight(device), activation), values


def run(sample, w, put, **options):
    norm = None if sample.gamma is None else (put(sample.gamma), 0.0)
    residual = None if sample.residual is None else put(sample.residual)
    return bitmill.matmul(put(sample.x), w, norm=norm, residual=residual, **options)


def assert_right(y, sample):
    y = bitmill.to_numpy(y)
    assert (y.shape, y.dtype) == (sample.expected.shape, sample.x.dtype)
    assert (np.abs(y.astype(np.float64) - sample.expected) <= sample.bound).all()


def test_all_three_on_every_kind_of_array(framework, rng):
    w, values = gated_weight(rng, framework.device)
    sample = draw_fused(values, 3, "float16", rng)
    y = run(sample, w, framework.array)
    assert isinstance(y, framework.result_type)
    assert_right(y, sample)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("gate", [None, "silu", "gelu", "gelu_tanh"])
def test_every_combination(gate, dtype, device, rng):
    w, values = gated_weight(rng, device, activation=gate or "silu")
    for norm, residual, m in itertools.product((False, True), (False, True), (1, 16, 40)):
        sample = draw_fused(values, m, dtype, rng, norm=norm, gate=gate, residual=residual)
        exact = None if device == "cpu" else "tile=0"
        y = run(sample, w if gate else w.weight, partial(bitmill.to_device, device=device), schedule=exact)
        assert_right(y, sample)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_format_joins_exactly(variant, device, rng):
    w, values = gated_weight(rng, device, variant, n=130)
    assert (w.shape, w.device, w.nbytes) == ((130, K), device, w.weight.nbytes)
    assert w.format == {"fp8-block": "fp8-g128", "fp8-tensor": "fp8-channel"}.get(variant.format, variant.format)
    np.testing.assert_allclose(dequantized(w.weight), values, rtol=2.0**-23)
    sample = draw_fused(values, 2, "bfloat16", rng)
    assert_right(run(sample, w, partial(bitmill.to_device, device=device)), sample)


@pytest.mark.parametrize("bias_shape", [(2 * N,), (2, N)])
def test_real_numbers_with_batch_dimensions_a_bias_and_an_epsilon(bias_shape, rng):
    w, values = gated_weight(rng, "cpu")
    x, gamma, bias, residual = (normal(rng, shape, "float32") for shape in ((2, 3, K), K, bias_shape, (2, 3, N)))
    gamma /= np.linalg.norm(values, axis=1).max()
    products = (x * gamma / np.sqrt((x.astype(np.float64) ** 2).mean(-1, keepdims=True) + 0.5)) @ values.T
    gates, ups = (products[..., side::2] + bias.reshape(2, N)[side] for side in (0, 1))
    y = bitmill.matmul(x, w, bias, norm=(gamma, 0.5), residual=residual)
    np.testing.assert_allclose(y, activate("silu", gates) * ups + residual, atol=1e-5)


@pytest.mark.parametrize("format", ["int4-g16", "int4-g128", "int8-g32", "fp8-channel"])
@pytest.mark.parametrize(("m", "invariant"), [(1, False), (40, False), (1, True), (300, True)])
def test_a_result_that_fits_float16_is_finite_on_every_route(format, m, invariant, device):
    codes = np.ones((16, 128), "float8_e4m3fn" if format == "fp8-channel" else "int8")
    gate, up = (bitmill.Weight.from_codes(format, codes, scale, device=device) for scale in (2.0**-20, 1.0))
    x, residual = (
        bitmill.to_device(np.full(*each, np.float16), device) for each in (((m, 128), 1024), ((m, 16), -49152))
    )
    y = bitmill.matmul(x, bitmill.gated(gate, up), invariant=invariant)
    assert (bitmill.to_numpy(y) == 8704).all()  # silu(1 / 8) * 131072
    x = bitmill.to_device(np.full((m, 128), 640, np.float16), device)
    assert (bitmill.to_numpy(bitmill.matmul(x, up, residual=residual, invariant=invariant)) == 81920 - 49152).all()


def test_the_result_may_replace_the_residual(device, rng):
    w, values = gated_weight(rng, device)
    sample = draw_fused(values, 5, "float16", rng, norm=False)
    stream = bitmill.to_device(sample.residual, device)
    assert bitmill.matmul(bitmill.to_device(sample.x, device), w, out=stream, residual=stream) is stream
    assert_right(stream, sample)


def test_strided_operands(rng):
    w, values = gated_weight(rng, "cpu")
    sample = draw_fused(values, 5, "float16", rng)
    assert_same_bits(run(sample, w, lambda array: np.repeat(array, 2, -1)[..., ::2]), run(sample, w, np.array))


def test_no_tokens(device, rng):
    w, values = gated_weight(rng, device)
    assert run(draw_fused(values, 0, "float16", rng), w, partial(bitmill.to_device, device=device)).shape == (0, N)


def test_a_gated_weight_is_refilled_moved_and_copied(device, rng):
    w, values = gated_weight(rng, "cpu", activation="gelu")
    assert w.to("cpu") is w
    moved = copy.deepcopy(w).to(device)
    address, (gate, up) = moved.weight.data_ptr(), (draw(INT4, N, K, rng) for _ in range(2))
    moved.refill(gate.weight("cpu"), up.weight("cpu"))
    assert (moved.activation, moved.weight.data_ptr()) == ("gelu", address)
    np.testing.assert_allclose(dequantized(moved.weight)[1::2], up.values, rtol=2.0**-23)
    np.testing.assert_allclose(dequantized(w.weight), values, rtol=2.0**-23)


def test_a_workspace_of_the_stated_size_serves_and_a_small_one_is_refused(gpu, rng):
    w, values = gated_weight(rng, gpu)
    put, sample = partial(bitmill.to_device, device=gpu), draw_fused(values, 7, "bfloat16", rng)
    size = bitmill.workspace_bytes(w, 64, norm=True, residual=True)
    assert_right(run(sample, w, put, workspace=put(np.full(size, 0xFF, np.uint8))), sample)
    with pytest.raises(ValueError, match=r"is 16, .* size the workspace with"):
        run(sample, w, put, workspace=put(np.zeros(16, np.uint8)))


def half(*shape):
    return np.ones(shape, np.float16)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"norm": half(K)}, TypeError, "norm is of type ndarray, and no pair; pass (gamma, epsilon)"),
        ({"norm": (half(K), "1e-6")}, TypeError, "norm's epsilon is '1e-6'; pass a number"),
        ({"norm": (half(K), -1)}, ValueError, "norm_epsilon is -1; pass 0 or a positive number"),
        ({"norm": (half(K), float("nan"))}, ValueError, "norm_epsilon is nan"),
        ({"norm": (half(K + 1), 0)}, ValueError, f"norm_gamma has shape [1, {K + 1}]; it must be [1, {K}]"),
        ({"norm": (np.ones(K, np.float32), 0)}, TypeError, "norm's gamma has type float32; pass float16"),
        ({"residual": half(3, 2 * N)}, ValueError, f"residual has shape (3, {2 * N}); pass shape (3, {N})"),
        ({"residual": np.ones((3, N), "bfloat16")}, TypeError, "residual has type bfloat16; pass float16 or float32"),
        ({"residual": 1.0}, TypeError, "residual"),
        ({"bias": half(N)}, ValueError, f"bias has shape ({N},); pass the gate's and then up's"),
        ({"invariant": "yes"}, TypeError, "invariant is 'yes'"),
    ],
)
def test_bad_options_leave_out_as_it_was(options, error, message, rng):
    out = half(3, N)
    with pytest.raises(error, match=re.escape(message)):
        bitmill.matmul(half(3, K), gated_weight(rng, "cpu")[0], out=out, **options)
    assert (out == 1).all()


def test_a_residual_that_partly_overlaps_out_is_refused(rng):
    rows = half(4, N)
    with pytest.raises(ValueError, match="overlaps residual"):
        bitmill.matmul(half(3, K), gated_weight(rng, "cpu")[0], out=rows[1:], residual=rows[:3])


def test_bad_gated_weights():
    w = bitmill.quantize(half(3, 64), "int4-g32")
    with pytest.raises(ValueError, match="activation is 'relu'; pass one of 'silu', 'gelu', 'gelu_tanh'"):
        bitmill.gated(w, w, "relu")
    with pytest.raises(ValueError, match=re.escape("gate has shape (3, 64) and up has shape (2, 64)")):
        bitmill.gated(w, w[:2])
    with pytest.raises(TypeError, match=r"^up "):
        bitmill.gated(w, half(3, 64))
    with pytest.raises(ValueError, match="nvfp4"):
        bitmill.gated(w, bitmill.quantize(half(3, 64), "nvfp4"))
    with pytest.raises(ValueError, match="pass one with a row of up after each of the gate"):
        bitmill.GatedWeight(w)
