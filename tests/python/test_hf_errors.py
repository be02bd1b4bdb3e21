import pytest

from bitmill import CheckpointError
from hf_support import dense_checkpoint, edit_config, edit_tensors, fp8_blocks, load, logits, torch, transformers


@pytest.fixture
def llama(tmp_path):
    return dense_checkpoint(tmp_path / "llama", "llama")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"quantize": None}, ValueError, "has no quantized layers; pass a format"),
        ({"quantize": "int3"}, ValueError, "int3"),
        ({"activations": "int4"}, ValueError, "activations is 'int4'; pass 'checkpoint', 'fp8'"),
        ({"activations": "int8"}, ValueError, "needs INT4 or INT8 weights, and these are nvfp4"),
        ({"skip": "lm_head"}, TypeError, "pass a list of names"),
        ({"skip": ["lm_haed"]}, ValueError, "skip holds 'lm_haed', which matches no linear layer"),
        ({"skip": ["*"]}, ValueError, "can run no layer .* named in skip"),
        ({"quantize": None, "skip": []}, ValueError, "skip is given without quantize"),
        ({"dtype": torch.float64}, TypeError, "dtype is torch.float64; on cpu pass float16 or"),
        ({"device": "mps"}, ValueError, "device is 'mps'"),
        ({"device": "cuda:63"}, RuntimeError, "device is 'cuda:63', which is not there"),
        ({"device": "cpu", "device_map": "cpu"}, TypeError, "pass only one"),
        ({"device_map": {"model": 0, "lm_head": 1}}, ValueError, "a model runs on one device"),
        ({"trust_remote_code": True}, ValueError, "never runs a checkpoint's code"),
        ({"local_files_only": "yes"}, TypeError, "local_files_only is 'yes'; pass True or False"),
        ({"proxies": {"https": "proxy"}}, TypeError, "proxies is .* bitmill lacks; set HTTPS_PROXY"),
        ({"subfolder": "small"}, TypeError, "pass that folder's local path"),
        ({"quantise": "nvfp4"}, TypeError, "quantise is neither an argument"),
        ({"quantization_config": {}}, TypeError, "quantization_config is neither an argument"),
        ({"model_class": "Llama"}, TypeError, "model_class is 'Llama'"),
        ({"model_class": transformers.AutoModelForSequenceClassification}, CheckpointError, "lacks score.weight"),
    ],
)
def test_bad_arguments(options, error, message, llama):
    with pytest.raises(error, match=message):
        load(llama, **{"quantize": "nvfp4"} | options)


def without(*keys):
    return lambda folder: edit_tensors(folder, lambda tensors: [tensors.pop(key) for key in keys])


def configured(**fields):
    return lambda folder: edit_config(folder, **fields)


UP = "model.layers.1.mlp.up_proj"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (without("model.norm.weight"), "lacks model.norm.weight, which LlamaForCausalLM needs"),
        (without(f"{UP}.weight", f"{UP}.weight_scale_inv"), f"lacks {UP}.weight"),
        (without(f"{UP}.weight_scale_inv"), UP),
        (configured(mlp_bias=True), r"lacks model.layers.\*.mlp.down_proj.bias \(2\)"),
        (configured(intermediate_size=128), r"gate_proj as a weight \[160, 64\], .* \[128, 64\]"),
        (configured(vocab_size=97), r"embed_tokens.weight as \[96, 64\], .* \[97, 64\]"),
        (configured(model_type=None), "has no config.json with a model_type"),
        (lambda folder: (folder / "generation_config.json").write_text("{"), "is not a generation configuration"),
        (lambda folder: (folder / "generation_config.json").write_text("[]"), "is not a generation configuration"),
    ],
)
def test_a_damaged_checkpoint(damage, message, llama):
    quantized, _ = fp8_blocks(llama)
    damage(quantized)
    with pytest.raises(CheckpointError, match=message) as raised:
        load(quantized)
    assert str(quantized) in str(raised.value)


def test_a_weight_that_cannot_be_quantized_is_named(llama):
    edit_tensors(llama, lambda tensors: tensors[f"{UP}.weight"][3].fill_(torch.nan))
    with pytest.raises(CheckpointError, match=f"{UP}.weight cannot be quantized"):
        load(llama, quantize="nvfp4")


def test_a_checkpoints_code_never_runs(llama, tmp_path):
    expected, marker = logits(load(llama, quantize="nvfp4")), tmp_path / "ran"
    (llama / "custom_generate").mkdir()
    for file in ("custom.py", "custom_generate/generate.py"):
        (llama / file).write_text(f"open({str(marker)!r}, 'w').close()")
    classes = {"AutoConfig": "custom.Config", "AutoModelForCausalLM": "custom.Model"}
    # These may name a kernel on the Hub. This name is none, and transformers would refuse it if it saw it.
    kernels = dict.fromkeys(("attn_implementation", "_attn_implementation", "_attn_implementation_internal"), "custom")
    edit_config(llama, auto_map=classes, architectures=["Model"], **kernels)
    assert torch.equal(logits(load(llama, quantize="nvfp4")), expected)
    edit_config(llama, model_type="custom")
    with pytest.raises(CheckpointError, match=r"model_type 'custom'.*own code is never run"):
        load(llama, quantize="nvfp4")
    assert not marker.exists()


def test_pickled_weights_are_refused(llama):
    (llama / "model.safetensors").unlink()
    torch.save({"lm_head.weight": torch.ones(1)}, llama / "pytorch_model.bin")
    with pytest.raises(CheckpointError, match="pickle"):
        load(llama, quantize="nvfp4")
