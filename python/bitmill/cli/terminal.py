"""Plain text for the commands' output. None of it passes through Rich's markup."""

import textwrap

import typer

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
