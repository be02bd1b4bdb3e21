"""LoRA adapters give on a bitmill model what they give on its dense twin, or are refused."""

import copy
import shutil

import pytest

import bitmill
from hf_support import (
    assert_agree,
    assert_differ,
    dense_checkpoint,
    distance,
    load,
    logits,
    logits_bound,
    rounded_twin,
    torch,
    transformers,
)
from support import need_torch

peft = pytest.importorskip("peft", reason="no peft")

FORMAT = "int4-g32"
ATTENTION = ["q_proj", "v_proj"]
WITH_HEAD = {"*": FORMAT, "lm_head": FORMAT}


def adapted(tmp_path, kind="llama", **settings):
    """The dense checkpoint, and its rounded twin under a random adapter, which is saved as tmp_path / "adapter"."""
    dense = dense_checkpoint(tmp_path / "dense", kind)
    twin = transformers.AutoModelForCausalLM.from_pretrained(rounded_twin(dense, FORMAT))
    model = peft.get_peft_model(twin, peft.LoraConfig(r=4, **{"target_modules": ATTENTION} | settings))
    with torch.no_grad():
        for parameter in (each for each in model.parameters() if each.requires_grad):
            parameter.normal_(std=0.12)
    model.save_pretrained(tmp_path / "adapter")
    return dense, model.eval()


@pytest.mark.parametrize("fuse", [True, False])
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("llama", {}),
        ("llama", {"target_modules": "all-linear", "use_rslora": True, "rank_pattern": {"up_proj": 2}}),
        ("qwen2", {"bias": "all"}),
        ("llama", {"modules_to_save": ["o_proj", "lm_head"]}),
        ("mixtral", {}),
    ],
)
def test_peft_loads_an_adapter(kind, settings, fuse, tmp_path):
    dense, twin = adapted(tmp_path, kind, **settings)
    base = load(dense, quantize=FORMAT, fuse=fuse)
    assert_differ(logits(base), twin)
    model = peft.PeftModel.from_pretrained(base, tmp_path / "adapter")
    assert_agree(model, twin)
    assert_agree(copy.deepcopy(model), twin)
    assert type(base.model.layers[0].self_attn.q_proj.base_layer) is bitmill.torch.Linear


def test_an_adapter_is_switched_off_and_unloaded(tmp_path):
    dense, _ = adapted(tmp_path)
    model, plain = (load(dense, quantize=FORMAT) for _ in range(2))
    model = peft.PeftModel.from_pretrained(model, tmp_path / "adapter")
    with model.disable_adapter():
        assert_agree(model, plain)
    with pytest.raises(NotImplementedError, match="cannot be merged into a packed weight"):
        model.merge_and_unload()
    assert_agree(model.unload(), plain)


def test_transformers_loads_an_adapter(tmp_path, device):
    need_torch(device)
    dense, twin = adapted(tmp_path)
    model = load(dense, quantize=FORMAT, device=device, dtype="float16")
    model.load_adapter(str(tmp_path / "adapter"))
    assert distance(logits(model), logits(twin)) <= logits_bound(twin, torch.float16)
    assert_differ(logits(load(dense, quantize=FORMAT)), twin)


def test_two_adapters_share_a_layer(tmp_path):
    dense, twin = adapted(tmp_path / "first")
    adapted(tmp_path / "second", target_modules=["q_proj", "up_proj"])
    model = peft.PeftModel.from_pretrained(load(dense, quantize=FORMAT), tmp_path / "first" / "adapter")
    for each in (model, twin):
        each.load_adapter(tmp_path / "second" / "adapter", "second")
        each.base_model.set_adapter(["default", "second"])
    assert_agree(model, twin)


def test_an_adapter_is_made_on_the_meta_device(tmp_path):
    dense, twin = adapted(tmp_path)
    base = load(dense, quantize=FORMAT)
    assert_agree(peft.PeftModel.from_pretrained(base, tmp_path / "adapter", low_cpu_mem_usage=True), twin)


def test_an_adapter_on_a_packed_head_brings_its_weight(tmp_path):
    dense, twin = adapted(tmp_path, target_modules=["q_proj", "lm_head"])
    assert_agree(peft.PeftModel.from_pretrained(load(dense, quantize=WITH_HEAD), tmp_path / "adapter"), twin)
    model = load(dense, quantize=WITH_HEAD)
    model.load_adapter(str(tmp_path / "adapter"))
    assert_agree(model, twin)


def test_a_dense_weight_for_a_packed_layer_is_never_dropped(tmp_path):
    dense, twin = adapted(tmp_path)
    twin.save_pretrained(tmp_path / "adapter", save_embedding_layers=True)
    with pytest.raises(RuntimeError, match=r"lm_head\.weight is a dense layer's"):
        peft.PeftModel.from_pretrained(load(dense, quantize=WITH_HEAD), tmp_path / "adapter")
    with pytest.raises(ValueError, match=r"do not fit this model at lm_head\.weight"):
        load(dense, quantize=WITH_HEAD).load_adapter(str(tmp_path / "adapter"))


def test_an_adapter_beside_the_model_is_applied(tmp_path):
    dense, twin = adapted(tmp_path)
    shutil.copytree(tmp_path / "adapter", dense, dirs_exist_ok=True)
    assert_agree(load(dense, quantize=FORMAT), twin)
    (dense / "adapter_model.safetensors").unlink()
    with pytest.raises(bitmill.CheckpointError, match=r"has no adapter_model\.safetensors"):
        load(dense, quantize=FORMAT)


def test_an_adapter_beside_the_model_must_fit(tmp_path):
    dense, _ = adapted(tmp_path)
    shutil.copytree(tmp_path / "adapter", dense, dirs_exist_ok=True)
    peft.LoraConfig(r=4, target_modules=["q_proj"]).save_pretrained(dense)
    with pytest.raises(bitmill.CheckpointError, match=r"do not fit this model at .*v_proj"):
        load(dense, quantize=FORMAT)


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("llama", {"use_dora": True}, "sets use_dora"),
        ("llama", {"init_lora_weights": "pissa"}, "init_lora_weights 'pissa'"),
        ("llama", {"target_parameters": ["o_proj.weight"]}, "in target_parameters"),
        ("mixtral", {"target_modules": ["q_proj", "w2"]}, "changes the experts"),
        ("mixtral", {"target_modules": "all-linear"}, "changes the experts"),
        ("mixtral", {"target_parameters": ["experts.down_proj"]}, "changes the experts"),
        ("mixtral", {"modules_to_save": ["mlp"]}, "mlp in modules_to_save"),
        ("qwen2", {"trainable_token_indices": [3]}, "needs a dense output layer"),
        ("qwen2", {"target_modules": ["embed_tokens"], "ensure_weight_tying": True}, "needs a dense output layer"),
    ],
)
def test_what_cannot_be_applied_is_refused_and_changes_nothing(kind, settings, message, tmp_path):
    model = load(dense_checkpoint(tmp_path, kind), quantize=WITH_HEAD)
    before = logits(model)
    with pytest.raises(ValueError, match=message):
        peft.get_peft_model(model, peft.LoraConfig(**{"target_modules": ATTENTION} | settings))
    assert torch.equal(logits(model), before)
