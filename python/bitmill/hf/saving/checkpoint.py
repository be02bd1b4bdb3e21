"""save_pretrained: from a model on bitmill to a standard checkpoint."""

import json
import logging
import os
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.utils.hub import convert_file_size_to_int

from bitmill._arguments import boolean
from bitmill.checkpoints import load
from bitmill.checkpoints.writers.compressed import CompressedTensors
from bitmill.checkpoints.writers.draft import replacing
from bitmill.checkpoints.writers.gptq import Awq, Gptq
from bitmill.checkpoints.writers.layout import Layout, UnfitError
from bitmill.checkpoints.writers.mxfp4 import Mxfp4Stacks
from bitmill.hf.saving.contents import KEEP_STATE, Contents
from bitmill.hf.saving.shards import is_weight_file, write_shards
from bitmill.hf.saving.ties import FLAG
from bitmill.torch.tensors import as_tensor

_CONFIG_FILE, _ADAPTER_FILE = "config.json", "adapter_config.json"
# Readers take these for a part of quantization_config, or prefer them to it.
_SIDE_FILES = ("quantize_config.json", "quantization_config.json", "quant_config.json", "hf_quant_config.json")
_REFUSED = {  # arguments of transformers
    "state_dict": "load it into the model first",
    "variant": "save each variant to a folder of its own",
    "push_to_hub": "call model.push_to_hub(repo_id), or upload the folder with `hf upload`",
    "distributed_checkpoint": "leave it out",
}
_IDLE = ("token", "safe_serialization")  # transformers uses the first only to push, and ignores the second


def save_pretrained(
    model: Any,
    save_directory: str | os.PathLike[str],
    is_main_process: bool = True,
    *,
    max_shard_size: int | str = "2GB",
    save_peft_format: bool = True,
    save_original_format: bool = True,
    **options: Any,
) -> None:
    """Writes the model as it runs, rounding nothing. The arguments are transformers'."""
    _check_options(options)
    folder, limit = _folder(save_directory), _bytes(max_shard_size)
    original_names = boolean(save_original_format, "save_original_format")
    if not is_main_process or _rank():
        return
    if getattr(model, "_hf_peft_config_loaded", False):  # then transformers saves the adapter, and not the model
        with replacing(folder, lambda _: False, _ADAPTER_FILE) as draft:
            transformers.PreTrainedModel.save_pretrained(model, draft, save_peft_format=save_peft_format)
        return
    if (folder / _ADAPTER_FILE).exists():
        raise ValueError(
            f"{folder} holds {_ADAPTER_FILE}, and that adapter would be applied to the saved model; move it away, or "
            "pass another folder"
        )
    contents = Contents(model, original_names)
    layout = _choose_layout(model, contents)
    with replacing(folder, lambda name: is_weight_file(name) or name.lower() in _SIDE_FILES, _CONFIG_FILE) as draft:
        _write(model, contents, layout, draft, limit, always_index=_has_other_weights(folder))
        load(draft)  # it reads only the headers, and an older checkpoint stays if it refuses them
    if contents.misreading and not isinstance(layout, Mxfp4Stacks):
        logging.getLogger("bitmill").warning(f"transformers will misread this checkpoint: {contents.misreading}")


def _rank() -> int:
    is_running = torch.distributed.is_available() and torch.distributed.is_initialized()
    return int(torch.distributed.get_rank()) if is_running else 0


def _check_options(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if name in _REFUSED and value is not None and value is not False:
            raise TypeError(f"{name} is an argument of transformers that bitmill lacks; {_REFUSED[name]}")
        if name not in (*_REFUSED, *_IDLE):
            raise TypeError(f"{name} is no argument of save_pretrained; leave it out")


def _folder(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"save_directory is {path!r}; pass a folder's path")
    folder = Path(path).expanduser()
    if path == "" or (folder.exists() and not folder.is_dir()):
        raise ValueError(f"save_directory is {os.fspath(path)!r}, which is no folder; pass a folder's path")
    return folder


def _bytes(size: Any) -> int:
    try:
        count = convert_file_size_to_int(size) if type(size) in (int, str) else 0
    except ValueError:
        count = 0
    if count <= 0:
        raise ValueError(f"max_shard_size is {size!r}; pass a positive number of bytes, or a size such as '5GB'")
    return int(count)


def _choose_layout(model: Any, contents: Contents) -> Layout | None:
    if not contents.layers:
        return None
    usual: list[type[Layout]] = [Awq] if contents.has_scaled_activations else [CompressedTensors, Gptq]
    if model.config.model_type == "gpt_oss":
        usual.insert(0, Mxfp4Stacks)
    reasons = []
    for kind in usual:
        try:
            return kind(contents.stackable if kind is Mxfp4Stacks else contents.layers)
        except UnfitError as error:
            if kind is not Mxfp4Stacks:
                reasons.append(error)
    raise ValueError(f"no standard checkpoint can hold this model exactly: {reasons[0]}. {KEEP_STATE}")


def _has_other_weights(folder: Path) -> bool:
    """Without an index, vLLM would read them as a part of the model."""
    return any(not is_weight_file(path.name) for path in folder.glob("*.safetensors"))


def _write(model: Any, contents: Contents, layout: Layout | None, draft: Path, limit: int, always_index: bool) -> None:
    matrices = []

    def groups() -> Iterator[dict[str, Tensor]]:
        for name, tensor in contents.dense_tensors():
            if tensor.ndim == 2 and name.endswith(".weight"):
                matrices.append(name.removesuffix(".weight"))
            yield {name: tensor}
        for arrays in layout.tensors() if layout else ():
            yield {name: as_tensor(array) for name, array in arrays.items()}

    # With no tensors, the model's class writes only its configurations, as it always does.
    type(model).save_pretrained(model, draft, state_dict={}, save_original_format=False)
    for path in draft.glob("*.safetensors"):
        path.unlink()
    write_shards(draft, groups(), limit, always_index=always_index)
    config = json.loads((draft / _CONFIG_FILE).read_bytes())
    for place in contents.untied:
        reduce(lambda part, key: part.setdefault(key, {}), place, config)[FLAG] = False
    if layout is not None:
        config["quantization_config"] = layout.settings(contents.dense_modules(matrices))
    (draft / _CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
