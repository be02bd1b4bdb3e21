"""The blocks of SGLang's models whose `forward` bitmill knows, and the fused ones that replace them.

Classes go by their exact names, since a subclass may compute something else.
"""

from collections import Counter
from collections.abc import Callable
from types import MethodType
from typing import Any

from sglang.srt.layers.activation import GeluAndMul, SiluAndMul
from sglang.srt.layers.layer_boundary.residual import batch as residual_batch
from sglang.srt.layers.layer_boundary.residual.add_norm import PLAIN_ADD
from sglang.srt.runtime_context import get_parallel
from torch import Tensor
from torch.nn import Module

from bitmill.gating import GateActivation
from bitmill.plugins.fusion import Decoder, Mixer, fuse_gate, ours
from bitmill.plugins.recipes import DENSE_FORMATS
from bitmill.plugins.report import GATES, NORMS, ROUTERS
from bitmill.plugins.sglang.limits import has_adapters, routes_plainly
from bitmill.plugins.sglang.methods import take_dense
from bitmill.plugins.switches import rounding_format
from bitmill.routers import Rule

_MLPS = {
    *("llama.LlamaMLP", "qwen2.Qwen2MLP", "qwen2_moe.Qwen2MoeMLP"),
    *("gemma.GemmaMLP", "gemma2.Gemma2MLP", "gemma3_causal.Gemma3MLP"),
}
_MIXTURES = {
    "qwen3_moe.Qwen3MoeSparseMoeBlock": "gate",
    "mixtral.MixtralMoE": "gate",
    "gpt_oss.GptOssSparseMoeBlock": "router",
}
# The models that do nothing between their layers, with the class of those and the name of their MLP.
_MODELS = {
    "llama.LlamaModel": ("llama.LlamaDecoderLayer", "mlp"),
    "ministral3.Ministral3Model": ("ministral3.Ministral3DecoderLayer", "mlp"),
    "mixtral.MixtralModel": ("mixtral.MixtralDecoderLayer", "block_sparse_moe"),
    "qwen2.Qwen2Model": ("qwen2.Qwen2DecoderLayer", "mlp"),
    "qwen3.Qwen3Model": ("qwen3.Qwen3DecoderLayer", "mlp"),
    "qwen3_moe.Qwen3MoeModel": ("qwen3_moe.Qwen3MoeDecoderLayer", "mlp"),
    "gpt_oss.GptOssModel": ("gpt_oss.GptOssDecoderLayer", "mlp"),
}


def _kind(module: Module) -> str:
    return f"{type(module).__module__}.{type(module).__name__}".removeprefix("sglang.srt.models.")


def round_attention(names: dict[Module, str]) -> None:
    """gpt-oss does not show its attention to the config."""
    if format := rounding_format():
        for attention in (module for module in names if _kind(module) == "gpt_oss.GptOssAttention"):
            for linear in (attention.qkv_proj, attention.o_proj):
                take_dense(names[linear], linear, format)


def fuse(names: dict[Module, str]) -> tuple[Counter[str], str]:
    """`names` has each module of a model. Gives how many of each were fused, and why no more were."""
    fused = Counter[str]()
    if has_adapters():
        return fused, "LoRA adapters need each product alone"
    if get_parallel().tp_size == 1:
        unfused = "" if any(_kind(module) in _MODELS for module in names) else "bitmill does not know these layers"
    else:
        unfused = "a residual must follow the sum over the ranks"
    blocks = [module for module in names if _kind(module) in _MIXTURES]
    if blocks and not routes_plainly():
        blocks, unfused = [], "SGLang records or remaps the routers' choices"
    fused[ROUTERS] = sum(_fuse_router(block, names) for block in blocks)
    stacks = [module for module in names if _kind(module) in _MODELS and not unfused]
    decoders = [(layer, decoder) for stack in stacks for layer, decoder in _decoders(stack, names)]
    fused[GATES] = sum(_fuse_gate(module) for module in names if _kind(module) in _MLPS)
    for layer, decoder in decoders:
        decoder.take_projections()
        layer.bitmill_decoder, layer.bitmill_hands_on, layer.forward = decoder, False, MethodType(_forward, layer)
    fused[NORMS] = len(decoders)
    for stack in stacks:  # the next stage of a pipeline takes the last residual apart
        stack.layers[stack.end_layer - 1].bitmill_hands_on = not stack.pp_group.is_last_rank
    return fused, unfused


def _activation(mlp: Module) -> GateActivation | None:
    if type(mlp.act_fn) is GeluAndMul:
        return "gelu_tanh" if mlp.act_fn.approximate == "tanh" else "gelu"
    return "silu" if type(mlp.act_fn) is SiluAndMul else None


def _fuse_gate(mlp: Module) -> bool:
    if (activation := _activation(mlp)) is None or not fuse_gate(mlp, activation):
        return False
    if hasattr(mlp, "dual_gemm"):  # SGLang's own fused gate, which has chosen by the method that the layer had at first
        mlp.dual_gemm.mode = None
    return True


def _fuse_router(block: Module, names: dict[Module, str]) -> bool:
    experts, router, choice = block.experts, getattr(block, _MIXTURES[_kind(block)]), block.topk.topk_config
    if ours(experts) is None or (format := DENSE_FORMATS.get(experts.params_dtype)) is None:
        return False
    take_dense(names[router], router, format)
    if ours(router) is None:
        return False
    rule = Rule(choice.top_k, choice.scoring_func, choice.renormalize, 0, 0, 1.0)
    block.bitmill_mixer, block.forward = Mixer(router, experts, rule.fields()), MethodType(_mix, block)
    return True


def _mix(block: Module, hidden_states: Tensor, forward_batch: Any = None) -> Tensor:
    """The decoder layer adds up the ranks."""
    dispatcher = block.experts.dispatcher
    dispatcher.prebuild()
    return block.bitmill_mixer(hidden_states, dispatcher.local_expert_mapping)


def _decoders(stack: Module, names: dict[Module, str]) -> list[tuple[Module, Decoder]]:
    """The layers that can be fused whole."""
    kind, mlp_name = _MODELS[_kind(stack)]
    found = []
    for layer in (each for each in stack.layers if _kind(each) == kind):
        mlp = getattr(layer, mlp_name)
        mlp = getattr(mlp, "bitmill_mixer", mlp)
        if not (isinstance(mlp, Mixer) or (_kind(mlp) in _MLPS and _activation(mlp))):
            continue
        decoder = Decoder(layer.input_layernorm, layer.post_attention_layernorm, layer.self_attn, mlp)
        if decoder.take_products(lambda linear, format: take_dense(names[linear], linear, format)):
            found.append((layer, decoder))
    return found


def _forward(
    layer: Module,
    positions: Tensor,
    hidden_states: Tensor,
    forward_batch: Any,
    capture_output: Callable[[Tensor], None] | None = None,
    captured_last_layer_outputs: Any = None,
) -> Tensor:
    """SGLang keeps the residual in the batch, and lets the next norm add to it. A fused layer leaves nothing to add."""
    decoder = layer.bitmill_decoder
    x = residual_batch.fold(hidden_states, forward_batch)
    if capture_output is not None:  # these two collect a draft model's inputs
        capture_output(x)
    if captured_last_layer_outputs is not None:
        captured_last_layer_outputs.capture(x)
    x = decoder.attend(x, lambda qkv: decoder.attention(positions, qkv, forward_batch))
    stream = residual_batch.stream_of(forward_batch)
    if not layer.bitmill_hands_on:
        return stream.write(decoder.feed_forward(x))
    stream.write(x)
    return stream.record(decoder.feed_forward(x, adds=False), PLAIN_ADD)
