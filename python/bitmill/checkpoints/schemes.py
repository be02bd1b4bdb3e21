"""What a checkpoint's settings come to for one layer. Each method's reader turns its own into a Scheme."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from bitmill import _core
from bitmill._arguments import takes_activations
from bitmill._codes import cdiv
from bitmill.checkpoints import floats
from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.floats import Block
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, blaming, table_shapes
from bitmill.weights import Weight

LEAST_GROUP = 16
_INPUT_SCALES = ("input_scale", "activation_scale", "input_scale_2")
# The types of a matrix of signed codes, and the outputs and inputs in each byte. The even one is in the low nibble.
_SIGNED = {"int8": (("int8",), 1, 1), "int4-along-k": (("int8", "uint8"), 1, 2), "int4-along-n": (("uint8",), 2, 1)}
_SIGNS = np.uint8(0x88)  # flipping both nibbles' signs adds 8 to each, as the int4 formats count


@dataclass(frozen=True)
class Scheme:
    """It reads the tensors of FP8, ModelOpt and Quark checkpoints. GPTQ and compressed-tensors have subclasses."""

    codes: str  # "fp8", "nvfp4", "mxfp4", a key of _SIGNED, or for a subclass "mxfp6" or "int2" to "int8"
    block: Block = "tensor"  # FP4 has its format's own groups, unless this gives NVFP4 longer ones
    asked: str | None = None  # the activations, which bitmill may lack
    basis: str = "its format"  # what errors call the settings
    scales: tuple[str, ...] = ("weight_scale",)  # the names that they may have, the usual one first
    divides: bool = False  # by those scales
    symmetric: bool = True
    act_order: str = ""  # the setting that says so, if the inputs of a group are not neighbours
    float_scales: str | None = "float32"  # as the producer writes them for FP8 and integers; None for the model's type

    @property
    def bits(self) -> int:
        """Of integers."""
        return int(self.codes[3])

    @property
    def group(self) -> int:
        return -1 if isinstance(self.block, str) else self.block[1]

    @property
    def format(self) -> str:
        if self.codes.startswith("int"):
            return integer_format(self.bits, self.group, self.symmetric)
        return self.codes if self.codes.endswith("fp4") else floats.fp8_format(self.block)

    @property
    def scale_dtype(self) -> str | None:
        return {"nvfp4": floats.E4M3, "mxfp4": floats.E8M0}.get(self.codes, self.float_scales)

    @property
    def shuffled(self) -> bool:
        return bool(self.act_order) and self.group > 0

    @property
    def activations(self) -> str | None:
        """Those that were asked for, if bitmill has them."""
        is_known = self.asked in _core.ACTIVATIONS and self.codes != "mxfp6"
        return self.asked if is_known and takes_activations(self.format, str(self.asked)) else None

    def read(self, module: Module) -> LayerReader:
        module.basis = self.basis
        unsupported = None if self.activations else self.asked
        packing, input_scale = self._packing(module), self._input_scale(module)
        if self.codes != "fp8" and input_scale not in module.tensors:  # x then has a scale for each token
            input_scale = None
        return module.finish(packing, self.activations, unsupported, input_scale)

    def _packing(self, module: Module) -> Packing:
        suffix = module.suffix(*self.scales)
        if self.codes == "fp8":
            return floats.fp8(module, suffix, self.block, divides=self.divides)
        if self.codes == "nvfp4":
            return floats.nvfp4(module, "weight", "weight_scale_2", divides=False, group=max(self.group, 16))
        if self.codes == "mxfp4":
            return floats.mxfp4(module, module.matrix("weight", "uint8", "int8"), suffix)
        return self._signed(module, suffix)

    def _signed(self, module: Module, suffix: str) -> Packing:
        """Symmetric integers in two's complement, as ModelOpt and TensorRT-LLM store them."""
        dtypes, outputs, inputs = _SIGNED[self.codes]
        codes = module.matrix("weight", *dtypes)
        n, k = codes.shape[0] * outputs, codes.shape[1] * inputs
        scales = module.take(suffix, FLOAT_TYPES, *table_shapes(n, cdiv(k, self.group) if self.group > 0 else 1))

        def read() -> Weight:
            values = codes.read() if self.bits == 8 else codes.read().view(np.uint8) ^ _SIGNS
            if outputs == 2:
                values = np.stack([values & 15, values >> 4], axis=1).reshape(n, k)
            table = floats.read_scales(scales).reshape(n, -1)
            with blaming(codes=codes, scales=scales):
                return Weight.from_codes(self.format, values, table, packed=inputs == 2)

        return Packing(self.format, (n, k), floats.scale_dtype_of(scales), read)

    def _input_scale(self, module: Module) -> str | None:
        """The suffix of the activations' static scale, if they have one."""
        suffix = module.suffix(*_INPUT_SCALES)
        module.drop(suffix)
        return suffix if self.asked in ("fp8", "int8", "nvfp4") else None


class Method(ABC):
    """The reader of one quant_method. Its constructor checks the settings."""

    expects_layers = True  # whether they say that some weights are quantized

    @abstractmethod
    def expected(self, name: str) -> Scheme | None:
        """What the settings alone say about a layer, for those who have no tensors. None if it is dense."""

    @abstractmethod
    def __call__(self, module: Module) -> LayerReader: ...


def integer_codes(bits: Setting, default: int | None = None) -> str:
    if not 2 <= (count := bits.integer(default)) <= 8:
        raise bits.unsupported("2 to 8 bits")
    return f"int{count}"


def groups_of(size: Setting, default: int | None = None) -> Block:
    if (count := size.integer(default)) != -1 and count < LEAST_GROUP:
        raise size.unsupported(f"groups of {LEAST_GROUP} or more, or -1 for whole rows")
    return (1, count) if count > 0 else "channel"


def integer_format(bits: int, group: int, symmetric: bool) -> str:
    """As `Weight.from_tensors` names it."""
    grouping = f"g{group}" if group > 0 else "channel"
    return f"int{4 if bits <= 4 else 8}-{grouping}{'' if symmetric else '-zeros'}"


def dynamic_fp8(block: Block) -> str:
    """The activations that go with such weights."""
    return "fp8-token" if isinstance(block, str) else f"fp8-g{block[1]}"


def multiplying(block: Block, static: bool, basis: str) -> Scheme:
    """FP8 as DeepSeek, Qwen and transformers write it. Its scales multiply, whatever their name suggests."""
    names = ("weight_scale", "weight_scale_inv") if isinstance(block, str) else ("weight_scale_inv", "weight_scale")
    return Scheme("fp8", block, "fp8" if static else dynamic_fp8(block), basis, (*names, "scale"))


def has_input_scale(module: Module) -> bool:
    return any(suffix in module.tensors for suffix in _INPUT_SCALES)
