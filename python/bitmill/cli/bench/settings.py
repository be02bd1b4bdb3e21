"""What to time and where."""

from dataclasses import dataclass, field

import bitmill
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.selection import Selection
from bitmill.info import find_gpu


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
    ms: list[int]
    dtype: str
    schedule: str | None
    rounds: int
    selection: Selection = field(default_factory=Selection)

    @property
    def call(self) -> Call:
        return self.selection.call


@dataclass(frozen=True)
class Lengths:
    """Of the calls of `generate` to time."""

    batches: list[int]
    context: int
    new_tokens: int
    rounds: int


def choose_device(wanted: str | None) -> Device:
    reason = None if wanted is None else "chosen with --device"
    if gpu := find_gpu(wanted):
        return Device(gpu.device, gpu.name, reason or "the first usable GPU", gpu.has_dependent_launch)
    name = f"CPU, {bitmill.build_info().cpu_kernels} kernels"
    return Device("cpu", name, reason or f"no GPU: {bitmill.why_no_gpu()}", False)
