"""FP8 and INT8 products on unpacked tensors, and the quantizer of their activations."""

from typing import Any, TypedDict, TypeVar, Unpack

from bitmill import _core
from bitmill._arguments import FLOATS, integer, output_type
from bitmill._kinds import find_stream, kind_of, operand
from bitmill._options import read_keywords
from bitmill.plans import Schedule

ArrayT = TypeVar("ArrayT")
CODES = "float8_e4m3fn", "int8"


class ScaledOptions(TypedDict, total=False):
    """The keyword arguments of `scaled_mm`."""

    azp: Any
    azp_adj: Any
    fast_accumulation: bool
    schedule: Schedule
    dependent_launch: bool


def scaled_mm(
    a: ArrayT,
    b: Any,
    scale_a: Any,
    scale_b: Any,
    out_dtype: Any,
    bias: Any = None,
    *,
    out: ArrayT | None = None,
    stream: Any = None,
    **options: Unpack[ScaledOptions],
) -> ArrayT:
    """Returns (scale_a * a) @ (scale_b * b) + bias, of a's kind: [..., N] for a [..., K], whose rows number M.

    a and b [K, N] are float8_e4m3fn or int8, and b is fastest as the transpose of a weight. The float32 scales are 1 or
    M and 1 or N values, or are per block of 128. docs/w8a8.md has the other arguments.
    """
    kind = kind_of(a, "a")
    device = kind.device(a, "a")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        with kind.on_stream(stream, device):
            return scaled_mm(a, b, scale_a, scale_b, out_dtype, bias, out=out, **options)

    a_view, b_view = operand(a, "a", queue), operand(b, "b", queue)
    a_scales, b_scales = operand(scale_a, "scale_a", queue), operand(scale_b, "scale_b", queue)
    fields = read_keywords(options, ScaledOptions, queue) if options else {}
    fields["bias"] = None if bias is None else operand(bias, "bias", queue)
    if out is None:
        y = kind.empty(_core.scaled_mm_shape(a_view, b_view), output_type(out_dtype, FLOATS), device)
    else:
        y = operand(out, "out", queue, written=True)
        output_type(out_dtype, FLOATS, y)
    _core.scaled_mm(a_view, b_view, a_scales, b_scales, y, fields, queue)

    # DLPack cannot tell an array's owner that it is still being read, so only waiting keeps it from being reused.
    if not kind.has_streams and (stream is None or out is None):
        _core.synchronize(device, queue)
    return kind.finish(y) if out is None else out


def quantize_activations(
    x: ArrayT,
    *,
    out_dtype: Any = None,
    group: int | None = None,
    static_scale: ArrayT | None = None,
    out: ArrayT | None = None,
    out_scales: ArrayT | None = None,
    dependent_launch: bool = True,
    stream: Any = None,
) -> tuple[ArrayT, ArrayT]:
    """Returns x / scale as float8_e4m3fn or `out_dtype`="int8", and the float32 scales: `scaled_mm`'s a and scale_a.

    There is a scale per token, or with group=128 per 128 columns. A `static_scale` serves all of x, and is returned as
    the scales. docs/w8a8.md has the rounding.
    """
    kind = kind_of(x, "x")
    device = kind.device(x, "x")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        with kind.on_stream(stream, device):
            return quantize_activations(
                x,
                out_dtype=out_dtype,
                group=group,
                static_scale=static_scale,
                out=out,
                out_scales=out_scales,
                dependent_launch=dependent_launch,
            )

    columns = 0 if group is None else integer(group, "group")
    x_view = operand(x, "x", queue)
    scales_shape = _core.activation_scales_shape(x_view, columns)
    given = None if static_scale is None else operand(static_scale, "static_scale", queue)
    if out is None:
        codes = kind.empty(x_view.shape, CODES[0] if out_dtype is None else output_type(out_dtype, CODES), device)
    else:
        codes = operand(out, "out", queue, written=True)
        if out_dtype is not None:
            output_type(out_dtype, CODES, codes)
    computed = None if out_scales is None else operand(out_scales, "out_scales", queue, written=True)
    scales: Any = out_scales if static_scale is None else static_scale
    new_scales = kind.empty(scales_shape, "float32", device) if scales is None else None
    fields = {"group": columns, "static_scale": given, "dependent_launch": bool(dependent_launch)}
    _core.quantize_activations(x_view, codes, computed or new_scales, fields, queue)

    if not kind.has_streams and (stream is None or out is None or new_scales is not None):
        _core.synchronize(device, queue)
    return kind.finish(codes) if out is None else out, scales if new_scales is None else kind.finish(new_scales)
