"""The shapes of common models, for timing with no download."""

from dataclasses import dataclass

from bitmill.checkpoints.config import Setting
from bitmill.cli.workload.configuration import block_of
from bitmill.cli.workload.families import FAMILIES, Sizes
from bitmill.cli.workload.model import Model, by_module
from bitmill.cli.workload.selection import Selection, select


@dataclass(frozen=True)
class Preset:
    """A decoder block with grouped-query attention and a gated MLP."""

    hidden: int
    intermediate: int
    heads: int
    kv_heads: int
    head_size: int = 128
    family: str = "llama"

    def model(self, name: str) -> Model:
        config = {
            "hidden_size": self.hidden,
            "intermediate_size": self.intermediate,
            "num_attention_heads": self.heads,
            "num_key_value_heads": self.kv_heads,
            "head_dim": self.head_size,
        }
        sizes = Sizes(Setting(name, "", config), {})
        modules = by_module(block_of(FAMILIES[self.family], sizes, 0))
        return Model(name, "random", modules, sizes.heads, family=self.family, short_names=True, keeps_formats=True)

    def shapes(self) -> dict[str, tuple[int, int]]:
        """(N, K) of the block's four products, with layers that share an input joined, as serving engines run them."""
        return {layer.name: (layer.n, layer.k) for layer in select(self.model("a block"), Selection()).layers}


DEFAULT_PRESET = "llama-3.1-8b"

PRESETS = {
    "llama-3.1-8b": Preset(hidden=4096, intermediate=14336, heads=32, kv_heads=8),
    "llama-3.1-70b": Preset(hidden=8192, intermediate=28672, heads=64, kv_heads=8),
    "llama-3.2-1b": Preset(hidden=2048, intermediate=8192, heads=32, kv_heads=8, head_size=64),
    "llama-3.2-3b": Preset(hidden=3072, intermediate=8192, heads=24, kv_heads=8),
    "qwen2.5-7b": Preset(hidden=3584, intermediate=18944, heads=28, kv_heads=4, family="qwen2"),
    "qwen3-8b": Preset(hidden=4096, intermediate=12288, heads=32, kv_heads=8, family="qwen3"),
    "qwen3-14b": Preset(hidden=5120, intermediate=17408, heads=40, kv_heads=8, family="qwen3"),
    "qwen3-32b": Preset(hidden=5120, intermediate=25600, heads=64, kv_heads=8, family="qwen3"),
    "gemma-3-27b": Preset(hidden=5376, intermediate=21504, heads=32, kv_heads=16, family="gemma3_text"),
}
