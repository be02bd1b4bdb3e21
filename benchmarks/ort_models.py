"""ONNX models of independent quantized products, with random weights in a file beside them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, save

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

Shape = tuple[int, int]
_OPERATORS = {
    "int4-g32": "MatMulNBits",
    "fp8-g128": "MatMulBlockQuantizedFp8Weight",
    "nvfp4": "MatMulBlockQuantizedFp4Weight",
}
BITS = {"int4-g32": 4.5, "fp8-g128": 8.25, "nvfp4": 4.5}  # for a weight, with its share of the scales
_PAGE = 4096


def _tensors(format: str, n: int, k: int, dtype: str, rng: np.random.Generator) -> Iterator[NDArray[Any]]:
    def codes(*shape: int) -> NDArray[np.uint8]:
        return np.resize(rng.integers(0, 256, 1_000_003, np.uint8), shape)

    def scales(group: int) -> NDArray[np.float32]:
        return np.resize(rng.uniform(0.005, 0.01, 100_003).astype(np.float32), (n, k // group))

    if format == "int4-g32":
        yield from (codes(n, k // 32, 16), scales(32).astype(dtype))
    elif format == "fp8-g128":
        yield from ((codes(n, k) & 0xBF).view(ml_dtypes.float8_e4m3fn), scales(128))  # no NaN, and below 2
    else:
        yield from (codes(n, k // 2), codes(n, k // 16) & 15 | 0x30, np.array(0.01, np.float32))


def write_model(
    path: Path, format: str, shapes: Sequence[Shape], dtype: str, uses: int = 1, accuracy_level: int = 0
) -> Path:
    """Node i turns "x{i}" into "y{i}". The nodes go `uses` times through the shapes, each of which has one weight."""
    rng, element = np.random.default_rng(0), helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    weights: list[list[Any]] = []
    with path.with_suffix(".data").open("wb") as data:
        for number, (n, k) in enumerate(shapes):
            weights.append([])
            for part, values in enumerate(_tensors(format, n, k, dtype, rng)):
                kind, offset = helper.np_dtype_to_tensor_dtype(values.dtype), data.seek(-data.tell() % _PAGE, 1)
                tensor = TensorProto(
                    name=f"w{number}_{part}", data_type=kind, dims=values.shape, data_location=TensorProto.EXTERNAL
                )
                for key, value in {"location": Path(data.name).name, "offset": offset, "length": values.nbytes}.items():
                    tensor.external_data.add(key=key, value=str(value))
                data.write(values.reshape(-1).view(np.uint8).data)
                weights[-1].append(tensor)
    nodes, inputs, outputs = [], [], []
    for i, ((n, k), tensors) in enumerate(list(zip(shapes, weights, strict=True)) * uses):
        sizes = {"N": n, "K": k, "bits": 4, "block_size": 32, "accuracy_level": accuracy_level}
        names = [f"x{i}", *(tensor.name for tensor in tensors)]
        attributes = sizes if format == "int4-g32" else {}
        nodes.append(helper.make_node(_OPERATORS[format], names, [f"y{i}"], domain="com.microsoft", **attributes))
        inputs.append(helper.make_tensor_value_info(f"x{i}", element, ["M", k]))
        outputs.append(helper.make_tensor_value_info(f"y{i}", element, ["M", n]))
    graph = helper.make_graph(nodes, "products", inputs, outputs, [each for tensors in weights for each in tensors])
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    save(helper.make_model(graph, opset_imports=opsets, ir_version=10), path)
    return path


def bind(session: Any, m: int, dtype: str, device: str) -> Any:
    """Random inputs of M tokens, and room for the outputs, so that a run copies nothing."""
    from onnxruntime import OrtValue

    binding, rng = session.io_binding(), np.random.default_rng(0)
    for x, y in zip(session.get_inputs(), session.get_outputs(), strict=True):
        values = rng.standard_normal((m, x.shape[1]), np.float32).astype(dtype)
        binding.bind_ortvalue_input(x.name, OrtValue.ortvalue_from_numpy(values, device))
        binding.bind_ortvalue_output(
            y.name, OrtValue.ortvalue_from_shape_and_type((m, y.shape[1]), np.dtype(dtype), device)
        )
    return binding


def check_agreement(ours: Any, theirs: Any, share: float) -> None:
    """Of two bindings that have run: their first outputs lie within that share of the largest value."""
    actual, expected = (each.get_outputs()[0].numpy().astype(np.float32) for each in (ours, theirs))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=share * np.abs(expected).max(), equal_nan=False)
