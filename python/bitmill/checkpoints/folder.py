"""Which files make up a checkpoint, and those of a folder on a disk."""

import json
import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.links import real_path, stays_within
from bitmill.checkpoints.tensor_file import File, LocalFile, Stored, read_header

ADAPTER_CONFIG = "adapter_config.json"
_ADAPTER_WEIGHTS = "adapter_model.safetensors"
_SINGLE_FILE = "model.safetensors"
_INDEX_FILE = "model.safetensors.index.json"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SHARD = re.compile(r"(.*-)(\d{5,6})(-of-(\d{5,6})\.safetensors)", re.IGNORECASE)
_MOST_JSON_BYTES = 256 << 20  # an index of a million tensors takes 100 MB


class Folder(Protocol):
    """A folder on a disk, or one commit of a repository on the Hub."""

    label: str
    names: Collection[str]  # of the files at its top

    def open(self, name: str, index: str | None = None) -> File:
        """`index` is the file that named it, if one did."""

    def fetch(self, name: str) -> Path:
        """Where one of `names` lies on the disk."""

    def headers(self, files: list[File]) -> list[dict[str, Stored]]: ...


class LocalFolder:
    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self.path = path
        self._absolute = path.absolute()  # the working directory may change before a fetch
        try:
            self.names: Collection[str] = {child.name for child in path.iterdir()}
        except OSError as error:
            raise CheckpointError(f"{path} cannot be read ({error.strerror}); check its permissions") from error

    def open(self, name: str, index: str | None = None) -> File:
        path = self.path / name
        if index is not None and not stays_within(path, self.path / index):
            raise CheckpointError(
                f"{self.path / index} names {name!r}, which is a link to {real_path(path)}, outside the checkpoint; "
                "put the file itself there"
            )
        return LocalFile(path)

    def fetch(self, name: str) -> Path:
        return self._absolute / name

    def headers(self, files: list[File]) -> list[dict[str, Stored]]:
        return list(map(read_header, files))


def read_json(file: File) -> dict[str, Any]:
    if file.size > _MOST_JSON_BYTES:
        raise CheckpointError(f"{file.label} has {file.size} bytes, too many for its kind; download it again")
    content = file.read(0, file.size).tobytes()
    try:
        document = json.loads(content)  # from bytes it takes a BOM, and UTF-16
    except (ValueError, RecursionError) as error:
        raise CheckpointError(f"{file.label} cannot be read as JSON ({error}); download it again") from error
    if not isinstance(document, dict):
        raise CheckpointError(f"{file.label} does not hold a JSON object; download it again")
    return document


def named(folder: Folder, name: str) -> str | None:
    """The file of that lower-case name, in any letter case."""
    return name if name in folder.names else min((each for each in folder.names if each.lower() == name), default=None)


def ending_in(folder: Folder, ending: str) -> list[str]:
    """Hidden files, such as the "._" ones of macOS, do not count."""
    return sorted(name for name in folder.names if name.lower().endswith(ending) and not name.startswith("."))


def is_hub_id(name: str) -> bool:
    return bool(_HUB_ID.fullmatch(name)) and not name.lower().endswith((".safetensors", ".onnx", ".json"))


def _model_files(folder: Folder) -> list[str]:
    return [name for name in ending_in(folder, ".safetensors") if name.lower() != _ADAPTER_WEIGHTS]


def _has_safetensors(folder: Folder) -> bool:
    return bool(_index_name(folder) or _model_files(folder))


def has_model(folder: Folder) -> bool:
    """Whether it has weights other than an adapter's, in a format that is read."""
    return _has_safetensors(folder) or bool(ending_in(folder, ".onnx"))


def onnx_name(folder: Folder, entry: str | None) -> str | None:
    """`entry` if it is ONNX, or without one the only model in a folder that has no safetensors."""
    if entry is not None:
        return entry if entry.lower().endswith(".onnx") else None
    models = ending_in(folder, ".onnx")
    return models[0] if len(models) == 1 and not _has_safetensors(folder) else None


@dataclass(frozen=True)
class _Index:
    name: str
    label: str
    homes: Mapping[str, str]  # each tensor's file


def _read_index(folder: Folder, name: str) -> _Index:
    file = folder.open(name)
    weight_map = read_json(file).get("weight_map")
    if not isinstance(weight_map, dict) or not weight_map:
        raise CheckpointError(
            f'{file.label} has no "weight_map" of tensors; if it is meant to be an index download it again, and '
            "otherwise pass the model's folder"
        )
    plain: dict[str, str] = {}
    for tensor, shard in weight_map.items():
        if isinstance(shard, str) and shard in plain:
            continue
        path = PurePosixPath(shard) if isinstance(shard, str) and shard.isprintable() else None
        if path is None or not path.parts or path.is_absolute() or ".." in path.parts or "\\" in shard:
            raise CheckpointError(
                f"{file.label} puts {tensor} in {shard!r}, which is not a file of its folder; download it again"
            )
        plain[shard] = str(path)
    return _Index(name, file.label, {tensor: plain[shard] for tensor, shard in weight_map.items()})


def _with_all_shards(names: list[str]) -> list[str]:
    """Adds the shards that the names of the others promise, so that a missing one is reported."""
    series: dict[tuple[str, str, int, int], set[int]] = {}
    for match in filter(None, map(_SHARD.fullmatch, names)):
        series.setdefault((match[1], match[3], len(match[2]), int(match[4])), set()).add(int(match[2]))
    promised = {
        f"{stem}{number:0{digits}}{tail}"
        for (stem, tail, digits, last), numbers in series.items()
        for number in range(1, last + (0 not in numbers))  # some count from 0, up to the total or one short of it
    }
    return sorted({*names, *promised})


def _index_name(folder: Folder) -> str | None:
    indices = ending_in(folder, ".safetensors.index.json")
    return named(folder, _INDEX_FILE) or (indices[0] if len(indices) == 1 else None)


def _default_entry(folder: Folder) -> _Index | str | None:
    """The index or the file that stands for the whole folder, if one does."""
    single = named(folder, _SINGLE_FILE)
    name = named(folder, _INDEX_FILE) if single else _index_name(folder)
    if name is None:
        return single
    index = _read_index(folder, name)
    shards = set(index.homes.values())
    if single is None or single in shards:
        return index
    # Saving over a sharded model leaves its index, and quantizers copy their source's. transformers takes the file.
    if shards.issubset(folder.names):
        warnings.warn(
            f"{folder.label} has both {single} and the shards of {name}, and {single} was read; remove the stale "
            "ones, or pass the path of the file or of the index",
            stacklevel=6,
        )
    return single


def _unindexed(folder: Folder) -> list[str]:
    if names := _model_files(folder):
        return _with_all_shards(names)
    raise CheckpointError(
        f"{folder.label} has no .safetensors file; pass the model's folder, or for ONNX the path of one .onnx file. "
        "Pickled weights (.bin, .pt) are never read: convert them to safetensors first"
    )


def find_tensors(folder: Folder, entry: str | None) -> dict[str, Stored]:
    """The tensors of a file, an index or by default the whole folder, in the order of their files and names."""
    found = _read_index(folder, entry) if entry and entry.lower().endswith(".json") else entry or _default_entry(folder)
    if isinstance(found, _Index):
        index, names = found, sorted(set(found.homes.values()))
    else:
        index, names = None, [found] if found else _unindexed(folder)
    files = [folder.open(name, index.name if index else None) for name in names]
    tensors: dict[str, Stored] = {}
    for name, header in zip(names, folder.headers(files), strict=True):
        for key in sorted(header, key=_natural):
            if index and index.homes.get(key, name) != name:
                continue  # a stale copy
            if key in tensors:
                raise header[key].fault(f"is also in {tensors[key].file.label}; pass one file, or add an index")
            tensors[key] = header[key]
    if index and (lost := next((key for key in index.homes if key not in tensors), None)) is not None:
        label = files[names.index(index.homes[lost])].label
        raise CheckpointError(f"{label}: {lost} is missing, though {index.label} puts it there; download both again")
    return tensors


def in_other_shards(folder: Folder, entry: str | None) -> dict[str, str]:
    """If `entry` is one shard of the folder's index: the tensors of the others, and their files."""
    name = _index_name(folder) if entry and _SHARD.fullmatch(entry) else None
    homes = _read_index(folder, name).homes if name else {}
    return {key: home for key, home in homes.items() if home != entry} if entry in homes.values() else {}


def _natural(name: str) -> str:
    """Sorts layer 2 before layer 10."""
    return re.sub(r"\d+", lambda match: match[0].zfill(9), name)
