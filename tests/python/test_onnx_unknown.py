"""ONNX models: whatever could change a layer's meaning is applied or refused."""

import pytest

from bitmill.checkpoints import load
from test_onnx import (
    assert_layer,
    assert_refused,
    helper,
    model_of,
    onnx,
    random_fp4,
    random_fp8,
    random_nbits,
    save,
    value_info,
)

every_operator = pytest.mark.parametrize("make", [random_nbits, random_fp8, random_fp4])


@every_operator
@pytest.mark.parametrize("attribute", [{"transB": 1}, {"signed": 0}, {"alpha": 0.5}, {"activation": "Relu"}])
def test_an_unknown_attribute_is_refused(tmp_path, rng, make, attribute):
    assert_refused(save(make(rng)[0].but(**attribute).model(), tmp_path), "'layer'", "unknown attribute", *attribute)


def test_another_operators_attribute_is_refused(tmp_path, rng):
    assert_refused(save(random_fp4(rng)[0].but(weight_prepacked=1).model(), tmp_path), "'weight_prepacked'")


@every_operator
def test_a_tools_private_attribute_changes_nothing(tmp_path, rng, make):
    layer, values = make(rng)
    assert_layer(layer.but(__source="model.py").load(tmp_path), values)


def test_a_repeated_attribute_is_refused(tmp_path, rng):
    model = random_nbits(rng)[0].model()
    model.graph.node[0].attribute.append(helper.make_attribute("K", 72))
    assert_refused(save(model, tmp_path), "K is given 2 times")


@every_operator
def test_a_later_operator_set_is_refused(tmp_path, rng, make):
    layer, values = make(rng)
    model = layer.model()
    model.opset_import[1].version = 2
    assert_refused(save(model, tmp_path), "'layer'", "com.microsoft", "version 2")
    del model.opset_import[1]  # onnxruntime needs no import of its own operators
    assert_layer(load(save(model, tmp_path)), values)


def test_a_loops_input_overrides_its_initializer(tmp_path, rng):
    layer, values = random_nbits(rng)
    inputs = [value_info("i", "int64"), value_info("go", "bool"), value_info("scales")]

    def model(*fed):
        body = helper.make_graph([layer.node()], "body", inputs, [value_info("y")], layer.tensors())
        return model_of([helper.make_node("Loop", ["", "", *fed], ["y"], body=body)], [])

    assert_layer(load(save(model(), tmp_path)), values)
    assert_refused(save(model("x"), tmp_path), "'scales'", "an input of a subgraph")


def test_unknown_keys_of_external_data_are_refused(tmp_path, rng):
    layer, values = random_nbits(rng)
    path = save(layer.model(), tmp_path, external=True)
    model = onnx.load(path, load_external_data=False)
    entries = model.graph.initializer[0].external_data
    entries.add(key="checksum", value="0" * 40)
    entries.add(key="prepacked_0", value="MatMulNBits+1|4096;200;0")
    path.write_bytes(model.SerializeToString())
    assert_layer(load(path), values)
    entries.add(key="byte_order", value="big")
    path.write_bytes(model.SerializeToString())
    assert_refused(path, "'B'", "'byte_order'")
