"""Runs a batch that only decodes on `bitmill.attention`, with vLLM's own cache and tables.

vLLM traces a model once for all batches. So such a batch passes the compiled model by, which its fused layers no longer
need, and every other batch runs as it would without this module.
"""

import functools
from dataclasses import dataclass
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module
from vllm.config import CUDAGraphMode
from vllm.forward_context import get_forward_context, is_forward_context_available
from vllm.model_executor.layers.attention import Attention
from vllm.platforms import current_platform

import bitmill
from bitmill.decoding import GPU_HEAD_SIZES
from bitmill.plugins.switches import skipped_layers

# Of a batch's sequences and the cache's heads together. With fewer a long sequence leaves SMs idle, and with more
# FlashAttention 3 is as fast, and shares out unequal lengths far better.
_LEAST_HEADS, _MOST_HEADS, _MOST_SEQUENCES = 4, 128, 16
_PLAIN_ROPES = "RotaryEmbedding", "Llama3RotaryEmbedding", "YaRNScalingRotaryEmbedding"
_step = SimpleNamespace(has_prompt=False)


@functools.cache
def _watch_prompts(runner: Any) -> None:
    """vLLM counts a prompt's last token as decoding. But its prefix may end with a key that another sequence writes in
    this very step, and bitmill's one launch does not order that write before the read."""
    gather, execute = runner.gather_batch_req_state, runner.execute_model

    def gather_batch_req_state(self: Any, *arguments: Any) -> Any:
        state, tokens_each = gather(self, *arguments)
        _step.has_prompt = state is not None and state.has_prefill
        return state, None if _step.has_prompt else tokens_each  # None rules the graphs of decoding out

    @functools.wraps(execute)
    def execute_model(*arguments: Any, **options: Any) -> Any:
        try:
            return execute(*arguments, **options)
        finally:  # graphs are captured outside any step, and right after vLLM has warmed up on prompts
            _step.has_prompt = False

    runner.gather_batch_req_state, runner.execute_model = gather_batch_req_state, execute_model


def _shares_graphs(config: Any) -> bool:
    """Whether prompts replay the graphs that are captured on one token of each sequence."""
    return config.compilation_config.cudagraph_mode in (CUDAGraphMode.FULL, CUDAGraphMode.PIECEWISE)


def _is_plain(module: Module, config: Any) -> bool:
    """Whether the module is an optional norm, RoPE and causal attention over a cache whose layout bitmill knows."""
    layer, rope = module.attn, getattr(module, "rotary_emb", None)
    return (
        type(layer) is Attention
        and type(layer.impl).__name__ == "FlashAttentionImpl"
        and layer.attn_type == "decoder"
        and layer.head_size == layer.head_size_v in GPU_HEAD_SIZES
        and layer.kv_sharing_target_layer_name is None
        and layer.impl.alibi_slopes is None
        and not layer.impl.batch_invariant_enabled
        and layer.kv_cache_torch_dtype == config.model_config.dtype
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
        if torch.compiler.is_compiling() or _step.has_prompt or not is_forward_context_available():
            return False
        context, layer = get_forward_context(), self.module.attn
        if not isinstance(context.attn_metadata, dict) or context.cudagraph_runtime_mode == CUDAGraphMode.PIECEWISE:
            return False
        if _shares_graphs(self.config):  # vLLM settles the mode only once the model is built
            return False
        batch, slots = context.attn_metadata[layer.layer_name], context.slot_mapping.get(layer.layer_name)
        return bool(
            batch.max_query_len == 1
            and batch.causal is True
            and slots is not None
            and len(batch.seq_lens) == len(slots) <= _MOST_SEQUENCES
            and _LEAST_HEADS <= len(slots) * layer.num_kv_heads <= _MOST_HEADS
        )

    def rope_at(self, positions: Tensor) -> bitmill.Rope:
        rope = self.module.rotary_emb
        cos, sin = rope.cos_sin_cache.chunk(2, -1)
        return bitmill.Rope(cos, sin, positions, interleaved=not rope.is_neox_style)

    def __call__(self, qkv: Tensor, rope: bitmill.Rope) -> Tensor:
        context, module, layer = get_forward_context(), self.module, self.module.attn
        batch = context.attn_metadata[layer.layer_name]
        keys, values = layer.kv_cache.transpose(1, 2).split(layer.head_size, -1)
        has_norm = getattr(module, "qk_norm", hasattr(module, "q_norm"))
        return bitmill.attention(
            qkv,
            bitmill.Cache(keys, values, batch.block_table[: len(qkv)]),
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


def take_attention(model: Module, modules: list[Module], config: Any) -> tuple[list[DecodeAttention], str]:
    """`modules` has the attention of each fused layer. They are all taken, or else the text says why none is."""
    if not (modules and current_platform.is_cuda() and current_platform.is_device_capability_family(90)):
        return [], "bitmill's attention is measured only on Hopper" if modules else ""
    if len(modules) != sum(isinstance(each, Attention) for each in model.modules()):
        return [], "bitmill's attention needs every layer fused"
    if config.speculative_config is not None or config.kv_transfer_config is not None:
        return [], "a draft's steps and a connector's copies need vLLM's attention"
    if _shares_graphs(config):
        return [], "bitmill's attention needs graphs that only decode"
    if not all(_is_plain(each, config) for each in modules):
        return [], "bitmill's attention stands in only for plain RoPE and FlashAttention on a 16-bit cache"
    if (skipped := skipped_layers()) and any(skipped.search(each.attn.layer_name) for each in modules):
        return [], "BITMILL_SKIP names attention"
    _watch_prompts(import_module("vllm.v1.worker.gpu.model_runner").GPUModelRunner)
    taken = [DecodeAttention(each, config, each is modules[0]) for each in modules]

    def skip_compiled(*_: Any) -> None:
        if all(each.takes_batch() for each in taken):
            get_forward_context().skip_compiled = True

    model.register_forward_pre_hook(skip_compiled)
    return taken, ""
