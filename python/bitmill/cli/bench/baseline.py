"""An earlier `bitmill bench --json` document, for `--compare`: its times, and the options that it supplies."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from bitmill._arguments import FLOATS
from bitmill.checkpoints.config import Setting
from bitmill.cli.bench.document import VERSION, Record
from bitmill.cli.bench.settings import Device, Settings
from bitmill.cli.options import Shared
from bitmill.cli.tokens import MAX_M
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Experts, Layer, LeftOut, Place, Workload
from bitmill.cli.workload.model import Storage
from bitmill.cli.workload.selection import Selection, merged
from bitmill.weights import weight_bytes

_MOST_BYTES = 64 << 20  # some 80,000 timings
_MOST_COUNT = (1 << 31) - 1
_LEAST_US, _MOST_US = 1e-6, 1e12


class Cell(NamedTuple):
    """What a time belongs to, within one document."""

    format: str
    m: int
    n: int
    k: int
    tokens: int  # the rows of x, which for an expert are fewer than M
    inner_size: int = 0  # of a call of `moe`, whose format is that of its up

    @classmethod
    def of(cls, layer: Layer, m: int) -> "Cell":
        return cls(layer.storage.format, m, layer.n, layer.k, layer.tokens(m))

    @classmethod
    def of_record(cls, layer: Record, m: int) -> "Cell":
        return cls(layer["format"], m, layer["n"], layer["k"], layer.get("tokens", m), layer.get("inner_size", 0))


@dataclass(frozen=True)
class Baseline:
    path: Path
    model: Workload  # without the layers in formats of another release, whose times are reported as unmatched
    settings: Settings
    records: dict[Cell, Record]  # with "us" and "schedule"

    @property
    def formats(self) -> list[str]:
        return list(dict.fromkeys(layer.format for layer in self.model.layers))

    def fill(self, shared: Shared) -> Shared:
        """The options that were left out. The call applies as a whole, so that it does not clash with the user's."""
        old = self.settings.selection
        if not any(getattr(shared, option) for option in vars(old.call)):
            shared = replace(shared, **vars(old.call))
        return replace(
            shared,
            formats=shared.formats or ([] if self.model.own_formats else self.formats),
            ranks=shared.ranks or (None if shared.shapes else old.ranks),
            fuse=old.fuse if shared.fuse is None else shared.fuse,
            all_layers=shared.all_layers or old.all_layers,
            dtype=self.settings.dtype if shared.dtype is None else shared.dtype,
        )

    def _in_format(self, format: str) -> list[Layer]:
        """Layers that were timed in this format keep their types."""
        source = format if format in self.formats else self.formats[0]
        return [
            layer if layer.format == format else replace(layer, format=format, storage=Storage(format))
            for layer in self.model.layers
            if self.model.own_formats or layer.format == source
        ]

    def workload(self, selection: Selection) -> Workload:
        """Its products, with random weights."""
        old = self.settings.selection
        if (selection.ranks, selection.fuse, selection.all_layers) != (old.ranks, old.fuse, old.all_layers):
            raise ValueError(
                f"{self.path} holds its products already cut and joined; name the model again to change --tp, --fuse "
                "or --all-layers"
            )
        layers = merged(layer for format in selection.formats for layer in self._in_format(format)) or self.model.layers
        selection.call.check_formats(layer.storage.format for layer in layers)
        return replace(self.model, weights="random", layers=layers, own_formats=not selection.formats)


def _text(field: Setting, *, optional: bool = False) -> Any:
    field.word("" if optional else None)  # which would also change its case
    return field.value


def _count(field: Setting, most: int = _MOST_COUNT) -> int:
    if not 1 <= field.integer() <= most:
        raise field.fault(f"; it must be from 1 to {most}")
    return field.integer()


def _share(field: Setting) -> Any:
    if field and not (type(field.value) in (int, float) and 0 <= field.value <= 1):
        raise field.fault("; it must be from 0 to 1")
    return field.value


def _time(field: Setting) -> Record:
    time = {key: field[key].value for key in ("median", "low", "high")}
    median, low, high = time.values()
    are_numbers = all(type(value) in (int, float) for value in time.values())
    if not (are_numbers and 0 <= low <= median <= high <= _MOST_US and median >= _LEAST_US):  # NaN fails too
        raise field.fault("; it must be a positive time with low <= median <= high")
    return time


def _some(field: Setting) -> list[Setting]:
    if not (items := field.items()):
        raise field.fault("; it must have entries")
    return items


def _place(record: Setting) -> Place:
    if not {*(fusions := record["fusions"].texts())} <= {"norm", "gate", "residual"}:
        raise record["fusions"].fault("; it must have only norm, gate and residual")
    block, turn, count = (_count(record[key]) for key in ("block", "turn", "count"))
    return Place(block, turn, count, tuple(fusions), record["is_stacked"].flag(False))


def _layer(record: Setting, format: str) -> Layer:
    n, k, count = (_count(record[key]) for key in ("n", "k", "count"))
    own_format, *types = (_text(record[key], optional=True) for key in ("format", "scale_dtype", "zero_dtype"))
    if (gathered := record["gathered_k"]) and _count(gathered) < k:
        raise gathered.fault("; it must be at least k")
    storage = Storage(own_format or format, types[0], types[1], _count(gathered) if gathered else None)
    experts = None
    if routed := record["experts"]:
        experts = Experts(_count(routed["count"]), _count(routed["top_k"]) if routed["top_k"] else None)
    places = tuple(map(_place, record["places"].items()))
    return Layer(_text(record["name"]), n, k, count, format, storage, experts, places=places)


def _is_known(format: str) -> bool:
    try:
        return weight_bytes(128, 128, format) > 0
    except ValueError:
        return False


def _parse(path: Path, document: Setting) -> Baseline:
    """A field that bitmill 0.1 did not write takes the value that says what it timed."""
    layers: dict[Layer, None] = {}
    records = {}
    for run in _some(document["runs"]):
        for record in _some(run["layers"]):
            layers[layer := _layer(record, _text(run["format"]))] = None
            cell = Cell.of(layer, _count(run["m"], MAX_M))
            records[cell] = {"us": _time(record["us"]), "schedule": _text(record["schedule"], optional=True)}
        for record in run["mixtures"].items():
            sizes = {key: _count(record[key]) for key in ("n", "k", "inner_size")}
            cell = Cell.of_record(sizes | {"format": _text(record["format"])}, _count(run["m"], MAX_M))
            records[cell] = {"us": _time(record["us"]), "schedule": None}
    if not (known := [layer for layer in layers if _is_known(layer.format)]):
        raise ValueError(f"{path} has no format that this bitmill knows, and may need an upgrade")

    names = document["left_out"].texts()  # all that bitmill 0.1 tells
    left_out = [
        LeftOut(each["names"].texts(), _text(each["reason"]), _share(each["share"]), _share(each["share_of_a_token"]))
        for each in document["left_out_layers"].items()
    ] or [LeftOut(names, "not quantized")] * bool(names)
    own_formats = document["own_formats"].flag(False)
    model = Workload(_text(document["model"]), _text(document["weights"]), known, own_formats, left_out)

    flags = document["fast_accumulation"].flag(False), document["invariant"].flag(False)
    operation, activations = (_text(document[key], optional=True) for key in ("operation", "activations"))
    try:
        call = Call(operation or "matmul", activations, *flags)
    except ValueError as error:
        raise document["operation"].fault(f", and the call cannot run ({error})") from error
    is_checkpoint = model.weights == "checkpoint"
    selection = Selection(
        call=call,
        ranks=document["tp"].positive(1),
        fuse=document["fuse"].flag(not is_checkpoint),
        all_layers=document["all_layers"].flag(is_checkpoint and not (own_formats or names)),
    )
    settings = Settings(
        device=Device(_text(document["device"]["id"]), _text(document["device"]["name"]), "", False),
        threads=_count(document["threads"]),
        ms=sorted({cell.m for cell in records}),
        dtype=document["dtype"].choice(FLOATS),
        schedule=_text(document["forced_schedule"], optional=True),
        rounds=_count(document["rounds"]),
        selection=selection,
    )
    return Baseline(path, model, settings, records)


def _load(path: Path) -> Setting:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{path} cannot be read ({error.strerror})") from error
    if len(content) > _MOST_BYTES:
        raise ValueError(f"{path} is over {_MOST_BYTES >> 20} MiB, too large for a baseline")
    if not content.strip():
        raise ValueError(f"{path} is empty; send new output to another file, as `>` empties it first")
    try:
        fields = json.loads(content)  # from bytes it takes a BOM, and the UTF-16 that PowerShell's `>` writes
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or not JSON ({error})") from error
    if not (isinstance(fields, dict) and {"version", "bitmill"} <= fields.keys()):
        raise ValueError(f"{path} does not hold results of `bitmill bench`")
    document = Setting(str(path), "", fields)
    if (version := document["version"].integer()) != VERSION:
        raise ValueError(f"{path} has version {version}; upgrade bitmill, which reads version {VERSION}")
    return document


def read_baseline(path: Path) -> Baseline:
    try:
        return _parse(path, _load(path))
    except ValueError as error:
        raise ValueError(f"{error}; --compare takes what `bitmill bench --json` printed") from error
