"""save_pretrained writes what bitmill loads back bit for bit, or refuses."""

import copy
import gc
import pickle
import re
import weakref

import pytest

import bitmill
from hf_support import (
    JOINED,
    dense_checkpoint,
    edit_tensors,
    fp8_blocks,
    fp8_static,
    gpt_oss_mxfp4,
    gptq_act_order,
    load,
    logits,
    modelopt_nvfp4,
    rewrite,
    torch,
    transformers,
)
from saving_support import WHOLE, config_of, layers_of, mxfp8, put, round_trip
from tiny_models import inputs, tiny_model

load_file = pytest.importorskip("safetensors.torch").load_file

DOWN = "model.layers.0.mlp.down_proj"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return dense_checkpoint(tmp_path_factory.mktemp("whole"), "llama", **WHOLE, attention_bias=True)


@pytest.fixture(scope="module")
def ragged(tmp_path_factory):
    return dense_checkpoint(tmp_path_factory.mktemp("ragged"), "llama")


@pytest.mark.parametrize(
    ("format", "activations", "dtype"),
    [
        ("int4-g32", None, "float32"),
        ("int4-g128-zeros", None, "float16"),
        ("int4-channel-zeros", None, "bfloat16"),
        ("int8-g64-zeros", None, "float32"),
        ("int8-channel", None, "float16"),
        ("fp8-tensor", "fp8", "bfloat16"),
        ("fp8-channel", None, "float32"),
        ("fp8-channel", "fp8-g128", "float32"),
        ("fp8-g64", None, "bfloat16"),
        ("fp8-block", "fp8", "float32"),
        ("fp8-block", "fp8-token", "float16"),
        ("int4-g128", "fp8", "float32"),
        ("int8-channel", "int8-token", "float32"),
        ("nvfp4", None, "float32"),
        ("mxfp4", None, "bfloat16"),
    ],
)
def test_each_format_is_saved_as_compressed_tensors(whole, tmp_path, format, activations, dtype):
    model = load(whole, quantize=format, activations=activations, dtype=dtype)
    assert model.bitmill_report.fused
    settings = round_trip(model, tmp_path)
    assert (settings["quant_method"], settings["ignore"]) == ("compressed-tensors", ["lm_head"])
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "config.json",
        "generation_config.json",
        "model.safetensors",
    ]
    assert not hasattr(model.config, "quantization_config")


@pytest.mark.parametrize(
    ("format", "activations", "label"),
    [
        ("int4-g64", None, ("gptq", "gptq")),
        ("int4-g128-zeros", None, ("gptq", "gptq_v2")),
        ("int8-g48", None, ("gptq", "gptq")),
        ("fp8-block", "fp8", ("compressed-tensors", None)),
    ],
)
def test_short_last_groups_take_a_layout_that_has_them(ragged, tmp_path, format, activations, label):
    settings = round_trip(load(ragged, quantize=format, activations=activations, skip=["o_proj"]), tmp_path)
    assert (settings["quant_method"], settings.get("checkpoint_format")) == label


def test_a_zero_point_of_zero_survives_gptq(ragged, tmp_path):
    model = load(ragged, quantize="int8-g64")
    put(model, DOWN, weight := bitmill.quantize(torch.rand(64, 160), "int4-g128-zeros"))
    assert not weight.unpack().zeros.any()
    assert list(round_trip(model, tmp_path)["dynamic"].values()) == [{"bits": 4, "group_size": 128, "sym": False}]


@pytest.mark.parametrize(
    ("write", "method"),
    [(gptq_act_order, "gptq"), (modelopt_nvfp4, "compressed-tensors"), (fp8_static, "compressed-tensors")],
)
def test_a_quantized_checkpoint_is_saved_again(tmp_path, write, method):
    source, _ = write(dense_checkpoint(tmp_path / "dense", "llama"))
    model = load(source, activations="checkpoint")
    assert round_trip(model, tmp_path / "saved")["quant_method"] == method
    if write is gptq_act_order:
        before, after = (load_file(each / "model.safetensors") for each in (source, tmp_path / "saved"))
        assert before.keys() == after.keys()
        assert all(torch.equal(before[key], after[key]) for key in before)


def test_mxfp8_keeps_its_exponents(tmp_path):
    source, _ = mxfp8(dense_checkpoint(tmp_path / "dense", "llama"))
    assert round_trip(load(source), tmp_path / "saved")["format"] == "mxfp8-quantized"
    before, after = (load_file(each / "model.safetensors") for each in (source, tmp_path / "saved"))
    assert torch.equal(before[f"{DOWN}.weight_scale"], after[f"{DOWN}.weight_scale"])


def test_formats_mix(whole, tmp_path):
    model = load(whole, quantize="int4-g32", fuse=False)
    parts = vars(bitmill.quantize(torch.randn(128, 256) / 8, "nvfp4").unpack())
    put(model, DOWN, bitmill.Weight.from_codes(**parts | {"global_scale": None, "global_divisor": 4321.0}))
    put(model, "lm_head", bitmill.quantize(model.lm_head.weight, "nvfp4"))
    up = bitmill.quantize(torch.randn(256, 128) / 8, "fp8-channel", scale_dtype="float16")
    put(model, "model.layers.0.mlp.up_proj", up, activations="fp8", activation_scale=0.017)
    for name, scale in (("mlp.gate_proj", 0.02), ("self_attn.o_proj", None)):
        name = f"model.layers.0.{name}"
        integers = bitmill.quantize(torch.randn(model.get_submodule(name).weight.shape) / 8, "int8-channel")
        put(model, name, integers, activations="int8", activation_scale=scale)
    model.save_pretrained(tmp_path)
    assert config_of(tmp_path)["quantization_config"]["format"] == "mixed-precision"
    assert torch.equal(logits(load(tmp_path, activations="checkpoint", fuse=False)), logits(model))
    assert load_file(tmp_path / "model.safetensors")[f"{DOWN}.weight_global_scale"].tolist() == [4321]


def test_a_tied_head_is_stored_once(tmp_path):
    round_trip(load(dense_checkpoint(tmp_path / "dense", "qwen2"), quantize="int4-g32"), tmp_path / "saved")
    assert config_of(tmp_path / "saved")["tie_word_embeddings"]
    assert "lm_head.weight" not in load_file(tmp_path / "saved" / "model.safetensors")


@pytest.mark.parametrize(("kind", "stays_tied"), [("qwen2", False), ("gpt2", False), ("t5", True)])
def test_a_rounded_head_is_untied_unless_the_flag_means_more(tmp_path, kind, stays_tied):
    model = load(dense_checkpoint(tmp_path / "dense", kind), quantize={"*": "int4-g32", "lm_head": "int8-channel"})
    round_trip(model, tmp_path / "saved")
    assert config_of(tmp_path / "saved")["tie_word_embeddings"] == stays_tied


def test_conv1d_layers_are_saved_as_gptq(tmp_path):
    model = load(dense_checkpoint(tmp_path / "dense", "gpt2"), quantize="int4-channel-zeros", skip=["c_fc"])
    assert round_trip(model, tmp_path / "saved")["quant_method"] == "gptq"


def test_a_bias_that_the_architecture_lacks_is_kept(tmp_path):
    source, _ = gptq_act_order(dense_checkpoint(tmp_path / "dense", "llama"), "down_proj")
    plain = {"g_idx": torch.arange(160, dtype=torch.int32) // 32, "bias": torch.randn(64)}
    extra = {f"model.layers.{i}.mlp.down_proj.{key}": each.clone() for i in (0, 1) for key, each in plain.items()}
    edit_tensors(source, lambda tensors: tensors.update(extra))
    assert round_trip(load(source), tmp_path / "saved")["quant_method"] == "gptq"


def test_scaled_activations_are_saved_as_awq(tmp_path):
    def write(key, weight):
        (n, k), name = weight.shape, key.removesuffix(".weight")
        codes, zeros = (torch.randint(-(2**31), 2**31, (rows, n // 8), dtype=torch.int32) for rows in (k, k // 32))
        return {f"{name}.qweight": codes, f"{name}.qzeros": zeros, f"{name}.scales": scales(k // 32, n) / 50}, weight

    def scales(*shape):
        return (1 + torch.rand(shape)).half()

    settings = {"quant_method": "awq", "bits": 4, "group_size": 32, "zero_point": True}
    source, _ = rewrite(dense_checkpoint(tmp_path / "dense", "llama"), r"_proj\.weight", write, settings)
    edit_tensors(source, lambda tensors: tensors.update({"model.layers.0.mlp.act_fn.scales": scales(160).float()}))
    assert round_trip(load(source), tmp_path / "saved")["quant_method"] == "awq"
    before, after = (load_file(each / "model.safetensors") for each in (source, tmp_path / "saved"))
    assert before.keys() == after.keys()
    assert all(torch.equal(before[key], after[key]) for key in before)


@pytest.mark.parametrize(
    ("kind", "original", "format", "skip"),
    [
        ("mixtral", True, "int4-g32", None),
        ("mixtral", False, "nvfp4", None),
        ("mixtral", True, "int4-g64-zeros", ["layers.0.mlp.experts", "experts.1.up_proj"]),
        ("qwen2_moe", False, "fp8-tensor", ["layers.1.mlp.experts.2"]),
        ("qwen2_moe", False, "fp8-block", None),
        ("gpt_oss", True, "int8-channel", ["experts.3"]),
        ("gpt_oss", True, "mxfp4", None),
        ("llama4", True, "fp8-channel", None),
    ],
)
def test_experts_are_saved_one_by_one(tmp_path, kind, original, format, skip):
    model = load(dense_checkpoint(tmp_path / "dense", kind, original=original), quantize=format, skip=skip)
    round_trip(model, tmp_path / "saved", same_layers=original and kind == "mixtral")


@pytest.mark.parametrize("kind", ["mixtral", "qwen2_moe", "t5"])
def test_names_are_those_of_transformers_own_save(tmp_path, kind):
    source = dense_checkpoint(tmp_path / "source", kind, original=False)
    load(source, quantize="fp8-channel").save_pretrained(tmp_path / "saved")
    saved = {key for key in load_file(tmp_path / "saved" / "model.safetensors") if not key.endswith("_scale")}
    assert saved == set(load_file(dense_checkpoint(tmp_path / "dense", kind) / "model.safetensors"))


@pytest.mark.parametrize("kind", ["granitemoe", "prophetnet", "nemotron_h", "deepseek_v3"])
def test_architectures_with_unusual_names(tmp_path, kind):
    tiny_model(kind).save_pretrained(tmp_path / "dense")
    model = load(tmp_path / "dense", quantize={"*": "int8-channel", "lm_head": "fp8-channel"})
    model.save_pretrained(tmp_path / "saved")
    before, after = (each(**inputs(each), use_cache=False).logits for each in (model, load(tmp_path / "saved")))
    assert torch.equal(before, after)


def test_the_models_own_names_can_be_kept(tmp_path):
    source, _ = fp8_blocks(dense_checkpoint(tmp_path / "dense", "mixtral"))
    round_trip(load(source), tmp_path / "saved", save_original_format=False)
    assert "model.layers.0.mlp.experts.3.up_proj" in bitmill.load(tmp_path / "saved")


def test_gpt_oss_keeps_its_own_layout(tmp_path):
    source, _ = gpt_oss_mxfp4(dense_checkpoint(tmp_path / "dense", "gpt_oss"))
    assert round_trip(load(source), tmp_path / "saved")["quant_method"] == "mxfp4"
    before, after = (load_file(each / "model.safetensors") for each in (source, tmp_path / "saved"))
    assert before.keys() == after.keys()
    assert all(torch.equal(before[key], after[key]) for key in before)


def _fractional(model):
    put(model, DOWN, bitmill.quantize(torch.randn(64, 160), "int4-g32-zeros", zero_dtype="bfloat16"))


def _two_global_scales(model):
    put(model, DOWN, bitmill.concat([bitmill.quantize(torch.randn(32, 160), "nvfp4") for _ in range(2)]))


def _short_group_beside_fp8(model):
    put(model, DOWN, bitmill.quantize(torch.randn(64, 160), "int4-g64"))


def _wrapped(model):
    model.model.layers[0].mlp.down_proj = torch.nn.Sequential(model.get_submodule(DOWN))


def _shortened(model):
    model.config.intermediate_size = 128


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (_fractional, f"{DOWN} has fractional zero points; quantize it with integer ones"),
        (_two_global_scales, f"{DOWN} has a global scale that .* differs between rows"),
        (_short_group_beside_fp8, f"{DOWN} is int4-g64, and its 160 inputs leave a short last group; quantize"),
        (_wrapped, f"holds {DOWN}.0.weight, for which LlamaForCausalLM has no place"),
        (_shortened, "lacks .*gate_proj.* make model.config match"),
    ],
)
def test_what_no_layout_holds_is_refused_before_writing(ragged, tmp_path, change, message):
    model = load(ragged, quantize="fp8-channel")
    change(model)
    with pytest.raises(ValueError, match=message):
        model.save_pretrained(tmp_path / "saved")
    assert not any(tmp_path.iterdir())


def test_floats_in_conv1d_layers_are_refused(tmp_path):
    model = load(dense_checkpoint(tmp_path / "dense", "gpt2"), quantize="nvfp4")
    with pytest.raises(ValueError, match=r"h\.0\.attn\.c_attn is a Conv1D.* quantize to integers"):
        model.save_pretrained(tmp_path / "saved")


@pytest.mark.parametrize(
    ("kind", "format", "skip", "readers"),
    [
        ("llama", "nvfp4", None, []),
        ("mixtral", "nvfp4", ["self_attn"], ["transformers"]),
        ("mixtral", "mxfp4", None, []),
        ("llama4", "fp8-tensor", None, []),
        ("gpt_oss", "mxfp4", None, ["transformers"]),
        ("gpt_oss", "mxfp4", ["self_attn", "lm_head"], []),
    ],
)
def test_known_misreadings_are_reported(tmp_path, caplog, kind, format, skip, readers):
    load(dense_checkpoint(tmp_path / "dense", kind, original=False), quantize=format, skip=skip).save_pretrained(
        tmp_path
    )
    assert [record.message.split()[0] for record in caplog.records if record.name == "bitmill"] == readers


@pytest.mark.parametrize(
    ("kind", "options"),
    [("llama", {}), ("llama", {"fuse": False, "skip": ["q_proj"]}), ("mixtral", {}), ("qwen2_moe", {})],
)
def test_the_layers_that_engines_join_have_one_global_scale(tmp_path, kind, options):
    """vLLM keeps only one for them."""
    load(dense_checkpoint(tmp_path / "dense", kind), quantize="nvfp4", **options).save_pretrained(tmp_path)
    groups = {}
    for key, scale in load_file(tmp_path / "model.safetensors").items():
        if key.endswith("weight_global_scale"):
            groups.setdefault(re.sub("|".join(JOINED), "joined", key), []).append(scale.item())
    assert {len(scales) for key, scales in groups.items() if "joined" in key} == ({2} if options else {2, 3})
    assert all(len(set(scales)) == 1 for scales in groups.values())
    assert len({scales[0] for scales in groups.values()}) == len(groups)


def test_changes_to_the_model_are_saved(whole, tmp_path):
    model = load(whole, quantize="int4-g32").half()
    model.model.layers[0].self_attn.k_proj.weight.refill(torch.randn(64, 128))
    model.generation_config = transformers.GenerationConfig(max_new_tokens=7)
    model.save_pretrained(tmp_path)
    again = load(tmp_path).half()  # which rounds the rotary frequencies too
    assert torch.equal(logits(again), logits(model))
    assert (config_of(tmp_path)["dtype"], again.generation_config.max_new_tokens) == ("float16", 7)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_saves_itself(whole, tmp_path, duplicate):
    model = load(whole, quantize="int4-g32")
    other = duplicate(model)
    other.get_submodule(DOWN).weight.refill(torch.randn(128, 256))
    round_trip(other, tmp_path / "other")
    round_trip(model, tmp_path / "model")


def test_compiled_parts_keep_their_names(whole, tmp_path):
    model = load(whole, quantize="int4-g32", fuse=False)
    expected = logits(model)
    model.model, model.lm_head = (torch.compile(each, backend="eager") for each in (model.model, model.lm_head))
    model.save_pretrained(tmp_path)
    assert torch.equal(logits(load(tmp_path, fuse=False)), expected)


def test_saving_keeps_no_model_alive(whole, tmp_path):
    gc.disable()
    try:
        model = load(whole, quantize="int4-g32")
        layer, save = weakref.ref(model.get_submodule(DOWN)), model.save_pretrained
        del model
        save(tmp_path)
        del save
        assert layer() is None
    finally:
        gc.enable()
    assert DOWN in bitmill.load(tmp_path)


def test_a_model_within_a_model_is_saved_alone(whole, tmp_path):
    model = load(whole, quantize="int4-g32").model
    model.save_pretrained(tmp_path)
    assert list(layers_of(load(tmp_path))) == list(layers_of(model))
