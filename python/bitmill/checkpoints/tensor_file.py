"""The safetensors format. Its own package cannot hand FP8 tensors to NumPy, nor say which tensor of a file is cut."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path
from typing import Any, Protocol

import ml_dtypes  # noqa: F401  (teaches NumPy the names of bfloat16 and the 8-bit floats)
import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import CheckpointError

_MOST_HEADER_BYTES = 100_000_000  # the format's own limit
_MOST_DIMENSIONS = 32
_TYPES = {
    "BOOL": "bool",
    **{f"I{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"U{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "BF16": "bfloat16",
    "C64": "complex64",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E4M3FNUZ": "float8_e4m3fnuz",
    "F8_E5M2": "float8_e5m2",
    "F8_E5M2FNUZ": "float8_e5m2fnuz",
    "F8_E8M0": "float8_e8m0fnu",
}


class File(Protocol):
    """Bytes on a disk or on the Hub."""

    label: str  # what errors call it

    @property
    def size(self) -> int: ...

    def read(self, start: int, count: int, *, peek: bool = False) -> NDArray[np.uint8]:
        """`peek` marks a few bytes that are not worth a download of the whole file."""


class LocalFile:
    """Is open only during a read, since a checkpoint may have hundreds of files."""

    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self._path = path.absolute()
        if not os.path.isfile(path):  # noqa: PTH113  (Path's raises for a name that is too long)
            is_special = os.path.exists(path)  # noqa: PTH110
            cause = "is not a regular file; save its content to one" if is_special else "is missing; download it again"
            raise CheckpointError(f"{path} {cause}")
        with self._opened() as file:
            self.size, self._modified = self._state(file)

    def read(self, start: int, count: int, *, peek: bool = False) -> NDArray[np.uint8]:
        # A copy, as a mapped file would end the process if it were cut meanwhile.
        data = np.empty(count, np.uint8)
        with self._opened() as file:
            file.seek(start)
            if file.readinto(data.data) != count or self._state(file) != (self.size, self._modified):
                raise CheckpointError(f"{self.label} has changed since it was opened; load the checkpoint again")
        return data

    @staticmethod
    def _state(file: BufferedReader) -> tuple[int, int]:
        status = os.fstat(file.fileno())
        return status.st_size, status.st_mtime_ns

    @contextmanager
    def _opened(self) -> Iterator[BufferedReader]:
        try:
            with self._path.open("rb") as file:
                yield file
        except OSError as error:
            raise CheckpointError(f"{self.label} cannot be read ({error.strerror}); check its permissions") from error


@dataclass(frozen=True)
class Stored:
    """A tensor in a file, or one expert's part of it."""

    file: File
    name: str
    dtype: str
    shape: tuple[int, ...]  # of what `read` returns
    start: int
    transposed: bool = False

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * np.dtype(self.dtype).itemsize

    @property
    def holds_codes(self) -> bool:
        """Whether, as a weight, it would be a quantized one."""
        return len(self.shape) > 1 and self.dtype.startswith(("float8", "int", "uint"))

    def fault(self, problem: str) -> CheckpointError:
        return CheckpointError(f"{self.file.label}: {self.name} {problem}")

    def read(self, *, peek: bool = False) -> NDArray[Any]:
        try:
            values = self.file.read(self.start, self.nbytes, peek=peek).view(self.dtype)
        except CheckpointError as error:
            raise CheckpointError(f"reading {self.name}: {error}") from error
        return values.reshape(self.shape[::-1]).T if self.transposed else values.reshape(self.shape)

    def part(self, index: int, transposed: bool = False) -> "Stored":
        """self[index], or its transpose, which is read without the rest."""
        shape = self.shape[:0:-1] if transposed else self.shape[1:]
        start = self.start + index * (self.nbytes // self.shape[0])
        name = f"{self.name}[{index}]" + (".T" if transposed and len(shape) > 1 else "")
        return replace(self, name=name, shape=shape, start=start, transposed=transposed)


def _damaged(file: File, cause: str) -> CheckpointError:
    return CheckpointError(f"{file.label} is damaged or not a safetensors file: {cause}")


def _header(file: File) -> tuple[dict[str, Any], int]:
    """Its entries, and where the data begins."""
    opening = file.read(0, min(file.size, 32), peek=True).tobytes()
    length = int.from_bytes(opening[:8], "little")
    if opening.startswith(b"version https://git-lfs"):
        raise _damaged(file, "it is a Git LFS pointer; run `git lfs pull`")
    if not opening[8:].lstrip().startswith(b"{") or length > _MOST_HEADER_BYTES:
        if opening.startswith((b"PK\x03\x04", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")):
            raise _damaged(file, "it looks like pickled weights, which are never read; convert them to safetensors")
        if opening.startswith(b"GGUF"):
            raise CheckpointError(
                f"{file.label} is GGUF, which is not supported; use the model's safetensors or ONNX release"
            )
        raise _damaged(file, f"its {file.size} bytes do not begin with a header; download it again")
    if 8 + length > file.size:
        raise _damaged(file, f"it is truncated within its header, after {file.size} bytes; download it again")
    try:
        entries: dict[str, Any] = json.loads(file.read(8, length, peek=True).tobytes().decode())
    except CheckpointError:
        raise
    except (ValueError, RecursionError) as error:
        raise _damaged(file, f"its header is not JSON ({error}); download it again") from error
    return entries, 8 + length


def _are_counts(values: object) -> bool:
    return isinstance(values, list) and all(type(value) is int and 0 <= value < 1 << 62 for value in values)


def _entry(file: File, name: str, entry: Any, data_start: int) -> Stored:
    dtype, shape, ends = map((entry if isinstance(entry, dict) else {}).get, ("dtype", "shape", "data_offsets"))
    is_whole = isinstance(dtype, str) and _are_counts(shape) and _are_counts(ends)
    if not (is_whole and shape is not None and ends and len(ends) == 2 and len(shape) <= _MOST_DIMENSIONS):
        raise _damaged(file, f"{name} lacks a valid dtype, shape or data_offsets; download it again")
    if dtype == "F4" and shape and shape[-1] % 2 == 0:  # the same bytes as the pairs that others store as U8
        dtype, shape = "U8", [*shape[:-1], shape[-1] // 2]
    if dtype not in _TYPES:
        raise CheckpointError(f"{file.label}: {name} has type {dtype}, which is not supported; use another checkpoint")
    tensor = Stored(file, name, _TYPES[dtype], tuple(shape), data_start + ends[0])
    if tensor.nbytes != (span := ends[1] - ends[0]) or math.prod(filter(None, shape)) >= 1 << 59:
        raise _damaged(file, f"{name} has {span} bytes, which is not {dtype} {shape}; download it again")
    return tensor


def read_header(file: File) -> dict[str, Stored]:
    """The file's tensors, each of which lies whole within it."""
    entries, end = _header(file)
    tensors = {name: _entry(file, name, entry, end) for name, entry in entries.items() if name != "__metadata__"}
    for tensor in sorted(tensors.values(), key=lambda tensor: (tensor.start, tensor.size)):
        if tensor.start < end and tensor.size:
            raise _damaged(file, f"{tensor.name} overlaps the tensor before it; download it again")
        end = max(end, tensor.start + tensor.nbytes)
        if end > file.size:
            cut = f"it is truncated after {file.size} bytes, and {tensor.name} ends at {end}"
            raise _damaged(file, f"{cut}; download it again")
    return tensors
