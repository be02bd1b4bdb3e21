"""Humming's arms. It is imported only on use, so a missing or broken installation fails only these arms."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import torch

from peer_arms import Library, Packed, Product, packed_tensors

# Humming's own loader turns a checkpoint's 128x128 scales into one per row and 128 of K, so those two formats are one.
WEIGHT_CONFIGS: dict[str, dict[str, str | int]] = {
    "int4-g128": {"dtype": "int4", "group_size": 128},
    "int4-g32": {"dtype": "int4", "group_size": 32},
    "nvfp4": {"dtype": "float4e2m1", "group_size": 16, "scale_dtype": "float8e4m3", "scale_2_type": "tensor"},
    "fp8-channel": {"dtype": "float8e4m3"},
    "fp8-block": {"dtype": "float8e4m3", "group_size": 128},
    "fp8-g128": {"dtype": "float8e4m3", "group_size": 128},
}
# Its heuristic decides on dependent launch for the first arm. The second turns it on, as it is for bitmill.
ARMS = {"Humming": False, "Humming, dep. launch": True}


def make_layer(weight_format: str, dense: torch.Tensor) -> tuple[Any, torch.Tensor]:
    """A layer that is ready to run, and the values that it holds."""
    from humming.layer import HummingLayer

    layer = HummingLayer(
        shape_n=dense.shape[0],
        shape_k=dense.shape[1],
        weight_config=dict(WEIGHT_CONFIGS[weight_format]),
        pad_n_to_multiple=256,
        pad_k_to_multiple=128,
        torch_dtype=torch.bfloat16,
    ).cuda()
    # Checkpoints' FP4 and FP8 scales are positive, and some of Humming's decoders rely on it.
    is_integer = weight_format.startswith("int")
    schema = layer.weight_schema
    tensors = schema.quant_tensor(dense, schema, torch.bfloat16, allow_negative_scale=is_integer)
    values = schema.dequant_tensors(tensors).float()
    layer.load_from_tensors(tensors)
    layer.transform()
    return layer, values


def tuning_for(config: Any, m: int, force_dependent_launch: bool) -> str:
    """Humming's own choice for this M. Naming it spares compiling the kernels of every other M."""
    from humming.tune import get_heuristics_config

    tuning = get_heuristics_config(config, shape_m=m)
    return json.dumps(tuning | {"use_pdl": True} if force_dependent_launch else tuning, sort_keys=True)


def pack_humming(weight_format: str, dense: torch.Tensor) -> Packed:
    from humming.forward import humming_forward

    layer, values = make_layer(weight_format, dense)
    names = ("weight", "weight_scale", "weight_scale_2", "zero_point")
    tensors = {name: tensor.data for name in names if (tensor := getattr(layer, name, None)) is not None}

    def bind(x: torch.Tensor, force_dependent_launch: bool) -> Product:
        tuning = tuning_for(layer.humming_config, len(x), force_dependent_launch)
        forward = partial(humming_forward, layer.humming_config, inputs=x, locks=layer.locks, tuning_config=tuning)
        return Product(lambda w: forward(**w), x)

    return packed_tensors(values, tensors, bind)


def humming_library(weight_format: str) -> Library:
    return Library("weight-only", partial(pack_humming, weight_format), ARMS)


def compile_kernels(formats: Sequence[str], weights: Sequence[torch.Tensor], ms: Sequence[int]) -> None:
    """Fills Humming's cache on every core. What fails here fails again in its arm, which then gives the reason."""
    try:
        from humming.kernel.humming import HummingKernel
    except Exception:
        return

    def kernels_of(weight_format: str) -> set[tuple[str, str]]:
        kernels: set[tuple[str, str]] = set()
        for dense in weights:
            with contextlib.suppress(Exception):
                config = make_layer(weight_format, dense)[0].humming_config
                kernels |= {(config.to_str(), tuning_for(config, m, switch)) for m in ms for switch in ARMS.values()}
        return kernels

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for layer_config, tuning in set().union(*pool.map(kernels_of, formats)):
            pool.submit(HummingKernel.prepare_kernels, layer_config, None, tuning)
    torch.cuda.synchronize()
