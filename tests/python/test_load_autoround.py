"""`bitmill.load` on checkpoints in AutoRound's own format."""

import numpy as np
import pytest

import bitmill
from load_support import BF16, NAME, assert_layer, assert_refused, awq, fp8, gptq, mxfp4, nvfp4, write

pytestmark = pytest.mark.filterwarnings("error")
FLOATS = {"packing_format": "auto_round:llm_compressor", "act_sym": True, "act_dynamic": True}
FP8 = {"packing_format": "auto_round:fp8_static", "data_type": "fp", "bits": 8, "fmt": "e4m3", "act_bits": 8}


def config(**settings):
    usual = {"quant_method": "auto-round", "packing_format": "auto_round:auto_gptq", "autoround_version": "0.16.1"}
    return usual | {"bits": 4, "group_size": 32, "sym": False, "data_type": "int", "iters": 0} | settings


def integers(rng, **options):
    return gptq(rng, n=64, **options).changed(g_idx=None)


@pytest.mark.parametrize("bits", range(2, 9))
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize(
    ("packing", "writer"), [("auto_round:auto_gptq", "v1"), ("auto_round", "v2"), ("auto_round:gptqmodel", "v2")]
)
def test_integers(tmp_path, rng, bits, symmetric, packing, writer):
    layer = integers(rng, bits=bits, symmetric=symmetric, writer=writer)
    assert_layer(
        bitmill.load(write(tmp_path, layer, config(bits=bits, sym=symmetric, packing_format=packing))), layer.values
    )


@pytest.mark.parametrize("bits", [4, 5])
def test_integers_packed_as_awq(tmp_path, rng, bits):
    layer, settings = awq(rng, 64, bits=bits), config(bits=bits, packing_format="auto_round:auto_awq")
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


@pytest.mark.parametrize(
    ("backend", "writer"), [("auto_round:exllamav2", "v2"), ("auto_round:gptq:exllamav2", "v1"), ("auto", "v1")]
)
def test_old_files_name_a_backend(tmp_path, rng, backend, writer):
    layer = integers(rng, writer=writer)
    settings = config(quant_method="intel/auto-round", packing_format=None, backend=backend)
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


@pytest.mark.parametrize(("bits", "writer"), [(2, "gptqmodel"), (4, "gptqmodel"), (5, "masking")])
def test_a_zero_point_of_0(tmp_path, rng, bits, writer):
    layer = integers(rng, bits=bits, writer=writer)
    assert_layer(bitmill.load(write(tmp_path, layer, config(bits=bits, autoround_version="0.7.1"))), layer.values)


def test_old_versions_overwrote_the_neighbours_of_a_zero_point_of_0(tmp_path, rng):
    write(tmp_path, integers(rng, writer="autogptq"), config(autoround_version="0.5.1"))
    assert_refused(tmp_path, f"{NAME}.qzeros", "all ones", on_reading=True)


def test_a_wrong_packing_format_is_named(tmp_path, rng):
    write(tmp_path, integers(rng, symmetric=True), config(packing_format="auto_round"))
    assert_refused(tmp_path, f"{NAME}.qzeros", 'set "packing_format" to "auto_round:auto_gptq"', on_reading=True)


def test_the_side_file_may_not_contradict_the_packing_format(tmp_path, rng):
    write(tmp_path, integers(rng), config(), quantization_config=config(packing_format="auto_round"))
    assert_refused(tmp_path, '"auto_round:auto_gptq", but in', "quantization_config.json")


def test_extra_config(tmp_path, rng):
    extra = {
        r".*\.1\..*": {"bits": 8},
        "m.1.k_proj": {"group_size": 16, "super_bits": None, "rotation_config": None},
        "lm_head": {"bits": 3, "group_size": -1, "sym": True},
        "m.0.k_proj": {"bits": 16, "data_type": "float"},
    }
    layers = {
        "m.0.q_proj": integers(rng),
        "m.1.q_proj": integers(rng, bits=8),
        "m.1.k_proj": integers(rng, group=16),  # its own entry beats the pattern
        "m.1.v_proj": integers(rng),  # AutoRound writes no entry for a layer that it puts back to the usual scheme
        "text.lm_head": integers(rng, bits=3, group=-1, symmetric=True),
    }
    tensors = {name: tensor for module, layer in layers.items() for name, tensor in layer.named(module).items()}
    checkpoint = bitmill.load(write(tmp_path, tensors, config(extra_config=extra, block_name_to_quantize="m")))
    for name, layer in layers.items():
        assert_layer(checkpoint, layer.values, name)
    write(tmp_path, integers(rng).named("m.0.k_proj"), config(extra_config=extra))
    assert_refused(tmp_path, "m.0.k_proj is quantized", "extra_config.m.0.k_proj.bits is 16")


@pytest.mark.parametrize(
    ("writer", "settings", "format", "inputs"),
    [
        (mxfp4, FLOATS | {"data_type": "mx_fp", "act_bits": 4, "act_group_size": 32}, "mxfp4", (None, "mxfp4", None)),
        (
            lambda rng: fp8(rng, 45, 96, (1, 32), dtype=np.uint8),
            FLOATS | {"data_type": "mx_fp", "bits": 8, "act_bits": 8, "act_data_type": "mx_fp_rceil"},
            "fp8-g32",
            (None, "mxfp8", None),
        ),
        (
            lambda rng: nvfp4(rng, producer="auto-round").changed(input_global_scale=np.array([4], np.float32)),
            FLOATS | {"data_type": "nv_fp", "group_size": 16, "act_bits": 4, "act_data_type": "nv_fp4_with_static_gs"},
            "nvfp4",
            (None, "nvfp4", 0.25),
        ),
        (fp8, FP8 | {"packing_format": None, "group_size": 0, "act_bits": None}, "fp8-tensor", (None, None, None)),
        (
            lambda rng: fp8(rng, block=(1, 70), shape=(45,)).changed(input_scale=np.array([0.25], BF16)),
            FP8 | {"group_size": -1, "act_group_size": 0, "act_dynamic": False, "activation_scheme": "static"},
            "fp8-channel",
            ("fp8", None, 0.25),
        ),
        (
            lambda rng: fp8(rng, 130, 256, (128, 128), "weight_scale_inv"),
            FP8 | {"group_size": [128, 128], "act_group_size": 128, "act_dynamic": True},
            "fp8-block",
            ("fp8-g128", None, None),
        ),
        (
            lambda rng: fp8(rng, 130, 256, (128, 128), "weight_scale_inv"),
            FP8 | {"quant_method": "auto_round:fp8", "packing_format": None, "group_size": [128, 128], "act_bits": 16},
            "fp8-block",
            (None, None, None),
        ),
    ],
)
def test_floats(tmp_path, rng, writer, settings, format, inputs):
    layer = writer(rng)
    checkpoint = bitmill.load(write(tmp_path, layer, config(sym=True, **settings)))
    assert_layer(checkpoint, layer.values, format=format)
    info = checkpoint.layers[NAME]
    assert (info.activations, info.unsupported_activations, checkpoint.input_scale(NAME)) == inputs


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(({"packing_format": f"auto_round:{name}"}, f":{name}") for name in ("mlx", "fake", "gptq:marlin")),
        *(({"data_type": name}, f'data_type is "{name}"') for name in ("mx_int", "nvfp4_v2", "int_asym_dq")),
        ({"packing_format": "auto_round:llm_compressor"}, "does not hold 4-bit integers"),
        ({"data_type": "mx_fp", "group_size": 16}, "group_size is 16"),
        (FP8 | {"fmt": "e5m2"}, 'fmt is "e5m2"'),
        ({"super_bits": 6}, "super_bits is 6"),
        ({"rotation_config": {"hadamard_type": "hadamard"}}, "no rotations"),
        ({"spinquant_config": {"r1": True, "r3": False, "r4": False}}, "no rotations"),
        ({"extra_config": {NAME: {"rotation_config": {"block_size": 32}}}}, "no rotations"),
        ({"extra_config": {NAME: {"shift": 1}}}, "shift is 1"),
        ({"extra_config": {"(": {}}}, "not a regular expression"),
    ],
)
def test_refusals(tmp_path, rng, settings, message):
    assert_refused(write(tmp_path, integers(rng), config(**settings)), "config.json: quantization_config.", message)
