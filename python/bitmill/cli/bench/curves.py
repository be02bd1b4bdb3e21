"""A document's times as curves over M, with their routes and cliffs. Nothing here draws."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from bitmill.cli.bench.document import Record

_MOST_STEP, _MOST_EXCESS = 1.3, 1.1


def find_cliffs(times: dict[int, float]) -> list[tuple[int, int]]:
    """Each is a slow M and a fast one, the worst first. More tokens may cost more in proportion, and fewer no more."""
    ms = sorted(times)
    cliffs = [(more, m) for m, more in pairwise(ms) if times[more] / times[m] > _MOST_STEP * more / m]
    fastest_larger = {m: min(ms[index + 1 :], key=times.__getitem__) for index, m in enumerate(ms[:-1])}
    cliffs += [(m, more) for m, more in fastest_larger.items() if times[m] / times[more] > _MOST_EXCESS]
    return sorted(cliffs, key=lambda cliff: times[cliff[1]] / times[cliff[0]])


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

    def cliffs(self) -> list[tuple[int, int]]:
        """Where the quartiles of the two sides overlap, the gap may be noise."""
        cliffs, records = find_cliffs(self.medians("us")), self.records
        return [(slow, fast) for slow, fast in cliffs if records[slow]["us"]["low"] > records[fast]["us"]["high"]]


def curves_by_format(document: Record) -> dict[str, list[Curve]]:
    """A curve for each layer, and one for their total if there are several."""
    curves = {}
    for format, group in groupby(document["runs"], lambda run: run["format"]):
        runs = list(group)
        curves[format] = [
            Curve(format, layer["name"], (layer["n"], layer["k"]), {run["m"]: run[kind][index] for run in runs})
            for kind in ("layers", "mixtures")
            for index, layer in enumerate(runs[0][kind])
        ]
        if len(curves[format]) > 1:
            curves[format].append(Curve(format, "total", None, {run["m"]: run["total"] for run in runs}))
    return curves
