"""The results as tables that fit 80 columns."""

from collections import Counter
from collections.abc import Sequence

from bitmill.cli.bench.document import Record
from bitmill.cli.terminal import aligned, counted, labelled, printable
from bitmill.cli.workload.layers import LeftOut, describe_left_out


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


def _remarks(layer: Record, format: str) -> list[str]:
    """How a row's products differ from `count` plain ones in the table's format."""
    remarks = [f"runs as {layer['format']}"] if layer["format"] != format else []
    if layer["gathered_k"]:
        remarks.append(f"gathers {layer['gathered_k']} columns")
    if layer["experts"]:
        remarks.append(f"{layer['calls']:g} of them run, on {counted(layer['tokens'], 'token')} each")
    return [f"  {'; '.join(remarks)}"] if remarks else []


def _whole_model(totals: Sequence[Record], has_serial: bool) -> list[str]:
    cells = [_cells(total, has_serial) for total in totals]
    kept = [heading for heading in cells[0] if heading not in ("layer", "N", "K", "count")]
    rows = ([f"M={total['m']}", *map(row.__getitem__, kept)] for total, row in zip(totals, cells, strict=True))
    return ["", "all formats together", *aligned([["total", *kept], *rows])]


def _table(run: Record, has_serial: bool) -> list[str]:
    records = [*run["layers"], *run["mixtures"], run["total"]]
    cells = [_cells(record, has_serial) for record in records]
    headings, *rows = aligned([list(cells[0]), *(list(row.values()) for row in cells)])
    lines = ["", f"{run['format']}, M={run['m']}", headings]
    for record, row in zip(records, rows, strict=True):
        lines += [row, *(_remarks(record, run["format"]) if "experts" in record else [])]
        if record.get("schedule"):
            lines.append(f"  {record['schedule']}")  # never wrapped, so that it can be pasted
    return lines


def _legend(document: Record) -> list[str]:
    lines = labelled("µs", "median per call on cold weights; ± is half the gap between quartiles")
    if any(total["in_order"] for total in (*(run["total"] for run in document["runs"]), *document["totals"])):
        lines += labelled("total", "of whole blocks, in their order and fused as in bitmill.hf; not the rows' sum")
    if document["device"]["has_dependent_launch"]:
        lines += labelled("serial", "µs with dependent launch off")
    lines += labelled("stream", "the time of just reading the weights, as a share of ours")
    errors = {layer["dense_error"]: None for run in document["runs"] for layer in run["layers"] if layer["dense_error"]}
    lines += labelled("dense", "; not timed: ".join([f"speed-up over {document['dense']}", *errors]))
    routed = (layer["experts"] for run in document["runs"] for layer in run["layers"] if layer["experts"])
    if experts := next(routed, None):
        choice = f"{experts['top_k']} of {experts['count']}, chosen evenly" if experts["top_k"] else "all of them"
        if any(run["mixtures"] for run in document["runs"]):
            how = "Their rows are one expert's products; the total counts moe, which runs all of them from ids to y"
        else:
            how = "The total counts those that run, one after another"
        lines += labelled("experts", f"a token goes to {choice}. {how}")
    choosers = Counter(layer.get("chosen_by") for run in document["runs"] for layer in run["layers"])
    if shares := [f"{count} by the {chooser}" for chooser, count in choosers.most_common() if chooser]:
        lines += labelled("chosen", ", ".join(shares))
    has_8_bit_x = document["activations"] or document["operation"] == "scaled_mm"
    values = ", on values whose sums 8-bit tensor cores keep exact" if has_8_bit_x else ""
    checked = f"every element of each row's product, against float64{values}"
    if any(run["mixtures"] for run in document["runs"]):
        checked += "; not moe" if document["device"]["id"] == "cpu" else "; moe only loosely, against the CPU"
    return lines + labelled("checked", checked)


def describe_model(document: Record) -> str:
    dtype, kind = document["dtype"], document["activations"]
    call = f"{dtype} activations" + (f" as {kind}" if kind else "")
    words = {
        f"{document['weights']} weights": True,
        f"one rank of {document['tp']}": document["tp"] > 1,
        "layers not joined": not document["fuse"],
        f"scaled_mm with {dtype} output" if document["operation"] == "scaled_mm" else call: True,
        "fast accumulation": document["fast_accumulation"],
        "invariant": document["invariant"],
    }
    return ", ".join([document["model"], *(word for word, applies in words.items() if applies)])


def describe_device(document: Record) -> str:
    device = document["device"]
    threads = f", {counted(document['threads'], 'thread')}"
    return device["name"] + threads if device["id"] == "cpu" else f"{device['id']}, {device['name']}"


def render(document: Record) -> str:
    device = document["device"]
    lines = labelled("model", describe_model(document))
    if left_out := document["left_out_layers"]:
        lines += labelled("left out", describe_left_out([LeftOut(**each) for each in left_out]))
    lines += labelled("device", f"{describe_device(document)} ({device['reason']})")
    for run in document["runs"]:
        lines += _table(run, device["has_dependent_launch"])
    if document["totals"]:
        lines += _whole_model(document["totals"], device["has_dependent_launch"])
    return "\n".join([*lines, "", *_legend(document)])
