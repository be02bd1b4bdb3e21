"""`bitmill.load` on GPTQ and AWQ checkpoints."""

import numpy as np
import pytest

import bitmill
from load_support import (
    BF16,
    NAME,
    Layer,
    assert_layer,
    assert_refused,
    awq,
    awq_config,
    gptq,
    gptq_config,
    int32,
    write,
)

pytestmark = pytest.mark.filterwarnings("error")
GPTQMODEL = {"meta": {"quantizer": ["optimum:1.2", "GPTQModel:2.1.0"]}}


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(("group", "shuffled"), [(32, False), (32, True), (64, True), (-1, False), (128, False)])
@pytest.mark.parametrize(
    ("writer", "label"), [("v1", {}), ("v2", {"checkpoint_format": "gptq_v2"}), ("gptqmodel", GPTQMODEL)]
)
def test_gptq(tmp_path, rng, bits, symmetric, group, shuffled, writer, label):
    layer = gptq(rng, 48, 96, bits, group, symmetric, shuffled, writer)
    config = gptq_config(bits=bits, group_size=group, sym=symmetric, desc_act=shuffled, **label)
    format = f"int{max(bits, 4)}-{'channel' if group < 0 else f'g{group}'}{'' if symmetric else '-zeros'}"
    assert_layer(bitmill.load(write(tmp_path, layer, config)), layer.values, format=format)


def written_by(version):
    return {"meta": {"quantizer": [f"gptqmodel:{version}"]}}


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(
    ("bits", "writer", "label"),
    [
        *((bits, "v1", {}) for bits in (3, 5, 6, 7)),
        *((bits, "planar", {"format": "gptq_p"} | written_by("7.7.0")) for bits in range(2, 9)),
        (3, "v2", {"format": "gptq_v2"} | written_by("2.1.0")),
        (3, "gptqmodel", written_by("6.0.3")),
        (3, "masking", written_by("7.0.0")),
    ],
)
def test_other_widths(tmp_path, rng, bits, writer, label, symmetric):
    layer = gptq(rng, 64, 96, bits, symmetric=symmetric, shuffled=True, writer=writer)
    checkpoint = bitmill.load(write(tmp_path, layer, gptq_config(bits=bits, sym=symmetric, desc_act=True, **label)))
    assert_layer(checkpoint, layer.values, format=f"int{4 if bits <= 4 else 8}-g32{'' if symmetric else '-zeros'}")


@pytest.mark.parametrize("sym", [None, True])
@pytest.mark.parametrize(("writer", "label"), [("gptqmodel", {}), ("v1", GPTQMODEL)])
def test_a_symmetric_layer_of_3_bits_shows_its_writer(tmp_path, rng, writer, label, sym):
    layer = gptq(rng, 64, bits=3, symmetric=True, writer=writer)
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(bits=3, sym=sym, **label))), layer.values)


def test_g_idx_tells_where_a_stream_of_3_bits_ends(tmp_path, rng):
    layer = gptq(rng, 45, 75, bits=3)
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(bits=3))), layer.values)


@pytest.mark.parametrize("dtype", [np.float16, BF16, np.float32])
def test_scales_keep_their_type(tmp_path, rng, dtype):
    layer = gptq(rng, dtype=dtype)
    checkpoint = bitmill.load(write(tmp_path, layer, gptq_config()))
    assert_layer(checkpoint, layer.values)
    assert checkpoint.layers[NAME].scale_dtype == np.dtype(dtype).name


def test_wider_scales_must_fit_float32(tmp_path, rng):
    layer = gptq(rng)
    wide = layer.tensors["scales"].astype(np.float64)
    assert_layer(bitmill.load(write(tmp_path, layer.changed(scales=wide), gptq_config())), layer.values)
    write(tmp_path, layer.changed(scales=wide / 3), gptq_config())
    assert_refused(tmp_path, f"{NAME}.scales", "float32 cannot hold", on_reading=True)


def one_column(qweight, qzeros, scales, g_idx):
    """The first of 8 columns, with enough inputs after the example's for groups of 16."""
    rows = np.zeros((len(g_idx) // (8 if len(scales) > 1 else 4), 8), np.int32)
    rows[0, 0] = int32(qweight)
    scales = np.repeat(np.array(scales, np.float16)[:, None], 8, 1)
    return Layer({"qweight": rows, "qzeros": int32(qzeros), "scales": scales, "g_idx": int32(g_idx)}, None)


@pytest.mark.parametrize(
    ("label", "expected"),
    [("gptq", [-4, -0.5, -0.25, -2.5, 0, 1.5, 1, 3]), ("gptq_v2", [-3.5, -0.25, 0, -2, 0.5, 1.75, 1.5, 3.25])],
)
def test_worked_example(tmp_path, label, expected):
    layer = one_column(0xFA983210, [[0x77777777], [0x77777772]], [0.5, 0.25], [0, 1, 1, 0, 0, 1, 0, 1] + [0, 1] * 12)
    checkpoint = bitmill.load(write(tmp_path, layer, gptq_config(group_size=16, format=label, desc_act=True)))
    assert checkpoint[NAME].dequantize()[0, :8].tolist() == expected


def test_worked_example_of_8_bits(tmp_path):
    layer = one_column(0xFF817F00, [[0x7F7F7F7F] * 2], [0.5], [0] * 4)
    checkpoint = bitmill.load(write(tmp_path, layer, gptq_config(bits=8, group_size=-1, sym=True)))
    assert checkpoint[NAME].dequantize()[0].tolist() == [-64, -0.5, 0.5, 63.5]


@pytest.mark.parametrize(
    ("word", "label", "zeros"),
    [
        (0x777773F2, GPTQMODEL, [3, 0, 5, 8, 8, 8, 8, 8]),
        (0x777773F2, {"meta": {"quantizer": "gptqmodel:0.9.0"}}, [3, 0, 5, 8, 8, 8, 8, 8]),
        (0x777774F2, {"version": "GPTQ", "COMPATIBLE_WITH_AUTOGPTQ": 1}, [3, 0, 5, 8, 8, 8, 8, 8]),
        (0xF7777742, {}, [3, 5, 8, 8, 8, 8, 8, 0]),  # in the last field, all writers agree
    ],
)
def test_the_producer_decides_how_a_zero_point_of_0_was_stored(tmp_path, word, label, zeros):
    tensors = {"qweight": np.zeros((4, 8), np.int32), "qzeros": int32([[word]]), "scales": -np.ones((1, 8), np.float16)}
    checkpoint = bitmill.load(write(tmp_path, Layer(tensors, None), gptq_config(**label)))
    assert checkpoint[NAME].dequantize()[:, 0].tolist() == zeros


@pytest.mark.parametrize("bits", [2, 4, 8])
@pytest.mark.parametrize(
    ("writer", "mend"), [("autogptq", None), ("masking", {"COMPATIBLE_WITH_AUTOGPTQ": True}), ("gptqmodel", GPTQMODEL)]
)
def test_a_zero_point_of_0_from_an_unknown_producer_is_refused(tmp_path, rng, bits, writer, mend):
    layer = gptq(rng, n=512, bits=bits, writer=writer)
    write(tmp_path, layer, gptq_config(bits=bits, **written_by("0.8.1")))
    mends = "gptqmodel:VERSION", "COMPATIBLE_WITH_AUTOGPTQ", "must be quantized again"
    assert_refused(tmp_path, f"model.safetensors: {NAME}.qzeros", "all ones", *mends, on_reading=True)
    if mend:
        assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(bits=bits, **mend))), layer.values)


@pytest.mark.parametrize(("writer", "label", "mend"), [("v2", "gptq", "gptq_v2"), ("v1", "gptq_v2", "gptq")])
def test_a_mislabelled_version_is_noticed(tmp_path, rng, writer, label, mend):
    write(tmp_path, gptq(rng, symmetric=True, writer=writer), gptq_config(sym=True, checkpoint_format=label))
    mend = f'set "checkpoint_format" to "{mend}" in {tmp_path}/config.json'
    assert_refused(tmp_path, f"model.safetensors: {NAME}.qzeros", "symmetric", mend, on_reading=True)


@pytest.mark.parametrize("bits", [2, 3, 4, 8])
@pytest.mark.parametrize("sym", [None, False])
@pytest.mark.parametrize(
    ("writer", "label", "mend"),
    [("v2", {}, "gptq_v2"), ("v2", GPTQMODEL, "gptq_v2"), ("v1", {"format": "gptq_v2"}, "gptq")],
)
def test_a_mislabelled_version_is_refused_without_sym(tmp_path, rng, bits, sym, writer, label, mend):
    layer = gptq(rng, n=45, bits=bits, symmetric=True, writer=writer)
    write(tmp_path, layer, gptq_config(bits=bits, sym=sym, **label))
    assert_refused(tmp_path, f"{NAME}.qzeros gives every group", f'to "{mend}" in', on_reading=True)
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(bits=bits, sym=None, format=mend))), layer.values)


def test_g_idx_counts_and_not_the_flag(tmp_path, rng):
    plain, shuffled = gptq(rng), gptq(rng, shuffled=True)
    checkpoint = bitmill.load(write(tmp_path, plain, gptq_config(desc_act=True)))
    assert_layer(checkpoint, plain.values)
    assert checkpoint[NAME].gathered_k is None
    assert_layer(bitmill.load(write(tmp_path, shuffled, gptq_config(desc_act=False))), shuffled.values)
    assert_layer(bitmill.load(write(tmp_path, plain.changed(g_idx=None), gptq_config())), plain.values)


@pytest.mark.parametrize(
    "files",
    [
        {"quantization": gptq_config(desc_act=True)},
        {"quantization": gptq_config(act_order=True, static_groups=False)},
        {"quantization": gptq_config(desc_act=False, dynamic={".*up_proj": {"desc_act": True}})},
        {"quantization": gptq_config(desc_act=False), "quantize_config": gptq_config(desc_act=True)},
    ],
)
def test_act_order_needs_g_idx(tmp_path, rng, files):
    assert_refused(write(tmp_path, gptq(rng).changed(g_idx=None), **files), f"{NAME} has no g_idx", " is true in ")


@pytest.mark.parametrize(
    "settings",
    [
        {"static_groups": True},
        {"meta": {"static_groups": True}},
        {"group_size": -1},
        {"group_size": 128},
        {"dynamic": {".*up_proj": {"desc_act": False}}},
    ],
)
def test_act_order_that_leaves_the_groups_alone_needs_none(tmp_path, rng, settings):
    layer = gptq(rng, group=settings.get("group_size", 32)).changed(g_idx=None)
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(desc_act=True, **settings))), layer.values)


def test_a_g_idx_that_was_never_filled(tmp_path, rng):
    write(tmp_path, gptq(rng).changed(g_idx=np.zeros(96, np.int32)), gptq_config())
    assert_refused(tmp_path, f"{NAME}.g_idx puts every input in the first of 3 groups", on_reading=True)


@pytest.mark.parametrize("index", [-1, 3, 2**40])
def test_g_idx_is_range_checked(tmp_path, rng, index):
    write(tmp_path, gptq(rng).changed(g_idx=np.array([0] * 95 + [index])), gptq_config())
    assert_refused(tmp_path, f"{NAME}.g_idx", str(index), on_reading=True)


def test_dynamic_overrides(tmp_path, rng):
    dynamic = {
        r"+:.*\.1\.": {"bits": 8, "group_size": 64},
        r".*\.[12]\.": {"sym": True},
        "q_proj": {"bits": 9},  # anchored at the start, so it names nothing
        r"-:.*\.1\.k_proj": {},
    }
    layers = {
        "m.0.q_proj": gptq(rng),
        "m.1.q_proj": gptq(rng, bits=8, group=64),
        "m.2.q_proj": gptq(rng, symmetric=True),
    }
    tensors = {name: tensor for module, layer in layers.items() for name, tensor in layer.named(module).items()}
    dense = {"m.1.k_proj.weight": np.ones((4, 4), np.float16)}
    checkpoint = bitmill.load(write(tmp_path, tensors | dense, gptq_config(dynamic=dynamic)))
    for (name, layer), format in zip(layers.items(), ["int4-g32-zeros", "int8-g64-zeros", "int4-g32"], strict=True):
        assert_layer(checkpoint, layer.values, name, format)
    assert list(checkpoint.tensors) == list(dense)
    write(tmp_path, gptq(rng, bits=8, group=64).named("m.1.k_proj"), gptq_config(dynamic=dynamic))
    assert_refused(tmp_path, "m.1.k_proj is quantized", "leaves it out")


@pytest.mark.parametrize("group", [32, -1])
@pytest.mark.parametrize("symmetric", [False, True])
def test_awq(tmp_path, rng, group, symmetric):
    layer = awq(rng, 96, 96, group, symmetric)
    config = awq_config(group_size=group, zero_point=not symmetric, version="GEMM", modules_to_not_convert=["up"])
    checkpoint = bitmill.load(write(tmp_path, layer.named() | {"mlp.act.scales": np.ones(96, np.float16)}, config))
    assert_layer(checkpoint, layer.values)
    assert list(checkpoint.tensors) == ["mlp.act.scales"]


def test_worked_example_of_awq(tmp_path):
    tensors = {"qweight": int32([[0x76543210]] * 32), "qzeros": int32([[0x88888808]]), "scales": np.full((1, 8), 0.5)}
    checkpoint = bitmill.load(write(tmp_path, Layer(tensors, None), awq_config()))
    assert checkpoint[NAME].dequantize()[:, 0].tolist() == [-4, -2, 0.5, -1.5, -3, -1, -2.5, -0.5]


@pytest.mark.parametrize(
    ("writer", "files"),
    [
        (gptq, {"quantize_config": {"bits": 4, "group_size": 32}}),
        (gptq, {"quantization": {"bits": 4, "group_size": 32}}),
        (gptq, {"quantization": {"Quant_Method": "GPTQ", "BITS": 4.0, "group_size": 32, "format": "GPTQ"}}),
        (gptq, {"config": {"text_config": {"quantization_config": gptq_config(pack_dtype="torch.int32")}}}),
        (gptq, {"quantization": {"quant_method": "gptq"}, "quantize_config": gptq_config()}),
        (gptq, {"quantization": gptq_config(), "quant_config": {"w_bit": 4, "q_group_size": 128}}),
        (awq, {"quant_config": {"w_bit": 4, "q_group_size": 32, "zero_point": True}}),
        (awq, {"quant_config": {"bits": 4, "group_size": 32, "version": "GEMM"}}),
        (gptq, {"quant_config": {"bits": 4, "group_size": 32, "desc_act": False}}),
        (awq, {"quantize_config": awq_config(checkpoint_format="gemm", sym=True)}),
    ],
)
def test_settings_may_lie_in_many_places(tmp_path, rng, writer, files):
    layer = writer(rng)
    assert_layer(bitmill.load(write(tmp_path, layer, **files)), layer.values)


def test_only_the_methods_own_side_file_must_be_readable(tmp_path, rng):
    layer = gptq(rng)
    (write(tmp_path, layer, gptq_config()) / "quant_config.json").touch()
    assert_layer(bitmill.load(tmp_path), layer.values)
    (tmp_path / "quantize_config.json").touch()
    assert_refused(tmp_path, "quantize_config.json cannot be read as JSON")


def test_a_side_file_may_give_the_version_but_not_contradict_it(tmp_path, rng):
    layer, side = gptq(rng, writer="v2"), gptq_config(checkpoint_format="gptq_v2")
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(), quantize_config=side)), layer.values)
    write(tmp_path, layer, gptq_config(checkpoint_format="gptq"))
    assert_refused(tmp_path, "config.json", '"gptq"', "quantize_config.json", '"gptq_v2"')


@pytest.mark.parametrize(
    ("config", "message"),
    [
        *((gptq_config(format=name), f'format is "{name}", which is not') for name in ("marlin", "bitblas", "gemm")),
        (gptq_config(is_marlin_format=True), "is_marlin_format is true"),
        (gptq_config(pack_dtype="int16"), 'pack_dtype is "int16"'),
        (gptq_config(rotation="hadamard"), 'rotation is "hadamard"'),
        (gptq_config(bits=9), "bits is 9"),
        (gptq_config(bits=5, **written_by("7.7.0")), "bits is 5, which GPTQModel stores only in the format gptq_p"),
        (gptq_config(bits=3, **written_by("6.1.0-dev")), "meta.quantizer is"),
        (gptq_config(version="GPTQ"), 'version is "GPTQ", which means GPTQ v2 to QLLM'),
        (gptq_config(bits=None), "bits is missing"),
        (gptq_config(bits="four"), "whole number"),
        (gptq_config(group_size=0), "group_size is 0"),
        (gptq_config(group_size=None), "group_size is missing"),
        (gptq_config(sym="no"), "true or false"),
        (gptq_config(dynamic={"(": {}}), "not a regular expression"),
        (gptq_config(dynamic=[".*"]), "must be an object"),
        (gptq_config(dynamic={".*": {"bits": 1}}), "dynamic..*.bits is 1"),
        *((awq_config(version=name), f'version is "{name}"') for name in ("gemv", "gemv_fast", "marlin")),
        (awq_config(bits=8), "bits is 8"),
        (awq_config(backend="llm-awq"), "llm-awq"),
    ],
)
def test_unsupported_settings(tmp_path, rng, config, message):
    assert_refused(write(tmp_path, gptq(rng), config), f"{tmp_path}/config.json: quantization_config.", message)


@pytest.mark.parametrize(
    ("writer", "config", "tensor"),
    [
        (gptq, gptq_config(bits=8), "g_idx"),
        (gptq, gptq_config(group_size=64), "scales"),
        (gptq, awq_config(), "scales"),
        (awq, gptq_config(), "scales"),
        (awq, awq_config(group_size=-1), "scales"),
    ],
)
def test_settings_that_contradict_the_tensors(tmp_path, rng, writer, config, tensor):
    write(tmp_path, writer(rng, 96, 96), config)
    assert_refused(tmp_path, f"model.safetensors: {NAME}.{tensor} has shape", "config.json", "needs")


def test_values_that_are_no_numbers(tmp_path, rng):
    write(tmp_path, gptq(rng).changed(scales=np.full((3, 48), np.inf, np.float16)), gptq_config())
    assert_refused(tmp_path, f"model.safetensors: {NAME}.scales", "Inf", on_reading=True)
