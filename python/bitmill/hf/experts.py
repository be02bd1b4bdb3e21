"""Mixture-of-experts blocks on packed weights, in place of transformers' stacked parameters."""

from typing import Any

import torch
from torch import Tensor

from bitmill.hf.gates import find_gate
from bitmill.hf.joined import Part
from bitmill.hf.stacks import Stacked, why_apart
from bitmill.hf.stock import definition
from bitmill.torch.layout import spec_of
from bitmill.torch.products import is_watched
from bitmill.torch.snapshot import snapshot

HALVES = ("gate_proj", "up_proj")
ORIGINAL_ROLES = {"gate_proj": "w1", "up_proj": "w3", "down_proj": "w2"}  # Mixtral's
# transformers describes a block of experts by flags, so that any of its implementations can run it. `Experts` is one.
_KNOWN_FORWARDS = (
    ("transformers.integrations.moe", "use_experts_implementation"),
    ("transformers.models.llama4.modeling_llama4", "Llama4TextExperts"),
    ("transformers.models.step3p7.modeling_step3p7", "Step3p7Experts"),  # the usual one, written out in 5.17
)
_MOST_IDS = 128  # of a token, in `bitmill.moe`
# The experts' kernels take 32 tokens at a time, so the dense ones are faster for many. But then the host makes several
# calls for each expert, and its products must outlast those.
_MOST_STACKED_TOKENS = 256
_LEAST_LOOPED_PRODUCTS = 1 << 34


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

    After `stack` it has the one child "stacked" in their place, which runs all experts at once. It goes back to the
    layers when one of them is asked for, or when its activation is changed.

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
        """Replaces the experts' layers with one for all. Returns the reason if they must stay as they are."""
        experts, in_halves = self.layers(), getattr(self.gating, "is_concatenated", True)
        if getattr(self.gating, "has_post_expert_norm", False):
            return "it has a norm after each expert"
        if reason := why_apart(experts, in_halves):
            return reason
        gate = find_gate(self.gating, self._activate, experts[0]["down_proj"].in_features, self._has_gate)
        if gate is None:
            return "bitmill lacks its activation"
        for index in range(self.num_experts):
            del self._modules[str(index)]
        self.stacked = Stacked(experts, in_halves, gate)
        return None

    def _unstack(self, experts: list[Any] | None = None) -> None:
        """The layers lie on the stacks' memory, so a graph that was captured before still finds its weights."""
        if (stacked := self._modules.get("stacked")) is not None:
            self._modules.update({str(index): each for index, each in enumerate(experts or self.layers())})
            self._captured_biases = stacked.up_bias, stacked.down_bias  # the layers have copies
            del self._modules["stacked"]

    def layers(self) -> list[Any]:
        """Each expert's layers, to be read. A stacked block stays so."""
        stacked = self._modules.get("stacked")
        return [self[index] if stacked is None else stacked.layers(index) for index in range(self.num_experts)]

    def __getitem__(self, index: int) -> torch.nn.ModuleDict:
        return getattr(self, str(range(self.num_experts)[index]))

    def __getattr__(self, name: str) -> Any:
        if name.isdigit():  # whoever takes a layer may hook, change or replace it
            self._unstack()
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.isdigit():
            self._unstack()
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "stacked" in self._modules:
            self.stacked.gate.learn(self.gating)

    def __len__(self) -> int:
        return self.num_experts

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        for index, layers in enumerate(self.layers()) if "stacked" in self._modules else ():
            for key, each in layers.state_dict(prefix=f"{prefix}{index}.").items():
                destination[key] = snapshot(each) if key.endswith(".bias") else each

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        if metadata.get("assign_to_params_buffers", False):
            self._unstack()
        if "stacked" in self._modules:
            experts, state = self.layers(), dict(state)
            by_layer: dict[str, dict[str, Any]] = {}
            for key in state:
                by_layer.setdefault(key.rpartition(".")[0], {})[key] = state[key]
            for index, layers in enumerate(experts):
                for role, layer in layers.items():
                    own = by_layer.get(name := f"{prefix}{index}.{role}", {})
                    layer._load_from_state_dict(own, f"{name}.", {}, strict, *lists)
                    for key in own:
                        del state[key]
            if self.stacked.joined and not all(isinstance(each[self.stacked.roles[0]], Part) for each in experts):
                self._unstack(experts)  # new values that cannot be joined have left the stacks
            else:
                self.stacked.take_biases(experts)
        super()._load_from_state_dict(state, prefix, metadata, strict, *lists)

    @property
    def _has_gate(self) -> bool:
        return bool(getattr(self.gating, "has_gate", True))

    def _activate(self, gate: Tensor, up: Tensor | None) -> Tensor:
        if up is None:
            return self.gating.act_fn(gate)
        if "stacked" in self._modules and not (
            self.stacked.gate.holds(self.gating) and self._is_long(x, top_k_index.numel())
        ):
            self._unstack()
        if is_routed_outside(self.gating):
            return self.gating.act_fn(gate) * up
        in_halves = getattr(self.gating, "is_concatenated", True)
        return self.gating._apply_gate(
            torch.cat((gate, up), -1) if in_halves else torch.stack((gate, up), -1).flatten(-2)
        )

    def _run(self, index: int, x: Tensor) -> Tensor:
        if (stacked := self._modules.get("stacked")) is not None:
            both = stacked.product(0, index, x)
            inner = self._activate(both[:, ::2], both[:, 1::2]) if self._has_gate else self._activate(both, None)
            return stacked.product(1, index, inner)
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

    def _is_long(self, x: Tensor, pairs: int) -> bool:
        """Whether dense kernels, one expert after another, are the faster way for an eager call."""
        if is_watched(x) or (each := pairs // self.num_experts) <= _MOST_STACKED_TOKENS or not x.is_cuda:
            return False
        stacked, down = self.stacked, spec_of(self.stacked._layouts[1])
        if stacked.invariant or torch.is_grad_enabled() or torch.is_autocast_enabled("cuda"):
            return False
        products = each * down.n * down.k * (2 + self._has_gate)
        return products >= _LEAST_LOOPED_PRODUCTS and not torch.cuda.is_current_stream_capturing()

    def forward(self, x: Tensor, top_k_index: Any = None, top_k_weights: Any = None) -> Tensor:
        """An index that is no expert's, such as -1 or the number of experts, adds nothing, whatever its weight."""
        ids, weights = top_k_index, top_k_weights
        if not is_routed_outside(self.gating):
            shapes = [tuple(getattr(each, "shape", ())) for each in (x, ids, weights)]
            if len(shapes[0]) != 2 or len(shapes[1]) != 2 or shapes[1] != shapes[2] or shapes[0][0] != shapes[1][0]:
                raise ValueError(
                    f"x, top_k_index and top_k_weights have the shapes {shapes}; pass [M, K] and twice [M, k]"
                )
            if shapes[1][1] == 0:
                return torch.zeros_like(x)
        stacked = self._modules.get("stacked")
        if stacked is None or not stacked.gate.holds(self.gating):
            return self._loop(x, ids, weights)
        if is_routed_outside(self.gating):
            x = x.reshape(-1, x.shape[-1])
            ids = torch.arange(x.shape[0], device=x.device).unsqueeze(1) // (x.shape[0] // self.num_experts)
            weights = x.new_ones(ids.shape)
        if ids.shape[1] > _MOST_IDS or self._is_long(x, ids.numel()):
            return self._loop(x, ids, weights)
        y = stacked(x, ids, weights if weights.dtype == x.dtype else weights.float())
        return y if y.dtype == x.dtype else y.to(x.dtype)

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
