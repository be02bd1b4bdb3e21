"""Checks and times every library's arms on one weight, all with the same timer."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch

from peer_arms import Library, Packed, Product
from peer_results import Result, reason_of

# A chain ends at either amount, which is long enough that the graph's own launch adds under 1%.
CHAIN_BYTES = 2 << 30
CHAIN_FLOP = 10**12
MIN_CALLS = 2
MAX_CALLS = 256

# Is told which library is about to run at which M, or with no M to pack. Returns why it must not, if it must not.
Gate = Callable[[Library, int | None], str | None]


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
        reason = reason_of(error)
        for result in results:
            result.error = reason
        try:
            torch.cuda.synchronize()
        except RuntimeError:
            raise GpuLostError(f"{results[0].arm} left the GPU unusable ({reason})") from error


def checker(product: Product, values: torch.Tensor) -> Callable[[torch.Tensor], None]:
    """Loose enough for any library's rounding, bf16 partial sums included, yet one lost group of K fails it."""
    x = product.x.float()
    expected = x @ values.t()
    allowed = 2**-6 * expected.abs() + 2**-4 * (x.square() @ values.square().t()).sqrt()
    if product.fast_accumulation:  # thousands of sums with 13 bits each, at the worst of 10^8 outputs
        allowed *= 2

    def check(y: torch.Tensor) -> None:
        error = (y[: len(x)] - expected).abs_()
        if not (right := error <= allowed).all():
            count, worst = int((~right).sum()), float((error / allowed).max())
            raise ArithmeticError(f"{count} of {right.numel()} outputs are wrong, by up to {worst:.3g} tolerances")

    return check


def l2_bytes() -> int:
    return int(torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size)


def cold_copies(packed: Packed) -> list[Any]:
    return [packed.copy() for _ in range(min(MAX_CALLS, math.ceil(CHAIN_BYTES / packed.nbytes)))]


def chain_calls(m: int, n: int, k: int) -> int:
    """At most; no chain is longer than its weight has copies."""
    return max(MIN_CALLS, math.ceil(CHAIN_FLOP / (2 * m * n * k)))


def checked_chain(packed: Packed, copies: Sequence[Any], product: Product) -> Chain:
    """No copy is read twice: a kernel's cache hints could keep part of it in the L2 through a whole rotation."""
    check = checker(product, packed.values)
    check(product.call(copies[-1]))  # also compiles and loads what the capture will need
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
    check(y)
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


def prepare_gpu() -> None:
    torch.set_float32_matmul_precision("high")  # for the references: TF32 errs by a hundredth of the tolerance
    torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be captured


def compare(
    libraries: Sequence[Library],
    dense: torch.Tensor,
    ms: Sequence[int],
    rounds: int,
    gate: Gate = lambda _library, _m: None,
    before_timing: Callable[[], None] = lambda: None,
) -> list[Result]:
    """Needs `prepare_gpu`. Each M has its own rounds, smallest first: a large M's power draw slows what follows."""
    n, k = dense.shape
    results = {(arm, m): Result(arm, lib.kind, n, k, m) for lib in libraries for m in ms for arm in lib.arms}

    def admit(library: Library, m: int | None) -> list[Result]:
        own = [results[arm, each] for arm in library.arms for each in (ms if m is None else [m])]
        excuse = gate(library, m)
        for result in own:
            result.error = excuse
        return [] if excuse else own

    ready: list[tuple[Library, Packed, list[Any]]] = []
    for library in libraries:
        if own := admit(library, None):
            with failure_goes_to(own):
                packed = library.pack(dense)
                ready.append((library, packed, cold_copies(packed)))

    for m in sorted(ms):
        x = torch.randn(m, k, device=dense.device).bfloat16()
        timed: list[tuple[Result, Chain]] = []
        for library, packed, copies in ready:
            for result in admit(library, m):
                result.weight_bytes = packed.nbytes
                with failure_goes_to([result]):
                    product = packed.bind(x, library.arms[result.arm])
                    timed.append((result, checked_chain(packed, copies[: chain_calls(m, n, k)], product)))
        before_timing()
        if timed:
            time_interleaved(timed, rounds)
    return list(results.values())
