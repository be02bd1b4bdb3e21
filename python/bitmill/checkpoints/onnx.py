"""An ONNX model as a Checkpoint: a layer for each quantized matmul node."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, TensorReader
from bitmill.checkpoints.config import read_config
from bitmill.checkpoints.folder import LocalFolder

try:
    import onnx
except ImportError as error:
    raise ImportError("reading an .onnx file needs the onnx package; run: pip install 'bitmill[onnx]'") from error

from bitmill.checkpoints.onnx_graph import Node, computed_by, read_graph
from bitmill.checkpoints.onnx_layers import READERS

_LEAST_ONNX = (1, 19)  # earlier ones give bfloat16 and FP8 tensors types of their own

# Quantized matmuls in other layouts. A user must hear that these are not among the layers.
_FOREIGN = (
    "DynamicQuantizeMatMul",
    "MatMulBnb4",
    "MatMulFpQ4",
    "MatMulInteger",
    "MatMulNBits",
    "MatMulBlockQuantized",
    "QGemm",
    "QLinearMatMul",
    "QMoE",
    "QOrderedMatMul",
)


def open_onnx(path: Path) -> Checkpoint:
    """Parses the model and checks every layer's attributes, types and shapes. It reads no external data."""
    if tuple(map(int, onnx.__version__.split(".")[:2])) < _LEAST_ONNX:
        raise ImportError(f"onnx {onnx.__version__} is too old for bitmill; run: pip install 'bitmill[onnx]'")
    graph = read_graph(path, READERS)

    # The branches of an If often repeat a node, with its name and weights. That is one layer.
    quantized = [node for node in graph.nodes if (node.domain, node.op) in READERS]
    distinct = list({(node.name, node.op, node.inputs[1:], node.attributes): node for node in quantized}.values())
    layers, omitted = {}, []
    for name, node in zip(_unique([node.name for node in distinct]), distinct, strict=True):
        if reader := READERS[node.domain, node.op](path, node):
            layers[name] = reader
        else:
            omitted.append(name)
    if omitted:
        warnings.warn(
            f"{path}: {len(omitted)} node(s), such as {omitted[0]!r}, have an empty weight and are no layers",
            stacklevel=3,
        )

    others = [node for node in graph.nodes if (node.domain, node.op) not in READERS]
    _report_foreign(path, others, bool(layers))
    # A tensor that another node also uses, such as a tied embedding, is more than a part of a layer.
    parts = {given[1] for node in quantized for given in node.inputs[1:] if given}
    parts -= {given[1] for node in others for given in node.inputs if given}
    rest = [tensor for tensor in graph.constants if tensor not in parts]
    names = _unique([tensor.name for tensor in rest])
    tensors = {name: TensorReader(tensor.info, tensor.read) for name, tensor in zip(names, rest, strict=True)}
    return Checkpoint(str(path), layers, tensors, _config(path.parent))


def _unique(names: Sequence[str]) -> list[str]:
    """The names, with "#2", "#3" and so on after repeats."""
    taken, counts, result = set(names), Counter[str](), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name}#{counts[name]}" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name}#{counts[name]}")
    return result


def _foreign_kind(node: Node) -> str | None:
    if node.op in ("MatMul", "Gemm") and any(
        given and given[1] == computed_by("DequantizeLinear") for given in node.inputs[1:2]
    ):
        return f"DequantizeLinear + {node.op}"
    return f"{node.domain or 'ai.onnx'}::{node.op}" if node.op.startswith(_FOREIGN) else None


def _report_foreign(path: Path, nodes: Sequence[Node], has_layers: bool) -> None:
    found = [(kind, node.name) for node in nodes if (kind := _foreign_kind(node))]
    if not found:
        return
    kinds = ", ".join(sorted({kind for kind, _ in found}))
    message = f"{path}: bitmill does not read the layout of {len(found)} node(s), such as {found[0][1]!r} ({kinds})"
    if not has_layers:
        raise CheckpointError(f"{message}; quantize the model to MatMulNBits, with onnxruntime's QOperator format")
    warnings.warn(f"{message}; their tensors are in .tensors, as stored", stacklevel=4)


def _config(folder: Path) -> dict[str, Any]:
    """No layer depends on it, so one that cannot be read is only a doubt."""
    try:
        config: dict[str, Any] = read_config(LocalFolder(folder)).value
    except CheckpointError as error:
        warnings.warn(f"{error}. It is ignored", stacklevel=4)
        return {}
    return config
