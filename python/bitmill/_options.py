"""A call's options as one value: a dict that the binding copies into the C ABI's struct, field by field.

A new option takes a line here if it needs a check, and a line in python/src/fields.hpp.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bitmill._arguments import activations_code, boolean, dtype_name, integer, nonzero, read_norm, text
from bitmill._core import View
from bitmill._kinds import operand
from bitmill.gating import gate_code, gate_limit


@dataclass(frozen=True)
class Mixture:
    """The numbers of a call of `moe`, for planning and timing it without any experts."""

    count: int  # with the shared ones
    top_k: int
    shared: int = 0
    mapped_ids: int = 0  # the length of the expert_map, if there is one


def schedule_text(schedule: Any) -> str:
    """A Plan or a dict as the library reads it, such as "rows=64,k_split=4"."""
    if schedule is None or isinstance(schedule, str):
        return schedule or ""
    knobs = getattr(schedule, "schedule", schedule)
    if not isinstance(knobs, Mapping):
        raise TypeError(f"schedule is {schedule!r}; pass a Plan, a dict such as {{'rows': 64}}, or text like 'rows=64'")
    return ",".join(f"{knob}={value}" for knob, value in knobs.items())


def _schedule(value: Any, name: str) -> str:
    return text(schedule_text(value), name)


_ARRAYS = frozenset(("residual", "activation_scale", "expert_map", "azp", "azp_adj"))
# Each takes the value and the option's name.
_READERS: dict[str, Callable[[Any, str], Any]] = {
    "activations": lambda value, _: activations_code(value),
    "aligned": lambda value, _: bool(value),
    "chain_us": lambda value, _: float(value),
    "dependent_launch": lambda value, _: bool(value),
    "down_schedule": _schedule,
    "dtype": lambda value, _: dtype_name(value),
    "fast_accumulation": lambda value, _: bool(value),
    "gate": lambda value, name: 0 if value is None else gate_code(value, name),
    "gate_limit": gate_limit,
    "invariant": boolean,
    "kind": text,
    "m": integer,
    "norm": boolean,
    "operation": text,
    "out_dtype": lambda value, _: dtype_name(value),
    "policy": lambda value, name: None if value is None else text(value, name),
    "residual": boolean,
    "routed_scale": nonzero,
    "schedule": _schedule,
    "up_schedule": _schedule,
    "weights_on_input": boolean,
    "workspace_bytes": integer,
}


def _view(array: Any, name: str, stream: int) -> View | None:
    return array if array is None or type(array) is View else operand(array, name, stream)


def abi_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """Checks each option of a call that is only planned or timed, and so has no arrays."""
    fields = {name: _READERS[name](value, name) for name, value in options.items() if name != "experts"}
    if (experts := options.get("experts")) is None:
        return fields
    if not isinstance(experts, Mixture):
        raise TypeError(f"experts is {experts!r}; pass a bitmill.Mixture(count, top_k)")
    numbers = {name: integer(value, name) for name, value in vars(experts).items()}
    return fields | {"experts": numbers.pop("count")} | numbers


def refuse_unknown(options: Mapping[str, Any], known: Any) -> None:
    """`known` is the TypedDict that lists a function's `**options`."""
    if not options.keys() <= (names := known.__optional_keys__):
        raise TypeError(f"there is no option {min(options.keys() - names)!r}; pass some of {', '.join(sorted(names))}")


def read_keywords(options: Mapping[str, Any], known: Any, stream: int) -> dict[str, Any]:
    """Checks each option of a call that runs, and looks into its arrays for work on `stream`."""
    refuse_unknown(options, known)
    fields: dict[str, Any] = {}
    for name, value in options.items():
        if name in _ARRAYS:
            fields[name] = _view(value, name, stream)
        elif name == "norm":
            gamma, fields["norm_epsilon"] = read_norm(value)
            fields["norm_gamma"] = _view(gamma, "norm's gamma", stream)
        else:
            fields[name] = _READERS[name](value, name)
    return fields
