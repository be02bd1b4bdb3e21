"""Checks and times every library's arms on one weight, all with the same timer."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import torch

from peer_arms import Library, Packed, Product
from peer_results import Result, reason_of
from replay import Replay, interleaved_seconds

# A chain ends at either amount, which is long enough that the graph's own launch adds under 1%.
CHAIN_BYTES = 2 << 30
CHAIN_FLOP = 10**12
MIN_CALLS = 2
MAX_CALLS = 256


@contextmanager
def failure_goes_to(results: Sequence[Result]) -> Iterator[None]:
    """Any library may raise anything, and that must not stop the others. Only a fault of the GPU does."""
    try:
        yield
    except Exception as error:
        reason = reason_of(error)
        for result in results:
            result.error = reason
        try:
            if torch.cuda.is_initialized():
                torch.cuda.synchronize()
        except RuntimeError:
            raise RuntimeError(f"{results[0].arm} left the GPU unusable ({reason})") from error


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


def cold_copies(packed: Packed) -> list[Any]:
    return [deepcopy(packed.parts) for _ in range(min(MAX_CALLS, math.ceil(CHAIN_BYTES / packed.nbytes)))]


def chain_calls(m: int, n: int, k: int) -> int:
    """At most; no chain is longer than its weight has copies."""
    return max(MIN_CALLS, math.ceil(CHAIN_FLOP / (2 * m * n * k)))


def checked_chain(packed: Packed, copies: Sequence[Any], product: Product) -> Replay:
    """No copy is read twice: a kernel's cache hints could keep part of it in the L2 through a whole rotation."""

    def chain() -> torch.Tensor:
        for copy in copies:
            y = product.call(copy)
        return y

    check = checker(product, packed.values)
    check(product.call(copies[-1]))
    replay = Replay(chain, product.x.device.type)
    replay.result.fill_(math.nan)
    check(replay())
    return replay


def compare(libraries: Sequence[Library], dense: torch.Tensor, ms: Sequence[int], rounds: int) -> list[Result]:
    """Each M has its own rounds, smallest first: a large M's power draw slows what follows."""
    n, k = dense.shape
    results = {(arm, m): Result(arm, lib.kind, n, k, m) for lib in libraries for m in ms for arm in lib.arms}
    ready: list[tuple[Library, Packed, list[Any]]] = []
    for library in libraries:
        with failure_goes_to([results[arm, m] for arm in library.arms for m in ms]):
            packed = library.pack(dense)
            ready.append((library, packed, cold_copies(packed)))

    for m in sorted(ms):
        x = torch.randn(m, k, device=dense.device).bfloat16()
        timed: list[tuple[Result, int, Replay]] = []
        for library, packed, copies in ready:
            for arm, switch in library.arms.items():
                result, chained = results[arm, m], copies[: chain_calls(m, n, k)]
                result.weight_bytes = packed.nbytes
                with failure_goes_to([result]):
                    timed.append((result, len(chained), checked_chain(packed, chained, packed.bind(x, switch))))
        times = interleaved_seconds([replay for *_, replay in timed], rounds, dense.device.type) if timed else []
        for (result, calls, _), seconds in zip(timed, times, strict=True):
            quartiles = statistics.quantiles(seconds, method="inclusive")
            result.low_us, result.median_us, result.high_us = (1e6 * each / calls for each in quartiles)
    return list(results.values())
