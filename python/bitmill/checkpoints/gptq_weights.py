"""The tensors of GPTQ and AWQ, which have the same names and are packed differently."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._codes import cdiv
from bitmill.checkpoints.floats import read_scales, scale_dtype_of
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, blaming
from bitmill.checkpoints.schemes import Scheme
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

# Before 7.0, GPTQModel took these from each three words of 3-bit zero points. They do not have a 1 in each field.
_GPTQMODEL_OFFSETS = np.array([0x24924924, 0x92492492, 0x49249249], np.uint32)


@dataclass(frozen=True, kw_only=True)
class Packed(Scheme):
    layout: str  # of `Weight.from_tensors`; "gptqmodel" with 3 bits stands for the offsets above
    file: str  # of the settings
    float_scales: str | None = "float16"
    version_key: str = "checkpoint_format"
    versions: tuple[str, str] = ("gptq", "gptq_v2")  # that key's values for zero points stored less 1, and as they are
    may_be_signed: bool = False  # Quark labels two's complement codes as it does AWQ's unsigned ones

    @property
    def activations(self) -> None:
        """The settings name only a type, and a scale for each token may be coarser than the producer's."""

    @property
    def is_v1(self) -> bool:
        return self.layout in ("gptq", "gptqmodel", "gptq-masked")

    def _packing(self, module: Module) -> Packing:
        return _weight(module, self)

    def _input_scale(self, module: Module) -> None:
        if self.asked == "nvfp4":
            module.drop("activation_global_scale_bits")


def _all_fields_are(value: int, words: NDArray[np.uint32], bits: int, n: int) -> bool:
    """Of the words that hold no padding, if there are any."""
    run = sum(value << index * bits for index in range(32)).to_bytes(4 * bits, "little")
    full = words[:, : n * bits // 32]
    return bool(full.size and (full == np.resize(np.frombuffer(run, "<u4"), full.shape[1])).all())


def _read_zeros(zeros: Stored, scheme: Packed, n: int) -> tuple[str, NDArray[Any]]:
    """With the layout to read them in."""
    if scheme.layout in ("awq", "gptq-planar"):
        return scheme.layout, zeros.read()
    words = zeros.read().view(np.uint32)
    middle = 1 << (scheme.bits - 1)
    seeming = middle + (1 if scheme.is_v1 else -1)
    # No quantizer finds this one zero point for every group, whatever the settings say about symmetry.
    if _all_fields_are(seeming - scheme.is_v1, words, scheme.bits, n):
        mend = f'set "{scheme.version_key}" to "{scheme.versions[scheme.is_v1]}" in {scheme.file}'
        raise zeros.fault(
            f"gives every group the zero point {seeming}, as a symmetric layer of the other GPTQ version does; {mend}"
        )
    if scheme.bits == 3 and scheme.is_v1:
        # A symmetric layer shows how it was written, even where the settings have lost the writer's name.
        if _all_fields_are(middle - 1, words, 3, n):
            return "gptq", words.view(np.int32)
        restored = words + np.resize(_GPTQMODEL_OFFSETS, words.shape[1])
        if scheme.layout == "gptqmodel" or _all_fields_are(middle, restored, 3, n):
            return "gptq-v2", restored.view(np.int32)
    return scheme.layout, words.view(np.int32)


def _sign_bits(zeros: Stored, words: NDArray[Any], scheme: Packed) -> int:
    """What makes Quark's words unsigned. Zero points lie near the middle code, which is 0 if they are signed."""
    if scheme.symmetric:
        return 0 if words.any() else -0x77777778  # the top bit of each field
    pairs = words.view(np.uint8)
    fields = np.stack([pairs & 15, pairs >> 4])
    if ((fields < 4) | (fields >= 12)).mean() > 0.9:
        raise zeros.fault("seems to be of Quark's signed int4, which AWQ does not have; export the model as uint4")
    return 0


def _mends(scheme: Packed) -> dict[str, str]:
    if scheme.symmetric:
        also = ' and "zero_point" to true' if scheme.layout == "awq" else ""
        zeros = f'check the format in {scheme.file}, and only if the layer is asymmetric set "sym" to false{also}'
    else:
        zeros = (
            f'if GPTQModel wrote it, add "meta": {{"quantizer": ["gptqmodel:VERSION"]}} to {scheme.file}, and if each '
            'field wrapped by itself, as in QLLM, add "COMPATIBLE_WITH_AUTOGPTQ": true. AutoGPTQ, also under optimum, '
            "overwrote those zero points, so that the layer is wrong in any reader and must be quantized again"
        )
    return {"zeros": zeros, "g_idx": f"check group_size in {scheme.file}"}


def _read_order(order: Stored, groups: int) -> NDArray[Any]:
    indices = order.read()
    if groups > 1 and not indices.any():  # some converters leave it so, and engines disagree on what that means
        raise order.fault(f"puts every input in the first of {groups} groups; if their order is plain, remove it")
    return indices


def _weight(module: Module, scheme: Packed) -> Packing:
    bits, method = scheme.bits, "AWQ" if scheme.layout == "awq" else "GPTQ"
    module.basis = f"{method} with {bits} bits and group_size {scheme.group} (from {scheme.file})"
    codes = module.matrix("qweight", "int32")
    rows, cols = codes.shape
    module.basis += f" and a qweight of {list(codes.shape)}"
    order = None
    if scheme.layout == "awq":
        n, k = cols * 32 // bits, rows
    else:  # only g_idx can tell that the last word is not full
        lengths = [(length,) for length in range(rows * 32 // bits, (rows - 1) * 32 // bits, -1)]
        order = module.optional("g_idx", ("int32", "int64", "int16"), *lengths)
        n, k = cols, order.size if order else rows * 32 // bits
    groups = cdiv(k, scheme.group) if scheme.group > 0 else 1
    scales = module.take("scales", FLOAT_TYPES, (groups, n))
    zeros = module.take("qzeros", ("int32",), (groups, cdiv(n * bits, 32)))
    if scheme.act_order and groups > 1 and order is None:
        raise module.fault(
            f"has no g_idx to give each input's group, though {scheme.act_order}; pass the whole checkpoint, or if "
            "the inputs are in their plain order, set that to false"
        )

    def read() -> Weight:
        layout, points = _read_zeros(zeros, scheme, n)
        words = codes.read()
        if scheme.may_be_signed and (signs := _sign_bits(zeros, points, scheme)):
            words, points = words ^ signs, points ^ signs
        with blaming(_mends(scheme), codes=codes, scales=scales, zeros=zeros, g_idx=order):
            return Weight.from_tensors(
                layout,
                words,
                read_scales(scales),
                points,
                _read_order(order, groups) if order else None,
                bits=bits,
                group_size=scheme.group,
                symmetric=scheme.symmetric,
                k=k,
            )

    return Packing(scheme.format, (n, k), scale_dtype_of(scales), read)
