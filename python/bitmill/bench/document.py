"""The results as the versioned JSON document, from which the tables are drawn too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import bitmill
from bitmill.bench.layers import Model
from bitmill.bench.run import Result
from bitmill.bench.settings import Settings
from bitmill.timing import Timing

VERSION = 1  # changes when a field goes or changes its meaning

Record = dict[str, Any]


def _summed(parts: Iterable[tuple[int, Timing | None]]) -> dict[str, float] | None:
    total = {"median": 0.0, "low": 0.0, "high": 0.0}
    for count, timing in parts:
        if timing is None or timing.error:
            return None
        for name, value in zip(total, (timing.median_us, timing.low_us, timing.high_us), strict=True):
            total[name] += count * value
    return total


def _figures(parts: Sequence[tuple[int, Result]]) -> Record:
    """Of running each result's layer that many times."""
    time = _summed((count, result.time) for count, result in parts)
    stream = _summed((count, result.stream) for count, result in parts)
    dense = _summed((count, result.dense) for count, result in parts)
    assert time is not None
    assert stream is not None
    weight_bytes = sum(count * result.weight_bytes for count, result in parts)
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
    identity = {"name": layer.name, "n": layer.n, "k": layer.k, "count": layer.count}
    identity |= {"scale_dtype": result.scale_dtype, "zero_dtype": result.zero_dtype}
    route = {"schedule": result.schedule, "chosen_by": result.chosen_by}
    return identity | _figures([(1, result)]) | route | {"dense_error": result.dense.error}


def make_document(model: Model, settings: Settings, results: Iterable[Result]) -> Record:
    runs = defaultdict(list)
    for result in results:
        runs[result.format, result.m].append(result)
    return {
        "version": VERSION,
        "bitmill": bitmill.__version__,
        "model": model.name,
        "weights": model.weights,
        "own_formats": not settings.formats,
        "left_out": list(model.left_out),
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
                "total": _figures([(result.layer.count, result) for result in run]),
            }
            for (format, m), run in runs.items()
        ],
    }
