"""The answers that both engines ask of a quantization config, for a checkpoint that is not quantized."""

import torch
from torch.nn import Module


class DenseCheckpoint:
    def _settings_of(self, layer: Module, prefix: str) -> None:
        return None

    def get_name(self) -> str:
        return "bitmill"

    def get_supported_act_dtypes(self) -> list[torch.dtype]:
        return [torch.float16, torch.bfloat16, torch.float32]

    @classmethod
    def get_min_capability(cls) -> int:
        return 0

    @staticmethod
    def get_config_filenames() -> list[str]:
        return []
