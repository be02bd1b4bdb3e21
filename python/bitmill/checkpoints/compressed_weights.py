"""compressed-tensors: the weights of each of its formats."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._codes import cdiv
from bitmill.checkpoints import floats
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.floats import Block
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, blaming, table_shapes, words
from bitmill.checkpoints.schemes import Scheme, groups_of, integer_codes
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

_KINDS = {  # of weights that each format holds
    "pack-quantized": ("int",),
    "int-quantized": ("int",),
    "float-quantized": ("fp8",),
    "naive-quantized": ("int", "fp8"),
    "nvfp4-pack-quantized": ("nvfp4",),
    "mxfp4-pack-quantized": ("mxfp4",),
    "mxfp6-pack-quantized": ("mxfp6",),
    "mxfp8-quantized": ("fp8",),
    "mixed-precision": ("int", "fp8", "nvfp4", "mxfp4", "mxfp6"),  # where no format is named
}
_NARROW_FLOATS = {(4, 16): "nvfp4", (4, 32): "mxfp4", (6, 32): "mxfp6"}  # by bits, and the size of a group
_LAYOUT, _OLD_LAYOUT = "compressed-tensors", "compressed-tensors-padded"
# Of weights and of activations. Observers only calibrate, and each tensor has its type on it.
ARGUMENTS = {"num_bits", "type", "symmetric", "strategy", "group_size", "block_structure", "dynamic", "actorder"}
ARGUMENTS |= {"observer", "observer_kwargs", "scale_dtype", "zp_dtype"}


@dataclass(frozen=True, kw_only=True)
class Compressed(Scheme):
    version: Setting  # of the package that wrote it
    layout: str = "mixed-precision"  # a key of _KINDS
    float_scales: str | None = None
    static_inputs: bool = False  # with one scale for them all
    usual_inputs: bool = True  # else bitmill lacks them, whatever their name

    def with_inputs(self, kind: str, group: int, *, static: bool, per_tensor: bool, symmetric: bool) -> "Compressed":
        """`kind` is such as "int8", "fp8" or "nvfp4", and `group` is 0 for none."""
        usual = kind in ("fp8", "int8") and symmetric
        if usual and not (static and per_tensor):
            kind = f"{kind}-g{group}" if group else "fp8-token" if kind == "fp8" and not static else kind
            usual = not static
        return replace(self, asked=kind, static_inputs=static and per_tensor, usual_inputs=usual)

    @property
    def activations(self) -> str | None:
        return super().activations if self.usual_inputs else None

    def _packing(self, module: Module) -> Packing:
        if self.codes.startswith("int"):
            return _integers(module, self)
        if self.codes == "fp8":
            packing = super()._packing(module)
        elif self.codes == "mxfp6":
            packing = floats.mxfp6(module)
        elif self.codes == "nvfp4":
            packing = floats.nvfp4(module, "weight_packed", "weight_global_scale", divides=True)
        else:
            packing = floats.mxfp4(module, module.matrix("weight_packed", "uint8"), "weight_scale")
        return _without_zeros(module, packing)

    def _input_scale(self, module: Module) -> str | None:
        # What bitmill does not take of these only rounds the inputs, and a layer that leaves them unrounded needs none.
        module.drop("input_scale", "input_zero_point", "input_global_scale")
        return "input_global_scale" if self.asked == "nvfp4" else "input_scale" if self.static_inputs else None


def strategy_of(arguments: Setting) -> str:
    size = arguments["group_size"].integer(0)
    return arguments["strategy"].word("group" if size > 0 else "channel" if size < 0 else "tensor")


def _block(weights: Setting) -> Block:
    strategy = weights["strategy"].choice(("tensor", "channel", "group", "tensor_group", "block"), strategy_of(weights))
    if strategy == "block":
        return weights["block_structure"].block()
    return groups_of(weights["group_size"]) if strategy.endswith("group") else strategy


def _float_kind(weights: Setting, block: Block) -> str:
    if (bits := weights["num_bits"].integer(8)) == 8:
        return "fp8"
    if bits not in (4, 6):
        raise weights["num_bits"].unsupported("floats of 4, 6 or 8 bits")
    if isinstance(block, str) or block[0] != 1 or (bits, block[1]) not in _NARROW_FLOATS:
        raise weights["group_size"].unsupported("FP4 in groups of 16 or 32, or FP6 in groups of 32")
    kind = _NARROW_FLOATS[bits, block[1]]
    # A byte of a scale is E4M3 in NVFP4 and an exponent in the others, and a tensor of bytes cannot say which.
    scales = weights["scale_dtype"]
    if scales.word("").removeprefix("torch.") in (("uint8", floats.E8M0) if kind == "nvfp4" else (floats.E4M3,)):
        raise scales.unsupported("E4M3 scales for groups of 16, or E8M0 scales for groups of 32")
    return kind


def read_scheme(weights: Setting, label: Setting, version: Setting) -> Compressed:
    format, block = label.choice(_KINDS, "mixed-precision"), _block(weights)
    is_integer = weights["type"].choice(("int", "float"), "int") == "int"
    weights.refuse_unknown(ARGUMENTS)
    codes = integer_codes(weights["num_bits"], 8) if is_integer else _float_kind(weights, block)
    if ("int" if is_integer else codes) not in _KINDS[format]:
        raise label.fault(f", but {weights.path} describes {codes}; mend the one that is wrong")
    symmetric = weights["symmetric"].flag(True)
    if not is_integer and not symmetric:
        raise weights["symmetric"].unsupported("symmetric floats")
    order = weights["actorder"]
    if isinstance(order.value, str):
        shuffled = order.choice(("weight", "static", "group", "dynamic")) in ("group", "dynamic")
    else:
        shuffled = order.flag(False)
    if shuffled and not is_integer and not isinstance(block, str):
        raise order.unsupported("floats whose groups are neighbours")
    sharing = block if isinstance(block, str) else f"{block[0]} x {block[1]}"
    basis = f"{format} {'' if symmetric else 'a'}symmetric {codes} with a scale per {sharing} (from {weights.file})"
    act_order = str(order) if shuffled else ""
    return Compressed(
        codes, block, basis=basis, symmetric=symmetric, act_order=act_order, layout=format, version=version
    )


def _words_for(count: int, bits: int, layout: str) -> int:
    return cdiv(count * bits, 32) if layout == _LAYOUT else cdiv(count, 32 // bits)


def _packed_as(module: Module, scheme: Compressed, codes: Stored) -> tuple[int, int, str]:
    """N, K and the layout. From 0.18 on, fields straddle words; before that, each word had only whole ones."""
    tensor = module.take("weight_shape", ("int64", "int32"), (2,))
    n, k = map(int, tensor.read(peek=True))
    bits = scheme.bits
    layouts = (_LAYOUT, _OLD_LAYOUT) if 32 % bits else (_LAYOUT,)
    fitting = [layout for layout in layouts if codes.shape == (n, _words_for(k, bits, layout))]
    if not fitting:
        raise tensor.fault(
            f"is [{n}, {k}], but {module.basis} would then have a weight_packed of "
            f"[{n}, {_words_for(k, bits, _LAYOUT)}] and not {list(codes.shape)}; check num_bits"
        )
    if len(fitting) == 1:  # as for every K that is a multiple of 32
        return n, k, fitting[0]
    written = scheme.version.release()
    if written is None or written == (0, 17):  # builds between the releases call themselves 0.17 too
        raise scheme.version.fault(
            f", which does not tell how the {bits}-bit codes of {module.name} are packed, and nor does their shape; "
            'set it to "0.16" if compressed-tensors 0.17.1 or older wrote them, and else to "0.18"'
        )
    return n, k, _LAYOUT if written > (0, 17) else _OLD_LAYOUT


def _as_words(codes: NDArray[Any], bits: int) -> NDArray[Any]:
    """Signed codes of a byte each, packed as "pack-quantized" has them."""
    if not -(2 ** (bits - 1)) <= codes.min() <= codes.max() < 2 ** (bits - 1):
        raise ValueError(f"codes range from {codes.min()} to {codes.max()}, beyond {bits} bits")
    return words(codes.view(np.uint8) + np.uint8(2 ** (bits - 1)), bits)


def _integers(module: Module, scheme: Compressed) -> Packing:
    is_packed = scheme.layout == "pack-quantized" or (
        scheme.layout == "mixed-precision" and "weight" not in module.tensors
    )
    bits = scheme.bits if is_packed else 4 if scheme.bits <= 4 else 8
    codes = module.matrix("weight_packed", "int32") if is_packed else module.matrix("weight", "int8")
    n, k, layout = _packed_as(module, scheme, codes) if is_packed else (codes.shape[0], codes.shape[1], _LAYOUT)
    block = (n if scheme.block == "tensor" else 1, k) if isinstance(scheme.block, str) else scheme.block
    rows, groups = cdiv(n, block[0]), cdiv(k, block[1])
    scales = module.take("weight_scale", FLOAT_TYPES, *table_shapes(rows, groups))

    zeros = module.tensors.get("weight_zero_point")  # old symmetric files have one, which is checked
    if zeros is not None and zeros.dtype == "int32" and is_packed and block[0] == 1:
        module.take("weight_zero_point", ("int32",), *table_shapes(_words_for(n, bits, layout), groups))
    elif zeros is not None or not scheme.symmetric:
        zeros = module.take("weight_zero_point", ("int8",), *table_shapes(rows, groups))
    take_order = module.take if scheme.act_order and groups > 1 else module.optional
    order = take_order("weight_g_idx", ("int32", "int64"), (k,))

    def by_row(table: NDArray[Any]) -> NDArray[Any]:
        return table.reshape(-1, groups) if block[0] == 1 else floats.spread(table, block, (1, block[1]), (n, k))

    def read() -> Weight:
        mends = {"zeros": f"check {module.basis}", "g_idx": f"check {module.basis}"}
        with blaming(mends, codes=codes, scales=scales, zeros=zeros, g_idx=order):
            return Weight.from_tensors(
                layout,
                codes.read() if is_packed else _as_words(codes.read(), bits),
                by_row(floats.read_scales(scales)),
                by_row(zeros.read()) if zeros else None,
                order.read() if order else None,
                bits=bits,
                group_size=scheme.group,
                symmetric=scheme.symmetric,
                k=k,
            )

    return Packing(scheme.format, (n, k), floats.scale_dtype_of(scales), read)


def _without_zeros(module: Module, packing: Packing) -> Packing:
    """Old files give floats a zero point too, which is 0."""
    zeros = module.optional("weight_zero_point", (floats.E4M3, "int8", "uint8", *FLOAT_TYPES))
    if zeros is None:
        return packing

    def read() -> Weight:
        if zeros.read().astype(np.float32).any():
            raise zeros.fault(f"is not all 0, but {module.basis} has no zero points; use a symmetric checkpoint")
        return packing.read()

    return replace(packing, read=read)
