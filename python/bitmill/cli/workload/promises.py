"""The formats that a quantization_config promises a model's layers, when there are no tensors to show them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import FLOATS, dtype_name, read_format
from bitmill._codes import group_shape
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.folder import Folder
from bitmill.checkpoints.labels import find_quantization, method_name
from bitmill.checkpoints.methods import find_method
from bitmill.checkpoints.schemes import Scheme
from bitmill.cli.workload import facts
from bitmill.cli.workload.model import HEAD, ROUTER, Matrix, Storage

_DENSE_LISTS = ("modules_to_not_convert", "ignored_layers", "exclude_modules", "exclude")


def _names(lists: Iterable[Setting], name: str) -> bool:
    """An entry is a pattern for any run of a name's parts, or after "re:" a regular expression."""
    return any(
        each.pattern(entry[3:]).match(name) if entry.startswith("re:") else _covers(entry, name)
        for each in lists
        for entry in each.texts()
    )


def _covers(entry: str, name: str) -> bool:
    if "*" not in entry:  # there may be thousands, too many for the cache of compiled patterns
        return f".{entry.strip('.')}." in f".{name}."
    return fnmatchcase(f".{name}.", f"*.{entry}.*")


def _spelling(settings: Settings) -> tuple[str, str]:
    """What stands for "model." and before the output layer. A model with towers has its blocks under another name."""
    text = json.dumps([section.value for section in settings.sections])
    if "language_model.model" in text or "language_model.lm_head" in text:
        return "language_model.model.", "language_model."
    return ("model.language_model." if "language_model" in text else "model."), ""


@cache
def _some_order(format: str, k: int) -> NDArray[Any]:
    """One for each K, since GPTQ gives the layers that share an input the same order."""
    return np.random.default_rng(k).permutation(k).astype(np.int32) // group_shape(format, 1, k)[1]


def _stored_as(matrix: Matrix, expected: Scheme, own_dtype: str) -> Matrix:
    format = expected.format
    scale_dtype = expected.scale_dtype or (None if read_format(format).is_fp4 else own_dtype)
    order = _some_order(format, matrix.k) if expected.shuffled else None
    return replace(
        matrix,
        storage=Storage(format, scale_dtype, "uint8" if read_format(format).has_zeros else None),
        activations=expected.activations,
        order=order if order is not None and order.any() else None,
    )


def quantized_as_promised(matrices: list[Matrix], config: Setting, folder: Folder) -> list[Matrix]:
    """The first expert of a block stands for the others."""
    if (found := find_quantization(folder, config)) is None or (reader := find_method(folder, config)) is None:
        return matrices
    method: Any = reader[1]
    kind = method_name(reader[0])
    if not method.expects_layers:
        return matrices
    sections = found[1].sections
    settings = Settings(*sections, *(inner for section in sections if (inner := section["quantization"])))
    dense = settings.all(*_DENSE_LISTS, *(["ignore"] if kind == "modelopt" else []))
    chosen = settings.get("modules_in_block_to_quantize")
    in_block = [replace(chosen, value=each) for each in chosen.value] if isinstance(chosen.value, list) else []
    body, before_head = _spelling(settings)
    merged = facts.language_model(config.value)
    own_dtype = dtype_name(str(merged.get("dtype") or merged.get("torch_dtype")))
    # Most producers leave the output layer dense unless told otherwise, and then their settings name it.
    asked = json.dumps([settings.get(key).value for key in ("config_groups", "extra_config", "quantized_layers")])
    may_quantize_head = settings.get("lm_head").value is True or "lm_head" in asked
    may_quantize_head |= kind in ("compressed-tensors", "quark") and merged.get("tie_word_embeddings") is False

    def quantized(matrix: Matrix) -> Matrix:
        name = before_head + matrix.name if matrix.role == HEAD else matrix.name.replace("model.", body, 1)
        if matrix.role == ROUTER or _names(dense, name) or (in_block and not _names(in_block, name)):
            return matrix
        expected = method.expected(name)
        if expected is None or (matrix.role == HEAD and not may_quantize_head):
            return matrix
        return _stored_as(matrix, expected, own_dtype if own_dtype in FLOATS else "bfloat16")

    return list(map(quantized, matrices))
