"""compressed-tensors checkpoints, by way of LLM Compressor."""

from compressed_tensors.quantization.lifecycle.forward import fake_quantize
from datasets import Dataset
from llmcompressor import oneshot
from llmcompressor.modifiers.gptq import GPTQModifier
from llmcompressor.modifiers.quantization import QuantizationModifier
from source import calibration, load_source


def write(source, folder, preset=None, weights=None):
    scheme = {"scheme": preset, "targets": "Linear"}
    if weights:
        scheme = {"config_groups": {"group_0": {"targets": ["Linear"], "weights": weights}}}
    if order := (weights or {}).get("actorder"):
        recipe = GPTQModifier(**scheme, ignore=["lm_head"], actorder=order)
    else:
        recipe = QuantizationModifier(**scheme, ignore=["lm_head"])
    model, ids = load_source(source), calibration(source)
    data = Dataset.from_dict({"input_ids": ids.tolist(), "attention_mask": ids.new_ones(ids.shape).tolist()})
    oneshot(model=model, recipe=recipe, dataset=data, num_calibration_samples=len(ids))

    # These are the weights that the library's own forward pass uses. Its `decompress` misreads ragged blocks.
    values = {}
    for name, layer in model.named_modules():
        if not hasattr(layer, "weight_scale"):
            continue
        extras = {
            key: getattr(layer, f"weight_{key}") for key in ("g_idx", "global_scale") if hasattr(layer, f"weight_{key}")
        }
        zeros = getattr(layer, "weight_zero_point", None)
        values[name] = fake_quantize(
            layer.weight, layer.weight_scale, zeros, layer.quantization_scheme.weights, **extras
        )
        if hasattr(layer, "input_global_scale"):
            values[f"{name}:input_scale"] = 1 / layer.input_global_scale.double()
        elif hasattr(layer, "input_scale"):
            values[f"{name}:input_scale"] = layer.input_scale
    model.save_pretrained(folder, save_compressed=True)
    return values
