"""Dense tensors that stack a matrix of every expert, as [E, N, K] or as [E, K, N], or one after another."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from bitmill.checkpoints.tensor_file import Stored
from bitmill.cli.workload import facts
from bitmill.cli.workload.model import Matrix
from bitmill.cli.workload.names import module_of, parent_of

_INTO = re.compile(r"(gate_up|gate|up)_proj|input_linear|w1|w3|w13|v1|fc1|mlp1")
_OUT_OF = re.compile(r"down_proj|output_linear|w2|fc2|mlp2")
_AMONG_EXPERTS = re.compile(r"expert|moe|mlp\.|feed_forward\.")
_FLAT = re.compile(r"experts\.mlp\.(w1|v1|w2)$")  # DBRX's, which are all [E * I, H]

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


def _stack_shape(name: str, shape: tuple[int, ...], config: facts.Config) -> tuple[int, ...] | None:
    if len(shape) == 2 and _FLAT.search(name) and isinstance(settings := config.get("ffn_config"), dict):
        count = facts.size(settings, "moe_num_experts")
        return (count, shape[0] // count, shape[1]) if count and shape[0] % count == 0 else None
    is_known = _INTO.fullmatch(module_of(name)) or _OUT_OF.fullmatch(module_of(name))
    return shape if len(shape) == 3 and is_known and _AMONG_EXPERTS.search(name) else None


def dense_stacks(tensors: Mapping[str, Stored], config: facts.Config) -> dict[str, Matrix]:
    """Those among `tensors`, by their names. `config` is the language model's."""
    blocks: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
    for name, tensor in tensors.items():
        if shape := _stack_shape(name, tensor.shape, config):
            blocks[parent_of(name.removesuffix(".weight"))][name] = shape
    stacks = {}
    for parent, block in blocks.items():
        all_transposed = _is_transposed(block, facts.size(config, "hidden_size", "dim", "d_model"))
        for name, shape in block.items():
            transposed = name.endswith("w2") if len(tensors[name].shape) == 2 else all_transposed
            first = replace(tensors[name], shape=shape).part(0, transposed)  # the whole may take tens of gigabytes
            count, (n, k) = shape[0], first.shape
            routed = 0 if "shared_" in name else count  # every token goes to all the shared ones
            stacks[name] = Matrix(f"{parent}.0.{module_of(name)}", n, k, count, routed, read_values=first.read)
    return stacks
