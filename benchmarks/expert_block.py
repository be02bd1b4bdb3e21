"""The models that experts.py times, a block of experts for each, and the result that it should give."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import rms_norm, silu

import bitmill

EPSILON = 1e-6
GPT_OSS_LIMIT = 7


@dataclass(frozen=True)
class Model:
    count: int
    top_k: int
    hidden: int
    inner: int
    # In this format it has gpt-oss's gate and biases, which vLLM lacks in some others.
    gpt_oss_format: str | None = None
    groups: int = 1  # with more, its router is DeepSeek-V3's


MODELS = {
    "qwen3-30b-a3b": Model(128, 8, 2048, 768),
    "gpt-oss-20b": Model(32, 4, 2880, 2880, "mxfp4"),
    "deepseek-v3-tp8": Model(256, 8, 7168, 256, groups=8),
    "mixtral-tp2": Model(8, 2, 4096, 7168),
    "qwen3-next": Model(512, 10, 2048, 512),
    "tiny": Model(6, 2, 256, 128, "mxfp4"),
}


def random_weight(n: int, k: int, format: str) -> bitmill.Weight:
    dense = 0.02 * torch.randn(n, k)
    dense[0, 0] = 0.15  # the largest, so that gate and up have one global scale in NVFP4, as vLLM needs
    return bitmill.quantize(dense, format)


class Block:
    """Its experts are copies of one, so that any routing has the result of that one."""

    def __init__(self, model: Model, format: str, device: str) -> None:
        self.model, self.format, self.is_gpt_oss = model, format, format == model.gpt_oss_format
        shapes = (model.inner, model.hidden), (model.inner, model.hidden), (model.hidden, model.inner)
        self.weights = gate, up, down = [random_weight(n, k, format) for n, k in shapes]
        self.biases = [(0.5 * self.is_gpt_oss * torch.randn(n)).bfloat16().to(device) for n, _ in shapes]
        both = bitmill.gated(gate, up).weight
        self.experts = bitmill.Experts.from_joined(
            [both] * model.count,
            [down] * model.count,
            "gpt_oss" if self.is_gpt_oss else "silu",
            interleaved=True,
            limit=GPT_OSS_LIMIT if self.is_gpt_oss else None,
            gate_up_bias=alternate(*self.biases[:2]).repeat(model.count, 1) if self.is_gpt_oss else None,
            down_bias=self.biases[2].repeat(model.count, 1) if self.is_gpt_oss else None,
            device=device,
        )
        self.gamma = torch.ones(model.hidden, device=device).bfloat16()
        self._values = [each.dequantize().to(device) for each in self.weights]

    def expected(self, x: Tensor, routes: bool) -> Tensor:
        inputs = rms_norm(x.float(), x.shape[1:], eps=EPSILON) if routes else x.float()
        gate, up = (inputs @ self._values[side].T + self.biases[side] for side in (0, 1))
        if self.is_gpt_oss:
            gate, up = gate.clamp(max=GPT_OSS_LIMIT), up.clamp(-GPT_OSS_LIMIT, GPT_OSS_LIMIT)
        inner = gate * torch.sigmoid(1.702 * gate) * (up + 1) if self.is_gpt_oss else silu(gate) * up
        return inner @ self._values[2].T + self.biases[2] + (x if routes else 0)


def alternate(gate: Tensor, up: Tensor) -> Tensor:
    """A row of each in turn."""
    return torch.stack([gate, up], 1).flatten(0, 1)
