"""A mixture of experts, from x to the summed result."""

from typing import Any, TypedDict, Unpack

from bitmill import _core
from bitmill._arguments import Activations, integer, output_type
from bitmill._kinds import find_stream, kind_of, operand
from bitmill._options import abi_fields, read_keywords
from bitmill.experts import Experts, experts_handle
from bitmill.plans import Schedule
from bitmill.products import ArrayT
from bitmill.routers import Router, router_arguments


class Options(TypedDict, total=False):
    """The keyword arguments of `moe`. A call pays only for those that it is given."""

    norm: tuple[Any, float] | None
    residual: Any
    expert_map: Any
    routed_scale: float
    weights_on_input: bool
    invariant: bool
    activations: Activations
    up_schedule: Schedule
    down_schedule: Schedule
    dependent_launch: bool


def check_routing(ids: Any, weights: Any, router: Any, is_scaled: bool) -> None:
    """A call has either ids and weights, or a router. `is_scaled` says that it has a routed scale of its own."""
    if router is None:
        if ids is None or weights is None:
            raise TypeError(f"{'ids' if ids is None else 'weights'} is None; pass ids and weights, or a router")
    elif ids is not None or weights is not None:
        raise TypeError(f"router and {'weights' if ids is None else 'ids'} are both given; pass only one of them")
    elif is_scaled:
        raise TypeError("router and routed_scale are both given; pass the scale to Router()")


def moe(
    x: ArrayT,
    experts: Experts,
    ids: Any = None,
    weights: Any = None,
    *,
    router: Router | None = None,
    out: ArrayT | None = None,
    out_dtype: Any = None,
    out_ids: Any = None,
    out_weights: Any = None,
    workspace: Any = None,
    stream: Any = None,
    **options: Unpack[Options],
) -> ArrayT:
    """Returns the sum over j of weights[..., j] * expert ids[..., j] of x, of x's kind and type: [..., N].

    x is [..., K], as for `matmul`. `ids` is int32 or int64 [..., top_k], and an id that names no expert adds nothing.
    `weights` has its shape, and is float32 or of x's type. A `router` takes the place of both. docs/experts.md has the
    other arguments.
    """
    handle = experts_handle(experts)
    device = handle.device
    kind = kind_of(x, "x")
    queue, switch = find_stream(kind, device, stream)
    if switch:
        outputs = {"out": out, "out_dtype": out_dtype, "out_ids": out_ids, "out_weights": out_weights}
        with kind.on_stream(stream, device):
            return moe(x, experts, ids, weights, router=router, workspace=workspace, **outputs, **options)

    check_routing(ids, weights, router, "routed_scale" in options)
    kind.refuse_gradients(x, "x")
    x_view = kind.matrix(x, "x", queue)
    fields = read_keywords(options, Options, queue) if options else {}
    if experts.up_bias is not None:
        fields["up_bias"] = operand(experts.up_bias, "the experts' up_bias", queue)
    if experts.down_bias is not None:
        fields["down_bias"] = operand(experts.down_bias, "the experts' down_bias", queue)
    if router is not None:
        chooser, fields["routed_scale"] = router_arguments(router, queue), router._rule.routed_scale
        ids_view = None if out_ids is None else operand(out_ids, "out_ids", queue, written=True)
        weights_view = None if out_weights is None else operand(out_weights, "out_weights", queue, written=True)
    elif out_ids is None and out_weights is None:
        chooser, ids_view, weights_view = None, operand(ids, "ids", queue), operand(weights, "weights", queue)
    else:
        raise TypeError("out_ids and out_weights take a router's choices, and router is None; leave them out")
    if out is None:
        dtype = x_view.dtype if out_dtype is None else output_type(out_dtype, (x_view.dtype, "float32"))
        y_view = kind.empty(handle.result_shape(x_view), dtype, x_view.device)
    else:
        y_view = operand(out, "out", queue, written=True)
        if out_dtype is not None:
            output_type(out_dtype, (x_view.dtype, "float32"), y_view)

    held: list[_core.View] = []  # a workspace of this call's own, which must outlast the wait below

    def allocate(size: int) -> _core.View:
        held.append(kind.empty((size,), "uint8", device))
        return held[0]

    scratch = allocate if workspace is None else operand(workspace, "workspace", queue, written=True)
    handle.moe(x_view, ids_view, weights_view, y_view, scratch, fields, chooser, queue)

    # As in `matmul`, memory that no framework's allocator orders is kept from being reused by waiting.
    if not kind.has_streams and (stream is None or out is None or held):
        _core.synchronize(device, queue)
    return kind.finish(y_view) if out is None else out


def moe_workspace_bytes(
    experts: Experts,
    max_m: int,
    top_k: int | None = None,
    *,
    router: Router | None = None,
    norm: Any = None,
    activations: Activations = None,
) -> int:
    """The workspace that serves every call of `moe` with up to `max_m` tokens. It is 0 on the CPU.

    Pass the `top_k` of the ids, or the `router`. Pass the other two as to `moe`; for `norm`, True will do.
    """
    handle = experts_handle(experts)
    if (top_k is None) == (router is None):
        raise TypeError(f"top_k is {top_k!r} and router is {router!r}; pass one of them")
    chooser = None if router is None else router_arguments(router, 0)
    fields = abi_fields({"activations": activations}) | ({} if norm is None or norm is False else {"norm_gamma": True})
    count = integer(top_k, "top_k") if router is None else router.top_k
    return handle.workspace_for(integer(max_m, "max_m"), count, fields, chooser)
