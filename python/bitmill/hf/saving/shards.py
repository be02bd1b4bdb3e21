"""Writes tensors into safetensors files as they come, holding one file's worth at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

_SINGLE_FILE = "model.safetensors"
_INDEX_FILE = "model.safetensors.index.json"
_WEIGHT_FILE = re.compile(
    r"model(\.safetensors)?-\d+-of-\d+\.safetensors|model\.safetensors(\.index\.json)?", re.IGNORECASE
)


def is_weight_file(name: str) -> bool:
    """Whether it has one of the names that transformers gives a checkpoint's."""
    return bool(_WEIGHT_FILE.fullmatch(name))


def _shards(groups: Iterable[Mapping[str, Tensor]], limit: int) -> Iterator[dict[str, Tensor]]:
    """Each is emptied when the next is asked for."""
    shard: dict[str, Tensor] = {}
    size = 0
    storages: set[int] = set()
    for group in groups:
        more = sum(tensor.nbytes for tensor in group.values())
        if shard and size + more > limit:
            yield shard
            shard.clear()
            storages.clear()
            size = 0
        size += more
        for name, tensor in group.items():
            # safetensors refuses tensors that share memory.
            is_shared = tensor.untyped_storage().data_ptr() in storages
            shard[name] = tensor.to("cpu", copy=is_shared, memory_format=torch.contiguous_format).contiguous()
            storages.add(shard[name].untyped_storage().data_ptr())
    yield shard


def write_shards(folder: Path, groups: Iterable[Mapping[str, Tensor]], limit: int, *, always_index: bool) -> None:
    """A group stays in one file, which is larger than `limit` bytes only if that group is."""
    contents, total = [], 0
    for number, shard in enumerate(_shards(groups, limit)):
        save_file(shard, folder / str(number), {"format": "pt"})
        contents.append(list(shard))
        total += sum(tensor.nbytes for tensor in shard.values())
    homes: dict[str, str] = {}
    for number, names in enumerate(contents):
        file = _SINGLE_FILE if len(contents) == 1 else f"model-{number + 1:05}-of-{len(contents):05}.safetensors"
        (folder / str(number)).replace(folder / file)
        homes |= dict.fromkeys(names, file)
    if always_index or len(contents) > 1:
        index = {"metadata": {"total_size": total}, "weight_map": homes}
        (folder / _INDEX_FILE).write_text(json.dumps(index, indent=2, sort_keys=True) + "\n")
