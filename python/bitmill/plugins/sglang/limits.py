"""The settings, models and layers of SGLang that bitmill leaves alone, and why.

Most of them read or write a layer's parameters without its method, and ours are empty once they are packed.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import torch
from sglang.srt.beam_search.trie_config import get_beam_trie_config
from sglang.srt.layers.moe.utils import get_moe_a2a_backend
from sglang.srt.model_loader.utils import get_model_architecture
from sglang.srt.runtime_context import get_device, get_exec, get_lora, get_model, get_parallel, get_spec
from torch.nn import Module

from bitmill.checkpoints.schemes import Scheme
from bitmill.plugins.schemes import Declined, check_layer

# The others bring tensors in the form of SGLang's own kernels, or pack them in an order of their own.
_CHECKPOINT_LOADERS = (
    *("auto", "safetensors", "pt", "npcache", "mistral", "dummy"),
    *("fastsafetensors", "instanttensor", "runai_streamer"),
)
_MODELS_THAT_READ = re.compile(
    r"\.(deepseek|torch_native_llama|dbrx|xverse_moe|afmoe|bailing_moe_v3|mllama4|llama4\w*|hrm_text|ergo\w*"
    r"|(deepseek_v4|dots3|ernie55|hunyuan_v4|inkling|kimi_k3|kimi_linear|longcat_flash|muse_spark)[\w.]*)$"
)
_LAYERS_THAT_ARE_READ = {
    r"\.(kv_b_proj|q_b_proj|q_a_proj|kv_a_proj_with_mqa|fused_qkv_a_proj_with_mqa)$|\.indexer\.": (
        "latent attention reads its weight"
    ),
    r"\.shared_experts\.": "SGLang chooses the shared experts' inputs by their weights",
    r"(conv1d|\.in_proj\w*)$": "linear attention loads it in a way of its own",
}
_DRAFTS_THAT_CALL = ("EAGLE", "EAGLE3", "STANDALONE")  # the others multiply by slices of the draft's weights


@dataclass(frozen=True)
class Served:
    """The model that is being built."""

    config: Any  # SGLang's ModelConfig
    obstacle: str  # to taking any of its layers


_served: ContextVar[Served | None] = ContextVar("served", default=None)


@contextmanager
def building(model_config: Any, load_config: Any) -> Iterator[Served]:
    served = Served(model_config, _obstacle(model_config, load_config))
    token = _served.set(served)
    try:
        yield served
    finally:
        _served.reset(token)


def _first(reasons: dict[str, Any]) -> str:
    return next((reason for reason, holds in reasons.items() if holds), "")


def _obstacle(model_config: Any, load_config: Any) -> str:
    run, parallel, model = get_exec(), get_parallel(), get_model()
    load_format = getattr(load_config.load_format, "value", load_config.load_format)
    is_odd_draft = model_config.is_draft_model and get_spec().speculative_algorithm not in _DRAFTS_THAT_CALL
    architecture = get_model_architecture(model_config)[0]
    return _first(
        {
            f"the load format is {load_format}": load_format not in _CHECKPOINT_LOADERS,
            "the model reads its weights itself": is_odd_draft or _MODELS_THAT_READ.search(architecture.__module__),
            "SGLang pads the model's sizes": _is_padded(model_config),
            "weights are offloaded": run.offload.cpu_offload_gb or run.offload.offload_group_size > 0,
            "--weight-cache-mode is on": model.weight_cache_mode != "off",
            "graphs are captured before the weights load": model.startup_weight_load_mode != "serial",
            "--cuda-graph-persistence is on": run.graph.cuda_graph_persistence,
            "--rl-on-policy-target asks for a trainer's own rounding": run.deterministic.rl_on_policy_target,
            "--enable-layernorm-sp is on": parallel.enable_layernorm_sp,
            "--enable-cp-decode-attn-tp is on": parallel.enable_cp_decode_attn_tp,
            "ranks fetch each other's weights": any(
                (size or 1) > 1
                for size in (parallel.dwdp_size, parallel.dense_dwdp_size, parallel.shared_experts_dwdp_size)
            ),
        }
    )


def _is_padded(model_config: Any) -> bool:
    """SGLang does that on a CPU. Only gpt-oss's loader of experts fills the padding in by itself."""
    config, sizes = model_config.hf_text_config, ["num_attention_heads"]
    if model_config.quantization != "mxfp4":
        sizes += ["intermediate_size", "moe_intermediate_size", "shared_expert_intermediate_size"]
    return any(getattr(config, f"original_{name}", None) not in (None, getattr(config, name, None)) for name in sizes)


def _model() -> Served:
    if (served := _served.get()) is None:
        raise Declined("no loader of SGLang's builds it")
    return served


def _refuse(reasons: dict[str, Any]) -> None:
    if reason := _first(reasons):
        raise Declined(reason)


def check_engine(name: str, scheme: Scheme | None, dtype: torch.dtype) -> Scheme | None:
    """As `check_layer`."""
    if obstacle := _model().obstacle:
        raise Declined(obstacle)
    _refuse({reason: re.search(pattern, name) for pattern, reason in _LAYERS_THAT_ARE_READ.items()})
    return check_layer(name, scheme, dtype, torch.device(get_device().device))


def check_head(head: Module) -> None:
    config = _model().config
    _refuse(
        {
            "it is tied to the embeddings": any(
                getattr(each, "tie_word_embeddings", False) for each in (config.hf_config, config.hf_text_config)
            ),
            "beam search reads its weight": get_beam_trie_config(config) is not None,
            "its vocabulary is padded": head.num_embeddings_padded != head.org_vocab_size,
            "the draft model shares it": get_spec().speculative_algorithm not in (None, "NGRAM"),
            "LoRA adapters may apply to it": has_adapters(),
            "--enable-fp32-lm-head is on": get_exec().features.enable_fp32_lm_head,
        }
    )


def check_experts() -> None:
    moe, backend = get_exec().moe, get_moe_a2a_backend()
    _refuse(
        {
            "LoRA adapters may apply to them": has_adapters(),
            f"the all-to-all back end is {backend.value}": not backend.is_none(),
            "some of them stay on the host": moe.kt_weight_path or moe.enable_paged_experts,
            "--elastic-ep-backend is on": moe.elastic_ep_backend,
        }
    )


def has_adapters() -> bool:
    return bool(get_lora().enable_lora or get_lora().lora_paths)


def routes_plainly() -> bool:
    """Whether SGLang does nothing with a router's choices but hand them to the experts."""
    run, moe = get_exec(), get_exec().moe
    moves = moe.enable_eplb or moe.ep_num_redundant_experts or moe.init_expert_location != "trivial"
    watches = moe.expert_distribution_recorder_mode or run.features.enable_return_routed_experts
    return not (moves or watches or moe.ep_dispatch_algorithm)


def is_invariant() -> bool:
    return bool(get_exec().deterministic.enable_deterministic_inference)
