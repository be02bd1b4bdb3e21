"""Stored tensors that the model has no place for. Each is of a kind that is known to be harmless, or is an error."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import transformers

from bitmill.checkpoints import CheckpointError
from bitmill.hf.config import instantiate, is_model, mistrals_format, read_config
from bitmill.hf.report import listed
from bitmill.hf.sources import Source, Sources

_KV_CACHE = re.compile(
    r"(?i)(attn|attention|mixer)\w*\.(.+\.)?(([qkv]|kv|prob|output)_(scale|zero_point)|[kv]_proj\.[kv]_bias)$"
)
_INPUT_SCALE = re.compile(r"(.+)[._]input_((global_)?scale|zero_point)")
# Older releases of transformers stored these, and today's compute them. The last is Transformer Engine's bookkeeping.
_COMPUTED = re.compile(
    r"(^|\.)(inv_freq|position_ids|(cos|sin)_cached|(attn|attention)\.(masked_bias|causal_mask)|_extra_state)$"
)
# AutoRound stores the rotations that it multiplied into the weights. Settings that rotate at run time are refused.
_SPENT_ROTATIONS = ("spinquant_R1", "spinquant_R2_head")
_DRAFT = re.compile(r"(^|\.)(mtp(_\w+)?|medusa_head)\.")
_DRAFT_COUNTS = ("num_nextn_predict_layers", "num_mtp_layers", "num_mtp_modules", "mtp_num_hidden_layers")
# These feed on a model's result, or make inputs other than text for it. transformers may have no class with them.
_HEAD_OR_TOWER = re.compile(
    r"(model\.)?(v_head|value_head|score|visual|(vision|audio)_(tower|model|encoder)|(multi_modal|mm)_projector)\."
)


def leave_out(
    sources: Sources, skeleton: Any, taken: set[str], overrides: dict[str, Any]
) -> tuple[set[str], list[str]]:
    """The names of the tensors that the model is right without, and the report's notes on them."""
    checkpoint = sources.checkpoint
    names = [entry.name for entry in sources.entries if entry.sources[0].name not in taken]
    biases = {f"{name}.bias": Source(name, True) for name, info in checkpoint.layers.items() if info.has_bias}
    biases = {name: each for name, each in biases.items() if not checkpoint.layers[each.name].expert}
    names += [name for name, source in biases.items() if source.name not in taken]
    strays = [name for name in names if not sources.has_place(name)] + list(checkpoint.unreadable)

    # In a checkpoint that no quantizer wrote, tensors of these names would be another model's parameters.
    is_quantized = bool(checkpoint or checkpoint.config.get("quantization_config"))
    cache = {name for name in strays if is_quantized and _KV_CACHE.search(name)}
    idle = cache | {name for name in strays if is_quantized and _scales_inputs(sources, name)}
    buffers = dict(skeleton.named_buffers()).keys() - sources.keys.keys()
    rest = [name for name in strays if name not in idle and not _is_idle(sources, name, buffers, biases)]
    notes = ["The checkpoint has scales for a quantized KV cache, and the cache stays unrounded"] if cache else []
    if rest:
        _refuse(sources, skeleton, _unexplained(sources, skeleton, rest, overrides))
        notes.append(f"Left out, as {type(skeleton).__name__} does not use them: {listed(rest)}")
    return set(strays), notes


def _scales_inputs(sources: Sources, name: str) -> bool:
    """Whether it is for rounding x before a dense matrix or stack, which is more exact without."""
    match, stored = _INPUT_SCALE.fullmatch(name), sources.checkpoint.tensors.info
    names = (match[1], f"{match[1]}.weight") if match else ()
    # A tied head's weight is the model's alone.
    weights = (stored.get(each, sources.keys.get(sources.route(each).key)) for each in names)
    return any(each is not None and len(each.shape) > 1 for each in weights)


def _is_idle(sources: Sources, name: str, buffers: set[str], biases: dict[str, Source]) -> bool:
    """Whether no model would use a tensor's values."""
    checkpoint = sources.checkpoint
    if name in checkpoint.unreadable:
        return False
    if _COMPUTED.search(name) or sources.route(name).key in buffers:
        return True
    if name in _SPENT_ROTATIONS:
        return bool((checkpoint.config.get("quantization_config") or {}).get("spinquant_config"))
    if not name.endswith(".bias") or not (name in biases or name in checkpoint.tensors):
        return False
    if name not in biases and len(sources.shape(Source(name))) == 4:  # GPT-2's descendants call the causal mask so
        return True
    values = sources.bias(biases.get(name, Source(name)))  # some GPTQ writers give every layer one, of zeros
    return values is None or not values.any()


def _unexplained(sources: Sources, skeleton: Any, names: list[str], overrides: dict[str, Any]) -> list[str]:
    """All but draft layers, and parts that the model's class or the user's own settings leave out."""
    checkpoint = sources.checkpoint
    patterns = [_DRAFT.pattern, *_draft_layers(checkpoint.config), *(skeleton._keys_to_ignore_on_load_unexpected or ())]
    needed = {name for name in checkpoint.unreadable if sources.has_place(name)}
    names = [
        name
        for name in names
        if name in needed or not (_is_named(sources, name, patterns) or _is_absent_part(skeleton, name))
    ]
    for relative in _relatives(sources, skeleton, overrides) if names else ():
        others = Sources(checkpoint, relative)
        placed = {entry.name for entry in others.entries if entry.route.key in others.keys}
        placed |= {name for name in names if others.has_place(name)}
        placed |= {name for name in names if f"{name}.weight" in placed}  # a quantized stack
        if type(relative).__name__ in (checkpoint.config.get("architectures") or ()):
            ignored = relative._keys_to_ignore_on_load_unexpected or ()
            placed |= {name for name in names if _is_named(others, name, ignored)}
        if not (names := [name for name in names if name in needed or name not in placed]):
            break
    return names


def _is_named(sources: Sources, name: str, patterns: Iterable[str]) -> bool:
    return any(re.search(pattern, each) for pattern in patterns for each in (name, sources.route(name).key))


def _is_absent_part(skeleton: Any, name: str) -> bool:
    match = _HEAD_OR_TOWER.match(name)
    return match is not None and not any(hasattr(each, match[2]) for each in (skeleton, skeleton.base_model))


def _draft_layers(config: dict[str, Any]) -> Iterator[str]:
    """Patterns for the layers that predict further tokens, which DeepSeek and others number after the last block."""
    for section in (config, config.get("text_config")):
        if isinstance(section, dict) and isinstance(first := section.get("num_hidden_layers"), int):
            count = next((section[key] for key in _DRAFT_COUNTS if isinstance(section.get(key), int)), 0)
            yield from (
                rf"(^|(^|\.)model\.|language_model\.)layers\.{first + index}\." for index in range(min(count, 99))
            )


def _relatives(sources: Sources, skeleton: Any, overrides: dict[str, Any]) -> Iterator[Any]:
    """The models of the same family that the stored configuration makes. They differ in their heads and towers."""
    config = read_config(sources.checkpoint, {})
    homes = {each.__module__ for each in type(skeleton).__mro__ if each.__module__.startswith("transformers.models.")}
    family = [each for home in sorted(homes) for each in vars(sys.modules[home]).values() if is_model(each)]
    family = [each for each in family if each.config_class is type(config) and each is not transformers.PreTrainedModel]
    for model_class in sorted(family, key=lambda each: each.__name__ not in (config.architectures or ())):
        if model_class is type(skeleton) and not overrides:
            continue
        try:
            yield instantiate(model_class, config)
        except Exception:  # not every class takes every configuration, and each fails in its own way
            continue


def _refuse(sources: Sources, skeleton: Any, names: list[str]) -> None:
    checkpoint = sources.checkpoint
    if problem := next(filter(None, map(checkpoint.unreadable.get, names)), None):
        raise CheckpointError(problem)
    if any(".attention.wq." in name for name in names) and checkpoint.file("params.json"):  # with a config.json too
        raise mistrals_format(checkpoint)
    if names:
        raise no_place(checkpoint.source, skeleton, names)


def no_place(source: str, model: Any, names: list[str]) -> CheckpointError:
    return CheckpointError(
        f"{source} holds {listed(names)}, for which {type(model).__name__} has no place, and it may be wrong without "
        "them; check that config.json and model_class belong to these weights"
    )
