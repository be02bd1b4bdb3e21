"""What any config.json tells, under the names that the families use for it."""

from collections.abc import Mapping
from typing import Any

from bitmill.cli.workload.model import Heads

_LANGUAGE_MODELS = ("thinker_config", "text_config", "llm_config", "language_config")  # in the order of their nesting
_TOWERS = ("vision_config", "audio_config", "vision_encoder")
_TOP_K = (
    "num_experts_per_tok",
    "num_experts_per_token",
    "experts_per_token",
    "top_k_experts",
    "num_selected_experts",
    "moe_topk",
    "moe_top_k",
    "moe_k",
)

Config = Mapping[str, Any]


def language_path(config: Config) -> list[str]:
    """The keys that lead to the language model's settings."""
    path = []
    for key in _LANGUAGE_MODELS:
        if isinstance(config.get(key), dict):
            config = config[key]
            path.append(key)
    return path


def language_model(config: Config) -> Config:
    """Its settings, over those of the model around it."""
    merged, inner = dict(config), config
    for key in language_path(config):
        inner = inner[key]
        merged |= inner
    return merged


def size(config: Config, *keys: str) -> int | None:
    """The first of them that is a positive whole number."""
    return next((value for key in keys if type(value := config.get(key)) is int and value > 0), None)


def towers(config: Config) -> list[str]:
    """The keys of the encoders for images or sound."""
    return [key for key in _TOWERS if isinstance(config.get(key), dict)]


def heads(config: Config) -> Heads | None:
    query = size(config, "num_attention_heads", "n_head", "n_heads", "num_heads")
    shares_one = config.get("multi_query") and not config.get("new_decoder_architecture")
    key_value = 1 if shares_one else size(config, "num_key_value_heads", "num_kv_heads", "n_kv_heads")
    return Heads(query, key_value or query) if query else None


def top_k(config: Config) -> int | None:
    homes = [config, *(config[key] for key in ("ffn_config", "moe") if isinstance(config.get(key), dict))]
    if isinstance(of_blocks := config.get("moe_topk"), list) and of_blocks:  # Hunyuan lists it for each block
        homes.append({"moe_topk": of_blocks[-1]})
    return next(filter(None, (size(home, *_TOP_K) for home in homes)), None)


def generates(config: Config) -> bool:
    """Whether the model ends in an output layer over its vocabulary."""
    classes = config.get("architectures")
    endings = "ForCausalLM", "LMHeadModel", "ForConditionalGeneration"
    return not (isinstance(classes, list) and classes) or any(str(name).endswith(endings) for name in classes)
