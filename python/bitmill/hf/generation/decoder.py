"""The loop over steps. The device runs ahead, and the host looks for stop tokens a little later.

A sequence that has stopped goes on until all have. Nothing reads its further tokens, which the host turns into padding.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import torch
from torch import Tensor

from bitmill.hf.generation.graph import Graph
from bitmill.hf.generation.request import Request
from bitmill.hf.generation.step import Step

_STEPS_AHEAD = 2  # that the device has queued while the host handles a token
_LEAST_ROOM = 256  # tokens


def _capacity(length: int, max_length: int, batch: int) -> int:
    """Grows with the text, since `max_length` is often far off. Coarse sizes let similar calls share a graph."""
    wanted = min(length + _LEAST_ROOM, max_length)
    unit = max(_LEAST_ROOM // batch, 1 << max(wanted.bit_length() - 3, 0))
    return -(-wanted // unit) * unit


def _generator(device: torch.device) -> Any:
    return torch.cuda.default_generators[device.index] if device.type == "cuda" else torch.default_generator


@dataclass(frozen=True)
class _Sent:
    """A step's tokens on their way to the host."""

    tokens: Tensor
    arrival: Any  # an event, on a GPU
    random_state: Tensor | None  # after that step, if it samples

    def receive(self) -> list[int]:
        if self.arrival is not None:
            self.arrival.synchronize()
        tokens: list[int] = self.tokens.flatten().tolist()
        return tokens


def _send(tokens: Tensor, samples: bool) -> _Sent:
    copy = torch.empty(tokens.shape, dtype=tokens.dtype, device="cpu", pin_memory=tokens.is_cuda)
    copy.copy_(tokens, non_blocking=True)
    arrival = torch.cuda.current_stream().record_event() if tokens.is_cuda else None
    return _Sent(copy, arrival, _generator(tokens.device).get_state() if samples else None)


def _launch(model: Any, request: Request, logits: Tensor, graph: Graph, facts: list[Any]) -> Iterator[_Sent]:
    """Queues one more step each time, and never waits for one."""
    step, first = Step(model, request, logits.shape[-1], graph.memory), request.prompts.shape[1]
    for length in range(first, request.max_length):
        if length == step.caches.capacity:
            step.reserve(_capacity(length, request.max_length, len(request.prompts)))
            graph.expect([facts, step.choice.facts])
        step.choice.draw()
        if length == first:
            step.choose(logits)
        else:
            graph.run(step)
        yield _send(step.choice.checked_tokens(), request.samples)


def decode(model: Any, request: Request, logits: Tensor, graph: Graph, facts: list[Any], streamer: Any) -> Tensor:
    """The new tokens, on the host. `logits` are the prefill's, and `facts` the model's."""
    steps = _launch(model, request, logits, graph, facts)
    queued = deque(islice(steps, _STEPS_AHEAD))
    rows: list[list[int]] = []
    stopped = [False] * len(request.prompts)
    while queued and not all(stopped):
        queued.extend(islice(steps, 1))
        sent = queued.popleft()
        row = [request.pad_token if done else token for token, done in zip(sent.receive(), stopped, strict=True)]
        if any(token < 0 and not done for token, done in zip(row, stopped, strict=True)):
            raise RuntimeError("the probabilities to sample from hold inf or NaN; with float16, try bfloat16")
        stopped = [done or token in request.stop_tokens for token, done in zip(row, stopped, strict=True)]
        rows.append(row)
        if streamer is not None:
            streamer.put(torch.tensor(row, device="cpu"))
    if queued:
        queued[-1].receive()  # the next call may use this memory on another stream
        if sent.random_state is not None:  # as if the steps past the end had drawn nothing
            _generator(logits.device).set_state(sent.random_state)
    return torch.tensor(rows, device="cpu").T
