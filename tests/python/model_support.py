"""Tiny checkpoints with a real model's names, written without torch."""

import numpy as np

from load_support import gptq, write

LLAMA = {
    "model_type": "llama",
    "vocab_size": 96,
    "hidden_size": 128,
    "intermediate_size": 384,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 1,
}
MIXTRAL = LLAMA | {"model_type": "mixtral", "num_local_experts": 4, "num_experts_per_tok": 2}
ATTENTION = {"q_proj": (128, 128), "k_proj": (32, 128), "v_proj": (32, 128), "o_proj": (128, 128)}
MLP = {"gate_proj": (384, 128), "up_proj": (384, 128), "down_proj": (128, 384)}
EXPERT = {"w1": (384, 128), "w3": (384, 128), "w2": (128, 384)}


def within(module, shapes):
    return {f"{module}.{name}": shape for name, shape in shapes.items()}


def blocks(shapes, count=2):
    return {f"model.layers.{index}.{name}": shape for index in range(count) for name, shape in shapes.items()}


def dense(shapes):
    rng = np.random.default_rng(0)
    return {f"{name}.weight": rng.standard_normal(shape).astype(np.float16) for name, shape in shapes.items()}


ENDS = {"model.embed_tokens": (96, 128), "lm_head": (96, 128)}
LLAMA_LAYERS = blocks(within("self_attn", ATTENTION) | within("mlp", MLP))
MIXTRAL_LAYERS = blocks(
    within("self_attn", ATTENTION)
    | {"block_sparse_moe.gate": (4, 128)}
    | {f"block_sparse_moe.experts.{index}.{name}": shape for index in range(4) for name, shape in EXPERT.items()}
)


def dense_model(folder, layers=LLAMA_LAYERS, config=LLAMA):
    return write(folder, dense(layers | ENDS), config=config)


def quantized_model(folder, make_layer, quantization, layers=LLAMA_LAYERS, config=LLAMA):
    """`make_layer` takes a name, N and K. The layers for which it returns None stay dense."""
    tensors = dense(ENDS)
    for name, shape in layers.items():
        layer = make_layer(name, *shape)
        tensors |= dense({name: shape}) if layer is None else layer.named(name)
    return write(folder, tensors, quantization, config=config)


def act_order(rng, shared):
    """A `make_layer` for GPTQ. The layers for which `shared(name)` holds have one order for each K."""

    def make_layer(name, n, k):
        order = np.random.default_rng(k) if shared(name) else rng
        return gptq(rng, n, k).changed(g_idx=order.permutation(k).astype(np.int32) // 32)

    return make_layer
