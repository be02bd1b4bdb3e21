"""A comparison as text that fits 80 columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bitmill.cli.bench.compare import DRIFT
from bitmill.cli.bench.document import Record
from bitmill.cli.bench.report import microseconds
from bitmill.cli.terminal import aligned, labelled, printable

_HEADINGS = ("layer", "N", "K", "M", "old µs", "new µs", "change", "verdict")
_MOST_UNMATCHED_GROUPS = 6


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
    return "\n".join(
        lines + labelled("result", ", ".join(f"{counts[key]} {key}" for key in ("slower", "faster", "same")))
    )
