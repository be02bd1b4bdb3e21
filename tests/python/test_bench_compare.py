"""`bitmill bench --compare`, on made-up times."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import pytest

from bench_support import Bench, gpu_document, quartiles, timing
from bitmill.cli.bench import baseline
from bitmill.cli.bench.compare import compare, render_comparison, verdict
from bitmill.timing import Timing

OLD = Path("old.json")
LAYER = ("runs", 0, "layers", 0)


@pytest.fixture
def bench(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str], tmp_path: Path) -> Bench:
    """With a baseline in OLD that has none of the default options."""
    monkeypatch.chdir(tmp_path)
    bench = Bench(monkeypatch, capsys)
    options = "--shape 48,160 -f nvfp4 -m 2,5 --dtype float16 --device cpu --threads 1 --json"
    OLD.write_text(bench(*options.split()).out)
    return bench


def edit(place: tuple[str | int, ...], value: Any) -> None:
    document = json.loads(OLD.read_text())
    reduce(getitem, place[:-1], document)[place[-1]] = value
    OLD.write_text(json.dumps(document))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (timing(100, 0), timing(104, 0), "same"),
        (timing(100, 0), timing(106, 0), "slower"),
        (timing(100), timing(110), "slower"),
        (timing(100, 0.1), timing(110), "same"),
        (timing(100), timing(110, 0.1), "same"),
        (timing(100, 0.1), timing(200, 0.1), "slower"),
        (timing(100), timing(90), "faster"),
    ],
)
def test_only_a_gap_beyond_the_noise_counts(old: Timing, new: Timing, expected: str) -> None:
    assert verdict(quartiles(old), quartiles(new)) == expected


def test_the_baseline_supplies_the_options(bench: Bench) -> None:
    outcome = bench("--compare", OLD)
    assert (outcome.status, bench.timed) == (0, [[2, 5]])
    assert "float16 activations" in outcome.out
    assert "1 thread (as in the baseline)" in outcome.out
    assert outcome.out.endswith("0 slower, 0 faster, 2 same\n")
    assert "warning" not in outcome.out + outcome.err


def test_a_slowdown_is_timed_again_and_has_its_own_status(bench: Bench) -> None:
    bench.time = lambda m: timing(126 if m == 5 else 50)
    outcome = bench("--compare", OLD)
    assert (outcome.status, bench.timed) == (3, [[2, 5], [5], [5]])
    (row,) = (line for line in outcome.out.splitlines() if "SLOWER" in line)
    assert row.split() == ["linear", "48", "160", "5", "105.0", "126.0", "+20.0%", "SLOWER"]
    assert outcome.out.endswith("1 slower, 1 faster, 0 same\n")


def test_a_passing_disturbance_is_no_slowdown(bench: Bench) -> None:
    bench.time = lambda m: timing(100 + m + 100 * (len(bench.timed) == 1))
    outcome = bench("--compare", OLD, "--json")
    assert (outcome.status, len(bench.timed)) == (0, 2)
    assert [run["total"]["us"]["median"] for run in json.loads(outcome.out)["runs"]] == [102, 105]


def test_json_stays_pure_and_can_be_the_next_baseline(bench: Bench) -> None:
    bench.time = lambda _: timing(204)
    before = OLD.read_bytes()
    outcome = bench("--compare", OLD, "--json")
    comparison = json.loads(outcome.out)["comparison"]
    assert (outcome.status, comparison["slower"], comparison["cells"][0]["change"]) == (3, 2, 1)
    assert "SLOWER" in outcome.err
    assert OLD.read_bytes() == before
    OLD.write_text(outcome.out)
    assert bench("--compare", OLD).status == 0


def test_naming_the_baseline_after_json_leaves_it_alone(bench: Bench) -> None:
    before = OLD.read_bytes()
    assert "--json takes no file" in bench.refusal("--json", OLD, "--compare", OLD)
    assert OLD.read_bytes() == before


def test_what_has_no_partner_is_named(bench: Bench) -> None:
    outcome = bench("--compare", OLD, "-m", "2,7,9")
    assert outcome.status == 0
    assert "1 only in the baseline: nvfp4 48x160 at M=5" in outcome.out
    assert "2 only in this run: nvfp4 48x160 at M=7, 9" in outcome.out


def test_formats_of_another_release_are_skipped(bench: Bench) -> None:
    def rename(run: int) -> None:
        edit(("runs", run, "format"), "int99")
        edit(("runs", run, "layers", 0, "format"), "int99")

    rename(0)
    assert "only in the baseline: int99" in bench("--compare", OLD).out
    rename(1)
    assert "old.json has no format" in bench.refusal("--compare", OLD)


@pytest.mark.parametrize(
    ("options", "reason"),
    [("-m 3", "M=3"), ("-f mxfp4", "mxfp4"), ("--shape 160,48", "shapes"), ("--dtype float32", "float16")],
)
def test_no_match_is_an_error(bench: Bench, options: str, reason: str) -> None:
    message = bench.refusal("--compare", OLD, *options.split())
    assert "nothing in old.json matches" in message
    assert reason in message


def test_a_gpu_is_not_compared_with_the_cpu(bench: Bench) -> None:
    edit(("device", "id"), "cuda:0")
    assert "timed on a GPU" in bench.refusal("--compare", OLD, "--device", "cpu")


@pytest.mark.parametrize(
    ("place", "value", "warning"),
    [
        (("device", "name"), "Other\x1b[2J", "another device: Other\\x1b[2J then"),
        (("threads",), 1000, "another number of threads"),
        (("weights",), "checkpoint", "another kind of weights"),
        (("forced_schedule",), "rows=64", "another forced schedule"),
        (("rounds",), 1, "--rounds 1"),
    ],
)
def test_other_conditions_give_a_warning(bench: Bench, place: tuple[str, ...], value: Any, warning: str) -> None:
    edit(place, value)
    outcome = bench("--compare", OLD)
    assert outcome.status == 0
    assert warning in outcome.err.splitlines()[0]
    assert "\x1b" not in outcome.out + outcome.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_document_of_the_first_release_from_any_editor(bench: Bench, encoding: str) -> None:
    document = json.loads(OLD.read_text())
    del document["forced_schedule"]
    OLD.write_text(json.dumps(document, indent=2), encoding=encoding, newline="\r\n")
    assert bench("--compare", OLD).status == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'{"version": 1, "bit', "is damaged or not JSON"),
        (b"\x89PNG\xff", "is damaged or not JSON"),
        pytest.param(b"[" * 100_000, "is damaged or not JSON", id="deep"),
        (b"[]", "does not hold results"),
        (b'{"version": 1, "results": []}', "does not hold results"),
        (b'{"version": 2, "bitmill": "9"}', "has version 2"),
    ],
)
def test_foreign_files(bench: Bench, content: bytes, message: str) -> None:
    OLD.write_bytes(content)
    assert f"old.json {message}" in bench.refusal("--compare", OLD)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("runs",), [], "runs is []; it must have entries"),
        (("runs", 1), 7, "runs[1] is 7; it must be an object"),
        (("runs", 0, "m"), True, "runs[0].m is true; it must be a whole number"),
        (("runs", 0, "m"), 1 << 40, "runs[0].m is 1099511627776; it must be from 1 to"),
        (("device",), "cpu", 'device is "cpu"; it must be an object'),
        (("operation",), "add", 'operation is "add"'),
        (("fast_accumulation",), True, 'operation is "matmul", and the call cannot run'),
        (("fuse",), "yes", 'fuse is "yes"; it must be true or false'),
        (("left_out_layers",), [{"names": [], "reason": "", "share": 2}], "left_out_layers[0].share is 2"),
        ((*LAYER, "gathered_k"), 32, "runs[0].layers[0].gathered_k is 32; it must be at least k"),
        ((*LAYER, "experts"), {"count": 0}, "runs[0].layers[0].experts.count is 0"),
        (("dtype",), "int8", 'dtype is "int8"'),
        ((*LAYER, "n"), 0, "runs[0].layers[0].n is 0; it must be from 1 to"),
        ((*LAYER, "us"), None, "runs[0].layers[0].us is missing"),
        ((*LAYER, "us", "low"), "1", "runs[0].layers[0].us is {"),
        ((*LAYER, "us", "median"), float("nan"), "runs[0].layers[0].us is {"),
        ((*LAYER, "us", "high"), float("inf"), "runs[0].layers[0].us is {"),
        ((*LAYER, "us"), {"median": 0, "low": 0, "high": 0}, "runs[0].layers[0].us is {"),
    ],
)
def test_damaged_fields(bench: Bench, place: tuple[str | int, ...], value: Any, message: str) -> None:
    edit(place, value)
    assert f"old.json: {message}" in bench.refusal("--compare", OLD)


def test_files_that_cannot_be_read(bench: Bench, monkeypatch: pytest.MonkeyPatch) -> None:
    assert "absent.json cannot be read" in bench.refusal("--compare", "absent.json")
    assert ". cannot be read" in bench.refusal("--compare", ".")
    monkeypatch.setattr(baseline, "_MOST_BYTES", 100)
    assert "too large" in bench.refusal("--compare", OLD)


def test_a_slowdown_on_a_gpu_shows_both_schedules_in_80_columns(tmp_path: Path) -> None:
    names = ["long_name," * 20]
    (tmp_path / OLD).write_text(json.dumps(gpu_document({1: timing(10)}, lambda _: "rows=64", names)))
    new = gpu_document({1: timing(20)}, lambda _: "rows=96", names)
    lines = render_comparison(compare(baseline.read_baseline(tmp_path / OLD), new, [])).splitlines()
    table = lines[lines.index("nvfp4") :]
    assert table[3:5] == ["  was rows=64", "  now rows=96"]
    assert max(map(len, table)) <= 80
