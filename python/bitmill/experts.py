"""The weights of a mixture of experts, as two arrays with a row of packed bytes for each expert."""

import math
from collections.abc import Iterable, Iterator, Sized
from dataclasses import replace
from itertools import zip_longest
from numbers import Real
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from bitmill import _core
from bitmill._arguments import FLOATS, boolean, device_index, integer
from bitmill._codes import scale_shape
from bitmill._kinds import Kind, kind_for, kind_of
from bitmill._slices import read_index
from bitmill.arrays import to_numpy
from bitmill.gating import gated
from bitmill.info import warn_once_about
from bitmill.weights import Weight, handle_of

ExpertActivation: TypeAlias = Literal["silu", "gelu", "gelu_tanh", "relu2", "gpt_oss"]
_Pair: TypeAlias = tuple[Weight, Weight]  # one expert's up, with its gate's rows in turn, and its down
_SIDES = ("up", "down")


class Experts:
    """E experts that each compute down(activation(gate(x)) * up(x)), for `moe`. docs/experts.md has the arguments.

    `gate`, `up` and `down` give E weights each, which are copied one expert at a time. With generators and a `count`,
    no other copy of all experts exists. `gate` is None for experts that compute down(activation(up(x))).

    Attributes:
        up_bytes: uint8 [E, bytes]. Each row is an expert's packed up, with its gate's rows in turn, as from `gated`.
        down_bytes: The same for down.
        up_bias: [E, rows of the packed up], or None.
        down_bias: [E, N], or None.
    """

    up_bytes: Any
    down_bytes: Any
    up_bias: Any
    down_bias: Any
    activation: ExpertActivation
    limit: float | None
    _specs: tuple[_core.Spec, ...]  # of one expert's up and down
    _kind: Kind
    _attached: tuple[tuple[int, ...], _core.Experts] | None = None  # with the addresses that it is over

    def __init__(
        self,
        gate: Iterable[Weight] | None,
        up: Iterable[Weight],
        down: Iterable[Weight],
        activation: ExpertActivation = "silu",
        *,
        limit: float | None = None,
        gate_bias: Any = None,
        up_bias: Any = None,
        down_bias: Any = None,
        count: int | None = None,
        device: object = None,
    ) -> None:
        if gate is None and gate_bias is not None:
            raise ValueError("gate_bias is given and gate is None; pass the gates, or leave it out")
        given = {"up": up, "down": down} if gate is None else {"gate": gate, "up": up, "down": down}
        pairs = ((each[0] if gate is None else gated(*each[:2]).weight, each[-1]) for each in _in_step(given))
        self._fill(pairs, _count(count, down), activation, limit, device, _widest(down), gate is not None)
        biases = {"up_bias": up_bias} if gate is None else {"gate_bias": gate_bias, "up_bias": up_bias}
        sides = [self._checked_bias(bias, name, self.inner_size) for name, bias in biases.items()]
        like = next((each for each in sides if each is not None), None)
        if like is not None:
            like = np.stack([np.zeros_like(like) if each is None else each for each in sides], 2).reshape(len(self), -1)
        self._set_biases(like, down_bias)

    @classmethod
    def from_joined(
        cls,
        gate_up: Iterable[Weight],
        down: Iterable[Weight],
        activation: ExpertActivation = "silu",
        *,
        interleaved: bool,
        limit: float | None = None,
        gate_up_bias: Any = None,
        down_bias: Any = None,
        count: int | None = None,
        device: object = None,
    ) -> Self:
        """From weights [2 * I, K]: all the gate's rows and then up's, or if `interleaved` a row of each in turn."""
        interleaved = boolean(interleaved, "interleaved")
        given = _in_step({"gate_up": gate_up, "down": down})
        pairs = ((both if interleaved else interleave(both), last) for both, last in given)
        self = cls.__new__(cls)
        self._fill(pairs, _count(count, down), activation, limit, device, _widest(down), True)
        bias = self._checked_bias(gate_up_bias, "gate_up_bias", 2 * self.inner_size)
        if bias is not None and not interleaved:
            bias = np.stack(np.split(bias, 2, 1), 2).reshape(bias.shape)
        self._set_biases(bias, down_bias)
        return self

    def _fill(
        self,
        pairs: Iterator[_Pair],
        count: int,
        activation: ExpertActivation,
        limit: float | None,
        device: object = None,
        gathered_k: int = 0,
        has_gate: bool | None = None,
    ) -> None:
        """`gathered_k` is the most stored columns that any down has, where that is known."""
        if not isinstance(activation, str) or activation not in _core.EXPERT_ACTIVATIONS:
            error = ValueError if isinstance(activation, str) else TypeError
            raise error(f"activation is {activation!r}; pass one of {', '.join(map(repr, _core.EXPERT_ACTIVATIONS))}")
        if limit is not None and (isinstance(limit, bool) or not isinstance(limit, Real)):
            raise TypeError(f"limit is {limit!r}; pass a positive number, such as 7, or None")
        if limit == 0:  # which the library would take for none
            raise ValueError("limit is 0; pass a positive number, such as 7, or None")
        self.activation, self.limit = activation, None if limit is None else float(limit)
        filled = 0
        for up, down in pairs:
            if filled == count:
                raise ValueError(f"count is {count}, and there are more experts; pass their number")
            if filled == 0:
                if has_gate is not None and up.shape[0] != down.shape[1] * (1 + has_gate):
                    raise ValueError(
                        f"{'gate and up together have' if has_gate else 'up has'} {up.shape[0]} rows and down has "
                        f"shape {down.shape}; pass {'a gate and ' * has_gate}an up [I, K] and a down [N, I]"
                    )
                self._allocate((up._spec, _padded(down, gathered_k)._spec), count, down, device)
            self._write(filled, (up, down))
            filled += 1
        if filled != count:
            raise ValueError(f"count is {count}, and there are {filled} experts; pass their number")

    def _allocate(self, specs: tuple[_core.Spec, ...], count: int, like: Weight, device: object) -> None:
        place = like._index if device is None else device_index(device)
        self._specs, self._kind = specs, kind_for(place, like._kind, moved=place != like._index)
        shapes = ((count, spec.weight_bytes()) for spec in specs)
        self.up_bytes, self.down_bytes = (self._kind.empty(shape, "uint8", place).owner for shape in shapes)
        self._handle  # noqa: B018  (it checks the experts and loads their kernels, which must not wait for a call)

    def _write(self, index: int, pair: _Pair) -> None:
        targets = self.weights(index)
        sources = [_padded(weight, spec.gathered_k) for weight, spec in zip(pair, self._specs, strict=True)]
        for side, source, spec in zip(_SIDES, sources, self._specs, strict=True):
            if (found := _described(source._spec)) != (wanted := _described(spec)):
                raise ValueError(
                    f"expert {index}'s {side} is {found}, and the experts hold {wanted}; all must be alike, so make "
                    "one Experts for each kind, and give each call an expert_map"
                )
        for target, source in zip(targets, sources, strict=True):
            target.refill(source)

    def _checked_bias(self, bias: Any, name: str, columns: int) -> Any:
        if bias is None:
            return None
        kind_of(bias, name)
        values = to_numpy(bias)
        if values.shape != (len(self), columns):
            raise ValueError(f"{name} has shape {values.shape}; pass shape {(len(self), columns)}")
        if values.dtype.name not in FLOATS:
            raise TypeError(f"{name} has type {values.dtype}; convert it to the activations' type")
        return np.ascontiguousarray(values, values.dtype.newbyteorder("="))

    def _set_biases(self, up: Any, down: Any) -> None:
        def own_copy(bias: Any, name: str, spec: _core.Spec) -> Any:
            if (values := self._checked_bias(bias, name, spec.n)) is None:
                return None
            view = self._kind.empty(values.shape, values.dtype.name, device)
            stream = self._kind.current_stream(device)
            _core.copy(view.address, device, values.ctypes.data, _core.CPU, values.nbytes, stream)
            return view.owner

        device = self._handle.device
        self.up_bias, self.down_bias = map(own_copy, (up, down), ("up_bias", "down_bias"), self._specs)

    @property
    def _handle(self) -> _core.Experts:
        """It follows the arrays, whose storage torch may move or free."""
        stacks = self.up_bytes, self.down_bytes
        up, down = (kind_of(stack, "the experts' bytes").view(stack, "the experts' bytes", 0) for stack in stacks)
        addresses = up.address, down.address, *up.shape, *down.shape
        if self._attached is None or self._attached[0] != addresses:
            self._attached = addresses, attach(self._specs, stacks, self.activation, self.limit)
        return self._attached[1]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("activation", "limit"):
            self._attached = None
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return int(self.up_bytes.shape[0])

    @property
    def inner_size(self) -> int:
        return self._specs[1].k

    @property
    def has_gate(self) -> bool:
        return self._specs[0].n != self.inner_size

    @property
    def nbytes(self) -> int:
        """Of the packed weights."""
        return math.prod(self.up_bytes.shape) + math.prod(self.down_bytes.shape)

    @property
    def device(self) -> str:
        return _core.device_name(self._handle.device)

    def __repr__(self) -> str:
        up, down = map(_described, self._specs)
        return f"Experts({len(self)} of up={up!r} and down={down!r}, {self.activation!r}, device={self.device!r})"

    def weights(self, index: int) -> _Pair:
        """One expert's up, with its gate's rows in turn, and its down. They share the experts' memory."""
        if not 0 <= (index := integer(index, "index")) < len(self):
            raise IndexError(f"index is {index}; pass one from 0 to {len(self) - 1}")
        return self._row(self.up_bytes, self._specs[0], index), self._row(self.down_bytes, self._specs[1], index)

    def _row(self, stack: Any, spec: _core.Spec, index: int) -> Weight:
        kind, nbytes = kind_of(stack, "the experts' bytes"), spec.weight_bytes()
        weight = Weight._over(spec, None, kind, kind)
        if hasattr(stack, "untyped_storage"):  # torch's, which the weight must follow
            weight._tensor = stack.detach()[index]
        else:
            view = kind.view(stack, "the experts' bytes", 0)
            weight._attached = _core.Weight(spec, view.device, view.address + index * nbytes, nbytes, stack)
        return weight

    def refill(self, index: int, gate: Weight | None, up: Weight, down: Weight) -> None:
        """Replaces one expert in place, from weights like those that it was made of. As `Weight.refill` otherwise."""
        handle_of(up, "up")
        handle_of(down, "down")
        self._write(index, (up if gate is None else gated(gate, up).weight, down))

    def _like(self, pairs: Iterator[_Pair], biases: Iterable[Any], device: object, gathered_k: int = 0) -> "Experts":
        other = Experts.__new__(Experts)
        other._fill(pairs, len(self), self.activation, self.limit, device, gathered_k)
        other._set_biases(*biases)
        return other

    def to(self, device: object) -> "Experts":
        """A copy on "cpu", "cuda" or "cuda:N", or these experts if they are there already."""
        if device_index(device) == self._handle.device:
            return self
        return self._like(map(self.weights, range(len(self))), (self.up_bias, self.down_bias), device)

    def __deepcopy__(self, memo: object) -> "Experts":
        return self._like(map(self.weights, range(len(self))), (self.up_bias, self.down_bias), None)

    def cut(self, start: int, stop: int, *, device: object = None) -> "Experts":
        """An exact copy of the inner size from `start` to `stop`, cut anywhere, as for one rank of several.

        The results of cuts that cover the inner size add up to the whole's. So only a cut from 0 has `down_bias`.
        """
        if not 0 <= integer(start, "start") < integer(stop, "stop") <= self.inner_size:
            raise ValueError(f"start is {start} and stop is {stop}; pass 0 <= start < stop <= {self.inner_size}")
        sides, whole = 1 + self.has_gate, [self.weights(index) for index in range(len(self))]
        rows, columns = slice(start * sides, stop * sides), (slice(None), slice(start, stop))
        pieces = ((down._handle, *read_index(columns, down.shape)) for _, down in whole)
        gathered_k = max(_core.spec_of_pieces([piece], 0).gathered_k for piece in pieces)
        biases = None if self.up_bias is None else to_numpy(self.up_bias)[:, rows], None if start else self.down_bias
        return self._like(((up[rows], down[columns]) for up, down in whole), biases, device, gathered_k)


def attach(specs: Iterable[_core.Spec], stacks: Iterable[Any], activation: str, limit: float | None) -> _core.Experts:
    """A handle on the up and the down stack, which the caller keeps alive."""
    up, down = specs
    views: list[_core.View] = []
    for name, spec, stack in zip(("up_bytes", "down_bytes"), (up, down), stacks, strict=True):
        views.append(view := kind_of(stack, name).view(stack, name, 0))
        if (view.dtype, view.shape) != ("uint8", wanted := (*views[0].shape[:1], spec.weight_bytes())):
            raise ValueError(
                f"{name} is {view.dtype} {list(view.shape)}, and experts of {_described(spec)} take uint8 "
                f"{list(wanted)}; pass those of experts of the same format and shape"
            )
        if hasattr(stack, "untyped_storage") and stack.untyped_storage().nbytes() < math.prod(wanted):
            raise ValueError(f"the storage of {name} has been freed; restore it before using the experts")
    warn_once_about(views[0].device)
    return _core.Experts(up, down, views[0], views[1], _core.EXPERT_ACTIVATIONS[activation], limit or 0)


def interleave(both: Weight) -> Weight:
    """From the gate's rows and then up's, to a row of each in turn."""
    rows, half = both.shape[0], both.shape[0] // 2
    if rows % 2:
        raise ValueError(f"gate_up has shape {both.shape}; pass a weight with as many rows of up as of the gate")
    return both._assembled([(both._handle, first, half, 1, 0, 0) for first in (0, half)], _core.ALTERNATING)


def _described(spec: _core.Spec) -> str:
    zeros = f", {spec.zero_dtype} zero points" if spec.zero_dtype else ""
    gathered = f", {spec.gathered_k} gathered columns" if spec.gathered_k else ""
    return f"{spec.format} [{spec.n}, {spec.k}] with {spec.scale_dtype or 'no'} scales{zeros}{gathered}"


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
    if count is None and not isinstance(down, Sized):
        raise TypeError(f"down is of type {type(down).__name__}; pass a list, or a generator and the experts' count")
    number = len(down) if count is None and isinstance(down, Sized) else integer(count, "count")
    if number < 1:
        raise ValueError(f"there are {number} experts; pass at least one")
    return number


def _widest(down: object) -> int:
    """The most gathered columns in a list of weights. A generator cannot be asked."""
    return max((getattr(each, "gathered_k", 0) or 0 for each in down), default=0) if isinstance(down, list) else 0


def _padded(weight: Weight, gathered_k: int) -> Weight:
    """With at least that many stored columns. A cut under act-order leaves each expert another number of them."""
    if not gathered_k or gathered_k <= (weight.gathered_k or 0) or gathered_k < weight.shape[1]:
        return weight
    old = weight.unpack()
    columns = np.full(gathered_k, -1, np.int32)
    columns[: old.k] = np.arange(old.k) if old.columns is None else old.columns
    groups = scale_shape(old.format, 1, gathered_k)[1]
    widths = {"codes": (gathered_k + 1) // 2 if old.packed else gathered_k, "scales": groups, "zeros": groups}
    arrays: dict[str, Any] = {
        name: array[:, np.arange(width).clip(max=array.shape[1] - 1)]
        for name, width in widths.items()
        if (array := getattr(old, name)) is not None
    }
    return Weight.from_codes(**vars(replace(old, **arrays, columns=columns, k=gathered_k)))
