"""On a Hopper GPU, batches that only decode take bitmill's attention, and all others keep vLLM's."""

import pytest
import torch

import bitmill
from reference import assert_greedy, prompts, reference_logits
from vllm_support import HAS_GPU, engine_options, start, vllm

pytestmark = pytest.mark.skipif(not HAS_GPU or torch.cuda.get_device_capability()[0] != 9, reason="no Hopper GPU")


@pytest.fixture
def calls(monkeypatch):
    """Gets an item for each call: whether it was captured."""
    seen, attention = [], bitmill.attention

    def spy(*arguments, **options):
        seen.append(torch.cuda.is_current_stream_capturing())
        return attention(*arguments, **options)

    monkeypatch.setattr(bitmill, "attention", spy)
    return seen


@pytest.mark.parametrize(
    ("kind", "family", "fields", "options"),
    [
        ("llama", "gptq", {}, {"compiles": True}),
        ("qwen3", "compressed-int4", {}, {"compiles": True}),
        ("qwen3_moe", "gptq", {}, {"enforce_eager": True}),
        ("mistral", "awq", {"sliding_window": 40}, {}),
        ("gpt_oss", "mxfp4", {"sliding_window": 40}, {}),
        (
            "qwen3",
            "gptq",
            {},
            {"kv_cache_memory_bytes": None, "gpu_memory_utilization": 0.1},
        ),  # it grows, as by default
    ],
)
def test_decoding_takes_it(make, calls, kind, family, fields, options):
    folder, twin = make(kind, family, **fields)
    with start(folder, **options) as engine:
        assert "the attention of 2 layers" in engine.log
        for count, length in ((2, 12), (3, 125)):  # both cross a page, and the second graph has padding
            engine.check(twin, count=count, length=length)
    assert calls
    assert any(calls) != options.get("enforce_eager", False)


def test_whole_graphs_of_mixed_batches_do_not(make, calls):
    folder, twin = make("qwen3", "compressed-int4")
    with start(
        folder, compilation_config=engine_options()["compilation_config"] | {"cudagraph_mode": "FULL"}
    ) as engine:
        engine.check(twin, count=2, length=4)
    assert not calls


def test_a_real_model_keeps_its_greedy_text(make, calls):
    folder, twin = make("real", "compressed-int4")
    with start(folder, "float16") as engine:
        tokens, _ = engine.check(twin, length=28)
    assert any(calls)
    assert_greedy(tokens, reference_logits(twin, prompts(folder, length=28), tokens), "float16")


def test_the_last_token_of_a_prompt_does_not(make, calls):
    folder, _ = make("qwen3", "compressed-int4")
    asked = [{"prompt_token_ids": each} for each in prompts(folder, length=33)]
    with start(folder, enforce_eager=True, enable_prefix_caching=True, block_size=16) as engine:
        calls.clear()
        for _ in range(2):
            outputs = engine.llm.generate(asked, vllm.SamplingParams(max_tokens=1, detokenize=False), use_tqdm=False)
    assert [each.num_cached_tokens for each in outputs] == [32, 32]
    assert not calls
