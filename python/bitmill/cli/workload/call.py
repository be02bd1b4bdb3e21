"""How the weights are multiplied."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from bitmill._arguments import activations_code, is_int8, takes_activations

_SCALED_FORMATS = ("fp8-tensor", "fp8-channel", "fp8-block", "int8-channel")


@dataclass(frozen=True)
class Call:
    """The fields are those of `bitmill.Problem`."""

    operation: Literal["matmul", "scaled_mm"] = "matmul"
    activations: Any = None
    fast_accumulation: bool = False
    invariant: bool = False

    def __post_init__(self) -> None:
        if self.operation not in ("matmul", "scaled_mm"):
            raise ValueError(f"--operation is {self.operation!r}; pass matmul or scaled_mm")
        activations_code(self.activations)
        if self.activations is not None and self.is_scaled:
            raise ValueError("--activations is for matmul, and scaled_mm takes x in 8 bits already; leave one out")
        if self.invariant and self.is_scaled:
            raise ValueError("--invariant is for matmul; leave it out, or --operation scaled_mm")
        if self.fast_accumulation and not self.has_8_bit_x:
            raise ValueError(
                "--fast-accumulation needs FP8 activations; add --activations fp8 or --operation scaled_mm"
            )

    @property
    def is_scaled(self) -> bool:
        return self.operation == "scaled_mm"

    @property
    def has_8_bit_x(self) -> bool:
        return self.activations is not None or self.is_scaled

    @property
    def option(self) -> str:
        return "--operation scaled_mm" if self.is_scaled else "--activations"

    @property
    def usual_format(self) -> str:
        return "int8-channel" if is_int8(self.activations) else "fp8-channel" if self.has_8_bit_x else "int4-g128"

    def takes(self, format: str) -> bool:
        if self.is_scaled:
            return format in _SCALED_FORMATS
        return self.activations is None or takes_activations(format, self.activations)

    def check_formats(self, formats: Iterable[str]) -> None:
        if refused := [format for format in formats if not self.takes(format)]:
            raise ValueError(f"{self.option} cannot take {refused[0]}; pass one such as {self.usual_format}")

    def __str__(self) -> str:
        words = [self.operation, *([f"{self.activations} activations"] if self.activations else [])]
        return ", ".join(words + ["fast accumulation"] * self.fast_accumulation + ["invariant"] * self.invariant)
