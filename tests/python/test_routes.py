"""cuBLASLt as a route, and plans of a body and a remainder."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pytest

import bitmill
from bitmill import explain, matmul, to_device, use_cublaslt, workspace_bytes
from bitmill.accuracy import Reference, runs_tile_kernel
from support import normal, random_weight

Random = np.random.Generator


@pytest.fixture
def cublaslt(gpu: str) -> Iterator[None]:
    try:
        use_cublaslt(device=gpu)
    except RuntimeError as error:
        pytest.skip(str(error))
    yield
    use_cublaslt(False, device=gpu)


@pytest.mark.parametrize(
    ("operation", "kernel", "words"),
    [("matmul", "dequantize+cublaslt", "16-bit copy"), ("scaled_mm", "cublaslt", "as they are")],
)
def test_a_cublaslt_plan_prints_no_grid(operation: Any, kernel: str, words: str) -> None:
    plan = explain(
        512, 64, 256, "fp8-tensor", "h100", schedule="cublaslt=1", operation=operation, workspace_bytes=1 << 20
    )
    assert (plan.schedule, plan.kernel) == ({"cublaslt": 1}, kernel)
    assert words in str(plan)
    assert "  launch     cublaslt, tokens 0 to 511\n  workspace" in str(plan)


def test_a_plan_of_two_launches_says_so_and_can_be_forced() -> None:
    problem = (4099, 4096, 4096, "int4-g128", "h100")
    plan = explain(*problem, schedule={"body": 4096})
    assert "the first 4096 tokens, and a second launch the other 3" in str(plan)
    assert explain(*problem, schedule=plan).schedule == plan.schedule


@pytest.mark.parametrize(
    ("name", "m", "schedule", "expected"),
    [
        ("h100", 1, None, False),
        ("h100", 4096, None, True),
        ("a100", 4096, None, False),
        ("a100", 4096, "cublaslt=1", True),
        ("h100", 4096, "tile=0,body=16", True),
        ("h100", 17, "tile=0,body=16", False),
        ("h100", 129, "tile=1,body=128", True),
    ],
)
def test_either_launch_may_round_weights(
    name: str, m: int, schedule: str | None, expected: bool, monkeypatch: pytest.MonkeyPatch
) -> None:
    bitmill.use_tables(False)
    w = bitmill.Weight.from_codes("int4-g128", np.ones((1024, 1024), np.int8), 1.0)
    monkeypatch.setattr(bitmill.Weight, "device", name)  # the planner needs only a GPU's name
    assert runs_tile_kernel(w, m, "bfloat16", schedule) is expected


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"device": "cpu"}, ValueError, "device is 'cpu', and cuBLASLt runs on GPUs"),
        ({"device": "h100"}, ValueError, "device is 'h100'"),
        ({"use": "cuda:0"}, TypeError, "use is 'cuda:0'; .*device="),
        ({"device": "cuda:63"}, RuntimeError, "cuda:63|use the CPU"),
    ],
)
def test_the_switch_names_bad_arguments(options: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        use_cublaslt(**options)


def test_the_switch_decides_what_the_planner_weighs(gpu: str, cublaslt: None) -> None:
    def is_weighed() -> bool:
        # Before SM89 it has no FP8, and beside tile kernels the copy is never weighed.
        problem: dict[str, Any] = {"m": 4096, "n": 4096, "k": 4096, "format": "fp8-tensor", "device": gpu}
        plans = explain(**problem, operation="scaled_mm"), explain(**problem, workspace_bytes=1 << 30)
        return any("cublaslt" in plan.schedule for best in plans for plan in (best, *best.runners_up))

    assert is_weighed()
    use_cublaslt(False, device=gpu)
    assert not is_weighed()


def test_a_forced_copy_fits_its_workspace(gpu: str, cublaslt: None, rng: Random) -> None:
    w, values = random_weight(rng, 64, 256, gpu)
    x = normal(rng, (2, 256), "bfloat16")
    workspace = to_device(np.empty(workspace_bytes(w, 2, schedule={"cublaslt": 1}), np.uint8), gpu)
    y = matmul(to_device(x, gpu), w, schedule={"cublaslt": 1}, workspace=workspace)
    assert Reference(x.astype(np.float64), values, x.dtype).admits(bitmill.to_numpy(y), tile=True).all()


def test_fp8_activations_make_room_for_a_forced_copy(gpu: str, cublaslt: None) -> None:
    w = bitmill.Weight.from_codes("fp8-tensor", np.ones((64, 256), "float8_e4m3fn"), 0.5, device=gpu)
    x = to_device(np.full((2, 256), 1 + 2.0**-5, "bfloat16"), gpu)
    y = matmul(x, w, activations="fp8", activation_scale=1, schedule="cublaslt=1")
    assert (bitmill.to_numpy(y) == 128).all()
