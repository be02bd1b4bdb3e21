"""One token for each sequence. All its state lies on the device, so that a graph can repeat it.

tokens --> embedding --> each block: qkv, attention, o, MLP or experts --> norm, head --> choice --> tokens
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bitmill.decoding import Cache, Rope, attention
from bitmill.hf.generation.choice import Choice
from bitmill.hf.generation.graph import Memory
from bitmill.hf.generation.halves import Function, first_half, second_half
from bitmill.hf.generation.request import Request
from bitmill.hf.generation.survey import family, windows
from bitmill.torch import Linear

_INVARIANT_SPLITS = 8  # attention would otherwise choose them by the batch


class Caches:
    """Every layer's keys and values, and the table of RoPE, with room for `capacity` tokens."""

    def __init__(self, request: Request, rotary: Any, like: Tensor, memory: Memory) -> None:
        self._rotary, self._like, self._memory = rotary, like, memory
        length = request.prompts.shape[1]
        self.capacity = length
        self.counts = memory.copy(
            "counts", torch.stack([torch.full_like(request.starts, length), length - 1 - request.starts])
        )
        self.lengths, self._positions = self.counts
        self._starts = memory.copy("starts", request.starts)
        # Each is [B, heads, tokens, head size]. With a window, transformers has kept only the last tokens.
        self._layers = [(layer.keys, layer.values) for layer in request.cache.layers]
        request.cache.layers.clear()
        self._rope: Rope | None = None

    def reserve(self, capacity: int) -> None:
        """Moves the full caches into larger ones, and frees each before it makes the next."""
        for index, (keys, values) in enumerate(self._layers):
            batch, heads, kept, size = keys.shape
            both = self._memory.empty(("cache", index), (2, batch, heads, capacity, size), self._like.dtype)
            for new, old in zip(both, (keys, values), strict=True):
                new[:, :, self.capacity - kept : self.capacity] = old
            self._layers[index] = both[0], both[1]
        self.capacity = capacity
        cos, sin = self._rotary(self._like, torch.arange(capacity, device=self._like.device)[None])
        pairs = len(self._rotary.inv_freq)
        tables = self._memory.copy("rope", torch.cat([cos, sin])[..., :pairs])
        self._rope = Rope(tables[0], tables[1], self._positions)

    def attend(self, module: Any, window: int | None, qkv: Tensor) -> Tensor:
        keys, values = self._layers[module.layer_idx]
        norm, sinks = None, getattr(module, "sinks", None)
        if "q_norm" in module._modules:
            norm = module.q_norm.weight.detach(), module.k_norm.weight.detach(), module.q_norm.variance_epsilon
        return attention(
            qkv,
            Cache(keys.transpose(1, 2), values.transpose(1, 2)),
            self.lengths,
            rope=self._rope,
            norm=norm,
            scale=module.scaling,
            sinks=None if sinks is None else sinks.detach(),
            window=window,
            starts=self._starts,
            reads_early=True,  # the embedding's kernel lies between this step and the last
            splits=_INVARIANT_SPLITS if getattr(module.o_proj, "invariant", False) else None,
        )


class Step:
    """Made after the prefill, whose cache it empties."""

    def __init__(self, model: Any, request: Request, vocabulary: int, memory: Memory) -> None:
        trunk, kind = model.model, family(model)
        self._trunk, self._head = trunk, model.lm_head
        self._divisor = model.config.logits_scaling if kind.multiplier else 1
        like = trunk.embed_tokens.weight
        self.caches = Caches(request, trunk.rotary_emb, like, memory)
        self.choice = Choice(
            memory, request.prompts, request.processors, request.samples, self.caches.lengths, vocabulary
        )
        self._halves: list[Function] = []
        for block, window in zip(trunk.layers, windows(model), strict=True):
            attend = partial(self.caches.attend, block.self_attn, window)
            self._halves += first_half(block, kind, attend, like, memory), second_half(block, kind, like, memory)

    def reserve(self, capacity: int) -> None:
        self.caches.reserve(capacity)
        self.choice.reserve(capacity)

    def choose(self, logits: Tensor) -> None:
        self.choice(logits)
        self.caches.counts.add_(1)

    def __call__(self) -> None:
        x = self._trunk.embed_tokens(self.choice.tokens)
        if (multiplier := getattr(self._trunk, "embedding_multiplier", 1)) != 1:
            x = x * multiplier
        for half in self._halves:
            x = half(x)
        logits = self._logits(x[:, 0])
        self.choose(logits if self._divisor == 1 else logits / self._divisor)

    def _logits(self, x: Tensor) -> Tensor:
        head, norm = self._head, self._trunk.norm
        if norm.weight.dtype != x.dtype:
            return head(norm(x))
        if type(head) is Linear and head.activation_scale is None:
            return head._multiply(
                x, {"bias": head.bias, "norm_gamma": norm.weight, "norm_epsilon": norm.variance_epsilon}
            )
        return head(functional.rms_norm(x, x.shape[-1:], norm.weight, norm.variance_epsilon))
