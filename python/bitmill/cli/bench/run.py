"""Packs, checks and times each layer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

from numpy.typing import NDArray

import bitmill
from bitmill.cli.bench.numpy_dense import time_numpy
from bitmill.cli.bench.settings import Settings
from bitmill.cli.bench.verify import verify
from bitmill.cli.errors import CommandError
from bitmill.cli.workload.layers import Layer, Place, Workload, packed_as
from bitmill.cli.workload.model import Storage
from bitmill.plans import Plan, schedule_text
from bitmill.timing import Arm, Product, Timing, measure_block

Announce = Callable[[str], None]  # is told of each step as it begins

_RETRIES = 2
_MOST_LIGHT_TOKENS = 300  # on a GPU, the power that more tokens draw slows whatever runs next


@dataclass(frozen=True)
class Result:
    """One layer in one format at one M, or a whole block that starts with it. Times are per call."""

    layer: Layer
    storage: Storage  # of the weight that was timed, with its types spelled out
    m: int  # the model's tokens, of which an expert gets some
    weight_bytes: int
    schedule: str | None  # None on the CPU
    time: Timing
    serial: Timing | None  # with dependent launch off; None where the device has none
    stream: Timing
    dense: Timing  # the only one that may hold an error
    chosen_by: str | None = None  # who chose the schedule
    block: Sequence[tuple[Layer, Place]] = ()


Doubt = Callable[[Result], bool]  # says whether a result should be timed again


def _by_shape(model: Workload) -> list[list[Layer]]:
    """Layers that differ only in their formats share their dense values, and NumPy's times."""
    alike = defaultdict(list)
    for layer in model.layers:
        alike[layer.name, layer.n, layer.k, layer.experts].append(layer)
    return list(alike.values())


def count_steps(model: Workload, settings: Settings) -> int:
    return len(model.blocks()) + sum(1 + 3 * len(layers) + (not settings.device.is_gpu) for layers in _by_shape(model))


def _plan_of(weight: bitmill.Weight, m: int, settings: Settings) -> Plan | None:
    """With the workspace that the timer gives, on which a table's or an override's route may depend."""
    if not settings.device.is_gpu:
        return None
    call = settings.call
    needs = {"activations": call.activations, "invariant": call.invariant, "schedule": settings.schedule}
    return bitmill.explain(
        m,
        *weight.shape,
        weight.format,
        weight.device,
        dtype=settings.dtype,
        schedule=settings.schedule,
        workspace_bytes=0 if call.is_scaled else bitmill.workspace_bytes(weight, m, **needs),
        scale_dtype=weight.scale_dtype,
        zero_dtype=weight.zero_dtype,
        gathered_k=weight.gathered_k,
        **vars(call),
    )


def _time(layer: Layer, products: list[Product], settings: Settings, numpy: dict[int, Timing]) -> Iterator[Result]:
    arms, weight = {("stream", 0): Arm("read")}, products[0].weight
    call = settings.call
    for tokens in map(layer.tokens, settings.ms):
        product = Arm(
            call.operation,
            tokens,
            settings.dtype,
            settings.schedule,
            fast_accumulation=call.fast_accumulation,
            activations=call.activations,
            invariant=call.invariant,
        )
        arms["time", tokens] = product
        if settings.device.has_dependent_launch:
            arms["serial", tokens] = replace(product, dependent_launch=False)
        if settings.device.is_gpu:
            arms["dense", tokens] = Arm("dense", tokens, settings.dtype)
    timings = dict(zip(arms, measure_block(products, arms.values(), settings.rounds), strict=True))
    for (role, _), timing in timings.items():
        if timing.error and role != "dense":
            raise CommandError(f"timing {layer.name} in {weight.format} failed: {timing.error}")
    for m in settings.ms:
        tokens = layer.tokens(m)
        plan = _plan_of(weight, tokens, settings)
        yield Result(
            layer=layer,
            storage=Storage.of(weight),
            m=m,
            weight_bytes=sum(each.weight.nbytes for each in products),
            schedule=schedule_text(plan) if plan else None,
            time=timings["time", tokens],
            serial=timings.get(("serial", tokens)),
            stream=timings["stream", 0],
            dense=timings.get(("dense", tokens)) or numpy[tokens],
            chosen_by=plan.chosen_by if plan else None,
        )


def _time_until_sure(
    layer: Layer, products: list[Product], settings: Settings, numpy: dict[int, Timing], doubt: Doubt | None
) -> list[Result]:
    """The last timing of each M counts. Keeping the fastest would flatter a document that becomes the next baseline."""
    results: dict[int, Result] = {}
    ms = settings.ms
    for _ in range(1 + _RETRIES):
        for _heavy, group in groupby(ms, lambda m: settings.device.is_gpu and layer.tokens(m) > _MOST_LIGHT_TOKENS):
            results |= {result.m: result for result in _time(layer, products, replace(settings, ms=[*group]), numpy)}
        ms = [m for m in ms if doubt and doubt(results[m])]
    return list(results.values())


def _packed(layer: Layer, dense: Callable[[], NDArray[Any]], device: str) -> bitmill.Weight:
    """A quantized layer is timed as it is stored, unless another format is asked for."""
    if layer.read_weight:
        return layer.read_weight().to(device)
    values = dense()
    try:
        return packed_as(layer.storage, values, device)
    except ValueError as error:
        where = f"{layer.name} [{layer.n}, {layer.k}]"
        raise CommandError(f"{where} cannot be packed as {layer.storage.format}: {error}") from error


def _run_layers(
    layers: Sequence[Layer], settings: Settings, announce: Announce, doubt: Doubt | None
) -> Iterator[tuple[bitmill.Weight, list[Result]]]:
    first = layers[0]
    label, tokens = f"{first.name} [{first.n}, {first.k}]", sorted(set(map(first.tokens, settings.ms)))
    announce(f"loading {label}")
    dense = cache(first.values)  # on a GPU, a stored weight needs none
    if first.read_weight is None:
        dense()
    numpy = {}
    if not settings.device.is_gpu:
        announce(f"timing NumPy on {label}")
        numpy = time_numpy(dense(), tokens, settings.threads, settings.rounds)
    for layer in layers:
        name = layer.storage.format
        announce(f"packing {label} as {name}")
        weight = _packed(layer, dense, settings.device.id)
        announce(f"checking {label} as {name}")
        verify(weight, replace(settings, ms=tokens))
        announce(f"timing {label} as {name}")
        yield weight, _time_until_sure(layer, [Product(weight)], settings, numpy, doubt)


def run(model: Workload, settings: Settings, announce: Announce, doubt: Doubt | None = None) -> list[Result]:
    weights, results = {}, []
    for layers in _by_shape(model):
        for weight, rows in _run_layers(layers, settings, announce, doubt):
            results += rows
            if rows[0].layer.places:
                weights[rows[0].layer] = weight
    dense = {(result.layer, result.m): astuple(result.dense)[:3] for result in results}
    for block in model.blocks():
        first = block[0][0]
        announce(f"timing a block in {first.format}")
        # NumPy's calls do not overlap, so their times add up.
        sums = {m: map(sum, zip(*(dense[layer, m] for layer, _ in block), strict=True)) for m in settings.ms}
        numpy = {first.tokens(m): Timing(*times) for m, times in sums.items()}  # type: ignore[arg-type]
        products = [Product(weights[layer], **place.options()) for layer, place in block]
        results += [replace(each, block=block) for each in _time_until_sure(first, products, settings, numpy, None)]
    return results
