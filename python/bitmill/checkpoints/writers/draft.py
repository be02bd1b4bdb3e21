"""Changes several files of a folder as one: after an error or a signal, it holds all the old ones or all the new."""

import ctypes
import fcntl
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any

_PREFIX = ".bitmill-draft-"
# What terminals, job schedulers and resource limits end a process with.
_ENDING = [signal.Signals[f"SIG{name}"] for name in ("HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "ALRM", "XCPU")]
# None for the default action. The signal module takes a handler that C code set, such as faulthandler's, for that too.
_real_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))


class _Signals:
    """Holds back the signals that end a program, and delivers them on exit. Only the main thread can."""

    def __init__(self) -> None:
        self.are_held = True  # otherwise one acts at once, and unwinds the stack if it would end the process
        self._handlers: dict[int, Any] = {}
        self._pending: list[int] = []

    def __enter__(self) -> "_Signals":
        for number in _ENDING if threading.current_thread() is threading.main_thread() else ():
            if callable(signal.getsignal(number)) or _real_handler(number) is None:
                self._handlers[number] = signal.signal(number, self._handle)
        return self

    def _handle(self, number: int, frame: FrameType | None) -> None:
        were_held, self.are_held = self.are_held, True
        if not were_held and callable(handler := self._handlers[number]):
            handler(number, frame)
            self.are_held = False
            return
        self._pending.append(number)
        if not were_held:
            raise SystemExit(128 + number)

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)
        for number in self._pending:
            signal.raise_signal(number)


def _make(folder: Path, undo: ExitStack) -> None:
    def remove_if_empty(path: Path) -> None:
        with suppress(OSError):
            path.rmdir()

    for path in reversed([folder, *folder.parents]):
        if not path.is_dir():
            path.mkdir(exist_ok=True)
            undo.callback(remove_if_empty, path)


def _take_turn(handle: int, folder: Path) -> None:
    """Waits for other saves into the folder. Any draft that is left then is that of a process that was killed."""
    with suppress(OSError):  # NFS locks no folders
        fcntl.flock(handle, fcntl.LOCK_EX)
        for draft in folder.glob(f"{_PREFIX}*"):
            shutil.rmtree(draft)


def _flush(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def _swap(folder: Path, new: Path, old: Path, is_stale: Callable[[str], bool], key: str) -> None:
    def key_first(names: set[str]) -> list[str]:
        return sorted(names, key=lambda name: (name != key, name))

    arriving = {path.name for path in new.iterdir()}
    files = (path.name for path in folder.iterdir() if path.is_symlink() or not path.is_dir())
    leaving = {name for name in files if name in arriving or is_stale(name)}
    moves = [(folder / name, old / name) for name in key_first(leaving)]
    moves += [(new / name, folder / name) for name in reversed(key_first(arriving))]
    with ExitStack() as undo:
        for source, target in moves:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()


@contextmanager
def replacing(folder: Path, is_stale: Callable[[str], bool], key: str) -> Iterator[Path]:
    """An empty folder to write into. Its files then take the place of their namesakes, and of the stale ones.

    The file named `key` leaves first and arrives last, so that no reader takes a mixture for a checkpoint.
    """
    with _Signals() as signals, ExitStack() as undo:
        _make(folder, undo)
        handle = os.open(folder, os.O_RDONLY)
        undo.callback(os.close, handle)
        signals.are_held = False
        _take_turn(handle, folder)
        signals.are_held = True
        draft = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder)))
        new, old = draft / "new", draft / "old"
        new.mkdir()
        old.mkdir()
        try:
            signals.are_held = False
            yield new
            mode = new.stat().st_mode & 0o666  # safetensors ignores the umask, and makes its files private
            for path in new.iterdir():
                with suppress(OSError):  # some file systems have no modes
                    path.chmod(mode)
                _flush(path)
        finally:
            signals.are_held = True
        _swap(folder, new, old, is_stale, key)
