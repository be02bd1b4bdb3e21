"""Weight.from_tensors, on tensors that NumPy packs here as each producer does."""

from dataclasses import dataclass

import numpy as np
import pytest

import bitmill
import load_support
from bitmill import Weight
from support import assert_product, dequantized, normal

LAYOUTS = ["gptq", "gptqmodel", "gptq-masked", "gptq-v2", "awq", "compressed-tensors", "matmul-nbits"]
ODD_LAYOUTS = ["gptq", "gptq-masked", "gptq-v2", "gptq-planar", "compressed-tensors", "compressed-tensors-padded"]


def words(*rows):
    return np.array(rows, np.uint32).view(np.int32)


def pack_rows(fields, bits, layout=""):
    """Neighbours in a row share an element, the first in the lowest bits."""
    packed = load_support.words(fields, bits, 1, layout.rpartition("-")[2])
    if layout == "matmul-nbits":
        return np.ascontiguousarray(packed).view(np.uint8)[:, : -(-fields.shape[1] * bits // 8)].copy()
    return packed


@dataclass
class Layer:
    codes: np.ndarray
    scales: np.ndarray
    zeros: np.ndarray
    groups: np.ndarray
    bits: int
    group_size: int

    @property
    def values(self):
        exact = (self.codes.astype(float) - self.zeros[:, self.groups]) * self.scales.astype(float)[:, self.groups]
        return exact.astype(np.float32)

    def tensors(self, layout):
        bits, codes, zeros = self.bits, self.codes, self.zeros
        if layout.startswith("compressed-tensors"):
            return pack_rows(codes, bits, layout), self.scales, pack_rows(zeros.T, bits, layout).T
        if layout == "matmul-nbits":
            blocks = pack_rows(np.pad(codes, [(0, 0), (0, -codes.shape[1] % self.group_size)]), bits, layout)
            return blocks.reshape(*zeros.shape, -1), self.scales.ravel(), pack_rows(zeros, bits, layout).ravel()
        if layout == "awq":
            order = np.arange(len(codes)).reshape(-1, 8)[:, [0, 2, 4, 6, 1, 3, 5, 7]].ravel()
            return pack_rows(codes[order].T, bits), self.scales.T, pack_rows(zeros[order].T, bits)
        stored = pack_rows((zeros.T - (layout in ("gptq", "gptq-masked"))) % (1 << bits), bits, layout)
        if layout == "gptqmodel":
            stored = (stored.copy().view(np.uint32) - np.uint32(0xFFFFFFFF // ((1 << bits) - 1))).view(np.int32)
        return np.ascontiguousarray(pack_rows(codes, bits, layout).T), self.scales.T, stored

    def load(self, layout, g_idx=None, **options):
        options = {"bits": self.bits, "group_size": self.group_size, "k": self.codes.shape[1], **options}
        return Weight.from_tensors(layout, *self.tensors(layout), g_idx, **options)


def draw(rng, n, k, group_size, bits=4, dtype="float16", least_zero=1, act_order=False):
    groups = np.arange(k) // (k if group_size == -1 else group_size)
    shape = (n, groups[-1] + 1)
    return Layer(
        rng.integers(0, 1 << bits, (n, k)),
        normal(rng, shape, dtype),
        rng.integers(least_zero, 1 << bits, shape),
        rng.permutation(groups) if act_order else groups,
        bits,
        group_size,
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("n", "k", "group_size", "bits", "dtype"),
    [
        (8, 32, 32, 4, "float16"),
        (136, 1100, 128, 4, "bfloat16"),
        (264, 77, 16, 4, "float32"),
        (40, 300, 64, 8, "float16"),
        (16, 90, 32, 2, "float16"),
        (24, 100, 128, 4, "float16"),
    ],
)
def test_every_weight_is_exact(rng, device, layout, n, k, group_size, bits, dtype):
    layer = draw(rng, n, k, group_size, 4 if layout == "awq" else bits, dtype, least_zero=int(layout == "gptq"))
    w = layer.load(layout, device=device)
    assert (w.format, w.shape) == (f"int{max(layer.bits, 4)}-g{group_size}-zeros", (n, k))
    assert (w.scale_dtype, w.gathered_k, w.device) == (dtype, None, device)
    np.testing.assert_array_equal(dequantized(w), layer.values)


@pytest.mark.parametrize("bits", [3, 5, 6, 7])
@pytest.mark.parametrize("layout", ODD_LAYOUTS)
@pytest.mark.parametrize(("n", "k"), [(32, 64), (300, 1501), (11, 33)])
@pytest.mark.parametrize("symmetric", [False, True])
def test_widths_that_do_not_divide_a_word(rng, layout, bits, n, k, symmetric):
    layer = draw(rng, n, k, 16, bits, least_zero=int(layout == "gptq"), act_order=n == 32)
    if symmetric:
        layer.zeros[:] = 1 << (bits - 1)
    w = layer.load(layout, layer.groups, symmetric=symmetric)
    assert (w.format, w.shape) == (f"int{4 if bits == 3 else 8}-g16{'' if symmetric else '-zeros'}", (n, k))
    np.testing.assert_array_equal(w.dequantize(), layer.values)


@pytest.mark.parametrize("bits", [5, 6, 7])
def test_awq_as_autoround_widens_it(rng, bits):
    layer = draw(rng, 288, 96, 32, bits, least_zero=0)
    np.testing.assert_array_equal(layer.load("awq", k=None).dequantize(), layer.values)


@pytest.mark.parametrize(
    ("layout", "stored"),
    [
        ("gptq-v2", [0x88FAC688, 0xC688FAC6, 0xFAC688FA]),
        ("gptq-planar", [0xE4E4E4E4, 0xE4E4E4E4, 0xF0F0F0F0]),
        ("compressed-tensors-padded", [0x08FAC688, 0x1A23EB1A, 0x2C688FAC, 0x3E]),
    ],
)
def test_known_words_of_3_bits(layout, stored):
    codes = words(stored).T if layout.startswith("gptq") else words(stored)
    w = Weight.from_tensors(layout, codes, np.ones((1, 1), "f2"), bits=3, group_size=-1, symmetric=True, k=32)
    assert w.dequantize()[0].tolist() == [-4, -3, -2, -1, 0, 1, 2, 3] * 4


@pytest.mark.parametrize("layout", LAYOUTS[:-1])
def test_whole_rows(rng, layout):
    layer = draw(rng, 16, 200, -1)
    w = layer.load(layout)
    assert w.format == "int4-channel-zeros"
    np.testing.assert_array_equal(w.dequantize(), layer.values)


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("layout", ["gptq", "gptq-v2", "compressed-tensors", "matmul-nbits"])
def test_a_symmetric_layer_stores_no_zero_points(rng, layout, bits):
    layer = draw(rng, 16, 96, 32, bits)
    layer.zeros[:] = 1 << (bits - 1)
    codes, scales, zeros = layer.tensors(layout)
    for given in (zeros, None):
        w = Weight.from_tensors(layout, codes, scales, given, bits=bits, group_size=32, symmetric=True)
        assert w.zero_dtype is None
        np.testing.assert_array_equal(w.dequantize(), layer.values)


def test_tensors_of_any_framework_and_strides(rng, framework):
    layer = draw(rng, 24, 96, 32, act_order=True)
    codes, scales, zeros = (framework.array(np.asfortranarray(tensor)) for tensor in layer.tensors("gptq-v2"))
    w = Weight.from_tensors("GPTQ-v2", codes, scales, zeros, framework.array(layer.groups), group_size=32)
    assert w.device == framework.device
    np.testing.assert_array_equal(dequantized(w), layer.values)


@pytest.mark.parametrize("layout", ["gptq", "compressed-tensors", "matmul-nbits"])
@pytest.mark.parametrize(("k", "group_size"), [(512, 128), (300, 32)])
def test_act_order(rng, device, layout, k, group_size):
    layer = draw(rng, 40, k, group_size, act_order=True)
    w = layer.load(layout, layer.groups, device=device)
    assert (w.format, w.shape, w.gathered_k) == (f"int4-g{group_size}-zeros", (40, k), k + -k % 8)
    np.testing.assert_array_equal(dequantized(w), layer.values)
    for m in (1, 70):
        x = bitmill.to_device(normal(rng, (m, k)), device)
        assert_product(bitmill.matmul(x, w), x, layer.values)


def test_a_g_idx_in_order_needs_no_gathering(rng):
    layer = draw(rng, 8, 100, 32)
    for layout, g_idx in (("gptq", layer.groups), ("compressed-tensors", np.full(100, -1, np.int32))):
        w = layer.load(layout, g_idx)
        assert w.gathered_k is None
        np.testing.assert_array_equal(w.dequantize(), layer.values)


@pytest.mark.parametrize("group_size", [32, 128])
def test_act_order_shards_come_with_all_groups(rng, group_size):
    layer = draw(rng, 16, 1024, group_size, act_order=True)
    codes, scales, zeros = layer.tensors("gptq")
    for first in range(0, 1024, 256):
        shard = codes[first // 8 : first // 8 + 32], scales, zeros, layer.groups[first : first + 256]
        w = Weight.from_tensors("gptq", *shard, group_size=group_size, whole_k=1024)
        np.testing.assert_array_equal(w.dequantize(), layer.values[:, first : first + 256])
        with pytest.raises(ValueError, match="scales has shape"):
            Weight.from_tensors("gptq", *shard, group_size=group_size)


def first_row(*arguments, **options):
    return Weight.from_tensors(*arguments, **options).dequantize()[0].tolist()


def test_known_gptq_words():
    scales = np.array([[0.5] * 8, [0.25] * 8], np.float16)
    tensors = words([0xFA983210] * 8), scales, words([0x77777777], [0x77777772]), np.array([0, 1, 1, 0, 0, 1, 0, 1])
    options = {"group_size": 16, "whole_k": 32}
    assert first_row("gptq", *tensors, **options) == [-4, -0.5, -0.25, -2.5, 0, 1.5, 1, 3]
    assert first_row("gptq-v2", *tensors, **options) == [-3.5, -0.25, 0, -2, 0.5, 1.75, 1.5, 3.25]
    eight_bits = words([0xFF817F00] * 4), scales[:1, :4], words([0x7F7F7F7F])
    assert first_row("gptq", *eight_bits, bits=8, group_size=-1) == [-64, -0.5, 0.5, 63.5]


def test_gptq_writers_disagree_on_a_zero_point_of_0():
    def zero_points(layout, word):
        w = Weight.from_tensors(layout, words([0] * 8), np.full((1, 8), -1, np.float16), words([word]), group_size=-1)
        return w.dequantize()[:, 0].tolist()

    assert zero_points("gptqmodel", 0x777773F2) == [3, 0, 5, 8, 8, 8, 8, 8]
    assert zero_points("gptq-masked", 0x777774F2) == [3, 0, 5, 8, 8, 8, 8, 8]
    assert zero_points("gptq", 0xF7777772) == [3, 8, 8, 8, 8, 8, 8, 0]  # the last field has no neighbour to harm
    for word in (0x777773F2, 0x777774F2, 0xFFFFFFF2):
        with pytest.raises(ValueError, match=r"all ones for output 1 in group 0.*gptqmodel.*gptq-masked.*AutoGPTQ"):
            zero_points("gptq", word)


def test_known_awq_and_compressed_tensors_words():
    w = Weight.from_tensors("awq", words([0x76543210]), np.full((1, 8), 0.5, "f2"), words([0x88888808]), group_size=-1)
    assert w.dequantize()[:, 0].tolist() == [-4, -2, 0.5, -1.5, -3, -1, -2.5, -0.5]
    codes, scale = words([0xFA983210], [0xFA983210]), np.array(0.5, np.float32)
    assert first_row("compressed-tensors", codes, scale, group_size=-1) == [-4, -3.5, -3, -2.5, 0, 0.5, 1, 3.5]
    for zeros in (words([0xA3]), np.array([[-5], [2]], np.int8)):
        w = Weight.from_tensors("compressed-tensors", codes, scale, zeros, group_size=-1)
        assert w.dequantize().tolist() == [[-1.5, -1, -0.5, 0, 2.5, 3, 3.5, 6], [-5, -4.5, -4, -3.5, -1, -0.5, 0, 2.5]]


@pytest.mark.parametrize(
    ("zeros", "row", "expected"),
    [
        (None, 0, [-3.5, 1, 1.75, -0.5, -14, 4]),
        (np.array([0x53, 0x09, 0x21, 0x04], np.uint8), 0, [-1, 3.5, 1, -1.25, -16, 2]),
        (np.array([0x53, 0x09, 0x21, 0x04], np.uint8), 1, [0, 4.5, 0.25, -2, -6, 12]),
        (np.array([2.5, 5, 9] * 2, np.float32), 1, [-0.75, 3.75, 1, -1.25, -16, 2]),
    ],
)
def test_known_matmul_nbits_bytes(zeros, row, expected):
    codes, scales = np.full((2, 3, 8), 0xA1, np.uint8), np.array([0.5, -0.25, 2] * 2, np.float16)
    w = Weight.from_tensors("matmul-nbits", codes, scales, zeros, group_size=16, k=34)
    assert w.dequantize()[row, [0, 1, 16, 17, 32, 33]].tolist() == expected


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"layout": "marlin"}, ValueError, 'layout "marlin" is unknown; use gptq, '),
        ({"layout": "awq"}, ValueError, "scales has shape .* as awq stores"),
        ({"bits": 9}, ValueError, "bits is 9, but gptq has codes of 2, 3, 4, 5, 6, 7 or 8 bits"),
        ({"bits": 3, "layout": "gptqmodel"}, ValueError, "bits is 3, but gptqmodel has codes of 2, 4 or 8 bits"),
        ({"bits": 3}, ValueError, "scales has shape"),
        ({"bits": 0}, ValueError, "bits is 0"),
        ({"group_size": 8}, ValueError, "group_size is 8"),
        ({"group_size": 64}, ValueError, r"scales has shape \[2, 16\]; this weight needs \[1, 16\]"),
        ({"k": 50}, ValueError, "codes has shape"),
        ({"k": 1 << 40}, ValueError, "K = 1099511627776"),
        ({"zeros": None}, ValueError, "zeros is missing"),
        ({"symmetric": True}, ValueError, "a symmetric layer has 8 throughout"),
        ({"codes": np.zeros((8, 16), np.uint8)}, ValueError, "codes has dtype uint8; pass int32"),
        ({"codes": np.zeros(128, np.int32)}, ValueError, r"codes has shape \(128,\)"),
        ({"scales": np.full((2, 16), np.nan, np.float16)}, ValueError, r"scales\[0, 0\] is NaN"),
        ({"g_idx": np.full(64, 2)}, ValueError, r"g_idx\[0\] is 2"),
        ({"g_idx": np.full(64, -1)}, ValueError, r"g_idx\[0\] is -1"),
        ({"g_idx": np.full(64, 1 << 32)}, ValueError, "g_idx holds 4294967296"),
        ({"g_idx": np.zeros(63, int)}, ValueError, "g_idx has shape"),
        ({"g_idx": np.zeros(64)}, TypeError, "g_idx has type float64"),
        ({"whole_k": 64}, ValueError, "g_idx is missing"),
    ],
)
def test_bad_tensors_are_refused(rng, change, error, message):
    codes, scales, zeros = draw(rng, 16, 64, 32).tensors("gptq")
    arguments = {"layout": "gptq", "codes": codes, "scales": scales, "zeros": zeros, "group_size": 32}
    with pytest.raises(error, match=message):
        Weight.from_tensors(**arguments | change)


@pytest.mark.parametrize(("written", "label"), [("gptq", "gptq-v2"), ("gptq-v2", "gptq")])
def test_a_mislabelled_symmetric_layer_is_named(rng, written, label):
    layer = draw(rng, 8, 32, 32)
    layer.zeros[:] = 8
    with pytest.raises(ValueError, match=f"mislabelled, use the layout {written},"):
        Weight.from_tensors(label, *layer.tensors(written), group_size=32, symmetric=True)
