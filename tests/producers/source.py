"""The dense models that the producers quantize, and their calibration data."""

import json
import shutil

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# "block" is the model's first block as it is. "corner" keeps the first rows and columns of each of its tensors.
SIZES = {
    "block": {},
    "corner": {
        "hidden_size": 32,
        "intermediate_size": 64,
        "head_dim": 32,
        "num_attention_heads": 1,
        "num_key_value_heads": 1,
        "vocab_size": 16,
    },
}

_TEXT = """
A mill grinds grain between two stones, of which only the upper one turns. The miller sets the gap by feel: too wide,
and the meal is coarse; too narrow, and it burns. In 1850 the valley had 23 such mills, and today it has none.
def total(sacks): return sum(sack.weight for sack in sacks if not sack.torn)
Why does the wheel stop in winter? Because the race freezes first, where the water is shallow and slow.
"""


def write_source(size, folder):
    whole = AutoModelForCausalLM.from_pretrained(MODEL)
    config = type(whole.config).from_dict(whole.config.to_dict() | SIZES[size] | {"num_hidden_layers": 1})
    model, tensors = AutoModelForCausalLM.from_config(config, dtype=whole.dtype), whole.state_dict()
    model.load_state_dict({name: tensors[name][tuple(map(slice, t.shape))] for name, t in model.state_dict().items()})
    model.save_pretrained(folder)
    for name in "tokenizer.json", "tokenizer_config.json":  # as published, since transformers 4 must read them too
        shutil.copyfile(hf_hub_download(MODEL, name), folder / name)


def load_source(folder):
    return AutoModelForCausalLM.from_pretrained(folder, dtype="auto").eval()


def calibration(folder):
    """Token ids, [samples, 64]. Real calibration takes far more, but the stored layout does not depend on that."""
    ids = torch.tensor(AutoTokenizer.from_pretrained(folder)(_TEXT).input_ids)
    return ids.unfold(0, 64, 12) % json.loads((folder / "config.json").read_text())["vocab_size"]
