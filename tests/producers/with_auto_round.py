"""GPTQ and AWQ checkpoints from AutoRound, rounded to nearest. Its symmetric scales have either sign."""

from auto_round import AutoRound
from source import load_source
from transformers import AutoTokenizer


def write(source, folder, format, **options):
    model, tokenizer = load_source(source), AutoTokenizer.from_pretrained(source)
    rounder = AutoRound(model, tokenizer, bits=4, iters=0, disable_opt_rtn=True, device_map="cpu", **options)
    model, layers = rounder.quantize()
    values = {name: model.get_submodule(name).weight.clone() for name, layer in layers.items() if layer["bits"] == 4}
    rounder.save_quantized(str(folder), format=format)
    return values
