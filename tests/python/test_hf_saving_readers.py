"""transformers with compressed-tensors reads what save_pretrained writes, as the same weights."""

import pytest

import bitmill
from hf_support import assert_agree, dense_checkpoint, fp8_static, load, logits, torch
from saving_support import WHOLE, layers_of, mxfp8, put

pytest.importorskip("compressed_tensors", reason="no compressed-tensors")


def read(model, folder):
    """The first call has the package decompress the weights."""
    model.save_pretrained(folder)
    theirs, info = type(model).from_pretrained(folder, dtype=model.dtype, output_loading_info=True)
    assert not any(info.values())
    logits(theirs)
    return theirs


def assert_same_weights(model, theirs, error=0.0):
    for name, layer in layers_of(model).items():
        ours = torch.as_tensor(layer.weight.dequantize())
        torch.testing.assert_close(theirs.get_submodule(name).weight.float(), ours, atol=0, rtol=error)


@pytest.mark.parametrize(
    "format",
    [
        "int4-g32",
        "int4-g64-zeros",
        "int4-channel-zeros",
        "int8-channel",
        "int8-g32-zeros",
        "fp8-tensor",
        "fp8-channel",
        "fp8-g32",
        "fp8-block",
    ],
)
def test_weights_are_the_same(tmp_path, format):
    model = load(
        dense_checkpoint(tmp_path / "dense", "qwen2", intermediate_size=160 if "fp8" in format else 192),
        quantize=format,
    )
    theirs = read(model, tmp_path / "saved")
    assert_same_weights(model, theirs)
    assert_agree(theirs, model)


@pytest.mark.parametrize("format", ["nvfp4", "mxfp4"])
def test_fp4_weights_are_the_same_in_bfloat16(tmp_path, format):
    """The package decompresses FP4 to that type, which holds MXFP4's values and rounds NVFP4's once, by 2^-8."""
    model = load(dense_checkpoint(tmp_path / "dense", "llama"), quantize=format, dtype="bfloat16")
    assert_same_weights(model, read(model, tmp_path / "saved"), error=2**-8 if format == "nvfp4" else 0)


def test_mxfp8(tmp_path):
    model = load(mxfp8(dense_checkpoint(tmp_path / "dense", "llama"))[0], dtype="bfloat16")
    assert_same_weights(model, read(model, tmp_path / "saved"))


def test_a_rounded_head_and_mixed_formats(tmp_path):
    model = load(dense_checkpoint(tmp_path / "dense", "qwen2"), quantize="int4-g32")
    put(model, "lm_head", bitmill.quantize(model.lm_head.weight, "fp8-channel"))
    theirs = read(model, tmp_path / "saved")
    assert_same_weights(model, theirs)
    assert_agree(theirs, model)


@pytest.mark.parametrize("activations", ["fp8", "fp8-token", "fp8-g128"])
def test_activations_are_rounded_alike(tmp_path, activations):
    source = dense_checkpoint(tmp_path / "dense", "llama", **WHOLE)
    if activations == "fp8":
        model = load(fp8_static(source)[0], activations="checkpoint")
    else:
        model = load(source, quantize="fp8-block", activations=activations)
    name, x = "model.layers.0.mlp.down_proj", torch.randn(1, 5, 256)
    ours, theirs = model.get_submodule(name), read(model, tmp_path / "saved").get_submodule(name)
    weight = torch.as_tensor(ours.weight.dequantize())
    bound = 2 * 256 * 2**-24 * (x.abs() @ weight.abs().t())  # of two sums in float32
    assert ((theirs(x) - ours(x)).abs() <= bound).all()
    assert ((x @ weight.t() - ours(x)).abs() > bound).any()


@pytest.mark.parametrize(
    ("kind", "format", "skip"),
    [("mixtral", "int4-g32", None), ("qwen2_moe", "fp8-channel", None), ("mixtral", "int8-channel", ["experts"])],
)
def test_experts(tmp_path, kind, format, skip):
    model = load(dense_checkpoint(tmp_path / "dense", kind, original=False), quantize=format, skip=skip)
    theirs = read(model, tmp_path / "saved")
    if skip is None:  # transformers may decompress experts in bfloat16
        ours, stacks = model.model.layers[1].mlp.experts[3], theirs.model.layers[1].mlp.experts
        for role in ("gate_up_proj", "down_proj"):
            values = torch.as_tensor(ours[role].weight.dequantize())
            assert torch.equal(getattr(stacks, role)[3].bfloat16(), values.bfloat16())
    else:
        assert_agree(theirs, model)
