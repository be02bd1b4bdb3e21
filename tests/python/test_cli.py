"""The `bitmill` command as a user runs it."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bitmill
from bitmill import _core
from bitmill.cli.bench import settings
from bitmill.cli.main import app
from bitmill.info import DeviceInfo
from routing_support import Command

TINY_BENCH = ("bench", "--shape", "48,160", "-m", "1", "--rounds", "1")


def run(*arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "bitmill", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


@pytest.fixture
def command(monkeypatch, capsys):
    return Command(monkeypatch, capsys)


def test_help_lists_the_commands(command) -> None:
    out = command("--help").out
    assert all(f"\n  {name} " in out for name in ("info", "bench", "check", "explain", "tune", "routes"))


def test_version() -> None:
    assert run("--version").stdout == f"bitmill {bitmill.__version__}\n"


@pytest.fixture
def touched_gpus(monkeypatch: pytest.MonkeyPatch) -> list[int]:
    """Poses three GPUs, of which the build does not cover the first. The list grows with each that is looked at."""
    touched = []

    def device_info(device: int) -> dict[str, object]:
        touched.append(device)
        if device == 0:
            raise RuntimeError("cuda:0 is too old")
        return asdict(DeviceInfo(f"cuda:{device}", "A GPU", 90, 90, 132, True, True, 1, 1, 1))

    monkeypatch.setattr(_core, "device_count", lambda: 3)
    monkeypatch.setattr(_core, "device_info", device_info)
    return touched


def test_choosing_a_gpu_leaves_the_later_ones_alone(touched_gpus: list[int]) -> None:
    assert settings.choose_device(None).id == "cuda:1"
    assert bitmill.why_no_gpu() is None
    assert 2 not in touched_gpus


@pytest.mark.usefixtures("touched_gpus")
def test_info_shows_an_unusable_gpu_beside_the_others() -> None:
    output = CliRunner().invoke(app, ["info"]).stdout
    assert all(text in output for text in ("unusable cuda:0 is too old", "cuda:1   A GPU", "cuda:2   A GPU"))


def test_info_names_the_build_and_every_device(command) -> None:
    out = command("info").out
    assert bitmill.__version__ in out
    assert bitmill.build_info().cpu_kernels in out
    assert all(gpu.name in out for gpu in bitmill.devices())
    assert max(map(len, out.splitlines())) <= 80


def test_info_says_why_there_is_no_gpu() -> None:
    facts = json.loads(run("info", "--json", CUDA_VISIBLE_DEVICES="").stdout)
    assert facts["gpus"] == []
    assert "CPU" in facts["why_no_gpu"]


def test_bench_keeps_progress_out_of_its_json_and_says_why_it_used_the_cpu(command, monkeypatch) -> None:
    monkeypatch.setattr(_core, "device_count", lambda: 0)
    done = command(*TINY_BENCH, "--json")
    device = json.loads(done.out)["device"]
    assert device["id"] == "cpu"
    assert device["reason"].startswith("no GPU: ")
    assert "checking linear [48, 160]" in done.err


def test_bench_prints_its_table_on_an_ascii_terminal_without_torch(tmp_path: Path) -> None:
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = run(*TINY_BENCH, PYTHONIOENCODING="ascii", PYTHONPATH=path)
    assert done.returncode == 0
    assert "int4-g128, M=1" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["[/bold]\x1b[2J"], "[/bold]\\x1b[2J"),
        (["--format", "int5"], "int5"),
        (["--device", "cuda:63"], "CPU" if not bitmill.devices() else "cuda:63"),
        (["--shape", "1000000000,16000000"], "1000000000"),
    ],
)
def test_an_error_is_one_line_on_stderr(command, arguments: list[str], named: str) -> None:
    assert named in command.refusal("bench", "--json", *arguments)
