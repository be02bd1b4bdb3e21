"""Puts bitmill's loop in the place of transformers', which `generate` looks up on a model's class."""

import functools
import weakref
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor

from bitmill.hf.blocks import family_of
from bitmill.hf.generation.decoder import decode
from bitmill.hf.generation.graph import Graph
from bitmill.hf.generation.request import read_request
from bitmill.hf.generation.survey import UnsupportedError, require, survey
from bitmill.routing import get_routing

# The steps also run on the CPU, for tests. There the host is not what bounds transformers' loop.
DEVICE_TYPES = ("cuda",)
_MOST_KEPT_BYTES = 1 << 30

# Apart from the models, so that no copy or pickle takes a graph along. A call takes its model's out while it runs.
_graphs: weakref.WeakKeyDictionary[Any, Graph] = weakref.WeakKeyDictionary()
_fallbacks: weakref.WeakKeyDictionary[Any, str | None] = weakref.WeakKeyDictionary()


class _Generating:
    original: Any

    @property
    def bitmill_fallback(self) -> str | None:
        """Why the last greedy or sampled call of `generate` ran transformers' own loop, or None."""
        return _fallbacks.get(self)

    def _sample(
        self: Any,
        input_ids: Tensor,
        logits_processor: Any,
        stopping_criteria: Any,
        generation_config: Any,
        **options: Any,
    ) -> Any:
        arguments, device = (input_ids, logits_processor, stopping_criteria, generation_config), self.device
        try:
            require(not generation_config.disable_compile, "disable_compile is set")
            require(device.type in DEVICE_TYPES, "the model is not on a GPU")
            facts = [survey(self), get_routing()]
            request = read_request(self, *arguments, options)
            _fallbacks[self] = None
        except UnsupportedError as reason:
            _fallbacks[self], request = str(reason), None
        if request is None:
            return self.original._sample(self, *arguments, **options)

        streamer = options.pop("streamer", None)
        options.pop("synced_gpus", None)
        logits = self._prefill(input_ids, generation_config, options).logits[:, -1]
        on_device = torch.cuda.device(device) if device.type == "cuda" else nullcontext()
        # Buffers made in inference mode could not be written by a later call outside it.
        with on_device, torch.inference_mode(False), torch.no_grad():
            graph = _graphs.pop(self, None)
            if graph is None or graph.memory.device != device:
                graph = Graph(device)
            tokens = decode(self, request, logits, graph, facts, streamer)
        graph.memory.trim(_MOST_KEPT_BYTES)
        _graphs[self] = graph
        if streamer is not None:
            streamer.end()
        return torch.cat([input_ids, tokens.to(input_ids.device)], 1)

    def _apply(self, *arguments: Any, **options: Any) -> Any:
        """Behind to() and the like, after which the model should hold nothing on its old device."""
        _graphs.pop(self, None)
        return self.original._apply(self, *arguments, **options)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return _blank, (self.original,), self.__getstate__()


@functools.cache
def _extended(original: Any) -> type:
    """It keeps the name and the module, by which transformers finds what it knows of a class."""
    members = {"original": original, "__module__": original.__module__, "__doc__": original.__doc__}
    return type(original.__name__, (_Generating, original), members)


def _blank(original: type) -> Any:
    return object.__new__(_extended(original))


def enable_graphs(model: Any) -> None:
    if family_of(model, "ForCausalLM") and not isinstance(model, _Generating):
        model.__class__ = _extended(model.__class__)
