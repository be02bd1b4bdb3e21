"""A real model, which these tests download once. They skip if that fails."""

import pytest

import bitmill
from hf_support import distance, load, rounding_bound, torch, transformers
from support import need_torch
from torch_support import run_program

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")


@pytest.fixture(scope="module")
def folder():
    """In the Hub's cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        paths = [try_to_load_from_cache(MODEL, file) or hf_hub_download(MODEL, file) for file in FILES]
    except Exception as error:  # which HTTP library's errors these are depends on the client's version
        pytest.skip(f"{MODEL} cannot be fetched: {error}")
    return paths[0].removesuffix(FILES[0])


@pytest.mark.parametrize("format", ["nvfp4", "int4-g64-zeros"])
def test_logits_and_text_match_the_dequantized_model(format, folder, device):
    need_torch(device)
    reference = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    for block in reference.model.layers:
        q, k, v, o, gate, up, down = (each for name, each in block.named_parameters() if "_proj" in name)
        for joined in ([q, k, v], [o], [gate, up], [down]):
            values = bitmill.quantize(torch.cat(joined).bfloat16(), format).dequantize()
            torch._foreach_copy_(joined, values.split(list(map(len, joined))))
    model = load(folder, quantize=format, device=device, dtype="float32" if device == "cpu" else "float16")
    assert (len(model.bitmill_report.formats), len(model.bitmill_report.fused)) == (30 * 7, 30 * 2)

    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    chat = [{"role": "user", "content": "What is the capital of France?"}]
    inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=True, return_tensors="pt")
    options = {"max_new_tokens": 8, "do_sample": False}
    expected = reference.generate(**inputs, **options)
    with torch.no_grad():
        apart = distance(model(expected.to(device)).logits.float().cpu(), reference(expected).logits)
    assert apart <= rounding_bound(lambda: reference(expected).logits, model.dtype, torch.float32)
    assert torch.equal(model.generate(**inputs.to(device), **options).cpu(), expected)
    assert "Paris" in tokenizer.decode(expected[0])


def test_fusion_leaves_the_greedy_text_as_it_is(folder, device):
    need_torch(device)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    chat = [{"role": "user", "content": "Why is the sky blue?"}]
    inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=True, return_tensors="pt")
    models = (load(folder, quantize="fp8-channel", device=device, dtype="float16", fuse=on) for on in (True, False))
    fused, unfused = (model.generate(**inputs.to(device), max_new_tokens=24, do_sample=False) for model in models)
    assert tokenizer.decode(fused[0]) == tokenizer.decode(unfused[0])


def test_a_graph_leaves_the_greedy_text_as_it_is(folder, device, monkeypatch):
    need_torch(device)
    monkeypatch.setattr("bitmill.hf.generation.method.DEVICE_TYPES", ("cpu", "cuda"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, padding_side="left")
    # Neither answer has two tokens so nearly level that float16's rounding could choose between them.
    questions = "List the days of the week in order.", "What is the capital of France?"
    chats = [[{"role": "user", "content": each}] for each in questions]
    inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
    model = load(folder, quantize="int8-g32", device=device, dtype="float32" if device == "cpu" else "float16")
    options = {**inputs.to(device), "max_new_tokens": 24, "do_sample": False}
    tokens = model.generate(**options)
    assert model.bitmill_fallback is None
    assert torch.equal(tokens, model.generate(**options, disable_compile=True))


def test_the_example_generates_text(folder, tmp_path):
    done = run_program("examples/python/generate.py", folder, "--tokens", "8", folder=tmp_path)
    assert "Paris" in done.stdout
    assert "bitmill runs 210 layers as nvfp4" in done.stderr
