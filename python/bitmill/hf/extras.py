"""Scales that AWQ adds to a checkpoint outside its linear layers."""

from typing import Any

import torch

from bitmill.checkpoints import CheckpointError
from bitmill.hf.sources import Source, Sources


class ScaledActivation(torch.nn.Module):  # type: ignore[misc]
    """Where AWQ cannot fold its scales into the layer before, it divides the activation function's result by them."""

    def __init__(self, function: torch.nn.Module, scales: torch.Tensor) -> None:
        super().__init__()
        self.function = function
        self.register_buffer("scales", scales)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.function(x) / self.scales


def scaled_activations(sources: Sources, skeleton: Any) -> dict[str, Source]:
    """AWQ's scales, by the name of their activation function's module. Dropping one would change the model."""
    modules, found, prefix = dict(skeleton.named_modules()), {}, skeleton.base_model_prefix
    for name in sources.checkpoint.tensors if sources.checkpoint else ():
        key = sources.route(name).key
        owner, _, suffix = key.rpartition(".")
        if suffix != "scales" or key in sources.keys:
            continue
        places = (each for each in (owner, f"{prefix}.{owner}", owner.removeprefix(f"{prefix}.")) if each in modules)
        place = next(places, None)
        if place is None or modules[place].state_dict() or len(sources.shape(Source(name))) != 1:
            raise CheckpointError(
                f"{sources.checkpoint.source} holds {name}, which scales no activation function of "
                f"{type(skeleton).__name__} and cannot be left out; use another checkpoint"
            )
        found[place] = Source(name)
    return found
