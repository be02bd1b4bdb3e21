"""Packs, checks and times each layer, and then each block."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import groupby, product
from typing import Any

from numpy.typing import NDArray

from bitmill._options import Mixture
from bitmill.cli.bench.document import Record, Results, summed
from bitmill.cli.bench.numpy_dense import time_numpy
from bitmill.cli.bench.settings import Settings
from bitmill.cli.bench.verify import verify
from bitmill.cli.workload.layers import Block, Layer, Workload, mixture_of, packed_as
from bitmill.cli.workload.model import Storage
from bitmill.plans import plan_for, schedule_text
from bitmill.timing import Arm, Product, Timing, measure_block
from bitmill.weights import Weight

Doubt = Callable[[Layer, int, Record], bool]  # says whether a layer should be timed again at this M

_RETRIES = 2
_MOST_LIGHT_TOKENS = 300  # on a GPU, the power that more tokens draw slows whatever runs next


def _quartiles(timing: Timing) -> Record:
    return {"median": timing.median_us, "low": timing.low_us, "high": timing.high_us}


def _time_together(layer: Layer, products: list[Product], ms: Sequence[int], settings: Settings) -> dict[int, Record]:
    """In the same rounds, and by M. `layer` is the first product's."""
    call, dtype, arms = settings.call, settings.dtype, {("stream_us", 0): Arm("read")}
    options = {name: value for name, value in vars(call).items() if name != "operation"}
    for tokens in map(layer.tokens, ms):
        arm = partial(Arm, call.operation, tokens, dtype, settings.schedule, **options)
        arms["us", tokens] = arm()
        if settings.device.has_dependent_launch:
            arms["serial_us", tokens] = arm(dependent_launch=False)
        if settings.device.is_gpu:
            arms["dense_us", tokens] = Arm("dense", tokens, dtype)
    times, errors = {}, {}
    for (field, tokens), timing in zip(arms, measure_block(products, arms.values(), settings.rounds), strict=True):
        if not timing.error:
            times[field, tokens] = _quartiles(timing)
        elif field == "dense_us":
            errors[tokens] = timing.error
        else:
            raise RuntimeError(f"timing {layer.name} in {products[0].weight.format} failed: {timing.error}")
    common = {"weight_bytes": sum(each.weight.nbytes for each in products), "stream_us": times["stream_us", 0]}
    return {
        m: {field: times.get((field, layer.tokens(m))) for field in ("us", "serial_us", "dense_us")}
        | {**common, "dense_error": errors.get(layer.tokens(m))}
        for m in ms
    }


def _time(layer: Layer, products: list[Product], settings: Settings, doubt: Doubt | None = None) -> dict[int, Record]:
    """The last timing of each M counts. Keeping the fastest would flatter a document that becomes the next baseline."""
    records: dict[int, Record] = {}
    ms = settings.ms
    for _ in range(1 + _RETRIES):
        for _heavy, group in groupby(ms, lambda m: settings.device.is_gpu and layer.tokens(m) > _MOST_LIGHT_TOKENS):
            records |= _time_together(layer, products, list(group), settings)
        ms = [m for m in ms if doubt and doubt(layer, m, records[m])]
    return records


def _time_mixture(
    block: Block, experts: Mixture, products: list[Product], m: int, settings: Settings, results: Results
) -> Record:
    """One call of `moe`. Its yardsticks are those of the experts that run, one after another."""
    (up, _), (down, _) = block
    call = settings.call
    arm = partial(
        Arm, "moe", m, settings.dtype, activations=call.activations, invariant=call.invariant, experts=experts
    )
    arms = {"us": arm(), **({"serial_us": arm(dependent_launch=False)} if settings.device.has_dependent_launch else {})}
    record: Record = {"format": up.storage.format, "n": down.n, "k": up.k, "inner_size": down.k, "serial_us": None}
    for field, timing in zip(arms, measure_block(products, arms.values(), settings.rounds), strict=True):
        if timing.error:
            raise RuntimeError(f"timing the experts in {up.format} failed: {timing.error}")
        record[field] = _quartiles(timing)
    parts = [(replace(layer, count=experts.count).calls(m), results.layers[layer][m]) for layer, _ in block]
    record["weight_bytes"] = sum(count * each["weight_bytes"] for count, each in parts)
    return record | {field: summed(parts, field) for field in ("stream_us", "dense_us")}


def _route(weight: Weight, m: int, settings: Settings) -> Record:
    if not settings.device.is_gpu:
        return {"schedule": None, "chosen_by": None}
    plan = plan_for(weight, m, dtype=settings.dtype, schedule=settings.schedule, **vars(settings.call))
    return {"schedule": schedule_text(plan), "chosen_by": plan.chosen_by}


def _packed(layer: Layer, dense: Callable[[], NDArray[Any]], device: str) -> Weight:
    """A quantized layer is timed as it is stored, unless another format is asked for."""
    if layer.read_weight:
        return layer.read_weight().to(device)
    values = dense()
    try:
        return packed_as(layer.storage, values, device)
    except ValueError as error:
        where = f"{layer.name} [{layer.n}, {layer.k}]"
        raise ValueError(f"{where} cannot be packed as {layer.storage.format}: {error}") from error


def run(model: Workload, settings: Settings, show: Callable[[int, int, str], None], doubt: Doubt | None) -> Results:
    """`show` gets the number of a step, the number of steps, and what begins."""
    alike = defaultdict(list)  # layers that differ only in their formats share their dense values, and NumPy's times
    for layer in model.layers:
        alike[layer.name, layer.n, layer.k, layer.experts].append(layer)
    results, weights, blocks = Results(), {}, model.blocks()
    steps = len(alike) + len(blocks)
    for step, layers in enumerate(alike.values(), 1):
        first, say = layers[0], partial(show, step, steps)
        label, tokens = f"{first.name} [{first.n}, {first.k}]", sorted(set(map(first.tokens, settings.ms)))
        dense, numpy = cache(first.values), {}  # on a GPU, a stored weight needs no values
        if not settings.device.is_gpu:
            say(f"timing NumPy on {label}")
            numpy = time_numpy(dense(), tokens, settings.threads, settings.rounds)
        for layer in layers:
            say(f"packing {label} as {layer.storage.format}")
            weight = _packed(layer, dense, settings.device.id)
            say(f"checking {label} as {weight.format}")
            verify(weight, tokens, settings)
            say(f"timing {label} as {weight.format}")
            results.layers[layer] = _time(layer, [Product(weight)], settings, doubt)
            for m, record in results.layers[layer].items():
                record |= asdict(Storage.of(weight)) | _route(weight, layer.tokens(m), settings)
                record["dense_us"] = numpy.get(layer.tokens(m), record["dense_us"])
            if layer.places:
                weights[layer] = weight
    for step, block in enumerate(blocks, len(alike) + 1):
        show(step, steps, f"timing a block in {block[0][0].format}")
        products = [Product(weights[layer], **place.options()) for layer, place in block]
        if not settings.schedule and (experts := mixture_of(block, settings.call)):
            time = partial(_time_mixture, block, experts, products, settings=settings, results=results)
            results.mixtures[block] = {m: time(m) for m in settings.ms}
            for m, _ in product(settings.ms, range(_RETRIES)):
                if doubt and doubt(block[0][0], m, results.mixtures[block][m]):
                    results.mixtures[block][m] = time(m)
            continue
        results.blocks[block] = _time(block[0][0], products, settings)
        if not settings.device.is_gpu:  # NumPy's calls do not overlap, so their times add up
            for m, record in results.blocks[block].items():
                record["dense_us"] = summed([(1, results.layers[layer][m]) for layer, _ in block], "dense_us")
    return results
