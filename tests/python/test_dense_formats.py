"""The formats "bf16" and "fp16"."""

import json
import pickle

import numpy as np
import pytest

import bitmill
from bitmill import Problem, Weight
from routing_support import Command, FakeTuner, pose_gpu
from support import assert_product, assert_same_bits, dequantized, need_torch, normal, to_torch

pytestmark = pytest.mark.parametrize(("format", "dtype"), [("bf16", "bfloat16"), ("fp16", "float16")])


def test_values_are_rounded_once_and_then_kept(format, dtype, device, rng):
    wide = normal(rng, (37, 203), "float32")
    w, values = bitmill.quantize(wide, format, device=device), wide.astype(dtype)
    parts = w.unpack()
    assert (w.format, w.scale_dtype, parts.scales) == (format, None, None)
    assert_same_bits(parts.codes, values)
    assert_same_bits(Weight.from_codes(**vars(parts)).unpack().codes, values)
    assert_same_bits(w[3::2, 7:].unpack().codes, values[3::2, 7:])
    assert_same_bits(bitmill.concat([w[:, :5], w[:, 5:]], axis=1).unpack().codes, values)
    assert_same_bits(bitmill.gated(w, w).weight.unpack().codes, values.repeat(2, 0))
    for m in (1, 16, 150):
        x = normal(rng, (m, 203), dtype)
        assert_product(bitmill.matmul(bitmill.to_device(x, device), w), x, values)
    w.refill_codes(-values)
    np.testing.assert_array_equal(dequantized(w), -values.astype(np.float32))


def test_what_does_not_belong_is_named(format, dtype):
    with pytest.raises(ValueError, match=f"scales is given, and {format} has none"):
        Weight.from_codes(format, np.ones((2, 8), dtype), 1.0)
    with pytest.raises(TypeError, match=f"codes has type float32; for {format} pass {dtype}"):
        Weight.from_codes(format, np.ones((2, 8), np.float32))
    with pytest.raises(ValueError, match="scale_dtype"):
        bitmill.quantize(np.ones((2, 8), dtype), format, scale_dtype="float32")


def test_a_layer_is_stored_and_compiled(format, dtype, device, rng):
    torch = need_torch(device)
    from bitmill.torch import Linear

    values, x = normal(rng, (40, 72), dtype), to_torch(normal(rng, (3, 72), dtype), device)
    layer = Linear(bitmill.quantize(values, format, device=device), normal(rng, 40, dtype))
    assert_product(layer(x), x, values, layer.bias)
    stored = Linear.from_state_dict(layer.state_dict(), device=device), pickle.loads(pickle.dumps(layer))
    for twin in (*stored, torch.compile(layer, backend="aot_eager", fullgraph=True)):
        assert_same_bits(twin(x), layer(x))


def test_plans_take_the_weights_type(format, dtype, monkeypatch, capsys, tmp_path):
    assert f"with {dtype} activations" in bitmill.explain(1, 64, 256, format, "h100").problem
    with pytest.raises(ValueError, match="a dense weight must have x's type"):
        bitmill.explain(1, 64, 256, format, "h100", dtype="float16" if format == "bf16" else "bfloat16")
    pose_gpu(monkeypatch)
    tuner = FakeTuner(monkeypatch, tmp_path)
    bitmill.tune([Problem(64, 256, format)], 1)
    assert tuner.request["problems"][0][1]["dtype"] == dtype
    Command(monkeypatch, capsys)("tune", "llama-3.2-1b", "-f", format, "-m", 1, "-o", tmp_path / "routes.json")
    assert {call["dtype"] for _, call in tuner.request["problems"]} == {dtype}


def test_bench_checks_and_times_them(format, dtype, device, monkeypatch, capsys):
    options = "--shape", "72,256", "-f", f"nvfp4,{format}", "-m", "1,40", "--rounds", 1, "--device", device, "--json"
    document = json.loads(Command(monkeypatch, capsys)("bench", *options).out)
    assert (document["dtype"], document["runs"][-1]["format"]) == (dtype, format)
