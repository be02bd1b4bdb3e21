"""Builds the planned layers into a model, a layer or a fused block at a time."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import Any

import torch

from bitmill._arguments import Activations, takes_activations, usual_activations
from bitmill._joins import JOINS
from bitmill.checkpoints import CheckpointError
from bitmill.hf import blocks
from bitmill.hf.experts import Experts
from bitmill.hf.extras import ScaledActivation
from bitmill.hf.plan import Plan
from bitmill.hf.report import Report
from bitmill.hf.sources import Layer, Sources
from bitmill.torch import Linear
from bitmill.weights import Weight, quantize

_FIRST_JOINED = {role: roles[0] for roles in JOINS for role in roles}


def dense_linear(weight: torch.Tensor, bias: torch.Tensor | None) -> torch.nn.Linear:
    linear = torch.nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = torch.nn.Parameter(weight.contiguous())
    linear.bias = None if bias is None else torch.nn.Parameter(bias.clone())
    return linear


@dataclass(frozen=True)
class Builder:
    sources: Sources
    activations: str | None
    device: torch.device
    dtype: torch.dtype
    fuse: bool
    invariant: bool
    _rounded: dict[Layer, Weight] = field(default_factory=dict)  # with an earlier layer, and not yet built

    def build(self, model: Any, plan: Plan) -> Report:
        for key in plan.hollow:
            owner, _, attribute = key.rpartition(".")
            delattr(model.get_submodule(owner), attribute)
        for name, source in plan.scaled.items():
            scales = self.sources.dense(source).to(self.device, self.dtype)
            model.set_submodule(name, ScaledActivation(model.get_submodule(name), scales))
        for name, count in plan.blocks.items():
            model.set_submodule(name, Experts(model.get_submodule(name), count))
        report = Report(dense=plan.dense, notes=self._notes(plan))
        fusable = {name for name, module in model.named_modules() if self.fuse and blocks.is_fusable(module)}
        partners = self._partners(plan)
        for owner, layers in groupby(plan.layers, lambda layer: layer.name.rsplit(".", 2)[0]):
            built = [self._add(model, layer, partners.get(layer, [layer]), report) for layer in layers]
            halves = blocks.fuse(model.get_submodule(owner)) if owner in fusable else {}
            fusable.discard(owner)  # a block with experts may have more layers after those
            outcomes = {f"{owner}.{half}": reason for half, reason in halves.items()}
            if self.fuse and owner in plan.blocks:
                built = [block := model.get_submodule(owner)]
                outcomes[owner] = block.stack()
            report.fused.extend(name for name, reason in outcomes.items() if reason is None)
            report.unfused.update({name: reason for name, reason in outcomes.items() if reason is not None})
            for each in built:  # only now, since joining works on the host
                each.to(self.device)
        return report

    def _partners(self, plan: Plan) -> dict[Layer, list[Layer]]:
        """The layers to round as one matrix. Engines keep one NVFP4 global scale for all that they join."""
        groups: dict[tuple[str, str, int], list[Layer]] = {}
        for layer in plan.layers:
            if layer.format == "nvfp4":
                parent, _, role = layer.name.rpartition(".")
                key = parent, _FIRST_JOINED.get(role, role), self.sources.shape(layer.weight)[1]
                groups.setdefault(key, []).append(layer)
        return {layer: group for group in groups.values() for layer in group}

    def _add(self, model: Any, layer: Layer, partners: list[Layer], report: Report) -> torch.nn.Module:
        bias = self._bias(model, layer)
        if layer.dense:
            built = dense_linear(self.sources.dense(layer.weight).to(self.dtype, copy=True), bias)
        else:
            built = self._quantized(layer, self._weight(layer, partners), bias)
            report.formats[layer.name] = built.weight.format
            if built.activations is not None:
                report.w8a8[layer.name] = built.activations
        model.set_submodule(layer.name, built)
        return built

    def _bias(self, model: Any, layer: Layer) -> Any:
        parent, _, child = layer.name.rpartition(".")
        bias = getattr(getattr(model.get_submodule(parent), child, None), "bias", None)
        if layer.bias is not None:
            bias = self.sources.bias(layer.bias)
        elif bias is None and layer.weight.quantized and not self.sources.has_place(f"{layer.weight.name}.bias"):
            bias = self.sources.bias(layer.weight)
            if bias is not None and not bias.any():  # some GPTQ writers give every layer one
                bias = None
        return None if bias is None else bias.detach().to(self.dtype)

    def _quantized(self, layer: Layer, weight: Weight, bias: Any) -> Linear:
        activations, scale = self._activations(layer, weight.format)
        try:
            return Linear(weight, bias, activations=activations, activation_scale=scale, invariant=self.invariant)
        except (TypeError, ValueError) as error:
            raise CheckpointError(f"{self.sources.checkpoint.source}: {layer.weight.name}: {error}") from None

    def _weight(self, layer: Layer, partners: list[Layer]) -> Weight:
        if layer.format is None:
            return self.sources.packed(layer.weight)
        if layer in self._rounded:
            return self._rounded.pop(layer)
        parts = [self.sources.dense(each.weight) for each in partners]
        try:
            whole = quantize(parts[0] if len(parts) == 1 else torch.cat(parts), layer.format)
        except (TypeError, ValueError) as error:
            names = " joined with ".join(each.weight.name for each in partners)
            raise CheckpointError(f"{self.sources.checkpoint.source}: {names} cannot be quantized: {error}") from None
        if len(parts) == 1:
            return whole
        for each, (start, stop) in zip(partners, pairwise(accumulate(map(len, parts), initial=0)), strict=True):
            self._rounded[each] = whole[start:stop]
        return self._rounded.pop(layer)

    def _activations(self, layer: Layer, format: str) -> tuple[Activations, float | None]:
        checkpoint, name = self.sources.checkpoint, layer.weight.name
        asked = checkpoint.layers[name].activations if layer.weight.quantized else None
        wanted: Any = asked if self.activations == "checkpoint" else self.activations
        if wanted is None or not takes_activations(format, wanted):
            return None, None
        if wanted == "fp8" and asked in ("fp8-token", "fp8-g128"):
            return asked, None
        if wanted == asked and wanted in ("fp8", "int8") and (scale := checkpoint.input_scale(name)) is not None:
            return wanted, scale
        if wanted == asked == "int8":
            return "int8-token", None
        return usual_activations(format) if wanted == "fp8" else wanted, None

    def _notes(self, plan: Plan) -> list[str]:
        layers = self.sources.checkpoint.layers
        asked = Counter(
            layers[each.weight.name].unsupported_activations for each in plan.layers if each.weight.quantized
        )
        return [
            f"The checkpoint asks for {kind} activations in {count} layers, which bitmill lacks: x stays unrounded"
            for kind, count in asked.items()
            if kind is not None
        ]
