"""NVIDIA ModelOpt's unified Hugging Face export."""

import modelopt.torch.quantization as quantization
import torch
from modelopt.torch.export import export_hf_checkpoint
from modelopt.torch.quantization.qtensor import FP8QTensor, NVFP4QTensor
from source import calibration, load_source


def write(source, folder, preset):
    model, ids = load_source(source), calibration(source)
    quantization.quantize(model, getattr(quantization, preset), lambda model: model(ids))
    with torch.inference_mode():
        export_hf_checkpoint(model, export_dir=folder)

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
    scales = scales.reshape(scales.shape[0], -1) if scales.ndim else scales
    return FP8QTensor(shape, torch.float32, layer.weight.data).dequantize(scale=scales, block_sizes=blocks)
