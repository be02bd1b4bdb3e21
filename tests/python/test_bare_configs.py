"""The commands on a config.json with no weights. test_workload_transformers.py checks the families' shapes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import bitmill
import load_support as writers
from bench_support import Bench
from bitmill.checkpoints.folder import LocalFolder
from bitmill.checkpoints.labels import read_config
from bitmill.cli.workload.model import Matrix, Storage
from bitmill.cli.workload.promises import quantized_as_promised
from hub_support import FakeHub
from load_support import compressed_config, compressed_group, fp8_config, gptq_config, modelopt_config
from model_support import LLAMA, MIXTRAL, MIXTRAL_LAYERS, dense_model
from routing_support import Command
from test_producers import DATA, EXPECTED

PRODUCERS = [file for file in sorted(DATA.glob("*/config.json")) if file.parent.name in EXPECTED]
DEEPSEEK_V3 = {
    "model_type": "deepseek_v3",
    "vocab_size": 129280,
    "hidden_size": 7168,
    "intermediate_size": 18432,
    "moe_intermediate_size": 2048,
    "num_hidden_layers": 61,
    "num_attention_heads": 128,
    "first_k_dense_replace": 3,
    "n_routed_experts": 256,
    "n_shared_experts": 1,
    "num_experts_per_tok": 8,
    "q_lora_rank": 1536,
    "kv_lora_rank": 512,
    "qk_nope_head_dim": 128,
    "qk_rope_head_dim": 64,
    "v_head_dim": 128,
    "quantization_config": fp8_config(),
}


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


def save(config, name="config.json", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(json.dumps(config), encoding)
    return name


def plans(command, *arguments):
    found = json.loads(command("explain", *arguments, "--device", "h100", "--json").out)["plans"]
    return {plan["name"]: (plan["n"], plan["k"], plan["format"]) for plan in found}


def formats(command, quantization, config=LLAMA):
    found = plans(command, save(config | {"quantization_config": quantization}))
    return {name: format for name, (_, _, format) in found.items()}


def test_a_file_a_folder_and_an_id_give_what_the_checkpoint_gives(command, tmp_path, monkeypatch):
    folder = dense_model(tmp_path / "whole", MIXTRAL_LAYERS, MIXTRAL)
    expected = plans(command, folder)
    save(MIXTRAL, "bare/config.json")
    save({"weight_map": {"a": "absent.safetensors"}}, f"bare/{writers.INDEX}")
    for source in ("bare", "bare/config.json", save(MIXTRAL, "My Model.JSON", "utf-16"), folder / "config.json"):
        assert plans(command, source) == expected
    hub = FakeHub(monkeypatch, folder)
    assert plans(command, "owner/model", "--config-only") == expected
    assert (hub.downloads, hub.ranges) == (["config.json"], [])


def test_an_id_without_safetensors(command, tmp_path, monkeypatch):
    save(LLAMA, "hub/config.json")
    FakeHub(monkeypatch, tmp_path / "hub")
    assert plans(command, "owner/model")["qkv_proj"] == (192, 128, "int4-g128")


@pytest.mark.filterwarnings("default")
def test_weights_that_are_not_read_are_mentioned(command):
    save(LLAMA, "m\x1b/config.json")
    Path("m\x1b/pytorch_model.bin").touch()
    assert "warning: m\\x1b has no safetensors" in command("explain", "m\x1b", "--device", "h100").err


def test_neither_transformers_nor_torch_is_needed(command):
    script = "import sys; sys.modules.update(transformers=None, torch=None); from bitmill.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "explain", save(LLAMA)], capture_output=True, text=True, check=True
    )
    assert done.stdout.startswith("qkv_proj: M=1 N=192 K=128")


def test_one_rank_of_deepseek_v3(command):
    found = plans(command, save(DEEPSEEK_V3), "--tp", 8, "--operation", "scaled_mm")
    assert {name: (n, k) for name, (n, k, _) in found.items()} == {
        "qkv_a_proj": (2112, 7168),
        "q_b_proj": (3072, 1536),
        "kv_b_proj": (4096, 512),
        "o_proj": (7168, 2048),
        "gate_up_proj": (4608, 7168),
        "down_proj": (7168, 2304),
        "experts.gate_up_proj,shared.gate_up_proj": (512, 7168),
        "experts.down_proj,shared.down_proj": (7168, 256),
    }


def test_a_nested_language_model_and_its_towers(command):
    text = {"model_type": "gemma3_text", "hidden_size": 2560, "intermediate_size": 10240, "num_hidden_layers": 34}
    file = save({"model_type": "gemma3", "text_config": text, "vision_config": {"hidden_size": 1152}})
    assert plans(command, file)["qkv_proj"] == ((8 + 2 * 4) * 256, 2560, "int4-g128")
    assert "vision_config (for images or sound)" in command("explain", file, "--device", "h100").err


@pytest.mark.parametrize("file", PRODUCERS, ids=lambda file: file.parent.name)
def test_settings_promise_what_the_producers_wrote(file):
    checkpoint, folder = bitmill.load(file.parent), LocalFolder(file.parent)
    layers = {name: info for name, info in checkpoint.layers.items() if not info.expert}
    matrices = [Matrix(name, *info.shape) for name, info in layers.items()]
    for matrix in quantized_as_promised(matrices, read_config(folder), folder):
        info = layers[matrix.name]
        assert (matrix.storage.format, matrix.activations) == (info.format, info.activations)
        assert matrix.storage.zero_dtype == info.zero_dtype
        assert (matrix.order is not None) == (checkpoint[matrix.name].gathered_k is not None)


ALL = ("qkv_proj", "o_proj", "gate_up_proj", "down_proj")


@pytest.mark.parametrize(
    ("quantization", "expected"),
    [
        (gptq_config(), dict.fromkeys(ALL, "int4-g32-zeros")),
        (gptq_config(sym=True, lm_head=True), dict.fromkeys([*ALL, "lm_head"], "int4-g32")),
        (gptq_config(sym=True, modules_in_block_to_quantize=[["self_attn.o_proj"]]), {"o_proj": "int4-g32"}),
        (gptq_config(sym=True, dynamic={"-:.*(attn|gate|up)": {}, ".*down": {"bits": 8}}), {"down_proj": "int8-g32"}),
        (writers.awq_config(modules_to_not_convert=["mlp"]), dict.fromkeys(ALL[:2], "int4-g32-zeros")),
        (fp8_config(ignored_layers=["self_attn"]), {"gate_up_proj": "fp8-g128", "down_proj": "fp8-block"}),
        (modelopt_config("NVFP4") | {"ignore": ["model.layers.*.mlp*"]}, dict.fromkeys(ALL[:2], "nvfp4")),
        (
            compressed_config("pack-quantized", compressed_group(["re:.*[qk]_proj"])),
            dict.fromkeys(["q_proj", "k_proj"], "int4-g32"),
        ),
    ],
)
def test_formats_come_from_the_quantization_config(command, quantization, expected):
    assert formats(command, quantization) == expected


def test_settings_name_the_layers_as_their_checkpoint_does(command):
    experts = formats(command, {"quant_method": "mxfp4"}, MIXTRAL)
    assert experts == {"experts.w13": "mxfp4", "experts.w2": "mxfp4"}
    nested = {"model_type": "llava", "text_config": LLAMA}
    for blocks in ("model.language_model.layers", "language_model.model.layers"):
        quantization = fp8_config(modules_to_not_convert=[f"{blocks}.{index}.mlp" for index in range(2)])
        assert formats(command, quantization, nested).keys() == {"qkv_proj", "o_proj"}


def test_a_side_file_counts_only_beside_config_json(command):
    save({"bits": 8, "group_size": 64, "sym": True}, "quantize_config.json")
    assert plans(command, save(LLAMA))["o_proj"][2] == "int8-g64"
    assert plans(command, save(LLAMA, "other.json"))["o_proj"][2] == "int4-g128"


def test_bench_times_random_weights_of_that_storage(monkeypatch, capsys, tmp_path):
    file = save(LLAMA | {"quantization_config": gptq_config(desc_act=True)}, tmp_path / "config.json")
    document = json.loads(Bench(monkeypatch, capsys)(file, "-m", 1, "--device", "cpu", "--json").out)
    (run,) = document["runs"]
    stored = [
        (x["name"], x["count"], Storage(x["format"], x["scale_dtype"], x["zero_dtype"], x["gathered_k"]))
        for x in run["layers"]
    ]
    ks = 128, 128, 128, 384
    assert stored == [
        (name, 2, Storage("int4-g32-zeros", "float16", "uint8", k)) for name, k in zip(ALL, ks, strict=True)
    ]
    assert document["weights"] == "random"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"hidden_size": 8}, "has no model_type"),
        (LLAMA | {"model_type": "jamba"}, "cannot derive the layers of a 'jamba' model"),
        ({"model_type": "mllama", "text_config": LLAMA | {"model_type": "mllama_text_model"}}, "'mllama_text_model'"),
        (LLAMA | {"architectures": ["LlamaForCausalLMEagle3"]}, "not those of a plain llama model"),
        (LLAMA | {"per_layer_config": {"1": {"intermediate_size": 8}}}, "per_layer_config is"),
        (DEEPSEEK_V3 | {"moe_layer_freq": 2}, "moe_layer_freq is 2"),
        (LLAMA | {"model_type": "qwen3"}, "head_dim is missing"),
        (MIXTRAL | {"num_experts_per_tok": None}, "num_experts_per_tok is missing"),
        (LLAMA | {"hidden_size": "128"}, "it must be a whole number"),
        (LLAMA | {"num_attention_heads": 0}, "num_attention_heads is 0"),
        (LLAMA | {"num_hidden_layers": 10**9}, "it must be from 1 to 1000"),
        (DEEPSEEK_V3 | {"mlp_layer_types": ["dense"]}, "an entry for each block"),
        (LLAMA | {"quantization_config": {"quant_method": "bitsandbytes"}}, "bitsandbytes"),
    ],
)
def test_what_cannot_be_derived_is_refused(command, config, message):
    refusal = command.refusal("explain", save(config), "--device", "h100")
    assert "config.json" in refusal
    assert message in refusal
