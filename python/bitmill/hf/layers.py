"""Builds the planned layers into a model, a layer or a fused block at a time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import torch

from bitmill._arguments import Activations
from bitmill.checkpoints import CheckpointError
from bitmill.hf import blocks
from bitmill.hf.experts import Experts
from bitmill.hf.extras import ScaledActivation
from bitmill.hf.plan import Layer, Plan
from bitmill.hf.report import Report
from bitmill.hf.sources import Sources
from bitmill.torch import Linear
from bitmill.weights import Weight, quantize


def usual_activations(format: str) -> Activations:
    """What "fp8" stands for on a weight of this format, without a static scale."""
    return "fp8-token" if format in ("fp8-tensor", "fp8-channel") else "fp8-g128"


@dataclass(frozen=True)
class Builder:
    sources: Sources
    activations: str | None
    device: torch.device
    dtype: torch.dtype
    fuse: bool
    invariant: bool

    def build(self, model: Any, plan: Plan) -> Report:
        for key in plan.hollow:
            owner, _, attribute = key.rpartition(".")
            delattr(model.get_submodule(owner), attribute)
        for name, source in plan.scaled.items():
            scales = self.sources.dense(source).to(self.device, self.dtype)
            _put(model, name, ScaledActivation(model.get_submodule(name), scales))
        for name, count in plan.blocks.items():
            _put(model, name, Experts(model.get_submodule(name), count))
        report = Report(dense=plan.dense, notes=self._notes(plan))
        fusable = {name for name, module in model.named_modules() if self.fuse and blocks.is_fusable(module)}
        for owner, layers in groupby(plan.layers, lambda layer: layer.name.rsplit(".", 2)[0]):
            if owner in fusable:
                self._add_fused(model, owner, layers, report)
            else:
                self._add(model, layers, report)
        return report

    def _add(self, model: Any, layers: Iterable[Layer], report: Report) -> None:
        for layer in layers:
            bias = self._bias(model, layer)
            built = self._dense(layer, bias) if layer.dense else self._quantized(layer, bias)
            _put(model, layer.name, built)
            if not layer.dense:
                report.formats[layer.name] = built.weight.format
                if built.activations is not None:
                    report.w8a8[layer.name] = built.activations

    def _add_fused(self, model: Any, name: str, layers: Iterable[Layer], report: Report) -> None:
        """Joining works on the host, so a block moves to the device only afterwards."""
        replace(self, device=torch.device("cpu"))._add(model, layers, report)
        block = model.get_submodule(name)
        for half, reason in blocks.fuse(block).items():
            if reason is None:
                report.fused.append(f"{name}.{half}")
            else:
                report.unfused[f"{name}.{half}"] = reason
        block.to(self.device)

    def _bias(self, model: Any, layer: Layer) -> Any:
        parent, _, child = layer.name.rpartition(".")
        bias = getattr(getattr(model.get_submodule(parent), child, None), "bias", None)
        if layer.bias is not None:
            bias = self.sources.bias(layer.bias)
        elif bias is None and layer.weight.quantized and not self._has_place(f"{layer.weight.name}.bias"):
            bias = self.sources.bias(layer.weight)
            if bias is not None and not bias.any():  # some GPTQ writers give every layer one
                bias = None
        return None if bias is None else bias.detach().to(self.dtype)

    def _has_place(self, name: str) -> bool:
        return self.sources.route(name).key in self.sources.keys

    def _dense(self, layer: Layer, bias: Any) -> torch.nn.Linear:
        weight = self.sources.dense(layer.weight)
        linear = torch.nn.Linear(weight.shape[1], weight.shape[0], bias is not None, device="meta", dtype=self.dtype)
        state = {"weight": weight} if bias is None else {"weight": weight, "bias": bias}
        linear.to_empty(device=self.device).load_state_dict(state)
        return linear

    def _quantized(self, layer: Layer, bias: Any) -> Linear:
        weight = self._weight(layer)
        activations, scale = self._activations(layer, weight.format)
        try:
            return Linear(weight, bias, activations=activations, activation_scale=scale, invariant=self.invariant)
        except (TypeError, ValueError) as error:
            raise CheckpointError(f"{self.sources.checkpoint.source}: {layer.weight.name}: {error}") from None

    def _weight(self, layer: Layer) -> Weight:
        checkpoint = self.sources.checkpoint
        if layer.format is None:
            return self.sources.packed(layer.weight).to(self.device)
        dense = self.sources.dense(layer.weight)
        try:
            return quantize(dense, layer.format, device=self.device)
        except (TypeError, ValueError) as error:
            raise CheckpointError(f"{checkpoint.source}: {layer.weight.name} cannot be quantized: {error}") from None

    def _activations(self, layer: Layer, format: str) -> tuple[Activations, float | None]:
        if self.activations is None or not format.startswith("fp8"):
            return None, None
        if self.activations in ("fp8-token", "fp8-g128"):
            return ("fp8-token" if self.activations == "fp8-token" else "fp8-g128"), None
        checkpoint, name = self.sources.checkpoint, layer.weight.name
        asked = checkpoint.layers[name].activations if layer.weight.quantized else None
        if asked == "fp8" and (scale := checkpoint.input_scale(name)) is not None:
            return "fp8", scale
        if asked in ("fp8-token", "fp8-g128") or (asked is None and self.activations == "checkpoint"):
            return asked, None
        return usual_activations(format), None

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


def _put(model: Any, name: str, module: torch.nn.Module) -> None:
    parent, _, child = name.rpartition(".")
    model.get_submodule(parent).register_module(child, module)
