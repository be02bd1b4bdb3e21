"""The times that one process of experts.py takes, and their rows. Nothing here needs torch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from peer_results import BITMILL

Cell = tuple[str, str, int]  # arm, routing and tokens


@dataclass
class Times:
    microseconds: dict[Cell, float] = field(default_factory=dict)
    wrong: set[Cell] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def row(name: str, cells: Sequence[tuple[float, bool]], digits: int) -> str:
    """A cell is a number, or infinity for none, and whether its result was wrong."""
    texts = ("-" if value == math.inf else f"{'!' * is_wrong}{value:.{digits}f}" for value, is_wrong in cells)
    return f"{name:52}" + "".join(f"{text:>9}" for text in texts)


def time_rows(case: str, times: Times, routings: Sequence[str], ms: Sequence[int]) -> Iterator[str]:
    for routing in routings:
        for arm in dict.fromkeys(arm for arm, own, _ in times.microseconds if own == routing):
            cells = [(arm, routing, m) for m in ms]
            name = f"{case} {routing}" if arm == BITMILL else f"  vLLM {arm}"
            yield row(name, [(times.microseconds.get(cell, math.inf), cell in times.wrong) for cell in cells], 1)
    yield from (f"  {case}, {note}" for note in dict.fromkeys(times.notes))


def ratio_rows(case: str, processes: Sequence[Times], routings: Sequence[str], ms: Sequence[int]) -> Iterator[str]:
    """The best peer over bitmill, so below 1 is a loss. Each peer is set against bitmill's time in its own rounds."""
    ratios: dict[tuple[str, int], list[tuple[float, bool]]] = {}
    for times in processes:
        for (arm, routing, m), time in times.microseconds.items():
            if arm != BITMILL:
                ratio = time / times.microseconds[BITMILL, routing, m]
                ratios.setdefault((routing, m), []).append((ratio, (arm, routing, m) in times.wrong))
    for routing in routings:
        yield row(f"{case} {routing}, best/ours", [min(ratios.get((routing, m), [(math.inf, False)])) for m in ms], 2)
