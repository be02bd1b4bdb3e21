"""From logits to tokens, with no wait for the device."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import transformers
from torch import Tensor

from bitmill.hf.generation.graph import Memory
from bitmill.hf.generation.survey import require
from bitmill.hf.stock import is_library_code

# Their own code runs in the graph: it reads no value on the host, and no length.
_WARPERS = (
    transformers.TemperatureLogitsWarper,
    transformers.TopKLogitsWarper,
    transformers.TopPLogitsWarper,
    transformers.MinPLogitsWarper,
)
_PENALTY = transformers.RepetitionPenaltyLogitsProcessor
_LEAST_LENGTHS: dict[type, Callable[[Any], int]] = {
    transformers.MinLengthLogitsProcessor: lambda each: each.min_length,
    transformers.MinNewTokensLengthLogitsProcessor: lambda each: each.prompt_length_to_skip + each.min_new_tokens,
}


def check_processors(processors: Any, starts: Tensor) -> None:
    """`starts` is each prompt's padding, which some releases of transformers leave out of a penalty."""
    kinds = [type(each) for each in processors]
    for kind, processor in zip(kinds, processors, strict=True):
        is_known = kind in _WARPERS or kind in _LEAST_LENGTHS
        if kind is _PENALTY and kinds.count(kind) == 1:
            ignored = processor.prompt_ignore_length
            is_known = ignored is None or (isinstance(ignored, Tensor) and ignored.tolist() == starts.tolist())
        require(is_known and is_library_code(kind.__call__), f"the call has a {kind.__name__}")


class Choice:
    """Writes each sequence's next token to `tokens`.

    Attributes:
        facts: The settings that a graph of it holds.
    """

    def __init__(
        self, memory: Memory, prompts: Tensor, processors: list[Any], samples: bool, lengths: Tensor, vocabulary: int
    ) -> None:
        self._memory, self._lengths, self._vocabulary = memory, lengths[:, None], vocabulary
        self.tokens = memory.empty("tokens", (len(lengths), 1), torch.int64)
        self._noise = memory.empty("noise", (len(lengths), vocabulary), torch.float32) if samples else None
        self._best = memory.empty("best", (len(lengths), 1), torch.float32)
        self._history: Tensor | None = None  # the tokens that a penalty counts
        self.facts: list[Any] = [samples, *map(type, processors)]
        self._processors = [self._adapt(index, each, prompts) for index, each in enumerate(processors)]

    def _adapt(self, index: int, processor: Any, prompts: Tensor) -> Any:
        """One that does the same, with all that changes from call to call in `memory` or in `facts`."""
        device = self._memory.device
        if least := _LEAST_LENGTHS.get(type(processor)):
            stops = torch.isin(torch.arange(self._vocabulary, device=device), processor.eos_token_id.to(device))
            return partial(_forbid, self._memory.copy(("least", index), stops * least(processor)), self._lengths)
        if type(processor) is _PENALTY:
            self._history = prompts = prompts.to(device, torch.int64)
            if (ignored := processor.prompt_ignore_length) is not None:
                counts = torch.arange(prompts.shape[1], device=device) >= ignored.to(device)[:, None]
                self._history = torch.where(counts, prompts, prompts[:, -1:])
            processor = _PENALTY(processor.penalty)
        self.facts.append(vars(processor).copy())
        return processor

    def reserve(self, capacity: int) -> None:
        """The free part of the history repeats a token, which a penalty counts only once."""
        if (known := self._history) is not None:
            self._history = self._memory.copy("history", known[:, :1].expand(-1, capacity))
            self._history[:, : known.shape[1]] = known

    def draw(self) -> None:
        """Takes from torch's generator just what torch.multinomial would. It runs before each choice, uncaptured."""
        if self._noise is not None:
            self._noise.exponential_()

    def checked_tokens(self) -> Tensor:
        """With -1 where torch.multinomial would have raised."""
        return self.tokens if self._noise is None else self.tokens.masked_fill(self._best.isnan(), -1)

    def __call__(self, logits: Tensor) -> None:
        scores = logits.float() if self._processors or self._noise is not None else logits
        for processor in self._processors:
            scores = processor(self._history, scores)
        if self._noise is None:
            torch.argmax(scores, -1, keepdim=True, out=self.tokens)
        else:
            torch.max(scores.softmax(-1) / self._noise, -1, keepdim=True, out=(self._best, self.tokens))
        if self._history is not None:
            self._history.scatter_(1, self._lengths, self.tokens)


def _forbid(least_lengths: Tensor, lengths: Tensor, _history: Tensor | None, scores: Tensor) -> Tensor:
    """`least_lengths` has, for each token of the vocabulary, the length from which it may be chosen."""
    return scores.masked_fill(lengths < least_lengths, -torch.inf)
