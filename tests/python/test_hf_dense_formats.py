"""Layers in "bf16" run on bitmill, and are saved as ordinary tensors."""

import pytest

from hf_support import assert_same_model, dense_checkpoint, edit_tensors, load, logits, torch
from saving_support import WHOLE, config_of
from support import need_torch


def in_bfloat16(folder, kind, **fields):
    """A float32 checkpoint whose values fit bfloat16."""
    dense_checkpoint(folder, kind, **fields)
    edit_tensors(
        folder, lambda tensors: tensors.update({key: each.bfloat16().float() for key, each in tensors.items()})
    )
    return folder


@pytest.mark.parametrize("kind", ["llama", "qwen2", "gpt2", "mixtral", "gpt_oss", "llama4"])
def test_a_model_runs_and_is_saved_as_the_dense_one(kind, tmp_path):
    dense = in_bfloat16(tmp_path / "dense", kind)
    model = load(dense, quantize={"*": "bf16", "lm_head": "bf16"})
    assert model.bitmill_report.formats["lm_head"] == "bf16"
    assert_same_model(model, dense)
    model.save_pretrained(tmp_path / "saved")
    assert "quantization_config" not in config_of(tmp_path / "saved")
    old, new = (type(model).from_pretrained(each, dtype=torch.float32) for each in (dense, tmp_path / "saved"))
    torch.testing.assert_close(new.state_dict(), old.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize(("kind", "kept"), [("llama", "self_attn"), ("mixtral", "experts.1")])
def test_they_mix_with_quantized_layers(kind, kept, device, tmp_path):
    need_torch(device)
    formats, options = {kept: "bf16", "lm_head": "bf16"}, {"dtype": "bfloat16", "device": device}
    model = load(in_bfloat16(tmp_path / "dense", kind, **WHOLE), quantize={"*": "int4-g32", **formats}, **options)
    assert len(model.bitmill_report.fused) == (2 if kind == "llama" else 1)  # experts of two formats stay apart
    model.save_pretrained(tmp_path / "saved")
    assert "lm_head" in config_of(tmp_path / "saved")["quantization_config"]["ignore"]
    assert torch.equal(logits(load(tmp_path / "saved", quantize=formats, **options)), logits(model))


def test_a_gpu_needs_the_models_type(gpu, tmp_path):
    need_torch(gpu)
    with pytest.raises(ValueError, match="on a GPU, pass dtype='bfloat16'"):
        load(dense_checkpoint(tmp_path, "llama"), quantize="bf16", dtype="float16", device=gpu)
