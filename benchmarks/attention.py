"""What attention adds to a layer as it decodes, with bitmill's one kernel and with vLLM's. Needs torch.

A time is that of a chain of Llama-3.1-8B's int4 layers with attention, less that of the chain without. Each layer has
weights and pages of its own, so that none are in the L2. The cache has vLLM's default layout, with pages in any order.
"""

import argparse
import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from statistics import median

import torch
from torch import Tensor
from torch.nn.functional import pad

import bitmill
from fusion import EPSILON, MODELS, Block, random_block
from peer_vllm import vllm
from replay import Replay, default_device, device_name, distance, interleaved_seconds

PAGE, HEAD_SIZE = 16, 128
MOST_TOKENS = 32768  # a graph is made for the longest sequence, so neither arm may know the lengths as it launches
LAYERS, ROUNDS = 12, 7
POOL_BYTES = 1 << 30  # at least. Batches that fill it are far too large for the L2, so their layers may share pages
VLLM_SPLITS = 32  # its default in graphs
Attend = Callable[[Tensor, Tensor], Tensor]  # from the joined q, k and v, and a layer's table of pages


@dataclass(frozen=True)
class Batch:
    queries: int
    pool: Tensor  # [pages, tokens, heads, a key and a value]
    tables: list[Tensor]
    lengths: Tensor
    angles: Tensor  # [positions, cosines and sines]

    @property
    def heads(self) -> int:
        return int(self.pool.shape[2])


def random_batch(lengths: list[int], queries: int, heads: int, layers: int, device: str) -> Batch:
    pages = len(lengths) * -(-max(lengths) // PAGE)
    spare = POOL_BYTES // (PAGE * heads * 4 * HEAD_SIZE) if device == "cuda" else 0
    pool = torch.randn(max(pages, spare), PAGE, heads, 2 * HEAD_SIZE, device=device, dtype=torch.bfloat16)
    tables = [torch.randperm(len(pool), device=device)[:pages].int().view(len(lengths), -1) for _ in range(layers)]
    tables = [pad(table, (0, max(MOST_TOKENS // PAGE - table.shape[1], 0))) for table in tables]
    turns = torch.rand(max(*lengths, MOST_TOKENS), HEAD_SIZE // 2, device=device) * 2 * torch.pi
    angles = torch.cat((turns.cos(), turns.sin()), 1).bfloat16()
    return Batch(queries, pool, tables, torch.tensor(lengths, dtype=torch.int32, device=device), angles)


def ours(batch: Batch, splits: int | None = None) -> Attend:
    (cos, sin), (keys, values) = batch.angles.chunk(2, 1), batch.pool.chunk(2, -1)
    rope = bitmill.Rope(cos, sin, batch.lengths - 1)

    def attend(qkv: Tensor, table: Tensor) -> Tensor:
        cache = bitmill.Cache(keys, values, table)
        return bitmill.attention(qkv, cache, batch.lengths, rope=rope, reads_early=True, splits=splits)

    return attend


def theirs(batch: Batch) -> Attend:
    """RoPE, the write to the cache, and FlashAttention 3, as vLLM calls them in a graph."""
    flash, ops = vllm("v1.attention.backends.fa_utils"), vllm("_custom_ops")
    lengths, (keys, values), one = batch.lengths, batch.pool.chunk(2, -1), batch.lengths.new_ones((), dtype=torch.float)
    positions, rows = lengths.long() - 1, torch.arange(len(lengths) + 1, device=lengths.device).int()
    slots = {id(table): table[rows[:-1], positions // PAGE] * PAGE + positions % PAGE for table in batch.tables}
    shared = {"max_seqlen_q": 1, "max_seqlen_k": len(batch.angles), "cu_seqlens_q": rows, "causal": True}
    shared["num_splits"] = VLLM_SPLITS
    sizes = {"num_heads_q": batch.queries, "num_heads_kv": batch.heads, "headdim": HEAD_SIZE, "page_size": PAGE}
    schedule = flash.get_scheduler_metadata(batch_size=len(lengths), cache_seqlens=lengths, **sizes, **shared)

    def attend(qkv: Tensor, table: Tensor) -> Tensor:
        q, k, v = qkv.unflatten(1, (-1, HEAD_SIZE)).split((batch.queries, batch.heads, batch.heads), 1)
        ops.rotary_embedding(positions, q, k, HEAD_SIZE, batch.angles, True)
        flash.reshape_and_cache_flash(k, v, keys, values, slots[id(table)], "auto", one, one)
        options = {"seqused_k": lengths, "block_table": table, "scheduler_metadata": schedule, "fa_version": 3}
        return flash.flash_attn_varlen_func(q, keys, values, **options, **shared).flatten(1)

    return attend


def chain(blocks: list[Block], batch: Batch, attend: Attend, x: Tensor) -> Tensor:
    for block, table in zip(blocks, batch.tables, strict=True):
        norm = block.gamma, EPSILON
        qkv = bitmill.matmul(x, block.qkv, norm=norm)[:, : (batch.queries + 2 * batch.heads) * HEAD_SIZE]
        x = bitmill.matmul(attend(qkv, table), block.o, residual=x)
        x = bitmill.matmul(bitmill.matmul(x, block.gated, norm=norm), block.down, residual=x)
    return x


def added_us(blocks: list[Block], batch: Batch, arms: list[Attend], rounds: int) -> list[float]:
    """Each arm must first agree with the first."""
    device, count, width = batch.pool.device.type, len(batch.lengths), batch.queries * HEAD_SIZE
    qkv = torch.randn(count, width + 2 * batch.heads * HEAD_SIZE, device=device).bfloat16()
    first, *others = (arm(qkv.clone(), batch.tables[0]) for arm in arms)
    if not all(distance(other, first) < 0.02 for other in others):
        raise SystemExit(f"the arms disagree on lengths of {batch.lengths.tolist()}")
    x = torch.randn(count, blocks[0].qkv.shape[1], device=device).bfloat16()
    runs = [Replay(partial(chain, blocks, batch, arm, x), device) for arm in (lambda qkv, _: qkv[:, :width], *arms)]
    without, *times = map(median, interleaved_seconds(runs, rounds, device))
    return [(each - without) / len(blocks) * 1e6 for each in times]


def lengths_of(case: str) -> list[int]:
    """From "16x1000", or "1x32000+15x500" for unequal lengths."""
    return [int(length) for part in case.split("+") for count, length in [part.split("x")] for _ in range(int(count))]


def main() -> None:
    equal = [f"{count}x{length}" for count in (1, 4, 16, 64) for length in (1000, 8000, 32000)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=[*equal, "1x32000+15x1000", "4x8000+60x1000"], help="as 16x1000")
    parser.add_argument("--heads", type=int, nargs="+", default=[8, 4], help="of the cache")
    parser.add_argument("--model", choices=MODELS, default="llama-3.1-8b", help="whose products stand around")
    options, device = parser.parse_args(), default_device()
    block = random_block(MODELS[options.model], "int4-g128", device)
    blocks = [copy.deepcopy(block) for _ in range(LAYERS)]
    makers = [ours, theirs] if device == "cuda" and find_spec("vllm") else [ours]
    print(f"{device_name(device)}: microseconds that attention adds to a layer\n")
    print("| Sequences x tokens | Heads | bitmill | vLLM |\n|---|---|---|---|")
    for heads in options.heads:
        for case in options.cases:
            batch = random_batch(lengths_of(case), block.o.shape[1] // HEAD_SIZE, heads, LAYERS, device)
            times = added_us(blocks, batch, [make(batch) for make in makers], ROUNDS)
            print(f"| {case} | {heads} | " + " | ".join(f"{each:.1f}" for each in times) + " |", flush=True)


if __name__ == "__main__":
    main()
