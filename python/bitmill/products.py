"""The product y = x @ W.T + bias, and its fusions."""

import math
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from bitmill import _core
from bitmill._arguments import Activations, activations_code, boolean, integer, read_norm
from bitmill._kinds import Kind, find_stream, kind_of, operand
from bitmill.gating import GatedWeight, split_gate
from bitmill.plans import Schedule, plan_for, schedule_text
from bitmill.weights import Weight, handle_of

ArrayT = TypeVar("ArrayT")

_SIZING_CALLS = {  # in place of C's, in the library's messages
    "bitmill_workspace_bytes": "workspace_bytes(w, m), or leave it out",
    "bitmill_fp8_workspace_bytes": "workspace_bytes(w, m, activations='fp8'), or leave it out",
    "bitmill_matmul_workspace_bytes": "workspace_bytes(w, m) and the same options, or leave it out",
}
_LEAST_SCALE, _MOST_SCALE = float(np.finfo(np.float32).smallest_normal), float(np.finfo(np.float32).max)


def matmul(
    x: ArrayT,
    w: Weight | GatedWeight,
    bias: Any = None,
    out: ArrayT | None = None,
    *,
    norm: tuple[Any, float] | None = None,
    residual: Any = None,
    invariant: bool = False,
    activations: Activations = None,
    activation_scale: Any = None,
    fast_accumulation: bool = False,
    schedule: Schedule = None,
    workspace: Any = None,
    dependent_launch: bool = True,
    stream: Any = None,
) -> ArrayT:
    """Returns x @ W.T + bias, of x's kind and type: [..., N] for x [..., K].

    Above 16 tokens on Hopper, each scaled weight may be rounded once to x's type. The schedule "tile=0" rounds none.

    Args:
        x: float16 or bfloat16, or on the CPU float32 too, on w's device, with any strides.
        w: The weight, [N, K]. With one from `gated`, the result is activation(gate's product) * up's product.
        bias: [N], of x's type. For a gated weight, the gate's and then up's: [2 * N] or [2, N].
        out: Written and returned in place of a new array. It must not overlap x, and may be `residual`.
        norm: (gamma, epsilon), with gamma [K] of x's type. Each token first becomes
            x * gamma / sqrt(mean(x * x) + epsilon).
        residual: Of the result's shape and type. It is added last.
        invariant: Gives a token the same bits whatever else is in the batch, at some cost in speed on a GPU.
        activations: For an FP8 weight, first quantizes x to FP8, with a scale per token ("fp8-token") or per 128
            columns ("fp8-g128"). "fp8" takes the second if the weight has groups or blocks, and else the first.
        activation_scale: With "fp8", one scale for all of x: a number, or a float32 array of one value on x's device.
        fast_accumulation: With `activations`, lets FP8 tensor cores sum all of K at their own precision.
        schedule: Forces some or all of a GPU schedule. The planner chooses the rest.
        workspace: A contiguous scratch array with any content; see `workspace_bytes`. On a GPU, fusions,
            `invariant`, `activations` and gathered weights need one, which the call makes if there is none.
        dependent_launch: False starts the kernel only after the stream's previous one has ended.
        stream: By default, torch's or CuPy's current stream. For other GPU arrays the call waits for its result,
            unless `stream` is given and it allocates nothing: no result, workspace or scale.
    """
    plain, gate = (w, 0) if type(w) is Weight else split_gate(w)
    weight = handle_of(plain, "w")
    device = weight.device
    kind = kind_of(x, "x")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        with kind.on_stream(stream, device):
            return matmul(
                x,
                w,
                bias,
                out,
                norm=norm,
                residual=residual,
                invariant=invariant,
                activations=activations,
                activation_scale=activation_scale,
                fast_accumulation=fast_accumulation,
                schedule=schedule,
                workspace=workspace,
                dependent_launch=dependent_launch,
            )

    kind.refuse_gradients(x, "x")
    x_view = kind.matrix(x, "x", queue)
    if out is None:
        y_view = kind.empty(weight.product_shape(x_view, gate), x_view.dtype, device)
    else:
        y_view = operand(out, "out", queue, written=True)
    bias_view = None if bias is None else operand(bias, "bias", queue)
    scratch = None if workspace is None else operand(workspace, "workspace", queue, written=True)
    forced = "" if schedule is None else schedule_text(schedule)

    allocated = out is None
    is_bare = norm is None and residual is None and invariant is False and not (gate or plain._spec.gathered_k)
    if is_bare and activations is None and activation_scale is None and not fast_accumulation:
        weight.matmul(x_view, y_view, bias_view, scratch, forced, bool(dependent_launch), queue)
    else:
        tokens = math.prod(weight.product_shape(x_view, gate)[:-1])  # also refuses an x whose kind cannot allocate
        gamma, epsilon = read_norm(norm)
        gamma_view = None if gamma is None else operand(gamma, "norm's gamma", queue)
        residual_view = None if residual is None else operand(residual, "residual", queue)
        needs: dict[str, Any] = {"norm": norm, "residual": residual, "invariant": invariant}
        if scratch is None and (size := workspace_bytes(w, tokens, activations=activations, schedule=forced, **needs)):
            scratch, allocated = kind.empty((size,), "uint8", device), True
        scale = None
        if isinstance(activation_scale, Real):
            scale, allocated = _scale_from_number(activation_scale, kind, device), True
        elif activation_scale is not None:
            scale = operand(activation_scale, "activation_scale", queue)
        fusions = gamma_view, epsilon, gate, residual_view, boolean(invariant, "invariant")
        options = activations_code(activations), scale, bool(fast_accumulation), *fusions
        try:
            weight.matmul_with(x_view, y_view, bias_view, scratch, forced, bool(dependent_launch), queue, *options)
        except ValueError as error:
            message = str(error)
            for theirs, ours in _SIZING_CALLS.items():
                message = message.replace(theirs, ours)
            raise ValueError(message) from None

    # Only a framework's allocator reuses memory in the stream's order. Other memory, whether x's or this call's own,
    # is kept from being reused by waiting.
    if not kind.has_streams and (stream is None or allocated):
        _core.synchronize(device, queue)
    return kind.finish(y_view) if out is None else out


def _scale_from_number(number: Any, kind: Kind, device: int) -> _core.View:
    value = number.item() if isinstance(number, np.generic) else number  # NumPy would narrow the limits to its type
    if isinstance(value, bool) or not _LEAST_SCALE <= value <= _MOST_SCALE:
        raise ValueError(f"activation_scale is {number!r}; pass a positive number within float32's normal range")
    return kind.scalar(float(value), device)


def workspace_bytes(
    w: Weight | GatedWeight,
    max_m: int,
    *,
    activations: Activations = None,
    schedule: Schedule = None,
    norm: Any = None,
    residual: Any = None,
    invariant: bool = False,
) -> int:
    """The workspace that lets the planner choose freely, and any schedule be forced, for every M up to `max_m`.

    Pass the options as to `matmul`; for `norm` and `residual`, True will do. Of all schedules only "cublaslt=1" needs
    more, and must be passed too.
    """
    plain, gate = split_gate(w)
    weight, max_m = handle_of(plain, "w"), integer(max_m, "max_m")
    code = activations_code(activations)
    has_norm, has_residual = (each is not None and each is not False for each in (norm, residual))
    size = weight.workspace_bytes(max_m, code, gate, has_norm, has_residual, boolean(invariant, "invariant"))
    if "cublaslt=1" in schedule_text(schedule).replace(" ", "") and plain.device != "cpu" and max_m > 0:
        bare = weight.workspace_bytes(max_m, code, 0, False, False, False)
        size += max(plan_for(plain, max_m, activations=activations, schedule=schedule).workspace_bytes - bare, 0)
    return size
