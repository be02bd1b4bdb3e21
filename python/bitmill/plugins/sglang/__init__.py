"""Adapts the plug-in to SGLang."""

from collections.abc import Callable
from typing import Any

from sglang.srt.layers.quantization import CPU_QUANTIZATION_METHODS, QUANTIZATION_METHODS
from sglang.srt.plugins.hook_registry import HookRegistry, HookType
from torch.nn import Module

from bitmill.plugins.sglang.configs import DenseConfig, extend_configs
from bitmill.plugins.sglang.limits import building
from bitmill.plugins.sglang.models import prepare
from bitmill.plugins.switches import rounding_format

_LOADER = "sglang.srt.model_loader.loader"


def register() -> None:
    extend_configs(QUANTIZATION_METHODS)
    extend_configs(CPU_QUANTIZATION_METHODS)
    HookRegistry.register(f"{_LOADER}._initialize_model", _build_model, HookType.AROUND)


def _build_model(build: Callable[..., Module], model_config: Any, load_config: Any, quant_config: Any = None) -> Module:
    """Every loader calls this, and loads the weights afterwards."""
    with building(model_config, load_config) as served:
        # A model hands its config to just those layers that may be quantized, and stops reading their weights itself.
        if quant_config is None and rounding_format() and not served.obstacle:
            quant_config = DenseConfig()
        model = build(model_config, load_config, quant_config)
        prepare(model)
    return model
