"""The results as the versioned JSON document, from which the tables are drawn too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import bitmill
from bitmill.cli.bench.run import Result
from bitmill.cli.bench.settings import Settings
from bitmill.cli.workload.layers import Workload
from bitmill.timing import Timing

VERSION = 1  # changes when a field goes or changes its meaning

Record = dict[str, Any]


def _summed(parts: Iterable[tuple[float, Timing | None]]) -> dict[str, float] | None:
    total = {"median": 0.0, "low": 0.0, "high": 0.0}
    for count, timing in parts:
        if timing is None or timing.error:
            return None
        for name, value in zip(total, (timing.median_us, timing.low_us, timing.high_us), strict=True):
            total[name] += count * value
    return total


def _figures(parts: Sequence[tuple[float, Result]]) -> Record:
    """Of running each result's layer that many times."""
    time = _summed((count, result.time) for count, result in parts)
    stream = _summed((count, result.stream) for count, result in parts)
    dense = _summed((count, result.dense) for count, result in parts)
    assert time is not None
    assert stream is not None
    weight_bytes = round(sum(count * result.weight_bytes for count, result in parts))
    return {
        "weight_bytes": weight_bytes,
        "us": time,
        "serial_us": _summed((count, result.serial) for count, result in parts),
        "stream_us": stream,
        "dense_us": dense,
        "gb_per_s": weight_bytes / time["median"] / 1e3,
        "share_of_stream": stream["median"] / time["median"],
        "speedup_over_dense": dense and dense["median"] / time["median"],
    }


def _layer_record(result: Result) -> Record:
    layer = result.layer
    identity: Record = {"name": layer.name, "n": layer.n, "k": layer.k, "count": layer.count}
    identity |= asdict(result.storage) | {"experts": layer.experts and asdict(layer.experts)}
    identity |= {"calls": layer.calls(result.m), "tokens": layer.tokens(result.m)}
    identity["places"] = [asdict(place) for place in layer.places]
    route = {"schedule": result.schedule, "chosen_by": result.chosen_by}
    return identity | _figures([(1, result)]) | route | {"dense_error": result.dense.error}


def _total(rows: Sequence[Result], blocks: Iterable[Result]) -> Record:
    """A block that has only these rows' layers counts as it was timed whole. What is left of them counts row by row."""
    left, m = {row.layer: row.layer.count for row in rows}, rows[0].m
    whole = [each for each in blocks if each.m == m and all(layer in left for layer, _ in each.block)]
    for layer, place in (pair for each in whole for pair in each.block):
        left[layer] -= place.count
    counts = [*((each.block[0][1].count, each) for each in whole), *((left[row.layer], row) for row in rows)]
    parts = [(replace(each.layer, count=count).calls(m), each) for count, each in counts if count > 0]
    return _figures(parts) | {"in_order": bool(whole)}


def make_document(model: Workload, settings: Settings, results: Sequence[Result]) -> Record:
    runs, by_m, blocks = defaultdict(list), defaultdict(list), [result for result in results if result.block]
    for result in (result for result in results if not result.block):
        runs[result.layer.format, result.m].append(result)
        by_m[result.m].append(result)
    is_mixed = model.own_formats and len(runs) > len(by_m)
    return {
        "version": VERSION,
        "bitmill": bitmill.__version__,
        "model": model.name,
        "weights": model.weights,
        "own_formats": model.own_formats,
        "left_out": [name for each in model.left_out for name in each.names],
        "left_out_layers": [asdict(each) for each in model.left_out],
        "tp": settings.selection.ranks,
        "fuse": settings.selection.fuse,
        "all_layers": settings.selection.all_layers,
        **asdict(settings.call),
        "device": asdict(settings.device),
        "threads": settings.threads,
        "dtype": settings.dtype,
        "rounds": settings.rounds,
        "forced_schedule": settings.schedule,
        "dense": f"cuBLASLt {settings.dtype}" if settings.device.is_gpu else "NumPy float32",
        "runs": [
            {
                "format": format,
                "m": m,
                "layers": [_layer_record(result) for result in run],
                "total": _total(run, blocks),
            }
            for (format, m), run in runs.items()
        ],
        "totals": [{"m": m, **_total(same, blocks)} for m, same in by_m.items() if is_mixed],
    }
