"""Slices, joins, unpacking and gathered weights."""

import copy
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitmill
from bitmill import Weight
from bitmill.cli.samples import VARIANTS, Variant, draw
from bitmill.timing import Arm, measure
from support import assert_product, assert_same_bits, dequantized, normal


def weight(rng, format, n, k, scale_dtype="float32", device="cpu"):
    return draw(Variant(format, scale_dtype), n, k, rng).weight(device)


def shuffled(rng, n, k, format="int4-g32", device="cpu"):
    parts = vars(weight(rng, format, n, k).unpack())
    return Weight.from_codes(**parts | {"columns": rng.permutation(k)}, device=device)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_unpacking_gives_the_same_weight(rng, device, variant):
    w = draw(variant, 161, 299, rng).weight(device)
    for source in (w, w[3:, 7:]):
        again = Weight.from_codes(**vars(source.unpack()))
        facts = [(each.format, each.shape, each.scale_dtype, each.zero_dtype, each.nbytes) for each in (again, source)]
        assert facts[0] == facts[1]
        assert_same_bits(again.dequantize(), source.dequantize())


def test_unpacking_gives_the_callers_own_arrays(rng):
    sample = draw(Variant("int4-g32-zeros", "float16"), 5, 64, rng)
    parts = sample.weight("cpu").unpack()
    assert_same_bits(parts.codes, sample.codes[:, 0::2] | sample.codes[:, 1::2] << 4)
    assert_same_bits(parts.scales, sample.scales)
    assert_same_bits(parts.zeros, sample.zeros)
    assert (parts.k, parts.packed, parts.columns, parts.global_scale) == (64, True, None, None)


@given(st.sampled_from(VARIANTS), st.data())
def test_slices_of_slices_are_exact(variant, data):
    w = draw(variant, 300, 700, np.random.default_rng(0)).weight("cpu")
    values = w.dequantize()
    for _ in range(2):
        (n, k), unit = values.shape, data.draw(st.sampled_from([1, 16, 64, 128]))
        row, col = (data.draw(st.integers(0, size - 1)) // unit * unit for size in (n, k))
        rows = slice(row, data.draw(st.integers(row + 1, n)), data.draw(st.sampled_from([1, 1, 2, 5])))
        cols = slice(col, data.draw(st.integers(col + 1, k)))
        w, values = w[rows, cols], values[rows, cols]
        assert_same_bits(w.dequantize(), values)


@pytest.mark.parametrize(
    ("format", "index", "expected", "gathered_k"),
    [
        ("int4-g128", np.s_[5:, 256:700], "int4-g128", None),
        ("int4-g128", np.s_[:, 96:], "int4-g32", None),
        ("int4-g128", np.s_[:, 64:], "int4-g64", None),
        ("int4-g128", np.s_[:, 130:140], "int4-g128", None),
        ("int4-g128", np.s_[:, 1:], "int4-g128", 1024),
        ("int8-channel", np.s_[-7:, 3:-3], "int8-channel", None),
        ("fp8-tensor", np.s_[1::2, 3:], "fp8-tensor", None),
        ("fp8-block", np.s_[128:200, 128:], "fp8-block", None),
        ("fp8-block", np.s_[64:], "fp8-g128", None),
        ("fp8-block", np.s_[:, 192:], "fp8-g64", None),
    ],
)
def test_a_slice_keeps_the_coarsest_format(rng, format, index, expected, gathered_k):
    w = weight(rng, format, 260, 1024)
    assert (w[index].format, w[index].gathered_k) == (expected, gathered_k)
    assert_same_bits(w[index].dequantize(), w.dequantize()[index])


@pytest.mark.parametrize(
    ("make", "cuts"),
    [
        (lambda rng: weight(rng, "fp8-block", 400, 400), [0, 64, 192, 320, 400]),
        (lambda rng: weight(rng, "int4-g128", 8, 29568, "float16"), range(0, 29569, 7392)),
        (lambda rng: weight(rng, "mxfp4", 8, 2880, "float8_e8m0fnu"), range(0, 2881, 720)),
        (lambda rng: weight(rng, "nvfp4", 8, 100, "float8_e4m3fn"), [0, 33, 67, 100]),
        (lambda rng: shuffled(rng, 8, 8192), range(0, 8193, 2048)),
    ],
)
def test_shards_that_cut_groups_add_up(rng, device, make, cuts):
    w = make(rng).to(device)
    values, shards = dequantized(w), [w[:, first:end] for first, end in pairwise(cuts)]
    for shard, (first, end) in zip(shards, pairwise(cuts), strict=True):
        assert shard.device == device
        assert_same_bits(shard.dequantize(), values[:, first:end])
        x = bitmill.to_device(normal(rng, (3, end - first)), device)
        assert_product(bitmill.matmul(x, shard), x, values[:, first:end])
    assert_same_bits(bitmill.concat(shards, axis=1).dequantize(), values)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(
    ("variants", "size", "expected"),
    [
        ([Variant("int4-g128", "float16")] * 3, 128, ("int4-g128", "float16")),
        ([Variant("int4-g128", "float16"), Variant("int4-g32-zeros", "bfloat16")], 128, ("int4-g32-zeros", "float32")),
        ([Variant("int8-g64-zeros", "bfloat16"), Variant("int8-g64-zeros", "bfloat16", True)], 64, None),
        ([Variant("int4-channel", "float16"), Variant("int4-g40", "float16")], 100, None),
        ([Variant("fp8-block", "float32")] * 2, 256, ("fp8-block", "float32")),
        ([Variant("fp8-block", "float32")] * 2, 192, None),
        ([Variant("fp8-tensor", "float32")] * 3, 77, None),
        ([Variant("mxfp4", "float8_e8m0fnu")] * 2, 50, ("mxfp4", "float8_e8m0fnu")),
    ],
)
def test_joins_are_exact(rng, axis, variants, size, expected):
    parts = [draw(variant, *np.roll([size, 300], axis), rng).weight("cpu") for variant in variants]
    joined = bitmill.concat(iter(parts), axis)
    np.testing.assert_array_equal(joined.dequantize(), np.concatenate([part.dequantize() for part in parts], axis))
    assert expected in (None, (joined.format, joined.scale_dtype))


def test_joined_parts_keep_their_global_scales(rng):
    sample = draw(Variant("nvfp4", "float8_e4m3fn"), 24, 64, rng)
    factors = {"global_divisor": 1024.0}, {"global_divisor": 2048.0}, {"global_scale": 0.3}, {"global_divisor": 7.0}
    parts = [Weight.from_codes("nvfp4", sample.codes, sample.scales, **factor) for factor in factors]
    joined = bitmill.concat(parts)
    values = joined.dequantize()
    assert_same_bits(values, np.concatenate([part.dequantize() for part in parts]))
    assert_same_bits(values[24:48], values[:24] / 2)
    assert_same_bits(Weight.from_codes(**vars(joined.unpack())).dequantize(), values)
    with pytest.raises(ValueError, match="different global scales in row 0"):
        bitmill.concat(parts[:2], axis=1)


def test_act_orders_join_only_if_they_agree(rng):
    w = shuffled(rng, 40, 256)
    joined = bitmill.concat([w[:7], w[7:]])
    assert joined.nbytes == w.nbytes
    assert_same_bits(joined.dequantize(), w.dequantize())
    for other in (shuffled(rng, 40, 256), weight(rng, "int4-g32", 40, 256)):
        with pytest.raises(ValueError, match="as two act-orders do"):
            bitmill.concat([w, other])


def test_a_gathered_weight_is_like_any_other(rng, framework):
    w = shuffled(rng, 40, 203, device=framework.device)
    values = dequantized(w)
    x, bias = framework.array(normal(rng, (2, 3, 203))), framework.array(normal(rng, 40))
    assert_product(bitmill.matmul(x, w, bias), x, values, bias)
    assert bitmill.to_numpy(bitmill.matmul(framework.array(normal(rng, (0, 203))), w)).shape == (0, 40)
    assert w.nbytes == bitmill.weight_bytes(40, 203, w.format, scale_dtype=w.scale_dtype, gathered_k=w.gathered_k)
    for same in (copy.deepcopy(w), w.to("cpu")):
        assert_same_bits(same.dequantize(), values)
    assert measure(w, [Arm(m=2)], rounds=1)[0].error is None


def test_a_gathered_weight_is_refilled_with_another_order(rng, device):
    w, other = shuffled(rng, 8, 96, device=device), shuffled(rng, 8, 96)
    parts, before = other.unpack(), dequantized(w)
    repeated = np.where(parts.columns == 5, 6, parts.columns)
    for columns, message in ((None, "columns is missing"), (repeated, r"columns\[\d+\] is 6; list each input")):
        with pytest.raises(ValueError, match=message):
            w.refill_codes(parts.codes, parts.scales, columns=columns)
    with pytest.raises(ValueError, match="quantize into a new weight"):
        w.refill(before)
    with pytest.raises(ValueError, match="gathered to 96 columns"):
        w.refill(weight(rng, "int4-g32", 8, 96))
    assert_same_bits(w.dequantize(), before)
    w.refill_codes(parts.codes, parts.scales, columns=parts.columns)
    assert_same_bits(w.dequantize(), other.dequantize())


def test_a_gathered_weights_plan_counts_its_copy_of_x():
    plain = bitmill.explain(8, 4096, 4096, "int4-g128", "h100")
    gathered = bitmill.explain(8, 4096, 4000, "int4-g128", "h100", gathered_k=4096)
    assert gathered.schedule == plain.schedule
    assert gathered.workspace_bytes == plain.workspace_bytes + 8 * 4096 * 2


def test_too_small_a_workspace_is_refused(rng, gpu):
    x, workspace = bitmill.to_device(normal(rng, (4, 64)), gpu), bitmill.to_device(np.zeros(16, np.uint8), gpu)
    with pytest.raises(ValueError, match=r"need 512 bytes .* in Python with bitmill\.workspace_bytes"):
        bitmill.matmul(x, shuffled(rng, 8, 64, device=gpu), workspace=workspace)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda w: w[3], TypeError, "index of the rows is 3"),
        (lambda w: w[:, 70:], ValueError, "slice of the columns .* some of the 64"),
        (lambda w: w[::-1], ValueError, "rising order"),
        (lambda w: w[:, ::2], ValueError, "step of 2"),
        (lambda w: w[:, :, :], IndexError, "3 parts"),
        (list, TypeError, "not iterable"),
        (bitmill.concat, TypeError, "pass a list of Weights"),
        (lambda w: bitmill.concat([]), ValueError, "weights is empty"),
        (lambda w: bitmill.concat([w, 1]), TypeError, r"weights\[1\] is of type int"),
        (lambda w: bitmill.concat([w], 2), ValueError, "axis is 2"),
        (lambda w: bitmill.concat([w, w[:, :32]]), ValueError, "piece 1 has K = 32"),
        (lambda w: bitmill.concat([w, w[:3]], 1), ValueError, "piece 1 has N = 3"),
        (lambda w: bitmill.concat([w, bitmill.quantize(w.dequantize(), "nvfp4")]), ValueError, "same kind of codes"),
        (lambda w: Weight.from_codes(**vars(w.unpack()) | {"columns": np.arange(63)}), ValueError, "63 entries"),
        (lambda w: Weight.from_codes(**vars(w.unpack()) | {"columns": np.full(64, -1)}), ValueError, "0 of them"),
        (lambda w: Weight.from_codes(**vars(w.unpack()) | {"columns": np.arange(1, 65)}), ValueError, r"\[63\] is 64"),
    ],
)
def test_bad_cuts_and_joins_are_refused(rng, call, error, message):
    with pytest.raises(error, match=message):
        call(weight(rng, "int4-g32", 8, 64))
