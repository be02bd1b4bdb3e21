"""The one way in which the package writes a user's file. It is the code that saves routing tables."""

import os
from typing import Any

from bitmill import _core
from bitmill._arguments import FilePath, path_bytes


def write_file(path: FilePath, *pieces: Any) -> None:
    """Replaces the file in one step by the pieces, which are contiguous buffers, or raises OSError and leaves it.

    A symbolic link and the file's mode stay, and a signal leaves no draft behind.
    """
    views = [view.cast("B") for piece in pieces if (view := memoryview(piece)).nbytes]
    if failure := _core.write_file(path_bytes(path), views):
        raise OSError(*failure, os.fspath(path))
