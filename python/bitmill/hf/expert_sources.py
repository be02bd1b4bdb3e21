"""Finds each expert's matrices in a checkpoint, which stores them one by one or in stacks."""

import re
from dataclasses import dataclass
from typing import Any

from bitmill.checkpoints import CheckpointError
from bitmill.hf.experts import is_transposed, stack_names
from bitmill.hf.sources import Source, Sources

_ROLES = {"w1": "gate_proj", "w3": "up_proj", "w2": "down_proj"}  # Mixtral's names
_ONE_EXPERT = re.compile(r"(.+)\.(\d+)\.(gate_proj|up_proj|gate_up_proj|down_proj|w1|w2|w3)")

Found = dict[tuple[int, str], Source]  # by expert and role


@dataclass(frozen=True)
class ExpertLayer:
    name: str  # in the finished model
    shape: tuple[int, int]
    weight: Source
    bias: Source | None


def find_experts(sources: Sources, skeleton: Any) -> dict[str, Found]:
    """What the checkpoint holds for each of the model's blocks of experts."""
    blocks = {name: module for name, module in skeleton.named_modules() if stack_names(module)}
    found: dict[str, Found] = {name: {} for name in blocks}
    checkpoint = sources.checkpoint
    stored = [(name, Source(name, True)) for name in checkpoint]
    stored += [(name.removesuffix(".weight"), Source(name)) for name in checkpoint.tensors if name.endswith(".weight")]
    for name, source in stored if blocks else ():
        if source.quantized and (expert := checkpoint.layers[name].expert):
            block, _, role = sources.rename(expert.stack)[0].rpartition(".")
            found.get(block, {})[expert.index, role] = source
        elif match := _ONE_EXPERT.fullmatch(name):
            # Where transformers has no rule for single experts, their block is still renamed as its stacks are.
            keys = (sources.rename(each)[0].rpartition(".")[0] for each in (f"{name}.weight", f"{match[1]}.down_proj"))
            block = next((key for key in keys if key in blocks), "")
            found.get(block, {})[int(match[2]), _ROLES.get(match[3], match[3])] = source
    for name, module in blocks.items():
        for role in stack_names(module):
            found[name] |= _dense_stack(sources, f"{name}.{role}", module, role)
    return found


def _dense_stack(sources: Sources, key: str, module: Any, role: str) -> Found:
    source = sources.direct.get(key) or next(iter(sources.converted.get(key, ())), None)
    if source is None or source.quantized or len(shape := sources.shape(source)) != 3:
        return {}
    count, rows, columns = getattr(module, role).shape
    # As transformers does, take a converted stack for transposed only if it does not fit otherwise.
    turned = key in sources.converted and shape != (count, rows, columns) and shape == (count, columns, rows)
    transposed = is_transposed(module) != turned
    return {(index, role): Source(source.name, False, index, transposed) for index in range(shape[0])}


def expert_layers(sources: Sources, block: str, module: Any, found: Found) -> list[ExpertLayer]:
    """Every layer of a block, a stack at a time. The checkpoint must hold exactly those."""
    layers, rest = [], dict(found)
    for stack in stack_names(module):
        count, n, k = getattr(module, stack).shape
        n, k = (k, n) if is_transposed(module) else (n, k)
        for index in range(count):
            split = stack == "gate_up_proj" and (index, stack) not in found
            for role in ("gate_proj", "up_proj") if split else (stack,):
                name = f"{block}.{index}.{role}"
                if (weight := rest.pop((index, role), None)) is None:
                    raise CheckpointError(f"{sources.checkpoint.source} has no weight for {name}; it is incomplete")
                bias = _bias(sources, weight, f"{block}.{role}_bias", index)
                if bias is None and getattr(module, "has_bias", False):
                    raise CheckpointError(f"{sources.checkpoint.source} has no bias for {name}; it is incomplete")
                layers.append(ExpertLayer(name, (n // 2 if split else n, k), weight, bias))
    if rest:
        raise CheckpointError(
            f"{sources.checkpoint.source} holds {next(iter(rest.values())).name}, for which the {count} experts of "
            f"{block} have no place; its config.json is another model's"
        )
    return layers


def _bias(sources: Sources, weight: Source, stack_key: str, index: int) -> Source | None:
    if weight.quantized and sources.checkpoint.layers[weight.name].has_bias:
        return weight
    if (name := f"{weight.name.removesuffix('.weight')}.bias") in sources.checkpoint.tensors:
        return Source(name)
    stack = sources.direct.get(stack_key)
    return None if stack is None else Source(stack.name, index=index)
