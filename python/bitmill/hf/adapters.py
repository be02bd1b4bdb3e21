"""PEFT's LoRA adapters on bitmill's layers.

PEFT has no registry of layer types, and tells what to adapt by `isinstance(layer, torch.nn.Linear)`. So while it adds
an adapter, each packed layer is swapped for a dense one with no memory. Its wrappers then only call the layer beneath.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import torch
from transformers.integrations import PeftAdapterMixin

from bitmill.checkpoints import Checkpoint, CheckpointError
from bitmill.hf.experts import Experts
from bitmill.hf.joined import Part
from bitmill.hf.layers import dense_linear
from bitmill.hf.members import Member
from bitmill.hf.report import listed
from bitmill.torch import Linear
from bitmill.torch.tensors import as_tensor

_CONFIG_FILE, _WEIGHTS_FILE = "adapter_config.json", "adapter_model.safetensors"
_MERGE_FIRST = "merge the adapter into the dense model, and quantize the result"
# With these, PEFT reads or rewrites the weight that it adapts.
_NEED_THE_WEIGHT = ("use_dora", "kasa_config", "layer_replication")
# With these, a change to the embeddings reaches a tied output layer, which a packed one no longer is.
_NEED_THE_TIE = ("trainable_token_indices", "ensure_weight_tying")
_HARMLESS_STARTS = (True, False, "gaussian", "eva", "orthogonal")
_EXPERT_ROLES = ("gate_proj", "up_proj", "gate_up_proj", "down_proj", "w1", "w2", "w3")


class _StandIn(torch.nn.Linear):  # type: ignore[misc]
    """Its weight is one NaN, so that a use of it which we have not foreseen cannot pass for a result."""

    def __init__(self, layer: Linear, dtype: torch.dtype) -> None:
        super().__init__(layer.in_features, layer.out_features, bias=False, device="meta")
        nan = torch.full((), torch.nan, dtype=dtype, device=layer.packed_bytes.device)
        self._parameters.update(weight=torch.nn.Parameter(nan.expand_as(self.weight), False), bias=layer.bias)
        self.__dict__["layer"] = layer  # no child, or PEFT would find it

    def __deepcopy__(self, memo: dict[int, Any]) -> torch.nn.Linear:
        """`modules_to_save` copies a layer, and loads dense values into the copy."""
        return dense_linear(as_tensor(self.layer.weight.dequantize()).to(self.weight), self.bias)


def _children(model: Any, kind: type) -> list[tuple[Any, str, Any]]:
    """Each module of a kind, after its parent and its name there."""
    return [
        (parent, name, child)
        for parent in model.modules()
        for name, child in parent._modules.items()
        if isinstance(child, kind)
    ]


@contextmanager
def _standing_in(model: Any) -> Iterator[None]:
    floats = (each.dtype for each in model.parameters() if each.is_floating_point())
    dtype = next(floats, torch.float32)
    for parent, name, layer in _children(model, Linear):
        if not isinstance(layer, Member):  # experts take no adapters, and would leave their stacks
            parent.register_module(name, _StandIn(layer, dtype))
    try:
        yield
    finally:
        for parent, name, stand_in in _children(model, _StandIn):
            parent.register_module(name, stand_in.layer)


def _packed_heads(model: Any) -> list[tuple[Any, str, Any]]:
    """The output layer, if it is packed."""
    head = model.get_output_embeddings() if hasattr(model, "get_output_embeddings") else None
    return [each for each in _children(model, Linear) if each[2] is head]


def _refuse(what: str) -> NoReturn:
    raise ValueError(f"the adapter {what}; {_MERGE_FIRST}")


def _check(config: Any, model: Any) -> None:
    """Before the model is changed. PEFT would only warn of a target that it cannot find."""
    from peft.tuners.tuners_utils import check_target_module_exists

    for name in _NEED_THE_WEIGHT:
        if getattr(config, name, None):
            _refuse(f"sets {name}, which needs dense weights")
    for name in _NEED_THE_TIE:
        if getattr(config, name, None) and _packed_heads(model):
            raise ValueError(f"the adapter sets {name}, which needs a dense output layer; leave that layer dense")
    if (start := config.init_lora_weights) not in _HARMLESS_STARTS:
        _refuse(f"has init_lora_weights {start!r}, which needs dense weights")

    def is_target(parameter: str) -> bool:
        return any(f".{parameter}".endswith(f".{target}") for target in config.target_parameters or ())

    takes_all = isinstance(config.target_modules, str) and config.target_modules.lower() == "all-linear"
    for name, module in model.named_modules():
        if name.endswith(tuple(config.modules_to_save or ())) and any(isinstance(m, Experts) for m in module.modules()):
            _refuse(f"has {name} in modules_to_save, and bitmill adapts no experts")
        if isinstance(module, Linear) and is_target(f"{name}.weight"):
            _refuse(f"has {name}.weight in target_parameters, which needs a dense weight")
        if isinstance(module, Experts):
            layers = (f"{name}.{index}.{role}" for index in range(len(module)) for role in _EXPERT_ROLES)
            has_layer = config.target_modules and any(check_target_module_exists(config, each) for each in layers)
            if takes_all or has_layer or any(is_target(f"{name}.{role}") for role in _EXPERT_ROLES):
                _refuse(f"changes the experts of {name}, and bitmill adapts no experts")


def _refuse_merging(*_: Any, **__: Any) -> NoReturn:
    raise NotImplementedError(f"an adapter cannot be merged into a packed weight; keep it apart, or {_MERGE_FIRST}")


def _device_and_dtype(layer: Any) -> tuple[Any, Any]:
    """For an adapter on this layer. PEFT's own way fails on a packed weight, which has no dtype."""
    return layer.weight.device, getattr(layer.weight, "dtype", None)


def _finish(model: Any) -> None:
    adapted = [(parent, layer) for parent, name, layer in _children(model, Linear) if name == "base_layer"]
    for wrapper, _ in adapted:
        wrapper.merge, wrapper._get_base_layer_device_and_dtype = _refuse_merging, _device_and_dtype
    # Their halves of blocks run module by module, where each part would multiply by all the joined rows.
    shared = {id(layer.packed_bytes) for _, layer in adapted}
    for part in [part for _, _, part in _children(model, Part) if id(part.packed_bytes) in shared]:
        part.leave()


def _on_packed_layers(inject: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(inject)
    def inject_adapter(tuner: Any, model: Any, adapter_name: str, *arguments: Any, **options: Any) -> Any:
        if not _children(model, Linear):
            return inject(tuner, model, adapter_name, *arguments, **options)
        _check(tuner.peft_config[adapter_name], model)
        heads = _packed_heads(model)
        with _standing_in(model):
            result = inject(tuner, model, adapter_name, *arguments, **options)
            for parent, name, _ in heads:
                wrapper = parent._modules[name]
                if hasattr(wrapper, "base_layer"):  # an adapter on the output layer comes with that layer's weight
                    wrapper.base_layer = copy.deepcopy(wrapper.base_layer).requires_grad_(False)
        _finish(model)
        return result

    return inject_adapter


def _losing_nothing(load: Callable[..., Any]) -> Callable[..., Any]:
    """transformers only logs a tensor that has no place, as a dense weight has none in a packed layer."""

    @functools.wraps(load)
    def load_adapter(model: Any, *arguments: Any, **options: Any) -> Any:
        loaded = load(model, *arguments, **options)
        if _children(model, Linear) and (lost := sorted({*loaded.missing_keys, *loaded.unexpected_keys})):
            raise ValueError(
                f"the adapter's weights do not fit this model at {listed(lost)}; load the model again, leaving dense "
                "any layer whose weight the adapter replaces"
            )
        return loaded

    return load_adapter


@functools.cache
def _teach_peft() -> bool:
    """Whether PEFT is there. Models without bitmill's layers are as they were."""
    try:
        from peft import LoraModel
    except ImportError:
        return False
    LoraModel.inject_adapter = _on_packed_layers(LoraModel.inject_adapter)
    PeftAdapterMixin.load_adapter = _losing_nothing(PeftAdapterMixin.load_adapter)
    return True


def apply_adapter(model: Any, checkpoint: Checkpoint) -> Any:
    """Lets the model take adapters, and gives it the one that lies beside its weights, as transformers would."""
    has_peft = _teach_peft()
    config = checkpoint.file(_CONFIG_FILE)
    if config is None:
        return model
    label = f"{checkpoint.source}/{_CONFIG_FILE}"
    if not has_peft:
        raise CheckpointError(f"{label} is an adapter for this model, which needs PEFT; run `pip install peft`")
    if checkpoint.file(_WEIGHTS_FILE) is None:
        raise CheckpointError(f"{label} has no {_WEIGHTS_FILE} beside it; add that file, or remove the adapter")
    try:
        PeftAdapterMixin.load_adapter(model, str(config.parent), use_safetensors=True)
    except (TypeError, ValueError, KeyError, RuntimeError) as error:
        raise CheckpointError(f"{label} cannot be applied: {error}") from error
    return model
