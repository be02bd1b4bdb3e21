"""A checkpoint's tensors as tables that an engine's loader can cut and join without knowing what they hold.

An engine cuts a tensor by its outputs and inputs. So a scale that several ranks or joined parts share is first
repeated for each of them, which rounds nothing and lets a cut fall inside a group or a block.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from bitmill._codes import cdiv

WHOLE = 0  # as a count of rows or columns: all that there are


@dataclass(frozen=True)
class Shard:
    """What one rank holds of a layer, or of one expert's projection."""

    parts: tuple[int, ...]  # the rows of each of the joined weights, such as q, k and v
    k: int
    whole_n: int  # no tensor of the checkpoint describes more rows than this
    whole_k: int

    @property
    def n(self) -> int:
        return sum(self.parts)

    @property
    def cuts_k(self) -> bool:
        return self.k != self.whole_k


@dataclass(frozen=True)
class Table:
    dtype: torch.dtype
    n_axis: int = 0  # the other axis runs over the inputs
    rows: int = 1  # of the weight, that one entry stands for
    cols: int = 1
    # The same two in the checkpoint, where entries are repeated on loading. Only a table of scales or zero points has
    # them.
    stored: tuple[int, int] | None = None
    is_cut_along_k: bool = True  # else every rank holds the entries of all the inputs
    keeps_float_type: bool = False  # it takes the checkpoint's type, since `dtype` is only a guess

    def shape(self, shard: Shard) -> tuple[int, int]:
        sizes = cdiv(shard.n, self.rows), self._width(shard.k if self.is_cut_along_k else shard.whole_k)
        return sizes[::-1] if self.n_axis else sizes

    def _width(self, k: int) -> int:
        return 1 if self.cols == WHOLE else cdiv(k, self.cols)

    def convert(self, loaded: Tensor, shard: Shard, name: str, *, has_all_rows: bool) -> Tensor:
        """A tensor of the checkpoint, or a stack of them, with an entry wherever this table has one."""
        table = loaded if self.stored is None else self._spread(loaded, shard, *self.stored)
        wanted = cdiv(shard.whole_n, self.rows), self._width(shard.whole_k)
        found = tuple(table.shape[-2:])[:: -1 if self.n_axis else 1]
        if found[1:] != wanted[1:] or (has_all_rows and found != wanted):
            raise ValueError(
                f"{name} has shape {list(loaded.shape)}, which does not fit a layer of {shard.whole_k} inputs with the "
                "checkpoint's settings; check that the configuration belongs to these weights"
            )
        return table

    def _spread(self, table: Tensor, shard: Shard, rows: int, cols: int) -> Tensor:
        if table.dtype in (torch.uint8, torch.float8_e8m0fnu):  # exponents
            table = table.view(torch.float8_e8m0fnu).float()
        if table.numel() == 1 and self.cols == WHOLE:
            sizes = cdiv(shard.whole_n, self.rows), 1
            return table.reshape(1, 1).expand(sizes[::-1] if self.n_axis else sizes)
        if table.ndim == 4:  # ModelOpt keeps the axes within a block
            table = table[:, 0, :, 0]
        if table.ndim == 1:
            table = table.unsqueeze(1 - self.n_axis)
        axes = (self.n_axis - 2, rows, self.rows, shard.whole_n), (-1 - self.n_axis, cols, self.cols, shard.whole_k)
        for axis, stored, wanted, size in axes:
            if stored not in (wanted, WHOLE):
                table = table.repeat_interleave(stored // wanted, axis)
                table = table.narrow(axis, 0, min(table.shape[axis], cdiv(size, wanted)))
        return table
