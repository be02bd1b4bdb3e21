"""`bitmill routes`."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from bitmill.cli.terminal import counted, printable
from bitmill.routing import Route, RoutingTable

routes = typer.Typer(help="Show and merge routing tables.", no_args_is_help=True, rich_markup_mode=None)


def _heading(route: Route) -> str:
    return f"{route.operation} {route.format} N={route.n} K={route.k} on {route.gpu} with {route.sm_count} SMs"


def _rows(group: Sequence[Route]) -> Iterator[str]:
    """A reason that holds for all of a problem's routes is given once."""
    shared = group[0].skipped if len({route.skipped for route in group}) == 1 else ""
    if shared:
        yield f"  skipped: {shared}"
    yield f"  {'M':>11} {'µs':>9} {'gain':>6}  schedule"
    for route in group:
        ms = str(route.min_m) if route.min_m == route.max_m else f"{route.min_m}-{route.max_m}"
        us, gain = (f"{route.us:.2f}", f"{route.default_us / route.us - 1:.1%}") if route.us else ("-", "-")
        yield f"  {ms:>11} {us:>9} {gain:>6}  {route.schedule}"
        if route.skipped and not shared:
            yield f"{'':32}skipped: {route.skipped}"


@routes.command()
def show(
    file: Annotated[Path | None, typer.Argument(readable=False, help="Default: the shipped table.")] = None,
    device: Annotated[
        str | None, typer.Option(help="Say which routes this GPU would skip: cuda:N, or a name such as h100.")
    ] = None,
) -> None:
    """List a table's routes, and why any is skipped."""
    found = (RoutingTable.shipped() if file is None else RoutingTable.load(file)).routes(device)
    lines = []
    for heading, group in groupby(found, _heading):
        lines += [heading, *_rows(list(group)), ""]
    skipped = sum(bool(route.skipped) for route in found)
    judge = "this build" if device is None else device
    lines.append(f"{file or 'the shipped table'} has {counted(len(found), 'route')}, of which {judge} skips {skipped}")
    typer.echo("\n".join(map(printable, lines)))


@routes.command()
def merge(
    output: Annotated[Path, typer.Argument(readable=False, help="If it exists, its routes count as the oldest.")],
    inputs: Annotated[list[Path], typer.Argument(readable=False, help="Where they overlap, the later one wins.")],
) -> None:
    """Merge tables into one file."""
    older, newer = RoutingTable(), RoutingTable()
    for path in inputs:
        table = RoutingTable.load(path)
        if os.path.realpath(path) == os.path.realpath(output):  # this copy may be stale by the time of the save
            older.merge(newer)
            newer = RoutingTable()
        else:
            newer.merge(table)
    newer.merge_into(output, older=older)
    typer.echo(f"wrote {printable(str(output))}, which has {counted(len(RoutingTable.load(output)), 'route')}")
