"""Has transformers load everything but the layers that bitmill builds, whose parameters never get any memory."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
import transformers
from transformers.pytorch_utils import Conv1D
from transformers.quantizers import HfQuantizer, register_quantizer
from transformers.utils.quantization_config import QuantizationConfigMixin

from bitmill.checkpoints import CheckpointError
from bitmill.hf.expert_sources import is_stack_turned
from bitmill.hf.plan import Plan
from bitmill.hf.report import listed
from bitmill.hf.sources import Entry, Source, Sources
from bitmill.hf.strays import no_place

_METHOD = "bitmill-hollowing"


class _Hollowing(QuantizationConfigMixin):  # type: ignore[misc]
    def __init__(self, parameters: list[str]) -> None:
        self.quant_method = _METHOD
        self.parameters = parameters


@register_quantizer(_METHOD)
class _Hollower(HfQuantizer):  # type: ignore[misc]
    """A quantizer is transformers' way to change a model after it is built on the meta device and before it loads."""

    is_trainable = False

    def is_serializable(self) -> bool:
        return False

    def _process_model_before_weight_loading(self, model: Any, **_: Any) -> None:
        keys = set(self.quantization_config.parameters)
        for name, part in model.named_modules():
            if isinstance(part, transformers.PreTrainedModel):
                _untie(part, f"{name}." if name else "", keys)
        for key in keys:
            owner, _dot, attribute = key.rpartition(".")
            module = model.get_submodule(owner)
            # No longer a parameter, it is neither loaded nor missed. The model's initializer may still look at it.
            stand_in = module._parameters.pop(attribute).detach()
            stand_in._is_hf_initialized = True
            setattr(module, attribute, stand_in)


def _untie(model: Any, prefix: str, keys: set[str]) -> None:
    def kept(ties: dict[str, str]) -> dict[str, str]:
        return {target: source for target, source in ties.items() if not {prefix + target, prefix + source} & keys}

    if (ties := kept(model.all_tied_weights_keys)) != model.all_tied_weights_keys:
        model._tied_weights_keys = kept(model.get_expanded_tied_weights_keys())
        model.all_tied_weights_keys = ties


@dataclass(frozen=True)
class _Unread:
    """transformers reads a stored tensor by slicing it, and only if the model has a place for it."""

    read: Callable[[], Any]

    def __getitem__(self, everything: Any) -> Any:
        return self.read()


def _read_stack(read: Callable[[Source], Any], experts: list[Source]) -> torch.Tensor:
    return torch.stack([read(each) for each in experts])


def _dequantized_stack(sources: Sources, entry: Entry, skeleton: Any) -> dict[str, Callable[[], Any]]:
    turned = is_stack_turned(sources, entry, skeleton)
    experts = [replace(each, transposed=turned) for each in entry.sources]
    state: dict[str, Callable[[], Any]] = {entry.name: partial(_read_stack, sources.dense, experts)}
    if sources.checkpoint.layers[experts[0].name].has_bias:
        suffix = ".bias" if entry.name.endswith(".weight") else "_bias"
        state[entry.name.removesuffix(".weight") + suffix] = partial(_read_stack, sources.bias, experts)
    return state


def _state_dict(sources: Sources, plan: Plan, skeleton: Any, left_out: set[str]) -> dict[str, _Unread]:
    """What bitmill does not take, as a dense checkpoint would hold it, so that transformers converts it as usual."""
    taken = plan.taken
    state: dict[str, Callable[[], Any]] = {}
    turned = {f"{name}.weight" for name, module in skeleton.named_modules() if isinstance(module, Conv1D)}
    for entry in sources.entries:
        source = entry.sources[0]
        if source.name in taken or entry.name in left_out:
            continue
        if entry.is_stack:
            state |= _dequantized_stack(sources, entry, skeleton)
        else:
            is_turned = source.transposed or (source.quantized and entry.route.key in turned)
            state[entry.name] = partial(sources.dense, replace(source, transposed=is_turned))
    for name, info in sources.checkpoint.layers.items():
        if info.has_bias and info.expert is None and sources.has_place(f"{name}.bias"):
            state[f"{name}.bias"] = partial(sources.bias, Source(name, True))
    state |= {key: partial(sources.dense, source) for key, source in plan.shared.items()}
    return {name: _Unread(read) for name, read in state.items()}


def load_dense(
    sources: Sources, plan: Plan, skeleton: Any, left_out: set[str], dtype: torch.dtype, **options: Any
) -> Any:
    """The model on the CPU. Unlike transformers, this never makes up a tensor that the checkpoint lacks."""
    source = sources.checkpoint.source
    try:
        with torch.device("cpu"):
            model, info = type(skeleton).from_pretrained(
                None,
                config=skeleton.config,
                state_dict=_state_dict(sources, plan, skeleton, left_out),
                quantization_config=_Hollowing(plan.hollow),
                dtype=dtype,
                output_loading_info=True,
                ignore_mismatched_sizes=True,  # refused below, by name
                **options,
            )
    except RuntimeError as error:
        if "conversion of the weights" not in str(error):  # transformers has no type of error for this
            raise
        raise CheckpointError(
            f"{source} holds tensors that transformers cannot join or split as {type(skeleton).__name__} needs, which "
            "its log names; it is incomplete, or its config.json is another model's"
        ) from error
    model.hf_quantizer.remove_quantization_config(model)  # with one, a model refuses half() and float()
    if missing := sorted(info["missing_keys"]):
        raise CheckpointError(
            f"{source} lacks {listed(missing)}, which {type(model).__name__} needs; it is incomplete, or for another "
            "model_class"
        )
    if unexpected := sorted(info["unexpected_keys"]):  # such as a second copy of a layer that bitmill builds
        raise no_place(source, model, unexpected)
    expected = sources.keys
    # Some releases of transformers report a wrong shape, and others load it unchecked once there is a quantizer.
    shapes = {key: tensor.shape for key, tensor in model.state_dict().items()}
    shapes |= {key: stored for key, stored, _ in info["mismatched_keys"]}
    for key, shape in shapes.items():
        if key in expected and shape != expected[key].shape:
            raise CheckpointError(
                f"{source} holds {key} as {list(shape)}, and its config.json makes it "
                f"{list(expected[key].shape)}; the two are of different models"
            )
    if plan.untied:
        _declare_untied(model)
    return model


def _declare_untied(model: Any) -> None:
    """The same setting ties other weights in some models, and scales the decoder's result in those with an encoder."""
    if model.all_tied_weights_keys or model.config.is_encoder_decoder:
        return
    for config in (model.config, model.config.get_text_config()):
        if getattr(config, "tie_word_embeddings", False):
            config.tie_word_embeddings = False
