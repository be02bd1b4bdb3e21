"""A call of `moe` as two problems, for explaining and tuning it without any experts."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

import numpy as np

from bitmill import _core
from bitmill._arguments import Activations, boolean, dtype_for, integer, make_spec
from bitmill._options import Mixture, abi_fields, refuse_unknown
from bitmill.gating import gated
from bitmill.plans import Schedule, Step, choose_device
from bitmill.tuning import Problem
from bitmill.weights import quantize

_SAMPLE_ROWS = 256  # two blocks of scales


class Call(TypedDict, total=False):
    """The keyword arguments of `moe_problems` that are fields of `Problem`."""

    dtype: Any
    scale_dtype: Any
    zero_dtype: Any
    out_dtype: Any
    activations: Activations
    invariant: bool


def moe_problems(
    inner_size: int, k: int, format: str, experts: Mixture, *, has_gate: bool = True, **options: Unpack[Call]
) -> list[Problem]:
    """The up and the down product of experts whose up is [inner_size, k]. They are a block for `tune`."""
    refuse_unknown(options, Call)
    inner_size, k = integer(inner_size, "inner_size"), integer(k, "k")
    types: dict[str, Any] = {name: options.get(name) for name in ("scale_dtype", "zero_dtype")}
    make_spec(format, inner_size, k, **types).weight_bytes()  # refuses a bad size by its name
    down = Problem(k, inner_size, format, "experts-down", experts=experts, **options)
    if not boolean(has_gate, "has_gate"):
        return [Problem(inner_size, k, format, "experts-up", experts=experts, **options), down]
    # A join may change the format, and only real weights can be asked how.
    sample = quantize(np.zeros((min(inner_size, _SAMPLE_ROWS), k), np.float32), format, **types)
    both = gated(sample, sample).weight
    options.update({"scale_dtype": both.scale_dtype, "zero_dtype": both.zero_dtype})
    return [Problem(2 * inner_size, k, both.format, "experts-up", experts=experts, **options), down]


def launches(calls: Sequence[dict[str, Any]], device: object) -> tuple[Step, ...]:
    """From `explain`'s arguments for the up and for the down product."""
    arguments: list[Any] = []
    for given in calls:
        call: dict[str, Any] = {"gathered_k": None} | given | {"dtype": dtype_for(given["format"], given["dtype"])}
        spec = make_spec(*map(call.pop, ("format", "n", "k", "scale_dtype", "zero_dtype", "gathered_k")))
        arguments += [spec, abi_fields(call) | {"device": choose_device(device)[0]}]
    return tuple(Step(**step) for step in _core.explain_moe(*arguments))


def explain_moe(
    m: int,
    inner_size: int,
    k: int,
    format: str,
    experts: Mixture,
    device: object = None,
    *,
    has_gate: bool = True,
    up_schedule: Schedule = None,
    down_schedule: Schedule = None,
    **options: Unpack[Call],
) -> tuple[Step, ...]:
    """The launches of `moe` from ids to y, for x [m, k]. It needs no GPU, and `device` is as in `explain`."""
    up, down = moe_problems(inner_size, k, format, experts, has_gate=has_gate, **options)
    calls = vars(up) | {"m": m, "schedule": up_schedule}, vars(down) | {"m": m, "schedule": down_schedule}
    return launches(calls, device)
