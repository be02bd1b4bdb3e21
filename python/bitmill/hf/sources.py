"""Where in a checkpoint each of a model's parameters lies. transformers renames many of them as it loads."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import torch
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import WeightConverter, WeightRenaming, dot_natural_key, rename_source_key

from bitmill.checkpoints import Checkpoint, CheckpointError
from bitmill.torch.tensors import as_tensor
from bitmill.weights import Weight, concat


@dataclass(frozen=True)
class Source:
    """A matrix [N, K] or a bias in the checkpoint."""

    name: str  # of a quantized layer, or else of a tensor
    quantized: bool = False
    index: int | None = None  # in a dense stack of experts
    transposed: bool = False  # between how it is stored and how it is wanted
    interleaved: bool = False  # the gate's rows and the up projection's alternate, and are wanted in halves


@dataclass(frozen=True)
class Layer:
    """A layer that bitmill builds itself."""

    name: str
    weight: Source
    bias: Source | None = None  # else the layer keeps the one that transformers loaded
    format: str | None = None  # to round a dense weight to

    @property
    def dense(self) -> bool:
        """Only an expert among quantized ones is."""
        return self.format is None and not self.weight.quantized


@dataclass(frozen=True)
class Route:
    """What transformers makes of a stored tensor."""

    key: str  # the model's name for it
    converter: Any = None  # if more than its name must change
    part: int = 0  # its place among the converter's inputs

    @property
    def keys(self) -> list[str]:
        """All the parameters that it goes into."""
        targets = self.converter.target_patterns if self.converter else [self.key]
        return [self.key.replace(targets[0], target) for target in targets]


@dataclass(frozen=True)
class Entry:
    """A tensor as a dense checkpoint would hold it."""

    name: str
    route: Route
    sources: tuple[Source, ...]  # one, or each expert of a quantized stack
    is_stack: bool = False  # of quantized experts

    @property
    def quantized(self) -> bool:
        return self.sources[0].quantized


class Sources:
    """Reads a checkpoint under the names that a model gives its parameters.

    Attributes:
        keys: The model's state, on the meta device.
        entries: Everything that is stored, but for the biases of quantized layers.
        direct: The source of each parameter that is stored as the model holds it.
        converted: The sources of each parameter that must first be stacked, joined, split or transposed.
    """

    def __init__(self, checkpoint: Checkpoint, skeleton: Any) -> None:
        self.checkpoint = checkpoint
        self.keys = skeleton.state_dict()
        self._prefix = skeleton.base_model_prefix
        self._renamings, self._converters = by_kind(get_model_conversion_mapping(skeleton))
        self._by_pattern = {pattern: each for each in self._converters for pattern in each.source_patterns}
        self._routes: dict[str, Route] = {}
        # A stack is read once for all of its experts, and so is the bias or the second stack that goes with it.
        self._read_stack = functools.lru_cache(maxsize=2)(checkpoint.tensors.__getitem__)

        self._tables = {
            f"{name}.weight" for name, each in skeleton.named_modules() if isinstance(each, torch.nn.Embedding)
        }
        self.entries = [self._upright(entry) for entry in self._list_entries()]
        self.direct: dict[str, Source] = {}
        self.converted: dict[str, list[Source]] = {}
        for entry in self.entries:
            if entry.route.converter or entry.is_stack:
                for key in entry.route.keys:
                    self.converted.setdefault(key, []).extend(entry.sources)
            else:
                self.direct[entry.route.key] = entry.sources[0]
        self.direct = {key: source for key, source in self.direct.items() if key not in self.converted}

    def _list_entries(self) -> list[Entry]:
        single = {name: Source(name) for name in self.checkpoint.tensors}
        stacks: dict[str, dict[int, Source]] = {}
        for name, info in self.checkpoint.layers.items():
            if info.expert is None:
                single[f"{name}.weight"] = Source(name, True)
            else:
                stacks.setdefault(info.expert.stack, {})[info.expert.index] = Source(name, True)
        # Some renamings depend on which names came before, so these go in transformers' order.
        entries = [Entry(name, self.route(name), (single[name],)) for name in sorted(single, key=dot_natural_key)]
        for stack, experts in stacks.items():
            name = next((each for each in (stack, f"{stack}.weight") if self.has_place(each)), stack)
            entries.append(Entry(name, self.route(name), tuple(experts[index] for index in sorted(experts)), True))
        return entries

    def _upright(self, entry: Entry) -> Entry:
        """GPTQModel stores an embedding table as a linear layer with one-hot inputs, which is its transpose."""
        if not entry.quantized or entry.route.key not in self._tables or entry.route.converter:
            return entry
        (source,), wanted = entry.sources, tuple(self.keys[entry.route.key].shape)
        settings = self.checkpoint.config.get("quantization_config")
        is_gptq = isinstance(settings, dict) and settings.get("quant_method") == "gptq"
        if self.shape(source) == wanted[::-1] and (is_gptq or wanted != wanted[::-1]):
            return replace(entry, sources=(replace(source, transposed=True),))
        return entry

    def route(self, name: str) -> Route:
        if name not in self._routes:
            self._routes[name] = self._find_route(name)
        return self._routes[name]

    def has_place(self, name: str) -> bool:
        return self.route(name).key in self.keys

    def _find_route(self, name: str) -> Route:
        key, pattern = rename_source_key(name, self._renamings, self._converters, self._prefix, self.keys)
        if key not in self.keys and name in self.keys:
            return Route(name)
        if pattern is None:
            return Route(key)
        converter = self._by_pattern[pattern]
        return Route(key, converter, converter.source_patterns.index(pattern))

    def shape(self, source: Source) -> tuple[int, ...]:
        shape: tuple[int, ...]
        if source.quantized:
            shape = self.checkpoint.layers[source.name].shape
        else:
            shape = self.checkpoint.tensors.info[source.name].shape[source.index is not None :]
        return shape[::-1] if source.transposed else shape

    def check_shape(self, name: str, source: Source, shape: tuple[int, ...]) -> None:
        if (stored := self.shape(source)) != shape:
            raise CheckpointError(
                f"{self.checkpoint.source} holds {source.name} as a weight {list(stored)}, and its config.json makes "
                f"{name} {list(shape)}; the two are of different models"
            )

    def dense(self, source: Source) -> torch.Tensor:
        if source.quantized:
            values = as_tensor(self.checkpoint[source.name].dequantize())
        elif source.index is None:
            values = as_tensor(self.checkpoint.tensors[source.name])
        else:
            values = as_tensor(self._read_stack(source.name)[source.index])
        return _in_order(values.t() if source.transposed else values, source)

    def packed(self, source: Source) -> Weight:
        weight = self.checkpoint[source.name]
        return concat([weight[::2], weight[1::2]]) if source.interleaved else weight

    def bias(self, source: Source) -> torch.Tensor | None:
        """The bias that a quantized layer carries, or else the tensor itself."""
        if not source.quantized:
            return self.dense(source)
        values = self.checkpoint.bias(source.name)
        return None if values is None else _in_order(as_tensor(values), source)


def by_kind(transforms: list[Any]) -> tuple[list[Any], list[Any]]:
    renamings = [each for each in transforms if isinstance(each, WeightRenaming)]
    return renamings, [each for each in transforms if isinstance(each, WeightConverter)]


def _in_order(values: torch.Tensor, source: Source) -> torch.Tensor:
    return torch.cat((values[::2], values[1::2])) if source.interleaved else values
