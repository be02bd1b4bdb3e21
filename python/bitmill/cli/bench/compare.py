"""Judges a run against a baseline, and shows the verdicts in 80 columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter

from bitmill.cli.bench.baseline import Baseline, Cell
from bitmill.cli.bench.document import Record
from bitmill.cli.bench.report import microseconds
from bitmill.cli.bench.settings import Settings
from bitmill.cli.terminal import aligned, labelled, printable
from bitmill.cli.workload.layers import Layer, Workload

# The quartiles show only the noise within a run. From one run to the next, times also drift by about 3%.
DRIFT = 0.05
_FEW_ROUNDS = 5
_HEADINGS = ("layer", "N", "K", "M", "old µs", "new µs", "change", "verdict")
_MOST_UNMATCHED_GROUPS = 6


def verdict(old: Record, new: Record) -> str:
    if new["low"] > old["high"] * (1 + DRIFT):
        return "slower"
    return "faster" if old["low"] > new["high"] * (1 + DRIFT) else "same"


def looks_slower(baseline: Baseline, layer: Layer, m: int, record: Record) -> bool:
    old = baseline.records.get(Cell.of_record(record, m) if "inner_size" in record else Cell.of(layer, m))
    return old is not None and verdict(old["us"], record["us"]) == "slower"


def _why_nothing_matches(baseline: Baseline, model: Workload, settings: Settings) -> str | None:
    old = baseline.settings
    if old.device.is_gpu != settings.device.is_gpu:
        return f"it was timed on {'a GPU' if old.device.is_gpu else 'the CPU'}, and this run is on {settings.device.id}"
    if old.dtype != settings.dtype:
        return f"it has {old.dtype} activations, and this run {settings.dtype}"
    cells = [Cell.of(layer, m) for layer in model.layers for m in settings.ms]
    reasons = {
        ("n", "k"): f"it has none of these shapes, being of {baseline.model.name}",
        ("n", "k", "format"): f"it lacks {', '.join(dict.fromkeys(cell.format for cell in cells))}",
        ("n", "k", "format", "m"): f"it lacks M={','.join(map(str, settings.ms))}",
        Cell._fields: "its layers got other numbers of tokens",
    }
    for fields, reason in reasons.items():
        if set(map(key := attrgetter(*fields), cells)).isdisjoint(map(key, baseline.records)):
            return reason
    return None


def why_unmatched(baseline: Baseline, model: Workload, settings: Settings) -> list[str]:
    """What in the way that the model was taken leaves times without a partner."""
    old, new = baseline.settings.selection, settings.selection
    timed = {Cell.of(layer, m) for layer in model.layers for m in settings.ms}
    unmatched = {cell for cell in baseline.records if cell not in timed and cell.m in settings.ms}
    notes = []
    if old.ranks != new.ranks:
        notes.append(f"the baseline has --tp {old.ranks}, and this run --tp {new.ranks}")
    if unmatched and old.fuse and not new.fuse:
        notes.append("the baseline joined the layers that --no-fuse times apart")
    if unmatched and new.fuse and not old.fuse:
        notes.append("the baseline timed apart the layers that this run joins; --no-fuse times them apart")
    untimed = {cell._replace(tokens=0) for cell in unmatched}
    if any(cell._replace(tokens=0) in untimed for cell in timed - baseline.records.keys()):
        notes.append("the baseline gave its experts other numbers of tokens; this run gives each its share of M")
    return notes


def require_a_match(baseline: Baseline, model: Workload, settings: Settings) -> None:
    if reason := _why_nothing_matches(baseline, model, settings):
        reason = "; ".join([reason, *why_unmatched(baseline, model, settings)])
        raise ValueError(
            f"nothing in {baseline.path} matches this run: {reason}; leave out the options that differ, or pass "
            "another baseline"
        )


def caveats(baseline: Baseline, model: Workload, settings: Settings) -> list[str]:
    """Differences that move times, and that someone may be comparing on purpose."""
    then = baseline.settings
    sides: dict[str, tuple[object, object]] = {
        "device": (then.device.name, settings.device.name),
        "kind of weights": (baseline.model.weights, model.weights),
        "call": (then.call, settings.call),
        "forced schedule": (then.schedule or "none", settings.schedule or "none"),
    }
    if not then.device.is_gpu:
        sides["number of threads"] = then.threads, settings.threads
    found = [
        f"the baseline has another {what}: {old} then, {new} now" for what, (old, new) in sides.items() if old != new
    ]
    if (rounds := min(then.rounds, settings.rounds)) < _FEW_ROUNDS:
        found.append(f"--rounds {rounds} shows little of the noise; use {_FEW_ROUNDS} or more for both runs")
    return found


def compare(baseline: Baseline, document: Record, warnings: list[str], notes: Sequence[str] = ()) -> Record:
    """The document's "comparison"."""
    layers = [(Cell.of_record(x, r["m"]), x) for r in document["runs"] for x in (*r["layers"], *r["mixtures"])]
    timed = dict(layers)
    cells = [
        {
            **cell._asdict(),
            **{key: layer.get(key) for key in ("name", "us", "schedule")},
            **{f"old_{key}": value for key, value in old.items()},
            "change": layer["us"]["median"] / old["us"]["median"] - 1,
            "verdict": verdict(old["us"], layer["us"]),
        }
        for cell, layer in layers
        if (old := baseline.records.get(cell))
    ]
    return {
        "baseline": str(baseline.path),
        "slower": sum(cell["verdict"] == "slower" for cell in cells),
        "cells": cells,
        "only_in_baseline": [cell._asdict() for cell in baseline.records if cell not in timed],
        "only_in_this_run": [cell._asdict() for cell in timed if cell not in baseline.records],
        "why_unmatched": list(notes),
        "warnings": warnings,
    }


def _row(cell: Record) -> list[str]:
    sizes = (str(cell[key]) for key in ("n", "k", "m"))
    times = (microseconds(cell[key]) for key in ("old_us", "us"))
    verdict = "SLOWER" if cell["verdict"] == "slower" else cell["verdict"]
    return [printable(cell["name"]), *sizes, *times, f"{cell['change']:+.1%}", verdict]


def _table(format: str, cells: Sequence[Record]) -> list[str]:
    headings, *rows = aligned([_HEADINGS, *map(_row, cells)])
    lines = ["", format, headings]
    for cell, row in zip(cells, rows, strict=True):
        lines.append(row)
        if cell["verdict"] == "slower" and cell["old_schedule"] != cell["schedule"]:
            lines += [f"  was {printable(str(cell['old_schedule']))}", f"  now {cell['schedule']}"]  # to be pasted
    return lines


def _unmatched(cells: Sequence[Record], why: str) -> list[str]:
    """Shapes of a format that lack the same M are named together."""
    if not cells:
        return []
    ms, shapes = defaultdict(list), defaultdict(list)
    for cell in cells:
        ms[cell["format"], f"{cell['n']}x{cell['k']}"].append(str(cell["m"]))
    for (format, shape), values in ms.items():
        shapes[format, ", ".join(values)].append(shape)
    groups = [f"{format} {', '.join(sizes)} at M={values}" for (format, values), sizes in shapes.items()]
    if len(groups) > _MOST_UNMATCHED_GROUPS:
        groups[_MOST_UNMATCHED_GROUPS:] = ["and more, which --json lists"]
    return labelled("skipped", f"{len(cells)} {why}: {'; '.join(groups)}")


def render_comparison(comparison: Record) -> str:
    cells = comparison["cells"]
    lines = labelled("baseline", comparison["baseline"])
    for format in dict.fromkeys(cell["format"] for cell in cells):
        lines += _table(format, [cell for cell in cells if cell["format"] == format])
    lines += ["", *labelled("same", f"within the noise: the two runs' quartiles come within {DRIFT:.0%} of each other")]
    lines += _unmatched(comparison["only_in_baseline"], "only in the baseline")
    lines += _unmatched(comparison["only_in_this_run"], "only in this run")
    for note in comparison["why_unmatched"]:
        lines += labelled("why", note)
    for warning in comparison["warnings"]:
        lines += labelled("warning", warning)
    counts = Counter(cell["verdict"] for cell in cells)
    lines += labelled("result", ", ".join(f"{counts[key]} {key}" for key in ("slower", "faster", "same")))
    return "\n".join(lines)
