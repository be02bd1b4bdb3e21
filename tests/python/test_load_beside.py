"""`bitmill.load` and what lies beside the weights: adapters, other files and parts that cannot be read."""

import json
import os
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save_file

import bitmill
from bitmill.checkpoints.folder import LocalFolder, find_tensors, in_other_shards
from load_support import INDEX, assert_layer, assert_refused, gptq, gptq_config, open_base, write

pytestmark = pytest.mark.filterwarnings("error")
LORA = {"base_model.model.lm_head.lora_A.weight": np.eye(2, dtype=np.float32)}


def add_adapter(folder):
    (write(folder / "lora", LORA) / "model.safetensors").rename(folder / "adapter_model.safetensors")
    (folder / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": "owner/base"}))
    return folder


@pytest.mark.parametrize(("shards", "entry"), [(1, "model.safetensors"), (2, INDEX)])
def test_a_model_with_an_adapter_is_refused_but_for_its_base(tmp_path, rng, shards, entry):
    layer = gptq(rng)
    add_adapter(write(tmp_path, layer, gptq_config(), shards=shards))
    assert_refused(tmp_path, "adapter_config.json beside the model", "bitmill.hf.from_pretrained", "file or index")
    assert_layer(bitmill.load(tmp_path / entry), layer.values)
    (tmp_path / INDEX).unlink(missing_ok=True)
    base = open_base(tmp_path)
    assert_layer(base, layer.values)
    assert not base.tensors


@pytest.mark.parametrize("opener", [bitmill.load, open_base])
def test_an_adapter_alone_is_named(tmp_path, opener):
    with pytest.raises(bitmill.CheckpointError, match="only a PEFT adapter for 'owner/base'"):
        opener(add_adapter(tmp_path))


def test_files_beside_the_weights(tmp_path, monkeypatch):
    (write(tmp_path, LORA) / "Generation_Config.json").write_text("{}")
    monkeypatch.chdir(tmp_path)
    checkpoint = bitmill.load("model.safetensors")
    monkeypatch.chdir(tmp_path.parent)
    assert checkpoint.file("generation_config.json") == tmp_path / "Generation_Config.json"
    assert checkpoint.file("absent.json") is None
    with pytest.raises(TypeError, match="name is 7"):
        checkpoint.file(7)


def test_an_unreadable_part_raises_its_own_error():
    norm = SimpleNamespace(read=lambda: np.ones(2))
    checkpoint = bitmill.Checkpoint("model", {}, {"embed.norm": norm}, {}, unreadable={"embed.weight": "embed is odd"})
    assert (dict(checkpoint.unreadable), "embed" in checkpoint) == ({"embed.weight": "embed is odd"}, False)
    assert checkpoint.tensors["embed.norm"].tolist() == [1, 1]
    for lookup in (checkpoint.__getitem__, checkpoint.get, checkpoint.bias, checkpoint.tensors.get):
        for name in ("embed", "embed.weight"):
            with pytest.raises(bitmill.CheckpointError, match="embed is odd"):
                lookup(name)
    assert checkpoint.tensors.get("embedding") is None


@pytest.mark.parametrize(
    ("name", "mib"), [("config.json", 64), ("quantize_config.json", 64), ("generation_config.json", 64), (INDEX, 128)]
)
def test_a_file_of_settings_has_a_limit(tmp_path, rng, name, mib):
    (write(tmp_path, gptq(rng), gptq_config(), shards=2) / name).touch()
    os.truncate(tmp_path / name, 1 << 40)  # sparse, and more than any memory
    with pytest.raises(bitmill.CheckpointError, match=f"{name} has {1 << 40} bytes.* {mib} MiB at most"):
        bitmill.load(tmp_path).file(name)


@pytest.mark.parametrize("name", ["config.json", INDEX])
def test_a_small_file_of_very_many_values_is_not_parsed(tmp_path, name):
    (write(tmp_path, LORA) / name).write_text('{"a": [' + "[]," * 1_000_000 + "0]}")
    assert_refused(tmp_path, f"{name} has over 2,000,000 values")


@pytest.mark.parametrize("has_indices", [False, True])
def test_mistrals_files_are_never_mixed_with_transformers(tmp_path, has_indices):
    tensors = {stem: {f"{stem}.{part}": np.eye(2) for part in "ab"} for stem in ("model", "consolidated")}
    for stem, named in tensors.items():
        homes = {name: f"{stem}-0000{number}-of-00002.safetensors" for number, name in enumerate(named, 1)}
        for name, home in homes.items():
            save_file({name: named[name]}, tmp_path / home)
        if has_indices:
            (tmp_path / f"{stem}.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))

    def stems():
        return {name.split(".")[0] for name in find_tensors(LocalFolder(tmp_path), None)}

    (tmp_path / "params.json").write_text("{}")
    assert stems() == {"consolidated"}
    (tmp_path / "config.json").write_text("{}")
    assert stems() == {"model"}
    others = in_other_shards(LocalFolder(tmp_path), "consolidated-00001-of-00002.safetensors")
    assert list(others) == ["consolidated.b"] * has_indices
    for shard in tmp_path.glob("model-*"):
        shard.unlink()
    assert stems() == {"consolidated"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Model-Q4.GGUF", "holds GGUF (Model-Q4.GGUF), which is not supported"),
        ("weights.npz", "holds MLX's weights (weights.npz)"),
        ("consolidated.00.pth", "pickled weights (consolidated.00.pth) are never read"),
        ("adapter_model.bin", "holds only a PEFT adapter, and no model"),
        ("README.md", "has no .safetensors file; pass the model's folder"),
    ],
)
def test_a_folder_without_safetensors_is_named_as_what_it_is(tmp_path, name, message):
    (tmp_path / name).touch()
    assert_refused(tmp_path, message)


@pytest.mark.parametrize("pattern", ["model-rank-{}-part-0", "pytorch_model-00006-TP-00{}", "model{}-mp2"])
def test_files_for_each_rank_are_named(tmp_path, pattern):
    for rank in range(2):
        save_file(LORA, tmp_path / f"{pattern.format(rank)}.safetensors")
    assert_refused(tmp_path, "pre-sharded for tensor parallelism")
