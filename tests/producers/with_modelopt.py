"""NVIDIA ModelOpt's unified Hugging Face export. Its AWQ for NVFP4 needs a GPU."""

from copy import deepcopy

import modelopt.torch.quantization as quantization
import torch
from modelopt.torch.export import export_hf_checkpoint
from modelopt.torch.quantization.qtensor import FP8QTensor, INT8QTensor, MXFP4QTensor, MXFP8QTensor, NVFP4QTensor
from source import calibration, load_source


def write(source, folder, preset, group=None, cache=None):
    model, ids = load_source(source), calibration(source)
    config = deepcopy(getattr(quantization, preset))
    if cache:
        config["quant_cfg"] += getattr(quantization, cache)["quant_cfg"]
    for rule in config["quant_cfg"]:
        if group and "block_sizes" in rule.get("cfg", {}):
            rule["cfg"]["block_sizes"][-1] = group
    quantization.quantize(model, config, lambda model: model(ids))
    with torch.inference_mode():
        export_hf_checkpoint(model, export_dir=folder)

    if any(name.endswith("pre_quant_scale") for name in model.state_dict()):
        return {}  # such a layer is more than its weight

    # The export evens out the scales of layers that servers fuse, and leaves its tensors on the model.
    values = {}
    for name, layer in model.named_modules():
        if hasattr(layer, "weight_scale"):
            values[name] = _dequantized(layer)
            if hasattr(layer, "input_scale"):
                values[f"{name}:input_scale"] = layer.input_scale
    return values


def _dequantized(layer):
    shape, blocks = torch.Size([layer.out_features, layer.in_features]), layer.weight_quantizer.block_sizes
    if hasattr(layer, "weight_scale_2"):
        scales = {"scale": layer.weight_scale, "double_scale": layer.weight_scale_2}
        return NVFP4QTensor(shape, torch.bfloat16, layer.weight.data).dequantize(**scales, block_sizes=blocks)
    scales = layer.weight_scale
    if scales.dtype == torch.uint8:
        kind = MXFP4QTensor if layer.weight.dtype == torch.uint8 else MXFP8QTensor
        return kind(shape, torch.float32, layer.weight.data).dequantize(scale=scales, block_sizes=blocks)
    kind = INT8QTensor if layer.weight.dtype == torch.int8 else FP8QTensor
    scales = scales.reshape(scales.shape[0], -1) if scales.ndim else scales
    return kind(shape, torch.float32, layer.weight.data).dequantize(scale=scales, block_sizes=blocks)
