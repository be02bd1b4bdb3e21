"""`bitmill bench --plot`, on made-up times."""

import errno
import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest

import bitmill
from bench_support import GPU, Bench, gpu_document, timing
from bitmill.cli.bench import command, run
from bitmill.cli.bench.curves import curves_by_format, find_cliffs, route_of
from bitmill.cli.bench.document import Record
from bitmill.cli.bench.plot import draw, picture

SMALL = ("--shape", "48,160", "--device", "cpu")


@pytest.fixture
def bench(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str], tmp_path: Path) -> Bench:
    monkeypatch.chdir(tmp_path)
    return Bench(monkeypatch, capsys)


def texts(document: Record) -> list[str]:
    return [text.strip() for text in ElementTree.fromstring(picture(document, "svg")).itertext()]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ({1: 10}, []),
        ({1: 10, 2: 20, 16: 200}, []),
        ({16: 100, 17: 137}, []),
        ({16: 100, 17: 139}, [(17, 16)]),
        ({16: 100, 32: 270}, [(32, 16)]),
        ({8: 109, 9: 100}, []),
        ({8: 111, 9: 105, 12: 100}, [(8, 12)]),
    ],
)
def test_what_counts_as_a_cliff(times: dict[int, float], expected: list[tuple[int, int]]) -> None:
    assert find_cliffs(times) == expected


@pytest.mark.parametrize(("spread", "count"), [(0.01, 1), (0.2, 0)])
def test_noise_is_no_cliff(spread: float, count: int) -> None:
    (curve,) = curves_by_format(gpu_document({8: timing(12, spread), 9: timing(10, spread)}))["nvfp4"]
    assert len(curve.cliffs()) == count


@pytest.mark.parametrize(
    ("schedule", "name"),
    [
        ("tile=0,tokens=8,rows=96", "stream 8"),
        ("tile=1,tokens=128,rows=64,body=256", "tile 128 + rest"),
        ("tile=1,tokens=64,pair=1,fp8=1", "tile 64 FP8 pair"),
        ("cublaslt=1", "cuBLASLt"),
    ],
)
def test_names_of_routes(schedule: str, name: str) -> None:
    assert route_of(schedule) == name


def test_the_picture_has_the_yardsticks_the_routes_and_the_cliffs() -> None:
    times = {m: timing(10 if m <= 16 else 15) for m in (1, 8, 16, 17, 32)}
    shown = texts(gpu_document(times, lambda m: f"tile={int(m > 16)},tokens=16,prefetch={m}"))
    assert {"bitmill", "dense: cuBLASLt bfloat16", "floor: reading the weights", "cliff"} <= set(shown)
    assert [text for text in shown if ": stream" in text or ": tile" in text] == ["1: stream 16", "17: tile 16"]
    assert "M=17 costs 50% more than M=16" in shown


def test_each_format_has_a_panel_for_each_shape_and_for_their_total() -> None:
    figure = draw(gpu_document({1: timing(5), 4: timing(6)}, names=["q", "o"], formats=["nvfp4", "mxfp4"]))
    panels = ["q [64, 128]", "o [128, 128]", "total of all layers"]
    assert [axes.get_title() for axes in figure.axes] == [f"{f}: {p}" for f in ("nvfp4", "mxfp4") for p in panels]
    assert {(axes.get_xscale(), axes.get_yscale()) for axes in figure.axes} == {("log", "log")}
    assert list(figure.axes[2].lines[0].get_ydata()) == [10, 12]


@pytest.mark.parametrize("last", [20, 300])
def test_crowded_routes_keep_their_names_apart(last: int) -> None:
    (axes,) = draw(gpu_document({m: timing(9) for m in range(1, last)}, lambda m: f"tile=1,tokens={m % 50}")).axes
    axes.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) > 10
    assert all(left.x1 <= right.x0 for left, right in pairwise(boxes))


@pytest.mark.filterwarnings("error")
def test_one_m_and_no_dense_time_still_draw() -> None:
    assert not any("dense" in text for text in texts(gpu_document({7: timing(5)}, dense_error="no cuBLASLt")))


@pytest.mark.filterwarnings("error")
def test_names_stay_text_whatever_the_users_settings() -> None:
    with matplotlib.rc_context({"text.usetex": True}):
        shown = texts(gpu_document({1: timing(5)}, names=["$\\no{$ <b>\x1b 模型"]))
    assert sum("$\\no{$ <b>\\x1b 模型" in text for text in shown) == 2


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG"), ("a.b.pdf", b"%PDF")])
def test_the_extension_chooses_the_kind(bench: Bench, name: str, start: bytes) -> None:
    outcome = bench(*SMALL, "-m", "3,1", "--plot", name, "--json")
    assert outcome.status == 0
    assert [run["m"] for run in json.loads(outcome.out)["runs"]] == [1, 3]
    assert list(Path().iterdir()) == [Path(name)]
    assert Path(name).read_bytes().startswith(start)


def test_a_plot_has_a_range_of_m_by_default(bench: Bench) -> None:
    bench(*SMALL, "--plot", "a.svg")
    assert bench.timed == [[1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]]


def test_a_gpu_times_large_m_apart(bench: Bench, monkeypatch: pytest.MonkeyPatch) -> None:
    pack, plan = run.packed_as, bitmill.explain(1, 48, 160, "nvfp4", "h100")
    monkeypatch.setattr(command, "choose_device", lambda _: GPU)
    monkeypatch.setattr(run, "packed_as", lambda storage, values, _: pack(storage, values, "cpu"))
    monkeypatch.setattr(run, "verify", lambda *_: None)
    monkeypatch.setattr(run, "plan_for", lambda *_, **__: plan)
    assert bench("--shape", "48,160", "--plot", "a.svg").status == 0
    assert [(ms[0], ms[-1]) for ms in bench.timed] == [(1, 257), (384, 1024)]


def test_a_baseline_is_drawn_too(bench: Bench) -> None:
    Path("old.json").write_text(bench(*SMALL, "-m", "5", "--json").out)
    bench.time = lambda _: timing(500)
    assert bench("--compare", "old.json", "--plot", "a.svg").status == 3
    assert ">baseline<" in Path("a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.jpg", ".svg, .png or .pdf"),
        ("", ".svg, .png or .pdf"),
        ("absent/a.png", "absent/a.png cannot be written"),
        ("file/a.png", "file/a.png cannot be written"),
        ("folder.png", "not a file"),
    ],
)
def test_a_bad_file_is_refused_first(bench: Bench, name: str, message: str) -> None:
    Path("file").touch()
    Path("folder.png").mkdir()
    assert message in bench.refusal(*SMALL, "--plot", name)


def test_without_matplotlib_the_error_names_the_mend(bench: Bench, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "pip install matplotlib" in bench.refusal(*SMALL, "--plot", "a.png")
    assert not list(Path().iterdir())


def test_the_command_does_not_load_matplotlib_unasked() -> None:
    script = "import sys, bitmill.cli.main; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_full_disk_spares_the_old_picture_and_the_table(bench: Bench, monkeypatch: pytest.MonkeyPatch) -> None:
    def fill(_path: Path, _content: bytes) -> None:
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.svg").write_text("old")
    monkeypatch.setattr("bitmill.cli.bench.plot_file.write_file", fill)
    outcome = bench(*SMALL, "-m", "1", "--plot", "a.svg")
    assert outcome.status == 1
    assert "int4-g128, M=1" in outcome.out
    assert "a.svg cannot be written (No space left" in outcome.err
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_link_stays_a_link(bench: Bench) -> None:
    Path("link.svg").symlink_to("real.svg")
    bench(*SMALL, "-m", "1", "--plot", "link.svg")
    assert Path("link.svg").is_symlink()
    assert Path("real.svg").stat().st_size > 0
