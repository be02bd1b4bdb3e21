"""Tensors that stack many experts, taken apart into one layer each."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import product

from bitmill.checkpoints import floats
from bitmill.checkpoints.checkpoint import Expert, LayerReader
from bitmill.checkpoints.config import Settings
from bitmill.checkpoints.module import Module, unknown_tensor
from bitmill.checkpoints.schemes import Method, Scheme
from bitmill.checkpoints.tensor_file import Stored

# gpt-oss as transformers names it, and as OpenAI does.
_MXFP4_PART = re.compile(r"(.+)[_.](blocks|scales)")
_STACK = re.compile(r"((experts|moe)\.(?!\d)\w+(_proj|_linear)|\.(input|output)_linear)(\.weight)?$")
# Engines use these names too, for weights that they have rearranged, so they count only for Inkling.
_INKLING_STACK = re.compile(r"experts\.\w*w(13|2)_weight$")
_INTERLEAVED = re.compile(r"(gate_up_proj|mlp1_weight)$")
_OWN_SUFFIXES = ("weight", "input", "activation", "bias")  # the others describe the weight, as "scale_inv" does

# Each stack's tensors, by the suffixes that a single layer's would have, the codes first.
Stacks = dict[str, dict[str, Stored]]


def is_mxfp4(suffixes: Collection[str]) -> bool:
    return "blocks" in suffixes or "scales" in suffixes


def _stack_of(tensor: Stored, is_inkling: bool) -> str | None:
    """The name of the stack whose codes these are. Scales of MXFP4 count too, so that lost codes are reported."""
    if not tensor.dtype.startswith(("float8", "int8", "uint8")) or len(tensor.shape) < 3:
        return None
    if match := _MXFP4_PART.fullmatch(tensor.name):
        return match[1]
    if is_inkling and _INKLING_STACK.search(tensor.name):
        return tensor.name
    return tensor.name.removesuffix(".weight") if _STACK.search(tensor.name) else None


def _is_of(model_types: Collection[str], *families: str) -> bool:
    return any(kind.startswith(families) for kind in model_types)


def find_stacks(tensors: Mapping[str, Stored], model_types: Collection[str]) -> Stacks:
    is_inkling = _is_of(model_types, "inkling")
    names = (_stack_of(tensor, is_inkling) for tensor in tensors.values())
    stacks: Stacks = {name: {} for name in names if name}
    for name, tensor in tensors.items() if stacks else ():
        if (stack := name.removesuffix("bias") + "weight") in stacks and name.endswith("_bias"):
            stacks[stack]["bias"] = tensor
            continue
        ends = (match.start() for match in re.finditer(r"[_.]|$", name))
        if (end := max((end for end in ends if name[:end] in stacks), default=None)) is not None:
            suffix = name[end + 1 :] or "weight"
            is_own = suffix.startswith(_OWN_SUFFIXES) or suffix in ("blocks", "scales")
            suffix = suffix if is_own else f"weight_{suffix}"
            if (other := stacks[name[:end]].setdefault(suffix, tensor)) is not tensor:
                raise tensor.fault(f"has the same role as {other.name}; remove one of them")
    return {
        name: dict(sorted(parts.items(), key=lambda part: part[0] not in ("weight", "blocks")))
        for name, parts in stacks.items()
    }


def _is_transposed(stack: str, stacks: Stacks, model_types: Collection[str]) -> bool:
    """Whether an expert is [K, N].

    One shape never tells, but a pair does: gate_up_proj is [2I, H] and down_proj [H, I], and no sizes fit both that and
    its transpose. Otherwise the model's kind decides.
    """
    pair = [stacks.get(f"{stack.rpartition('.')[0]}.{part}") for part in ("gate_up_proj", "down_proj")]
    codes = [each["weight"] for each in pair if each and "weight" in each]
    if [len(tensor.shape) for tensor in codes] == [3, 3]:
        packings = {"uint8": (2,), "int8": (1, 2)}.get(codes[0].dtype, (1,))  # DeepSeek stores pairs of FP4 as int8
        for per_byte, transposed in product(packings, (False, True)):
            (up_n, up_k), (down_n, down_k) = (each.shape[:0:-1] if transposed else each.shape[1:] for each in codes)
            if (up_n, up_k * per_byte) == (2 * down_k * per_byte, down_n):
                return transposed
    return _is_of(model_types, "llama4", "gpt_oss") or ".feed_forward.experts." in f".{stack}"


def experts_of(stack: str, stacks: Stacks, model_types: Collection[str]) -> Iterator[Module]:
    """`model_types` has that of the model and those of its parts."""
    tensors = stacks[stack]
    codes = next(iter(tensors.values()))
    if not codes.size:
        raise codes.fault(f"has shape {list(codes.shape)}, with no values; download it again")
    count = codes.shape[0]
    shared = {suffix for suffix, tensor in tensors.items() if tensor.size == 1 and tensor.shape[:1] != (count,)}
    for suffix, tensor in tensors.items():
        if suffix not in shared and tensor.shape[0] != count:
            raise tensor.fault(f"has shape {list(tensor.shape)}, but there are {count} experts; download it again")
    transposed = not is_mxfp4(tensors) and _is_transposed(stack, stacks, model_types)
    is_gpt_oss = is_mxfp4(tensors) or _is_of(model_types, "gpt_oss")
    interleaved = (is_gpt_oss and bool(_INTERLEAVED.search(stack))) or stack.endswith("w13_weight")
    for index in range(count):
        parts = {key: each if key in shared else each.part(index, transposed) for key, each in tensors.items()}
        yield Module(f"{stack}.{index}", parts, Expert(stack, index, count, interleaved))


def read_mxfp4(module: Module) -> LayerReader:
    """gpt-oss's tensors say all that there is to know, and its original release has no quantization_config."""
    module.basis = "gpt-oss's MXFP4"
    codes = module.take("blocks", ("uint8",))
    if len(codes.shape) != 3 or codes.shape[2] != 16:
        raise codes.fault(f"has shape {list(codes.shape)}, but {module.basis} needs [N, K / 32, 16]; download it again")
    return module.finish(floats.mxfp4(module, codes, "scales"))


class Mxfp4(Method):
    """transformers' label for gpt-oss, whose stacks `read_mxfp4` reads under any label."""

    def __init__(self, settings: Settings) -> None:
        settings.refuse_unknown(("is_checkpoint_mxfp4_serialized",))
        self._file = settings.sections[0].file

    def expected(self, name: str) -> Scheme | None:
        return Scheme("mxfp4") if ".experts." in f".{name}" else None

    def __call__(self, module: Module) -> LayerReader:
        first = next(iter(module.tensors.values()))
        raise unknown_tensor(first, f"MXFP4 (from {self._file}), which has only stacks of blocks and scales")
