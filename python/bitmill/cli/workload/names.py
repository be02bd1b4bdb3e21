"""What a layer's path says about it."""

import re
from collections.abc import Iterable

_ONNX_OPERATOR = re.compile(r"(MatMul|Gemm)\w*")
_ONNX_QUANTIZED = re.compile(r"_Q\d$")  # what onnxruntime's quantizer adds to the name of a node
_INDEX = re.compile(r"(?<![^./])\d+(?![^./])")
_SHARED_EXPERT = re.compile(r"(?:^|\.)(shared_(?:experts?|mlp)|share_expert)\.")
_MOST_NAMES = 8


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
