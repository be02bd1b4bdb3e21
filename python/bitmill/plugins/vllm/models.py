"""Finishes a model that vLLM has built and not yet loaded: its head, its fusions and the line in the log."""

import hashlib
import weakref
from collections import Counter
from typing import Any

from torch.nn import Module
from vllm.config import set_current_vllm_config
from vllm.logger import init_logger
from vllm.model_executor.layers.fused_moe import RoutedExperts
from vllm.model_executor.layers.linear import LinearBase
from vllm.model_executor.layers.vocab_parallel_embedding import ParallelLMHead

import bitmill
from bitmill.plugins.fusion import is_tied, ours
from bitmill.plugins.recipes import DENSE_FORMATS
from bitmill.plugins.report import decline, summary
from bitmill.plugins.switches import rounding_format
from bitmill.plugins.vllm.blocks import fuse
from bitmill.plugins.vllm.methods import take_dense

_logger = init_logger("vllm.bitmill")
_fusions: weakref.WeakKeyDictionary[Module, Counter[str]] = weakref.WeakKeyDictionary()  # of each model


def prepare(model: Module, config: Any, model_config: Any) -> None:
    kinds = LinearBase | RoutedExperts | ParallelLMHead
    layers = [(name, layer) for name, layer in model.named_modules() if isinstance(layer, kinds)]
    with set_current_vllm_config(config):
        _fusions[model], unfused = fuse(model, config)
        format = rounding_format() or (DENSE_FORMATS.get(model_config.dtype) if +_fusions[model] else None)
        for name, layer in layers:
            if format and isinstance(layer, ParallelLMHead) and ours(layer) is None:
                _take_head(name, layer, format, model, config)
    _logger.info("%s", summary("vLLM", layers, _fusions[model], unfused))


def _take_head(name: str, head: Module, format: str, model: Module, config: Any) -> None:
    """A head is the largest product of all, so it is taken even where it stays dense, in a model that bitmill knows."""
    model_config = config.model_config
    if is_tied(head, model) or model_config.word_embeddings_untied_by_checkpoint:
        decline(head, "it is tied to the embeddings")
    elif config.speculative_config or config.lora_config:
        decline(head, "a draft model or an adapter may read its weight")
    elif model_config.runner_type != "generate" or model_config.head_dtype != model_config.dtype:
        decline(head, "vLLM reads its weight")
    else:
        take_dense(name, head, format)


def fingerprint() -> str:
    """Changes with whatever bitmill puts into a traced graph."""
    lines = [bitmill.__version__]
    for model, fused in _fusions.items():
        lines += [str(fused), *(runner.describe() for layer in model.modules() if (runner := ours(layer)))]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
