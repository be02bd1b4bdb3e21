"""Draws time against M: a panel for each format and shape. Importing this needs matplotlib."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from bitmill.cli.bench.baseline import Baseline, Cell
from bitmill.cli.bench.curves import Curve, curves_by_format
from bitmill.cli.bench.document import Record
from bitmill.cli.bench.report import describe_device, describe_model
from bitmill.cli.terminal import printable

_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # names come from files, and may hold "$"
    "svg.fonttype": "none",
    "svg.hashsalt": "bitmill",  # the same data gives the same file
}
_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

# Colours that differ under the common kinds of colour blindness.
_OURS, _DENSE, _FLOOR, _BASELINE, _CLIFF, _ROUTE = "#0072b2", "#555555", "#009e73", "#cc79a7", "#d55e00", "#666666"

_COLUMNS = 3
_PANEL_INCHES = 5.4, 3.7
_LEAST_INCHES = 8.0, 4.8  # of all panels together, so that the legend fits
_DPI = 120
_MOST_PIXELS = 30_000  # along a side
_TITLE_LETTERS_PER_INCH = 11
_NAME_LETTERS = 26

# Along the axis of M, as shares of its length.
_MARGIN = 0.04
_ROUTE_LABEL_WIDTH = 0.032
_TICK_LABEL_WIDTH = 0.08
_CLIFF_LABELS = 3  # in a panel; the other cliffs get only their mark


def _share(axes: Any, m: float) -> float:
    left, right = axes.get_xlim()
    return math.log(m / left) / math.log(right / left)


def _draw_times(axes: Any, curve: Curve, dense_name: str, baseline: Baseline | None) -> None:
    def line(times: dict[int, float], label: str, **style: Any) -> None:
        if times:
            axes.plot(list(times), list(times.values()), label=label, **{"linewidth": 1.2, "markersize": 3, **style})

    line(curve.medians("us"), "bitmill", color=_OURS, marker="o", linewidth=1.8, zorder=3)
    low, high = ([record["us"][side] for record in curve.records.values()] for side in ("low", "high"))
    axes.fill_between(list(curve.records), low, high, color=_OURS, alpha=0.2, linewidth=0)
    line(curve.medians("serial_us"), "no dependent launch", color=_OURS, linestyle=":")
    line(curve.medians("dense_us"), f"dense: {dense_name}", color=_DENSE, linestyle="--", marker="_")
    line(curve.medians("stream_us"), "floor: reading the weights", color=_FLOOR, marker="_", markersize=6)
    if baseline and curve.shape:
        before = {m: baseline.records.get(Cell.of_record(record, m)) for m, record in curve.records.items()}
        crosses = {"marker": "x", "markersize": 6, "linestyle": "none", "zorder": 4}  # it may have far fewer M
        line({m: old["us"]["median"] for m, old in before.items() if old}, "baseline", color=_BASELINE, **crosses)


def _scale_axes(axes: Any, ms: Sequence[int]) -> None:
    margin = max((ms[-1] / ms[0]) ** _MARGIN, 1.05)
    axes.set(xlim=(ms[0] / margin, ms[-1] * margin), xlabel="M (tokens)", ylabel="µs")
    powers = [m for m in ms if m.bit_count() == 1]
    ticks: list[int] = []
    for m in [*powers, *ms]:
        if all(abs(_share(axes, m) - _share(axes, tick)) >= _TICK_LABEL_WIDTH for tick in ticks):
            ticks.append(m)
    axes.set_xticks(sorted(ticks), map(str, sorted(ticks)))
    axes.set_xticks([], minor=True)
    bottom, top = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if top / bottom < 3000 else (1,)))
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", alpha=0.25)


def _spread(places: Sequence[float], gap: float) -> list[float]:
    """Moves rising places from 0 to 1 until they are `gap` apart."""
    moved: list[float] = []
    for place in places:
        moved.append(max(place, moved[-1] + gap) if moved else place)
    return [min(place, 1 - gap * (len(moved) - index - 0.5)) for index, place in enumerate(moved)]


def _draw_routes(axes: Any, routes: dict[int, str]) -> None:
    """A line where each begins, and its name above the panel."""
    for m in routes:
        axes.axvline(
            m, color=_ROUTE, linewidth=0.5, alpha=0.5, zorder=1, label="new route (M: kernel, tokens per block)"
        )
    if len(routes) * _ROUTE_LABEL_WIDTH > 1:  # name only the first use of each, as far as they fit
        firsts = {name: m for m, name in reversed(routes.items())}
        routes = {m: routes[m] for m in sorted(firsts.values())[: int(1 / _ROUTE_LABEL_WIDTH)]}
    places = [_share(axes, m) for m in routes]
    for (m, name), place, moved in zip(routes.items(), places, _spread(places, _ROUTE_LABEL_WIDTH), strict=True):
        axes.plot([place, moved], [1, 1.03], color=_ROUTE, linewidth=0.5, transform=axes.transAxes, clip_on=False)
        axes.text(moved, 1.04, f"{m}: {name}", rotation=90, ha="center", va="bottom", size=7, transform=axes.transAxes)


def _draw_cliffs(axes: Any, curve: Curve) -> None:
    times, cliffs = curve.medians("us"), curve.cliffs()
    if not cliffs:
        return
    slow = sorted({m for m, _ in cliffs})
    ring = {"marker": "o", "markersize": 10, "markerfacecolor": "none", "markeredgewidth": 1.6, "linestyle": "none"}
    axes.plot(slow, [times[m] for m in slow], color=_CLIFF, zorder=4, label="cliff", **ring)
    lines = [f"M={m} costs {times[m] / times[fast] - 1:.0%} more than M={fast}" for m, fast in cliffs[:_CLIFF_LABELS]]
    if len(cliffs) > len(lines):
        lines.append(f"and {len(cliffs) - len(lines)} more")
    # Times rise with M, so this corner is the emptiest.
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 2}
    axes.text(0.02, 0.97, "\n".join(lines), color=_CLIFF, size=8, va="top", bbox=box, transform=axes.transAxes)


def _title(curve: Curve) -> str:
    if curve.shape is None:
        return f"{curve.format}: total of all layers"
    name = printable(curve.name)
    shown = name if len(name) <= _NAME_LETTERS else name[: _NAME_LETTERS - 1] + "…"
    format = next(iter(curve.records.values()))["format"]  # a join may have changed it
    return f"{format}: {shown} [{curve.shape[0]}, {curve.shape[1]}]"


def _route_inches(curves: Sequence[Curve]) -> float:
    """The room that the names of routes take above a row of panels."""
    letters = max((len(f"{m}: {name}") for curve in curves for m, name in curve.routes().items()), default=0)
    return 0.15 + 0.055 * letters if letters else 0


def draw(document: Record, baseline: Baseline | None = None) -> Any:
    """The figure. Formats with several panels each begin a row, so that a shape keeps its column."""
    groups = list(curves_by_format(document).values())
    if all(len(group) == 1 for group in groups):
        groups = [[curve for group in groups for curve in group]]
    most = max(map(len, groups))
    columns = 2 if most == 4 else min(_COLUMNS, most)
    rows = [group[first : first + columns] for group in groups for first in range(0, len(group), columns)]
    width = max(_PANEL_INCHES[0] * columns, _LEAST_INCHES[0])
    height = max(_PANEL_INCHES[1] * len(rows), _LEAST_INCHES[1]) + sum(map(_route_inches, rows)) + 1
    figure = Figure(figsize=(width, height), dpi=min(_DPI, _MOST_PIXELS / height), layout="constrained")
    grid = figure.add_gridspec(len(rows), columns, hspace=0.06)
    for row, curves in enumerate(rows):
        for column, curve in enumerate(curves):
            axes = figure.add_subplot(grid[row, column], xscale="log", yscale="log")
            _draw_times(axes, curve, document["dense"], baseline)
            _scale_axes(axes, list(curve.records))
            _draw_routes(axes, curve.routes())
            _draw_cliffs(axes, curve)
            axes.set_title(_title(curve), size=10, pad=6 + 72 * _route_inches(curves))

    letters = int(width * _TITLE_LETTERS_PER_INCH)
    headings = (printable(describe(document)) for describe in (describe_model, describe_device))
    figure.suptitle("\n".join(textwrap.fill(heading, letters, max_lines=3) for heading in headings), size=11)
    legend = {line.get_label(): line for axes in figure.axes for line in axes.get_legend_handles_labels()[0]}
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=7 if columns > 2 else 3, frameon=False)
    return figure


def picture(document: Record, kind: str, baseline: Baseline | None = None) -> bytes:
    """`kind` is "svg", "png" or "pdf". The user's matplotlibrc is ignored, as it may hand names to LaTeX."""
    content = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # it shows as a box
        draw(document, baseline).savefig(content, format=kind, metadata=_NO_DATE.get(kind))
    return content.getvalue()
