"""Finds each expert's matrices in a checkpoint, which stores them one by one or in stacks."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from bitmill.checkpoints import CheckpointError
from bitmill.hf.experts import HALVES, ORIGINAL_ROLES, is_transposed, stack_names
from bitmill.hf.sources import Entry, Layer, Route, Source, Sources

_ROLES = {original: role for role, original in ORIGINAL_ROLES.items()}
_ONE_EXPERT = re.compile(r"(.+)\.(\d+)\.(\w+)\.weight")

# The steps of transformers' conversions that are known here, each as its class's name and its settings that are set.
_Step = tuple[str, dict[str, Any]]
_STACK: _Step = ("MergeModulelist", {})
_JOIN = ("Concatenate", {"dim": 1})
_UNZIP = ("Interleave", {"dim": 1})
_TURN = ("Transpose", {"dim0": 1, "dim1": 2})
_TURN_TO_FIT = ("Transpose", {"dim0": 1, "dim1": 2, "check_dims": True})
_APPLY_SCALES: _Step = ("Inkling2LoopDequantizeExperts", {})  # does nothing to a weight that comes without any


@dataclass
class Found:
    """What the checkpoint holds for a block of experts."""

    matrices: dict[tuple[int, str], Source] = field(default_factory=dict)  # by expert and role
    quantized: bool = False  # in any part
    unknown: str | None = None  # a conversion that only transformers can carry out


def _steps(route: Route) -> list[_Step]:
    operations = route.converter.operations if route.converter else ()
    steps = [(type(each).__name__, {name: value for name, value in vars(each).items() if value}) for each in operations]
    return [step for step in steps if step != _APPLY_SCALES or route.part > 0]


def _described(route: Route) -> str:
    return " and ".join(name for name, _ in _steps(route))


def find_experts(sources: Sources, skeleton: Any) -> dict[str, Found]:
    """By the name of each of the model's blocks of experts."""
    blocks = {name: module for name, module in skeleton.named_modules() if stack_names(module)}
    found = {name: Found() for name in blocks}
    for entry in sources.entries if blocks else ():
        if entry.route.key not in sources.keys:
            _add_unconverted(sources, entry, found)
            continue
        for block, _, parameter in (key.rpartition(".") for key in entry.route.keys):
            if block not in blocks:
                continue
            found[block].quantized |= entry.quantized
            is_matrix = parameter in stack_names(blocks[block])
            if is_matrix and entry.is_stack and _is_misread(sources, entry, blocks[block]):
                found[block].unknown = f"its {parameter} is quantized with the inputs as rows"
            elif is_matrix and (matrices := _matrices(sources, entry, blocks[block], parameter)):
                found[block].matrices |= matrices
            elif entry.route.converter:
                found[block].unknown = f"transformers converts its {parameter} by {_described(entry.route)}"
    return found


def _add_unconverted(sources: Sources, entry: Entry, found: dict[str, Found]) -> None:
    """Where transformers has no rule for single experts, their block is still renamed as its stacks are."""
    match = _ONE_EXPERT.fullmatch(entry.name)
    if match and (role := _ROLES.get(match[3], match[3])) in (*HALVES, "gate_up_proj", "down_proj"):
        block = sources.route(f"{match[1]}.down_proj").key.rpartition(".")[0]
        if block in found:
            found[block].matrices[int(match[2]), role] = entry.sources[0]
            found[block].quantized |= entry.quantized


def _matrices(sources: Sources, entry: Entry, module: Any, stack: str) -> dict[tuple[int, str], Source]:
    """What an entry gives to one of the module's stacks. Nothing, if its conversion is not known."""
    steps, role = _steps(entry.route), stack
    in_halves = stack == "gate_up_proj" and _has_halves(module)
    if steps[-1:] == [_JOIN] and in_halves and len(entry.route.converter.source_patterns) == 2:
        steps, role = steps[:-1], HALVES[entry.route.part]
    if len(entry.route.keys) > 1:
        return {}
    if steps == [_STACK] and not is_transposed(module) and (match := _ONE_EXPERT.fullmatch(entry.name)):
        # transformers' pattern for "up_proj" also matches an expert whose halves are stored as one.
        return {(int(match[2]), stack if match[3] == stack else role): entry.sources[0]}
    interleaved = steps == [_UNZIP] and in_halves
    if not (interleaved or steps in ([], [_TURN], [_TURN_TO_FIT])):
        return {}
    if entry.is_stack:
        return {(index, role): replace(each, interleaved=interleaved) for index, each in enumerate(entry.sources)}
    if entry.quantized or len(shape := sources.shape(entry.sources[0])) != 3:
        return {}
    turned = steps == [_TURN] or (steps == [_TURN_TO_FIT] and shape != getattr(module, stack).shape)
    source = replace(entry.sources[0], transposed=is_transposed(module) != turned, interleaved=interleaved)
    return {(index, role): replace(source, index=index) for index in range(shape[0])}


def _has_halves(module: Any) -> bool:
    """Whether the first half of each expert's rows in gate_up_proj is the gate's."""
    return getattr(module, "is_concatenated", True) and not is_transposed(module)


def _is_stored_turned(route: Route, module: Any) -> bool:
    return is_transposed(module) != (_TURN in _steps(route))


def _is_misread(sources: Sources, entry: Entry, module: Any) -> bool:
    """Whether a quantized stack [E, K, N] was taken for [E, N, K]. A reader can tell only by gate_up_proj's shape."""
    if "gate_up_proj" in stack_names(module) or not _is_stored_turned(entry.route, module):
        return False
    n, k = sources.shape(entry.sources[0])
    if n == k:
        raise _stack_error(sources, entry, "its square experts may lie either way round")
    return tuple(sources.keys[entry.route.key].shape[1:]) == ((n, k) if is_transposed(module) else (k, n))


def is_stack_turned(sources: Sources, entry: Entry, skeleton: Any) -> bool:
    """Whether a quantized stack must be [E, K, N] for transformers to load its values rightly."""
    owner, _, parameter = entry.route.key.rpartition(".")
    module = skeleton.get_submodule(owner)
    if any(step not in (_JOIN, _UNZIP, _TURN, _TURN_TO_FIT) for step in _steps(entry.route)):
        raise _stack_error(sources, entry, f"transformers converts it by {_described(entry.route)}")
    if parameter in stack_names(module):
        return _is_stored_turned(entry.route, module) and not _is_misread(sources, entry, module)
    n, k = sources.shape(entry.sources[0])
    if type(module).__name__ == "JetMoeParallelExperts":  # its experts lie as linear layers do, and some are square
        return False
    if n == k or entry.route.converter:
        raise _stack_error(sources, entry, f"the experts of a {type(module).__name__} may lie either way round")
    return tuple(sources.keys[entry.route.key].shape[1:]) == (k, n)


def _stack_error(sources: Sources, entry: Entry, cause: str) -> CheckpointError:
    return CheckpointError(
        f"{sources.checkpoint.source} quantizes {entry.name}, which bitmill can neither run nor dequantize, since "
        f"{cause}; use a checkpoint in which these experts are dense"
    )


def expert_layers(sources: Sources, block: str, module: Any, found: Found) -> list[Layer]:
    """Every layer of a block, a stack at a time. The checkpoint must hold exactly those."""
    layers, rest = [], dict(found.matrices)
    for stack in stack_names(module):
        count, n, k = getattr(module, stack).shape
        n, k = (k, n) if is_transposed(module) else (n, k)
        for index in range(count):
            split = stack == "gate_up_proj" and (index, stack) not in rest
            for role in HALVES if split else (stack,):
                name = f"{block}.{index}.{role}"
                if (weight := rest.pop((index, role), None)) is None:
                    raise CheckpointError(f"{sources.checkpoint.source} has no weight for {name}; it is incomplete")
                bias = _bias(sources, weight, f"{block}.{role}_bias", index)
                if bias is None and getattr(module, "has_bias", False):
                    raise CheckpointError(f"{sources.checkpoint.source} has no bias for {name}; it is incomplete")
                sources.check_shape(name, weight, (n // 2 if split else n, k))
                layers.append(Layer(name, weight, bias))
    if rest:
        raise CheckpointError(
            f"{sources.checkpoint.source} holds {next(iter(rest.values())).name}, for which the {count} experts of "
            f"{block} have no place; its config.json is another model's"
        )
    return layers


def _bias(sources: Sources, weight: Source, stack_key: str, index: int) -> Source | None:
    if weight.quantized and sources.checkpoint.layers[weight.name].has_bias:
        return weight
    if weight.index is None and (name := f"{weight.name.removesuffix('.weight')}.bias") in sources.checkpoint.tensors:
        return Source(name)
    stack = sources.direct.get(stack_key)
    return None if stack is None else Source(stack.name, index=index)
