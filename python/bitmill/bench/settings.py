"""What to time and where, checked before any weight is read."""

from collections.abc import Sequence
from dataclasses import dataclass

import bitmill
from bitmill import _core
from bitmill._arguments import FLOATS, device_index, dtype_name, format_name
from bitmill.bench.layers import BenchError
from bitmill.info import first_gpu

MAX_M = 1 << 20


@dataclass(frozen=True)
class Device:
    id: str  # "cpu" or "cuda:N"
    name: str
    reason: str  # why this one was chosen
    has_dependent_launch: bool

    @property
    def is_gpu(self) -> bool:
        return self.id != "cpu"


@dataclass(frozen=True)
class Settings:
    device: Device
    threads: int
    formats: list[str]  # empty for each layer's own
    ms: list[int]
    dtype: str
    schedule: str | None
    rounds: int


def _choose_device(wanted: str | None) -> Device:
    reason = "chosen with --device"
    if wanted is None:
        first = first_gpu()
        wanted, reason = (first.device, "the first usable GPU") if first else ("cpu", f"no GPU: {bitmill.why_no_gpu()}")
    index = device_index(wanted)
    if index == _core.CPU:
        return Device("cpu", f"CPU, {bitmill.build_info().cpu_kernels} kernels", reason, False)
    gpu = _core.device_info(index)
    return Device(gpu["device"], gpu["name"], reason, gpu["has_dependent_launch"])


def list_items(options: Sequence[str]) -> list[str]:
    """A list option may be repeated, hold commas, or both."""
    return list(dict.fromkeys(item.strip() for option in options for item in option.split(",")))


def parse_m(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_M):
        raise BenchError(f"-m is {text!r}; pass numbers of tokens from 1 to {MAX_M}, such as 1,16")
    return int(text)


def _parse_dtype(text: str, device: Device) -> str:
    dtype = dtype_name(text)
    if dtype not in FLOATS or (dtype == "float32" and device.is_gpu):
        raise BenchError(f"--dtype is {text!r}; pass bfloat16 or float16, or with --device cpu float32")
    return dtype


def make_settings(
    *,
    device: str | None,
    threads: int,
    formats: Sequence[str],
    ms: Sequence[str],
    dtype: str,
    schedule: str | None,
    rounds: int,
) -> Settings:
    """Also sets the library's threads; 0 is its default."""
    place = _choose_device(device)
    if schedule and not place.is_gpu:
        raise BenchError(f"--schedule is {schedule!r}, and the CPU has no schedules; leave it out, or use a GPU")
    names = list(dict.fromkeys(map(format_name, list_items(formats))))
    bitmill.set_threads(threads)
    sizes = sorted(set(map(parse_m, list_items(ms))))
    return Settings(place, bitmill.get_threads(), names, sizes, _parse_dtype(dtype, place), schedule or None, rounds)
