"""`bitmill.load` on compressed-tensors checkpoints."""

import numpy as np
import pytest

import bitmill
from load_support import (
    BF16,
    E4M3,
    E8M0,
    NAME,
    Layer,
    assert_layer,
    assert_refused,
    fp8,
    int32,
    mxfp4,
    nvfp4,
    words,
    write,
)
from load_support import compressed_config as config
from load_support import compressed_group as group
from load_support import compressed_integers as integers

pytestmark = pytest.mark.filterwarnings("error")
FP8 = {"type": "float", "num_bits": 8, "group_size": None}
NVFP4 = {"type": "float", "num_bits": 4, "strategy": "tensor_group", "group_size": 16}
MXFP4 = {"type": "float", "num_bits": 4, "group_size": 32}
PAIRS = np.array([[0x21, 0xF7, 0x58, 0x0B]], np.uint8)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize(("k", "size", "shuffled"), [(96, 32, False), (96, 32, True), (34, 16, False), (37, -1, False)])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("old_zeros", [False, True])
def test_packed_integers(tmp_path, rng, bits, k, size, shuffled, symmetric, old_zeros):
    layer = integers(rng, 45, k, bits, size, symmetric, shuffled, old_zeros=old_zeros)
    sharing = {"group_size": size} if size > 0 else {"strategy": "channel", "group_size": None}
    settings = config(num_bits=bits, symmetric=symmetric, actorder="group" if shuffled else "weight", **sharing)
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


@pytest.mark.parametrize("bits", [3, 5, 6, 7])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("filling", ["stream", "padded"])
def test_shapes_tell_the_two_packings_of_other_widths_apart(tmp_path, rng, bits, symmetric, filling):
    layer = integers(rng, 145, 96, bits, symmetric=symmetric, filling=filling)
    assert_layer(bitmill.load(write(tmp_path, layer, config(num_bits=bits, symmetric=symmetric))), layer.values)


@pytest.mark.parametrize(("filling", "version"), [("stream", "0.18.0"), ("padded", "0.9.4.dev3+g1a2b")])
def test_where_shapes_do_not_the_version_must(tmp_path, rng, filling, version):
    layer, settings = integers(rng, 45, 48, 3, 16, filling=filling), config(num_bits=3, group_size=16)
    assert_layer(bitmill.load(write(tmp_path, layer, settings | {"version": version})), layer.values)
    for unclear in (None, "0.17.2.a20260620"):
        assert_refused(write(tmp_path, layer, settings | {"version": unclear}), "version is", "does not tell how")


@pytest.mark.parametrize("bits", [3, 4, 8])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(("format", "size"), [("int-quantized", -1), ("naive-quantized", 32)])
def test_integers_of_a_byte_each(tmp_path, rng, bits, symmetric, format, size):
    layer = integers(rng, 45, 71, bits, size, symmetric, shuffled=size > 0, packed=False)
    settings = config(format, num_bits=bits, symmetric=symmetric, group_size=size, strategy=None)
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


def test_codes_beyond_their_bits(tmp_path, rng):
    write(tmp_path, integers(rng, bits=8, packed=False), config("int-quantized", num_bits=4))
    assert_refused(tmp_path, f"{NAME}.weight ", "beyond 4 bits", on_reading=True)


@pytest.mark.parametrize("shape", [(), (1,), (1, 1)])
def test_one_scale_and_zero_point_for_a_tensor(tmp_path, shape):
    tensors = {"weight_packed": int32([[0xFA983210]] * 3), "weight_shape": np.array([3, 8], np.int32)}
    tensors |= {"weight_scale": np.full(shape, 0.5, BF16), "weight_zero_point": np.full(shape, -5, np.int8)}
    checkpoint = bitmill.load(write(tmp_path, Layer(tensors, None), config(strategy="tensor", symmetric=False)))
    assert_layer(checkpoint, [[-1.5, -1, -0.5, 0, 2.5, 3, 3.5, 6]] * 3, format="int4-channel-zeros")


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ({}, [[-4, -3.5, -3, -2.5, 0, 0.5, 1, 3.5]] * 2),
        ({"weight_g_idx": np.full(32, -1, np.int32)}, [[-4, -3.5, -3, -2.5, 0, 0.5, 1, 3.5]] * 2),
        ({"weight_g_idx": int32([0, 1, 1, 0, 0, 1, 0, 1] * 4)}, [[-4, -1.75, -1.5, -2.5, 0, 0.25, 1, 1.75]] * 2),
        (
            {"weight_zero_point": int32([[0xA3, 0xA3]])},
            [[-1.5, -1, -0.5, 0, 2.5, 3, 3.5, 6], [-5, -4.5, -4, -3.5, -1, -0.5, 0, 2.5]],
        ),
    ],
)
def test_worked_examples_of_integers(tmp_path, extra, expected):
    tensors = {"weight_packed": int32([[0xFA983210] * 4] * 2), "weight_shape": np.array([2, 32])}
    tensors |= {"weight_scale": np.array([[0.5, 0.25]] * 2, BF16)} | extra
    settings = config(group_size=16, symmetric="weight_zero_point" not in extra)
    assert bitmill.load(write(tmp_path, Layer(tensors, None), settings))[NAME].dequantize()[:, :8].tolist() == expected


@pytest.mark.parametrize(
    ("tensors", "settings", "expected"),
    [
        (
            {
                "weight": np.array([[0x38, 0xC4, 0x7E, 0x01]], np.uint8).view(E4M3),
                "weight_scale": np.array([0.5], BF16),
            },
            config("float-quantized", strategy="tensor", **FP8),
            [0.5, -1.5, 224, 0.0009765625],
        ),
        (
            {"weight_packed": PAIRS, "weight_scale": np.array([[3]], E4M3), "weight_global_scale": np.array([8], "f")},
            config("nvfp4-pack-quantized", **NVFP4),
            [0.1875, 0.375, 2.25, -2.25, 0, 1.125, -0.5625, 0],
        ),
        (
            {"weight_packed": PAIRS, "weight_scale": np.array([[0x7D]], np.uint8)},
            config("mxfp4-pack-quantized", **MXFP4),
            [0.125, 0.25, 1.5, -1.5, 0, 0.75, -0.375, 0],
        ),
    ],
)
def test_worked_examples_of_floats(tmp_path, tensors, settings, expected):
    assert_layer(bitmill.load(write(tmp_path, Layer(tensors, None), settings)), [expected])


@pytest.mark.parametrize(
    ("block", "shape", "weights", "format"),
    [
        (None, (1,), {"strategy": "tensor"}, "fp8-tensor"),
        (None, (), {"strategy": "TENSOR"}, "fp8-tensor"),
        ((1, 130), None, {"strategy": "channel"}, "fp8-channel"),
        ((1, 130), (130,), {"strategy": "channel"}, "fp8-channel"),
        ((1, 32), None, {"strategy": "group", "group_size": 32}, "fp8-g32"),
        ((128, 128), None, {"strategy": "block", "block_structure": [128, 128]}, "fp8-block"),
        ((64, 32), None, {"strategy": "block", "block_structure": "64x32"}, "fp8-g32"),
    ],
)
def test_fp8(tmp_path, rng, block, shape, weights, format):
    layer = fp8(rng, 130, 130, block, dtype=BF16, shape=shape)
    checkpoint = bitmill.load(write(tmp_path, layer, config("float-quantized", **FP8 | weights)))
    assert_layer(checkpoint, layer.values, format=format)


def test_an_old_zero_point_of_floats_must_be_0(tmp_path, rng):
    layer, settings = fp8(rng), config("naive-quantized", strategy="tensor", **FP8)
    write(tmp_path, layer.changed(weight_zero_point=np.zeros(1, E4M3)), settings)
    assert_layer(bitmill.load(tmp_path), layer.values)
    write(tmp_path, layer.changed(weight_zero_point=np.ones(1, E4M3)), settings)
    assert_refused(tmp_path, "weight_zero_point is not all 0", on_reading=True)


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        (None, (None, None, None)),
        (FP8 | {"strategy": "tensor", "dynamic": False}, ("fp8", None, 0.25)),
        (FP8 | {"strategy": "tensor", "dynamic": False, "symmetric": False}, (None, "fp8", 0.25)),
        (FP8 | {"strategy": "token", "dynamic": True}, ("fp8-token", None, None)),
        (FP8 | {"strategy": "group", "group_size": 128, "dynamic": True}, ("fp8-g128", None, None)),
        (FP8 | {"strategy": "group", "group_size": 64, "dynamic": True}, (None, "fp8-g64", None)),
        ({"type": "int", "num_bits": 8, "strategy": "token", "dynamic": True}, (None, "int8", None)),
    ],
)
def test_activations(tmp_path, rng, inputs, expected):
    layer = fp8(rng).changed(input_scale=np.array([0.25], BF16))
    settings = config("float-quantized", inputs=inputs, strategy="tensor", **FP8)
    checkpoint = bitmill.load(write(tmp_path, layer, settings))
    info = checkpoint.layers[NAME]
    assert (info.activations, info.unsupported_activations, checkpoint.input_scale(NAME)) == expected
    assert not checkpoint.tensors


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        (FP8 | {"strategy": "token", "dynamic": True}, ("fp8-token", None, None)),
        ({"strategy": "token", "dynamic": True}, ("int8", None, None)),
        ({"strategy": "tensor", "dynamic": False}, ("int8", None, 0.25)),
        ({"strategy": "token", "dynamic": True, "symmetric": False}, (None, "int8", None)),
        ({"strategy": "group", "group_size": 128, "dynamic": True}, (None, "int8-g128", None)),
    ],
)
def test_activations_of_integer_weights(tmp_path, rng, inputs, expected):
    layer = integers(rng).changed(input_scale=np.array([0.25], BF16))
    checkpoint = bitmill.load(write(tmp_path, layer, config(inputs=inputs)))
    info = checkpoint.layers[NAME]
    assert (info.activations, info.unsupported_activations, checkpoint.input_scale(NAME)) == expected


def test_nvfp4_has_divisors(tmp_path, rng):
    layer = nvfp4(rng, producer="compressed-tensors").changed(input_global_scale=np.array([512], np.float32))
    settings = config("nvfp4-pack-quantized", inputs=NVFP4 | {"dynamic": "local"}, **NVFP4)
    checkpoint = bitmill.load(write(tmp_path, layer, settings))
    assert_layer(checkpoint, layer.values, format="nvfp4")
    assert (checkpoint.layers[NAME].unsupported_activations, checkpoint.input_scale(NAME)) == ("nvfp4", 1 / 512)
    write(tmp_path, layer.changed(weight_global_scale=np.zeros(1, np.float32)), settings)
    assert_refused(tmp_path, f"{NAME}.weight_global_scale", on_reading=True)


@pytest.mark.parametrize("dtype", [np.uint8, E8M0, BF16])
def test_mxfp4(tmp_path, rng, dtype):
    layer = mxfp4(rng)
    scales = layer.tensors["weight_scale"]
    layer = layer.changed(weight_scale=scales if dtype is np.uint8 else scales.view(E8M0).astype(dtype))
    assert_layer(bitmill.load(write(tmp_path, layer, config("mxfp4-pack-quantized", **MXFP4))), layer.values)


@pytest.mark.parametrize("format", ["mxfp8-quantized", "float-quantized", "mixed-precision"])
def test_mxfp8(tmp_path, rng, format):
    layer = fp8(rng, 45, 96, (1, 32), dtype=np.uint8)
    arguments = FP8 | {"strategy": "group", "group_size": 32, "scale_dtype": "torch.uint8"}
    checkpoint = bitmill.load(write(tmp_path, layer, config(format, inputs=arguments | {"dynamic": True}, **arguments)))
    assert_layer(checkpoint, layer.values, format="fp8-g32")
    assert (checkpoint.layers[NAME].activations, checkpoint.layers[NAME].unsupported_activations) == (None, "mxfp8")


def test_mxfp6(tmp_path, rng):
    codes, exponents = rng.integers(0, 64, (45, 96)), rng.integers(115, 130, (45, 3))
    exponent, mantissa = codes >> 3 & 3, codes & 7
    values = np.where(exponent, (8 + mantissa) * 2.0 ** (exponent - 4), mantissa / 8) * (-1) ** (codes >> 5)
    packed = np.ascontiguousarray(words(codes, 6, -1)).view(np.uint8)
    layer = Layer({"weight_packed": packed, "weight_scale": exponents.astype(np.uint8)}, None)
    checkpoint = bitmill.load(write(tmp_path, layer, config("mxfp6-pack-quantized", type="float", num_bits=6)))
    assert_layer(checkpoint, values * 2.0 ** (exponents.repeat(32, 1) - 127), format="fp8-g32")


def test_a_name_beats_a_pattern_which_beats_a_class(tmp_path, rng):
    # Groups of 64 and of 48 give the same shapes here, so only the right match gives the right values.
    groups = [
        group(["Linear"], group_size=48),
        group(["re:.*mlp.gate", "re:gate"], group_size=64),
        group(["m.mlp.gate_proj"], group_size=80),
        group(["re:.*down_proj$"], format="float-quantized", strategy="tensor", **FP8),
        group(["re:.*o_proj"], num_bits=8),
        group(["re:m.attn.o_"], group_size=16),
        {"targets": ["LlamaAttention"], "weights": None},
    ]
    layers = {
        "m.attn.q_proj": integers(rng, group=48),
        "m.mlp.gate_up": integers(rng, group=64),
        "m.mlp.gate_proj": integers(rng, group=80),
        "m.mlp.down_proj": fp8(rng),
        "m.attn.o_proj": integers(rng, group=16),
    }
    tensors = {name: tensor for module, layer in layers.items() for name, tensor in layer.named(module).items()}
    checkpoint = bitmill.load(write(tmp_path, tensors, config("mixed-precision", *groups)))
    for name, layer in layers.items():
        assert_layer(checkpoint, layer.values, name)
    write(tmp_path, tensors, config("mixed-precision", *groups[1:]))
    assert_refused(tmp_path, "m.attn.q_proj is quantized", "no targets")


def test_scales_of_the_kv_cache_are_ordinary_tensors(tmp_path, rng):
    cache = {"attn.k_scale": np.ones(1, BF16), f"{NAME}.output_scale": np.ones(1, BF16)}
    assert set(bitmill.load(write(tmp_path, integers(rng).named() | cache, config())).tensors) == set(cache)
    assert not bitmill.load(write(tmp_path, cache, config("dense") | {"config_groups": None}))


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        (config() | {"sparsity_config": {"format": "sparse-24-bitmask"}}, ["config.json", "sparsity_config"]),
        (config("marlin-24"), ['format is "marlin-24"']),
        (config(num_bits=9), ["group_0.weights.num_bits is 9"]),
        (config(num_bits=3), [f"{NAME}.weight_shape is [45, 96]", "[45, 9]", "[45, 12]"]),
        (config(strategy="attn_head"), ['strategy is "attn_head"']),
        (config(strategy="block"), ["block_structure is missing"]),
        (config("float-quantized"), ['format is "float-quantized"', "describes int4"]),
        (config("nvfp4-pack-quantized", **NVFP4 | {"group_size": 64}), ["group_size is 64"]),
        (config(targets=["re:("]), ["targets", "not a regular expression"]),
        (config() | {"ignore": ["re:.*mlp.up"]}, [f"{NAME} is quantized", "ignore"]),
        (config(num_bits=8), [f"{NAME}.weight_shape is [45, 96]", "[45, 24]", "[45, 12]"]),
        (config(group_size=16), [f"{NAME}.weight_scale has shape [45, 3]", "needs [45, 6]"]),
        (config(symmetric=False), [f"{NAME}.weight_zero_point is missing", "asymmetric"]),
        (config(actorder="group"), [f"{NAME}.weight_g_idx is missing"]),
        (config("nvfp4-pack-quantized", **NVFP4), [f"{NAME}.weight_packed has type int32", "uint8"]),
    ],
)
def test_refusals(tmp_path, rng, settings, parts):
    assert_refused(write(tmp_path, integers(rng), settings), *parts)


def test_zero_points_in_a_symmetric_checkpoint(tmp_path, rng):
    write(tmp_path, integers(rng, symmetric=False), config())
    assert_refused(tmp_path, f"{NAME}.weight_zero_point", "symmetric", "config.json", on_reading=True)
