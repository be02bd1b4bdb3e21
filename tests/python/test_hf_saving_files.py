"""What save_pretrained leaves in a folder: a whole checkpoint, the user's other files, and nothing else."""

import faulthandler
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bitmill.checkpoints.writers.draft import replacing
from hf_support import dense_checkpoint, gptq_act_order, load, logits, torch, transformers
from saving_support import round_trip

# isort: split
from bitmill.hf.saving import shards

load_file = pytest.importorskip("safetensors.torch").load_file

FILES = {"config.json", "generation_config.json", "model.safetensors"}


@pytest.fixture(scope="module")
def dense(tmp_path_factory):
    return dense_checkpoint(tmp_path_factory.mktemp("dense"), "llama")


@pytest.fixture
def model(dense):
    return load(dense, quantize="int4-g32")


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_shards_keep_to_their_size(model, tmp_path):
    round_trip(model, tmp_path, max_shard_size="25KB")
    index = json.loads((tmp_path / "model.safetensors.index.json").read_text())
    files = {path.name: load_file(path) for path in tmp_path.glob("*.safetensors")}
    sizes = [sum(tensor.nbytes for tensor in tensors.values()) for tensors in files.values()]
    assert sorted(files) == [f"model-{n + 1:05}-of-{len(files):05}.safetensors" for n in range(len(files))]
    assert max(sizes) <= 25_000 < sum(sizes) == index["metadata"]["total_size"]
    assert index["weight_map"] == {name: file for file, tensors in files.items() for name in tensors}


def test_saving_over_the_source_leaves_nothing_stale(dense, tmp_path):
    folder, _ = gptq_act_order(Path(shutil.copytree(dense, tmp_path / "dense")))
    model = load(folder)
    for name in ("quantize_config.json", "hf_quant_config.json", "tokenizer.json"):
        (folder / name).write_text('{"checkpoint_format": "gptq_v2"}')
    round_trip(model, folder, max_shard_size=30_000)
    assert not (folder / "model.safetensors").exists()
    round_trip(model, folder)
    assert set(contents(folder)) == {*FILES, "tokenizer.json"}


def test_other_weight_files_stay_and_an_index_leaves_them_out(model, dense, tmp_path):
    shutil.copy(dense / "model.safetensors", tmp_path / "mine.safetensors")
    round_trip(model, tmp_path)
    assert set(contents(tmp_path)) == {*FILES, "mine.safetensors", "model.safetensors.index.json"}


def test_links_are_replaced_and_their_targets_kept(model, dense, tmp_path):
    before = contents(dense)
    for name in FILES:
        (tmp_path / name).symlink_to(dense / name)
    round_trip(model, tmp_path)
    assert contents(dense) == before


def test_files_follow_the_umask(model, tmp_path):
    before = os.umask(0o027)
    try:
        model.save_pretrained(tmp_path)
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o640}


@pytest.mark.parametrize("error", [OSError("No space left on device"), KeyboardInterrupt()])
def test_an_error_changes_nothing(model, dense, tmp_path, monkeypatch, error):
    def save_and_fail(tensors, path, metadata):
        path.write_bytes(b"half")
        raise error

    monkeypatch.setattr(shards, "save_file", save_and_fail)
    shutil.copytree(dense, tmp_path / "old")
    before = contents(tmp_path)
    for folder in ("old", "new/deeper"):
        with pytest.raises(type(error)):
            model.save_pretrained(tmp_path / folder)
    assert contents(tmp_path) == before


def test_a_file_that_cannot_take_its_place_brings_the_old_ones_back(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "stale").write_text("old")
    (tmp_path / "key").mkdir()
    before = contents(tmp_path)

    def save():
        with replacing(tmp_path, "stale".__eq__, "key") as draft:
            for name in ("a", "b", "key"):
                (draft / name).write_text("new")

    with pytest.raises(IsADirectoryError):
        save()
    assert contents(tmp_path) == before


_SIGNALLED = """
import pathlib, signal, sys
from bitmill.checkpoints.writers.draft import replacing

folder, number, moment = pathlib.Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
if number != signal.SIGKILL:
    signal.signal(number, signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL)
replace = pathlib.Path.replace
if moment == "moving":
    pathlib.Path.replace = lambda *paths: (replace(*paths), signal.raise_signal(number))
with replacing(folder, lambda name: False, "key") as draft:
    for name in ("a", "key"):
        (draft / name).write_text("new")
        if moment == "writing":
            signal.raise_signal(number)
"""


def signalled(folder, number, moment):
    for name in ("a", "key"):
        (folder / name).write_text("old")
    command = [sys.executable, "-c", _SIGNALLED, str(folder), str(int(number)), moment]
    assert subprocess.run(command, capture_output=True, timeout=60, check=False).returncode == -number


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGALRM])
@pytest.mark.parametrize(("moment", "left"), [("writing", b"old"), ("moving", b"new")])
def test_a_signal_leaves_the_old_files_or_the_new(tmp_path, number, moment, left):
    signalled(tmp_path, number, moment)
    assert contents(tmp_path) == {"a": left, "key": left}


def test_the_next_save_removes_a_killed_ones_draft(tmp_path):
    signalled(tmp_path, signal.SIGKILL, "writing")
    assert len(list(tmp_path.iterdir())) == 3
    with replacing(tmp_path, lambda _: False, "key"):
        pass
    assert contents(tmp_path) == {"a": b"old", "key": b"old"}


def test_a_programs_own_handler_runs_and_stops_nothing(tmp_path):
    calls = []
    before = signal.signal(signal.SIGTERM, handler := lambda number, _: calls.append(number))
    try:
        with replacing(tmp_path, lambda _: False, "key") as draft:
            signal.raise_signal(signal.SIGTERM)
            (draft / "key").write_text("new")
    finally:
        assert signal.signal(signal.SIGTERM, before) is handler
    assert (calls, contents(tmp_path)) == ([signal.SIGTERM], {"key": b"new"})


def test_a_handler_that_c_code_set_stays(tmp_path):
    with (tmp_path / "log").open("w") as log:
        faulthandler.register(signal.SIGUSR1, log)
        try:
            with replacing(tmp_path / "saved", lambda _: False, "key"):
                signal.raise_signal(signal.SIGUSR1)
            signal.raise_signal(signal.SIGUSR1)
        finally:
            faulthandler.unregister(signal.SIGUSR1)
    assert (tmp_path / "log").read_text().count("in test_a_handler_that_c_code_set_stays") == 2


def test_a_folder_with_an_adapter_is_refused(model, tmp_path):
    (tmp_path / "adapter_config.json").write_text("{}")
    with pytest.raises(ValueError, match="adapter would be applied to the saved model"):
        model.save_pretrained(tmp_path)
    assert set(contents(tmp_path)) == {"adapter_config.json"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_shard_size": "large"}, "max_shard_size is 'large'; pass"),
        ({"max_shard_size": 0}, "max_shard_size is 0; pass"),
        ({"push_to_hub": True}, r"call model\.push_to_hub"),
        ({"state_dict": {}}, "state_dict is an argument of transformers"),
        ({"variant": "int4"}, "variant is an argument of transformers"),
        ({"max_shard": 1}, "max_shard is no argument"),
        ({"save_directory": __file__}, "which is no folder"),
    ],
)
def test_bad_arguments(model, tmp_path, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model.save_pretrained(**{"save_directory": tmp_path / "saved"} | options)
    assert not contents(tmp_path)


def test_only_the_main_process_writes(model, tmp_path):
    model.save_pretrained(tmp_path, is_main_process=False, safe_serialization=True, state_dict=None)
    assert not contents(tmp_path)


def test_push_to_hub_uploads_the_checkpoint(model, monkeypatch):
    class Api:
        def create_repo(self, repo_id, **_):
            self.repo_id = repo_id
            return self

    class Card:
        def save(self, path):
            Path(path).write_text("")

    hub = transformers.utils.hub
    monkeypatch.setattr(hub, "hf_api", Api, raising=False)
    monkeypatch.setattr(hub, "create_repo", Api().create_repo, raising=False)
    monkeypatch.setattr(hub, "create_and_tag_model_card", lambda *_, **__: Card())
    monkeypatch.setattr(model, "_upload_modified_files", lambda folder, *_, **__: logits(load(folder)))
    assert torch.equal(model.push_to_hub("someone/model"), logits(model))
