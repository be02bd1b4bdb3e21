"""The timer of torch code: CUDA graphs, replayed in turn. On the CPU the code is called again, to test a script."""

import ctypes
import random
import timeit
from collections.abc import Callable, Sequence

import torch


class Replay:
    """`work` runs once before the capture, to compile and load what it needs. `result` is that of the last run."""

    def __init__(self, work: Callable[[], torch.Tensor], device: str) -> None:
        self._work, self._graph = work, None  # the work also keeps the graph's operands alive
        self.result = work()
        if device == "cuda":
            self._graph = torch.cuda.CUDAGraph(keep_graph=True)
            current = torch.cuda.current_stream()
            stream = None if current == torch.cuda.default_stream() else current  # the default one cannot capture
            with torch.cuda.graph(self._graph, stream=stream, capture_error_mode="relaxed"):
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


def _time_round(runs: Sequence[Callable[[], object]], device: str) -> list[float]:
    """Queues every run before waiting, so that the GPU never waits for Python. "cpu" gives the host's time."""
    if device != "cuda":
        idle = torch.cuda.synchronize if torch.cuda.is_initialized() else "pass"
        return [timeit.timeit(run, setup=idle, number=1) for run in runs]
    l2_bytes = torch.cuda.get_device_properties(torch.cuda.current_device()).L2_cache_size
    flush = torch.zeros(l2_bytes, dtype=torch.float32, device="cuda")  # four times the L2
    spans = [(torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)) for _ in runs]
    runs[-1]()  # gives the host a head start
    for run, (start, end) in zip(runs, spans, strict=True):
        flush.sum()
        start.record()
        run()
        end.record()
    torch.cuda.synchronize()
    return [start.elapsed_time(end) / 1e3 for start, end in spans]


def interleaved_seconds(runs: Sequence[Callable[[], object]], rounds: int, device: str) -> list[list[float]]:
    """Each run's times after a round of warm-up. Every round has a new order, so that drifting clocks favour none."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(1 + rounds):
        order = random.sample(range(len(runs)), len(runs))
        for index, seconds in zip(order, _time_round([runs[index] for index in order], device), strict=True):
            times[index].append(seconds)
    return [samples for _warm_up, *samples in times]


def distance(got: torch.Tensor, expected: torch.Tensor) -> float:
    """Relative, over all elements. It is NaN if any is."""
    return float((got.float() - expected.float()).norm() / expected.float().norm())


def default_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def device_name(device: str) -> str:
    return str(torch.cuda.get_device_name()) if device == "cuda" else "CPU"
