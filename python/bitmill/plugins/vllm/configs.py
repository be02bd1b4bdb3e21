"""vLLM's quantization configs, which hand out bitmill's methods first and their own for the rest.

vLLM's rules say which of a checkpoint's settings hold for a layer, since only they know its name in the checkpoint.
bitmill's readers say what those settings mean.
"""

import copy
from typing import Any

from torch.nn import Module
from vllm.model_executor.layers.fused_moe import RoutedExperts
from vllm.model_executor.layers.linear import LinearBase, UnquantizedLinearMethod
from vllm.model_executor.layers.quantization import auto_awq, auto_gptq, fp8, modelopt, mxfp4
from vllm.model_executor.layers.quantization.base_config import QuantizationConfig
from vllm.model_executor.layers.quantization.compressed_tensors import compressed_tensors
from vllm.model_executor.layers.quantization.utils import gptq_utils
from vllm.model_executor.layers.quantization.utils.quant_utils import is_layer_skipped
from vllm.model_executor.layers.vocab_parallel_embedding import ParallelLMHead
from vllm.model_executor.models.utils import WeightsMapper

from bitmill.plugins.dense import DenseCheckpoint
from bitmill.plugins.narrowing import Settings, with_algorithm, with_group, with_overrides
from bitmill.plugins.report import decline
from bitmill.plugins.schemes import Declined, read_scheme
from bitmill.plugins.switches import rounding_format
from bitmill.plugins.vllm.methods import method_for

_ADDED_BY_VLLM = ("total_num_heads", "total_num_kv_heads", "_online_quantization_args")


class _Ours(QuantizationConfig):  # type: ignore[misc]
    checkpoint_settings: Settings

    @classmethod
    def from_config(cls, config: Settings) -> Any:
        settings = copy.deepcopy({key: value for key, value in config.items() if key not in _ADDED_BY_VLLM})
        made = super().from_config(cls._for_vllm(config))
        made.checkpoint_settings = settings
        return made

    @staticmethod
    def _for_vllm(config: Settings) -> Settings:
        return config

    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        """The checkpoint's settings as if all its layers were like this one, or None if that is dense."""
        raise NotImplementedError

    def get_quant_method(self, layer: Module, prefix: str) -> Any:
        if isinstance(layer, LinearBase | RoutedExperts | ParallelLMHead):
            try:
                if self.online_quantization_config is not None:
                    raise Declined("--quantization-config is given")
                if (settings := self._settings_of(layer, prefix)) is not None:
                    name = f"{prefix}.0.down_proj" if isinstance(layer, RoutedExperts) else prefix
                    return method_for(layer, prefix, read_scheme(settings, name))
                if rounding_format() and not isinstance(layer, ParallelLMHead):  # a head may yet be tied
                    return method_for(layer, prefix, None)
            except Declined as reason:
                decline(layer, reason)
        return self._vllm_method(layer, prefix)

    def _vllm_method(self, layer: Module, prefix: str) -> Any:
        return super().get_quant_method(layer, prefix)


class GptqConfig(_Ours, auto_gptq.AutoGPTQConfig):  # type: ignore[misc]
    @staticmethod
    def _for_vllm(config: Settings) -> Settings:
        """vLLM's constructor refuses act-order, zero points and 2 bits, all of which bitmill runs."""
        plain = {"desc_act": False, "sym": True} | ({"bits": 4} if config.get("bits") == 2 else {})
        return config | plain | {"dynamic": {key: {} for key in config.get("dynamic") or {}}}

    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        settings, listed = self.checkpoint_settings, self.modules_in_block_to_quantize
        overrides = gptq_utils.match_dynamic_override(settings.get("dynamic") or {}, prefix)
        if isinstance(layer, RoutedExperts):
            is_listed = gptq_utils.is_moe_layer_gptq_quantized(prefix, listed)
        else:
            is_listed = gptq_utils.is_layer_gptq_quantized(prefix, listed, self.packed_modules_mapping)
        if overrides is False or not is_listed or (isinstance(layer, ParallelLMHead) and not self.lm_head_quantized):
            return None
        return with_overrides(settings, overrides)

    def _vllm_method(self, layer: Module, prefix: str) -> Any:
        """From the real settings, so that vLLM refuses what it would misread."""
        config: Any = self
        if isinstance(layer, LinearBase | RoutedExperts | ParallelLMHead) and self._settings_of(layer, prefix):
            try:
                config = auto_gptq.AutoGPTQConfig.from_config(self.checkpoint_settings)
            except ValueError as error:
                raise ValueError(f"bitmill leaves {prefix} to vLLM ({layer.bitmill_declined}), but: {error}") from error
            config.modules_in_block_to_quantize = self.modules_in_block_to_quantize
            config.packed_modules_mapping = self.packed_modules_mapping
        return auto_gptq.AutoGPTQConfig.get_quant_method(config, layer, prefix)

    def get_checkpoint_weight_mapper(self) -> Any:
        """vLLM's own drops every g_idx."""
        sections = self.checkpoint_settings, *(self.checkpoint_settings.get("dynamic") or {}).values()
        has_groups = self.checkpoint_settings.get("group_size") != -1
        is_shuffled = has_groups and any(section and section.get("desc_act") for section in sections)
        return WeightsMapper() if is_shuffled else super().get_checkpoint_weight_mapper()


class AwqConfig(_Ours, auto_awq.AutoAWQConfig):  # type: ignore[misc]
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        is_dense = is_layer_skipped(
            prefix, self.modules_to_not_convert, self.packed_modules_mapping, match_mode="substring"
        )
        if is_dense or (isinstance(layer, ParallelLMHead) and not self.lm_head_quantized):
            return None
        return self.checkpoint_settings | {"quant_method": "awq"}


class CompressedTensorsConfig(_Ours, compressed_tensors.CompressedTensorsConfig):  # type: ignore[misc]
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if self.transform_config is not None or self.moe_sparsity_config:
            raise Declined("the checkpoint has transforms or pruned experts")
        names = [prefix]
        if isinstance(layer, RoutedExperts):
            self._add_fused_moe_to_target_scheme_map()
            parts = layer.ckpt_gate_proj_name, layer.ckpt_up_proj_name, layer.ckpt_down_proj_name
            names = [f"{prefix}.0.{part}" for part in parts if part]
        scheme, *others = (self.get_scheme_dict(layer, name) for name in names)
        if any(other != scheme for other in others):
            raise Declined("its experts' projections are quantized differently")
        if scheme is None:
            if isinstance(layer, RoutedExperts) and self.get_scheme_dict(layer, f"{prefix}.{parts[-1]}"):
                raise Declined("the checkpoint stacks its quantized experts")
            return None
        return with_group(self.checkpoint_settings, scheme)


class Fp8Config(_Ours, fp8.Fp8Config):  # type: ignore[misc]
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        is_dense = is_layer_skipped(
            prefix, self.ignored_layers, self.packed_modules_mapping, match_mode=self.ignored_layers_match_mode
        )
        if is_dense or isinstance(layer, ParallelLMHead):
            return None
        if self.store_dtype and isinstance(layer, RoutedExperts):
            raise Declined(f"its experts are stored as {self.store_dtype}")
        return self.checkpoint_settings


class _ModelOpt(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        is_vision = any(part in prefix for part in ("vision_tower", "vision_model", "vit_large_projector"))
        if is_vision or self.is_layer_excluded(prefix):
            return None
        return self.checkpoint_settings | {"quant_method": "modelopt"}


class ModelOptFp8Config(_ModelOpt, modelopt.ModelOptFp8Config):  # type: ignore[misc]
    pass


class ModelOptNvFp4Config(_ModelOpt, modelopt.ModelOptNvFp4Config):  # type: ignore[misc]
    pass


class ModelOptMixedConfig(_Ours, modelopt.ModelOptMixedPrecisionConfig):  # type: ignore[misc]
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if self.is_layer_excluded(prefix) or (algorithm := self._resolve_quant_algo(prefix)) is None:
            return None
        return with_algorithm(self.quantized_layers, algorithm)


class _Mxfp4(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        return self.checkpoint_settings | {"quant_method": "mxfp4"} if isinstance(layer, RoutedExperts) else None


class Mxfp4Config(_Mxfp4, mxfp4.Mxfp4Config):  # type: ignore[misc]
    pass


class GptOssMxfp4Config(_Mxfp4, mxfp4.GptOssMxfp4Config):  # type: ignore[misc]
    pass


class DenseConfig(DenseCheckpoint, _Ours):
    """For a checkpoint that is not quantized, under BITMILL_QUANTIZE."""

    def _vllm_method(self, layer: Module, prefix: str) -> Any:
        return UnquantizedLinearMethod() if isinstance(layer, LinearBase) else None


CONFIGS = {
    **dict.fromkeys(("gptq", "gptq_marlin", "auto_gptq"), GptqConfig),
    **dict.fromkeys(("awq", "awq_marlin", "auto_awq"), AwqConfig),
    "compressed-tensors": CompressedTensorsConfig,
    "fp8": Fp8Config,
    "modelopt": ModelOptFp8Config,
    "modelopt_fp4": ModelOptNvFp4Config,
    "modelopt_mixed": ModelOptMixedConfig,
    "mxfp4": Mxfp4Config,
    "gpt_oss_mxfp4": GptOssMxfp4Config,
}
