"""`bitmill explain`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import typer

from bitmill import plans, routing
from bitmill.cli import options
from bitmill.cli.problems import problem_of, problems_of, select_and_warn
from bitmill.cli.terminal import labelled, printable, warn
from bitmill.cli.tokens import sample_tokens
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Block, Layer, mixture_of, name_of
from bitmill.mixture_plans import launches
from bitmill.plans import AMPLE_WORKSPACE, PRINTED_RUNNERS_UP, Plan, schedule_text
from bitmill.regret import Regret, measure_regret, random_weight
from bitmill.tuning import Problem

_DEVICE_HELP = (
    "cuda:N, or a name that needs no GPU: a100, l40s, rtx4090, h100, h200, b200, rtx5090 or gb10. Default: the "
    "current GPU, else h100."
)


@dataclass(frozen=True)
class _Case:
    problem: Problem
    inputs: int  # the weight's K, which for a gathered one is not the problem's
    gathered_k: int | None
    m: int

    def call(self) -> dict[str, Any]:
        return vars(self.problem) | {"k": self.inputs, "gathered_k": self.gathered_k, "m": self.m}


def _case(problem: Problem, layer: Layer, m: int) -> _Case:
    return _Case(problem, layer.k, layer.storage.gathered_k, m)


def _cases(
    layers: Sequence[Layer], ms: Sequence[int], call: Call, dtype: str, more: dict[str, Any]
) -> dict[_Case, str]:
    """With the names of their layers. An expert has the tokens that it gets of M."""
    cases = defaultdict(list)
    for layer in layers:
        for place, m in product(layer.places or [None], ms):
            problem = replace(problem_of(layer, call, dtype, place), **more)
            cases[_case(problem, layer, layer.tokens(m))].append(layer)
    return {case: name_of(same) for case, same in cases.items()}


def _mixtures(blocks: Sequence[Block], ms: Sequence[int], call: Call, dtype: str) -> Iterator[dict[_Case, str]]:
    """The two products of each call of `moe`."""
    for block, m in product(blocks, ms):
        pairs = zip(problems_of(block, call, dtype), block, strict=True)
        yield {_case(problem, layer, m): layer.name for problem, (layer, _) in pairs}


def _describe_experts(layers: Sequence[Layer], ms: Sequence[int]) -> None:
    """An expert's plan is for another M than the one that the user gave."""
    for experts in dict.fromkeys(layer.experts for layer in layers):
        if experts and (shares := [f"M={experts.tokens(m)} at -m {m}" for m in ms if experts.tokens(m) != m]):
            said = f"a token goes to {experts.top_k} of {experts.count}, so each that runs has {', '.join(shares)}"
            typer.echo("\n".join(labelled("experts", said)) + "\n")


def _text(name: str, plan: Plan, regret: Regret | None) -> str:
    lines = f"{printable(name)}: {plan}".split("\n")
    if regret is not None:
        lines.append(f"  measured   {1 + len(regret.screened)} of {regret.candidates} candidates; * is the chosen one")
        for finalist in regret.finalists:
            mark = "*" if finalist is regret.chosen else " "
            lines.append(f"  {finalist.us:8.2f} us {mark}{schedule_text(finalist.plan)}")
        if regret.failed:
            lines.append(f"  failed     {len(regret.failed)}, the first with: {regret.failed[0][1]}")
        times = f"{regret.chosen.us:.2f} us against the best's {regret.best.us:.2f}"
        lines.append(f"  regret     {regret.regret:.1%}: {times}")
    return "\n".join(map(printable, lines))


def _plan_record(plan: Plan) -> dict[str, Any]:
    left_out = ("problem", "device", "device_note", "runners_up")
    record = {field.name: getattr(plan, field.name) for field in fields(plan) if field.name not in left_out}
    return record | {"schedule": schedule_text(plan), "steps": list(map(asdict, plan.steps))}


def _record(name: str, case: _Case, plan: Plan, regret: Regret | None) -> dict[str, Any]:
    record = {"name": name, **case.call(), "device": plan.device, **_plan_record(plan)}
    record["experts"] = case.problem.experts and asdict(case.problem.experts)
    record["candidates"] = 1 + len(plan.runners_up)
    record["runners_up"] = list(map(_plan_record, plan.runners_up[:PRINTED_RUNNERS_UP]))
    record["measured"] = regret and {
        "us": regret.chosen.us,
        "regret": regret.regret,
        "timed": 1 + len(regret.screened),
        "failed": len(regret.failed),
        "finalists": [{"schedule": schedule_text(each.plan), "us": each.us} for each in regret.finalists],
    }
    return record


@options.takes_shared
def explain(
    shared: options.Shared,
    ms: Annotated[list[str] | None, options.tokens_option("1")] = None,
    device: Annotated[str | None, typer.Option(help=_DEVICE_HELP)] = None,
    schedule: Annotated[str | None, typer.Option(help="Force some or all keys, such as rows=64,k_split=4.")] = None,
    norm: Annotated[bool, typer.Option("--norm", help="Fuse an RMS norm. A model has bitmill.hf's fusions.")] = False,
    gate: Annotated[str | None, typer.Option(help="Fuse a gate, such as silu. N counts it and up.")] = None,
    residual: Annotated[bool, typer.Option("--residual", help="Fuse a residual.")] = False,
    out_dtype: Annotated[str | None, typer.Option(help="float32 for a result of that type.")] = None,
    policy: Annotated[str | None, typer.Option(help="measured or published. Default: the one in force.")] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="A routing table, in place of BITMILL_TABLE.")
    ] = None,
    no_tables: Annotated[bool, typer.Option("--no-tables", help="Use neither your table nor the shipped one.")] = False,
    cublaslt: Annotated[bool, typer.Option("--cublaslt", help="Weigh cuBLASLt too. Needs a GPU.")] = False,
    measure: Annotated[
        bool, typer.Option("--measure", help="Time all the candidates, and give the regret. Needs a GPU.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="With --measure, time only this many, by predicted time.")
    ] = None,
    no_dependent_launch: options.SerialOption = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False,
) -> None:
    """Show which schedule a product runs, and why. Needs no GPU."""
    tokens = sample_tokens(ms or ["1"])
    if not measure and (limit is not None or no_dependent_launch):
        raise ValueError(f"{'--limit' if limit else '--no-dependent-launch'} is for --measure; add that too")
    if table is not None and no_tables:
        raise ValueError("both --table and --no-tables were given; pass one of them")
    if measure and schedule:
        raise ValueError("--measure times every schedule; leave --schedule out, or time one with `bitmill bench`")
    if table is not None and (policy or routing.get_routing().policy) == "published":
        warn("--table has no effect under the published policy")
    if measure or cublaslt:
        device, _ = options.require_gpu(device, "--measure" if measure else "--cublaslt")
    if cublaslt:
        plans.use_cublaslt(device=device)
    if table is not None:
        routing.set_table(table)
    if table is not None or no_tables:
        routing.use_tables(not no_tables)
    selection, dtype = shared.selection(), shared.dtype_on(cpu=False)
    workload = select_and_warn(shared.open(), selection)
    given = {"norm": norm, "gate": gate, "residual": residual, "out_dtype": out_dtype}
    more = {name: value for name, value in given.items() if value}
    mixed = [
        each for each in workload.blocks() if mixture_of(each, selection.call) and not (more or schedule or measure)
    ]
    layers = [layer for layer in workload.layers if not any(layer in dict(block) for block in mixed)]
    cases, up_before = _cases(layers, tokens, selection.call, dtype, more), {}
    for mixture in _mixtures(mixed, tokens, selection.call, dtype):
        up, down = mixture
        cases |= mixture
        up_before[down] = up
    if not as_json:
        _describe_experts(layers, tokens)

    choices: dict[str, Any] = {"policy": policy}
    where: dict[str, Any] = {"device": device, "workspace_bytes": AMPLE_WORKSPACE}
    weight_for = lru_cache(maxsize=1)(random_weight)
    records, planned = [], {}
    for index, (case, name) in enumerate(cases.items()):
        plan, regret = plans.explain(**case.call(), **where, schedule=schedule, **choices), None
        planned[case] = plan
        if case in up_before:
            chosen = [each.call() | {"schedule": planned[each]} for each in (up_before[case], case)]
            plan = replace(plan, steps=launches(chosen, device))
        if measure:
            typer.echo(f"timing the candidates for {printable(name)}: {plan.problem}", err=True)
            weight, dependent = weight_for(case.problem, device), not no_dependent_launch
            regret = measure_regret(weight, case.problem, case.m, limit=limit, dependent_launch=dependent, **choices)
        if as_json:
            records.append(_record(name, case, plan, regret))
        else:
            typer.echo("\n" * (index > 0) + _text(name, plan, regret))
    if as_json:
        typer.echo(json.dumps({"version": 1, "plans": records}, indent=2))
