"""The tensors in which a state_dict gives a weight. They are unpacked copies, so a write to one would be lost."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch._C import DisableTorchFunctionSubclass
from torch.utils._pytree import tree_leaves, tree_map_only

from bitmill.torch.tensors import new_alias

_REFUSAL = (
    "this tensor of a bitmill layer's state_dict() is a copy, so writing to it cannot change the layer; clone() it, "
    "and pass the new values to load_state_dict()"
)


class Snapshot(Tensor):  # type: ignore[misc]
    """Raises if it or a view of it is written. All that is computed from it, copied or stored is a plain tensor."""

    @classmethod
    def __torch_function__(
        cls, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if func == Tensor.data.__set__ and isinstance(args[0], cls):
            raise RuntimeError(_REFUSAL)
        snapshots = [each for each in tree_leaves((args, kwargs)) if isinstance(each, cls)]
        with DisableTorchFunctionSubclass():
            versions = _versions(snapshots)
            # Collectives write without counting a version.
            before = [each.clone() for each in snapshots if "distributed" in (getattr(func, "__module__", "") or "")]
            result = func(*args, **kwargs or {})
            if _versions(snapshots) != versions or not all(map(torch.equal, before, snapshots)):
                raise RuntimeError(_REFUSAL)
            if isinstance(result, np.ndarray):
                result.flags.writeable = False
            storages = {each.untyped_storage().data_ptr() for each in snapshots}
            return tree_map_only(Tensor, lambda each: _guarded(each, storages), result)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.as_subclass(Tensor).__reduce_ex__(protocol)

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        return self.clone()


def _versions(tensors: Iterable[Tensor]) -> list[int]:
    return [each._version for each in tensors]


def _guarded(tensor: Tensor, storages: set[int]) -> Tensor:
    is_view = type(tensor) is Tensor and tensor.layout is torch.strided
    return snapshot(tensor) if is_view and tensor.untyped_storage().data_ptr() in storages else tensor


def snapshot(tensor: Tensor) -> Snapshot:
    """On the same memory. An inference tensor would have no version."""
    with torch.inference_mode(False):
        alias: Snapshot = new_alias(tensor).as_subclass(Snapshot)
    return alias
