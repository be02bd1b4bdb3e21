"""SGLang's interfaces for linear layers and experts."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import product
from typing import Any

import torch
from sglang.srt.distributed.utils import get_group_rank_size
from sglang.srt.layers import linear as layers
from sglang.srt.layers.moe.fused_moe_triton import FusedMoE
from sglang.srt.layers.moe.token_dispatcher import StandardCombineInput
from sglang.srt.layers.quantization.base_config import FusedMoEMethodBase, LinearMethodBase
from sglang.srt.layers.quantization.unquant import UnquantizedEmbeddingMethod, UnquantizedLinearMethod
from sglang.srt.layers.vocab_parallel_embedding import ParallelLMHead
from sglang.srt.utils import is_cuda
from torch import Tensor
from torch.nn import Module, Parameter

from bitmill._codes import cdiv
from bitmill.checkpoints.schemes import Scheme
from bitmill.plugins.experts import ACTIVATIONS, GPT_OSS_GROUP, Block, Experts
from bitmill.plugins.linear import Linear
from bitmill.plugins.recipes import Recipe, dense_recipe, recipe_for
from bitmill.plugins.report import decline
from bitmill.plugins.schemes import Declined, check_rounding
from bitmill.plugins.sglang.limits import check_engine, check_experts, check_head, is_invariant
from bitmill.plugins.sglang.loading import Arrivals
from bitmill.plugins.slots import Slot
from bitmill.plugins.tables import Shard

# A subclass may load or multiply in a way of its own.
_LINEAR_LAYERS = (
    *(layers.ColumnParallelLinear, layers.MergedColumnParallelLinear, layers.QKVParallelLinear),
    *(layers.RowParallelLinear, layers.ReplicatedLinear, ParallelLMHead),
)
_GPT_OSS_ALPHA = 1.702
DENSE_METHODS = UnquantizedLinearMethod, UnquantizedEmbeddingMethod


def method_for(layer: Module, prefix: str, scheme: Scheme | None, config: Any) -> Any:
    """With no scheme, the layer is dense and is rounded."""
    dtype = getattr(layer, "params_dtype", torch.get_default_dtype())
    scheme = check_engine(prefix, scheme, dtype)
    if type(layer) is FusedMoE:
        return ExpertsMethod(
            _experts(layer, partial(recipe_for, scheme, dtype), is_gpt_oss=config.get_name() == "mxfp4")
        )
    if type(layer) not in _LINEAR_LAYERS or getattr(layer, "use_presharded_weights", False):
        raise Declined(f"{type(layer).__name__} loads it in a way of its own")
    if scheme is None:
        check_rounding(prefix)
    shard = _shard_of(layer)
    return LinearMethod(prefix, Linear(recipe_for(scheme, dtype, shard), shard, invariant=is_invariant()))


def _shard_of(layer: Module) -> Shard:
    """SGLang asks for a method before it has worked out the rank's sizes."""
    if isinstance(layer, ParallelLMHead):
        check_head(layer)
        n, k = layer.num_embeddings_padded, layer.embedding_dim
        return Shard((n // layer.tp_size,), k, n, k)
    n, k, ranks = layer.output_size, layer.input_size, get_group_rank_size(layer.tp_group)[1]
    if isinstance(layer, layers.RowParallelLinear):
        return Shard((n,), k // ranks, n, k)
    return Shard(tuple(rows // ranks for rows in getattr(layer, "output_sizes", [n])), k, n, k)


def take_dense(name: str, layer: Module, format: str) -> None:
    """Takes over a layer that SGLang has built for its own dense method. Any other layer stays as it is."""
    if type(layer.quant_method) not in DENSE_METHODS:
        return
    try:
        check_engine(name, None, layer.weight.dtype)
        linear = Linear(dense_recipe(format, layer.weight.dtype), _shard_of(layer), invariant=is_invariant())
    except Declined as reason:
        decline(layer, reason)
        return
    with layer.weight.device:
        del layer.weight
        layer.quant_method = LinearMethod(name, linear)
        layer.quant_method.create_weights(layer)


def _accept_renamed_scales(layer: Module, slot: Slot) -> None:
    """SGLang's Llama calls every weight_scale_inv a weight_scale, and passes over a name that the layer lacks."""
    if "weight_scale_inv" in slot.recipe.tables:
        scales, layer.weight_scale = layer.weight_scale_inv, Parameter(torch.empty(0), requires_grad=False)
        layer.weight_scale.weight_loader = lambda _, *args, **kwargs: scales.weight_loader(scales, *args, **kwargs)


class LinearMethod(LinearMethodBase):  # type: ignore[misc]
    def __init__(self, name: str, linear: Linear) -> None:
        self.name, self.bitmill = name, linear

    def create_weights(self, layer: Module, *_: Any, **__: Any) -> None:
        slot = self.bitmill.slot
        layer.prefix, layer.tp_rank = self.name, get_group_rank_size(layer.tp_group)[0]
        self.bitmill.create_weights(layer)
        self.arrivals = Arrivals(layer, [slot], self.bitmill.pack, _named_part)
        self.arrivals.watch(
            slot, "qkv" if isinstance(layer, layers.QKVParallelLinear) else range(len(slot.shard.parts))
        )
        _accept_renamed_scales(layer, slot)

    def process_weights_after_loading(self, layer: Module) -> None:
        self.arrivals.finish()

    def apply(self, layer: Module, x: Tensor, bias: Tensor | None = None) -> Tensor:
        return self.bitmill.apply(layer, x, bias)

    def apply_into(self, layer: Module, x: Tensor, out: Tensor, bias: Tensor | None = None) -> Tensor:
        return out.copy_(self.apply(layer, x, bias))


def _named_part(_: Parameter, loaded_shard_id: Hashable = None) -> Iterable[Hashable] | None:
    return None if loaded_shard_id is None else [loaded_shard_id]


def _experts(layer: Module, recipe_of: Callable[[Shard], Recipe], *, is_gpt_oss: bool) -> Experts:
    check_experts()
    config, ranks = layer.moe_runner_config, layer.moe_tp_size
    inner = layer.intermediate_size_per_partition
    whole_inner, activation, limit = inner * ranks, ACTIVATIONS.get(config.activation), None
    if layer.use_presharded_weights or layer.with_bias != is_gpt_oss:
        raise Declined("the model loads them in a way of its own")
    if config.no_combine or config.no_combine_rows:
        raise Declined("the model adds up their results itself")
    if is_gpt_oss and config.gemm1_alpha == _GPT_OSS_ALPHA:
        activation, limit, inner = "gpt_oss", config.gemm1_clamp_limit, cdiv(inner, GPT_OSS_GROUP) * GPT_OSS_GROUP
    elif (
        activation is None or config.gemm1_alpha or config.gemm1_beta or config.gemm1_clamp_limit or config.swiglu_limit
    ):
        raise Declined(f"bitmill lacks their form of {config.activation}")
    block = Block(
        count=layer.num_local_experts,
        whole_count=layer.num_experts,
        top_k=layer.top_k,
        hidden_size=layer.hidden_size_unpadded,
        inner_size=inner,
        whole_inner_size=whole_inner,
        ranks=ranks,
        activation=activation,
        limit=limit,
        has_gate=config.is_gated,
        is_interleaved=is_gpt_oss,
        has_bias=is_gpt_oss,
        weights_on_input=config.apply_router_weight_on_input,
    )
    experts = Experts(block, recipe_of, invariant=is_invariant())
    if config.routed_scaling_factor is not None and is_cuda():  # on a CPU, the model multiplies by it
        experts.options["routed_scale"] = config.routed_scaling_factor
    return experts


class ExpertsMethod(FusedMoEMethodBase):  # type: ignore[misc]
    def __init__(self, experts: Experts) -> None:
        self.bitmill = experts

    def create_weights(self, layer: Module, *_: Any, params_dtype: torch.dtype, **__: Any) -> None:
        experts, block = self.bitmill, self.bitmill.block
        experts.create_weights(layer, params_dtype)
        self.arrivals = Arrivals(layer, [experts.up, experts.down], experts.pack, partial(_named_experts, layer))
        for slot, parts in ((experts.up, ("w1", "w3")[: 1 + block.has_gate]), (experts.down, ("w2",))):
            self.arrivals.watch(slot, product(range(block.count), parts))
            # SGLang loads only gpt-oss's biases, and under another name.
            if (bias := layer._parameters.pop(f"{slot.prefix}bias", None)) is not None:
                vars(layer)[f"{slot.prefix}bias"] = bias
                if block.has_bias:
                    layer.register_parameter(f"{slot.prefix}weight_bias", bias)

    def create_moe_runner(self, layer: Module, moe_runner_config: Any) -> None:
        """With no runner, SGLang hands `apply` each token's weights and the ids of this rank's experts, or -1."""

    def process_weights_after_loading(self, layer: Module) -> None:
        self.arrivals.finish()

    def apply(self, layer: Module, dispatch_output: Any) -> Any:
        chosen = dispatch_output.topk_output
        routing = chosen.topk_ids, chosen.topk_weights
        return StandardCombineInput(self.bitmill.mix(layer, dispatch_output.hidden_states, routing))


def _named_experts(
    layer: Module, param: Parameter, weight_name: str, shard_id: str | None, expert_id: int | None
) -> Iterable[Hashable] | None:
    return None if expert_id is None else product(layer._weight_loader_expert_ids(param, expert_id), [shard_id])
