"""Blocks, timed whole."""

import json
import re
from pathlib import Path

import pytest

from bench_support import Bench
from bitmill.timing import Arm, Product, measure_block
from model_support import MIXTRAL, MIXTRAL_LAYERS, dense_model
from routing_support import Command
from support import random_weight


@pytest.fixture
def bench(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Bench(monkeypatch, capsys)


def run_of(bench, *arguments):
    Path("new.json").write_text(out := bench(*arguments, "--json", "-m", 1, "--device", "cpu").out)
    return json.loads(out)["runs"][0]


def test_the_total_is_of_fused_blocks_in_their_order_and_a_baseline_keeps_them(bench):
    run = run_of(bench, dense_model("llama"), "--all-layers")
    ((qkv, o, gate_up, down),) = blocks = list(bench.blocks)
    assert [qkv[2:], gate_up[2:]] == [(True, None, False), (True, "silu", False)]
    assert o[2:] == down[2:] == (False, None, True)
    products = sum(layer["count"] for layer in run["layers"])
    assert run["total"]["us"]["median"] == pytest.approx(102 * (products - 1) + 101)  # the head is in no block
    assert run["total"]["dense_us"]["median"] == pytest.approx(300 * products)
    assert run["total"]["weight_bytes"] == sum(layer["count"] * layer["weight_bytes"] for layer in run["layers"])
    assert run_of(bench, "--compare", Path("new.json").rename("old.json"))["total"] == run["total"]
    assert bench.blocks == blocks


def test_experts_count_as_one_call_of_moe(bench):
    run = run_of(bench, dense_model("mixtral", MIXTRAL_LAYERS, MIXTRAL))
    assert [len(block) for block in bench.blocks] == [2, 2]
    (moe,) = run["mixtures"]
    assert (moe["layers"], moe["count"], moe["us"]["median"]) == (["experts.w13", "experts.w2"], 2, 204)
    assert run["total"]["us"]["median"] == pytest.approx(2 * (204 + 204))  # two blocks, with attention
    assert run["total"]["dense_us"]["median"] == pytest.approx(300 * sum(layer["calls"] for layer in run["layers"]))
    assert run["total"]["weight_bytes"] == sum(layer["calls"] * layer["weight_bytes"] for layer in run["layers"])
    assert run_of(bench, "--compare", Path("new.json").rename("old.json"))["mixtures"] == [moe]


def test_a_slower_moe_is_a_slowdown(bench):
    run_of(bench, dense_model("mixtral", MIXTRAL_LAYERS, MIXTRAL))
    document = json.loads(Path("new.json").read_text())
    document["runs"][0]["mixtures"][0]["us"] = {"median": 2, "low": 1, "high": 3}
    Path("old.json").write_text(json.dumps(document))
    done = bench("--compare", "old.json")
    assert (done.status, len(bench.blocks)) == (3, 1 + 3)  # attention, and moe three times
    assert re.findall(r"^(\w+) .*SLOWER", done.out, re.MULTILINE) == ["moe"]


def test_experts_that_differ_within_a_block_run_alone(bench):
    odd = {
        name: (n + 8, k) if ".experts.1.w" in name and "w2" not in name else (n, k)
        for name, (n, k) in MIXTRAL_LAYERS.items()
    }
    run = run_of(bench, dense_model("mixtral", odd, MIXTRAL))
    assert run["mixtures"] == []
    assert run["total"]["weight_bytes"] == round(sum(layer["calls"] * layer["weight_bytes"] for layer in run["layers"]))


def test_experts_are_really_timed(monkeypatch, capsys, tmp_path, device):
    pytest.importorskip("matplotlib", reason="no matplotlib")
    folder = dense_model(tmp_path, MIXTRAL_LAYERS, MIXTRAL)
    out = Command(monkeypatch, capsys)(
        "bench", folder, "--rounds", 1, "-m", "1,20", "--device", device, "--plot", tmp_path / "a.svg"
    ).out
    assert len(re.findall(r"^moe +128 +128 +2 +[\d.]+ ", out, re.MULTILINE)) == 2
    assert "moe" in (tmp_path / "a.svg").read_text()


def test_shapes_are_a_block_on_request(monkeypatch, capsys, device):
    arguments = "bench", "--shape", "64,128", "--shape", "128,64", "--rounds", 1, "-m", 1, "--device", device
    assert "of whole blocks" in Command(monkeypatch, capsys)(*arguments, "--block").out
    assert "of whole blocks" not in Bench(monkeypatch, capsys)(*arguments[1:]).out


def test_each_arm_runs_a_fused_block_or_fails_alone(rng, device):
    up, down = (random_weight(rng, n, k, device)[0] for n, k in ((256, 128), (128, 128)))
    block = [Product(up, norm=True, gate="silu"), Product(down, residual=True)]
    *good, bad = measure_block(block, [Arm(m=3), Arm(m=40, dependent_launch=False), Arm("read"), Arm(m=0)], rounds=1)
    assert [(each.error, each.median_us > 0) for each in good] == [(None, True)] * 3
    assert "m is 0" in bad.error
    with pytest.raises(TypeError, match="products is"):
        measure_block([up], [Arm()])
