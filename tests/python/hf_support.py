"""Tiny generated models, each as a quantized checkpoint and as a dense twin with the very same values.

Importing this skips the importing test module if there is no transformers.
"""

import json
import re
import shutil

import numpy as np
import pytest

import bitmill

torch = pytest.importorskip("torch", reason="no torch")
transformers = pytest.importorskip("transformers", minversion="5.17", reason="no transformers")

from safetensors.torch import load_file, save_file  # noqa: E402

from bitmill.hf import from_pretrained  # noqa: E402
from rounding_support import distance, rounding_bound  # noqa: E402

transformers.utils.logging.disable_progress_bar()

VOCABULARY = 96
_TEXT = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 160,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
_ROUTED = {"num_experts_per_tok": 2, "head_dim": 16}
MODELS = {
    "llama": ("LlamaForCausalLM", _TEXT),
    "mistral": ("MistralForCausalLM", _TEXT),
    "qwen3": ("Qwen3ForCausalLM", _TEXT),
    "qwen2": ("Qwen2ForCausalLM", _TEXT | {"tie_word_embeddings": True}),
    "gpt2": (
        "GPT2LMHeadModel",
        {"vocab_size": VOCABULARY, "n_embd": 64, "n_layer": 2, "n_head": 4, "bos_token_id": 1, "eos_token_id": 2},
    ),
    "t5": (
        "T5ForConditionalGeneration",
        {"vocab_size": VOCABULARY, "d_model": 64, "d_ff": 96, "num_layers": 1, "decoder_start_token_id": 0},
    ),
    "mamba": ("MambaForCausalLM", {"vocab_size": VOCABULARY, "hidden_size": 64, "num_hidden_layers": 1}),
    "mixtral": ("MixtralForCausalLM", _TEXT | _ROUTED | {"num_local_experts": 4}),
    "qwen2_moe": (
        "Qwen2MoeForCausalLM",
        _TEXT | _ROUTED | {"num_experts": 4, "moe_intermediate_size": 32, "shared_expert_intermediate_size": 96},
    ),
    # Its experts' down_proj is square, so that a lost transposition cannot show in a shape.
    "gpt_oss": ("GptOssForCausalLM", _TEXT | _ROUTED | {"num_local_experts": 4, "intermediate_size": 64}),
    "llama4": ("Llama4ForCausalLM", _TEXT | _ROUTED | {"num_local_experts": 4, "intermediate_size_mlp": 96}),
}
PROJECTIONS = r"(_proj|\.w[123])\.weight$"
STACKS = r"experts\.\w+_proj$"
JOINED = r"\b[qkv]_proj\b", r"\b(query|key|value)\b", r"\b(gate|up)_proj(?=\.weight)", r"\bw[13]\b"
_E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])


def dense_checkpoint(folder, kind, *, original=True, seed=0, **fields):
    """`original` stores experts one by one where the model's own checkpoints do."""
    name, defaults = MODELS[kind]
    model_class = getattr(transformers, name)
    torch.manual_seed(seed)
    model = model_class(model_class.config_class(**defaults | fields))
    with torch.no_grad():  # with the usual small values and zero biases, mistakes would hardly show
        for key, parameter in model.named_parameters():
            if parameter.ndim > 1 or key.endswith("bias"):
                parameter.normal_(std=0.12)
            elif key.endswith("layernorm.weight"):
                parameter.copy_(torch.linspace(0.5, 1.5, len(parameter)).roll(len(key)))
    model.save_pretrained(folder, save_original_format=original)
    return folder


def edit_config(folder, **fields):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))


def edit_tensors(folder, edit):
    tensors = {key: each.clone() for key, each in load_file(folder / "model.safetensors").items()}
    edit(tensors)
    save_file({key: each.contiguous() for key, each in tensors.items()}, folder / "model.safetensors", {"format": "pt"})


def rewrite(dense, pattern, write, quantization):
    """The quantized checkpoint and its twin. `write` takes a name and a tensor, and returns the parts and values."""
    quantized, twin = (shutil.copytree(dense, dense.with_name(f"{dense.name}-{end}")) for end in ("quantized", "twin"))
    chosen = {key: each for key, each in load_file(dense / "model.safetensors").items() if re.search(pattern, key)}
    assert chosen
    written = {key: write(key, each) for key, each in chosen.items()}

    def replace(tensors):
        for key, (parts, _) in written.items():
            del tensors[key]
            tensors.update(parts)

    edit_tensors(quantized, replace)
    edit_tensors(twin, lambda tensors: tensors.update({key: values for key, (_, values) in written.items()}))
    if quantization is not None:
        edit_config(quantized, quantization_config=quantization)
    return quantized, twin


def _parts(key, **parts):
    return {f"{key.removesuffix('.weight')}.{suffix}": each for suffix, each in parts.items()}


def fp8_blocks(dense, pattern=PROJECTIONS):
    def write(key, weight):
        n, k = weight.shape
        scales = (1 + torch.rand(-(-n // 128), -(-k // 128))) / 400
        spread = scales.repeat_interleave(128, 0).repeat_interleave(128, 1)[:n, :k]
        codes = (weight / spread).to(torch.float8_e4m3fn)
        return _parts(key, weight=codes, weight_scale_inv=scales), codes.float() * spread

    settings = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [128, 128]}
    return rewrite(dense, pattern, write, settings)


def fp8_static(dense, pattern=PROJECTIONS):
    def write(key, weight):
        scale = weight.abs().max() / 448
        codes = (weight / scale).to(torch.float8_e4m3fn)
        return _parts(key, weight=codes, weight_scale=scale, input_scale=torch.tensor(0.03)), codes.float() * scale

    return rewrite(dense, pattern, write, {"quant_method": "fp8", "activation_scheme": "static"})


def fp8_stacks(dense, pattern=STACKS):
    def write(key, stack):
        scales = stack.abs().amax((1, 2), keepdim=True) / 448
        codes = (stack / scales).to(torch.float8_e4m3fn)
        scale_key = f"{key}_scale" if key.endswith(".weight") else f"{key}_weight_scale"
        return {key: codes, scale_key: scales.flatten()}, codes.float() * scales

    return rewrite(dense, pattern, write, {"quant_method": "fp8", "activation_scheme": "dynamic"})


def gptq_act_order(dense, pattern=PROJECTIONS, transposed=False):
    """`transposed` is for Conv1D, whose dense weight is [K, N]."""

    def write(key, weight):
        by_input = weight if transposed else weight.t()
        k, n = by_input.shape
        g_idx, scales = (torch.randperm(k) // 32).int(), (0.04 + 0.02 * torch.rand(k // 32, n)).half()
        codes = (by_input / scales[g_idx]).round().clamp(-8, 7).long() + 8
        words = (codes.view(k // 8, 8, n) << 4 * torch.arange(8)[:, None]).sum(1).to(torch.int32)
        zeros = torch.full((k // 32, n // 8), 0x77777777, dtype=torch.int32)
        values = (codes - 8) * scales[g_idx].float()
        return _parts(
            key, qweight=words, qzeros=zeros, scales=scales, g_idx=g_idx
        ), values if transposed else values.t()

    settings = {"quant_method": "gptq", "bits": 4, "group_size": 32, "sym": True, "desc_act": True, "lm_head": True}
    return rewrite(dense, pattern, write, settings)


def random_fp4(shape):
    """Bytes, and their values with two columns for each."""
    pairs = torch.randint(0, 256, shape, dtype=torch.uint8)
    return pairs, _E2M1[torch.stack((pairs & 15, pairs >> 4), -1).flatten(-2).long()]


def modelopt_nvfp4(dense, pattern=PROJECTIONS):
    def write(key, weight):
        n, k = weight.shape
        (pairs, values), factor = random_fp4((n, k // 2)), (1 + torch.rand(())) / 100
        scales = (2 + torch.rand(n, k // 16)).to(torch.float8_e4m3fn)
        parts = _parts(key, weight=pairs, weight_scale=scales, weight_scale_2=factor, input_scale=torch.tensor(0.01))
        return parts, values * scales.float().repeat_interleave(16, 1) * factor

    return rewrite(dense, pattern, write, {"quant_method": "modelopt", "quant_algo": "NVFP4", "group_size": 16})


def gpt_oss_mxfp4(dense):
    def write(key, stack):
        count, k, n = stack.shape
        blocks, values = random_fp4((count, n, k // 32, 16))
        scales = torch.randint(121, 124, (count, n, k // 32), dtype=torch.uint8)
        values = (values * 2.0 ** (scales[..., None] - 127.0)).flatten(-2).transpose(1, 2)
        return {f"{key}_blocks": blocks, f"{key}_scales": scales}, values

    return rewrite(dense, STACKS, write, {"quant_method": "mxfp4"})


def rounded_twin(dense, format, pattern=PROJECTIONS, transposed=None):
    """What quantizing should give. Tensors that match `transposed` are [K, N], or stacks of those."""

    stored = load_file(dense / "model.safetensors")

    def rounded(key, matrix):
        """In NVFP4, the layers that engines join share the global scale that suits the largest of them."""
        group = next((each for each in JOINED if format == "nvfp4" and re.search(each, key)), None)
        keys = [each for each in stored if group and re.sub(group, "", each) == re.sub(group, "", key)]
        others = [stored[each] for each in keys if re.search(pattern, each)]
        return bitmill.quantize(torch.cat([matrix, *others]), format).dequantize()[: len(matrix)]

    def write(key, weight):
        turned = transposed is not None and re.search(transposed, key)
        matrices = (weight.transpose(-1, -2) if turned else weight).reshape(
            -1, *weight.shape[-2:][:: -1 if turned else 1]
        )
        values = torch.stack([rounded(key, each) for each in matrices])
        return {}, (values.transpose(-1, -2) if turned else values).reshape(weight.shape)

    return rewrite(dense, pattern, write, None)[1]


def load(folder, **options):
    return from_pretrained(folder, verbose=False, **options)


def tokens(device="cpu", length=9):
    return torch.from_numpy(np.random.default_rng(0).integers(3, VOCABULARY, (2, length))).to(device)


@torch.no_grad()
def logits(model):
    ids = tokens(model.device)
    return model(ids, **({"decoder_input_ids": ids} if model.config.is_encoder_decoder else {})).logits.float().cpu()


def logits_bound(reference, *dtypes):
    """For computations of its logits in these types; by default, two in float32."""
    return rounding_bound(lambda: logits(reference), *dtypes or (torch.float32, torch.float32))


def assert_agree(model, reference):
    """In float32 on the CPU, the two differ only by their roundings."""
    assert distance(logits(model), logits(reference)) <= logits_bound(reference)


def assert_differ(values, reference):
    """By more than even float16's roundings could explain."""
    assert distance(values, logits(reference)) > logits_bound(reference, torch.float16)


def assert_same_model(model, twin):
    reference = type(model).from_pretrained(twin, dtype=torch.float32)
    assert_agree(model, reference)
    options = {"max_new_tokens": 5, "do_sample": False, "attention_mask": torch.ones_like(tokens())}
    assert torch.equal(model.generate(tokens(), **options), reference.generate(tokens(), **options))
