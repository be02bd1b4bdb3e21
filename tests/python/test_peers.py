"""The logic of the scripts in benchmarks/. Their timings need a GPU, and no test runs those."""

import dataclasses
import importlib
import json
import math
import os
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import need_torch

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning", "ignore:.*fork:RuntimeWarning")


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module


@pytest.fixture
def peers(load):
    need_torch("cpu")
    return load("peers")


@pytest.fixture
def parse(monkeypatch, peers):
    def parse(command_line):
        monkeypatch.setattr(sys, "argv", ["peers.py", *command_line.split()])
        return peers.parse_arguments()

    return parse


def test_lists_take_the_form_of_bitmill_bench(parse):
    arguments = parse("--shape 8,32 --shape 16,64 -f nvfp4,int4-g32 -m 1,16")
    assert (arguments.shape, arguments.format, arguments.m) == ([(8, 32), (16, 64)], ["nvfp4", "int4-g32"], [1, 16])


def test_the_default_is_every_format_on_one_block(parse):
    arguments = parse("")
    assert (len(arguments.shape), len(arguments.format), arguments.m) == (4, 6, [1, 8, 16])


def test_curves_only_change_the_defaults(parse):
    arguments = parse("--curves -f w8a8:fp8-block")
    assert (arguments.format, arguments.m[0], arguments.m[-1]) == (["w8a8:fp8-block"], 1, 8192)


def test_fast_accumulation_is_compared_like_with_like(peers):
    def arms(name):
        return {arm: switch for library in peers.libraries_for(name, []) for arm, switch in library.arms.items()}

    assert arms("w8a8-fast:fp8-channel")["torch _scaled_mm"]
    assert not arms("w8a8:fp8-channel")["torch _scaled_mm"]
    assert "Humming" not in arms("w8a8:fp8-channel")


@pytest.mark.parametrize("name", ["int4-g128", "w8a8:fp8-channel", "w8a8-fast:fp8-channel", "w8a8:fp8-block"])
def test_the_check_passes_bitmill_and_fails_a_lost_group(load, name):
    torch = need_torch("cpu")
    torch.manual_seed(0)
    packed = load("peer_arms").bitmill_library(name).pack(torch.randn(256, 512).bfloat16())
    product = packed.bind(torch.randn(3, 512).bfloat16(), True)
    check = load("peer_compare").checker(product, packed.values)
    check(product.call(packed.parts))
    with pytest.raises(ArithmeticError):
        check(product.x[:, 128:].float() @ packed.values[:, 128:].t())


def test_only_an_arm_with_the_right_result_is_timed(load, monkeypatch):
    torch = need_torch("cpu")
    arms, comparing = load("peer_arms"), load("peer_compare")
    monkeypatch.setattr(comparing, "MAX_CALLS", 2)
    libraries = [
        arms.bitmill_library("int4-g128"),
        arms.Library(
            "dense", lambda dense: dataclasses.replace(arms.pack_dense(dense), values=-dense.float()), {"wrong": False}
        ),
        arms.Library("dense", lambda _: 1 / 0, {"broken": False}),
    ]
    results = comparing.compare(libraries, torch.randn(64, 256).bfloat16(), [3, 1], 2)
    outcomes = {(result.arm, (result.error or "").partition(":")[0], bool(result.median_us)) for result in results}
    own = {(arm, "", True) for arm in libraries[0].arms}
    assert outcomes == own | {("wrong", "ArithmeticError", False), ("broken", "ZeroDivisionError", False)}


@pytest.mark.parametrize("failing", ["layer", "kernel"])
def test_compiling_goes_on_after_a_failure_and_reports_it(peers, monkeypatch, failing):
    compiled = []

    def make_layer(name, _dense):
        if (failing, name) == ("layer", "nvfp4"):
            raise RuntimeError("no layer")
        return SimpleNamespace(humming_config=SimpleNamespace(to_str=lambda: name)), None

    def prepare_kernels(name, _compute_config, m):
        if name == "nvfp4":
            raise RuntimeError("no kernel")
        compiled.append(m)

    module = SimpleNamespace(HummingKernel=SimpleNamespace(prepare_kernels=prepare_kernels))
    monkeypatch.setitem(sys.modules, "humming.kernel.humming", module)
    monkeypatch.setattr(peers.peer_humming, "random_weight", lambda _shape: None)
    monkeypatch.setattr(peers.peer_humming, "make_layer", make_layer)
    monkeypatch.setattr(peers.peer_humming, "tuning_for", lambda _setup, _config, m, _switch: m)
    with pytest.raises(RuntimeError, match=f"no {failing}"):
        peers.peer_humming.compile_kernels(["nvfp4", "int4-g128"], [(256, 128)], [1, 16])
    assert sorted(compiled) == [1, 16]


def test_a_crash_costs_only_its_format(peers, parse, monkeypatch, tmp_path, capsys):
    def compare(libraries, _dense, ms, _rounds):
        if any("torch int4pack" in library.arms for library in libraries):
            os._exit(9)
        return [peers.Result("bitmill", "bitmill", 8, 128, m, 3000, 2.0, 2.0, 2.0) for m in ms]

    monkeypatch.setattr(peers, "compare", compare)
    monkeypatch.setattr(peers, "random_weight", lambda _size: None)
    monkeypatch.setattr(peers.bitmill, "quantize", lambda *_: None)
    monkeypatch.setattr(peers, "read_speed", lambda _weight: 3e9)
    path = tmp_path / "peers.json"
    assert peers.report(parse(f"-f int4-g128,nvfp4 --shape 8,128 -m 1 --json {path}"), "GPU") == 1
    assert "int4-g128 has no times" in capsys.readouterr().out
    (comparison,) = peers.comparisons_in(json.loads(path.read_text()))
    assert (comparison.format, comparison.fastest(1, "bitmill")) == ("nvfp4", [2.0])


@pytest.fixture
def document(load):
    """Two shapes. The peer's two arms each win one at M=1, and at M=16 it fails at the second."""
    times = {
        ("bitmill", "bitmill"): [4, 4, 8, 8],
        ("Humming", "weight-only"): [1, 9, 5, None],
        ("Humming, dep. launch", "weight-only"): [9, 3, 5, None],
        ("torch W8A8", "w8a8"): [1, 1, 1, 1],
    }
    cases = [(8, 32, 1), (16, 32, 1), (8, 32, 16), (16, 32, 16)]
    results = [
        {"format": "fp8-block", **dataclasses.asdict(load("peer_results").Result(*arm, *case, median_us=time_us))}
        for arm, row in times.items()
        for case, time_us in zip(cases, row, strict=True)
    ]
    return {"device": "GPU", "shapes": [[8, 32], [16, 32]], "stream_gb_per_s": None, "results": results}


def test_the_plot_takes_a_peers_best_arm_and_no_partial_sum(load, document):
    plot = load("plot")
    (comparison,) = plot.comparisons_in(document)
    curves = plot.curves(comparison)
    assert (list(curves), curves["bitmill"]) == (["bitmill", "Humming"], [8, 16])
    assert curves["Humming"] == pytest.approx([4, math.nan], nan_ok=True)
    assert plot.speedups(comparison) == pytest.approx([0.5, math.nan], nan_ok=True)


def test_the_plot_is_drawn(load, document, tmp_path):
    pytest.importorskip("matplotlib", reason="no matplotlib")
    plot = load("plot")
    plot.draw(plot.comparisons_in(document), "title", tmp_path / "curves.svg")
    assert "Humming" in (tmp_path / "curves.svg").read_text()


def test_the_tables_take_the_best_peer_of_each_shape(load, document):
    report = load("peer_report")
    lines = report.tables(*report.comparisons_in(document), 3000)
    rows = [line.split()[2:] for line in lines if line.startswith("best peer")]
    assert rows == [["1.00", "3.00", "4.0", "0.50"], ["5.00", "nan", "nan", "nan"]]


def job(failure):
    """For `in_turns`: it fails in the way that is named."""
    if failure == "crashes early":
        os._exit(3)
    if failure == "hangs early":
        time.sleep(600)
    return {"crashes": partial(os._exit, 4), "hangs": partial(time.sleep, 600)}.get(failure, partial(abs, -1))


def test_a_process_that_crashes_or_hangs_costs_only_its_own_turn(load):
    failures = "crashes early", "hangs early", "crashes", "hangs", None
    assert dict(load("turns").in_turns([partial(job, failure) for failure in failures], 4)) == {
        0: "its process ended with status 3",
        1: "it was not ready after 8 s",
        2: "its process ended with status 4",
        3: "its turn took over 4 s",
        4: 1,
    }


def test_a_peer_of_experts_is_set_against_bitmill_in_its_own_process(load):
    report = load("expert_report")
    first = report.Times({("bitmill", "even", 1): 10, ("marlin", "even", 1): 20})
    second = report.Times({("bitmill", "even", 1): 20, ("triton", "even", 1): 30}, {("triton", "even", 1)})
    (row,) = report.ratio_rows("case", [first, second], ["even"], [1, 4])
    assert row.split()[-2:] == ["!1.50", "-"]


def test_a_wrong_peer_of_experts_is_marked_and_a_broken_one_has_a_reason(load, monkeypatch):
    torch, experts = need_torch("cpu"), load("experts")

    def peer(back_end, *_):
        if back_end == "humming":
            raise ImportError("no vLLM")
        return SimpleNamespace(calls=lambda x, draws, _weights: [partial(torch.zeros_like, x)] * len(draws))

    monkeypatch.setattr(experts, "Peer", peer)
    options = SimpleNamespace(device="cpu", m=[2], routings=["even"], rounds=1)
    times = experts.Trial(("tiny", "nvfp4", None), ["marlin", "humming"], options)()
    assert [arm for arm, *_ in times.microseconds] == ["bitmill", "marlin"]
    assert times.wrong == {("marlin", "even", 2)}
    assert times.notes[0] == "humming failed: ImportError: no vLLM"
    assert times.notes[1].endswith("marlin's result is 100.0% off")
