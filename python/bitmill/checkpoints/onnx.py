"""An ONNX model as a Checkpoint: a layer for each quantized matmul node."""

import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError
from bitmill.checkpoints.folder import LocalFolder
from bitmill.checkpoints.labels import read_config
from bitmill.checkpoints.onnx_foreign import foreign_nodes
from bitmill.checkpoints.onnx_graph import Node, read_graph
from bitmill.checkpoints.onnx_layers import READERS


def open_onnx(path: Path) -> Checkpoint:
    """Parses the model and checks every layer's attributes, types and shapes. It reads no external data."""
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
            stacklevel=4,
        )

    others = [node for node in graph.nodes if (node.domain, node.op) not in READERS]
    foreign = _foreign(path, others, bool(layers))
    keys = _unique([*layers, *omitted, *(name for name, _ in foreign)])[len(layers) :]
    errors = [f"{path}: node {name!r} has an empty weight, so it gives only its bias or zeros" for name in omitted]
    unreadable = dict(zip(keys, errors + [error for _, error in foreign], strict=True))
    # A tensor that another node also uses, such as a tied embedding, is more than a part of a layer.
    parts = {given[1] for node in quantized for given in node.inputs[1:] if given}
    parts -= {given[1] for node in others if node.op != "Identity" for given in node.inputs if given}
    rest = [tensor for tensor in graph.constants if tensor not in parts]
    tensors = dict(zip(_unique([tensor.name for tensor in rest]), rest, strict=True))
    return Checkpoint(str(path), layers, tensors, _config(path.parent), unreadable)


def _unique(names: Sequence[str]) -> list[str]:
    """The names, with "#2", "#3" and so on after repeats."""
    taken, counts, result = set(names), Counter[str](), []
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name}#{counts[name]}" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name}#{counts[name]}")
    return result


def _foreign(path: Path, nodes: Sequence[Node], has_layers: bool) -> list[tuple[str, str]]:
    """The name and the error of each quantized matmul in another layout. A user must hear that these are no layers."""
    found = [(node.name, kind) for node, kind in foreign_nodes(nodes)]
    if not found:
        return []
    kinds = ", ".join(sorted({kind for _, kind in found}))
    message = f"{path}: bitmill does not read the layout of {len(found)} node(s), such as {found[0][0]!r} ({kinds})"
    fix = "quantize the model to MatMulNBits, with onnxruntime's QOperator format"
    if not has_layers:
        raise CheckpointError(f"{message}; {fix}")
    warnings.warn(f"{message}; they are listed in .unreadable, and their tensors in .tensors, as stored", stacklevel=5)
    return [
        (name, f"{path}: bitmill does not read the layout of node {name!r} ({kind}); {fix}") for name, kind in found
    ]


def _config(folder: Path) -> dict[str, Any]:
    """No layer depends on it, so one that cannot be read is only a doubt."""
    try:
        config: dict[str, Any] = read_config(LocalFolder(folder)).value
    except CheckpointError as error:
        warnings.warn(f"{error}. It is ignored", stacklevel=5)
        return {}
    return config
