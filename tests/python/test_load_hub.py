"""`bitmill.load` from the Hub: what it asks for and when, failures that pass, tokens and the cache."""

import json
import os
import shutil
import traceback

import numpy as np
import pytest
from huggingface_hub import constants

import bitmill
import load_support as writers
from hub_support import FakeHub
from load_support import INDEX, NAME, assert_layer, assert_refused, gptq, gptq_config, open_base, write

pytestmark = pytest.mark.filterwarnings("error")
FIRST, SECOND = "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"
DENSE = {"model.norm.weight": np.arange(4.0), "lm_head.weight": np.ones((3, 4), np.float16)}
TOKEN = "hf_madeUpForThisTest"


@pytest.fixture
def layer(rng):
    return gptq(rng)


@pytest.fixture
def sharded(tmp_path, layer):
    return write(tmp_path / "sharded", layer.named() | DENSE, gptq_config(), shards=2)


@pytest.fixture
def hub(monkeypatch, sharded):
    return FakeHub(monkeypatch, sharded)


def read_all(layer, opener=bitmill.load, **options):
    checkpoint = opener("owner/model", **options)
    assert_layer(checkpoint, layer.values)
    for name, values in DENSE.items():
        np.testing.assert_array_equal(checkpoint.tensors[name], values)
    return checkpoint


@pytest.mark.parametrize("knows_ranges", [True, False])
def test_a_shard_is_downloaded_when_it_is_first_read(tmp_path, rng, monkeypatch, knows_ranges):
    layer = writers.compressed_integers(rng, k=37, group=-1)
    config = writers.compressed_config(strategy="channel")
    hub = FakeHub(monkeypatch, write(tmp_path, layer.named() | DENSE, config, shards=2))
    hub.knows_ranges = knows_ranges
    checkpoint = bitmill.load("owner/model", revision="v1")
    assert (checkpoint.source, checkpoint.layers[NAME].shape) == ("owner/model", (45, 37))
    assert (hub.revisions, hub.downloads, sorted(hub.ranges)) == (["v1"], ["config.json", INDEX], [FIRST, SECOND])
    assert checkpoint.tensors["lm_head.weight"].shape == (3, 4)
    assert hub.downloads[2:] == [FIRST]
    hub.online = False
    with pytest.raises(
        bitmill.CheckpointError, match=f"owner/model/{SECOND} at revision 'v1' from Hugging Face failed"
    ):
        checkpoint[NAME]
    hub.online = True
    assert_layer(checkpoint, layer.values)


def test_a_header_may_be_longer_than_the_first_request(tmp_path, monkeypatch):
    FakeHub(monkeypatch, write(tmp_path, {"x" * 300_000: np.arange(3)}))
    assert bitmill.load("owner/model").tensors["x" * 300_000].tolist() == [0, 1, 2]


def test_the_hubs_files_are_checked_like_any(hub, sharded):
    (sharded / SECOND).write_bytes((sharded / SECOND).read_bytes()[:-1])
    assert_refused("owner/model", f"owner/model/{SECOND} is damaged", "truncated")
    shutil.rmtree(hub.cache)
    hub.ranges.clear()
    (sharded / INDEX).write_text(json.dumps({"weight_map": {"a": "../../other/model/resolve/main/model.safetensors"}}))
    assert_refused("owner/model", "not a file of its folder")
    assert not hub.ranges


def test_shards_come_from_the_commit_that_was_opened(hub, tmp_path, rng, layer):
    checkpoint, newer = bitmill.load("owner/model"), gptq(rng)
    hub.commits["2" * 40] = write(tmp_path / "newer", newer.named() | DENSE, gptq_config(), shards=2)
    assert_layer(checkpoint, layer.values)
    read_all(newer)


@pytest.mark.parametrize("fault", [429, 500, 503, "drop", "cut"])
def test_any_one_request_may_fail(hub, layer, fault):
    read_all(layer)
    for number in range(len(hub.requests)):
        shutil.rmtree(hub.cache)
        hub.requests, hub.faults = [], {number: fault}
        read_all(layer)


def test_a_rate_limit_is_waited_out_though_a_part_is_cached(hub, layer):
    bitmill.load("owner/model")
    hub.requests, hub.faults = [], dict.fromkeys(range(3), 429)
    read_all(layer)
    assert len(hub.pauses) == 2
    assert min(hub.pauses) >= 7  # as the Hub asked


def test_a_failure_that_lasts_is_named_and_one_that_cannot_pass_is_not_retried(hub):
    assert_refused("owner/typo", "owner/typo is not a local path", "404", "check the spelling")
    assert (len(hub.requests), hub.pauses) == (1, [])
    hub.faults = dict.fromkeys(range(99), 503)
    assert_refused("owner/model", "503", "try again later")


@pytest.mark.parametrize("revision", [None, "v1", "c0ffee".ljust(40, "0")])
def test_a_model_that_was_read_once_needs_no_network(hub, layer, revision):
    hub.online = False
    assert_refused("owner/model", "owner/model is not a local path", "check the spelling and the network")
    for hub.online in (True, False, True):
        hub.ranges.clear()
        hub.pauses.clear()
        read_all(layer, revision=revision)
        assert not hub.pauses
    assert not hub.ranges


@pytest.mark.parametrize("setting", ["local_files_only", "HF_HUB_OFFLINE"])
def test_offline_nothing_is_asked_and_a_gap_is_named(hub, layer, monkeypatch, setting):
    def offline():
        hub.requests.clear()
        with monkeypatch.context() as patch:
            patch.setattr(constants, "HF_HUB_OFFLINE", setting == "HF_HUB_OFFLINE")
            try:
                read_all(layer, local_files_only=setting == "local_files_only")
            finally:
                assert not hub.requests

    for fetch in (lambda: None, lambda: bitmill.load("owner/model").tensors["lm_head.weight"]):
        fetch()
        with pytest.raises(bitmill.CheckpointError, match=f"{setting} is set, and the cache does not hold all"):
            offline()
    read_all(layer)
    offline()


def test_another_cache_gets_everything(hub, layer, sharded, tmp_path, monkeypatch):
    (sharded / "generation_config.json").write_text("{}")
    monkeypatch.chdir(tmp_path)
    checkpoint = bitmill.load("owner/model", cache_dir="mine")
    monkeypatch.chdir(sharded)
    assert "generation_config.json" not in hub.downloads
    assert checkpoint.file("generation_config.json").is_relative_to(tmp_path / "mine")
    assert checkpoint.file("absent.json") is None
    assert_layer(checkpoint, layer.values)
    read_all(layer, cache_dir=tmp_path / "mine")
    read_all(layer, cache_dir=tmp_path / "mine", local_files_only=True)
    assert not hub.cache.exists()


@pytest.mark.parametrize(
    ("given", "sent"), [(f"{TOKEN}\n", TOKEN), (None, "hf_stored"), ("", "hf_stored"), (False, None)]
)
def test_every_request_has_the_token(hub, layer, monkeypatch, given, sent):
    monkeypatch.setenv("HF_TOKEN", "hf_stored")
    hub.token, hub.faults = sent, {0: 503}
    assert TOKEN not in repr(vars(read_all(layer, token=given)))
    assert hub.tokens == {sent}


@pytest.mark.parametrize("token", [TOKEN, f"{TOKEN}\nmore", f"{TOKEN}é", TOKEN.encode()])
def test_no_error_shows_the_token(hub, token):
    hub.token = "hf_another"
    with pytest.raises((TypeError, ValueError), match="token") as refusal:
        bitmill.load("owner/model", token=token)
    assert TOKEN not in "".join(traceback.format_exception(refusal.value))


def test_an_adapter_is_not_forgotten_offline(hub, layer, sharded):
    (sharded / "adapter_config.json").write_text("{}")
    read_all(layer, open_base)
    for hub.online in (True, False):
        assert_refused("owner/model", "adapter_config.json beside the model")


@pytest.mark.parametrize(
    ("name", "mib"), [("config.json", 64), ("quantize_config.json", 64), ("adapter_config.json", 64), (INDEX, 128)]
)
def test_a_file_of_settings_that_is_too_large_is_not_downloaded(hub, sharded, name, mib):
    (sharded / name).touch()
    os.truncate(sharded / name, (mib << 20) + 1)
    assert_refused("owner/model", f"owner/model/{name} has {(mib << 20) + 1} bytes", f"{mib} MiB at most")
    assert name not in hub.downloads + hub.ranges


def test_gguf_in_a_subfolder_is_named(tmp_path, monkeypatch):
    (tmp_path / "Q4_K_M").mkdir()
    (tmp_path / "Q4_K_M" / "model.gguf").write_bytes(b"GGUF")
    FakeHub(monkeypatch, tmp_path)
    for source in ("owner/model", tmp_path):
        assert_refused(source, "holds GGUF (Q4_K_M/model.gguf), which is not supported")
