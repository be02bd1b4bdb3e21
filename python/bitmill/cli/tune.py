"""`bitmill tune`."""

import shlex
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import geometric_mean
from typing import Annotated

import typer

from bitmill import tuning
from bitmill.cli import options
from bitmill.cli.problems import blocks_to_tune, name_of, problem_of
from bitmill.cli.terminal import aligned, counted, labelled, printable, progress, warn
from bitmill.cli.tokens import Tokens, parse_tokens
from bitmill.routing import RoutingTable
from bitmill.tuning import Problem, TuneProgress

INTERRUPTED_STATUS = 130  # as a shell reports Ctrl-C


def _passes(experts: Sequence[bool], tokens: Tokens) -> list[tuple[tuning.Tokens, list[int]]]:
    """The tuner takes one range or one list of M at a time. Each comes with the indices of its blocks.

    An expert may get any number of the tokens, so it is tuned from 1 up.
    """
    if tokens.ranges == ((1, tokens.most),):
        return [(tokens.ranges[0], list(range(len(experts))))]
    others, routed = ([index for index, is_expert in enumerate(experts) if is_expert == kind] for kind in (False, True))
    spans: list[tuning.Tokens] = [list(tokens.values), *tokens.ranges]
    passes = [*((span, others) for span in spans), ((1, tokens.most), routed)]
    return [(span, indices) for span, indices in passes if span and indices]


def _label(problem: Problem, name: str) -> str:
    return f"{name} [{problem.n}, {problem.k}] {problem.format}"


def _outcome(step: TuneProgress) -> str:
    gain = f"{step.default_us / step.us - 1:.1%} faster" if step.us < step.default_us else "the default stays"
    return f"{step.us:.1f} µs, {gain}" + (f"; cuBLASLt {step.cublaslt_us:.1f} µs" if step.cublaslt_us else "")


def _gains(problems: Mapping[Problem, str], tuned: Sequence[TuneProgress]) -> list[str]:
    rows = [["layer", "format", "N", "K", "changed", "mean gain", "most", "at M"]]
    for index, (problem, name) in enumerate(problems.items()):
        if ratios := {step.m: step.default_us / step.us for step in tuned if step.problem == index}:
            top = max(ratios, key=ratios.__getitem__)
            changed = sum(ratio > 1 for ratio in ratios.values())
            mean = f"{geometric_mean(ratios.values()) - 1:.1%}"
            gains = [mean, f"{ratios[top] - 1:.1%}", str(top)] if changed else ["-"] * 3
            shape = problem.format, str(problem.n), str(problem.k)
            rows.append([printable(name), *shape, f"{changed} of {len(ratios)}", *gains])
    return aligned(rows)


def _summary(problems: Mapping[Problem, str], steps: Sequence[TuneProgress]) -> list[str]:
    tuned = [step for step in steps if step.schedule is not None]
    changed = sum(step.us < step.default_us for step in tuned)
    gain = geometric_mean(step.default_us / step.us for step in tuned) - 1
    lines = [*_gains(problems, tuned), ""]
    verdict = f"{changed} of {len(tuned)} timed values of M leave the default; mean gain {gain:.1%}"
    lines += labelled("changed", verdict)
    if wins := sum(step.cublaslt_us > 0 for step in tuned):
        lines += labelled("cuBLASLt", f"is faster still at {wins} of them; those routes apply under use_cublaslt()")
    for index, (problem, name) in enumerate(problems.items()):
        if missed := [step.m for step in steps if step.problem == index and step.schedule is None]:
            ms = f"M={missed[0]}" + (f" to {missed[-1]}" if len(missed) > 1 else "")
            lines += labelled("no time", f"for {_label(problem, name)} at {ms}")
    if len(tuned) < len(steps):
        lines += labelled("", "pass more --seconds, or tune the rest into the same file")
    return lines


def _report(problems: Mapping[Problem, str], steps: Sequence[TuneProgress], path: Path, has_blocks: bool) -> None:
    lines = _summary(problems, steps)
    if has_blocks:
        lines += labelled("blocks", "short calls ran in their block's order; those times and gains are the block's")
    if (last := steps[-1]).done < last.total:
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
    bare = [[problem_of(layer, selection.call, dtype) for layer, _ in block] for block in blocks]
    for problem, (layer, _) in zip(chain(*bare), chain(*blocks), strict=True):
        layers[problem].append(layer)
    problems = {problem: name_of(same) for problem, same in layers.items()}
    passes = _passes([block[0][0].experts is not None for block in blocks], tokens)
    # For each pass, where in `problems` the products of its blocks are.
    rows = [[list(problems).index(each) for index in indices for each in bare[index]] for _, indices in passes]
    shares, has_blocks = sum(len(set(each)) for each in rows), max(map(len, blocks)) > 1
    typer.echo(f"tuning {counted(len(problems), 'problem')} on {gpu}, {printable(gpu_name)}", err=True)

    steps: list[TuneProgress] = []
    labels = [_label(problem, name) for problem, name in problems.items()]
    try:
        # The display and the summary say all that the warnings would.
        with progress() as show, warnings.catch_warnings(action="ignore", category=RuntimeWarning):

            def note(indices: Sequence[int], step: TuneProgress) -> None:
                steps.append(replace(step, problem=indices[step.problem]))
                label = labels[steps[-1].problem]
                if step.warning:
                    warn(f"{label}: {step.warning}")
                if step.schedule is not None:
                    show(step.done, step.total, f"{label} M={step.m}: {_outcome(step)}")

            for (span, indices), own in zip(passes, rows, strict=True):
                tuning.tune(
                    [[problem_of(layer, selection.call, dtype, place) for layer, place in blocks[i]] for i in indices],
                    span,
                    device=gpu,
                    seconds=seconds and seconds * len(set(own)) / shares,
                    path=output,
                    dependent_launch=not no_dependent_launch,
                    cublaslt=not no_cublaslt,
                    progress=partial(note, own),
                )
    except KeyboardInterrupt:
        typer.echo("interrupted" + ("" if steps else " before any route was found"), err=True)
        if steps:
            _report(problems, steps, output, has_blocks)
        raise typer.Exit(INTERRUPTED_STATUS) from None
    except (ValueError, RuntimeError, MemoryError):
        if steps:
            typer.echo(f"{printable(str(output))} keeps the routes that were saved before this error", err=True)
        raise
    _report(problems, steps, output, has_blocks)
