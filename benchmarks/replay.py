"""Torch code as a CUDA graph to replay and time. On the CPU it is simply called again, which only tests a script."""

import ctypes
import random
import statistics
import time
from collections.abc import Callable, Sequence

import torch


class Replay:
    """`work` runs once before the capture, to compile and load what it needs. `result` is that of the last run."""

    def __init__(self, work: Callable[[], torch.Tensor], device: str) -> None:
        self._work, self._graph = work, None  # the work also keeps the graph's operands alive
        self.result = work()
        if device == "cuda":
            self._graph = torch.cuda.CUDAGraph(keep_graph=True)
            with torch.cuda.graph(self._graph, capture_error_mode="relaxed"):
                self.result = work()

    def __call__(self) -> torch.Tensor:
        if self._graph is None:
            self.result = self._work()
        else:
            self._graph.replay()
        return self.result

    def launches(self) -> int | None:
        """The graph's nodes, copies among them."""
        if self._graph is None:
            return None
        count, graph = ctypes.c_size_t(), ctypes.c_void_p(self._graph.raw_cuda_graph())
        if status := ctypes.CDLL("libcuda.so.1").cuGraphGetNodes(graph, None, ctypes.byref(count)):
            raise RuntimeError(f"cuGraphGetNodes failed with status {status}")
        return count.value

    def seconds(self, repeats: int = 1) -> float:
        """For each of some runs in a row. One more comes first, which gives the host a head start."""
        self()
        if self._graph is None:
            began = time.perf_counter()
            for _ in range(repeats):
                self()
            return (time.perf_counter() - began) / repeats
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(repeats):
            self()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3 / repeats


def interleaved_medians(timers: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """Every round takes the timers in a new order, so that drifting clocks favour none."""
    samples: list[list[float]] = [[] for _ in timers]
    for _ in range(rounds):
        for index in random.sample(range(len(timers)), len(timers)):
            samples[index].append(timers[index]())
    return [statistics.median(each) for each in samples]


def distance(got: torch.Tensor, expected: torch.Tensor) -> float:
    """Relative, over all elements. It is NaN if any is."""
    return float((got.float() - expected.float()).norm() / expected.float().norm())


def default_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def device_name(device: str) -> str:
    return str(torch.cuda.get_device_name()) if device == "cuda" else "CPU"
