import copy
import gc
import weakref

import numpy as np
import pytest

import bitmill
from bitmill import Weight, matmul, quantize, weight_bytes
from support import assert_product, assert_same_bits, dequantized, normal

# The root-mean-square error of rounding unit Gaussians, with a margin.
ROUNDING_ERRORS = {
    "int4-g32": 0.12,
    "int4-g128-zeros": 0.13,
    "int4-channel": 0.16,
    "int8-g128": 0.01,
    "int8-channel-zeros": 0.01,
    "fp8-tensor": 0.035,
    "fp8-channel": 0.035,
    "fp8-g128": 0.035,
    "fp8-block": 0.035,
    "nvfp4": 0.12,
    "mxfp4": 0.14,
}


@pytest.mark.parametrize("format", ROUNDING_ERRORS)
def test_quantize_stays_near_the_dense_values(format, device, rng):
    dense = normal(rng, (130, 300), "float32")
    w = quantize(dense, format, device=device)
    assert (w.shape, w.format, w.device) == ((130, 300), format, device)
    assert w.nbytes == weight_bytes(130, 300, format)
    assert np.sqrt(np.mean((dequantized(w) - dense) ** 2)) < ROUNDING_ERRORS[format]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_a_weight_lives_with_its_source(framework, dtype, rng):
    dense = normal(rng, (20, 70), dtype)
    w = quantize(framework.array(dense), "int4-g32")
    assert w.device == framework.device
    assert isinstance(w.dequantize(), framework.result_type)
    assert_same_bits(w.dequantize(), quantize(dense, "int4-g32").dequantize())


def test_strides_of_the_source_change_nothing(rng):
    dense = normal(rng, (70, 40))
    for view in (dense.T, dense[::-1, ::2]):
        assert_same_bits(quantize(view, "nvfp4").dequantize(), quantize(view.copy(), "nvfp4").dequantize())


@pytest.mark.parametrize(
    ("format", "dtype", "options", "stored"),
    [
        ("int4-g32", "float16", {}, ("float16", None)),
        ("int4-g32", "float32", {}, ("bfloat16", None)),
        ("int8-channel-zeros", "bfloat16", {}, ("bfloat16", "uint8")),
        ("int4-g32", "float16", {"scale_dtype": np.float32}, ("float32", None)),
        ("int4-g32-zeros", "float32", {"zero_dtype": "float16"}, ("float16", "float16")),
        ("INT4-G32", "float16", {}, ("float16", None)),
        ("INT4-g32-ZEROS", "float32", {"zero_dtype": "fp16"}, ("float16", "float16")),
        ("fp8-channel", "float16", {}, ("float32", None)),
        ("nvfp4", "float16", {}, ("float8_e4m3fn", None)),
    ],
)
def test_the_types_of_scales_and_zeros(format, dtype, options, stored, rng):
    w = quantize(normal(rng, (4, 64), dtype), format, **options)
    assert (w.scale_dtype, w.zero_dtype) == stored
    assert w.nbytes == weight_bytes(4, 64, format, **options)


def test_to_copies_exactly(device, rng):
    w = quantize(normal(rng, (33, 200)), "int4-g32-zeros")
    moved = w.to(device)
    assert moved.to(device) is moved
    assert (moved.device, moved.scale_dtype, moved.nbytes) == (device, "float16", w.nbytes)
    assert_same_bits(moved.dequantize(), w.dequantize())
    assert isinstance(moved.to("cpu").dequantize(), np.ndarray)
    assert_same_bits(moved.to("cpu").dequantize(), w.dequantize())


def test_devices_in_other_spellings(rng):
    w = quantize(normal(rng, (4, 32)), "nvfp4")
    assert w.to("cpu:0") is w.to("CPU") is w
    with pytest.raises(RuntimeError, match="; "):
        w.to(np.int64(63))


def test_a_deep_copy_has_its_own_memory(framework, rng):
    w = quantize(framework.array(normal(rng, (4, 32))), "nvfp4")
    before, twin = dequantized(w), copy.deepcopy(w)
    w.refill(normal(rng, (4, 32)))
    assert twin.device == w.device
    assert isinstance(twin.dequantize(), framework.result_type)
    assert_same_bits(twin.dequantize(), before)


def test_a_weight_fits_a_buffer_of_the_stated_size(framework, rng):
    dense, x = normal(rng, (33, 200)), normal(rng, (2, 200))
    size = weight_bytes(33, 200, "int4-g32")
    buffer = framework.empty_bytes(size)
    for w in (
        quantize(dense, "int4-g32", buffer=buffer),
        quantize(dense, "int4-g32").to(framework.device, buffer=buffer),
    ):
        assert w.device == framework.device
        assert (bitmill.to_numpy(buffer) != 0xFF).any()
        assert_product(matmul(framework.array(x), w), x, dequantized(quantize(dense, "int4-g32")))
    with pytest.raises(ValueError, match=str(size)):
        quantize(dense, "int4-g32", buffer=framework.empty_bytes(size - 1))


def test_a_weight_keeps_its_buffer_alive_and_no_longer(rng):
    buffer = np.empty(weight_bytes(8, 64, "mxfp4"), np.uint8)
    w = quantize(normal(rng, (8, 64)), "mxfp4", buffer=buffer)
    assert w.data_ptr() == buffer.ctypes.data
    alive = weakref.ref(buffer)
    del buffer
    gc.collect()
    assert alive() is not None
    del w
    assert alive() is None


@pytest.mark.parametrize(
    ("buffer", "message"),
    [
        (np.empty(0, np.uint8), "buffer is empty"),
        (np.empty(1 << 16, np.uint8)[::2], "contiguous"),
        (np.empty(1 << 16, np.uint8)[1:], "aligned"),
        (np.frombuffer(bytes(1 << 16), np.uint8), "cannot be written"),
    ],
)
def test_bad_buffers_are_refused(buffer, message, rng):
    with pytest.raises(ValueError, match=message):
        quantize(normal(rng, (8, 64)), "mxfp4", buffer=buffer)


def test_refill_keeps_the_address(framework, rng):
    first, second = normal(rng, (20, 70)), normal(rng, (20, 70))
    w = quantize(framework.array(first), "int4-g32")
    address = w.data_ptr()
    w.refill(framework.array(second))
    assert_same_bits(w.dequantize(), quantize(second, "int4-g32").dequantize())
    w.refill(quantize(first, "int4-g32"))
    assert_same_bits(w.dequantize(), quantize(first, "int4-g32").dequantize())
    assert w.data_ptr() == address


def test_a_failed_refill_keeps_the_old_values(device, rng):
    w = quantize(normal(rng, (20, 70)), "int4-g32", device=device)
    before = dequantized(w)
    with_nan = normal(rng, (20, 70))
    with_nan[-1, -1] = np.nan
    for bad in (with_nan, normal(rng, (20, 71)), quantize(normal(rng, (20, 70)), "nvfp4")):
        with pytest.raises(ValueError, match="; "):
            w.refill(bad)
        assert_same_bits(dequantized(w), before)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"dense": [[1.0]]}, TypeError, "dense is of type list"),
        ({"dense": np.ones((4, 32))}, TypeError, "dense has type float64"),
        ({"dense": np.ones(32, np.float32)}, ValueError, "dense has shape"),
        ({"dense": np.full((4, 32), np.inf, np.float32)}, ValueError, "(?i)inf"),
        ({"format": "int3"}, ValueError, "int3"),
        ({"format": "int4-g8"}, ValueError, "16"),
        ({"format": "int4-g32\0-zeros"}, ValueError, "format is"),
        ({"format": "int\udcff"}, ValueError, "format is"),
        ({"format": 4}, TypeError, "format is 4"),
        ({"scale_dtype": "float64"}, ValueError, "scale_dtype is float64"),
        ({"device": "tpu"}, ValueError, "device is 'tpu'"),
        ({"device": "cuda:63"}, RuntimeError, "; "),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        quantize(**{"dense": np.ones((4, 32), np.float32), "format": "int4-g32", **arguments})


def test_running_out_of_memory_is_a_memory_error():
    huge = np.broadcast_to(np.float32(1), (1 << 28, 1 << 23))
    with pytest.raises(MemoryError):
        quantize(huge, "int8-channel")


def test_the_constructor_points_to_the_factories():
    with pytest.raises(TypeError, match="quantize"):
        Weight()
