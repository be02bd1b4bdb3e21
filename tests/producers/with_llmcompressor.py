"""compressed-tensors checkpoints, by way of LLM Compressor."""

from compressed_tensors.quantization.lifecycle.forward import fake_quantize
from datasets import Dataset
from llmcompressor import oneshot
from llmcompressor.modifiers import transform as transforms
from llmcompressor.modifiers.quantization import GPTQModifier, QuantizationModifier
from source import calibration, load_source


def write(
    source, folder, preset=None, weights=None, transform=None, sparse_format=None, input_activations=None, **options
):
    scheme = {"scheme": preset, "targets": "Linear"}
    if weights:
        group = {"targets": ["Linear"], "weights": weights, "input_activations": input_activations}
        scheme = {"config_groups": {"group_0": group}}
    if order := (weights or {}).get("actorder"):
        recipe = GPTQModifier(**scheme, ignore=["lm_head"], actorder=order)
    else:
        recipe = QuantizationModifier(**scheme, **options, ignore=["lm_head"])
    model, ids = load_source(source), calibration(source)
    if transform:
        modifier, rotations = transform
        recipe = [getattr(transforms, f"{modifier}Modifier")(rotations=rotations, transform_block_size=32), recipe]
    saving = {}
    if sparse_format:
        _prune(model)
        saving = {"skip_sparsity_compression_stats": False, "disable_sparse_compression": sparse_format == "dense"}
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
    model.save_pretrained(folder, save_compressed=True, **saving)
    return values


def _prune(model):
    """Zeroes the two smallest of every four weights."""
    for layer in model.model.layers.modules():
        if hasattr(layer, "in_features"):
            fours = layer.weight.data.view(-1, 4)
            fours.scatter_(1, fours.abs().argsort(1)[:, :2], 0)
