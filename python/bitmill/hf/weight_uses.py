"""Finds the layers whose `weight` a model's own code takes for a tensor. A packed layer could not stand in for them."""

import ast
import functools
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

import torch

_BEFORE_LOADING = ("__init__", "_init_weights")


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """All that inference may run."""
    yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef) and node.name in _BEFORE_LOADING:
        children = []
    elif isinstance(node, ast.If) and _is_for_training(node.test):
        children = list(node.orelse)
    for child in children:
        yield from _walk(child)


def _is_for_training(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(_is_for_training, test.values))
    # The second is BLOOM's switch for repeating its training's sums.
    return ast.unparse(test) in ("self.training", "self.slow_but_exact")


def _owner(node: ast.AST) -> str | None:
    """The path in an expression `path.weight`: "self.a.b" from self, and ".a.b" from anything else."""
    if not (isinstance(node, ast.Attribute) and node.attr == "weight"):
        return None
    path, node = "", node.value
    while isinstance(node, ast.Attribute):
        path, node = f".{node.attr}{path}", node.value
    return (f"self{path}" if ast.unparse(node) == "self" else path) or None


@functools.cache
def _uses(module_class: type) -> frozenset[str]:
    try:
        nodes = list(_walk(ast.parse(textwrap.dedent(inspect.getsource(module_class)))))
    except (OSError, SyntaxError, TypeError):
        return frozenset()
    # T5 and its relatives first ask whether the weight is a tensor.
    asked = (node.args[0] for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance")
    return frozenset(filter(None, set(map(_owner, nodes)) - set(map(_owner, asked))))


def reads_weight(model: Any, name: str) -> bool:
    """Whether the code of any module above the layer `name` does."""
    parts = name.split(".")
    for depth in range(len(parts)):
        module, path = model.get_submodule(".".join(parts[:depth])), "." + ".".join(parts[depth:])
        if isinstance(module, torch.nn.ModuleList | torch.nn.Sequential):
            continue
        if any(use == f"self{path}" or path.endswith(use) for use in _uses(module.__class__)):
            return True
    return False
