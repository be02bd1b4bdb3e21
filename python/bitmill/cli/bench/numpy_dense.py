"""The CPU's dense yardstick: NumPy's float32 product, timed as the library times its own."""

import itertools
import math
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

_COLD_BYTES = 1 << 30  # the most that the library's timer rotates over, whatever the cache
_CHAIN_SECONDS = 0.01
_SMALL_PRODUCT = 1 << 30  # multiplications


def time_numpy(dense: NDArray[Any], ms: Sequence[int], threads: int, rounds: int) -> dict[int, Any]:
    """By M. NumPy gets `threads` threads, or one where that is faster."""
    n, k = dense.shape
    copies = np.empty((math.ceil(_COLD_BYTES / (4 * n * k)), n, k), np.float32)
    copies[:] = dense.astype(np.float32, copy=False)
    turns = itertools.count()
    random = np.random.default_rng()
    operands = {m: (random.standard_normal((m, k), np.float32), np.empty((m, n), np.float32)) for m in ms}

    def chain_us(x: NDArray[np.float32], y: NDArray[np.float32]) -> float:
        calls, start = 0, time.perf_counter()
        while calls == 0 or time.perf_counter() - start < _CHAIN_SECONDS:
            np.matmul(x, copies[next(turns) % len(copies)].T, out=y)
            calls += 1
        return 1e6 * (time.perf_counter() - start) / calls

    def timings(thread_count: int, cases: Sequence[int]) -> dict[int, Any]:
        times: dict[int, list[float]] = {m: [] for m in cases}
        with threadpool_limits(thread_count):
            for _ in range(1 + rounds):
                for m in random.permutation(cases).tolist():
                    times[m].append(chain_us(*operands[m]))
        quartiles = {m: np.quantile(samples, [0.25, 0.5, 0.75]).tolist() for m, (_warm_up, *samples) in times.items()}
        return {m: {"median": median, "low": low, "high": high} for m, (low, median, high) in quartiles.items()}

    best = timings(threads, ms)
    # BLAS threads spin on each other. Where two share a core, a small product waits out whole time slices, and a
    # speed-up over that would mean nothing.
    for m, alone in timings(1, [m for m in ms if threads > 1 and m * n * k <= _SMALL_PRODUCT]).items():
        best[m] = min(best[m], alone, key=lambda time: time["median"])
    return best
