"""Reads an earlier `bitmill bench --json` document, for `--compare`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bitmill._arguments import FLOATS
from bitmill.cli.bench.document import VERSION, Record
from bitmill.cli.bench.settings import Device, Settings
from bitmill.cli.errors import CommandError
from bitmill.cli.tokens import MAX_M
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.experts import Experts
from bitmill.cli.workload.layers import Layer, LeftOut, Place, Workload
from bitmill.cli.workload.model import Storage
from bitmill.cli.workload.selection import Selection
from bitmill.timing import Timing

_MOST_BYTES = 64 << 20  # some 80,000 timings
_MOST_COUNT = (1 << 31) - 1
_TIME_RANGE_US = 1e-6, 1e12
_FIX = "pass what `bitmill bench --json` printed"

_T = TypeVar("_T")


class Cell(NamedTuple):
    """What a time belongs to, within one document."""

    format: str
    m: int
    n: int
    k: int
    tokens: int  # the rows of x, which for an expert are fewer than M

    @classmethod
    def of(cls, layer: Layer, m: int) -> "Cell":
        return cls(layer.storage.format, m, layer.n, layer.k, layer.tokens(m))

    @classmethod
    def of_record(cls, layer: Record, m: int) -> "Cell":
        return cls(layer["format"], m, layer["n"], layer["k"], layer["tokens"])


@dataclass(frozen=True)
class Baseline:
    path: Path
    model: Workload
    settings: Settings
    times: dict[Cell, Timing]
    schedules: dict[Cell, str | None]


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

    def texts(self, key: str) -> list[str]:
        values = self.fields.get(key, []) if isinstance(self.fields, dict) else None
        if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
            raise self.fault(key, "is not a list of texts")
        return values

    def count(self, key: str, most: int = _MOST_COUNT) -> int:
        if not 1 <= (value := self._typed(key, int, "a whole number")) <= most:
            raise self.fault(key, f"is not from 1 to {most}")
        return value

    def optional_count(self, key: str) -> int | None:
        return None if self.fields.get(key) is None else self.count(key)

    def flag(self, key: str, default: bool = False) -> bool:
        if not isinstance(value := self.fields.get(key, default), bool):
            raise self.fault(key, "is not true or false")
        return value

    def share(self, key: str) -> float | None:
        if (value := self.fields.get(key)) is not None and not (type(value) in (int, float) and 0 <= value <= 1):
            raise self.fault(key, "is not from 0 to 1")
        return None if value is None else float(value)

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
        raise CommandError(f"{path} cannot be read ({error.strerror}); {_FIX}") from error
    if len(content) > _MOST_BYTES:
        raise CommandError(f"{path} is over {_MOST_BYTES >> 20} MiB, too large for a baseline; {_FIX}")
    if not content.strip():
        raise CommandError(f"{path} is empty; {_FIX}, and send new output to another file, as `>` empties it first")
    try:
        return json.loads(content)  # from bytes it takes a BOM, and the UTF-16 that PowerShell's `>` writes
    except (ValueError, RecursionError) as error:
        raise CommandError(f"{path} is damaged or not JSON ({error}); {_FIX}") from error


def _place(record: _Object) -> Place:
    if not {*(fusions := record.texts("fusions"))} <= {"norm", "gate", "residual"}:
        raise record.fault("fusions", "has others than norm, gate and residual")
    return Place(record.count("block"), record.count("turn"), record.count("count"), tuple(fusions))


def _layer(record: _Object, format: str) -> Layer:
    sizes = record.count("n"), record.count("k"), record.count("count")
    types = record.optional_text("scale_dtype"), record.optional_text("zero_dtype")
    storage = Storage(record.optional_text("format") or format, *types, record.optional_count("gathered_k"))
    if storage.gathered_k and storage.gathered_k < sizes[1]:
        raise record.fault("gathered_k", "is less than k")
    experts = None
    if record.fields.get("experts") is not None:
        experts = Experts(record.child("experts").count("count"), record.child("experts").optional_count("top_k"))
    places = tuple(map(_place, record.children("places"))) if record.fields.get("places") else ()
    return Layer(record.text("name"), *sizes, format, storage, experts, places=places)


def _call(document: _Object) -> Call:
    operation: Any = document.optional_text("operation") or "matmul"
    if operation not in ("matmul", "scaled_mm"):
        raise document.fault("operation", "is not matmul or scaled_mm")
    try:
        flags = document.flag("fast_accumulation"), document.flag("invariant")
        return Call(operation, document.optional_text("activations"), *flags)
    except CommandError as error:
        raise document.fault("operation", "does not go with the call's other options") from error


def _left_out(document: _Object) -> list[LeftOut]:
    if document.fields.get("left_out_layers"):
        return [
            LeftOut(each.texts("names"), each.text("reason"), each.share("share"), each.share("share_of_a_token"))
            for each in document.children("left_out_layers")
        ]
    names = document.texts("left_out")  # all that bitmill 0.1 tells
    return [LeftOut(names, "not quantized")] if names else []


def _parse(path: Path, document: _Object) -> Baseline:
    """A field that bitmill 0.1 did not write takes the value that says what it timed."""
    layers: dict[Layer, None] = {}
    times, schedules = {}, {}
    for run in document.children("runs"):
        for record in run.children("layers"):
            layers[layer := _layer(record, run.text("format"))] = None
            cell = Cell.of(layer, run.count("m", MAX_M))
            times[cell] = record.timing("us")
            schedules[cell] = record.optional_text("schedule")
    if document.text("dtype") not in FLOATS:
        raise document.fault("dtype", "is not a type of x")
    is_checkpoint = document.text("weights") == "checkpoint"
    was_dense = is_checkpoint and not (document.flag("own_formats") or document.texts("left_out"))
    model = Workload(
        document.text("model"),
        document.text("weights"),
        list(layers),
        document.flag("own_formats"),
        _left_out(document),
    )
    settings = Settings(
        device=Device(document.child("device").text("id"), document.child("device").text("name"), "", False),
        threads=document.count("threads"),
        ms=sorted({cell.m for cell in times}),
        dtype=document.text("dtype"),
        schedule=document.optional_text("forced_schedule"),
        rounds=document.count("rounds"),
        selection=Selection(
            call=_call(document),
            ranks=document.optional_count("tp") or 1,
            fuse=document.flag("fuse", not is_checkpoint),
            all_layers=document.flag("all_layers", was_dense),
        ),
    )
    return Baseline(path, model, settings, times, schedules)


def read_baseline(path: Path) -> Baseline:
    fields = _load(path)
    if not (isinstance(fields, dict) and {"version", "bitmill"} <= fields.keys()):
        raise CommandError(f"{path} does not hold results of `bitmill bench`; {_FIX}")
    document = _Object(fields)
    try:
        if (version := document.count("version")) != VERSION:
            raise CommandError(
                f"{path} has version {version}, and this bitmill reads version {VERSION}; upgrade bitmill, or time "
                "the baseline again"
            )
        return _parse(path, document)
    except ValueError as error:
        raise CommandError(f"{path} is damaged ({error}); {_FIX}") from error
