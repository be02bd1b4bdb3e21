"""A block's two halves, for one token of each sequence. x is [B, 1, hidden].

A fused half launches only bitmill's kernels, so that each may start before the last has ended. Any other runs the
model's own modules, which a graph captures as well.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import torch
from torch import Tensor

import bitmill
from bitmill.hf.blocks import Family, add_product, can_fuse, family_of, project
from bitmill.hf.experts import Experts
from bitmill.hf.generation.graph import Memory
from bitmill.torch import Linear, Router

Function: TypeAlias = Callable[[Tensor], Tensor]

# The families whose router is a softmax, and its name in their block of experts.
_ROUTERS = {"mixtral": "gate", "qwen2_moe": "gate", "qwen3_moe": "gate", "gpt_oss": "router", "granitemoe": "router"}


def _multiplier(block: Any, family: Family) -> float:
    return 1.0 if family.multiplier is None else float(getattr(block, family.multiplier))


def _add(residual: Tensor, y: Any, multiplier: float) -> Tensor:
    y = y[0] if isinstance(y, tuple) else y
    return residual + (y if multiplier == 1 else y * multiplier)


def first_half(block: Any, family: Family, attend: Function, like: Tensor, memory: Memory) -> Function:
    """`attend` turns the joined q, k and v into heads. `like` has x's type."""
    attention, norm, multiplier = block.self_attn, block.input_layernorm, _multiplier(block, family)
    parts, last = [attention.q_proj, attention.k_proj, attention.v_proj], attention.o_proj
    is_fused, bias = can_fuse(like, norm, type(norm), parts, last), None
    if is_fused and parts[0].bias is not None:
        bias = memory.copy(("bias", attention.layer_idx), torch.cat([part.bias for part in parts]).to(like.dtype))

    def run(x: Tensor) -> Tensor:
        if is_fused:
            qkv = project(x, norm, parts[0], bias)
        else:
            normed = norm(x)
            qkv = torch.cat([part(normed) for part in parts], -1)
        heads = attend(qkv[:, 0])[:, None]
        return (
            add_product(x, last, heads)
            if type(last) is Linear and multiplier == 1
            else _add(x, last(heads), multiplier)
        )

    return run


def second_half(block: Any, family: Family, like: Tensor, memory: Memory) -> Function:
    mlp, norm, multiplier = getattr(block, family.mlp), block.post_attention_layernorm, _multiplier(block, family)
    if norm.weight.dtype == like.dtype and (router := _router(block, family, like, memory)) is not None:
        return partial(_mixture, mlp, norm, router)
    fused: Function | None = getattr(block, "_feed_forward", None)
    return fused or (lambda x: _add(x, mlp(norm(x)), multiplier))


def _mixture(mlp: Any, norm: Any, router: Router, x: Tensor) -> Tensor:
    residual = x
    if "shared_expert" in mlp._modules:
        normed = norm(x)
        residual = torch.addcmul(x, mlp.shared_expert_gate(normed).sigmoid(), mlp.shared_expert(normed))
    return mlp.experts.stacked(x, router=router, norm=(norm.weight, norm.variance_epsilon), residual=residual)


def _router(block: Any, family: Family, like: Tensor, memory: Memory) -> Router | None:
    """A packed copy of the block's router, if that is exact. It is filled for each call, as no write leaves a trace."""
    mlp, name = getattr(block, family.mlp), _ROUTERS.get(family.package, "")
    own = mlp._modules.get(name)
    if set(mlp._modules) - {"shared_expert", "shared_expert_gate"} != {name, "experts"}:
        return None
    if type(mlp.experts) is not Experts or not family_of(own, "TopKRouter") or own.weight.dtype != like.dtype:
        return None
    weight = own.weight.detach()
    if weight.dtype == torch.float32 and not torch.equal(weight, (weight := weight.bfloat16()).float()):
        return None
    rule: dict[str, Any] = {"top_k": own.top_k, "renormalize": bool(getattr(own, "norm_topk_prob", True))}
    rule["routed_scale"] = _multiplier(block, family)
    form = weight.shape, weight.dtype, rule
    router = memory.hold(("router", block.self_attn.layer_idx), form, lambda: Router(bitmill.Router(weight, **rule)))
    router.logits.weight.refill(weight)
    router.logits.bias = getattr(own, "bias", None)
    return router
