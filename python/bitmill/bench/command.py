"""The options of `bitmill bench`, and its progress display."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bitmill._terminal import printable
from bitmill.bench.document import make_document
from bitmill.bench.presets import DEFAULT_PRESET, PRESETS
from bitmill.bench.report import render
from bitmill.bench.run import Announce, count_steps, run
from bitmill.bench.settings import make_settings
from bitmill.bench.sources import open_model

_MODEL_HELP = (
    f"A safetensors folder or file, a Hugging Face id, or a preset: {', '.join(PRESETS)}. Default: {DEFAULT_PRESET}."
)


@contextmanager
def _progress(steps: int) -> Iterator[Announce]:
    """On stderr: a bar on a terminal, else a line for each step."""
    console = Console(stderr=True)
    done = count()
    if not console.is_interactive:
        yield lambda step: typer.echo(f"[{next(done) + 1}/{steps}] {printable(step)}", err=True)
        return
    columns = BarColumn(16), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # Redrawing only between steps keeps a second thread from disturbing the timings.
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=steps)
        yield lambda step: bar.update(task, description=printable(step), completed=next(done), refresh=True)


def bench(
    model: Annotated[str | None, typer.Argument(help=_MODEL_HELP, show_default=False)] = None,
    shapes: Annotated[
        list[str] | None,
        typer.Option("--shape", metavar="N,K", help="A weight to time instead of a model. Repeatable."),
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", "-f", metavar="NAME,...", help="Such as int4-g32,nvfp4,fp8-block. Default: int4-g128."
        ),
    ] = None,
    ms: Annotated[
        list[str] | None, typer.Option("--tokens", "-m", metavar="M,...", help="Rows of x. Default: 1,16.")
    ] = None,
    dtype: Annotated[str, typer.Option(help="Of x: bfloat16, float16, or on the CPU float32.")] = "bfloat16",
    device: Annotated[str | None, typer.Option(help="cpu, cuda or cuda:N. Default: a GPU if there is one.")] = None,
    threads: Annotated[int, typer.Option(min=0, max=1024, help="CPU threads. 0 uses every core.")] = 0,
    schedule: Annotated[str | None, typer.Option(help="Force a GPU schedule, such as rows=64,k_split=4.")] = None,
    rounds: Annotated[int, typer.Option(min=1, max=10_000, help="Timings of each product.")] = 11,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Pack a model's linear layers, check their products and time them."""
    settings = make_settings(
        device=device,
        threads=threads,
        formats=formats or ["int4-g128"],
        ms=ms or ["1,16"],
        dtype=dtype,
        schedule=schedule,
        rounds=rounds,
    )
    source = open_model(model, shapes or [])
    with _progress(count_steps(source, settings)) as announce:
        results = run(source, settings, announce)
    document = make_document(source, settings, results)
    typer.echo(json.dumps(document, indent=2) if as_json else render(document))
