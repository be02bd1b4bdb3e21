"""A document's times as curves over M, with their routes and cliffs. Nothing here draws."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from bitmill.cli.bench.cliffs import Pair, find_cliffs
from bitmill.cli.bench.document import Record


def route_of(schedule: str) -> str:
    """The kernel's family, its tokens per block and any detour. The other keys change at nearly every M."""
    knobs = dict(knob.split("=") for knob in schedule.split(","))
    words = ["cuBLASLt"] if "cublaslt" in knobs else ["tile" if knobs["tile"] == "1" else "stream", knobs["tokens"]]
    words += [word for knob, word in (("fp8", "FP8"), ("pair", "pair"), ("body", "+ rest")) if knob in knobs]
    return " ".join(words)


@dataclass(frozen=True)
class Curve:
    """One layer in one format, or with no shape the total of all layers."""

    format: str
    name: str
    shape: tuple[int, int] | None
    records: dict[int, Record]  # by rising M

    def medians(self, field: str) -> dict[int, float]:
        return {m: record[field]["median"] for m, record in self.records.items() if record[field]}

    def routes(self) -> dict[int, str]:
        """By the M at which each begins. Totals and the CPU have none."""
        names = {m: route_of(record["schedule"]) for m, record in self.records.items() if record.get("schedule")}
        return {next(ms): name for name, ms in groupby(names, names.__getitem__)}

    def cliffs(self) -> list[Pair]:
        """Where the quartiles of the two sides overlap, the gap may be noise."""
        return [
            pair
            for pair in find_cliffs(self.medians("us"))
            if self.records[pair.slow]["us"]["low"] > self.records[pair.fast]["us"]["high"]
        ]


def curves_by_format(document: Record) -> dict[str, list[Curve]]:
    """A curve for each layer, and one for their total if there are several."""
    runs_by_format = defaultdict(list)
    for run in document["runs"]:
        runs_by_format[run["format"]].append(run)
    curves = {}
    for format, runs in runs_by_format.items():
        runs.sort(key=lambda run: run["m"])
        curves[format] = [
            Curve(format, layer["name"], (layer["n"], layer["k"]), {run["m"]: run["layers"][index] for run in runs})
            for index, layer in enumerate(runs[0]["layers"])
        ]
        if len(curves[format]) > 1:
            curves[format].append(Curve(format, "total", None, {run["m"]: run["total"] for run in runs}))
    return curves
