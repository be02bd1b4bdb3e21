"""A mixture of experts, from the ids and weights that a router chose to the summed result."""

from contextlib import nullcontext
from typing import Any

from bitmill import _core
from bitmill._arguments import boolean, integer, output_type, text
from bitmill._kinds import find_stream, kind_of, operand
from bitmill._options import schedule_text
from bitmill.experts import Experts
from bitmill.plans import Schedule
from bitmill.products import ArrayT


def experts_handle(experts: Experts) -> _core.Experts:
    if not isinstance(experts, Experts):
        raise TypeError(f"experts is of type {type(experts).__name__}; pass a bitmill.Experts")
    return experts._handle


def moe(
    x: ArrayT,
    experts: Experts,
    ids: Any,
    weights: Any,
    *,
    expert_map: Any = None,
    weights_on_input: bool = False,
    residual: Any = None,
    out: ArrayT | None = None,
    out_dtype: Any = None,
    invariant: bool = False,
    workspace: Any = None,
    stream: Any = None,
    up_schedule: Schedule = None,
    down_schedule: Schedule = None,
    dependent_launch: bool = True,
) -> ArrayT:
    """Returns the sum over j of weights[..., j] * expert ids[..., j] of x, of x's kind and type: [..., N].

    x is [..., K], as for `matmul`. `ids` is int32 or int64 [..., top_k], and an id that names no expert adds nothing.
    `weights` has its shape, and is float32 or of x's type. docs/experts.md has the other arguments.
    """
    handle = experts_handle(experts)
    device, kind = handle.device, kind_of(x, "x")
    fields: dict[str, Any] = {
        "weights_on_input": boolean(weights_on_input, "weights_on_input"),
        "invariant": boolean(invariant, "invariant"),
        "up_schedule": text(schedule_text(up_schedule), "up_schedule"),
        "down_schedule": text(schedule_text(down_schedule), "down_schedule"),
        "dependent_launch": bool(dependent_launch),
    }
    arrays = {"up_bias": experts.up_bias, "down_bias": experts.down_bias}
    arrays |= {"expert_map": expert_map, "residual": residual}
    queue, switch = find_stream(kind, device, stream)
    with kind.on_stream(stream, device) if switch else nullcontext():
        inputs = operand(x, "x", queue), operand(ids, "ids", queue), operand(weights, "weights", queue)
        x_view = inputs[0]
        fields |= {name: operand(array, name, queue) for name, array in arrays.items() if array is not None}
        if out is None:
            dtype = x_view.dtype if out_dtype is None else output_type(out_dtype, (x_view.dtype, "float32"))
            y_view = kind.empty(handle.result_shape(x_view), dtype, x_view.device)
        else:
            y_view = operand(out, "out", queue, written=True)
            if out_dtype is not None:
                output_type(out_dtype, (x_view.dtype, "float32"), y_view)
        scratch = None if workspace is None else operand(workspace, "workspace", queue, written=True)
        if scratch is None and x_view.device == device and (size := handle.needed_workspace(x_view, inputs[1])):
            scratch = kind.empty((size,), "uint8", device)
        handle.moe(*inputs, y_view, scratch, fields, queue)

    # As in `matmul`, memory that no framework's allocator orders is kept from being reused by waiting.
    if not kind.has_streams and (stream is None or out is None or workspace is None):
        _core.synchronize(device, queue)
    return kind.finish(y_view) if out is None else out


def moe_workspace_bytes(experts: Experts, max_m: int, top_k: int) -> int:
    """The workspace that serves every call of `moe` with up to `max_m` tokens of `top_k` ids. It is 0 on the CPU."""
    return experts_handle(experts).workspace_for(integer(max_m, "max_m"), integer(top_k, "top_k"))
