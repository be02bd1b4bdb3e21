"""Finds a checkpoint's linear layers from its headers. A weight is read only when it is timed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import FLOATS, read_format
from bitmill._codes import group_shape
from bitmill.arrays import to_numpy
from bitmill.checkpoints import Checkpoint, TensorInfo
from bitmill.checkpoints.folder import LocalFolder
from bitmill.checkpoints.source import Source
from bitmill.cli.workload import facts
from bitmill.cli.workload.model import HEAD, Matrix, Model, Storage, by_module
from bitmill.cli.workload.names import module_of, parent_of, without_indices
from bitmill.cli.workload.roles import with_roles
from bitmill.cli.workload.stacks import dense_stacks

_NOT_LINEAR = re.compile(
    r"emb(?!ed_out$|.*proj)|norm|(^|_)(bias|scale|zero_point)$|^(wte|wpe|shared|inv_freq)$", re.IGNORECASE
)
_TOKEN_EMBEDDING = re.compile(
    r"embed_tokens|tok_embeddings|tokens_embed|word_embeddings?|embeddings?|embed(_in)?|wte|shared"
)
_CONV1D_MODELS = ("gpt2", "openai-gpt", "imagegpt", "decision_transformer")
_CONV1D_MODULES = ("c_attn", "q_attn", "c_proj", "c_fc")
_ONE_EXPERT = re.compile(r"(.*(?<!shared_)experts)\.(?:expert_)?(\d+)\..+")


def _holds_weights(name: str, tensors: Mapping[str, TensorInfo]) -> bool:
    """Whether it may be multiplied by, as tables and vectors are not. No table has a bias, whatever it is called."""
    shape, bias = tensors[name].shape, tensors.get(f"{name.removesuffix('.weight')}.bias")
    has_bias = bias is not None and bias.shape == shape[:1]
    return len(shape) > 1 and 0 not in shape and (has_bias or not _NOT_LINEAR.search(module_of(name)))


def _uses_conv1d(config: Mapping[str, Any], tensors: Mapping[str, TensorInfo]) -> bool:
    """GPT-2 stores [K, N] under names that later models use for [N, K]. With no config, a bias tells which."""
    if "model_type" in config:
        return config["model_type"] in _CONV1D_MODELS
    for name, tensor in tensors.items():
        bias = tensors.get(name.removesuffix("weight") + "bias")
        if name.endswith("c_attn.weight") and bias is not None:
            return bias.shape != tensor.shape[:1]
    return False


def _read_dense(checkpoint: Checkpoint, name: str, transposed: bool) -> NDArray[Any]:
    values = checkpoint.tensors[name]
    if values.dtype.name not in FLOATS:
        raise ValueError(f"{name} in {checkpoint.source} is {values.dtype}; pass a bf16, f16, f32 or quantized model")
    return values.T if transposed else values


def _dense(checkpoint: Checkpoint, name: str, transposed: bool = False) -> Matrix:
    n, k = checkpoint.tensors.info[name].shape[:: -1 if transposed else 1]
    return Matrix(name.removesuffix(".weight"), n, k, read_values=partial(_read_dense, checkpoint, name, transposed))


def _dequantized(checkpoint: Checkpoint, name: str) -> NDArray[Any]:
    return to_numpy(checkpoint[name].dequantize())


def _quantized(checkpoint: Checkpoint, name: str, order: NDArray[Any] | None = None) -> Matrix:
    info = checkpoint.layers[name]
    return Matrix(
        # The layers of one expert become siblings, as they are where experts are stored one by one.
        f"{parent_of(info.expert.stack)}.{info.expert.index}.{module_of(name)}" if info.expert else name,
        *info.shape,
        experts=info.expert.count if info.expert else 0,
        storage=Storage(info.format, info.scale_dtype, info.zero_dtype),
        activations=info.activations,
        order=order,
        read_values=partial(_dequantized, checkpoint, name),
        read_weight=partial(checkpoint.__getitem__, name),
    )


def _act_orders(checkpoint: Checkpoint, is_local: bool) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each input's group, for the layers that have them shuffled. That decides what can be joined.

    On the Hub each order takes a request, so there the first block stands for the others. So does the first expert.
    """
    known: dict[object, NDArray[Any]] = {}
    for name, info in checkpoint.layers.items():
        stored = checkpoint._stored.get(f"{name}.g_idx") or checkpoint._stored.get(f"{name}.weight_g_idx")
        if stored and read_format(info.format).is_integer and group_shape(info.format, 1, 0)[1]:
            key = name if is_local and "experts." not in name else (without_indices(name), info)
            if key not in known:
                known[key] = stored.read(peek=True).astype(np.int32)
            if (np.diff(known[key]) < 0).any():
                yield name, known[key]


def _with_expert_counts(matrices: list[Matrix]) -> Iterator[Matrix]:
    """For experts that are stored one by one."""
    matches = [None if matrix.experts else _ONE_EXPERT.fullmatch(matrix.name) for matrix in matrices]
    indices = defaultdict(set)
    for found in filter(None, matches):
        indices[found[1]].add(found[2])
    for matrix, match in zip(matrices, matches, strict=True):
        yield replace(matrix, experts=len(indices[match[1]])) if match else matrix


def _tied_head(checkpoint: Checkpoint, config: facts.Config) -> list[Matrix]:
    """A model that stores no output layer multiplies by its table of embeddings."""
    if config.get("tie_word_embeddings") is False and checkpoint.config.get("tie_word_embeddings") is not True:
        return []
    shapes = {name: info.shape for name, info in checkpoint.tensors.info.items()}
    shapes |= {name: info.shape for name, info in checkpoint.layers.items()}
    tables = [name for name, shape in shapes.items() if len(shape) == 2 and _TOKEN_EMBEDDING.fullmatch(module_of(name))]
    if not (tables and facts.generates(checkpoint.config)):
        return []
    name = max(tables, key=lambda table: shapes[table][0])
    table = _quantized(checkpoint, name) if name in checkpoint else _dense(checkpoint, name)
    return [Matrix("lm_head", table.n, table.k, read_values=table.read_values, role=HEAD)]


def checkpoint_model(source: Source) -> Model:
    """Names come in the order of their files, so that the first layer of each kind needs the fewest shards."""
    checkpoint = source.read()
    config, is_graph = facts.language_model(checkpoint.config), checkpoint.source.lower().endswith(".onnx")
    orders = dict(_act_orders(checkpoint, isinstance(source.folder, LocalFolder)))
    linear = (name for name in checkpoint if not _NOT_LINEAR.search(module_of(name)))
    matrices = [_quantized(checkpoint, name, orders.get(name)) for name in linear]
    if is_graph and not matrices:  # its dense matrices are [K, N] or [N, K], as their nodes decide
        raise ValueError(f"{source.name} has no quantized MatMul nodes; quantize it, or pass its shapes with --shape")

    tensors = checkpoint.tensors.info
    others = {name: tensor for name, tensor in tensors.items() if _holds_weights(name, tensors)}
    stacks = {} if is_graph else dense_stacks({name: checkpoint._stored[name] for name in others}, config)
    conv1d = _uses_conv1d(checkpoint.config, tensors)
    unusable = [
        Matrix(name, 0, 0, role="cannot be read")
        for name in checkpoint.unreadable
        if not _NOT_LINEAR.search(name.removesuffix(".weight"))
    ]
    for name, tensor in others.items():
        if name in stacks:
            matrices.append(stacks[name])
        elif len(tensor.shape) == 2 and name.endswith("weight") and not is_graph:
            matrices.append(_dense(checkpoint, name, conv1d and module_of(name) in _CONV1D_MODULES))
        else:
            reason = "not quantized" if is_graph else "not known as linear layers"
            unusable.append(Matrix(name, tensor.shape[0], math.prod(tensor.shape[1:]), role=reason))
    if not matrices:
        raise ValueError(f'{source.name} has no linear layers (2-D tensors named "...weight"); use --shape instead')

    matrices = with_roles(list(_with_expert_counts(matrices)), config)
    if not is_graph and all(matrix.role != HEAD for matrix in matrices):
        matrices += _tied_head(checkpoint, config)
    known = facts.heads(config), facts.top_k(config), str(config.get("model_type"))
    return Model(source.name, "checkpoint", by_module(matrices), *known, unusable, is_graph)
