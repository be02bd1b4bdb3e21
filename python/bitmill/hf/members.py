"""The layers of stacked experts. Each lies in the stacks, and still looks and behaves like a layer of its own.

A call of the whole block passes them by, and cannot afford to look at hundreds of them. So a layer reports whatever
might change its meaning, and the block then looks at that one expert.
"""

import copy
from collections.abc import Callable
from typing import Any, Self

import torch
from torch import Tensor

from bitmill._kinds import NUMPY
from bitmill.hf.joined import Joined, Part
from bitmill.hf.stock import learn
from bitmill.torch import Linear
from bitmill.torch.layout import spec_of
from bitmill.torch.snapshot import snapshot
from bitmill.torch.tensors import TORCH
from bitmill.weights import Weight

_HOOKS = ("_forward_hooks", "_forward_pre_hooks")


class Watched(dict[Any, Any]):
    """A module's table of hooks or children, which adds its expert to `touched` when it is written."""

    def __init__(self, touched: dict[int, None], expert: int, items: Any = ()) -> None:
        super().__init__(items)
        self._touched, self._expert = touched, expert

    def __setitem__(self, key: Any, value: Any) -> None:
        self._touched[self._expert] = None
        super().__setitem__(key, value)

    def __delitem__(self, key: Any) -> None:
        self._touched[self._expert] = None
        super().__delitem__(key)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        """As in an OrderedDict, for hooks that are prepended."""
        rest = {each: self.pop(each) for each in list(self) if (each == key) == last}
        self.update(rest)

    def __reduce__(self) -> Any:
        return Watched, (self._touched, self._expert), dict(self)

    def __setstate__(self, items: dict[Any, Any]) -> None:
        self.update(items)


class _Buffers(dict[str, Any]):
    """Gives `packed_bytes` without listing it, so that torch moves, copies and counts only the stacks."""

    def __init__(self, stacked: Any, side: str, expert: int) -> None:
        super().__init__(activation_scale=None)
        self.stacked, self.side, self.expert = stacked, side, expert

    def __missing__(self, key: str) -> Tensor:
        if key != "packed_bytes":
            raise KeyError(key)
        return self.stacked._buffers[f"{self.side}_bytes"][self.expert]


class _InStack(Tensor):  # type: ignore[misc]
    """A layer's part of a stack. It is made anew for each look, so new `data` must go into the stack or be lost."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @property
    def data(self) -> Tensor:
        return self.detach()

    @data.setter
    def data(self, values: Tensor) -> None:
        if (given := (values.shape, values.dtype, values.device)) != (own := (self.shape, self.dtype, self.device)):
            raise ValueError(
                f"data is {given}, and this stacked expert holds {own}; replace the layer's attribute instead"
            )
        self.detach().copy_(values.detach())


class Member(Linear):
    """An expert's whole up or down."""

    _buffers: Any
    _is_from_torch: bool  # whether its weight gives tensors on the CPU too

    @staticmethod
    def enter(layer: Linear, stacked: Any, side: str, expert: int, joined: Joined | None, index: int) -> None:
        """Turns a layer, whose values `stacked` has copied, into a member. Its own memory goes."""
        fields = layer.__dict__
        fields["_is_from_torch"] = fields.pop("_blank")._kind is TORCH
        del fields["_latest"]
        fields.update({name: Watched(stacked.touched, expert) for name in _HOOKS})
        fields.update(_buffers=_Buffers(stacked, side, expert), _parameters={"bias": None})
        fields["_layout"] = stacked._layouts[side == "down"]
        if joined is not None:
            fields.update(joined=joined, index=index)
        layer.__class__ = Member if joined is None else JoinedMember

    @property
    def packed_bytes(self) -> Tensor:
        return self._buffers["packed_bytes"].as_subclass(_InStack)

    @property
    def bias(self) -> Tensor | None:
        """A view of the stacked biases."""
        biases = self._buffers.stacked._parameters[f"{self._buffers.side}_bias"]
        return None if biases is None else biases[self._buffers.expert].as_subclass(_InStack)

    def _held(self) -> Weight:
        memory = self._buffers["packed_bytes"]
        origin = TORCH if self._is_from_torch else NUMPY
        return Weight._over(spec_of(self._layout), memory, origin, TORCH if memory.is_cuda else origin)

    def _outputs(self, x: Tensor, _: object) -> Tensor:
        return self._multiply(x, {"bias": self.bias})

    def _release(self) -> None:
        """Becomes a plain layer, which has no tensors yet."""
        fields = self.__dict__
        self._buffers.stacked.touched[self._buffers.expert] = None
        for name in ("joined", "index", "_is_from_torch"):
            fields.pop(name, None)
        fields["_buffers"] = {}
        object.__setattr__(self, "__class__", Linear)

    def leave(self) -> None:
        """Takes copies of its weight and bias, and is a plain layer again."""
        self._take(copy.deepcopy(self.weight._standalone()), self.bias)

    def _take(self, weight: Weight, bias: Any = None, activation_scale: Any = None) -> None:
        self._release()
        Linear._take(self, weight, bias, activation_scale)

    def _hold(self, weight: Weight, memory: Tensor | None = None) -> None:
        self._take(weight, self.bias)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "training" or (name.startswith("_") and name not in (*_HOOKS, "__class__")):
            object.__setattr__(self, name, value)
        else:
            self.leave()
            setattr(self, name, value)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """A block moves or casts its stacks first, so anything that is left to do is for this layer alone."""
        bias = self.bias
        sample = self.packed_bytes[:0] if bias is None else bias[:0]
        result = fn(sample)
        if result.device != sample.device or (bias is not None and result.dtype != sample.dtype):
            self.leave()
            Linear._apply(self, fn, recurse)
        return self

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = torch.nn.Module.__getstate__(self)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        torch.nn.Module.__setstate__(self, state)

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        """The bias is a copy too, since safetensors refuses views of one tensor."""
        alone = Linear(self.weight, self.bias, activations=self.activations, invariant=self.invariant)
        state = alone.state_dict(prefix=prefix)
        destination.update({key: snapshot(each) for key, each in state.items()})

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        if list(state) == [f"{prefix}bias"]:  # torch's own code loads a bias alone, and only into a parameter
            self.leave()
        Linear._load_from_state_dict(self, state, prefix, metadata, strict, *lists)


class JoinedMember(Member, Part):
    """An expert's gate or up, or both in halves, in a weight whose rows alternate."""

    _outputs = Part._outputs

    @property
    def bias(self) -> Tensor | None:
        both = super().bias
        return None if both is None else both[self.joined.place_of(self.index)].as_subclass(_InStack)


learn(Member, JoinedMember)
