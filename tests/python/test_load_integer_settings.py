"""Every setting of GPTQ, AWQ and compressed-tensors is applied, known to be harmless, or refused by name."""

import numpy as np
import pytest

import bitmill
from load_support import NAME, assert_layer, assert_refused, awq, awq_config, gptq, gptq_config, int32, write
from load_support import compressed_config as config
from load_support import compressed_group as group
from load_support import compressed_integers as integers

pytestmark = pytest.mark.filterwarnings("error")

AUTOGPTQ = {"damp_percent": 0.1, "desc_act": True, "static_groups": False, "true_sequential": True}
AUTOGPTQ |= {"model_name_or_path": "out", "model_file_base_name": "model", "is_marlin_format": False}
TRANSFORMERS = {"batch_size": 1, "block_name_to_quantize": "model.layers", "cache_block_outputs": True, "dataset": "c4"}
TRANSFORMERS |= {"exllama_config": {"version": 1}, "max_input_length": 2048, "model_seqlen": 2048, "pad_token_id": 0}
TRANSFORMERS |= {"module_name_preceding_first_block": ["model.embed_tokens"], "tokenizer": "a/b", "use_exllama": True}
TRANSFORMERS |= {"modules_in_block_to_quantize": [["mlp.up_proj"]], "use_cuda_fp16": True, "disable_exllama": True}
TRANSFORMERS |= {"act_group_aware": True, "backend": "auto", "sym": True}
GPTQMODEL = {"lm_head": True, "pack_dtype": "int32", "method": "gptq", "format": "gptq", "checkpoint_format": "gptq"}
GPTQMODEL |= {"meta": {"quantizer": ["gptqmodel:7.7.0"], "mse": 0.0, "fallback": {"smooth": {"type": "mad"}}}}
GPTQMODEL |= {"dynamic": {"+:.*": {"mse": 2.4, "damp_percent": 0.1, "format": "gptq", "pack_dtype": "torch.int32"}}}
AUTOROUND = {"autoround_version": "0.4.7", "data_type": "int", "amp": True, "enable_minmax_tuning": True, "iters": 200}
AUTOROUND |= {"enable_quanted_input": True, "gradient_accumulate_steps": 1, "lr": 0.005, "minmax_lr": 0.005}
AUTOROUND |= {"nsamples": 128, "scale_dtype": "torch.float16", "seqlen": 2048, "low_gpu_mem_usage": True}
AUTOROUND |= {"to_quant_block_names": "model.layers", "provider": "auto-round", "act_bits": 16, "act_dynamic": True}
FUSING = {"do_fuse": True, "fuse_max_seq_len": 512, "modules_to_fuse": {"mlp": ["up_proj"]}, "backend": "autoawq"}
QUARK = {"pack_method": "reorder", "export": {"pack_method": "reorder", "weight_format": "real_quantized"}}
SPARSITY = {"format": "dense", "global_sparsity": 0.15, "sparsity_structure": "2:4", "targets": ["Linear"]}
SPARSITY |= {"ignore": ["lm_head"], "registry_requires_subclass": False}
CACHE = {"type": "float", "num_bits": 8, "strategy": "attn_head", "observer": "minmax", "observer_kwargs": {"a": 1}}


def transforms(*locations, **more):
    places = [{"targets": ["Linear"], "location": location, "inverse": True, "ignore": []} for location in locations]
    scheme = {"type": "hadamard", "apply": places, "randomize": True, "head_dim": 64, "precision": "torch.float64"}
    return {"transform_config": {"config_groups": {"R1": scheme | more}}}


@pytest.mark.parametrize(
    ("writer", "settings"),
    [
        *((gptq, gptq_config(**more | {"sym": False})) for more in (AUTOGPTQ, TRANSFORMERS, GPTQMODEL, AUTOROUND)),
        (gptq, gptq_config(adapter=None, rotation=None, a_feature_that_is_off=False)),
        (gptq, gptq_config(spinquant_config={"r1": True, "online_r1_rotation": False, "r3": False, "r4": False})),
        (gptq, gptq_config(meta={"smoother": {"type": "mad"}, "transformers": "5.3.0", "rotation": None})),
        (gptq, gptq_config(packing_format="auto_round:auto_gptq", extra_config={"mlp.gate": {"bits": 16}})),
        (awq, awq_config(packing_format="auto_round:auto_awq")),
        *((awq, awq_config(**more)) for more in (TRANSFORMERS, AUTOROUND, FUSING, QUARK)),
        (gptq, gptq_config(lm_head_quantized=True, ignore=["lm_head"], kv_cache_scheme=CACHE)),
        (integers, config() | {"modules_to_not_convert": ["lm_head"], "transformers_version": "4.57.1"}),
        (
            integers,
            config() | {"transform_config": {"config_groups": {"R": {"apply": [{"location": "weight_input"}]}}}},
        ),
        (integers, config() | {"sparsity_config": SPARSITY}),
        (integers, config() | {"moe_sparsity_config": {"method": "prune", "num_experts": [None, 4]}}),
        (integers, config() | transforms("weight_input", "weight_output")),
        (integers, config() | {"kv_cache_scheme": CACHE, "attention_input_activations": CACHE, "provider": "a"}),
        (integers, config() | {"version": "0.9.1", "quantization_status": "frozen", "global_compression_ratio": 1.2}),
        (integers, config(observer="mse", observer_kwargs={"maxshrink": 0.2}, zp_dtype="torch.int8", dynamic=False)),
        (integers, config("pack-quantized", group() | {"output_activations": CACHE})),
        (integers, {"quant_method": "compressed-tensors", "quantization_config": config(), "sparsity_config": None}),
    ],
)
def test_what_producers_write_loads(tmp_path, rng, writer, settings):
    layer = writer(rng)
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


LORA = {"name": "lora", "rank": 32, "path": "eora"}
NEW = "is 64, a setting that bitmill does not know"


@pytest.mark.parametrize(
    ("writer", "settings", "message"),
    [
        (gptq, gptq_config(input_hadamard=64), "input_hadamard is 64, which is not supported"),
        (awq, awq_config(shift=64), f"shift {NEW}"),
        (integers, config() | {"adapter": True}, "adapter is true, which is not supported"),
        (gptq, gptq_config(dynamic={".*": {"shift": 64}}), f"dynamic..*.shift {NEW}"),
        (gptq, gptq_config(activation={"mode": "w4afp8", "shift": 64}), f"activation.shift {NEW}"),
        (gptq, gptq_config(activation="w4a2"), 'activation is "w4a2"'),
        (gptq, gptq_config(adapter=LORA), "adapter is {"),
        (awq, awq_config(pack_method="order"), 'pack_method is "order"'),
        (awq, awq_config(export={"pack_method": "order"}), 'export.pack_method is "order"'),
        (awq, awq_config(adapter=LORA), "adapter is {"),
        (gptq, gptq_config(dynamic={".*": {"adapter": {"rank": 8}}}), "dynamic..*.adapter is {"),
        (gptq, gptq_config(meta={"rotation": "random"}), 'meta.rotation is "random"'),
        (gptq, gptq_config(meta={"online_hadamard": True}), "meta.online_hadamard is true"),
        (awq, awq_config(meta={"lora_rank": 32}), "meta.lora_rank is 32"),
        (gptq, gptq_config(packing_format="auto_round"), 'packing_format is "auto_round"'),
        (gptq, gptq_config(extra_config={"a": {"shift": 64}}), f"extra_config.a.shift {NEW}"),
        (gptq, gptq_config(dynamic={".*": {"rotation": "random"}}), 'dynamic..*.rotation is "random"'),
        (gptq, gptq_config(rotation_config={"block_size": 32}), "rotation_config is {"),
        (gptq, gptq_config(spinquant_config={"r1": False, "r3": True, "r4": False}), "spinquant_config is {"),
        (gptq, gptq_config(data_type="nf4"), 'data_type is "nf4"'),
        (gptq, gptq_config(dynamic={".*": {"format": "gptq_v2"}}), 'dynamic..*.format is "gptq_v2"'),
        (gptq, gptq_config(dynamic={".*": {"pack_dtype": "int16"}}), 'dynamic..*.pack_dtype is "int16"'),
        (gptq, gptq_config(dynamic={".*": {"method": "awq"}}), 'dynamic..*.method is "awq"'),
        (integers, config() | {"shift": 64}, f"shift {NEW}"),
        (integers, config("pack-quantized", group() | {"shift": 64}), f"config_groups.group_0.shift {NEW}"),
        (integers, config(shift=64), f"config_groups.group_0.weights.shift {NEW}"),
        (integers, config(inputs={"shift": 64}), f"config_groups.group_0.input_activations.shift {NEW}"),
        (integers, config() | {"sparsity_config": SPARSITY | {"shift": 64}}, f"sparsity_config.shift {NEW}"),
        (integers, config() | transforms(shift=64), f"transform_config.config_groups.R1.shift {NEW}"),
        (integers, config(actorder="sorted"), 'config_groups.group_0.weights.actorder is "sorted"'),
        (integers, config(sub_block_structure=[1, 16]), "config_groups.group_0.weights.sub_block_structure is"),
        (integers, config() | {"moe_sparsity_config": {"method": "novice"}}, 'moe_sparsity_config.method is "novice"'),
        (integers, config() | transforms(requires_grad=True), "transform_config.config_groups.R1.requires_grad is"),
        *(
            (integers, config() | transforms("weight_input", at), f'R1.apply[1].location is "{at}"')
            for at in ("input", "output", "k_cache", "q_attn")
        ),
    ],
)
def test_what_may_change_a_layer_is_refused(tmp_path, rng, writer, settings, message):
    assert_refused(write(tmp_path, writer(rng), settings), f"{tmp_path}/config.json: quantization_config.", message)


def test_autorounds_version_tells_how_it_stored_a_zero_point_of_0_under_gptqs_label(tmp_path, rng):
    layer = gptq(rng, writer="gptqmodel")
    assert_layer(bitmill.load(write(tmp_path, layer, gptq_config(autoround_version="0.7.1"))), layer.values)
    assert_refused(write(tmp_path, layer, gptq_config(autoround_version="0.4.7")), "all ones", on_reading=True)


def test_a_scale_for_each_output_is_not_taken_for_the_kv_caches(tmp_path, rng):
    layer = gptq(rng).changed(output_scale=np.full(48, 2, np.float32))
    assert_refused(write(tmp_path, layer, gptq_config()), "output_scale has no place")


def test_a_side_file_is_held_to_the_same_list(tmp_path, rng):
    write(tmp_path, gptq(rng), gptq_config(), quantize_config=gptq_config(adapter=LORA))
    assert_refused(tmp_path, "quantize_config.json: adapter is", "EoRA")


def test_a_stored_transform_is_refused(tmp_path, rng):
    tensors = integers(rng).named() | {f"{NAME}.R1_weight_input.weight": np.eye(96, dtype=np.float32)}
    assert_refused(
        write(tmp_path, tensors, config() | transforms("weight_input")), "R1_weight_input.weight has no place"
    )


@pytest.mark.parametrize(
    ("settings", "tensors", "name"),
    [
        ({"activation": {"mode": "w4afp8"}}, {}, "fp8"),
        ({"activation": "w4a_nvfp4"}, {"activation_global_scale_bits": np.ones((), np.int32)}, "nvfp4"),
        ({"act_bits": 8, "act_data_type": "int"}, {}, "int8"),
    ],
)
def test_rounded_activations_are_reported(tmp_path, rng, settings, tensors, name):
    layer = gptq(rng).changed(**tensors)
    checkpoint = bitmill.load(write(tmp_path, layer, gptq_config(**settings)))
    assert_layer(checkpoint, layer.values)
    assert (checkpoint.layers[NAME].activations, checkpoint.layers[NAME].unsupported_activations) == (None, name)


def test_awq_without_zero_points_must_be_symmetric(tmp_path, rng):
    write(tmp_path, awq(rng), awq_config(zero_point=False))
    assert_refused(tmp_path, f"{NAME}.qzeros", '"zero_point" to true', on_reading=True)


def test_an_override_may_give_a_symmetric_awq_layer_zero_points(tmp_path, rng):
    layer, settings = awq(rng), awq_config(zero_point=False, dynamic={".*up_proj": {"sym": False}})
    assert_layer(bitmill.load(write(tmp_path, layer, settings)), layer.values)


def signed(layer):
    return layer.changed(**{name: layer.tensors[name] ^ int32(0x88888888) for name in ("qweight", "qzeros")})


def test_quark_writes_signed_codes_as_awq_too(tmp_path, rng):
    layer = awq(rng, symmetric=True)
    for stored in (layer, signed(layer)):
        assert_layer(bitmill.load(write(tmp_path, stored, awq_config(zero_point=False, **QUARK))), layer.values)
    write(tmp_path, signed(layer.changed(qzeros=layer.tensors["qzeros"] - 0x1010)), awq_config(**QUARK))
    assert_refused(tmp_path, f"{NAME}.qzeros", "signed int4", on_reading=True)
