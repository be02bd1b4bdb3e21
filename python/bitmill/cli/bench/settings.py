"""What to time and where."""

from dataclasses import dataclass, field

import bitmill
from bitmill import _core
from bitmill._arguments import device_index
from bitmill.cli.workload.call import Call
from bitmill.info import first_gpu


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
    call: Call = field(default_factory=Call)
    # How the layers were taken from the model.
    ranks: int = 1
    fuse: bool = True
    all_layers: bool = False


def choose_device(wanted: str | None) -> Device:
    reason = "chosen with --device"
    if wanted is None:
        first = first_gpu()
        wanted, reason = (first.device, "the first usable GPU") if first else ("cpu", f"no GPU: {bitmill.why_no_gpu()}")
    index = device_index(wanted)
    if index == _core.CPU:
        return Device("cpu", f"CPU, {bitmill.build_info().cpu_kernels} kernels", reason, False)
    gpu = _core.device_info(index)
    return Device(gpu["device"], gpu["name"], reason, gpu["has_dependent_launch"])
