"""Reads an earlier `bitmill bench --json` document, for `--compare`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bitmill._arguments import FLOATS
from bitmill.bench.document import VERSION
from bitmill.bench.layers import BenchError, Storage
from bitmill.bench.settings import MAX_M
from bitmill.timing import Timing

_MOST_BYTES = 64 << 20  # some 80,000 timings
_MOST_COUNT = (1 << 31) - 1
_TIME_RANGE_US = 1e-6, 1e12
_MEND = "pass what `bitmill bench --json` printed"

_T = TypeVar("_T")


class Cell(NamedTuple):
    """What a time belongs to, within one document."""

    format: str
    m: int
    n: int
    k: int


@dataclass(frozen=True)
class Baseline:
    path: Path
    model: str
    weights: str
    is_gpu: bool
    device_name: str
    threads: int
    dtype: str
    rounds: int
    forced_schedule: str | None
    layers: dict[tuple[str, tuple[int, int]], int]  # the count of each name and shape
    times: dict[Cell, Timing]
    schedules: dict[Cell, str | None]
    stored: dict[tuple[str, tuple[int, int], Storage], int]  # as `layers`, if each was timed in its own format


@dataclass(frozen=True)
class _Object:
    """A JSON object whose fields are checked as they are read. A ValueError names the one at fault."""

    fields: Any
    place: str = ""

    def fault(self, key: str, problem: str) -> ValueError:
        return ValueError(f"{self.place}{key} {problem}")

    def _typed(self, key: str, kind: type[_T], described: str) -> _T:
        value = self.fields.get(key) if isinstance(self.fields, dict) else None
        if not isinstance(value, kind) or isinstance(value, bool):
            raise self.fault(key, "is missing" if value is None else f"is not {described}")
        return value

    def text(self, key: str) -> str:
        return self._typed(key, str, "text")

    def optional_text(self, key: str) -> str | None:
        return None if self.fields.get(key) is None else self.text(key)

    def count(self, key: str, most: int = _MOST_COUNT) -> int:
        if not 1 <= (value := self._typed(key, int, "a whole number")) <= most:
            raise self.fault(key, f"is not from 1 to {most}")
        return value

    def child(self, key: str) -> "_Object":
        return _Object(self._typed(key, dict, "an object"), f"{self.place}{key}.")

    def children(self, key: str) -> list["_Object"]:
        if not (items := self._typed(key, list, "a list")):
            raise self.fault(key, "is empty")
        return [_Object(item, f"{self.place}{key}[{index}].") for index, item in enumerate(items)]

    def timing(self, key: str) -> Timing:
        median, low, high = map(self.child(key).fields.get, ("median", "low", "high"))
        least, most = _TIME_RANGE_US
        if not all(type(value) in (int, float) for value in (median, low, high)):
            raise self.fault(key, "lacks a number for median, low or high")
        if not (0 <= low <= median <= high <= most and median >= least):  # NaN fails too
            raise self.fault(key, "is not a positive time with low <= median <= high")
        return Timing(median, low, high)


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise BenchError(f"{path} cannot be read ({error.strerror}); {_MEND}") from error
    if len(content) > _MOST_BYTES:
        raise BenchError(f"{path} is over {_MOST_BYTES >> 20} MiB, too large for a baseline; {_MEND}")
    if not content.strip():
        raise BenchError(f"{path} is empty; {_MEND}, and send new output to another file, as `>` empties it first")
    try:
        return json.loads(content)  # from bytes it takes a BOM, and the UTF-16 that PowerShell's `>` writes
    except (ValueError, RecursionError) as error:
        raise BenchError(f"{path} is damaged or not JSON ({error}); {_MEND}") from error


def _parse(path: Path, document: _Object) -> Baseline:
    layers, times, schedules, stored = {}, {}, {}, {}
    for run in document.children("runs"):
        for layer in run.children("layers"):
            cell = Cell(run.text("format"), run.count("m", MAX_M), layer.count("n"), layer.count("k"))
            layers[layer.text("name"), (cell.n, cell.k)] = layer.count("count")
            times[cell] = layer.timing("us")
            schedules[cell] = layer.optional_text("schedule")
            if document.fields.get("own_formats") is True:
                storage = Storage(cell.format, layer.optional_text("scale_dtype"), layer.optional_text("zero_dtype"))
                stored[layer.text("name"), (cell.n, cell.k), storage] = layer.count("count")
    if document.text("dtype") not in FLOATS:
        raise document.fault("dtype", "is not a type of x")
    return Baseline(
        path=path,
        model=document.text("model"),
        weights=document.text("weights"),
        is_gpu=document.child("device").text("id") != "cpu",
        device_name=document.child("device").text("name"),
        threads=document.count("threads"),
        dtype=document.text("dtype"),
        rounds=document.count("rounds"),
        forced_schedule=document.optional_text("forced_schedule"),
        layers=layers,
        times=times,
        schedules=schedules,
        stored=stored,
    )


def read_baseline(path: Path) -> Baseline:
    fields = _load(path)
    if not (isinstance(fields, dict) and {"version", "bitmill"} <= fields.keys()):
        raise BenchError(f"{path} does not hold results of `bitmill bench`; {_MEND}")
    document = _Object(fields)
    try:
        if (version := document.count("version")) != VERSION:
            raise BenchError(
                f"{path} has version {version}, and this bitmill reads version {VERSION}; upgrade bitmill, or time "
                "the baseline again"
            )
        return _parse(path, document)
    except ValueError as error:
        raise BenchError(f"{path} is damaged ({error}); {_MEND}") from error
