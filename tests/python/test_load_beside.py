"""`bitmill.load` and what lies beside the weights: adapters, other files and parts that cannot be read."""

import json

import numpy as np
import pytest

import bitmill
from bitmill.checkpoints import TensorInfo, open_base
from bitmill.checkpoints.checkpoint import TensorReader
from load_support import INDEX, assert_layer, assert_refused, gptq, gptq_config, write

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
    norm = TensorReader(TensorInfo((2,), "float64"), lambda: np.ones(2))
    checkpoint = bitmill.Checkpoint("model", {}, {"embed.norm": norm}, unreadable={"embed.weight": "embed is odd"})
    assert (dict(checkpoint.unreadable), "embed" in checkpoint) == ({"embed.weight": "embed is odd"}, False)
    assert checkpoint.tensors["embed.norm"].tolist() == [1, 1]
    for lookup in (checkpoint.__getitem__, checkpoint.get, checkpoint.bias, checkpoint.tensors.get):
        for name in ("embed", "embed.weight"):
            with pytest.raises(bitmill.CheckpointError, match="embed is odd"):
                lookup(name)
    assert checkpoint.tensors.get("embedding") is None
