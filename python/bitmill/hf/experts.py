"""Mixture-of-experts blocks on packed weights, in place of transformers' stacked parameters."""

from typing import Any

import torch
from torch import Tensor

from bitmill.hf.gates import find_gate
from bitmill.hf.stacks import Stacked, why_apart
from bitmill.hf.stock import definition, has_global_hooks

HALVES = ("gate_proj", "up_proj")
ORIGINAL_ROLES = {"gate_proj": "w1", "up_proj": "w3", "down_proj": "w2"}  # Mixtral's
# transformers describes a block of experts by flags, so that any of its implementations can run it. `Experts` is one.
_KNOWN_FORWARDS = (
    ("transformers.integrations.moe", "use_experts_implementation"),
    ("transformers.models.llama4.modeling_llama4", "Llama4TextExperts"),
    ("transformers.models.step3p7.modeling_step3p7", "Step3p7Experts"),  # the usual one, written out in 5.17
)
_MOST_IDS = 128  # of a token, in `bitmill.moe`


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


def _check_shapes(x: Tensor, ids: Any, weights: Any) -> None:
    shapes = [tuple(getattr(each, "shape", ())) for each in (x, ids, weights)]
    if len(shapes[0]) != 2 or len(shapes[1]) != 2 or shapes[1] != shapes[2] or shapes[0][0] != shapes[1][0]:
        raise ValueError(f"x, top_k_index and top_k_weights have the shapes {shapes}; pass [M, K] and twice [M, k]")


class Experts(torch.nn.Module):  # type: ignore[misc]
    """Expert e's layers are its children "e.down_proj" and so on.

    After `stack`, its child "stacked" holds their weights and runs them all in one call. Without that, or while anyone
    has hooked or changed a layer or the activation, it runs one expert after another.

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

    def stack(self) -> str | None:
        """Moves the experts' layers into stacks. Returns the reason if they must stay as they are."""
        experts = [self[index] for index in range(self.num_experts)]
        if getattr(self.gating, "has_post_expert_norm", False):
            return "it has a norm after each expert"
        if reason := why_apart(experts, self._in_halves):
            return reason
        has_gate = getattr(self.gating, "has_gate", True)
        gate = find_gate(self.gating, self._activate, experts[0]["down_proj"].in_features, has_gate)
        if gate is None:
            return "bitmill lacks its activation"
        self.stacked = Stacked(experts, self._in_halves, gate)
        # A move or a cast takes the children in order, and the layers must find the stacks done.
        self._modules.update({str(index): self._modules.pop(str(index)) for index in range(self.num_experts)})
        return None

    def _note_change(self, name: str) -> None:
        if name.isdigit() and "stacked" in self._modules:
            self.stacked.touched[int(name)] = None

    def __setattr__(self, name: str, value: Any) -> None:
        self._note_change(name)
        super().__setattr__(name, value)

    def add_module(self, name: str, module: torch.nn.Module | None) -> None:
        self._note_change(name)
        super().add_module(name, module)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "stacked" in self._modules:
            self.stacked.gate.learn(self.gating)

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        if metadata.get("assign_to_params_buffers", False) and any(key.startswith(prefix) for key in state):
            self._modules.pop("stacked", None)  # the layers get tensors of their own, and the last one frees it
        super()._load_from_state_dict(state, prefix, metadata, strict, *lists)

    def __getitem__(self, index: int) -> torch.nn.ModuleDict:
        return self._modules[str(range(self.num_experts)[index])]

    def __len__(self) -> int:
        return self.num_experts

    @property
    def _in_halves(self) -> bool:
        return bool(getattr(self.gating, "is_concatenated", True))

    def _activate(self, gate: Tensor, up: Tensor | None) -> Tensor:
        """By the model's own code. `up` is None for experts with no gate."""
        if up is None:
            return self.gating.act_fn(gate)
        if is_routed_outside(self.gating):
            return self.gating.act_fn(gate) * up
        both = torch.cat((gate, up), -1) if self._in_halves else torch.stack((gate, up), -1).flatten(-2)
        return self.gating._apply_gate(both)

    def _run(self, index: int, x: Tensor) -> Tensor:
        layers = self[index]
        if "gate_proj" in layers:
            inner = self._activate(layers["gate_proj"](x), layers["up_proj"](x))
        elif "up_proj" in layers:
            inner = self._activate(layers["up_proj"](x), None)
        elif is_routed_outside(self.gating):
            inner = self._activate(*layers["gate_up_proj"](x).chunk(2, -1))
        else:
            inner = self.gating._apply_gate(layers["gate_up_proj"](x))
        return layers["down_proj"](inner)

    def runs_stacked(self, top_k: int) -> bool:
        """Whether its child "stacked" stands for it in a call with this many ids a token."""
        stacked = self._modules.get("stacked")
        is_whole = stacked is not None and stacked.gate.holds(self.gating) and stacked.stands_for(self)
        return is_whole and not has_global_hooks() and 0 < top_k <= _MOST_IDS

    def forward(self, x: Tensor, top_k_index: Any = None, top_k_weights: Any = None) -> Tensor:
        """An index that is no expert's, such as -1 or the number of experts, adds nothing, whatever its weight."""
        ids, weights, is_routed = top_k_index, top_k_weights, is_routed_outside(self.gating)
        if not is_routed:
            _check_shapes(x, ids, weights)
        if not self.runs_stacked(1 if is_routed else ids.shape[1]):
            return self._loop(x, ids, weights)
        if is_routed:
            x = x.reshape(-1, x.shape[-1])
            ids = torch.arange(x.shape[0], device=x.device).unsqueeze(1) // (x.shape[0] // self.num_experts)
            weights = x.new_ones(ids.shape)
        y = self._modules["stacked"](x, ids, weights if weights.dtype == x.dtype else weights.float())
        return y if y.dtype == x.dtype else y.to(x.dtype)  # as under autocast

    # Which products run depends on the data, so a compiled model breaks its graph here.
    @torch.compiler.disable  # type: ignore[untyped-decorator]
    def _loop(self, x: Tensor, top_k_index: Any, top_k_weights: Any) -> Tensor:
        if not has_known_forward(self.gating):
            raise RuntimeError(
                f"{type(self.gating).__name__}.forward was patched after bitmill replaced its stacks, so the patch "
                "cannot run; undo it, or load the model again, which then keeps these experts dense"
            )
        if is_routed_outside(self.gating):
            blocks = x.reshape(self.num_experts, -1, x.shape[-1])
            return torch.cat([self._run(index, rows) for index, rows in enumerate(blocks)])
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
