"""The logic of the scripts in benchmarks/. Their timings need a GPU, and no test runs those."""

import argparse
import dataclasses
import importlib
import json
import math
import os
import sys
import time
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


@pytest.mark.parametrize(
    "command_line",
    ["--shape 8,32 --shape 16,64 -f nvfp4,int4-g32 -m 1,16", "--shape 8,32 16,64 --format nvfp4 int4-g32 -m 1 16"],
)
def test_lists_take_either_form(parse, command_line):
    arguments = parse(command_line)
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
    check = load("peer_timer").checker(product, packed.values)
    check(product.call(packed.copy()))
    with pytest.raises(ArithmeticError):
        check(product.x[:, 128:].float() @ packed.values[:, 128:].t())


@pytest.mark.parametrize("m", [1, 3, 33])
def test_padding_gives_the_strides_that_torch_takes(load, m):
    torch = need_torch("cpu")
    padding = load("padding")
    codes, scales, _ = padding.fp8_tokens("fp8-block", torch.randn(m, 512))
    buffers = padding.padded(torch.zeros_like(codes), torch.zeros_like(scales))
    rows = 4 * math.ceil(m / 4)
    for a, scale_a in (padding.padded(codes, scales), padding.copied(codes, scales, buffers)):
        assert (a.shape, a.stride(), scale_a.shape, scale_a.stride()) == ((rows, 512), (512, 1), (rows, 4), (1, rows))
        assert torch.equal(a[:m].float(), codes.float())
        assert torch.equal(scale_a[:m], scales)


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (lambda: None, None),
        (lambda: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda: os._exit(7), "the process ended with status 7"),
        (lambda: time.sleep(60), "no progress for 2 s"),
    ],
)
def test_a_child_says_how_it_ended(load, ending, reason):
    received = []
    child = load("peer_process").Child(lambda send: (send("first"), ending()))
    assert (child.wait(received.append, 2), received) == (reason, ["first"])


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


def test_a_second_crash_rules_out_every_m(load):
    process = load("peer_process")
    crashes = process.Crashes()
    crashes.add(process.Attempt("nvfp4", "peer", 16), "fault")
    assert "fault" in crashes.excuse(process.Attempt("nvfp4", "peer", 16))
    for other in [("nvfp4", "peer", 1), ("nvfp4", "peer", None), ("nvfp4", "other", 16), ("int4-g32", "peer", 16)]:
        assert crashes.excuse(process.Attempt(*other)) is None
    crashes.add(process.Attempt("nvfp4", "peer", 32), "fault")
    assert crashes.excuse(process.Attempt("nvfp4", "peer", 1))


def test_a_run_outlives_crashes(load, peers, monkeypatch, tmp_path):
    def compare(libraries, size, ms, _rounds, gate, before_timing):
        results = []
        for library in libraries:
            excuse = gate(library, ms[0])
            if library.name == "Humming" and not excuse:
                os._exit(9)
            times = {"error": excuse} if excuse else {"median_us": 1.0}
            results += [peers.Result(arm, library.kind, *size, ms[0], **times) for arm in library.arms]
        before_timing()
        if size == (16, 32):
            os._exit(8)
        return results

    monkeypatch.setattr(peers, "compare", compare)
    monkeypatch.setattr(peers, "prepare_gpu", lambda: None)
    monkeypatch.setattr(peers, "random_weight", lambda size: size)
    monkeypatch.setattr(peers, "stream_gb_per_s", lambda _: 3000.0)
    path = tmp_path / "peers.json"
    cases = {"format": ["nvfp4"], "shape": [(8, 32), (16, 32), (24, 32)], "m": [1], "skip": []}
    peers.Run(argparse.Namespace(**cases, rounds=2, patience=60, json=path), "GPU").finish()

    (comparison,) = load("peer_report").comparisons_in(json.loads(path.read_text()))
    assert comparison.fastest(1, "bitmill") == [1.0, None, 1.0]
    assert "status 9" in next(result.error for result in comparison.results if result.arm == "Humming")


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


def test_cliffs_are_steps_and_excesses_over_any_larger_m(load):
    cliffs = load("cliffs")
    times = {1: 10.0, 2: 15.0, 3: 14.0, 4: 12.0, 9: 40.0}
    assert cliffs.steps(times)[0] == cliffs.Pair(2, 1, 0.5)
    assert cliffs.excesses(times)[0] == cliffs.Pair(2, 4, 0.25)
    assert cliffs.token_groups(3, [512, 2]) == [[1, 2, 3], [10], [504, 511, 512, 513, 520]]


def test_only_the_second_pass_confirms_a_cliff(load):
    cliffs = load("cliffs")
    noisy = range(10, 60, 5)

    def time_groups(groups, rounds):
        return {m: [100 + 50 * (m > 80) + 40 * (m in noisy and rounds == 2)] for group in groups for m in group}

    finding = cliffs.examine(time_groups, cliffs.token_groups(100, [512]), 2, 9)
    assert set(noisy) < set(finding["second_pass_us"]) < set(finding["first_pass_us"])
    assert (finding["cliffs"], finding["steps"][0]["slow"]) == (1, 81)
    assert ["CLIFF" in line for line in cliffs.describe(finding)] == [True, False]
