"""Writes gpt-oss's stacks of MXFP4."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from bitmill.checkpoints.writers.layout import Arrays, Layer, UnfitError


class Mxfp4Stacks:
    """transformers reads gpt-oss's quantized experts in no other layout. This one holds nothing else."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._stacks: dict[str, list[Layer]] = {}
        for layer in layers:
            if layer.expert is None or layer.format != "mxfp4" or layer.gathered or layer.shape[1] % 32:
                raise UnfitError(layer, "is no expert in whole blocks of mxfp4; leave it dense")
            self._stacks.setdefault(layer.expert.stack, []).append(layer)
        for name, (first, *rest) in self._stacks.items():
            is_whole = first.expert is not None and first.expert.count == 1 + len(rest)
            block = name.rpartition(".")[0]
            if not is_whole or not {f"{block}.gate_up_proj", f"{block}.down_proj"} <= self._stacks.keys():
                raise UnfitError(first, "has dense experts beside it; quantize them all")

    def tensors(self) -> Iterator[Arrays]:
        for name, layers in self._stacks.items():
            experts = [layer.read().unpack() for layer in layers]
            scales = np.stack([parts.scales.view(np.uint8) for parts in experts])
            blocks = np.stack([parts.codes for parts in experts]).reshape(*scales.shape, 16)
            del experts
            biases = [layer.bias for layer in layers if layer.bias is not None]
            bias = {f"{name}_bias": np.stack(biases)} if biases else {}
            yield {f"{name}_blocks": blocks, f"{name}_scales": scales, **bias}

    def settings(self, dense: Collection[str]) -> dict[str, Any]:
        return {"quant_method": "mxfp4", "modules_to_not_convert": list(dense)}
