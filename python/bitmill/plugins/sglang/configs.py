"""SGLang's quantization configs, which hand out bitmill's methods first and their own for the rest.

SGLang's rules say which of a checkpoint's settings hold for a layer, since only they know its name in the checkpoint.
bitmill's readers say what those settings mean.
"""

import copy
from typing import Any

import torch
from sglang.srt.layers.linear import LinearBase
from sglang.srt.layers.moe.fused_moe_triton import FusedMoE
from sglang.srt.layers.quantization.awq.awq import is_layer_skipped_awq
from sglang.srt.layers.quantization.base_config import QuantizationConfig
from sglang.srt.layers.quantization.gptq import GPTQConfig
from sglang.srt.layers.quantization.unquant import UnquantizedLinearMethod
from sglang.srt.layers.quantization.utils import get_dynamic_override, is_layer_skipped
from sglang.srt.layers.vocab_parallel_embedding import ParallelLMHead
from torch.nn import Module

from bitmill.plugins.dense import DenseCheckpoint
from bitmill.plugins.narrowing import Settings, with_algorithm, with_group, with_overrides
from bitmill.plugins.report import decline
from bitmill.plugins.schemes import Declined, read_scheme
from bitmill.plugins.sglang.methods import method_for
from bitmill.plugins.switches import rounding_format

_ADDED_BY_SGLANG = ("packed_modules_mapping", "hf_config", "requantization_method")


class _Ours(QuantizationConfig):  # type: ignore[misc]
    checkpoint_settings: Settings = {}  # noqa: RUF012

    @classmethod
    def from_config(cls, config: Settings) -> Any:
        settings = copy.deepcopy({key: value for key, value in config.items() if key not in _ADDED_BY_SGLANG})
        made = super().from_config(config)
        made.checkpoint_settings = settings
        return made

    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        """The checkpoint's settings as if all its layers were like this one, or None if that is dense."""
        raise NotImplementedError

    def get_quant_method(self, layer: Module, prefix: str) -> Any:
        if isinstance(layer, LinearBase | FusedMoE | ParallelLMHead):
            try:
                if not (self.checkpoint_settings or isinstance(self, DenseConfig)):
                    raise Declined("--quantization rounds it")
                if (settings := self._settings_of(layer, prefix)) is not None:
                    name = f"{prefix}.0.down_proj" if isinstance(layer, FusedMoE) else prefix
                    return method_for(layer, prefix, read_scheme(settings, name), self)
                if rounding_format() and not isinstance(layer, ParallelLMHead):  # whose method SGLang may yet replace
                    return method_for(layer, prefix, None, self)
            except Declined as reason:
                decline(layer, reason)
        return self._sglang_method(layer, prefix)

    def _sglang_method(self, layer: Module, prefix: str) -> Any:
        return super().get_quant_method(layer, prefix)


class _Gptq(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if isinstance(layer, ParallelLMHead) and not self.lm_head_quantized:
            return None
        name = f"{prefix}.0.down_proj" if isinstance(layer, FusedMoE) else prefix
        if self.is_linear_unquantized(name):
            return None
        return with_overrides(self.checkpoint_settings, get_dynamic_override(self, name))


class _GptqWithoutKernels(_Gptq, GPTQConfig):  # type: ignore[misc]
    """On an NVIDIA GPU, SGLang has only Marlin for GPTQ, which takes neither zero points nor 2 bits."""

    @classmethod
    def get_supported_act_dtypes(cls) -> list[torch.dtype]:
        return [torch.float16, torch.bfloat16]

    def _sglang_method(self, layer: Module, prefix: str) -> Any:
        is_product = isinstance(layer, LinearBase | FusedMoE | ParallelLMHead)
        if is_product and self._settings_of(layer, prefix):
            reason = getattr(layer, "bitmill_declined", "")
            raise ValueError(f"bitmill leaves {prefix} to SGLang ({reason}), which has no kernel for this GPTQ layer")
        return UnquantizedLinearMethod() if isinstance(layer, LinearBase) else None


class _Awq(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if isinstance(layer, ParallelLMHead) and not self.checkpoint_settings.get("lm_head"):
            return None
        if is_layer_skipped_awq(prefix, modules_to_not_convert=self.modules_to_not_convert, quant_config=self):
            return None
        return self.checkpoint_settings | {"quant_method": "awq"}


class _CompressedTensors(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if self.linear_fp8_config is not None or self.sparsity_scheme_map:
            raise Declined("the checkpoint has linear_fp8_config or sparse weights")
        if isinstance(layer, ParallelLMHead):
            if self.get_lm_head_scheme(layer, prefix) is not None:
                raise Declined("a head in compressed-tensors")
            return None
        is_experts = isinstance(layer, FusedMoE)
        scheme = self._get_moe_scheme_dict(layer, prefix) if is_experts else self.get_scheme_dict(layer, prefix)
        return None if scheme is None else with_group(self.checkpoint_settings, scheme)


class _Fp8(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        is_dense = is_layer_skipped(prefix, self.ignored_layers, self.packed_modules_mapping)
        if is_dense or isinstance(layer, ParallelLMHead):
            return None
        if self.is_fp4_experts and isinstance(layer, FusedMoE):
            raise Declined("its experts are stored as FP4")
        return self.checkpoint_settings


class _ModelOpt(_Ours):
    def _is_dense(self, layer: Module, prefix: str) -> bool:
        is_listed = not isinstance(layer, FusedMoE) and is_layer_skipped(
            prefix, self.exclude_modules, self.packed_modules_mapping
        )
        return bool(is_listed or self.is_layer_excluded(prefix))

    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        return None if self._is_dense(layer, prefix) else self.checkpoint_settings | {"quant_method": "modelopt"}


class _ModelOptMixed(_ModelOpt):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        if self._is_dense(layer, prefix) or (algorithm := self.resolve_quant_algo(prefix)) is None:
            return None
        return with_algorithm(self.quantized_layers, algorithm)


class _Mxfp4(_Ours):
    def _settings_of(self, layer: Module, prefix: str) -> Settings | None:
        return self.checkpoint_settings if isinstance(layer, FusedMoE) else None


class DenseConfig(DenseCheckpoint, _Ours):
    """For a checkpoint that is not quantized, under BITMILL_QUANTIZE."""

    def _sglang_method(self, layer: Module, prefix: str) -> Any:
        return UnquantizedLinearMethod() if isinstance(layer, LinearBase) else None

    def get_scaled_act_names(self) -> list[str]:
        return []


_FAMILIES = {
    **dict.fromkeys(("gptq", "gptq_marlin"), _Gptq),
    **dict.fromkeys(("awq", "awq_marlin"), _Awq),
    "compressed-tensors": _CompressedTensors,
    "fp8": _Fp8,
    **dict.fromkeys(("modelopt", "modelopt_fp8", "modelopt_fp4"), _ModelOpt),
    "modelopt_mixed": _ModelOptMixed,
    "mxfp4": _Mxfp4,
}


def extend_configs(configs: dict[str, type]) -> None:
    """SGLang's class for a name depends on the device, so ours are derived from whichever it has chosen."""
    for name in _FAMILIES.keys() & configs.keys():
        configs[name] = type(configs[name].__name__, (_FAMILIES[name], configs[name]), {"__module__": __name__})
    configs.setdefault("gptq", _GptqWithoutKernels)
