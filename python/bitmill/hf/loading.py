"""from_pretrained: from a checkpoint to a model that is ready to run."""

import os
import sys
from collections.abc import Sequence
from typing import Any, Literal, NoReturn

import torch
import transformers

from bitmill import _core
from bitmill._arguments import Activations, boolean, format_name
from bitmill.checkpoints import Checkpoint, CheckpointError, load
from bitmill.hf.config import build_skeleton, read_config, read_generation_config
from bitmill.hf.dense import load_dense
from bitmill.hf.layers import Builder
from bitmill.hf.placement import choose_device, choose_dtype
from bitmill.hf.plan import Planner
from bitmill.hf.report import Report, listed
from bitmill.hf.sources import Sources

_ACTIVATIONS = ("checkpoint", *_core.ACTIVATIONS)
# transformers' options for fetching. Its reader of configurations would swallow them, and they would do nothing.
_FETCHING = {
    "token": "set HF_TOKEN, or run `hf auth login`",
    "cache_dir": "set HF_HUB_CACHE",
    "local_files_only": "set HF_HUB_OFFLINE=1",
    "proxies": "set HTTPS_PROXY",
    "force_download": "pass the folder that huggingface_hub.snapshot_download() returns",
    "subfolder": "pass that folder's local path",
    "gguf_file": "pass a model with safetensors weights",
}


def from_pretrained(
    path: str | os.PathLike[str],
    *,
    quantize: str | None = None,
    skip: Sequence[str] | None = None,
    activations: Activations | Literal["checkpoint"] = None,
    device: object = None,
    dtype: Any = None,
    model_class: Any = None,
    revision: str | None = None,
    verbose: bool = True,
    fuse: bool = True,
    invariant: bool = False,
    **options: Any,
) -> Any:
    """A transformers model whose linear layers run on bitmill. Its `bitmill_report` says which, and how.

    No dense copy of those layers is ever whole: each is read and packed before the next.

    Args:
        path: A model's folder or Hugging Face id, with safetensors weights.
        quantize: For a dense checkpoint, the format to round its linear layers to, such as "nvfp4".
        skip: With `quantize`, the modules to leave dense, as names or patterns such as "down_proj" or "layers.0.*".
            By default they are the output layer and any routers.
        activations: None runs FP8 layers weight-only. "checkpoint" runs them as W8A8 where the checkpoint asks for
            it, and "fp8" everywhere; both use its kind of scales. "fp8-token" and "fp8-g128" force a kind.
        device: "cpu" (the default), "cuda", "cuda:N", or "auto" for a GPU if there is one.
        dtype: Of the activations and the dense parameters. By default the checkpoint's, but on a GPU never float32.
        model_class: Such as transformers.AutoModel. By default, the architecture that the checkpoint names.
        revision: For an id, the branch, tag or commit.
        verbose: Whether to print the report's summary on stderr.
        fuse: Whether Llama, Mistral and Qwen blocks join q, k and v, and gate and up, and fuse their norms, activation
            and residuals into the products.
        invariant: Makes bitmill's products batch-invariant. Attention and dense layers stay torch's.
        options: transformers' `attn_implementation`, `device_map` with one device, and fields of the configuration.
    """
    if options.pop("trust_remote_code", None):
        raise ValueError("trust_remote_code is set, and bitmill never runs a checkpoint's code; leave it out")
    for name, mend in _FETCHING.items():
        if options.pop(name, None):
            raise TypeError(f"{name} is an argument of transformers that bitmill lacks; {mend}")
    if activations is not None and activations not in _ACTIVATIONS:
        raise ValueError(f"activations is {activations!r}; pass {', '.join(map(repr, _ACTIVATIONS))} or None")
    format = None if quantize is None else format_name(quantize)
    _check_skip(skip, format)
    fuse, invariant = boolean(fuse, "fuse"), boolean(invariant, "invariant")
    place = choose_device(device, options.pop("device_map", None))
    older_dtype = options.pop("torch_dtype", None)
    model_options = {name: options.pop(name) for name in ("attn_implementation",) if name in options}

    checkpoint = load(path, revision=revision)
    _check_formats(checkpoint, format, activations)
    config = read_config(checkpoint, options)
    dtype = choose_dtype(older_dtype if dtype is None else dtype, config, checkpoint, place)
    skeleton = build_skeleton(checkpoint, config, model_class)
    if skeleton.can_generate():
        model_options["generation_config"] = read_generation_config(checkpoint, revision)
    sources = Sources(checkpoint, skeleton)
    plan = Planner(sources, skeleton, dtype, format is not None, skip).plan()

    with torch.inference_mode(False):  # or the parameters could not be cast or loaded into later
        model, unused = load_dense(sources, plan, skeleton, dtype, **model_options)
        if all(layer.dense for layer in plan.layers):
            raise CheckpointError(f"bitmill can run no layer of {checkpoint.source}: {_reasons(plan.dense)}")
        model.to(place)
        builder = Builder(sources, format, activations, place, dtype, fuse, invariant)
        model.bitmill_report = builder.build(model, plan)
    if unused:  # no error, since a head or a draft model's layers may well be left over
        model.bitmill_report.notes.append(f"Left out, as the model has no place for them: {listed(unused)}")
    model.name_or_path = model.config.name_or_path = checkpoint.source
    for module in model.modules():
        if isinstance(module, transformers.PreTrainedModel):
            module.save_pretrained = module.push_to_hub = _refuse_saving
    if verbose:
        print(model.bitmill_report, file=sys.stderr)
    return model.eval()


def _reasons(dense: dict[str, str]) -> str:
    return str(Report(dense=dense)).partition("\n")[2].strip() or "it has no linear layers"


def _check_skip(skip: Any, format: str | None) -> None:
    if skip is None:
        return
    if isinstance(skip, str) or not isinstance(skip, Sequence) or not all(isinstance(each, str) for each in skip):
        raise TypeError(f"skip is {skip!r}; pass a list of names, such as ['lm_head']")
    if format is None:
        raise ValueError("skip is given without quantize, and a quantized checkpoint loads as it is; leave it out")


def _check_formats(checkpoint: Checkpoint, format: str | None, activations: str | None) -> None:
    formats = sorted({info.format for info in checkpoint.layers.values()})
    if formats and format is not None:
        raise ValueError(
            f"quantize is {format!r}, and {checkpoint.source} is already quantized, as {', '.join(formats)}; "
            "leave quantize out, or pass a dense checkpoint"
        )
    if format is not None:
        formats = [format]
    if not formats:
        raise ValueError(f"{checkpoint.source} has no quantized layers; pass a format, as in quantize='nvfp4'")
    if activations in _core.ACTIVATIONS and not any(each.startswith("fp8") for each in formats):
        raise ValueError(
            f"activations is {activations!r}, which needs FP8 weights, and these are {', '.join(formats)}; "
            "leave it out, or pass 'checkpoint'"
        )


def _refuse_saving(*_: Any, **__: Any) -> NoReturn:
    raise NotImplementedError(
        "a model on bitmill cannot be saved as a transformers checkpoint, since nothing could load it back; "
        "call bitmill.hf.from_pretrained on its source again, or keep its state with safetensors.torch.save_model()"
    )
