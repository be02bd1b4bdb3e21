"""Brings a checkpoint's raw tensors into the shapes and types of the C ABI, changing no value."""

from typing import Any

from bitmill._arguments import boolean, integer, text
from bitmill._codes import index_view
from bitmill._core import View
from bitmill._kinds import NUMPY, settled_view
from bitmill.arrays import to_numpy


def _matrix(array: Any, name: str) -> View:
    view = settled_view(array, name)
    if len(view.shape) > 2:
        raise ValueError(f"{name} has shape {view.shape}; pass a matrix")
    return view


def _code_matrix(codes: Any, layout: str) -> View:
    view = settled_view(codes, "codes")
    if len(view.shape) == 3 and layout.lower() == "matmul-nbits":
        n, blocks, size = view.shape
        if view.strides[1:] == (size, 1):
            return View(view.owner, view.address, view.dtype, view.device, (n, blocks * size), view.strides[::2], False)
        return NUMPY.matrix(to_numpy(codes).reshape(n, blocks * size), "codes", 0)
    if len(view.shape) != 2:
        raise ValueError(f"codes has shape {view.shape}; pass a matrix")
    return view


def _positive(value: int | None, name: str) -> int:
    """The library reads 0 as its default."""
    if value is not None and integer(value, name) < 1:
        raise ValueError(f"{name} is {value}; pass a positive number")
    return 0 if value is None else int(value)


def read_tensors(
    layout: str, codes: Any, scales: Any, zeros: Any, g_idx: Any, group_size: int, symmetric: bool, **sizes: int | None
) -> dict[str, Any]:
    """The fields of bitmill_tensors."""
    return {
        "layout": text(layout, "layout"),
        "codes": _code_matrix(codes, layout),
        "scales": _matrix(scales, "scales"),
        "zeros": None if zeros is None else _matrix(zeros, "zeros"),
        "g_idx": None if g_idx is None else index_view(g_idx, "g_idx"),
        "group_size": integer(group_size, "group_size"),
        "symmetric": boolean(symmetric, "symmetric"),
        **{name: _positive(size, name) for name, size in sizes.items()},
    }
