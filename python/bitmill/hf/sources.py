"""Where in a checkpoint each of a model's parameters lies. transformers renames many of them as it loads."""

import functools
from dataclasses import dataclass
from typing import Any

import torch
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import WeightConverter, WeightRenaming, rename_source_key

from bitmill.checkpoints import Checkpoint
from bitmill.torch.tensors import as_tensor


@dataclass(frozen=True)
class Source:
    """A matrix [N, K] or a bias in the checkpoint."""

    name: str  # of a quantized layer, or else of a tensor
    quantized: bool = False
    index: int | None = None  # in a dense stack of experts
    transposed: bool = False  # between how it is stored and how it is wanted


class Sources:
    """Reads a checkpoint under the names that a model gives its parameters.

    Attributes:
        direct: The source of each parameter that is stored as the model holds it.
        converted: The sources of each parameter that transformers must first join, split or transpose.
    """

    def __init__(self, checkpoint: Checkpoint, skeleton: Any) -> None:
        self.checkpoint = checkpoint
        self._keys = skeleton.state_dict()
        self._prefix = skeleton.base_model_prefix
        transforms = get_model_conversion_mapping(skeleton)
        self._renamings = [each for each in transforms if isinstance(each, WeightRenaming)]
        self._converters = [each for each in transforms if isinstance(each, WeightConverter)]
        # A stack is read once for all of its experts, and so is its bias.
        self._read_stack = functools.lru_cache(maxsize=2)(checkpoint.tensors.__getitem__)

        self.direct: dict[str, Source] = {}
        self.converted: dict[str, list[Source]] = {}
        stored = [(name, Source(name)) for name in checkpoint.tensors]
        for name, info in checkpoint.layers.items():
            stored.append((f"{name}.weight" if info.expert is None else info.expert.stack, Source(name, True)))
        for name, source in stored:
            key, converts = self.rename(name)
            if converts or (source.quantized and checkpoint.layers[source.name].expert is not None):
                self.converted.setdefault(key, []).append(source)
            else:
                self.direct[key] = source

    def rename(self, name: str) -> tuple[str, bool]:
        """The model's name for a stored tensor, and whether more than its name must change."""
        key, pattern = rename_source_key(name, self._renamings, self._converters, self._prefix, self._keys)
        if key not in self._keys and name in self._keys:
            return name, False
        return key, pattern is not None

    def shape(self, source: Source) -> tuple[int, ...]:
        if source.quantized:
            return self.checkpoint.layers[source.name].shape
        shape = self.checkpoint.tensors.info[source.name].shape[source.index is not None :]
        return shape[::-1] if source.transposed else shape

    def dense(self, source: Source) -> torch.Tensor:
        if source.quantized:
            values = as_tensor(self.checkpoint[source.name].dequantize())
        elif source.index is None:
            values = as_tensor(self.checkpoint.tensors[source.name])
        else:
            values = as_tensor(self._read_stack(source.name)[source.index])
        return values.t() if source.transposed else values

    def bias(self, source: Source) -> torch.Tensor | None:
        """The bias that a quantized layer carries, or else the tensor itself."""
        if not source.quantized:
            return self.dense(source)
        values = self.checkpoint.bias(source.name)
        return None if values is None else as_tensor(values)
