"""Plain text for the commands' output. None of it passes through Rich's markup."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

WIDTH = 80
_LABEL_WIDTH = 9


def printable(text: str) -> str:
    """Names come from files, and must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def warn(message: str) -> None:
    typer.echo(f"warning: {printable(message)}", err=True)


def labelled(label: str, text: str) -> list[str]:
    """Lines of `text`, wrapped beside a label."""
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=label.ljust(_LABEL_WIDTH - 1) + " ",
        subsequent_indent=" " * _LABEL_WIDTH,
        break_long_words=False,
        break_on_hyphens=False,
    )


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is left-aligned, and is cut to fit."""
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    name_width = min(name_width, max(8, WIDTH - sum(width + 2 for width in widths)))
    lines = []
    for name, *cells in rows:
        shown = name if len(name) <= name_width else name[: name_width - 1] + "…"
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        lines.append(shown.ljust(name_width) + "".join(numbers))
    return lines


@contextmanager
def progress() -> Iterator[Callable[[int, int, str], None]]:
    """Shows a step's number, the number of steps and its text on stderr: as a bar on a terminal, else as a line."""
    console = Console(stderr=True)
    if not console.is_interactive:
        yield lambda step, steps, text: typer.echo(f"[{step}/{steps}] {printable(text)}", err=True)
        return
    columns = BarColumn(16), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # Redrawing only between steps keeps a second thread from disturbing the timings.
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, steps, text: bar.update(
            task, description=f"[{step}/{steps}] {printable(text)}", completed=step, total=steps, refresh=True
        )
