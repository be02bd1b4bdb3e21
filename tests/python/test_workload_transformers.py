"""The commands' products against models that transformers builds, and against those that `bitmill.hf` runs."""

import json
import re
from collections import Counter

import pytest

import bitmill
import hf_support
from bitmill.cli.workload.families import FAMILIES
from bitmill.cli.workload.selection import Selection, select
from bitmill.cli.workload.sources import open_model
from hf_support import torch, transformers
from load_support import fp8, fp8_config, gptq, gptq_config
from model_support import LLAMA, act_order, dense, quantized_model
from routing_support import Command, FakeTuner, pose_gpu

# isort: split
from bitmill.hf.joined import Part
from bitmill.torch import Linear

# No two sizes are equal, so that one cannot pass for another.
SIZES = {
    "vocab_size": 200,
    "hidden_size": 96,
    "n_embd": 96,
    "intermediate_size": 176,
    "intermediate_size_mlp": 208,
    "moe_intermediate_size": 56,
    "shared_expert_intermediate_size": 72,
    "num_hidden_layers": 4,
    "n_layer": 4,
    "num_attention_heads": 6,
    "n_head": 6,
    "num_key_value_heads": 2,
    "head_dim": 20,
    "num_experts": 10,
    "num_local_experts": 10,
    "n_routed_experts": 10,
    "n_shared_experts": 3,
    "num_experts_per_tok": 2,
    "first_k_dense_replace": 1,
    "decoder_sparse_step": 2,
    "interleave_moe_layer_step": 2,
    "pad_token_id": 0,
}
VARIANTS = [
    *((kind, {}) for kind in FAMILIES),
    *((kind, {"head_dim": 20, "num_key_value_heads": 2}) for kind in FAMILIES),  # which some of them never read
    ("deepseek_v2", {"q_lora_rank": None}),
    ("qwen3_moe", {"mlp_only_layers": [3], "head_dim": 28}),
    ("gpt2", {"n_inner": 100}),
    ("gpt_bigcode", {"multi_query": False}),
]


def tiny_config(kind, changes):
    kind = {"kimi_k2": "deepseek_v3"}.get(kind, kind)
    if kind not in transformers.CONFIG_MAPPING:
        pytest.skip(f"this transformers has no {kind}")
    usual = transformers.CONFIG_MAPPING[kind]().get_text_config()
    return type(usual)(**{key: size for key, size in SIZES.items() if key in usual.to_dict()} | changes)


def built_weights(config):
    """How many matrices have each shape, with the gate and up of experts counted as one."""
    has_head = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    with torch.device("meta"):
        model = (transformers.AutoModelForCausalLM if has_head else transformers.AutoModel).from_config(config)
    shapes = Counter() if has_head else Counter([(config.vocab_size, config.hidden_size)])
    for module in model.modules():
        for name, weight in module.named_parameters(recurse=False):
            if weight.ndim > 1 and "bias" not in name and not isinstance(module, torch.nn.Embedding | torch.nn.Conv1d):
                turned = re.fullmatch("Conv1D|GptOssExperts|Llama4TextExperts", type(module).__name__)
                shapes[tuple(weight.shape[-2:])[:: -1 if turned else 1]] += len(weight) if weight.ndim == 3 else 1
    return shapes


def derived_weights(file, fields):
    file.write_text(json.dumps(fields))
    model, shapes = open_model(str(file), []), Counter()
    for fuse in (False, True):
        for layer in select(model, Selection(fuse=fuse, all_layers=True)).layers:
            shapes[layer.n, layer.k] += layer.count * (fuse == bool(layer.experts))
    return +shapes


@pytest.mark.parametrize(("kind", "changes"), VARIANTS)
def test_a_configuration_gives_transformers_shapes(tmp_path, kind, changes):
    config = tiny_config(kind, changes)
    assert derived_weights(tmp_path / "config.json", config.to_dict() | {"model_type": kind}) == built_weights(config)


@pytest.mark.parametrize("kind", FAMILIES)
def test_an_absent_key_takes_transformers_default_or_is_refused(tmp_path, kind):
    config = tiny_config(kind, {})
    lists = ("layer_types", "mlp_layer_types", "moe_layers", "no_rope_layers")  # they follow from the other keys
    fields = {key: value for key, value in config.to_dict().items() if key not in lists}
    for key in fields.keys() & FAMILIES[kind].defaults.keys():
        fewer = {other: value for other, value in fields.items() if other != key}
        if key == "hidden_size":
            fewer["num_attention_heads"] = 8  # which divides the default
        try:
            derived = derived_weights(tmp_path / "config.json", fewer)
        except ValueError as error:
            assert "is missing" in str(error)  # noqa: PT017
        else:
            assert derived == built_weights(type(config)(**fewer)), key


@pytest.fixture
def tuned(monkeypatch, capsys, tmp_path):
    """The problems that `bitmill tune` hands to the library."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            pose_gpu(patch)
            tuner = FakeTuner(patch, tmp_path)
            Command(patch, capsys)("tune", *arguments, "-o", tmp_path / "routes.json")
        specs = (spec for spec, *_ in tuner.request["problems"])
        return {
            kind_of(bitmill.quantize(torch.zeros(each.n, each.k), each.format, scale_dtype=each.scale_dtype or None))
            for each in specs
        }

    return run


def kind_of(weight):
    """What a route is for, and the types that choose among its kernels."""
    return weight.format, weight.shape[0], weight.gathered_k or weight.shape[1], weight.scale_dtype, weight.zero_dtype


def multiplied(folder, **options):
    """The weights of a `bitmill.hf` model. A joined layer multiplies by the whole."""
    layers = (each for each in hf_support.load(folder, **options).modules() if isinstance(each, Linear))
    return {kind_of(layer.whole if isinstance(layer, Part) else layer.weight) for layer in layers}


def llama(folder, make_layer, quantization):
    quantized_model(folder, make_layer, quantization, config=LLAMA | {"architectures": ["LlamaForCausalLM"]})
    norms = [f"model.layers.{index}.{name}_layernorm" for index in range(2) for name in ("input", "post_attention")]
    ones = {name: torch.from_numpy(each) for name, each in dense(dict.fromkeys([*norms, "model.norm"], 128)).items()}
    hf_support.edit_tensors(folder, lambda tensors: tensors.update(ones))
    return folder


CHECKPOINTS = {
    "gptq": lambda rng: (lambda _, n, k: gptq(rng, n, k), gptq_config()),
    "one act-order": lambda rng: (act_order(rng, lambda _: True), gptq_config(desc_act=True)),
    "many act-orders": lambda rng: (act_order(rng, lambda name: ".0." in name), gptq_config(desc_act=True)),
    "fp8-tensor": lambda rng: (lambda _, n, k: fp8(rng, n, k), fp8_config(weight_block_size=None)),
    "fp8-block": lambda rng: (lambda _, n, k: fp8(rng, n, k, (128, 128)), fp8_config()),
    "a dense v": lambda rng: (lambda name, n, k: None if "v_proj" in name else gptq(rng, n, k), gptq_config()),
}


@pytest.mark.parametrize("kind", CHECKPOINTS)
@pytest.mark.parametrize("fuse", [True, False])
def test_tune_takes_what_a_quantized_model_runs(tmp_path, rng, tuned, kind, fuse):
    folder = llama(tmp_path / "model", *CHECKPOINTS[kind](rng))
    assert tuned(folder, "--fuse" if fuse else "--no-fuse") == multiplied(folder, fuse=fuse)


@pytest.mark.parametrize("kind", ["llama", "mistral", "qwen2", "qwen3", "gpt2"])
def test_tune_takes_what_a_dense_model_runs(tmp_path, tuned, kind):
    folder = hf_support.dense_checkpoint(tmp_path / "model", kind)
    expected = multiplied(folder, quantize="fp8-tensor")
    assert tuned(folder, "-f", "fp8-tensor") == tuned(folder / "config.json", "-f", "fp8-tensor") == expected


@pytest.mark.parametrize("kind", ["mixtral", "qwen2_moe", "gpt_oss", "llama4"])
@pytest.mark.parametrize("original", [True, False])
def test_tune_serves_engines_and_the_models_that_run_layers_apart(tmp_path, tuned, kind, original):
    folder = hf_support.dense_checkpoint(tmp_path / "model", kind, original=original)
    engines = select(open_model(str(folder), []), Selection(("int4-g32",))).layers
    joined = {("int4-g32", layer.n, layer.k, "bfloat16", None) for layer in engines}
    assert tuned(folder, "-f", "int4-g32") == multiplied(folder, quantize="int4-g32") | joined
