"""Arrays of every framework, and the comparison with the float64 reference."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest

import bitmill
from bitmill.accuracy import Reference
from bitmill.cli.samples import Variant, draw

MOST_STREAM_ONLY_TOKENS = 16

FRAMEWORKS = [
    "numpy@cpu",
    "cupy@cuda:0",
    *(f"{name}@{device}" for name in ("bitmill", "dlpack", "torch", "jax") for device in ("cpu", "cuda:0")),
]


class BareDLPack:
    """An array that has DLPack and nothing else."""

    def __init__(self, inner):
        self._inner = inner

    def __dlpack__(self, **options):
        return self._inner.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._inner.__dlpack_device__()


@dataclass
class Framework:
    name: str
    device: str
    array: Callable  # from NumPy
    result_type: type

    def empty_bytes(self, count):
        if self.name == "jax":
            pytest.skip("JAX arrays cannot be written")
        return self.array(np.full(count, 0xFF, np.uint8))


def need_device(device):
    if device != "cpu" and not bitmill.devices():
        pytest.skip("no GPU")
    return device


def need_torch(device):
    torch = pytest.importorskip("torch", reason="no torch")
    if need_device(device) != "cpu" and not torch.cuda.is_available():
        pytest.skip("torch has no CUDA")
    return torch


def to_torch(array, device):
    torch = need_torch(device)
    raw = torch.from_numpy(array.flatten().view(np.uint8)) if array.size else torch.empty(0, dtype=torch.uint8)
    return raw.view(getattr(torch, array.dtype.name)).reshape(array.shape).to(device)


def make_framework(label):
    name, device = label.split("@")
    need_device(device)
    if name == "numpy":
        return Framework(name, device, np.array, np.ndarray)
    if name == "bitmill":
        return Framework(name, device, lambda array: bitmill.to_device(array, device), bitmill.Array)
    if name == "dlpack":
        return Framework(name, device, lambda array: BareDLPack(bitmill.to_device(array, device)), bitmill.Array)
    if name == "torch":
        return Framework(name, device, lambda array: to_torch(array, device), need_torch(device).Tensor)
    module = pytest.importorskip(name, reason=f"no {name}")
    if name == "cupy":
        return Framework(name, device, module.asarray, module.ndarray)
    try:
        place = module.devices(device.partition(":")[0])[0]
    except RuntimeError:
        pytest.skip("JAX has no CUDA")
    return Framework(name, device, lambda array: module.device_put(array, place), module.Array)


def normal(rng, shape, dtype="float16"):
    return rng.standard_normal(shape).astype(dtype)


def random_weight(rng, n, k, device):
    """A weight and its exact values."""
    sample = draw(Variant("int4-g32-zeros", "float16"), n, k, rng)
    return sample.weight(device), sample.values


def dequantized(w):
    return bitmill.to_numpy(w.dequantize())


def has_tile_kernels():
    return any(gpu.code_target == 90 for gpu in bitmill.devices())


def assert_product(y, x, values, bias=None):
    """Every element of y, of any kind, is x @ values.T + bias within the derived bound."""
    y, x = bitmill.to_numpy(y), bitmill.to_numpy(x)
    bias64 = 0.0 if bias is None else bitmill.to_numpy(bias).astype(np.float64)
    reference = Reference(x.astype(np.float64), values.astype(np.float64), y.dtype, bias64)
    assert (y.shape, y.dtype.name) == (reference.expected.shape, x.dtype.name)
    tokens = x.size // x.shape[-1]
    tile = tokens > MOST_STREAM_ONLY_TOKENS and x.itemsize == 2 and has_tile_kernels()
    wrong = ~reference.admits(y, tile)
    assert not wrong.any(), f"{y[wrong]} should be {reference.expected[wrong]}"


def assert_same_bits(a, b):
    a, b = bitmill.to_numpy(a), bitmill.to_numpy(b)
    assert (a.shape, a.dtype) == (b.shape, b.dtype)
    assert a.tobytes() == b.tobytes()


def run_python(source):
    """Runs a program in a fresh interpreter, which must end cleanly."""
    result = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=300, check=False)
    assert result.returncode == 0, result.stderr
