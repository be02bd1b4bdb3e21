"""Lets processes get ready side by side, and then gives each the GPU alone.

The parent is both barrier and lock, since multiprocessing's own stay shut when a process dies in them.
"""

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")


def _serve(prepare: Callable[[], Callable[[], object]], parent: Connection) -> None:
    run = prepare()
    parent.send("ready")
    parent.recv()
    parent.send(run())
    parent.recv()  # it idles from here on: freeing its memory would disturb the next one's times


def in_turns(jobs: Sequence[Callable[[], Callable[[], T]]], patience: float) -> Iterator[tuple[int, T | str]]:
    """A job prepares, and returns what to run in its turn. Yields each one's index, with its result or why it has none.

    Jobs that are not ready after `patience` seconds pause during the others' turns, and then get as long again. That
    is also the limit of a turn.
    """
    context = multiprocessing.get_context("spawn")
    children: list[Any] = []
    pipes: dict[int, Connection] = {}

    def take_turn(index: int) -> Any:
        with suppress(EOFError, OSError):
            pipes[index].recv()
            pipes[index].send("go")
            if pipes[index].poll(patience):
                return pipes[index].recv()
            children[index].kill()
            return f"its turn took over {patience:g} s"
        children[index].join(patience)
        return f"its process ended with status {children[index].exitcode}"

    try:
        for index, job in enumerate(jobs):
            pipes[index], theirs = context.Pipe()
            children.append(context.Process(target=_serve, args=(job, theirs)))
            children[index].start()
            theirs.close()
        late = list(pipes)
        for _ in range(2):
            deadline = time.monotonic() + patience
            ready = [index for index in late if pipes[index].poll(max(0, deadline - time.monotonic()))]
            late = [index for index in late if index not in ready]
            paused = [children[index].pid for index in late if children[index].is_alive()]
            for pid in paused:
                os.kill(pid, signal.SIGSTOP)
            yield from ((index, take_turn(index)) for index in ready)
            for pid in paused:
                os.kill(pid, signal.SIGCONT)
        yield from ((index, f"it was not ready after {2 * patience:g} s") for index in late)
    finally:
        for child in children:
            child.kill()
