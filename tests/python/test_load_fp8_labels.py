"""`bitmill.load` on the many meanings of "fp8", and on the labels that stand for FP8 under another name."""

import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import Expert
from load_support import (
    BF16,
    E8M0,
    NAME,
    Layer,
    assert_layer,
    assert_refused,
    cdiv,
    e4m3_values,
    fp8,
    fp8_config,
    modelopt_config,
    mxfp4,
    nvfp4,
    write,
)
from test_load_floats import EXPERTS, activations, stacked

pytestmark = pytest.mark.filterwarnings("error")
EXPERT = f"{EXPERTS}.3.down_proj"
GPTQMODEL = {"quant_method": "fp8", "method": "fp8", "bits": 8, "format": "float8_e4m3fn", "group_size": -1}


@pytest.fixture
def blocks(rng):
    return fp8(rng, 130, 260, (128, 128), "weight_scale_inv")


@pytest.mark.parametrize(
    ("settings", "block", "shape"),
    [
        ({"weight_scale_semantics": "inverse", "weight_scale_method": "tensor"}, (256, 256), ()),
        ({"weight_scale_semantics": "Inverse"}, (1, 256), (256,)),
        ({"weight_scale_semantics": "inverse"}, (256, 256), ()),
        ({"meta": {"weight_scale_semantics": "inverse"}}, (1, 256), (256,)),
        ({"weight_scale_method": "block", "weight_block_size": [128, 128]}, (128, 128), None),
        ({"meta": {"quantizer": ["gptqmodel:7.7.0"]}, "weight_block_size": [64, 32]}, (64, 32), None),
        ({"weight_scale_method": "row", "dynamic": {"+:.*up_proj": {"weight_scale_method": "tensor"}}}, (256, 256), ()),
    ],
)
@pytest.mark.parametrize("side_file", [False, True])
def test_gptqmodels_scales_divide(tmp_path, rng, settings, block, shape, side_file):
    layer = fp8(rng, 256, 256, block, "weight_scale_inv", shape=shape)
    divisors = layer.tensors["weight_scale_inv"].astype(float).reshape(256 // block[0], -1)
    exact = e4m3_values(layer.tensors["weight"]) / np.kron(divisors, np.ones(block))
    files = {"quantize_config": GPTQMODEL | settings} if side_file else {}
    checkpoint = bitmill.load(write(tmp_path, layer, GPTQMODEL | ({} if side_file else settings), **files))
    # The reciprocal is rounded to float32, and then the product.
    np.testing.assert_allclose(checkpoint[NAME].dequantize(), exact, rtol=(1 + 2.0**-24) ** 2 - 1, atol=0)
    assert activations(checkpoint) == (None, None, None)


def test_a_side_file_that_names_no_method_may_say_that_scales_divide(tmp_path, rng):
    layer = fp8(rng).changed(weight_scale=None, weight_scale_inv=np.float32(4))
    write(tmp_path, layer, {"quant_method": "fp8"}, quantize_config={"weight_scale_semantics": "inverse"})
    assert_layer(bitmill.load(tmp_path), e4m3_values(layer.tensors["weight"]) / 4)


@pytest.mark.parametrize("shape", [(45,), (45, 1)])
def test_a_scale_for_each_row_needs_no_setting(tmp_path, rng, shape):
    layer = fp8(rng, block=(1, 70), shape=shape)
    checkpoint = bitmill.load(write(tmp_path, layer, fp8_config(weight_block_size=None)))
    assert_layer(checkpoint, layer.values, format="fp8-channel")
    assert activations(checkpoint) == ("fp8-token", None, None)


@pytest.mark.parametrize("divisor", [0, np.inf, np.nan])
def test_divisors_that_are_none(tmp_path, rng, divisor):
    layer = fp8(rng).changed(weight_scale=None, weight_scale_inv=np.float32(divisor))
    write(tmp_path, layer, GPTQMODEL | {"weight_scale_method": "tensor"})
    assert_refused(tmp_path, "weight_scale_inv holds", "no divisor", on_reading=True)


@pytest.mark.parametrize(
    "settings",
    [
        {"fmt": "float8_e4m3fn", "scale_fmt": "ue8m0", "ignored_layers": ["lm_head"], "kv_cache_scheme": "static"},
        {"dequantize": False, "modules_to_not_convert": ["a"], "modules_to_convert": ["b"], "expert_dtype": "fp8"},
        {"weight_per_tensor": False, "act_per_tensor": False, "store_dtype": "fp8", "adapter": None},
        {"engram_embed_quant": "mxfp4", "engram_embed_layers": [1], "engram_embed_block_size": 32},
        {"bits": 8, "group_size": [128, 128], "data_type": "fp", "iters": 0, "extra_config": {"a": {"bits": 16}}},
    ],
)
def test_settings_that_change_nothing(tmp_path, blocks, settings):
    assert_layer(bitmill.load(write(tmp_path, blocks, fp8_config(**settings))), blocks.values)


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"weight_scale_semantics": "log"}, ['weight_scale_semantics is "log"']),
        ({"format": "float8_e5m2"}, ['format is "float8_e5m2"', "E4M3"]),
        ({"bits": 4}, ["bits is 4"]),
        ({"expert_dtype": "int4"}, ['expert_dtype is "int4"']),
        ({"quant_method": "mxfp8"}, ["weight_block_size is [128, 128]", "MXFP8 has [1, 32]"]),
        ({"dynamic": {".*": {"adapter": {"rank": 8}}}}, ["adapter is", "no adapter"]),
        ({"dynamic": {"-:.*mlp": {}}}, ["is quantized", "leaves it out"]),
        ({"extra_config": {NAME: {"rotation_config": {"size": 32}}}}, ["rotation_config is"]),
        ({"export": {"weight_format": "fake_quantized"}}, ["fake_quantized"]),
    ],
)
def test_settings_that_are_refused(tmp_path, blocks, settings, parts):
    assert_refused(write(tmp_path, blocks, fp8_config(**settings)), *parts)


@pytest.mark.parametrize("method", ["fp8", "mxfp8", "mxfp4", "fbgemm_fp8", "w4afp8", "modelopt", "quark"])
@pytest.mark.parametrize(
    ("key", "message"), [("adapter", "no adapter"), ("smooth_scales", "at run time"), ("swizzled", "does not know")]
)
def test_no_method_ignores_a_setting(tmp_path, blocks, method, key, message):
    assert_refused(write(tmp_path, blocks, {"quant_method": method, key: True}), f"{key} is true", message)


@pytest.mark.parametrize(("dtype", "name"), [("float8_e5m2", "E5M2"), ("float8_e4m3fnuz", "E4M3 FNUZ")])
def test_other_kinds_of_fp8_are_named(tmp_path, blocks, dtype, name):
    path = write(tmp_path, blocks, fp8_config()) / "model.safetensors"
    content = path.read_bytes()
    end = 8 + int.from_bytes(content[:8], "little")
    header = content[8:end].replace(b"F8_E4M3", b"F8_" + dtype.removeprefix("float8_").upper().encode())
    path.write_bytes(len(header).to_bytes(8, "little") + header + content[end:])
    assert_refused(tmp_path, f"{name} weights are not supported")


@pytest.mark.parametrize(("rows", "ranks"), [(192, 4), (240, 2), (48, 8)])
def test_presharded_scales_are_named(tmp_path, rng, rows, ranks):
    name = "model.layers.0.self_attn.qkv_proj"
    layer = fp8(rng, rows * ranks, 128, (128, 128), "weight_scale_inv")
    layer = layer.changed(weight_scale_inv=np.ones((cdiv(rows, 128) * ranks, 1), np.float32))
    # With two ranks the scales have the ordinary shape, and only the model's settings tell.
    config = {"attention_projection_layout": "fused_qkv", "num_key_value_heads": 2} if ranks == 2 else {}
    assert_refused(write(tmp_path, layer.named(name), fp8_config(), config=config), f"pre-sharded for {ranks}")


@pytest.mark.parametrize(
    "settings",
    [
        {"quant_method": "mxfp8"},
        fp8_config(quant_method="mxfp8", weight_block_size=[1, 32], scale_fmt="ue8m0"),
        fp8_config(weight_block_size=[1, 32]),
        {"quant_method": "modelopt", "quant_algo": "MXFP8", "group_size": 32},
    ],
)
@pytest.mark.parametrize(("suffix", "dtype"), [("weight_scale", np.uint8), ("weight_scale_inv", E8M0)])
def test_mxfp8(tmp_path, rng, settings, suffix, dtype):
    layer = fp8(rng, 45, 96, (1, 32), suffix, dtype)
    checkpoint = bitmill.load(write(tmp_path, layer, settings))
    assert_layer(checkpoint, layer.values, format="fp8-g32")
    assert activations(checkpoint) == (None, "fp8-g32", None)


def fp4_expert(rng, codes=np.int8, suffix="scale", scales=E8M0, n=45, k=96):
    layer = mxfp4(rng, n, k)
    tensors = {"weight": layer.tensors["weight_packed"].view(codes), suffix: layer.tensors["weight_scale"].view(scales)}
    return Layer(tensors, layer.values)


@pytest.mark.parametrize(
    ("settings", "config", "storage"),
    [
        ({}, {"expert_dtype": "fp4"}, ()),
        ({}, {"model_type": "deepseek_v4"}, ()),
        ({"expert_dtype": "fp4"}, {}, (np.int8, "weight_scale_inv")),
        ({"store_dtype": "mxfp4", "mxfp4_block_size": 32}, {}, (np.uint8, "weight_scale", np.uint8)),
        ({"routed_experts_quant_method": "mxfp4"}, {}, ()),
    ],
)
def test_mxfp4_experts_among_fp8(tmp_path, rng, blocks, settings, config, storage):
    expert, shared = fp4_expert(rng, *storage), "model.layers.0.mlp.shared_experts.up_proj"
    tensors = blocks.named(shared) | expert.named(EXPERT)
    checkpoint = bitmill.load(write(tmp_path, tensors, fp8_config(**settings), config=config))
    assert_layer(checkpoint, blocks.values, shared, "fp8-block")
    assert_layer(checkpoint, expert.values, EXPERT, "mxfp4")
    assert_refused(write(tmp_path, tensors, fp8_config(), config={"expert_dtype": "fp8"}), f"{EXPERT}.weight has type")


def test_stacks_of_mxfp4_experts_among_fp8(tmp_path, rng):
    stacks = {f"{EXPERTS}.gate_up_proj": (64, 128), f"{EXPERTS}.down_proj": (128, 32)}
    stacks = {name: [fp4_expert(rng, n=n, k=k) for _ in range(2)] for name, (n, k) in stacks.items()}
    tensors = {name: stacked(experts, "weight") for name, experts in stacks.items()}
    tensors |= {f"{name}_scale_inv": stacked(experts, "scale") for name, experts in stacks.items()}
    checkpoint = bitmill.load(write(tmp_path, tensors, fp8_config(expert_dtype="fp4")))
    for name, experts in stacks.items():
        assert_layer(checkpoint, experts[1].values, f"{name}.1", "mxfp4")


@pytest.mark.parametrize(
    ("producer", "settings"),
    [
        ("modelopt", {"quant_algo": "MIXED_PRECISION", "quantized_layers": {EXPERTS: {"quant_algo": "NVFP4"}}}),
        ("modelopt", {"moe_quant_algo": "NVFP4", "group_size": 16, "expert_dtype": "fp4"}),
        ("compressed-tensors", {"moe_quant_algo": "NVFP4", "moe_quant_format": "nvfp4-pack-quantized"}),
    ],
)
def test_nvfp4_experts_among_fp8(tmp_path, rng, blocks, producer, settings):
    expert = nvfp4(rng, producer=producer)
    checkpoint = bitmill.load(write(tmp_path, blocks.named() | expert.named(EXPERT), fp8_config(**settings)))
    assert_layer(checkpoint, blocks.values)
    assert_layer(checkpoint, expert.values, EXPERT, "nvfp4")


@pytest.mark.parametrize(
    "files",
    [
        {"quantization": {"quant_method": "w4afp8"}},
        {"hf_quant_config": modelopt_config("MIXED_PRECISION", group_size=None)},
    ],
)
def test_w4afp8(tmp_path, rng, blocks, files):
    codes, scales = rng.integers(-8, 8, (45, 256)), rng.uniform(0.01, 0.02, (45, 2)).astype(np.float32)
    pairs = (codes[:, ::2] % 16 + 16 * codes[:, 1::2]).astype(np.int8)
    tensors = Layer({"weight": pairs, "weight_scale_inv": scales}, None).named(EXPERT) | blocks.named()
    checkpoint = bitmill.load(
        write(tmp_path, tensors | {f"{EXPERTS}.3.w2.input_scale": np.full(1, 0.5, BF16)}, **files)
    )
    assert_layer(checkpoint, codes * scales.astype(float).repeat(128, 1), EXPERT, "int4-g128")
    assert_layer(checkpoint, blocks.values, format="fp8-block")
    assert (activations(checkpoint, EXPERT), list(checkpoint.tensors)) == (("fp8", None, 0.5), [])


def test_fbgemm(tmp_path, rng):
    layer = fp8(rng, block=(1, 70)).changed(input_scale_ub=np.float32([1200]))
    block = "model.layers.0.feed_forward.experts"
    up, down = ([fp8(rng, n, k, (1, k)) for _ in range(2)] for n, k in ((64, 32), (32, 32)))
    tensors = {
        f"{block}.gate_up_proj": stacked(up, "weight", True),
        f"{block}.gate_up_proj_scale": stacked(up, "weight_scale", True),
        f"{block}.down_proj": stacked(down, "weight", True),
        f"{block}.down_proj_scale": stacked(down, "weight_scale"),  # FBGEMM does not transpose these
    }
    write(tmp_path, layer.named() | tensors, {"quant_method": "fbgemm_fp8", "activation_scale_ub": 1200.0})
    checkpoint = bitmill.load(tmp_path)
    for name, each in {NAME: layer, f"{block}.gate_up_proj.1": up[1], f"{block}.down_proj.1": down[1]}.items():
        assert_layer(checkpoint, each.values, name, "fp8-channel")
        assert activations(checkpoint, name) == (None, "fp8-token-clipped", None)


@pytest.mark.parametrize("stack", ["block_sparse_moe.input_linear", "mlp.output_linear", "moe.gate_proj"])
def test_stacks_that_are_modules(tmp_path, rng, stack):
    stack, experts = f"model.layers.0.{stack}", [fp8(rng, 130, 130, (128, 128)) for _ in range(2)]
    tensors = {"weight": stacked(experts, "weight"), "weight_scale_inv": stacked(experts, "weight_scale")}
    checkpoint = bitmill.load(write(tmp_path, Layer(tensors, None).named(stack), fp8_config()))
    assert_layer(checkpoint, experts[1].values, f"{stack}.1")
    assert checkpoint.layers[f"{stack}.1"].expert == Expert(stack, 1, 2, False)


def test_inklings_stacks(tmp_path, rng):
    stack, experts = f"{EXPERTS}.w13_weight", [fp8(rng, 64, 64, (1, 32), dtype=np.uint8) for _ in range(2)]
    tensors = {stack: stacked(experts, "weight"), f"{stack}_scale": stacked(experts, "weight_scale")}
    checkpoint = bitmill.load(write(tmp_path, tensors, {"quant_method": "mxfp8"}, config={"model_type": "inkling2"}))
    assert_layer(checkpoint, experts[1].values, f"{stack}.1")
    assert checkpoint.layers[f"{stack}.1"].expert == Expert(stack, 1, 2, True)
    assert_refused(write(tmp_path, tensors, {"quant_method": "mxfp8"}), stack, "not supported")


def test_a_stack_lies_as_the_language_model_says(tmp_path, rng):
    experts = [fp8(rng, 32, 32, shape=()) for _ in range(2)]
    tensors = {f"{EXPERTS}.down_proj": stacked(experts, "weight", True)}
    tensors[f"{EXPERTS}.down_proj_scale"] = stacked(experts, "weight_scale")
    config = {"model_type": "internvl_chat", "llm_config": {"model_type": "gpt_oss"}}
    write(tmp_path, tensors, fp8_config(weight_block_size=None), config=config)
    assert_layer(bitmill.load(tmp_path), experts[1].values, f"{EXPERTS}.down_proj.1")
