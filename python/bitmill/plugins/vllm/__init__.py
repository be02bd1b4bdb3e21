"""Adapts the plug-in to vLLM."""

import functools
from typing import Any

from torch.nn import Module
from vllm import envs
from vllm.config import VllmConfig
from vllm.model_executor.layers.quantization import register_quantization_config
from vllm.model_executor.model_loader.base_loader import BaseModelLoader
from vllm.model_executor.model_loader.reload import direct
from vllm.model_executor.model_loader.utils import get_model_architecture

from bitmill.plugins.fusion import ours
from bitmill.plugins.switches import rounding_format
from bitmill.plugins.vllm.configs import CONFIGS, DenseConfig
from bitmill.plugins.vllm.methods import built_model
from bitmill.plugins.vllm.models import fingerprint, prepare


def register() -> None:
    for name, config in CONFIGS.items():
        register_quantization_config(name)(config)
    # vLLM keys its compiled graphs by the values of these variables, and reuses one without tracing the model.
    envs.environment_variables["BITMILL_PLUGIN"] = fingerprint
    _prepare_each_model()
    _give_dense_models_a_config()
    _reload_rounded_models_by_layer()


def _prepare_each_model() -> None:
    """vLLM has no hook between building a model and loading its weights, and a gate must be known before packing."""
    create = BaseModelLoader.create_model

    @functools.wraps(create)
    def create_model(self: Any, vllm_config: Any, model_config: Any, prefix: str = "") -> Module:
        built_model.set(get_model_architecture(model_config)[0].__module__)
        model = create(self, vllm_config, model_config, prefix)
        prepare(model, vllm_config, model_config)
        return model

    BaseModelLoader.create_model = create_model


def _give_dense_models_a_config() -> None:
    """A model hands its config to just those layers that may be quantized."""
    find = VllmConfig._get_quantization_config

    def find_config(model_config: Any, load_config: Any) -> Any:
        return find(model_config, load_config) or (DenseConfig() if rounding_format() else None)

    VllmConfig._get_quantization_config = staticmethod(find_config)


def _reload_rounded_models_by_layer() -> None:
    """To reload in place, vLLM would need each dense weight's memory. It makes this choice for its own rounding too."""
    refusal = direct._module_refusal

    def module_refusal(model: Module) -> str | None:
        rounds = any(runner.rounds for layer in model.modules() if (runner := ours(layer)))
        return "BITMILL_QUANTIZE" if rounds else refusal(model)

    direct._module_refusal = module_refusal
