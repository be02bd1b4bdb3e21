"""The options of `bitmill bench`, and its progress display."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bitmill.cli import options
from bitmill.cli.bench.baseline import read_baseline
from bitmill.cli.bench.compare import caveats, compare, looks_slower, require_a_match, why_unmatched
from bitmill.cli.bench.compare_report import render_comparison
from bitmill.cli.bench.document import make_document
from bitmill.cli.bench.options import Options, resolve
from bitmill.cli.bench.plot_file import check_plot_file, write_plot
from bitmill.cli.bench.report import render
from bitmill.cli.bench.run import Announce, count_steps, run
from bitmill.cli.errors import CommandError, NotAModelError
from bitmill.cli.terminal import printable, warn

SLOWDOWN_STATUS = 3  # 1 is an error, and 2 bad usage

_COMPARE_HELP = (
    f"Compare with earlier --json output, and end with status {SLOWDOWN_STATUS} on a slowdown. It also supplies the "
    "shapes and the options that are not given."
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
    model: options.ModelArgument = None,
    shapes: options.ShapesOption = None,
    config_only: options.ConfigOnlyOption = False,
    formats: options.FormatsOption = None,
    ms: Annotated[list[str] | None, options.tokens_option("1,16, or more with --plot")] = None,
    ranks: options.RanksOption = None,
    fuse: options.FuseOption = None,
    all_layers: options.AllLayersOption = False,
    operation: options.OperationOption = None,
    activations: options.ActivationsOption = None,
    fast_accumulation: options.FastOption = False,
    invariant: options.InvariantOption = False,
    dtype: options.DtypeOption = None,
    device: Annotated[str | None, typer.Option(help="cpu, cuda or cuda:N. Default: a GPU if there is one.")] = None,
    threads: Annotated[
        int | None, typer.Option(min=0, max=1024, help="CPU threads. 0, the default, uses every core.")
    ] = None,
    schedule: Annotated[str | None, typer.Option(help="Force a GPU schedule, such as rows=64,k_split=4.")] = None,
    rounds: Annotated[int, typer.Option(min=1, max=10_000, help="Timings of each product.")] = 11,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Draw time against M in an .svg, .png or .pdf file. Needs matplotlib."
        ),
    ] = None,
    old: Annotated[
        Path | None, typer.Option("--compare", metavar="OLD.json", readable=False, help=_COMPARE_HELP)
    ] = None,
) -> None:
    """Pack a model's linear layers, check their products and time them."""
    shared = options.Shared.among(locals())
    if plot:
        check_plot_file(plot)
    baseline = read_baseline(old) if old else None
    try:
        given = Options(shared, ms or [], device, threads, schedule, rounds)
        source, settings = resolve(given, baseline, for_plot=plot is not None)
    except NotAModelError:
        if as_json and model and model.lower().endswith(".json"):
            raise CommandError(
                f"{model} is not a model, and --json takes no file; send its output to one with `>`"
            ) from None
        raise
    warnings = []
    if baseline:
        require_a_match(baseline, source, settings)
        warnings = caveats(baseline, source, settings)
    for warning in (*source.warnings, *warnings):
        warn(warning)

    with _progress(count_steps(source, settings)) as announce:
        results = run(source, settings, announce, partial(looks_slower, baseline) if baseline else None)
    document = make_document(source, settings, results)
    if baseline:
        document["comparison"] = compare(baseline, document, warnings, why_unmatched(baseline, source, settings))

    typer.echo(json.dumps(document, indent=2) if as_json else render(document))
    if baseline:
        typer.echo("\n" + render_comparison(document["comparison"]), err=as_json)
    if plot:  # last, so that a full disk does not cost the figures
        write_plot(plot, document, baseline)
        typer.echo(f"wrote {printable(str(plot))}", err=True)
    if baseline and document["comparison"]["slower"]:
        raise typer.Exit(SLOWDOWN_STATUS)
