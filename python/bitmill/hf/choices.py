"""What `quantize` and `skip` ask for each layer."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from bitmill._arguments import format_name

NOT_QUANTIZED = "not quantized in the checkpoint"
_EVERY = "*"


@dataclass(frozen=True)
class Guard:
    """A head or a router, whose layers are rounded only by a pattern that names it."""

    name: str
    reason: str  # for staying dense otherwise
    tied: bool = False


@dataclass(frozen=True)
class Choice:
    format: str | None = None
    reason: str = ""  # for having none


def matches(pattern: str, name: str) -> bool:
    """A pattern matches any run of a name's parts, so that it also covers a module's children."""
    return fnmatchcase(f".{name}.", f"*.{pattern}.*")


def _names(pattern: str, name: str, guard: Guard) -> bool:
    """Whether the pattern's last part spells out the guarded module or a module within it."""
    last = pattern.rpartition(".")[2]
    return bool(last.strip("*?")) and any(fnmatchcase(part, last) for part in name.split(".")[guard.name.count(".") :])


def _read_formats(quantize: Any) -> dict[str, str | None]:
    """In the order of rising precedence."""
    if quantize is None:
        return {}
    if isinstance(quantize, str):
        return {_EVERY: format_name(quantize)}
    if not isinstance(quantize, Mapping) or not all(isinstance(pattern, str) for pattern in quantize):
        raise TypeError(f"quantize is {quantize!r}; pass a format, or a mapping such as {{'mlp': 'nvfp4'}}")
    formats = {}
    for pattern in sorted(quantize, key=lambda pattern: pattern != _EVERY):
        try:
            formats[pattern] = None if quantize[pattern] is None else format_name(quantize[pattern])
        except (TypeError, ValueError) as error:
            raise type(error)(f"quantize[{pattern!r}]: {error}") from None
    if not any(formats.values()):
        raise ValueError(f"quantize is {quantize!r}, which holds no format; add one, or leave quantize out")
    return formats


class Choices:
    """Answers for one layer at a time, and remembers which patterns had an effect."""

    def __init__(self, quantize: Any, skip: Any) -> None:
        self._formats = _read_formats(quantize)
        self.formats = sorted({format for format in self._formats.values() if format is not None})
        if skip is not None:
            if isinstance(skip, str) or not isinstance(skip, Sequence) or not all(isinstance(s, str) for s in skip):
                raise TypeError(f"skip is {skip!r}; pass a list of names, such as ['down_proj']")
            if not self.formats:
                raise ValueError("skip is given without quantize, and nothing is rounded without it; leave it out")
        self._skip: Sequence[str] = skip or ()
        self._rounds_guarded = skip is not None and not skip and isinstance(quantize, str)
        if self._rounds_guarded:
            warnings.warn(
                "skip=[] also rounds the output layer and any routers, which are sensitive to it. Leave skip out to "
                f"keep them dense, or name them, as in quantize={{'*': {quantize!r}, 'lm_head': {quantize!r}}}",
                stacklevel=3,
            )
        self._skipped: set[str] = set()
        self._effective: set[str] = set()
        self._thwarted: dict[str, str] = {}  # for each pattern, a layer that it matched in vain, and why

    def choose(self, name: str, obstacle: str | None = None, guard: Guard | None = None) -> Choice:
        """`obstacle` is why the layer cannot be rounded."""
        matching = [pattern for pattern in self._formats if matches(pattern, name)]
        if guard is not None and self._rounds_guarded and not guard.tied:
            guard = None
        # A pattern that leaves layers dense needs no leave to cover a head or a router.
        allowed = [each for each in matching if not guard or not self._formats[each] or _names(each, name, guard)]
        winner = allowed[-1] if allowed else None
        skips = {pattern for pattern in self._skip if matches(pattern, name)}
        self._skipped |= skips
        if skips:
            choice = Choice(reason="named in skip")
        elif obstacle is not None:
            choice = Choice(reason=obstacle)
        elif winner is not None:
            choice = Choice(self._formats[winner], f"quantize gives it {self._formats[winner]}, by {winner!r}")
        elif guard is not None and (guard.tied or self.formats):
            choice = Choice(reason=guard.reason)
        else:
            choice = Choice(reason="no pattern of quantize matches it" if self.formats else NOT_QUANTIZED)
        if winner is not None and choice.format == self._formats[winner]:
            self._effective.add(winner)
        for pattern in matching:
            self._thwarted.setdefault(pattern, f"{name}: {choice.reason}")
        return choice

    def check_all_used(self) -> None:
        """A pattern with no effect is a mistake, and the model would not be the one that was meant."""
        unmatched = [("skip", each) for each in self._skip if each not in self._skipped]
        unmatched += [("quantize", each) for each in self._formats if each not in self._thwarted and each != _EVERY]
        for argument, pattern in unmatched:
            raise ValueError(
                f"{argument} holds {pattern!r}, which matches no linear layer; pass a module's name, its last parts, "
                "or a pattern such as 'model.layers.0.*'"
            )
        for pattern in self._formats:
            if pattern not in self._effective and pattern != _EVERY:
                raise ValueError(
                    f"quantize holds {pattern!r}, which decides no layer ({self._thwarted[pattern]}); leave it out, or "
                    "put it after any pattern that overrides it"
                )
