"""Runs work in child processes, so that a library that faults, crashes or hangs takes down only its own process.

Children are forked, which spares each of them importing torch. So the parent must never touch the GPU.
"""

from __future__ import annotations

import multiprocessing
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from peer_results import reason_of

Send = Callable[[Any], None]


@dataclass(frozen=True)
class _End:
    error: str | None


def _serve(work: Callable[[Send], object], pipe: Connection) -> None:
    try:
        work(pipe.send)
        end = _End(None)
    except Exception as error:
        end = _End(reason_of(error))
    sys.stdout.flush()
    pipe.send(end)
    os._exit(0)  # destructors could hang on a GPU that has faulted


class Child:
    """Starts `work(send)` at once."""

    def __init__(self, work: Callable[[Send], object]) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, childs_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(work, childs_end), daemon=True)
        self._process.start()
        childs_end.close()

    def wait(self, receive: Send = lambda _: None, patience_s: float | None = None) -> str | None:
        """Passes on what the child sends. Returns why it did not finish, or None if it did."""
        try:
            while self._pipe.poll(patience_s):
                try:
                    message = self._pipe.recv()
                except EOFError:
                    self._process.join()
                    return f"the process ended with status {self._process.exitcode}"
                if isinstance(message, _End):
                    return message.error
                receive(message)
            return f"no progress for {patience_s} s"
        finally:
            self._process.kill()
            self._process.join()
            self._pipe.close()


@dataclass(frozen=True)
class Attempt:
    """A library's first calls at one M, or with no M its packing."""

    format: str
    library: str
    m: int | None


class Crashes:
    """The attempts that ended a process, and that its successors therefore leave out."""

    def __init__(self) -> None:
        self._reasons: dict[Attempt, str] = {}

    def add(self, attempt: Attempt, reason: str) -> None:
        self._reasons[attempt] = reason

    def excuse(self, attempt: Attempt) -> str | None:
        """A crash rules out that M at the format's other shapes too. A second one rules out every M."""
        own = [crash for crash in self._reasons if (crash.format, crash.library) == (attempt.format, attempt.library)]
        culprit = next((crash for crash in own if crash.m in (None, attempt.m) or len(own) > 1), None)
        if culprit is None:
            return None
        where = "while packing" if culprit.m is None else f"at M={culprit.m}"
        return f"left out after a crash {where}: {self._reasons[culprit]}"
