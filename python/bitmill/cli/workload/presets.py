"""The shapes of common models, for timing with no download."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bitmill.checkpoints.config import Setting
from bitmill.cli.workload.configuration import block_of
from bitmill.cli.workload.families import FAMILIES, Sizes
from bitmill.cli.workload.model import Model, by_module
from bitmill.cli.workload.selection import Selection, select


@dataclass(frozen=True)
class Preset:
    """The config.json of a decoder block, and the size of the model around it."""

    model_type: str
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int = 128
    others: Mapping[str, int] = field(default_factory=dict)  # the keys of experts and of latent attention
    layers: int = 1  # of the whole model
    vocabulary: int = 256

    def model(self, name: str) -> Model:
        family, top_k = self.model_type, self.others.get("num_experts_per_tok")
        sizes = Sizes(Setting(name, "", {**vars(self), **self.others}), FAMILIES[family].defaults)
        modules = by_module(block_of(FAMILIES[family], sizes, 0))
        return Model(name, "random", modules, sizes.heads, top_k, family, short_names=True, keeps_formats=True)

    def shapes(self) -> dict[str, tuple[int, int]]:
        """(N, K) of the block's products, with layers that share an input joined, as serving engines run them."""
        return {layer.name: (layer.n, layer.k) for layer in select(self.model("a block"), Selection()).layers}


def _experts(count: int, top_k: int, inner: int) -> dict[str, int]:
    return {"num_experts": count, "num_experts_per_tok": top_k, "moe_intermediate_size": inner}


_LATENT = {"q_lora_rank": 1536, "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128}
_DEEPSEEK_V3 = _experts(256, 8, 2048) | _LATENT | {"n_shared_experts": 1, "first_k_dense_replace": 0}

DEFAULT_PRESET = "llama-3.1-8b"

PRESETS = {
    "llama-3.1-8b": Preset("llama", 4096, 14336, 32, 8, layers=32, vocabulary=128256),
    "llama-3.1-70b": Preset("llama", 8192, 28672, 64, 8, layers=80, vocabulary=128256),
    "llama-3.2-1b": Preset("llama", 2048, 8192, 32, 8, head_dim=64, layers=16, vocabulary=128256),
    "llama-3.2-3b": Preset("llama", 3072, 8192, 24, 8, layers=28, vocabulary=128256),
    "qwen2.5-7b": Preset("qwen2", 3584, 18944, 28, 4, layers=28, vocabulary=152064),
    "qwen3-8b": Preset("qwen3", 4096, 12288, 32, 8, layers=36, vocabulary=151936),
    "qwen3-14b": Preset("qwen3", 5120, 17408, 40, 8, layers=40, vocabulary=151936),
    "qwen3-32b": Preset("qwen3", 5120, 25600, 64, 8, layers=64, vocabulary=151936),
    "gemma-3-27b": Preset("gemma3_text", 5376, 21504, 32, 16, layers=62, vocabulary=262208),
    "qwen3-30b-a3b": Preset("qwen3_moe", 2048, 6144, 32, 4, others=_experts(128, 8, 768), layers=48, vocabulary=151936),
    "gpt-oss-20b": Preset(
        "gpt_oss", 2880, 2880, 64, 8, head_dim=64, others=_experts(32, 4, 2880), layers=24, vocabulary=201088
    ),
    "deepseek-v3": Preset("deepseek_v3", 7168, 18432, 128, 128, others=_DEEPSEEK_V3, layers=61, vocabulary=129280),
}
