"""The results as tables that fit 80 columns."""

from collections import Counter
from collections.abc import Sequence

from bitmill._terminal import WIDTH, labelled, printable
from bitmill.bench.document import Record


def microseconds(timing: Record | None) -> str:
    if timing is None:
        return "-"
    median = timing["median"]
    return f"{median:.{2 if median < 100 else 1 if median < 1000 else 0}f}"


def _cells(record: Record, has_serial: bool) -> dict[str, str]:
    """By heading. A total has no shape."""
    time, speedup = record["us"], record["speedup_over_dense"]
    return {
        "layer": printable(record.get("name", "total")),
        "N": str(record.get("n", "")),
        "K": str(record.get("k", "")),
        "count": str(record.get("count", "")),
        "µs": microseconds(time),
        "±": f"{(time['high'] - time['low']) / 2 / time['median']:.1%}",
        **({"serial": microseconds(record["serial_us"])} if has_serial else {}),
        "GB/s": f"{record['gb_per_s']:.{1 if record['gb_per_s'] < 100 else 0}f}",
        "stream": f"{record['share_of_stream']:.0%}",
        "dense": "-" if speedup is None else f"{speedup:.2f}x",
    }


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is left-aligned, and is cut to fit."""
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    name_width = min(name_width, max(8, WIDTH - sum(width + 2 for width in widths)))
    lines = []
    for name, *cells in rows:
        shown = name if len(name) <= name_width else name[: name_width - 1] + "…"
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        lines.append(shown.ljust(name_width) + "".join(numbers))
    return lines


def _table(run: Record, has_serial: bool) -> list[str]:
    records = [*run["layers"], run["total"]]
    cells = [_cells(record, has_serial) for record in records]
    headings, *rows = aligned([list(cells[0]), *(list(row.values()) for row in cells)])
    lines = ["", f"{run['format']}, M={run['m']}", headings]
    for record, row in zip(records, rows, strict=True):
        lines.append(row)
        if record.get("schedule"):
            lines.append(f"  {record['schedule']}")  # never wrapped, so that it can be pasted
    return lines


def _legend(document: Record) -> list[str]:
    lines = labelled("µs", "median per call on cold weights; ± is half the gap between quartiles")
    if document["device"]["has_dependent_launch"]:
        lines += labelled("serial", "µs with dependent launch off")
    lines += labelled("stream", "the time of just reading the weights, as a share of ours")
    errors = {layer["dense_error"]: None for run in document["runs"] for layer in run["layers"] if layer["dense_error"]}
    lines += labelled("dense", "; not timed: ".join([f"speed-up over {document['dense']}", *errors]))
    choosers = Counter(layer.get("chosen_by") for run in document["runs"] for layer in run["layers"])
    if shares := [f"{count} by the {chooser}" for chooser, count in choosers.most_common() if chooser]:
        lines += labelled("chosen", ", ".join(shares))
    return lines + labelled("checked", "every element of every product, against float64")


def describe_model(document: Record) -> str:
    return f"{document['model']}, {document['weights']} weights, {document['dtype']} activations"


def describe_device(document: Record) -> str:
    device = document["device"]
    threads = f", {document['threads']} thread{'s' * (document['threads'] != 1)}"
    return device["name"] + threads if device["id"] == "cpu" else f"{device['id']}, {device['name']}"


def render(document: Record) -> str:
    device = document["device"]
    lines = labelled("model", describe_model(document))
    if left_out := document["left_out"]:
        lines += labelled("left out", f"the layers that are not quantized: {', '.join(left_out)}")
    lines += labelled("device", f"{describe_device(document)} ({device['reason']})")
    for run in document["runs"]:
        lines += _table(run, device["has_dependent_launch"])
    return "\n".join([*lines, "", *_legend(document)])
