"""`bitmill.tune`: around a made-up tuner, and on a GPU."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bitmill
from bitmill import Problem, RoutingTable, TuneProgress, tune
from routing_support import FakeTuner, K, N, entry, ranges, write_table
from support import assert_product, normal, random_weight

PROBLEM = Problem(N, K, "nvfp4")
BLOCK = [Problem(N, K, "nvfp4", norm=True, gate="silu"), Problem(K, N // 2, "nvfp4", residual=True)]


@pytest.fixture
def tuner(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> FakeTuner:
    return FakeTuner(monkeypatch, tmp_path)


@pytest.mark.parametrize(
    ("m", "expected"),
    [
        ((4, 64), (4, 64, [])),
        (range(1, 17), (1, 16, [])),
        (np.int32(7), (0, 0, [7])),
        ([1, 64], (0, 0, [1, 64])),
        (range(8, 25, 8), (0, 0, [8, 16, 24])),
    ],
)
def test_m_is_a_range_or_exact(tuner: FakeTuner, m: Any, expected: tuple[Any, ...]) -> None:
    tune([PROBLEM], m)
    assert (tuner.request["min_m"], tuner.request["max_m"], tuner.request["ms"]) == expected


def test_duplicates_are_tuned_once_and_progress_keeps_the_callers_indices(tuner: FakeTuner) -> None:
    steps: list[TuneProgress] = []
    table = tune([PROBLEM, Problem(N, K, "NVFP4", dtype="bf16"), Problem(64, K, "nvfp4")], 2, progress=steps.append)
    assert tuner.shapes() == [(N, K), (64, K)]
    assert [step.problem for step in steps] == [0, 2]
    assert (len(table), bitmill.get_routing().table_routes) == (2, 0)


def test_a_list_is_a_block_which_runs_if_it_has_something_new(tuner: FakeTuner) -> None:
    steps: list[TuneProgress] = []
    other = Problem(64, K, "nvfp4", residual=True)
    tune([BLOCK, PROBLEM, BLOCK[::-1], [PROBLEM, other]], 2, progress=steps.append)
    assert tuner.blocks() == [[(N, K, "norm", "gate"), (K, N // 2, "residual")], [(N, K), (64, K, "residual")]]
    assert ([step.problem for step in steps], tuner.request["seconds"]) == ([0, 1, 6], 30)


def test_each_product_of_a_block_gets_a_route(gpu: str) -> None:
    steps: list[TuneProgress] = []
    table = tune([BLOCK, [PROBLEM, Problem(64, K, "nvfp4")]], 1, device=gpu, seconds=6, progress=steps.append)
    assert sorted((step.problem, step.total, step.warning) for step in steps) == [(0, 3, ""), (1, 3, ""), (3, 3, "")]
    assert len(table) == 3


def test_the_table_is_older_than_the_run_and_is_returned(tuner: FakeTuner, tmp_path: Path) -> None:
    table = RoutingTable.load(write_table(tmp_path / "given.json", entry({(1, 8): "k_split=4"})))
    path = tmp_path / "routes.json"
    assert tune([PROBLEM], 1, table=table, path=path) is table
    assert ranges(table) == ranges(RoutingTable.load(path)) == [(1, 1, "k_split=2"), (2, 8, "k_split=4")]


def test_an_interrupted_run_keeps_its_routes(tuner: FakeTuner) -> None:
    tuner.ending = 2, KeyboardInterrupt()
    table = RoutingTable()
    with pytest.raises(KeyboardInterrupt):
        tune([PROBLEM], [1, 4, 16], table=table)
    assert [route.min_m for route in table.routes()] == [1, 4]


def test_a_wrong_challenger_and_lack_of_time_are_warnings(tuner: FakeTuner) -> None:
    tuner.changes = lambda done: {"warning": "a wrong result"} if done == 1 else {"schedule": None}
    with pytest.warns(RuntimeWarning) as caught:
        assert len(tune([PROBLEM], [1, 4, 16])) == 1
    wrong, late = (str(warning.message) for warning in caught)
    assert f"n={N}" in wrong
    assert wrong.endswith("a wrong result")
    assert "2 of 3 values of M were not tuned, from M=4" in late


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"problems": PROBLEM}, TypeError, "pass a list"),
        ({"problems": []}, ValueError, "problems is empty"),
        ({"problems": [(64, 64, "nvfp4")]}, TypeError, r"problems\[0\]"),
        ({"problems": [Problem(64, 64, "int5")]}, ValueError, "int5"),
        ({"problems": [Problem(64, 64, "nvfp4", "conv")]}, ValueError, "operation is 'conv'"),
        ({"problems": [Problem(64, 64, "nvfp4", activations="int4")]}, ValueError, "activations is 'int4'"),
        ({"problems": [Problem(64, 64, "nvfp4", gate="relu")]}, ValueError, "gate is 'relu'"),
        ({"m": (1, 2, 4)}, ValueError, "a list for exactly"),
        ({"m": (0, 4)}, ValueError, r"m is \(0, 4\)"),
        ({"m": range(4, 4)}, ValueError, "m is range"),
        ({"m": []}, ValueError, "at least one M"),
        ({"m": 0}, ValueError, "m is 0"),
        ({"m": "1-16"}, TypeError, "m is '1-16'"),
        ({"seconds": 0}, ValueError, "seconds is 0"),
        ({"seconds": float("nan")}, ValueError, "seconds is nan"),
        ({"device": "h100"}, ValueError, "tuning needs a GPU of this machine"),
        ({"device": "cpu"}, ValueError, "tuning needs a GPU of this machine"),
        ({"device": "cuda:63"}, RuntimeError, "cuda:63|use the CPU"),
        ({"table": "routes.json"}, TypeError, "table is of type str"),
        ({"cublaslt": "no"}, TypeError, "cublaslt is 'no'"),
        ({"progress": True}, TypeError, "progress is True"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(
    arguments: dict[str, Any], error: type[Exception], message: str, tmp_path: Path
) -> None:
    with pytest.raises(error, match=message):
        tune(**{"problems": [PROBLEM], "path": tmp_path / "routes.json", **arguments})
    assert not list(tmp_path.iterdir())


def test_tuned_routes_are_taken_and_right(gpu: str, rng: np.random.Generator, tmp_path: Path) -> None:
    w, values = random_weight(rng, 256, 1024, gpu)
    steps: list[TuneProgress] = []
    path = tmp_path / "routes.json"
    problem = Problem(256, 1024, w.format, dtype="float16")
    table = tune([problem], (1, 4), device=gpu, seconds=2, path=path, cublaslt=False, progress=steps.append)
    assert [(step.m, step.done, step.total) for step in steps] == [(1, 1, 3), (2, 2, 3), (4, 3, 3)]
    assert ranges(table) == ranges(RoutingTable.load(path))
    assert not any(route.skipped for route in table.routes(gpu))
    bitmill.set_table(table)
    for step in (step for step in steps if step.schedule):
        assert 0 < step.us <= step.default_us * 1.1
        plan = bitmill.explain(step.m, 256, 1024, w.format, gpu, dtype="float16", workspace_bytes=1 << 30)
        assert plan.chosen_by == "user table"
        x = normal(rng, (step.m, 1024))
        assert_product(bitmill.matmul(bitmill.to_device(x, gpu), w), x, values)


def test_the_users_table_need_not_exist_before_it_is_tuned(gpu: str, tmp_path: Path) -> None:
    path = tmp_path / "routes.json"
    command = ["tune", "--shape", "256,1024", "-m", "1", "--seconds", "0.2", "--device", gpu, "-o", str(path)]
    environment = os.environ | {"BITMILL_TABLE": str(path)}
    subprocess.run([sys.executable, "-m", "bitmill", *command], env=environment, check=True, timeout=120)
    assert len(RoutingTable.load(path)) == 1


def test_an_exception_in_progress_ends_the_run(gpu: str, tmp_path: Path) -> None:
    def refuse(step: TuneProgress) -> None:
        raise LookupError(step.done)

    table, path = RoutingTable(), tmp_path / "routes.json"
    with pytest.raises(LookupError, match="1"):
        tune([PROBLEM], [1, 16], device=gpu, seconds=1, table=table, path=path, cublaslt=False, progress=refuse)
    assert [route.max_m for route in table.routes()] == [1]
    assert ranges(RoutingTable.load(path)) == ranges(table)


def test_ctrl_c_ends_the_run_and_no_step_is_lost(gpu: str) -> None:
    """The signal comes from another thread, which runs only if the tuner has released the GIL."""
    table, steps = RoutingTable(), []
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])

    def note(step: TuneProgress) -> None:
        steps.append(step)
        if step.done == 1:
            timer.start()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    try:
        with pytest.raises(KeyboardInterrupt):
            tune([PROBLEM], (1, 64), device=gpu, seconds=5, table=table, cublaslt=False, progress=note)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert steps[-1].done < steps[-1].total
    assert max(route.max_m for route in table.routes()) == steps[-1].m
