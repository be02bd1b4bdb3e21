"""Finds how a checkpoint says that it is quantized."""

from collections.abc import Mapping

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.folder import Folder, named, read_json

_SIDE_FILES = {"quantize_config.json": "gptq", "quant_config.json": "awq", "hf_quant_config.json": "modelopt"}
# For old files, which name no method.
_TELLING_KEYS = {
    "modelopt": ("quant_algo", "quantization"),
    "compressed-tensors": ("config_groups", "sparsity_config"),
    "awq": ("w_bit", "q_group_size", "zero_point"),
    "gptq": ("desc_act", "damp_percent"),
}


def read_config(folder: Folder) -> Setting:
    name = named(folder, "config.json")
    if name is None:
        return Setting(f"{folder.label}/config.json", "", {})
    file = folder.open(name)
    return Setting(file.label, "", read_json(file))


def _method_of(section: Setting, default: str | None) -> Setting:
    if given := section["quant_method"] or section["method"]:
        return given
    told = (method for method, keys in _TELLING_KEYS.items() if any(section[key] for key in keys))
    return Setting(section.file, section["quant_method"].path, next(told, default))


def method_name(method: Setting) -> str:
    name = method.word("").replace("_", "-")
    return "modelopt" if name.startswith("modelopt") else name


def find_quantization(folder: Folder, config: Setting) -> tuple[Setting, Settings] | None:
    """The method and its settings: those of config.json, then those of the method's side file."""
    homes = [config, *([config["text_config"]] if isinstance(config["text_config"].value, Mapping) else [])]
    candidates = (home[key] for home in homes for key in ("quantization_config", "compression_config"))
    sections = [section for section in candidates if section.entries()][:1]
    method = _method_of(sections[0], "gptq" if sections[0]["bits"] else None) if sections else None
    for side_file, usual in _SIDE_FILES.items():
        if (name := named(folder, side_file)) is None:
            continue
        file = folder.open(name)
        try:
            side = Setting(file.label, "", read_json(file))
        except CheckpointError:
            if method and method_name(method) != usual:  # another tool's leftover
                continue
            raise
        own = _method_of(side, usual)
        if side.value and (not method or method_name(method) == method_name(own)):
            method = method or own
            sections.append(side)
    return None if method is None else (method, Settings(*sections))
