"""`bitmill bench`, `tune` and `explain` on quantized checkpoints."""

import json
from pathlib import Path

import numpy as np
import pytest

import bitmill
import load_support as writers
from bench_support import Bench
from bitmill.cli.bench import run
from hub_support import FakeHub
from load_support import BF16, NAME, gptq, gptq_config, write
from routing_support import Command, FakeTuner, pose_gpu

QUICK = "--device", "cpu", "-m", 2, "--json"


@pytest.fixture
def bench(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Bench(monkeypatch, capsys)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture
def timed(monkeypatch):
    """The weights that bench checks, and then times."""
    weights, verify = [], run.verify
    monkeypatch.setattr(run, "verify", lambda w, *rest: (weights.append(w), verify(w, *rest)))
    return weights


@pytest.fixture
def mixed(tmp_path, rng):
    """Two blocks with INT4 and FP8 layers of one shape, a quantized embedding and a dense head."""
    fp8 = {"type": "float", "num_bits": 8, "group_size": None}
    dynamic = fp8 | {"strategy": "token", "dynamic": True}
    groups = [
        writers.compressed_group(["Linear", "Embedding"], symmetric=False),
        writers.compressed_group(["re:.*down_proj"], dynamic, strategy="channel", **fp8),
    ]
    tensors = {"lm_head.weight": np.ones((8, 128), BF16)}
    tensors |= writers.compressed_integers(rng, 8, 128, symmetric=False).named("embed_tokens")
    for index in range(2):
        up = writers.compressed_integers(rng, 64, 128, symmetric=False, shuffled=True, dtype=np.float32)
        tensors |= up.named(f"layers.{index}.up_proj")
        tensors |= writers.fp8(rng, 64, 128, (1, 128), dtype=BF16).named(f"layers.{index}.down_proj")
    return write(tmp_path / "mixed", tensors, writers.compressed_config("mixed-precision", *groups), shards=2)


def rows(text):
    runs = json.loads(text)["runs"]
    return sorted((r["format"], x["name"], x["count"], x["scale_dtype"]) for r in runs for x in r["layers"])


def plans(command, *arguments):
    done = command("explain", *arguments, "--device", "h100", "--json")
    found = json.loads(done.out)["plans"]
    return sorted((plan["name"], plan["n"], plan["k"], plan["format"], plan["scale_dtype"]) for plan in found), done.err


OWN = [("fp8-channel", "down_proj", 2, "bfloat16"), ("int4-g32-zeros", "up_proj", 2, "float32")]


def test_bench_times_the_stored_weights(bench, mixed, timed):
    assert rows(bench(mixed, *QUICK).out) == OWN
    checkpoint = bitmill.load(mixed)
    stored = {checkpoint[name].dequantize().tobytes() for name in checkpoint}
    assert [w.dequantize().tobytes() in stored for w in timed] == [True, True]
    assert {w.gathered_k for w in timed} == {None, 128}
    done = bench(mixed, *QUICK[:-1], "--plot", "mixed.svg")
    assert "left out lm_head (the output layer, 3.0% of the weights)" in done.out
    assert "[3/3] timing" in done.err
    assert all(format in Path("mixed.svg").read_text() for format, *_ in OWN)


def test_bench_checks_and_times_on_each_device(command, mixed, device, monkeypatch):
    assert rows(command("bench", mixed, "--device", device, "-m", 17, "--rounds", 1, "--json").out) == OWN


def test_another_format_is_made_from_the_stored_values(bench, mixed):
    expected = [("fp8-channel", "down_proj", 2, "bfloat16"), ("fp8-channel", "up_proj", 2, "float32")]
    assert rows(bench(mixed, "-f", "fp8-channel", *QUICK).out) == expected


def test_a_baseline_keeps_each_layers_format(bench, mixed):
    Path("old.json").write_text(bench(mixed, *QUICK).out)
    for model in ([], [mixed]):
        out = bench(*model, "--compare", "old.json", "--json").out
        comparison = json.loads(out)["comparison"]
        assert rows(out) == OWN
        assert [len(comparison[key]) for key in ("cells", "only_in_baseline", "only_in_this_run")] == [2, 0, 0]
    assert len(json.loads(bench("--shape", "64,128", "--compare", "old.json", "--json").out)["runs"]) == 2


def test_explain_plans_each_layer_as_it_is_stored(command, mixed):
    found, err = plans(command, mixed, "--tp", 2)
    assert found == [
        ("down_proj", 64, 64, "fp8-channel", "bfloat16"),
        ("up_proj", 32, 128, "int4-g32-zeros", "float32"),
    ]
    assert all(text in err for text in ("left out: lm_head", "--activations fp8-token"))
    assert plans(command, mixed, "-f", "nvfp4")[0][0][1:] == (64, 128, "nvfp4", None)


def test_int8_activations_take_the_integer_layers(command, mixed):
    found, err = plans(command, mixed, "--activations=int8")
    assert {each[3] for each in found} == {"int4-g32-zeros"}
    assert "cannot take fp8-channel" in err


def test_scaled_mm_takes_the_fp8_layers(command, mixed, tmp_path, rng):
    call = "--operation=scaled_mm"
    found, err = plans(command, mixed, call)
    assert found == [("down_proj", 64, 128, "fp8-channel", None)]
    assert "cannot take int4-g32-zeros, 48.5% of the weights" in err
    assert "cannot take" in command.refusal("explain", write(tmp_path, gptq(rng), gptq_config()), call)


def test_tune_downloads_no_weights(command, mixed, monkeypatch, tmp_path):
    pose_gpu(monkeypatch)
    tuner, hub = FakeTuner(monkeypatch, tmp_path), FakeHub(monkeypatch, mixed)
    command("tune", "owner/model", "-m", 2)
    assert sorted(spec.format for spec, *_ in tuner.request["problems"]) == ["fp8-channel", "int4-g32-zeros"]
    assert hub.downloads == ["config.json", writers.INDEX]


def test_stacked_experts_are_counted(bench, command, tmp_path):
    stack = "layers.0.mlp.experts.gate_up_proj"
    tensors = {f"{stack}_blocks": np.ones((3, 16, 2, 16), np.uint8), f"{stack}_scales": np.full((3, 16, 2), 120, "B")}
    write(tmp_path, tensors, {"quant_method": "mxfp4"})
    assert rows(bench(tmp_path, *QUICK).out) == [("mxfp4", "experts.gate_up_proj", 3, "float8_e8m0fnu")]
    assert plans(command, tmp_path, "--tp", 2)[0] == [("experts.gate_up_proj", 8, 64, "mxfp4", "float8_e8m0fnu")]


def test_an_onnx_file(bench, command, tmp_path, rng):
    onnx = pytest.importorskip("onnx")
    tensors = {"b": rng.integers(0, 256, (16, 2, 16), np.uint8), "s": np.ones(32, np.float16)}
    attributes = {"domain": "com.microsoft", "N": 16, "K": 64, "bits": 4, "block_size": 32}
    nodes = [
        onnx.helper.make_node("MatMulNBits", ["x", "b", "s"], [f"y{i}"], name, **attributes)
        for i, name in enumerate(["/model/layers.0/mlp/down_proj/MatMul_Q4", "model.layers.1.mlp.down_proj_Q4"])
    ]

    def save(nodes):
        constants = [onnx.numpy_helper.from_array(tensor, name) for name, tensor in tensors.items()]
        onnx.save(onnx.helper.make_model(onnx.helper.make_graph(nodes, "g", [], [], constants)), tmp_path / "m.onnx")

    save(nodes)
    for source in ("m.onnx", tmp_path):
        assert rows(bench(source, *QUICK).out) == [("int4-g32", "down_proj", 2, "float16")]
    assert plans(command, "m.onnx", "--tp", 2)[0] == [("down_proj", 16, 32, "int4-g32", "float16")]
    save([])
    assert "no quantized MatMul nodes" in bench.refusal("m.onnx")


def test_a_checkpoints_errors_are_plain_text(bench, tmp_path, rng):
    layer = gptq(rng, writer="masking")
    err = bench(write(tmp_path, layer.named("x\x1b[2J"), gptq_config()), *QUICK).err
    assert "x\\x1b[2J.qzeros cannot be used" in err
    assert f"{NAME}.scales is missing" in bench.refusal(write(tmp_path, layer.changed(scales=None), gptq_config()))
