"""Dense tensors that stack a matrix of every expert, as [E, N, K] or as [E, K, N]."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from numpy.typing import NDArray

from bitmill.checkpoints import Checkpoint, TensorInfo
from bitmill.workload.model import Matrix
from bitmill.workload.names import module_of, parent_of

_INTO = re.compile(r"(gate_up|gate|up)_proj|input_linear|w1|w3|w13|v1|fc1|mlp1")
_OUT_OF = re.compile(r"down_proj|output_linear|w2|fc2|mlp2")
_AMONG_EXPERTS = re.compile(r"expert|moe|mlp\.|feed_forward\.")

Shapes = Mapping[str, tuple[int, ...]]


def _is_transposed(block: Shapes, hidden: int | None) -> bool:
    """A joined gate and up is [2I, H] beside a down of [H, I], which no transpose fits. Otherwise H tells."""
    into = next((shape[1:] for name, shape in block.items() if _INTO.fullmatch(module_of(name))), None)
    out_of = next((shape[1:] for name, shape in block.items() if _OUT_OF.fullmatch(module_of(name))), None)
    if into and out_of:
        if into == (2 * out_of[1], out_of[0]):
            return False
        if into == (out_of[1], 2 * out_of[0]):
            return True
    rows, columns = into or (out_of or ())[::-1]
    return rows == hidden != columns


def _first_expert(checkpoint: Checkpoint, name: str, transposed: bool) -> NDArray[Any]:
    values: NDArray[Any] = checkpoint.tensors[name][0]
    return (values.T if transposed else values).copy()  # which lets go of the other experts


def dense_stacks(checkpoint: Checkpoint, tensors: Mapping[str, TensorInfo], hidden: int | None) -> dict[str, Matrix]:
    """Those among `tensors`, by their names. `hidden` is the model's width."""
    blocks: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
    for name, tensor in tensors.items():
        is_known = _INTO.fullmatch(module_of(name)) or _OUT_OF.fullmatch(module_of(name))
        if len(tensor.shape) == 3 and is_known and _AMONG_EXPERTS.search(name):
            blocks[parent_of(name.removesuffix(".weight"))][name] = tensor.shape
    stacks = {}
    for parent, block in blocks.items():
        transposed = _is_transposed(block, hidden)
        for name, (count, *sides) in block.items():
            n, k = sides[:: -1 if transposed else 1]
            read = partial(_first_expert, checkpoint, name, transposed)
            stacks[name] = Matrix(f"{parent}.0.{module_of(name)}", n, k, count, count, read_values=read)
    return stacks
