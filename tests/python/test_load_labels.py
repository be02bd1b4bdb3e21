"""Where `bitmill.load` looks for a checkpoint's label, and how it names the formats that it does not read."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

import bitmill
from load_support import (
    BF16,
    NAME,
    assert_layer,
    assert_refused,
    awq,
    compressed_config,
    fp8,
    fp8_config,
    gptq,
    gptq_config,
    modelopt_config,
    nvfp4,
    write,
)

pytestmark = pytest.mark.filterwarnings("error")
W2 = "layers.0.feed_forward.w2"
MISTRAL = {"qformat_weight": "fp8_e4m3", "qscheme_act": "TENSOR"}
INVERSE = fp8_config(weight_scale_semantics="inverse")


@pytest.fixture
def blocks(rng):
    return fp8(rng, 130, 260, (128, 128), "weight_scale_inv")


@pytest.mark.parametrize("path", [["llm_config"], ["thinker_config", "text_config"], ["vision_config"]])
def test_a_label_within_a_part_of_the_model(tmp_path, blocks, path):
    config = {"quantization_config": fp8_config()}
    for key in reversed(path):
        config = {key: config}
    assert_layer(bitmill.load(write(tmp_path, blocks, config=config)), blocks.values)


@pytest.mark.parametrize("part", ["vision_config", "audio_config"])
def test_parts_must_be_quantized_alike(tmp_path, blocks, part):
    same = {part: {"quantization_config": fp8_config(modules_to_not_convert=["merger"])}}
    assert_layer(bitmill.load(write(tmp_path, blocks, fp8_config(), config=same)), blocks.values)
    write(tmp_path, blocks, fp8_config(), config={part: {"quantization_config": INVERSE}})
    assert_refused(tmp_path, f"{part}.quantization_config is", "differs from quantization_config")


def test_every_copy_of_the_settings_counts(tmp_path, blocks):
    rotated = fp8_config(rotation="hadamard")
    write(tmp_path / "a", blocks, fp8_config(), config={"text_config": {"quantization_config": rotated}})
    assert_refused(tmp_path / "a", "text_config.quantization_config.rotation is")
    write(tmp_path / "b", blocks, fp8_config(), quantization_config=rotated)
    assert_refused(tmp_path / "b", "quantization_config.json: rotation is")
    write(tmp_path / "c", blocks, fp8_config(), config={"text_config": {"quantization_config": {"rotation": "random"}}})
    assert_refused(tmp_path / "c", "text_config.quantization_config.rotation is")


@pytest.mark.parametrize(("label", "writer"), [("gptq_marlin", gptq), ("awq_marlin", awq), ("auto_awq", awq)])
def test_labels_that_name_an_engines_reader(tmp_path, rng, label, writer):
    layer = writer(rng)
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(quant_method=label))), layer.values)


def test_a_dense_draft_model_may_keep_its_targets_settings(tmp_path):
    tensors, part = {"a.weight": np.eye(2)}, {"quantization_config": fp8_config()}
    assert list(bitmill.load(write(tmp_path, tensors, config={"verifier_config": part})).tensors) == ["a.weight"]
    assert_refused(write(tmp_path, tensors, config={"text_config": part}), "no tensor of")


def test_files_that_contradict_each_other(tmp_path, rng, blocks):
    write(tmp_path / "a", blocks, fp8_config(), quantize_config=fp8_config(weight_block_size=[65, 128]))
    assert_refused(tmp_path / "a", "weight_block_size is [128, 128]", "quantize_config.json", "[65, 128]")
    label = {"quant_method": "modelopt", "quant_algo": "NVFP4"}
    write(tmp_path / "b", nvfp4(rng), label, hf_quant_config=modelopt_config("NVFP4_AWQ"))
    assert_refused(tmp_path / "b", 'quant_algo is "NVFP4"', "hf_quant_config.json", "NVFP4_AWQ")


@pytest.mark.parametrize("other", ["q0f16", {"codebooks": 8, "mode": "residual"}, {"quant_algo": None}])
def test_other_uses_of_the_key_quantization(tmp_path, other):
    config = {"quantization": other, "audio_config": {"compression_config": {"ratio": 4}}}
    assert list(bitmill.load(write(tmp_path, {"a.weight": np.eye(2)}, config=config)).tensors) == ["a.weight"]


def write_mistral(folder, layer, **params):
    save_file({name: np.array(a) for name, a in layer.named(W2).items()}, folder / "consolidated.safetensors")
    (folder / "params.json").write_text(json.dumps({"dim": 64} | params))
    return folder


@pytest.mark.parametrize(
    ("settings", "block", "expected"),
    [
        ({}, None, ("fp8", 0.5)),
        ({"qscheme_act": "NO_SCALES"}, None, ("fp8-token", None)),
        (
            {"qscheme_act": "BLOCK", "qscheme_weight": "BLOCK", "block_size_out": 32, "block_size_in": 128},
            (32, 128),
            ("fp8-g128", None),
        ),
    ],
)
def test_mistrals_own_files(tmp_path, rng, settings, block, expected):
    layer = fp8(rng, 70, 260, block, "qscale_weight", BF16, None if block else ())
    layer = layer.changed(qscale_act=np.array(0.5, BF16))
    checkpoint = bitmill.load(write_mistral(tmp_path, layer, quantization=MISTRAL | settings))
    assert_layer(checkpoint, layer.values, W2)
    assert (checkpoint.layers[W2].activations, checkpoint.input_scale(W2)) == expected
    assert (checkpoint.config["dim"], list(checkpoint.tensors)) == (64, [])


@pytest.mark.parametrize("key", ["quantization", "quantization_config"])
@pytest.mark.parametrize("suffix", ["weight_scale", "qscale_weight"])
def test_mistrals_files_from_compressed_tensors(tmp_path, rng, key, suffix):
    layer = fp8(rng, block=(1, 70), suffix=suffix)
    settings = compressed_config("float-quantized", type="float", num_bits=8, strategy="channel", group_size=None)
    assert_layer(bitmill.load(write_mistral(tmp_path, layer, **{key: settings})), layer.values, W2)


def test_each_set_of_files_has_its_own_settings(tmp_path, rng):
    ours, theirs = gptq(rng), fp8(rng, suffix="qscale_weight").changed(qscale_act=np.float32(1))
    write_mistral(write(tmp_path, ours, gptq_config()), theirs, quantization=MISTRAL)
    assert_layer(bitmill.load(tmp_path), ours.values)
    assert_layer(bitmill.load(tmp_path / "consolidated.safetensors"), theirs.values, W2)
    (tmp_path / "model.safetensors").unlink()
    assert_layer(bitmill.load(tmp_path), theirs.values, W2)


def test_mistrals_files_with_the_label_only_in_config_json(tmp_path, rng):
    layer = fp8(rng)
    (tmp_path / "config.json").write_text(json.dumps({"quantization_config": fp8_config(weight_block_size=None)}))
    assert_layer(bitmill.load(write_mistral(tmp_path, layer)), layer.values, W2)


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({"qformat_weight": "int4"}, {}, 'qformat_weight is "int4"'),
        ({"qscheme_weight": "BLOCK"}, {}, "block_size_out is missing"),
        ({"permute": True}, {}, "permute is true"),
        ({}, {"qscale_weight": None}, "qscale_weight is missing"),
        ({}, {"qscale_act": None}, "has no qscale_act"),
    ],
)
def test_refusals_of_mistrals_files(tmp_path, rng, settings, changes, message):
    layer = fp8(rng, suffix="qscale_weight").changed(qscale_act=np.float32(1)).changed(**changes)
    assert_refused(write_mistral(tmp_path, layer, quantization=MISTRAL | settings), message)


@pytest.mark.parametrize(("suffix", "file"), [("weight_scale", "config.json"), ("qscale_weight", "params.json")])
def test_settings_that_are_missing_are_not_said_to_be_wrong(tmp_path, rng, suffix, file):
    (write(tmp_path, fp8(rng, suffix=suffix)) / "config.json").unlink()
    assert_refused(tmp_path, f"{tmp_path} has no {file}")


@pytest.mark.parametrize(
    "config",
    [
        {key: {"group_size": 64, "bits": 4} for key in ("quantization", "quantization_config")},
        {"quantization": {"group_size": 32, "bits": 4, "mode": "mxfp4"}},
        {"quantization_config": {"group_size": 64, "bits": 6, "mode": "affine"}},
        {"quantization_config": {"group_size": 64, "bits": 4, NAME: {"bits": 8}}},
        {"quantization": {"group_size": 64, "bits": 4}, "quantization_config": {"quant_method": "mxfp4"}},
        {},
    ],
)
@pytest.mark.parametrize("dtype", [np.uint32, np.int32])
def test_mlx_is_named(tmp_path, config, dtype):
    tensors = {f"{NAME}.weight": np.zeros((2, 8, 8), dtype), f"{NAME}.scales": np.ones((2, 8, 2), np.uint8)}
    assert_refused(write(tmp_path, tensors, config=config), "MLX, which is not supported")


@pytest.mark.parametrize("key", ["quantization", "quantization_config"])
def test_mlx_is_named_by_its_settings_alone(tmp_path, key):
    config = {"quantization_config": {"group_size": 32, "bits": 4}} | {
        key: {"group_size": 32, "bits": 4, "mode": "mxfp4"}
    }
    (write(tmp_path, {"a": np.eye(2)}, config=config) / "model.safetensors").rename(tmp_path / "weights.npz")
    assert_refused(tmp_path, "config.json", "those of MLX, which is not supported")


@pytest.mark.parametrize(
    ("name", "tensors"),
    [
        ("bitsandbytes", {"weight": np.uint8, "weight.absmax": np.float32}),
        ("bitsandbytes", {"weight": np.int8, "SCB": np.float32}),
        ("HQQ", {"W_q": np.uint8, "scale": np.float16}),
        ("EXL2", {"q_weight": np.int32, "q_scale": np.int32}),
        ("EXL3", {"trellis": np.int16, "suh": np.float16}),
        ("AQLM", {"codes": np.int16, "codebooks": np.float16, "scales": np.float16}),
        ("quanto", {"weight._data": np.int8, "weight._scale": np.float16}),
        ("torchao", {"_weight_qdata": np.int8, "_weight_scale": np.float16}),
    ],
)
def test_other_formats_are_named(tmp_path, name, tensors):
    stored = {f"{NAME}.{suffix}": np.ones((4, 4), dtype) for suffix, dtype in tensors.items()}
    assert_refused(write(tmp_path, stored), f"{name}, which is not supported")
    (write(tmp_path, stored, {"quant_method": name}) / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    assert_refused(tmp_path, f'quant_method is "{name}", which is not supported')


def test_gguf_is_not_called_damaged(tmp_path):
    (path := tmp_path / "model-Q4_K_M.gguf").write_bytes(b"GGUF" + bytes(99))
    assert_refused(path, f"{path} is GGUF, which is not supported")
