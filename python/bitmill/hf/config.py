"""A checkpoint's configuration as transformers' objects, with nothing in it that could make them run its code."""

import copy
import json
import tempfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.configuration_utils import get_configuration_file
from transformers.monkey_patching import apply_patches

from bitmill.checkpoints import Checkpoint, CheckpointError
from bitmill.hf.report import listed

_GENERATION_FILE = "generation_config.json"
# With these, transformers would run code or fetch kernels, other files or packages. Each is dealt with otherwise.
_DROPPED_KEYS = {
    "attn_implementation",  # but for transformers' own two, which differ in what they make of a model's settings
    "auto_map",  # see `_check_own_code`
    "compression_config",
    "configuration_files",  # see `_check_files`
    "experts_implementation",
    "fusion_config",  # see `_check_files`
    "quantization_config",
    "transformers_weights",  # the checkpoint is opened at that file
}
_BUILT_IN_ATTENTION = ("eager", "sdpa")
_SAME_UNFUSED = {"patch_embeddings"}  # fusions that change neither the stored tensors nor the result
# Configurations of any model may hold these, and no code of a checkpoint's own is implied by them.
_COMMON_KEYS = {"torch_dtype", "use_cache", "rope_theta", "rope_scaling", "pretraining_tp", "unsloth_version"}


def _is_dropped(key: str, value: Any) -> bool:
    key = key.lstrip("_").removesuffix("_internal")
    return key in _DROPPED_KEYS and not (key == "attn_implementation" and value in _BUILT_IN_ATTENTION)


def _cleaned(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: _cleaned(each) for key, each in value.items() if not _is_dropped(key, each)}


def _check_files(checkpoint: Checkpoint) -> None:
    files = checkpoint.config.get("configuration_files")
    if isinstance(files, list) and (file := get_configuration_file(list(map(str, files)))) != "config.json":
        raise CheckpointError(
            f"{checkpoint.source} has configuration_files, by which this transformers reads {file} and not "
            "config.json; put that file in its place"
        )
    fusions = checkpoint.config.get("fusion_config") or {}
    if not isinstance(fusions, dict) or any(on and name not in _SAME_UNFUSED for name, on in fusions.items()):
        raise CheckpointError(
            f"{checkpoint.source} has the fusion_config {fusions!r}, which bitmill does not know; remove it from "
            "config.json if the model is the same without it"
        )


def mistrals_format(checkpoint: Checkpoint) -> CheckpointError:
    return CheckpointError(
        f"{checkpoint.source} is in Mistral's own format, whose names and order of rows are not transformers'; pass "
        "the model's release for transformers, or read the layers with bitmill.load()"
    )


def read_config(checkpoint: Checkpoint, overrides: dict[str, Any]) -> Any:
    if "model_type" not in checkpoint.config and {"dim", "n_layers"} <= checkpoint.config.keys():  # params.json
        raise mistrals_format(checkpoint)
    _check_files(checkpoint)
    kind = checkpoint.config.get("model_type")
    if not isinstance(kind, str):
        raise CheckpointError(f"{checkpoint.source} has no config.json with a model_type; pass a transformers model")
    if kind not in transformers.CONFIG_MAPPING:
        raise CheckpointError(
            f"{checkpoint.source} has the model_type {kind!r}, which transformers {transformers.__version__} lacks, "
            "and a checkpoint's own code is never run; upgrade transformers, or read the layers with bitmill.load()"
        )
    # transformers mends older configurations only as it reads them from a file.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(_cleaned(checkpoint.config)))
        config, unused = transformers.AutoConfig.from_pretrained(
            folder, trust_remote_code=False, return_unused_kwargs=True, **overrides
        )
    if unknown := [name for name in overrides if name in unused]:
        raise TypeError(
            f"{unknown[0]} is neither an argument of from_pretrained nor a field of {type(config).__name__}"
        )
    config.name_or_path = checkpoint.source
    return config


def build_skeleton(checkpoint: Checkpoint, config: Any, model_class: Any) -> Any:
    if model_class is None:
        named: list[Any] = [getattr(transformers, str(name), None) for name in config.architectures or ()]
        known = (each for each in named if is_model(each) and each.config_class is type(config))
        model_class = next(known, None)
    if model_class is None and type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        model_class = transformers.AutoModelForCausalLM
        _check_own_code(checkpoint, config)
    if model_class is None:
        raise CheckpointError(
            f"{checkpoint.source} names the architectures {config.architectures}, of which transformers has none for "
            f"the model_type {config.model_type!r}; pass model_class, such as transformers.AutoModel"
        )
    return instantiate(model_class, config)


def _check_own_code(checkpoint: Checkpoint, config: Any) -> None:
    """For a checkpoint that names none of transformers' classes.

    Code that transformers has since taken in is harmless. Code for a variant of another model shows in its settings.
    """
    usual = transformers.MODEL_FOR_CAUSAL_LM_MAPPING[type(config)].__name__
    names = [str(name) for name in config.architectures or ()]
    if not checkpoint.config.get("auto_map") or usual.lower() in map(str.lower, names):
        return
    known = {*dir(type(config)), *(each.name for each in fields(config)), *config.attribute_map, *_COMMON_KEYS}
    stored = _cleaned(checkpoint.config)
    if own := [key for key in stored if stored[key] and key in vars(config) and key not in known and key[:1] != "_"]:
        raise CheckpointError(
            f"{checkpoint.source} has code of its own (auto_map), which is never run, and settings that {usual} would "
            f"ignore: {listed(own)}; pass model_class=transformers.{usual} if that is the same model"
        )


def instantiate(model_class: Any, config: Any) -> Any:
    """The model on the meta device, where it takes no memory, of the same classes that transformers will load."""
    with torch.device("meta"), apply_patches():
        if is_model(model_class):
            return model_class(copy.deepcopy(config))
        if isinstance(model_class, type) and hasattr(model_class, "from_config"):
            return model_class.from_config(copy.deepcopy(config), trust_remote_code=False)
    raise TypeError(f"model_class is {model_class!r}; pass a class such as transformers.AutoModelForCausalLM")


def is_model(candidate: Any) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, transformers.PreTrainedModel)


def read_generation_config(checkpoint: Checkpoint) -> Any:
    file = checkpoint.file(_GENERATION_FILE)
    if file is None:
        return transformers.GenerationConfig.from_model_config(_cleaned(checkpoint.config))
    try:
        return transformers.GenerationConfig.from_dict(json.loads(file.read_text(encoding="utf-8-sig")))
    except (TypeError, ValueError) as error:
        raise CheckpointError(f"{file} is not a generation configuration ({error}); mend or remove it") from None
