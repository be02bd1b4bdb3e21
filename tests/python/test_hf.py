import copy
import json
import pickle
from pathlib import Path

import pytest

import bitmill
from hf_support import (
    PROJECTIONS,
    assert_same_model,
    dense_checkpoint,
    distance,
    edit_config,
    edit_tensors,
    fp8_blocks,
    fp8_static,
    from_pretrained,
    gptq_act_order,
    load,
    load_file,
    logits,
    logits_bound,
    modelopt_nvfp4,
    rounded_twin,
    rounding_bound,
    save_file,
    tokens,
    torch,
    transformers,
)
from support import need_torch
from torch_support import Linear, compiled

# isort: split
from bitmill.torch import linear

CONV1D = r"\.c_(attn|proj|fc)\.weight$"


@pytest.fixture
def llama(tmp_path):
    return dense_checkpoint(tmp_path / "llama", "llama")


def layers_of(model):
    return {name: module for name, module in model.named_modules() if isinstance(module, Linear)}


@pytest.mark.parametrize("write", [fp8_blocks, fp8_static, gptq_act_order, modelopt_nvfp4])
@pytest.mark.parametrize("kind", ["llama", "qwen2"])
def test_a_quantized_checkpoint(kind, write, tmp_path):
    quantized, twin = write(dense_checkpoint(tmp_path / kind, kind))
    model = load(quantized)
    assert (type(model).__name__, model.training) == (model.config.architectures[0], False)
    assert layers_of(model).keys() == model.bitmill_report.formats.keys() == bitmill.load(quantized).keys()
    assert list(model.bitmill_report.dense) == ["lm_head"]
    assert (model.lm_head.weight is model.model.embed_tokens.weight) == (kind == "qwen2")
    assert_same_model(model, twin)


@pytest.mark.parametrize("format", ["nvfp4", "mxfp4", "int4-g32-zeros", "int8-channel", "fp8-block"])
def test_quantizing_a_dense_checkpoint(format, llama):
    model = load(llama, quantize=format.upper())
    assert list(model.bitmill_report.formats.values()) == [format] * 14
    assert_same_model(model, rounded_twin(llama, format))


def test_conv1d(tmp_path):
    dense = dense_checkpoint(tmp_path / "gpt2", "gpt2")
    # As in GPT-2's own checkpoint, the names lack the model's prefix.
    edit_tensors(dense, lambda all: all.update({key.removeprefix("transformer."): all.pop(key) for key in list(all)}))
    model = load(dense, quantize="int8-g32")
    assert len(layers_of(model)) == 8
    assert_same_model(model, rounded_twin(dense, "int8-g32", CONV1D, CONV1D))
    quantized, twin = gptq_act_order(dense_checkpoint(tmp_path / "other", "gpt2"), CONV1D, transposed=True)
    assert_same_model(load(quantized), twin)


def test_an_encoder_and_a_decoder(tmp_path):
    dense = dense_checkpoint(tmp_path / "t5", "t5")
    model = load(dense, quantize="nvfp4")
    assert len(layers_of(model)) == 16
    assert_same_model(model, rounded_twin(dense, "nvfp4", r"\.([qkvo]|wi|wo)\.weight$"))
    narrow = load(dense, quantize="nvfp4", dtype="float16")
    assert narrow.bitmill_report.dense["encoder.block.0.layer.1.DenseReluDense.wo"] == "the model needs it in float32"
    exact = load(dense, quantize="nvfp4", skip=["wo"])
    assert distance(logits(narrow), logits(exact)) <= logits_bound(exact, torch.float16)


def test_a_weight_that_the_model_reads_itself_stays_dense(tmp_path):
    dense = dense_checkpoint(tmp_path / "mamba", "mamba")
    model = load(dense, quantize="int8-g32")
    assert "reads its weight" in model.bitmill_report.dense["backbone.layers.0.mixer.dt_proj"]
    pattern = "|".join(model.bitmill_report.formats)
    assert_same_model(model, rounded_twin(dense, "int8-g32", pattern))
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "other", "mamba"))
    model = load(quantized)
    assert model.bitmill_report.dense["backbone.layers.0.mixer.dt_proj"].endswith("so it was dequantized")
    assert_same_model(model, twin)


def test_a_quantized_head_is_untied_from_the_embeddings(tmp_path):
    dense = dense_checkpoint(tmp_path / "qwen2", "qwen2", tie_word_embeddings=False)
    quantized, twin = gptq_act_order(dense, f"{PROJECTIONS}|lm_head")
    edit_config(quantized, tie_word_embeddings=True)
    model = load(quantized)
    model.tie_weights()
    assert isinstance(model.lm_head, Linear)
    assert_same_model(model, twin)


def test_a_quantized_embedding_is_dequantized_and_reported(tmp_path):
    quantized, twin = fp8_blocks(dense_checkpoint(tmp_path / "qwen2", "qwen2"), f"{PROJECTIONS}|embed_tokens")
    model = load(quantized)
    assert "dequantized" in model.bitmill_report.dense["model.embed_tokens"]
    assert_same_model(model, twin)
    edit_tensors(quantized, lambda all: all.update({"model.embed_tokens.bias": torch.zeros(96)}))
    assert_same_model(load(quantized), twin)
    edit_tensors(quantized, lambda all: all["model.embed_tokens.bias"].fill_(1))
    with pytest.raises(bitmill.CheckpointError, match=r"embed_tokens\.bias, for which Qwen2ForCausalLM has no place"):
        load(quantized)


@pytest.mark.parametrize("width", [64, 96])
def test_gptqs_embedding_table_lies_the_other_way_round(width, tmp_path):
    dense = dense_checkpoint(tmp_path / "gpt2", "gpt2", n_embd=width)
    quantized, twin = gptq_act_order(dense, f"{CONV1D}|wte", transposed=True)
    assert_same_model(load(quantized), twin)


def test_biases_that_the_model_does_not_expect(llama):
    quantized, _ = gptq_act_order(llama)
    added = {"model.layers.0.mlp.down_proj.bias": torch.zeros(64), "model.layers.1.mlp.down_proj.bias": torch.ones(64)}
    edit_tensors(quantized, lambda all: all.update(added))
    first, second = (each.mlp.down_proj.bias for each in load(quantized).model.layers)
    assert first is None
    assert (second == 1).all()


def test_awqs_scaled_activations_and_scales_for_the_cache(tmp_path):
    quantized, twin = gptq_act_order(dense_checkpoint(tmp_path / "gpt2", "gpt2"), CONV1D, transposed=True)
    scales, block = 1 + torch.rand(256), "transformer.h.1"
    added = {f"{block}.mlp.act.scales": scales, f"{block}.attn.k_scale": torch.ones(())}
    edit_tensors(quantized, lambda all: all.update(added))
    edit_tensors(twin, lambda all: all[f"{block}.mlp.c_proj.weight"].div_(scales[:, None]))
    model = load(quantized)
    assert "KV cache" in str(model.bitmill_report)
    assert_same_model(model, twin)
    edit_tensors(quantized, lambda all: all.update({f"{block}.mlp.scales": torch.ones(64)}))
    with pytest.raises(bitmill.CheckpointError, match="scales no activation function"):
        load(quantized)


def test_no_dense_copy_is_made(llama, monkeypatch):
    class Shapes(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **kwargs or {})
            if isinstance(result, torch.Tensor) and result.is_floating_point() and not result.is_meta:
                seen.add(tuple(result.shape))
            return result

    quantized, seen = gptq_act_order(llama)[0], set()
    monkeypatch.delattr(bitmill.Weight, "dequantize")
    with Shapes():
        model = load(quantized, dtype="float16")
    assert (96, 64) in seen
    assert not seen & {(160, 64), (64, 160), (64, 64), (32, 64)}
    packed = sum(layer.weight.nbytes for layer in layers_of(model).values())
    assert packed < model.get_memory_footprint() < packed + 2 * (2 * 96 * 64 + 1024)


@pytest.mark.parametrize(
    ("write", "activations", "expected"),
    [
        (fp8_blocks, None, None),
        (fp8_blocks, "checkpoint", "fp8-g128"),
        (fp8_blocks, "fp8-token", "fp8-token"),
        (fp8_static, "checkpoint", "fp8"),
        (fp8_static, "fp8", "fp8"),
        (fp8_static, "fp8-g128", "fp8-g128"),
    ],
)
def test_w8a8(write, activations, expected, llama, capsys, monkeypatch):
    quantized, _ = write(llama)
    model = from_pretrained(quantized, activations=activations)
    said = capsys.readouterr().err
    assert {layer.activations for layer in layers_of(model).values()} == {expected}
    assert list(model.bitmill_report.w8a8.values()) == [expected] * (14 if expected else 0)
    assert ("FP8 activations with" if expected else "FP8, weight-only: 14 layers") in said
    assert "Dense: lm_head: not quantized in the checkpoint" in said
    scale = model.model.layers[0].mlp.up_proj.activation_scale
    assert (scale is None) if expected != "fp8" else torch.equal(scale, torch.tensor([0.03]))
    assert torch.equal(logits(model), logits(load(quantized))) == (expected is None)
    # A last bit can move x to another FP8 code, so each product is checked on the very x that the model gave it.
    seen, product = [], linear.Linear._multiply

    def checked(layer, x, options):
        y, gate, gamma = product(layer, x, dict(options)), options.get("gate"), options.get("norm_gamma")
        weight = layer._held() if gate is None else bitmill.GatedWeight(layer._held(), gate)
        fusions = {
            "norm": None if gamma is None else (gamma, options["norm_epsilon"]),
            "residual": options.get("residual"),
        }
        same = bitmill.matmul(x, weight, options["bias"], activations=expected, activation_scale=scale, **fusions)
        seen.append(torch.equal(y, same))
        return y

    for name in ("_multiply", "_outputs"):
        monkeypatch.setattr(linear.Linear, name, checked)
    logits(model)
    assert seen == [True] * (14 if expected == "fp8" else 8)


def test_activations_where_the_checkpoint_asks_for_none_or_for_others(llama):
    assert set(load(llama, quantize="fp8-channel", activations="fp8").bitmill_report.w8a8.values()) == {"fp8-token"}
    assert not load(llama, quantize="fp8-channel", activations="checkpoint").bitmill_report.w8a8
    report = load(modelopt_nvfp4(llama)[0], activations="checkpoint").bitmill_report
    assert "asks for nvfp4 activations in 14 layers" in str(report)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_devices_and_types(dtype, device, tmp_path):
    need_torch(device)
    quantized, _ = gptq_act_order(dense_checkpoint(tmp_path / "qwen2", "qwen2"))
    model = load(quantized, device=device, dtype=dtype)
    assert {str(each.device) for each in (*model.parameters(), *model.buffers())} == {device}
    assert {each.dtype for each in model.parameters()} == {dtype}
    assert model.lm_head.weight is model.model.embed_tokens.weight
    exact = load(quantized, device_map={"": "cpu"}, torch_dtype="auto")
    assert distance(logits(model), logits(exact)) <= logits_bound(exact, dtype)
    exact.to(device, dtype).model.rotary_emb = model.model.rotary_emb  # a cast also rounds the rotary frequencies
    assert torch.equal(logits(exact), logits(model))


def test_it_is_an_ordinary_model(llama, tmp_path):
    with torch.inference_mode():
        model = load(llama, quantize="nvfp4", attn_implementation="eager", rms_norm_eps=1e-3)
    assert (model.config._attn_implementation, model.config.rms_norm_eps) == ("eager", 1e-3)
    assert model.name_or_path == str(llama)
    expected = logits(model)
    assert torch.equal(logits(pickle.loads(pickle.dumps(model))), expected)
    output = model(tokens(), labels=tokens(), output_attentions=True)  # gradients are on
    assert torch.equal(output.logits, expected)
    assert len(output.attentions) == 2
    with pytest.raises(RuntimeError, match="no backward pass"):
        output.loss.backward()
    assert torch.equal(logits(copy.deepcopy(model)), expected)
    bound = logits_bound(model, torch.float16)
    assert distance(logits(model.half().float()), expected) <= bound


@pytest.mark.skipif(transformers.__version__ != "5.17.0", reason="transformers runs no other release's pickled models")
@pytest.mark.parametrize("name", ["unfused", "fused", "experts"])
def test_version_1_pickles_of_models_open(name):
    """The file must never be written again: it stands for those that users keep."""
    kept = torch.load(Path(__file__).parent / "saved" / "models_v1.pt", weights_only=False)
    model = kept["models"][name]
    bound = rounding_bound(lambda: model(kept["ids"]).logits, torch.float32, torch.float32)
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert distance(each(kept["ids"]).logits, kept["logits"][name]) <= bound


def test_a_compiled_model(llama, device):
    need_torch(device)
    model = load(llama, quantize="nvfp4", device=device, dtype="float16")
    fast, exact = compiled(model, dynamic=True), load(llama, quantize="nvfp4", fuse=False)
    with torch.no_grad():
        for length in (7, 11):
            # A compiled model passes attention a mask, and so may get another of torch's kernels.
            ids = tokens(device, length)
            bound = rounding_bound(lambda ids=ids: exact(ids.cpu()).logits, torch.float16, torch.float16)
            assert distance(fast(ids, use_cache=False).logits.float(), model(ids).logits.float()) <= bound


def test_generating_with_a_static_cache(llama, device):
    """On a GPU, transformers then compiles the decoding step into CUDA graphs."""
    need_torch(device)
    torch.compiler.reset()
    model = load(llama, quantize="int8-g32", device=device, dtype="float16")
    ids = tokens(device)
    options = {"max_new_tokens": 6, "min_new_tokens": 6, "output_logits": True, "return_dict_in_generate": True}
    output = model.generate(ids, attention_mask=torch.ones_like(ids), cache_implementation="static", **options)
    exact = load(llama, quantize="int8-g32", fuse=False).requires_grad_(False)

    def expected():
        return exact(output.sequences.cpu()).logits[:, -7:-1]

    assert distance(torch.stack(output.logits, 1).cpu(), expected()) <= rounding_bound(expected, torch.float16)


def test_saving_its_state(llama, tmp_path):
    from safetensors.torch import load_model, save_model

    model = load(llama, quantize="nvfp4")
    expected = logits(model)
    save_model(model, tmp_path / "state.safetensors")
    model.model.layers[0].mlp.up_proj.weight.refill(torch.zeros(160, 64))
    load_model(model, tmp_path / "state.safetensors")
    assert torch.equal(logits(model), expected)


def test_shards_a_generation_config_and_another_class(llama):
    quantized, twin = fp8_blocks(llama)
    tensors = load_file(quantized / "model.safetensors")
    files = {key: f"part{index % 2}.safetensors" for index, key in enumerate(tensors)}
    for file in set(files.values()):
        save_file({key: each for key, each in tensors.items() if files[key] == file}, quantized / file)
    (quantized / "model.safetensors").unlink()
    (quantized / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    (quantized / "generation_config.json").write_text('{"eos_token_id": [2, 5]}', encoding="utf-8-sig")
    model = load(str(quantized))
    assert model.generation_config.eos_token_id == [2, 5]
    (quantized / "generation_config.json").unlink()
    assert_same_model(load(quantized), twin)
    with torch.no_grad():
        hidden = load(quantized, model_class=transformers.AutoModel)(tokens()).last_hidden_state
        assert torch.equal(hidden, model.model(tokens()).last_hidden_state)
