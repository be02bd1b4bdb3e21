"""What a command works on: one weight for each distinct product, and what that leaves out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._options import Mixture
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.model import Storage
from bitmill.cli.workload.names import listed
from bitmill.weights import Weight, quantize

_TRAINED_SPREAD = 0.02


@dataclass(frozen=True)
class Experts:
    """Each token goes to `top_k` of `count` experts, chosen evenly. If `top_k` is not known, it goes to all."""

    count: int
    top_k: int | None

    @property
    def share(self) -> float:
        """Of the experts, that one token goes to."""
        return min((self.top_k or self.count) / self.count, 1)

    def active(self, m: int) -> int:
        """The expected number that at least one of `m` tokens goes to."""
        return round(self.count * (1 - (1 - self.share) ** m))

    def tokens(self, m: int) -> int:
        """The mean number that each of those gets."""
        return round(m * self.share * self.count / self.active(m))


@dataclass(frozen=True)
class Place:
    """Where a product runs: its turn in a kind of block, of which the model has `count`."""

    block: int
    turn: int
    count: int
    fusions: tuple[str, ...] = ()  # some of "norm", "gate" and "residual"
    is_stacked: bool = False  # all the experts of its block are alike, so one call can run them

    def options(self) -> dict[str, Any]:
        """As `Problem` takes them. One gate takes as long as another."""
        return {name: "silu" if name == "gate" else True for name in self.fusions}


@dataclass(frozen=True)
class Layer:
    """Stands for `count` products of one shape and storage. Without readers, its values are random."""

    name: str
    n: int
    k: int
    count: int
    format: str  # that was asked for or is stored. A join may give `storage` another
    storage: Storage
    experts: Experts | None = None
    read_values: Callable[[], NDArray[Any]] | None = field(default=None, compare=False)  # dense [N, K]
    read_weight: Callable[[], Weight] | None = field(default=None, compare=False)  # the checkpoint's own
    places: tuple[Place, ...] = ()  # in blocks of several products

    def tokens(self, m: int) -> int:
        """The rows of its x when the model has `m` tokens."""
        return self.experts.tokens(m) if self.experts else m

    def calls(self, m: int) -> float:
        """How many of the `count` run."""
        return self.count * self.experts.active(m) / self.experts.count if self.experts else self.count

    def values(self) -> NDArray[Any]:
        if self.read_values:
            return self.read_values()
        values = np.random.default_rng([self.n, self.k]).standard_normal((self.n, self.k), dtype=np.float32)
        values *= _TRAINED_SPREAD
        return values


Block = tuple[tuple[Layer, Place], ...]


def mixture_of(block: Sequence[tuple[Layer, Place | None]], call: Call) -> Mixture | None:
    """Its numbers, if the block is an expert's up and down, and `moe` can run it."""
    (up, place), (down, _) = block[0], block[-1]
    if len(block) != 2 or not (place and place.is_stacked):
        return None
    if not (up.experts and up.experts.top_k) or call.is_scaled or call.fast_accumulation:
        return None
    return Mixture(up.experts.count, up.experts.top_k) if up.n in (down.k, 2 * down.k) else None


def name_of(layers: Iterable[Layer]) -> str:
    return ",".join(dict.fromkeys(name for layer in layers for name in layer.name.split(",")))


def packed_as(storage: Storage, values: NDArray[Any], device: object) -> Weight:
    """A weight to time. If it is gathered, its inputs come in a random order, which changes what it computes."""
    types = {"scale_dtype": storage.scale_dtype, "zero_dtype": storage.zero_dtype}
    if not storage.gathered_k:
        return quantize(values, storage.format, device=device, **types)
    k = values.shape[1]
    columns = np.full(storage.gathered_k, -1, np.int32)
    columns[:k] = np.random.default_rng(0).permutation(k)
    plain = quantize(np.pad(values, ((0, 0), (0, storage.gathered_k - k))), storage.format, **types)
    return Weight.from_codes(**vars(replace(plain.unpack(), columns=columns)), device=device)


@dataclass(frozen=True)
class LeftOut:
    """Layers of the model that no product stands for."""

    names: Sequence[str]
    reason: str
    share: float | None = None  # of the weights in all the model's matrices, if that is known
    share_of_a_token: float | None = None  # of those that a token is multiplied by; None unless there are experts
    can_be_taken: bool = False  # with --all-layers

    def __str__(self) -> str:
        shares = {"the weights": self.share, "those that a token uses": self.share_of_a_token}
        sizes = [f"{_percent(share)} of {whole}" for whole, share in shares.items() if share is not None]
        return f"{listed(self.names)} ({', '.join([self.reason, *sizes])})"


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else "under 0.1%"


def describe_left_out(left_out: Sequence[LeftOut]) -> str:
    takers = [name for each in left_out if each.can_be_taken for name in each.names]
    which = "these" if all(each.can_be_taken for each in left_out) else listed(takers)
    advice = f"; --all-layers takes {which}" if takers else ""
    return "; ".join(map(str, left_out)) + advice


@dataclass(frozen=True)
class Workload:
    name: str
    weights: str  # "random" or "checkpoint"
    layers: list[Layer]
    own_formats: bool = False  # each layer has the format that the model gives it
    left_out: list[LeftOut] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def blocks(self) -> list[Block]:
        """Each kind of block in each format, with its products in their order."""
        found = defaultdict(list)
        for layer in self.layers:
            for place in layer.places:
                found[place.block, self.own_formats or layer.format].append((layer, place))
        return [tuple(sorted(block, key=lambda pair: pair[1].turn)) for block in found.values()]
