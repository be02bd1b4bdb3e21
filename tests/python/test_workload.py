"""The products that the commands take from a checkpoint: joins, experts, ranks and what is left out."""

import json
import os
from collections import Counter

import numpy as np
import pytest

import bitmill
import load_support as writers
from bench_support import Bench, timing
from bitmill.checkpoints.tensor_file import LocalFile
from bitmill.cli.workload.call import Call
from bitmill.cli.workload.layers import Experts
from bitmill.cli.workload.model import Storage
from bitmill.cli.workload.selection import Selection, select
from bitmill.cli.workload.sources import open_model
from hub_support import FakeHub
from load_support import fp8, fp8_config, gptq, gptq_config, write
from model_support import (
    ATTENTION,
    ENDS,
    LLAMA,
    LLAMA_LAYERS,
    MIXTRAL,
    MIXTRAL_LAYERS,
    MLP,
    act_order,
    blocks,
    dense,
    dense_model,
    quantized_model,
    within,
)

QUICK = "--device", "cpu", "--json"


def take(folder, **options):
    return select(open_model(str(folder), []), Selection(**options))


def products(folder, **options):
    return {layer.name: (layer.n, layer.k, layer.count) for layer in take(folder, **options).layers}


def formats(folder, **options):
    return {layer.name: layer.storage.format for layer in take(folder, **options).layers}


def left_out(folder, **options):
    return {each.reason: (list(each.names), each.share) for each in take(folder, **options).left_out}


@pytest.fixture
def bench(monkeypatch, capsys):
    return Bench(monkeypatch, capsys)


def test_layers_that_share_an_input_are_joined(tmp_path):
    folder = dense_model(tmp_path)
    usual = {"o_proj": (128, 128, 2), "down_proj": (128, 384, 2)}
    assert products(folder) == usual | {"qkv_proj": (192, 128, 2), "gate_up_proj": (768, 128, 2)}
    assert products(folder, fuse=False).keys() == {"down_proj", "gate_proj,up_proj", "k_proj,v_proj", "o_proj,q_proj"}
    stored = bitmill.load(folder).tensors
    (qkv,) = (layer for layer in take(folder).layers if layer.name == "qkv_proj")
    parts = [stored[f"model.layers.0.self_attn.{name}_proj.weight"] for name in "qkv"]
    np.testing.assert_array_equal(qkv.values(), np.concatenate(parts))


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (within("attention", {"wq": (64, 64), "wk": (16, 64), "wv": (16, 64)}), {"wqkv": 96}),
        (within("feed_forward", {"w1": (96, 64), "w3": (96, 64)}), {"w13": 192}),
        (within("self_attn", {"q_a_proj": (48, 64), "kv_a_proj_with_mqa": (40, 64)}), {"qkv_a_proj": 88}),
        (
            within("self_attn", {"q_proj": (48, 64), "kv_a_proj_with_mqa": (40, 64)}),
            {"q_proj": 48, "kv_a_proj_with_mqa": 40},
        ),
        (within("mlp.shared_experts", {"gate_proj": (8, 64), "up_proj": (8, 64)}), {"shared.gate_up_proj": 16}),
        (within("linear_attn", {"in_proj_qkv": (96, 64), "in_proj_z": (32, 64)}), {"in_proj_qkvz": 128}),
        (within("encoder_attn", dict.fromkeys(("k_proj", "q_proj", "v_proj"), (8, 64))), {"k_proj,q_proj,v_proj": 8}),
    ],
)
def test_other_families_names(tmp_path, shapes, expected):
    assert {name: n for name, (n, _, _) in products(dense_model(tmp_path, blocks(shapes))).items()} == expected


@pytest.mark.parametrize(
    ("block", "own", "qkv", "gate_up"),
    [(None, "fp8-tensor", "fp8-channel", "fp8-channel"), ((128, 128), "fp8-block", "fp8-g128", "fp8-g128")],
)
def test_a_join_has_the_format_that_the_library_gives_it(tmp_path, rng, block, own, qkv, gate_up):
    config = fp8_config(weight_block_size=block)
    folder = quantized_model(tmp_path, lambda _, n, k: fp8(rng, n, k, block), config)
    assert formats(folder) == {"qkv_proj": qkv, "gate_up_proj": gate_up, "o_proj": own, "down_proj": own}
    assert all(Storage.of(layer.read_weight()) == layer.storage for layer in take(folder).layers)
    assert set(formats(folder, call=Call("scaled_mm")).values()) == {own}


def test_blocks_of_scales_survive_a_join_at_their_edges(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(LLAMA | {"head_dim": 64, "num_key_value_heads": 2}))
    assert formats(tmp_path, formats=("fp8-block",))["qkv_proj"] == "fp8-block"
    assert formats(tmp_path, formats=("fp8-block",), ranks=2)["qkv_proj"] == "fp8-g128"  # k has 64 rows


@pytest.mark.parametrize("name", ["config.json.1", "config.txt", "config", "llama.json.txt"])
def test_a_configuration_under_the_name_that_a_download_gave_it(tmp_path, name):
    (tmp_path / name).write_text(json.dumps(LLAMA))
    assert products(tmp_path / name) == products(dense_model(tmp_path / "model"))


@pytest.mark.parametrize("sizes", [{"hidden_size": 1 << 24}, {"head_dim": 1 << 24}, {"hidden_size": 2}])
def test_sizes_that_no_model_has_are_refused(tmp_path, sizes):
    (tmp_path / "config.json").write_text(json.dumps(LLAMA | {"head_dim": None} | sizes))
    with pytest.raises(ValueError, match=r"config\.json gives ._proj N=.* K from 1 to 262144"):
        take(tmp_path)


def test_layers_of_different_formats_stay_apart(tmp_path, rng):
    config = gptq_config(dynamic={r"+:.*\.1\..*v_proj": {"bits": 8}, r"-:.*\.0\..*up_proj": {}})

    def make_layer(name, n, k):
        return None if name.endswith("0.mlp.up_proj") else gptq(rng, n, k, 8 if "1.self_attn.v" in name else 4)

    folder = quantized_model(tmp_path, make_layer, config)
    counts = {name: count for name, (_, _, count) in products(folder).items()}
    apart = {"gate_proj": 1, "k_proj": 1, "v_proj": 1, "o_proj,q_proj": 3}
    assert counts == apart | {"down_proj": 2, "gate_up_proj": 1, "qkv_proj": 1}
    assert left_out(folder)["not quantized"][0] == ["up_proj"]
    assert products(folder, formats=("nvfp4",))["qkv_proj"] == (192, 128, 2)


def test_act_order_layers_are_joined_only_if_they_share_their_order(tmp_path, rng):
    shared = act_order(rng, lambda name: "self_attn" in name or ".0." in name)
    folder = quantized_model(tmp_path, shared, gptq_config(desc_act=True))
    found = products(folder)
    assert [found[name][2] for name in ("qkv_proj", "gate_up_proj", "gate_proj,up_proj")] == [2, 1, 2]
    assert all(layer.storage.gathered_k == layer.k for layer in take(folder).layers)
    for ranks in (1, 2):
        assert all(Storage.of(layer.read_weight()) == layer.storage for layer in take(folder, ranks=ranks).layers)


def test_act_orders_come_from_the_hub_without_the_weights(tmp_path, rng, monkeypatch):
    folder = quantized_model(tmp_path / "m", act_order(rng, lambda name: "mlp" in name), gptq_config(desc_act=True))
    hub = FakeHub(monkeypatch, folder)
    assert products("owner/model") == products(folder)
    assert "gate_up_proj" in products(folder)
    assert (hub.downloads, hub.ranges) == (["config.json"], ["model.safetensors"])


EXPERTS = [(768, 128, 8), (128, 384, 8)]


def stacked(names, transposed):
    shapes = dict(
        zip(
            names,
            [(4, 768, 128), (4, 128, 384)] if len(names) == 2 else [(4, 384, 128)] * 2 + [(4, 128, 384)],
            strict=True,
        )
    )
    rng = np.random.default_rng(0)
    stacks = {name: rng.standard_normal(shape).astype(np.float16) for name, shape in blocks(shapes).items()}
    return {name: stack.transpose(0, 2, 1) if transposed else stack for name, stack in stacks.items()}, stacks


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ("mlp.experts.gate_up_proj", "mlp.experts.down_proj"),
        ("block_sparse_moe.input_linear.weight", "block_sparse_moe.output_linear.weight"),
        ("moe.gate_proj.weight", "moe.up_proj.weight", "moe.down_proj.weight"),
        ("mlp.mlp1_weight", "mlp.mlp2_weight"),
    ],
)
def test_experts_in_dense_stacks(tmp_path, names, transposed):
    tensors, upright = stacked(names, transposed)
    workload = take(write(tmp_path, tensors, config=MIXTRAL))
    assert Counter((each.n, each.k, each.count) for each in workload.layers) == Counter(EXPERTS)
    assert ({each.experts for each in workload.layers}, workload.left_out) == ({Experts(4, 2)}, [])
    (down,) = (layer for layer in workload.layers if layer.k == 384)
    np.testing.assert_array_equal(down.values(), upright[f"model.layers.0.{names[-1]}"][0])


def test_only_one_expert_of_a_stack_is_read(tmp_path, monkeypatch):
    tensors, _ = stacked(("mlp.experts.gate_up_proj", "mlp.experts.down_proj"), True)
    (down,) = (layer for layer in take(write(tmp_path, tensors, config=MIXTRAL)).layers if layer.k == 384)
    sizes, read = [], LocalFile.read
    monkeypatch.setattr(LocalFile, "read", lambda *place, **how: (sizes.append(place[2]), read(*place, **how))[1])
    assert down.values().nbytes == max(sizes)


def test_experts_that_follow_one_another_in_a_matrix(tmp_path):
    tensors = {
        f"ffn.experts.mlp.{name}": np.arange(4 * 48 * 32.0, dtype="f").reshape(-1, 32) for name in ("w1", "v1", "w2")
    }
    folder = write(tmp_path, tensors, config={"ffn_config": {"moe_num_experts": 4, "moe_top_k": 2}})
    joined, down = take(folder).layers
    assert [(each.n, each.k, each.experts) for each in (joined, down)] == [
        (96, 32, Experts(4, 2)),
        (32, 48, Experts(4, 2)),
    ]
    np.testing.assert_array_equal(down.values(), tensors["ffn.experts.mlp.w2"][:48].T)


def test_a_matrix_with_a_bias_is_no_table_of_embeddings(tmp_path):
    tensors = dense({"vision_embed_tokens": (8, 32), "position_embeddings": (16, 32)})
    folder = write(tmp_path, tensors | {"vision_embed_tokens.bias": np.ones(8, "f")})
    assert products(folder) == {"vision_embed_tokens": (8, 32, 1)}


def test_experts_stored_one_by_one(tmp_path, rng):
    def make_layer(name, n, k):
        return None if name.endswith("gate") else fp8(rng, n, k, (128, 128))

    plain = dense_model(tmp_path / "dense", MIXTRAL_LAYERS, MIXTRAL)
    quantized = quantized_model(tmp_path / "fp8", make_layer, fp8_config(), MIXTRAL_LAYERS, MIXTRAL)
    for folder in (plain, quantized):
        assert [products(folder)[f"experts.{name}"] for name in ("w13", "w2")] == EXPERTS
        assert left_out(folder)["routers"][0] == ["gate"]
    assert formats(quantized)["experts.w13"] == "fp8-g128"  # its rows alternate
    assert products(plain, ranks=2)["experts.w13"] == (384, 128, 8)


@pytest.mark.parametrize(("count", "top_k"), [(8, 2), (32, 8), (128, 1), (256, 8)])
@pytest.mark.parametrize("m", [1, 5, 64, 4096])
def test_the_experts_that_run_are_those_of_even_routing(count, top_k, m):
    experts, trials = Experts(count, top_k), 1 + 20_000 // m // count
    choices = np.random.default_rng(0).random((trials, m, count)).argsort()[..., :top_k]
    active = np.mean([len(np.unique(batch)) for batch in choices])
    # The count's variance is at most that of independent experts, count / 4. Rounding adds a half.
    assert abs(experts.active(m) - active) <= 0.5 + 4 * (count / 4 / trials) ** 0.5
    assert abs(experts.tokens(m) - m * top_k / experts.active(m)) <= 0.5
    assert (experts.active(1), experts.tokens(1)) == (top_k, 1)


def test_the_total_counts_the_experts_that_run_alone(tmp_path, bench):
    folder = dense_model(tmp_path, MIXTRAL_LAYERS, MIXTRAL)
    bench.time = lambda m: timing(100 + m)
    one, many = json.loads(bench(folder, "-m", "1,16", "--no-fuse", *QUICK).out)["runs"]
    # Each of two blocks has four products of attention, and three for each expert that runs.
    assert one["total"]["us"]["median"] == 2 * (4 * 102 + 2 * 3 * 102)
    assert many["total"]["us"]["median"] == 2 * (4 * 117 + 4 * 3 * 109)
    out = bench(folder, "-m", 16, "--device", "cpu").out
    assert "8 of them run, on 8 tokens each" in out
    assert max(map(len, out.splitlines()[1:])) <= 80


def test_without_top_k_every_expert_counts(tmp_path):
    workload = take(dense_model(tmp_path, MIXTRAL_LAYERS, LLAMA))
    assert {(each.calls(3), each.tokens(3)) for each in workload.layers if each.experts} == {(8, 3)}
    assert "every expert counts" in workload.warnings[0]


def test_every_weight_is_taken_or_named_with_its_share(tmp_path):
    extras = {
        "vision_tower.layers.0.fc1": (40, 24),
        "model.layers.2.eh_proj": (128, 256),
        "mtp.fc": (16, 128),
        "model.layers.0.mixer.conv1d": (64, 1, 4),
    }
    config = {"text_config": MIXTRAL | {"num_nextn_predict_layers": 1}, "vision_config": {}}
    folder = dense_model(tmp_path, MIXTRAL_LAYERS | extras, config)
    total = sum(np.prod(shape) for shape in (*MIXTRAL_LAYERS.values(), *extras.values(), ENDS["lm_head"]))
    assert left_out(folder) == {
        "the output layer": (["lm_head"], 96 * 128 / total),
        "routers": (["gate"], 2 * 4 * 128 / total),
        "draft layers": (["eh_proj", "fc"], (128 * 256 + 16 * 128) / total),
        "for images or sound": (["fc1"], 40 * 24 / total),
        "not known as linear layers": (["conv1d"], 256 / total),
    }
    assert sum(n * k * count for n, k, count in products(folder, all_layers=True).values()) == total - 256
    (head,) = (each for each in take(folder).left_out if each.names == ["lm_head"])
    assert head.share_of_a_token == 96 / (96 + 2 * (320 + 4 + 2 * 3 * 384))


def test_a_tied_output_layer_counts(tmp_path):
    tensors = dense(LLAMA_LAYERS | {"model.embed_tokens": (96, 128)})
    folder = write(tmp_path, tensors, config=LLAMA | {"tie_word_embeddings": True})
    assert left_out(folder) == {"the output layer": (["lm_head"], 96 / (96 + 2 * (320 + 3 * 384)))}
    head = take(folder, all_layers=True).layers[-1]
    np.testing.assert_array_equal(head.values(), tensors["model.embed_tokens.weight"])
    assert products(folder, all_layers=True, ranks=4)["lm_head"] == (32, 128, 1)  # of 128 padded rows
    assert left_out(write(tmp_path, tensors, config=LLAMA | {"architectures": ["LlamaModel"]})) == {}


def test_a_quantized_output_layer_is_taken(tmp_path, rng):
    tensors = gptq(rng, 96, 128).named("lm_head") | dense(blocks(within("mlp", MLP)))
    assert products(write(tmp_path, tensors, gptq_config(lm_head=True), config=LLAMA)) == {"lm_head": (96, 128, 1)}


def test_a_rank_joins_its_own_parts(tmp_path):
    folder = dense_model(tmp_path, blocks(within("self_attn", ATTENTION)))
    assert products(folder, ranks=4) == {"qkv_proj": (32 + 2 * 32, 128, 2), "o_proj": (128, 32, 2)}


@pytest.mark.parametrize(
    "names",
    [
        ("intermediate.dense", "output.dense", "attention.self.query"),
        ("DenseReluDense.wi_0", "DenseReluDense.wo", "SelfAttention.q"),
    ],
)
def test_ranks_of_bert_and_t5(tmp_path, names):
    folder = dense_model(tmp_path, blocks(dict(zip(names, [(384, 128), (128, 384), (128, 128)], strict=True))))
    assert sorted((layer.n, layer.k) for layer in take(folder, ranks=2).layers) == [(64, 128), (128, 192), (192, 128)]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("model.layers.0.block_sparse_moe.router.gate", "routers"),
        ("model.layers.0.self_attn.indexer.scorer.weights_proj", "routers"),
        ("model.connector.modality_projection.proj", "for images or sound"),
    ],
)
def test_routers_and_projectors_under_other_names(tmp_path, name, reason):
    layers = {key: shape for key, shape in MIXTRAL_LAYERS.items() if not key.endswith("gate")} | {name: (4, 128)}
    folder = dense_model(tmp_path, layers, MIXTRAL | {"vision_config": {}})
    assert left_out(folder).keys() == {"the output layer", reason}


def test_experts_of_a_token_that_are_listed_for_each_block(tmp_path):
    folder = dense_model(tmp_path, MIXTRAL_LAYERS, LLAMA | {"moe_topk": [2, 2]})
    assert {layer.experts for layer in take(folder).layers} == {None, Experts(4, 2)}


def test_a_pipe_is_not_called_missing(tmp_path):
    os.mkfifo(tmp_path / "config.json")
    with pytest.raises(ValueError, match=r"config\.json is not a regular file"):
        take(tmp_path)


def test_several_formats_have_one_total(tmp_path, rng, bench):
    groups = writers.compressed_group(), writers.compressed_group(["re:.*down_proj"], num_bits=8)

    def make_layer(name, n, k):
        return writers.compressed_integers(rng, n, k, 8 if "down" in name else 4)

    folder = quantized_model(tmp_path, make_layer, writers.compressed_config("pack-quantized", *groups))
    document = json.loads(bench(folder, "-m", 1, *QUICK).out)
    assert [total["us"]["median"] for total in document["totals"]] == [8 * 102]
    assert "all formats together" in bench(folder, "-m", 1, "--device", "cpu").out
    assert json.loads(bench(folder, "-m", 1, "-f", "nvfp4,mxfp4", *QUICK).out)["totals"] == []
