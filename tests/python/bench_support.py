"""Made-up timings and documents for the tests of `bitmill bench`."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pytest

import bitmill
from bitmill.cli import main as cli
from bitmill.cli.bench import run
from bitmill.cli.bench.document import Record, Results, make_document
from bitmill.cli.bench.settings import Device, Settings
from bitmill.cli.workload.layers import Layer, Workload
from bitmill.cli.workload.model import Storage
from bitmill.timing import Arm, Product, Timing

GPU = Device("cuda:0", "A GPU", "the first usable GPU", True)


def timing(median: float, spread: float = 0.01) -> Timing:
    return Timing(median, median * (1 - spread), median * (1 + spread))


def quartiles(time: Timing) -> Record:
    return {"median": time.median_us, "low": time.low_us, "high": time.high_us}


def gpu_document(
    times: Mapping[int, Timing],
    schedule: Callable[[int], str] = lambda _: "tile=0,tokens=8",
    names: Iterable[str] = ("linear",),
    formats: Iterable[str] = ("nvfp4",),
    dense_error: str | None = None,
) -> Record:
    layers = [
        Layer(name, 64 * (1 + index), 128, 1, format, Storage(format))
        for format in formats
        for index, name in enumerate(names)
    ]
    dense = {"dense_us": None if dense_error else quartiles(timing(40)), "dense_error": dense_error}
    common = {"weight_bytes": 10**6, "stream_us": quartiles(timing(2)), **dense}
    by_m = {m: {"schedule": schedule(m), "us": quartiles(t), "serial_us": quartiles(t)} for m, t in times.items()}
    results = Results({layer: {m: common | vars(layer.storage) | by_m[m] for m in times} for layer in layers})
    settings = Settings(GPU, 2, list(times), "bfloat16", None, 11)
    return make_document(Workload(layers[0].name, "random", layers), settings, results)


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


class Bench:
    """Runs the command in this process, with a timer whose products take `time(m)`."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
        self.time: Callable[[int], Timing] = lambda m: timing(100 + m)
        self.timed: list[list[int]] = []  # the M of each call of the timer
        self.arms: list[Arm] = []
        self.blocks: list[list[tuple[Any, ...]]] = []
        self._monkeypatch, self._capsys = monkeypatch, capsys
        monkeypatch.setattr(run, "measure_block", self._measure)
        monkeypatch.setattr(run, "time_numpy", lambda _dense, ms, *_: dict.fromkeys(ms, quartiles(timing(300))))

    def _measure(self, products: list[Product], arms: Iterable[Arm], _rounds: int) -> list[Timing]:
        arms = list(arms)
        if len(products) > 1:  # in order, each takes 1 µs more
            self.blocks.append([(*each.weight.shape, each.norm, each.gate, each.residual) for each in products])
            return [
                timing(len(products) * (self.time(arm.m).median_us + 1 if arm.kind != "read" else 20)) for arm in arms
            ]
        self.arms += arms
        self.timed.append(sorted({arm.m for arm in arms if arm.kind == "matmul"}))
        return [self.time(arm.m) if arm.kind == "matmul" else timing(20) for arm in arms]

    def __call__(self, *arguments: Any) -> Outcome:
        self.timed.clear()
        self.arms.clear()
        self.blocks.clear()
        self._monkeypatch.setattr(sys, "argv", ["bitmill", "bench", *map(str, arguments)])
        threads = bitmill.get_threads()
        with pytest.raises(SystemExit) as ending:
            cli.main()
        bitmill.set_threads(threads)
        return Outcome(int(ending.value.code or 0), *self._capsys.readouterr())

    def refusal(self, *arguments: Any) -> str:
        """The message of an error that comes before any timing."""
        outcome = self(*arguments)
        assert (outcome.status, outcome.out, self.timed) == (1, "", [])
        assert outcome.err.startswith("error: ")
        return outcome.err
