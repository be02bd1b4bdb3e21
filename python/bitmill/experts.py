"""The weights of a mixture of experts."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Self, TypeAlias

import numpy as np

from bitmill import _core
from bitmill._arguments import boolean, device_index, integer
from bitmill._biases import placed, read_bias
from bitmill._kinds import kind_for, kind_of
from bitmill._slices import read_index
from bitmill._stacks import Stack, common_spec
from bitmill.arrays import to_numpy
from bitmill.gating import GateActivation, gate_code, gate_limit, gated
from bitmill.info import warn_once_about
from bitmill.weights import Weight, described, handle_of

Pair: TypeAlias = tuple[Weight, Weight]  # one expert's up, with its gate's rows in turn, and its down


@dataclass(frozen=True)
class Settings:
    """What experts are, beside their weights."""

    count: int
    activation: GateActivation = "silu"
    limit: float | None = None
    shared: int = 0

    def fields(self) -> dict[str, Any]:
        """For the C ABI's struct."""
        return {
            "count": integer(self.count, "count"),
            "activation": gate_code(self.activation),
            "limit": gate_limit(self.limit),
            "shared": integer(self.shared, "shared"),
        }


def attach(up: Stack, down: Stack, settings: Settings) -> _core.Experts:
    """A handle on the stacks, which the caller keeps alive. Making one checks the experts and loads their kernels."""
    views = up.view(settings.count), down.view(settings.count)
    warn_once_about(views[0].device)
    return _core.Experts(up.spec, down.spec, *views, settings.fields())


class Experts:
    """E experts that each compute down(activation(gate(x)) * up(x)), for `moe`. docs/experts.md has the arguments.

    `gate`, `up` and `down` give E weights each, which are copied one expert at a time. With generators and a `count`,
    no other copy of all experts exists. `gate` is None for experts that compute down(activation(up(x))).

    Attributes:
        up_bias: [E, rows of the packed up], in the order of those rows, or None.
        down_bias: [E, N], or None.
    """

    __slots__ = ("_addresses", "_attached", "_down", "_settings", "_up", "down_bias", "up_bias")
    _up: Stack
    _down: Stack
    _settings: Settings
    _attached: _core.Experts | None
    _addresses: tuple[int, int] | None  # that the handle is over, where the stacks can move
    up_bias: Any
    down_bias: Any

    def __init__(
        self,
        gate: Iterable[Weight] | None,
        up: Iterable[Weight],
        down: Iterable[Weight],
        activation: GateActivation = "silu",
        *,
        limit: float | None = None,
        shared: int = 0,
        gate_bias: Any = None,
        up_bias: Any = None,
        down_bias: Any = None,
        count: int | None = None,
        device: object = None,
    ) -> None:
        if gate is None and gate_bias is not None:
            raise ValueError("gate_bias is given and gate is None; pass the gates, or leave it out")
        given = {"up": up, "down": down} if gate is None else {"gate": gate, "up": up, "down": down}
        pairs = (_pair(None if gate is None else each[0], *each[-2:]) for each in _in_step(given))
        self._fill(pairs, Settings(_count(count, down), activation, limit, shared), device, _listed_specs(down))
        shape = len(self), self.inner_size
        gates, ups = read_bias(gate_bias, "gate_bias", shape), read_bias(up_bias, "up_bias", shape)
        self._set_biases(ups if gate is None else _in_turns(gates, ups), down_bias)

    @classmethod
    def from_joined(
        cls,
        gate_up: Iterable[Weight],
        down: Iterable[Weight],
        activation: GateActivation = "silu",
        *,
        interleaved: bool,
        limit: float | None = None,
        shared: int = 0,
        gate_up_bias: Any = None,
        down_bias: Any = None,
        count: int | None = None,
        device: object = None,
    ) -> Self:
        """From weights [2 * I, K]: all the gate's rows and then up's, or if `interleaved` a row of each in turn."""
        interleaved = boolean(interleaved, "interleaved")

        def pairs() -> Iterator[Pair]:
            for both, last in _in_step({"gate_up": gate_up, "down": down}):
                _check_rows(both, "gate_up", last, 2)
                yield both if interleaved else interleave(both), last

        self = cls.__new__(cls)
        self._fill(pairs(), Settings(_count(count, down), activation, limit, shared), device, _listed_specs(down))
        bias = read_bias(gate_up_bias, "gate_up_bias", (len(self), 2 * self.inner_size))
        self._set_biases(bias if bias is None or interleaved else _in_turns(*np.split(bias, 2, 1)), down_bias)
        return self

    @classmethod
    def _of_pairs(
        cls,
        pairs: Iterable[Pair],
        settings: Settings,
        biases: Iterable[Any],
        device: object,
        downs: Sequence[_core.Spec] = (),
    ) -> Self:
        self = cls.__new__(cls)
        self._fill(pairs, settings, device, downs)
        self._set_biases(*biases)
        return self

    @classmethod
    def _over(cls, up: Stack, down: Stack, settings: Settings, up_bias: Any, down_bias: Any) -> Self:
        """Experts that share these arrays. Nothing is checked until they are used."""
        self = cls.__new__(cls)
        self._up, self._down, self._settings, self.up_bias, self.down_bias = up, down, settings, up_bias, down_bias
        self._attached = self._addresses = None
        return self

    def _fill(self, pairs: Iterable[Pair], settings: Settings, device: object, downs: Sequence[_core.Spec]) -> None:
        """`downs` describes every down, where those are known beforehand."""
        self._settings, count, filled = settings, settings.fields()["count"], 0
        if count < 1:
            raise ValueError(f"there are {count} experts; pass at least one")
        for up, down in pairs:
            if filled == count:
                raise ValueError(f"count is {count}, and there are more experts; pass their number")
            if filled == 0:
                self._allocate(up, common_spec([down._spec, *downs]), device)
            self._write(filled, up, down)
            filled += 1
        if filled != count:
            raise ValueError(f"count is {count}, and there are {filled} experts; pass their number")

    def _allocate(self, up: Weight, down: _core.Spec, device: object) -> None:
        place = up._index if device is None else device_index(device)
        kind = kind_for(place, up._kind, moved=place != up._index)
        self._up, self._down = (
            Stack(name, spec, kind.empty((len(self), spec.weight_bytes()), "uint8", place).owner)
            for name, spec in (("up", up._spec), ("down", down))
        )
        self._attach()

    def _attach(self) -> _core.Experts:
        self._attached = attach(self._up, self._down, self._settings)
        self._addresses = (self.up_bytes.data_ptr(), self.down_bytes.data_ptr()) if self._up.is_movable else None
        return self._attached

    @property
    def _handle(self) -> _core.Experts:
        handle, addresses = self._attached, self._addresses
        if handle is None or (addresses and addresses != (self._up.array.data_ptr(), self._down.array.data_ptr())):
            return self._attach()
        return handle

    def _write(self, index: int, up: Weight, down: Weight) -> None:
        sources = self._up.fitted(index, up), self._down.fitted(index, down)
        for target, source in zip(self.weights(index), sources, strict=True):
            target.refill(source)

    def _set_biases(self, up: Any, down: Any) -> None:
        kind, device = kind_of(self.up_bytes, "up_bytes"), self._handle.device
        self.up_bias, self.down_bias = (
            placed(read_bias(bias, f"{stack.name}_bias", (len(self), stack.spec.n)), kind, device)
            for stack, bias in ((self._up, up), (self._down, down))
        )

    def __len__(self) -> int:
        """E, which counts the shared experts too."""
        return self._settings.count

    @property
    def up_bytes(self) -> Any:
        """uint8 [E, bytes]. Each row is an expert's packed up, with its gate's rows in turn, as from `gated`."""
        return self._up.array

    @property
    def down_bytes(self) -> Any:
        return self._down.array

    @property
    def activation(self) -> GateActivation:
        return self._settings.activation

    @property
    def limit(self) -> float | None:
        return self._settings.limit

    @property
    def shared(self) -> int:
        """How many of the experts, the last ones, every token gets."""
        return self._settings.shared

    @property
    def inner_size(self) -> int:
        return self._down.spec.k

    @property
    def has_gate(self) -> bool:
        return self._up.spec.n != self.inner_size

    @property
    def nbytes(self) -> int:
        """Of the packed weights."""
        return len(self) * (self._up.spec.weight_bytes() + self._down.spec.weight_bytes())

    @property
    def device(self) -> str:
        return _core.device_name(self._handle.device)

    def __repr__(self) -> str:
        weights = f"up={described(self._up.spec)!r}, down={described(self._down.spec)!r}"
        return f"Experts(count={len(self)}, {weights}, activation={self.activation!r}, device={self.device!r})"

    def weights(self, index: int) -> Pair:
        """One expert's up, with its gate's rows in turn, and its down. They share the experts' memory."""
        if not 0 <= (index := integer(index, "index")) < len(self):
            raise IndexError(f"index is {index}; pass one from 0 to {len(self) - 1}")
        return self._up.row(index), self._down.row(index)

    def refill(self, index: int, gate: Weight | None, up: Weight, down: Weight) -> None:
        """Replaces one expert in place, from weights like those that it was made of. As `Weight.refill` otherwise."""
        handle_of(up, "up")
        handle_of(down, "down")
        if (gate is not None) != self.has_gate:
            have, fix = ("gates", "the expert's gate") if self.has_gate else ("no gates", "None")
            raise ValueError(f"gate is {gate!r}, and these experts have {have}; pass {fix}")
        self._write(index, *_pair(gate, up, down))

    def _copy(self, device: object) -> Self:
        pairs = map(self.weights, range(len(self)))
        return self._of_pairs(pairs, self._settings, (self.up_bias, self.down_bias), device)

    def to(self, device: object) -> Self:
        """A copy on "cpu", "cuda" or "cuda:N", or these experts if they are there already."""
        return self if device_index(device) == self._handle.device else self._copy(device)

    def __deepcopy__(self, memo: object) -> Self:
        return self._copy(None)

    def cut(self, start: int, stop: int, *, device: object = None) -> Self:
        """An exact copy of the inner size from `start` to `stop`, cut anywhere, as for one rank of several.

        The results of cuts that cover the inner size add up to the whole's. So only a cut from 0 has `down_bias`.
        """
        start, stop = integer(start, "start"), integer(stop, "stop")
        if not 0 <= start < stop <= self.inner_size:
            raise ValueError(f"start is {start} and stop is {stop}; pass 0 <= start < stop <= {self.inner_size}")
        sides, whole = 1 + self.has_gate, [self.weights(index) for index in range(len(self))]
        rows, columns = slice(start * sides, stop * sides), (slice(None), slice(start, stop))
        pieces = ((down._handle, *read_index(columns, down.shape)) for _, down in whole)
        downs = [_core.spec_of_pieces([piece], 0) for piece in pieces]
        biases = None if self.up_bias is None else to_numpy(self.up_bias)[:, rows], None if start else self.down_bias
        pairs = ((up[rows], down[columns]) for up, down in whole)
        return self._of_pairs(pairs, self._settings, biases, device, downs)


def experts_handle(experts: Experts) -> _core.Experts:
    if not isinstance(experts, Experts):
        raise TypeError(f"experts is of type {type(experts).__name__}; pass a bitmill.Experts")
    return experts._handle


def interleave(both: Weight) -> Weight:
    """From the gate's rows and then up's, to a row of each in turn."""
    half = both.shape[0] // 2
    return both._assembled([(both._handle, first, half, 1, 0, 0) for first in (0, half)], _core.ALTERNATING)


def _check_rows(up: Weight, name: str, down: Weight, sides: int) -> None:
    """The library tells a gate from the shapes, so it would take some wrong ones for other experts."""
    if up.shape[0] != (rows := sides * down.shape[1]):
        raise ValueError(f"{name} has shape {up.shape} and down has shape {down.shape}; give {name} {rows} rows")


def _pair(gate: Weight | None, up: Weight, down: Weight) -> Pair:
    _check_rows(up, "up", down, 1)
    try:
        return up if gate is None else gated(gate, up).weight, down
    except ValueError as error:
        raise ValueError(f"an expert's gate and up cannot be joined: {error}") from None


def _in_turns(gate: Any, up: Any) -> Any:
    """The biases of alternating rows. Either may be None."""
    if gate is None and up is None:
        return None
    gate, up = np.zeros_like(up) if gate is None else gate, np.zeros_like(gate) if up is None else up
    if gate.dtype != up.dtype:
        raise TypeError(f"gate_bias has type {gate.dtype} and up_bias has type {up.dtype}; give both x's type")
    return np.stack((gate, up), 2).reshape(len(up), -1)


def _in_step(given: dict[str, Iterable[Any]]) -> Iterator[tuple[Weight, ...]]:
    """Each expert's weights, one from each of the arguments."""
    for name, weights in given.items():
        if not isinstance(weights, Iterable):
            raise TypeError(f"{name} is of type {type(weights).__name__}; pass a list with a Weight for each expert")
    absent = object()
    for index, weights in enumerate(zip_longest(*given.values(), fillvalue=absent)):
        for name, weight in zip(given, weights, strict=True):
            if weight is absent:
                raise ValueError(f"{name} has {index} weights and another list has more; pass one for each expert")
            handle_of(weight, f"{name}[{index}]")
        yield weights


def _count(count: int | None, down: object) -> int:
    if count is not None:
        return integer(count, "count")
    if not isinstance(down, Sized):
        raise TypeError(f"down is of type {type(down).__name__}; pass a list, or a generator and the experts' count")
    return len(down)


def _listed_specs(weights: object) -> list[_core.Spec]:
    """A generator cannot be asked."""
    return [each._spec for each in weights if isinstance(each, Weight)] if isinstance(weights, Sequence) else []
