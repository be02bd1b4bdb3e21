"""Finds the linear layers of a safetensors checkpoint from its headers, and reads one weight of each shape."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that safetensors asks it for)
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from bitmill.bench.layers import BenchError, Heads, Layer, Model

CONFIG_FILE = "config.json"
SINGLE_FILE = "model.safetensors"
INDEX_FILE = "model.safetensors.index.json"

_DENSE_TYPES = ("BF16", "F16", "F32")
_NOT_LINEAR = re.compile(r"emb(?!ed_out$|.*proj)|norm|^(wte|wpe|shared|relative_attention_bias)$", re.IGNORECASE)
_QUANTIZED = re.compile(r"(^|\.)(qweight|weight_packed|weight_scale\w*|scales)$")
_CONV1D_MODELS = ("gpt2", "openai-gpt", "imagegpt", "decision_transformer")
_CONV1D_MODULES = ("c_attn", "q_attn", "c_proj", "c_fc")


@dataclass(frozen=True)
class Tensor:
    dtype: str
    shape: tuple[int, ...]
    file: str


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise BenchError(f"{path} is missing; download it again")
    try:
        with safe_open(path, framework="np") as file:
            yield file
    except SafetensorError as error:
        raise BenchError(f"{path} is damaged or not a safetensors file ({error}); download it again") from error
    except OSError as error:
        raise BenchError(f"{path} cannot be read ({error}); check its permissions") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise BenchError(f"{path} cannot be read as JSON ({error}); download it again") from error
    if not isinstance(document, dict):
        raise BenchError(f"{path} does not hold a JSON object; download it again")
    return document


def _indexed_files(index: Path) -> list[str]:
    weight_map = read_json(index).get("weight_map")
    if not isinstance(weight_map, dict):
        raise BenchError(f'{index} has no "weight_map" object; download it again')
    for file in weight_map.values():
        if not isinstance(file, str) or Path(file).name != file:
            raise BenchError(f"{index} names {file!r}, which is not a file of its folder; download it again")
    return sorted(set(weight_map.values()))


def _files_in(folder: Path) -> list[str]:
    if (folder / INDEX_FILE).exists():
        return _indexed_files(folder / INDEX_FILE)
    if (folder / SINGLE_FILE).exists():
        return [SINGLE_FILE]
    files = sorted(path.name for path in folder.glob("*.safetensors"))
    if not files:
        raise BenchError(
            f"{folder} has no .safetensors file; pass the model's folder. Pickled weights (.bin, .pt) are never read: "
            "convert them to safetensors first"
        )
    return files


def _read_header(path: Path) -> dict[str, Tensor]:
    with _opened(path) as file:
        views = {name: file.get_slice(name) for name in file.keys()}  # noqa: SIM118  (it is not a mapping)
        return {name: Tensor(view.get_dtype(), tuple(view.get_shape()), path.name) for name, view in views.items()}


def _read_weight(locate: Callable[[str], Path], file: str, name: str, transposed: bool) -> NDArray[Any]:
    with _opened(locate(file)) as opened:
        values: NDArray[Any] = opened.get_tensor(name)
    return values.T if transposed else values


def _already_quantized(source: str, evidence: str) -> BenchError:
    return BenchError(
        f"{source} is already quantized ({evidence}); pass the bf16, f16 or f32 model that it was made from, "
        "or its shapes with --shape N,K"
    )


def reject_quantized_config(source: str, config: Mapping[str, Any]) -> None:
    if config.get("quantization_config"):
        raise _already_quantized(source, f"its {CONFIG_FILE} has a quantization_config")


def _module_of(name: str) -> str:
    """The last part of the module's path that is not a number: "q_proj" for "layers.0.q_proj.weight"."""
    parts = [part for part in name.removesuffix("weight").rstrip("._").split(".") if part and not part.isdigit()]
    return parts[-1] if parts else name


def _is_linear(name: str, tensor: Tensor) -> bool:
    is_matrix = len(tensor.shape) == 2 and 0 not in tensor.shape
    return is_matrix and name.endswith("weight") and not _NOT_LINEAR.search(_module_of(name))


def _uses_conv1d(config: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> bool:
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


def linear_layers(
    source: str, config: Mapping[str, Any], tensors: Mapping[str, Tensor], locate: Callable[[str], Path]
) -> Model:
    """`locate` gives the path of one of the checkpoint's files, and is called only for files that are needed."""
    if evidence := next(filter(_QUANTIZED.search, tensors), None):
        raise _already_quantized(source, f"it has the tensor {evidence}")
    conv1d = _uses_conv1d(config, tensors)

    def is_transposed(name: str) -> bool:
        return conv1d and _module_of(name) in _CONV1D_MODULES

    names_by_shape = defaultdict(list)
    for name, tensor in sorted(tensors.items(), key=lambda item: (item[1].file, item[0])):
        if not _is_linear(name, tensor):
            continue
        if tensor.dtype not in _DENSE_TYPES:
            raise BenchError(f"{name} in {source} is {tensor.dtype}; pass an unquantized bf16, f16 or f32 model")
        names_by_shape[tensor.shape[::-1] if is_transposed(name) else tensor.shape].append(name)
    if not names_by_shape:
        raise BenchError(f'{source} has no linear layers (2-D tensors named "...weight"); use --shape N,K instead')

    layers = []
    for (n, k), names in names_by_shape.items():
        load = partial(_read_weight, locate, tensors[names[0]].file, names[0], is_transposed(names[0]))
        layers.append(Layer(",".join(dict.fromkeys(map(_module_of, names))), n, k, len(names), load))
    return Model(source, "checkpoint", layers, _heads_of(config))


def open_local(path: Path, source: str) -> Model:
    """`path` is a folder or one safetensors file; `source` is what the user called it."""
    folder = path if path.is_dir() else path.parent
    config = read_json(folder / CONFIG_FILE) if (folder / CONFIG_FILE).exists() else {}
    reject_quantized_config(source, config)
    tensors: dict[str, Tensor] = {}
    for file in _files_in(folder) if path.is_dir() else [path.name]:
        tensors |= _read_header(folder / file)
    return linear_layers(source, config, tensors, folder.joinpath)
