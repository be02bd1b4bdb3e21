"""Reads the JSON of peers.py and makes its tables. Times are microseconds per call, and NaN where an arm failed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from peer_results import BITMILL, Result, Shape, peer_kind


@dataclass(frozen=True)
class Comparison:
    """Every arm of one format."""

    format: str
    shapes: Sequence[Shape]
    ms: Sequence[int]
    results: Sequence[Result]

    def fastest(self, m: int, *arms: str) -> list[float]:
        """For each shape, the best time of these arms."""
        timed = [((r.n, r.k), r.median_us) for r in self.results if r.m == m and r.arm in arms and r.median_us]
        return [min((us for own, us in timed if own == shape), default=math.nan) for shape in self.shapes]

    def peers(self) -> set[str]:
        """The arms that do the same work as bitmill."""
        return {result.arm for result in self.results if result.kind == peer_kind(self.format)}


def comparisons_in(document: dict[str, Any]) -> list[Comparison]:
    results: dict[str, list[Result]] = {}
    for row in document["results"]:
        results.setdefault(row["format"], []).append(Result(**{key: row[key] for key in row if key != "format"}))
    shapes = [(n, k) for n, k in document["shapes"]]
    return [Comparison(name, shapes, sorted({r.m for r in own}), own) for name, own in results.items()]


def tables(comparison: Comparison, stream_gb_per_s: float) -> Iterator[str]:
    """For each M, every arm at every shape, with the widest gap between its quartiles. Then why arms failed."""
    sizes = {(r.n, r.k): r.weight_bytes for r in comparison.results if r.kind == "bitmill" and r.weight_bytes}
    floor = [sizes.get(shape, math.nan) / stream_gb_per_s / 1e3 for shape in comparison.shapes]
    headings = "".join(f"{n}x{k}".rjust(12) for n, k in comparison.shapes)
    for m in comparison.ms:
        yield f"\n{f'{comparison.format}, M={m}':30}{headings}      sum /bitmill spread"
        arms = {result.arm: comparison.fastest(m, result.arm) for result in comparison.results}
        own = sum(comparison.fastest(m, BITMILL))
        for arm, times in {"stream": floor, **arms, "best peer": comparison.fastest(m, *comparison.peers())}.items():
            timed = (r for r in comparison.results if (r.m, r.arm) == (m, arm))
            gaps = [(r.high_us - r.low_us) / r.median_us for r in timed if r.high_us and r.low_us and r.median_us]
            cells = "".join(f"{time:12.2f}" for time in times)
            yield f"{arm:30}{cells}{sum(times):9.1f}{sum(times) / own:9.2f}" + (f"{max(gaps):7.1%}" if gaps else "")
    yield from dict.fromkeys(f"{r.arm} failed: {r.error}" for r in comparison.results if r.error)
