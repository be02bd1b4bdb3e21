"""Turns what the user named (a folder, a file, a preset, a Hugging Face id or shapes) into layers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bitmill.bench.checkpoint import open_checkpoint
from bitmill.bench.layers import BenchError, Heads, Layer, Model, Storage
from bitmill.bench.presets import DEFAULT_PRESET, PRESETS
from bitmill.checkpoints.folder import is_hub_id

_SHAPE = re.compile(r"\s*(\d{1,10})\s*[,x]\s*(\d{1,10})\s*")


def _random_weight(n: int, k: int) -> NDArray[np.float32]:
    values = np.random.default_rng([n, k]).standard_normal((n, k), dtype=np.float32)
    values *= 0.02  # the spread of a trained layer
    return values


def random_model(name: str, counts: Mapping[tuple[str, tuple[int, int]], int], heads: Heads | None = None) -> Model:
    """`counts` says how many layers have each name and shape."""
    layers = [Layer(label, n, k, count, partial(_random_weight, n, k)) for (label, (n, k)), count in counts.items()]
    return Model(name, "random", layers, heads)


def random_stored_model(name: str, counts: Mapping[tuple[str, tuple[int, int], Storage], int]) -> Model:
    """The same, for layers that each have a format of their own."""
    layers = [
        Layer(label, n, k, count, partial(_random_weight, n, k), storage)
        for (label, (n, k), storage), count in counts.items()
    ]
    return Model(name, "random", layers)


def _parse_shape(text: str) -> tuple[int, int]:
    match = _SHAPE.fullmatch(text)
    n, k = map(int, match.groups()) if match else (0, 0)
    if n == 0 or k == 0:
        raise BenchError(f"--shape is {text!r}; pass two positive numbers as N,K, such as 4096,14336")
    return n, k


def open_model(model: str | None, shapes: Sequence[str]) -> Model:
    """A path that exists wins over a preset or an id of the same name."""
    if shapes:
        if model is not None:
            raise BenchError(f"both a model ({model}) and --shape were given; pass one of them")
        return random_model("the given shapes", Counter(("linear", _parse_shape(text)) for text in shapes))

    if model and Path(model).exists():
        return open_checkpoint(model)
    name = DEFAULT_PRESET if model is None else model
    if preset := PRESETS.get(name.lower()):
        heads = Heads(preset.heads, preset.kv_heads)
        return random_model(f"one block of {name.lower()}", Counter(preset.shapes().items()), heads)
    if is_hub_id(name):
        return open_checkpoint(name)
    raise BenchError(
        f"there is no file, folder or preset {name!r}; pass a safetensors folder or file, an .onnx file, a Hugging "
        f"Face id as owner/name, or one of {', '.join(PRESETS)}"
    )
