"""The tables of the comparison with other libraries. Times are microseconds per call."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from peer_results import BITMILL, BITMILL_SERIAL, Result, Shape, peer_kind

Times = list[float | None]  # one per shape; None where the arm failed


@dataclass(frozen=True)
class Comparison:
    """Every arm of one format."""

    format: str
    shapes: Sequence[Shape]
    ms: Sequence[int]
    stream_gb_per_s: float | None
    results: Sequence[Result]

    def fastest(self, m: int, *names: str) -> Times:
        """Per shape, the best time of the arms, or of the kinds of arm, with these names."""
        chosen = [r for r in self.results if r.m == m and (r.arm in names or (r.kind in names and r.kind in _KINDS))]
        return [
            min((r.median_us for r in chosen if (r.n, r.k) == shape and r.median_us is not None), default=None)
            for shape in self.shapes
        ]

    def total(self, m: int, *names: str) -> float | None:
        return _total(self.fastest(m, *names))

    def stream(self) -> Times:
        sizes = {(r.n, r.k): r.weight_bytes for r in self.results if r.kind == "bitmill"}
        return [_ratio(sizes.get(shape), self.stream_gb_per_s and 1e3 * self.stream_gb_per_s) for shape in self.shapes]

    def spread(self, m: int, arm: str) -> float | None:
        """The widest distance between quartiles, as a share of the median."""
        timed = (r for r in self.results if (r.m, r.arm) == (m, arm))
        return _largest((r.high_us - r.low_us) / r.median_us for r in timed if r.high_us and r.low_us and r.median_us)


_KINDS = ("weight-only", "w8a8", "dense")


def comparisons_in(document: dict[str, Any]) -> list[Comparison]:
    """From the JSON of peers.py. A format that was cut short keeps every shape, so that its sums are missing."""
    results: dict[str, list[Result]] = {}
    for row in document["results"]:
        results.setdefault(row["format"], []).append(Result(**{key: row[key] for key in row if key != "format"}))
    listed = document.get("shapes") or [(row["n"], row["k"]) for row in document["results"]]
    shapes = list(dict.fromkeys((n, k) for n, k in listed))
    bandwidth = document["stream_gb_per_s"]
    return [Comparison(name, shapes, sorted({r.m for r in own}), bandwidth, own) for name, own in results.items()]


def _ratio(above: float | None, below: float | None) -> float | None:
    return None if above is None or not below else above / below


def _largest(values: Iterable[float | None]) -> float | None:
    return max((value for value in values if value is not None), default=None)


def _total(times: Times) -> float | None:
    return None if None in times else sum(time or 0.0 for time in times)


def _cell(value: float | None, width: int, style: str, missing: str = "-") -> str:
    return (missing if value is None else format(value, style)).rjust(width)


def details(comparison: Comparison) -> str:
    """Every arm at every shape, then why arms failed."""
    lines = []
    for m in comparison.ms:
        headings = "".join(f"{n}x{k}".rjust(12) for n, k in comparison.shapes)
        lines += ["", f"{f'{comparison.format}, M={m}':30}{headings}      sum /bitmill spread"]
        own = _total(comparison.fastest(m, BITMILL))
        arms = {result.arm: comparison.fastest(m, result.arm) for result in comparison.results}
        for arm, times in {"stream": comparison.stream(), **arms}.items():
            cells = [_cell(time, 12, ".2f", "failed") for time in times]
            cells += [_cell(_total(times), 9, ".1f"), _cell(_ratio(_total(times), own), 9, ".2f")]
            lines.append(f"{arm:30}{''.join(cells)}{_cell(comparison.spread(m, arm), 7, '.1%')}")
    return "\n".join(lines + failures([comparison]))


def failures(comparisons: Sequence[Comparison]) -> list[str]:
    first: dict[tuple[str, str], str] = {}
    for comparison in comparisons:
        for r in comparison.results:
            if r.error is not None:
                first.setdefault((r.arm, r.error), f"{comparison.format}, {r.n}x{r.k}, M={r.m}")
    return [f"{arm} failed, first at {where}: {error}" for (arm, error), where in first.items()]


def summary(comparisons: Sequence[Comparison]) -> str:
    """One line per format and M, summed over the shapes."""
    lines = ["", "format                    M  stream bitmill  serial    peer    W8A8    bf16 peer/bitmill  worst"]
    for comparison in comparisons:
        for m in comparison.ms:
            names = BITMILL, BITMILL_SERIAL, peer_kind(comparison.format), "w8a8", "dense"
            own, serial, peer, *others = (comparison.fastest(m, name) for name in names)
            cells = [_cell(_total(times), 8, ".1f") for times in (comparison.stream(), own, serial, peer, *others)]
            cells.append(_cell(_ratio(_total(peer), _total(own)), 13, ".2f"))
            cells.append(_cell(_largest(map(_ratio, serial, peer)), 7, ".2f"))
            lines.append(f"{comparison.format:22}{m:5}{''.join(cells)}")
    legend = (
        "Microseconds, summed over the shapes. serial: bitmill with dependent launch off. peer: for each shape, the "
        "best peer that does the same work. worst: the largest serial/peer of any shape."
    )
    return "\n".join([*lines, *textwrap.wrap(legend, 85), *failures(comparisons)])
