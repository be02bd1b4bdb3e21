"""A checkpoint's configuration as transformers' objects, with nothing in it that could make them run its code."""

import copy
import json
import tempfile
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from huggingface_hub.errors import EntryNotFoundError

from bitmill.checkpoints import Checkpoint, CheckpointError

_GENERATION_FILE = "generation_config.json"
# These name code, kernels on the Hub or other files to load; or a quantization, for which transformers wants packages.
_DROPPED_KEYS = {
    "attn_implementation",
    "auto_map",
    "compression_config",
    "configuration_files",
    "experts_implementation",
    "fusion_config",
    "quantization_config",
    "transformers_weights",
}


def _cleaned(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if key.lstrip("_").removesuffix("_internal") not in _DROPPED_KEYS)
    return {key: _cleaned(value[key]) for key in kept}


def read_config(checkpoint: Checkpoint, overrides: dict[str, Any]) -> Any:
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
    """The model on the meta device, where it takes no memory."""
    if model_class is None:
        named: list[Any] = [getattr(transformers, str(name), None) for name in config.architectures or ()]
        known = (each for each in named if _is_model(each) and each.config_class is type(config))
        model_class = next(known, None)
    if model_class is None and type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        model_class = transformers.AutoModelForCausalLM
    if model_class is None:
        raise CheckpointError(
            f"{checkpoint.source} names the architectures {config.architectures}, which transformers lacks; "
            "pass model_class, such as transformers.AutoModel"
        )
    with torch.device("meta"):
        if _is_model(model_class):
            return model_class(copy.deepcopy(config))
        if isinstance(model_class, type) and hasattr(model_class, "from_config"):
            return model_class.from_config(copy.deepcopy(config), trust_remote_code=False)
    raise TypeError(f"model_class is {model_class!r}; pass a class such as transformers.AutoModelForCausalLM")


def _is_model(candidate: Any) -> bool:
    return isinstance(candidate, type) and issubclass(candidate, transformers.PreTrainedModel)


def read_generation_config(checkpoint: Checkpoint, revision: str | None) -> Any:
    source = Path(checkpoint.source)
    source = source if source.exists() else source.expanduser()
    file: Path | None = (source if source.is_dir() else source.parent) / _GENERATION_FILE
    if not source.exists():
        try:
            file = Path(huggingface_hub.hf_hub_download(checkpoint.source, _GENERATION_FILE, revision=revision))
        except EntryNotFoundError:
            file = None
    if file is None or not file.is_file():
        return transformers.GenerationConfig.from_model_config(_cleaned(checkpoint.config))
    try:
        return transformers.GenerationConfig.from_dict(json.loads(file.read_text(encoding="utf-8-sig")))
    except (TypeError, ValueError) as error:
        raise CheckpointError(f"{file} is not a generation configuration ({error}); mend or remove it") from None
