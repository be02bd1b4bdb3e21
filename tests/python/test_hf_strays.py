"""Stored tensors and settings that the model does not use: which are harmless, and which are errors."""

import json
import shutil

import pytest

from bitmill import CheckpointError
from hf_support import (
    assert_agree,
    assert_same_model,
    dense_checkpoint,
    edit_config,
    edit_tensors,
    fp8_blocks,
    load,
    load_file,
    rounded_twin,
    tokens,
    torch,
    transformers,
)
from load_support import FakeHub

BLOCK = "model.layers.0"


@pytest.fixture
def llama(tmp_path):
    return dense_checkpoint(tmp_path / "llama", "llama")


def add(folder, tensors):
    edit_tensors(folder, lambda stored: stored.update(tensors))


def test_another_models_weights_are_refused(tmp_path):
    dense = dense_checkpoint(tmp_path / "qwen3", "qwen3")
    message = r"self_attn\.k_norm\.weight \(2\), .* for which Llama\w+ has no place"
    for model_class in (transformers.LlamaForCausalLM, transformers.LlamaModel):
        edit_config(dense, mlp_bias=False)
        with pytest.raises(CheckpointError, match=message):
            load(dense, quantize="nvfp4", model_class=model_class)
    edit_config(dense, model_type="llama", architectures=["LlamaForCausalLM"])
    for options in ({}, {"model_class": transformers.AutoModel}, {"rms_norm_eps": 1e-3}):
        with pytest.raises(CheckpointError, match=message):
            load(fp8_blocks(shutil.copytree(dense, tmp_path / f"copy{list(options)}"))[0], **options)


@pytest.mark.parametrize(
    "name",
    [
        f"{BLOCK}.self_attn.q_proj.bias",
        f"{BLOCK}.self_attn.sinks",
        f"{BLOCK}.mlp.up_proj.lora_A.weight",
        f"{BLOCK}.mlp.up_proj.pre_quant_scale",
        f"{BLOCK}.mlp.up_proj.input_scale",
        "model.layers.2.input_layernorm.weight",
        f"{BLOCK}.self_attn.q_scale",
        "model.embed_norm.weight",
        "lm_head.bias",
    ],
)
def test_a_tensor_with_no_place_is_refused(name, llama):
    add(llama, {name: torch.ones(64)})
    with pytest.raises(CheckpointError, match=name):
        load(llama, quantize="nvfp4")


@pytest.mark.parametrize("name", ["input_scale", "input_layernorm.input_scale", "mlp.output_scale"])
def test_a_models_own_scale_is_not_taken_for_a_quantizers(name, llama):
    quantized, _ = fp8_blocks(llama)
    add(quantized, {f"{BLOCK}.{name}": torch.full((), 2.0)})
    with pytest.raises(CheckpointError, match=f"{BLOCK}.{name}"):
        load(quantized)


def test_a_second_copy_of_a_layer_is_refused(llama):
    add(llama, {"layers.0.mlp.up_proj.weight": torch.ones(160, 64)})
    with pytest.raises(CheckpointError, match=r"layers\.0\.mlp\.up_proj\.weight, for which"):
        load(llama, quantize="nvfp4")


def test_harmless_tensors_are_left_out(llama):
    quantized, twin = fp8_blocks(llama)
    idle = {
        f"{BLOCK}.self_attn.rotary_emb.inv_freq": torch.ones(8),
        f"{BLOCK}.self_attn.k_proj.k_bias": torch.ones(1),
        f"{BLOCK}.self_attn.v_scale": torch.ones(()),
        f"{BLOCK}.attn.bias": torch.ones(1, 1, 4, 4, dtype=torch.bool),
        "model.position_ids": torch.arange(4),
        "lm_head.bias": torch.zeros(96),
        "lm_head.input_scale": torch.ones(()),
    }
    parts = ["mtp.fc.weight", "v_head.summary.weight", "model.vision_tower.patches.weight"]
    add(quantized, idle | {name: torch.ones(4, 4) for name in parts})
    model = load(quantized)
    assert_same_model(model, twin)
    cache, left_out = model.bitmill_report.notes
    assert "KV cache" in cache
    assert sorted(left_out.partition("them: ")[2].split(", ")) == sorted(parts)


def test_rotations_are_left_out_only_if_the_settings_put_them_in_the_weights(llama):
    quantized, twin = fp8_blocks(llama)
    add(quantized, {"spinquant_R1": torch.eye(64), "spinquant_R2_head": torch.eye(16)})
    with pytest.raises(CheckpointError, match="spinquant_R1"):
        load(quantized)
    settings = json.loads((quantized / "config.json").read_text())["quantization_config"]
    spin = {"r1": True, "r2": True, "r3": False, "r4": False, "online_r1_rotation": False}
    edit_config(quantized, quantization_config=settings | {"spinquant_config": spin})
    assert_same_model(load(quantized), twin)
    edit_config(quantized, quantization_config=settings | {"spinquant_config": spin | {"online_r1_rotation": True}})
    with pytest.raises(CheckpointError, match="no rotations"):
        load(quantized)


def test_blocks_after_the_last_are_left_out_only_if_they_are_for_drafts_or_the_user_says_so(llama):
    quantized, twin = fp8_blocks(llama)
    edit_config(twin, num_hidden_layers=1)
    assert_same_model(load(quantized, num_hidden_layers=1), twin)
    edit_config(quantized, num_hidden_layers=1)
    with pytest.raises(CheckpointError, match=r"holds model\.layers\.1\..* has no place"):
        load(quantized)
    edit_config(quantized, num_nextn_predict_layers=1)
    assert_same_model(load(quantized), twin)


def test_heads_that_other_classes_of_the_family_have(tmp_path):
    config = transformers.BertConfig(
        vocab_size=96, hidden_size=64, intermediate_size=96, num_hidden_layers=1, num_attention_heads=4
    )
    transformers.BertForPreTraining(config).save_pretrained(folder := tmp_path / "bert")
    edit_config(folder, architectures=["BertForMaskedLM"])  # as BERT's own checkpoint is labelled
    model = load(folder, quantize={"encoder": "nvfp4"})
    assert "cls.seq_relationship.weight" in model.bitmill_report.notes[0]
    reference = type(model).from_pretrained(rounded_twin(folder, "nvfp4", r"encoder.*(query|key|value|dense)\.weight"))
    assert_agree(model, reference)


def test_an_encoder_without_its_decoder(tmp_path):
    dense = dense_checkpoint(tmp_path / "t5", "t5")
    encoder, whole = (load(dense, quantize="nvfp4", model_class=each) for each in (transformers.T5EncoderModel, None))
    with torch.no_grad():
        assert torch.equal(encoder(tokens())[0], whole.encoder(tokens())[0])


def test_a_part_that_cannot_be_read_is_refused_unless_it_is_a_drafts(llama):
    def shards(table):
        codes = torch.ones(48, 64).to(torch.float8_e4m3fn)
        return {f"{table}.shard_{i}.weight": codes.clone() for i in (0, 1)} | {f"{table}.weight_scale": torch.ones(1)}

    quantized, twin = fp8_blocks(llama)
    add(quantized, shards("mtp.ngram_embedding"))
    assert_same_model(load(quantized), twin)
    add(quantized, shards("model.ngram_embedding"))
    with pytest.raises(CheckpointError, match=r"model\.ngram_embedding"):
        load(quantized)


def test_the_file_that_the_configuration_names_is_read(llama, tmp_path):
    other = dense_checkpoint(tmp_path / "other", "llama", seed=1)
    shutil.copy(other / "model.safetensors", llama / "tuned.safetensors")
    edit_config(llama, transformers_weights="tuned.safetensors")
    assert_same_model(load(llama, quantize="nvfp4"), rounded_twin(other, "nvfp4"))


def test_eager_attention_in_the_configuration_is_kept(llama):
    edit_config(llama, attn_implementation="eager", fusion_config={"patch_embeddings": True})
    assert load(llama, quantize="nvfp4").config._attn_implementation == "eager"
    assert load(llama, quantize="nvfp4", attn_implementation="sdpa").config._attn_implementation == "sdpa"


OWN_CODE = {"auto_map": {"AutoModelForCausalLM": "looped.Looped"}, "architectures": ["Looped"], "loops": 2}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"transformers_weights": "../tuned.safetensors"}, "transformers_weights .* no such file"),
        ({"configuration_files": ["config.4.0.0.json"]}, r"reads config\.4\.0\.0\.json and not config\.json"),
        ({"fusion_config": {"rotate": True}}, "fusion_config .* does not know"),
        (OWN_CODE, "code of its own .* LlamaForCausalLM would ignore: loops; pass model_class"),
    ],
)
def test_settings_that_make_it_another_model(fields, message, llama):
    edit_config(llama, **fields)
    with pytest.raises(CheckpointError, match=message):
        load(llama, quantize="nvfp4")


def test_own_code_is_no_obstacle_to_a_class_that_is_named(llama):
    twin = rounded_twin(llama, "nvfp4")
    edit_config(llama, **OWN_CODE)
    assert_same_model(load(llama, quantize="nvfp4", model_class=transformers.LlamaForCausalLM), twin)
    edit_config(llama, architectures=["LlamaForCausalLM"])
    assert_same_model(load(llama, quantize="nvfp4"), twin)


@pytest.mark.parametrize("has_config", [False, True])
def test_mistrals_own_format_is_named(has_config, tmp_path):
    folder = dense_checkpoint(tmp_path / "mistral", "mistral")
    renamed = {key.replace("self_attn.q_proj", "attention.wq") for key in load_file(folder / "model.safetensors")}
    edit_tensors(
        folder, lambda all: (all.clear(), all.update({k.removeprefix("model."): torch.ones(1) for k in renamed}))
    )
    (folder / "model.safetensors").rename(folder / "consolidated.safetensors")
    (folder / "params.json").write_text(json.dumps({"dim": 64, "n_layers": 2}))
    if not has_config:
        (folder / "config.json").unlink()
    with pytest.raises(CheckpointError, match=r"in Mistral's own format.*release for transformers"):
        load(folder, quantize="nvfp4")


def test_an_adapter_alone_brings_its_base_model(llama, tmp_path):
    peft = pytest.importorskip("peft")
    (quantized, twin), adapter = fp8_blocks(llama), tmp_path / "adapter"
    settings = peft.LoraConfig(r=4, target_modules=["q_proj", "down_proj"], init_lora_weights=False)
    reference = peft.get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(twin), settings)
    reference.save_pretrained(adapter)
    file = adapter / "adapter_config.json"
    file.write_text(file.read_text().replace(str(twin), str(quantized)))
    assert_agree(load(adapter), reference)
    shutil.rmtree(quantized)
    with pytest.raises(CheckpointError, match=r"is an adapter for .*, which is not there"):
        load(adapter)


def test_the_options_for_the_hub(llama, tmp_path, monkeypatch):
    quantized, twin = fp8_blocks(llama)
    (quantized / "generation_config.json").write_text('{"eos_token_id": [2, 5]}')
    hub, cache = FakeHub(monkeypatch, quantized), tmp_path / "cache"
    hub.token = "secret"
    with pytest.raises(CheckpointError, match="owner/model"):
        load("owner/model", cache_dir=cache)
    load("owner/model", token="secret", cache_dir=cache)
    hub.requests.clear()
    model = load("owner/model", cache_dir=cache, local_files_only=True)
    assert (hub.requests, hub.cache.exists(), model.generation_config.eos_token_id) == ([], False, [2, 5])
    assert_agree(model, type(model).from_pretrained(twin))
