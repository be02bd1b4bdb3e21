"""The linear layers of a decoder block, from the sizes in a config.json, for each family that is known.

The names are those of the families' own checkpoints, since quantization settings speak of those.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bitmill.checkpoints.config import Setting
from bitmill.cli.workload.model import ROUTER, Heads, Matrix

_LARGEST = 1 << 24  # the library's limit on K


@dataclass(frozen=True)
class Sizes:
    """The language model's settings. A key that is absent takes the family's default, as it does in transformers."""

    config: Setting
    defaults: Mapping[str, Any]  # None where the size then follows from others
    ignored: tuple[str, ...] = ()  # keys that the family's code never reads

    def optional(self, *keys: str, least: int = 1, most: int = _LARGEST) -> int | None:
        """The keys are spellings of one setting."""
        if (key := next((key for key in keys if key in self.config.value and key not in self.ignored), None)) is None:
            if keys[0] not in self.defaults:
                raise self.missing(keys[0])
            default: int | None = self.defaults[keys[0]]
            return default
        if not (setting := self.config[key]):
            return None
        if not least <= setting.integer() <= most:
            raise setting.fault(f"; it must be from {least} to {most}")
        return setting.integer()

    def __call__(self, *keys: str, least: int = 1, most: int = _LARGEST) -> int:
        if (value := self.optional(*keys, least=least, most=most)) is None:
            raise self.missing(keys[0])
        return value

    def missing(self, key: str) -> Exception:
        return self.config[key].fault(", and the shapes depend on it; add it, or pass the model with its weights")

    def listed(self, key: str) -> list[Any] | None:
        return [each.value for each in self.config[key].items()] if self.config[key] else None

    def kind_of_block(self, key: str, index: int) -> Any:
        """From a list with an entry for each block, or None if there is no list."""
        if (kinds := self.listed(key)) is not None and len(kinds) <= index:
            raise self.config[key].fault("; it must have an entry for each block")
        return None if kinds is None else kinds[index]

    @property
    def hidden(self) -> int:
        return self("hidden_size", "n_embd")

    @property
    def heads(self) -> Heads:
        query = self("num_attention_heads", "n_head")
        if "multi_query" in self.defaults and self.config["multi_query"].flag(self.defaults["multi_query"]):
            return Heads(query, 1)
        return Heads(query, self.optional("num_key_value_heads") or query)

    @property
    def attention_widths(self) -> tuple[int, int]:
        """Of the queries, and of the keys or the values."""
        heads = self.heads
        width = self.optional("head_dim") or self.hidden // heads.query
        return heads.query * width, heads.key_value * width

    @property
    def intermediate(self) -> int:
        return self.optional("intermediate_size", "n_inner") or 4 * self.hidden


Layers = Iterator[Matrix]
Half = Callable[[Sizes, int], Layers]  # takes the block's index


def _attention(sizes: Sizes, _: int, module: str = "self_attn", output: str = "o_proj", gates: bool = False) -> Layers:
    """With `gates`, q_proj also gives a gate for each output."""
    query, key = sizes.attention_widths
    for name, n in (("q_proj", query * (1 + gates)), ("k_proj", key), ("v_proj", key)):
        yield Matrix(f"{module}.{name}", n, sizes.hidden)
    yield Matrix(f"{module}.{output}", sizes.hidden, query)


def _joined_attention(module: str, qkv: str, output: str, sizes: Sizes, _: int) -> Layers:
    query, key = sizes.attention_widths
    yield Matrix(f"{module}.{qkv}", query + 2 * key, sizes.hidden)
    yield Matrix(f"{module}.{output}", sizes.hidden, query)


def _latent_attention(sizes: Sizes, _: int) -> Layers:
    hidden, heads, latent = sizes.hidden, sizes("num_attention_heads"), sizes("kv_lora_rank")
    plain, rotary, value = sizes("qk_nope_head_dim"), sizes("qk_rope_head_dim"), sizes("v_head_dim")
    if rank := sizes.optional("q_lora_rank"):
        yield Matrix("self_attn.q_a_proj", rank, hidden)
        yield Matrix("self_attn.q_b_proj", heads * (plain + rotary), rank)
    else:
        yield Matrix("self_attn.q_proj", heads * (plain + rotary), hidden)
    yield Matrix("self_attn.kv_a_proj_with_mqa", latent + rotary, hidden)
    yield Matrix("self_attn.kv_b_proj", heads * (plain + value), latent)
    yield Matrix("self_attn.o_proj", hidden, heads * value)


def _indexed_attention(sizes: Sizes, index: int) -> Layers:
    yield from _latent_attention(sizes, index)
    heads, width = sizes("index_n_heads"), sizes("index_head_dim")
    yield Matrix("self_attn.indexer.wq_b", heads * width, sizes("q_lora_rank"))
    yield Matrix("self_attn.indexer.wk", width, sizes.hidden)
    yield Matrix("self_attn.indexer.weights_proj", heads, sizes.hidden, role=ROUTER)


def _hybrid_attention(sizes: Sizes, index: int, joined: bool) -> Layers:
    """Qwen's gated delta rule, with full attention in every few blocks."""
    kind = sizes.kind_of_block("layer_types", index)
    if kind == "full_attention" or (kind is None and (index + 1) % sizes("full_attention_interval") == 0):
        yield from _attention(sizes, index, gates=True)
        return
    heads, keys = sizes("linear_num_value_heads"), sizes("linear_num_key_heads") * sizes("linear_key_head_dim")
    values = heads * sizes("linear_value_head_dim")
    apart = {"qkv": 2 * keys + values, "z": values, "b": heads, "a": heads}
    for name, n in ({"qkvz": 2 * keys + 2 * values, "ba": 2 * heads} if joined else apart).items():
        yield Matrix(f"linear_attn.in_proj_{name}", n, sizes.hidden)
    yield Matrix("linear_attn.out_proj", sizes.hidden, values)


_GATED = ("gate_proj", "up_proj", "down_proj")
_JOINED = ("gate_up_proj", "down_proj")


def _gated(module: str, hidden: int, width: int, names: tuple[str, ...] = _GATED, experts: int = 0) -> Layers:
    """With two names, the gate and up are stored as one."""
    *inputs, down = names
    for name in inputs:
        yield Matrix(f"{module}.{name}", 2 * width // len(inputs), hidden, experts or 1, experts)
    yield Matrix(f"{module}.{down}", hidden, width, experts or 1, experts)


def _mlp(sizes: Sizes, _: int, names: tuple[str, ...] = _GATED) -> Layers:
    return _gated("mlp", sizes.hidden, sizes("intermediate_size"), names)


def _plain_mlp(up: str, down: str, sizes: Sizes, _: int) -> Layers:
    yield Matrix(f"mlp.{up}", sizes.intermediate, sizes.hidden)
    yield Matrix(f"mlp.{down}", sizes.hidden, sizes.intermediate)


def _experts(
    sizes: Sizes,
    _: int,
    module: str = "mlp",
    router: str = "gate",
    names: tuple[str, ...] = _GATED,
    width: str = "intermediate_size",
) -> Layers:
    count = sizes("num_experts", "num_local_experts", "n_routed_experts")
    yield Matrix(f"{module}.{router}", count, sizes.hidden, role=ROUTER)
    yield from _gated(f"{module}.experts.0", sizes.hidden, sizes(width), names, count)


def _qwen_experts(sizes: Sizes, index: int, shares: bool) -> Layers:
    if index in (sizes.listed("mlp_only_layers") or ()) or (index + 1) % sizes("decoder_sparse_step"):
        yield from _mlp(sizes, index)
        return
    yield from _experts(sizes, index, width="moe_intermediate_size")
    if shares:
        yield from _gated("mlp.shared_expert", sizes.hidden, sizes("shared_expert_intermediate_size"))
        yield Matrix("mlp.shared_expert_gate", 1, sizes.hidden, role=ROUTER)


def _deepseek_experts(sizes: Sizes, index: int) -> Layers:
    kind = sizes.kind_of_block("mlp_layer_types", index)
    if kind == "dense" or (kind is None and index < sizes("first_k_dense_replace", least=0)):
        yield from _mlp(sizes, index)
        return
    yield from _experts(sizes, index, width="moe_intermediate_size")
    if shared := sizes.optional("n_shared_experts", least=0):
        yield from _gated("mlp.shared_experts", sizes.hidden, shared * sizes("moe_intermediate_size"))


def _llama4_experts(sizes: Sizes, index: int) -> Layers:
    listed = sizes.listed("moe_layers")
    if (index + 1) % sizes("interleave_moe_layer_step") if listed is None else index not in listed:
        yield from _gated("feed_forward", sizes.hidden, sizes("intermediate_size_mlp"))
        return
    yield from _experts(sizes, index, "feed_forward", "router", _JOINED)
    yield from _gated("feed_forward.shared_expert", sizes.hidden, sizes("intermediate_size"))


@dataclass(frozen=True)
class Family:
    attention: Half = _attention
    feed_forward: Half = _mlp
    defaults: Mapping[str, Any] = field(default_factory=dict)
    blocks: str = "model.layers"
    head: str = "lm_head"
    ignored: tuple[str, ...] = ()

    def given(self, **defaults: Any) -> "Family":
        return replace(self, defaults={**self.defaults, **defaults})


# A default is listed only where published files rely on it. Any other key that is absent is an error.
_EXPLICIT = Family()
_USUAL = _EXPLICIT.given(head_dim=None)
_EVEN_HEADS = replace(_USUAL, ignored=("head_dim",))
_OLD = _USUAL.given(num_key_value_heads=None)
_LLAMA_7B = {"vocab_size": 32000, "hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32}
_GEMMA3_4B = {"vocab_size": 262208, "num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256}
_HEAD_SIZES = ("head_dim", "num_key_value_heads")
_GPT2 = replace(
    _OLD.given(intermediate_size=None),
    attention=partial(_joined_attention, "attn", "c_attn", "c_proj"),
    feed_forward=partial(_plain_mlp, "c_fc", "c_proj"),
    blocks="transformer.h",
    ignored=(*_HEAD_SIZES, "intermediate_size"),
)
_GLM = Family(feed_forward=partial(_mlp, names=_JOINED))
_MIXTRAL = replace(_USUAL, feed_forward=partial(_experts, module="block_sparse_moe", names=("w1", "w3", "w2")))
_QWEN3_MOE = replace(_USUAL.given(decoder_sparse_step=1), feed_forward=partial(_qwen_experts, shares=False))
_QWEN2_MOE = replace(_QWEN3_MOE, feed_forward=partial(_qwen_experts, shares=True))
_QWEN3_5 = Family(partial(_hybrid_attention, joined=False), _mlp, {"full_attention_interval": 4})
_QWEN3_5_MOE = replace(_QWEN3_5.given(decoder_sparse_step=1), feed_forward=_QWEN2_MOE.feed_forward)
_DEEPSEEK = Family(_latent_attention, _deepseek_experts, {"num_key_value_heads": None})

FAMILIES: dict[str, Family] = {
    **dict.fromkeys(("cohere", "cohere2", "granite", "olmo", "olmo2", "olmo3"), _OLD),
    **dict.fromkeys(("exaone4", "qwen2", "smollm3"), _USUAL),
    **dict.fromkeys(("qwen2_vl", "qwen2_vl_text", "qwen2_5_vl", "qwen2_5_vl_text", "stablelm"), _EVEN_HEADS),
    **dict.fromkeys(("ernie4_5", "gemma", "gemma2", "ministral", "ministral3", "qwen3", "qwen3_vl_text"), _EXPLICIT),
    "seed_oss": _EXPLICIT,
    "llama": _OLD.given(**_LLAMA_7B, intermediate_size=11008),
    "mistral": _USUAL.given(**_LLAMA_7B, intermediate_size=14336, num_key_value_heads=8),
    "gemma3_text": _EXPLICIT.given(**_GEMMA3_4B),
    "glm": _GLM,
    "glm4": _GLM,
    "phi": Family(partial(_attention, output="dense"), partial(_plain_mlp, "fc1", "fc2"), _OLD.defaults),
    "phi3": Family(partial(_joined_attention, "self_attn", "qkv_proj", "o_proj"), _GLM.feed_forward, _OLD.defaults),
    "starcoder2": replace(_USUAL, feed_forward=_GPT2.feed_forward),
    "gpt2": _GPT2,
    "gpt_bigcode": _GPT2.given(multi_query=True),
    "gptj": replace(
        _GPT2,
        attention=partial(_attention, module="attn", output="out_proj"),
        feed_forward=partial(_plain_mlp, "fc_in", "fc_out"),
    ),
    "gpt_neox": Family(
        partial(_joined_attention, "attention", "query_key_value", "dense"),
        partial(_plain_mlp, "dense_h_to_4h", "dense_4h_to_h"),
        _OLD.defaults,
        blocks="gpt_neox.layers",
        head="embed_out",
        ignored=_HEAD_SIZES,
    ),
    "mixtral": _MIXTRAL,
    "phimoe": _MIXTRAL,
    "minimax_m2": replace(_MIXTRAL, defaults={}),
    "olmoe": replace(_OLD, feed_forward=_experts),
    "granitemoe": replace(
        _OLD,
        feed_forward=partial(
            _experts, module="block_sparse_moe", router="router", names=("input_linear", "output_linear")
        ),
    ),
    "gpt_oss": Family(feed_forward=partial(_experts, router="router", names=_JOINED)),
    "llama4_text": Family(feed_forward=_llama4_experts).given(interleave_moe_layer_step=1),
    "qwen2_moe": _QWEN2_MOE,
    "qwen3_moe": _QWEN3_MOE,
    "qwen3_vl_moe_text": _QWEN3_MOE,
    "qwen3_next": replace(_QWEN3_5_MOE, attention=partial(_hybrid_attention, joined=True)),
    "qwen3_5_text": _QWEN3_5,
    "qwen3_5_moe_text": _QWEN3_5_MOE,
    "glm4_moe": replace(_USUAL, feed_forward=_deepseek_experts),
    **dict.fromkeys(("deepseek_v2", "deepseek_v3", "kimi_k2", "glm4_moe_lite"), _DEEPSEEK),
    "deepseek_v32": replace(_DEEPSEEK, attention=_indexed_attention),
}
