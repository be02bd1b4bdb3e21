"""Checks and times every library's arms on one weight, all with the same timer."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch

from peer_arms import Kind, Library, Packed, Product

CHAIN_BYTES = 2 << 30  # long enough that the graph's own launch adds under 1%
MAX_CALLS = 256


@dataclass
class Result:
    """One arm at one shape and M. It has either times, in microseconds per call, or an error."""

    arm: str
    kind: Kind
    n: int
    k: int
    m: int
    weight_bytes: int | None = None
    median_us: float | None = None
    low_us: float | None = None
    high_us: float | None = None
    error: str | None = None


class GpuLostError(Exception):
    """A kernel faulted, after which nothing runs in this process."""


@dataclass(frozen=True)
class Chain:
    graph: torch.cuda.CUDAGraph
    calls: int
    operands: object  # the graph knows only their addresses


@contextmanager
def failure_goes_to(results: Sequence[Result]) -> Iterator[None]:
    """Any library may raise anything, and that must not stop the others."""
    try:
        yield
    except Exception as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())}"[:600]
        for result in results:
            result.error = reason
        try:
            torch.cuda.synchronize()
        except RuntimeError:
            arm = results[0].arm
            raise GpuLostError(f"{arm} left the GPU unusable ({reason}); run again with --skip '{arm}'") from error


def check(y: torch.Tensor, x: torch.Tensor, values: torch.Tensor) -> None:
    """Loose enough for any library's rounding, bf16 partial sums included, yet one lost group of K fails it."""
    x = x.float()
    expected = x @ values.t()
    allowed = 2**-6 * expected.abs() + 2**-4 * (x.square() @ values.square().t()).sqrt()
    wrong = int((~((y[: len(x)].float() - expected).abs() <= allowed)).sum())
    if wrong:
        raise ArithmeticError(f"{wrong} of {expected.numel()} outputs are wrong")


def l2_bytes() -> int:
    return int(torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size)


def cold_copies(packed: Packed) -> list[Any]:
    return [packed.copy() for _ in range(min(MAX_CALLS, math.ceil(CHAIN_BYTES / packed.nbytes)))]


def checked_chain(packed: Packed, copies: Sequence[Any], product: Product) -> Chain:
    """No copy is read twice: a kernel's cache hints could keep part of it in the L2 through a whole rotation."""
    check(product.call(copies[-1]), product.x, packed.values)  # also compiles and loads what the capture will need
    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    graph.capture_begin(capture_error_mode="relaxed")
    try:
        for copy in copies:
            y = product.call(copy)
    finally:
        graph.capture_end()
    y.fill_(math.nan)
    graph.replay()
    check(y, product.x, packed.values)
    return Chain(graph, len(copies), (copies, product, y))


def time_round(chains: Sequence[Chain]) -> list[float]:
    """Queues every chain before waiting, so that the GPU never waits for Python."""
    flush = torch.zeros(l2_bytes(), dtype=torch.float32, device="cuda")  # four times the L2
    spans = [(torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)) for _ in chains]
    chains[-1].graph.replay()  # gives the host a head start
    for chain, (start, end) in zip(chains, spans, strict=True):
        flush.sum()
        start.record()
        chain.graph.replay()
        end.record()
    torch.cuda.synchronize()
    return [1e3 * start.elapsed_time(end) / chain.calls for chain, (start, end) in zip(chains, spans, strict=True)]


def time_interleaved(timed: Sequence[tuple[Result, Chain]], rounds: int) -> None:
    times: list[list[float]] = [[] for _ in timed]
    for _ in range(1 + rounds):
        order = random.sample(range(len(timed)), len(timed))
        for index, time_us in zip(order, time_round([timed[index][1] for index in order]), strict=True):
            times[index].append(time_us)
    for (result, _), (_warm_up, *samples) in zip(timed, times, strict=True):
        result.low_us, result.median_us, result.high_us = statistics.quantiles(samples, method="inclusive")


def compare(libraries: Sequence[Library], dense: torch.Tensor, xs: Sequence[torch.Tensor], rounds: int) -> list[Result]:
    """The current stream must not be the default one, which cannot be captured."""
    n, k = dense.shape
    results: list[Result] = []
    timed: list[tuple[Result, Chain]] = []
    for library in libraries:
        cases = [(Result(arm, library.kind, n, k, len(x)), x) for x in xs for arm in library.arms]
        own = [result for result, _ in cases]
        results += own
        with failure_goes_to(own):
            packed = library.pack(dense)
            copies = cold_copies(packed)
        for result, x in cases:
            if result.error is None:
                result.weight_bytes = packed.nbytes
                with failure_goes_to([result]):
                    timed.append((result, checked_chain(packed, copies, packed.bind(x, library.arms[result.arm]))))
    if timed:
        time_interleaved(timed, rounds)
    return results
