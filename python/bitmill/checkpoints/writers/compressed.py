"""Writes compressed-tensors, as far as its own package reads it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import is_int8
from bitmill._unpacked import Unpacked
from bitmill.checkpoints.floats import E4M3, E8M0
from bitmill.checkpoints.module import words
from bitmill.checkpoints.writers.layout import Arrays, Layer, UnfitError, experts_as_patterns, require_integer_zeros

_FORMATS = {
    "int": "pack-quantized",
    "int8": "int-quantized",  # where engines look for W8A8
    "fp8": "float-quantized",
    "mxfp8": "mxfp8-quantized",
    "nvfp4": "nvfp4-pack-quantized",
    "mxfp4": "mxfp4-pack-quantized",
}


def _settings(layer: Layer, kind: str) -> dict[str, Any]:
    """Those of the group that it is in."""
    strategy = _sharing(layer) or ("tensor_group" if kind == "nvfp4" else "group")
    weights = {
        "type": "int" if kind.startswith("int") else "float",
        "num_bits": layer.bits,
        "symmetric": layer.is_symmetric,
        "strategy": strategy,
        "group_size": None if _sharing(layer) else layer.group,
        "block_structure": [128, 128] if strategy == "block" else None,
        "dynamic": False,
    }
    if kind not in ("int", "int8", "fp8"):
        weights["scale_dtype"] = f"torch.{E4M3 if kind == 'nvfp4' else 'uint8'}"
    return {"format": _FORMATS[kind], "weights": weights, "input_activations": layer.activations and _inputs(layer)}


def _inputs(layer: Layer) -> dict[str, Any]:
    is_static = layer.input_scale is not None
    sharing: dict[str, Any] = {"strategy": "tensor" if is_static else "token"}
    if layer.activations == "fp8-g128":
        sharing = {"strategy": "group", "group_size": 128}
    kind = "int" if is_int8(layer.activations) else "float"
    return {"type": kind, "num_bits": 8, "symmetric": True, **sharing, "dynamic": not is_static}


def _sharing(layer: Layer) -> str | None:
    """What shares a scale, unless it is a group."""
    return next((word for word in ("tensor", "channel", "block") if word in layer.format), None)


def _exponents(scales: NDArray[Any]) -> NDArray[np.uint8] | None:
    """E8M0, if it holds these float32 scales, which is what readers widen it to."""
    narrow = scales.astype(E8M0)
    return narrow.view(np.uint8) if scales.dtype == np.float32 and (narrow.astype(np.float32) == scales).all() else None


def _divisor(layer: Layer, parts: Unpacked) -> NDArray[Any]:
    """NVFP4's global scale. A multiplier's reciprocal is float64, since in float32 it would be another number."""
    factors = [each for each in (parts.global_scale, parts.global_divisor) if each is not None]
    if len(factors) > 1 or (factors[0] != factors[0][0]).any() or factors[0][0, 0] == 0:
        raise UnfitError(layer, "has a global scale that is 0 or differs between rows; quantize it as one matrix")
    factor = factors[0][:1, 0]
    return factor if parts.global_scale is None else np.reciprocal(factor, dtype=np.float64)


def _kind(layer: Layer) -> str:
    """Its key of _FORMATS."""
    require_integer_zeros(layer)
    if layer.gathered:
        raise UnfitError(layer, "is in act-order, which only GPTQ holds; keep every quantized layer in integers")
    if layer.is_conv1d:
        raise UnfitError(layer, "is a Conv1D, which only GPTQ holds; quantize to integers, such as int8-channel")
    if layer.adds_bias:
        raise UnfitError(layer, "has a bias that its config.json does not ask for; set the model's option for biases")
    kind = "int" if layer.format.startswith("int") else layer.format.partition("-")[0]
    if not _sharing(layer) and layer.shape[1] % layer.group:  # the package writes such a config, but cannot read it
        raise UnfitError(
            layer,
            f"is {layer.format}, and its {layer.shape[1]} inputs leave a short last group; quantize it to a format "
            "whose groups divide them, or to one with a scale per channel",
        )
    if layer.format == "int8-channel" and layer.activations:
        return "int8"
    if kind == "nvfp4":
        _divisor(layer, layer.read().unpack())
    elif layer.format == "fp8-g32" and _exponents(layer.read().unpack().scales) is not None:
        return "mxfp8"
    return kind


def _tensors(layer: Layer, kind: str) -> Arrays:
    parts = layer.read().unpack()
    if kind == "int8":
        return layer.named(weight=(parts.codes - np.uint8(128)).view(np.int8), weight_scale=parts.scales)
    if kind == "int":
        return layer.named(
            weight_packed=words(parts.codes, 8),
            weight_scale=parts.scales,
            weight_zero_point=None if parts.zeros is None else words(parts.zeros.T, layer.bits).T,
            weight_shape=np.array(layer.shape, np.int64),
        )
    if kind == "nvfp4":
        divisor = _divisor(layer, parts)
        return layer.named(weight_packed=parts.codes, weight_scale=parts.scales, weight_global_scale=divisor)
    if kind == "mxfp4":
        return layer.named(weight_packed=parts.codes, weight_scale=parts.scales.view(np.uint8))
    scales = parts.scales.reshape(1) if layer.format == "fp8-tensor" else parts.scales
    return layer.named(
        weight=parts.codes.view(E4M3),
        weight_scale=_exponents(scales) if kind == "mxfp8" else scales,
    )


def _names(layers: Sequence[Layer]) -> list[str]:
    """transformers matches its own modules' names, and other readers the checkpoint's."""
    return list(dict.fromkeys(name for layer in layers for name in (layer.name, layer.module)))


def _targets(names: Collection[str], others: Collection[str]) -> list[str]:
    plain, patterns = experts_as_patterns(names, others)
    return [*plain, *(f"re:{pattern}" for pattern in patterns)]


class CompressedTensors:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self._kinds = {layer: _kind(layer) for layer in layers}

    def tensors(self) -> Iterator[Arrays]:
        for layer, kind in self._kinds.items():
            scale = None if layer.input_scale is None else np.array([layer.input_scale], np.float32)
            yield _tensors(layer, kind) | layer.named(input_scale=scale)

    def settings(self, dense: Collection[str]) -> dict[str, Any]:
        members: dict[object, list[Layer]] = {}
        for layer, kind in self._kinds.items():
            members.setdefault((kind, layer.format, layer.activations, layer.input_scale is None), []).append(layer)
        quantized = set(_names(list(self._kinds)))
        groups: list[dict[str, Any]] = []
        # transformers takes the first group for that of the plain layers, and any other that names experts for theirs.
        for layers in sorted(members.values(), key=lambda each: -sum(layer.expert is None for layer in each)):
            names = _names(layers)
            targets = _targets(names, {*quantized, *dense}.difference(names))
            if not groups:  # a reader that has only the files may take some linear layers for embeddings
                targets = ["Linear", *(name for name in names if "embed" in name.rpartition(".")[2])]
            groups.append({"targets": targets, **_settings(layers[0], self._kinds[layers[0]])})
        formats = {group["format"] for group in groups}
        return {
            "quant_method": "compressed-tensors",
            "quantization_status": "compressed",
            "format": formats.pop() if len(formats) == 1 else "mixed-precision",
            "config_groups": {f"group_{index}": group for index, group in enumerate(groups)},
            "ignore": _targets(dense, quantized),
        }
