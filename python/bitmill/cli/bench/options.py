"""Fills in the options that the user left out: from the baseline if there is one, else with defaults."""

from contextlib import suppress
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Options:
    """As typed. What was left out is None or empty."""

    shared: Shared
    ms: list[str]
    device: str | None
    threads: int | None
    schedule: str | None
    rounds: int


def _known_formats(baseline: Baseline) -> list[str]:
    """Those of another release are left to be reported as unmatched."""
    known = []
    for name in dict.fromkeys(layer.format for layer in baseline.layers):
        with suppress(ValueError):
            bitmill.weight_bytes(128, 128, name)
            known.append(name)
    if not known:
        raise CommandError(
            f"{baseline.path} has no format that this bitmill knows; upgrade it, or pass another baseline"
        )
    return known


def _threads_of(baseline: Baseline) -> int:
    """No more than this machine has."""
    bitmill.set_threads(0)
    return 0 if baseline.is_gpu else min(baseline.threads, bitmill.get_threads())


def _shared_with(shared: Shared, baseline: Baseline) -> Shared:
    """The baseline's call applies as a whole, so that its options do not clash with the user's."""
    call = baseline.call
    if not (shared.operation or shared.activations or shared.fast_accumulation or shared.invariant):
        shared = replace(replace(shared, **vars(call)), operation=Operation(call.operation))
    return replace(
        shared,
        formats=shared.formats or ([] if baseline.own_formats else _known_formats(baseline)),
        ranks=shared.ranks or (None if shared.shapes else baseline.ranks),
        fuse=baseline.fuse if shared.fuse is None else shared.fuse,
        all_layers=shared.all_layers or baseline.all_layers,
        dtype=baseline.dtype if shared.dtype is None else shared.dtype,
    )


def _completed(options: Options, baseline: Baseline) -> Options:
    return replace(
        options,
        shared=_shared_with(options.shared, baseline),
        ms=options.ms or [str(cell.m) for cell in baseline.times],
        device="cpu" if options.device is None and not baseline.is_gpu else options.device,
        threads=_threads_of(baseline) if options.threads is None else options.threads,
    )


def _in_format(layers: list[Layer], format: str) -> list[Layer]:
    """A baseline's layers. Those that were timed in this format keep their types."""
    first = layers[0].format
    timed = [layer for layer in layers if layer.format == format]
    return timed or [replace(each, format=format, storage=Storage(format)) for each in layers if each.format == first]


def _workload_of(baseline: Baseline, selection: Selection) -> Workload:
    """Its products, with random weights."""
    if (selection.ranks, selection.fuse, selection.all_layers) != (baseline.ranks, baseline.fuse, baseline.all_layers):
        raise CommandError(
            f"{baseline.path} holds its products already cut and joined; name the model again to change --tp, --fuse "
            "or --all-layers"
        )
    if not selection.formats:
        known = _known_formats(baseline)
        layers = [layer for layer in baseline.layers if layer.format in known]
    elif baseline.own_formats:
        layers = [each for name in selection.formats for one in baseline.layers for each in _in_format([one], name)]
    else:
        layers = [each for name in selection.formats for each in _in_format(baseline.layers, name)]
    check_formats((layer.storage.format for layer in layers), selection.call)
    return Workload(baseline.model, "random", layers, not selection.formats, baseline.left_out)


def _settings(options: Options, selection: Selection) -> Settings:
    """Also sets the library's threads."""
    device = choose_device(options.device)
    if options.schedule and not device.is_gpu:
        raise CommandError(
            f"--schedule is {options.schedule!r}, and the CPU has no schedules; leave it out, or use a GPU"
        )
    bitmill.set_threads(options.threads or 0)
    return Settings(
        device=device,
        threads=bitmill.get_threads(),
        ms=parse_tokens(options.ms or ["1,16"]).samples(),
        dtype=options.shared.dtype_on(cpu=not device.is_gpu),
        schedule=options.schedule or None,
        rounds=options.rounds,
        call=selection.call,
        ranks=selection.ranks,
        fuse=selection.fuse,
        all_layers=selection.all_layers,
    )


def resolve(given: Options, baseline: Baseline | None, *, for_plot: bool) -> tuple[Workload, Settings]:
    """The options are checked before the model is opened."""
    options = _completed(given, baseline) if baseline else given
    selection = options.shared.selection()
    settings = _settings(options, selection)
    if options.device != given.device:
        settings = replace(settings, device=replace(settings.device, reason="as in the baseline"))
    if for_plot and not given.ms:
        settings = replace(settings, ms=sorted({*settings.ms, *(_GPU_MS if settings.device.is_gpu else _CPU_MS)}))
    if baseline and given.shared.model is None and not given.shared.shapes:
        return _workload_of(baseline, selection), settings
    model = options.shared.open()
    if baseline and not selection.formats and not model.is_quantized:
        selection = replace(selection, formats=tuple(_known_formats(baseline)))
    return select(model, selection), settings
