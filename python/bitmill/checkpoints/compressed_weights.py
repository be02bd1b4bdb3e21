"""compressed-tensors: the weights of each of its formats."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints import floats
from bitmill.checkpoints.config import Setting
from bitmill.checkpoints.integers import group_size, integer_format, packed_bits
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, blaming, cdiv, table_shapes
from bitmill.weights import Weight

_KINDS = {  # of weights that each format holds
    "pack-quantized": ("int",),
    "int-quantized": ("int",),
    "float-quantized": ("fp8",),
    "naive-quantized": ("int", "fp8"),
    "nvfp4-pack-quantized": ("nvfp4",),
    "mxfp4-pack-quantized": ("mxfp4",),
    "mixed-precision": ("int", "fp8", "nvfp4", "mxfp4"),  # where no format is named, the tensors tell
}
_FP4_KINDS = {16: "nvfp4", 32: "mxfp4"}  # by the size of a group


@dataclass(frozen=True)
class Scheme:
    format: str
    kind: str
    bits: int
    symmetric: bool
    block: tuple[int, int] | str  # the rows and columns that share a scale, or "tensor" or "channel"
    shuffled: bool
    described: str


def strategy_of(arguments: Setting) -> str:
    size = arguments["group_size"].integer(0)
    return arguments["strategy"].word("group" if size > 0 else "channel" if size < 0 else "tensor")


def _block(weights: Setting) -> tuple[int, int] | str:
    strategy = weights["strategy"].choice(("tensor", "channel", "group", "tensor_group", "block"), strategy_of(weights))
    if strategy == "block":
        return weights["block_structure"].block()
    if strategy.endswith("group"):
        size = group_size(weights["group_size"])
        return "channel" if size < 0 else (1, size)
    return strategy


def read_scheme(weights: Setting, label: Setting) -> Scheme:
    format = label.choice(_KINDS, "mixed-precision")
    bits, block = weights["num_bits"].integer(8), _block(weights)
    kind = weights["type"].choice(("int", "float"), "int")
    if kind == "float" and bits == 4:
        if isinstance(block, str) or block[0] != 1 or block[1] not in _FP4_KINDS:
            raise weights["group_size"].unsupported("FP4 in groups of 16 or 32")
        kind = _FP4_KINDS[block[1]]
    elif kind == "float":
        if bits != 8:
            raise weights["num_bits"].unsupported("floats of 4 or 8 bits")
        kind = "fp8"
    elif format in ("pack-quantized", "mixed-precision"):
        packed_bits(weights["num_bits"], 8)
    elif not 2 <= bits <= 8:
        raise weights["num_bits"].unsupported("2 to 8 bits")
    name = f"int{bits}" if kind == "int" else kind
    if kind not in _KINDS[format]:
        raise label.fault(f", but {weights.path} describes {name}; mend the one that is wrong")
    symmetric = weights["symmetric"].flag(True)
    if kind != "int" and not symmetric:
        raise weights["symmetric"].unsupported("symmetric floats")
    order = weights["actorder"].value
    shuffled = order is True or str(order).lower() in ("group", "dynamic")
    sharing = block if isinstance(block, str) else f"{block[0]} x {block[1]}"
    described = f"{format} {'' if symmetric else 'a'}symmetric {name} with a scale per {sharing} (from {weights.file})"
    return Scheme(format, kind, bits, symmetric, block, shuffled, described)


def _true_shape(module: Module, rows: int, words: int, per_word: int) -> tuple[int, int]:
    tensor = module.take("weight_shape", ("int64", "int32"), (2,))
    n, k = map(int, tensor.read(peek=True))
    if (n, cdiv(k, per_word)) != (rows, words):
        raise tensor.fault(
            f"is [{n}, {k}], but {module.basis} would then have a weight_packed of [{n}, {cdiv(k, per_word)}] and not "
            f"[{rows}, {words}]; check num_bits"
        )
    return n, k


def _as_words(codes: NDArray[Any], bits: int) -> NDArray[Any]:
    """Signed codes of a byte each, packed as "pack-quantized" has them."""
    if not -(2 ** (bits - 1)) <= codes.min() <= codes.max() < 2 ** (bits - 1):
        raise ValueError(f"codes range from {codes.min()} to {codes.max()}, beyond {bits} bits")
    fields = np.pad(codes.view(np.uint8) + np.uint8(2 ** (bits - 1)), ((0, 0), (0, -codes.shape[1] % (32 // bits))))
    return np.ascontiguousarray(fields if bits == 8 else fields[:, ::2] | fields[:, 1::2] << 4).view(np.int32)


def _integers(module: Module, scheme: Scheme) -> Packing:
    is_packed = scheme.format == "pack-quantized" or (
        scheme.format == "mixed-precision" and "weight" not in module.tensors
    )
    bits = scheme.bits if is_packed else 4 if scheme.bits <= 4 else 8
    codes = module.matrix("weight_packed", "int32") if is_packed else module.matrix("weight", "int8")
    n, k = _true_shape(module, codes.shape[0], codes.shape[1], 32 // bits) if is_packed else codes.shape
    block = (n if scheme.block == "tensor" else 1, k) if isinstance(scheme.block, str) else scheme.block
    group = -1 if isinstance(scheme.block, str) else block[1]
    rows, groups = cdiv(n, block[0]), cdiv(k, block[1])
    scales = module.take("weight_scale", FLOAT_TYPES, *table_shapes(rows, groups))

    zeros = module.tensors.get("weight_zero_point")  # old symmetric files have one, which is checked
    if zeros is not None and zeros.dtype == "int32" and is_packed and block[0] == 1:
        module.take("weight_zero_point", ("int32",), *table_shapes(cdiv(n, 32 // bits), groups))
    elif zeros is not None or not scheme.symmetric:
        zeros = module.take("weight_zero_point", ("int8",), *table_shapes(rows, groups))
    take_order = module.take if scheme.shuffled and groups > 1 else module.optional
    order = take_order("weight_g_idx", ("int32", "int64"), (k,))
    format = integer_format(bits, group, scheme.symmetric)

    def by_row(table: NDArray[Any]) -> NDArray[Any]:
        return table.reshape(-1, groups) if block[0] == 1 else floats.spread(table, block, (1, block[1]), (n, k))

    def read() -> Weight:
        mends = {"zeros": f"check {module.basis}", "g_idx": f"check {module.basis}"}
        with blaming(mends, codes=codes, scales=scales, zeros=zeros, g_idx=order):
            return Weight.from_tensors(
                "compressed-tensors",
                codes.read() if is_packed else _as_words(codes.read(), bits),
                by_row(floats.read_scales(scales)),
                by_row(zeros.read()) if zeros else None,
                order.read() if order else None,
                bits=bits,
                group_size=group,
                symmetric=scheme.symmetric,
                k=k,
            )

    return Packing(format, (n, k), floats.scale_dtype_of(scales), read)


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


def weight_of(module: Module, scheme: Scheme) -> Packing:
    module.basis = scheme.described
    if scheme.kind == "int":
        return _integers(module, scheme)
    if scheme.kind == "fp8":
        packing = floats.fp8(module, "weight_scale", scheme.block)
    elif scheme.kind == "nvfp4":
        packing = floats.nvfp4(module, "weight_packed", "weight_global_scale", divides=True)
    else:
        packing = floats.mxfp4(module, module.matrix("weight_packed", "uint8"), "weight_scale")
    return _without_zeros(module, packing)
