"""The cases in which quantized matmuls tend to fail, on weights that come through `bitmill.load`."""

from itertools import pairwise

import numpy as np
import pytest

import bitmill
import load_support as writers
from load_support import BF16, E4M3, NAME, Layer, gptq, gptq_config, int32, write
from support import assert_product, assert_same_bits, dequantized, normal

MODELOPT = {"quant_method": "modelopt", "quant_algo": "NVFP4"}
NVFP4 = writers.compressed_config("nvfp4-pack-quantized", type="float", strategy="tensor_group", group_size=16)
CHANNELS = writers.compressed_config("float-quantized", type="float", num_bits=8, strategy="channel")
MXFP4 = writers.compressed_config("mxfp4-pack-quantized", type="float")


def product(x, w, bias=None, **options):
    bias = None if bias is None else bitmill.to_device(bias.astype(x.dtype), w.device)
    return bitmill.to_numpy(bitmill.matmul(bitmill.to_device(x, w.device), w, bias, **options))


def loaded(folder, layer, config, device):
    return bitmill.load(write(folder, layer, config))[NAME].to(device)


@pytest.mark.parametrize(
    ("writer", "config"),
    [
        (lambda rng: gptq(rng, 96, 464, group=128, shuffled=True), gptq_config(group_size=128)),
        (lambda rng: gptq(rng, 16, 1472, 8, 128, symmetric=True), gptq_config(bits=8, group_size=128, sym=True)),
        (lambda rng: gptq(rng, 1, 34), gptq_config()),
        (lambda rng: writers.awq(rng, 2112, 64), writers.awq_config()),
        (lambda rng: writers.compressed_integers(rng, 1, 7392, group=128), writers.compressed_config(group_size=128)),
        (lambda rng: writers.fp8(rng, 576, 464, (128, 128)), writers.fp8_config()),
        (lambda rng: writers.nvfp4(rng, 96, 34), MODELOPT),
        (lambda rng: writers.mxfp4(rng, 16, 2880), MXFP4),
    ],
)
def test_shapes_off_the_tile_grid(tmp_path, rng, device, writer, config):
    layer = writer(rng)
    w = loaded(tmp_path, layer, config, device)
    for m, dtype in ((1, "bfloat16"), (17, "float16"), (300, "bfloat16")):
        x = normal(rng, (m, w.shape[1]), dtype)
        assert_product(product(x, w), x, layer.values)


@pytest.mark.parametrize(
    ("writer", "config", "cuts"),
    [
        (lambda rng: writers.fp8(rng, 384, 384, (128, 128)), writers.fp8_config(), [0, 64, 192, 320, 384]),
        (lambda rng: gptq(rng, 8, 29568, group=128), gptq_config(group_size=128), range(0, 29569, 7392)),
        (lambda rng: gptq(rng, 8, 8192, shuffled=True), gptq_config(), range(0, 8193, 2048)),
    ],
)
def test_shards_that_cut_a_group(tmp_path, rng, device, writer, config, cuts):
    layer = writer(rng)
    w, values = loaded(tmp_path, layer, config, device), layer.values.astype(np.float32)
    for cut in (slice(*ends) for ends in pairwise(cuts)):
        np.testing.assert_array_equal(dequantized(w[:, cut]), values[:, cut])
        x = normal(rng, (17, cut.stop - cut.start))
        assert_product(product(x, w[:, cut]), x, layer.values[:, cut])
        if cut.stop <= len(values):
            np.testing.assert_array_equal(dequantized(w[cut]), values[cut])


@pytest.mark.parametrize("m", [1, 17, 300])
def test_a_tiny_global_scale_is_applied_before_narrowing(tmp_path, device, m):
    tensors = {"weight": np.full((2, 2048), 0x77, np.uint8), "weight_scale": np.full((2, 256), 448, E4M3)}
    w = loaded(tmp_path, Layer(tensors | {"weight_scale_2": np.float32(2**-12)}, None), MODELOPT, device)
    assert (product(np.full((m, 4096), 4, np.float16), w) == 10752).all()


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(("label", "word"), [("gptq", 0x77777777), ("gptq_v2", 0x88888888)])
def test_both_versions_of_gptq_and_a_true_overflow(tmp_path, device, symmetric, label, word):
    qweight = int32([[0x88888888] * 4 + [0x99999999] * 4] * 16)
    layer = Layer({"qweight": qweight, "qzeros": int32([[word]]), "scales": np.ones((1, 8), np.float16)}, None)
    w = loaded(tmp_path, layer, gptq_config(group_size=128, sym=symmetric, checkpoint_format=label), device)
    for dtype, total in ((BF16, 131072), (np.float16, np.inf)):
        assert product(np.full((1, 128), 1024, dtype), w).astype(float).tolist() == [[0] * 4 + [total] * 4]


def test_the_whole_range_of_exponents(tmp_path):
    tensors = {"weight_packed": np.full((255, 16), 0x22, np.uint8), "weight_scale": np.arange(255, dtype=np.uint8)}
    w = loaded(tmp_path, Layer(tensors, None), MXFP4, "cpu")
    np.testing.assert_array_equal(w.dequantize()[:, 31], 2.0 ** np.arange(-127, 128))


def test_joined_parts_keep_their_global_scales(tmp_path, rng, device):
    part = writers.nvfp4(rng, producer="compressed-tensors", factor=1024)
    other = part.changed(weight_global_scale=np.array([2048], np.float32))
    checkpoint = bitmill.load(write(tmp_path, part.named("gate") | other.named("up"), NVFP4))
    w = bitmill.concat([checkpoint["gate"], checkpoint["up"]]).to(device)
    values, x = np.concatenate([part.values, part.values / 2]), normal(rng, (3, 80), "bfloat16")
    np.testing.assert_array_equal(dequantized(w), values)
    assert_product(product(x, w), x, values)


def test_joined_fp8_parts_are_not_requantized(tmp_path):
    codes = np.full((1, 16), 0x39, np.uint8).view(E4M3)
    parts = {
        name: Layer({"weight": codes, "weight_scale": np.float32(s)}, None) for name, s in (("q", 0.3), ("k", 0.7))
    }
    config = writers.fp8_config(weight_block_size=None)
    checkpoint = bitmill.load(write(tmp_path, parts["q"].named("q") | parts["k"].named("k"), config))
    joined = bitmill.concat([checkpoint["q"], checkpoint["k"]]).dequantize()
    np.testing.assert_array_equal(joined[:, 0], 1.125 * np.array([0.3, 0.7], np.float32))


def test_a_square_layer_and_its_bias_are_not_turned(tmp_path, rng, device):
    layer = writers.fp8(rng, 64, 64, (1, 64)).changed(bias=np.arange(64, dtype=np.float32))
    checkpoint = bitmill.load(write(tmp_path, layer, CHANNELS))
    w, x = checkpoint[NAME].to(device), normal(rng, (17, 64))
    assert_product(product(x, w), x, layer.values)
    assert product(0 * x, w, checkpoint.bias(NAME)).tolist() == [list(range(64))] * 17


@pytest.mark.parametrize("scheme", ["static", "dynamic"])
def test_a_layers_activations_are_what_matmul_takes(tmp_path, rng, device, scheme):
    layer = writers.fp8(rng, 130, 256, (128, 128)).changed(input_scale=np.float32(0.01), bias=normal(rng, 130))
    checkpoint = bitmill.load(write(tmp_path, layer, writers.fp8_config(activation_scheme=scheme)))
    w, bias, x = checkpoint[NAME].to(device), checkpoint.bias(NAME), normal(rng, (3, 256))
    x[0], x[1, :128] = 0, 0
    own = {"activations": checkpoint.layers[NAME].activations, "activation_scale": checkpoint.input_scale(NAME)}
    y = product(x, w, bias, **own)
    assert_same_bits(y, product(x, w, bias, activations="fp8", activation_scale=0.01 if scheme == "static" else None))
    np.testing.assert_array_equal(y[0], bias)
    assert np.isfinite(y).all()
