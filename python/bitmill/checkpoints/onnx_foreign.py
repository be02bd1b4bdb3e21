"""Finds the quantized matmuls of an ONNX graph whose layouts bitmill does not read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bitmill.checkpoints.onnx_graph import Node
from bitmill.checkpoints.onnx_tensors import Stored

# The first letters of the operators' names.
_QUANTIZED = (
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
_DENSE = ("MatMul", "Gemm", "FusedMatMul", "FusedGemm", "Einsum")
_KEEPS_VALUES = ("Cast", "Identity", "Reshape", "Squeeze", "Transpose", "Unsqueeze")
_CODES = ("int2", "int4", "int8", "uint2", "uint4", "uint8", "float4", "float6", "float8")  # and their kinds
_NO_MATMULS = ("Gather", "Dequantize", "Quantize", "QLinear", "QEmbed")


def foreign_nodes(nodes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    """Each such node, with words for its layout."""
    dequantized = _dequantized(nodes)
    for node in nodes:
        if node.op in _DENSE and any(given and given[0] in dequantized for given in node.inputs[1:2]):
            yield node, f"DequantizeLinear + {node.op}"
        elif node.op.startswith(_QUANTIZED) or _takes_codes(node):
            yield node, f"{node.domain or 'ai.onnx'}::{node.op}"


def _dequantized(nodes: Sequence[Node]) -> set[str]:
    """The outputs of DequantizeLinear, also once they are cast or rearranged."""
    derived: dict[str, list[str]] = defaultdict(list)
    for node in nodes:
        if node.op in _KEEPS_VALUES and node.inputs and node.inputs[0]:
            derived[node.inputs[0][0]] += node.outputs
    names = [name for node in nodes if node.op.endswith("DequantizeLinear") for name in node.outputs]
    for name in names:  # the list grows as it is walked
        names += derived.pop(name, [])
    return set(names)


def _takes_codes(node: Node) -> bool:
    """No list has every vendor's operators, but a quantized one takes a stored matrix of 8 bits or fewer."""
    if node.domain in ("", "ai.onnx") or node.op.startswith(_NO_MATMULS):
        return False
    stored = [given[1] for given in node.inputs if given and isinstance(given[1], Stored)]
    return any(len(each.shape) > 1 and each.dtype.startswith(_CODES) for each in stored)
