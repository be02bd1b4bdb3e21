"""Draws time against M from the JSON of peers.py: a panel per format, over a strip of the best peer's ratio."""

import argparse
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from peer_report import Comparison, comparisons_in
from peer_results import BITMILL, BITMILL_SERIAL, W8A8_BLOCKS, W8A8_ROWS, W8A8_ROWS_FAST, output_file, peer_kind

TITLES = {
    W8A8_ROWS: "W8A8, row scales",
    W8A8_ROWS_FAST: "W8A8, row scales, fast accumulation",
    W8A8_BLOCKS: "W8A8, block scales",
}
# Colours that differ under the common kinds of colour blindness.
STYLES: dict[str, dict[str, Any]] = {
    BITMILL: {"color": "#0072b2", "marker": "o", "linewidth": 2, "zorder": 3},
    BITMILL_SERIAL: {"color": "#0072b2", "linestyle": ":"},
    "torch bf16": {"color": "#888888", "linestyle": "--"},
    "torch int4pack": {"color": "#cc79a7", "marker": "v"},
    "torch _scaled_mm": {"color": "#000000", "marker": "x"},
    "Humming": {"color": "#e69f00", "marker": "s"},
    "DeepGEMM": {"color": "#009e73", "marker": "^"},
    "vLLM Marlin": {"color": "#d55e00", "marker": "D"},
    "vLLM Machete": {"color": "#56b4e9", "marker": "P"},
    "vLLM CUTLASS": {"color": "#d55e00", "marker": "D"},
}
WIN, LOSS = "#0072b2", "#d55e00"
COLUMNS = 3


def curves(comparison: Comparison) -> dict[str, list[float]]:
    """Each library's time at each M, NaN where it failed. A peer counts with its best arm for each shape."""
    arms: dict[str, set[str]] = {}
    for result in comparison.results:
        if result.kind in ("bitmill", "dense", peer_kind(comparison.format)):
            library = result.arm if result.kind == "bitmill" else result.arm.partition(",")[0]
            arms.setdefault(library, set()).add(result.arm)
    return {name: [sum(comparison.fastest(m, *own)) for m in comparison.ms] for name, own in arms.items()}


def speedups(comparison: Comparison) -> list[float]:
    """The best peer of each shape over bitmill, so below 1 is a loss."""
    peers = comparison.peers()
    return [sum(comparison.fastest(m, *peers)) / sum(comparison.fastest(m, BITMILL)) for m in comparison.ms]


def draw_times(axes: Any, comparison: Comparison) -> None:
    lines = curves(comparison)
    for name, times in lines.items():
        if not all(map(math.isnan, times)):
            axes.plot(
                comparison.ms, times, **{"label": name, "linewidth": 1.2, "markersize": 3, **STYLES.get(name, {})}
            )
    axes.set(xscale="log", yscale="log", ylabel="µs")
    axes.set_title(TITLES.get(comparison.format, f"{comparison.format}, weight-only"))
    # A peer that is made for few tokens would flatten every other curve.
    own = [time for time in lines.get(BITMILL, []) if not math.isnan(time)]
    if own:
        axes.set_ylim(top=min(axes.get_ylim()[1], 3 * max(own)))
    axes.yaxis.get_major_locator().set_params(subs=(1, 2, 5))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.tick_params(which="both", labelbottom=False)
    axes.grid(alpha=0.3)
    if axes.lines:
        axes.legend(loc="upper left", frameon=False)


def draw_speedups(axes: Any, comparison: Comparison) -> None:
    points = [(m, ratio) for m, ratio in zip(comparison.ms, speedups(comparison), strict=True) if not math.isnan(ratio)]
    axes.axhline(1, color="#888888", linewidth=0.8)
    for m, ratio in points:
        colour = LOSS if ratio < 1 else WIN
        axes.vlines(m, 1, ratio, colour, linewidth=6)
        place = {"xytext": (0, 2), "textcoords": "offset points", "ha": "center"}
        axes.annotate(f"{ratio:.2f}", (m, max(ratio, 1)), color=colour, fontsize=6.5, **place)
    ratios = [1, *(ratio for _, ratio in points)]
    margin = 0.1 * max(max(ratios) - min(ratios), 0.2)
    axes.set(
        ylim=(min(ratios) - margin, max(ratios) + 4 * margin), yticks=[1], xlabel="M", ylabel="best peer\n/ bitmill"
    )
    axes.set_xticks(comparison.ms, map(str, comparison.ms))
    axes.tick_params(which="minor", bottom=False)


def draw(comparisons: Sequence[Comparison], title: str, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    columns = min(COLUMNS, len(comparisons))
    rows = math.ceil(len(comparisons) / columns)
    with matplotlib.rc_context({"font.size": 8, "svg.hashsalt": "bitmill"}):  # the same data gives the same file
        figure = Figure(figsize=(4.6 * columns, 3.8 * rows), layout="constrained")
        figure.suptitle(title, fontsize=10, wrap=True)
        grid = figure.add_gridspec(2 * rows, columns, height_ratios=[4, 1] * rows)
        for index, comparison in enumerate(comparisons):
            row, column = divmod(index, columns)
            times = figure.add_subplot(grid[2 * row, column])
            draw_times(times, comparison)
            draw_speedups(figure.add_subplot(grid[2 * row + 1, column], sharex=times), comparison)
        figure.savefig(path, dpi=100, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "json", type=Path, nargs="+", help="from peers.py; a format in a later file replaces the earlier"
    )
    parser.add_argument("-o", "--output", type=output_file, required=True, help="an .svg or .png file")
    arguments = parser.parse_args()
    try:
        documents = [json.loads(path.read_text()) for path in arguments.json]
        comparisons = list({c.format: c for document in documents for c in comparisons_in(document)}.values())
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read the results ({error}); pass what `peers.py --json` wrote")
    if not comparisons:
        parser.error("the files hold no results")
    if len({document["device"] for document in documents}) > 1 or len({tuple(c.shapes) for c in comparisons}) > 1:
        parser.error("the files differ in GPU or in shapes; plot them apart")
    shapes = ", ".join(f"{n}x{k}" for n, k in comparisons[0].shapes)
    draw(comparisons, f"{documents[0]['device']}: time summed over N x K = {shapes}", arguments.output)


if __name__ == "__main__":
    main()
