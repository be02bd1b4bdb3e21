"""What one call of `generate` asks for, if a graph can give all of it."""

from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers import cache_utils

from bitmill.hf.generation.choice import check_processors
from bitmill.hf.generation.survey import require, windows
from bitmill.info import find_gpu
from bitmill.torch.products import is_watched

_CACHE_NAMES = ("cache", "past_key_values")  # transformers has renamed it
_ARGUMENTS = {*_CACHE_NAMES, "attention_mask", "position_ids", "use_cache", "logits_to_keep", "streamer", "synced_gpus"}
_CACHE_LAYERS = (cache_utils.DynamicLayer, cache_utils.DynamicSlidingWindowLayer)
# Without clusters one block reads all of a head's cache, which in the end costs more than the host's loop.
_MOST_TOKENS_WITHOUT_CLUSTERS = 16384


@dataclass(frozen=True)
class Request:
    prompts: Tensor
    starts: Tensor  # each prompt's padding on the left
    cache: Any  # transformers' own, which the prefill fills
    max_length: int
    stop_tokens: frozenset[int]
    pad_token: int
    processors: list[Any]
    samples: bool


def read_request(
    model: Any, prompts: Tensor, processors: Any, criteria: Any, config: Any, options: dict[str, Any]
) -> Request:
    """From the arguments of transformers' loop. Raises `UnsupportedError`."""
    require(not config.return_dict_in_generate, "return_dict_in_generate is set")
    require(not (config.is_assistant or options.get("synced_gpus")), "the model runs in step with another")
    require(not is_watched(prompts), "the call is traced")
    for name, value in options.items():
        require(name in _ARGUMENTS or value is None, f"{name} is given")
    max_length, stop_tokens = _read_criteria(criteria)
    require(max_length > prompts.shape[1] + 1, "there is no step after the prompt")
    if model.device.type == "cuda" and max_length > _MOST_TOKENS_WITHOUT_CLUSTERS:
        gpu = find_gpu(model.device)
        require(gpu and gpu.has_clusters, f"a GPU without clusters takes up to {_MOST_TOKENS_WITHOUT_CLUSTERS} tokens")
    if model.device.type == "cuda" and (beyond := _bytes_beyond_windows(model, len(prompts), max_length)):
        free = torch.cuda.mem_get_info(model.device)[0] + torch.cuda.memory_reserved(model.device)
        require(2 * beyond <= free - torch.cuda.memory_allocated(model.device), "the tokens beyond windows may not fit")
    pad = config._pad_token_tensor
    require(not stop_tokens or (pad is not None and pad.numel() == 1), "there is no token to pad with")
    starts, cache = _read_starts(prompts, options), _read_cache(model, config, options)
    check_processors(processors, starts)
    pad_token = int(pad) if stop_tokens else 0
    return Request(prompts, starts, cache, max_length, stop_tokens, pad_token, list(processors), bool(config.do_sample))


def _bytes_beyond_windows(model: Any, batch: int, max_length: int) -> int:
    """What our caches keep and transformers' drop."""
    tokens = sum(max(max_length - window, 0) for window in windows(model) if window)
    token_bytes = 2 * model.config.num_key_value_heads * model.model.layers[0].self_attn.head_dim * model.dtype.itemsize
    return int(batch * tokens * token_bytes)


def _read_criteria(criteria: Any) -> tuple[int, frozenset[int]]:
    lengths, tokens = [], []
    for each in criteria:
        if type(each) is transformers.MaxLengthCriteria:
            lengths.append(each.max_length)
        else:
            require(type(each) is transformers.EosTokenCriteria, f"the call has a {type(each).__name__}")
            tokens += each.eos_token_id.flatten().tolist()
    require(lengths, "the call has no greatest length")
    return min(lengths), frozenset(tokens)


def _read_cache(model: Any, config: Any, options: dict[str, Any]) -> Any:
    cache: Any = next((options[name] for name in _CACHE_NAMES if name in options), None)
    is_usual = type(cache) is transformers.DynamicCache and config.cache_implementation in (None, "dynamic")
    require(is_usual and options.get("use_cache"), "the cache is not the default one")
    require(not getattr(cache, "_is_user_defined", False), "a cache is given")
    kept = [getattr(layer, "sliding_window", None) for layer in cache.layers]
    is_usual = all(type(layer) in _CACHE_LAYERS for layer in cache.layers)
    require(is_usual and kept == windows(model), "the cache and the masks have different windows")
    return cache


def _read_starts(prompts: Tensor, options: dict[str, Any]) -> Tensor:
    mask, positions, length = options.get("attention_mask"), options.get("position_ids"), prompts.shape[1]
    require(prompts.numel(), "the prompt is empty")
    starts = torch.zeros(len(prompts), dtype=torch.int64, device="cpu")
    if mask is not None:
        require(mask.shape == prompts.shape, "attention_mask is not of the prompts' shape")
        mask = mask.cpu()
        starts = (mask == 0).sum(1)
        is_left = (mask == (torch.arange(length, device="cpu") >= starts[:, None])).all() and mask[:, -1].all()
        require(is_left, "the padding is not all on the left")
    follows = positions is not None and positions.ndim == 2 and (positions[:, -1].cpu() == length - 1 - starts).all()
    require(follows, "position_ids do not count the prompts' tokens")
    return starts
