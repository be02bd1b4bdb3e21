"""The options of `bitmill bench`, and its progress display."""

import json
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from bitmill.cli import options
from bitmill.cli.bench.baseline import read_baseline
from bitmill.cli.bench.compare import caveats, compare, looks_slower, require_a_match, why_unmatched
from bitmill.cli.bench.compare_report import render_comparison
from bitmill.cli.bench.document import make_document
from bitmill.cli.bench.options import choose_settings, choose_workload, with_plot_tokens
from bitmill.cli.bench.plot_file import check_plot_file, write_plot
from bitmill.cli.bench.report import render
from bitmill.cli.bench.run import count_steps, run
from bitmill.cli.errors import CommandError, NotAModelError
from bitmill.cli.terminal import printable, progress, warn

SLOWDOWN_STATUS = 3  # 1 is an error, and 2 bad usage

_COMPARE_HELP = (
    f"Compare with earlier --json output, and end with status {SLOWDOWN_STATUS} on a slowdown. It also supplies the "
    "shapes and the options that are not given."
)


@options.takes_shared
def bench(
    shared: options.Shared,
    ms: Annotated[list[str] | None, options.tokens_option("1,16, or more with --plot")] = None,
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
    if plot:
        check_plot_file(plot)
    baseline = read_baseline(old) if old else None
    settings = choose_settings(shared, baseline, ms, device, threads, schedule, rounds)
    if plot and not ms:
        settings = with_plot_tokens(settings)
    try:
        source = choose_workload(shared, baseline, settings.selection)
    except NotAModelError:
        if as_json and shared.model and shared.model.lower().endswith(".json"):
            raise CommandError(
                f"{shared.model} is not a model, and --json takes no file; send its output to one with `>`"
            ) from None
        raise
    warnings = []
    if baseline:
        require_a_match(baseline, source, settings)
        warnings = caveats(baseline, source, settings)
    for warning in (*source.warnings, *warnings):
        warn(warning)

    doubt, step, steps = partial(looks_slower, baseline) if baseline else None, count(1), count_steps(source, settings)
    with progress() as show:
        results = run(source, settings, lambda text: show(next(step), steps, text), doubt)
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
