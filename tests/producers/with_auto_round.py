"""AutoRound's own export and those for other readers, rounded to nearest. Its symmetric scales have either sign."""

from copy import deepcopy
from pathlib import Path
from unittest.mock import patch

import torch
from auto_round import AutoRound
from auto_round.utils.device import CpuInfo
from auto_round.utils.weight_handler import _dequant_fp8_linear_weight
from safetensors.torch import load_file
from source import calibration, load_source
from transformers import AutoTokenizer


# It would work in float32 on a CPU that has no bfloat16 instructions, and write other files than a GPU does.
@patch.object(CpuInfo, "bf16", True)
def write(source, folder, format, **options):
    # Saving packs each layer as soon as it is rounded, so the rounded weights come from a run of their own.
    model, layers = _rounder(source, options).quantize()
    values = {name: model.get_submodule(name).weight for name, layer in layers.items() if layer["bits"] < 16}
    _, written = _rounder(source, options).quantize_and_save(f"{folder}-parent", format=format)
    Path(written).rename(folder)

    stored = load_file(folder / "model.safetensors")
    for name, tensor in stored.items():
        layer, _, part = name.rpartition(".")
        if part in ("input_scale", "input_global_scale"):
            values[f"{layer}:input_scale"] = tensor if part == "input_scale" else 1 / tensor.double()
        elif part == "weight_scale" and tensor.dtype == torch.bfloat16 and f"{layer}.weight" in stored:
            # It finds FP8 codes with a float32 scale, and saves that scale rounded, so only the file has the weight.
            values[layer] = _dequant_fp8_linear_weight(stored[f"{layer}.weight"], tensor)
    return values


def _rounder(source, options):
    model, tokenizer, ids = load_source(source), AutoTokenizer.from_pretrained(source), calibration(source)
    samples = {"dataset": list(ids[:, None]), "nsamples": len(ids), "seqlen": ids.shape[1], "batch_size": 1}
    return AutoRound(model, tokenizer, iters=0, disable_opt_rtn=True, device_map="cpu", **samples, **deepcopy(options))
