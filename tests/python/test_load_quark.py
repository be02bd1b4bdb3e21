"""`bitmill.load` on AMD Quark's exports."""

import numpy as np
import pytest

import bitmill
from load_support import NAME, assert_layer, assert_refused, fp8, nvfp4, write
from test_load_floats import activations, plain_mxfp4

pytestmark = pytest.mark.filterwarnings("error")
TENSOR = {"dtype": "fp8_e4m3", "qscheme": "per_tensor", "is_dynamic": False, "observer_cls": "PerTensorMinMaxObserver"}
CHANNEL = TENSOR | {"qscheme": "per_channel", "ch_axis": 0}
MXFP8 = TENSOR | {"qscheme": "per_group", "ch_axis": -1, "group_size": 32, "scale_format": "e8m0"}
MXFP4 = MXFP8 | {"dtype": "fp4"}
NVFP4 = [MXFP4 | {"group_size": 16, "scale_format": "float32"}, TENSOR | {"is_scale_quant": True}]
DYNAMIC = {"is_dynamic": True}


def quark_config(weight=TENSOR, inputs=None, **settings):
    export = {"weight_format": "real_quantized", "pack_method": "reorder", "kv_cache_group": [], "min_kv_scale": 0.0}
    usual = {"weight": weight, "input_tensors": inputs, "bias": None}
    return {"quant_method": "quark", "global_quant_config": usual, "export": export, "version": "0.13"} | settings


@pytest.mark.parametrize(
    ("weight", "inputs", "writer", "format", "expected"),
    [
        (TENSOR, TENSOR, lambda rng: fp8(rng).changed(input_scale=np.float32(2)), "fp8-tensor", ("fp8", None, 2)),
        (
            CHANNEL,
            CHANNEL | DYNAMIC,
            lambda rng: fp8(rng, 70, 70, (1, 70), shape=(70,)),
            "fp8-channel",
            ("fp8-token", None, None),
        ),
        (
            TENSOR | {"qscheme": "per_block", "block_size": [128, 128]},
            MXFP8 | DYNAMIC | {"group_size": 128},
            lambda rng: fp8(rng, 130, 260, (128, 128)),
            "fp8-block",
            ("fp8-g128", None, None),
        ),
        (MXFP8, None, lambda rng: fp8(rng, 45, 96, (1, 32), dtype=np.uint8), "fp8-g32", (None, None, None)),
        (MXFP4, MXFP4 | DYNAMIC, plain_mxfp4, "mxfp4", (None, "mxfp4", None)),
        ({"dtype": "fp4", "group_size": 32}, None, plain_mxfp4, "mxfp4", (None, None, None)),
        ({"dtype": "fp8_e4m3"}, None, fp8, "fp8-tensor", (None, None, None)),
        (NVFP4, NVFP4, lambda rng: nvfp4(rng).changed(input_scale_2=np.float32(2)), "nvfp4", (None, "nvfp4", 2)),
    ],
)
def test_formats(tmp_path, rng, weight, inputs, writer, format, expected):
    layer = writer(rng)
    checkpoint = bitmill.load(write(tmp_path, layer, quark_config(weight, inputs)))
    assert_layer(checkpoint, layer.values, format=format)
    assert activations(checkpoint) == expected


def test_a_layers_name_wins_over_its_type_and_that_over_the_rest(tmp_path, rng):
    layers = {NAME: plain_mxfp4(rng), "model.layers.0.self_attn.q_proj": fp8(rng, block=(1, 70))}
    tensors = {name: tensor for module, layer in layers.items() for name, tensor in layer.named(module).items()}
    named = {"*mlp*": {"weight": MXFP4}, NAME: {"weight": TENSOR}}
    config = quark_config(layer_quant_config=named, layer_type_quant_config={"Linear": {"weight": CHANNEL}})
    checkpoint = bitmill.load(write(tmp_path, tensors, config | {"exclude": ["lm_head", "*mlp.up"]}))
    for name, layer in layers.items():
        assert_layer(checkpoint, layer.values, name)


@pytest.mark.parametrize("algorithm", [{"name": "awq", "scaling_layers": [{}]}, {"name": "rotation", "r2": True}])
def test_algorithms_that_end_in_the_weights(tmp_path, rng, algorithm):
    layer = fp8(rng)
    assert_layer(bitmill.load(write(tmp_path, layer, quark_config(algo_config=[algorithm]))), layer.values)


@pytest.mark.parametrize(
    ("config", "parts"),
    [
        *(
            (quark_config(algo_config=[{"name": "rotation", key: True}]), [f"[0].{key} is true", "online rotations"])
            for key in ("online_r1_rotation", "r3", "r4")
        ),
        (quark_config(algo_config={"name": "quarot"}), ['name is "quarot"', "online rotations"]),
        (quark_config(algo_config=[{"name": "svdquant"}]), ['name is "svdquant"']),
        (quark_config(TENSOR | {"dtype": "fp8_e5m2"}), ['dtype is "fp8_e5m2"']),
        (quark_config(TENSOR | {"shuffled": True}), ["weight.shuffled is true"]),
        (quark_config(CHANNEL | {"ch_axis": 1}), ["ch_axis is 1"]),
        (quark_config(MXFP4 | {"scale_format": "e5m3"}), ['scale_format is "e5m3"']),
        (quark_config([TENSOR, CHANNEL | {"dtype": "int4"}]), ["weight is [", "FP8, MXFP8, MXFP4 or NVFP4"]),
        (quark_config(global_quant_config={"weight": TENSOR, "bias": TENSOR}), ["bias is"]),
        *((quark_config(exclude=[name]), ["is quantized", "excludes it"]) for name in (NAME, "*mlp*", "re:.*up_")),
    ],
)
def test_refusals(tmp_path, rng, config, parts):
    assert_refused(write(tmp_path, fp8(rng), config), *parts)
