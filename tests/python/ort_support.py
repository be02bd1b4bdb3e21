"""Models for onnxruntime, and what its profile says of who ran their nodes."""

import ctypes
import json
import os
from pathlib import Path

import numpy as np
import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
onnxruntime = pytest.importorskip("onnxruntime", "1.32", reason="no onnxruntime 1.32")

import bitmill.ort  # noqa: E402
from support import need_device  # noqa: E402
from test_onnx import OPSETS, helper, onnx, tensor, value_info  # noqa: E402

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# The second is CUDA's path with the CPU standing in for the GPU.
ROUTES = ["provider", "rewrite", "cuda"]


def make_model(nodes, constants, inputs, outputs=("y",), dtype="float32"):
    """`inputs` and `outputs` are names."""
    tensors = [tensor(name, values) for name, values in constants.items()]
    graph = helper.make_graph(
        nodes, "g", [value_info(name, dtype) for name in inputs], [value_info(name, dtype) for name in outputs], tensors
    )
    return helper.make_model(graph, opset_imports=OPSETS, ir_version=11)


def one_node(op, roles, parts, feeds):
    """`roles` are the operator's inputs in order. `parts` has its constants by those names, and its attributes."""
    parts = {name: value for name, value in parts.items() if value is not None}
    inputs = [role if role in parts or role in feeds else "" for role in roles]
    attributes = {name: value for name, value in parts.items() if name not in roles}
    node = helper.make_node(op, inputs, ["y"], "layer", domain="com.microsoft", **attributes)
    constants = {role: parts[role] for role in roles if role in parts and role not in feeds}
    return make_model([node], constants, list(feeds), dtype=next(iter(feeds.values())).dtype)


def providers_for(route):
    if route != "cuda":
        return [CPU]
    need_device("cuda:0")
    if CUDA not in onnxruntime.get_available_providers():
        pytest.skip("no onnxruntime-gpu")
    return [CUDA, CPU]


def open_session(model, route, options=None):
    """`model` is a ModelProto or a path."""
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    if route != "rewrite":
        return bitmill.ort.InferenceSession(source, options, providers_for(route))
    bitmill.ort.register()
    return bitmill.ort._rewritten_session(source, options, [(CPU, {})], -1, {})


def run(session, feeds):
    """The first output, through OrtValues, since NumPy's own types lack bfloat16."""
    given = {name: np.ascontiguousarray(values) for name, values in feeds.items()}
    dtype = next(iter(given.values())).dtype
    if dtype.name != "bfloat16":
        return session.run(None, given)[0]
    wrap = onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type
    values = {name: wrap(each.view("uint16"), onnx.TensorProto.BFLOAT16) for name, each in given.items()}
    result = session.run_with_ort_values(None, values)[0]
    return np.frombuffer(ctypes.string_at(result.data_ptr(), result.tensor_size_in_bytes()), dtype).reshape(
        result.shape()
    )


def stock(model, feeds, route="provider"):
    return run(onnxruntime.InferenceSession(model.SerializeToString(), providers=providers_for(route)), feeds)


def profiled(model, feeds, route, folder):
    """The result, and how many of the nodes that ran were bitmill's."""
    options = onnxruntime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(folder / "profile")
    session = open_session(model, route, options)
    y = run(session, feeds)
    events = json.loads(Path(session.end_profiling()).read_text())
    kernels = [event["args"] for event in events if event["name"].endswith("_kernel_time")]
    return y, sum("Bitmill" in each["provider"] + each["op_name"] for each in kernels)


def assert_close(actual, expected, share):
    """Within that share of the largest value."""
    assert actual.shape == expected.shape
    expected = expected.astype("float64")
    np.testing.assert_allclose(actual.astype("float64"), expected, rtol=0, atol=share * np.abs(expected).max(initial=0))
