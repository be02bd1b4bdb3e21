"""For each kind of checkpoint: the tables that an engine loads for a layer, and how they become a `Weight`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from bitmill._arguments import is_int8, read_format, takes_activations
from bitmill.checkpoints.compressed_weights import Compressed
from bitmill.checkpoints.floats import Block, fp8_format
from bitmill.checkpoints.gptq_weights import Packed
from bitmill.checkpoints.schemes import LEAST_GROUP, Scheme, integer_format
from bitmill.plugins.schemes import Declined
from bitmill.plugins.switches import rounding_format, wanted_activations
from bitmill.plugins.tables import WHOLE, Shard, Table
from bitmill.weights import Weight, quantize

Tensors = Mapping[str, Tensor]
DENSE_FORMATS = {torch.bfloat16: "bf16", torch.float16: "fp16"}  # which hold these types exactly
_BLOCK = 128  # the side of "fp8-block"
_INPUT_SCALES = ("input_scale", "input_global_scale")  # x gets a scale for each token instead, or stays as it is


@dataclass(frozen=True)
class Recipe:
    format: str
    tables: Mapping[str, Table]  # by the checkpoint's suffixes, the codes first
    pack: Callable[[Tensors], Weight]
    order: str | None = None  # the suffix of g_idx, which `pack` takes beside the tables
    # The other tensors that a checkpoint may have. Some have values that every one of their words must be among.
    unused: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    activations: str | None = None  # "fp8" or "int8", for many tokens
    rounds: bool = False


def dense_recipe(format: str, dtype: torch.dtype) -> Recipe:
    is_exact = format == DENSE_FORMATS.get(dtype)
    tables = {"weight": Table(dtype)}
    return Recipe(format, tables, lambda each: quantize(each["weight"], format), rounds=not is_exact)


def find_recipe(scheme: Scheme, shard: Shard, dtype: torch.dtype) -> Recipe:
    """`dtype` is the model's."""
    if (scheme.codes == "fp8" and not scheme.divides) or _is_in_bytes(scheme):
        recipe = _bytes(scheme, shard)
    elif scheme.codes == "nvfp4" and scheme.group in (-1, 16):
        recipe = _nvfp4(isinstance(scheme, Compressed))
    elif scheme.codes == "mxfp4":
        recipe = _mxfp4("weight_packed" if isinstance(scheme, Compressed) else "weight")
    elif scheme.codes in ("int2", "int4", "int8") and _is_in_words(scheme):
        recipe = _integers(scheme, shard, dtype)
    else:
        raise Declined(f"the plug-in does not read this checkpoint's {scheme.codes}")
    for name, table in recipe.tables.items():
        is_cut_within = shard.cuts_k and table.is_cut_along_k and shard.k % table.cols
        if is_cut_within or any(rows % table.rows for rows in shard.parts):
            raise Declined(f"a rank's share of it ends inside an element of {name}")
    return recipe


def _is_in_bytes(scheme: Scheme) -> bool:
    is_signed = isinstance(scheme, Compressed) and scheme.layout in ("int-quantized", "naive-quantized")
    return is_signed and scheme.codes == "int8" and scheme.symmetric and not scheme.shuffled


def _is_in_words(scheme: Scheme) -> bool:
    if isinstance(scheme, Packed):
        return not scheme.may_be_signed
    return isinstance(scheme, Compressed) and scheme.layout == "pack-quantized"


def _stored_block(scheme: Scheme) -> tuple[int, int]:
    if isinstance(scheme.block, str):
        return (WHOLE if scheme.block == "tensor" else 1), WHOLE
    return scheme.block


def _group_within(group: int, shard: Shard) -> int:
    """The largest that neither a rank's edge nor a stored group's cuts."""
    if group == WHOLE or not shard.cuts_k:
        return group
    if (common := math.gcd(group, shard.k)) < LEAST_GROUP:
        raise Declined(f"a rank's {shard.k} inputs cut its groups of {group} too finely")
    return common


def _bytes(scheme: Scheme, shard: Shard) -> Recipe:
    stored, is_fp8 = _stored_block(scheme), scheme.codes == "fp8"
    cols = _group_within(stored[1], shard)
    is_in_blocks = (
        is_fp8 and WHOLE not in stored and all(size % _BLOCK == 0 for size in (stored[0], cols, *shard.parts))
    )
    rows, cols = (_BLOCK, _BLOCK) if is_in_blocks else (1, cols)
    block: Block = "channel" if cols == WHOLE else (rows, cols)
    format, name = fp8_format(block) if is_fp8 else integer_format(8, cols, symmetric=True), scheme.scales[0]
    scales = Table(torch.float32, rows=rows, cols=cols, stored=stored, is_cut_along_k=cols != WHOLE)
    return Recipe(
        format,
        {"weight": Table(torch.float8_e4m3fn if is_fp8 else torch.int8), name: scales},
        lambda each: Weight.from_codes(format, each["weight"], each[name]),
        unused=dict.fromkeys(_INPUT_SCALES, ()),
    )


def _nvfp4(divides: bool) -> Recipe:
    codes, factor = ("weight_packed", "weight_global_scale") if divides else ("weight", "weight_scale_2")
    tables = {
        codes: Table(torch.uint8, cols=2),
        "weight_scale": Table(torch.float8_e4m3fn, cols=16),
        factor: Table(torch.float32, cols=WHOLE, stored=(WHOLE, WHOLE), is_cut_along_k=False),
    }

    def pack(each: Tensors) -> Weight:
        scale, divisor = (None, each[factor]) if divides else (each[factor], None)
        return Weight.from_codes(
            "nvfp4", each[codes], each["weight_scale"], packed=True, global_scale=scale, global_divisor=divisor
        )

    return Recipe("nvfp4", tables, pack, unused=dict.fromkeys(_INPUT_SCALES, ()))


def _mxfp4(codes: str) -> Recipe:
    return Recipe(
        "mxfp4",
        {codes: Table(torch.uint8, cols=2), "weight_scale": Table(torch.uint8, cols=32)},
        lambda each: Weight.from_codes("mxfp4", each[codes], each["weight_scale"], packed=True),
        unused=dict.fromkeys(_INPUT_SCALES, ()),
    )


def _repeated(field: int, bits: int) -> int:
    """The int32 whose fields all have this value."""
    return int.from_bytes(sum(field << place for place in range(0, 32, bits)).to_bytes(4), signed=True)


def _integers(scheme: Scheme, shard: Shard, dtype: torch.dtype) -> Recipe:
    bits, fields, stored = scheme.bits, 32 // scheme.bits, _stored_block(scheme)
    if stored[0] != 1 and not scheme.symmetric:
        raise Declined("its rows share zero points")
    unused: dict[str, tuple[int, ...]]
    if isinstance(scheme, Packed):
        codes, scales, zeros, order = "qweight", "scales", "qzeros", "g_idx"
        layout, n_axis, dtype = scheme.layout, 1, torch.float16
        # Symmetric checkpoints mix up the two versions of GPTQ, which means no harm where no zero point is read.
        unused = {zeros: tuple(_repeated((1 << bits - 1) - less, bits) for less in (0, 1)), order: ()}
    else:
        codes, scales, zeros, order = "weight_packed", "weight_scale", "weight_zero_point", "weight_g_idx"
        layout, n_axis, unused = "compressed-tensors", 0, {zeros: (0,), order: (), "weight_shape": ()}
        unused |= dict.fromkeys(_INPUT_SCALES, ())
    # Under act-order a rank has some inputs of every group.
    group = stored[1] if scheme.shuffled else _group_within(stored[1], shard)
    is_cut = group != WHOLE and not scheme.shuffled
    tables = {
        codes: Table(torch.int32, n_axis, *((fields, 1) if layout == "awq" else (1, fields))),
        scales: Table(dtype, n_axis, 1, group, stored, is_cut, keeps_float_type=True),
    }
    if not scheme.symmetric:
        tables[zeros] = Table(torch.int32, n_axis, fields, group, (fields, stored[1]), is_cut)

    def pack(each: Tensors) -> Weight:
        return Weight.from_tensors(
            layout,
            *(each.get(name) for name in (codes, scales, zeros, order)),
            bits=bits,
            group_size=group or -1,
            symmetric=scheme.symmetric,
            k=shard.k,
            whole_k=shard.whole_k if scheme.shuffled and shard.cuts_k else None,
        )

    used_order = order if scheme.shuffled else None
    unused = {name: words for name, words in unused.items() if name not in (*tables, used_order)}
    return Recipe(integer_format(bits, group, scheme.symmetric), tables, pack, used_order, unused)


def recipe_for(scheme: Scheme | None, dtype: torch.dtype, shard: Shard) -> Recipe:
    """With no scheme, the layer is dense and is rounded."""
    recipe = dense_recipe(str(rounding_format()), dtype) if scheme is None else find_recipe(scheme, shard, dtype)
    asked = scheme and scheme.activations
    kind = asked.partition("-")[0] if asked else wanted_activations()
    return replace(recipe, activations=kind) if kind and _gains(recipe.format, kind) else recipe


def _gains(format: str, activations: str) -> bool:
    """Whether 8-bit tensor cores can take the weight: docs/w8a8.md lists the formats."""
    return takes_activations(format, activations) and read_format(format).has_byte_route(is_int8(activations))
