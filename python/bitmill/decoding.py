"""Attention for one step of decoding, in one launch."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from bitmill import _core
from bitmill._arguments import boolean, integer, nonzero
from bitmill._kinds import find_stream, kind_of, operand

ArrayT = TypeVar("ArrayT")
GPU_HEAD_SIZES = 64, 128, 256


@dataclass(frozen=True, eq=False)
class Cache:
    """The caller's keys and values, which `attention` reads and writes in place.

    Attributes:
        keys: [pages, tokens, heads, head size], of qkv's type or float8_e4m3fn. Only the last need be contiguous.
        values: Likewise.
        table: int32 [B, any], each sequence's pages in order. Without it, page b holds all of sequence b.
        key_scale: For FP8, a float32 array of one value, by which each code is multiplied.
        value_scale: Likewise.
    """

    keys: Any
    values: Any
    table: Any = None
    key_scale: Any = None
    value_scale: Any = None


@dataclass(frozen=True, eq=False)
class Rope:
    """A model's rotary embedding, which turns the first R values of each head of q and k.

    Attributes:
        cos: [any, R / 2], of qkv's type or float32.
        sin: Likewise.
        positions: Each sequence's row in those. Without them, sequence b has row b.
        interleaved: Pair i is the values 2i and 2i + 1, and not i and i + R / 2.
    """

    cos: Any
    sin: Any
    positions: Any = None
    interleaved: bool = False


def attention(
    qkv: ArrayT,
    cache: Cache,
    lengths: Any,
    *,
    rope: Rope | None = None,
    norm: tuple[Any, Any, float] | None = None,
    scale: float | None = None,
    soft_cap: float | None = None,
    sinks: Any = None,
    window: int | None = None,
    starts: Any = None,
    slots: Any = None,
    reads_early: bool = False,
    splits: int | None = None,
    out: ArrayT | None = None,
    dependent_launch: bool = True,
    stream: Any = None,
) -> ArrayT:
    """Writes each sequence's new key and value to the cache, and returns its heads. See docs/attention.md.

    `qkv` has a row for each sequence, with its queries, keys and values joined. `lengths` counts the new token too.
    `norm` is q's gamma, k's gamma and the epsilon.
    """
    if not isinstance(cache, Cache):
        raise TypeError(f"cache is of type {type(cache).__name__}; pass bitmill.Cache(keys, values)")
    if not isinstance(rope, Rope | None):
        raise TypeError(f"rope is of type {type(rope).__name__}; pass bitmill.Rope(cos, sin, positions)")
    if norm is not None and not (isinstance(norm, tuple) and len(norm) == 3):
        raise TypeError("norm is no tuple of three; pass q's gamma, k's gamma and the epsilon")
    rope, (q_gamma, k_gamma, epsilon) = rope or Rope(None, None), norm or (None, None, 0.0)
    kind = kind_of(qkv, "qkv")
    device = kind.device(qkv, "qkv")
    queue, switch = find_stream(kind, device, stream)
    options: dict[str, Any] = {
        "norm_epsilon": float(epsilon),
        "interleaved": boolean(rope.interleaved, "interleaved"),
        "scale": None if scale is None else nonzero(scale, "scale"),
        "soft_cap": None if soft_cap is None else nonzero(soft_cap, "soft_cap"),
        "window": None if window is None else int(nonzero(integer(window, "window"), "window")),
        "splits": None if splits is None else integer(splits, "splits"),
        "reads_early": boolean(reads_early, "reads_early"),
        "dependent_launch": bool(dependent_launch),
    }

    def views(**arrays: Any) -> dict[str, _core.View | None]:
        return {name: None if each is None else operand(each, name, queue) for name, each in arrays.items()}

    with kind.on_stream(stream, device) if switch else nullcontext():
        qkv_view = operand(qkv, "qkv", queue)
        keys, values = (operand(getattr(cache, name), name, queue, written=True) for name in ("keys", "values"))
        options |= views(q_gamma=q_gamma, k_gamma=k_gamma, cos=rope.cos, sin=rope.sin, sinks=sinks)
        others = views(table=cache.table, key_scale=cache.key_scale, value_scale=cache.value_scale)
        others |= views(positions=rope.positions, starts=starts, slots=slots)
        others["lengths"] = operand(lengths, "lengths", queue)
        shape = _core.attention_shape(qkv_view, keys)
        heads = kind.empty(shape, qkv_view.dtype, device) if out is None else operand(out, "out", queue, written=True)
        _core.attention(qkv_view, keys, values, heads, others, options, queue)
    if not kind.has_streams and (stream is None or out is None):
        _core.synchronize(device, queue)
    return kind.finish(heads) if out is None else out
