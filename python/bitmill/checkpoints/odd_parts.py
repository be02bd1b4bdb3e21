"""What is left when the layers are read: dense tensors, parts that cannot be read, and signs of a damaged layer."""

import re
from collections.abc import Collection, Mapping

from bitmill._codes import cdiv
from bitmill.checkpoints.checkpoint import CheckpointError, LayerReader
from bitmill.checkpoints.floats import E8M0
from bitmill.checkpoints.module import Module, unknown_tensor
from bitmill.checkpoints.tensor_file import Stored

_PIECE = re.compile(r"\.(shard|part|chunk|split)s?[_.]?\d+$")
_TABLE = re.compile(r"(?<!un)emb(ed|d?s?\b)|n_?gram|lookup|table|\bw[tp]e\b")
_CONVOLUTION = re.compile(r"conv|patch_embed", re.IGNORECASE)
_LINEAR = re.compile(r"(proj|linear|dense|fc\d*|head|_out|\.w(?![tp]e)\w{1,2})$")
_IN_EXPERTS = re.compile(r"(experts|moe)\.")
_SCALES_OF = re.compile(r"(.+?)_(scale_inv|(weight_)?scale(_2)?)")
_STACK_PART = re.compile(r"(_scale_inv|_proj_packed|(_proj|\.w\d+)_weight_scale(_2)?|experts\.\w+_proj_scale)$")
_COMPANION = re.compile(r"scale|zero")
# Producers' names for what acts on a layer's input, wherever they store it.
_CHANGES_INPUT = re.compile(r"(pre_quant_scale|input_rotation|input_prescale|smooth_scale|svdquant_lora_[ab])$")
_SCALE_BLOCKS = ((128, 128), (64, 64), (32, 32), (1, 128), (1, 32), (1, 16))


def is_odd(module: Module, tensors: Collection[str]) -> bool:
    """Whether a quantized module is no linear layer, so that the model's layers are whole without it."""
    if module.expert:
        return False
    if _PIECE.search(module.name) or (_TABLE.search(module.name) and not _LINEAR.search(module.name)):
        return True
    if (weight := module.tensors.get("weight")) is None:
        return any(name.startswith(f"{module.name}.") and _PIECE.search(name.rpartition(".")[0]) for name in tensors)
    if (rank := len(weight.shape)) < 3:
        return rank == 1 and "norm" in module.name.lower()
    is_convolution = rank > 3 or _CONVOLUTION.search(module.name)
    return not _IN_EXPERTS.search(module.name) and bool(is_convolution or not _LINEAR.search(module.name))


def _problem(tensor: Stored, part: str, cause: str) -> str:
    kind = f"is {tensor.dtype} {list(tensor.shape)} and belongs to {part}, which is quantized but is no linear layer"
    return str(tensor.fault(f"{kind}, and is not supported; use a checkpoint that leaves it unquantized{cause}"))


def _parents(name: str) -> list[str]:
    return [name[: match.start()] for match in re.finditer(r"\.", name)]


def _is_lost_scale(tensor: Stored, rest: Mapping[str, Stored], kinds: Collection[str]) -> bool:
    """Whether a matrix called "scale" or "scales" is a weight's, and not a parameter like any other.

    `kinds` has the names of the quantized layers, without their numbers.
    """
    module, _, suffix = tensor.name.rpartition(".")
    if tensor.dtype == E8M0 and tensor.holds_codes:
        return True
    if suffix not in ("scale", "scales") or len(tensor.shape) != 2 or not kinds:
        return False
    if _without_numbers(module) in kinds:
        return True
    if (weight := rest.get(f"{module}.weight")) is None or len(weight.shape) != 2:
        return False
    n, k = weight.shape
    return any(tensor.shape == (cdiv(n, rows), cdiv(k, cols)) for rows, cols in _SCALE_BLOCKS)


def _without_numbers(name: str) -> str:
    return re.sub(r"(?<=\.)\d+", "", name)


def _incomplete(tensor: Stored) -> CheckpointError:
    return tensor.fault(
        f"is {tensor.dtype} {list(tensor.shape)} and part of a quantized weight, but the other parts are "
        "missing or have a layout that is not supported; pass the whole checkpoint, or use another"
    )


def _quantized_parameter(tensor: Stored, rest: Mapping[str, Stored]) -> str | None:
    """The quantized tensor, other than a module's weight, whose codes or scales these are."""
    match = _SCALES_OF.fullmatch(tensor.name)
    owner = rest.get(match[1]) if match else None
    # A float tensor and its "_scale" may well be two plain parameters.
    if match and owner and len(owner.shape) > 1 and (owner.holds_codes or match[2] != "scale"):
        return owner.name
    is_stack = len(tensor.shape) > 2 and _IN_EXPERTS.search(tensor.name)
    is_fp8 = tensor.dtype.startswith("float8") and tensor.dtype != E8M0
    return tensor.name if tensor.holds_codes and (is_stack or is_fp8) else None


def sort_rest(
    rest: dict[str, Stored],
    layers: dict[str, LayerReader],
    odd: Mapping[str, CheckpointError],
    tensors: Mapping[str, Stored],
) -> dict[str, str]:
    """Takes all that belongs to an odd part out of `rest` and `layers`, and gives the error of each such tensor.

    `odd` has the modules that could not be read, and `tensors` all of the checkpoint's.
    """
    unreadable: dict[str, str] = {}
    for name, tensor in tensors.items() if odd else ():
        if (part := next((parent for parent in _parents(name) if parent in odd), None)) is not None:
            cause = str(odd[part]).partition("; ")[0]  # its mend would be for a linear layer
            unreadable[name] = _problem(tensor, part, f" (read as a layer: {cause})")
            layers.pop(name.rpartition(".")[0], None)
    kinds = set(map(_without_numbers, layers))
    parts = {_PIECE.sub("", name) for name in odd}  # whose scales may lie beside their codes
    for name, tensor in rest.items():
        if name in unreadable:
            continue
        if owner := next((parent for parent in _parents(name)[:-1] if parent in layers), None):
            raise unknown_tensor(tensor, f"the quantized layer {owner}")
        if layers and _CHANGES_INPUT.search(name):
            raise unknown_tensor(tensor, "this checkpoint's layers, since it changes their inputs at run time")
        if parameter := _quantized_parameter(tensor, rest):
            if _IN_EXPERTS.search(name) and len(rest[parameter].shape) > 2:
                raise _incomplete(rest[parameter])
            unreadable |= {each: _problem(rest[each], parameter, "") for each in (parameter, name)}
            parts.add(parameter)
    for name, tensor in rest.items():
        if name in unreadable:
            continue
        if part := next((part for part in parts if _is_companion(name, part)), None):
            unreadable[name] = _problem(tensor, part, "")
        elif _STACK_PART.search(name) or _is_lost_scale(tensor, rest, kinds):
            raise _incomplete(tensor)
    for name in unreadable:
        rest.pop(name, None)
    return unreadable


def _is_companion(name: str, part: str) -> bool:
    """Whether a tensor has the scales or zero points of `part`: X_scale or X.scale, or a plain "scale" beside X."""
    module, _, suffix = name.rpartition(".")
    if name.startswith((f"{part}_", f"{part}.")):
        return bool(_COMPANION.search(name[len(part) :]))
    return suffix in ("scale", "scales") and module == part.rpartition(".")[0]
