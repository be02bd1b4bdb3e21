"""Has transformers load everything but the layers that bitmill builds, whose parameters never get any memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
import transformers
from transformers.pytorch_utils import Conv1D
from transformers.quantizers import HfQuantizer, register_quantizer
from transformers.utils.quantization_config import QuantizationConfigMixin

from bitmill.checkpoints import CheckpointError
from bitmill.hf.plan import Plan
from bitmill.hf.report import listed
from bitmill.hf.sources import Source, Sources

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


def _state_dict(sources: Sources, plan: Plan, skeleton: Any) -> dict[str, _Unread]:
    taken = {source.name for layer in plan.layers for source in (layer.weight, layer.bias) if source is not None}
    taken |= {*plan.ignored, *(source.name for source in plan.scaled.values())}
    keys = skeleton.state_dict().keys()
    turned = {f"{name}.weight" for name, module in skeleton.named_modules() if isinstance(module, Conv1D)}
    state = {name: _Unread(partial(sources.dense, Source(name))) for name in sources.checkpoint.tensors}
    for name, info in sources.checkpoint.layers.items():
        if name not in taken:
            source = Source(name, True, transposed=sources.rename(f"{name}.weight")[0] in turned)
            state[f"{name}.weight"] = _Unread(partial(sources.dense, source))
        # A packed layer takes a bias that the model does not expect. A dequantized one cannot, which must be reported.
        if info.has_bias and info.expert is None and (name not in taken or sources.rename(f"{name}.bias")[0] in keys):
            state[f"{name}.bias"] = _Unread(partial(sources.bias, Source(name, True)))
    return {name: unread for name, unread in state.items() if name not in taken}


def load_dense(
    sources: Sources, plan: Plan, skeleton: Any, dtype: torch.dtype, **options: Any
) -> tuple[Any, list[str]]:
    """The model on the CPU, and the stored tensors that it has no place for.

    Unlike transformers, this never makes up a tensor that the checkpoint lacks.
    """
    with torch.device("cpu"), torch.inference_mode(False):
        model, info = type(skeleton).from_pretrained(
            None,
            config=skeleton.config,
            state_dict=_state_dict(sources, plan, skeleton),
            quantization_config=_Hollowing(plan.hollow),
            dtype=dtype,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # refused below, by name
            **options,
        )
    model.hf_quantizer.remove_quantization_config(model)  # with one, a model refuses half() and float()
    source = sources.checkpoint.source
    if missing := sorted(info["missing_keys"]):
        raise CheckpointError(
            f"{source} lacks {listed(missing)}, which {type(model).__name__} needs; it is incomplete, or for another "
            "model_class"
        )
    expected = skeleton.state_dict()
    # Some releases of transformers report a wrong shape, and others load it unchecked once there is a quantizer.
    shapes = {key: tensor.shape for key, tensor in model.state_dict().items()}
    shapes |= {key: stored for key, stored, _ in info["mismatched_keys"]}
    for key, shape in shapes.items():
        if key in expected and shape != expected[key].shape:
            raise CheckpointError(
                f"{source} holds {key} as {list(shape)}, and its config.json makes it "
                f"{list(expected[key].shape)}; the two are of different models"
            )
    return model, sorted(info["unexpected_keys"])
