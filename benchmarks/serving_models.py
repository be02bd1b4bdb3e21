"""Checkpoints with the shapes of real models and random weights, for timing an engine with no download."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor

Tensors = dict[str, Tensor]
# Small weights leave a token's state near its embedding, so that different tokens go to different experts.
_SIZE = 1e-3


def _compressed(format: str, weights: dict[str, Any], inputs: dict[str, Any] | None = None) -> dict[str, Any]:
    group = {"targets": ["Linear"], "weights": {"symmetric": True, **weights}, "input_activations": inputs}
    settings = {"quant_method": "compressed-tensors", "format": format, "quantization_status": "compressed"}
    return settings | {"config_groups": {"group_0": group}, "ignore": ["lm_head", "re:.*mlp.gate$"]}


def _normal(*shape: int, size: float = _SIZE) -> Tensor:
    return (torch.randn(shape, device="cuda") * size).bfloat16()


def _bytes(*shape: int, low: int = 0, high: int = 256) -> Tensor:
    return torch.randint(low, high, shape, dtype=torch.uint8, device="cuda")


def _int4(n: int, k: int) -> Tensors:
    codes, scales = _bytes(n, k // 2).view(torch.int32), _normal(n, k // 128, size=_SIZE / 5)
    return {"weight_packed": codes, "weight_scale": scales, "weight_shape": torch.tensor([n, k])}


def _fp8(n: int, k: int) -> Tensors:
    codes = _normal(n, k, size=100).clamp(-448, 448).to(torch.float8_e4m3fn)
    return {"weight": codes, "weight_scale": torch.full((n, 1), _SIZE / 100)}


def _nvfp4(n: int, k: int) -> Tensors:
    scales = _bytes(n, k // 16, low=0x70, high=0x7F).view(torch.float8_e4m3fn)  # from 128 to 448
    return {"weight_packed": _bytes(n, k // 2), "weight_scale": scales, "weight_global_scale": torch.tensor([1e6])}


def _with_bias(n: int, k: int) -> Tensors:
    return {"weight": _normal(n, k), "bias": _normal(n)}


@dataclass(frozen=True)
class Model:
    config: dict[str, Any]
    quantization: dict[str, Any]
    linear: Callable[[int, int], Tensors]

    @property
    def cache_bytes_per_token(self) -> int:
        """Keys and values, of two bytes each."""
        return int(4 * self.config["num_hidden_layers"] * self.config["num_key_value_heads"] * self.config["head_dim"])

    def write(self, folder: Path) -> None:
        """Every layer gets the same values, which are made on the GPU once."""
        config, (vocabulary, hidden) = self.config, (self.config["vocab_size"], self.config["hidden_size"])
        folder.mkdir()
        fields = {"dtype": "bfloat16", "tie_word_embeddings": False, "quantization_config": self.quantization}
        (folder / "config.json").write_text(json.dumps(config | fields))
        ends = {"model.embed_tokens": _normal(vocabulary, hidden, size=1), "lm_head": _normal(vocabulary, hidden)}
        ends["model.norm"] = torch.ones(hidden, dtype=torch.bfloat16)
        save_file({f"{name}.weight": each.cpu() for name, each in ends.items()}, folder / "ends.safetensors")
        layer = {f"{name}{suffix}": each.cpu() for name, parts in self._layer() for suffix, each in parts.items()}
        for index in range(config["num_hidden_layers"]):
            named = {f"model.layers.{index}.{name}": each for name, each in layer.items()}
            save_file(named, folder / f"layer-{index}.safetensors")

    def _layer(self) -> Iterator[tuple[str, Tensors]]:
        config = self.config
        hidden, head, kind = config["hidden_size"], config["head_dim"], config["model_type"]
        queries, keys = config["num_attention_heads"] * head, config["num_key_value_heads"] * head
        norms = dict.fromkeys(("input_layernorm", "post_attention_layernorm"), hidden)
        norms |= dict.fromkeys(("self_attn.q_norm", "self_attn.k_norm") if kind == "qwen3_moe" else (), head)
        yield from ((name, {".weight": torch.ones(size, dtype=torch.bfloat16)}) for name, size in norms.items())
        for name, n, k in (("q", queries, hidden), ("k", keys, hidden), ("v", keys, hidden), ("o", hidden, queries)):
            yield f"self_attn.{name}_proj.", self.linear(n, k)
        if kind == "llama":
            yield from self._mlp("mlp", config["intermediate_size"])
        elif kind == "qwen3_moe":
            yield "mlp.gate.", {"weight": _normal(config["num_experts"], hidden, size=0.02)}
            for index in range(config["num_experts"]):
                yield from self._mlp(f"mlp.experts.{index}", config["moe_intermediate_size"])
        else:
            count, inner = config["num_local_experts"], config["intermediate_size"]
            yield "self_attn.", {"sinks": _normal(config["num_attention_heads"])}
            yield "mlp.router.", {"weight": _normal(count, hidden, size=0.02), "bias": _normal(count)}
            for name, n, k in (("gate_up", 2 * inner, hidden), ("down", hidden, inner)):
                parts = {
                    "blocks": _bytes(count, n, k // 32, 16),
                    "scales": _bytes(count, n, k // 32, low=114, high=117),
                }
                yield f"mlp.experts.{name}_proj_", parts | {"bias": _normal(count, n)}

    def _mlp(self, prefix: str, inner: int) -> Iterator[tuple[str, Tensors]]:
        hidden = self.config["hidden_size"]
        for name, n, k in (("gate", inner, hidden), ("up", inner, hidden), ("down", hidden, inner)):
            yield f"{prefix}.{name}_proj.", self.linear(n, k)


def _config(name: str, kind: str, *sizes: int, **others: Any) -> dict[str, Any]:
    names = (
        "vocab_size hidden_size intermediate_size num_hidden_layers num_attention_heads num_key_value_heads head_dim"
    )
    return {"architectures": [name], "model_type": kind, **dict(zip(names.split(), sizes, strict=True)), **others}


_LLAMA = _config("LlamaForCausalLM", "llama", 128256, 4096, 14336, 32, 32, 8, 128, max_position_embeddings=32768)
_QWEN = _config("Qwen3MoeForCausalLM", "qwen3_moe", 151936, 2048, 6144, 48, 32, 4, 128, norm_topk_prob=True)
_QWEN |= {"num_experts": 128, "num_experts_per_tok": 8, "moe_intermediate_size": 768}
_GPT_OSS = _config("GptOssForCausalLM", "gpt_oss", 201088, 2880, 2880, 24, 64, 8, 64, num_local_experts=32)
_INT4 = _compressed("pack-quantized", {"type": "int", "num_bits": 4, "strategy": "group", "group_size": 128})
_E4M3 = {"type": "float", "num_bits": 8}
_FP8 = _compressed("float-quantized", _E4M3 | {"strategy": "channel"}, _E4M3 | {"strategy": "token", "dynamic": True})
_E2M1 = {"type": "float", "num_bits": 4, "strategy": "tensor_group", "group_size": 16}

MODELS = {
    "qwen3-30b-a3b-int4": Model(_QWEN, _INT4, _int4),
    "gpt-oss-20b": Model(_GPT_OSS, {"quant_method": "mxfp4"}, _with_bias),
    "llama-3.1-8b-fp8": Model(_LLAMA, _FP8, _fp8),
    "llama-3.1-8b-int4": Model(_LLAMA, _INT4, _int4),
    "one-layer": Model(_LLAMA | {"num_hidden_layers": 1, "vocab_size": 4096}, _INT4, _int4),  # shows the host's limit
    "llama-3.1-8b-nvfp4": Model(_LLAMA, _compressed("nvfp4-pack-quantized", _E2M1), _nvfp4),
}
