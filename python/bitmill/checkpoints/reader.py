"""Sorts a safetensors checkpoint's tensors into quantized layers and the rest."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, LayerReader, TensorInfo, TensorReader
from bitmill.checkpoints.compressed import CompressedTensors
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.experts import experts_of, find_stacks, read_mxfp4
from bitmill.checkpoints.folder import Folder, find_tensors, in_other_shards
from bitmill.checkpoints.fp8 import Fp8
from bitmill.checkpoints.gptq import Awq, Gptq
from bitmill.checkpoints.labels import find_quantization, method_name, read_config
from bitmill.checkpoints.modelopt import ModelOpt
from bitmill.checkpoints.module import Module, unknown_tensor
from bitmill.checkpoints.tensor_file import Stored

_QUANTIZED_SUFFIX = re.compile(
    r"qweight|qzeros|g_idx|weight_(packed|shape|zero_point|g_idx|global_scale|scale(_2|_inv)?)"
)
_STRAY_SCALES = re.compile(r"_(scale_inv|weight_scale(_2)?|proj_packed)$")
_IN_EXPERTS = re.compile(r"(experts|moe)\.")
# These sit in a layer's module, and are for attention.
_KV_CACHE = re.compile(r"([qkv]|kv|prob|output)_(scale|zero_point)|[kv]_bias")


class _Method(Protocol):
    expects_layers: bool  # whether its settings say that some weights are quantized

    def __call__(self, module: Module) -> LayerReader: ...


class _Mxfp4:
    expects_layers = True

    def __init__(self, settings: Settings) -> None:
        self._file = settings.sections[0].file

    def __call__(self, module: Module) -> LayerReader:
        first = next(iter(module.tensors.values()))
        raise unknown_tensor(first, f"MXFP4 (from {self._file}), which has only stacks of blocks and scales")


_METHODS: dict[str, Callable[[Settings], _Method]] = {
    "gptq": Gptq,
    "awq": Awq,
    "compressed-tensors": CompressedTensors,
    "modelopt": ModelOpt,
    "fp8": Fp8,
    "mxfp4": _Mxfp4,
}


def _is_quantized(suffix: str, tensor: Stored) -> bool:
    """Whether only a quantized layer has such a tensor."""
    if suffix == "weight":
        return len(tensor.shape) > 1 and tensor.dtype.startswith(("float8", "int", "uint"))
    if suffix == "scales":  # AWQ also keeps a vector of that name for some activation functions
        return len(tensor.shape) > 1
    return bool(_QUANTIZED_SUFFIX.fullmatch(suffix))


def _model_type(config: Setting) -> str:
    return str(config["model_type"].value or "").lower()


def _take_modules(rest: dict[str, Stored], config: Setting) -> Iterator[tuple[str, Module]]:
    """Each quantized layer, after the name of one of its tensors. Their tensors leave `rest`."""
    stacks = {stack.name: stack for stack in find_stacks(rest)}
    for stack in stacks.values():
        names = [rest.pop(tensor.name).name for tensor in stack.tensors.values()]
        yield from ((names[0], module) for module in experts_of(stack, stacks, _model_type(config)))
    families: dict[str, dict[str, Stored]] = defaultdict(dict)
    for name, tensor in rest.items():
        module, _, suffix = name.rpartition(".")
        if not _KV_CACHE.fullmatch(suffix):
            families[module][suffix] = tensor
    for name, tensors in families.items():
        if evidence := [suffix for suffix, tensor in tensors.items() if _is_quantized(suffix, tensor)]:
            for tensor in tensors.values():
                del rest[tensor.name]
            yield tensors[evidence[0]].name, Module(name, {evidence[0]: tensors[evidence[0]]} | tensors)


def _is_stray(tensor: Stored, has_layers: bool) -> bool:
    """Whether a tensor that no layer took is yet a part of a quantized weight."""
    rank = len(tensor.shape)
    if _STRAY_SCALES.search(tensor.name) or (tensor.dtype.startswith("float8") and rank > 1):
        return True
    if tensor.dtype.startswith(("int", "uint")):
        return rank > 2 and bool(_IN_EXPERTS.search(tensor.name))
    return has_layers and rank == 2 and tensor.name.endswith(".scale")  # DeepSeek's; a norm's is a vector


def _check_rest(rest: Mapping[str, Stored], layers: Mapping[str, LayerReader]) -> None:
    """Nothing that belongs to a quantized layer may pass for a dense tensor."""
    for name, tensor in rest.items():
        parents = [name[: match.start()] for match in re.finditer(r"\.", name)]
        if owner := next((parent for parent in parents[:-1] if parent in layers), None):
            raise unknown_tensor(tensor, f"the quantized layer {owner}")
        if _is_stray(tensor, bool(layers)):
            raise tensor.fault(
                f"is {tensor.dtype} {list(tensor.shape)} and part of a quantized weight, but the other parts are "
                "missing or have a layout that is not supported; pass the whole checkpoint, or use another"
            )


def _check_whole(source: str, layers: Mapping[str, LayerReader], elsewhere: Mapping[str, str]) -> None:
    """A shard may end within a layer, which would load without its bias, its g_idx or its input scale."""
    stacks = tuple({layer.info.expert.stack for layer in layers.values() if layer.info.expert})
    for name, file in elsewhere.items():
        module, _, suffix = name.rpartition(".")
        if (module in layers and not _KV_CACHE.fullmatch(suffix)) or name.startswith(stacks):
            raise CheckpointError(f"{source}: {name} is missing, since it is in {file}; pass the model's folder")


def _find_method(folder: Folder, config: Setting) -> tuple[Setting, _Method] | None:
    if (found := find_quantization(folder, config)) is None:
        return None
    label, settings = found
    if (method := _METHODS.get(method_name(label))) is None:
        raise label.unsupported(f"one of {', '.join(_METHODS)}")
    return label, method(settings)


def read_checkpoint(source: str, folder: Folder, entry: str | None = None) -> Checkpoint:
    """`entry` is the file or the index that the user named, if any."""
    config = read_config(folder)
    label, method = _find_method(folder, config) or (None, None)
    rest = find_tensors(folder, entry)
    places = {name: place for place, name in enumerate(rest)}
    layers: dict[str, LayerReader] = {}
    for _, module in sorted(_take_modules(rest, config), key=lambda found: places[found[0]]):
        if module.name in layers:
            raise module.fault("is stored both alone and in a stack of experts; remove one of them")
        if module.expert and module.tensors.keys() & {"blocks", "scales"}:
            layers[module.name] = read_mxfp4(module)
        elif method is not None:
            layers[module.name] = method(module)
        else:
            first = next(iter(module.tensors.values()))
            raise first.fault(
                f"is {first.dtype} and belongs to a quantized layer, but {config.file} has no quantization_config "
                "to say how; put the model's own config.json, and its side file if it has one, beside the weights"
            )
    _check_rest(rest, layers)
    _check_whole(source, layers, in_other_shards(folder, entry))
    if label is not None and method is not None and method.expects_layers and not layers:
        raise label.fault(f", but no tensor of {source} is quantized; if the model is dense, remove those settings")
    tensors = {name: TensorReader(TensorInfo(each.shape, each.dtype), each.read) for name, each in rest.items()}
    return Checkpoint(source, layers, tensors, config.value)
