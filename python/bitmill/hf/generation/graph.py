"""A captured step, and the memory that it keeps between calls."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor

T = TypeVar("T")

_capturing = threading.Lock()  # torch allows a process one capture at a time


class Memory:
    """Buffers by name, which stay where they are for as long as they are asked for in the same form.

    Attributes:
        version: Changes whenever one moves.
    """

    def __init__(self, device: torch.device) -> None:
        self.device, self.version = device, 0
        self._held: dict[Hashable, tuple[Any, Any]] = {}

    def hold(self, name: Hashable, form: Any, make: Callable[[], T]) -> T:
        if name not in self._held or self._held[name][0] != form:
            self._held.pop(name, None)
            self.version += 1
            self._held[name] = form, make()
        held: T = self._held[name][1]
        return held

    def empty(self, name: Hashable, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
        return self.hold(name, (shape, dtype), lambda: torch.empty(shape, dtype=dtype, device=self.device))

    def copy(self, name: Hashable, values: Tensor) -> Tensor:
        return self.empty(name, tuple(values.shape), values.dtype).copy_(values)

    def trim(self, most_bytes: int) -> None:
        """Lets go of everything, if it is more than this."""
        if sum(each.nbytes for _, each in self._held.values() if isinstance(each, Tensor)) > most_bytes:
            self._held.clear()


class Graph:
    """The last step that was captured. On a GPU it holds none of the model's tensors, only their addresses."""

    def __init__(self, device: torch.device) -> None:
        self.memory = Memory(device)
        self._facts: Any = None
        self._replay: Callable[[], None] | None = None
        self._graph: Any = None
        self._stream = torch.cuda.Stream(device) if device.type == "cuda" else None

    def expect(self, facts: list[Any]) -> None:
        """`facts` has all that the coming steps depend on, but for `memory`."""
        if (now := (self.memory.version, facts)) != self._facts:
            self._facts, self._replay = now, None

    def run(self, step: Callable[[], None]) -> None:
        if self._replay is not None:
            self._replay()
            return
        step()  # also loads kernels and sets up cuBLAS, which a capture cannot
        if self._stream is None:
            self._replay = step
            return
        # Streams are shared, and the end of any graph frees cuBLAS's workspace for its stream. Ending one first makes
        # the step take a new workspace from its own pool, where it is safe.
        trifle = partial(torch.ones, 1, device=self.memory.device)
        for work in (trifle, trifle, step):
            self._graph = self._capture(work, self._stream)
        self._replay = self._graph.replay

    def _capture(self, work: Callable[[], object], stream: Any) -> Any:
        """Runs nothing. torch.cuda.graph would also wait for the GPU and empty the allocator's cache."""
        graph, current = torch.cuda.CUDAGraph(), torch.cuda.current_stream()
        # A pool of its own for each graph would stay reserved after it.
        pool = None if self._graph is None else self._graph.pool()
        stream.wait_stream(current)
        with _capturing, torch.cuda.stream(stream):
            # Other threads, and the garbage collector in this one, may go on calling CUDA.
            graph.capture_begin(pool=pool, capture_error_mode="relaxed")
            try:
                work()
            finally:
                graph.capture_end()
        current.wait_stream(stream)
        return graph
