"""Humming's arms. It is imported only on use, so a missing or broken installation fails only these arms."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import torch

from peer_arms import FP8_BLOCK, Library, Packed, Product, random_weight, round_to_fp8, token_major
from peer_results import W4A8, W8A8_BLOCKS, W8A8_ROWS_FAST, Shape, peer_kind

# Humming's own loader turns a checkpoint's 128x128 scales into one per row and 128 of K, so those two formats are one.
# With row scales its FP8 tensor cores sum all of K, which is fast accumulation.
WEIGHT_CONFIGS: dict[str, dict[str, str | int]] = {
    "int4-g128": {"dtype": "int4", "group_size": 128},
    "int4-g32": {"dtype": "int4", "group_size": 32},
    "nvfp4": {"dtype": "float4e2m1", "group_size": 16, "scale_dtype": "float8e4m3", "scale_2_type": "tensor"},
    "fp8-channel": {"dtype": "float8e4m3"},
    "fp8-block": {"dtype": "float8e4m3", "group_size": 128},
    "fp8-g128": {"dtype": "float8e4m3", "group_size": 128},
    W8A8_ROWS_FAST: {"dtype": "float8e4m3"},
    W8A8_BLOCKS: {"dtype": "float8e4m3", "group_size": 128, "group_size_n": 128},
    W4A8: {"dtype": "int4", "group_size": 128},
}
INPUT_CONFIGS: dict[str, dict[str, str | int]] = {
    W8A8_ROWS_FAST: {"dtype": "float8e4m3"},
    W8A8_BLOCKS: {"dtype": "float8e4m3", "group_size": 128},
    W4A8: {"dtype": "float8e4m3"},
}


@dataclass(frozen=True)
class Setup:
    format: str
    m_major: bool = False  # the order of x's block scales, for which Humming has different kernels

    @property
    def arms(self) -> dict[str, bool]:
        """Its heuristic decides on dependent launch for the first. The second turns it on, as it is for bitmill."""
        name = "Humming, M-major" if self.m_major else "Humming"
        return {name: False, f"{name}, dep. launch": True}

    @property
    def compute_config(self) -> str | None:
        return json.dumps({"use_m_major_input_scale": True}) if self.m_major else None


def setups_of(name: str) -> list[Setup]:
    if name not in WEIGHT_CONFIGS:
        return []
    return [Setup(name), Setup(name, m_major=True)] if name == W8A8_BLOCKS else [Setup(name)]


def make_layer(name: str, dense: torch.Tensor) -> tuple[Any, torch.Tensor]:
    """A layer that is ready to run, and the values that it holds."""
    from humming.layer import HummingLayer

    layer = HummingLayer(
        shape_n=dense.shape[0],
        shape_k=dense.shape[1],
        weight_config=dict(WEIGHT_CONFIGS[name]),
        input_config=dict(INPUT_CONFIGS.get(name, {})),
        pad_n_to_multiple=256,
        pad_k_to_multiple=128,
        torch_dtype=torch.bfloat16,
    ).cuda()
    # Checkpoints' FP4 and FP8 scales are positive, and some of Humming's decoders rely on it.
    is_integer = "int4" in name
    schema = layer.weight_schema
    tensors = schema.quant_tensor(dense, schema, torch.bfloat16, allow_negative_scale=is_integer)
    values = schema.dequant_tensors(tensors).float()
    layer.load_from_tensors(tensors)
    layer.transform()
    return layer, values


def tuning_for(setup: Setup, config: Any, m: int, force_dependent_launch: bool) -> str:
    """Humming's own choice for this M. Naming it spares compiling the kernels of every other M."""
    from humming.tune import get_heuristics_config

    tuning = get_heuristics_config(config, shape_m=m, use_m_major_input_scale=setup.m_major)
    return json.dumps(tuning | {"use_pdl": True} if force_dependent_launch else tuning, sort_keys=True)


def inputs_for(setup: Setup, x: torch.Tensor) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
    """The arguments that stand for x, and their values."""
    if setup.format not in INPUT_CONFIGS:
        return {"inputs": x}, x
    codes, scales, values = round_to_fp8(x, 1, FP8_BLOCK if setup.format == W8A8_BLOCKS else x.shape[1])
    return {"inputs": codes, "input_scale": token_major(scales) if setup.m_major else scales}, values


def pack_humming(setup: Setup, dense: torch.Tensor) -> Packed:
    from humming.forward import humming_forward

    layer, values = make_layer(setup.format, dense)
    names = ("weight", "weight_scale", "weight_scale_2", "zero_point")
    tensors = {name: tensor.data for name in names if (tensor := getattr(layer, name, None)) is not None}

    def bind(x: torch.Tensor, force_dependent_launch: bool) -> Product:
        inputs, x_values = inputs_for(setup, x)
        forward = partial(
            humming_forward,
            layer.humming_config,
            locks=layer.locks,
            compute_config=setup.compute_config,
            tuning_config=tuning_for(setup, layer.humming_config, len(x), force_dependent_launch),
            **inputs,
        )
        return Product(lambda w: forward(**w), x_values, setup.format == W8A8_ROWS_FAST)

    return Packed(values, tensors, bind)


def humming_libraries(name: str) -> list[Library]:
    return [Library(peer_kind(name), partial(pack_humming, setup), setup.arms) for setup in setups_of(name)]


def compile_kernels(formats: Sequence[str], shapes: Sequence[Shape], ms: Sequence[int]) -> None:
    """Fills Humming's cache on every core. The first failure is raised once the other kernels are compiled."""
    from humming.kernel.humming import HummingKernel

    weights = [random_weight(shape) for shape in shapes]

    def kernels_of(name: str) -> set[tuple[str, str | None, str]]:
        configs = [make_layer(name, dense)[0].humming_config for dense in weights]
        return {
            (config.to_str(), setup.compute_config, tuning_for(setup, config, m, switch))
            for config, setup, m, switch in product(configs, setups_of(name), ms, (False, True))
        }

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(kernels_of, name) for name in formats]
        kernels = [kernel for job in jobs if not job.exception() for kernel in job.result()]
        jobs += [pool.submit(HummingKernel.prepare_kernels, *kernel) for kernel in kernels]
    for job in jobs:
        job.result()
