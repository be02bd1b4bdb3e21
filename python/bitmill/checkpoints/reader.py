"""Sorts a safetensors checkpoint's tensors into quantized layers and the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, LayerReader
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.experts import experts_of, find_stacks, is_mxfp4, read_mxfp4
from bitmill.checkpoints.folder import Folder, find_tensors, in_other_shards, named
from bitmill.checkpoints.labels import config_of, is_language_models, model_types, read_config
from bitmill.checkpoints.methods import find_method, refuse_other_formats
from bitmill.checkpoints.module import Module
from bitmill.checkpoints.odd_parts import is_odd, sort_rest
from bitmill.checkpoints.schemes import Method
from bitmill.checkpoints.tensor_file import Stored

_QUANTIZED_SUFFIX = re.compile(
    r"qweight|qzeros|g_idx|weight_(packed|shape|zero_point|g_idx|global_scale|scale(_2|_inv)?)"
)
# These sit in a layer's module, and are for attention.
_KV_CACHE = re.compile(r"([qkv]|kv|prob|output)_(scale|zero_point)|[kv]_bias")
_MISTRAL_SUFFIXES = {"qscale_weight": "weight_scale", "qscale_act": "input_scale"}
# w4afp8 stores the input scales of gate_proj, down_proj and up_proj under DeepSeek's own names.
_EXPERT_INPUT_SCALE = re.compile(r"(.*\.experts\.\d+)\.(w[123])\.input_scale")
_EXPERT_ROLES = {"w1": "gate_proj", "w2": "down_proj", "w3": "up_proj"}


def _is_quantized(suffix: str, tensor: Stored) -> bool:
    """Whether only a quantized layer has such a tensor."""
    return tensor.holds_codes if suffix == "weight" else bool(_QUANTIZED_SUFFIX.fullmatch(suffix))


def _place(name: str, names: Collection[str]) -> tuple[str, str]:
    """A tensor's module, and the suffix by which the readers know it."""
    module, _, suffix = name.rpartition(".")
    if (usual := _MISTRAL_SUFFIXES.get(suffix)) and f"{module}.{usual}" not in names:
        return module, usual
    if suffix == "input_scale" and (match := _EXPERT_INPUT_SCALE.fullmatch(name)) and f"{module}.weight" not in names:
        other = f"{match[1]}.{_EXPERT_ROLES[match[2]]}"
        if f"{other}.weight" in names and f"{other}.input_scale" not in names:
            return other, suffix
    return module, suffix


def _take_modules(rest: dict[str, Stored], config: Setting) -> Iterator[tuple[str, Module]]:
    """Each quantized layer, after the name of one of its tensors. Their tensors leave `rest`."""
    kinds = model_types(config)
    stacks = find_stacks(rest, kinds)
    for stack, tensors in stacks.items():
        names = [rest.pop(tensor.name).name for tensor in tensors.values()]
        yield from ((names[0], module) for module in experts_of(stack, stacks, kinds))
    families: dict[str, dict[str, Stored]] = defaultdict(dict)
    for name, tensor in rest.items():
        module, suffix = _place(name, rest)
        # A scale for each output may well be a factor of the layer.
        if not _KV_CACHE.fullmatch(suffix) or (suffix.startswith("output") and tensor.size > 1):
            families[module][suffix] = tensor
    for name, tensors in families.items():
        if evidence := [suffix for suffix, tensor in tensors.items() if _is_quantized(suffix, tensor)]:
            for tensor in tensors.values():
                del rest[tensor.name]
            yield tensors[evidence[0]].name, Module(name, {evidence[0]: tensors[evidence[0]]} | tensors)


def _check_whole(source: str, layers: Mapping[str, LayerReader], elsewhere: Mapping[str, str]) -> None:
    """A shard may end within a layer, which would load without its bias, its g_idx or its input scale."""
    stacks = tuple({layer.info.expert.stack for layer in layers.values() if layer.info.expert})
    for name, file in elsewhere.items():
        module, _, suffix = name.rpartition(".")
        if (module in layers and not _KV_CACHE.fullmatch(suffix)) or name.startswith(stacks):
            raise CheckpointError(f"{source}: {name} is missing, since it is in {file}; pass the model's folder")


def _read_layer(module: Module, method: Method | None, folder: Folder, config: Setting) -> LayerReader:
    if module.expert and is_mxfp4(module.tensors):
        return read_mxfp4(module)
    if method is not None:
        return method(module)
    first = next(iter(module.tensors.values()))
    name = "params.json" if ".qscale_" in "".join(each.name for each in module.tensors.values()) else "config.json"
    lack = f"{config.file} has no quantization_config" if named(folder, name) else f"{folder.label} has no {name}"
    raise first.fault(
        f"is {first.dtype} and belongs to a quantized layer, but {lack} to say how; put the model's own {name}, and "
        "its side file if it has one, beside the weights"
    )


def read_checkpoint(source: str, folder: Folder, entry: str | None = None) -> Checkpoint:
    """`entry` is the file or the index that the user named, if any."""
    try:
        stored = find_tensors(folder, entry)
    except CheckpointError:
        find_method(folder, read_config(folder))  # converting another format's pickles would not help
        raise
    refuse_other_formats(stored)
    config = config_of(folder, stored)
    label, method = find_method(folder, config) or (None, None)
    rest = dict(stored)
    places = {name: place for place, name in enumerate(rest)}
    modules = [module for _, module in sorted(_take_modules(rest, config), key=lambda found: places[found[0]])]
    layers: dict[str, LayerReader] = {}
    odd: dict[str, CheckpointError] = {}
    for module in modules:
        if module.name in layers:
            raise module.fault("is stored both alone and in a stack of experts; remove one of them")
        try:
            layers[module.name] = _read_layer(module, method, folder, config)
        except CheckpointError as error:
            if not is_odd(module, stored):
                raise
            odd[module.name] = error
    unreadable = sort_rest(rest, layers, odd, stored)
    _check_whole(source, layers, in_other_shards(folder, entry))
    # A dense draft model keeps the settings of the model that it drafts for, as one of its parts.
    if label and method and method.expects_layers and is_language_models(label) and not (layers or unreadable):
        raise label.fault(f", but no tensor of {source} is quantized; if the model is dense, remove those settings")
    checkpoint = Checkpoint(source, layers, rest, config.value, unreadable)
    checkpoint._stored = stored
    return checkpoint
