"""The shapes of common models, for timing with no download."""

from dataclasses import dataclass

from bitmill.checkpoints.config import Setting
from bitmill.cli.workload.configuration import block_of
from bitmill.cli.workload.families import FAMILIES, Sizes
from bitmill.cli.workload.model import Model, by_module
from bitmill.cli.workload.selection import Selection, select


@dataclass(frozen=True)
class Preset:
    """The config.json of a decoder block with grouped-query attention and a gated MLP."""

    model_type: str
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int = 128

    def model(self, name: str) -> Model:
        sizes, family = Sizes(Setting(name, "", vars(self)), {}), self.model_type
        modules = by_module(block_of(FAMILIES[family], sizes, 0))
        return Model(name, "random", modules, sizes.heads, family=family, short_names=True, keeps_formats=True)

    def shapes(self) -> dict[str, tuple[int, int]]:
        """(N, K) of the block's four products, with layers that share an input joined, as serving engines run them."""
        return {layer.name: (layer.n, layer.k) for layer in select(self.model("a block"), Selection()).layers}


DEFAULT_PRESET = "llama-3.1-8b"

PRESETS = {
    "llama-3.1-8b": Preset("llama", 4096, 14336, 32, 8),
    "llama-3.1-70b": Preset("llama", 8192, 28672, 64, 8),
    "llama-3.2-1b": Preset("llama", 2048, 8192, 32, 8, head_dim=64),
    "llama-3.2-3b": Preset("llama", 3072, 8192, 24, 8),
    "qwen2.5-7b": Preset("qwen2", 3584, 18944, 28, 4),
    "qwen3-8b": Preset("qwen3", 4096, 12288, 32, 8),
    "qwen3-14b": Preset("qwen3", 5120, 17408, 40, 8),
    "qwen3-32b": Preset("qwen3", 5120, 25600, 64, 8),
    "gemma-3-27b": Preset("gemma3_text", 5376, 21504, 32, 16),
}
