"""Checkpoints that the producers' own packages write now, from a real model. `tests/producers/run` runs this."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from cases import CASES, produce
from compare import assert_as_produced
from huggingface_hub import hf_hub_download
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from source import write_source
from transformers import AutoTokenizer
from whole_model import assert_runs_as_dense

import bitmill
from bitmill.checkpoints import load

ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    write_source("block", folder)
    return folder


@pytest.fixture(scope="module")
def written(request, source, tmp_path_factory):
    """Gives the folder of a case. Importing a producer is slow, so each writes all its selected cases at once."""
    selected = [item.callspec.params["case"] for item in request.session.items if "case" in item.fixturenames]
    folders = {}

    def folder_of(case):
        if case.producer not in folders:
            folders[case.producer] = tmp_path_factory.mktemp(case.producer)
            produce(
                [each for each in CASES if each.producer == case.producer and each in selected],
                source,
                folders[case.producer],
            )
        return folders[case.producer]

    return folder_of


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_every_weight_is_the_producers_or_the_refusal_names_its_cause(case, source, written):
    assert_as_produced(case, source, written(case))


@pytest.mark.parametrize(
    "case", [case for case in CASES if case.producer != "ort" and not case.refusal], ids=lambda case: case.name
)
def test_the_model_runs_as_a_dense_one(case, source, written):
    assert_runs_as_dense(case, source, written(case))


@pytest.mark.parametrize(("bits", "block_size", "symmetric"), [(4, 32, True), (4, 128, False), (8, 256, False)])
def test_each_product_in_a_whole_model_matches_onnxruntime(tmp_path, bits, block_size, symmetric):
    model = onnx.load_model_from_string(Path(hf_hub_download(ONNX_MODEL, "onnx/model.onnx")).read_bytes())
    quantizer = MatMulNBitsQuantizer(model, bits=bits, block_size=block_size, is_symmetric=symmetric)
    quantizer.process()
    nodes = {node.name: (node.input[0], node.output[0]) for node in model.graph.node if node.op_type == "MatMulNBits"}
    edges = sorted({edge for pair in nodes.values() for edge in pair})
    model.graph.output.extend(onnx.ValueInfoProto(name=edge) for edge in edges)
    quantizer.model.save_model_to_file(str(tmp_path / "model.onnx"), use_external_data_format=True)

    tokens = AutoTokenizer.from_pretrained(ONNX_MODEL)("The wheel stops in winter, when the race freezes.")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx", providers=["CPUExecutionProvider"])
    feeds = {each.name: np.int64([tokens[each.name]]) for each in session.get_inputs()}
    seen = dict(zip(edges, session.run(edges, feeds), strict=True))

    checkpoint = load(tmp_path / "model.onnx")
    assert list(checkpoint) == list(nodes)
    assert len(nodes) == 36
    for name, (before, after) in nodes.items():
        x, w = seen[before], checkpoint[name]
        # Each side sums K products in float32.
        bound = 2 * w.shape[1] * 2**-24 * (abs(x) @ abs(w.dequantize()).T)
        assert (abs(bitmill.matmul(x, w) - seen[after]) <= bound).all(), name
