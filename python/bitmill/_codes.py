"""Brings a caller's codes and scales into the shapes and types of the C ABI, changing no value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import FLOATS, integer, make_spec, read_format
from bitmill._core import Format, Spec, View
from bitmill._kinds import NUMPY, settled_view
from bitmill.arrays import to_numpy

_PADDING = -1  # in a gathered weight's columns
_FP4_PAIRS = "float4_e2m1fn_x2"
_TABLE_TYPES = frozenset((*FLOATS, "uint8", "int8", "float8_e4m3fn", "float8_e8m0fnu"))


def cdiv(a: int, b: int) -> int:
    return -(-a // b)


def group_shape(format: str, n: int, k: int) -> tuple[int, int]:
    """The rows and columns that share a scale."""
    return read_format(format).group_shape(n, k)


def scale_shape(format: str, n: int, k: int) -> tuple[int, int]:
    """The shape of a weight's scales and zero points."""
    rows, cols = group_shape(format, max(n, 1), max(k, 1))
    return cdiv(n, rows), cdiv(k, cols)


def _shaped(values: View, shape: tuple[int, int]) -> View | None:
    """`values` in that shape, if they have it, or are a scalar, or list its only row or column."""
    if values.shape == shape:
        return values
    if not values.shape:
        strides = (0, 0)
    elif 1 in shape and values.shape == (shape[0] * shape[1],):
        strides = (values.strides[0], 1) if shape[1] == 1 else (0, values.strides[0])
    else:
        return None
    return View(values.owner, values.address, values.dtype, values.device, shape, strides, False)


def _numbers(values: Any, name: str, integers: str = "float32") -> View:
    """Scales or zero points, with wide integers as `integers`. Only a Python float is rounded.

    An array of a type that the library takes stays on its device.
    """
    if isinstance(values, np.generic):
        values = np.asarray(values)
    elif isinstance(values, float):
        with np.errstate(over="ignore"):  # the library reports the infinity
            values = np.asarray(values, np.float32)
    elif isinstance(values, int):
        values = np.asarray(integer(values, name), np.int64)
    elif not hasattr(values, "__dlpack__"):
        raise TypeError(f"{name} is of type {type(values).__name__}; pass an array or a number")
    if (view := settled_view(values, name)).dtype in _TABLE_TYPES:
        return view
    array = to_numpy(values)
    if array.dtype.kind in "iu":
        array = _exactly(array, integers, name)
    elif array.dtype.name == "float64":
        array = _exactly(array, "float32", name)
    return NUMPY.matrix(array, name, 0)


def _exactly(values: NDArray[Any], dtype: str, name: str) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        converted = values.astype(dtype)
    changed = (converted != values) & ~np.isnan(values)  # the library reports a NaN, with its place
    if changed.any():
        raise ValueError(f"{name} holds {values[changed].flat[0]}, which {dtype} cannot hold; pass {dtype} values")
    return converted


def index_view(values: Any, name: str) -> View:
    """A list of indices, of any integer type."""
    if not hasattr(values, "__dlpack__"):
        raise TypeError(f"{name} is of type {type(values).__name__}; pass an array of integers")
    array = to_numpy(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} has type {array.dtype}; pass integers")
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}; pass one dimension, with an entry for each column")
    return NUMPY.matrix(_exactly(array, "int32", name), name, 0)


def _table(values: View, name: str, *shapes: tuple[int, int]) -> View:
    for shape in shapes:
        if (table := _shaped(values, shape)) is not None:
            return table
    raise ValueError(f"{name} has shape {values.shape}; pass shape {' or '.join(map(str, shapes))}")


def _code_view(format: Format, codes: Any) -> View:
    view = settled_view(codes, "codes")
    if len(view.shape) != 2:
        raise ValueError(f"codes has shape {view.shape}; pass a matrix with one row per output")
    own = _FP4_PAIRS if format.is_fp4 else "float8_e4m3fn" if format.is_fp8 else "int8"
    types = [format.dense_dtype] if format.dense_dtype else ["uint8", own]
    if view.dtype not in types:
        raise TypeError(f"codes has type {view.dtype}; for {format.name} pass {' or '.join(types)}")
    return view


def _readings(format: Format, codes: View, packed: bool | None, k: int | None) -> list[tuple[bool, int]]:
    """Each (packed, K) that the codes' type and the caller's words allow."""
    choices = [codes.dtype == _FP4_PAIRS]
    if codes.dtype == "uint8" and format.bits == 4:
        choices = [False, True]
    if packed is not None:
        if packed not in choices:
            raise ValueError(f"packed is {packed}, which {codes.dtype} codes of {format.name} cannot be; leave it out")
        choices = [bool(packed)]
    cols = codes.shape[1]
    if k is None:
        return [(choice, 2 * cols if choice else cols) for choice in choices]
    widths = {choice: cdiv(k, 2) if choice else k for choice in choices}
    if cols not in widths.values():
        raise ValueError(f"codes has {cols} columns and K is {k}; pass {' or '.join(map(str, widths.values()))}")
    return [next((choice, k) for choice, width in widths.items() if width == cols)]


def _only_reading(format: str, n: int, readings: list[tuple[bool, int]], scales: View) -> tuple[bool, int]:
    fitting = [reading for reading in readings if _shaped(scales, scale_shape(format, n, reading[1])) is not None]
    if len(fitting) > 1:
        raise ValueError(
            f"codes could hold one code a byte (K={readings[0][1]}) or two (K={readings[1][1]}), "
            "and the scales fit both; pass packed=False or packed=True"
        )
    if not fitting:
        wanted = " or ".join(f"{scale_shape(format, n, k)} for K={k}" for _, k in readings)
        raise ValueError(f"scales has shape {scales.shape}; for {format} pass shape {wanted}")
    return fitting[0]


def _stored_types(format: Format, scales: View | None, zeros: View | None) -> tuple[str, str]:
    """The scale and zero-point types that hold the given ones exactly."""
    scale_dtype = scales.dtype if scales and scales.dtype in FLOATS and not format.is_fp4 else ""
    if zeros is None or zeros.dtype not in FLOATS or not format.has_zeros:
        return scale_dtype, ""
    common = scale_dtype if zeros.dtype == scale_dtype else "float32"
    return common, common


def read_codes(
    format: str,
    codes: Any,
    scales: Any,
    packed: bool | None,
    k: int | None,
    *,
    zeros: Any,
    columns: Any,
    **factors: Any,
) -> tuple[Spec, dict[str, View], bool]:
    """The spec that these parts fill exactly, and the arguments of `pack`. `factors` are NVFP4's global ones."""
    known = read_format(format)
    k = None if k is None else integer(k, "k")
    arrays = {} if columns is None else {"columns": index_view(columns, "columns")}
    if k is None and columns is not None:
        k = arrays["columns"].shape[0]
    arrays["codes"] = code_view = _code_view(known, codes)
    n = code_view.shape[0]
    readings = _readings(known, code_view, packed, k)
    if known.dense_dtype and scales is not None:
        raise ValueError(f"scales is given, and {known.name} has none; leave it out")
    values = None if known.dense_dtype else _numbers(scales, "scales")
    packed, k = readings[0] if values is None else _only_reading(known.name, n, readings, values)
    shape = scale_shape(format, n, k)
    if values is not None:
        arrays["scales"] = _table(values, "scales", shape)
    if zeros is not None:
        points = _numbers(zeros, "zeros", "int8" if code_view.dtype == "int8" else "uint8")
        arrays["zeros"] = _table(points, "zeros", shape)
    for name, factor in factors.items():
        if factor is not None:
            arrays[name] = _table(_numbers(factor, name), name, (1, 1), (n, 1))
    spec = make_spec(format, n, k, *_stored_types(known, arrays.get("scales"), arrays.get("zeros")))
    if column_view := arrays.get("columns"):
        if not (inputs := int(np.count_nonzero(column_view.owner != _PADDING))) or column_view.shape != (k,):
            raise ValueError(
                f"columns has {column_view.shape[0]} entries, {inputs} of them inputs; "
                f"pass an input or {_PADDING} for each of the codes' {k} columns"
            )
        spec = Spec(spec.format, n, inputs, spec.scale_dtype, spec.zero_dtype, k)
    return spec, arrays, packed
