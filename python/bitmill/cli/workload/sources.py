"""Turns what the user named (a checkpoint, a config.json, a preset or shapes) into a model."""

import re
import warnings
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.folder import ending_in, is_hub_id, named, read_json
from bitmill.checkpoints.labels import read_config
from bitmill.checkpoints.source import HubOptions, Source, locate
from bitmill.cli.workload.checkpoint import checkpoint_model
from bitmill.cli.workload.configuration import configured_model
from bitmill.cli.workload.model import Matrix, Model, NotAModelError
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS

_SHAPE = re.compile(r"\s*(\d{1,10})\s*[,x]\s*(\d{1,10})\s*")
_CONFIG = re.compile(r"\.json|config")  # wget and browsers also save it as config.json.1 or config.txt
_UNREAD_WEIGHTS = (".bin", ".pt", ".pth", ".gguf", ".h5", ".msgpack")


def _parse_shape(text: str) -> tuple[int, int]:
    match = _SHAPE.fullmatch(text)
    n, k = map(int, match.groups()) if match else (0, 0)
    if n == 0 or k == 0:
        raise ValueError(f"--shape is {text!r}; pass two positive numbers as N,K, such as 4096,14336")
    return n, k


def _open_source(source: Source, config_only: bool) -> Model:
    folder, entry = source.folder, (source.entry or "").lower()
    if _CONFIG.search(entry) and not entry.endswith(("index.json", ".safetensors", ".onnx")):
        file = folder.open(source.entry or "")
        config = Setting(file.label, "", read_json(file))
        if "weight_map" not in config.value:
            if entry != "config.json":  # the side files around it may be another model's
                folder = copy(folder)
                folder.names = ()
            return configured_model(source.name, config, folder)
    has_config = named(folder, "config.json") is not None
    if config_only and not has_config:
        raise ValueError(f"{folder.label} has no config.json; leave --config-only out")
    # An index without its shards is what a download of the small files leaves.
    has_weights = entry or ending_in(folder, ".safetensors") or ending_in(folder, ".onnx")
    if not config_only and (has_weights or not has_config):
        return checkpoint_model(source)
    if not config_only and any(ending_in(folder, ending) for ending in _UNREAD_WEIGHTS):
        warnings.warn(f"{folder.label} has no safetensors, so only its config.json is read", stacklevel=1)
    return configured_model(source.name, read_config(folder), folder)


def open_model(model: str | None, shapes: Sequence[str], *, config_only: bool = False, block: bool = False) -> Model:
    """A path that exists wins over a preset or an id of the same name. No weight is read or downloaded."""
    if shapes:
        if model is not None:
            raise ValueError(f"both a model ({model}) and --shape were given; pass one of them")
        matrices = [Matrix("linear", *_parse_shape(shape), blocks=("the one",) * block) for shape in shapes]
        return Model("the given shapes", "random", [[matrix] for matrix in matrices])

    name = DEFAULT_PRESET if model is None else model
    is_path = bool(model) and Path(name).exists()
    if not is_path and (preset := PRESETS.get(name.lower())):
        return preset.model(f"one block of {name.lower()}")
    if not (is_path or is_hub_id(name)):
        raise NotAModelError(
            f"there is no file, folder or preset {name!r}; pass a model's folder, its config.json, a .safetensors or "
            f".onnx file, a Hugging Face id as owner/name, or one of {', '.join(PRESETS)}"
        )
    return _open_source(locate(name, HubOptions()), config_only)
