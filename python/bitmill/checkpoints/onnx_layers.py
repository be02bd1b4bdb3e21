"""onnxruntime's three quantized matmul operators, each as a layer that is checked now and read later."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import FLOATS, make_spec
from bitmill._codes import cdiv
from bitmill.checkpoints.checkpoint import CheckpointError, LayerInfo, LayerReader
from bitmill.checkpoints.onnx_graph import Node
from bitmill.checkpoints.onnx_tensors import Stored
from bitmill.checkpoints.schemes import LEAST_GROUP, integer_format
from bitmill.weights import Weight

_NVFP4_GROUP = 16
_VERSION = 1  # of the operator set; a later one may give the same names other meanings


def _fits(shape: Sequence[int], wanted: Sequence[int]) -> bool:
    """Writers add axes of 1 and flatten, which moves no element. A transpose does, so it must not pass."""
    sizes = [size for size in shape if size != 1]
    return sizes == [size for size in wanted if size != 1] or sizes == [math.prod(wanted)]


class _Operator:
    """A node's attributes and inputs, with errors that say whose they are."""

    def __init__(self, path: Path, node: Node, roles: Sequence[str], attributes: Sequence[str] = ()) -> None:
        self._where = f"{path}: {node.op} node {node.name!r}"
        self._attributes = dict(node.attributes)
        self._inputs = {role: given for role, given in zip(roles, node.inputs, strict=False) if given}
        if extra := [given[0] for given in node.inputs[len(roles) :] if given]:
            raise self.error(f"it has the unknown input {extra[0]!r} after {roles[-1]}; a newer bitmill may know it")
        if node.version != _VERSION:
            raise self.error(f"it is from version {node.version} of {node.domain}, and bitmill knows only {_VERSION}")
        for name, count in Counter(name for name, _ in node.attributes).items():
            # ONNX leaves the names that start with two underscores to tools, and runtimes pass over them.
            if name not in ("N", "K", "block_size", *attributes) and not name.startswith("__"):
                raise self.error(
                    f"it has the unknown attribute {name!r}, which may change its result; a newer bitmill may know it"
                )
            if count > 1:
                raise self.error(f"its attribute {name} is given {count} times; export the model again")

    def error(self, cause: str) -> CheckpointError:
        return CheckpointError(f"{self._where}: {cause}")

    def integer(self, name: str, default: int | None = None, least: int = 1) -> int:
        value = self._attributes.get(name, default)
        if value is None:
            raise self.error(f"its attribute {name} is {'not an integer' if name in self._attributes else 'missing'}")
        if value < least:
            raise self.error(f"its attribute {name} is {value}, and must be at least {least}")
        return value

    def required(self, role: str, dtypes: Sequence[str], shape: Sequence[int] | None = None) -> Stored:
        if role not in self._inputs:
            raise self.error(f"its input {role} is missing")
        name, tensor = self._inputs[role]
        if isinstance(tensor, str):
            raise self.error(f"its {role}, {name!r}, is {tensor}; it must be an initializer or a Constant")
        if tensor.dtype not in dtypes:
            raise self.error(f"its {role}, {name!r}, has type {tensor.dtype}; it must be {' or '.join(dtypes)}")
        if shape is not None and not _fits(tensor.shape, shape):
            raise self.misshapen(role, tensor, f"the node's attributes and B call for {list(shape)}")
        return tensor

    def optional(self, role: str, dtypes: Sequence[str], shape: Sequence[int] | None = None) -> Stored | None:
        return self.required(role, dtypes, shape) if role in self._inputs else None

    def misshapen(self, role: str, tensor: Stored, reason: str) -> CheckpointError:
        return self.error(f"its {role}, {tensor.name!r}, has shape {list(tensor.shape)}, but {reason}")

    def matrix(self, dtypes: Sequence[str], codes_per_element: int) -> tuple[Stored, int, int]:
        """B, N and K, for the operators that take their sizes from B."""
        codes = self.required("B", dtypes)
        if len(codes.shape) != 2 or 0 in codes.shape:
            raise self.misshapen("B", codes, "it must be a matrix that is not empty")
        n, k = codes.shape[0], codes.shape[1] * codes_per_element
        for name, size in ("N", n), ("K", k):  # attributes in the operators' first versions
            if self.integer(name, size) != size:
                raise self.misshapen("B", codes, f"the attribute {name} is {self.integer(name)}")
        return codes, n, k

    def layer(self, info: LayerInfo, pack: Callable[[], Weight], scale_role: str = "") -> LayerReader:
        """Adds the bias and the activations' scale, and the file's names to the library's errors."""
        try:
            make_spec(info.format, *info.shape, None, None).weight_bytes()
        except ValueError as error:
            raise self.error(str(error)) from None
        bias = self.optional("bias", FLOATS, info.shape[:1])
        scale = self.optional(scale_role, FLOATS, ())

        def read_weight() -> Weight:
            try:
                return pack()
            except CheckpointError:
                raise
            except (TypeError, ValueError) as error:
                parts = [f"{role} {name!r}" for role, (name, _) in self._inputs.items() if role not in ("A", "bias")]
                raise self.error(f"{error} (in {', '.join(parts)})") from None

        def read_scale(tensor: Stored) -> float:
            value = float(tensor.read().item())
            if not 0 < value < math.inf:
                raise self.error(f"its {scale_role}, {tensor.name!r}, is {value}; it must be positive and finite")
            return value

        return LayerReader(
            replace(info, has_bias=bias is not None),
            read_weight,
            None if bias is None else lambda: bias.read().reshape(-1),
            None if scale is None else lambda: read_scale(scale),
        )


def _rows(tensor: Stored, n: int) -> NDArray[Any]:
    return tensor.read().reshape(n, -1)


def _matmul_nbits(path: Path, node: Node) -> LayerReader | None:
    roles = ("A", "B", "scales", "zero_points", "g_idx", "bias")
    op = _Operator(path, node, roles, ("bits", "weight_prepacked", "accuracy_level"))  # the last only permits rounding
    if prepacked := op.integer("weight_prepacked", 0, least=0):
        raise op.error(f"weight_prepacked is {prepacked}, a layout for one kind of GPU; export it without prepacking")
    n, k, bits, group = op.integer("N"), op.integer("K"), op.integer("bits", 4), op.integer("block_size")
    if bits not in (2, 4, 8):
        raise op.error(f"bits is {bits}; use a model with codes of 2, 4 or 8 bits")
    if group % LEAST_GROUP:
        raise op.error(f"block_size is {group}; it must be a multiple of {LEAST_GROUP}")
    groups = cdiv(k, group)
    packed = (n, groups, group * bits // 8)

    codes = op.required("B", ["uint8"])
    shape = codes.shape
    if 0 in shape and len(shape) == 3 and all(size in (0, full) for size, full in zip(shape, packed, strict=True)):
        return None  # an omitted projection, such as the slot of an adapter
    if not _fits(shape, packed) and shape != (n, packed[1] * packed[2]):
        raise op.misshapen("B", codes, f"N={n}, K={k}, bits={bits} and block_size={group} call for {list(packed)}")
    scales = op.required("scales", FLOATS, (n, groups))
    zeros = op.optional("zero_points", ["uint8", *FLOATS])
    scale_dtype, zero_dtype = scales.dtype, None
    if zeros is not None:
        zero_dtype = zeros.dtype
        op.required("zero_points", [zero_dtype], (n, cdiv(groups * bits, 8) if zero_dtype == "uint8" else groups))
        if zero_dtype not in ("uint8", scale_dtype):
            scale_dtype = zero_dtype = "float32"
    g_idx = op.optional("g_idx", ["int32", "int64"])
    if g_idx is not None and not _fits(g_idx.shape, [groups * group]):
        op.required("g_idx", [g_idx.dtype], [k])

    def pack() -> Weight:
        points = None if zeros is None else _rows(zeros, n)
        order = None if g_idx is None else g_idx.read().reshape(-1)[:k]
        tensors = _rows(codes, n), _rows(scales, n), points, order
        return Weight.from_tensors("matmul-nbits", *tensors, bits=bits, group_size=group, k=k)

    format = integer_format(bits, group, symmetric=zeros is None)
    return op.layer(LayerInfo(format, (n, k), scale_dtype, zero_dtype), pack)


def _block_fp8(path: Path, node: Node) -> LayerReader:
    op = _Operator(path, node, ("A", "B", "b_scale", "a_scale", "bias"))
    codes, n, k = op.matrix(["float8_e4m3fn"], 1)
    group = op.integer("block_size", 128)
    if group < min(k, LEAST_GROUP):
        raise op.error(f"block_size is {group}; use a model with blocks of {LEAST_GROUP} or more")
    scales = op.required("b_scale", FLOATS, (n, cdiv(k, group)))
    format = f"fp8-g{group}" if group < k else "fp8-channel"
    info = LayerInfo(format, (n, k), scales.dtype, activations="fp8" if op.optional("a_scale", FLOATS) else None)
    return op.layer(info, lambda: Weight.from_codes(format, codes.read(), _rows(scales, n)), "a_scale")


def _block_fp4(path: Path, node: Node) -> LayerReader:
    op = _Operator(path, node, ("A", "B", "weight_scale", "weight_scale_2", "input_scale", "bias"))
    codes, n, k = op.matrix(["uint8"], 2)
    group = op.integer("block_size", _NVFP4_GROUP)
    if group < k and group % _NVFP4_GROUP:
        raise op.error(f"block_size is {group}; use a model whose blocks are a multiple of {_NVFP4_GROUP}")
    scales = op.required("weight_scale", ["uint8", "float8_e4m3fn"], (n, cdiv(k, group)))
    multiplier = op.required("weight_scale_2", FLOATS, ())

    def pack() -> Weight:
        table = _rows(scales, n)
        if group != _NVFP4_GROUP:  # repeating a larger block's scale is exact
            table = table[:, np.arange(0, k, _NVFP4_GROUP) // group]
        return Weight.from_codes("nvfp4", codes.read(), table, global_scale=multiplier.read().reshape(()), packed=True)

    asked = "nvfp4" if op.optional("input_scale", FLOATS) else None
    return op.layer(LayerInfo("nvfp4", (n, k), "float8_e4m3fn", unsupported_activations=asked), pack, "input_scale")


# By domain and operator. A reader gives None for a node that stores no weight.
READERS: dict[tuple[str, str], Callable[[Path, Node], LayerReader | None]] = {
    ("com.microsoft", "MatMulNBits"): _matmul_nbits,
    ("com.microsoft", "MatMulBlockQuantizedFp8Weight"): _block_fp8,
    ("com.microsoft", "MatMulBlockQuantizedFp4Weight"): _block_fp4,
}
