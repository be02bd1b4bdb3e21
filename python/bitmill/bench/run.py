"""Packs, checks and times each layer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from numpy.typing import NDArray

import bitmill
from bitmill.bench.layers import BenchError, Layer, Model
from bitmill.bench.numpy_dense import time_numpy
from bitmill.bench.settings import Settings
from bitmill.bench.verify import verify
from bitmill.plans import Plan, schedule_text
from bitmill.timing import Arm, Timing, measure

Announce = Callable[[str], None]  # is told of each step as it begins

_RETRIES = 2
_MOST_LIGHT_TOKENS = 300  # on a GPU, the power that more tokens draw slows whatever runs next


@dataclass(frozen=True)
class Result:
    """One layer in one format at one M. Times are per call."""

    layer: Layer
    format: str
    m: int
    weight_bytes: int
    schedule: str | None  # None on the CPU
    time: Timing
    serial: Timing | None  # with dependent launch off; None where the device has none
    stream: Timing
    dense: Timing  # the only one that may hold an error
    chosen_by: str | None = None  # who chose the schedule
    scale_dtype: str | None = None
    zero_dtype: str | None = None


Doubt = Callable[[Result], bool]  # says whether a result should be timed again


def formats_of(layer: Layer, settings: Settings) -> list[str]:
    return settings.formats or ([layer.storage.format] if layer.storage else [])


def count_steps(model: Model, settings: Settings) -> int:
    return sum(1 + 3 * len(formats_of(layer, settings)) + (not settings.device.is_gpu) for layer in model.layers)


def _plan_of(weight: bitmill.Weight, m: int, settings: Settings) -> Plan | None:
    """With the workspace that the timer gives, on which a table's or an override's route may depend."""
    if not settings.device.is_gpu:
        return None
    return bitmill.explain(
        m,
        *weight.shape,
        weight.format,
        weight.device,
        dtype=settings.dtype,
        schedule=settings.schedule,
        workspace_bytes=bitmill.workspace_bytes(weight, m, schedule=settings.schedule),
        scale_dtype=weight.scale_dtype,
        zero_dtype=weight.zero_dtype,
        gathered_k=weight.gathered_k,
    )


def _time(layer: Layer, weight: bitmill.Weight, settings: Settings, numpy: dict[int, Timing]) -> Iterator[Result]:
    arms = {("stream", 0): Arm("read")}
    for m in settings.ms:
        arms["time", m] = Arm("matmul", m, settings.dtype, settings.schedule)
        if settings.device.has_dependent_launch:
            arms["serial", m] = Arm("matmul", m, settings.dtype, settings.schedule, dependent_launch=False)
        if settings.device.is_gpu:
            arms["dense", m] = Arm("dense", m, settings.dtype)
    timings = dict(zip(arms, measure(weight, arms.values(), settings.rounds), strict=True))
    for (role, _), timing in timings.items():
        if timing.error and role != "dense":
            raise BenchError(f"timing {layer.name} in {weight.format} failed: {timing.error}")
    for m in settings.ms:
        plan = _plan_of(weight, m, settings)
        yield Result(
            layer=layer,
            format=weight.format,
            m=m,
            weight_bytes=weight.nbytes,
            schedule=schedule_text(plan) if plan else None,
            time=timings["time", m],
            serial=timings.get(("serial", m)),
            stream=timings["stream", 0],
            dense=timings.get(("dense", m)) or numpy[m],
            chosen_by=plan.chosen_by if plan else None,
            scale_dtype=weight.scale_dtype,
            zero_dtype=weight.zero_dtype,
        )


def _time_until_sure(
    layer: Layer, weight: bitmill.Weight, settings: Settings, numpy: dict[int, Timing], doubt: Doubt | None
) -> list[Result]:
    """The last timing of each M counts. Keeping the fastest would flatter a document that becomes the next baseline."""
    results: dict[int, Result] = {}
    ms = settings.ms
    for _ in range(1 + _RETRIES):
        for _heavy, group in groupby(ms, lambda m: settings.device.is_gpu and m > _MOST_LIGHT_TOKENS):
            results |= {result.m: result for result in _time(layer, weight, replace(settings, ms=list(group)), numpy)}
        ms = [m for m in ms if doubt and doubt(results[m])]
    return list(results.values())


def _packed(layer: Layer, name: str, dense: Callable[[], NDArray[Any]], device: str) -> bitmill.Weight:
    """A quantized layer is timed as it is stored, unless another format is asked for."""
    types: dict[str, Any] = {}
    if layer.storage and layer.storage.format == name:
        if layer.load_stored:
            return layer.load_stored().to(device)
        types = {"scale_dtype": layer.storage.scale_dtype, "zero_dtype": layer.storage.zero_dtype}
    values = dense()
    try:
        return bitmill.quantize(values, name, device=device, **types)
    except ValueError as error:
        raise BenchError(f"{layer.name} [{layer.n}, {layer.k}] cannot be packed as {name}: {error}") from error


def _run_layer(layer: Layer, settings: Settings, announce: Announce, doubt: Doubt | None) -> Iterator[Result]:
    label = f"{layer.name} [{layer.n}, {layer.k}]"
    announce(f"loading {label}")
    dense = cache(layer.load)  # on a GPU, a stored weight needs none
    if layer.load_stored is None:
        dense()
    numpy = {}
    if not settings.device.is_gpu:
        announce(f"timing NumPy on {label}")
        numpy = time_numpy(dense(), settings.ms, settings.threads, settings.rounds)
    for name in formats_of(layer, settings):
        announce(f"packing {label} as {name}")
        weight = _packed(layer, name, dense, settings.device.id)
        announce(f"checking {label} as {name}")
        verify(weight, settings)
        announce(f"timing {label} as {name}")
        yield from _time_until_sure(layer, weight, settings, numpy, doubt)


def run(model: Model, settings: Settings, announce: Announce, doubt: Doubt | None = None) -> list[Result]:
    return [result for layer in model.layers for result in _run_layer(layer, settings, announce, doubt)]
