"""A gate and an up projection as one weight, for SwiGLU, GeGLU and their kin."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from bitmill import _core
from bitmill._arguments import nonzero, one_of
from bitmill.weights import Weight, handle_of, join

GateActivation: TypeAlias = Literal["silu", "gelu", "gelu_tanh", "relu2", "gpt_oss"]


def gate_code(activation: object, name: str = "activation") -> int:
    return one_of(activation, name, _core.GATES)


def gate_limit(limit: Any, name: str = "limit") -> float | None:
    if limit is not None and nonzero(limit, name) < 0:
        raise ValueError(f"{name} is {limit!r}; pass a positive number, such as 7, or None")
    return None if limit is None else float(limit)


@dataclass(frozen=True)
class GatedWeight:
    """With it, `matmul` gives activation(x @ gate.T) * (x @ up.T). Make one with `gated`.

    Attributes:
        weight: [2 * N, K], whose even rows are the gate's and whose odd rows are up's.
        activation: docs/fusion.md has the formulas.
        limit: The gate's product is first cut to at most this, and up's to within this of 0.
    """

    weight: Weight
    activation: GateActivation = "silu"
    limit: float | None = None

    def __post_init__(self) -> None:
        gate_code(self.activation)
        gate_limit(self.limit)
        if handle_of(self.weight, "weight").spec.n % 2:
            raise ValueError(f"weight has shape {self.weight.shape}; pass one with a row of up after each of the gate")

    @property
    def shape(self) -> tuple[int, int]:
        """(N, K), as the gate and up each have."""
        rows, k = self.weight.shape
        return rows // 2, k

    @property
    def format(self) -> str:
        return self.weight.format

    @property
    def nbytes(self) -> int:
        return self.weight.nbytes

    @property
    def device(self) -> str:
        return self.weight.device

    def to(self, device: object) -> "GatedWeight":
        """As `Weight.to`."""
        moved = self.weight.to(device)
        return self if moved is self.weight else GatedWeight(moved, self.activation, self.limit)

    def refill(self, gate: Weight, up: Weight) -> None:
        """Replaces the values in place, from weights like those that it was made of. As `Weight.refill` otherwise."""
        self.weight.refill(gated(gate, up).weight)


def gated(gate: Weight, up: Weight, activation: GateActivation = "silu", *, limit: float | None = None) -> GatedWeight:
    """Joins two weights [N, K] exactly, on the gate's device. The result shares no memory with them.

    Their rows alternate, so a format that shares scales between rows becomes one that repeats them: "fp8-block"
    becomes "fp8-g128", and "fp8-tensor" becomes "fp8-channel".
    """
    gate_code(activation)
    gate_limit(limit)
    handle_of(gate, "gate")
    handle_of(up, "up")
    if gate.shape != up.shape:
        raise ValueError(f"gate has shape {gate.shape} and up has shape {up.shape}; pass weights of one shape")
    return GatedWeight(join([gate, up], _core.ALTERNATING), activation, limit)


def split_gate(w: Weight | GatedWeight) -> tuple[Weight, int, float | None]:
    """The weight to multiply by, the library's code for its gate, which is 0 for none, and that gate's limit."""
    return (w.weight, _core.GATES[w.activation], w.limit) if isinstance(w, GatedWeight) else (w, 0, None)
