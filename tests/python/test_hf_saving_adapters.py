"""save_pretrained never drops an adapter."""

import pytest

from hf_support import assert_differ, dense_checkpoint, load, logits, torch

peft = pytest.importorskip("peft", reason="no peft")


def lora(*targets):
    return peft.LoraConfig(r=4, target_modules=list(targets), init_lora_weights=False)


@pytest.mark.parametrize("target", ["q_proj", "lm_head"])
def test_a_loaded_adapter_is_saved_alone_and_beside_its_base(tmp_path, target):
    model = load(dense_checkpoint(tmp_path / "dense", "llama"), quantize={"*": "int4-g32", "lm_head": "int8-channel"})
    model.save_pretrained(tmp_path / "saved")
    plain, weights = logits(model), (tmp_path / "saved" / "model.safetensors").read_bytes()
    model.add_adapter(lora(target))
    model.save_pretrained(tmp_path / "saved")
    assert (tmp_path / "saved" / "model.safetensors").read_bytes() == weights
    assert_differ(plain, model)
    assert torch.equal(logits(load(tmp_path / "saved")), logits(model))


def test_the_model_within_a_peft_model_is_refused(tmp_path):
    model = load(dense_checkpoint(tmp_path / "dense", "llama"), quantize="int4-g32")
    peft.get_peft_model(model, lora("q_proj"))
    with pytest.raises(ValueError, match=r"lora_A.* call save_pretrained on the PeftModel"):
        model.save_pretrained(tmp_path / "saved")
    assert not (tmp_path / "saved").exists()
