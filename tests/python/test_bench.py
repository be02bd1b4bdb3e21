"""`bitmill bench` and the timer beneath it. No test depends on how fast anything is, or on a network."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file
from typer.testing import CliRunner

import bitmill
from bench_support import gpu_document, timing
from bitmill.cli.bench import numpy_dense
from bitmill.cli.bench.report import render
from bitmill.cli.main import app
from bitmill.cli.workload import sources
from bitmill.cli.workload.layers import Workload
from bitmill.cli.workload.selection import Selection, select
from bitmill.timing import Arm, measure
from hub_support import FakeHub

INDEX = "model.safetensors.index.json"


def values(*shape: int, dtype: Any = np.float32) -> Any:
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def write_model(folder: Path, shards: list[dict[str, Any]], config: dict[str, Any] | None = None) -> str:
    names = ["model.safetensors"] if len(shards) == 1 else [f"part-{i}.safetensors" for i in range(len(shards))]
    for name, tensors in zip(names, shards, strict=True):
        save_file(tensors, folder / name)
    if len(shards) > 1:
        weight_map = {tensor: name for name, tensors in zip(names, shards, strict=True) for tensor in tensors}
        (folder / INDEX).write_text(json.dumps({"weight_map": weight_map}))
    if config is not None:
        (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


def block(index: int, dtype: Any = np.float32) -> dict[str, Any]:
    shapes = {"q_proj": (40, 40), "o_proj": (40, 40), "up_proj": (72, 40), "input_layernorm": (40,)}
    return {f"layers.{index}.{name}.weight": values(*shape, dtype=dtype) for name, shape in shapes.items()}


def open_model(model: str | None, shapes: list[str]) -> Workload:
    return select(sources.open_model(model, shapes), Selection())


def outline(model: Workload) -> list[tuple[str, int, int, int]]:
    return [(layer.name, layer.n, layer.k, layer.count) for layer in model.layers]


def bench(*arguments: str) -> str:
    return CliRunner().invoke(app, ["bench", "--rounds", "1", *arguments], catch_exceptions=False).stdout


TWO_BLOCKS = [("o_proj,q_proj", 40, 40, 4), ("up_proj", 72, 40, 2)]


def test_the_default_is_one_llama_block() -> None:
    shapes = [(layer.n, layer.k) for layer in open_model(None, []).layers]
    assert shapes == [(6144, 4096), (4096, 4096), (28672, 4096), (4096, 14336)]


def test_equal_shapes_are_counted() -> None:
    assert outline(open_model(None, ["8,32", "16,8", "8x32"])) == [("linear", 8, 32, 2), ("linear", 16, 8, 1)]


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16, np.float32])
def test_a_checkpoint_gives_its_linear_layers(tmp_path: Path, dtype: Any) -> None:
    others = {"embed_tokens.weight": values(99, 40), "wpe.weight": values(9, 40), "conv.weight": values(4, 4, 3)}
    folder = write_model(tmp_path, [block(0, dtype) | block(1, dtype) | others])
    for source in (folder, f"{folder}/model.safetensors"):
        model = open_model(source, [])
        assert outline(model) == TWO_BLOCKS
        np.testing.assert_array_equal(model.layers[1].values(), values(72, 40, dtype=dtype), strict=True)


def test_the_index_decides_which_files_count(tmp_path: Path) -> None:
    save_file(block(7), tmp_path / "consolidated.safetensors")
    assert outline(open_model(write_model(tmp_path, [block(0), block(1)]), [])) == TWO_BLOCKS


@pytest.mark.parametrize(
    ("config", "transposed"), [({"model_type": "gpt2"}, True), (None, True), ({"model_type": "gpt_bigcode"}, False)]
)
def test_conv1d_weights_are_transposed(tmp_path: Path, config: dict[str, Any] | None, transposed: bool) -> None:
    tensors = {"h.0.c_attn.weight": values(8, 24), "h.0.c_attn.bias": values(24), "h.0.c_proj.weight": values(8, 8)}
    for layer in open_model(write_model(tmp_path, [tensors], config), []).layers:
        stored = tensors[f"h.0.{layer.name}.weight"]
        np.testing.assert_array_equal(layer.values(), stored.T if transposed else stored)
        assert layer.values().shape == (layer.n, layer.k)


@pytest.mark.parametrize(
    ("tensors", "config", "message"),
    [
        (block(0), {"quantization_config": {"bits": 4, "group_size": 32}}, "no tensor .* is quantized"),
        ({"q_proj.qweight": values(8, 8, dtype=np.int32)}, None, "q_proj.qweight .* no config.json"),
        (block(0, np.int8), None, "o_proj.weight is int8"),
        (block(0, np.float64), None, "o_proj.weight .* is float64"),
        ({"embed_tokens.weight": values(8, 8)}, None, "no linear layers"),
    ],
)
def test_unusable_checkpoints(tmp_path: Path, tensors: dict[str, Any], config: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        open_model(write_model(tmp_path, [tensors], config), []).layers[0].values()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("part-1.safetensors", None, "part-1.safetensors is missing"),
        ("part-1.safetensors", b"", "part-1.safetensors is damaged"),
        ("part-1.safetensors", b"version https://git-lfs.github.com/spec/v1\n", "part-1.safetensors is damaged"),
        ("config.json", b"{", "config.json cannot be read as JSON"),
        (INDEX, b"[]", "does not hold a JSON object"),
        (INDEX, b"{}", "weight_map"),
        (INDEX, b'{"weight_map": {"a": "../elsewhere.safetensors"}}', "not a file of its folder"),
    ],
)
def test_damaged_checkpoints(tmp_path: Path, file: str, content: bytes | None, message: str) -> None:
    folder = write_model(tmp_path, [block(0), block(1)])
    (tmp_path / file).unlink(missing_ok=True)
    if content is not None:
        (tmp_path / file).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        open_model(folder, [])


def test_pickles_are_not_read(tmp_path: Path) -> None:
    (tmp_path / "pytorch_model.bin").write_bytes(b"\x80\x02}q\x00.")
    with pytest.raises(ValueError, match="never read"):
        open_model(str(tmp_path), [])
    with pytest.raises(ValueError, match="not a safetensors file"):
        open_model(str(tmp_path / "pytorch_model.bin"), [])


@pytest.fixture
def hub_downloads(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """Stands in for a Hub that holds "owner/model". The list grows with each file that is downloaded."""
    return FakeHub(monkeypatch, Path(write_model(tmp_path, [block(0), block(1)], {}))).downloads


def test_only_the_needed_shards_are_downloaded(hub_downloads: list[str]) -> None:
    model = open_model("owner/model", [])
    assert outline(model) == TWO_BLOCKS
    assert [layer.values().shape for layer in model.layers] == [(40, 40), (72, 40)]
    assert set(hub_downloads) == {"config.json", INDEX, "part-0.safetensors"}


@pytest.mark.usefixtures("hub_downloads")
def test_an_unknown_id_names_both_readings() -> None:
    with pytest.raises(ValueError, match=r"owner/typo is not a local path.*Hugging Face failed \(404 Client Error\)"):
        open_model("owner/typo", [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["llama-9"], "no file, folder or preset 'llama-9'.*llama-3.1-8b"),
        (["qwen3-8b", "--shape", "8,8"], "pass one of them"),
        (["--shape", "8"], "--shape is '8'"),
        (["--shape", "0,8"], "--shape is '0,8'"),
        (["-m", "1,0"], "-m is '0'"),
        (["-m", "1,"], "-m is ''"),
        (["--dtype", "int8"], "--dtype is 'int8'"),
        (["--device", "cpu", "--schedule", "rows=64"], "CPU has no schedules"),
    ],
)
def test_bad_options(arguments: list[str], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        bench(*arguments)


@pytest.fixture
def _small_numpy_rotation(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(numpy_dense, "_COLD_BYTES", 1 << 20)


@pytest.mark.usefixtures("_small_numpy_rotation")
def test_json_covers_every_format_and_m(tmp_path: Path) -> None:
    folder = write_model(tmp_path, [{f"{i}.fc.weight": values(72, 40) for i in range(3)}])
    output = bench(folder, "-f", "int4-g32,nvfp4,NVFP4", "-m", "3", "-m", "1", "--dtype", "FP16", "--json")
    document = json.loads(output[output.index("{") :])  # some versions of the runner mix stderr in
    assert (document["version"], document["dtype"], document["weights"]) == (1, "float16", "checkpoint")
    assert [(run["format"], run["m"]) for run in document["runs"]] == [
        (name, m) for name in ("int4-g32", "nvfp4") for m in (1, 3)
    ]
    for run in document["runs"]:
        (layer,) = run["layers"]
        assert layer["weight_bytes"] == bitmill.weight_bytes(72, 40, run["format"])
        assert run["total"]["us"]["median"] == pytest.approx(3 * layer["us"]["median"])
        assert layer["stream_us"]["median"] > 0


@pytest.mark.usefixtures("_small_numpy_rotation")
@pytest.mark.parametrize("error", [0.05, np.nan])
def test_one_wrong_element_stops_the_run(monkeypatch: pytest.MonkeyPatch, error: float) -> None:
    def wrong(*arguments: Any, **options: Any) -> Any:
        np.from_dlpack(y := bitmill.matmul(*arguments, **options))[-1, -1] += error
        return y

    monkeypatch.setattr("bitmill.cli.guarded.matmul", wrong)
    with pytest.raises(RuntimeError, match=r"wrong result for int4-g128, M=5, N=70, K=200 on cpu: y\[4, 69\]"):
        bench("--shape", "70,200", "-m", "5", "--device", "cpu", "--dtype", "float32")


def test_a_gpu_table_fits_80_columns_and_shows_names_as_they_are() -> None:
    schedule, name = "rows=64,k_split=4", "[red]\x1b" + "long_name," * 9
    document = gpu_document({1: timing(400)}, lambda _: schedule, [name], dense_error="libcublasLt.so.13 was not found")
    lines = render(document | {"model": "[b]model"}).splitlines()
    assert max(map(len, lines)) <= 80
    assert all(line.isprintable() for line in lines)
    assert lines[0].startswith("model    [b]model")
    assert lines[5].startswith("[red]\\x1b")
    assert lines[6] == f"  {schedule}"
    assert lines[7].split() == ["total", "400.0", "1.0%", "400.0", "2.5", "0%", "-"]
    assert "libcublasLt.so.13" in "".join(lines)


def test_an_arm_fails_alone() -> None:
    weight = bitmill.quantize(values(64, 256), "int4-g128")
    arms = [Arm(m=0), Arm(m=2), Arm("dense"), Arm("read"), Arm(schedule="rows=64"), Arm(dtype="uint8"), Arm(m=5)]
    timings = measure(weight, arms, rounds=3)
    for each, error in zip(timings, ["m is 0", None, "only on a GPU", None, "CPU", "uint8", None], strict=True):
        if error is None:
            assert each.error is None
            assert 0 < each.low_us <= each.median_us <= each.high_us
        else:
            assert error in (each.error or "")


def test_the_timer_rejects_negative_rounds() -> None:
    with pytest.raises(ValueError, match="rounds is -1"):
        measure(bitmill.quantize(values(8, 32), "int4-g32"), [Arm()], rounds=-1)
