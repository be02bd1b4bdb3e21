"""One generated Llama block, as each library runs it."""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

import bitmill.hf
from peer_arms import FP8_MAX, int4_weight, round_to_fp8

INT4_GROUP = 128


class TorchInt4(torch.nn.Module):  # type: ignore[misc]
    """On the kernel that torchao and gpt-fast use for INT4 weights."""

    def __init__(self, dense: Tensor) -> None:
        super().__init__()
        for name, tensor in int4_weight(INT4_GROUP, dense)[0].items():
            self.register_buffer(name, tensor)

    def forward(self, x: Tensor) -> Tensor:
        multiply = torch._weight_int4pack_mm if x.is_cuda else torch._weight_int4pack_mm_for_cpu
        return multiply(x.flatten(0, -2), self.codes, INT4_GROUP, self.scales_and_zeros).view(*x.shape[:-1], -1)


class TorchFp8(torch.nn.Module):  # type: ignore[misc]
    """W8A8 with a scale for each row and token, and fast accumulation: torch has no weight-only FP8 kernel."""

    def __init__(self, dense: Tensor) -> None:
        super().__init__()
        codes, scales, _ = round_to_fp8(dense, 1, dense.shape[1])
        self.register_buffer("codes", codes)
        self.register_buffer("scales", scales.view(1, -1))

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.flatten(0, -2).float()
        scales = tokens.abs().amax(1, keepdim=True).clamp_min(1e-12) / FP8_MAX
        operands = (tokens / scales).to(self.codes.dtype), self.codes.t(), scales, self.scales
        return torch._scaled_mm(*operands, out_dtype=x.dtype, use_fast_accum=x.is_cuda).view(*x.shape[:-1], -1)


TORCH_LAYERS = {"int4-g128": TorchInt4, "fp8-channel": TorchFp8}


def on_torch(dense_block: Any, format: str) -> Any:
    block = copy.deepcopy(dense_block)
    for half in (block.self_attn, block.mlp):
        for name, layer in list(half.named_children()):
            if isinstance(layer, torch.nn.Linear):
                setattr(half, name, TORCH_LAYERS[format](layer.weight))
    return block


def on_bitmill(folder: Path, format: str, device: str, fuse: bool) -> Any:
    """`folder` has a model of that one block."""
    model = bitmill.hf.from_pretrained(folder, quantize=format, device=device, fuse=fuse, verbose=False)
    if fuse and len(model.bitmill_report.fused) != 2:
        raise RuntimeError(f"the block is not fused: {model.bitmill_report}")
    return model.model.layers[0]


def attend(_module: Any, q: Tensor, keys: Tensor, values: Tensor, *_: Any, **options: Any) -> tuple[Tensor, None]:
    """One new token over a static cache, by two products: on an H100, the fastest that torch has.

    transformers' own repeats the cache for each head of a group when there is a mask, which would swamp the products.
    """
    batch, heads, _tokens, size = q.shape
    scores = (q.reshape(batch, keys.shape[1], -1, size) @ keys.mT).float() * size**-0.5
    visible = (torch.arange(keys.shape[2], device=keys.device) <= options["position_ids"].view(())).view(1, 1, 1, -1)
    attended = scores.masked_fill(~visible, -torch.inf).softmax(-1).to(q.dtype) @ values
    return attended.reshape(batch, 1, heads, size), None


def bytes_of(module: Any) -> int:
    return sum(each.nbytes for each in (*module.parameters(), *module.buffers()))
