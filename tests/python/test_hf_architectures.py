"""A sample of the architectures, each with something that the others lack. tests/architectures/run checks them all."""

import pytest

from architecture_support import check
from hf_support import transformers
from tiny_models import architectures

# With how many of its experts' layers run on bitmill.
SAMPLE = {
    "deepseek_v4": 48,  # names of its own, and a grouped linear layer
    "ergo": 16,  # a norm after each expert, and transposed stacks with no gate
    "falcon": 0,  # a class of linear layer of its own
    "granitemoe": 32,  # stacks that are stored as linear layers
    "inkling2_text": 32,  # interleaved stacks
    "muse_spark": 32,  # the same norm after gated experts, in a model with towers
    "step3p7": 24,  # a stack for the gate, and another for the up projection
    "opt": 0,  # biases, and a tied head
}


@pytest.mark.parametrize(("kind", "count"), SAMPLE.items())
def test_an_architecture_matches_transformers(kind, count, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)  # importing some models looks for kernels
    if kind not in architectures() + architectures(multimodal=True):
        pytest.skip(f"transformers {transformers.__version__} has no {kind}")
    outcomes = check(kind, tmp_path)
    assert {way: each.detail for way, each in outcomes.items() if each.verdict != "matches"} == {}
    # The stacks that Ergo publishes have names of their own, so its FP8 checkpoint keeps them dense.
    for way in ("quantize=, published layout", "FP8, published layout")[: 1 if kind == "ergo" else 2]:
        assert sum(".experts." in name for name in outcomes[way].report.formats) == count
