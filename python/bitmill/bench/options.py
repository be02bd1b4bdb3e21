"""Fills in the options that the user left out: from the baseline if there is one, else with defaults."""

from contextlib import suppress
from dataclasses import dataclass, replace

import bitmill
from bitmill.bench.baseline import Baseline
from bitmill.bench.layers import BenchError, Model
from bitmill.bench.settings import Settings, make_settings
from bitmill.bench.sources import open_model, random_model, random_stored_model

# For a plot. On a GPU, steps lie just past the powers of two. The CPU's time soon grows in proportion to M.
_GPU_MS = (1, 2, 4, 8, 9, 12, 16, 17, 24, 32, 33, 48, 64, 65, 96, 128, 129, 192, 256, 257, 384, 512, 513, 768, 1024)
_CPU_MS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


@dataclass(frozen=True)
class Options:
    """As typed. What was left out is None or empty."""

    model: str | None
    shapes: list[str]
    formats: list[str]
    ms: list[str]
    dtype: str | None
    device: str | None
    threads: int | None
    schedule: str | None
    rounds: int


def _known_formats(baseline: Baseline) -> list[str]:
    """Those of another release are left to be reported as unmatched."""
    known = []
    for name in dict.fromkeys(cell.format for cell in baseline.times):
        with suppress(ValueError):
            bitmill.weight_bytes(128, 128, name)
            known.append(name)
    if not known:
        raise BenchError(f"{baseline.path} has no format that this bitmill knows; upgrade it, or pass another baseline")
    return known


def _threads_of(baseline: Baseline) -> int:
    """No more than this machine has."""
    bitmill.set_threads(0)
    return 0 if baseline.is_gpu else min(baseline.threads, bitmill.get_threads())


def _completed(options: Options, baseline: Baseline) -> Options:
    return replace(
        options,
        formats=options.formats or ([] if baseline.stored else _known_formats(baseline)),
        ms=options.ms or [str(cell.m) for cell in baseline.times],
        dtype=baseline.dtype if options.dtype is None else options.dtype,
        device="cpu" if options.device is None and not baseline.is_gpu else options.device,
        threads=_threads_of(baseline) if options.threads is None else options.threads,
    )


def _model_of(baseline: Baseline) -> Model:
    if not baseline.stored:
        return random_model(baseline.model, baseline.layers)
    known = _known_formats(baseline)
    return random_stored_model(
        baseline.model, {layer: count for layer, count in baseline.stored.items() if layer[2].format in known}
    )


def resolve(given: Options, baseline: Baseline | None, *, for_plot: bool) -> tuple[Model, Settings]:
    options = _completed(given, baseline) if baseline else given
    settings = make_settings(
        device=options.device,
        threads=options.threads or 0,
        formats=options.formats,
        ms=options.ms or ["1,16"],
        dtype="bfloat16" if options.dtype is None else options.dtype,
        schedule=options.schedule,
        rounds=options.rounds,
    )
    if options.device != given.device:
        settings = replace(settings, device=replace(settings.device, reason="as in the baseline"))
    if for_plot and not given.ms:
        settings = replace(settings, ms=sorted({*settings.ms, *(_GPU_MS if settings.device.is_gpu else _CPU_MS)}))
    if baseline and given.model is None and not given.shapes:
        model = _model_of(baseline)
    else:
        model = open_model(given.model, given.shapes)
    if not settings.formats and not model.is_quantized:
        settings = replace(settings, formats=_known_formats(baseline) if baseline else ["int4-g128"])
    return model, settings
