"""What a layer's path says about it."""

import re
from collections.abc import Iterable

_ONNX_OPERATOR = re.compile(r"(MatMul|Gemm)\w*")
_ONNX_QUANTIZED = re.compile(r"_Q\d$")  # what onnxruntime's quantizer adds to the name of a node
_INDEX = re.compile(r"(?<![^./])\d+(?![^./])")
_SHARED_EXPERT = re.compile(r"(?:^|\.)(shared_(?:experts?|mlp)|share_expert)\.")
_MOST_NAMES = 8
CROSS_ATTENTION = ("cross_attn", "crossattention", "cross_attention", "encoder_attn")
# The layers of an attention or an MLP that run after its first, in their order.
_LATER = (
    "k_proj|wk|key|up_proj|w3",
    "v_proj|wv|value",
    ".*_b(_proj)?",
    "((o|out|down|c)_)?proj|w?o|w2|fc2|dense(_4.*)?",
)


def module_of(name: str) -> str:
    """The last telling part of a path: "q_proj" for "layers.0.q_proj.weight", and for "/layers.0/q_proj/MatMul"."""
    path = re.split(r"[./]" if name[:1] == "/" else r"\.", _ONNX_QUANTIZED.sub("", name))
    stems = (part.removesuffix("weight").rstrip("_") for part in path)
    parts = [stem for stem in stems if stem and not stem.isdigit() and not _ONNX_OPERATOR.fullmatch(stem)]
    return parts[-1] if parts else name


def parent_of(name: str) -> str:
    return name.rpartition(".")[0]


def without_indices(name: str) -> str:
    """The same for a layer of every block and every expert."""
    return _INDEX.sub("*", name)


def block_of(name: str) -> str:
    """The path up to its first index, such as "model.layers.3". A layer that has none is on its own."""
    return name[: index.end()] if (index := _INDEX.search(name)) else name


def turn_of(name: str) -> tuple[bool, bool, int]:
    """Sorts a block's layers as they run. A checkpoint has them by the alphabet."""
    stage = next((stage for stage, later in enumerate(_LATER) if re.fullmatch(later, module_of(name))), -1)
    return not re.search("(?i)attn|attention|mixer", name), any(word in name for word in CROSS_ATTENTION), stage


def label_of(name: str, module: str, is_expert: bool) -> str:
    """What the reports call `module`, which is or includes the layer `name`."""
    if is_expert:
        return f"experts.{module}"
    if (parent := parent_of(name).rpartition(".")[2]) in ("router", "gate", "indexer"):
        return f"{parent}.{module}"
    return f"shared.{module}" if _SHARED_EXPERT.search(name) else module


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMES
    return ", ".join(distinct[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
