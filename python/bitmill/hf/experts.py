"""Mixture-of-experts blocks with a layer for each expert's matrix, in place of transformers' stacked parameters."""

from typing import Any

import torch
from torch import Tensor

from bitmill.hf.stock import definition

HALVES = ("gate_proj", "up_proj")
ORIGINAL_ROLES = {"gate_proj": "w1", "up_proj": "w3", "down_proj": "w2"}  # Mixtral's
# transformers describes a block of experts by flags, so that any of its implementations can run it. `Experts` is one.
_KNOWN_FORWARDS = (
    ("transformers.integrations.moe", "use_experts_implementation"),
    ("transformers.models.llama4.modeling_llama4", "Llama4TextExperts"),
    ("transformers.models.step3p7.modeling_step3p7", "Step3p7Experts"),  # the usual one, written out in 5.17
)


def has_known_forward(module: Any) -> bool:
    return definition(module) in _KNOWN_FORWARDS


def stack_names(module: Any) -> tuple[str, ...]:
    """The module's parameters [E, ...] that hold its experts' matrices, if it is a block of experts."""
    if not (hasattr(module, "_apply_gate") or is_routed_outside(module)):
        return ()
    names = ("gate_up_proj" if getattr(module, "has_gate", True) else "up_proj", "down_proj")
    return names if all(getattr(getattr(module, name, None), "ndim", 0) == 3 for name in names) else ()


def is_transposed(module: Any) -> bool:
    """Whether its stacks are [E, K, N]."""
    return bool(getattr(module, "is_transposed", False) or is_routed_outside(module))


def is_routed_outside(module: Any) -> bool:
    """Llama 4 hands every expert an equal block of rows, already weighted."""
    return type(module).__name__ == "Llama4TextExperts"


class Experts(torch.nn.Module):  # type: ignore[misc]
    """Runs one expert after another. Expert e's layers are its children "e.down_proj" and so on.

    Args:
        stacked: The block that this replaces, less its stacks. It still applies the model's activation function, and
            the norm after each expert if there is one.
        count: The number of experts.
    """

    def __init__(self, stacked: torch.nn.Module, count: int) -> None:
        super().__init__()
        self.num_experts = count
        # It is no child, and sees this module's children, so that its own keep their names and can be replaced.
        object.__setattr__(self, "gating", stacked)
        self._modules.update(stacked._modules)
        stacked._modules = self._modules
        for index in range(count):
            self.add_module(str(index), torch.nn.ModuleDict())

    def __getitem__(self, index: int) -> torch.nn.ModuleDict:
        return self._modules[str(range(self.num_experts)[index])]

    def __len__(self) -> int:
        return self.num_experts

    def _run(self, index: int, x: Tensor) -> Tensor:
        layers = self[index]
        if "gate_up_proj" in layers:
            both = layers["gate_up_proj"](x)
        elif "gate_proj" in layers:
            gate, up = layers["gate_proj"](x), layers["up_proj"](x)
            in_halves = getattr(self.gating, "is_concatenated", True)
            both = torch.cat((gate, up), -1) if in_halves else torch.stack((gate, up), -1).flatten(-2)
        else:
            return layers["down_proj"](self.gating.act_fn(layers["up_proj"](x)))
        if is_routed_outside(self.gating):
            gate, up = both.chunk(2, -1)
            return layers["down_proj"](self.gating.act_fn(gate) * up)
        return layers["down_proj"](self.gating._apply_gate(both))

    # Which products run depends on the data, so a compiled model breaks its graph here.
    @torch.compiler.disable  # type: ignore[untyped-decorator]
    def forward(self, x: Tensor, top_k_index: Any = None, top_k_weights: Any = None) -> Tensor:
        """An index that is no expert's, such as -1 or the number of experts, adds nothing, whatever its weight."""
        if not has_known_forward(self.gating):
            raise RuntimeError(
                f"{type(self.gating).__name__}.forward was patched after bitmill replaced its stacks, so the patch "
                "cannot run; undo it, or load the model again, which then keeps these experts dense"
            )
        if is_routed_outside(self.gating):
            blocks = x.reshape(self.num_experts, -1, x.shape[-1])
            return torch.cat([self._run(index, rows) for index, rows in enumerate(blocks)])
        shapes = [tuple(getattr(each, "shape", ())) for each in (x, top_k_index, top_k_weights)]
        if {len(each) for each in shapes} != {2} or shapes[1] != shapes[2] or len(x) != len(top_k_index):
            raise ValueError(f"x, top_k_index and top_k_weights have the shapes {shapes}; pass [M, K] and twice [M, k]")
        if top_k_index.numel() == 0:
            return torch.zeros_like(x)
        ids, known = top_k_index.flatten(), range(self.num_experts)
        experts, order = ids.sort(stable=True)
        chosen = experts.cpu().unique_consecutive(return_counts=True)  # the block's only wait for the GPU
        indices, counts = (each.tolist() for each in chosen)
        blocks = zip(indices, x[order // top_k_index.shape[-1]].split(counts), strict=True)
        results = torch.cat([self._run(index, rows) if index in known else rows for index, rows in blocks])
        # Back in the tokens' order, a plain sum gives the same bits on every run, which index_add_ does not.
        results = results[order.argsort()]
        if getattr(self.gating, "has_post_expert_norm", False):
            results = self.gating._apply_post_expert_norm(results, ids.clamp(0, known[-1]))
        terms = results.float() * top_k_weights.float().reshape(-1, 1)
        if indices[0] not in known or indices[-1] not in known:
            terms = terms.masked_fill(((ids < 0) | (ids > known[-1])).unsqueeze(-1), 0)
        return terms.unflatten(0, top_k_index.shape).sum(-2).to(x.dtype)
