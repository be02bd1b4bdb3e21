"""Every family of checkpoint, and every family of model, gives transformers' tokens in SGLang."""

import pytest
from sglang_support import HAS_GPU, start

FORMATS = {
    "gptq": "int4-g",
    "gptq-zeros": "-zeros",
    "gptq-act-order": "int4-g",
    "gptq-int8-channel": "int8-channel",
    "awq": "-zeros",
    "compressed-int4": "int4-g",
    "compressed-int8-zeros": "int8-g",
    "compressed-fp8": "fp8-channel",
    "compressed-nvfp4": "nvfp4",
    "compressed-mxfp4": "mxfp4",
    "modelopt-fp8": "fp8-channel",
    "modelopt-nvfp4": "nvfp4",
    "fp8-tensor": "fp8-channel",
    "fp8-block": "fp8-block",
}


@pytest.mark.parametrize("family", FORMATS)
def test_a_tiny_mixture_of_experts(make, family):
    folder, twin = make("qwen3_moe", family)
    with start(folder) as engine:
        assert "4 linear layers in" in engine.log
        assert "2 blocks of experts in" in engine.log
        assert FORMATS[family] in engine.log
        assert "2 routers, 2 layers' norms and residuals" in engine.log
        engine.check(twin)
        if HAS_GPU:  # with enough tokens for the prefill kernels and for FP8 activations, and a padded graph
            engine.check(twin, "fp8" if "fp8" in family else None, count=3, length=200)


@pytest.mark.parametrize(
    "family", ["gptq-act-order", "awq", "compressed-int4", "modelopt-nvfp4", "fp8-block", "compressed-mxfp4"]
)
def test_a_real_model(make, family):
    folder, twin = make("real", family)
    with start(folder) as engine:
        assert "30 gates, 30 layers' norms and residuals" in engine.log
        engine.check(twin)


@pytest.mark.parametrize(
    ("kind", "family", "fused"),
    [
        ("llama", "fp8-block", "2 gates, 2 layers'"),
        ("mistral", "awq", "2 gates, 2 layers'"),
        ("qwen2", "gptq", "2 gates, 2 layers'"),
        ("qwen3", "fp8-block", "2 gates, 2 layers'"),
        ("gemma3", "compressed-int4", "2 gates."),
        ("mixtral", "compressed-int4", "2 routers, 2 layers'"),
        ("qwen2_moe", "compressed-int4", "2 gates."),
        ("gpt_oss", "mxfp4", "2 routers, 2 layers'"),
        ("olmo2", "compressed-int4", "No more is fused"),
    ],
)
def test_each_family_of_model(make, kind, family, fused):
    folder, twin = make(kind, family, head_dim=64)  # some of SGLang's models work it out from the width
    with start(folder, "bfloat16" if kind in ("gemma3", "gpt_oss") else None) as engine:
        assert fused in engine.log
        engine.check(twin)
