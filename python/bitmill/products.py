"""The product y = x @ W.T + bias, and its fusions."""

import math
from numbers import Real
from typing import Any, TypedDict, TypeVar, Unpack

from bitmill import _core
from bitmill._arguments import Activations, integer, output_type, static_scale
from bitmill._kinds import find_stream, kind_of, operand
from bitmill._options import abi_fields, read_keywords
from bitmill.gating import GatedWeight, split_gate
from bitmill.plans import Schedule, plan_for
from bitmill.weights import Weight, handle_of

ArrayT = TypeVar("ArrayT")


class Options(TypedDict, total=False):
    """The keyword arguments of `matmul`. A call pays only for those that it is given."""

    norm: tuple[Any, float] | None
    residual: Any
    invariant: bool
    activations: Activations
    activation_scale: Any
    fast_accumulation: bool
    schedule: Schedule
    dependent_launch: bool


def matmul(
    x: ArrayT,
    w: Weight | GatedWeight,
    bias: Any = None,
    out: ArrayT | None = None,
    *,
    out_dtype: Any = None,
    workspace: Any = None,
    stream: Any = None,
    **options: Unpack[Options],
) -> ArrayT:
    """Returns x @ W.T + bias, of x's kind and type: [..., N] for x [..., K].

    x is float16 or bfloat16, or on the CPU float32 too, and may have any strides. With a weight from `gated`, the
    result is activation(gate's product) * up's product. With torch and CuPy arrays, a call on a GPU only launches.
    docs/python.md has the other arguments.
    """
    plain, gate, limit = (w, 0, None) if type(w) is Weight else split_gate(w)
    weight = handle_of(plain, "w")
    device = weight.device
    kind = kind_of(x, "x")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        with kind.on_stream(stream, device):
            return matmul(x, w, bias, out, out_dtype=out_dtype, workspace=workspace, **options)

    kind.refuse_gradients(x, "x")
    x_view = kind.matrix(x, "x", queue)
    if out is None:
        dtype = x_view.dtype if out_dtype is None else output_type(out_dtype, (x_view.dtype, "float32"))
        y_view = kind.empty(weight.product_shape(x_view, gate), dtype, x_view.device)
    else:
        y_view = operand(out, "out", queue, written=True)
        if out_dtype is not None:
            output_type(out_dtype, (x_view.dtype, "float32"), y_view)
    scratch = None if workspace is None else operand(workspace, "workspace", queue, written=True)
    fields: dict[str, Any] = {} if bias is None else {"bias": operand(bias, "bias", queue)}

    allocated = out is None
    if options or gate:
        if isinstance(scale := options.get("activation_scale"), Real):
            options["activation_scale"] = kind.scalar(static_scale(scale, "activation_scale"), x_view.device)
            allocated = True
        fields.update(read_keywords(options, Options, queue), gate=gate, gate_limit=limit)
    # A copy of x only gains time, so it is not worth making a call wait that would not.
    may_copy = kind.has_streams or stream is None or allocated
    may_need_room = may_copy or options or gate or plain._spec.gathered_k
    if scratch is None and may_need_room and (size := weight.needed_workspace(x_view, fields)) is not None:
        size += _room_for_cublaslt(plain, math.prod(x_view.shape[:-1]), fields, options.get("activations"))
        if size:
            scratch, allocated = kind.empty((size,), "uint8", x_view.device), True
    weight.matmul(x_view, y_view, scratch, fields, queue)

    # Only a framework's allocator reuses memory in the stream's order. Other memory, whether x's or this call's own,
    # is kept from being reused by waiting.
    if not kind.has_streams and (stream is None or allocated):
        _core.synchronize(device, queue)
    return kind.finish(y_view) if out is None else out


def _room_for_cublaslt(w: Weight, max_m: int, fields: dict[str, Any], activations: Activations) -> int:
    """What a schedule that forces cuBLASLt needs beyond the usual workspace."""
    schedule = fields.get("schedule", "")
    if "cublaslt=1" not in schedule.replace(" ", "") or w.device == "cpu" or max_m <= 0:
        return 0
    usual = w._handle.workspace_for(max_m, {"activations": fields.get("activations")})
    return max(plan_for(w, max_m, activations=activations, schedule=schedule).workspace_bytes - usual, 0)


def workspace_bytes(
    w: Weight | GatedWeight,
    max_m: int,
    *,
    activations: Activations = None,
    schedule: Schedule = None,
    norm: Any = None,
    residual: Any = None,
    invariant: bool = False,
    aligned: bool = True,
) -> int:
    """The workspace that lets the planner choose freely, and any schedule be forced, for every M up to `max_m`.

    Pass the options as to `matmul`; for `norm` and `residual`, True will do. Of all schedules only "cublaslt=1" needs
    more, and must be passed too. `aligned=False` leaves room to copy an x that is strided or misaligned.
    """
    plain, gate, limit = split_gate(w)
    weight, max_m = handle_of(plain, "w"), integer(max_m, "max_m")
    fields = abi_fields({"activations": activations, "schedule": schedule, "invariant": invariant, "aligned": aligned})
    fields |= {"gate": gate, "gate_limit": limit}
    arrays = {"norm_gamma": norm, "residual": residual}
    fields |= {name: True for name, array in arrays.items() if array is not None and array is not False}
    return weight.workspace_for(max_m, fields) + _room_for_cublaslt(plain, max_m, fields, activations)
