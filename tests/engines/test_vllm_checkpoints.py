"""Every family of checkpoint, and every family of model, gives transformers' tokens in vLLM."""

import pytest
import torch

from checkpoints import FORMATS
from reference import assert_near, distances, prompts, reference_logits
from vllm_support import HAS_GPU, needs_gpu, start


@pytest.mark.parametrize("family", FORMATS)
def test_a_tiny_mixture_of_experts(make, family):
    folder, twin = make("qwen3_moe", family)
    with start(folder) as engine:
        assert "4 linear layers in" in engine.log
        assert "2 blocks of experts in" in engine.log
        assert FORMATS[family] in engine.log
        assert "2 routers, the norms and residuals of 2 layers" in engine.log
        engine.check(twin)
        if HAS_GPU:  # with enough tokens for the prefill kernels, and for 8-bit activations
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
    folder, twin = make(kind, family)
    with start(folder, "bfloat16" if kind in ("gemma3", "gpt_oss") else None) as engine:
        assert fused in engine.log
        engine.check(twin)


@needs_gpu
@pytest.mark.parametrize(
    ("kind", "family"),
    [
        *(("qwen3_moe", each) for each in ("gptq", "awq", "compressed-int4", "compressed-fp8", "fp8-block")),
        ("qwen3_moe", "modelopt-nvfp4-one-scale"),
        ("llama", "modelopt-fp8"),
        ("gpt_oss", "mxfp4"),
    ],
)
def test_logits_are_those_of_vllms_own_kernels(make, monkeypatch, kind, family):
    folder, twin = make(kind, family)
    asked = prompts(folder, count=8)
    with start(folder) as engine:
        tokens, ours = engine.generate(asked)
    monkeypatch.setenv("BITMILL_SKIP", ".")
    with start(folder) as engine:
        assert "runs no layer" in engine.log
        # Each position is asked for alone, since the two may choose differently among near equals.
        prefixes = [
            [*prompt, *new[:count]] for count in range(ours.shape[1]) for prompt, new in zip(asked, tokens, strict=True)
        ]
        theirs = [engine.generate(prefixes[first : first + 8])[1][:, 0] for first in range(0, len(prefixes), 8)]
    theirs = torch.stack(theirs, 1)
    assert_near(ours, theirs, "fp8" if "fp8" in family else "bfloat16")
    reference = reference_logits(twin, asked, tokens)
    assert distances(ours, reference).median() <= 1.25 * distances(theirs, reference).median()
