"""Parses an ONNX model, and lists its nodes and constants through every subgraph."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.inliner

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.onnx_tensors import Stored
from bitmill.checkpoints.tensor_file import LocalFile

_LARGEST_FILE = 2**31 - 1  # protobuf's limit
_LFS_POINTER = b"version https://git-lfs"
_PLAIN_CONSTANTS = {"value_float": "float32", "value_floats": "float32", "value_int": "int64", "value_ints": "int64"}

# A constant, or words for what a value is instead, such as "an input of the graph".
Value = Stored | str


@dataclass(frozen=True)
class Node:
    name: str  # its own, or else its first output's
    domain: str
    version: int  # of its domain's operator set; 1 if the model does not say
    op: str
    inputs: tuple[tuple[str, Value] | None, ...]  # None for a skipped one
    outputs: tuple[str, ...]
    attributes: tuple[tuple[str, int | None], ...]  # None for one that is no integer


@dataclass
class Graph:
    versions: dict[str, int]  # of the operator sets, by domain
    nodes: list[Node] = field(default_factory=list)
    constants: list[Stored] = field(default_factory=list)


def read_graph(path: Path, wanted: Collection[tuple[str, str]]) -> Graph:
    """`wanted` has the (domain, name) of the operators that must be found even inside the model's functions."""
    model = _inlined(path, _parse(path), wanted)
    graph = Graph({_text(each.domain): each.version for each in model.opset_import})
    _walk(path, model.graph, ChainMap(), graph)
    return graph


def _parse(path: Path) -> Any:
    if (size := LocalFile(path).size) > _LARGEST_FILE:
        raise CheckpointError(f"{path} has {size} bytes, but an ONNX model is under 2 GiB; use external data")
    data = path.read_bytes()
    if data.startswith(_LFS_POINTER):
        raise CheckpointError(f"{path} is a Git LFS pointer and not the model; run `git lfs pull`")
    damaged = f"{path} is truncated, damaged or not an ONNX model"
    try:
        model = onnx.load_model_from_string(data)
    except MemoryError:
        raise
    except Exception as error:  # each of protobuf's back ends has its own
        raise CheckpointError(f"{damaged}: {error}") from None
    # A file that is cut between two fields still parses. The operator sets are written after the graph.
    if not model.HasField("graph") or not model.opset_import:
        raise CheckpointError(f"{damaged}: it has no {'operator sets' if model.HasField('graph') else 'graph'}")
    return model


def _subgraphs(node: Any) -> Iterator[Any]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
        yield from attribute.graphs


def _calls(nodes: Any) -> set[tuple[str, str]]:
    """The operators and functions that some nodes use, in their subgraphs too."""
    nested = (_calls(graph.node) for node in nodes for graph in _subgraphs(node))
    return {(node.domain, node.op_type) for node in nodes}.union(*nested)


def _inlined(path: Path, model: Any, wanted: Collection[tuple[str, str]]) -> Any:
    """Each call of a function has its own weights, so it needs its own nodes."""
    calls: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for function in model.functions:
        # Some exporters define the wanted operators themselves as functions, for runtimes that lack them.
        if (key := (function.domain, function.name)) not in wanted:
            calls.setdefault(key, set()).update(_calls(function.node))
    failure = f"{path}: its functions cannot be inlined"
    holders: set[tuple[str, str]] = set()
    try:
        for key in TopologicalSorter(calls).static_order():  # a cycle would crash the inliner of an older onnx
            if any(callee in wanted or callee in holders for callee in calls.get(key, ())):
                holders.add(key)
        if holders:
            model = onnx.inliner.inline_selected_functions(model, list(holders))
    except CycleError as error:
        raise CheckpointError(f"{failure}: {error.args[1][0][1]!r} calls itself") from None
    except (RuntimeError, TypeError, ValueError, onnx.checker.ValidationError) as error:
        names = ", ".join(sorted(repr(name) for _, name in holders))
        raise CheckpointError(f"{failure}: {error} Those that hold quantized layers are {names}") from None
    if left := holders and holders & _calls(model.graph.node):
        raise CheckpointError(f"{failure}: {min(left)[1]!r} must use the model's versions of the operator sets")
    return model


def _text(value: str | bytes) -> str:
    """Protobuf gives bytes for a string that is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="backslashreplace")


def _walk(path: Path, proto: Any, outer: ChainMap[str, Value], graph: Graph, fed: int = 0) -> None:
    """`fed` counts the inputs that a subgraph's node gives it. An initializer is only a default, for the others."""
    scope = outer.new_child({_text(each.name): "an input of the graph" for each in proto.input})
    scope.update({_text(each.values.name): "a sparse tensor" for each in proto.sparse_initializer})

    def define(name: str, tensor: Any) -> None:
        if isinstance(twin := scope.maps[0].get(name), Stored):
            if twin.is_made_of(tensor):  # onnxruntime's quantizer writes a weight again for each node that shares it
                return
            raise twin.error("is defined twice, with different contents; export the model again")
        scope[name] = stored = Stored(path, name, tensor)
        graph.constants.append(stored)

    for tensor in proto.initializer:
        define(_text(tensor.name), tensor)
    scope.update({_text(each.name): "an input of a subgraph" for each in proto.input[:fed]})
    # Nodes should come in order of use, but runtimes sort them, so some writers do not.
    aliases = {}
    for node in proto.node:
        if (tensor := _constant(node)) is not None:
            define(_text(node.output[0]), tensor)
        else:
            scope.update({_text(name): f"computed by a {_text(node.op_type)} node" for name in node.output})
            if _is_standard(node, "Identity") and len(node.input) == 1:
                aliases[_text(node.output[0])] = _text(node.input[0])
    for name in aliases:
        source, seen = name, set()
        while source in aliases and source not in seen:
            seen.add(source)
            source = aliases[source]
        scope[name] = scope.get(source, "not defined")

    for node in proto.node:
        graph.nodes.append(_node(node, scope, graph.versions))
        for subgraph in _subgraphs(node):
            _walk(path, subgraph, scope, graph, 0 if node.op_type == "If" else len(node.input))


def _is_standard(node: Any, op: str) -> bool:
    return bool(node.op_type == op and node.domain in ("", "ai.onnx") and len(node.output) == 1)


def _constant(node: Any) -> Any:
    """The tensor of a Constant node, or None."""
    if not _is_standard(node, "Constant") or len(node.attribute) != 1:
        return None
    attribute = node.attribute[0]
    if attribute.name not in _PLAIN_CONSTANTS:
        return attribute.t if attribute.name == "value" else None
    numbers = {"float": attribute.f, "floats": attribute.floats, "int": attribute.i, "ints": attribute.ints}
    values = np.array(numbers[attribute.name.removeprefix("value_")], _PLAIN_CONSTANTS[attribute.name])
    return onnx.numpy_helper.from_array(values)


def _node(node: Any, scope: ChainMap[str, Value], versions: dict[str, int]) -> Node:
    inputs = tuple((name, scope.get(name, "not defined")) if name else None for name in map(_text, node.input))
    attributes = tuple((_text(each.name), each.i if each.type == each.INT else None) for each in node.attribute)
    name = _text(next(filter(None, (node.name, *node.output)), node.op_type))
    domain = _text(node.domain)
    return Node(
        name, domain, versions.get(domain, 1), _text(node.op_type), inputs, tuple(map(_text, node.output)), attributes
    )
