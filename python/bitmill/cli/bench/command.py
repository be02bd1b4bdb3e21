"""`bitmill bench`. An option that was left out comes from the baseline, if there is one."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import bitmill
from bitmill._extras import require
from bitmill.cli import options
from bitmill.cli.bench.baseline import Baseline, read_baseline
from bitmill.cli.bench.compare import caveats, compare, looks_slower, render_comparison, require_a_match, why_unmatched
from bitmill.cli.bench.document import make_document
from bitmill.cli.bench.plot_file import check_plot_file, write_plot
from bitmill.cli.bench.report import render
from bitmill.cli.bench.run import run
from bitmill.cli.bench.settings import Device, Lengths, Settings, choose_device
from bitmill.cli.terminal import printable, progress, warn
from bitmill.cli.tokens import sample_tokens
from bitmill.cli.workload.layers import Workload
from bitmill.cli.workload.model import NotAModelError
from bitmill.cli.workload.selection import Selection, select

SLOWDOWN_STATUS = 3  # 1 is an error, and 2 bad usage

_COMPARE_HELP = (
    f"Compare with earlier --json output, and end with status {SLOWDOWN_STATUS} on a slowdown. It also supplies the "
    "shapes and the options that are not given."
)
_GENERATE_HELP = "Time a whole model's `generate`, with -m as the batch sizes. Needs bitmill[hf]."
# For a plot. On a GPU, steps lie just past the powers of two. The CPU's time soon grows in proportion to M.
_GPU_MS = (1, 2, 4, 8, 9, 12, 16, 17, 24, 32, 33, 48, 64, 65, 96, 128, 129, 192, 256, 257, 384, 512, 513, 768, 1024)
_CPU_MS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


def _workload(shared: options.Shared, baseline: Baseline | None, selection: Selection, as_json: bool) -> Workload:
    if baseline and shared.model is None and not shared.shapes:
        return baseline.workload(selection)
    try:
        model = shared.open()
    except NotAModelError:
        if as_json and shared.model and shared.model.lower().endswith(".json"):
            advice = "and --json takes no file; send its output to one with `>`"
            raise ValueError(f"{shared.model} is not a model, {advice}") from None
        raise
    if baseline and not selection.formats and not model.is_quantized:
        selection = replace(selection, formats=tuple(baseline.formats))
    return select(model, selection)


def _refuse(given: dict[str, object], why: str) -> None:
    for name, value in given.items():
        if value:
            raise ValueError(f"{name} {why}; leave it out")


def _bench_generate(shared: options.Shared, device: Device, head: str | None, lengths: Lengths, as_json: bool) -> None:
    given: dict[str, object] = {"--shape": shared.shapes, "--block": shared.block, "--config-only": shared.config_only}
    given |= {"--tp": (shared.ranks or 1) > 1, "--all-layers": shared.all_layers, "--no-fuse": shared.fuse is False}
    given |= {"--operation": shared.operation not in (None, "matmul"), "--fast-accumulation": shared.fast_accumulation}
    _refuse(given, "does not go with --generate")
    require("hf", torch=(2, 5), transformers=(5, 17))
    from bitmill.cli.bench import generation

    with progress() as show:
        document = generation.run(shared, device, head, lengths, show)
    typer.echo(json.dumps(document, indent=2) if as_json else generation.render(document))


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
    generate: Annotated[bool, typer.Option("--generate", help=_GENERATE_HELP)] = False,
    context: Annotated[
        int | None, typer.Option(min=1, help="With --generate, the tokens of a prompt. Default: 1000.")
    ] = None,
    new_tokens: Annotated[
        int | None, typer.Option(min=2, help="With --generate, the tokens that a call adds. Default: 128.")
    ] = None,
    head: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="With --generate, rounds the output layer, as to int8-channel.")
    ] = None,
) -> None:
    """Pack a model's linear layers, check their products and time them."""
    if generate:
        _refuse({"--schedule": schedule, "--plot": plot, "--compare": old}, "does not go with --generate")
        chosen = choose_device(device)
        bitmill.set_threads(threads or 0)
        lengths = Lengths(sample_tokens(ms or ["1,16"]), context or 1000, new_tokens or 128, rounds)
        _bench_generate(shared, chosen, head, lengths, as_json)
        return
    _refuse({"--context": context, "--new-tokens": new_tokens, "--head": head}, "needs --generate")
    if plot:
        check_plot_file(plot)
    baseline = read_baseline(old) if old else None
    if baseline:
        shared = baseline.fill(shared)
    selection, was_on_cpu = shared.selection(), baseline and not baseline.settings.device.is_gpu
    if device is None and was_on_cpu:
        chosen = replace(choose_device("cpu"), reason="as in the baseline")
    else:
        chosen = choose_device(device)
    if schedule and not chosen.is_gpu:
        raise ValueError(f"--schedule is {schedule!r}, and the CPU has no schedules; leave it out, or use a GPU")
    bitmill.set_threads(threads or 0)
    if threads is None and baseline and was_on_cpu:  # no more than this machine has
        bitmill.set_threads(min(baseline.settings.threads, bitmill.get_threads()))
    tokens = baseline.settings.ms if baseline and not ms else sample_tokens(ms or ["1,16"])
    if plot and not ms:
        tokens = sorted({*tokens, *(_GPU_MS if chosen.is_gpu else _CPU_MS)})
    dtype = shared.dtype_on(cpu=not chosen.is_gpu)
    settings = Settings(chosen, bitmill.get_threads(), tokens, dtype, schedule or None, rounds, selection)

    source = _workload(shared, baseline, selection, as_json)
    warnings = []
    if baseline:
        require_a_match(baseline, source, settings)
        warnings = caveats(baseline, source, settings)
    for warning in (*source.warnings, *warnings):
        warn(warning)

    with progress() as show:
        results = run(source, settings, show, partial(looks_slower, baseline) if baseline else None)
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
