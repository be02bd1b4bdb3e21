"""A mixture of experts on torch tensors: the direct call, and the operator that stands for it in a traced graph."""

from typing import Any, TypeAlias

import torch
from torch import _C, Tensor, is_grad_enabled

from bitmill import _core
from bitmill._stacks import Stack
from bitmill.experts import Settings, attach
from bitmill.gating import GateActivation
from bitmill.torch import layout
from bitmill.torch.direct import HELPERS, settle_activations
from bitmill.torch.operators import NO_GRADIENT, define, is_tracked, ops
from bitmill.torch.products import is_watched, overload

# The up and the down stack, their layouts, the activation, its limit, and how many experts are shared.
Stacks: TypeAlias = tuple[Tensor, Tensor, str, str, GateActivation, float | None, int]
# A router's packed bytes, their layout, and all of `_ROUTER`.
Chooser: TypeAlias = tuple[Tensor, str, dict[str, Any]]

# The keys are in the operator's order. All but `activations_from` are the C ABI's names.
_OPTIONS = {
    "up_bias": None,
    "down_bias": None,
    "expert_map": None,
    "residual": None,
    "norm_gamma": None,
    "norm_epsilon": 0.0,
    "routed_scale": 1.0,
    "weights_on_input": False,
    "invariant": False,
    "activations": None,
    "activations_from": 0,
    "out_dtype": None,
}
_ROUTER = ("bias", "choice_bias", "top_k", "scoring", "renormalize", "groups", "top_groups")
_TENSORS = ("up_bias", "down_bias", "expert_map", "residual", "norm_gamma")

# A handle owns nothing, so it is right for whatever tensors lie at its addresses.
_handles: dict[tuple[Any, ...], tuple[_core.Experts, torch.device, int]] = {}


def attached(stacks: Stacks) -> tuple[_core.Experts, torch.device, int]:
    """A handle on the stacks, and their device as torch and the library name it."""
    up, down = stacks[:2]
    places = up.data_ptr(), down.data_ptr(), up.get_device(), up.nbytes, down.nbytes
    key = places, up.is_contiguous(), down.is_contiguous(), stacks[2:]
    found = _handles.get(key)
    if found is None:
        sides = list(zip(("up", "down"), stacks[:2], stacks[2:4], strict=True))
        ups, downs = (Stack(name, layout.spec_of(text), memory) for name, memory, text in sides)
        handle = attach(ups, downs, Settings(len(up), *stacks[4:]))
        for name, memory, text in sides:
            layout.check_label(memory, f"{name}_bytes", text)
        if len(_handles) >= layout.MOST_HANDLES:
            _handles.clear()
        found = _handles[key] = handle, up.device, handle.device
    return found


def _mix(x: Tensor, ids: Any, weights: Any, stacks: Stacks, options: dict[str, Any], router: Chooser | None) -> Any:
    """As `bitmill.moe`. It uses up `options`, whose `out_dtype` is torch.float32 or None."""
    handle, device, index = attached(stacks)
    chooser = None if router is None else (layout.attached(router[0], router[1])[0], router[2])
    dtype = options.pop("out_dtype", None)
    settle_activations(x, options)
    stream = 0 if index == _core.CPU else _C._cuda_getCurrentRawStream(index)
    return handle.moe_tensors(device, x, ids, weights, options, chooser, dtype, stream, HELPERS)


def mixture(x: Tensor, ids: Any, weights: Any, stacks: Stacks, options: dict[str, Any], router: Chooser | None) -> Any:
    """`options` holds some of `_OPTIONS`. A direct call cannot be traced, differentiated or given a non-tensor."""
    tensors = {key: options[key] for key in options if key in _TENSORS}
    if router is None:
        tensors["ids"], tensors["weights"] = ids, weights
    else:
        tensors["the router's bias"] = router[2]["bias"]
    needs_operator = is_watched(x) or (is_grad_enabled() and x.requires_grad)
    for each in tensors.values():
        if each is not None and (not isinstance(each, Tensor) or (is_grad_enabled() and each.requires_grad)):
            needs_operator = True
    if not needs_operator:
        return _mix(x, ids, weights, stacks, options, router)
    values = [options.get(key, default) for key, default in _OPTIONS.items()]
    if router is not None:
        values += [router[0], router[1], *[router[2][key] for key in _ROUTER]]
    else:
        values += [None] * (2 + len(_ROUTER))
    return overload(ops.moe, tensors, x=x)(x, ids, weights, *stacks, *values)


def _read(values: tuple[Any, ...]) -> tuple[Any, dict[str, Any], Chooser | None]:
    """The operator's arguments after the weights, as `_mix` takes them."""
    stacks, options, (memory, text, *router) = values[:7], values[7 : 7 + len(_OPTIONS)], values[7 + len(_OPTIONS) :]
    chooser = None if memory is None else (memory, text, dict(zip(_ROUTER, router, strict=True)))
    return stacks, dict(zip(_OPTIONS, options, strict=True)), chooser


def _moe(x: Tensor, ids: Tensor | None, weights: Tensor | None, *values: Any) -> Any:
    if is_grad_enabled() and is_tracked(x, weights, *values):  # the graph was traced on inputs that were not
        raise RuntimeError(NO_GRADIENT)
    return _mix(x, ids, weights, *_read(values))


def _moe_like(x: Tensor, ids: Tensor | None, weights: Tensor | None, *values: Any) -> Tensor:
    stacks, options, _ = _read(values)
    return x.new_empty((*x.shape[:-1], layout.spec_of(stacks[3]).n), dtype=options["out_dtype"])


define(
    "moe",
    "(Tensor x, Tensor? ids, Tensor? weights, "
    "Tensor up_bytes, Tensor down_bytes, str up_layout, str down_layout, str activation, float? limit, int shared, "
    "Tensor? up_bias, Tensor? down_bias, Tensor? expert_map, Tensor? residual, Tensor? gamma, float epsilon, "
    "float routed_scale, bool weights_on_input, bool invariant, str? activations, int activations_from, "
    "ScalarType? out_dtype, Tensor? router_bytes, str? router_layout, Tensor? router_bias, Tensor? choice_bias, "
    "int? top_k, int? scoring, bool? renormalize, int? groups, int? top_groups) -> Tensor",
    _moe,
    _moe_like,
)
