"""Finds a checkpoint's kinds of linear layer from its headers. One weight of each kind is read, when it is timed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from numpy.typing import NDArray

from bitmill._arguments import FLOATS
from bitmill.arrays import to_numpy
from bitmill.bench.layers import BenchError, Heads, Layer, Model, Storage
from bitmill.checkpoints import Checkpoint, CheckpointError, TensorInfo, load

_NOT_LINEAR = re.compile(r"emb(?!ed_out$|.*proj)|norm|^(wte|wpe|shared|relative_attention_bias)$", re.IGNORECASE)
_ONNX_OPERATOR = re.compile(r"(MatMul|Gemm)\w*")
_ONNX_QUANTIZED = re.compile(r"_Q\d$")  # what onnxruntime's quantizer adds to the name of a node
_CONV1D_MODELS = ("gpt2", "openai-gpt", "imagegpt", "decision_transformer")
_CONV1D_MODULES = ("c_attn", "q_attn", "c_proj", "c_fc")


def _module_of(name: str) -> str:
    """The last telling part of a path: "q_proj" for "layers.0.q_proj.weight", and for "/layers.0/q_proj/MatMul"."""
    path = re.split(r"[./]" if name[:1] == "/" else r"\.", _ONNX_QUANTIZED.sub("", name))
    stems = (part.removesuffix("weight").rstrip("_") for part in path)
    parts = [stem for stem in stems if stem and not stem.isdigit() and not _ONNX_OPERATOR.fullmatch(stem)]
    return parts[-1] if parts else name


def _label(names: Iterable[str]) -> str:
    return ",".join(dict.fromkeys(map(_module_of, names)))


def _is_linear(name: str, tensor: TensorInfo) -> bool:
    is_matrix = len(tensor.shape) == 2 and 0 not in tensor.shape
    return is_matrix and name.endswith("weight") and not _NOT_LINEAR.search(_module_of(name))


def _uses_conv1d(config: Mapping[str, Any], tensors: Mapping[str, TensorInfo]) -> bool:
    """GPT-2 stores [K, N] under names that later models use for [N, K]. With no config, a bias tells which."""
    if "model_type" in config:
        return config["model_type"] in _CONV1D_MODELS
    for name, tensor in tensors.items():
        bias = tensors.get(name.removesuffix("weight") + "bias")
        if name.endswith("c_attn.weight") and bias is not None:
            return bias.shape != tensor.shape[:1]
    return False


def _heads_of(config: Mapping[str, Any]) -> Heads | None:
    if isinstance(config.get("text_config"), dict):
        config = {**config, **config["text_config"]}
    query = config.get("num_attention_heads") or config.get("n_head")
    shares_one = config.get("multi_query") and not config.get("new_decoder_architecture")
    key_value = 1 if shares_one else config.get("num_key_value_heads") or config.get("num_kv_heads") or query
    if isinstance(query, int) and isinstance(key_value, int) and min(query, key_value) > 0:
        return Heads(query, key_value)
    return None


def _read_dense(checkpoint: Checkpoint, name: str, transposed: bool) -> NDArray[Any]:
    return checkpoint.tensors[name].T if transposed else checkpoint.tensors[name]


def _dense_layers(checkpoint: Checkpoint, linear: Iterable[str]) -> list[Layer]:
    tensors = checkpoint.tensors.info
    conv1d = _uses_conv1d(checkpoint.config, tensors)

    def is_transposed(name: str) -> bool:
        return conv1d and _module_of(name) in _CONV1D_MODULES

    names_by_shape = defaultdict(list)
    for name in linear:
        shape, dtype = tensors[name].shape, tensors[name].dtype
        if dtype not in FLOATS:
            raise BenchError(f"{name} in {checkpoint.source} is {dtype}; pass a bf16, f16, f32 or quantized model")
        names_by_shape[shape[::-1] if is_transposed(name) else shape].append(name)
    return [
        Layer(_label(names), n, k, len(names), partial(_read_dense, checkpoint, names[0], is_transposed(names[0])))
        for (n, k), names in names_by_shape.items()
    ]


def _dequantized(checkpoint: Checkpoint, name: str) -> NDArray[Any]:
    return to_numpy(checkpoint[name].dequantize())


def _quantized_layers(checkpoint: Checkpoint) -> list[Layer]:
    names_by_kind = defaultdict(list)
    for name, info in checkpoint.layers.items():
        if not _NOT_LINEAR.search(_module_of(name)):
            names_by_kind[info.shape, Storage(info.format, info.scale_dtype, info.zero_dtype)].append(name)
    layers = []
    for ((n, k), storage), names in names_by_kind.items():
        dense, stored = partial(_dequantized, checkpoint, names[0]), partial(checkpoint.__getitem__, names[0])
        layers.append(Layer(_label(names), n, k, len(names), dense, storage, stored))
    return layers


def open_checkpoint(source: str) -> Model:
    """Names come in the order of their files, so that the first layer of each kind needs the fewest shards."""
    try:
        checkpoint = load(source)
    except (CheckpointError, ImportError) as error:  # the second says how to install onnx
        raise BenchError(str(error)) from error
    heads = _heads_of(checkpoint.config)
    linear = [name for name, tensor in checkpoint.tensors.info.items() if _is_linear(name, tensor)]
    if layers := _quantized_layers(checkpoint):
        activations = dict.fromkeys(info.activations for info in checkpoint.layers.values() if info.activations)
        left_out = tuple(dict.fromkeys(map(_module_of, linear)))
        return Model(source, "checkpoint", layers, heads, left_out, tuple(activations))
    if checkpoint.source.lower().endswith(".onnx"):  # its dense matrices are [K, N] or [N, K], as their nodes decide
        raise BenchError(f"{source} has no quantized MatMul nodes; quantize it, or pass its shapes with --shape N,K")
    if not linear:
        raise BenchError(f'{source} has no linear layers (2-D tensors named "...weight"); use --shape N,K instead')
    return Model(source, "checkpoint", _dense_layers(checkpoint, linear), heads)
