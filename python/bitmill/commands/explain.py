"""`bitmill explain`."""

import json
import warnings
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import typer

from bitmill import plans, routing
from bitmill._terminal import printable, warn
from bitmill.bench.layers import BenchError
from bitmill.bench.settings import list_items, parse_m
from bitmill.commands import problems as options
from bitmill.plans import AMPLE_WORKSPACE, PRINTED_RUNNERS_UP, Plan, schedule_text
from bitmill.regret import Regret, measure_regret, random_weight
from bitmill.tuning import Problem

_DEVICE_HELP = (
    "cuda:N, or a name that needs no GPU: a100, l40s, rtx4090, h100, h200, b200, rtx5090 or gb10. Default: the "
    "current GPU, else h100."
)


def _choose_tables(table: Path | None, no_tables: bool) -> None:
    if table is not None and no_tables:
        raise BenchError("both --table and --no-tables were given; pass one of them")
    if table is not None:
        with warnings.catch_warnings(record=True, action="always") as caught:
            routing.set_table(table)
        for warning in caught:
            warn(str(warning.message))
    if table is not None or no_tables:
        routing.use_tables(not no_tables)


def _plan(problem: Problem, m: int, device: str | None, **choices: Any) -> Plan:
    call = {field.name: getattr(problem, field.name) for field in fields(problem)}
    return plans.explain(m, device=device, workspace_bytes=AMPLE_WORKSPACE, **call, **choices)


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
    return record | {"schedule": schedule_text(plan)}


def _record(name: str, problem: Problem, m: int, plan: Plan, regret: Regret | None) -> dict[str, Any]:
    record = {"name": name, **vars(problem), "m": m, "device": plan.device, **_plan_record(plan)}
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


def explain(
    model: options.ModelArgument = None,
    shapes: options.ShapesOption = None,
    formats: options.FormatsOption = None,
    ms: Annotated[
        list[str] | None, typer.Option("--tokens", "-m", metavar="M,...", help="Rows of x. Default: 1.")
    ] = None,
    ranks: options.RanksOption = 1,
    operation: options.OperationOption = options.Operation.MATMUL,
    activations: options.ActivationsOption = None,
    fast_accumulation: options.FastOption = False,
    invariant: options.InvariantOption = False,
    dtype: options.DtypeOption = "bfloat16",
    device: Annotated[str | None, typer.Option(help=_DEVICE_HELP)] = None,
    schedule: Annotated[str | None, typer.Option(help="Force some or all keys, such as rows=64,k_split=4.")] = None,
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
    tokens = sorted(set(map(parse_m, list_items(ms or ["1"]))))
    if not measure and (limit is not None or no_dependent_launch):
        raise BenchError(f"{'--limit' if limit else '--no-dependent-launch'} is for --measure; add that too")
    if measure and schedule:
        raise BenchError("--measure times every schedule; leave --schedule out, or time one with `bitmill bench`")
    if table is not None and (policy or routing.get_routing().policy) == "published":
        warn("--table has no effect under the published policy")
    if measure or cublaslt:
        device, _ = options.require_gpu(device, "--measure" if measure else "--cublaslt")
    if cublaslt:
        plans.use_cublaslt(device=device)
    _choose_tables(table, no_tables)
    problems = options.find_problems(
        model, shapes, formats, ranks, operation, activations, fast_accumulation, dtype, invariant
    )

    choices: dict[str, Any] = {"policy": policy}
    weight_for = lru_cache(maxsize=1)(random_weight)
    records = []
    for index, (problem, name, m) in enumerate((*item, m) for item in problems.items() for m in tokens):
        plan, regret = _plan(problem, m, device, schedule=schedule, **choices), None
        if measure:
            typer.echo(f"timing the candidates for {printable(name)}: {plan.problem}", err=True)
            weight, dependent = weight_for(problem, device), not no_dependent_launch
            regret = measure_regret(weight, problem, m, limit=limit, dependent_launch=dependent, **choices)
        if as_json:
            records.append(_record(name, problem, m, plan, regret))
        else:
            typer.echo("\n" * (index > 0) + _text(name, plan, regret))
    if as_json:
        typer.echo(json.dumps({"version": 1, "plans": records}, indent=2))
