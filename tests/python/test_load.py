"""`bitmill.load`: its sources, its laziness, and files that are damaged or lead elsewhere."""

import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bitmill
import load_support as writers
from bitmill.checkpoints import TensorInfo
from bitmill.checkpoints.tensor_file import LocalFile
from hub_support import FakeHub
from load_support import BF16, E4M3, INDEX, NAME, assert_layer, assert_refused, gptq, gptq_config, write

pytestmark = pytest.mark.filterwarnings("error")
FIRST, SECOND = "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"
DENSE = {"model.norm.weight": np.arange(4).astype(BF16), "lm_head.weight": np.ones((3, 4), np.float16)}


@pytest.fixture
def layer(rng):
    return gptq(rng).changed(bias=np.arange(48, dtype=np.float16))


@pytest.fixture
def single(tmp_path, layer):
    return write(tmp_path / "single", layer.named() | DENSE, gptq_config(), config={"model_type": "llama"})


@pytest.fixture
def sharded(tmp_path, layer):
    return write(tmp_path / "sharded", layer.named() | DENSE, gptq_config(), shards=2)


def edit_index(folder, changes):
    index = json.loads((folder / INDEX).read_text())
    (folder / INDEX).write_text(json.dumps({"weight_map": index["weight_map"] | changes}))


def write_raw(path, header, data=b""):
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)
    return path


def test_every_kind_of_local_source(single, sharded, layer, monkeypatch):
    monkeypatch.setenv("HOME", str(single.parent))
    for source in (single, f"{single}/", single / "model.safetensors", sharded, sharded / INDEX, "~/single"):
        checkpoint = bitmill.load(source)
        assert_layer(checkpoint, layer.values)
        assert set(checkpoint.tensors) == set(DENSE)
    (sharded / INDEX).unlink()
    (sharded / f"._{FIRST}").write_bytes(b"what macOS adds")
    assert_layer(bitmill.load(sharded), layer.values)
    (sharded / SECOND).unlink()
    assert_refused(sharded, f"{SECOND} is missing")


def test_a_relative_path_outlives_the_working_directory(single, layer, monkeypatch):
    monkeypatch.chdir(single)
    checkpoint = bitmill.load("model.safetensors")
    monkeypatch.chdir(single.parent)
    assert_layer(checkpoint, layer.values)


def test_what_a_checkpoint_holds(single):
    checkpoint = bitmill.load(single)
    assert (list(checkpoint), len(checkpoint), checkpoint.config["model_type"]) == ([NAME], 1, "llama")
    assert (checkpoint.layers[NAME].has_bias, checkpoint.input_scale(NAME)) == (True, None)
    assert checkpoint.bias(NAME).tolist() == list(range(48))
    assert checkpoint.tensors.info["lm_head.weight"] == TensorInfo((3, 4), "float16")
    for name, values in DENSE.items():
        checkpoint.tensors[name][:] = 9
        np.testing.assert_array_equal(checkpoint.tensors[name], values, strict=True)
    assert checkpoint[NAME] is not checkpoint[NAME]
    assert checkpoint.get("absent") is None
    for name, hint in ((f"{NAME}.weight", "the module's name"), ("lm_head", "not quantized"), (7, "listed in")):
        with pytest.raises(KeyError, match=hint):
            checkpoint[name]
    with pytest.raises(KeyError, match=r"come from \.bias\(\)"):
        checkpoint.tensors[f"{NAME}.bias"]


def test_a_dense_checkpoint_of_every_type(tmp_path):
    types = ["bool", "int8", "uint8", "int16", "int32", "int64", "float16", BF16, "float32", "float64", E4M3]
    tensors = {f"t.{index}": np.arange(3).astype(dtype) for index, dtype in enumerate(types)}
    tensors |= {"empty": np.zeros((0, 3), np.float32), "scalar": np.array(2.5), "模型.weight": np.eye(2)}
    checkpoint = bitmill.load(write(tmp_path, tensors))
    assert (len(checkpoint), len(checkpoint.tensors)) == (0, len(tensors))
    assert [name for name in checkpoint.tensors if name.startswith("t.")][-2:] == ["t.9", "t.10"]
    for name, values in tensors.items():
        np.testing.assert_array_equal(checkpoint.tensors[name], values, strict=True)


def test_only_the_layer_that_is_looked_up_is_read(tmp_path, layer, monkeypatch):
    checkpoint = bitmill.load(write(tmp_path, layer.named("a") | layer.named("b") | DENSE, gptq_config()))
    counts, read = [], LocalFile.read

    def counting(file, start, count, peek=False):
        counts.append(count)
        return read(file, start, count)

    monkeypatch.setattr(LocalFile, "read", counting)
    again = bitmill.load(tmp_path)
    assert ("a" in again, "lm_head.weight" in again.tensors, again == checkpoint) == (True, True, False)
    assert sum(counts) < layer.tensors["qweight"].nbytes
    counts.clear()
    checkpoint["b"]
    assert sum(counts) == sum(tensor.nbytes for suffix, tensor in layer.tensors.items() if suffix != "bias")


def test_threads_may_share_a_checkpoint(sharded, layer):
    checkpoint = bitmill.load(sharded)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: assert_layer(checkpoint, layer.values), range(16)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_any_editor(sharded, layer, encoding):
    for name in ("config.json", INDEX):
        text = json.dumps(json.loads((sharded / name).read_text()), indent=2)
        (sharded / name).unlink()
        (sharded / name.upper()).write_text(text, encoding=encoding, newline="\r\n")
    assert_layer(bitmill.load(sharded), layer.values)


def kinds(rng):
    compressed, nvfp4 = writers.compressed_config, {"type": "float", "num_bits": 4, "group_size": 16}
    return [
        (gptq(rng).changed(g_idx=None), gptq_config()),
        (writers.awq(rng), writers.awq_config()),
        (writers.compressed_integers(rng, symmetric=False), compressed(symmetric=False)),
        (writers.nvfp4(rng, producer="compressed-tensors"), compressed("nvfp4-pack-quantized", **nvfp4)),
        (writers.mxfp4(rng), compressed("mxfp4-pack-quantized", **nvfp4 | {"group_size": 32})),
        (writers.nvfp4(rng), {"quant_method": "modelopt", "quant_algo": "NVFP4"}),
        (writers.fp8(rng, 130, 260, (128, 128), "weight_scale_inv"), writers.fp8_config()),
    ]


@pytest.mark.parametrize(("layer", "config"), kinds(np.random.default_rng(1)))
def test_any_tensor_that_is_missing_misshapen_or_extra_is_named(tmp_path, layer, config):
    for suffix, tensor in layer.tensors.items():
        for wrong in (None, np.stack([tensor] * 2), tensor.astype(bool), np.zeros((0, 0), tensor.dtype)):
            write(tmp_path, layer.changed(**{suffix: wrong}), config)
            assert_refused(tmp_path, f"{tmp_path}/model.safetensors: {NAME}.{suffix} ")
    assert_refused(write(tmp_path, layer.changed(bias=np.zeros(1, BF16)), config), f"{NAME}.bias has shape [1]")
    for extra in ("offset", "lora_A.weight"):
        assert_refused(write(tmp_path, layer.changed(**{extra: np.eye(2)}), config), f"{NAME}.{extra} has no place")
    assert_refused(write(tmp_path, layer), f"model.safetensors: {NAME}.", "config.json has no quantization_config")
    assert_refused(write(tmp_path, DENSE, config), "config.json", "no tensor", "is quantized")


@pytest.mark.parametrize(
    "stray",
    [
        {"x.experts.w": np.zeros((2, 4, 4), E4M3)},
        {"x.experts.up_proj_scale_inv": np.ones((2, 1, 1), np.float32)},
        {"x.experts.w1": np.zeros((2, 4, 4), np.int8), "x.experts.w1_scale": np.ones((2, 4, 1), np.float32)},
        {"x.experts.up_proj": np.zeros((2, 4, 4), np.int32)},
        {"x.scale": np.ones((1, 1), np.float32), "x.weight": np.ones((4, 4), BF16)},
    ],
)
def test_part_of_an_unknown_layout_is_no_dense_tensor(tmp_path, rng, stray):
    write(tmp_path, writers.fp8(rng).named() | stray, writers.fp8_config())
    assert_refused(tmp_path, f"model.safetensors: {next(iter(stray))}", "not supported")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"quant_method": "bitsandbytes"}, 'quant_method is "bitsandbytes", which is not supported'),
        ({"load_in_4bit": True}, "quant_method is missing"),
        ({"quant_method": 4}, "must be text"),
        (["gptq"], "must be an object"),
    ],
)
def test_other_methods(tmp_path, config, message):
    assert_refused(write(tmp_path, DENSE, config), "config.json", message)


def test_a_file_cut_anywhere(single):
    path = single / "model.safetensors"
    content = path.read_bytes()
    for size in (0, 7, 8, 100, *range(700, len(content), 199)):
        path.write_bytes(content[:size])
        assert_refused(single, f"{path} is damaged", "truncated" if size > 8 else "header")
    path.write_bytes(content[:-1])
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    assert_refused(single, "truncated", max(header, key=lambda name: header[name]["data_offsets"]))


def test_a_file_that_changes_after_loading(single):
    checkpoint, path = bitmill.load(single), single / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(bitmill.CheckpointError, match=f"{NAME}.qzeros: {path} has changed"):
        checkpoint[NAME]
    path.unlink()
    with pytest.raises(bitmill.CheckpointError, match=f"lm_head.weight: {path} cannot be read"):
        checkpoint.tensors["lm_head.weight"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (7, "b lacks a valid"),
        ({"dtype": "U8", "shape": [-4], "data_offsets": [4, 8]}, "b lacks a valid"),
        ({"dtype": "U8", "shape": [4], "data_offsets": [4]}, "b lacks a valid"),
        ({"dtype": ["U8"], "shape": [4], "data_offsets": [4, 8]}, "b lacks a valid"),
        ({"dtype": "U8", "shape": [2**61, 2**61, 0], "data_offsets": [4, 4]}, "b has 0 bytes"),
        ({"dtype": "F32", "shape": [4], "data_offsets": [4, 8]}, "b has 4 bytes, which is not F32 [4]"),
        ({"dtype": "U8", "shape": [4], "data_offsets": [2, 6]}, "b overlaps"),
        ({"dtype": "U8", "shape": [2**50], "data_offsets": [4, 4 + 2**50]}, "truncated"),
        ({"dtype": "F6_E2M3", "shape": [4], "data_offsets": [4, 7]}, "b has type F6_E2M3"),
    ],
)
def test_damaged_headers(tmp_path, entry, message):
    header = {"a": {"dtype": "U8", "shape": [4], "data_offsets": [0, 4]}, "b": entry}
    assert_refused(write_raw(tmp_path / "m.safetensors", header, bytes(8)), "m.safetensors", message)


def test_fp4_codes_may_have_their_own_type(tmp_path):
    header = {
        "x.weight_packed": {"dtype": "F4", "shape": [1, 2], "data_offsets": [0, 1]},
        "x.weight_scale": {"dtype": "F8_E8M0", "shape": [1, 1], "data_offsets": [1, 2]},
    }
    write(tmp_path, {}, writers.compressed_config("mxfp4-pack-quantized", type="float"))
    assert_layer(bitmill.load(write_raw(tmp_path / "m.safetensors", header, b"\xf2\x80")), [[2, -12]], "x")


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (SECOND, None, "is missing"),
        (SECOND, b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (SECOND, b"GGUF" + bytes(99), "GGUF, which is not supported"),
        (SECOND, b"\2\0\0\0\0\0\0\0{\xff", "header is not JSON"),
        ("config.json", b"{", "cannot be read as JSON"),
        ("config.json", b"[" * 100_000, "cannot be read as JSON"),
        (INDEX, b"[]", "does not hold a JSON object"),
        (INDEX, b'{"weight_map": []}', "weight_map"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_damaged_files(sharded, file, content, message):
    (sharded / file).unlink()
    if content is not None:
        (sharded / file).write_bytes(content)
    assert_refused(sharded, str(sharded / file), message)


def test_the_index_and_the_shards_must_agree(sharded, single, layer):
    shutil.copy(single / "model.safetensors", sharded / "copy.safetensors")
    assert_layer(bitmill.load(sharded), layer.values)
    edit_index(sharded, {f"{NAME}.qweight": SECOND})
    assert_refused(sharded, f"{SECOND}: {NAME}.qweight is missing", INDEX)
    (sharded / INDEX).unlink()
    assert_refused(sharded, FIRST, "is also in", "copy.safetensors")


def test_a_file_that_was_saved_over_shards_wins(sharded, rng):
    newer = gptq(rng)
    write(sharded, newer, gptq_config())
    with pytest.warns(UserWarning, match=f"both model.safetensors and the shards of {INDEX}") as doubts:
        assert_layer(bitmill.load(sharded), newer.values)
    assert doubts[0].filename == __file__
    assert set(bitmill.load(sharded / INDEX).tensors) == set(DENSE)
    for shard in (FIRST, SECOND):
        (sharded / shard).unlink()
    assert_layer(bitmill.load(sharded), newer.values)


def test_an_index_may_add_to_the_single_file(single, tmp_path, layer):
    (write(tmp_path, {"mtp.weight": np.eye(2)}) / "model.safetensors").rename(single / "mtp.safetensors")
    homes = dict.fromkeys(layer.named(), "model.safetensors") | {"mtp.weight": "mtp.safetensors"}
    (single / INDEX).write_text(json.dumps({"weight_map": homes}))
    assert set(bitmill.load(single).tensors) == {*DENSE, "mtp.weight"}


@pytest.mark.parametrize("suffix", ["bias", "g_idx", "k_scale"])
def test_a_shard_alone_must_hold_its_layers_whole(tmp_path, layer, suffix):
    layer = layer.changed(k_scale=np.float32(1))
    (write(tmp_path, layer.changed(**{suffix: None}), gptq_config()) / "model.safetensors").rename(tmp_path / FIRST)
    homes = dict.fromkeys(layer.named(), FIRST) | {f"{NAME}.{suffix}": SECOND, "lm_head.weight": SECOND}
    (tmp_path / INDEX).write_text(json.dumps({"weight_map": homes}))
    if suffix == "k_scale":
        assert_layer(bitmill.load(tmp_path / FIRST), layer.values)
    else:
        assert_refused(tmp_path / FIRST, f"{FIRST}: {NAME}.{suffix} is missing", SECOND)


def test_a_config_is_no_index(single):
    assert_refused(single / "config.json", "config.json has no", "pass the model's folder")


def test_neither_pickles_nor_code_are_run(tmp_path, single):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps(Trap()))
    assert_refused(tmp_path, "no .safetensors file", "never read")
    assert_refused(tmp_path / "pytorch_model.bin", "pytorch_model.bin", "never read")
    (tmp_path / INDEX).write_text(json.dumps({"weight_map": {"a": "pytorch_model.bin"}}))
    assert_refused(tmp_path, "pytorch_model.bin", "never read")
    (single / "custom.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    assert bitmill.load(write(single, DENSE, config={"auto_map": {"AutoConfig": "custom.Config"}})).tensors
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["../single/model.safetensors", "{}/model.safetensors", "a\\b", "a\0", "", ".", 7, []])
def test_an_index_cannot_name_a_path_outside(sharded, single, name):
    edit_index(sharded, {"lm_head.weight": name.format(single) if isinstance(name, str) else name})
    assert_refused(sharded, f"{INDEX} puts lm_head.weight in", "not a file of its folder")


@pytest.mark.parametrize("name", ["link.safetensors", "folder/model.safetensors"])
def test_an_index_cannot_lead_outside_through_a_link(sharded, single, name):
    (sharded / "link.safetensors").symlink_to(single / "model.safetensors")
    (sharded / "folder").symlink_to(single)
    edit_index(sharded, {"lm_head.weight": name})
    assert_refused(sharded, INDEX, name, "outside the checkpoint")


def test_an_index_may_name_a_file_in_a_folder_within(sharded, single, layer):
    single.rename(sharded / "more")
    edit_index(sharded, {"lm_head.weight": "./more/model.safetensors"})
    assert_layer(bitmill.load(sharded), layer.values)


@pytest.mark.parametrize("shared_store", [False, True])
def test_the_links_of_the_hubs_cache(tmp_path, sharded, layer, shared_store):
    repository = tmp_path / "hub" / "models--owner--model"
    snapshot, store = repository / "snapshots" / "c0ffee", tmp_path / "hub" / "blobs" / "ab"
    for folder in (snapshot, repository / "blobs", store):
        folder.mkdir(parents=True)
    for index, path in enumerate(sorted(sharded.iterdir())):
        blob = repository / "blobs" / str(index)
        if shared_store and path.suffix == ".safetensors":
            blob.symlink_to(path.rename(store / str(index)))
        else:
            path.rename(blob)
        (snapshot / path.name).symlink_to(f"../../blobs/{index}")
    for source in (snapshot, snapshot / INDEX):
        assert_layer(bitmill.load(source), layer.values)


def test_only_the_hubs_cache_has_blobs(tmp_path, sharded):
    for name in ("snapshots", "blobs"):
        (tmp_path / name).mkdir()
    folder = sharded.rename(tmp_path / "snapshots" / "model")
    (folder / FIRST).symlink_to((folder / FIRST).rename(tmp_path / "blobs" / "private"))
    assert_refused(folder, FIRST, "outside the checkpoint")


def test_a_folder_of_links_to_a_checkpoint(tmp_path, sharded, layer):
    (tmp_path / "links").mkdir()
    for path in sharded.iterdir():
        (tmp_path / "links" / path.name).symlink_to(path)
    assert_layer(bitmill.load(tmp_path / "links"), layer.values)


@pytest.mark.parametrize(
    "source", ["", "absent", "a/b/c", "absent/model.safetensors", "absent/m.ONNX", "a\0", "x" * 999]
)
def test_no_such_source(source, tmp_path, monkeypatch):
    FakeHub(monkeypatch, tmp_path)
    assert_refused(source, "there is no file or folder")


def test_bad_arguments(single):
    with pytest.raises(TypeError, match="source is 7"):
        bitmill.load(7)
    with pytest.raises(TypeError, match="revision is 7"):
        bitmill.load(single, revision=7)
    with pytest.raises(bitmill.CheckpointError, match=r"revision is 'v1'.*local path"):
        bitmill.load(single, revision="v1")
