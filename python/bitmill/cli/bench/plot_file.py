"""The file of `--plot`: checked before any timing, and replaced in one step."""

import importlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bitmill._files import write_file
from bitmill.cli.bench.baseline import Baseline
from bitmill.cli.bench.document import Record

_SUFFIXES = (".svg", ".png", ".pdf")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(
            f"{path} cannot be written ({error.strerror or error}); give --plot a file in a folder that exists and "
            "is writable"
        ) from error


def check_plot_file(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"--plot is {str(path)!r}; pass a name that ends in .svg, .png or .pdf")
    target = Path(os.path.realpath(path))
    with _explained(path):
        if target.exists() and not target.is_file():
            raise ValueError(f"--plot is {str(path)!r}, which exists and is not a file; pass another name")
        tempfile.TemporaryFile(dir=target.parent).close()
    try:
        importlib.import_module("matplotlib.figure")
    except ImportError as error:
        raise ValueError(
            f"--plot needs matplotlib, which cannot be imported ({error}); run `pip install matplotlib`, or install "
            "bitmill with its `plot` extra"
        ) from error


def write_plot(path: Path, document: Record, baseline: Baseline | None = None) -> None:
    from bitmill.cli.bench.plot import picture

    content = picture(document, path.suffix.lower().removeprefix("."), baseline)
    with _explained(path):
        write_file(path, content)
