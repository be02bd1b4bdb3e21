"""Checkpoints of each family, rounded here without bitmill, each beside a dense twin with the very same values."""

import json
import re
import shutil
import zlib
from functools import partial

import torch
import transformers
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file

REAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VOCABULARY = 512
# The engines' own kernels take these sizes too.
_TEXT = {
    "vocab_size": VOCABULARY,
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 128,
    "max_position_embeddings": 2048,
    "tie_word_embeddings": False,
}
_ROUTED = {"num_experts": 8, "num_experts_per_tok": 2, "moe_intermediate_size": 256}
_MODELS = {
    "llama": ("LlamaForCausalLM", {}),
    "mistral": ("MistralForCausalLM", {"sliding_window": None}),
    "qwen2": ("Qwen2ForCausalLM", {"tie_word_embeddings": True}),
    "qwen3": ("Qwen3ForCausalLM", {}),
    "gemma3": ("Gemma3ForCausalLM", {"query_pre_attn_scalar": 128, "tie_word_embeddings": True}),
    "olmo2": ("Olmo2ForCausalLM", {}),
    "mixtral": ("MixtralForCausalLM", {"num_local_experts": 4, "num_experts_per_tok": 2}),
    "qwen2_moe": ("Qwen2MoeForCausalLM", _ROUTED | {"shared_expert_intermediate_size": 256}),
    "qwen3_moe": ("Qwen3MoeForCausalLM", _ROUTED | {"norm_topk_prob": True}),
    "gpt_oss": (
        "GptOssForCausalLM",
        {"num_local_experts": 4, "num_experts_per_tok": 2, "intermediate_size": 160, "head_dim": 64}
        | {"max_position_embeddings": 131072, "swiglu_limit": 7.0},
    ),
}
# Each family of checkpoint, with a part of its format's name.
FORMATS = {
    "gptq": "int4-g",
    "gptq-zeros": "-zeros",
    "gptq-act-order": "int4-g",
    "gptq-int8-channel": "int8-channel",
    "awq": "-zeros",
    "compressed-int4": "int4-g",
    "compressed-int8-zeros": "int8-g",
    "compressed-fp8": "fp8-channel",
    "compressed-w8a8-int8": "int8-channel",
    "compressed-w4a8-fp8": "int4-g",
    "compressed-nvfp4": "nvfp4",
    "compressed-mxfp4": "mxfp4",
    "modelopt-fp8": "fp8-channel",
    "modelopt-nvfp4": "nvfp4",
    "fp8-tensor": "fp8-channel",
    "fp8-block": "fp8-block",
}
PROJECTIONS = r"(_proj|\.w[123])\.weight$"
_DENSE_LAYERS = ["lm_head", "re:.*gate$"]
_E2M1 = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6])
_E4M3 = torch.float8_e4m3fn


def dense_model(folder, kind, **fields):
    if kind == "real":
        source = snapshot_download(REAL_MODEL, allow_patterns=["*.json", "*.safetensors"])
        return shutil.copytree(source, folder, copy_function=shutil.copyfile)
    name, own = _MODELS[kind]
    model_class = getattr(transformers, name)
    torch.manual_seed(0)
    model = model_class(model_class.config_class(**_TEXT | own | fields))
    with torch.no_grad():  # with the usual small values and zero biases, mistakes would hardly show
        for key, parameter in model.named_parameters():
            if key.endswith("layernorm.weight"):
                parameter.mul_(torch.linspace(0.5, 1.5, len(parameter)).roll(len(key)))
            elif not key.endswith("norm.weight"):
                parameter.normal_(std=0.5 if "embed" in key and not model.config.tie_word_embeddings else 0.05)
            if count := own.get("num_experts") or own.get("num_local_experts"):
                _settle_routing(key, parameter, count, transposed=kind == "gpt_oss")
    model.bfloat16().save_pretrained(folder)
    return folder


def _settle_routing(key, parameter, count, transposed):
    """Routers read only the first columns, which only embeddings write, so no rounding can change a token's experts."""
    if "embed" in key:
        parameter[:, :count] = torch.rand(len(parameter), count).argsort() / 2
    elif key.endswith("layernorm.weight"):
        parameter[:count] = 1
    elif re.search(r"\.(gate|router)\.weight", key):
        parameter.copy_(2 * torch.eye(*parameter.shape)[torch.randperm(count)])
    elif "o_proj" in key or "down_proj" in key:
        is_last = key.endswith("bias") or (transposed and parameter.ndim == 3)
        parameter.narrow(-1 if is_last else -2, 0, count).div_(100)


def _words(fields, bits):
    """Packs along the last axis, lowest field first."""
    shifts = torch.arange(0, 32, bits)
    return (fields.long().unflatten(-1, (-1, len(shifts))) << shifts).sum(-1).to(torch.int32)


def _integers(key, weight, bits, group, symmetric, shuffled, dtype):
    """Codes [N, K], zero points and scales [N, B], each input's group, and the values."""
    k, middle = weight.shape[1], 1 << bits - 1
    group = k if group < 0 else group
    # Layers with the same input share their order.
    seed = zlib.crc32(re.sub(r"\.([qkv]|gate|up)_proj|\.w[13]", "", key).encode())
    order = torch.randperm(k, generator=torch.Generator().manual_seed(seed)) if shuffled else torch.arange(k)
    groups, g_idx = weight[:, order].unflatten(1, (-1, group)), order.argsort() // group
    low, high = groups.amin(-1).clamp(max=0), groups.amax(-1).clamp(min=0)
    scales = (torch.maximum(-low, high) / (middle - 1) if symmetric else (high - low) / (2 * middle - 2)).to(dtype)
    scales = scales.clamp(min=1e-4)
    zeros = torch.full_like(low, middle) if symmetric else (1 - low / scales).round()  # GPTQ v1 cannot store 0
    codes = (weight / scales[:, g_idx] + zeros[:, g_idx]).round().clamp(0, 2 * middle - 1)
    return codes, zeros, scales, g_idx.int(), (codes - zeros[:, g_idx]) * scales[:, g_idx]


def _gptq(group, bits=4, symmetric=True, shuffled=False):
    def write(key, weight):
        codes, zeros, scales, g_idx, values = _integers(key, weight, bits, group, symmetric, shuffled, torch.float16)
        parts = {"qweight": _words(codes, bits).t(), "qzeros": _words(zeros.t() - 1, bits), "scales": scales.t()}
        return parts | {"g_idx": g_idx}, values

    return write, {"quant_method": "gptq", "bits": bits, "group_size": group, "sym": symmetric, "desc_act": shuffled}


def _awq(group):
    def pack(fields):
        return _words(fields.t().unflatten(1, (-1, 8))[..., [0, 2, 4, 6, 1, 3, 5, 7]].flatten(1), 4)

    def write(key, weight):
        codes, zeros, scales, _, values = _integers(key, weight, 4, group, False, False, torch.float16)
        return {"qweight": pack(codes), "qzeros": pack(zeros), "scales": scales.t()}, values

    return write, {"quant_method": "awq", "bits": 4, "group_size": group, "zero_point": True, "version": "gemm"}


def _compressed(format, weights, inputs=None):
    group = {"targets": ["Linear"], "weights": {"symmetric": True} | weights, "input_activations": inputs}
    settings = {"quant_method": "compressed-tensors", "format": format, "quantization_status": "compressed"}
    return settings | {"config_groups": {"group_0": group}, "ignore": _DENSE_LAYERS}


def _compressed_integers(group, bits=4, symmetric=True, inputs=None):
    def write(key, weight):
        codes, zeros, scales, _, values = _integers(key, weight, bits, group, symmetric, False, torch.bfloat16)
        parts = {
            "weight_packed": _words(codes, bits),
            "weight_scale": scales,
            "weight_shape": torch.tensor(codes.shape),
        }
        return parts | ({} if symmetric else {"weight_zero_point": _words(zeros.t(), bits).t()}), values

    grouping = {"strategy": "group", "group_size": group} if group > 0 else {"strategy": "channel"}
    return write, _compressed(
        "pack-quantized", {"type": "int", "num_bits": bits, "symmetric": symmetric} | grouping, inputs
    )


def _signed_bytes(key, weight):
    codes, _, scales, _, values = _integers(key, weight, 8, -1, True, False, torch.bfloat16)
    return {"weight": (codes.int() - 128).to(torch.int8), "weight_scale": scales}, values


def _fp8(block, suffix, extra, _, weight):
    """`block` has None for all rows or all columns."""
    n, k = weight.shape
    rows, cols = block[0] or n, block[1] or k
    padded = torch.nn.functional.pad(weight.abs(), (0, -k % cols, 0, -n % rows))
    scales = padded.unflatten(1, (-1, cols)).unflatten(0, (-1, rows)).amax((1, 3)) / 448
    spread = scales[torch.arange(n) // rows][:, torch.arange(k) // cols]
    codes = (weight / spread).clamp(-448, 448).to(_E4M3)
    return {"weight": codes, suffix: scales if block[0] else scales.reshape(())} | extra, codes.float() * spread


def _fp4(weight, spread):
    """Pairs of codes, and their values."""
    sizes = torch.bucketize((weight / spread).abs(), (_E2M1[1:] + _E2M1[:-1]) / 2)
    codes = (sizes + 8 * (weight < 0)).to(torch.uint8)
    return codes[..., ::2] | codes[..., 1::2] << 4, _E2M1[sizes] * weight.sign() * spread


def _nvfp4(divides, key, weight):
    """Each weight has a global scale of its own, unless an engine's own kernels are to read it."""
    factor = (weight.abs().max() / (6 * 448)) if divides is not None else torch.tensor(2.0**-13)
    scales = (weight.abs().unflatten(1, (-1, 16)).amax(-1) / 6 / factor).clamp(2**-9, 448).to(_E4M3)
    pairs, values = _fp4(weight, scales.float().repeat_interleave(16, 1) * factor)
    if divides:
        return {"weight_packed": pairs, "weight_scale": scales, "weight_global_scale": 1 / factor[None]}, values
    return {
        "weight": pairs,
        "weight_scale": scales,
        "weight_scale_2": factor,
        "input_scale": torch.tensor(0.01),
    }, values


def _mxfp4(weight):
    exponents = (weight.abs().unflatten(-1, (-1, 32)).amax(-1) / 6).log2().ceil().clamp(min=-100)
    pairs, values = _fp4(weight, exponents.exp2().repeat_interleave(32, -1))
    return pairs, (exponents + 127).to(torch.uint8), values


def _compressed_mxfp4(_, weight):
    pairs, scales, values = _mxfp4(weight)
    return {"weight_packed": pairs, "weight_scale": scales}, values


def _gpt_oss(_, stack):
    pairs, scales, values = _mxfp4(stack.mT)
    return {"blocks": pairs.unflatten(-1, (-1, 16)), "scales": scales}, values.mT


def _families(group):
    floats = {"type": "float", "num_bits": 8}
    tokens = floats | {"strategy": "token", "dynamic": True, "symmetric": True}
    static = {"input_scale": torch.tensor(0.05)}
    modelopt = {"quant_method": "modelopt", "ignore": ["lm_head", "*.gate"]}
    fp8 = {"quant_method": "fp8", "ignored_layers": ["lm_head", *(f"model.layers.{i}.mlp.gate" for i in range(2))]}
    fp4 = {"type": "float", "num_bits": 4}
    nvfp4 = modelopt | {"quant_algo": "NVFP4", "group_size": 16}
    return {
        "gptq": _gptq(group),
        "gptq-zeros": _gptq(group, symmetric=False),
        "gptq-act-order": _gptq(group, shuffled=True),
        "gptq-int8-channel": _gptq(-1, 8),
        "awq": _awq(group),
        "compressed-int4": _compressed_integers(group),
        "compressed-int8-zeros": _compressed_integers(group, 8, symmetric=False),
        "compressed-fp8": (
            partial(_fp8, (1, None), "weight_scale", {}),
            _compressed("float-quantized", floats | {"strategy": "channel"}, tokens),
        ),
        "compressed-w8a8-int8": (
            _signed_bytes,
            _compressed(
                "int-quantized", {"type": "int", "num_bits": 8, "strategy": "channel"}, tokens | {"type": "int"}
            ),
        ),
        "compressed-w4a8-fp8": _compressed_integers(group, inputs=tokens),
        "compressed-nvfp4": (
            partial(_nvfp4, True),
            _compressed("nvfp4-pack-quantized", fp4 | {"strategy": "tensor_group", "group_size": 16}),
        ),
        "compressed-mxfp4": (
            _compressed_mxfp4,
            _compressed("mxfp4-pack-quantized", fp4 | {"strategy": "group", "group_size": 32}),
        ),
        "modelopt-fp8": (partial(_fp8, (None, None), "weight_scale", static), modelopt | {"quant_algo": "FP8"}),
        "modelopt-nvfp4": (partial(_nvfp4, False), nvfp4),
        "modelopt-nvfp4-one-scale": (partial(_nvfp4, None), nvfp4),
        "fp8-tensor": (partial(_fp8, (None, None), "weight_scale", static), fp8 | {"activation_scheme": "static"}),
        "fp8-block": (
            partial(_fp8, (128, 128), "weight_scale_inv", {}),
            fp8 | {"activation_scheme": "dynamic", "weight_block_size": [128, 128]},
        ),
        "mxfp4": (_gpt_oss, {"quant_method": "mxfp4"}),
    }


def save_with(source, folder, tensors, **fields):
    """A copy of a model with other tensors, and more fields in its configuration."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    copies = {key: each.contiguous().clone() for key, each in tensors.items()}
    save_file(copies, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(json.loads((source / "config.json").read_text()) | fields))
    return folder


def quantized_model(dense, family, group=128, edit=lambda key, weight: weight):
    """The checkpoint and its twin, beside `dense`. `edit` may change each tensor first."""
    write, settings = _families(group)[family]
    pattern, joint = (r"experts\.\w+_proj$", "_") if family == "mxfp4" else (PROJECTIONS, ".")
    stored, twin = {}, {}
    for key, tensor in load_file(dense / "model.safetensors").items():
        twin[key] = tensor = edit(key, tensor)
        if re.search(pattern, key):
            parts, twin[key] = write(key, tensor.float())
            stored |= {f"{key.removesuffix('.weight')}{joint}{suffix}": each for suffix, each in parts.items()}
        else:
            stored[key] = tensor
    name = f"{dense.name}-{family}"
    return (
        save_with(dense, dense.with_name(name), stored, quantization_config=settings),
        save_with(dense, dense.with_name(f"{name}-twin"), twin),
    )


def lora_adapter(path, twin):
    """Writes a random one, and gives the twin's tensors with it merged in."""
    adapter, merged = {}, load_file(twin / "model.safetensors")
    for key in [key for key in merged if re.search(PROJECTIONS, key)]:
        n, k = merged[key].shape
        a, b = (0.1 * torch.randn(shape).bfloat16() for shape in ((8, k), (n, 8)))
        name = f"base_model.model.{key.removesuffix('.weight')}"
        adapter |= {f"{name}.lora_A.weight": a, f"{name}.lora_B.weight": b}
        merged[key] = merged[key] + b.float() @ a.float()
    path.mkdir()
    save_file(adapter, path / "adapter_model.safetensors")
    targets = [f"{each}_proj" for each in ("q", "k", "v", "o", "gate", "up", "down")]
    settings = {"peft_type": "LORA", "r": 8, "lora_alpha": 8, "target_modules": targets}
    (path / "adapter_config.json").write_text(json.dumps(settings))
    return merged
