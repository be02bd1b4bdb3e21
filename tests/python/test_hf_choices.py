"""Which layers `quantize` and `skip` round, and to what."""

import pytest

from hf_support import (
    PROJECTIONS,
    assert_agree,
    assert_same_model,
    dense_checkpoint,
    edit_config,
    edit_tensors,
    fp8_blocks,
    gpt_oss_mxfp4,
    load,
    rounded_twin,
    torch,
    transformers,
)
from torch_support import Linear


@pytest.fixture
def llama(tmp_path):
    return dense_checkpoint(tmp_path / "llama", "llama")


@pytest.fixture
def tied(tmp_path):
    return dense_checkpoint(tmp_path / "qwen2", "qwen2")


def test_skip_adds_to_the_defaults(llama):
    model = load(llama, quantize="nvfp4", skip=["down_proj", "layers.0.self_attn", "*.1.*.[qk]_proj"])
    dense = dict(model.bitmill_report.dense)
    assert "name it in quantize" in dense.pop("lm_head")
    assert list(dense.values()) == ["named in skip"] * 8
    assert_same_model(model, rounded_twin(llama, "nvfp4", r"(gate|up)_proj|1\.self_attn\.[vo]_proj"))


def test_an_empty_skip_rounds_the_head_and_says_so(llama, tied):
    with pytest.warns(UserWarning, match="also rounds the output layer"):
        model, other = (load(each, quantize="nvfp4", skip=[]) for each in (llama, tied))
    assert_same_model(model, rounded_twin(llama, "nvfp4", f"{PROJECTIONS}|lm_head"))
    assert other.lm_head.weight is other.model.embed_tokens.weight
    assert "lm_head" in load(llama, quantize={"*": "nvfp4"}, skip=[]).bitmill_report.dense


def test_the_last_pattern_that_matches_decides(llama):
    formats = {"mlp": "INT8-g32", "*": "nvfp4", "down_proj": "fp8-channel", "layers.1.mlp": None, "o_proj": "mxfp4"}
    model = load(llama, quantize=formats, skip=["0.self_attn.o_proj"])
    assert len(model.bitmill_report.formats) == 10
    twin = llama
    for format, pattern in [
        ("nvfp4", "[qkv]_proj"),
        ("mxfp4", r"1\.self_attn\.o_proj"),
        ("int8-g32", r"0\.mlp\.(gate|up)"),
        ("fp8-channel", r"0\.mlp\.down"),
    ]:
        twin = rounded_twin(twin, format, pattern)
    assert_same_model(model, twin)


def test_what_no_pattern_matches_stays_dense(llama):
    model = load(llama, quantize={"q_proj": "int8-g32", "k_proj": "nvfp4", "v_proj": "nvfp4"})
    assert model.bitmill_report.dense["model.layers.0.mlp.up_proj"] == "no pattern of quantize matches it"
    assert_same_model(model, rounded_twin(rounded_twin(llama, "int8-g32", "q_proj"), "nvfp4", "[kv]_proj"))


@pytest.mark.parametrize(
    ("quantize", "error", "message"),
    [
        ({"*": "nvfp4", "dwon_proj": None}, ValueError, "holds 'dwon_proj', which matches no linear layer"),
        ({"embed_tokens": "nvfp4"}, ValueError, "holds 'embed_tokens', which matches no linear layer"),
        ({"q_proj": "mxfp4", "self_attn": "nvfp4"}, ValueError, "'q_proj', which decides no layer .* by 'self_attn'"),
        ({"mlp": "int3"}, ValueError, r"quantize\['mlp'\]: .*int3"),
        ({"mlp": 4}, TypeError, r"quantize\['mlp'\]: format is 4"),
        ({"*": None}, ValueError, "holds no format"),
        ({}, ValueError, "holds no format"),
        ({0: "nvfp4"}, TypeError, "pass a format, or a mapping"),
        (["nvfp4"], TypeError, "pass a format, or a mapping"),
    ],
)
def test_bad_patterns(quantize, error, message, llama):
    with pytest.raises(error, match=message):
        load(llama, quantize=quantize)


@pytest.mark.parametrize(
    ("quantize", "rounded"),
    [
        ({"*": "nvfp4"}, set()),
        ({"layers.0*": "nvfp4", "1.mlp": "nvfp4"}, set()),
        ({"*head": "nvfp4"}, {"lm_head"}),
        ({"shared_expert_gate": "nvfp4", "layers.1": None}, {"model.layers.0.mlp.shared_expert_gate"}),
    ],
)
def test_the_head_and_routers_are_rounded_only_by_name(quantize, rounded, tmp_path):
    dense = dense_checkpoint(tmp_path / "qwen2_moe", "qwen2_moe")
    formats = load(dense, quantize=quantize, skip=["mlp.gate"]).bitmill_report.formats
    assert {name for name in formats if not name.endswith("_proj")} == rounded


def test_a_classifiers_output_layer_is_rounded_only_by_name(tmp_path):
    config = transformers.AutoConfig.from_pretrained(dense_checkpoint(tmp_path / "llama", "llama"))
    transformers.LlamaForSequenceClassification(config).save_pretrained(folder := tmp_path / "classifier")
    assert "name it in quantize" in load(folder, quantize="nvfp4").bitmill_report.dense["score"]
    assert load(folder, quantize={"score": "nvfp4"}).bitmill_report.formats == {"score": "nvfp4"}


@pytest.mark.parametrize("stored", ["model.embed_tokens.weight", "lm_head.weight"])
def test_rounding_a_tied_head(stored, tied):
    def untie(tensors):
        tensors["lm_head.weight"] = tensors["model.embed_tokens.weight"].clone()

    twin = rounded_twin(tied, "nvfp4")
    edit_tensors(twin, untie)
    edit_config(twin, tie_word_embeddings=False)
    edit_tensors(tied, lambda tensors: tensors.update({stored: tensors.pop("model.embed_tokens.weight")}))
    model = load(tied, quantize={"*": "nvfp4", "lm_head": "int4-g32"})
    model.tie_weights()
    assert isinstance(model.lm_head, Linear)
    assert model.config.tie_word_embeddings is False
    assert_same_model(model, rounded_twin(twin, "int4-g32", "lm_head"))


def test_the_other_ties_of_an_encoder_and_a_decoder_remain(tmp_path):
    dense = dense_checkpoint(tmp_path / "t5", "t5")
    model, reference = load(dense, quantize={"lm_head": "nvfp4", "wo": "nvfp4"}), load(dense, quantize={"wo": "nvfp4"})
    assert model.encoder.embed_tokens.weight is model.shared.weight
    reference.lm_head.weight = torch.nn.Parameter(torch.as_tensor(model.lm_head.weight.dequantize()))
    assert_agree(model, reference)


def test_rounding_what_a_checkpoint_leaves_dense(tmp_path):
    quantized, twin = gpt_oss_mxfp4(dense_checkpoint(tmp_path / "gpt_oss", "gpt_oss"))
    model = load(quantized, quantize={"*": "fp8-channel", "lm_head": "int8-g32"})
    formats = list(model.bitmill_report.formats.values())
    assert [formats.count(each) for each in ("mxfp4", "fp8-channel", "int8-g32")] == [16, 8, 1]
    assert_same_model(model, rounded_twin(rounded_twin(twin, "fp8-channel"), "int8-g32", "lm_head"))
    assert len(load(quantized, quantize="fp8-channel", activations="fp8").bitmill_report.w8a8) == 8 + 16


def test_a_quantized_layer_is_not_rounded_again(llama):
    quantized, _ = fp8_blocks(llama)
    with pytest.raises(ValueError, match="already quantized, as fp8-block, with no dense layer left"):
        load(quantized, quantize="nvfp4")
    with pytest.raises(ValueError, match=r"'mlp', which decides no layer .* already quantized, as fp8-block"):
        load(quantized, quantize={"mlp": "nvfp4", "lm_head": "nvfp4"})


def test_formats_for_experts(tmp_path):
    dense = dense_checkpoint(tmp_path / "qwen2_moe", "qwen2_moe")
    model = load(dense, quantize={"experts": "nvfp4", "experts.*.down_proj": "int8-g32", "experts.1": None})
    twin = rounded_twin(dense, "nvfp4", r"experts\.[023]\.(gate|up)")
    assert_same_model(model, rounded_twin(twin, "int8-g32", r"experts\.[023]\.down"))
