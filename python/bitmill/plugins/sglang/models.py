"""Finishes a model that SGLang has built and not yet loaded: what its config did not see, its fusions and the log."""

import logging

from sglang.srt.layers.linear import LinearBase
from sglang.srt.layers.moe.fused_moe_triton import FusedMoE
from sglang.srt.layers.quantization.unquant import UnquantizedFusedMoEMethod
from sglang.srt.layers.vocab_parallel_embedding import ParallelLMHead
from torch.nn import Module

from bitmill.plugins.report import decline, summary
from bitmill.plugins.sglang.blocks import fuse, round_attention
from bitmill.plugins.sglang.methods import DENSE_METHODS, take_dense
from bitmill.plugins.switches import rounding_format

_logger = logging.getLogger("sglang.bitmill")


def prepare(model: Module) -> None:
    names = {module: name for name, module in model.named_modules()}
    layers = [(name, each) for each, name in names.items() if isinstance(each, LinearBase | FusedMoE | ParallelLMHead)]
    for name, layer in layers:
        is_dense = isinstance(layer.quant_method, (*DENSE_METHODS, UnquantizedFusedMoEMethod))
        if not (is_dense or hasattr(layer, "bitmill_declined")):
            decline(layer, "the plug-in does not read this kind of checkpoint")
        if isinstance(layer, ParallelLMHead) and (format := rounding_format()):
            take_dense(name, layer, format)
    round_attention(names)
    _logger.info("%s", summary("SGLang", layers, *fuse(names)))
