"""Modules whose weight is an ordinary buffer, `packed_bytes`, which torch may move, share, swap or trace."""

import copy
import weakref
import zlib
from collections.abc import Callable
from multiprocessing.reduction import ForkingPickler
from typing import Any, Self

import torch
from torch import Tensor

from bitmill import _core
from bitmill._kinds import kind_for
from bitmill.gating import GateActivation, GatedWeight, gate_limit
from bitmill.torch.layout import layout_of, weight_on
from bitmill.torch.saved import STORED_KEYS, read_weight, write_weight
from bitmill.torch.tensors import TORCH, new_alias
from bitmill.weights import Weight, handle_of

_HELD = ("_blank", "_latest", "_layout")  # what `_hold` sets, beside the buffers
BUFFERS = ("packed_bytes", "packed_layout")


def packed_bytes_of(weight: Weight) -> Tensor:
    """A new tensor on the weight's storage. Whatever torch then does to that storage, the weight follows."""
    if weight._tensor is None:
        handle = weight._handle
        view = _core.View(handle, handle.address, "uint8", handle.device, (handle.nbytes,), None, True)
        weight._tensor = torch.from_dlpack(_core.exporter(view).__dlpack__())
    memory = new_alias(weight._tensor)
    memory.bitmill_layout = layout_of(weight)  # a size alone does not tell float16 scales from bfloat16 ones
    return memory


def without_casts(fn: Callable[[Tensor], Tensor], kept: list[Any]) -> Callable[[Tensor], Tensor]:
    """`fn`, but that the tensors in `kept` only move, and keep their types."""

    def uncast(tensor: Tensor) -> Tensor:
        if not any(tensor is each for each in kept):
            return fn(tensor)
        with torch.inference_mode(False):
            result = fn(tensor)
            return result if result.dtype == tensor.dtype else tensor.to(result.device)

    return uncast


class PackedModule(torch.nn.Module):  # type: ignore[misc]
    """The buffer is the only thing that holds the weight's memory."""

    packed_bytes: Tensor
    _layout: str
    _blank: Weight  # describes the weight, and has no memory
    _latest: Callable[[], Weight | None]  # a weak reference to the one that was given or last asked for

    def _hold(self, weight: Weight, memory: Tensor | None = None) -> None:
        """With `memory`, the weight only describes it."""
        self._layout, self._latest = layout_of(weight), weakref.ref(weight)
        self._blank = Weight._over(weight._spec, None, weight._origin, kind_for(_core.CPU, weight._origin, moved=True))
        self.register_buffer("packed_bytes", packed_bytes_of(weight) if memory is None else memory)
        # An exported module loads a state by comparing shapes alone, so this empty tensor's stands for the layout.
        with torch.inference_mode(False):
            self.register_buffer("packed_layout", self.packed_bytes.new_empty((0, zlib.crc32(self._layout.encode()))))

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        """The buffers are persistent only for torch.export, whose older releases look for them with `keep_vars`."""
        super()._save_to_state_dict(destination, prefix, keep_vars)
        for name in () if keep_vars else BUFFERS:
            del destination[prefix + name]

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        super()._load_from_state_dict(state, prefix, metadata, strict, *lists)
        missing = lists[0]
        missing[:] = [key for key in missing if key.removeprefix(prefix) not in BUFFERS]

    def _held(self) -> Weight:
        """A `Weight` on the buffer as it is now."""
        memory, is_eager = self._buffers["packed_bytes"], not torch.compiler.is_compiling()
        latest = self._latest() if is_eager else None
        if latest is not None and latest._tensor is not None and _are_one(latest._tensor, memory):
            return latest
        blank = self._blank
        weight = Weight._over(blank._spec, memory.detach(), blank._origin, TORCH if memory.is_cuda else blank._kind)
        if is_eager:
            self._latest = weakref.ref(weight)
        return weight

    def __setattr__(self, name: str, value: Any) -> None:
        if name in STORED_KEYS:  # as functional_call would, given a state
            raise AttributeError(
                f"{name} is part of a layer's stored form, which only load_state_dict() takes; to swap a weight, "
                "pass another layer's named_buffers() and named_parameters()"
            )
        # A Parameter would leave the buffers.
        is_parameter = name == "packed_bytes" and isinstance(value, torch.nn.Parameter)
        super().__setattr__(name, value.detach() if is_parameter else value)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Behind to(), half(), share_memory() and the like. A cast leaves this module's buffers as they are."""
        memory = self._buffers["packed_bytes"]
        super()._apply(without_casts(fn, list(self._buffers.values())), recurse)
        moved = self._buffers["packed_bytes"]
        if moved is not memory and moved.is_meta == memory.is_meta:
            # It stays the same object, as a Parameter does, so that layers which share it still do.
            memory.data = moved
            self._buffers["packed_bytes"] = memory
        if moved.is_cuda:
            handle_of(self._held(), "weight")  # loads the kernels, which must not wait for a first call
        return self

    def __getstate__(self) -> dict[str, Any]:
        """The weight goes as a PackedWeight, which knows how to be copied, stored and sent."""
        state = {key: value for key, value in super().__getstate__().items() if key not in _HELD}
        return state | {"_buffers": self._buffers | {"packed_bytes": None}, "_packed": _carrier_of(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        carrier = state["_packed"]
        super().__setstate__({key: value for key, value in state.items() if key != "_packed"})
        self._hold(carrier._blank, carrier.packed_bytes)


def _are_one(a: Tensor, b: Tensor) -> bool:
    return bool(a.device == b.device and a.shape == b.shape and a.data_ptr() == b.data_ptr())


class PackedWeight(PackedModule):
    """A `Weight` or a `GatedWeight` for `bitmill.torch.matmul`. It shares the memory, and so sees its refills.

    Make it outside compiled code. As an attribute of your layer it moves with that, and adds nothing to its state.
    """

    def __init__(self, weight: Weight | GatedWeight) -> None:
        super().__init__()
        self._gate = weight.activation if isinstance(weight, GatedWeight) else None
        self._limit = gate_limit(weight.limit) if isinstance(weight, GatedWeight) else None
        self._hold(standalone(weight.weight if isinstance(weight, GatedWeight) else weight))

    @property
    def weight(self) -> Weight:
        """For a gated weight, the rows of both its sides."""
        return self._held()

    def extra_repr(self) -> str:
        text = self._layout if self._gate is None else f"{self._layout}, gate={self._gate!r}"
        return text if self._limit is None else f"{text}, limit={self._limit}"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> "PackedWeight":
        with torch.inference_mode(False):
            return _carrier(self._blank, copy.deepcopy(self.packed_bytes, memo), self._gate, self._limit)

    def __getstate__(self) -> dict[str, Any]:
        # The device goes as a tensor, so that torch.load's map_location moves the weight too.
        place = torch.zeros(1, device=self.packed_bytes.device)
        return {"saved": write_weight(self.weight), "place": place, "gate": self._gate, "limit": self._limit}

    def __setstate__(self, state: dict[str, Any]) -> None:
        PackedWeight.__init__(self, read_weight(state["saved"], "").weight.to(state["place"].device))
        self._gate, self._limit = state["gate"], state.get("limit")


def standalone(weight: Weight) -> Weight:
    """Refuses anything else by name."""
    weight = weight._standalone() if isinstance(weight, Weight) else weight
    handle_of(weight, "weight")
    return weight


def _carrier(
    like: Weight, memory: Tensor, gate: GateActivation | None = None, limit: float | None = None
) -> PackedWeight:
    carrier = PackedWeight.__new__(PackedWeight)
    torch.nn.Module.__init__(carrier)
    carrier._gate, carrier._limit = gate, limit
    carrier._hold(like, memory)
    return carrier


# Layers that share a buffer must hand a pickler one object, for as long as it holds on to that.
_carriers: weakref.WeakValueDictionary[int, PackedWeight] = weakref.WeakValueDictionary()


def _carrier_of(module: PackedModule) -> PackedWeight:
    return _carriers.setdefault(id(module.packed_bytes), _carrier(module._blank, module.packed_bytes))


def _received(layout: str, memory: Tensor, gate: GateActivation | None, limit: float | None) -> PackedWeight:
    return _carrier(weight_on(memory, layout), memory, gate, limit)


# Between processes the bytes go as any tensor does, in shared memory.
ForkingPickler.register(
    PackedWeight, lambda sent: (_received, (sent._layout, sent.packed_bytes, sent._gate, sent._limit))
)
