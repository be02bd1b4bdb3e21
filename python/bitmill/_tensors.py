"""Brings a checkpoint's raw tensors into the shapes and types of the C ABI, changing no value."""

import warnings
from typing import Any

from bitmill import _core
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
    layout: str,
    codes: Any,
    scales: Any,
    zeros: Any,
    g_idx: Any,
    bits: int,
    group_size: int,
    symmetric: bool,
    k: int | None,
    whole_k: int | None,
) -> tuple[_core.Tensors, _core.Spec]:
    """The tensors, checked, and the spec of the weight that they fill exactly."""
    tensors = _core.Tensors(
        layout=text(layout, "layout"),
        codes=_code_matrix(codes, layout),
        scales=_matrix(scales, "scales"),
        zeros=None if zeros is None else _matrix(zeros, "zeros"),
        g_idx=None if g_idx is None else index_view(g_idx, "g_idx"),
        bits=_positive(bits, "bits"),
        group_size=integer(group_size, "group_size"),
        k=_positive(k, "k"),
        symmetric=boolean(symmetric, "symmetric"),
        whole_k=_positive(whole_k, "whole_k"),
    )
    spec, warning = tensors.inspect()
    if warning:
        warnings.warn(warning, stacklevel=3)
    return tensors, spec
