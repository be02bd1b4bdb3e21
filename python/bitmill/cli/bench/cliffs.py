"""What counts as a cliff in time against M."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

STEP_LIMIT = 0.30
EXCESS_LIMIT = 0.10

Times = Mapping[int, float]  # microseconds at each M


@dataclass(frozen=True)
class Pair:
    """`slow` tokens take longer than `fast` tokens by the share `extra`."""

    slow: int
    fast: int
    extra: float

    @property
    def is_cliff(self) -> bool:
        """More tokens may cost more in proportion, and fewer should never cost more."""
        allowed = (1 + STEP_LIMIT) * self.slow / self.fast if self.slow > self.fast else 1 + EXCESS_LIMIT
        return 1 + self.extra > allowed


def worst_first(times: Times, pairs: Iterable[tuple[int, int]]) -> list[Pair]:
    return sorted((Pair(slow, fast, times[slow] / times[fast] - 1) for slow, fast in pairs), key=lambda p: -p.extra)


def excesses(times: Times) -> list[Pair]:
    """Each M against the fastest larger one."""
    ms = sorted(times)
    return worst_first(times, ((m, min(ms[i + 1 :], key=times.__getitem__)) for i, m in enumerate(ms[:-1])))


def find_cliffs(times: Times) -> list[Pair]:
    """The steps between neighbouring M, then the excesses, each with the worst first."""
    steps = worst_first(times, ((larger, smaller) for smaller, larger in pairwise(sorted(times))))
    return [pair for pair in steps + excesses(times) if pair.is_cliff]
