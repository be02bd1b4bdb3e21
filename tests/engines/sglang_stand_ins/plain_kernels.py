"""Plain torch for the kernels that SGLang calls even when it is told to use torch."""

import torch
from plain_attention import PlainAttention
from sglang.kernels.ops.memory import small_copy, small_field_copy
from sglang.srt.layers import sampler
from sglang.srt.layers.attention import fused_set_kv_buffer
from sglang.srt.layers.attention.attention_registry import ATTENTION_BACKENDS
from sglang.srt.layers.dual_gemm import DualGemm
from sglang.srt.model_executor.runner_backend_utils.breakable_cuda_graph import breakable_cuda_graph
from sglang.srt.models import qwen2_moe


def _add_shared_expert(x, gate, shared, routed):
    routed.add_(torch.sigmoid(x @ gate)[:, None] * shared)


def install():
    ATTENTION_BACKENDS.update(dict.fromkeys(("triton", "torch_native", "intel_amx"), PlainAttention))
    fused_set_kv_buffer.enable_fused_set_kv_buffer = lambda _: False
    sampler.sampler_argmax = lambda logits: logits.argmax(-1)
    DualGemm._select_mode = lambda *_: None
    breakable_cuda_graph._weak_ref_if_tensor = lambda each: each
    small_copy.try_small_copy = small_field_copy.cached_small_field_copy = lambda *_: False
    qwen2_moe.fused_gate_sigmoid_mul_add = _add_shared_expert
