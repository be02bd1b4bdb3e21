"""What the planner would run for a problem, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from bitmill import _core
from bitmill._arguments import current_gpu, device_text, dtype_name, integer, make_spec

_FALLBACK_DEVICE = "h100"
_PRINTED_RUNNERS_UP = 4


@dataclass(frozen=True)
class Plan:
    """One way to run a product on a GPU. Pass it to the product as `schedule` to force it."""

    problem: str
    device: str  # a name such as "h100", or "cuda:N"
    schedule: dict[str, int]
    kernel: str
    chosen_by: str  # "cost model", or "caller" when a schedule was given
    bound: str  # the largest part of the predicted time: "memory", "instructions" or "latency"
    blocks: int
    threads: int
    shared_bytes: int
    blocks_per_sm: int
    waves: float
    predicted_us: float
    workspace_bytes: int
    device_note: str = ""  # why this device, when the caller named none
    runners_up: tuple["Plan", ...] = field(default=(), repr=False, compare=False)  # every other candidate, best first

    def __str__(self) -> str:
        note = f" ({self.device_note})" if self.device_note else ""
        lines = [
            f"{self.problem} on {self.device}{note}",
            f"  kernel     {self.kernel}",
            f"  schedule   {schedule_text(self)}",
            f"  chosen by  {self.chosen_by}",
            f"  launch     {self.blocks} blocks of {self.threads} threads, {self.shared_bytes} bytes of shared memory",
            f"  occupancy  {self.blocks_per_sm} blocks per SM, {self.waves:.2f} waves",
            f"  workspace  {self.workspace_bytes} bytes",
            f"  predicted  {self.predicted_us:.1f} us, bound by {self.bound}",
        ]
        if shown := self.runners_up[:_PRINTED_RUNNERS_UP]:
            lines.append(f"  runners-up ({len(shown)} of {len(self.runners_up)})")
            lines += [f"  {plan.predicted_us:8.1f} us  {schedule_text(plan)}" for plan in shown]
        return "\n".join(lines)


Schedule: TypeAlias = Plan | Mapping[str, int] | str | None


def schedule_text(schedule: Schedule) -> str:
    """A schedule as the library reads it, such as "rows=64,k_split=4"."""
    if schedule is None:
        return ""
    if isinstance(schedule, str):
        return schedule
    knobs = schedule.schedule if isinstance(schedule, Plan) else schedule
    if not isinstance(knobs, Mapping):
        raise TypeError(f"schedule is {schedule!r}; pass a Plan, a dict such as {{'rows': 64}}, or text like 'rows=64'")
    return ",".join(f"{knob}={value}" for knob, value in knobs.items())


def _parse_schedule(text: str) -> dict[str, int]:
    return {knob: int(value) for knob, value in (pair.split("=") for pair in text.split(",") if pair)}


def _choose_device(device: object) -> tuple[str, str]:
    """The device's name for the library, and a note if the choice was ours."""
    if device is not None:
        name = device_text(device)
        return (f"cuda:{current_gpu()}" if name == "cuda" else name), ""
    try:
        gpu = _core.device_info(current_gpu())
    except RuntimeError:
        return _FALLBACK_DEVICE, "assumed, as there is no usable GPU here"
    return gpu["device"], f"the current GPU, {gpu['name']}"


def explain(
    m: int,
    n: int,
    k: int,
    format: str,
    device: object = None,
    *,
    dtype: Any = "bfloat16",
    schedule: Schedule = None,
    workspace_bytes: int = 0,
    scale_dtype: Any = None,
    zero_dtype: Any = None,
    operation: Literal["matmul", "scaled_mm"] = "matmul",
    fast_accumulation: bool = False,
    aligned: bool = True,
) -> Plan:
    """The plan that `matmul` runs for x [m, k] of type `dtype` and a weight [n, k].

    `device` is "cuda:N", or a name that needs no GPU: "a100", "l40s", "rtx4090", "h100", "h200", "b200", "rtx5090"
    or "gb10". The default is the current GPU, else "h100".

    With operation="scaled_mm", `format` is "fp8-tensor", "fp8-channel" or "fp8-block" for the kind of scales, and
    `dtype` is the output's. aligned=False is for operands that do not run along K in contiguous, 16-byte aligned lines.
    """
    m = integer(m, "m")
    if integer(workspace_bytes, "workspace_bytes") < 0:
        raise ValueError(f"workspace_bytes is {workspace_bytes}; pass 0 or more")
    spec = make_spec(format, n, k, scale_dtype, zero_dtype)
    name, note = _choose_device(device)
    activations = dtype_name(dtype) or "bfloat16"
    problem = f"M={m} N={n} K={k} {spec.format} with {activations} activations"
    if operation == "scaled_mm":
        problem = f"scaled_mm M={m} N={n} K={k} {spec.format} with {activations} output"
    options = (schedule_text(schedule), workspace_bytes, str(operation), bool(fast_accumulation), bool(aligned))
    plans = [
        Plan(problem, name, _parse_schedule(fields.pop("schedule")), device_note=note, **fields)
        for fields in _core.explain(spec, m, activations, name, *options)
    ]
    return replace(plans[0], runners_up=tuple(plans[1:]))
