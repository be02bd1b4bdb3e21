"""The act-orders of a checkpoint's layers, which decide what can be joined. They are read without the weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints import Checkpoint
from bitmill.checkpoints.folder import LocalFolder, find_tensors
from bitmill.checkpoints.source import Source
from bitmill.workload.names import without_indices

_SUFFIXES = ("g_idx", "weight_g_idx")


def act_orders(source: Source, checkpoint: Checkpoint) -> dict[str, NDArray[Any]]:
    """Each input's group, for the layers that have them shuffled.

    On the Hub each order takes a request, so there the first block stands for the others. So does the first expert.
    """
    grouped = {name: info for name, info in checkpoint.layers.items() if info.format.startswith(("int4-g", "int8-g"))}
    tensors = find_tensors(source.folder, source.entry) if grouped else {}
    is_local = isinstance(source.folder, LocalFolder)
    known: dict[object, NDArray[Any] | None] = {}
    orders = {}
    for name, info in grouped.items():
        if stored := next(filter(None, (tensors.get(f"{name}.{suffix}") for suffix in _SUFFIXES)), None):
            key = name if is_local and "experts." not in name else (without_indices(name), info)
            if key not in known:
                groups = stored.read(peek=True).astype(np.int32)
                known[key] = groups if (np.diff(groups) < 0).any() else None
            if (order := known[key]) is not None:
                orders[name] = order
    return orders
