"""`invariant=True`, from the product to the command line."""

import json

import numpy as np
import pytest

import bitmill
from bitmill.cli.samples import Variant, draw
from routing_support import Command, FakeTuner, K, N, entry, pose_gpu, write_table
from support import assert_product, assert_same_bits, normal

ORDER = ("k_split", "k_blocks")
TOKENS = (1, 2, 17, 64, 300, 4096)


def order_of(plan):
    return tuple(plan.schedule[key] for key in ORDER)


def test_a_token_has_the_same_bits_in_any_batch(device, rng):
    sample = draw(Variant("int4-g128", "float16"), 16, 3080, rng)
    w, x = sample.weight(device), normal(rng, (TOKENS[-1], 3080), "bfloat16")
    whole = bitmill.to_numpy(bitmill.matmul(bitmill.to_device(x, device), w, invariant=True))
    assert_product(whole[:64], x[:64], sample.values)
    for m in TOKENS[:-1]:
        assert_same_bits(bitmill.matmul(bitmill.to_device(x[-m:], device), w, invariant=True), whole[-m:])


@pytest.mark.parametrize("gpu_name", ["h100", "a100"])
def test_plans_keep_one_order_of_sums_and_only_then(gpu_name):
    def orders(**options):
        return {order_of(bitmill.explain(m, 4096, 14336, "nvfp4", device=gpu_name, **options)) for m in TOKENS}

    assert len(orders(invariant=True)) == 1 < len(orders())


def test_a_schedule_with_another_order_is_refused():
    with pytest.raises(ValueError, match="with invariant set, this weight has k_split=1"):
        bitmill.explain(1, N, K, "nvfp4", device="h100", invariant=True, schedule="k_split=2")
    with pytest.raises(ValueError, match="with invariant set, this weight has tile=1"):
        bitmill.explain(9, N, K, "int4-g48", device="h100", invariant=True, schedule="tile=0")


@pytest.mark.parametrize("format", ["nvfp4", "int4-g48"])
def test_few_tokens_have_a_stream_kernel_of_their_own(format):
    kernels = [bitmill.explain(m, 4096, 14336, format, device="h100", invariant=True).kernel for m in (1, 9)]
    assert [kernel.split("/")[0] for kernel in kernels] == ["invariant-stream", "wgmma"]


def test_invariant_calls_have_routes_of_their_own(tmp_path):
    plain, invariant = entry({(1, 16): "tile=0"}), entry({(1, 16): "tokens=32"}, operation="matmul-invariant")
    bitmill.set_table(write_table(tmp_path / "routes.json", plain, invariant))
    assert bitmill.explain(1, N, K, "nvfp4", device="h100").schedule["tile"] == 0
    assert bitmill.explain(1, N, K, "nvfp4", device="h100", invariant=True).schedule["tokens"] == 32


def test_the_commands_take_it(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    command, problem = Command(monkeypatch, capsys), ("--shape", f"{N},{K}", "-f", "nvfp4", "-m", 1, "--invariant")
    (plan,) = json.loads(command("explain", *problem, "--device", "h100", "--json").out)["plans"]
    assert (plan["invariant"], plan["schedule"].split(",").count("k_split=1")) == (True, 1)
    refusal = command.refusal("explain", *problem, "--device", "h100", "--operation", "scaled_mm")
    assert "--invariant is for matmul" in refusal
    pose_gpu(monkeypatch)
    tuner = FakeTuner(monkeypatch, tmp_path)
    command("tune", *problem)
    assert [call["invariant"] for _, call in tuner.request["problems"]] == [True]


def test_the_cpu_is_invariant_anyway(rng):
    w, x = bitmill.quantize(normal(rng, (40, 300)), "nvfp4"), normal(rng, (19, 300), "float32")
    assert_same_bits(bitmill.matmul(x, w), np.concatenate([bitmill.matmul(row[None], w) for row in x]))
