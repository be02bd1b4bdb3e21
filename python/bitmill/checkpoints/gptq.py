"""GPTQ and AWQ, which have the same tensors and pack them differently."""

import re
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import LayerReader
from bitmill.checkpoints.config import Setting, Settings
from bitmill.checkpoints.floats import read_scales, scale_dtype_of
from bitmill.checkpoints.integers import group_size, integer_format, packed_bits
from bitmill.checkpoints.module import FLOAT_TYPES, Module, Packing, blaming, cdiv
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight


@dataclass(frozen=True)
class _Scheme:
    layout: str
    bits: int
    group: int
    symmetric: bool
    shuffled: bool
    file: str  # of the settings


def _gptq_layout(settings: Settings) -> str:
    if (marlin := settings.get("is_marlin_format")).flag(False):
        raise marlin.unsupported("the gptq or gptq_v2 format")
    labels = settings.all("checkpoint_format", "format")
    versions = [label.choice(("gptq", "gptq_v2")) for label in labels]
    for label, version in zip(labels, versions, strict=True):
        if version != versions[0]:  # the tensors cannot settle this
            raise labels[0].fault(f", but in {label.file} {label}; mend the one that is wrong")
    if "gptq_v2" in versions:
        return "gptq-v2"
    # From 0.9 on, GPTQModel takes the ones from whole words, which matters where a zero point is 0.
    for meta in settings.all("meta"):
        quantizers = str(meta["quantizer"].value) if isinstance(meta.value, dict) else ""
        match = re.search(r"gptqmodel:\s*v?(\d{1,9})\.(\d{1,9})", quantizers, re.IGNORECASE)
        if match and (int(match[1]), int(match[2])) >= (0, 9):
            return "gptqmodel"
    return "gptq"


def _awq_layout(settings: Settings) -> str:
    for label in settings.all("version", "format", "checkpoint_format"):
        label.choice(("gemm",))
    if (backend := settings.get("backend")).word("").replace("_", "-") == "llm-awq":
        raise backend.unsupported("AutoAWQ's gemm layout")
    return "awq"


def _scheme(layout: str, settings: Settings) -> _Scheme:
    bits = settings.get("bits", "w_bit")
    if layout == "awq" and bits.integer(4) != 4:
        raise bits.unsupported("4 bits")
    count = 4 if layout == "awq" else packed_bits(bits)
    # Unless the config promises otherwise, the zero points are kept, which is right whatever they are.
    symmetric = not settings.get("zero_point").flag(True) if layout == "awq" else settings.get("sym").flag(False)
    shuffled = settings.get("desc_act").flag(False) and not settings.get("static_groups").flag(False)
    size = settings.get("group_size", "q_group_size")
    return _Scheme(layout, count, group_size(size), symmetric, shuffled and layout != "awq", size.file)


def _ones(bits: int) -> np.uint32:
    """A word with 1 in each field."""
    return np.uint32(0xFFFFFFFF // (2**bits - 1))


def _raised(zeros: Stored, words: NDArray[np.uint32], bits: int) -> NDArray[np.uint32]:
    """v1 zero points of an unknown writer as v2's. The library could do this, but could not say where its doubt is."""
    ones = _ones(bits)
    tops = ones << np.uint32(bits - 1)
    lows = (words & ~tops) + ones  # no carry leaves a field
    if (lows & words & tops).any():
        warnings.warn(
            f"{zeros.file.label}: {zeros.name} has fields of all ones, on which GPTQ writers disagree; each was read "
            'as the zero point 0. If GPTQModel wrote it, give the config "meta": {"quantizer": ["gptqmodel:0.9.0"]}. '
            "If AutoGPTQ did, it overwrote their neighbours, and those outputs are wrong in any reader",
            stacklevel=5,
        )
    raised: NDArray[np.uint32] = lows ^ (words & tops)
    return raised


def _if_mislabelled(scheme: _Scheme) -> tuple[int, str]:
    """What a symmetric layer of the other version has as its zero points when read as this one, and the mend."""
    other, shift = ("gptq", -1) if scheme.layout == "gptq-v2" else ("gptq_v2", 1)
    return 2 ** (scheme.bits - 1) + shift, f'set "checkpoint_format" to "{other}" in {scheme.file}'


def _read_zeros(zeros: Stored, scheme: _Scheme, n: int) -> tuple[str, NDArray[Any]]:
    """With the layout to read them in. The library checks those of a layer that is said to be symmetric."""
    if scheme.symmetric or scheme.layout == "awq":
        return scheme.layout, zeros.read()
    words = zeros.read().view(np.uint32)
    value, mend = _if_mislabelled(scheme)
    full = words[:, : n * scheme.bits // 32]
    if full.size and (full == _ones(scheme.bits) * np.uint32(value - (scheme.layout != "gptq-v2"))).all():
        doubt = f"gives every group the zero point {value}, as a symmetric layer of the other GPTQ version does"
        warnings.warn(str(zeros.fault(f"{doubt}; if the checkpoint is mislabelled, {mend}")), stacklevel=4)
    if scheme.layout == "gptq":
        return "gptq-v2", _raised(zeros, words, scheme.bits).view(np.int32)
    return scheme.layout, words.view(np.int32)


def _mends(scheme: _Scheme) -> dict[str, str]:
    zeros = f'set "zero_point" to true in {scheme.file}'
    if scheme.layout != "awq":
        value, mend = _if_mislabelled(scheme)
        zeros = f'if they are all {value}, the checkpoint is mislabelled: {mend}. Otherwise set "sym" to false'
    return {"zeros": zeros, "g_idx": f"check group_size in {scheme.file}"}


def _packing(module: Module, scheme: _Scheme) -> Packing:
    method, per_word = "AWQ" if scheme.layout == "awq" else "GPTQ", 32 // scheme.bits
    module.basis = f"{method} with {scheme.bits} bits and group_size {scheme.group} (from {scheme.file})"
    codes = module.matrix("qweight", "int32")
    rows, cols = codes.shape
    module.basis += f" and a qweight of {list(codes.shape)}"
    order = None
    if scheme.layout == "awq":
        n, k = cols * per_word, rows
    else:  # only g_idx can tell that the last word is not full
        lengths = [(rows * per_word - spare,) for spare in range(per_word)]
        order = module.optional("g_idx", ("int32", "int64", "int16"), *lengths)
        n, k = cols, order.size if order else rows * per_word
    groups = cdiv(k, scheme.group) if scheme.group > 0 else 1
    scales = module.take("scales", FLOAT_TYPES, (groups, n))
    zeros = module.take("qzeros", ("int32",), (groups, cdiv(n, per_word)))

    def read() -> Weight:
        if scheme.shuffled and groups > 1 and order is None:
            doubt = f"has no g_idx, though {scheme.file} says desc_act; its inputs were taken in their plain order"
            warnings.warn(str(module.fault(doubt)), stacklevel=3)
        layout, points = _read_zeros(zeros, scheme, n)
        with blaming(_mends(scheme), codes=codes, scales=scales, zeros=zeros, g_idx=order):
            return Weight.from_tensors(
                layout,
                codes.read(),
                read_scales(scales),
                points,
                order.read() if order else None,
                bits=scheme.bits,
                group_size=scheme.group,
                symmetric=scheme.symmetric,
                k=k,
            )

    return Packing(integer_format(scheme.bits, scheme.group, scheme.symmetric), (n, k), scale_dtype_of(scales), read)


class Gptq:
    expects_layers = True
    _find_layout = staticmethod(_gptq_layout)

    def __init__(self, settings: Settings) -> None:
        layout = self._find_layout(settings)
        if (words := settings.get("pack_dtype")).word("int32").removeprefix("torch.") != "int32":
            raise words.unsupported("int32")
        if (rotation := settings.get("rotation")).value:
            raise rotation.unsupported("no rotations")
        self._layout, self._settings = layout, settings
        self._schemes: dict[str, _Scheme] = {}  # by the entry of `dynamic`, so that an unused one may be anything
        self._usual = _scheme(layout, settings)
        dynamic = settings.get("dynamic")
        entries = sorted(dynamic.entries().items(), key=lambda entry: not entry[0].startswith("-:"))
        self._dynamic = [(key, dynamic.pattern(re.sub(r"^[-+]:", "", key)), value) for key, value in entries]

    def __call__(self, module: Module) -> LayerReader:
        hit = next(((key, value) for key, pattern, value in self._dynamic if pattern.match(module.name)), None)
        return module.finish(_packing(module, self._usual if hit is None else self._overridden(module, *hit)))

    def _overridden(self, module: Module, key: str, overrides: Setting) -> _Scheme:
        if key.startswith("-:"):
            raise module.fault(f"is quantized, but dynamic in {overrides.file} leaves it out by {key!r}; mend that")
        if key not in self._schemes:
            self._schemes[key] = _scheme(self._layout, Settings(overrides, *self._settings.sections))
        return self._schemes[key]


class Awq(Gptq):
    _find_layout = staticmethod(_awq_layout)
