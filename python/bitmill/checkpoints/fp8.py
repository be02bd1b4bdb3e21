"""Checkpoints whose quant_method is "fp8": DeepSeek's and Qwen's blocks, or one scale for a tensor."""

from bitmill.checkpoints import floats
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Settings
from bitmill.checkpoints.module import Inputs, Module


class Fp8:
    expects_layers = True

    def __init__(self, settings: Settings) -> None:
        settings.get("fmt").choice(("e4m3", "e4m3fn", "float8_e4m3fn"), "e4m3")
        size, scheme = settings.get("weight_block_size"), settings.get("activation_scheme")
        self._block = size.block() if size else None
        self._scheme = scheme.choice(("dynamic", "static")) if scheme else None
        blocks = f"weight_block_size {size.value}" if size else "no weight_block_size"
        self._basis = f"{self._scheme or 'dynamic'} FP8 with {blocks} (from {size.file})"

    def __call__(self, module: Module) -> LayerReader:
        module.basis = self._basis
        # All three multiply, whatever the first suggests.
        names = ("weight_scale_inv", "weight_scale") if self._block else ("weight_scale", "weight_scale_inv")
        packing = floats.fp8(module, module.suffix(*names, "scale"), self._block or "tensor")
        return module.finish(packing, self._inputs(module))

    def _inputs(self, module: Module) -> Inputs:
        suffix = module.suffix("input_scale", "activation_scale")
        if self._scheme == "static" or (self._scheme is None and suffix in module.tensors):
            return Inputs("fp8", scale=module.scalar(suffix))
        module.drop(suffix)
        if self._block is None:
            return Inputs("fp8-token")
        return Inputs("fp8-g128") if self._block[1] == 128 else Inputs(None, f"fp8-g{self._block[1]}")
