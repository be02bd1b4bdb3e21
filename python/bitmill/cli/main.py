"""The `bitmill` command."""

import io
import json
import sys
import warnings
from collections import Counter
from dataclasses import asdict
from typing import Annotated

import typer

from bitmill.cli.bench.command import bench
from bitmill.cli.check import check
from bitmill.cli.explain import explain
from bitmill.cli.routes import routes
from bitmill.cli.terminal import counted, labelled, printable, warn
from bitmill.cli.tune import tune
from bitmill.info import DeviceInfo, build_info, devices, get_threads, survey, why_no_gpu
from bitmill.routing import Routing, RoutingTable, get_routing

app = typer.Typer(
    help="Low-bit matmuls for LLM inference.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _version(wanted: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
    if wanted:
        typer.echo(f"bitmill {build_info().version}")
        raise typer.Exit


def _describe(gpu: DeviceInfo) -> str:
    features = {"clusters": gpu.has_clusters, "dependent launch": gpu.has_dependent_launch}
    return (
        f"{gpu.name}, SM{gpu.capability}, {gpu.sm_count} SMs, {gpu.memory_bytes / 2**30:.0f} GiB, "
        f"{gpu.l2_bytes / 2**20:.0f} MiB of L2; runs code for SM{gpu.code_target}"
    ) + "".join(f", {feature}" for feature, present in features.items() if present)


def _describe_routing(routing: Routing) -> list[str]:
    tables = f"{counted(routing.table_routes, 'route')} in the user's table"
    if not routing.use_tables or routing.policy == "published":
        tables = "no table is used"
    lines = labelled("routing", f"policy {routing.policy}, {tables}, log {routing.log_level}")
    return lines + (labelled("override", routing.overrides) if routing.overrides else [])


@app.command()
def info(as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")] = False) -> None:
    """Show this build, its usable devices and the routing in force."""
    build, gpus, reason = build_info(), devices(), why_no_gpu()
    try:
        routing, routing_error = get_routing(), None
    except ValueError as error:  # from an environment variable
        routing, routing_error = None, str(error)
    shipped = Counter(route.gpu for route in RoutingTable.shipped().routes())
    if as_json:
        facts = {
            "build": asdict(build),
            "threads": get_threads(),
            "gpus": list(map(asdict, gpus)),
            "why_no_gpu": reason,
            "routing": routing and asdict(routing),
            "routing_error": routing_error,
            "shipped_routes": shipped,
        }
        typer.echo(json.dumps({"version": 1, **facts}, indent=2))
        return
    cuda = f"CUDA {build.cuda_version}, {build.gpu_kernels} kernels for {build.cuda_architectures}"
    lines = labelled("bitmill", build.version)
    lines += labelled("build", cuda if build.cuda_version else "without CUDA")
    lines += labelled("cpu", f"{build.cpu_kernels} kernels, threads: {get_threads()}")
    if reason is not None:
        lines += labelled("gpu", f"none: {reason}")
    else:
        for gpu in survey():
            lines += labelled("unusable", gpu) if isinstance(gpu, str) else labelled(gpu.device, _describe(gpu))
            lines += labelled("warning", gpu.warning) if isinstance(gpu, DeviceInfo) and gpu.warning else []
    lines += _describe_routing(routing) if routing else labelled("routing", f"unusable: {routing_error}")
    tables = [f"{counted(count, 'route')} for {name}" for name, count in shipped.items()]
    lines += labelled("shipped", ", ".join(tables) or "no routes")
    typer.echo("\n".join(lines))


app.command()(bench)
app.command()(check)
app.command()(explain)
app.command()(tune)
app.add_typer(routes, name="routes")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks "µ" still gets its table
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: warn(str(message))  # they may quote a checkpoint's names
            app(prog_name="bitmill")
    except (ValueError, RuntimeError, MemoryError, OSError, ImportError) as error:  # the last names an extra
        typer.echo(f"error: {printable(str(error) or type(error).__name__)}", err=True)
        sys.exit(1)
