"""Finds which of bitmill's activations a block of experts computes, and notices when the block changes."""

import inspect
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, NoneType
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bitmill.experts import ExpertActivation
from bitmill.hf.stock import is_untouched, learn

_FORMULAS: dict[ExpertActivation, Callable[[Tensor, Any], Tensor]] = {
    "silu": lambda gate, up: functional.silu(gate) * up,
    "gelu": lambda gate, up: functional.gelu(gate) * up,
    "gelu_tanh": lambda gate, up: functional.gelu(gate, approximate="tanh") * up,
    "relu2": lambda gate, up: gate.relu().square() * up,
    "gpt_oss": lambda gate, up: gate * torch.sigmoid(1.702 * gate) * (up + 1),
}
_PROBED_VALUES = 4096
_stock_methods: dict[type, tuple[Any, Any]] = {}  # a class's `forward` and `_apply_gate`, where they are transformers'


def _methods(block: Any) -> tuple[Any, Any]:
    return type(block).forward, getattr(type(block), "_apply_gate", None)


def _is_library_code(function: Any) -> bool:
    home = function.__globals__.get("__name__") if inspect.isfunction(function) else function.__module__
    return str(home).partition(".")[0] in ("transformers", "torch")


@dataclass(frozen=True)
class Gate:
    """What a block's activation is, for as long as the block is as it was."""

    activation: ExpertActivation
    limit: float | None
    settings: dict[str, Any]  # the block's numbers and plain functions
    module_class: type | None  # of its `act_fn`

    def learn(self, block: Any) -> None:
        """Looks at the classes once in a process, so that `holds` needs only comparisons."""
        if all(each is None or _is_library_code(each) for each in _methods(block)):
            _stock_methods[type(block)] = _methods(block)
        learn(*filter(None, [self.module_class]))

    def holds(self, block: Any) -> bool:
        forward, apply_gate = _stock_methods.get(type(block), (None, None))
        now = _methods(block)
        if now[0] is not forward or now[1] is not apply_gate or "_apply_gate" in vars(block):
            return False
        if self.module_class is not None and not is_untouched(block.act_fn, self.module_class):
            return False
        return all(getattr(block, name, None) == value for name, value in self.settings.items())


def find_gate(block: Any, apply: Callable[[Tensor, Tensor | None], Tensor], inner: int, has_gate: bool) -> Gate | None:
    """Tries the block's own code, so that a release of transformers which changes a formula is noticed.

    `apply` takes the gate's and up's products, or the one product and None.
    """
    function = getattr(block, "act_fn", None)
    is_module = isinstance(function, torch.nn.Module)
    if (
        function.state_dict() or function._modules
        if is_module
        else not (function is None or _is_library_code(function))
    ):
        return None
    plain = int | float | NoneType | FunctionType | BuiltinFunctionType
    settings = {name: value for name, value in vars(block).items() if isinstance(value, plain) and name[0] != "_"}
    settings.pop("training")
    limits = [value for name, value in settings.items() if "limit" in name and type(value) in (int, float)]
    candidates = [
        Gate(activation, limit, settings, type(function) if is_module else None)
        for limit, activation in itertools.product(
            [None, *(each for each in limits if has_gate and each > 0)], _FORMULAS
        )
        if has_gate or activation != "gpt_oss"
    ]
    candidates[0].learn(block)
    if not candidates[0].holds(block):
        return None
    # Of either sign and every size from 2^-8 to 2^20, to meet any clamp that real values could.
    shape, generator = (2, 2, -(-_PROBED_VALUES // inner), inner), torch.Generator("cpu").manual_seed(0)
    sizes, signs = torch.rand(shape, generator=generator, dtype=torch.float64, device="cpu")
    gate, up = torch.exp2(28 * sizes - 8) * (signs - 0.5).sign()
    found = apply(gate.clone(), up.clone() if has_gate else None)
    for each in candidates:
        limit = each.limit or torch.inf
        factor = up.clamp(-limit, limit) if has_gate else torch.ones_like(up)
        expected = _FORMULAS[each.activation](gate.clamp(max=limit), factor)
        bound = 2.0**-21 * expected.abs() + 2.0**-30 * factor.abs()  # a few of float32's roundings, and an underflow
        if found.shape == expected.shape and ((found - expected).abs() <= bound).all():
            return each
    return None
