"""What a weight's packed bytes mean, as text that a traced graph can hold beside the tensor."""

import re

import torch
from torch import Tensor

from bitmill import _core
from bitmill.torch.tensors import TORCH
from bitmill.weights import Weight, attach, described

_LAYOUT = re.compile(
    r"(\S+) \[(\d+), (\d+)\] with (?:no|(\w+)) scales(?:, (\w+) zero points)?(?:, (\d+) gathered columns)?"
    r" \(packing (\d+)\)"
)
MOST_HANDLES = 1 << 17  # more than any model has weights


def layout_of(weight: Weight) -> str:
    """All that a recorded launch assumes of a weight, but for its address."""
    return f"{described(weight._spec)} (packing {_core.PACKING_VERSION})"


def spec_of(layout: str) -> _core.Spec:
    match = _LAYOUT.fullmatch(layout)
    if match is None or int(match[7]) != _core.PACKING_VERSION:
        raise ValueError(
            f"the graph holds a weight of {layout}, and this bitmill reads packing {_core.PACKING_VERSION}; "
            "export the model again"
        )
    return _core.Spec(match[1], int(match[2]), int(match[3]), match[4] or "", match[5] or "", int(match[6] or 0))


def weight_on(memory: Tensor, layout: str) -> Weight:
    return Weight._over(spec_of(layout), memory.detach(), TORCH, TORCH)


def check_label(memory: Tensor, name: str, layout: str) -> None:
    """A layer labels its bytes, since a size alone does not tell float16 scales from bfloat16 ones."""
    if (own := getattr(memory, "bitmill_layout", layout)) != layout:
        raise ValueError(
            f"{name} are those of {own}, and the layer holds {layout}; to change a layer's format, call "
            "load_state_dict() with assign=True"
        )


# A handle owns nothing, so it is right for whatever tensor lies at its address.
_handles: dict[tuple[str, int, int, int, bool], tuple[_core.Weight, torch.device, int]] = {}


def attached(memory: Tensor, layout: str) -> tuple[_core.Weight, torch.device, int]:
    """A handle on the bytes, and their device as torch and the library name it."""
    key = layout, memory.data_ptr(), memory.get_device(), memory.nbytes, memory.is_contiguous()
    found = _handles.get(key)
    if found is None:
        handle = attach(spec_of(layout), memory)
        check_label(memory, "packed_bytes", layout)
        if len(_handles) >= MOST_HANDLES:
            _handles.clear()
        found = _handles[key] = handle, memory.device, handle.device
    return found
