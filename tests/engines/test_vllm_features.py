"""vLLM's own features keep working with the plug-in on, and the plug-in's switches do what they say."""

import re
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file, save_file

import bitmill
from checkpoints import PROJECTIONS, dense_model, lora_adapter, quantized_model, save_with
from reference import assert_greedy, assert_near, distances, prompts, reference_logits
from vllm_support import HAS_GPU, needs_gpu, start, vllm


def _packed(model):
    return {name: each for name, each in model.named_parameters() if name.endswith("packed") and each.numel()}


def _addresses(model):
    return {name: each.data_ptr() for name, each in _packed(model).items()}


def _spoil(model):
    for each in _packed(model).values():
        each.untyped_storage().fill_(0xFF)


def _has_expert_biases(model):
    return any(each.any() for name, each in model.named_parameters() if name.endswith(("w13_bias", "w2_bias")))


def _doubled(key, weight):
    return 2 * weight if "down_proj" in key else weight


@pytest.mark.parametrize(
    ("kind", "family", "mode"),
    [
        ("qwen3_moe", "gptq-act-order", "auto"),
        ("llama", "fp8-block", "auto"),
        ("gpt_oss", "mxfp4", "auto"),
        ("qwen3_moe", "compressed-int4", "layerwise"),
    ],
)
def test_a_reload_needs_only_the_checkpoint_and_keeps_every_address(tmp_path, monkeypatch, kind, family, mode):
    monkeypatch.setenv("VLLM_RELOAD_MODE", mode)
    folder, twin = quantized_model(dense_model(tmp_path / "first", kind), family)
    other, other_twin = quantized_model(dense_model(tmp_path / "second", kind), family, edit=_doubled)
    with start(folder, "bfloat16") as engine:
        _, before = engine.check(twin)
        addresses = engine.llm.apply_model(_addresses)
        for _ in range(2):
            engine.llm.apply_model(_spoil)
            engine.llm.collective_rpc("reload_weights", kwargs={"weights_path": str(other)})
            assert distances(engine.check(other_twin)[1], before).min() > 0.1
        engine.llm.collective_rpc("reload_weights", kwargs={"weights_path": str(folder)})
        assert torch.equal(engine.check(twin)[1], before)
        assert engine.llm.apply_model(_addresses) == addresses


@needs_gpu
@pytest.mark.parametrize("level", [1, 2])
def test_sleep(make, level):
    folder, twin = make("qwen3_moe", "compressed-int4")
    with start(folder, enable_sleep_mode=True) as engine:
        _, before = engine.check(twin)
        engine.llm.sleep(level)
        engine.llm.wake_up()
        if level == 2:
            engine.llm.collective_rpc("reload_weights")
        assert torch.equal(engine.check(twin)[1], before)


def _swap_experts(model):
    for layer in model.model.layers:
        for stack in layer.mlp.experts.get_expert_weights():
            stack[[0, 3]] = stack[[3, 0]]


def test_experts_move_with_the_slices_that_vllm_balances(make):
    folder, twin = make("qwen3_moe", "gptq-zeros")

    def swap(match):
        return f"experts.{3 - int(match[1])}."

    tensors = {
        re.sub(r"experts\.([03])\.", swap, key): each for key, each in load_file(twin / "model.safetensors").items()
    }
    with start(folder) as engine:
        _, before = engine.check(twin)
        engine.llm.apply_model(torch.no_grad()(_swap_experts))
        assert distances(engine.check(save_with(twin, twin.with_name("swapped"), tensors))[1], before).max() > 0.1


@pytest.mark.parametrize(("kind", "family"), [("llama", "compressed-fp8"), ("qwen3_moe", "gptq")])
def test_a_compiled_model(make, kind, family):
    folder, twin = make(kind, family)
    with start(folder, compiles=True) as engine:
        engine.check(twin)
        engine.check(twin, "fp8" if HAS_GPU and "fp8" in family else None, count=3, length=200)


def test_the_key_of_compiled_graphs_follows_the_layers(make):
    folder, _ = make("llama", "gptq")
    keys = []
    for is_edited in (False, False, True):
        if is_edited:  # the same path and configuration, with scales of another type
            tensors = load_file(folder / "model.safetensors")
            wider = {key: each.float() if key.endswith(".scales") else each.clone() for key, each in tensors.items()}
            save_file(wider, folder / "model.safetensors", {"format": "pt"})
        with start(folder):
            keys.append(vllm.envs.compile_factors()["BITMILL_PLUGIN"])
    assert keys[0] == keys[1] != keys[2]


@needs_gpu
def test_a_cached_graph_is_reused_only_for_the_same_layers(make, monkeypatch):
    folder, twin = make("qwen3", "compressed-int4")
    for skipped in ("", "", "layers.1.mlp"):
        monkeypatch.setenv("BITMILL_SKIP", skipped)
        with start(folder, compiles=True) as engine:
            engine.check(twin)


@needs_gpu
def test_batch_invariance(make, monkeypatch):
    monkeypatch.setenv("VLLM_BATCH_INVARIANT", "1")
    folder, twin = make("qwen3_moe", "compressed-fp8")
    with start(folder) as engine:
        _, together = engine.check(twin, count=8, length=100)
        assert torch.equal(engine.generate(prompts(folder, 8, 100)[:1])[1][0], together[0])


@needs_gpu
@pytest.mark.parametrize("method", ["ngram", "draft_model"])
def test_speculative_decoding(make, method):
    folder, twin = make("qwen3", "compressed-int4")
    drafts = {"model": str(folder)} if method == "draft_model" else {"prompt_lookup_max": 2, "prompt_lookup_min": 1}
    asked = [[5, 6, 7] * 4, [9, 8] * 6]
    with start(folder, speculative_config={"method": method, "num_speculative_tokens": 3, **drafts}) as engine:
        tokens = engine.tokens(asked)
    assert_greedy(tokens, reference_logits(twin, asked, tokens), "bfloat16")


@needs_gpu
def test_a_lora_request_beside_a_plain_one(make, tmp_path):
    folder, twin = make("qwen3", "compressed-int4")
    merged = lora_adapter(path := tmp_path / "adapter", twin)
    asked = prompts(folder)[:1] * 2
    with start(folder, enable_lora=True, max_lora_rank=8) as engine:
        assert "LoRA" in engine.log
        tokens, logits = engine.generate(asked, lora_request=[vllm.lora.request.LoRARequest("a", 1, str(path)), None])
    assert distances(logits[0, 0], logits[1, 0]) > 0.3
    for row, dense in enumerate((save_with(twin, tmp_path / "merged", merged), twin)):
        assert_near(logits[row], reference_logits(dense, asked[:1], tokens[row : row + 1])[0], "bfloat16")


@pytest.mark.skipif(torch.cuda.device_count() == 1, reason="one GPU cannot be two ranks")
@pytest.mark.parametrize(
    ("kind", "family", "fields", "options"),
    [
        # Each rank's 192 inputs end inside a block.
        (
            "qwen3_moe",
            "fp8-block",
            {"moe_intermediate_size": 384, "mlp_only_layers": [0], "intermediate_size": 384},
            {},
        ),
        ("qwen3_moe", "gptq-act-order", {}, {}),
        ("qwen3_moe", "awq", {"mlp_only_layers": [0], "intermediate_size": 384}, {"enable_expert_parallel": True}),
        ("gpt_oss", "mxfp4", {}, {}),
    ],
)
def test_two_ranks(make, kind, family, fields, options):
    folder, twin = make(kind, family, **fields)
    with start(folder, "bfloat16" if kind == "gpt_oss" else None, tensor_parallel_size=2, **options) as engine:
        assert all(engine.llm.apply_model(_addresses))
        engine.check(twin)


@pytest.mark.parametrize(("kind", "format"), [("qwen3_moe", "int4-g64"), ("llama", "fp8-channel"), ("qwen2", "bf16")])
def test_a_dense_model_is_rounded(tmp_path, monkeypatch, kind, format):
    monkeypatch.setenv("BITMILL_QUANTIZE", format)
    folder = dense_model(tmp_path / "dense", kind)
    tensors = load_file(folder / "model.safetensors")
    for key in [key for key in tensors if re.search(PROJECTIONS, key) or key == "lm_head.weight"]:
        tensors[key] = bitmill.quantize(tensors[key], format).dequantize()
    with start(folder, "bfloat16") as engine:
        assert "the norms and residuals of 2 layers" in engine.log
        assert ("lm_head (it is tied" if kind == "qwen2" else "rounded to") in engine.log
        twin = save_with(folder, tmp_path / "twin", tensors)
        _, before = engine.check(twin)
        engine.llm.apply_model(_spoil)
        engine.llm.collective_rpc("reload_weights")
        assert torch.equal(engine.check(twin)[1], before)


def test_what_gpt_oss_leaves_dense_is_rounded(make, monkeypatch):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int8-channel")
    folder, twin = make("gpt_oss", "mxfp4")
    with start(folder, "bfloat16") as engine:
        assert "5 linear layers rounded to int8-channel" in engine.log
        assert "vLLM runs" not in engine.log
        engine.check(twin)


def test_a_model_that_reads_its_weights_is_left_to_vllm(tmp_path, monkeypatch):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int4-g128")
    monkeypatch.setattr("bitmill.plugins.vllm.methods._MODELS_THAT_READ", re.compile(r"\.qwen3$"))
    with start(dense_model(tmp_path / "dense", "qwen3")) as engine:
        assert "runs no layer" in engine.log
        assert "the model reads its weights itself" in engine.log


def test_a_prompt_keeps_bitmills_attention_off_for_its_own_step_alone():
    from bitmill.plugins.vllm import attention

    class Runner:
        def gather_batch_req_state(self, has_prompt):
            return SimpleNamespace(has_prefill=has_prompt), 1

        def execute_model(self, has_prompt):
            return self.gather_batch_req_state(has_prompt)[1], attention._step.has_prompt

    attention._watch_prompts(Runner)
    assert [Runner().execute_model(each) for each in (False, True)] == [(1, False), (None, True)]
    assert not attention._step.has_prompt  # or the graphs would be captured without it


def test_a_skipped_layer_is_left_to_vllm(tmp_path, monkeypatch):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int8-channel")
    monkeypatch.setenv("BITMILL_SKIP", r"layers\.1\.mlp\.down|lm_head")
    folder = dense_model(tmp_path / "dense", "qwen3")
    with start(folder, "bfloat16") as engine:
        assert "vLLM runs model.layers.*.mlp.down_proj, lm_head (BITMILL_SKIP names it)" in engine.log
        assert "2 gates, the norms and residuals of 1 layer" in engine.log
        engine.check(folder)


@pytest.mark.parametrize("family", ["gptq-act-order", "compressed-nvfp4", "fp8-block"])
def test_dummy_weights(make, family):
    with start(make("qwen3_moe", family)[0], "bfloat16", load_format="dummy") as engine:
        assert "2 blocks of experts" in engine.log
        assert engine.generate([[1, 2, 3]])[1].isfinite().all()
        assert engine.llm.apply_model(_has_expert_biases) == [False]  # which a reload would not overwrite


@pytest.mark.parametrize(
    ("suffix", "edit", "message"),
    [
        ("k_proj.g_idx", lambda each: each.flip(0), "qkv_proj have different g_idx"),
        ("o_proj.qzeros", lambda each: each - 1, "o_proj.qzeros holds zero points"),
        ("o_proj.scales", lambda each: each * torch.nan, "o_proj cannot be packed as int4-g128"),
        ("3.down_proj.scales", lambda each: each[:1], r"scales has shape \[1, 256\]"),
    ],
)
def test_a_checkpoint_that_would_be_misread_is_refused(make, suffix, edit, message):
    folder, _ = make("qwen3_moe", "gptq-act-order")
    tensors = load_file(folder / "model.safetensors")
    tensors = {key: edit(each) if key.endswith(suffix) else each for key, each in tensors.items()}
    with pytest.raises(ValueError, match=message), start(save_with(folder, folder.with_name("bad"), tensors)):
        pass


@pytest.mark.parametrize(("family", "kind"), [("gptq", "fp8"), ("gptq-int8-channel", "int8")])
def test_8_bit_activations_can_be_asked_for(make, monkeypatch, family, kind):
    folder, twin = make("qwen3_moe", family)
    monkeypatch.setenv("BITMILL_ACTIVATIONS", kind)
    with start(folder) as engine:
        assert engine.log.count(f"{kind.upper()} activations from") == 2
        engine.check(twin)
        engine.check(twin, "fp8", count=3, length=100)
