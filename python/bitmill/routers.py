"""The router of a mixture of experts, which chooses each token's experts and their weights."""

import copy
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from bitmill import _core
from bitmill._arguments import boolean, device_index, integer, nonzero, one_of
from bitmill._biases import placed, read_bias
from bitmill._kinds import kind_of, operand
from bitmill.weights import Weight, quantize

Scoring: TypeAlias = Literal["softmax", "sigmoid"]
_DENSE_FORMATS = {"bfloat16": "bf16", "float16": "fp16"}


@dataclass(frozen=True)
class Rule:
    """How a router chooses from its logits, and what it makes of their scores."""

    top_k: int
    scoring: Scoring
    renormalize: bool
    groups: int
    top_groups: int
    routed_scale: float

    def fields(self) -> dict[str, Any]:
        """For the C ABI's struct. The routed scale is among a call's options there."""
        fields = {name: each for name, each in vars(self).items() if name != "routed_scale"}
        return fields | {"scoring": one_of(self.scoring, "scoring", _core.SCORINGS)}


class Router:
    """Gives each token its `top_k` best ids by the scores of x @ weight.T + bias. docs/experts.md has the arguments.

    `weight` is [R, K], with a row for each id: a `Weight`, which is shared, or an array of float16 or bfloat16, which
    is packed exactly. The biases are copied.

    Attributes:
        weight: The `Weight`.
        bias: [R], or None.
        choice_bias: float32 [R], or None.
    """

    __slots__ = ("_fields", "_rule", "bias", "choice_bias", "weight")

    def __init__(
        self,
        weight: Any,
        top_k: int,
        *,
        scoring: Scoring = "softmax",
        renormalize: bool = False,
        bias: Any = None,
        choice_bias: Any = None,
        groups: int = 0,
        top_groups: int = 0,
        routed_scale: float = 1.0,
        device: object = None,
    ) -> None:
        sizes = integer(groups, "groups"), integer(top_groups, "top_groups")
        scale = nonzero(routed_scale, "routed_scale")
        self._rule = Rule(integer(top_k, "top_k"), scoring, boolean(renormalize, "renormalize"), *sizes, scale)
        self._fields = self._rule.fields()
        self._take(_packed(weight, device), bias, choice_bias)

    def _take(self, weight: Weight, bias: Any, choice_bias: Any) -> None:
        shape, place = weight.shape[:1], (weight._kind, weight._index)
        for_choosing = read_bias(choice_bias, "choice_bias", shape)
        self.weight = weight
        self.bias = placed(read_bias(bias, "bias", shape), *place)
        self.choice_bias = placed(None if for_choosing is None else for_choosing.astype(np.float32), *place)

    @property
    def top_k(self) -> int:
        return self._rule.top_k

    @property
    def device(self) -> str:
        return self.weight.device

    def __repr__(self) -> str:
        return f"Router({self.weight!r}, {', '.join(f'{name}={each!r}' for name, each in vars(self._rule).items())})"

    def to(self, device: object) -> Self:
        """A copy on "cpu", "cuda" or "cuda:N", or this router if it is there already."""
        return self if device_index(device) == self.weight._index else self._with(self.weight.to(device))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self._with(copy.deepcopy(self.weight, memo))

    def _with(self, weight: Weight) -> Self:
        other = copy.copy(self)
        other._take(weight, self.bias, self.choice_bias)
        return other


def router_arguments(router: Router, stream: int) -> "_core.Router":
    """As the binding takes a router, for work on `stream`."""
    fields = checked_router(router)._fields
    if router.bias is not None:
        fields = fields | {"bias": operand(router.bias, "the router's bias", stream)}
    if router.choice_bias is not None:
        fields = fields | {"choice_bias": operand(router.choice_bias, "choice_bias", stream)}
    return router.weight._handle, fields


def checked_router(router: Router) -> Router:
    if not isinstance(router, Router):
        raise TypeError(f"router is of type {type(router).__name__}; pass a bitmill.Router")
    return router


def _packed(weight: Any, device: object) -> Weight:
    if isinstance(weight, Weight):
        return weight._standalone() if device is None else weight._standalone().to(device)
    view = kind_of(weight, "weight").view(weight, "weight", 0)
    if len(view.shape) != 2:
        raise ValueError(f"weight has shape {view.shape}; pass a matrix [R, K], with a row for each id")
    if view.dtype not in _DENSE_FORMATS:
        raise TypeError(
            f"weight has type {view.dtype}, which no format holds exactly; convert it to x's type, or round it by "
            "name, as in bitmill.quantize(weight, 'bf16')"
        )
    return quantize(weight, _DENSE_FORMATS[view.dtype], device=device)
