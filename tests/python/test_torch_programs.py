"""The example for engines, and the benchmarks at their smallest. No time is judged."""

import re

import pytest

from support import need_torch
from torch_support import run_program, torch


def test_the_engine_example(device, tmp_path):
    need_torch(device)
    output = run_program("examples/python/engine.py", "--device", device.partition(":")[0], folder=tmp_path).stdout
    assert (output.count("compiled"), output.count("captured")) == (3, 0 if device == "cpu" else 3)


def test_the_benchmark_of_host_cost(tmp_path):
    output = run_program("benchmarks/host_cost.py", "--rounds", "1", folder=tmp_path).stdout
    assert re.search(r"^bitmill.torch.Linear( +[\d.]+x?){4}$", output, re.MULTILINE)


def test_the_benchmark_of_packing(tmp_path):
    output = run_program("benchmarks/packing.py", "--device", "cpu", "--rounds", "1", folder=tmp_path).stdout
    assert re.search(r"^import awq( +[\d.]+){4}$", output, re.MULTILINE)


def test_the_benchmark_of_fusion(tmp_path):
    options = "--model", "tiny", "--formats", "fp8-block", "-m", "2", "--rounds", "1"
    output = run_program("benchmarks/fusion.py", *options, folder=tmp_path).stdout
    assert re.search(r"^fp8-block +2( +[\d.]+){2} +-?[\d.]+% +[4-] +[\d.]+$", output, re.MULTILINE)


def test_the_benchmark_of_experts(tmp_path):
    options = "tiny:mxfp4", "tiny:fp8-block:fp8", "-m", "1", "20", "--rounds", "1", "--routings", "skewed", "router"
    output = run_program("benchmarks/experts.py", *options, folder=tmp_path).stdout
    assert len(re.findall(r"^tiny [\w -]+ (skewed|router)( +-?[\d.]+){2}$", output, re.MULTILINE)) == 4


def test_the_benchmark_of_decoding_times_every_arm_that_does_not_fail(tmp_path):
    pytest.importorskip("transformers", minversion="5.17", reason="no transformers")
    has_fp8 = torch.cuda.is_available() or torch.__version__ >= "2.13"  # on a CPU, older ones may lack row scales
    formats = ("int4-g128", "fp8-channel") if has_fp8 else ("int4-g128",)
    options = "--size", "tiny", "--batch", "2", "--rounds", "1", "--eager", "--formats", "int3", *formats
    done = run_program("benchmarks/decode.py", *options, folder=tmp_path, status=1)
    assert "These failed: int3 on bitmill, unfused; int3 on bitmill, fused\n" in done.stderr
    arms = set(re.findall(r"^(\S+) +(torch|bitmill, \w+)(?: +[\d.]+){3}%", done.stdout, re.MULTILINE))
    names = "torch", "bitmill, unfused", "bitmill, fused"
    assert arms >= {("bf16", "torch"), *((format, name) for format in formats for name in names)}
