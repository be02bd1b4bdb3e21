"""The results as the versioned JSON document, from which the tables are drawn too."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import bitmill
from bitmill.cli.bench.settings import Settings
from bitmill.cli.workload.layers import Block, Layer, Workload

VERSION = 1  # changes when a field goes or changes its meaning

Record = dict[str, Any]
Parts = Sequence[tuple[float, Record]]  # how often each runs


@dataclass(frozen=True)
class Results:
    """What was measured, by M. Times are per call."""

    layers: dict[Layer, dict[int, Record]] = field(default_factory=dict)
    blocks: dict[Block, dict[int, Record]] = field(default_factory=dict)
    mixtures: dict[Block, dict[int, Record]] = field(default_factory=dict)  # for calls of `moe`


def summed(parts: Parts, name: str) -> Any:
    """None if a part lacks this time."""
    if not all(record[name] for _, record in parts):
        return None
    return {key: sum(count * record[name][key] for count, record in parts) for key in ("median", "low", "high")}


def _figures(parts: Parts) -> Record:
    times = {name: summed(parts, name) for name in ("us", "serial_us", "stream_us", "dense_us")}
    median, weight_bytes = times["us"]["median"], round(sum(count * record["weight_bytes"] for count, record in parts))
    return times | {
        "weight_bytes": weight_bytes,
        "gb_per_s": weight_bytes / median / 1e3,
        "share_of_stream": times["stream_us"]["median"] / median,
        "speedup_over_dense": times["dense_us"] and times["dense_us"]["median"] / median,
    }


def _layer_record(layer: Layer, m: int, measured: Record) -> Record:
    record: Record = {"name": layer.name, "n": layer.n, "k": layer.k, "count": layer.count}
    record |= {"experts": layer.experts and asdict(layer.experts), "calls": layer.calls(m), "tokens": layer.tokens(m)}
    return record | {"places": list(map(asdict, layer.places))} | measured | _figures([(1, measured)])


def _mixtures(layers: Sequence[Layer], m: int, results: Results) -> dict[Block, tuple[int, Record]]:
    """Those that have only these layers, and how many calls of `moe` the model has of each."""
    return {
        block: (block[0][1].count // experts.count, records[m])
        for block, records in results.mixtures.items()
        if (experts := block[0][0].experts) and all(layer in layers for layer, _ in block)
    }


def _mixture_records(layers: Sequence[Layer], m: int, results: Results) -> list[Record]:
    return [
        {"name": "moe", "layers": [layer.name for layer, _ in block], "count": count} | record | _figures([(1, record)])
        for block, (count, record) in _mixtures(layers, m, results).items()
    ]


def _total(layers: Sequence[Layer], m: int, results: Results) -> Record:
    """A block that has only these layers counts as it was timed whole. What is left of them counts one by one."""
    left = {layer: layer.count for layer in layers}
    whole = [block for block in results.blocks if all(layer in left for layer, _ in block)]
    mixtures = _mixtures(layers, m, results)
    for layer, place in (pair for block in (*whole, *mixtures) for pair in block):
        left[layer] -= place.count
    counts = [(block[0][0], block[0][1].count, results.blocks[block]) for block in whole]
    counts += [(layer, count, results.layers[layer]) for layer, count in left.items() if count > 0]
    parts = [(replace(layer, count=count).calls(m), records[m]) for layer, count, records in counts]
    return _figures([*parts, *mixtures.values()]) | {"in_order": bool(whole or mixtures)}


def make_document(model: Workload, settings: Settings, results: Results) -> Record:
    by_format = defaultdict(list)
    for layer in results.layers:
        by_format[layer.format].append(layer)
    is_mixed = model.own_formats and len(by_format) > 1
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
                "layers": [_layer_record(layer, m, results.layers[layer][m]) for layer in layers],
                "mixtures": _mixture_records(layers, m, results),
                "total": _total(layers, m, results),
            }
            for format, layers in by_format.items()
            for m in settings.ms
        ],
        "totals": [{"m": m, **_total(list(results.layers), m, results)} for m in settings.ms if is_mixed],
    }
