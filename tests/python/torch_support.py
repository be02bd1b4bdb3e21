"""Layers with known values. Importing this skips the importing test module if there is no torch."""

import gc
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bitmill import Weight
from bitmill.cli.samples import Variant, draw
from support import need_torch, normal, to_torch

torch = pytest.importorskip("torch", reason="no torch")

from bitmill.torch import Linear  # noqa: E402
from rounding_support import assert_fused  # noqa: E402, F401

INT4 = Variant("int4-g32-zeros", "float16")
FP8 = Variant("fp8-block", "float32")
NVFP4 = Variant("nvfp4", "float8_e4m3fn")


def tensor(rng, shape, device="cpu", dtype="bfloat16"):
    return to_torch(normal(rng, shape, dtype), device)


def random_layer(rng, device="cpu", variant=INT4, n=40, k=160, dtype="bfloat16", **options):
    """A layer with a bias, and its weight's exact values."""
    need_torch(device)
    sample = draw(variant, n, k, rng)
    return Linear(sample.weight(device), normal(rng, n, dtype), **options), sample.values


def act_order_weight(rng, n=24, k=128, group=32):
    """A GPTQ weight whose inputs are shuffled among the groups, and its exact values."""
    codes = rng.integers(0, 16, (k, n), np.uint32)
    words = (codes.reshape(k // 8, 8, n) << (4 * np.arange(8, dtype=np.uint32))[:, None]).sum(1, np.uint32)
    scales = rng.uniform(0.01, 0.1, (k // group, n)).astype(np.float16)
    g_idx = rng.permutation(np.arange(k, dtype=np.int32) // group)
    weight = Weight.from_tensors("gptq-v2", words.view(np.int32), scales, g_idx=g_idx, group_size=group, symmetric=True)
    return weight, ((codes - 8.0) * scales[g_idx]).T


def compiled(function, backend="aot_eager", **options):
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, backend=backend, **options)


class CountingBackend:
    def __init__(self):
        self.graphs = []

    def __call__(self, graph, inputs):
        self.graphs.append(graph)
        return graph.forward


def new_graph():
    gc.collect()  # freeing another test's bitmill.Array would end a capture
    return torch.cuda.CUDAGraph()


def run_program(path, *arguments, folder, status=0):
    """Runs one of the repository's programs in `folder`. It must end with that status."""
    command = [sys.executable, Path(__file__).parents[2] / path, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done
