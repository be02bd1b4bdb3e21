"""What the tests of save_pretrained share."""

import json

import numpy as np

from bitmill.torch import Linear
from hf_support import PROJECTIONS, load, logits, rewrite, torch

WHOLE = {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 1}  # every group and block divides these


def layers_of(model):
    return {name: module for name, module in model.named_modules() if isinstance(module, Linear)}


def config_of(folder):
    return json.loads((folder / "config.json").read_text())


def _stored(layer):
    fields = vars(layer.weight.unpack()).items()
    return {key: (each.dtype, each.tobytes()) if isinstance(each, np.ndarray) else each for key, each in fields}


def round_trip(model, folder, *, same_layers=True, **options):
    """Checks that the saved model comes back bit for bit, and returns its quantization_config."""
    model.save_pretrained(folder, **options)
    again = load(folder, activations="checkpoint")
    assert again.dtype == model.dtype
    assert torch.equal(logits(again), logits(model))
    if same_layers:
        before, after = layers_of(model), layers_of(again)
        assert list(before) == list(after)
        assert [name for name in before if _stored(before[name]) != _stored(after[name])] == []
    return config_of(folder)["quantization_config"]


def mxfp8(dense):
    def write(key, weight):
        exponents = torch.randint(118, 122, (len(weight), weight.shape[1] // 32), dtype=torch.uint8)
        scales = (2.0 ** (exponents - 127.0)).repeat_interleave(32, 1)
        codes = (weight / scales).to(torch.float8_e4m3fn)
        return {key: codes, f"{key}_scale": exponents}, codes.float() * scales

    return rewrite(dense, PROJECTIONS, write, {"quant_method": "modelopt", "quant_algo": "MXFP8"})


def put(model, name, weight, **options):
    """Gives a module another weight."""
    parent, _, child = name.rpartition(".")
    model.get_submodule(parent).register_module(child, Linear(weight, model.get_submodule(name).bias, **options))
