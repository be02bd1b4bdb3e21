"""Made-up tables, a made-up GPU and tuner, and the command line in this process."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

import bitmill
from bench_support import Outcome
from bitmill import _core
from bitmill.cli import main as cli
from bitmill.info import DeviceInfo

H100 = "NVIDIA H100 80GB HBM3"
N, K = 1008, 2176  # no model's layer, so that no shipped table has it


def entry(schedules: Mapping[tuple[int, int], str], **changes: Any) -> dict[str, Any]:
    """One problem of a table, with a schedule for each range of M."""
    routes = [
        {"m": ends, "schedule": schedule, "evidence": [{"m": ends[1], "us": 8.0, "default_us": 10.0, "samples": 11}]}
        for ends, schedule in schedules.items()
    ]
    problem = {"gpu": H100, "sms": 132, "operation": "matmul", "format": "nvfp4", "n": N, "k": K}
    return problem | {"routes": routes} | changes


def write_table(path: Path, *entries: dict[str, Any]) -> Path:
    path.write_text(json.dumps({"bitmill_routes": 1, "problems": entries}))
    return path


def ranges(table: bitmill.RoutingTable) -> list[tuple[int, int, str]]:
    return [(route.min_m, route.max_m, route.schedule) for route in table.routes()]


def pose_gpu(monkeypatch: pytest.MonkeyPatch, name: str = H100, warning: str = "") -> None:
    facts = asdict(DeviceInfo("cuda:0", name, 90, 90, 132, True, True, 1, 1, 1, warning))
    monkeypatch.setattr(_core, "device_count", lambda: 1)
    monkeypatch.setattr(_core, "device_info", lambda _: facts)


class FakeTuner:
    """Takes the place of `_core.tune`. It times the ends of a range, and finds a gain of 25% at even M."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, folder: Path) -> None:
        self.request: dict[str, Any] = {}
        self.changes: Callable[[int], dict[str, Any]] = lambda _: {}  # to the step that has this `done`
        self.ending: tuple[int, BaseException] | None = None  # raised after that step
        self._scratch = folder / "step.json"
        monkeypatch.setattr(_core, "tune", self._tune)

    def shapes(self) -> list[tuple[int, int]]:
        return list(dict.fromkeys((spec.n, spec.k) for spec, *_ in self.request["problems"]))

    def blocks(self) -> list[list[tuple[Any, ...]]]:
        """Each product's N, K and fusions."""
        blocks = []
        for spec, call in self.request["problems"]:
            blocks += [] if call["follows"] else [[]]
            blocks[-1].append((spec.n, spec.k, *(name for name in ("norm", "gate", "residual") if call[name])))
        return blocks

    def _tune(self, **request: Any) -> None:
        self.request = request
        if request["path"] and Path(os.fsdecode(request["path"])).exists():
            request["table"].merge(_core.Table.load(request["path"]))
        ms = request["ms"] or sorted({request["min_m"], request["max_m"]})
        firsts = {}
        for index, (spec, _) in enumerate(request["problems"]):
            firsts.setdefault((spec.format, spec.n, spec.k), (index, spec))
        jobs = [(index, spec, m) for index, spec in firsts.values() for m in ms]
        for done, (index, spec, m) in enumerate(jobs, 1):
            step = bitmill.TuneProgress(index, m, done, len(jobs), "k_split=2", 10 if m % 2 else 8, 10, 0, 5, 9, "")
            fields = asdict(step) | self.changes(done)
            if fields["schedule"]:
                write_table(self._scratch, entry({(m, m): fields["schedule"]}, n=spec.n, k=spec.k, format=spec.format))
                request["table"].merge(_core.Table.load(os.fsencode(self._scratch)))
            if request["path"]:
                request["table"].save(request["path"])
            request["progress"](fields)
            if self.ending and self.ending[0] == done:
                raise self.ending[1]


class Command:
    """Runs `bitmill` in this process."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
        self._monkeypatch, self._capsys = monkeypatch, capsys
        monkeypatch.setattr("bitmill.cli.bench.numpy_dense._COLD_BYTES", 1 << 20)

    def __call__(self, *arguments: object, status: int = 0) -> Outcome:
        self._monkeypatch.setattr(sys, "argv", ["bitmill", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        outcome = Outcome(int(ending.value.code or 0), *self._capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    def refusal(self, *arguments: object) -> str:
        outcome = self(*arguments, status=1)
        message = outcome.err.splitlines()[-1]
        assert (outcome.out, message[:7]) == ("", "error: ")
        return message
