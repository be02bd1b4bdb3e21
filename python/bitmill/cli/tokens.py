"""The values of M that `-m` names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bitmill.cli.errors import CommandError

MAX_M = 1 << 20
_SHORT_RANGE = 16
_LEAST_STEP = 8  # from here on, a GPU's time steps up just past the powers of two
_ITEM = re.compile(r"(\d{1,10})(?:\s*-\s*(\d{1,10}))?")


def list_items(options: Sequence[str]) -> list[str]:
    """A list option may be repeated, hold commas, or both."""
    return list(dict.fromkeys(item.strip() for option in options for item in option.split(",")))


@dataclass(frozen=True)
class Tokens:
    ranges: tuple[tuple[int, int], ...]  # rising, with both ends, and none overlaps another
    values: tuple[int, ...]  # outside of those

    @property
    def most(self) -> int:
        return max((*self.values, *(most for _, most in self.ranges)))

    def samples(self) -> list[int]:
        """The values and all of a short range. Of a long one its ends, each power of two and the M after it."""
        found = set(self.values)
        for least, most in self.ranges:
            powers = [1 << bit for bit in range(most.bit_length())]
            steps = [least, most, *powers, *(power + 1 for power in powers if power >= _LEAST_STEP)]
            found.update(range(least, most + 1) if most - least < _SHORT_RANGE else steps)
        return sorted(m for m in found if m in self.values or any(a <= m <= b for a, b in self.ranges))


def parse_tokens(given: Sequence[str]) -> Tokens:
    spans = []
    for item in list_items(given):
        match = _ITEM.fullmatch(item)
        least, most = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= least <= most <= MAX_M:
            raise CommandError(
                f"-m is {item!r}; pass numbers of tokens from 1 to {MAX_M} or rising ranges, such as 1,16 or 1-512"
            )
        spans.append((least, most))
    merged: list[tuple[int, int]] = []
    for least, most in sorted(spans):
        if merged and least <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(most, merged[-1][1])
        else:
            merged.append((least, most))
    return Tokens(tuple((a, b) for a, b in merged if a < b), tuple(a for a, b in merged if a == b))
