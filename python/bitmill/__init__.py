"""Low-bit matmuls for LLM inference: y = x @ W.T, at the speed of memory."""

from bitmill import _core
from bitmill.arrays import Array, to_device, to_numpy
from bitmill.info import build_info, devices, get_threads, set_threads, why_no_gpu
from bitmill.plans import Plan, explain, use_cublaslt
from bitmill.products import matmul, workspace_bytes
from bitmill.w8a8 import quantize_activations, scaled_mm
from bitmill.weights import Weight, quantize, weight_bytes

__version__ = _core.version()

__all__ = [
    "Array",
    "Plan",
    "Weight",
    "__version__",
    "build_info",
    "devices",
    "explain",
    "get_threads",
    "matmul",
    "quantize",
    "quantize_activations",
    "scaled_mm",
    "set_threads",
    "to_device",
    "to_numpy",
    "use_cublaslt",
    "weight_bytes",
    "why_no_gpu",
    "workspace_bytes",
]
