"""A router as a module, so that its tensors move, are saved and are traced with a model's."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import torch
from torch import Tensor

import bitmill
from bitmill.routers import checked_router
from bitmill.torch.linear import Linear
from bitmill.torch.mixtures import Chooser
from bitmill.torch.packed import without_casts
from bitmill.torch.saved import read_json, read_weight, write_json
from bitmill.torch.tensors import as_tensor

_HEADER = "router_header"
_FIELDS = {"top_k": int, "scoring": str, "renormalize": bool, "groups": int, "top_groups": int, "routed_scale": float}


class Router(torch.nn.Module):  # type: ignore[misc]
    """A `bitmill.Router` for the calls of a layer of `Experts`. It shares the weight, and copies the biases.

    Attributes:
        logits: A `Linear` that holds the weight and the bias. The experts read those, and do not call it.
        choice_bias: A float32 buffer, or None.
    """

    def __init__(self, router: bitmill.Router) -> None:
        super().__init__()
        rule = checked_router(router)._rule
        self._rule, self._fields = vars(rule).copy(), rule.fields()
        self.logits = Linear(router.weight, router.bias, out_dtype="float32")
        with torch.inference_mode(False):
            bias = None if router.choice_bias is None else as_tensor(router.choice_bias).to(router.device, copy=True)
        self.register_buffer("choice_bias", bias)

    @classmethod
    def from_state_dict(cls, state_dict: Mapping[str, Tensor], prefix: str = "", *, device: object = "cpu") -> Self:
        """The router that was saved under `prefix`, such as "mlp.router."."""
        header = read_json(state_dict, prefix + _HEADER, _FIELDS)
        options = {name: header[name] for name in _FIELDS}
        options |= {
            "bias": state_dict.get(f"{prefix}logits.bias"),
            "choice_bias": state_dict.get(f"{prefix}choice_bias"),
        }
        return cls(bitmill.Router(read_weight(state_dict, f"{prefix}logits.").weight, **options, device=device))

    def _chooser(self, autocast: torch.dtype | None) -> Chooser:
        # Module's own lookup of children, parameters and buffers costs about a microsecond each.
        logits = self._modules["logits"]
        bias = logits._parameters["bias"]
        bias = bias if bias is None or autocast is None else bias.to(autocast)
        fields = {**self._fields, "bias": bias, "choice_bias": self._buffers["choice_bias"]}
        return logits._buffers["packed_bytes"], logits._layout, fields

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in self._rule.items())

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Behind to(), half() and the like. The bias for choosing stays float32."""
        super()._apply(without_casts(fn, [self.choice_bias]), recurse)
        return self

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        destination[prefix + _HEADER] = write_json(self._rule)
        super()._save_to_state_dict(destination, prefix, keep_vars)

    def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, strict: bool, *lists: list[str]) -> None:
        """A router keeps its own rule, as a `Linear` keeps its options."""
        rest = {key: each for key, each in state.items() if key != prefix + _HEADER}
        super()._load_from_state_dict(rest, prefix, metadata, strict, *lists)
