"""ONNX models: the names of layers, and where in a graph they and their tensors may lie."""

import ml_dtypes
import numpy as np
import pytest

from bitmill.checkpoints import CheckpointError, TensorInfo, load
from test_onnx import (
    NBITS,
    OPSETS,
    assert_layer,
    assert_refused,
    helper,
    model_of,
    random_fp4,
    random_nbits,
    save,
    tensor,
    value_info,
)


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
    call = helper.make_node("Linear", inputs, ["y"], domain="local")
    functions.append(helper.make_function("local", "Block", inputs, ["y"], [call], [helper.make_opsetid("local", 1)]))
    nodes = [
        helper.make_node(op, ["x", f"{i}B", f"{i}scales"], [f"y{i}"], domain="local")
        for i, op in enumerate(["Linear", "Block"])
    ]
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
    assert_refused(save(model_of([call], layer.tensors(), functions=[function]), tmp_path), "'Linear' calls itself")


def test_a_function_that_the_inliner_leaves_is_refused(tmp_path, rng):
    layer = random_nbits(rng)[0]
    call = helper.make_node("Linear", ["x", "B", "scales"], ["z"], domain="local")
    opsets = [helper.make_opsetid("", 13), OPSETS[1]]
    function = helper.make_function("local", "Linear", call.input, ["y"], [layer.node()], opsets)
    assert_refused(save(model_of([call], layer.tensors(), functions=[function]), tmp_path), "'Linear'", "versions")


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
        checkpoint = layer.load(tmp_path)
    assert (list(checkpoint), list(checkpoint.unreadable)) == ([], ["layer"])
    with pytest.raises(CheckpointError, match="empty weight"):
        checkpoint["layer"]


@pytest.mark.parametrize(
    "nodes",
    [
        [helper.make_node("QMoE", ["x", "q"], ["z"], "other", domain="com.microsoft")],
        [helper.make_node("MatMulNBits", ["x", "q"], ["z"], "other", domain="elsewhere")],
        [helper.make_node("DequantizeLinear", ["q", "x"], ["w"]), helper.make_node("MatMul", "xw", ["z"], "other")],
        [
            helper.make_node("DequantizeLinear", ["q", "x"], ["u"]),
            helper.make_node("Cast", ["v"], ["w"], to=1),
            helper.make_node("Transpose", ["u"], ["v"]),
            helper.make_node("Gemm", "xw", ["z"], "other"),
        ],
        *(
            [helper.make_node(op, ["x", "q"], ["z"], "other", domain="com.microsoft")]
            for op in ("MatMulNBitsQLoRA", "MoEPacked", "QAttention", "NotYetInvented")
        ),
    ],
)
def test_other_quantized_operators_are_not_passed_over_quietly(tmp_path, rng, nodes):
    codes = tensor("q", np.zeros((4, 4), np.uint8))
    assert_refused(save(model_of(nodes, [codes]), tmp_path), "'other'", nodes[0].op_type)
    layer, values = random_nbits(rng)
    with pytest.warns(UserWarning, match=nodes[0].op_type):
        checkpoint = load(save(model_of([*nodes, layer.node()], [codes, *layer.tensors()]), tmp_path))
    assert_layer(checkpoint, values)
    assert (list(checkpoint.tensors), list(checkpoint.unreadable)) == (["q"], ["other"])
    with pytest.raises(CheckpointError, match=nodes[0].op_type):
        checkpoint["other"]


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
    (tmp_path / "Config.JSON").write_text('{"hidden_size": 70}', "utf-8-sig")
    assert layer.load(tmp_path).config == {"hidden_size": 70}
    (tmp_path / "config.json").write_text("{")
    with pytest.warns(UserWarning, match=r"config\.json"):
        assert list(layer.load(tmp_path)) == ["layer"]


def test_warnings_point_at_the_caller(tmp_path, rng):
    layer = random_nbits(rng)[0]
    other = helper.make_node("QMoE", ["x"], ["z"], domain="com.microsoft")
    omitted = layer.but(B=np.zeros((0, 5, 0), np.uint8))
    model = model_of([layer.node(), other, omitted.node("slot", "0", "s")], layer.tensors() + omitted.tensors("0"))
    (tmp_path / "config.json").write_text("{")
    with pytest.warns(UserWarning, match="empty weight|QMoE|ignored") as caught:
        load(save(model, tmp_path))
    assert [each.filename for each in caught] == [__file__] * 3
