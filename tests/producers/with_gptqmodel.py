"""GPTQ and FP8 checkpoints from GPTQModel, which then reads its own files back.

Its AWQ quantizer needs a GPU. EoRA has no case: it saves an ordinary checkpoint, with the adapter in a folder apart.
"""

import os

import torch
from gptqmodel import BACKEND, GPTQModel, QuantizeConfig
from gptqmodel.quantization.config import FP8Config
from safetensors.torch import load_file
from source import calibration


def write(source, folder, rotation=None, **options):
    os.environ.setdefault("GPTQMODEL_CPU_WORKERS", "2")  # on two cores its default is less than it needs
    integers = "bits" in options
    config = (QuantizeConfig if integers else FP8Config)(**options, device="cpu", offload_to_disk=False)
    model = GPTQModel.load(str(source), config)
    samples = [{"input_ids": ids, "attention_mask": torch.ones_like(ids)} for ids in calibration(source)]
    model.quantize(samples if integers else None)
    model.quantize_config.rotation = rotation  # rotating needs a GPU, so only the settings are a rotated model's
    model.save(str(folder))
    if rotation:
        return {}  # such a layer is more than its weight

    # With any other type it would round the stored scales again.
    backend, dtype = (BACKEND.TORCH, torch.float16) if integers else (BACKEND.AUTO, torch.bfloat16)
    model = GPTQModel.load(str(folder), backend=backend, device="cpu", dtype=dtype).model
    layers = {name: layer for name, layer in model.named_modules() if hasattr(layer, "bits")}
    if integers:
        return {name: layer(torch.eye(layer.in_features, dtype=dtype)).T for name, layer in layers.items()}
    stored = load_file(folder / "model.safetensors")
    for name, layer in layers.items():
        layer.weight_scale_inv = stored[f"{name}.weight_scale_inv"]  # loading rounded it to 16 bits
    return {name: layer.dequantize_weight(dtype=torch.float32).T for name, layer in layers.items()}
