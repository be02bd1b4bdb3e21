"""The one line of the engine's log that says what runs where, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from torch.nn import Module

import bitmill
from bitmill.plugins.fusion import ours
from bitmill.plugins.linear import Linear

_NAMES_SHOWN = 4
# What an adapter may fuse. `_counted` fills in a count and its plural.
ROUTERS, GATES, NORMS = "{n} router{s}", "{n} gate{s}", "the norms and residuals of {n} layer{s}"
ATTENTION = "the attention of {n} layer{s} in decoding"


def decline(layer: Module, reason: object) -> None:
    layer.bitmill_declined = str(reason)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(what.format(n=count, s="s" * (count > 1)) for what, count in counts.items() if count)


def _names(names: list[str]) -> str:
    """Layers that differ only in their numbers are named once."""
    kinds = list(dict.fromkeys(re.sub(r"\.\d+(?=\.|$)", ".*", name) for name in names))
    return ", ".join(kinds[:_NAMES_SHOWN]) + (", ..." if len(kinds) > _NAMES_SHOWN else "")


def summary(engine: str, layers: Iterable[tuple[str, Module]], fused: Counter[str], unfused: str = "") -> str:
    """`layers` has the model's linear layers, blocks of experts and heads. `unfused` says why no more is fused."""
    taken, left = Counter[str](), defaultdict[str, list[str]](list)
    for name, layer in layers:
        if (runner := ours(layer)) is None:
            left[getattr(layer, "bitmill_declined", "dense")].append(name)
            continue
        kind = "{n} linear layer{s}" if isinstance(runner, Linear) else "{n} block{s} of experts"
        slot = runner.slot if isinstance(runner, Linear) else runner.up
        least = runner.options.get("activations_from")
        activations = f" ({runner.options['activations'].upper()} activations from {least} tokens)" if least else ""
        taken[f"{kind} {'rounded to' if runner.rounds else 'in'} {slot.recipe.format}{activations}"] += 1
    line = f"bitmill {bitmill.__version__} runs {_counted(taken) or 'no layer'}."
    if +fused:
        line += f" It fuses {_counted(fused)}."
    if unfused and taken:
        line += f" No more is fused: {unfused}."
    if left:
        line += f" {engine} runs " + "; ".join(f"{_names(names)} ({reason})" for reason, names in left.items()) + "."
    return line
