"""The example for engines, and the benchmarks at their smallest. No time is judged."""

import re

from support import need_torch
from torch_support import run_program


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


def test_the_benchmark_of_corners(tmp_path):
    options = "--models", "tiny", "--formats", "int4-g40", "--dtypes", "float16", "-m", "2", "--rounds", "1"
    output = run_program("benchmarks/corners.py", *options, folder=tmp_path).stdout
    assert "Furthest from the floor, among 6 cells" in output
    assert re.search(
        r"^\| tiny \| `int4-g128` \| float16, transposed \| torch \| 2( \| [\d.]+){4} \|$", output, re.MULTILINE
    )


def test_the_benchmark_of_fusion(tmp_path):
    options = "--model", "tiny", "--formats", "fp8-block", "-m", "2", "--rounds", "1"
    output = run_program("benchmarks/fusion.py", *options, folder=tmp_path).stdout
    assert re.search(r"^fp8-block +2( +[\d.]+){2} +-?[\d.]+% +[4-] +[\d.]+$", output, re.MULTILINE)


def test_the_benchmark_of_experts(tmp_path):
    options = "tiny:mxfp4", "tiny:fp8-block:fp8", "-m", "1", "20", "--rounds", "1", "--routings", "skewed", "router"
    output = run_program("benchmarks/experts.py", *options, folder=tmp_path).stdout
    assert len(re.findall(r"^tiny [\w -]+ (skewed|router)( +-?[\d.]+){2}$", output, re.MULTILINE)) == 4
