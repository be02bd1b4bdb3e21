"""PyTorch layers and products that work under torch.compile, in CUDA graphs and across processes."""

# ruff: noqa: E402
from bitmill._extras import require

require("torch", torch=(2, 4))

from bitmill.torch.experts import Experts
from bitmill.torch.linear import Linear
from bitmill.torch.packed import PackedWeight
from bitmill.torch.parallel import ColumnParallelLinear, RowParallelLinear
from bitmill.torch.products import matmul, quantize_activations, scaled_mm
from bitmill.torch.routers import Router

__all__ = [
    "ColumnParallelLinear",
    "Experts",
    "Linear",
    "PackedWeight",
    "Router",
    "RowParallelLinear",
    "matmul",
    "quantize_activations",
    "scaled_mm",
]
