"""The values of M that `-m` names."""

import re
from collections.abc import Sequence

MAX_M = 1 << 20
_SHORT_RANGE = 16
_LEAST_STEP = 8  # from here on, a GPU's time steps up just past the powers of two
_ITEM = re.compile(r"(\d{1,10})(?:\s*-\s*(\d{1,10}))?")


def list_items(options: Sequence[str]) -> list[str]:
    """A list option may be repeated, hold commas, or both."""
    return list(dict.fromkeys(item.strip() for option in options for item in option.split(",")))


def parse_tokens(given: Sequence[str]) -> list[tuple[int, int]]:
    """Rising ranges with both ends, of which none overlaps another. A value is a range of one."""
    spans = []
    for item in list_items(given):
        match = _ITEM.fullmatch(item)
        least, most = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= least <= most <= MAX_M:
            raise ValueError(
                f"-m is {item!r}; pass numbers of tokens from 1 to {MAX_M} or rising ranges, such as 1,16 or 1-512"
            )
        spans.append((least, most))
    merged: list[tuple[int, int]] = []
    for least, most in sorted(spans):
        if merged and least <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(most, merged[-1][1])
        else:
            merged.append((least, most))
    return merged


def sample_tokens(given: Sequence[str]) -> list[int]:
    """All of a short range. Of a long one its ends, each power of two and the M after it."""
    found: set[int] = set()
    for least, most in parse_tokens(given):
        powers = [1 << bit for bit in range(most.bit_length())]
        steps = [least, most, *powers, *(power + 1 for power in powers if power >= _LEAST_STEP)]
        every = range(least, most + 1)
        found.update(every if len(every) <= _SHORT_RANGE else (m for m in steps if m in every))
    return sorted(found)
