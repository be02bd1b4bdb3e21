"""AMD Quark's exports, which it then reads back. It cannot export MXFP8, and its AWQ export misnames tensors."""

from dataclasses import replace

import torch
from quark.torch import LLMTemplate, ModelQuantizer, export_safetensors, import_model_from_safetensors
from source import calibration, load_source


def write(source, folder, scheme, label="quark", algorithm=None, kv_cache_scheme=None, **rotations):
    config = LLMTemplate.get("llama").get_config(scheme, algorithm, kv_cache_scheme)
    if rotations:
        config.algo_config = [replace(config.algo_config[0], rotation_size=32, **rotations)]
    quantizer = ModelQuantizer(config)
    model = quantizer.quantize_model(load_source(source), torch.utils.data.DataLoader(calibration(source)))
    with torch.no_grad():
        export_safetensors(quantizer.freeze(model), folder, custom_mode=label)

    model = import_model_from_safetensors(load_source(source), str(folder), device="cpu")
    values = {}
    for name, layer in model.named_modules():
        if getattr(layer, "weight_quantizer", None) is not None:
            values[name] = layer._get_qweight(layer.weight)
            if (scale := getattr(layer.input_quantizer, "scale", None)) is not None:
                values[f"{name}:input_scale"] = scale
    return values
