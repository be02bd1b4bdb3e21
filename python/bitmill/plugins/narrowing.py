"""Rewrites a checkpoint's settings as if all its layers were like one, given what an engine has found for that one."""

from collections.abc import Mapping
from typing import Any

from bitmill.plugins.schemes import Declined

Settings = dict[str, Any]


def with_overrides(settings: Settings, overrides: Mapping[str, Any] | None) -> Settings:
    """For GPTQ. `overrides` is the layer's entry in `dynamic`."""
    plain = {key: value for key, value in settings.items() if key != "dynamic"}
    return plain | ({"dynamic": {".*": overrides}} if overrides else {})


def with_group(settings: Settings, scheme: Mapping[str, Any]) -> Settings:
    """For compressed-tensors. `scheme` is the layer's group, as that package has parsed it."""
    group = {key: each.model_dump(mode="json") if hasattr(each, "model_dump") else each for key, each in scheme.items()}
    groups = {"group": group | {"targets": ["re:.*"]}}
    return settings | {"quant_method": "compressed-tensors", "config_groups": groups, "ignore": []}


def with_algorithm(quantized_layers: Mapping[str, Settings], algorithm: str) -> Settings:
    """For ModelOpt's mixed precision. Engines tell only a layer's algorithm, so its layers must agree on the rest."""
    entry, *others = (each for each in quantized_layers.values() if each["quant_algo"].upper() == algorithm)
    if any(other != entry for other in others):
        raise Declined(f"the checkpoint has several kinds of {algorithm}")
    return {"quant_method": "modelopt", **entry}
