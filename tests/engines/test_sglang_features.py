"""SGLang's own features keep working with the plug-in on, and the plug-in's switches do what they say."""

import json
import re
from contextlib import nullcontext
from unittest import mock

import pytest
import torch
import transformers
from safetensors.torch import load_file

import bitmill
from checkpoints import PROJECTIONS, dense_model, lora_adapter, save_with
from reference import assert_near, distances, prompts, reference_logits
from sglang_support import HAS_GPU, HAS_KERNELS, start


@pytest.mark.parametrize(("kind", "format"), [("qwen3_moe", "int4-g64"), ("llama", "fp8-channel"), ("qwen2", "bf16")])
def test_a_dense_model_is_rounded(tmp_path, monkeypatch, kind, format):
    monkeypatch.setenv("BITMILL_QUANTIZE", format)
    folder = dense_model(tmp_path / "dense", kind, head_dim=64)
    tensors = load_file(folder / "model.safetensors")
    for key in [key for key in tensors if re.search(PROJECTIONS, key) or key == "lm_head.weight"]:
        tensors[key] = bitmill.quantize(tensors[key], format).dequantize()
    with start(folder, "bfloat16") as engine:
        assert "the norms and residuals of 2 layers" in engine.log
        assert ("rounded to" in engine.log) == (format != "bf16")
        assert "SGLang runs" not in engine.log
        twin = save_with(folder, tmp_path / "twin", tensors)
        _, before = engine.check(twin)
        for each in engine.packed():
            each.fill_(0xFF)
        engine.reload(folder)
        assert torch.equal(engine.check(twin)[1], before)


def test_what_gpt_oss_leaves_dense_is_rounded(make, monkeypatch):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int8-channel")
    folder, twin = make("gpt_oss", "mxfp4")
    with start(folder, "bfloat16") as engine:
        assert "5 linear layers rounded to int8-channel" in engine.log
        assert "SGLang runs" not in engine.log
        engine.check(twin)


@pytest.mark.parametrize("layer", [0, 1])
def test_a_skipped_layer_is_left_to_sglang(tmp_path, monkeypatch, layer):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int8-channel")
    monkeypatch.setenv("BITMILL_SKIP", rf"layers\.{layer}\.mlp\.down|lm_head")
    folder = dense_model(tmp_path / "dense", "qwen3")
    with start(folder, "bfloat16") as engine:
        assert "SGLang runs model.layers.*.mlp.down_proj, lm_head (BITMILL_SKIP names it)" in engine.log
        assert "2 gates, the norms and residuals of 1 layer" in engine.log
        engine.check(folder)


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [
        ("llama", {"enable_fp32_lm_head": True}, "lm_head (--enable-fp32-lm-head is on)"),
        ("llama", {"cpu_offload_gb": 1}, "(weights are offloaded)"),
        ("qwen3_moe", {"init_expert_location": json.dumps({"physical_to_logical_map": [[*range(8)]] * 2})}, "remaps"),
    ],
)
def test_a_setting_that_bitmill_would_break_is_named(tmp_path, monkeypatch, kind, options, said):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int8-channel")
    folder = dense_model(tmp_path / "dense", kind)
    with start(folder, "bfloat16", **options) as engine:
        assert said in engine.log
        engine.check(folder)


@pytest.mark.parametrize("family", ["gptq-act-order", "compressed-nvfp4", "fp8-block"])
def test_dummy_weights(make, monkeypatch, family):
    monkeypatch.setenv("BITMILL_QUANTIZE", "int4-g128")
    with start(make("qwen3_moe", family)[0], "bfloat16", load_format="dummy") as engine:
        assert "2 blocks of experts" in engine.log
        assert engine.generate([[3, 4, 5]])[1].isfinite().all()


@pytest.mark.parametrize(
    ("kind", "family"), [("llama", "gptq"), ("qwen3_moe", "compressed-int4"), ("gpt_oss", "mxfp4")]
)
def test_a_draft_model_gets_the_hidden_states(make, kind, family):
    folder, twin = make(kind, family, num_hidden_layers=3)
    asked, outputs = prompts(folder), []
    with start(folder, "bfloat16") as engine:
        engine.model.set_eagle3_layers_to_capture([0, 1])
        engine.model.model.register_forward_hook(lambda _module, _inputs, output: outputs.append(output))
        engine.generate(asked)
    model = transformers.AutoModelForCausalLM.from_pretrained(twin, dtype=torch.float32)
    wanted = model(torch.tensor(asked), output_hidden_states=True).hidden_states[1:3]
    assert_near(torch.stack(list(outputs[0][1])).float().cpu(), torch.stack(wanted).flatten(1, 2), "bfloat16")


@pytest.mark.parametrize(("kind", "family"), [("llama", "compressed-fp8"), ("qwen3_moe", "gptq")])
def test_the_layers_compile_into_one_graph(make, kind, family):
    folder, twin = make(kind, family)
    with start(folder) as engine:
        engine.check(twin)  # SGLang warms a model up before it compiles it
        for layer in engine.model.model.layers:
            layer.forward = torch.compile(layer.forward, backend="eager", fullgraph=True)
        with torch.compiler.set_stance("default"):
            engine.check(twin)
    torch.compiler.reset()


@pytest.mark.skipif(not HAS_GPU, reason="no NVIDIA GPU")
def test_a_prefill_in_pieces_of_graphs(make):
    folder, twin = make("qwen3_moe", "compressed-int4")
    graphs = {"cuda_graph_backend_prefill": "breakable", "cuda_graph_bs_prefill": [32]}
    with start(folder, disable_prefill_cuda_graph=False, **graphs) as engine:
        runner = engine.runner.prefill_cuda_graph_runner
        with mock.patch.object(runner, "execute", wraps=runner.execute) as execute:
            engine.check(twin)
        assert execute.called


def test_a_rank_may_have_no_tokens(make):
    """As an idle one has under data-parallel attention."""
    with start(make("qwen3_moe", "fp8-block")[0]) as engine:
        layer = engine.model.model.layers[0]
        x = torch.empty(0, 256, dtype=getattr(torch, engine.dtype), device=engine.runner.device)
        assert layer.mlp(x).shape == x.shape
        assert layer.mlp.experts(x, layer.mlp.topk.empty_topk_output(x.device)).shape == x.shape
        assert layer.mlp.gate(x)[0].shape == (0, 8)


def test_deterministic_inference(make, monkeypatch):
    backends = ["intel_amx", "torch_native", "triton", "fa3"]  # SGLang lists none of the CPU's
    monkeypatch.setattr("sglang.srt.arg_groups.choices.DETERMINISTIC_ATTENTION_BACKEND_CHOICES", backends)
    if not HAS_KERNELS:  # which would put Triton kernels behind torch's operators, for good
        monkeypatch.setattr("sglang.srt.batch_invariant_ops.enable_batch_invariant_mode", lambda: None)
    folder, twin = make("qwen3_moe", "compressed-fp8")
    with start(folder, enable_deterministic_inference=True) as engine:
        assert "FP8 activations" not in engine.log
        block = engine.model.model.layers[0].mlp
        x = torch.randn(200, 256, dtype=getattr(torch, engine.dtype), device=engine.runner.device)
        assert block.experts.quant_method.bitmill.options["invariant"]
        assert torch.equal(block(x)[:1], block(x[:1]))
        engine.check(twin)


class _Unpinned(torch.overrides.TorchFunctionMode):
    """SGLang's adapters pin memory, which needs a GPU."""

    def __torch_function__(self, function, _types, args=(), kwargs=None):
        kwargs = {name: value for name, value in (kwargs or {}).items() if name != "pin_memory"}
        return args[0] if function is torch.Tensor.pin_memory else function(*args, **kwargs)


def test_a_lora_request_beside_a_plain_one(make, tmp_path):
    folder, twin = make("qwen3", "compressed-int4")
    merged = lora_adapter(path := tmp_path / "adapter", twin)
    asked, backend = prompts(folder)[:1] * 2, "triton" if HAS_GPU else "torch_native"
    options = {"enable_lora": True, "lora_paths": [f"a={path}"], "lora_backend": backend}
    with nullcontext() if HAS_GPU else _Unpinned(), start(folder, "float16", **options) as engine:
        assert "LoRA" in engine.log
        ids = [*engine.runner.lora_manager.lora_refs, None]
        engine.runner.lora_manager.fetch_new_loras(set(ids))
        tokens, logits = engine.generate(asked, ids)
    assert distances(logits[0, 0], logits[1, 0]) > 0.3
    for row, dense in enumerate((save_with(twin, tmp_path / "merged", merged), twin)):
        assert_near(logits[row], reference_logits(dense, asked[:1], tokens[row : row + 1])[0], "bfloat16")
