"""Decides, from names and shapes alone, which of a model's layers run on bitmill and why the others do not."""

from dataclasses import dataclass, field, replace
from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

from bitmill.hf.choices import NOT_QUANTIZED, Choice, Choices, Guard, matches
from bitmill.hf.expert_sources import Found, expert_layers, find_experts
from bitmill.hf.experts import stack_names
from bitmill.hf.extras import scaled_activations
from bitmill.hf.known_modules import why_experts_are_unknown, why_linear_is_unknown
from bitmill.hf.sources import Layer, Source, Sources
from bitmill.hf.weight_uses import attributes_used

_HEADS = ("lm_head", "score", "classifier", "qa_outputs")  # of a model that names no output embeddings
_ROUTERS = ("gate", "shared_expert_gate")  # beside a block of experts
_LAYER_ATTRIBUTES = {"bias", "forward", "in_features", "out_features", "to", "training"}  # a packed layer has these too
_DEQUANTIZED = ", so it was dequantized"
_CONVERTED = "transformers joins, splits or transposes it while loading"
_IN_FLOAT32 = "the model needs it in float32"
_NAME_IT = "is sensitive to rounding; name it in quantize to round it"


@dataclass
class Plan:
    layers: list[Layer] = field(default_factory=list)
    blocks: dict[str, int] = field(default_factory=dict)  # of experts, that are replaced, with their counts
    hollow: list[str] = field(default_factory=list)  # parameters that transformers must not load
    scaled: dict[str, Source] = field(default_factory=dict)  # activation functions, with their divisors
    shared: dict[str, Source] = field(default_factory=dict)  # embeddings that have the source of a packed head
    untied: bool = False  # whether a tied head is packed
    dense: dict[str, str] = field(default_factory=dict)  # with the reasons

    @property
    def taken(self) -> set[str]:
        """The names of the sources that bitmill reads itself."""
        sources = [source for layer in self.layers for source in (layer.weight, layer.bias) if source is not None]
        return {source.name for source in (*sources, *self.scaled.values())}


class Planner:
    def __init__(self, sources: Sources, skeleton: Any, dtype: torch.dtype, choices: Choices) -> None:
        self._sources, self._model, self._choices = sources, skeleton, choices
        self._tied: dict[str, str] = skeleton.all_tied_weights_keys
        self._in_float32 = set(skeleton._get_dtype_plan(dtype))
        head = skeleton.get_output_embeddings()
        heads = [name for name, module in skeleton.named_modules() if module is head]
        self._head = heads[0] if heads else next((name for name in _HEADS if hasattr(skeleton, name)), None)
        self._plan = Plan(scaled=scaled_activations(sources, skeleton))

    def plan(self) -> Plan:
        experts = find_experts(self._sources, self._model)
        for name, module in self._model.named_modules():
            if name in experts:
                self._add_block(name, module, experts[name])
            elif isinstance(module, torch.nn.Linear | Conv1D):
                self._add_linear(name, module)
            else:
                self._note_other(name, module)
        self._choices.check_all_used()
        return self._plan

    def _choose(self, name: str, source: Source, guard: Guard | None = None) -> Choice:
        """A layer that the checkpoint quantizes is never rounded again."""
        stored = self._sources.checkpoint.layers[source.name].format if source.quantized else None
        return self._choices.choose(name, stored and f"it is already quantized, as {stored}", guard)

    def _leave_dense(self, name: str, obstacle: str, quantized: bool) -> None:
        reason = self._choices.choose(name, obstacle).reason
        self._plan.dense[name] = obstacle + _DEQUANTIZED if quantized else reason

    def _add_linear(self, name: str, module: Any) -> None:
        key = f"{name}.weight"
        partners = [each for pair in self._tied.items() if key in pair for each in pair if each != key]
        own = self._sources.direct.get(key)
        source = own or next(filter(None, map(self._sources.direct.get, partners)), None)
        stored = [source] if source else self._sources.converted.get(key, [])
        quantized = any(each.quantized for each in stored)
        sharing = f"it shares its weight with {partners[0].removesuffix('.weight')}" if partners else None
        # A tied layer that the checkpoint quantizes apart is untied, unless others rely on it for their values.
        if sharing and name != self._head and not (own and quantized and key in self._tied):
            return self._leave_dense(name, sharing, bool(own) and quantized)
        if source is None or key in self._sources.converted:
            return self._leave_dense(name, sharing or _CONVERTED, quantized)
        if (quantized or self._choices.formats) and (obstacle := self._obstacle(name, module)):
            return self._leave_dense(name, obstacle, quantized)
        guard = Guard(name, sharing, tied=True) if sharing else self._guard(name)
        # A head gets its values from quantized embeddings as it does from dense ones: only if it is named.
        choice = self._choose(name, source, guard) if own else self._choices.choose(name, None, guard)
        if choice.format is None and not (own and quantized):
            self._plan.dense[name] = choice.reason
            return None
        turned = isinstance(module, Conv1D)
        weight = source if quantized else Source(source.name, transposed=turned)
        self._sources.check_shape(name, weight, tuple(module.weight.shape)[:: -1 if turned else 1])
        self._plan.layers.append(Layer(name, weight, format=choice.format))
        self._plan.hollow.append(key)
        if sharing and name == self._head:
            self._plan.untied = True
            self._plan.shared |= {each: source for each in partners if self._sources.direct.get(each, source) == source}
        return None

    def _obstacle(self, name: str, module: Any) -> str | None:
        if unknown := why_linear_is_unknown(module):
            return unknown
        if used := attributes_used(self._model, name) - _LAYER_ATTRIBUTES:
            return f"the model's code reads its {'weight' if 'weight' in used else min(used)} directly"
        return _IN_FLOAT32 if self._needs_float32(f"{name}.weight") else None

    def _needs_float32(self, key: str) -> bool:
        return any(matches(pattern, key) for pattern in self._in_float32)

    def _guard(self, name: str) -> Guard | None:
        parts = name.split(".")
        for depth, part in enumerate(parts):
            parent, module = ".".join(parts[:depth]), ".".join(parts[: depth + 1])
            if module == self._head:
                return Guard(module, f"the output layer {_NAME_IT}")
            if part == "router" or (part in _ROUTERS and hasattr(self._model.get_submodule(parent), "experts")):
                return Guard(module, f"a router {_NAME_IT}")
        return None

    def _note_other(self, name: str, module: Any) -> None:
        kind, own = type(module).__name__, dict(module.named_parameters(name, recurse=False))
        stored = [self._sources.direct.get(key) for key in own]
        stored += [each for key in own for each in self._sources.converted.get(key, ())]
        quantized = any(each and each.quantized for each in stored)
        if "Expert" in kind and "Norm" not in kind and any(each.ndim > 1 for each in own.values()):
            self._leave_dense(name, f"bitmill cannot take the experts of a {kind} apart", quantized)
        elif "Router" in kind and getattr(getattr(module, "weight", None), "ndim", 0) == 2:
            self._leave_dense(name, "the router multiplies by its weight itself", quantized)
        elif quantized:
            self._leave_dense(name, f"a {kind} is no linear layer", quantized)

    def _add_block(self, name: str, module: Any, found: Found) -> None:
        if not (found.quantized or self._choices.formats):
            self._plan.dense[name] = NOT_QUANTIZED
            return
        stacks = [stack + suffix for stack in stack_names(module) for suffix in ("", "_bias")]
        stacks = [stack for stack in stacks if getattr(module, stack, None) is not None]
        if obstacle := why_experts_are_unknown(module) or self._block_obstacle(name, stacks, found):
            self._leave_dense(name, obstacle, found.quantized)
            return
        layers, reasons = [], {}
        for each in expert_layers(self._sources, name, module, found):
            choice = self._choose(each.name, each.weight)
            layers.append(replace(each, format=choice.format))
            if layers[-1].dense:
                reasons[each.name] = choice.reason
        if len(reasons) == len(layers):
            self._plan.dense[name] = reasons[layers[0].name]
            return
        self._plan.layers += layers
        self._plan.dense |= reasons
        self._plan.blocks[name] = len(module.down_proj)
        self._plan.hollow += [f"{name}.{stack}" for stack in stacks]

    def _block_obstacle(self, name: str, stacks: list[str], found: Found) -> str | None:
        keys = {f"{name}.{stack}" for stack in stacks}
        if tied := keys & {*self._tied, *self._tied.values()}:
            return f"it shares its {min(tied).rpartition('.')[2]} with another block"
        if found.unknown or not found.matrices:
            return found.unknown or _CONVERTED
        if used := attributes_used(self._model, name) - {"forward", "num_experts", "to", "training"}:
            return f"the model's code reads its {min(used)} directly"
        return _IN_FLOAT32 if any(map(self._needs_float32, keys)) else None
