"""Decides, from names and shapes alone, which of a model's layers run on bitmill and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

from bitmill.checkpoints import CheckpointError
from bitmill.hf.expert_sources import Found, expert_layers, find_experts
from bitmill.hf.experts import stack_names
from bitmill.hf.extras import cache_scales, scaled_activations
from bitmill.hf.sources import Source, Sources
from bitmill.hf.weight_uses import reads_weight

_SAME_AS_LINEAR = ("FalconLinear",)  # subclasses whose own forward computes nothing else
_ROUTERS = ("gate", "router", "shared_expert_gate")  # beside a block of experts
_NOT_QUANTIZED = "not quantized in the checkpoint"
_DEQUANTIZED = ", so it was dequantized"
_SKIPPED = "named in skip"
_CONVERTED = "transformers joins, splits or transposes it while loading"


@dataclass(frozen=True)
class Layer:
    """A layer that bitmill builds itself."""

    name: str
    weight: Source
    bias: Source | None = None  # else the layer keeps the one that transformers loaded
    dense: bool = False  # an expert among quantized ones


@dataclass
class Plan:
    layers: list[Layer] = field(default_factory=list)
    blocks: dict[str, int] = field(default_factory=dict)  # of experts, that are replaced, with their counts
    hollow: list[str] = field(default_factory=list)  # parameters that transformers must not load
    scaled: dict[str, Source] = field(default_factory=dict)  # activation functions, with their divisors
    ignored: list[str] = field(default_factory=list)  # stored tensors
    dense: dict[str, str] = field(default_factory=dict)  # with the reasons


def _is_plain(module: Any) -> bool:
    kind = type(module)
    return (
        kind in (torch.nn.Linear, Conv1D) or kind.__name__ in _SAME_AS_LINEAR or kind.forward is torch.nn.Linear.forward
    )


class Planner:
    def __init__(
        self, sources: Sources, skeleton: Any, dtype: torch.dtype, quantize: bool, skip: Sequence[str] | None
    ) -> None:
        self._sources, self._model, self._quantize, self._skip = sources, skeleton, quantize, skip
        self._tied: dict[str, str] = skeleton.all_tied_weights_keys
        self._unused_skips = set(skip or ())
        self._in_float32 = set(skeleton._get_dtype_plan(dtype))
        self._plan = Plan(scaled=scaled_activations(sources, skeleton), ignored=cache_scales(sources, skeleton))

    def plan(self) -> Plan:
        experts = find_experts(self._sources, self._model)
        for name, module in self._model.named_modules():
            if name in experts:
                self._add_block(name, module, experts[name])
            elif isinstance(module, torch.nn.Linear | Conv1D):
                self._add_linear(name, module)
            else:
                self._note_other(name, module)
        if self._unused_skips:
            raise ValueError(
                f"skip holds {min(self._unused_skips)!r}, which matches no linear layer; pass a module's name, its "
                "last parts, or a pattern such as 'model.layers.0.*'"
            )
        return self._plan

    def _is_skipped(self, name: str) -> bool:
        """A pattern matches any run of a name's parts, so that it also covers a module's children."""
        hits = {pattern for pattern in self._skip or () if fnmatchcase(f".{name}.", f"*.{pattern}.*")}
        self._unused_skips -= hits
        return bool(hits)

    def _add_linear(self, name: str, module: Any) -> None:
        key = f"{name}.weight"
        source = self._sources.direct.get(key)
        reason = self._why_dense(name, module, source)
        if reason is not None or source is None:
            stored = [source] if source is not None else self._sources.converted.get(key, [])
            self._plan.dense[name] = f"{reason}{_DEQUANTIZED if any(each.quantized for each in stored) else ''}"
            return
        turned = isinstance(module, Conv1D)
        source = source if source.quantized else Source(source.name, transposed=turned)
        self._check_shape(name, source, tuple(module.weight.shape)[:: -1 if turned else 1])
        self._plan.layers.append(Layer(name, source))
        self._plan.hollow.append(key)

    def _why_dense(self, name: str, module: Any, source: Source | None) -> str | None:
        key = f"{name}.weight"
        quantized = source is not None and source.quantized
        if self._is_skipped(name):
            return _SKIPPED
        # A tied layer that the checkpoint quantizes apart is untied, unless others rely on it for their values.
        if key in self._tied.values() or (key in self._tied and not quantized):
            partner = self._tied.get(key) or next(target for target, each in self._tied.items() if each == key)
            return f"it shares its weight with {partner.removesuffix('.weight')}"
        if source is None:
            return _CONVERTED
        if not (self._quantize or quantized):
            return _NOT_QUANTIZED
        if not _is_plain(module):
            return f"a {type(module).__name__} is more than a linear layer"
        if reads_weight(self._model, name):
            return "the model's code reads its weight directly"
        if any(fnmatchcase(f".{key}.", f"*.{pattern}.*") for pattern in self._in_float32):
            return "the model needs it in float32"
        if quantized or self._skip is not None:
            return None
        if module is self._model.get_output_embeddings():
            return "the output layer is sensitive to rounding; skip=[] quantizes it"
        parent, _, child = name.rpartition(".")
        if child in _ROUTERS and hasattr(self._model.get_submodule(parent), "experts"):
            return "a router is sensitive to rounding; skip=[] quantizes it"
        return None

    def _note_other(self, name: str, module: Any) -> None:
        source = self._sources.direct.get(f"{name}.weight")
        if source is not None and source.quantized:
            self._plan.dense[name] = f"a {type(module).__name__} is no linear layer{_DEQUANTIZED}"
        elif "Expert" in type(module).__name__ and any(each.ndim > 1 for each in module.parameters(recurse=False)):
            self._plan.dense[name] = f"bitmill cannot take the experts of a {type(module).__name__} apart"
        elif "Router" in type(module).__name__ and getattr(getattr(module, "weight", None), "ndim", 0) == 2:
            self._plan.dense[name] = "the router multiplies by its weight itself"

    def _add_block(self, name: str, module: Any, found: Found) -> None:
        if not any(source.quantized for source in found.values()):
            skipped = self._is_skipped(name)
            if skipped or not self._quantize or not found:
                self._plan.dense[name] = _SKIPPED if skipped else _CONVERTED if self._quantize else _NOT_QUANTIZED
                return
        for each in expert_layers(self._sources, name, module, found):
            self._check_shape(each.name, each.weight, each.shape)
            dense = not each.weight.quantized and (not self._quantize or self._is_skipped(each.name))
            if dense:
                self._plan.dense[each.name] = _SKIPPED if self._quantize else _NOT_QUANTIZED
            self._plan.layers.append(Layer(each.name, each.weight, each.bias, dense))
        self._plan.blocks[name] = len(module.down_proj)
        stacks = (stack + suffix for stack in stack_names(module) for suffix in ("", "_bias"))
        self._plan.hollow += [f"{name}.{stack}" for stack in stacks if getattr(module, stack, None) is not None]

    def _check_shape(self, name: str, source: Source, shape: tuple[int, ...]) -> None:
        if (stored := self._sources.shape(source)) != shape:
            raise CheckpointError(
                f"{self._sources.checkpoint.source} holds {source.name} as a weight {list(stored)}, and its "
                f"config.json makes {name} {list(shape)}; the two are of different models"
            )
