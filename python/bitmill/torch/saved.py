"""The stored form of a weight: plain tensors and a versioned header, as docs/torch.md specifies.

Files in this form exist, and every release must read them. A change needs a new version, read beside the old ones.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from bitmill._arguments import Activations, activations_code, dtype_name
from bitmill.torch.tensors import as_tensor
from bitmill.weights import Weight

VERSION = 1
HEADER = "weight_header"
_PARTS = ("codes", "scales", "zeros", "global_scale", "global_divisor", "columns")
STORED_KEYS = frozenset([HEADER, *(f"weight_{part}" for part in _PARTS)])
_SWITCHES = ("fast_accumulation", "invariant", "float32_output")  # each is in the header only if it is on
_FIELDS = {"format": str, "n": int, "k": int, "stored_k": int, "packed": bool, "dtypes": dict}
_LONGEST_HEADER = 1 << 16  # bytes


@dataclass(frozen=True)
class Saved:
    weight: Weight  # on the CPU
    options: dict[str, Any]  # of the layer's constructor
    keys: frozenset[str]  # that it was read from, less the prefix


def write_json(header: Mapping[str, Any]) -> torch.Tensor:
    return as_tensor(np.frombuffer(json.dumps({"version": VERSION, **header}).encode(), np.uint8))


def write_weight(weight: Weight, activations: Activations = None, **switches: bool) -> dict[str, torch.Tensor]:
    unpacked = weight.unpack()
    arrays = {part: array for part in _PARTS if (array := getattr(unpacked, part)) is not None}
    # Older releases of torch and safetensors lack the 8-bit floats.
    arrays = {part: array.view(np.uint8) if array.itemsize == 1 else array for part, array in arrays.items()}
    header = {
        "format": unpacked.format,
        "n": weight.shape[0],
        "k": weight.shape[1],
        "stored_k": unpacked.k,
        "packed": unpacked.packed,
        "dtypes": {part: array.dtype.name for part, array in arrays.items()},
        "activations": activations,
        **{name: True for name in _SWITCHES if switches.get(name)},
    }
    return {HEADER: write_json(header)} | {f"weight_{part}": as_tensor(array) for part, array in arrays.items()}


def tensor_at(state: Mapping[str, Any], key: str) -> torch.Tensor:
    if key not in state:
        raise ValueError(f"{key} is missing; pass all that a bitmill layer's state_dict() returned")
    if not isinstance(state[key], torch.Tensor):
        raise TypeError(f"{key} is of type {type(state[key]).__name__}; pass a tensor")
    if state[key].is_meta:
        raise ValueError(f"{key} is on the meta device; pass a tensor that has values")
    return state[key]


def read_json(state: Mapping[str, Any], key: str, fields: Mapping[str, type]) -> dict[str, Any]:
    """A header that has these fields. A switch that it lacks is off."""
    tensor = tensor_at(state, key)
    damaged = f"{key} is not a bitmill layer's header"
    if tensor.dtype != torch.uint8 or tensor.ndim != 1 or len(tensor) > _LONGEST_HEADER:
        raise ValueError(f"{damaged}: it is {tensor.dtype} {list(tensor.shape)}; pass the tensors as they were saved")
    try:
        header = json.loads(bytes(tensor.tolist()))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{damaged}: {error}; save the layer again") from None
    if not isinstance(header, dict) or type(header.get("version")) is not int:
        raise ValueError(f"{damaged}: it states no version; save the layer again")
    if header["version"] != VERSION:
        raise ValueError(f"{key} has version {header['version']}, and this bitmill reads {VERSION}; upgrade bitmill")
    for field, kind in fields.items():
        if field in _SWITCHES:
            header.setdefault(field, False)
        if type(header.get(field)) is not kind:
            raise ValueError(f"{damaged}: its {field} is {header.get(field)!r}; save the layer again")
    return header


def _read_header(state: Mapping[str, Any], key: str) -> dict[str, Any]:
    header = read_json(state, key, _FIELDS | dict.fromkeys(_SWITCHES, bool))
    damaged = f"{key} is not a bitmill layer's header"
    if not {"codes"} <= header["dtypes"].keys() <= set(_PARTS):
        raise ValueError(f"{damaged}: it lists the tensors {list(header['dtypes'])}; save the layer again")
    return header


def read_weight(state: Mapping[str, Any], prefix: str) -> Saved:
    """Checks everything, and changes nothing."""
    header = _read_header(state, prefix + HEADER)
    parts = {part: tensor_at(state, f"{prefix}weight_{part}").detach() for part in header["dtypes"]}
    for part, tensor in parts.items():
        if dtype_name(tensor.dtype) != header["dtypes"][part]:
            raise TypeError(
                f"{prefix}weight_{part} has type {dtype_name(tensor.dtype)} and was saved as {header['dtypes'][part]}; "
                "a cast changes the weight, so pass the tensors as they were saved"
            )
    try:
        activations_code(header.get("activations"))
        weight = Weight.from_codes(
            header["format"], **parts, packed=header["packed"], k=header["stored_k"], device="cpu"
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"{prefix}weight_* do not make a weight: {error}") from None
    if weight.shape != (header["n"], header["k"]):
        raise ValueError(
            f"{prefix}weight_codes make a weight {weight.shape}, and the header says {header['n'], header['k']}; "
            "pass the tensors as they were saved"
        )
    options = {name: header.get(name) for name in ("activations", *_SWITCHES)}
    options["out_dtype"] = "float32" if options.pop("float32_output") else None
    return Saved(weight, options, frozenset([HEADER, *(f"weight_{part}" for part in parts)]))
