"""Attention of one new token over a static cache, from torch's own kernels. Every arm gets the fastest.

transformers' own repeats the cache for each head of a group when there is a mask, which would swamp the products.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention.flex_attention import flex_attention
from torch.nn.functional import scaled_dot_product_attention

from replay import Replay, distance, interleaved_medians

# Takes q [batch, groups, heads of a group, size], keys and values [batch, groups, length, size], and the position.
Kernel = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]

_CALLS = 8  # in a timed graph


def _visible(keys: Tensor, position: Tensor) -> Tensor:
    return (torch.arange(keys.shape[2], device=keys.device) <= position).view(1, 1, 1, -1)


def sdpa(q: Tensor, keys: Tensor, values: Tensor, position: Tensor) -> Tensor:
    return scaled_dot_product_attention(q, keys, values, _visible(keys, position))


def two_products(q: Tensor, keys: Tensor, values: Tensor, position: Tensor) -> Tensor:
    scores = (q @ keys.mT).float() * q.shape[-1] ** -0.5
    return scores.masked_fill(~_visible(keys, position), -torch.inf).softmax(-1).to(q.dtype) @ values


def flex(q: Tensor, keys: Tensor, values: Tensor, position: Tensor) -> Tensor:
    """Its decoding kernel splits the cache among the SMs."""

    def hide_later(score: Tensor, _batch: Tensor, _head: Tensor, _query: Tensor, key: Tensor) -> Tensor:
        return torch.where(key <= position, score, -torch.inf)

    return flex_attention(q, keys, values, hide_later)


KERNELS: dict[str, Kernel] = {"sdpa": sdpa, "products": two_products, "flex": flex}


def for_transformers(kernel: Kernel) -> Callable[..., tuple[Tensor, None]]:
    def attend(_module: Any, q: Tensor, keys: Tensor, values: Tensor, *_: Any, **options: Any) -> tuple[Tensor, None]:
        batch, heads, _tokens, size = q.shape
        grouped = q.reshape(batch, keys.shape[1], -1, size)
        return kernel(grouped, keys, values, options["position_ids"].view(())).reshape(batch, 1, heads, size), None

    return attend


def _repeated(kernel: Kernel, q: Tensor, *rest: Tensor) -> Tensor:
    for _ in range(_CALLS):
        q = kernel(q, *rest)
    return q


def fastest(config: Any, batch: int, length: int, device: str, prepare: Callable[[Kernel], Kernel]) -> str:
    """`prepare` compiles, or does not. A kernel that this torch cannot run is left out, and stderr says so."""
    groups, size = config.num_key_value_heads, config.head_dim
    shapes = ((batch, groups, rows, size) for rows in (config.num_attention_heads // groups, length, length))
    q, keys, values = (torch.randn(shape, device=device).bfloat16() for shape in shapes)
    operands = q, keys, values, torch.tensor(length - 2, device=device)
    expected = scaled_dot_product_attention(q.float(), keys[:, :, :-1].float(), values[:, :, :-1].float())
    replays = {}
    for name, kernel in KERNELS.items():
        try:
            ready = prepare(kernel)
            if not (apart := distance(ready(*operands), expected)) < 0.02:
                raise ArithmeticError(f"its result is {apart:.1%} off")
            replays[name] = Replay(partial(_repeated, ready, *operands), device)
        except Exception as error:  # the compiler's errors have no common type
            print(f"attention by {name} is left out: {str(error).splitlines()[0]}", file=sys.stderr)
    seconds = interleaved_medians([replay.seconds for replay in replays.values()], 5)
    return min(zip(seconds, replays, strict=True))[1]
