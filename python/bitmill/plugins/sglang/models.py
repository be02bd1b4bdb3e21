"""Finishes a model that SGLang has built and not yet loaded: what its config did not see, its fusions and the log."""

import logging

from sglang.srt.layers.linear import LinearBase
from sglang.srt.layers.moe.fused_moe_triton import FusedMoE
from sglang.srt.layers.quantization.unquant import UnquantizedFusedMoEMethod
from sglang.srt.layers.vocab_parallel_embedding import ParallelLMHead
from torch.nn import Module

from bitmill.plugins.fusion import is_tied
from bitmill.plugins.recipes import DENSE_FORMATS
from bitmill.plugins.report import decline, summary
from bitmill.plugins.sglang.blocks import fuse, round_attention
from bitmill.plugins.sglang.methods import DENSE_METHODS, take_dense
from bitmill.plugins.switches import rounding_format

_logger = logging.getLogger("sglang.bitmill")


def prepare(model: Module) -> None:
    names = {module: name for name, module in model.named_modules()}
    layers = [(name, each) for each, name in names.items() if isinstance(each, LinearBase | FusedMoE | ParallelLMHead)]
    for _, layer in layers:
        is_dense = isinstance(layer.quant_method, (*DENSE_METHODS, UnquantizedFusedMoEMethod))
        if not (is_dense or hasattr(layer, "bitmill_declined")):
            decline(layer, "the plug-in does not read this kind of checkpoint")
    round_attention(names)
    fused, unfused = fuse(names)
    for name, layer in layers:
        if isinstance(layer, ParallelLMHead) and type(layer.quant_method) in DENSE_METHODS:
            _take_head(name, layer, model, is_known=bool(+fused))
    _logger.info("%s", summary("SGLang", layers, fused, unfused))


def _take_head(name: str, head: Module, model: Module, *, is_known: bool) -> None:
    """A head is the largest product of all, so it is taken even where it stays dense, in a model that bitmill knows."""
    if not (format := rounding_format() or (DENSE_FORMATS.get(head.weight.dtype) if is_known else None)):
        return
    if is_tied(head, model):
        decline(head, "it is tied to the embeddings")
    else:
        take_dense(name, head, format)
