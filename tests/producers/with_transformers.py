"""Fine-grained FP8 and fbgemm_fp8 from transformers. Its quantizers ask for a GPU, so this calls their conversions."""

from types import SimpleNamespace
from unittest.mock import patch

import torch
from safetensors.torch import save_file
from source import load_source
from transformers import FbgemmFp8Config, FineGrainedFP8Config
from transformers.integrations import fbgemm_fp8
from transformers.integrations.finegrained_fp8 import Fp8Quantize


def write(source, folder, fbgemm=False, **options):
    model = load_source(source)
    config, convert = (FbgemmFp8Config, _fbgemm) if fbgemm else (FineGrainedFP8Config, _fine_grained)
    model.config.quantization_config = config(**options)
    tensors, values = {name: each.detach() for name, each in model.named_parameters()}, {}
    for name in [name.removesuffix(".weight") for name in tensors if name.endswith("_proj.weight")]:
        stored, values[name] = convert(model, f"{name}.weight", tensors[f"{name}.weight"])
        tensors |= stored
    model.config.save_pretrained(folder)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return values


def _fine_grained(model, key, weight):
    quantize = Fp8Quantize(SimpleNamespace(quantization_config=model.config.quantization_config))
    stored = quantize.convert({key: weight})
    parts = {"weight$": stored[key], "weight_scale_inv": stored[f"{key}_scale_inv"]}
    return stored, quantize.reverse_op.convert(parts)["weight"]


def _fbgemm(model, key, weight):
    """The settings, names and shapes are transformers'. FBGEMM rounds only on a GPU, so the rounding is ours."""
    scales = weight.float().abs().amax(1) / 448
    codes = (weight / scales[:, None]).to(torch.float8_e4m3fn)
    with patch.object(fbgemm_fp8, "quantize_fp8_per_row", return_value=(codes, scales), create=True):
        stored = fbgemm_fp8.FbgemmFp8Quantize(None).convert({key: [weight]}, model)
    return stored, codes.float() * scales[:, None]
