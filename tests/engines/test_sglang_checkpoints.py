"""Every family of checkpoint, and every family of model, gives transformers' tokens in SGLang."""

import json

import pytest
from safetensors.torch import load_file

import checkpoints
from checkpoints import FORMATS, dense_model, save_with
from sglang_support import HAS_GPU, start


@pytest.mark.parametrize("family", FORMATS)
def test_a_tiny_mixture_of_experts(make, family):
    folder, twin = make("qwen3_moe", family)
    with start(folder) as engine:
        assert "4 linear layers in" in engine.log
        assert "2 blocks of experts in" in engine.log
        assert FORMATS[family] in engine.log
        assert "SGLang runs" not in engine.log
        assert "2 routers, the norms and residuals of 2 layers" in engine.log
        engine.check(twin)
        if HAS_GPU:  # with enough tokens for the prefill kernels and for 8-bit activations, and a padded graph
            engine.check(twin, "fp8" if "fp8" in family or "a8" in family else None, count=3, length=200)


@pytest.mark.parametrize(
    "family", ["gptq-act-order", "awq", "compressed-int4", "modelopt-nvfp4", "fp8-block", "compressed-mxfp4"]
)
def test_a_real_model(make, family):
    folder, twin = make("real", family)
    with start(folder) as engine:
        assert "30 gates, the norms and residuals of 30 layers" in engine.log
        engine.check(twin)


@pytest.mark.parametrize(
    ("kind", "family", "fused"),
    [
        ("llama", "fp8-block", "2 gates, the norms and residuals of 2 layers"),
        ("mistral", "awq", "2 gates, the norms and residuals of 2 layers"),
        ("qwen2", "gptq", "2 gates, the norms and residuals of 2 layers"),
        ("qwen3", "fp8-block", "2 gates, the norms and residuals of 2 layers"),
        ("gemma3", "compressed-int4", "2 gates."),
        ("mixtral", "compressed-int4", "2 routers, the norms and residuals of 2 layers"),
        ("qwen2_moe", "compressed-int4", "2 gates."),
        ("gpt_oss", "mxfp4", "2 routers, the norms and residuals of 2 layers"),
        ("olmo2", "compressed-int4", "No more is fused"),
    ],
)
def test_each_family_of_model(make, kind, family, fused):
    folder, twin = make(kind, family, head_dim=64)  # some of SGLang's models work it out from the width
    with start(folder, "bfloat16" if kind in ("gemma3", "gpt_oss") else None) as engine:
        assert fused in engine.log
        engine.check(twin)


def test_experts_with_a_scaling_factor_beside_shared_ones(tmp_path, monkeypatch):
    """SGLang expects the method to apply that factor on a GPU, and applies it itself on a CPU."""
    fields = {
        "n_routed_experts": 4,
        "num_experts_per_tok": 4,
        "moe_intermediate_size": 256,
        "routed_scaling_factor": 2.5,
    }
    monkeypatch.setitem(checkpoints._MODELS, "glm4_moe", ("Glm4MoeForCausalLM", fields))
    monkeypatch.setenv("BITMILL_QUANTIZE", "bf16")
    folder = dense_model(tmp_path / "dense", "glm4_moe")
    with start(folder, "bfloat16", disable_shared_experts_fusion=True) as engine:
        assert "1 block of experts" in engine.log
        assert "shared_experts.down_proj (SGLang chooses" in engine.log
        engine.check(folder)


def _settings(folder):
    return json.loads((folder / "config.json").read_text())["quantization_config"]


def _mixed(first, second, pattern):
    """The tensors of one checkpoint, but for the layers with `pattern` in their names."""
    one, other = (load_file(each / "model.safetensors") for each in (first, second))
    return {k: v for k, v in one.items() if pattern not in k} | {k: v for k, v in other.items() if pattern in k}


def test_gptq_with_a_dense_layer_and_a_quantized_head(make, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "PROJECTIONS", r"(_proj|lm_head)\.weight$")
    folder, twin = make("llama", "gptq")
    settings = _settings(folder) | {"lm_head": True, "dynamic": {r"-:.*layers\.1\.mlp\..*": {}}}
    mixed = save_with(folder, tmp_path / "mixed", _mixed(folder, twin, "layers.1.mlp"), quantization_config=settings)
    with start(mixed) as engine:
        assert "7 linear layers in int4-g128" in engine.log
        engine.check(twin)


def test_modelopt_with_mixed_precision_in_a_file_of_its_own(tmp_path):
    dense = dense_model(tmp_path / "dense", "qwen3_moe")
    fp8, fp4 = (checkpoints.quantized_model(dense, f"modelopt-{each}") for each in ("fp8", "nvfp4"))
    folder, twin = (
        save_with(dense, tmp_path / name, _mixed(*pair, ".mlp."))
        for name, *pair in zip(("mixed", "twin"), fp8, fp4, strict=True)
    )
    layers = {
        key.removesuffix(".weight"): {"quant_algo": "NVFP4", "group_size": 16}
        if ".mlp." in key
        else {"quant_algo": "FP8"}
        for key in load_file(dense / "model.safetensors")
        if key.endswith("_proj.weight")
    }
    settings = {"quant_algo": "MIXED_PRECISION", "kv_cache_quant_algo": None, "quantized_layers": layers}
    (folder / "hf_quant_config.json").write_text(
        json.dumps({"producer": {"name": "modelopt"}, "quantization": settings})
    )
    with start(folder) as engine:
        assert "4 linear layers in fp8-channel" in engine.log
        assert "2 blocks of experts in nvfp4" in engine.log
        engine.check(twin)


def test_modelopt_with_its_settings_in_a_file_of_their_own(make, tmp_path):
    folder, twin = make("qwen3", "modelopt-nvfp4")
    apart = save_with(twin, tmp_path / "apart", load_file(folder / "model.safetensors"))
    settings = {"quant_algo": "NVFP4", "kv_cache_quant_algo": None, "group_size": 16, "exclude_modules": ["lm_head"]}
    (apart / "hf_quant_config.json").write_text(
        json.dumps({"producer": {"name": "modelopt"}, "quantization": settings})
    )
    with start(apart) as engine:
        assert "8 linear layers in nvfp4" in engine.log
        engine.check(twin)
