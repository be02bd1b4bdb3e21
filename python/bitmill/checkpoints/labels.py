"""Finds how a checkpoint says that it is quantized."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.folder import Folder, named, read_json
from bitmill.checkpoints.tensor_file import Stored

# With the method that each stands for if it names none.
_SIDE_FILES = {
    "quantize_config.json": "gptq",
    "quant_config.json": "awq",
    "hf_quant_config.json": "modelopt",
    "quantization_config.json": None,  # any tool's copy, which alone says nothing about the weights beside it
}
_KEYS = ("quantization_config", "compression_config", "quantization")
# For files that name no method.
_TELLING_KEYS = {
    "mistral": ("qformat_weight",),
    "modelopt": ("quant_algo", "quantization"),
    "compressed-tensors": ("config_groups", "sparsity_config"),
    "bitsandbytes": ("load_in_4bit", "load_in_8bit"),
    "fp8": ("weight_scale_semantics", "weight_scale_method"),
    "awq": ("w_bit", "q_group_size", "zero_point"),
    "gptq": ("desc_act", "damp_percent"),
}
_ALIASES = {
    "autoround": "auto-round",
    "intel/auto-round": "auto-round",
    "auto-round:fp8": "auto-round",
    "sparseml": "compressed-tensors",
    # The names of engines' readers, which take the ordinary tensors.
    **dict.fromkeys(("gptq-marlin", "auto-gptq"), "gptq"),
    **dict.fromkeys(("awq-marlin", "auto-awq"), "awq"),
    "deepseek-v4-fp8": "fp8",
    "gpt-oss-mxfp4": "mxfp4",
}
_LANGUAGE_PARTS = ("text_config", "llm_config", "language_config", "thinker_config")
_MISTRAL_FILE = re.compile(r"(^|[/\\])consolidated[^/\\]*$", re.IGNORECASE)


def read_config(folder: Folder, name: str = "config.json") -> Setting:
    if (found := named(folder, name)) is None:
        return Setting(f"{folder.label}/{name}", "", {})
    file = folder.open(found)
    return Setting(file.label, "", read_json(file))


def config_of(folder: Folder, tensors: Mapping[str, Stored]) -> Setting:
    """config.json, or params.json for Mistral's own files. A folder may hold both sets, quantized differently."""
    if named(folder, "params.json") is None:
        return read_config(folder)
    if named(folder, "config.json") is None:
        return read_config(folder, "params.json")
    stored = tensors.values()
    if not any(_MISTRAL_FILE.search(label) for label in {tensor.file.label for tensor in stored}):
        return read_config(folder)
    params = read_config(folder, "params.json")
    # A quantizer that knows only config.json copies params.json as it was.
    is_stale = not any(params[key] for key in _KEYS) and any(tensor.holds_codes for tensor in stored)
    return config if is_stale and any(_sections(config := read_config(folder))) else params


def parts_of(config: Setting) -> list[Setting]:
    """A configuration and those within it, such as text_config and vision_config, the outer ones first."""
    parts = [config]
    for part in parts:  # which grows meanwhile
        entries = sorted(part.entries().items(), key=lambda entry: entry[0].lower() not in _LANGUAGE_PARTS)
        for key, inner in entries:
            is_object = isinstance(inner.value, dict) and key.lower() not in _KEYS
            if is_object and (key.lower().endswith(("_config", "_cfg")) or "model_type" in inner.value):
                parts.append(inner)
    return parts


def model_types(config: Setting) -> set[str]:
    return {str(kind.value).lower() for kind in Settings(*parts_of(config)).all("model_type")}


def _method_of(section: Setting, default: str | None) -> Setting:
    if given := section["quant_method"] or section["method"]:
        return given
    if section["bits"] and section["mode"].value in ("affine", "mxfp4", "mxfp8", "nvfp4"):
        default = "mlx"
    told = (method for method, keys in _TELLING_KEYS.items() if any(section[key] for key in keys))
    return Setting(section.file, section["quant_method"].path, next(told, default))


def method_name(method: Setting) -> str:
    name = method.word("").replace("_", "-")
    return next(
        (family for family in ("modelopt", "bitsandbytes") if name.startswith(family)), _ALIASES.get(name, name)
    )


def is_language_models(part: Setting) -> bool:
    """Whether a setting lies in no other part of the model, such as vision_config."""
    parts = takewhile(lambda key: key not in _KEYS, part.path.lower().split("."))
    return all(key in (*_LANGUAGE_PARTS, "", "quant_method", "method") for key in parts)


def _sections(config: Setting) -> Iterator[tuple[Setting, Setting, bool]]:
    """Each object that says how weights are quantized: its method, itself, and whether it is the language model's."""
    for part in parts_of(config):
        is_main = is_language_models(part)
        for section in (part[key] for key in _KEYS):
            is_bare = section.path.endswith("quantization")
            is_sure = is_main and not is_bare  # the other places have other uses too, such as for an audio codec
            if (is_sure or isinstance(section.value, dict)) and section.entries():
                usual = "mlx" if is_bare and section["group_size"] else "gptq" if not is_bare else None
                method = _method_of(section, usual if section["bits"] else None)
                if method or is_sure:
                    yield method, section, is_main


def _without_names(section: Setting) -> dict[str, Any]:
    """Each part lists its own dense layers, which the tensors tell anyway."""
    values = {key.lower(): setting.value for key, setting in section.entries().items() if not setting.is_off}
    return {key: value for key, value in values.items() if not (isinstance(value, list) and isinstance(value[0], str))}


def _in_config(config: Setting) -> tuple[Setting | None, list[Setting]]:
    def doubt(method: Setting, section: Setting, is_main: bool) -> tuple[bool, bool]:
        """MLX also copies its settings to quantization_config, where they look like those of an old GPTQ."""
        return not is_main, not (section["quant_method"] or method_name(method) == "mlx")

    found = sorted(_sections(config), key=lambda each: doubt(*each))
    if not found:
        return None, []
    method, first, _ = found[0]
    sections = [first]
    for own, section, is_main in found[1:]:
        # A language model's label of another method is a leftover, as every loader takes the outer one.
        if is_main and (not own or method_name(own) == method_name(method)):
            sections.append(section)
        elif not is_main and _without_names(section) != _without_names(first):
            raise section.fault(
                f", which differs from {first.path}; a model whose parts are quantized in different ways is not "
                "supported, so use a checkpoint with one way"
            )
    return method, sections


def find_quantization(folder: Folder, config: Setting) -> tuple[Setting, Settings] | None:
    """The method and its settings: those of the configuration, then those of the method's side file."""
    method, sections = _in_config(config)
    for side_file, usual in _SIDE_FILES.items():
        if usual is None and not method:
            continue
        try:
            side = read_config(folder, side_file)
        except CheckpointError:
            if method and method_name(method) != usual:  # another tool's leftover
                continue
            raise
        own = _method_of(side, usual)
        if side.value and (not method or method_name(method) == method_name(own)):
            method = method or own
            sections.append(side)
    return None if method is None else (method, Settings(*sections))
