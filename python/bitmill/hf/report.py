"""What a load did with each linear layer."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

_KINDS = {
    "fp8": "FP8 activations with a static scale",
    "fp8-token": "FP8 activations with a scale per token",
    "fp8-g128": "FP8 activations with a scale per token and 128 inputs",
    "int8": "INT8 activations",
    "int8-token": "INT8 activations with a scale per token",
}
_MOST_NAMES = 4  # in a line


def listed(names: Iterable[str]) -> str:
    """Names for a message. Those that differ only in their numbers are given once."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(re.sub(r"(?<=\.)\d+(?=\.|$)", "*", name), []).append(name)
    shown = [each[0] if len(each) == 1 else f"{pattern} ({len(each)})" for pattern, each in alike.items()]
    hidden = sum(len(each) for each in list(alike.values())[_MOST_NAMES:])
    return ", ".join(shown[:_MOST_NAMES]) + (f" and {hidden} more" if hidden else "")


def _layers(count: int) -> str:
    return f"{count} layer{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Report:
    """The layers by their names in the model, as they were loaded. Printing it gives a summary."""

    formats: dict[str, str] = field(default_factory=dict)  # of each layer that runs on bitmill
    w8a8: dict[str, str] = field(default_factory=dict)  # how those that quantize x do so; "fp8" is a static scale
    dense: dict[str, str] = field(default_factory=dict)  # why each other linear layer is dense
    notes: list[str] = field(default_factory=list)  # where the model differs from its checkpoint
    fused: list[str] = field(default_factory=list)  # halves of blocks that run as two products, and stacked experts
    unfused: dict[str, str] = field(default_factory=dict)  # why each other such half or block of experts is not

    def __str__(self) -> str:
        formats = Counter(self.formats.values())
        lines = [f"bitmill runs {', '.join(f'{_layers(count)} as {format}' for format, count in formats.items())}"]
        for mode, count in Counter(self.w8a8.values()).items():
            lines.append(f"{_KINDS[mode]}: {_layers(count)}")
        if rest := sum(format.startswith("fp8") and name not in self.w8a8 for name, format in self.formats.items()):
            lines.append(f"FP8, weight-only: {_layers(rest)}; activations='fp8' gives W8A8")
        if self.fused:
            lines.append(f"Fused: {listed(self.fused)}")
        for label, reasons in (("Unfused", self.unfused), ("Dense", self.dense)):
            for reason in dict.fromkeys(reasons.values()):
                lines.append(f"{label}: {listed(name for name, why in reasons.items() if why == reason)}: {reason}")
        return "\n  ".join([*lines, *self.notes])
