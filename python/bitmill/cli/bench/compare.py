"""Judges a run against a baseline."""

from collections.abc import Sequence

from bitmill.cli.bench.baseline import Baseline, Cell
from bitmill.cli.bench.document import Record
from bitmill.cli.bench.run import Result
from bitmill.cli.bench.settings import Settings
from bitmill.cli.errors import CommandError
from bitmill.cli.workload.layers import Workload
from bitmill.timing import Timing

# The quartiles show only the noise within a run. From one run to the next, times also drift by about 3%.
DRIFT = 0.05
_FEW_ROUNDS = 5


def _is_slower(time: Timing, other: Timing) -> bool:
    return time.low_us > other.high_us * (1 + DRIFT)


def verdict(old: Timing, new: Timing) -> str:
    return "slower" if _is_slower(new, old) else "faster" if _is_slower(old, new) else "same"


def looks_slower(baseline: Baseline, result: Result) -> bool:
    old = baseline.times.get(Cell.of(result.layer, result.m))
    return old is not None and _is_slower(result.time, old)


def _why_nothing_matches(baseline: Baseline, model: Workload, settings: Settings) -> str | None:
    old = baseline.settings
    if old.device.is_gpu != settings.device.is_gpu:
        return f"it was timed on {'a GPU' if old.device.is_gpu else 'the CPU'}, and this run is on {settings.device.id}"
    if old.dtype != settings.dtype:
        return f"it has {old.dtype} activations, and this run {settings.dtype}"
    shapes = {(layer.n, layer.k) for layer in model.layers}
    cells = list(baseline.times)
    if not (cells := [cell for cell in cells if (cell.n, cell.k) in shapes]):
        return f"it has none of these shapes, being of {baseline.model.name}"
    timed = [(layer.storage.format, layer.n, layer.k) for layer in model.layers]
    if not (cells := [cell for cell in cells if (cell.format, cell.n, cell.k) in timed]):
        return f"it lacks {', '.join(dict.fromkeys(name for name, _, _ in timed))}"
    if not any(cell.m in settings.ms for cell in cells):
        return f"it lacks M={','.join(map(str, settings.ms))}"
    if not any(Cell.of(layer, m) in baseline.times for layer in model.layers for m in settings.ms):
        return "its layers got other numbers of tokens"
    return None


def why_unmatched(baseline: Baseline, model: Workload, settings: Settings) -> list[str]:
    """What in the way that the model was taken leaves times without a partner."""
    old, new = baseline.settings.selection, settings.selection
    timed = {Cell.of(layer, m) for layer in model.layers for m in settings.ms}
    unmatched = {cell for cell in baseline.times if cell not in timed and cell.m in settings.ms}
    notes = []
    if old.ranks != new.ranks:
        notes.append(f"the baseline has --tp {old.ranks}, and this run --tp {new.ranks}")
    if unmatched and old.fuse and not new.fuse:
        notes.append("the baseline joined the layers that --no-fuse times apart")
    if unmatched and new.fuse and not old.fuse:
        notes.append("the baseline timed apart the layers that this run joins; --no-fuse times them apart")
    if {cell._replace(tokens=0) for cell in unmatched} & {
        cell._replace(tokens=0) for cell in timed - baseline.times.keys()
    }:
        notes.append("the baseline gave its experts other numbers of tokens; this run gives each its share of M")
    return notes


def require_a_match(baseline: Baseline, model: Workload, settings: Settings) -> None:
    if reason := _why_nothing_matches(baseline, model, settings):
        reason = "; ".join([reason, *why_unmatched(baseline, model, settings)])
        raise CommandError(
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
    layers = [(Cell.of_record(x, r["m"]), x) for r in document["runs"] for x in r["layers"]]
    timed = dict(layers)
    cells = []
    for cell, layer in layers:
        if old := baseline.times.get(cell):
            new = Timing(layer["us"]["median"], layer["us"]["low"], layer["us"]["high"])
            figures = {
                "name": layer["name"],
                "old_us": {"median": old.median_us, "low": old.low_us, "high": old.high_us},
                "us": layer["us"],
                "change": new.median_us / old.median_us - 1,
                "verdict": verdict(old, new),
                "old_schedule": baseline.schedules[cell],
                "schedule": layer["schedule"],
            }
            cells.append(cell._asdict() | figures)
    return {
        "baseline": str(baseline.path),
        "slower": sum(cell["verdict"] == "slower" for cell in cells),
        "cells": cells,
        "only_in_baseline": [cell._asdict() for cell in baseline.times if cell not in timed],
        "only_in_this_run": [cell._asdict() for cell in timed if cell not in baseline.times],
        "why_unmatched": list(notes),
        "warnings": warnings,
    }
