"""Devices, streams, types and paths as callers name them, turned into what the binding takes."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias

import ml_dtypes  # noqa: F401  (teaches NumPy the names of bfloat16 and the 8-bit floats)
import numpy as np

from bitmill import _core

Activations: TypeAlias = Literal["fp8", "fp8-token", "fp8-g128", "int8", "int8-token"] | None
FilePath: TypeAlias = str | os.PathLike[str]

FLOATS = ("float16", "bfloat16", "float32")
_LEAST_FLOAT32, _LARGEST_FLOAT32 = float(np.finfo(np.float32).smallest_normal), float(np.finfo(np.float32).max)
_SHORT_DTYPES = {"bf16": "bfloat16", "f16": "float16", "fp16": "float16", "f32": "float32", "fp32": "float32"}


def current_gpu() -> int:
    """The GPU that an imported framework has selected, else the first."""
    torch = sys.modules.get("torch")
    if torch is not None and torch.cuda.is_initialized():
        return int(torch.cuda.current_device())
    cupy = sys.modules.get("cupy")
    if cupy is not None and cupy.cuda.is_available():
        return int(cupy.cuda.runtime.getDevice())
    return 0


def device_text(device: Any) -> str:
    """A name, a GPU's number or a framework's device object, as a lower-case name."""
    cupy = sys.modules.get("cupy")
    if cupy is not None and isinstance(device, cupy.cuda.Device):
        device = device.id
    return f"cuda:{device}" if isinstance(device, Integral) else str(device).lower()


def gpu_name(device: object) -> str:
    """A device as the planner takes it: "cuda:N", or a name such as "h100"."""
    name = text(device_text(device), "device")
    return f"cuda:{current_gpu()}" if name == "cuda" else name


def device_index(device: object) -> int:
    name = device_text(device)
    if name in ("cpu", "cpu:0"):
        return _core.CPU
    if name == "cuda":
        return current_gpu()
    if match := re.fullmatch(r"cuda:(\d{1,9})", name):
        return int(match[1])
    raise ValueError(f"device is {device!r}; pass 'cpu', 'cuda' or 'cuda:N'")


def stream_handle(stream: Any) -> int:
    """The cudaStream_t of an integer, a torch or CuPy stream, or anything with the CUDA stream protocol."""
    if isinstance(stream, int | np.integer) and 0 <= stream < 1 << 64:
        return int(stream)
    if hasattr(stream, "cuda_stream"):
        return int(stream.cuda_stream)
    if hasattr(stream, "ptr"):
        return int(stream.ptr)
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    raise TypeError(f"stream is {stream!r}; pass a torch or CuPy stream, or a cudaStream_t as an integer")


def dtype_name(dtype: Any) -> str:
    """The name of a NumPy or torch type. None gives "", which asks the library for its default."""
    if dtype is None:
        return ""
    if isinstance(dtype, str) or type(dtype).__module__ == "torch":
        name = str(dtype).lower().removeprefix("torch.")
        return _SHORT_DTYPES.get(name, name)
    return str(np.dtype(dtype).name)


def output_type(out_dtype: Any, allowed: Sequence[str], out: _core.View | None = None) -> str:
    if (name := dtype_name(out_dtype)) not in allowed:
        raise TypeError(f"out_dtype is {out_dtype!r}; pass {' or '.join(dict.fromkeys(allowed))}")
    if out is not None and out.dtype != name:
        raise TypeError(f"out has type {out.dtype} and out_dtype is {name}; give both the same type")
    return name


def integer(value: Any, name: str, bits: int = 64) -> int:
    """Refuses, by name, what the binding could not pass on. The library judges the rest."""
    if not isinstance(value, Integral):
        raise TypeError(f"{name} is {value!r}; pass an integer")
    if int(value).bit_length() >= bits:
        raise ValueError(f"{name} is {value}, which does not fit {bits} bits; pass a smaller number")
    return int(value)


def boolean(value: object, name: str) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} is {value!r}; pass True or False")
    return bool(value)


def one_of(value: object, name: str, codes: Mapping[str, int]) -> int:
    """The library's code for a name."""
    if isinstance(value, str) and value in codes:
        return codes[value]
    error = ValueError if isinstance(value, str) else TypeError
    raise error(f"{name} is {value!r}; pass one of {', '.join(map(repr, codes))}")


def nonzero(value: object, name: str) -> float:
    """For a number whose field takes 0 for its default."""
    if isinstance(value, bool) or not isinstance(value, (float, Real)):  # torch 2.4 traces no union
        raise TypeError(f"{name} is {value!r}; pass a number")
    if value == 0:
        raise ValueError(f"{name} is 0; pass a positive number, or leave it out")
    return float(value)


def text(value: object, name: str) -> str:
    """Refuses, by name, what a C string could not carry."""
    if not isinstance(value, str):
        raise TypeError(f"{name} is {value!r}; pass text")
    if re.search(r"[\x00\ud800-\udfff]", value):
        raise ValueError(f"{name} is {value!r}; pass printable text")
    return value


def path_bytes(path: FilePath) -> bytes:
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(f"path is {path!r}; pass a file's name as text or a Path")
    encoded = os.fsencode(path)
    if not encoded or b"\0" in encoded:
        raise ValueError(f"path is {path!r}; pass a file's name")
    return encoded


def is_int8(activations: str | None) -> bool:
    return activations in ("int8", "int8-token")


def takes_activations(format: str, activations: str) -> bool:
    """Whether `matmul` can multiply a weight of this format by x in such codes."""
    return read_format(format).takes_codes(is_int8(activations))


def weights_for(activations: str) -> str:
    """Those that take them, in words."""
    return "INT4 or INT8" if is_int8(activations) else "FP8 or 4-bit"


def usual_activations(format: str) -> Activations:
    """What "fp8" stands for on a weight of this format, without a static scale."""
    return "fp8-g128" if format.startswith(("fp8-g", "fp8-block")) else "fp8-token"


def activations_code(activations: object) -> int:
    if activations is None:
        return 0
    if isinstance(activations, str) and activations in _core.ACTIVATIONS:
        return _core.ACTIVATIONS[activations]
    error = ValueError if isinstance(activations, str) else TypeError
    raise error(f"activations is {activations!r}; pass {', '.join(map(repr, _core.ACTIVATIONS))} or None")


def static_scale(number: Any, name: str) -> float:
    value = number.item() if isinstance(number, np.generic) else number  # NumPy would narrow the limits to its type
    if isinstance(value, bool) or not _LEAST_FLOAT32 <= value <= _LARGEST_FLOAT32:
        raise ValueError(f"{name} is {number!r}; pass a positive number within float32's normal range")
    return float(value)


def read_norm(norm: Any) -> tuple[Any, float]:
    """Its gamma, which is None for no norm, and its epsilon."""
    if norm is None:
        return None, 0.0
    if not isinstance(norm, (tuple, list)) or len(norm) != 2 or norm[0] is None:  # torch 2.4 traces no union
        raise TypeError(f"norm is of type {type(norm).__name__}, and no pair; pass (gamma, epsilon)")
    gamma, epsilon = norm
    if isinstance(epsilon, bool) or not isinstance(epsilon, (float, Real)):
        raise TypeError(f"norm's epsilon is {epsilon!r}; pass a number, such as 1e-6")
    return gamma, float(epsilon)


def read_format(format: str) -> _core.Format:
    """What a format's name says. The library refuses an unknown one."""
    if not isinstance(format, str):
        raise TypeError(f"format is {format!r}; pass a name such as 'int4-g128'")
    if not format.isprintable():  # a C string could not carry it
        raise ValueError(f"format is {format!r}; pass a name such as 'int4-g128'")
    return _core.read_format(format)


def format_name(format: str) -> str:
    """The one spelling of a format."""
    return read_format(format).name


def dtype_for(format: str, dtype: Any) -> str:
    """The type of x, which by default is a dense weight's own, or else bfloat16."""
    return dtype_name(dtype) or read_format(format).dense_dtype or "bfloat16"


def make_spec(
    format: str, n: int, k: int, scale_dtype: Any = None, zero_dtype: Any = None, gathered_k: int | None = None
) -> _core.Spec:
    scales, zeros = dtype_name(scale_dtype), dtype_name(zero_dtype)
    known = read_format(format)
    if not scales and zeros in FLOATS and known.has_zeros:  # fractional zero points share the scales' type
        scales = zeros
    sizes = integer(n, "n"), integer(k, "k")
    return _core.Spec(known.name, *sizes, scales, zeros, integer(gathered_k or 0, "gathered_k"))
