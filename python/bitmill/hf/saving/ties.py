"""A rounded output layer no longer has the embedding's values, and a saved config must not say that it does."""

import copy
import inspect
from collections.abc import Collection, Iterator
from typing import Any

FLAG = "tie_word_embeddings"


def _configs(config: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    yield path, config
    for name in config.sub_configs:
        if (part := getattr(config, name, None)) is not None:
            yield from _configs(part, (*path, name))


def untied(skeleton: Any, quantized: Collection[str]) -> tuple[Any, list[tuple[str, ...]]]:
    """The config with its flags for tying cleared, and their places. There are none if it is to stay as it is."""
    config = copy.deepcopy(skeleton.config)
    if not skeleton.all_tied_weights_keys.keys() & set(quantized):
        return config, []
    tying = {path: part for path, part in _configs(config) if getattr(part, FLAG, False)}
    for part in tying.values():
        setattr(part, FLAG, False)
    # In T5 and its relatives the flag also says how to scale the decoder's output. Most of them then set it again.
    reread = type(config).from_dict(config.to_dict())
    if FLAG in inspect.getsource(type(skeleton).forward) or getattr(reread, FLAG, False):
        return skeleton.config, []
    return config, list(tying)
