"""On a Hopper GPU, batches that only decode take bitmill's attention, and all others keep vLLM's."""

from unittest import mock

import pytest
import torch

import bitmill
from vllm_support import HAS_GPU, engine_options, start

pytestmark = pytest.mark.skipif(not HAS_GPU or torch.cuda.get_device_capability()[0] != 9, reason="no Hopper GPU")


@pytest.fixture
def calls(monkeypatch):
    monkeypatch.setattr(bitmill, "attention", spy := mock.Mock(wraps=bitmill.attention))
    return spy


@pytest.mark.parametrize(
    ("kind", "family", "fields", "options"),
    [
        ("llama", "gptq", {}, {"compiles": True}),
        ("qwen3", "compressed-int4", {}, {"compiles": True}),
        ("qwen3_moe", "gptq", {}, {"enforce_eager": True}),
        ("mistral", "awq", {"sliding_window": 40}, {}),
        ("gpt_oss", "mxfp4", {"sliding_window": 40}, {}),
        ("qwen3", "compressed-int4", {}, {"kv_cache_dtype": "fp8"}),
    ],
)
def test_decoding_takes_it(make, calls, kind, family, fields, options):
    folder, twin = make(kind, family, **fields)
    with start(folder, **options) as engine:
        assert "the attention of 2 layers" in engine.log
        for count, length in ((1, 12), (3, 125)):  # both cross a page, and the second graph has padding
            engine.check(twin, options.get("kv_cache_dtype"), count=count, length=length)
    assert calls.called


def test_whole_graphs_of_mixed_batches_do_not(make, calls):
    folder, twin = make("qwen3", "compressed-int4")
    with start(
        folder, compilation_config=engine_options()["compilation_config"] | {"cudagraph_mode": "FULL"}
    ) as engine:
        engine.check(twin, count=2, length=4)
    assert not calls.called
