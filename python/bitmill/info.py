"""This build, the machine's GPUs, and the CPU threads."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bitmill import _core
from bitmill._arguments import device_index, integer


@dataclass(frozen=True)
class BuildInfo:
    version: str
    cuda_version: str  # "" in a build without CUDA
    cuda_architectures: str  # in CMake's words, such as "80-real,90a-real,80-virtual"
    cpu_kernels: str  # the instruction set chosen on this machine
    gpu_kernels: int  # in the table; each architecture has most of them


@dataclass(frozen=True)
class DeviceInfo:
    device: str  # "cuda:N"
    name: str
    capability: int  # 10 * major + minor
    code_target: int  # the same for the code that this build runs there, which may be older
    sm_count: int
    has_clusters: bool
    has_dependent_launch: bool
    shared_bytes_per_block: int
    l2_bytes: int
    memory_bytes: int
    warning: str = ""  # that this build would run from PTX there, with the fix


def build_info() -> BuildInfo:
    """What was compiled into this copy of the library."""
    return BuildInfo(_core.version(), **_core.build_info())


def install_prefix() -> Path:
    """The folder with the C library, its headers and its CMake and pkg-config files. Add it to CMAKE_PREFIX_PATH."""
    return Path(_core.__file__).parent


def survey() -> Iterator[DeviceInfo | str]:
    """Each GPU, or why it cannot be used. Looking at one takes some of its memory, so stop as early as possible."""
    try:
        count = _core.device_count()
    except RuntimeError as error:
        yield str(error)
        return
    for device in range(count):
        try:
            yield DeviceInfo(**_core.device_info(device))
        except (RuntimeError, MemoryError) as error:
            yield str(error)


def find_gpu(device: object) -> DeviceInfo | None:
    """The one that `device` names, or for None the first usable one. None stands for the CPU."""
    if device is None:
        return next((gpu for gpu in survey() if isinstance(gpu, DeviceInfo)), None)
    index = device_index(device)
    return None if index == _core.CPU else DeviceInfo(**_core.device_info(index))


@cache
def warn_once_about(device: int) -> None:
    if device != _core.CPU and (warning := _core.device_info(device)["warning"]):
        warnings.warn(warning, RuntimeWarning, stacklevel=2)


def devices() -> list[DeviceInfo]:
    """The GPUs that this build can use. Asking loads its kernels on each."""
    return [gpu for gpu in survey() if isinstance(gpu, DeviceInfo)]


def why_no_gpu() -> str | None:
    """Why `devices()` is empty and what would fix that, or None if there is a GPU."""
    return None if find_gpu(None) else "; ".join(map(str, survey()))


def set_threads(threads: int) -> None:
    """Sets the threads for CPU products and for packing. 0 restores the default: the cores the process may use."""
    _core.set_threads(integer(threads, "threads", bits=32))


def get_threads() -> int:
    """The threads that CPU products and packing use."""
    return _core.get_threads()
