"""from_pretrained: from a checkpoint to a model that is ready to run."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NoReturn

import torch

from bitmill import _core
from bitmill._arguments import Activations, FilePath, boolean, dtype_name, read_format, takes_activations, weights_for
from bitmill.checkpoints import Checkpoint, CheckpointError
from bitmill.checkpoints.source import HubOptions
from bitmill.hf.adapters import apply_adapter
from bitmill.hf.choices import Choices
from bitmill.hf.config import build_skeleton, read_config, read_generation_config
from bitmill.hf.dense import load_dense
from bitmill.hf.generation.method import enable_graphs
from bitmill.hf.layers import Builder
from bitmill.hf.opening import open_model
from bitmill.hf.placement import choose_device, choose_dtype
from bitmill.hf.plan import Plan, Planner
from bitmill.hf.report import Report
from bitmill.hf.saving.method import enable_saving
from bitmill.hf.sources import Sources
from bitmill.hf.strays import leave_out

_ACTIVATIONS = ("checkpoint", *_core.ACTIVATIONS)
# transformers' other options for fetching. Its reader of configurations would swallow them, and they would do nothing.
_FETCHING = {
    "proxies": "set HTTPS_PROXY",
    "force_download": "pass the folder that huggingface_hub.snapshot_download() returns",
    "subfolder": "pass that folder's local path",
    "gguf_file": "pass a model with safetensors weights",
}


def from_pretrained(
    path: str | os.PathLike[str],
    *,
    quantize: str | Mapping[str, str | None] | None = None,
    skip: Sequence[str] | None = None,
    activations: Activations | Literal["checkpoint"] = None,
    device: object = None,
    dtype: Any = None,
    model_class: Any = None,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: FilePath | None = None,
    local_files_only: bool = False,
    verbose: bool = True,
    fuse: bool = True,
    invariant: bool = False,
    **options: Any,
) -> Any:
    """A transformers model whose linear layers run on bitmill. Its `bitmill_report` says which, and how.

    `path` is a model's folder or Hugging Face id. `quantize` rounds its dense linear layers to a format, or to one for
    each pattern of names, as in {"*": "nvfp4", "down_proj": "int8-g32"}. Each layer is read and packed before the next.
    docs/transformers.md has the other arguments.
    """
    if options.pop("trust_remote_code", None):
        raise ValueError("trust_remote_code is set, and bitmill never runs a checkpoint's code; leave it out")
    for name, mend in _FETCHING.items():
        if options.pop(name, None):
            raise TypeError(f"{name} is an argument of transformers that bitmill lacks; {mend}")
    if activations is not None and activations not in _ACTIVATIONS:
        raise ValueError(f"activations is {activations!r}; pass {', '.join(map(repr, _ACTIVATIONS))} or None")
    choices = Choices(quantize, skip)
    fuse, invariant = boolean(fuse, "fuse"), boolean(invariant, "invariant")
    place = choose_device(device, options.pop("device_map", None))
    older_dtype = options.pop("torch_dtype", None)
    model_options = {name: options.pop(name) for name in ("attn_implementation",) if name in options}

    checkpoint = open_model(path, HubOptions(revision, token, cache_dir, local_files_only))
    config = read_config(checkpoint, options)
    _check_formats(checkpoint, choices, activations)
    dtype = choose_dtype(older_dtype if dtype is None else dtype, config, checkpoint, place)
    for format in choices.formats if place.type != "cpu" else ():
        if (own := read_format(format).dense_dtype) and own != dtype_name(dtype):
            raise ValueError(f"quantize holds {format!r} and dtype is {dtype}; on a GPU, pass dtype={own!r} with it")
    skeleton = build_skeleton(checkpoint, config, model_class)
    if skeleton.can_generate():
        model_options["generation_config"] = read_generation_config(checkpoint)
    sources = Sources(checkpoint, skeleton)
    plan = Planner(sources, skeleton, dtype, choices).plan()
    left_out, notes = leave_out(sources, skeleton, plan.taken, options)
    _check_rounding(checkpoint, plan, quantize)

    with torch.inference_mode(False):  # or the parameters could not be cast or loaded into later
        model = load_dense(sources, plan, skeleton, left_out, dtype, **model_options)
        if all(layer.dense for layer in plan.layers):
            raise CheckpointError(f"bitmill can run no layer of {checkpoint.source}: {_reasons(plan.dense)}")
        model.to(place)
        model.bitmill_report = Builder(sources, activations, place, dtype, fuse, invariant).build(model, plan)
    model.bitmill_report.notes.extend(notes)
    model.name_or_path = model.config.name_or_path = checkpoint.source
    if fuse:
        enable_graphs(model)
    enable_saving(model)
    if verbose:
        print(model.bitmill_report, file=sys.stderr)
    return apply_adapter(model, checkpoint).eval()


def _reasons(dense: dict[str, str]) -> str:
    return str(Report(dense=dense)).partition("\n")[2].strip() or "it has no linear layers"


def _stored_formats(checkpoint: Checkpoint) -> list[str]:
    return sorted({info.format for info in checkpoint.layers.values()})


def _check_rounding(checkpoint: Checkpoint, plan: Plan, quantize: Any) -> None:
    if quantize is not None and checkpoint and not any(layer.format for layer in plan.layers):
        raise ValueError(
            f"quantize is {quantize!r}, and {checkpoint.source} is already quantized, as "
            f"{', '.join(_stored_formats(checkpoint))}, with no dense layer left for it ({_reasons(plan.dense)}); "
            "leave quantize out, or pass a dense checkpoint"
        )


def _check_formats(checkpoint: Checkpoint, choices: Choices, activations: str | None) -> None:
    formats = sorted({*_stored_formats(checkpoint), *choices.formats})
    if not formats:
        raise ValueError(f"{checkpoint.source} has no quantized layers; pass a format, as in quantize='nvfp4'")
    if activations in _core.ACTIVATIONS and not any(takes_activations(each, str(activations)) for each in formats):
        needed = weights_for(str(activations))
        raise ValueError(
            f"activations is {activations!r}, which needs {needed} weights, and these are {', '.join(formats)}; "
            "leave it out, or pass 'checkpoint'"
        )


def _refuse_saving(*_: Any, **__: Any) -> NoReturn:
    """The first release's pickled models hold this by its name, as their `save_pretrained`."""
    raise NotImplementedError(
        "this model was pickled by an older bitmill; call bitmill.hf.from_pretrained on its source again, and save that"
    )
