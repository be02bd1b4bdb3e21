"""Finds which of bitmill's activations a block of experts computes, and notices when the block changes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import BuiltinFunctionType, FunctionType
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bitmill.gating import GateActivation
from bitmill.hf.stock import is_untouched, learn

_FORMULAS: dict[GateActivation, Callable[[Tensor, Any], Tensor]] = {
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

    activation: GateActivation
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
        if now[0] is not forward or now[1] is not apply_gate or "_apply_gate" in block.__dict__:
            return False
        if self.module_class is not None and not is_untouched(block.act_fn, self.module_class):
            return False
        return all(getattr(block, name, None) == value for name, value in self.settings.items())


def _is_stateless(function: Any) -> bool:
    """Whether an `act_fn`, if there is one, will always give what it gives now."""
    if isinstance(function, torch.nn.Module):
        return not (function.state_dict() or function._modules)
    return function is None or _is_library_code(function)


def _settings(block: Any) -> dict[str, Any]:
    plain = int, float, type(None), FunctionType, BuiltinFunctionType
    names = (name for name in vars(block) if not name.startswith("_") and name != "training")
    return {name: value for name in names if isinstance(value := getattr(block, name), plain)}


def _probes(inner: int) -> tuple[Tensor, Tensor]:
    """A gate's and an up's products, of either sign and every size from 2^-8 to 2^20, to meet any clamp."""
    shape, generator = (2, 2, -(-_PROBED_VALUES // inner), inner), torch.Generator("cpu").manual_seed(0)
    sizes, signs = torch.rand(shape, generator=generator, dtype=torch.float64, device="cpu")
    gate, up = torch.exp2(28 * sizes - 8) * (signs - 0.5).sign()
    return gate, up


def find_gate(block: Any, apply: Callable[[Tensor, Tensor | None], Tensor], inner: int, has_gate: bool) -> Gate | None:
    """Tries the block's own code, so that a release of transformers which changes a formula is noticed.

    `apply` takes the gate's and up's products, or the one product and None.
    """
    function, settings = getattr(block, "act_fn", None), _settings(block)
    plain = Gate("silu", None, settings, type(function) if isinstance(function, torch.nn.Module) else None)
    plain.learn(block)
    if not (_is_stateless(function) and plain.holds(block)):
        return None
    gate, up = _probes(inner)
    found = apply(gate.clone(), up.clone() if has_gate else None)
    limits = [each for name, each in settings.items() if "limit" in name and type(each) in (int, float) and each > 0]
    for limit in [None, *limits] if has_gate else [None]:
        most = limit or torch.inf
        factor = up.clamp(-most, most) if has_gate else torch.ones_like(up)
        for activation, formula in _FORMULAS.items():
            expected = formula(gate.clamp(max=most), factor)
            bound = 2.0**-21 * expected.abs() + 2.0**-30 * factor.abs()  # eight of float32's roundings, or an underflow
            is_legal = has_gate or activation != "gpt_oss"
            if is_legal and found.shape == expected.shape and ((found - expected).abs() <= bound).all():
                return replace(plain, activation=activation, limit=limit)
    return None
