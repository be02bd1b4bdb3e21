"""`bitmill tune`, `explain`, `routes`, and what `info` says of routing."""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from safetensors.numpy import save_file

import bitmill
from bitmill import RoutingTable, _core
from bitmill.cli import self_test
from bitmill.info import warn_once_about
from routing_support import H100, Command, FakeTuner, K, N, entry, pose_gpu, ranges, write_table

SHAPE = "--shape", f"{N},{K}", "-f", "nvfp4"
EXPLAIN = "explain", *SHAPE, "--device", "h100"
MARKUP, SHOWN_MARKUP = "[bold]x\x1b[2J", "[bold]x\\x1b[2J"


@pytest.fixture
def command(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str], tmp_path: Path) -> Command:
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture
def tuner(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> FakeTuner:
    pose_gpu(monkeypatch)
    return FakeTuner(monkeypatch, tmp_path)


def checkpoint(folder: Path, shapes: dict[str, tuple[int, int]], config: dict[str, Any]) -> Path:
    tensors = {f"layers.0.{name}.weight": np.zeros(shape, np.float16) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def test_tune_sums_up_and_says_how_to_use_the_file(command: Command, tuner: FakeTuner, tmp_path: Path) -> None:
    done = command("tune")
    assert tuner.shapes() == [(6144, 4096), (4096, 4096), (28672, 4096), (4096, 14336)]
    assert [tuner.request[key] for key in ("min_m", "max_m", "seconds", "cublaslt")] == [1, 8192, 40, True]
    assert "[2/8] qkv [6144, 4096] int4-g128 M=8192: 8.0 µs, 25.0% faster\n" in done.err
    assert "4 of 8 timed values of M leave the default; mean gain 11.8%" in done.out
    assert f"BITMILL_TABLE={tmp_path / 'bitmill-routes.json'}\n" in done.out
    assert len(RoutingTable.load("bitmill-routes.json")) == 8


def test_a_model_is_tuned_in_its_order_with_its_fusions(command: Command, tuner: FakeTuner, tmp_path: Path) -> None:
    layers = {"mlp.down_proj": (128, 384), "mlp.gate_proj": (384, 128), "mlp.up_proj": (384, 128)}
    layers |= {f"self_attn.{name}_proj": (n, 128) for name, n in {"k": 32, "o": 128, "q": 128, "v": 64}.items()}
    assert "their block's order" in command("tune", checkpoint(tmp_path, layers, {"model_type": "llama"})).out
    fused = [(224, 128, "norm"), (128, 128, "residual"), (768, 128, "norm", "gate"), (128, 384, "residual")]
    assert tuner.blocks() == [fused]
    command("tune", checkpoint(tmp_path, layers, {"model_type": "gemma"}))  # which bitmill.hf does not fuse
    apart = [(128, 128), (32, 128), (64, 128), (128, 128), (384, 128), (384, 128), (128, 384)]
    assert tuner.blocks() == [[each[:2] for each in fused], apart]


def test_shapes_are_a_block_on_request(command: Command, tuner: FakeTuner) -> None:
    shapes = "--shape", "64,128", "--shape", "32,128", "--shape", "64,128"
    assert "block" not in command("tune", *shapes).out.split("wrote")[0]
    assert tuner.blocks() == [[(64, 128)], [(32, 128)]]
    command("tune", *shapes, "--block")
    assert tuner.blocks() == [[(64, 128), (32, 128), (64, 128)]]


def test_tunes_options_reach_the_library(command: Command, tuner: FakeTuner) -> None:
    flags = "--fast-accumulation", "--no-cublaslt", "--no-dependent-launch"
    command("tune", "--shape", "64x128", "--operation", "scaled_mm", "-m", "16,1", "-m", 4, "--seconds", 2.5, *flags)
    ((spec, call),) = tuner.request["problems"]
    plain = {
        "operation": "matmul",
        "activations": 0,
        "fast_accumulation": False,
        "dtype": "bfloat16",
        "gate": 0,
        "out_dtype": "",
    } | dict.fromkeys(("invariant", "norm", "residual", "follows"), False)
    assert (spec.format, call) == ("fp8-channel", plain | {"operation": "scaled_mm", "fast_accumulation": True})
    assert [tuner.request[key] for key in ("ms", "seconds", "cublaslt", "dependent_launch")] == [
        [1, 4, 16],
        2.5,
        False,
        False,
    ]
    command("tune", "--shape", "64,128", "-f", "fp8-block,fp8-tensor", "--activations", "fp8", "--dtype", "fp16")
    assert [call for _, call in tuner.request["problems"]] == [
        plain | {"dtype": "float16", "activations": _core.ACTIVATIONS["fp8"]}
    ] * 2


@pytest.mark.usefixtures("tuner")
def test_tune_merges_into_its_file_and_spares_a_damaged_one(command: Command) -> None:
    path = write_table(Path("my routes.json"), entry({(1, 8): "k_split=4"}))
    assert "my routes.json'\n" in command("tune", *SHAPE, "-m", 8, "-o", path).out
    assert ranges(RoutingTable.load(path)) == [(1, 7, "k_split=4"), (8, 8, "k_split=2")]
    path.write_text("my notes")
    assert "not valid JSON" in command.refusal("tune", *SHAPE, "-o", path)
    assert path.read_text() == "my notes"


def test_ctrl_c_says_what_was_kept(command: Command, tuner: FakeTuner) -> None:
    tuner.ending = 2, KeyboardInterrupt()
    out = command("tune", *SHAPE, "-m", "1,4,16", status=130).out
    assert "after 2 of 3 values of M" in out
    assert "bitmill-routes.json, which has 2 routes" in out


def test_a_failure_says_what_was_kept(command: Command, tuner: FakeTuner) -> None:
    tuner.ending = 1, MemoryError("the GPU is full")
    err = command("tune", *SHAPE, status=1).err
    assert "bitmill-routes.json keeps the routes" in err
    assert err.endswith("error: the GPU is full\n")


@pytest.mark.filterwarnings("error")
def test_tune_reports_warnings_cublaslt_and_lack_of_time(command: Command, tuner: FakeTuner) -> None:
    tuner.changes = lambda done: {"warning": "a wrong result", "cublaslt_us": 7} if done == 1 else {"schedule": None}
    done = command("tune", *SHAPE, "-m", "1,4,16")
    assert f"warning: linear [{N}, {K}] nvfp4: a wrong result" in done.err
    assert all(text in done.out for text in ("at M=4 to 16", "--seconds", "use_cublaslt()"))


@pytest.mark.usefixtures("tuner")
@pytest.mark.parametrize("terminal", [False, True])
def test_names_stay_text(command: Command, terminal: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for variable, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "120"}.items() if terminal else ():
        monkeypatch.setenv(variable, value)
    pose_gpu(monkeypatch, MARKUP)
    done = command("tune", checkpoint(tmp_path, {"[/b]": (64, 128)}, {}), "-o", MARKUP)
    assert all(SHOWN_MARKUP in text and "[/b]" in text and MARKUP not in text for text in (done.out, done.err))
    assert ("━" in done.err) == terminal


@pytest.mark.parametrize(
    ("ranks", "shapes"),
    [
        (2, [(3072, 4096), (4096, 2048), (14336, 4096), (4096, 7168)]),
        (16, [((2 + 2) * 128, 4096), (4096, 256), (1792, 4096), (4096, 896)]),
    ],
)
def test_tp_splits_a_preset(command: Command, tuner: FakeTuner, ranks: int, shapes: list[tuple[int, int]]) -> None:
    command("tune", "llama-3.1-8b", "--tp", ranks)
    assert tuner.shapes() == shapes


def test_tp_splits_a_checkpoint_by_its_layers_names(command: Command, tuner: FakeTuner, tmp_path: Path) -> None:
    layers = {
        "q_proj": (256, 256),
        "o_proj": (256, 256),
        "k_proj": (64, 256),
        "down_proj": (256, 512),
        "gate": (8, 256),
    }
    heads = {"num_attention_heads": 8, "num_key_value_heads": 2}
    err = command("tune", checkpoint(tmp_path, layers, {"text_config": heads}), "--tp", 4).err
    assert sorted(tuner.shapes()) == [(8, 256), (32, 256), (64, 256), (256, 64), (256, 128)]
    assert "how engines split gate," in err
    assert "config.json" in command.refusal("tune", checkpoint(tmp_path, layers, {}), "--tp", 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tp", 3], "does not divide the model's 32 attention heads"),
        (["llama-3.2-3b", "--tp", 3], "does not divide the model's 8 key/value heads"),
        (["--tp", 2, *SHAPE], "each rank's shape"),
        (["-m", "16-1"], "rising ranges"),
        (["-m", "0-8"], "-m is '0-8'"),
        (["--seconds", 0], "seconds is 0"),
        (["--device", "h100"], "needs a GPU of this machine"),
        (["--device", "cpu"], "needs a GPU of this machine"),
        (["--dtype", "float32"], "--dtype is 'float32'"),
        (["--fast-accumulation"], "needs FP8 activations"),
        (["--activations", "fp8", "--operation", "scaled_mm"], "leave one out"),
    ],
)
def test_tune_names_bad_options(command: Command, tuner: FakeTuner, arguments: list[Any], message: str) -> None:
    assert message in command.refusal("tune", *arguments)
    assert not tuner.request


@pytest.mark.parametrize("arguments", [["tune"], ["explain", "--measure"], ["explain", "--cublaslt"]])
def test_no_gpu_is_said_before_the_model_is_opened(
    command: Command, arguments: list[str], monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    def no_driver() -> int:
        raise RuntimeError("there is no driver")

    monkeypatch.setattr(_core, "device_count", no_driver)
    assert "needs a GPU, and there is none: there is no driver" in command.refusal(*arguments, "no such model")
    assert not list(tmp_path.iterdir())


def test_explain_shows_each_problem(command: Command) -> None:
    out = command("explain", "llama-3.2-1b", "-m", "1,16", "--device", "a100").out
    assert out.startswith("qkv: M=1 N=3072 K=2048 int4-g128")
    assert all(out.count(part) == 8 for part in ("chosen by", "reason", "waves", "bound by", "runners-up"))


def test_explain_shows_the_fused_calls_of_a_model_or_those_asked_for(command: Command) -> None:
    def calls(*arguments: object) -> list[tuple[Any, ...]]:
        plans = json.loads(command(*arguments, "--json").out)["plans"]
        assert all([step["kernel"].split("/")[0] for step in plan["steps"]] == ["fused-stream"] for plan in plans)
        return [(plan["norm"], plan["gate"], plan["residual"], plan["out_dtype"]) for plan in plans]

    last = False, None, True, None
    assert calls("explain", "--device", "h100") == [(True, None, False, None), last, (True, "silu", False, None), last]
    assert calls(*EXPLAIN, "--norm", "--gate", "gelu", "--out-dtype", "float32") == [(True, "gelu", False, "float32")]


def test_explain_follows_the_policy_and_the_table(command: Command) -> None:
    def chosen_by(*arguments: object) -> str:
        (record,) = json.loads(command(*EXPLAIN, "--json", *arguments).out)["plans"]
        return record["chosen_by"]

    path = write_table(Path("routes.json"), entry({(1, 8): "k_split=4"}), entry({(1, 8): "tile=0"}, format="int5"))
    assert chosen_by() == "cost model"
    assert chosen_by("--policy", "published") == "published rule"
    assert chosen_by("--schedule", "k_split=2") == "caller"
    assert chosen_by("--table", path) == "user table"
    assert chosen_by("--no-tables") == "cost model"
    assert command(*EXPLAIN, "--table", path).err.startswith("warning: this build skips 1 of")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--table", "absent.json"], "absent.json"),
        (["--table", "absent.json", "--no-tables"], "pass one of them"),
        (["--policy", "fastest"], "fastest"),
        (["--measure"], "needs a GPU of this machine"),
        (["--measure", "--schedule", "tile=0"], "leave --schedule out"),
        (["--limit", 3], "--limit is for --measure"),
        (["--activations", "int8"], "--activations cannot take nvfp4"),
    ],
)
def test_explain_names_bad_options(command: Command, arguments: list[Any], message: str) -> None:
    assert message in command.refusal(*EXPLAIN, *arguments)


def test_routes_show_gives_each_reason_once(command: Command) -> None:
    mine, other = (
        entry({(1, 8): "k_split=4", (9, 9): "warp=3"}),
        entry({(1, 1): "tile=0", (2, 2): "tile=1"}, gpu="[/b]"),
    )
    path = write_table(Path(MARKUP), mine, other)
    out = command("routes", "show", path).out
    assert f"matmul nvfp4 N={N} K={K} on {H100} with 132 SMs" in out
    assert "1-8      8.00  25.0%  k_split=4" in out
    assert out.endswith(f"{SHOWN_MARKUP} has 4 routes, of which this build skips 1\n")
    out = command("routes", "show", path, "--device", "h100").out
    assert (out.count("skipped: "), out.count("it is for [/b]")) == (2, 1)
    assert "the shipped table has " in command("routes", "show").out


def test_routes_merge_keeps_the_outputs_routes_and_prefers_later_files(command: Command) -> None:
    for name, most in (("a", 16), ("b", 8), ("c", 4)):
        write_table(Path(name), entry({(1, most): f"k_split={most // 4}"}))
    expected = [(1, 4, "k_split=1"), (5, 8, "k_split=2"), (9, 16, "k_split=4")]
    command("routes", "merge", "new", "a", "b", "c")
    command("routes", "merge", "a", "b", "c")
    assert "absent" in command.refusal("routes", "merge", "a", "b", "absent")
    assert ranges(RoutingTable.load("new")) == ranges(RoutingTable.load("a")) == expected


def test_info_shows_the_routing(command: Command) -> None:
    bitmill.set_table(write_table(Path("routes.json"), entry({(1, 8): "k_split=4"})))
    bitmill.set_overrides("m=1:tile=0")
    out = command("info").out
    assert all(text in out for text in ("policy measured, 1 route in the user's table", "override m=1:tile=0"))
    facts = json.loads(command("info", "--json").out)
    assert (facts["routing"]["table_routes"], facts["routing_error"]) == (1, None)
    assert sum(facts["shipped_routes"].values()) == len(RoutingTable.shipped())


def test_a_build_that_would_run_from_ptx_says_so(command: Command, monkeypatch: pytest.MonkeyPatch) -> None:
    pose_gpu(monkeypatch, warning="it runs from PTX")
    monkeypatch.setattr(self_test.Checker, "cases", lambda _: [])
    assert all("\nwarning  it runs from PTX\n" in command(name).out for name in ("info", "check"))


def test_the_first_weight_on_such_a_gpu_warns(device: str, monkeypatch: pytest.MonkeyPatch) -> None:
    pose_gpu(monkeypatch, warning="it runs from PTX")
    warn_once_about.cache_clear()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for _ in range(2):
            bitmill.quantize(np.ones((8, 32), np.float32), "nvfp4", device=device)
    assert [str(each.message) for each in caught] == ["it runs from PTX"] * (device != "cpu")


def test_info_survives_an_invalid_variable() -> None:
    arguments, environment = [sys.executable, "-m", "bitmill", "info"], os.environ | {"BITMILL_LOG": "loud"}
    done = subprocess.run(arguments, capture_output=True, text=True, env=environment, check=True)
    assert "unusable: the environment variable BITMILL_LOG is invalid" in done.stdout


def test_tune_then_explain_on_a_gpu(gpu: str, command: Command) -> None:
    assert "BITMILL_TABLE=" in command("tune", *SHAPE, "-m", "1,16", "--seconds", 2, "--device", gpu).out
    out = command("explain", *SHAPE, "--table", "bitmill-routes.json", "--measure", "--limit", 8, "--device", gpu).out
    assert all(text in out for text in ("chosen by  user table", "measured   8 of", "regret"))
