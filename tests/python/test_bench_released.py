"""Documents that bitmill 0.1.0 wrote, as baselines.

Each file of data/bench is the output of its `bitmill bench MODEL --json --threads 1 --rounds 5` for a model below.
"""

import json
from pathlib import Path

import pytest

from bench_support import Bench, timing
from load_support import gptq, gptq_config
from model_support import MIXTRAL, MIXTRAL_LAYERS, dense_model, quantized_model

DATA = Path(__file__).parent / "data" / "bench"
LLAMA_FILE, MIXTRAL_FILE, GPTQ_FILE = (DATA / f"{name}.json" for name in ("llama", "mixtral", "gptq"))


@pytest.fixture
def bench(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    bench = Bench(monkeypatch, capsys)
    bench.time = lambda _: timing(0.5)
    return bench


def compared(bench, *arguments):
    return json.loads(bench(*arguments, "--json").out)["comparison"]


def shapes(cells):
    return {(cell["n"], cell["k"], cell["m"]) for cell in cells}


def rows(document):
    keys = "name", "n", "k", "count", "scale_dtype", "zero_dtype", "weight_bytes"
    return [(run["format"], run["m"], *map(each.get, keys)) for run in document["runs"] for each in run["layers"]]


@pytest.mark.parametrize("file", [LLAMA_FILE, MIXTRAL_FILE, GPTQ_FILE])
def test_every_row_is_timed_again(bench, file):
    old, new = json.loads(file.read_text()), json.loads(bench("--compare", file, "--json").out)
    assert rows(new) == rows(old)
    assert [cell["old_us"] for cell in new["comparison"]["cells"]] == [
        x["us"] for r in old["runs"] for x in r["layers"]
    ]
    assert new.keys() >= old.keys()
    assert new["runs"][0]["layers"][0].keys() >= old["runs"][0]["layers"][0].keys()
    assert (new["version"], new["left_out"]) == (1, old["left_out"])


def test_it_is_plotted(bench):
    pytest.importorskip("matplotlib")
    assert bench("--compare", GPTQ_FILE, "--plot", "a.svg").status == 0
    assert ">baseline<" in Path("a.svg").read_text(encoding="utf-8")


def test_the_named_model_is_taken_as_the_baseline_took_it(bench, rng):
    folder = quantized_model("gptq", lambda _, n, k: gptq(rng, n, k), gptq_config())
    found = compared(bench, folder, "--compare", GPTQ_FILE)
    assert [len(found[key]) for key in ("cells", "only_in_baseline", "only_in_this_run")] == [4, 0, 0]
    assert all("avx2 kernels" in warning for warning in found["warnings"])  # this machine may have others
    out = bench(folder, "--compare", GPTQ_FILE, "--fuse").out
    assert "why      the baseline timed apart the layers that this run joins" in out


def test_a_dense_output_layer_is_still_compared(bench):
    found = compared(bench, dense_model("llama"), "--compare", LLAMA_FILE)
    assert shapes(found["cells"]) >= {(96, 128, 1), (96, 128, 4)}
    assert found["only_in_baseline"] == found["only_in_this_run"] == found["why_unmatched"] == []


def test_an_expert_is_compared_only_at_the_same_tokens(bench):
    folder = dense_model("mixtral", MIXTRAL_LAYERS, MIXTRAL)
    found = compared(bench, folder, "--compare", MIXTRAL_FILE)
    assert shapes(found["only_in_baseline"]) == shapes(found["only_in_this_run"]) == {(384, 128, 4), (128, 384, 4)}
    assert (384, 128, 1) in shapes(found["cells"])
    (why,) = found["why_unmatched"]
    assert "other numbers of tokens" in why
