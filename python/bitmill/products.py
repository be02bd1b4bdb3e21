"""The product y = x @ W.T + bias."""

from typing import Any, TypeVar

from bitmill import _core
from bitmill._arguments import integer
from bitmill._kinds import find_stream, kind_of, operand
from bitmill.plans import Schedule, schedule_text
from bitmill.weights import Weight, handle_of

ArrayT = TypeVar("ArrayT")


def matmul(
    x: ArrayT,
    w: Weight,
    bias: Any = None,
    out: ArrayT | None = None,
    *,
    schedule: Schedule = None,
    workspace: Any = None,
    dependent_launch: bool = True,
    stream: Any = None,
) -> ArrayT:
    """Returns x @ W.T + bias, of x's kind and type: [..., N] for x [..., K].

    Above 16 tokens on Hopper, each scaled weight may be rounded once to x's type. The schedule "tile=0" rounds none.

    Args:
        x: float16 or bfloat16, or on the CPU float32 too, on w's device, with any strides.
        w: The weight, [N, K].
        bias: [N], of x's type.
        out: Written and returned in place of a new array. It must not overlap x.
        schedule: Forces some or all of a GPU schedule. The planner chooses the rest.
        workspace: A contiguous scratch array with any content; see `workspace_bytes`.
        dependent_launch: False starts the kernel only after the stream's previous one has ended.
        stream: By default, torch's or CuPy's current stream. For other GPU arrays the call waits for its result,
            unless both `stream` and `out` are given.
    """
    weight = handle_of(w, "w")
    device = weight.device
    kind = kind_of(x, "x")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        with kind.on_stream(stream, device):
            return matmul(x, w, bias, out, schedule=schedule, workspace=workspace, dependent_launch=dependent_launch)

    kind.refuse_gradients(x, "x")
    x_view = kind.matrix(x, "x", queue)
    if out is None:
        y_view = kind.empty(weight.product_shape(x_view), x_view.dtype, device)
    else:
        y_view = operand(out, "out", queue, written=True)
    bias_view = None if bias is None else operand(bias, "bias", queue)
    scratch = None if workspace is None else operand(workspace, "workspace", queue, written=True)
    weight.matmul(x_view, y_view, bias_view, scratch, schedule_text(schedule), bool(dependent_launch), queue)

    # DLPack cannot tell x's owner that x is still being read, so only waiting keeps its memory from being reused.
    if not kind.has_streams and (stream is None or out is None):
        _core.synchronize(device, queue)
    return kind.finish(y_view) if out is None else out


def workspace_bytes(w: Weight, max_m: int) -> int:
    """The workspace that lets the planner choose freely, and any schedule be forced, for every M up to `max_m`."""
    return handle_of(w, "w").workspace_bytes(integer(max_m, "max_m"))
