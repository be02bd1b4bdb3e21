"""Follows which of a layer's tensors have arrived, so that it is packed when all have, and never before.

SGLang's models pass over names that they do not know, and its updates may bring any subset of a checkpoint, in any
number of calls. Packing at once also leaves few layers unpacked, so a dense model that is rounded need not fit.
"""

import logging
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from torch import Tensor
from torch.nn import Module, Parameter

from bitmill.plugins.slots import Slot, name_of

_logger = logging.getLogger("sglang.bitmill")
# Takes a parameter and its loader's arguments after the tensor. Gives the pieces that they name, or None for all.
Pieces = Callable[..., Iterable[Hashable] | None]


class Arrivals:
    def __init__(self, layer: Module, slots: Sequence[Slot], pack: Callable[[Module], None], pieces: Pieces) -> None:
        """Call `watch` for each of the layer's `slots`. `pack` packs them all."""
        self._layer, self._slots, self._pack, self._pieces = layer, slots, pack, pieces
        self._wanted: dict[str, frozenset[Hashable]] = {}
        self._missing: dict[str, set[Hashable]] = {}  # by the parameter's name. It is empty between loads.
        self._replaceable: set[str] = set()  # the parameters that get new memory if their type was guessed wrongly
        self._lock = threading.Lock()  # some models load from several threads
        # SGLang's updates ask each module for these two.
        layer.discard_pending_weight_halves = self._discard
        layer._direct_weight_update_error = "bitmill's packed weights take no load_format='direct'; leave that out"

    def watch(self, slot: Slot, pieces: Iterable[Hashable]) -> None:
        """Each of the slot's tensors arrives in these pieces."""
        every = frozenset(pieces)
        for suffix in (*slot.recipe.tables, *filter(None, [slot.recipe.order])):
            parameter = getattr(self._layer, name := slot.prefix + suffix)
            parameter.weight_loader = partial(self._load, name, parameter.weight_loader)
            if suffix in slot.recipe.tables and slot.recipe.tables[suffix].keeps_float_type:
                self._replaceable.add(name)
            self._wanted[name] = every
        if slot.recipe.rounds:
            slot.close(self._layer)

    def _is_packed(self) -> bool:
        return bool(self._slots[0].layout)

    def _open(self) -> None:
        for slot in self._slots:
            if not getattr(self._layer, slot.prefix + next(iter(slot.recipe.tables))).numel():
                slot.reopen(self._layer)

    def _load(self, name: str, load: Any, param: Parameter, loaded_weight: Tensor, *args: Any, **kwargs: Any) -> None:
        pieces = self._pieces(param, *args, **kwargs)
        if not (arrived := self._wanted[name] if pieces is None else set(pieces)):
            return  # another rank's expert
        with self._lock:
            if not self._missing:
                self._open()
                self._missing = {each: set(wanted) for each, wanted in self._wanted.items()}
        with self._lock if name in self._replaceable else nullcontext():
            load(param, loaded_weight, *args, **kwargs)
        with self._lock:
            self._missing[name] -= arrived
            if not any(self._missing.values()):
                self._pack(self._layer)
                self._missing = {}

    def _lack(self) -> str:
        return f"all or part of {', '.join(name for name, pieces in self._missing.items() if pieces)}"

    def finish(self) -> None:
        """Once SGLang has no more tensors. A layer that has had none has dummy weights, or keeps those that it has."""
        if self._missing and self._is_packed():
            _logger.warning("%s keeps its old weights, since the update lacks %s", name_of(self._layer), self._lack())
        elif self._missing:
            raise ValueError(
                f"SGLang loaded {name_of(self._layer)} without {self._lack()}; check the checkpoint with bitmill.load, "
                "or leave the layer to the engine with BITMILL_SKIP"
            )
        elif not self._is_packed():
            self._open()
            self._pack(self._layer)

    def _discard(self) -> list[str]:
        if not self._missing:
            return []
        self._missing = {}
        for slot in self._slots:
            slot.close(self._layer)
        return [name_of(self._layer)]
