"""A sample of the architectures, each with something that the others lack. tests/architectures/run checks them all."""

import pytest

from architecture_support import check
from hf_support import transformers
from tiny_models import architectures

# With how many of its experts' layers are rounded.
SAMPLE = {
    "deepseek_v3": 36,  # latent attention, and a router with a correction
    "ergo": 16,  # a norm after each expert, and transposed stacks with no gate
    "falcon": 0,  # a class of linear layer of its own
    "granitemoe": 32,  # stacks that are stored as linear layers
    "inkling2_text": 32,  # interleaved stacks
    "nemotron_h": 8,  # experts with no gate
    "opt": 0,  # biases, and a tied head
}


@pytest.mark.parametrize(("kind", "count"), SAMPLE.items())
def test_an_architecture_matches_transformers(kind, count, tmp_path):
    if kind not in architectures():
        pytest.skip(f"transformers {transformers.__version__} has no {kind}")
    outcomes = check(kind, tmp_path)
    assert {way: each.detail for way, each in outcomes.items() if each.verdict != "matches"} == {}
    assert sum(".experts." in name for name in outcomes["quantize=, published layout"].report.formats) == count
