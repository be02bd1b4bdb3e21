"""Tensor-parallel linear layers on torch.distributed. Every rank passes the whole weight, and keeps an exact slice."""

import copy
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NoReturn, Self

import torch
import torch.distributed as dist
from torch import Tensor

import bitmill
from bitmill._arguments import boolean, integer
from bitmill.torch.linear import Linear, checked_bias
from bitmill.weights import Weight, handle_of


def _place(group: Any) -> tuple[int, int]:
    """This process's rank in the group, and the group's size."""
    if not (dist.is_available() and dist.is_initialized()):
        raise RuntimeError("there is no process group; call torch.distributed.init_process_group() first")
    if dist.get_rank(group) < 0:
        raise ValueError(f"group does not hold this process, rank {dist.get_rank()}; make the layer only on its ranks")
    return dist.get_rank(group), dist.get_world_size(group)


def _counts(values: Any, name: str, total: int, length: int | None = None) -> list[int]:
    if not isinstance(values, Sequence):
        raise TypeError(f"{name} is {values!r}; pass a list of integers")
    counts = [integer(value, f"an entry of {name}") for value in values]
    if length is not None and len(counts) != length:
        raise ValueError(f"{name} is {counts}; pass one size for each of the {length} ranks")
    if not counts or min(counts) < 1 or sum(counts) != total:
        raise ValueError(f"{name} is {counts}; pass positive sizes that add up to {total}")
    return counts


def _shares(total: int, sizes: Any, ranks: int, name: str = "sizes") -> list[int]:
    if total < ranks:
        raise ValueError(f"{total} rows or columns cannot be cut among {ranks} ranks; pass a smaller group")
    if sizes is None:
        return [total // ranks + (rank < total % ranks) for rank in range(ranks)]
    return _counts(sizes, name, total, ranks)


def _fused_shares(n: int, parts: Any, sizes: Any, ranks: int) -> list[list[int]]:
    """How many rows each rank takes of each part."""
    if parts is None:
        return [_shares(n, sizes, ranks)]
    parts = _counts(parts, "parts", n)
    sizes = [None] * len(parts) if sizes is None else sizes
    if not isinstance(sizes, Sequence) or len(sizes) != len(parts):
        raise ValueError(f"sizes is {sizes!r}; pass a list of sizes for each of the {len(parts)} parts")
    return [_shares(part, sizes[index], ranks, f"sizes[{index}]") for index, part in enumerate(parts)]


class _ParallelLinear(Linear):
    group: Any

    @classmethod
    def from_state_dict(cls, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            f"a {cls.__name__} cannot be made from a state, which does not say whether it is a slice or the whole; "
            "make the layer from the whole weight, and pass a rank's own state to load_state_dict()"
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        memo[id(self.group)] = self.group  # a process group cannot be copied
        twin = memo[id(self)] = type(self).__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin


class ColumnParallelLinear(_ParallelLinear):
    """Cuts W along N. Each rank takes all of x, and computes its own outputs.

    `gather_output` returns all N on every rank, in the whole weight's order. docs/torch.md has the other arguments.
    """

    def __init__(
        self,
        weight: Weight,
        bias: Any = None,
        *,
        sizes: Sequence[int] | Sequence[Sequence[int] | None] | None = None,
        parts: Sequence[int] | None = None,
        gather_output: bool = False,
        group: Any = None,
        device: object = None,
        **options: Any,
    ) -> None:
        n = handle_of(weight, "weight").spec.n
        rank, ranks = _place(group)
        shares = _fused_shares(n, parts, sizes, ranks)
        edges = [0, *accumulate(size for part in shares for size in part)]
        rows = [slice(edges[piece], edges[piece + 1]) for piece in range(rank, len(edges) - 1, ranks)]
        shard = weight[rows[0]] if len(rows) == 1 else bitmill.concat([weight[each] for each in rows])
        if bias is not None:
            bias = torch.cat([checked_bias(bias, n)[each] for each in rows])
        super().__init__(shard if device is None else shard.to(device), bias, **options)
        self.gather_output = boolean(gather_output, "gather_output")
        self.group = group
        self._rank = rank
        self._pieces = [[part[each] for part in shares] for each in range(ranks)]  # by rank, then part

    def forward(self, x: Tensor) -> Tensor:
        y = super().forward(x)
        if not self.gather_output or len(self._pieces) == 1:
            return y
        widths = [sum(pieces) for pieces in self._pieces]
        # Not every back end gathers tensors of unequal sizes.
        padded = torch.nn.functional.pad(y.detach(), (0, max(widths) - y.shape[-1]))
        gathered = [torch.empty_like(padded) for _ in widths]
        dist.all_gather(gathered, padded, group=self.group)
        gathered[self._rank] = y  # keeps the result tied to x, so that a gradient is refused and not lost
        split = [gathered[rank][..., :width].split(self._pieces[rank], -1) for rank, width in enumerate(widths)]
        return torch.cat([pieces[part] for part in range(len(self._pieces[0])) for pieces in split], -1)


class RowParallelLinear(_ParallelLinear):
    """Cuts W along K. Each rank takes its own inputs, and every rank returns the sum.

    Only the group's first rank keeps and adds the bias. docs/torch.md has the other arguments.
    """

    def __init__(
        self,
        weight: Weight,
        bias: Any = None,
        *,
        sizes: Sequence[int] | None = None,
        split_input: bool = False,
        group: Any = None,
        device: object = None,
        **options: Any,
    ) -> None:
        spec = handle_of(weight, "weight").spec
        rank, ranks = _place(group)
        shares = _shares(spec.k, sizes, ranks)
        start = sum(shares[:rank])
        shard = weight[:, start : start + shares[rank]]
        if bias is not None:
            bias = checked_bias(bias, spec.n)  # on every rank, so that all of them fail together
        super().__init__(shard if device is None else shard.to(device), bias if rank == 0 else None, **options)
        self.split_input = boolean(split_input, "split_input")
        self.group = group
        self._start, self._whole_k, self._ranks = start, spec.k, ranks

    def forward(self, x: Tensor) -> Tensor:
        if self.split_input:
            if x.shape[-1:] != (self._whole_k,):
                raise ValueError(f"x has shape {tuple(x.shape)}; pass an x whose last dimension is {self._whole_k}")
            x = x.narrow(-1, self._start, self.in_features)
        y = super().forward(x)
        if self._ranks > 1:
            # Summed in place behind autograd's back, y stays tied to x, so that a gradient is refused and not lost.
            dist.all_reduce(y.detach(), group=self.group)
        return y
