"""ONNX models: the three operators, the graph around them, external data, and damaged files."""

import os
import warnings

import ml_dtypes
import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import CheckpointError, TensorInfo, load
from support import assert_product, dequantized, normal, run_python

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


# The operators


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


# The graph


def test_unnamed_and_repeated_nodes_get_keys_of_their_own(tmp_path, rng):
    names, cases = ["a", "", "a", "a#2", "a", "größe/0"], [random_nbits(rng) for _ in range(6)]
    nodes = [layer.node(names[i], str(i), f"y{i}") for i, (layer, _) in enumerate(cases)]
    tensors = [each for i, (layer, _) in enumerate(cases) for each in layer.tensors(str(i))]
    checkpoint = load(save(model_of(nodes, tensors), tmp_path))
    assert list(checkpoint) == ["a", "y1", "a#3", "a#2", "a#4", "größe/0"]
    for name, (_, values) in zip(checkpoint, cases, strict=True):
        assert_layer(checkpoint, values, name)


def test_subgraphs_see_outer_tensors_and_their_own_first(tmp_path, rng):
    (outer, outer_values), (inner, inner_values) = random_nbits(rng), random_nbits(rng)

    def choice(first, second):
        graphs = [helper.make_graph(nodes, "branch", [], [value_info("y")], own) for nodes, own in (first, second)]
        return helper.make_node("If", ["x"], ["y"], then_branch=graphs[0], else_branch=graphs[1])

    repeated = choice(([outer.node("same")], []), ([outer.node("same")], []))
    top = choice(([repeated], []), ([inner.node("own")], inner.tensors()))
    checkpoint = load(save(model_of([top], outer.tensors()), tmp_path, external=True))
    assert sorted(checkpoint) == ["own", "same"]
    assert_layer(checkpoint, outer_values, "same")
    assert_layer(checkpoint, inner_values, "own")
    assert not checkpoint.tensors


def test_constants_and_identities_in_any_order(tmp_path, rng):
    layer, values = random_fp4(rng)
    nodes = [
        layer.node(),
        helper.make_node("Identity", ["once"], ["scales"]),
        helper.make_node("Identity", ["stored"], ["once"]),
        helper.make_node("Constant", [], ["B"], value=tensor("ignored", layer.parts["B"])),
        helper.make_node("Constant", [], ["global_scale"], value_float=float(layer.parts["global_scale"])),
        helper.make_node("Constant", [], ["axes"], value_ints=[1, 2]),
    ]
    checkpoint = load(save(model_of(nodes, [tensor("stored", layer.parts["scales"])]), tmp_path))
    assert_layer(checkpoint, values)
    assert {name: each.tolist() for name, each in checkpoint.tensors.items()} == {"axes": [1, 2]}


def test_shared_initializers(tmp_path, rng):
    layer, values = random_nbits(rng)
    embedding = helper.make_node("GatherBlockQuantized", ["B", "x", "scales"], ["e"], domain="com.microsoft")
    nodes = [layer.node("first"), layer.node("second", output="z"), embedding]
    model = model_of(nodes, layer.tensors() + layer.tensors())
    model.graph.input.append(value_info("scales"))  # old exporters list initializers among the inputs
    checkpoint = load(save(model, tmp_path))
    assert_layer(checkpoint, values, "first")
    assert_layer(checkpoint, values, "second")
    assert list(checkpoint.tensors) == ["B", "scales"]

    model.graph.initializer.append(tensor("scales", -layer.parts["scales"]))
    assert_refused(save(model, tmp_path), "'scales'", "twice")


def test_each_call_of_a_function_is_a_layer(tmp_path, rng):
    cases = [random_nbits(rng) for _ in range(2)]
    inputs = ["x", "B", "scales"]
    functions = [
        helper.make_function("local", "Linear", inputs, ["y"], [cases[0][0].node("inner")], OPSETS),
        helper.make_function("com.microsoft", NBITS, inputs, ["y"], [helper.make_node("Neg", ["x"], ["y"])], OPSETS),
    ]
    nodes = [helper.make_node("Linear", ["x", f"{i}B", f"{i}scales"], [f"y{i}"], domain="local") for i in range(2)]
    tensors = [each for i, (layer, _) in enumerate(cases) for each in layer.tensors(str(i))]
    checkpoint = load(save(model_of(nodes, tensors, functions=functions), tmp_path, external=True))
    for name, (_, values) in zip(checkpoint, cases, strict=True):
        assert name.startswith("inner")
        assert_layer(checkpoint, values, name)


def test_a_function_that_calls_itself_is_refused(tmp_path, rng):
    layer = random_nbits(rng)[0]
    call = helper.make_node("Linear", ["x", "B", "scales"], ["z"], domain="local")
    opsets = [*OPSETS, helper.make_opsetid("local", 1)]
    function = helper.make_function("local", "Linear", call.input, ["y"], [layer.node(), call], opsets)
    assert_refused(save(model_of([call], layer.tensors(), functions=[function]), tmp_path), "functions")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (None, "is not defined"),
        (helper.make_node("Identity", ["x"], ["scales"]), "is an input of the graph"),
        (helper.make_node("Identity", ["scales"], ["scales"]), "computed by"),
        (helper.make_node("Neg", ["x"], ["scales"]), "is computed by a Neg node"),
    ],
)
def test_a_weight_that_is_not_stored_is_refused(tmp_path, rng, source, words):
    layer = random_nbits(rng)[0]
    model = model_of([*filter(None, [source]), layer.node()], layer.but(scales=None).tensors())
    assert_refused(save(model, tmp_path), "'layer'", "'scales'", words)


def test_an_omitted_projection_is_no_layer(tmp_path, rng):
    layer = random_nbits(rng)[0].but(B=np.zeros((0, 5, 0), np.uint8), scales=np.zeros(0, np.float32))
    with pytest.warns(UserWarning, match="'layer', have an empty weight"):
        assert not layer.load(tmp_path)


@pytest.mark.parametrize(
    "nodes",
    [
        [helper.make_node("QMoE", ["x", "q"], ["z"], "other", domain="com.microsoft")],
        [helper.make_node("MatMulNBits", ["x", "q"], ["z"], "other", domain="elsewhere")],
        [helper.make_node("DequantizeLinear", ["q", "x"], ["w"]), helper.make_node("MatMul", "xw", ["z"], "other")],
    ],
)
def test_other_quantized_operators_are_not_passed_over_quietly(tmp_path, rng, nodes):
    codes = tensor("q", np.zeros((4, 4), np.uint8))
    assert_refused(save(model_of(nodes, [codes]), tmp_path), "'other'", nodes[0].op_type)
    layer, values = random_nbits(rng)
    with pytest.warns(UserWarning, match=nodes[0].op_type):
        checkpoint = load(save(model_of([*nodes, layer.node()], [codes, *layer.tensors()]), tmp_path))
    assert_layer(checkpoint, values)
    assert list(checkpoint.tensors) == ["q"]


@pytest.mark.parametrize("external", [False, True])
def test_other_tensors_are_new_arrays_of_their_own_type(tmp_path, external):
    arrays = {name: np.arange(6).reshape(2, 3).astype(name) for name in ("bfloat16", "int64", "bool", "float8_e4m3fn")}
    arrays |= {"odd": np.int8([-8, 7, 1]).astype(ml_dtypes.int4), "scalar": np.array(2.5), "empty": np.zeros((0, 3))}
    checkpoint = load(save(model_of([], [tensor(*each) for each in arrays.items()]), tmp_path, external))
    assert (len(checkpoint), list(checkpoint.tensors)) == (0, list(arrays))
    for name, array in arrays.items():
        assert checkpoint.tensors.info[name] == TensorInfo(array.shape, array.dtype.name)
        checkpoint.tensors[name][...] = 0
        read = checkpoint.tensors[name]
        assert (read.dtype, read.shape, read.tolist()) == (array.dtype, array.shape, array.tolist())


def test_the_config_beside_the_model(tmp_path, rng):
    layer = random_nbits(rng)[0]
    assert layer.load(tmp_path).config == {}
    (tmp_path / "config.json").write_text('{"hidden_size": 70}', "utf-8-sig")
    assert layer.load(tmp_path).config == {"hidden_size": 70}
    (tmp_path / "config.json").write_text("{")
    with pytest.warns(UserWarning, match=r"config\.json"):
        assert list(layer.load(tmp_path)) == ["layer"]


# Files


@pytest.fixture
def external(tmp_path, rng):
    """The path of a model whose tensors are in model.data, and its layer's values."""
    layer, values = random_nbits(rng, zeros="packed")
    (tmp_path / "folder").mkdir()
    return save(layer.model(), tmp_path / "folder", external=True), values


def relocate(path, **entries):
    model = onnx.load(path, load_external_data=False)
    for each in model.graph.initializer:
        merged = {entry.key: entry.value for entry in each.external_data} | entries
        del each.external_data[:]
        for key, value in merged.items():
            if value is not None:
                each.external_data.add(key=key, value=value)
    path.write_bytes(model.SerializeToString())


def test_external_data_is_read_only_on_lookup(external, monkeypatch):
    path, values = external
    monkeypatch.chdir(path.parent)
    with monkeypatch.context() as patch:
        patch.delattr(np, "fromfile")
        checkpoint = load(path.name)
        assert "layer" in checkpoint
        assert checkpoint.layers["layer"].shape == (5, 70)
    monkeypatch.chdir(path.parent.parent)
    assert_layer(checkpoint, values)

    path.with_name("model.data").write_bytes(b"short")
    with pytest.raises(CheckpointError, match=r"'(B|zeros)'.*model\.data, which changed"):
        checkpoint["layer"]
    path.with_name("model.data").unlink()
    with pytest.raises(CheckpointError, match=r"'(B|zeros)'.*model\.data, which cannot be read"):
        checkpoint["layer"]


def test_external_data_in_a_subfolder_of_a_linked_folder_with_no_lengths(external, tmp_path):
    path, values = external
    (path.parent / "sub").mkdir()
    path.with_name("model.data").rename(path.parent / "sub" / "größe.bin")
    relocate(path, location="./sub/größe.bin", length=None)
    (tmp_path / "link").symlink_to(path.parent)
    assert_layer(load(tmp_path / "link" / path.name), values)


@pytest.mark.parametrize("shared", [False, True])
def test_the_links_of_the_hub_cache(external, tmp_path, shared):
    path, values = external
    cache = tmp_path / "hub"
    blobs, snapshot = cache / "models--a--b/blobs", cache / "models--a--b/snapshots/abc/onnx"
    for folder in (blobs, snapshot, cache / "blobs/ab"):
        folder.mkdir(parents=True)
    for number, file in enumerate(sorted(path.parent.iterdir())):
        file.rename((cache / "blobs/ab" if shared else blobs) / str(number))
        if shared:
            (blobs / str(number)).symlink_to(f"../../blobs/ab/{number}")
        (snapshot / file.name).symlink_to(f"../../../blobs/{number}")
    assert_layer(load(snapshot / "model.onnx"), values)

    (cache / "private").write_bytes((snapshot / "model.data").read_bytes())
    (snapshot / "model.data").unlink()
    (snapshot / "model.data").symlink_to(cache / "private")
    assert_refused(snapshot / "model.onnx", "'B'", "outside")


@pytest.mark.parametrize(
    "location", ["../model.data", "sub/../../model.data", "{}/model.data", "link", "up/model.data"]
)
def test_external_data_outside_the_folder_is_refused(external, tmp_path, location):
    path, _ = external
    path.with_name("model.data").rename(tmp_path / "model.data")
    path.with_name("link").symlink_to(tmp_path / "model.data")
    path.with_name("up").symlink_to(tmp_path)
    relocate(path, location=location.format(tmp_path))
    assert_refused(path, "'B'", "outside the model's folder")


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"location": "gone.data"}, "'gone.data', which is missing"),
        ({"location": None}, "location is None"),
        ({"location": "a\0b"}, "location is"),
        ({"location": "."}, "not a regular file"),
        ({"location": "pipe"}, "not a regular file"),
        ({"location": "loop"}, "'loop'"),
        ({"location": "a" * 300}, "aaa"),
        ({"offset": "-1"}, "offset '-1'"),
        ({"offset": "9" * 20}, "truncated"),
        ({"length": "many"}, "length 'many'"),
        ({"length": "199"}, "199 bytes, but uint8 [5, 5, 8] takes 200"),
    ],
)
def test_bad_external_references(external, entries, words):
    path, _ = external
    os.mkfifo(path.with_name("pipe"))
    path.with_name("loop").symlink_to("loop")
    relocate(path, **entries)
    assert_refused(path, "'B'", words)


def test_truncated_external_data_is_found_on_opening(external):
    path, _ = external
    data = path.with_name("model.data")
    data.write_bytes(data.read_bytes()[:-1])
    with pytest.raises(CheckpointError, match=r"'zeros' ends at byte 315 of 'model\.data', which has 314.*truncated"):
        load(path)


def test_a_tensor_with_too_few_values(tmp_path, rng):
    model = random_nbits(rng)[0].model()
    scales = model.graph.initializer[1]
    scales.raw_data = scales.raw_data[:-4]
    assert_refused(save(model, tmp_path), "'scales'", "96 bytes", "takes 100")
    scales.ClearField("raw_data")
    assert_refused(save(model, tmp_path), "'scales'", "float32 [5, 5]")
    scales.data_type = 999
    assert_refused(save(model, tmp_path), "'scales'", "type 999")


def test_a_model_cut_at_any_byte_is_refused(tmp_path, rng):
    model = random_nbits(rng, 1, 16)[0].model()
    del model.opset_import[0]  # a file that lacks only its last operator set has every weight
    data, path = model.SerializeToString(), tmp_path / "cut.onnx"
    for size in range(len(data)):
        path.write_bytes(data[:size])
        assert_refused(path, "truncated")


@pytest.mark.parametrize("has_data", [False, True])
def test_a_damaged_byte_gives_no_other_kind_of_error(tmp_path, rng, has_data):
    layer = random_nbits(rng, 1, 20, zeros="packed", shuffled=True)[0].but(bias=np.float32([1]))
    path = save(layer.model(), tmp_path, has_data)
    data, messages = path.read_bytes(), []
    for place in range(len(data)):
        for byte in (0xFF, data[place] ^ 1, data[place] ^ 8):
            path.write_bytes(data[:place] + bytes([byte]) + data[place + 1 :])
            with warnings.catch_warnings(action="ignore"):
                try:
                    read_all(path)
                except CheckpointError as error:
                    messages.append(str(error))
    assert messages
    assert all(str(path) in message for message in messages)


def test_files_that_are_no_models(tmp_path):
    path = tmp_path / "model.onnx"
    assert_refused(path)
    path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    assert_refused(path, "git lfs pull")
    path.write_text("<!DOCTYPE html>")
    assert_refused(path, "not an ONNX model")
    os.truncate(path, 2**31)
    assert_refused(path, "2 GiB")


def test_onnx_is_optional(tmp_path, rng):
    path = save(random_nbits(rng)[0].model(), tmp_path)
    run_python(f"""
import sys, pytest, bitmill.checkpoints
assert "onnx" not in sys.modules
sys.modules["onnx"] = None
with pytest.raises(ImportError, match=r"pip install 'bitmill\\[onnx\\]'"):
    bitmill.checkpoints.load({str(path)!r})
""")


def test_an_old_onnx_is_refused(tmp_path, rng, monkeypatch):
    path = save(random_nbits(rng)[0].model(), tmp_path)
    monkeypatch.setattr(onnx, "__version__", "1.18.0")
    with pytest.raises(ImportError, match=r"onnx 1\.18\.0 is too old"):
        load(path)
