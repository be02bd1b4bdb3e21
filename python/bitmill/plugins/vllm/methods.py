"""vLLM's interfaces for linear layers and experts, and the settings of vLLM under which bitmill takes neither."""

import re
from contextlib import nullcontext
from contextvars import ContextVar
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from vllm import envs
from vllm.config import get_current_vllm_config
from vllm.model_executor.layers.fused_moe import FusedMoEMethodBase, RoutedExperts
from vllm.model_executor.layers.linear import LinearBase, LinearMethodBase, UnquantizedLinearMethod
from vllm.model_executor.layers.vocab_parallel_embedding import ParallelLMHead, UnquantizedEmbeddingMethod
from vllm.model_executor.model_loader.reload.layerwise import initialize_online_processing

from bitmill._codes import cdiv
from bitmill.checkpoints.schemes import Scheme
from bitmill.plugins.experts import ACTIVATIONS, GPT_OSS_GROUP, Block, Experts
from bitmill.plugins.linear import Linear
from bitmill.plugins.recipes import dense_recipe, recipe_for
from bitmill.plugins.report import decline
from bitmill.plugins.schemes import Declined, check_layer, check_rounding
from bitmill.plugins.tables import Shard

# The others bring tensors in the form of vLLM's own kernels.
_CHECKPOINT_LOADERS = (
    *("auto", "hf", "safetensors", "pt", "npcache", "mistral", "dummy"),
    *("fastsafetensors", "instanttensor", "runai_streamer"),
)
# These multiply by their layers' weights themselves, and ours are empty once they are packed.
_MODELS_THAT_READ = re.compile(
    r"\.(alice_ai|beam|deepseek_v4|dots3|ergo|glm5next|hrm_text|hy_v4|inkling|kimi_k3|minimax_m3|muse_spark"
    r"|nemotron_shortcut|zaya|\w*(dflash|dspark|dspine|xpress))"
)
_GPT_OSS_LIMIT = 7.0
built_model = ContextVar("built_model", default="")  # the module of its class


def check_engine(name: str, scheme: Scheme | None, dtype: torch.dtype) -> Scheme | None:
    """As `check_layer`."""
    config = get_current_vllm_config()
    if (load_format := config.load_config.load_format) not in _CHECKPOINT_LOADERS:
        raise Declined(f"the load format is {load_format}")
    if _MODELS_THAT_READ.search(built_model.get()):
        raise Declined("the model reads its weights itself")
    offload = config.offload_config
    if offload.uva.cpu_offload_gb or offload.prefetch.offload_group_size:
        raise Declined("weights are offloaded")
    return check_layer(name, scheme, dtype, torch.device(config.device_config.device))


def method_for(layer: Module, prefix: str, scheme: Scheme | None) -> Any:
    """With no scheme, the layer is dense and is rounded."""
    dtype = getattr(layer, "params_dtype", torch.get_default_dtype())
    scheme = check_engine(prefix, scheme, dtype)
    if isinstance(layer, RoutedExperts):
        return ExpertsMethod(layer.moe_config, _experts(layer, partial(recipe_for, scheme, dtype), scheme))
    if scheme is None:
        check_rounding(prefix)
    if scheme is None and type(layer).forward.__module__ != LinearMethodBase.__module__:
        raise Declined(f"{type(layer).__name__} may read its dense weight")
    is_linear = isinstance(layer, LinearBase)
    if prefix.endswith(".in_proj") or (is_linear and getattr(layer, "padding_size", 0) > 0):
        raise Declined("the model loads it in a way of its own")
    if is_linear and getattr(type(layer), "weight_loader", LinearBase).__module__ != LinearBase.__module__:
        raise Declined(f"{type(layer).__name__} loads it in a way of its own")
    if isinstance(layer, ParallelLMHead) and layer.num_embeddings_padded != layer.org_vocab_size:
        raise Declined("its vocabulary is padded")
    shard = shard_of(layer)
    return LinearMethod(Linear(recipe_for(scheme, dtype, shard), shard, invariant=envs.VLLM_BATCH_INVARIANT))


def shard_of(layer: Module) -> Shard:
    k = getattr(layer, "input_size_per_partition", layer.input_size)
    return Shard(tuple(layer.output_partition_sizes), k, layer.output_size, layer.input_size)


def take_dense(name: str, layer: Module, format: str) -> None:
    """Takes over a layer that vLLM has built for its own dense method. Any other layer stays as it is."""
    if type(layer.quant_method) in (UnquantizedLinearMethod, UnquantizedEmbeddingMethod):
        try:
            check_engine(name, None, layer.weight.dtype)
        except Declined as reason:
            decline(layer, reason)
        else:
            linear = Linear(
                dense_recipe(format, layer.weight.dtype), shard_of(layer), invariant=envs.VLLM_BATCH_INVARIANT
            )
            layer.quant_method = LinearMethod(linear, has_weights=True)


def _create(method: Any, layer: Module, create: Any) -> None:
    """A dense layer exists only from when its tensors arrive until it is rounded, so the model need not fit."""
    with torch.device("meta") if method.uses_meta_device else nullcontext():
        create()
    if method.uses_meta_device:
        initialize_online_processing(layer)


class LinearMethod(LinearMethodBase):  # type: ignore[misc]
    def __init__(self, linear: Linear, *, has_weights: bool = False) -> None:
        """With `has_weights`, it takes over a dense layer that vLLM has built."""
        self.bitmill = linear
        self.uses_meta_device = linear.rounds and not has_weights

    def create_weights(self, layer: Module, *_: Any, **__: Any) -> None:
        layer.input_size_per_partition = self.bitmill.slot.shard.k  # latent attention reads it
        _create(self, layer, partial(self.bitmill.create_weights, layer))

    def process_weights_after_loading(self, layer: Module) -> None:
        self.bitmill.pack(layer)

    def apply(self, layer: Module, x: Tensor, bias: Tensor | None = None) -> Tensor:
        return self.bitmill.apply(layer, x, bias)

    def tie_weights(self, layer: Module, embed_tokens: Module) -> Module:
        """A config may call a head quantized that the checkpoint does not store."""
        layer._parameters.clear()
        layer.quant_method, layer.weight, layer.bias = embed_tokens.quant_method, embed_tokens.weight, None
        return layer


def _experts(layer: Module, recipe_of: Any, scheme: Scheme | None) -> Experts:
    config, parallel = layer.moe_config, layer.moe_config.moe_parallel_config
    kind = type(layer).__name__
    is_gpt_oss = kind == "GptOssRoutedExperts" and layer.quant_config.get_name() == "gpt_oss_mxfp4"
    if not is_gpt_oss and kind not in ("RoutedExperts", "TransformersRoutedExperts"):
        raise Declined(f"{kind} loads them in a way of its own")
    if config.is_lora_enabled:
        raise Declined("LoRA adapters may apply to them")
    if parallel.use_all2all_kernels and parallel.all2all_backend != "allgather_reducescatter":
        raise Declined(f"the all-to-all back end is {parallel.all2all_backend}")
    if config.tp_shard_with_padding or config.intermediate_pad:
        raise Declined("the model pads them")
    name, inner = config.activation.value, config.intermediate_size_per_partition
    activation, limit = ACTIVATIONS.get(name.removesuffix("_no_mul")), config.swiglu_limit
    if is_gpt_oss:
        activation, limit, inner = "gpt_oss", _GPT_OSS_LIMIT, cdiv(inner, GPT_OSS_GROUP) * GPT_OSS_GROUP
    elif activation is None or config.swiglu_alpha or config.swiglu_beta or config.qat_activation_key:
        raise Declined(f"bitmill lacks their activation, {name}")
    block = Block(
        count=config.num_local_experts,
        whole_count=config.num_experts,
        top_k=config.experts_per_token,
        hidden_size=config.hidden_dim,
        inner_size=inner,
        whole_inner_size=config.intermediate_size,
        ranks=parallel.tp_size,
        activation=activation,
        limit=limit,
        has_gate=config.is_act_and_mul,
        is_interleaved=is_gpt_oss,
        has_bias=config.has_bias,
        weights_on_input=layer.apply_router_weight_on_input,
    )
    return Experts(block, recipe_of, invariant=envs.VLLM_BATCH_INVARIANT)


class ExpertsMethod(FusedMoEMethodBase):  # type: ignore[misc]
    supports_eplb = True

    def __init__(self, moe: Any, experts: Experts) -> None:
        super().__init__(moe)
        self.bitmill = experts
        self.uses_meta_device = experts.rounds
        self.weight_dtype = experts.up.recipe.format  # gpt-oss's loader asks

    def maybe_roundup_sizes(self, hidden_size: int, *_: Any, **__: Any) -> tuple[int, int]:
        return hidden_size, self.bitmill.block.inner_size

    def create_weights(self, layer: Module, *_: Any, params_dtype: torch.dtype, **__: Any) -> None:
        _create(self, layer, partial(self.bitmill.create_weights, layer, params_dtype))

    def process_weights_after_loading(self, layer: Module) -> None:
        self.bitmill.pack(layer)

    def get_fused_moe_quant_config(self, layer: Module) -> None:
        return None

    def apply(self, layer: Module, x: Tensor, topk_weights: Tensor, topk_ids: Tensor, *_: Any, **__: Any) -> Tensor:
        return self.bitmill.mix(layer, x, (topk_ids, topk_weights), layer.expert_map)
