"""Runs a batch that only decodes on `bitmill.attention`, with vLLM's own cache and tables.

vLLM traces a model once for all batches. So such a batch passes the compiled model by, which its fused layers no longer
need, and every other batch runs as it would without this module.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from vllm.config import CUDAGraphMode
from vllm.forward_context import get_forward_context, is_forward_context_available
from vllm.model_executor.layers.attention import Attention
from vllm.platforms import current_platform

import bitmill

MOST_SEQUENCES = 64  # with more, FlashAttention 3 is as fast, and it shares out unequal lengths better
_HEAD_SIZES = 64, 128, 256
_PLAIN_ROPES = "RotaryEmbedding", "Llama3RotaryEmbedding", "YaRNScalingRotaryEmbedding"
_FP8_CACHES = "fp8", "fp8_e4m3"


def _is_plain(module: Module, config: Any) -> bool:
    """Whether the module is an optional norm, RoPE and causal attention over a cache whose layout bitmill knows."""
    layer, rope = module.attn, getattr(module, "rotary_emb", None)
    return (
        type(layer) is Attention
        and type(layer.impl).__name__ == "FlashAttentionImpl"
        and layer.attn_type == "decoder"
        and layer.head_size == layer.head_size_v in _HEAD_SIZES
        and layer.kv_sharing_target_layer_name is None
        and layer.impl.alibi_slopes is None
        and not layer.impl.batch_invariant_enabled
        and (layer.kv_cache_torch_dtype == config.model_config.dtype or layer.kv_cache_dtype in _FP8_CACHES)
        and (rope is None or (type(rope).__name__ in _PLAIN_ROPES and rope.rotary_dim % 4 == 0))
        and not getattr(module, "do_llama_4_scaling", False)
    )


@dataclass(frozen=True, eq=False)
class DecodeAttention:
    """Stands in for an attention module, from its joined q, k and v to its heads."""

    module: Module
    config: Any
    is_first: bool

    def takes_batch(self) -> bool:
        if torch.compiler.is_compiling() or not is_forward_context_available():
            return False
        context, layer = get_forward_context(), self.module.attn
        if not isinstance(context.attn_metadata, dict) or context.cudagraph_runtime_mode == CUDAGraphMode.PIECEWISE:
            return False
        # Whole graphs of mixed batches are captured on one token of each sequence, and replayed on any.
        if self.config.compilation_config.cudagraph_mode.mixed_mode() == CUDAGraphMode.FULL:
            return False
        batch, slots = context.attn_metadata[layer.layer_name], context.slot_mapping.get(layer.layer_name)
        return bool(
            batch.max_query_len == 1
            and batch.causal is True
            and slots is not None
            and len(batch.seq_lens) == len(slots) <= MOST_SEQUENCES
            and layer._k_scale.numel() == layer._v_scale.numel() == 1
        )

    def rope_at(self, positions: Tensor) -> bitmill.Rope:
        rope = self.module.rotary_emb
        cos, sin = rope.cos_sin_cache.chunk(2, -1)
        return bitmill.Rope(cos, sin, positions, interleaved=not rope.is_neox_style)

    def __call__(self, qkv: Tensor, rope: bitmill.Rope) -> Tensor:
        context, module, layer = get_forward_context(), self.module, self.module.attn
        batch, is_fp8 = context.attn_metadata[layer.layer_name], layer.kv_cache_dtype in _FP8_CACHES
        pages = layer.kv_cache.view(torch.float8_e4m3fn) if is_fp8 else layer.kv_cache
        keys, values = pages.transpose(1, 2).split(layer.head_size, -1)
        scales = (layer._k_scale.view(1), layer._v_scale.view(1)) if is_fp8 else (None, None)
        has_norm = getattr(module, "qk_norm", hasattr(module, "q_norm"))
        return bitmill.attention(
            qkv,
            bitmill.Cache(keys, values, batch.block_table[: len(qkv)], *scales),
            batch.seq_lens,
            rope=rope,
            norm=(module.q_norm.weight, module.k_norm.weight, module.q_norm.variance_epsilon) if has_norm else None,
            scale=layer.impl.scale,
            soft_cap=layer.impl.logits_soft_cap or None,
            sinks=layer.impl.sinks,
            window=layer.impl.sliding_window[0] + 1 or None,
            slots=context.slot_mapping[layer.layer_name],
            reads_early=torch.cuda.is_current_stream_capturing(),  # vLLM writes its tables before a graph begins
        )


def take_attention(model: Module, modules: list[Module], config: Any) -> list[DecodeAttention]:
    """`modules` has the attention of each fused layer. They are all taken, or none is."""
    is_whole = len(modules) == sum(isinstance(each, Attention) for each in model.modules()) > 0
    # A draft's steps and a connector's copies of the cache hang on vLLM's own calls.
    is_alone = config.speculative_config is None and config.kv_transfer_config is None
    is_measured = current_platform.is_cuda() and current_platform.is_device_capability_family(90)
    if not (is_whole and is_alone and is_measured and all(_is_plain(each, config) for each in modules)):
        return []
    taken = [DecodeAttention(each, config, each is modules[0]) for each in modules]

    def skip_compiled(*_: Any) -> None:
        if all(each.takes_batch() for each in taken):
            get_forward_context().skip_compiled = True

    model.register_forward_pre_hook(skip_compiled)
    return taken
