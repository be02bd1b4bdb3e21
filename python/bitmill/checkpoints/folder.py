"""Which files make up a checkpoint, and those of a folder on a disk."""

import json
import os
import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Protocol

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.tensor_file import File, LocalFile, Stored, read_header

ADAPTER_CONFIG = "adapter_config.json"
_SINGLE_FILE = "model.safetensors"
_INDEX_FILE = "model.safetensors.index.json"
_INDEX_ENDING = ".safetensors.index.json"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SHARD = re.compile(r"(.*-)(\d{5,6})(-of-(\d{5,6})\.safetensors)", re.IGNORECASE)
_RANK = re.compile(r"rank[-_]?\d|-tp-\d|-mp\d", re.IGNORECASE)  # vLLM's and TensorRT-LLM's, Grok's, DeepSeek's
_THREADS = 8  # that wait for headers from the Hub
_MOST_SETTINGS_BYTES = 64 << 20  # some list each expert of each layer
_MOST_INDEX_BYTES = 128 << 20  # a million tensors take 100 MB
_MOST_JSON_VALUES = 2_000_000  # each takes some 100 bytes once it is parsed, though its text may be only 2


class Folder(Protocol):
    """A folder on a disk, or one commit of a repository on the Hub."""

    label: str
    names: Collection[str]  # of the files at its top

    def open(self, name: str, index: str | None = None) -> File:
        """`index` is the file that named it, if one did."""

    def fetch(self, name: str) -> Path:
        """Where one of `names` lies on the disk."""

    def nested(self) -> Iterable[str]:
        """Paths within its subfolders, to at least one level."""


class LocalFolder:
    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self.path = path
        self._absolute = path.absolute()  # the working directory may change before a file is asked for
        try:
            self.names: Collection[str] = {child.name for child in path.iterdir()}
        except OSError as error:
            raise CheckpointError(f"{path} cannot be read ({error.strerror}); check its permissions") from error

    def open(self, name: str, index: str | None = None) -> File:
        folder = self.path if self.path.absolute() == self._absolute else self._absolute  # messages use the given path
        path = folder / name
        if index is not None and not stays_within(path, folder / index):
            raise CheckpointError(
                f"{folder / index} names {name!r}, which is a link to {real_path(path)}, outside the checkpoint; "
                "put the file itself there"
            )
        return LocalFile(path)

    def fetch(self, name: str) -> Path:
        return self._absolute / name

    def nested(self) -> Iterable[str]:
        return (str(path.relative_to(self.path)) for path in self.path.glob("*/*"))


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it raises for no loop of links


def stays_within(path: Path, referrer: Path) -> bool:
    """Whether a file that `referrer` names really lies in its folder, by its own target, or in the Hub's cache."""
    folder = real_path(referrer.parent)
    roots = [folder, real_path(referrer).parent]
    for snapshots in folder.parents:
        repository = snapshots.parent
        if snapshots.name == "snapshots" and repository.name.startswith("models--"):
            # The cache keeps blobs for each repository, and some for all.
            roots += [real_path(repository / "blobs"), real_path(repository.parent / "blobs")]
    return any(map(real_path(path).is_relative_to, roots))


def check_settings_size(file: File, most_bytes: int = _MOST_SETTINGS_BYTES) -> None:
    if file.size > most_bytes:
        raise CheckpointError(
            f"{file.label} has {file.size} bytes, and such a file may have {most_bytes >> 20} MiB at most; check that "
            "it is the model's own, and download it again"
        )


def read_json(file: File, most_bytes: int = _MOST_SETTINGS_BYTES) -> dict[str, Any]:
    check_settings_size(file, most_bytes)
    content = file.read(0, file.size).tobytes()
    if sum(map(content.count, b",[{")) > _MOST_JSON_VALUES:
        raise CheckpointError(
            f"{file.label} has over {_MOST_JSON_VALUES:,} values, the most that such a file may have; check that it "
            "is the model's own, and download it again"
        )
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


def _candidates(folder: Folder, ending: str) -> list[str]:
    """The files that may be the model's. An adapter's are not, and Mistral's own copy is never mixed with the other."""

    def others(ending: str) -> list[str]:
        return [name for name in ending_in(folder, ending) if not name.lower().startswith("adapter_model")]

    kinds = set(map(_is_mistrals, others(".safetensors")))
    if len(kinds) > 1:
        kinds = {bool(named(folder, "params.json")) and not named(folder, "config.json")}
    return [name for name in others(ending) if not kinds or _is_mistrals(name) in kinds]


def _is_mistrals(name: str) -> bool:
    return name.lower().startswith("consolidated")


def _has_safetensors(folder: Folder) -> bool:
    return bool(_index_name(folder) or _candidates(folder, ".safetensors"))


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
    weight_map = read_json(file, _MOST_INDEX_BYTES).get("weight_map")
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


def _usual(folder: Folder, name: str) -> str | None:
    """The file of one of transformers' names, unless Mistral's are to be read."""
    found = named(folder, name)
    return found if found in _candidates(folder, name) else None


def _index_name(folder: Folder) -> str | None:
    indices = _candidates(folder, _INDEX_ENDING)
    return _usual(folder, _INDEX_FILE) or (indices[0] if len(indices) == 1 else None)


def _default_entry(folder: Folder) -> _Index | str | None:
    """The index or the file that stands for the whole folder, if one does."""
    single = _usual(folder, _SINGLE_FILE)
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
            stacklevel=7,
        )
    return single


def _what_it_holds(folder: Folder) -> str:
    """For a folder with no model in safetensors."""
    adapter = named(folder, ADAPTER_CONFIG)
    if adapter or any(name.lower().startswith("adapter_model.") for name in folder.names):
        base = read_json(folder.open(adapter)).get("base_model_name_or_path") if adapter else None
        return (
            f"holds only a PEFT adapter{f' for {base!r}' if base else ''}, and no model in safetensors; pass its base "
            "model, or load both with bitmill.hf.from_pretrained"
        )
    if pickles := [name for ending in (".bin", ".pt", ".pth", ".ckpt") for name in ending_in(folder, ending)]:
        return (
            f"has no .safetensors file, and pickled weights ({pickles[0]}) are never read; convert them to "
            "safetensors first, or for ONNX pass the path of one .onnx file"
        )
    paths = [*sorted(folder.names), *sorted(folder.nested())]
    for ending, kind in ((".gguf", "GGUF"), ("weights.npz", "MLX's weights")):
        if found := next((path for path in paths if path.lower().endswith(ending)), None):
            return f"holds {kind} ({found}), which is not supported; use the model's safetensors or ONNX release"
    return "has no .safetensors file; pass the model's folder, or for ONNX the path of one .onnx file"


def _weight_files(folder: Folder, entry: str | None) -> tuple[_Index | None, list[str]]:
    found = _read_index(folder, entry) if entry and entry.lower().endswith(".json") else entry or _default_entry(folder)
    if isinstance(found, _Index):
        return found, sorted(set(found.homes.values()))
    return None, [found] if found else _with_all_shards(_candidates(folder, ".safetensors"))


def is_whole(folder: LocalFolder) -> bool:
    """Whether it has a model in safetensors, with no file missing."""
    try:
        _, names = _weight_files(folder, None)
    except CheckpointError:
        return False
    return bool(names) and all(os.path.lexists(folder.path / name) for name in names)


def find_tensors(folder: Folder, entry: str | None) -> dict[str, Stored]:
    """The tensors of a file, an index or by default the whole folder, in the order of their files and names."""
    index, names = _weight_files(folder, entry)
    if not names:
        raise CheckpointError(f"{folder.label} {_what_it_holds(folder)}")
    files = [folder.open(name, index.name if index else None) for name in names]
    with ThreadPoolExecutor(_THREADS) as pool:
        headers = list(pool.map(read_header, files))
    tensors: dict[str, Stored] = {}
    for name, header in zip(names, headers, strict=True):
        for key in sorted(header, key=_natural):
            if index and index.homes.get(key, name) != name:
                continue  # a stale copy
            if key in tensors and _RANK.search(name):
                raise header[key].fault(
                    f"is also in {tensors[key].file.label}: the checkpoint is pre-sharded for tensor parallelism, "
                    "which is not supported; use a release of the model with whole tensors"
                )
            if key in tensors:
                raise header[key].fault(f"is also in {tensors[key].file.label}; pass one file, or add an index")
            tensors[key] = header[key]
    if index and (lost := next((key for key in index.homes if key not in tensors), None)) is not None:
        label = files[names.index(index.homes[lost])].label
        raise CheckpointError(f"{label}: {lost} is missing, though {index.label} puts it there; download both again")
    return tensors


def in_other_shards(folder: Folder, entry: str | None) -> dict[str, str]:
    """If `entry` is one shard of an index of the folder: the tensors of the others, and their files."""
    if not (entry and _SHARD.fullmatch(entry)):
        return {}
    # Its own index is most likely the one that begins as it does, and another need not be read.
    for name in sorted(ending_in(folder, _INDEX_ENDING), key=lambda name: not entry.startswith(name.split(".")[0])):
        homes = _read_index(folder, name).homes
        if entry in homes.values():
            return {key: home for key, home in homes.items() if home != entry}
    return {}


def _natural(name: str) -> str:
    """Sorts layer 2 before layer 10."""
    return re.sub(r"\d+", lambda match: match[0].zfill(9), name)
