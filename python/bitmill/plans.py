"""What the planner would run for a problem and why, and which routes it may weigh."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from bitmill import _core
from bitmill._arguments import Activations, current_gpu, device_index, dtype_for, gpu_name, integer, make_spec
from bitmill._options import Mixture, abi_fields, refuse_unknown
from bitmill._options import schedule_text as schedule_text
from bitmill.gating import GateActivation
from bitmill.routing import Policy
from bitmill.weights import Weight

Operation: TypeAlias = Literal["matmul", "scaled_mm", "experts-up", "experts-down"]

_FALLBACK_DEVICE = "h100"
PRINTED_RUNNERS_UP = 4
AMPLE_WORKSPACE = 1 << 62


@dataclass(frozen=True)
class Step:
    """One launch of a call."""

    kernel: str
    schedule: str  # "" unless it multiplies
    first_token: int
    tokens: int
    blocks: int  # these three are 0 for cuBLASLt, which does not tell its own
    threads: int
    shared_bytes: int

    def __str__(self) -> str:
        grid = f"{self.blocks} blocks of {self.threads} threads, {self.shared_bytes} bytes of shared memory"
        tokens = f"tokens {self.first_token} to {self.first_token + self.tokens - 1}"
        return f"{self.kernel}, {tokens}" + (f": {grid}" if self.blocks else "")


@dataclass(frozen=True)
class Plan:
    """One way to run a product on a GPU. Pass it to the product as `schedule` to force it."""

    problem: str
    device: str  # a name such as "h100", or "cuda:N"
    schedule: dict[str, int]  # has "pair", "fp8", "cublaslt" and "body" only where they are not 0
    kernel: str
    chosen_by: str  # "caller", "override", "user table", "shipped table", "published rule" or "cost model"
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
    route: tuple[str, ...] = field(default=(), repr=False)  # in words, what happens beside the kernel's one launch
    reason: str = field(default="", repr=False)  # why it was chosen, and which routes were passed over
    steps: tuple[Step, ...] = field(default=(), repr=False, compare=False)  # none for a runner-up, or for experts

    def __str__(self) -> str:
        note = f" ({self.device_note})" if self.device_note else ""
        occupancy = f"  occupancy  {self.blocks_per_sm} blocks per SM, {self.waves:.2f} waves"
        lines = [
            f"{self.problem} on {self.device}{note}",
            f"  kernel     {self.kernel}",
            f"  schedule   {schedule_text(self)}",
            *(f"  route      {step}" for step in self.route),
            f"  chosen by  {self.chosen_by}",
            *([f"  reason     {self.reason}"] if self.reason else []),
            *(f"  launch     {step}" for step in self.steps),
            *([] if "cublaslt" in self.schedule else [occupancy]),
            *([f"  workspace  {self.workspace_bytes} bytes"] if not self.problem.startswith("experts") else []),
            f"  predicted  {self.predicted_us:.1f} us, bound by {self.bound}",
        ]
        if shown := self.runners_up[:PRINTED_RUNNERS_UP]:
            lines.append(f"  runners-up ({len(shown)} of {len(self.runners_up)})")
            lines += [f"  {plan.predicted_us:8.1f} us  {schedule_text(plan)}" for plan in shown]
        return "\n".join(lines)


Schedule: TypeAlias = Plan | Mapping[str, int] | str | None


def _parse_schedule(schedule: str) -> dict[str, int]:
    return {knob: int(value) for knob, value in (pair.split("=") for pair in schedule.split(",") if pair)}


def _route(schedule: dict[str, int], m: int, operation: str, activations: Activations) -> tuple[str, ...]:
    steps = []
    if activations is not None:
        form = "for 8-bit tensor cores" if "fp8" in schedule else "and scaled back, for 16-bit tensor cores"
        steps.append(f"x is first quantized {form}; the prediction leaves that out")
    if "cublaslt" in schedule:
        copy = " a 16-bit copy of the weight, which each call writes to the workspace"
        steps.append("cuBLASLt multiplies" + (" by" + copy if operation == "matmul" else " the tensors as they are"))
    if body := schedule.get("body"):
        steps.append(f"this kernel takes the first {body} tokens, and a second launch the other {m - body}")
    return tuple(steps)


def choose_device(device: object) -> tuple[str, str]:
    """The device's name for the library, and a note if the choice was ours."""
    if device is not None:
        return gpu_name(device), ""
    try:
        gpu = _core.device_info(current_gpu())
    except RuntimeError:
        return _FALLBACK_DEVICE, "assumed, as there is no usable GPU here"
    return gpu["device"], f"the current GPU, {gpu['name']}"


class Call(TypedDict, total=False):
    """The keyword arguments of `explain` that go to the planner as they are."""

    operation: Operation
    experts: Mixture | None
    out_dtype: Any
    activations: Activations
    fast_accumulation: bool
    invariant: bool
    norm: bool
    gate: GateActivation | None
    gate_limit: float | None
    residual: bool
    aligned: bool
    schedule: Schedule
    policy: Policy | None


def explain(
    m: int,
    n: int,
    k: int,
    format: str,
    device: object = None,
    *,
    dtype: Any = None,
    workspace_bytes: int = 0,
    scale_dtype: Any = None,
    zero_dtype: Any = None,
    gathered_k: int | None = None,
    **options: Unpack[Call],
) -> Plan:
    """The plan that a product runs for x [m, k] and a weight [n, k]. docs/python.md has the arguments.

    `dtype` is x's, or for "scaled_mm" the output's, and by default bfloat16 or a dense weight's own type. Where
    `matmul` makes a workspace of its own, workspace_bytes=0 stands for that one.
    """
    refuse_unknown(options, Call)
    operation, activations = options.get("operation", "matmul"), options.get("activations")
    if integer(workspace_bytes, "workspace_bytes") < 0:
        raise ValueError(f"workspace_bytes is {workspace_bytes}; pass 0 or more")
    spec = make_spec(format, n, k, scale_dtype, zero_dtype, gathered_k)
    name, note = choose_device(device)
    dtype = dtype_for(format, dtype)
    call = abi_fields({**options, "m": m, "dtype": dtype, "workspace_bytes": workspace_bytes})
    problem = f"M={m} N={n} K={k} {spec.format} with {dtype} activations"
    if gathered_k:
        problem = problem.replace(f"K={k}", f"K={k} (gathered to {gathered_k})")
    if activations is not None:
        if operation == "scaled_mm":
            raise ValueError(f"activations is {activations!r}, and only operation='matmul' has it; leave it out")
        problem += f" as {activations}"
    named = {"norm": "norm", "gate": f"{options.get('gate')} gate", "residual": "residual", "invariant": "invariant"}
    words = "".join(f", {word}" for option, word in named.items() if call.get(option))
    problem += words
    if operation == "scaled_mm":
        problem = f"scaled_mm M={m} N={n} K={k} {spec.format} with {dtype} output"
    if experts := options.get("experts"):
        problem = f"{operation}, {experts.top_k} of {experts.mapped_ids or experts.count - experts.shared}, {problem}"
    if call.get("out_dtype", "") not in ("", dtype):
        problem = f"{problem.removesuffix(f' with {dtype} output')}, {call['out_dtype']} output"
    if not workspace_bytes and (gathered_k or activations or words):
        call["workspace_bytes"] = AMPLE_WORKSPACE
    candidates, steps = _core.explain(spec, call | {"device": name})
    plans = []
    for fields in candidates:
        knobs = _parse_schedule(fields.pop("schedule"))
        route = _route(knobs, m, operation, activations)
        plans.append(Plan(problem, name, knobs, device_note=note, route=route, **fields))
    return replace(plans[0], runners_up=tuple(plans[1:]), steps=tuple(Step(**step) for step in steps))


def plan_for(w: Weight, m: int, **options: Any) -> Plan:
    """`explain` for a weight on a GPU, in a call that has all the workspace that it can use."""
    types: dict[str, Any] = {"scale_dtype": w.scale_dtype, "zero_dtype": w.zero_dtype, "gathered_k": w.gathered_k}
    n, k = w.shape
    return explain(m, n, k, w.format, w.device, workspace_bytes=AMPLE_WORKSPACE, **types, **options)


def use_cublaslt(use: bool = True, *, device: object = "cuda") -> None:
    """Loads cuBLASLt and lets the planner weigh it on one GPU, or with False stops that. It is off at first.

    It is a route for `scaled_mm` and, on GPUs without wgmma kernels, for `matmul` on a bfloat16 copy of the weight, for
    which `workspace_bytes` then makes room. Raises RuntimeError if cuBLASLt is not installed.
    """
    if not isinstance(use, bool):
        raise TypeError(f"use is {use!r}; pass True or False, and name a GPU with device=")
    index = device_index(device)
    if index == _core.CPU:
        raise ValueError(f"device is {device!r}, and cuBLASLt runs on GPUs; pass 'cuda' or 'cuda:N'")
    _core.use_cublaslt(index, use)
