"""`bitmill.load` on ModelOpt's and FP8 checkpoints, and on stacks of experts."""

import json

import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import Expert
from load_support import (
    BF16,
    E2M1,
    E4M3,
    E8M0,
    NAME,
    Layer,
    assert_layer,
    assert_refused,
    fp8,
    fp8_config,
    modelopt_config,
    mxfp4,
    nvfp4,
    write,
)

pytestmark = pytest.mark.filterwarnings("error")
EXPERTS = "model.layers.0.mlp.experts"
PAIRS = np.array([[0x21, 0xF7, 0x58, 0x0B]], np.uint8)


def activations(checkpoint, name=NAME):
    info = checkpoint.layers[name]
    return info.activations, info.unsupported_activations, checkpoint.input_scale(name)


@pytest.mark.parametrize("side_file", [False, True])
@pytest.mark.parametrize(
    ("algorithm", "writer", "scalar", "format", "expected"),
    [
        ("FP8", lambda rng: fp8(rng, shape=()), (), "fp8-tensor", ("fp8", None, 0.5)),
        ("fp8", lambda rng: fp8(rng, shape=(1,)), (1,), "fp8-tensor", ("fp8", None, 0.5)),
        ("FP8", fp8, None, "fp8-tensor", (None, None, None)),
        (
            "FP8_PER_CHANNEL_PER_TOKEN",
            lambda rng: fp8(rng, 70, 70, (1, 70), shape=(70,)),
            None,
            "fp8-channel",
            ("fp8-token", None, None),
        ),
        ("fp8_pb_wo", lambda rng: fp8(rng, 130, 260, (128, 128), shape=(2, 1, 3, 1)), None, "fp8-block", (None,) * 3),
        ("NVFP4", nvfp4, (), "nvfp4", (None, "nvfp4", 0.5)),
        ("W4A16_NVFP4", nvfp4, None, "nvfp4", (None, None, None)),
    ],
)
def test_modelopt(tmp_path, rng, side_file, algorithm, writer, scalar, format, expected):
    layer = writer(rng).changed(input_scale=None if scalar is None else np.full(scalar, 0.5, np.float32))
    imitation = {"quant_method": "modelopt", "quant_algo": algorithm, "config_groups": {"group_0": {"weights": {}}}}
    files = {"hf_quant_config": modelopt_config(algorithm)} if side_file else {"quantization": imitation}
    checkpoint = bitmill.load(write(tmp_path, layer.changed(k_scale=np.float32(1)), **files))
    assert_layer(checkpoint, layer.values, format=format)
    assert activations(checkpoint) == expected
    assert list(checkpoint.tensors) == [f"{NAME}.k_scale"]


def plain_mxfp4(rng):
    layer = mxfp4(rng)
    return layer.changed(weight=layer.tensors["weight_packed"], weight_packed=None)


def nvfp4_in_groups_of_32(rng):
    layer = nvfp4(rng)
    scales = layer.tensors["weight_scale"][:, ::2]
    codes = np.stack([layer.tensors["weight"] % 16, layer.tensors["weight"] // 16], -1).reshape(45, 80)
    values = E2M1[codes] * scales.astype(float).repeat(32, 1)[:, :80] * float(layer.tensors["weight_scale_2"])
    return Layer(layer.tensors | {"weight_scale": scales}, values)


def signed(rng, bits, group):
    """As ModelOpt writes integers, with two outputs in a byte of int4."""
    codes = rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), (46, 96))
    scales = rng.uniform(0.01, 0.02, (46, 96 // group)).astype(np.float32)
    stored = codes.astype(np.int8) if bits == 8 else (codes[::2] % 16 + 16 * (codes[1::2] % 16)).astype(np.uint8)
    return Layer({"weight": stored, "weight_scale": scales.squeeze()}, codes * scales.astype(float).repeat(group, 1))


@pytest.mark.parametrize(
    ("algorithm", "group", "writer", "format", "asked"),
    [
        ("MXFP4", 32, plain_mxfp4, "mxfp4", "mxfp4"),
        ("W4A16_MXFP4", 32, plain_mxfp4, "mxfp4", None),
        ("W4A8_MXFP4_FP8", 32, plain_mxfp4, "mxfp4", "fp8"),
        ("W4A8_NVFP4_FP8", 16, nvfp4, "nvfp4", "fp8"),
        ("W4A8_NVFP4_FP8", 32, nvfp4_in_groups_of_32, "nvfp4", "fp8"),
        ("FP8_PB_WO", 64, lambda rng: fp8(rng, 128, 192, (64, 64), shape=(2, 1, 3, 1)), "fp8-g64", None),
        ("W8A16", None, lambda rng: signed(rng, 8, 96), "int8-channel", None),
        ("W8A8_SQ_PER_CHANNEL", None, lambda rng: signed(rng, 8, 96), "int8-channel", "int8"),
        ("INT8_PB_WO", 32, lambda rng: signed(rng, 8, 32), "int8-g32", None),
        ("W4A16_AWQ", 32, lambda rng: signed(rng, 4, 32), "int4-g32", None),
        ("W4A8_AWQ", 32, lambda rng: signed(rng, 4, 32).changed(weight_scale_2=np.float32(3)), "int4-g32", "fp8"),
    ],
)
def test_modelopts_other_algorithms(tmp_path, rng, algorithm, group, writer, format, asked):
    layer, config = writer(rng), modelopt_config(algorithm, group_size=group, pre_quant_scale=False)
    if has_8_bits := asked in ("fp8", "int8"):
        layer = layer.changed(input_scale=np.float32(0.25))
    checkpoint = bitmill.load(write(tmp_path, layer, hf_quant_config=config))
    assert_layer(checkpoint, layer.values, format=format)
    assert activations(checkpoint) == ((asked, None, 0.25) if has_8_bits else (None, asked, None))


def test_worked_example_of_modelopt(tmp_path):
    scales = {"weight_scale": np.array([[0x44]], np.uint8).view(E4M3), "weight_scale_2": np.float32(0.125)}
    write(tmp_path, Layer({"weight": PAIRS} | scales, None), hf_quant_config=modelopt_config("NVFP4"))
    assert_layer(bitmill.load(tmp_path), [[0.1875, 0.375, 2.25, -2.25, 0, 1.125, -0.5625, 0]])


def test_modelopt_of_mixed_precision(tmp_path, rng):
    layers = {NAME: fp8(rng), f"{EXPERTS}.3.up_proj": nvfp4(rng)}
    tensors = {name: tensor for module, layer in layers.items() for name, tensor in layer.named(module).items()}
    algorithms = {NAME: {"quant_algo": "FP8"}, EXPERTS: {"quant_algo": "nvfp4", "group_size": 16}}
    write(tmp_path, tensors, hf_quant_config=modelopt_config("MIXED_PRECISION", quantized_layers=algorithms))
    for name, layer in layers.items():
        assert_layer(bitmill.load(tmp_path), layer.values, name)
    write(tmp_path, tensors, hf_quant_config=modelopt_config("MIXED_PRECISION", quantized_layers={}))
    assert_refused(tmp_path, "is quantized", "hf_quant_config.json gives no quant_algo")


@pytest.mark.parametrize(
    ("config", "extra", "parts"),
    [
        *(
            (modelopt_config(name), {}, ["hf_quant_config.json", name])
            for name in ("W4A16_AWQ", "NVFP4_SVD", "INT8_SQ")
        ),
        (modelopt_config("NVFP4", group_size=32), {}, ["group_size is 32"]),
        (modelopt_config("NVFP4", pre_quant_scale=True), {}, ["pre_quant_scale is true"]),
        (modelopt_config("NVFP4", has_zero_point=True), {}, ["has_zero_point is true"]),
        (modelopt_config("NVFP4", config_groups={"a": {"lora_rank": 32}}), {}, ["a.lora_rank is 32"]),
        (modelopt_config("NVFP4", config_groups={"a": {"weights": {"actorder": True}}}), {}, ["actorder is true"]),
        (
            modelopt_config("MIXED_PRECISION", quantized_layers={NAME: {"quant_algo": "NVFP4", "rotate": True}}),
            {},
            ["rotate is true"],
        ),
        (modelopt_config("NVFP4"), {"pre_quant_scale": np.ones(80, BF16)}, ["pre_quant_scale has no place"]),
        (modelopt_config("NVFP4"), {"input_quantizer._pre_quant_scale": np.ones(80, BF16)}, ["scale has no place"]),
        (modelopt_config("NVFP4"), {"weight_scale": np.ones((128, 8), E4M3)}, ["[128, 8]", "needs [45, 5]"]),
        (modelopt_config("FP8"), {}, [f"{NAME}.weight has type uint8", "hf_quant_config.json"]),
    ],
)
def test_refusals_of_modelopt(tmp_path, rng, config, extra, parts):
    assert_refused(write(tmp_path, nvfp4(rng).changed(**extra), hf_quant_config=config), *parts)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, BF16, np.float64, E8M0, np.uint8])
@pytest.mark.parametrize("suffix", ["weight_scale_inv", "scale"])
def test_blocks_with_short_ends(tmp_path, rng, dtype, suffix):
    layer = fp8(rng, 576, 130, (128, 128), suffix, dtype)
    checkpoint = bitmill.load(write(tmp_path, layer, fp8_config(fmt="E4M3", scale_fmt="ue8m0")))
    assert_layer(checkpoint, layer.values, format="fp8-block")
    assert activations(checkpoint) == ("fp8-g128", None, None)


@pytest.mark.parametrize(
    ("block", "format"), [((256, 128), "fp8-block"), ((1, 128), "fp8-g128"), ((64, 64), "fp8-g64")]
)
def test_other_blocks_are_repeated(tmp_path, rng, block, format):
    layer = fp8(rng, 300, 260, block, "weight_scale_inv")
    assert_layer(bitmill.load(write(tmp_path, layer, fp8_config(weight_block_size=block))), layer.values, format=format)


def test_worked_example_of_blocks(tmp_path):
    tensors = {"weight": np.full((130, 256), 2, E4M3), "weight_scale_inv": np.array([[0.5, 0.25], [4, 8]], np.float32)}
    values = bitmill.load(write(tmp_path, Layer(tensors, None), fp8_config()))[NAME].dequantize()
    assert values[[127, 127, 128, 129], [127, 128, 0, 255]].tolist() == [1, 0.5, 8, 16]


def test_the_exponent_0_is_no_zero(tmp_path):
    tensors = {"weight": np.full((1, 1), 256, E4M3), "scale": np.zeros((1, 1), np.uint8).view(E8M0)}
    assert_layer(bitmill.load(write(tmp_path, Layer(tensors, None), fp8_config())), [[2.0**-119]])


@pytest.mark.parametrize(
    ("scheme", "expected"), [("Static", ("fp8", None, 0.5)), ("dynamic", ("fp8-token", None, None))]
)
def test_one_scale_for_a_tensor(tmp_path, rng, scheme, expected):
    layer = fp8(rng, shape=()).changed(input_scale=np.array(0.5, BF16))
    checkpoint = bitmill.load(write(tmp_path, layer, fp8_config(weight_block_size=None, activation_scheme=scheme)))
    assert_layer(checkpoint, layer.values, format="fp8-tensor")
    assert activations(checkpoint) == expected


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"weight_block_size": None}, ["weight_scale_inv has shape [2, 3]", "no weight_block_size"]),
        ({"weight_block_size": [64, 128]}, ["weight_scale_inv has shape [2, 3]", "needs [3, 3]"]),
        ({"weight_block_size": [128]}, ["weight_block_size is [128]"]),
        ({"activation_scheme": "static"}, [f"{NAME}.input_scale is missing", "static"]),
        ({"fmt": "e5m2"}, ['fmt is "e5m2"']),
    ],
)
def test_refusals_of_fp8(tmp_path, rng, settings, parts):
    assert_refused(write(tmp_path, fp8(rng, 130, 260, (128, 128), "weight_scale_inv"), fp8_config(**settings)), *parts)


def test_values_that_are_no_numbers(tmp_path, rng):
    layer = fp8(rng).changed(weight=np.full((45, 70), np.nan, E4M3), input_scale=np.float32(0))
    write(tmp_path, layer, fp8_config(activation_scheme="static"))
    assert_refused(tmp_path, f"model.safetensors: {NAME}.weight ", "NaN", on_reading=True)
    with pytest.raises(bitmill.CheckpointError, match=r"input_scale is 0\.0"):
        bitmill.load(tmp_path).input_scale(NAME)


def stacked(experts, suffix, turned=False):
    return np.stack([expert.tensors[suffix].T if turned else expert.tensors[suffix] for expert in experts])


@pytest.mark.parametrize(
    ("stack", "joint", "bias", "quantization", "interleaved"),
    [
        (f"{EXPERTS}.gate_up_proj", "_", f"{EXPERTS}.gate_up_proj_bias", {"quant_method": "mxfp4"}, True),
        (f"{EXPERTS}.down_proj", "_", f"{EXPERTS}.down_proj_bias", {"quant_method": "mxfp4"}, False),
        ("block.0.mlp.mlp1_weight", ".", "block.0.mlp.mlp1_bias", None, True),
        ("block.0.mlp.mlp2_weight", ".", "block.0.mlp.mlp2_bias", None, False),
    ],
)
def test_gpt_oss(tmp_path, rng, stack, joint, bias, quantization, interleaved):
    experts, biases = [mxfp4(rng, 6, 2880) for _ in range(11)], rng.standard_normal((11, 6)).astype(BF16)
    tensors = {
        f"{stack}{joint}blocks": stacked(experts, "weight_packed").reshape(11, 6, 90, 16),
        f"{stack}{joint}scales": stacked(experts, "weight_scale"),
        bias: biases,
        "block.0.mlp.norm.scale": np.ones(4, BF16),
    }
    checkpoint = bitmill.load(write(tmp_path, tensors, quantization, shards=2))
    assert list(checkpoint) == [f"{stack}.{index}" for index in range(11)]
    assert list(checkpoint.tensors) == ["block.0.mlp.norm.scale"]
    for index, name in enumerate(checkpoint):
        assert_layer(checkpoint, experts[index].values, name, "mxfp4")
        assert checkpoint.layers[name].expert == Expert(stack, index, 11, interleaved)
        np.testing.assert_array_equal(checkpoint.bias(name), biases[index], strict=True)


def test_worked_example_of_gpt_oss(tmp_path):
    tensors = {"x_blocks": np.tile(PAIRS, 4).reshape(1, 1, 1, 16), "x_scales": np.full((1, 1, 1), 0x80, np.uint8)}
    assert_layer(bitmill.load(write(tmp_path, tensors)), [[1, 2, 12, -12, 0, 6, -3, 0] * 4], "x.0")


@pytest.mark.parametrize(
    ("changes", "parts"),
    [
        ({"x_scales": None}, ["x_scales is missing"]),
        ({"x_blocks": None}, ["x_blocks is missing"]),
        ({"x_blocks": np.zeros((2, 4, 6, 8), np.uint8)}, ["x_blocks[0] has shape [4, 6, 8]"]),
        ({"x_blocks": np.zeros((2**40, 0, 3, 16), np.uint8)}, ["x_blocks has shape", "no values"]),
        ({"x_scales": np.zeros((3, 4, 3), np.uint8)}, ["x_scales has shape [3, 4, 3]", "2 experts"]),
        ({"x_scales": np.zeros((2, 3, 4), np.uint8)}, ["x_scales[0] has shape [3, 4]", "needs [4, 3]"]),
        ({"x_bias": np.zeros((2, 5), BF16)}, ["x_bias[0] has shape [5]"]),
        ({"x_zeros": np.zeros((2, 4), BF16)}, ["x_zeros[0] has no place"]),
    ],
)
def test_refusals_of_stacks(tmp_path, changes, parts):
    tensors = {"x_blocks": np.zeros((2, 4, 3, 16), np.uint8), "x_scales": np.zeros((2, 4, 3), np.uint8)} | changes
    write(tmp_path, {name: tensor for name, tensor in tensors.items() if tensor is not None})
    assert_refused(tmp_path, "model.safetensors", *parts)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(("codes", "scales"), [("", "_scale_inv"), (".weight", ".weight_scale")])
def test_stacks_of_block_fp8(tmp_path, rng, turned, codes, scales):
    # The first is square, so that its shape cannot tell how it lies.
    shapes = {f"{EXPERTS}.gate_up_proj": (260, 260), f"{EXPERTS}.down_proj": (260, 130)}
    stacks = {name: [fp8(rng, *shape, (128, 128)) for _ in range(2)] for name, shape in shapes.items()}
    tensors = {name + codes: stacked(experts, "weight", turned) for name, experts in stacks.items()}
    tensors |= {name + scales: stacked(experts, "weight_scale", turned) for name, experts in stacks.items()}
    checkpoint = bitmill.load(write(tmp_path, tensors, fp8_config()))
    for name, experts in stacks.items():
        for index, expert in enumerate(experts):
            assert_layer(checkpoint, expert.values, f"{name}.{index}")
            assert checkpoint.layers[f"{name}.{index}"].expert == Expert(name, index, 2, False)
    assert not checkpoint.tensors


@pytest.mark.parametrize("model_type", ["llama4", None])
@pytest.mark.parametrize("algorithm", ["FP8", "NVFP4"])
def test_llama_4_is_transposed(tmp_path, rng, model_type, algorithm):
    stack = "model.layers.0.feed_forward.experts.gate_up_proj"
    experts = [fp8(rng, 32, 32, shape=()) if algorithm == "FP8" else nvfp4(rng, 32, 64) for _ in range(3)]
    tensors = {stack: stacked(experts, "weight", True), f"{stack}_weight_scale": stacked(experts, "weight_scale", True)}
    tensors[f"{stack}_input_scale"] = np.float32(0.5)
    if algorithm == "NVFP4":
        tensors[f"{stack}_weight_scale_2"] = experts[0].tensors["weight_scale_2"]
    write(tmp_path, tensors, config={"model_type": model_type}, hf_quant_config=modelopt_config(algorithm))
    checkpoint = bitmill.load(tmp_path)
    for index, expert in enumerate(experts):
        assert_layer(checkpoint, expert.values, f"{stack}.{index}")
        assert checkpoint.input_scale(f"{stack}.{index}") == 0.5


def test_a_stack_of_over_2_to_the_32_bytes_is_read_one_expert_at_a_time(tmp_path, rng):
    count, n, k = 1026, 1024, 8192
    expert = mxfp4(rng, 2, k)
    sizes = count * n * k // 32, count * n * k // 2
    header = {
        "x_scales": {"dtype": "U8", "shape": [count, n, k // 32], "data_offsets": [0, sizes[0]]},
        "x_blocks": {"dtype": "U8", "shape": [count, n, k // 32, 16], "data_offsets": [sizes[0], sum(sizes)]},
    }
    text = json.dumps(header).encode()
    path = tmp_path / "model.safetensors"
    with path.open("wb") as file:  # all else is a hole, which takes no room
        file.write(len(text).to_bytes(8, "little") + text)
        for suffix, end in (("weight_scale", sizes[0]), ("weight_packed", sum(sizes))):
            file.seek(8 + len(text) + end - expert.tensors[suffix].nbytes)
            file.write(expert.tensors[suffix].tobytes())
    np.testing.assert_array_equal(bitmill.load(path)[f"x.{count - 1}"][-2:].dequantize(), expert.values)
    path.unlink()
