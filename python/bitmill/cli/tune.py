"""`bitmill tune`."""

import shlex
import warnings
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Annotated

import typer

from bitmill import tuning
from bitmill.cli import options
from bitmill.cli.problems import Block, blocks_to_tune, problems_of
from bitmill.cli.terminal import aligned, counted, labelled, printable, progress, warn
from bitmill.cli.tokens import parse_tokens
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import mixture_of, name_of
from bitmill.routing import RoutingTable
from bitmill.tuning import Problem, TuneProgress

INTERRUPTED_STATUS = 130  # as a shell reports Ctrl-C
_HEADINGS = "layer", "format", "N", "K", "changed", "mean gain", "most", "at M"


@dataclass
class _Row:
    """A problem without its fusions, and what the tuner has found for it."""

    problem: Problem
    name: str
    steps: list[TuneProgress] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.name} [{self.problem.n}, {self.problem.k}] {self.problem.format}"

    def gains(self) -> dict[int, float]:
        """The default's time over the route's, by M."""
        return {step.m: step.default_us / step.us for step in self.steps if step.schedule is not None}


def _passes(blocks: list[Block], ranges: list[tuple[int, int]], call: Call) -> list[tuple[tuning.Tokens, list[Block]]]:
    """The tuner takes one range or one list of M at a time. An expert that runs alone may get any number from 1 up."""
    everything = 1, ranges[-1][1]
    if ranges == [everything]:
        return [(everything, blocks)]
    routed = [block for block in blocks if block[0][0].experts and not mixture_of(block, call)]
    others = [block for block in blocks if block not in routed]
    spans: list[tuning.Tokens] = [[a for a, b in ranges if a == b], *((a, b) for a, b in ranges if a < b)]
    passes = [*((span, others) for span in spans), (everything, routed)]
    return [(span, own) for span, own in passes if span and own]


def _outcome(step: TuneProgress) -> str:
    gain = f"{step.default_us / step.us - 1:.1%} faster" if step.us < step.default_us else "the default stays"
    return f"{step.us:.1f} µs, {gain}" + (f"; cuBLASLt {step.cublaslt_us:.1f} µs" if step.cublaslt_us else "")


def _cells(row: _Row) -> list[str]:
    gains = row.gains()
    top, changed = max(gains, key=gains.__getitem__), sum(gain > 1 for gain in gains.values())
    figures = [f"{geometric_mean(gains.values()) - 1:.1%}", f"{gains[top] - 1:.1%}", str(top)] if changed else ["-"] * 3
    shape = row.problem.format, str(row.problem.n), str(row.problem.k)
    return [printable(row.name), *shape, f"{changed} of {len(gains)}", *figures]


def _report(rows: Collection[_Row], last: TuneProgress, path: Path, has_blocks: bool) -> None:
    steps, gains = [step for row in rows for step in row.steps], [gain for row in rows for gain in row.gains().values()]
    lines = [*aligned([_HEADINGS, *(_cells(row) for row in rows if row.gains())]), ""]
    verdict = f"{sum(gain > 1 for gain in gains)} of {len(gains)} timed values of M leave the default"
    lines += labelled("changed", f"{verdict}; mean gain {geometric_mean(gains or [1]) - 1:.1%}")
    if wins := sum(step.cublaslt_us > 0 for step in steps):
        lines += labelled("cuBLASLt", f"is faster still at {wins} of them; those routes apply under use_cublaslt()")
    for row in rows:
        if missed := [step.m for step in row.steps if step.schedule is None]:
            lines += labelled("no time", f"for {row} at M={missed[0]}" + (f" to {missed[-1]}" if missed[1:] else ""))
    if len(gains) < len(steps):
        lines += labelled("", "pass more --seconds, or tune the rest into the same file")
    if has_blocks:
        lines += labelled("blocks", "short calls ran in their block's order; those times and gains are the block's")
    if last.done < last.total:
        lines += labelled("stopped", f"after {last.done} of {last.total} values of M, whose routes are kept")
    # These are never wrapped, so that they can be pasted.
    lines.append(f"wrote    {printable(str(path))}, which has {counted(len(RoutingTable.load(path)), 'route')}")
    lines += labelled("use", "nothing loads it by itself; call bitmill.set_table(), or set")
    lines.append(f"         BITMILL_TABLE={printable(shlex.quote(str(path.absolute())))}")
    typer.echo("\n".join(lines))
    if ":" in str(path.absolute()):
        warn("BITMILL_TABLE takes ':' to part files; move this one to a path that has none")


@options.takes_shared
def tune(
    shared: options.Shared,
    ms: Annotated[list[str] | None, options.tokens_option("1-8192")] = None,
    device: Annotated[str | None, typer.Option(help="cuda or cuda:N. Default: the first usable GPU.")] = None,
    seconds: Annotated[
        float | None, typer.Option(help="For the whole run. Default: 10 for each shape in each format.")
    ] = None,
    no_cublaslt: Annotated[bool, typer.Option("--no-cublaslt", help="Leave cuBLASLt out of the candidates.")] = False,
    no_dependent_launch: options.SerialOption = False,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", readable=False, help="The routes are merged into it.")
    ] = Path("bitmill-routes.json"),
) -> None:
    """Time the schedules on a GPU, and write a routing table."""
    tokens = parse_tokens(ms or ["1-8192"])
    gpu, gpu_name = options.require_gpu(device, "tuning")
    selection, dtype = shared.selection(), shared.dtype_on(cpu=False)
    blocks, layers = blocks_to_tune(shared.open(), selection), defaultdict(list)
    if not blocks:
        raise ValueError("nothing is left to tune; pass --all-layers, or --no-fuse for each expert's products alone")
    as_problems = partial(problems_of, call=selection.call, dtype=dtype)

    def bare(block: Block) -> list[Problem]:
        return [replace(each, norm=False, gate=None, residual=False) for each in as_problems(block)]

    for block in blocks:
        for problem, (layer, _) in zip(bare(block), block, strict=True):
            layers[problem].append(layer)
    rows = {problem: _Row(problem, name_of(same)) for problem, same in layers.items()}
    passes = [
        (span, own, [problem for block in own for problem in bare(block)])
        for span, own in _passes(blocks, tokens, selection.call)
    ]
    shares, has_blocks = sum(len(set(problems)) for *_, problems in passes), max(map(len, blocks)) > 1
    typer.echo(f"tuning {counted(len(rows), 'problem')} on {gpu}, {printable(gpu_name)}", err=True)

    last: TuneProgress | None = None
    try:
        # The display and the summary say all that the warnings would.
        with progress() as show, warnings.catch_warnings(action="ignore", category=RuntimeWarning):

            def note(problems: Sequence[Problem], step: TuneProgress) -> None:
                nonlocal last
                row, last = rows[problems[step.problem]], step
                row.steps.append(step)
                if step.warning:
                    warn(f"{row}: {step.warning}")
                if step.schedule is not None:
                    show(step.done, step.total, f"{row} M={step.m}: {_outcome(step)}")

            for span, own, problems in passes:
                tuning.tune(
                    list(map(as_problems, own)),
                    span,
                    device=gpu,
                    seconds=seconds and seconds * len(set(problems)) / shares,
                    path=output,
                    dependent_launch=not no_dependent_launch,
                    cublaslt=not no_cublaslt,
                    progress=partial(note, problems),
                )
    except KeyboardInterrupt:
        typer.echo("interrupted" + ("" if last else " before any route was found"), err=True)
        if last:
            _report(rows.values(), last, output, has_blocks)
        raise typer.Exit(INTERRUPTED_STATUS) from None
    except (ValueError, RuntimeError, MemoryError):
        if last:
            typer.echo(f"{printable(str(output))} keeps the routes that were saved before this error", err=True)
        raise
    assert last is not None
    _report(rows.values(), last, output, has_blocks)
