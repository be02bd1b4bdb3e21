"""Writes GPTQ and AWQ."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._codes import cdiv
from bitmill._unpacked import Unpacked
from bitmill.checkpoints.module import words
from bitmill.checkpoints.writers.layout import Arrays, Layer, UnfitError, experts_as_patterns, require_integer_zeros

_HEAD = "lm_head"
_AWQ_ORDER = [0, 2, 4, 6, 1, 3, 5, 7]  # the outputs in a word's fields


def _fields(parts: Unpacked) -> NDArray[np.uint8]:
    """The codes, a byte each."""
    if not parts.packed:
        return parts.codes
    return np.stack((parts.codes & 15, parts.codes >> 4), -1).reshape(len(parts.codes), -1)[:, : parts.k]


def _zeros(layer: Layer, parts: Unpacked) -> NDArray[np.uint8]:
    return np.full(parts.scales.shape, 2 ** (layer.bits - 1), np.uint8) if parts.zeros is None else parts.zeros


def _scheme(layer: Layer) -> dict[str, Any]:
    return {"bits": layer.bits, "group_size": layer.group, "sym": layer.is_symmetric}


def _patterns(names: Collection[str], others: Collection[str]) -> list[str]:
    plain, patterns = experts_as_patterns(names, others)
    return [*(f"{re.escape(name)}$" for name in plain), *patterns]


class Gptq:
    """It has short last groups, act-order, Conv1D layers and a bias anywhere, which compressed-tensors lacks."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        for layer in layers:
            if not layer.format.startswith("int"):
                raise UnfitError(layer, f"is {layer.format}; quantize it to integers")
            require_integer_zeros(layer)
            stored, group = layer.gathered and layer.read().gathered_k, layer.group
            if stored and group > 0 and cdiv(stored, group) != cdiv(layer.shape[1], group):
                raise UnfitError(layer, "is gathered into more groups than its size allows; quantize it again")
        self._layers = layers
        # The first version, which every engine reads, stores zero points less 1, and so cannot hold a 0.
        self._is_v1 = all(layer.is_symmetric for layer in layers)

    def tensors(self) -> Iterator[Arrays]:
        for layer in self._layers:
            parts = layer.read().unpack()
            places = np.arange(parts.k)  # of each input among the stored columns
            codes = words(parts.codes, 8)
            if parts.columns is not None:
                places = np.argsort(parts.columns)[-layer.shape[1] :]  # padding sorts first
                codes = words(_fields(parts).take(places, 1), layer.bits)
            yield layer.named(
                qweight=codes.T,
                qzeros=words(_zeros(layer, parts).T - np.uint8(self._is_v1), layer.bits),
                scales=parts.scales.T,
                g_idx=(places // (layer.group if layer.group > 0 else parts.k)).astype(np.int32),
            )

    def settings(self, dense: Collection[str]) -> dict[str, Any]:
        quantized = {layer.name for layer in self._layers}
        dynamic: dict[str, Any] = {}
        for pattern in _patterns([name for name in dense if name != _HEAD], quantized):
            dynamic[f"-:{pattern}"] = {}
        usual, *rare = (format for format, _ in Counter(layer.format for layer in self._layers).most_common())
        examples = {layer.format: layer for layer in self._layers}
        for format in rare:
            names = [layer.name for layer in self._layers if layer.format == format]
            for pattern in _patterns(names, {*quantized, *dense}.difference(names)):
                dynamic[f"+:{pattern}"] = _scheme(examples[format])
        return {
            "quant_method": "gptq",
            "checkpoint_format": "gptq" if self._is_v1 else "gptq_v2",
            **_scheme(examples[usual]),
            "desc_act": any(layer.gathered for layer in self._layers),
            "lm_head": _HEAD in quantized,
            **({"dynamic": dynamic} if dynamic else {}),
        }


class Awq:
    """The only layout that has scales for activation functions."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        usual = layers[0].format
        for layer in layers:
            require_integer_zeros(layer)
            (n, k), is_int4 = layer.shape, layer.format.startswith("int4")
            if not is_int4 or layer.format != usual or layer.gathered or n % 8 or k % layer.group:
                raise UnfitError(
                    layer,
                    f"is {layer.format} [{n}, {k}], and the model's scaled activations need AWQ, whose layers all have "
                    "one int4 format, whole groups and outputs in eights; leave that layer dense",
                )
        self._layers = layers

    def tensors(self) -> Iterator[Arrays]:
        def along_outputs(fields: NDArray[np.uint8]) -> NDArray[np.int32]:
            return words(fields.T.reshape(-1, 8)[:, _AWQ_ORDER].reshape(fields.shape[::-1]), 4)

        for layer in self._layers:
            parts = layer.read().unpack()
            codes, zeros = along_outputs(_fields(parts)), along_outputs(_zeros(layer, parts))
            yield layer.named(qweight=codes, qzeros=zeros, scales=parts.scales.T)

    def settings(self, dense: Collection[str]) -> dict[str, Any]:
        return {
            "quant_method": "awq",
            "version": "gemm",
            "bits": 4,
            "group_size": self._layers[0].group,
            "zero_point": not self._layers[0].is_symmetric,
            # Readers match these anywhere in a name, so that a router's "mlp.gate" would also mean "mlp.gate_proj".
            "modules_to_not_convert": [name for name in dense if not any(name in each.name for each in self._layers)],
        }
