"""A Weight in the form that a compiled graph can take as an input.

A graph's inputs are tensors. So the weight travels as a tensor that aliases its packed bytes, and the operator finds
the Weight again by that tensor's address. One graph then serves every weight of the same shape and format.
"""

import copy
import threading
import weakref
from typing import Any

import torch

from bitmill import _core
from bitmill.gating import GatedWeight
from bitmill.torch.saved import read_weight, write_weight
from bitmill.weights import Weight, handle_of

_live: weakref.WeakValueDictionary[tuple[int, int, str], "PackedWeight"] = weakref.WeakValueDictionary()
_registering = threading.Lock()


def layout_of(weight: Weight) -> str:
    """All that a recorded launch assumes of a weight, but for its address."""
    n, k = weight.shape
    zeros = "" if weight.zero_dtype is None else f", {weight.zero_dtype} zero points"
    gathered = "" if weight.gathered_k is None else f", {weight.gathered_k} gathered columns"
    return f"{weight.format} [{n}, {k}] with {weight.scale_dtype} scales{zeros}{gathered}"


def _alias(weight: Weight) -> torch.Tensor:
    view = _core.View(weight, weight.data_ptr(), "uint8", weight._handle.device, (weight.nbytes,), None, True)
    return torch.from_dlpack(_core.exporter(view).__dlpack__())


def _key(memory: torch.Tensor, layout: str) -> tuple[int, int, str]:
    return memory.get_device(), memory.data_ptr(), layout


def find_weight(memory: torch.Tensor, layout: str) -> "PackedWeight":
    weight = _live.get(_key(memory, layout))
    if weight is None:
        raise RuntimeError(
            f"no live weight of {layout} lies at this tensor's address; a graph with bitmill's operators runs only "
            "on the memory of its PackedWeights, and not on a copy or in another process"
        )
    return weight


class PackedWeight:
    """A `Weight` or a `GatedWeight` for `bitmill.torch.matmul`. It shares the memory, and so sees its refills.

    Make it outside compiled code. It can be deep-copied and pickled.
    """

    def __init__(self, weight: Weight | GatedWeight) -> None:
        self._gate = weight.activation if isinstance(weight, GatedWeight) else None
        weight = weight.weight if isinstance(weight, GatedWeight) else weight
        self._weight = weight = weight._standalone() if isinstance(weight, Weight) else weight
        self._handle = handle_of(weight, "weight")
        self._n = weight.shape[0]
        self._gathers = weight.gathered_k is not None
        self._layout = layout_of(weight)
        self._index = self._handle.device
        # The compiler gives a Parameter a fixed shape, and CUDA graphs read it in place instead of from a copy.
        with torch.inference_mode(False):
            self._memory = torch.nn.Parameter(_alias(weight), requires_grad=False)
        self._device = self._memory.device
        with _registering:
            # Holders of one weight share a key. The first serves them all, so the others keep it alive.
            first = _live.setdefault(_key(self._memory, self._layout), self)
        self._first = None if first is self else first

    @property
    def weight(self) -> Weight:
        """For a gated weight, the rows of both its sides."""
        return self._weight

    def _with_gate(self, weight: Weight) -> Weight | GatedWeight:
        return weight if self._gate is None else GatedWeight(weight, self._gate)

    def __repr__(self) -> str:
        return f"PackedWeight({self._with_gate(self._weight)!r})"

    def __copy__(self) -> "PackedWeight":
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> "PackedWeight":
        return PackedWeight(self._with_gate(copy.deepcopy(self._weight, memo)))

    def __getstate__(self) -> dict[str, Any]:
        # The device goes as a tensor, so that torch.load's map_location moves the weight too.
        return {"saved": write_weight(self._weight), "place": torch.zeros(1, device=self._device), "gate": self._gate}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._gate = state.get("gate")
        PackedWeight.__init__(self, self._with_gate(read_weight(state["saved"], "").weight.to(state["place"].device)))
