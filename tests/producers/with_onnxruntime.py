"""MatMulNBits from onnxruntime's quantizer, on a graph of the model's linear layers side by side."""

import numpy as np
import onnxruntime
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import matmul_nbits_quantizer as quantizers
from source import load_source


def write(source, folder, algorithm=None, dtype="float32", external=False, **options):
    layers = load_source(source).model.named_modules(prefix="model")
    dense = {
        name: each.weight.detach().float().numpy().astype(dtype)
        for name, each in layers
        if hasattr(each, "in_features")
    }
    config = None
    if algorithm:
        config = getattr(quantizers, f"{algorithm}WeightOnlyQuantConfig")(**options if algorithm == "HQQ" else {})
    quantizer = quantizers.MatMulNBitsQuantizer(_graph(dense), algo_config=config, **options)
    quantizer.process()
    folder.mkdir()
    quantizer.model.save_model_to_file(str(folder / "model.onnx"), use_external_data_format=external)

    # The runtime's product with the identity is its own dequantized weight.
    session = onnxruntime.InferenceSession(folder / "model.onnx", providers=["CPUExecutionProvider"])
    feeds = {f"{name}.x": np.eye(weight.shape[1], dtype=dtype) for name, weight in dense.items()}
    nodes = quantizer.model.nodes()
    products = session.run([node.output[0] for node in nodes], feeds)
    return {node.name: torch.from_numpy(product).T for node, product in zip(nodes, products, strict=True)}


def _graph(dense):
    graph = helper.make_graph([], "layers", [], [])
    for name, weight in dense.items():
        dtype = helper.np_dtype_to_tensor_dtype(weight.dtype)
        graph.node.append(helper.make_node("MatMul", [f"{name}.x", f"{name}.weight"], [f"{name}.y"], name))
        graph.initializer.append(numpy_helper.from_array(weight.T, f"{name}.weight"))
        graph.input.append(helper.make_tensor_value_info(f"{name}.x", dtype, ["m", weight.shape[1]]))
        graph.output.append(helper.make_tensor_value_info(f"{name}.y", dtype, ["m", weight.shape[0]]))
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
