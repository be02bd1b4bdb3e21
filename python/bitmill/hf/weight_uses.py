"""Finds what a model's own code reads of a layer. A packed layer cannot stand in where that is the weight, say."""

import ast
import functools
import inspect
import textwrap
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import torch
import transformers

_BEFORE_LOADING = ("__init__", "_init_weights")
_MATRICES = ("weight", "gate_up_proj")
# What these do with a model's layers, they do for every model.
_COMMON_CLASSES = {
    *transformers.PreTrainedModel.__mro__,
    transformers.GenerationMixin,
    torch.nn.ModuleList,
    torch.nn.Sequential,
}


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


def _path(node: ast.AST, aliases: dict[str, str]) -> str:
    """A pattern for the module that an expression names: "self.a.#" from self, and "*.a" from anything else.

    "#" stands for an index.
    """
    if isinstance(node, ast.Attribute):
        return f"{_path(node.value, aliases) or '*'}.{node.attr}"
    if isinstance(node, ast.Subscript) and (container := _path(node.value, aliases)):
        return f"{container}.#"
    return aliases.get(node.id, "") if isinstance(node, ast.Name) else ""


def _function_uses(nodes: list[ast.AST]) -> set[tuple[str, str]]:
    aliases = {"self": "self"}
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            aliases.setdefault(node.targets[0].id, _path(node.value, aliases))
        elif isinstance(node, ast.For | ast.comprehension) and isinstance(node.target, ast.Name):
            aliases.setdefault(node.target.id, _path(ast.Subscript(node.iter, node.target), aliases))
    # T5 and its relatives first ask whether the weight is a tensor.
    asked = [node.args[0] for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"]
    uses, guarded = (
        {(_path(node.value, aliases), node.attr) for node in each if isinstance(node, ast.Attribute)}
        for each in (nodes, asked)
    )
    return uses - guarded


@functools.cache
def _uses(module_class: type) -> dict[str, set[str]]:
    """The attributes that a class and its bases read, by the pattern of their owner."""
    uses: dict[str, set[str]] = {}
    for each in set(module_class.__mro__) - _COMMON_CLASSES:
        try:
            (definition,) = ast.parse(textwrap.dedent(inspect.getsource(each))).body
        except (OSError, SyntaxError, TypeError, ValueError):
            continue
        for function in ast.iter_child_nodes(definition):
            for path, attribute in _function_uses(list(_walk(function))):
                # Of an object that may be anything, only these surely mean a module.
                if path.startswith("self.") or (path and attribute in _MATRICES):
                    uses.setdefault(path, set()).add(attribute)
    return uses


def attributes_used(model: Any, name: str) -> set[str]:
    """Those of the module `name` that the code of any module above it reads."""
    parts, used = name.split("."), set()
    for depth in range(len(parts)):
        path = ".".join(["self", *("#" if part.isdigit() else part for part in parts[depth:])])
        for pattern, attributes in _uses(model.get_submodule(".".join(parts[:depth])).__class__).items():
            if fnmatchcase(path, pattern):
                used |= attributes
    return used
