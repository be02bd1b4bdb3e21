"""What the settings of FP8, ModelOpt and Quark checkpoints come to for one layer."""

from dataclasses import dataclass
from typing import Any, Literal

from bitmill.checkpoints import floats, signed
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.expected import Expected
from bitmill.checkpoints.floats import Block
from bitmill.checkpoints.integers import integer_format
from bitmill.checkpoints.module import Inputs, Module, Packing

_INTEGERS = {"int8": signed.int8, "int4-along-k": signed.int4_along_k, "int4-along-n": signed.int4_along_n}
_INPUT_SCALES = ("input_scale", "activation_scale", "input_scale_2")


def dynamic_fp8(block: Block) -> str:
    """The activations that go with such weights."""
    return "fp8-token" if isinstance(block, str) else f"fp8-g{block[1]}"


@dataclass(frozen=True)
class Scheme:
    codes: Literal["fp8", "nvfp4", "mxfp4", "int8", "int4-along-k", "int4-along-n"]
    block: Block = "tensor"  # FP4 has its format's own groups, unless this gives NVFP4 longer ones
    activations: str | None = None  # as the checkpoint asks, which bitmill may lack
    basis: str = "its format"
    scales: tuple[str, ...] = ("weight_scale",)  # the names that they may have, the usual one first
    divides: bool = False  # by those scales

    def expected(self, scale_dtype: str | None = "float32") -> Expected:
        """`scale_dtype` is what the producer writes for FP8 and integers."""
        if self.codes == "fp8":
            return Expected(floats.fp8_format(self.block), self._supported, scale_dtype)
        if self.codes in _INTEGERS:
            return Expected(integer_format(8 if self.codes == "int8" else 4, self._group, True), None, scale_dtype)
        return Expected(self.codes, None, floats.E4M3 if self.codes == "nvfp4" else floats.E8M0)

    def read(self, module: Module) -> LayerReader:
        module.basis = self.basis
        return module.finish(self._packing(module), self._inputs(module))

    @property
    def _group(self) -> int:
        return -1 if isinstance(self.block, str) else self.block[1]

    @property
    def _supported(self) -> Any:
        runs = self.codes == "fp8" and self.activations in ("fp8", "fp8-token", "fp8-g128")
        return self.activations if runs else None

    def _packing(self, module: Module) -> Packing:
        suffix = module.suffix(*self.scales)
        if self.codes == "fp8":
            return floats.fp8(module, suffix, self.block, divides=self.divides)
        if self.codes == "nvfp4":
            return floats.nvfp4(module, "weight", "weight_scale_2", divides=False, group=max(self._group, 16))
        if self.codes == "mxfp4":
            return floats.mxfp4(module, module.matrix("weight", "uint8", "int8"), suffix)
        return _INTEGERS[self.codes](module, suffix, self._group)

    def _inputs(self, module: Module) -> Inputs:
        suffix = module.suffix(*_INPUT_SCALES)
        if self._supported == "fp8":
            return Inputs("fp8", scale=module.scalar(suffix))
        module.drop(suffix)
        if self._supported:
            return Inputs(self._supported)
        is_static = self.activations in ("fp8", "int8", "nvfp4")
        return Inputs(None, self.activations, module.optional_scalar(suffix) if is_static else None)


def multiplying(block: Block, static: bool, basis: str) -> Scheme:
    """FP8 as DeepSeek, Qwen and transformers write it. Its scales multiply, whatever their name suggests."""
    names = ("weight_scale", "weight_scale_inv") if isinstance(block, str) else ("weight_scale_inv", "weight_scale")
    return Scheme("fp8", block, "fp8" if static else dynamic_fp8(block), basis, (*names, "scale"))


def has_input_scale(module: Module) -> bool:
    return any(suffix in module.tensors for suffix in _INPUT_SCALES)
