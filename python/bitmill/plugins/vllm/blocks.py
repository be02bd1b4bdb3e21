"""The blocks of vLLM's models whose `forward` bitmill knows, and the fused ones that replace them.

Classes go by their exact names, since a subclass may compute something else.
"""

from collections import Counter
from itertools import zip_longest
from types import MethodType
from typing import Any

from torch import Tensor
from torch.nn import Module
from vllm.distributed import tensor_model_parallel_all_reduce
from vllm.model_executor.layers.activation import GeluAndMul, SiluAndMul

from bitmill.decoding import Rope
from bitmill.gating import GateActivation
from bitmill.plugins.fusion import Decoder, Mixer, fuse_gate, ours
from bitmill.plugins.recipes import DENSE_FORMATS
from bitmill.plugins.report import ATTENTION, GATES, NORMS, ROUTERS
from bitmill.plugins.vllm.attention import DecodeAttention, take_attention
from bitmill.plugins.vllm.methods import take_dense
from bitmill.routers import Rule

_OWN, _TRANSFORMERS = "vllm.model_executor.models.", "transformers.models."
_MLPS = {
    *("llama.LlamaMLP", "mistral.MistralMLP", "qwen3.Qwen3MLP", "qwen3_moe.Qwen3MoeMLP"),
    *("gemma2.Gemma2MLP", "gemma3.Gemma3MLP", "gemma4.Gemma4MLP"),
    *("llama.modeling_llama.LlamaMLP", "gemma.modeling_gemma.GemmaMLP"),
    *("qwen2.modeling_qwen2.Qwen2MLP", "qwen2_moe.modeling_qwen2_moe.Qwen2MoeMLP"),
}
_MIXTURES = {"qwen3_moe.Qwen3MoeSparseMoeBlock": "gate", "mixtral.MixtralMoE": "gate", "gpt_oss.MLPBlock": "router"}
# The models whose loop over the layers takes a residual of None, with the names of a layer's attention and MLP.
_MODELS = {
    "llama.LlamaModel": ("llama.LlamaDecoderLayer", "self_attn", "mlp"),
    "mistral.MistralModel": ("mistral.MistralDecoderLayer", "self_attn", "mlp"),
    "mixtral.MixtralModel": ("mixtral.MixtralDecoderLayer", "self_attn", "block_sparse_moe"),
    "qwen3.Qwen3Model": ("qwen3.Qwen3DecoderLayer", "self_attn", "mlp"),
    "qwen3_moe.Qwen3MoeModel": ("qwen3_moe.Qwen3MoeDecoderLayer", "self_attn", "mlp"),
    "gpt_oss.GptOssModel": ("gpt_oss.TransformerBlock", "attn", "mlp"),
    "llama.modeling_llama.LlamaModel": ("llama.modeling_llama.LlamaDecoderLayer", "self_attn", "mlp"),
    "qwen2.modeling_qwen2.Qwen2Model": ("qwen2.modeling_qwen2.Qwen2DecoderLayer", "self_attn", "mlp"),
}


def _kind(module: Module) -> str:
    return f"{type(module).__module__}.{type(module).__name__}".removeprefix(_OWN).removeprefix(_TRANSFORMERS)


def fuse(model: Module, config: Any) -> tuple[Counter[str], str]:
    """How many of each were fused, and why no more were."""
    fused, parallel = Counter[str](), config.parallel_config
    if config.lora_config is not None:
        return fused, "LoRA adapters need each product alone"
    modules = list(model.modules())
    if parallel.tensor_parallel_size * parallel.data_parallel_size * parallel.prefill_context_parallel_size == 1:
        unfused = "" if any(_kind(module) in _MODELS for module in modules) else "bitmill does not know these layers"
    else:
        unfused = "a residual must follow the sum over the ranks"
    fused[ROUTERS] = sum(_fuse_router(module, config) for module in modules if _kind(module) in _MIXTURES)
    stacks = [module for module in modules if _kind(module) in _MODELS and not unfused]
    decoders = [(layer, decoder) for stack in stacks for layer, decoder in _decoders(stack)]
    fused[GATES] = sum(_fuse_gate(module) for module in modules if _kind(module) in _MLPS)
    attentions, reason = take_attention(model, [decoder.attention for _, decoder in decoders], config)
    for (layer, decoder), attention in zip_longest(decoders, attentions):
        _fuse_layer(layer, decoder, attention)
    fused[NORMS], fused[ATTENTION] = len(decoders), len(attentions)
    for stack in stacks:  # the final norm, or the next stage of a pipeline, takes the last residual apart
        next(each for each in reversed(stack.layers) if hasattr(each, "input_layernorm")).bitmill_is_last = True
    return fused, unfused or reason


def _activation(mlp: Module) -> GateActivation | None:
    function = getattr(mlp.act_fn, "act", mlp.act_fn)  # around transformers' models, vLLM wraps it
    if not hasattr(mlp, "gate_up_proj"):
        return None
    if type(function) is GeluAndMul:
        return "gelu_tanh" if function.approximate == "tanh" else "gelu"
    return "silu" if type(function) is SiluAndMul else None


def _fuse_gate(mlp: Module) -> bool:
    return (activation := _activation(mlp)) is not None and fuse_gate(mlp, activation)


def _fuse_router(block: Module, config: Any) -> bool:
    """The fused block passes vLLM's runner by, so that must have nothing to do but route and add up the ranks."""
    runner, router, parallel = block.experts, getattr(block, _MIXTURES[_kind(block)]), config.parallel_config
    experts, format = runner.routed_experts, DENSE_FORMATS.get(config.model_config.dtype)
    is_plain = (
        type(runner.router).__name__ in ("FusedTopKRouter", "CPURouter")
        and runner.shared_experts is None
        and parallel.data_parallel_size == parallel.prefill_context_parallel_size == 1
        and not (parallel.enable_eplb or runner.moe_config.is_sequence_parallel)
        and not config.aux_output_config.enable_return_routed_experts
    )
    if not (is_plain and format and ours(experts)):
        return False
    take_dense(router.prefix, router, format)
    if not ours(router):
        return False
    rule = Rule(experts.top_k, experts.scoring_func, experts.renormalize, 0, 0, 1.0)
    block.bitmill_mixer = Mixer(router, experts, rule.fields())
    block.forward = MethodType(_mix_ranks if parallel.tensor_parallel_size > 1 else _mix, block)
    return True


def _mix(block: Module, x: Tensor) -> Tensor:
    return block.bitmill_mixer(x)


def _mix_ranks(block: Module, x: Tensor) -> Tensor:
    return tensor_model_parallel_all_reduce(block.bitmill_mixer(x, block.experts.expert_map))


def _decoders(stack: Module) -> list[tuple[Module, Decoder]]:
    """The layers that can be fused whole."""
    kind, attention_name, mlp_name = _MODELS[_kind(stack)]
    found = []
    for layer in stack.layers:
        if _kind(layer) != kind or getattr(layer, "ada_rms_norm_t_cond", None) is not None:
            continue
        attention, mlp = getattr(layer, attention_name), getattr(layer, mlp_name)
        mlp = getattr(mlp, "bitmill_mixer", mlp)
        is_known = isinstance(mlp, Mixer) or (_kind(mlp) in _MLPS and _activation(mlp))
        if not (is_known and hasattr(attention, "qkv_proj")):
            continue
        decoder = Decoder(layer.input_layernorm, layer.post_attention_layernorm, attention, mlp)
        if decoder.take_products(lambda linear, format: take_dense(linear.prefix, linear, format)):
            found.append((layer, decoder))
    return found


def _fuse_layer(layer: Module, decoder: Decoder, attention: DecodeAttention | None) -> None:
    decoder.take_projections()
    layer.bitmill_decoder, layer.bitmill_attention, layer.bitmill_is_last = decoder, attention, False
    is_own = type(layer).__module__.startswith(_OWN)
    forward = _gpt_oss_forward if _kind(layer).startswith("gpt_oss") else _forward if is_own else _transformers_forward
    layer.forward = MethodType(forward, layer)


def _forward(layer: Module, positions: Tensor, hidden_states: Tensor, residual: Tensor | None, **_: Any) -> Any:
    """vLLM's layers hand on two terms, which the next norm adds. A fused one hands on their sum, and None."""
    decoder, attention = layer.bitmill_decoder, layer.bitmill_attention
    x = hidden_states if residual is None else hidden_states + residual
    if attention is not None and attention.takes_batch():
        x = decoder.attend(x, lambda qkv: attention(qkv, attention.rope_at(positions)))
    else:
        x = decoder.attend(x, lambda qkv: decoder.attention(positions=positions, hidden_states=qkv))
    return (decoder.feed_forward(x, adds=False), x) if layer.bitmill_is_last else (decoder.feed_forward(x), None)


def _gpt_oss_forward(layer: Module, hidden_states: Tensor, positions: Tensor, residual: Tensor | None) -> Any:
    return _forward(layer, positions, hidden_states, residual)


def _transformers_forward(layer: Module, hidden_states: Tensor, **arguments: Any) -> Tensor:
    decoder, attention = layer.bitmill_decoder, layer.bitmill_attention
    if attention is not None and attention.takes_batch():
        if attention.is_first:
            hidden_states = hidden_states * 1  # `reads_early` needs an ordinary kernel after those of RoPE's angles
        rope = Rope(*(each[0].chunk(2, -1)[0] for each in arguments["position_embeddings"]))  # each has its half twice
        x = decoder.attend(hidden_states, lambda qkv: attention(qkv[0], rope)[None])
    else:
        x = decoder.attend(hidden_states, lambda qkv: decoder.attention(hidden_states=qkv, **arguments)[0])
    return decoder.feed_forward(x)
