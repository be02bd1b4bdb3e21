from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import bitmill
from bitmill.timing import Arm, measure
from support import Framework, assert_same_bits, need_torch, normal, to_torch

E4M3 = "float8_e4m3fn"
Values = NDArray[Any]
Random = np.random.Generator


def codes(rng: Random, *shape: int) -> Values:
    """Small whole numbers, whose sums no tensor core rounds."""
    return rng.integers(-2, 3, shape).astype(np.float32).astype(E4M3)


def scales(rng: Random, *shape: int) -> Values:
    return np.array(2.0 ** rng.integers(-2, 2, shape), np.float32)


def per_output(a: Values, b: Values, scale_a: Values, scale_b: Values) -> Values:
    return (a.astype(np.float64) @ b.astype(np.float64)) * scale_a.reshape(-1, 1) * scale_b.reshape(1, -1)


def in_blocks(a: Values, b: Values, scale_a: Values, scale_b: Values) -> Values:
    k, n = b.shape
    wide_a = a.astype(np.float64) * scale_a.repeat(128, -1)[..., :k]
    wide_b = b.astype(np.float64) * scale_b.repeat(128, 0).repeat(128, 1)[:k, :n]
    return wide_a @ wide_b


def assert_exact(y: Any, expected: Values, dtype: str) -> None:
    result = bitmill.to_numpy(y)
    assert (result.shape, result.dtype.name) == (expected.shape, dtype)
    np.testing.assert_array_equal(result.astype(np.float32), expected.astype(dtype).astype(np.float32))


def quantized(x: Values, scale: Values) -> Values:
    return np.clip(x.astype(np.float32) * (np.float32(1) / scale), -448, 448).astype(E4M3)


def test_every_framework(framework: Framework, rng: Random) -> None:
    a, b, bias = codes(rng, 5, 160), codes(rng, 160, 33), np.arange(33, dtype="float16")
    scale_a, scale_b = scales(rng, 5, 1), scales(rng, 33)
    arrays = [framework.array(array) for array in (a.view(np.uint8), b.view(np.uint8), scale_a, scale_b, bias)]
    y = bitmill.scaled_mm(*arrays[:4], "float16", arrays[4])
    assert isinstance(y, framework.result_type)
    assert_exact(y, per_output(a, b, scale_a, scale_b) + bias, "float16")


@pytest.mark.parametrize("a_shape", [(), (1,), (1, 1), (6,), (6, 1), (1, 6)])
@pytest.mark.parametrize("b_shape", [(), (1,), (6,), (6, 1), (1, 6)])
def test_scales_per_tensor_token_and_output(rng: Random, a_shape: tuple[int, ...], b_shape: tuple[int, ...]) -> None:
    operands = codes(rng, 6, 768), codes(rng, 6, 768).T, scales(rng, *a_shape), scales(rng, *b_shape)
    assert_exact(bitmill.scaled_mm(*operands, "bf16"), per_output(*operands), "bfloat16")


@pytest.mark.parametrize("leading", [(), (0,), (1,), (2, 3)])
def test_block_scales_and_leading_dimensions(rng: Random, leading: tuple[int, ...]) -> None:
    operands = codes(rng, *leading, 300), codes(rng, 130, 300).T, scales(rng, *leading, 3), scales(rng, 2, 3).T
    assert_exact(bitmill.scaled_mm(*operands, np.float16), in_blocks(*operands), "float16")


@pytest.mark.parametrize("m", [1, 7, 130])
def test_torch_tensors_as_engines_pass_them(device: str, rng: Random, m: int) -> None:
    torch = need_torch(device)
    a, w, scale_a, scale_w = codes(rng, m, 384), codes(rng, 256, 384), scales(rng, 3, m), scales(rng, 2, 3)
    tensors = to_torch(a, device), to_torch(w, device).t(), to_torch(scale_a, device).t(), to_torch(scale_w, device).t()
    expected = in_blocks(a, w.T, scale_a.T, scale_w.T)
    assert_exact(bitmill.scaled_mm(*tensors, torch.bfloat16), expected, "bfloat16")
    out = torch.zeros(m, 300, dtype=torch.float16, device=device)[:, 1:257]
    assert bitmill.scaled_mm(*tensors, torch.float16, out=out, fast_accumulation=True, dependent_launch=False) is out
    assert_exact(out, expected, "float16")


def test_quantizer_and_product_in_a_graph_on_a_side_stream(gpu: str, rng: Random) -> None:
    torch = need_torch(gpu)
    x, b, scale_b = (to_torch(array, gpu) for array in (normal(rng, (5, 256)), codes(rng, 64, 256), scales(rng, 64)))

    def layer(**options: Any) -> Any:
        a, scale_a = bitmill.quantize_activations(x, **options)
        return bitmill.scaled_mm(a, b.t(), scale_a, scale_b, torch.float16, **options)

    graph, side = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    with torch.cuda.graph(graph):
        replayed = layer()
    graph.replay()
    eager = layer(stream=side)
    torch.cuda.synchronize()
    assert_same_bits(replayed, eager)


@pytest.mark.parametrize("group", [None, 128])
def test_dynamic_quantizer(framework: Framework, rng: Random, group: int | None) -> None:
    if framework.name in ("cupy", "jax"):
        pytest.skip("its support for FP8 depends on its version")
    x = normal(rng, (2, 3, 256))
    largest = np.abs(x.astype(np.float32)).reshape(2, 3, -1, group or 256).max(-1)
    a, scale_a = bitmill.quantize_activations(framework.array(x), group=group)
    assert isinstance(a, framework.result_type)
    assert_same_bits(scale_a, largest / np.float32(448))
    assert_same_bits(a, quantized(x, bitmill.to_numpy(scale_a).repeat(group or 256, -1)))


def test_static_scale_and_given_outputs(rng: Random) -> None:
    x, scale = normal(rng, (3, 256), "float32"), np.array(0.003, np.float32)
    out, out_scales = np.empty((3, 256), np.uint8), np.empty((2, 3), np.float32).T
    a, scale_a = bitmill.quantize_activations(x, static_scale=scale, out=out)
    assert a is out
    assert scale_a is scale
    assert_same_bits(out.view(E4M3), quantized(x, scale))
    assert bitmill.quantize_activations(x, group=128, out_scales=out_scales)[1] is out_scales
    assert_same_bits(out_scales, bitmill.quantize_activations(x, group=128)[1])


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"a": np.zeros((3, 64), "float16")}, TypeError, "a has type float16"),
        ({"b": np.zeros((8, 64), E4M3)}, ValueError, "transpose of a weight"),
        ({"scale_a": 1.0}, TypeError, "scale_a is of type float"),
        ({"scale_b": np.ones(8)}, TypeError, "scale_b has type float64"),
        ({"scale_b": np.ones(7, "float32")}, ValueError, "N = 8"),
        ({"out_dtype": "int8"}, TypeError, "out_dtype is 'int8'"),
        ({"bias": np.zeros(8, "bfloat16")}, TypeError, "bias has type bfloat16"),
        ({"bias": np.zeros(7, "float16")}, ValueError, "bias has shape"),
        ({"out": np.zeros((3, 8), "bfloat16")}, TypeError, "out has type bfloat16"),
        ({"out": np.zeros((8, 3), "float16")}, ValueError, "out has shape"),
        ({"out": np.broadcast_to(np.float16(0), (3, 8))}, ValueError, "cannot be written"),
        ({"schedule": "rows=16"}, ValueError, "on the CPU"),
    ],
)
def test_bad_products(rng: Random, change: dict[str, Any], error: type[Exception], words: str) -> None:
    good = {"a": codes(rng, 3, 64), "b": codes(rng, 64, 8), "scale_a": scales(rng), "scale_b": scales(rng)}
    with pytest.raises(error, match=words):
        bitmill.scaled_mm(**{**good, "out_dtype": "float16", **change})


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"x": np.zeros((3, 64))}, TypeError, "x has type float64"),
        ({"x": np.zeros((), "float16")}, ValueError, "x has shape"),
        ({"group": 64}, ValueError, "group is 64"),
        ({"group": "128"}, TypeError, "group is '128'"),
        ({"static_scale": np.ones(3, "float32")}, ValueError, "one value"),
        ({"static_scale": np.ones(1, "float32"), "group": 128}, ValueError, "leave one out"),
        (
            {"static_scale": np.ones(1, "float32"), "out_scales": np.ones((3, 1), "float32")},
            ValueError,
            "leave one out",
        ),
        ({"out": np.zeros((3, 64), "int32")}, TypeError, "out has type int32"),
        ({"out_scales": np.zeros(3, "float32")}, ValueError, "out_scales has shape"),
    ],
)
def test_bad_quantizer_calls(change: dict[str, Any], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        bitmill.quantize_activations(**{"x": np.zeros((3, 64), "float16"), **change})


def test_explain() -> None:
    plan = bitmill.explain(4, 4096, 7168, "fp8-block", "h100", operation="scaled_mm", aligned=False)
    assert all(other.kernel.startswith("mma/w8a8/") for other in (plan, *plan.runners_up))
    assert str(plan).startswith("scaled_mm M=4 N=4096 K=7168 fp8-block")
    forced = bitmill.explain(4, 4096, 7168, "fp8-block", "h100", operation="scaled_mm", schedule=plan.runners_up[0])
    assert (forced.schedule, forced.chosen_by) == (plan.runners_up[0].schedule, "caller")
    with pytest.raises(ValueError, match="scaled_mm takes"):
        bitmill.explain(4, 4096, 7168, "nvfp4", "h100", operation="scaled_mm")


@pytest.mark.parametrize("format", ["fp8-tensor", "fp8-channel", "fp8-block", "int8-channel", "int8-g128"])
def test_timing(device: str, rng: Random, format: str) -> None:
    weight = bitmill.quantize(normal(rng, (300, 400)), format, device=device)
    arms = [Arm("scaled_mm", m=3), Arm("scaled_mm", m=1, dtype="float16", fast_accumulation=True)]
    for timing in measure(weight, arms, rounds=1):
        if format != "int8-g128":
            assert (timing.error, timing.median_us > 0) == (None, True)
        else:
            assert "scaled_mm takes" in str(timing.error)
