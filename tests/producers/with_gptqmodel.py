"""GPTQ checkpoints from GPTQModel, which then reads its own files back. Its AWQ quantizer needs a GPU."""

import os

import torch
from gptqmodel import BACKEND, GPTQModel, QuantizeConfig
from source import calibration


def write(source, folder, **options):
    os.environ.setdefault("GPTQMODEL_CPU_WORKERS", "2")  # on two cores its default is less than it needs
    model = GPTQModel.load(str(source), QuantizeConfig(**options, device="cpu", offload_to_disk=False))
    samples = [{"input_ids": ids, "attention_mask": torch.ones_like(ids)} for ids in calibration(source)]
    model.quantize(samples)
    model.save(str(folder))

    # With any other type it would round the stored scales again.
    model = GPTQModel.load(str(folder), backend=BACKEND.TORCH, device="cpu", dtype=torch.float16).model
    layers = {name: layer for name, layer in model.named_modules() if hasattr(layer, "qweight")}
    return {name: layer(torch.eye(layer.in_features, dtype=torch.float16)).T for name, layer in layers.items()}
