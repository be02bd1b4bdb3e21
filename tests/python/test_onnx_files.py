"""ONNX models: external data, damaged files, and a missing onnx package."""

import os
import warnings

import numpy as np
import pytest

from bitmill.checkpoints import CheckpointError, load
from bitmill.checkpoints.tensor_file import LocalFile
from support import run_python
from test_onnx import (
    assert_layer,
    assert_refused,
    onnx,
    random_nbits,
    read_all,
    save,
)


@pytest.fixture
def external(tmp_path, rng):
    """The path of a model whose tensors are in model.data, and its layer's values."""
    layer, values = random_nbits(rng, zeros="packed")
    (tmp_path / "folder").mkdir()
    return save(layer.model(), tmp_path / "folder", external=True), values


def relocate(path, **entries):
    model = onnx.load(path, load_external_data=False)
    for each in model.graph.initializer:
        merged = {entry.key: entry.value for entry in each.external_data} | entries
        del each.external_data[:]
        for key, value in merged.items():
            if value is not None:
                each.external_data.add(key=key, value=value)
    path.write_bytes(model.SerializeToString())


def test_external_data_is_read_only_on_lookup(external, monkeypatch):
    path, values = external
    monkeypatch.chdir(path.parent)
    with monkeypatch.context() as patch:
        patch.delattr(LocalFile, "read")
        checkpoint = load(path.name)
        assert "layer" in checkpoint
        assert checkpoint.layers["layer"].shape == (5, 70)
    monkeypatch.chdir(path.parent.parent)
    assert_layer(checkpoint, values)

    path.with_name("model.data").write_bytes(b"short")
    with pytest.raises(CheckpointError, match=r"'(B|zeros)'.*model\.data has changed"):
        checkpoint["layer"]
    path.with_name("model.data").unlink()
    with pytest.raises(CheckpointError, match=r"'(B|zeros)'.*model\.data cannot be read"):
        checkpoint["layer"]


def test_external_data_in_a_subfolder_of_a_linked_folder_with_no_lengths(external, tmp_path):
    path, values = external
    (path.parent / "sub").mkdir()
    path.with_name("model.data").rename(path.parent / "sub" / "größe.bin")
    relocate(path, location="./sub/größe.bin", length=None)
    (tmp_path / "link").symlink_to(path.parent)
    assert_layer(load(tmp_path / "link" / path.name), values)


def test_a_folder_of_links_to_a_model(external, tmp_path):
    path, values = external
    (tmp_path / "links").mkdir()
    for file in path.parent.iterdir():
        (tmp_path / "links" / file.name).symlink_to(file)
    assert_layer(load(tmp_path / "links"), values)


@pytest.mark.parametrize("shared", [False, True])
def test_the_links_of_the_hub_cache(external, tmp_path, shared):
    path, values = external
    cache = tmp_path / "hub"
    blobs, snapshot = cache / "models--a--b/blobs", cache / "models--a--b/snapshots/abc/onnx"
    for folder in (blobs, snapshot, cache / "blobs/ab"):
        folder.mkdir(parents=True)
    for number, file in enumerate(sorted(path.parent.iterdir())):
        file.rename((cache / "blobs/ab" if shared else blobs) / str(number))
        if shared:
            (blobs / str(number)).symlink_to(f"../../blobs/ab/{number}")
        (snapshot / file.name).symlink_to(f"../../../blobs/{number}")
    assert_layer(load(snapshot / "model.onnx"), values)

    (cache / "private").write_bytes((snapshot / "model.data").read_bytes())
    (snapshot / "model.data").unlink()
    (snapshot / "model.data").symlink_to(cache / "private")
    assert_refused(snapshot / "model.onnx", "'B'", "outside")


@pytest.mark.parametrize(
    "location", ["../model.data", "sub/../../model.data", "{}/model.data", "link", "up/model.data"]
)
def test_external_data_outside_the_folder_is_refused(external, tmp_path, location):
    path, _ = external
    path.with_name("model.data").rename(tmp_path / "model.data")
    path.with_name("link").symlink_to(tmp_path / "model.data")
    path.with_name("up").symlink_to(tmp_path)
    relocate(path, location=location.format(tmp_path))
    assert_refused(path, "'B'", "outside the model's folder")


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ({"location": "gone.data"}, "gone.data is missing"),
        ({"location": None}, "location is None"),
        ({"location": "a\0b"}, "location is"),
        ({"location": "."}, "not a regular file"),
        ({"location": "pipe"}, "not a regular file"),
        ({"location": "loop"}, "'loop'"),
        ({"location": "a" * 300}, "aaa"),
        ({"offset": "-1"}, "offset '-1'"),
        ({"offset": "9" * 20}, "truncated"),
        ({"length": "many"}, "length 'many'"),
        ({"length": "199"}, "199 bytes, but uint8 [5, 5, 8] takes 200"),
    ],
)
def test_bad_external_references(external, entries, words):
    path, _ = external
    os.mkfifo(path.with_name("pipe"))
    path.with_name("loop").symlink_to("loop")
    relocate(path, **entries)
    assert_refused(path, "'B'", words)


def test_truncated_external_data_is_found_on_opening(external):
    path, _ = external
    data = path.with_name("model.data")
    data.write_bytes(data.read_bytes()[:-1])
    with pytest.raises(CheckpointError, match=r"'zeros' ends at byte 315 of 'model\.data', which has 314.*truncated"):
        load(path)


def test_a_tensor_with_too_few_values(tmp_path, rng):
    model = random_nbits(rng)[0].model()
    scales = model.graph.initializer[1]
    scales.raw_data = scales.raw_data[:-4]
    assert_refused(save(model, tmp_path), "'scales'", "96 bytes", "takes 100")
    scales.ClearField("raw_data")
    assert_refused(save(model, tmp_path), "'scales'", "float32 [5, 5]")
    scales.data_type = 999
    assert_refused(save(model, tmp_path), "'scales'", "type 999")


def test_a_model_cut_at_any_byte_is_refused(tmp_path, rng):
    model = random_nbits(rng, 1, 16)[0].model()
    del model.opset_import[0]  # a file that lacks only its last operator set has every weight
    data, path = model.SerializeToString(), tmp_path / "cut.onnx"
    for size in range(len(data)):
        path.write_bytes(data[:size])
        assert_refused(path, "truncated")


@pytest.mark.parametrize("has_data", [False, True])
def test_a_damaged_byte_gives_no_other_kind_of_error(tmp_path, rng, has_data):
    layer = random_nbits(rng, 1, 20, zeros="packed", shuffled=True)[0].but(bias=np.float32([1]))
    path = save(layer.model(), tmp_path, has_data)
    data, messages = path.read_bytes(), []
    for place in range(len(data)):
        for byte in (0xFF, data[place] ^ 1, data[place] ^ 8):
            path.write_bytes(data[:place] + bytes([byte]) + data[place + 1 :])
            with warnings.catch_warnings(action="ignore"):
                try:
                    read_all(path)
                except CheckpointError as error:
                    messages.append(str(error))
    assert messages
    assert all(str(path) in message for message in messages)


def test_files_that_are_no_models(tmp_path):
    path = tmp_path / "model.onnx"
    assert_refused(path)
    path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    assert_refused(path, "git lfs pull")
    path.write_text("<!DOCTYPE html>")
    assert_refused(path, "not an ONNX model")
    os.truncate(path, 2**31)
    assert_refused(path, "2 GiB")


def test_onnx_is_optional(tmp_path, rng):
    path = save(random_nbits(rng)[0].model(), tmp_path)
    run_python(f"""
import sys, pytest, bitmill.checkpoints
assert "onnx" not in sys.modules
sys.modules["onnx"] = None
with pytest.raises(ImportError, match=r"pip install 'bitmill\\[onnx\\]'"):
    bitmill.checkpoints.load({str(path)!r})
""")


def test_an_old_onnx_is_refused(tmp_path, rng, monkeypatch):
    path = save(random_nbits(rng)[0].model(), tmp_path)
    monkeypatch.setattr(onnx, "__version__", "1.18.0")
    with pytest.raises(ImportError, match=r"onnx 1\.18\.0 is too old"):
        load(path)
