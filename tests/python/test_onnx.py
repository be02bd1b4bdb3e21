"""ONNX models: the three operators, and the helpers that build small models."""

import ml_dtypes
import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import CheckpointError, load
from support import assert_product, dequantized, normal

onnx = pytest.importorskip("onnx", reason="no onnx")
helper = onnx.helper

NBITS, FP8, FP4 = "MatMulNBits", "MatMulBlockQuantizedFp8Weight", "MatMulBlockQuantizedFp4Weight"
ROLES = {
    NBITS: ("B", "scales", "zeros", "g_idx", "bias"),
    FP8: ("B", "scales", "a_scale", "bias"),
    FP4: ("B", "scales", "global_scale", "a_scale", "bias"),
}
E2M1 = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6])
OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]


def tensor(name, values):
    return onnx.numpy_helper.from_array(np.asarray(values), name)


def value_info(name, dtype="float32"):
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None)


def model_of(nodes, tensors, dtype="float32", functions=()):
    graph = helper.make_graph(nodes, "g", [value_info("x", dtype)], [value_info("y", dtype)], tensors)
    opsets = [*OPSETS, helper.make_opsetid("local", 1)] if functions else OPSETS
    return helper.make_model(graph, opset_imports=opsets, ir_version=10, functions=functions)


def save(model, folder, external=False):
    path = folder / "model.onnx"
    onnx.save(model, path, save_as_external_data=external, location="model.data", size_threshold=0)
    return path


class Layer:
    """One node. Keywords are its tensors, by their roles, and its attributes; None leaves one out."""

    def __init__(self, op, **parts):
        self.op, self.parts = op, {key: value for key, value in parts.items() if value is not None}

    def but(self, **changes):
        return Layer(self.op, **self.parts | changes)

    def node(self, name="layer", prefix="", output="y"):
        inputs = ["x", *(prefix + role if role in self.parts else "" for role in ROLES[self.op])]
        attributes = {key: value for key, value in self.parts.items() if key not in ROLES[self.op]}
        return helper.make_node(self.op, inputs, [output], name, domain="com.microsoft", **attributes)

    def tensors(self, prefix=""):
        return [tensor(prefix + role, self.parts[role]) for role in ROLES[self.op] if role in self.parts]

    def model(self, dtype="float32"):
        return model_of([self.node()], self.tensors(), dtype)

    def load(self, folder, external=False):
        return load(save(self.model(), folder, external))


def packed(fields, bits):
    """Along the last axis, low bits first, each row from a new byte."""
    per_byte = 8 // bits
    fields = np.pad(fields, [(0, 0), (0, -fields.shape[1] % per_byte)])
    return sum(fields[:, i::per_byte] << (bits * i) for i in range(per_byte)).astype(np.uint8)


def random_nbits(rng, n=5, k=70, bits=4, group=16, zeros=None, dtype="float32", shuffled=False):
    """A layer and its values."""
    groups = -(-k // group)
    codes = rng.integers(0, 2**bits, (n, groups * group))
    scales = (normal(rng, (n, groups)) / 16).astype(dtype)
    points, stored = np.full((n, groups), 2 ** (bits - 1)), None
    if zeros == "packed":
        points = rng.integers(0, 2**bits, (n, groups))
        stored = packed(points, bits)
    elif zeros == "float":
        points = stored = (rng.integers(0, 8 * 2**bits, (n, groups)) / 8).astype(dtype)
    order = np.arange(k, dtype=np.int32) // group
    if shuffled:
        order = rng.permutation(order)
    values = (codes[:, :k] - points.astype(np.float64)[:, order]) * scales.astype(np.float64)[:, order]
    parts = {"B": packed(codes, bits).reshape(n, groups, -1), "scales": scales, "zeros": stored}
    layer = Layer(NBITS, **parts, g_idx=order if shuffled else None, K=k, N=n, bits=bits, block_size=group)
    return layer, values.astype(np.float32)


def random_fp8(rng, n=5, k=200, group=None):
    codes = (normal(rng, (n, k)) * 50).astype(ml_dtypes.float8_e4m3fn)
    size = group or 128
    scales = normal(rng, (n, -(-k // size)), "float32") / 64
    values = codes.astype(np.float32) * scales[:, np.arange(k) // size]
    return Layer(FP8, B=codes, scales=scales, block_size=group), values


def random_fp4(rng, n=5, k=70, group=None):
    codes = rng.integers(0, 16, (n, k))
    size = group or 16
    scales = rng.integers(0, 0x7F, (n, -(-k // size)), np.uint8)
    factor = np.float32(0.0003)
    values = E2M1[codes] * scales.view(ml_dtypes.float8_e4m3fn).astype(np.float64)[:, np.arange(k) // size] * factor
    layer = Layer(FP4, B=packed(codes, 4), scales=scales, global_scale=factor, block_size=group)
    return layer, values.astype(np.float32)


def assert_layer(checkpoint, values, name="layer"):
    w, info = checkpoint[name], checkpoint.layers[name]
    np.testing.assert_array_equal(dequantized(w), values)
    assert (info.format, info.shape) == (w.format, w.shape)
    assert (info.scale_dtype, info.zero_dtype) == (w.scale_dtype, w.zero_dtype)


def assert_refused(path, *words):
    """Opening the model or reading its layers fails, naming the file."""
    with pytest.raises(CheckpointError) as error:
        read_all(path)
    for word in (str(path), *words):
        assert word in str(error.value)


def read_all(path):
    checkpoint = load(path)
    layers = [(checkpoint[name], checkpoint.bias(name), checkpoint.input_scale(name)) for name in checkpoint]
    return layers, dict(checkpoint.tensors)


@pytest.mark.parametrize(
    ("zeros", "rows"),
    [
        (None, [[-3.5, 1, 1.75, -0.5, -14, 4]] * 2),
        (np.uint8([0x53, 0x09, 0x21, 0x04]), [[-1, 3.5, 1, -1.25, -16, 2], [0, 4.5, 0.25, -2, -6, 12]]),
        (np.float32([[2.5, 5, 9]] * 2), [[-0.75, 3.75, 1, -1.25, -16, 2]] * 2),
    ],
)
def test_worked_nbits_example(tmp_path, zeros, rows):
    codes = np.zeros((2, 3, 8), np.uint8)
    codes[:, :, 0] = 0xA1
    layer = Layer(NBITS, B=codes, scales=np.float32([0.5, -0.25, 2] * 2), zeros=zeros, K=34, N=2, block_size=16)
    assert dequantized(layer.load(tmp_path)["layer"])[:, [0, 1, 16, 17, 32, 33]].tolist() == rows


def test_worked_fp8_example(tmp_path):
    codes = np.uint8([[0x38, 0xC4, 0x7E, 0x01]]).view(ml_dtypes.float8_e4m3fn)
    assert_layer(Layer(FP8, B=codes, scales=np.float32([[0.5]])).load(tmp_path), [[0.5, -1.5, 224, 0.0009765625]])


def test_worked_fp4_example(tmp_path):
    layer = Layer(
        FP4, B=np.uint8([[0x21, 0xF7, 0x58, 0x0B]]), scales=np.uint8([[0x44]]), global_scale=np.float32(0.125)
    )
    assert_layer(layer.load(tmp_path), [[0.1875, 0.375, 2.25, -2.25, 0, 1.125, -0.5625, 0]])


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("zeros", [None, "packed", "float"])
@pytest.mark.parametrize("bits", [2, 4, 8])
def test_nbits_values(tmp_path, rng, bits, zeros, dtype):
    for n, k, group, shuffled in (1, 1, 16, 0), (3, 32, 32, 0), (1, 34, 16, 0), (33, 464, 64, 0), (6, 200, 32, 1):
        layer, values = random_nbits(rng, n, k, bits, group, zeros, dtype, shuffled)
        assert_layer(layer.load(tmp_path), values)


@pytest.mark.parametrize(("k", "group"), [(200, None), (128, None), (100, 16), (100, 24), (600, 256), (8, 8), (1, 1)])
def test_fp8_values(tmp_path, rng, k, group):
    layer, values = random_fp8(rng, 130, k, group)
    assert_layer(layer.load(tmp_path), values)


@pytest.mark.parametrize(("k", "group"), [(70, None), (2, None), (16, 16), (200, 32), (200, 48), (40, 50)])
def test_fp4_values(tmp_path, rng, k, group):
    layer, values = random_fp4(rng, 33, k, group)
    assert_layer(layer.load(tmp_path), values)


def test_ordinary_variations_give_the_same_values(tmp_path, rng):
    layer, values = random_nbits(rng, zeros="packed", shuffled=True)
    codes, scales, zeros, g_idx = (layer.parts[role] for role in ROLES[NBITS][:4])
    for change in (
        {"scales": scales.ravel(), "zeros": zeros.ravel()},
        {"scales": scales[:, :, None]},
        {"B": codes.reshape(5, -1)},
        {"B": codes.ravel()},
        {"g_idx": np.pad(g_idx, (0, 10))},
        {"bits": None, "accuracy_level": 4, "weight_prepacked": 0},
    ):
        assert_layer(layer.but(**change).load(tmp_path), values)

    layer, values = random_nbits(rng, zeros="float", dtype="float16")
    assert_layer(layer.but(zeros=layer.parts["zeros"].astype(np.float32)).load(tmp_path), values)

    layer, values = random_fp4(rng)
    scales, factor = layer.parts["scales"].view(ml_dtypes.float8_e4m3fn), layer.parts["global_scale"].reshape(1)
    assert_layer(layer.but(scales=scales, global_scale=factor, K=70, N=5).load(tmp_path), values)


def test_values_in_typed_fields_and_not_raw_bytes(tmp_path, rng):
    layer, values = random_nbits(rng, zeros="packed", dtype="float16")
    typed = [helper.make_tensor(t.name, t.data_type, t.dims, layer.parts[t.name].ravel()) for t in layer.tensors()]
    assert not any(t.raw_data for t in typed)
    assert_layer(load(save(model_of([layer.node()], typed), tmp_path)), values)


@pytest.mark.parametrize("make", [random_nbits, random_fp8, random_fp4])
def test_square_layer_with_a_bias(tmp_path, rng, device, make):
    layer, values = make(rng, 48, 48)
    plain = layer.load(tmp_path)
    assert (plain.bias("layer"), plain.input_scale("layer"), plain.layers["layer"].has_bias) == (None, None, False)
    assert (plain.layers["layer"].activations, plain.layers["layer"].unsupported_activations) == (None, None)

    checkpoint = layer.but(bias=np.arange(48, dtype=np.float16)).load(tmp_path)
    assert checkpoint.layers["layer"].has_bias
    assert checkpoint.bias("layer").tolist() == list(range(48))
    x, bias = (bitmill.to_device(each, device) for each in (normal(rng, (17, 48)), checkpoint.bias("layer")))
    assert_product(bitmill.matmul(x, checkpoint["layer"].to(device), bias), x, values, bias)


@pytest.mark.parametrize("shape", [(), (1,)])
def test_a_scale_rounds_the_activations_as_the_operator_does(tmp_path, rng, device, shape):
    layer, values = random_fp8(rng)
    checkpoint = layer.but(a_scale=np.full(shape, 2**-7, np.float32)).load(tmp_path)
    info, scale = checkpoint.layers["layer"], checkpoint.input_scale("layer")
    assert (info.activations, scale) == ("fp8", 2**-7)

    x = normal(rng, (3, 200))
    x[0, 0] = 10  # saturates
    w = checkpoint["layer"].to(device)
    y = bitmill.matmul(bitmill.to_device(x, device), w, activations=info.activations, activation_scale=scale)
    rounded = np.clip(x / scale, -448, 448).astype(ml_dtypes.float8_e4m3fn).astype(np.float16) * np.float16(scale)
    assert_product(y, rounded, values)


def test_fp4_input_scale_is_reported_and_changes_no_weight(tmp_path, rng):
    layer, values = random_fp4(rng)
    checkpoint = layer.but(a_scale=np.float32([0.25])).load(tmp_path)
    assert_layer(checkpoint, values)
    info = checkpoint.layers["layer"]
    assert (info.activations, info.unsupported_activations, checkpoint.input_scale("layer")) == (None, "nvfp4", 0.25)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("m", [1, 17, 300])
def test_hard_cases(tmp_path, device, m, dtype):
    def product(layer, k, x):
        w = layer.load(tmp_path)["layer"].to(device)
        return set(bitmill.to_numpy(bitmill.matmul(bitmill.to_device(np.full((m, k), x, dtype), device), w)).flat)

    parts = {"B": np.full((4, 4, 256), 0x22, np.uint8), "zeros": np.full((4, 2), 0x33, np.uint8)}
    large_blocks = Layer(NBITS, **parts, scales=np.full((4, 4), 0.5, dtype), K=2048, N=4, block_size=512)
    assert product(large_blocks, 2048, 1) == {-1024}
    parts = {"B": np.full((4, 2048), 0x77, np.uint8), "scales": np.full((4, 256), 0x7E, np.uint8)}
    assert product(Layer(FP4, **parts, global_scale=np.float32(2**-12)), 4096, 4) == {10752}


@pytest.mark.parametrize(
    ("bits", "zeros", "shuffled"),
    [(bits, zeros, False) for bits in (2, 4, 8) for zeros in (None, "packed")]
    + [(4, "float", False), (4, None, True), (4, "packed", True), (4, "float", True)],
)
@pytest.mark.parametrize(("n", "k", "group"), [(7, 96, 32), (33, 200, 16), (64, 1024, 256)])
def test_results_match_onnxruntime(tmp_path, rng, bits, zeros, shuffled, n, k, group):
    runtime = pytest.importorskip("onnxruntime", reason="no onnxruntime")
    layer, values = random_nbits(rng, n, k, bits, group, zeros, shuffled=shuffled)
    if shuffled:
        layer = layer.but(g_idx=np.pad(layer.parts["g_idx"], (0, -k % group)))
    layer = layer.but(bias=normal(rng, n, "float32"))
    checkpoint = layer.load(tmp_path)
    if (
        shuffled and zeros == "packed"
    ):  # with g_idx, onnxruntime's CPU kernel ignores zero points unless they are floats
        pairs = np.stack([layer.parts["zeros"] & 15, layer.parts["zeros"] >> 4], -1)
        layer = layer.but(zeros=pairs.reshape(n, -1)[:, : -(-k // group)].astype(np.float32))
    session = runtime.InferenceSession(layer.model().SerializeToString(), providers=["CPUExecutionProvider"])
    for m in (1, 17):
        x, bias = normal(rng, (2, m, k), "float32"), checkpoint.bias("layer")
        difference = bitmill.matmul(x, checkpoint["layer"], bias) - session.run(None, {"x": x})[0]
        # Each side sums k products in float32.
        assert (abs(difference) <= 2 * k * 2**-24 * (abs(x) @ abs(values).T + abs(bias))).all()


@pytest.mark.parametrize(
    ("make", "change", "words"),
    [
        (random_nbits, {"K": None}, ["K is missing"]),
        (random_nbits, {"K": 70.0}, ["K is not an integer"]),
        (random_nbits, {"N": 0}, ["N is 0"]),
        (random_nbits, {"N": 6}, ["'B'", "[5, 5, 8]", "N=6", "[6, 5, 8]"]),
        (random_nbits, {"K": 81}, ["'B'", "K=81", "[5, 6, 8]"]),
        (random_nbits, {"bits": 8}, ["'B'", "bits=8", "[5, 5, 16]"]),
        (random_nbits, {"bits": 3}, ["bits is 3"]),
        (random_nbits, {"block_size": 8}, ["block_size is 8"]),
        (random_nbits, {"weight_prepacked": 2}, ["weight_prepacked is 2"]),
        (random_nbits, {"B": np.zeros((5, 5, 8), np.int8)}, ["'B'", "int8"]),
        (random_nbits, {"B": np.zeros((0, 4, 8), np.uint8)}, ["'B'", "[0, 4, 8]"]),
        (random_nbits, {"scales": None}, ["scales is missing"]),
        (random_nbits, {"scales": np.ones((5, 4), np.float32)}, ["'scales'", "[5, 4]", "[5, 5]"]),
        (random_nbits, {"scales": np.ones((5, 5))}, ["'scales'", "float64"]),
        (random_nbits, {"scales": np.full((5, 5), np.nan, np.float32)}, ["'scales'", "[0, 0]"]),
        (random_nbits, {"zeros": np.zeros(13, np.uint8)}, ["'zeros'", "[13]", "[5, 3]"]),
        (random_nbits, {"zeros": np.zeros((3, 5), np.uint8)}, ["'zeros'", "[3, 5]", "[5, 3]"]),
        (random_nbits, {"g_idx": np.zeros(69, np.int32)}, ["'g_idx'", "[69]", "[70]"]),
        (random_nbits, {"g_idx": np.full(70, 5, np.int32)}, ["'g_idx'", "is 5"]),
        (random_nbits, {"bias": np.zeros(4, np.float32)}, ["'bias'", "[4]", "[5]"]),
        (random_fp8, {"B": np.zeros((5, 200), ml_dtypes.float8_e5m2)}, ["'B'", "float8_e5m2"]),
        (random_fp8, {"B": np.zeros(200, ml_dtypes.float8_e4m3fn)}, ["'B'", "[200]"]),
        (random_fp8, {"B": np.full((5, 200), np.nan, ml_dtypes.float8_e4m3fn)}, ["'B'", "[0, 0]"]),
        (random_fp8, {"scales": np.ones((2, 5), np.float32)}, ["'scales'", "[2, 5]", "[5, 2]"]),
        (random_fp8, {"block_size": 64}, ["'scales'", "[5, 4]"]),
        (random_fp8, {"block_size": 8}, ["block_size is 8"]),
        (random_fp8, {"a_scale": np.ones(2, np.float32)}, ["'a_scale'", "[2]"]),
        (random_fp8, {"a_scale": np.float32(0)}, ["'a_scale'", "is 0.0"]),
        (random_fp8, {"a_scale": np.float32("nan")}, ["'a_scale'", "is nan"]),
        (random_fp4, {"K": 72}, ["'B'", "K is 72"]),
        (random_fp4, {"block_size": 24}, ["block_size is 24"]),
        (random_fp4, {"global_scale": None}, ["weight_scale_2 is missing"]),
        (random_fp4, {"global_scale": np.ones(5, np.float32)}, ["'global_scale'", "[5]"]),
        (random_fp4, {"scales": np.ones((5, 5), np.float32)}, ["'scales'", "float32"]),
        (random_fp4, {"scales": np.full((5, 5), 0x7F, np.uint8)}, ["'scales'", "[0, 0]"]),
    ],
)
def test_contradictions_name_the_node_and_the_tensor(tmp_path, rng, make, change, words):
    assert_refused(save(make(rng)[0].but(**change).model(), tmp_path), "'layer'", *words)


def test_an_unknown_input_is_not_dropped(tmp_path, rng):
    model = random_nbits(rng)[0].model()
    model.graph.node[0].input.append("rotation")
    assert_refused(save(model, tmp_path), "'layer'", "'rotation'")
