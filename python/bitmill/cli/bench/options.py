"""Fills in the options that the user left out: from the baseline if there is one, else with defaults."""

from contextlib import suppress
from dataclasses import replace

import bitmill
from bitmill.cli.bench.baseline import Baseline
from bitmill.cli.bench.settings import Settings, choose_device
from bitmill.cli.errors import CommandError
from bitmill.cli.options import Operation, Shared
from bitmill.cli.tokens import parse_tokens
from bitmill.cli.workload.layers import Layer, Workload
from bitmill.cli.workload.model import Storage
from bitmill.cli.workload.selection import Selection, check_formats, select

# For a plot. On a GPU, steps lie just past the powers of two. The CPU's time soon grows in proportion to M.
_GPU_MS = (1, 2, 4, 8, 9, 12, 16, 17, 24, 32, 33, 48, 64, 65, 96, 128, 129, 192, 256, 257, 384, 512, 513, 768, 1024)
_CPU_MS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


def _known_formats(baseline: Baseline) -> list[str]:
    """Those of another release are left to be reported as unmatched."""
    known = []
    for name in dict.fromkeys(layer.format for layer in baseline.model.layers):
        with suppress(ValueError):
            bitmill.weight_bytes(128, 128, name)
            known.append(name)
    if not known:
        raise CommandError(
            f"{baseline.path} has no format that this bitmill knows; upgrade it, or pass another baseline"
        )
    return known


def _shared_with(shared: Shared, baseline: Baseline) -> Shared:
    """The baseline's call applies as a whole, so that its options do not clash with the user's."""
    old, call = baseline.settings.selection, baseline.settings.call
    if not (shared.operation or shared.activations or shared.fast_accumulation or shared.invariant):
        shared = replace(replace(shared, **vars(call)), operation=Operation(call.operation))
    return replace(
        shared,
        formats=shared.formats or ([] if baseline.model.own_formats else _known_formats(baseline)),
        ranks=shared.ranks or (None if shared.shapes else old.ranks),
        fuse=old.fuse if shared.fuse is None else shared.fuse,
        all_layers=shared.all_layers or old.all_layers,
        dtype=baseline.settings.dtype if shared.dtype is None else shared.dtype,
    )


def _in_format(layers: list[Layer], format: str) -> list[Layer]:
    """A baseline's layers. Those that were timed in this format keep their types."""
    first = layers[0].format
    timed = [layer for layer in layers if layer.format == format]
    return timed or [replace(each, format=format, storage=Storage(format)) for each in layers if each.format == first]


def _workload_of(baseline: Baseline, selection: Selection) -> Workload:
    """Its products, with random weights."""
    old = baseline.settings.selection
    if (selection.ranks, selection.fuse, selection.all_layers) != (old.ranks, old.fuse, old.all_layers):
        raise CommandError(
            f"{baseline.path} holds its products already cut and joined; name the model again to change --tp, --fuse "
            "or --all-layers"
        )
    if not selection.formats:
        known = _known_formats(baseline)
        layers = [layer for layer in baseline.model.layers if layer.format in known]
    elif baseline.model.own_formats:
        layers = [
            each for name in selection.formats for one in baseline.model.layers for each in _in_format([one], name)
        ]
    else:
        layers = [each for name in selection.formats for each in _in_format(baseline.model.layers, name)]
    check_formats((layer.storage.format for layer in layers), selection.call)
    return replace(baseline.model, weights="random", layers=layers, own_formats=not selection.formats)


def choose_settings(
    shared: Shared,
    baseline: Baseline | None,
    ms: list[str] | None,
    wanted: str | None,
    threads: int | None,
    schedule: str | None,
    rounds: int,
) -> Settings:
    """From the options as typed, where None was left out. Also sets the library's threads."""
    old = baseline and baseline.settings
    if baseline:
        shared = _shared_with(shared, baseline)
    selection, was_on_cpu = shared.selection(), old and not old.device.is_gpu
    if wanted is None and was_on_cpu:
        device = replace(choose_device("cpu"), reason="as in the baseline")
    else:
        device = choose_device(wanted)
    if schedule and not device.is_gpu:
        raise CommandError(f"--schedule is {schedule!r}, and the CPU has no schedules; leave it out, or use a GPU")
    bitmill.set_threads(threads or 0)
    if threads is None and old and was_on_cpu:  # no more than this machine has
        bitmill.set_threads(min(old.threads, bitmill.get_threads()))
    tokens = old.ms if old and not ms else parse_tokens(ms or ["1,16"]).samples()
    dtype = shared.dtype_on(cpu=not device.is_gpu)
    return Settings(device, bitmill.get_threads(), tokens, dtype, schedule or None, rounds, selection)


def with_plot_tokens(settings: Settings) -> Settings:
    return replace(settings, ms=sorted({*settings.ms, *(_GPU_MS if settings.device.is_gpu else _CPU_MS)}))


def choose_workload(shared: Shared, baseline: Baseline | None, selection: Selection) -> Workload:
    if baseline and shared.model is None and not shared.shapes:
        return _workload_of(baseline, selection)
    model = shared.open()
    if baseline and not selection.formats and not model.is_quantized:
        selection = replace(selection, formats=tuple(_known_formats(baseline)))
    return select(model, selection)
