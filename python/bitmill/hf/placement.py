"""The device and the type in which a model runs."""

from typing import Any

import torch

from bitmill import _core
from bitmill._arguments import FLOATS, device_index, dtype_name
from bitmill.checkpoints import Checkpoint
from bitmill.info import devices, why_no_gpu


def choose_device(device: Any, device_map: Any) -> torch.device:
    """`device_map` is transformers' name for it."""
    if device_map is not None:
        if device is not None:
            raise TypeError(f"device is {device!r} and device_map is {device_map!r}; pass only one of them")
        places = list(device_map.values()) if isinstance(device_map, dict) else [device_map]
        if len(set(map(str, places))) != 1:
            raise ValueError(f"device_map is {device_map!r}, and a model runs on one device; pass device='cuda'")
        device = places[0]
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() and devices() else "cpu"
    index = device_index("cpu" if device is None else device)
    if index != _core.CPU and index >= (count := torch.cuda.device_count()):
        reason = f"torch sees {count} GPUs" if count else why_no_gpu() or "torch sees no GPU"
        raise RuntimeError(f"device is {device!r}, which is not there ({reason}); pass another, such as 'cpu'")
    return torch.device(_core.device_name(index))


def choose_dtype(dtype: Any, config: Any, checkpoint: Checkpoint, device: torch.device) -> torch.dtype:
    allowed = FLOATS if device.type == "cpu" else ("float16", "bfloat16")
    if dtype is None or dtype == "auto":
        stated = [dtype_name(config.dtype), *(info.dtype for info in checkpoint.tensors.info.values())]
        name = next((each for each in stated if each in FLOATS), "")
        return getattr(torch, name if name in allowed else "bfloat16")
    if dtype_name(dtype) not in allowed:
        raise TypeError(f"dtype is {dtype!r}; on {device} pass {' or '.join(allowed)}")
    return getattr(torch, dtype_name(dtype))
