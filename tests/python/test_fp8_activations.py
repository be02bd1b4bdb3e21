"""matmul with FP8 activations."""

from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import bitmill
from bitmill import Weight, _core, explain, matmul, to_device, workspace_bytes
from bitmill.timing import Arm, measure
from support import Framework, assert_same_bits, normal

E4M3 = "float8_e4m3fn"
N, K = 40, 300
Values = NDArray[Any]
Random = np.random.Generator


def exact_weight(rng: Random, format: str, device: str) -> tuple[Weight, Values]:
    """Small whole codes and a power of two, whose sums no tensor core rounds."""
    codes = rng.integers(-2, 3, (N, K)).astype(np.float32)
    return Weight.from_codes(format, codes.astype(E4M3), 0.5, device=device), codes * 0.5


def nearly_exact(rng: Random, m: int, group: int, scale: float | None = None) -> tuple[Values, Values]:
    """A float16 x, and the values that it has once quantized with a scale per `group` columns."""
    codes = rng.integers(-2, 3, (m, K)).astype(np.float32)
    x = codes * (1 + 2.0**-5)
    if scale is not None:
        return (x * scale).astype("float16"), codes * scale
    x[:, ::group] = codes[:, ::group] = 448
    scales = (2.0 ** rng.integers(-2, 1, (m, -(-K // group)))).repeat(group, 1)[:, :K]
    return (x * scales).astype("float16"), codes * scales


def assert_exact(y: Any, expected: Values) -> None:
    np.testing.assert_array_equal(bitmill.to_numpy(y), expected.astype("float16"), strict=True)


def test_every_framework(framework: Framework, rng: Random) -> None:
    w, values = exact_weight(rng, "fp8-channel", framework.device)
    x, rounded = nearly_exact(rng, 6, K)
    bias = np.arange(N, dtype="float16")
    y = matmul(framework.array(x.reshape(2, 3, K)), w, framework.array(bias), activations="fp8")
    assert isinstance(y, framework.result_type)
    assert_exact(y, (rounded @ values.T + bias).reshape(2, 3, N))


@pytest.mark.parametrize("m", [0, 1, 150])
@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(("activations", "group"), [("fp8-token", K), ("fp8-g128", 128)])
def test_computed_scales(device: str, rng: Random, activations: Any, group: int, fast: bool, m: int) -> None:
    w, values = exact_weight(rng, "fp8-tensor", device)
    x, rounded = nearly_exact(rng, m, group)
    assert_exact(matmul(to_device(x, device), w, activations=activations, fast_accumulation=fast), rounded @ values.T)


@pytest.mark.parametrize(
    ("format", "same", "other"), [("fp8-channel", "fp8-token", "fp8-g128"), ("fp8-block", "fp8-g128", "fp8-token")]
)
def test_the_default_follows_the_weight(device: str, rng: Random, format: str, same: Any, other: Any) -> None:
    w, _ = exact_weight(rng, format, device)
    x = to_device(normal(rng, (3, K)), device)
    y = bitmill.to_numpy(matmul(x, w, activations="fp8"))
    assert_same_bits(y, matmul(x, w, activations=same))
    assert (y != bitmill.to_numpy(matmul(x, w, activations=other))).any()


@pytest.mark.parametrize("scale", [0.25, 2, np.float32(0.25), (), (1,), (1, 1)], ids=repr)
def test_a_static_scale_is_a_number_or_an_array_of_that_shape(framework: Framework, rng: Random, scale: Any) -> None:
    w, values = exact_weight(rng, "fp8-channel", framework.device)
    number = 0.25 if isinstance(scale, tuple) else float(scale)
    given = framework.array(np.full(scale, number, np.float32)) if isinstance(scale, tuple) else scale
    x, rounded = nearly_exact(rng, 5, K, number)
    x[0, 0], rounded[0, 0] = 1000 * number, 448 * number  # only this scale saturates there
    assert_exact(matmul(framework.array(x), w, activations="fp8", activation_scale=given), rounded @ values.T)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (
            {"activations": "int4"},
            ValueError,
            "is 'int4'; pass 'fp8', 'fp8-token', 'fp8-g128', 'int8', 'int8-token' or None",
        ),
        ({"activations": ""}, ValueError, "activations is ''"),
        ({"activations": True}, TypeError, "activations is True"),
        ({"activations": None, "activation_scale": 0.5}, ValueError, "activation_scale is set.*set activations"),
        ({"activations": None, "fast_accumulation": True}, ValueError, "fast_accumulation is set.*set activations"),
        ({"activations": "fp8-token", "activation_scale": 0.5}, ValueError, "activation_scale.*leave one out"),
        ({"activation_scale": "0.5"}, TypeError, "activation_scale is of type str"),
        ({"activation_scale": np.ones(1, "float16")}, TypeError, "activation_scale has type float16; pass float32"),
        (
            {"activation_scale": np.ones(3, "float32")},
            ValueError,
            r"activation_scale has shape \[1, 3\]; it must be .* one value",
        ),
        *(
            ({"activation_scale": number}, ValueError, "activation_scale is .*; pass a positive number")
            for number in (0, -1.0, np.nan, np.inf, 1e-40, 1e39, 1 << 2000, True)
        ),
    ],
)
def test_bad_options_are_named(device: str, rng: Random, options: Any, error: type[Exception], message: str) -> None:
    w, _ = exact_weight(rng, "fp8-channel", device)
    placed = {name: to_device(it, device) if isinstance(it, np.ndarray) else it for name, it in options.items()}
    with pytest.raises(error, match=message):
        matmul(to_device(normal(rng, (3, K)), device), w, **{"activations": "fp8", **placed})


def test_other_weights_are_refused(device: str, rng: Random) -> None:
    w = bitmill.quantize(normal(rng, (N, K)), "int8-g128", device=device)
    with pytest.raises(ValueError, match="the weight is int8-g128; use an FP8 or 4-bit weight"):
        matmul(to_device(normal(rng, (3, K)), device), w, activations="fp8")
    with pytest.raises(ValueError, match="the weight is int8-g128; use an FP8 or 4-bit weight"):
        workspace_bytes(w, 3, activations="fp8")


def test_the_cpu_needs_no_workspace(rng: Random) -> None:
    assert workspace_bytes(exact_weight(rng, "fp8-block", "cpu")[0], 100, activations="fp8") == 0


def test_a_callers_workspace_is_used_and_checked(gpu: str, rng: Random) -> None:
    w, values = exact_weight(rng, "fp8-block", gpu)
    x, rounded = nearly_exact(rng, 5, 128)
    workspace = to_device(np.full(workspace_bytes(w, 9, activations="fp8"), 0xFF, np.uint8), gpu)
    assert_exact(matmul(to_device(x, gpu), w, activations="fp8", workspace=workspace), rounded @ values.T)
    assert (bitmill.to_numpy(workspace) != 0xFF).any()
    with pytest.raises(ValueError, match=r"is 16, .* size the workspace with"):
        matmul(to_device(x, gpu), w, activations="fp8", workspace=to_device(np.zeros(16, np.uint8), gpu))


def test_operands_on_the_cpu_are_named(gpu: str, rng: Random) -> None:
    w, _ = exact_weight(rng, "fp8-channel", gpu)
    x = normal(rng, (3, K))
    with pytest.raises(ValueError, match="x is on cpu"):
        matmul(x, w, out=np.empty((3, N), x.dtype), activations="fp8", activation_scale=0.5)
    with pytest.raises(ValueError, match="activation_scale is on cpu"):
        matmul(to_device(x, gpu), w, activations="fp8", activation_scale=np.ones(1, np.float32))


@pytest.mark.parametrize("made", ["workspace", "scale", "nothing"])
def test_a_call_waits_before_it_frees(gpu: str, rng: Random, made: str, monkeypatch: pytest.MonkeyPatch) -> None:
    w, values = exact_weight(rng, "fp8-channel", gpu)
    x, rounded = nearly_exact(rng, 5, K, 0.5)
    x_there, out = to_device(x, gpu), to_device(np.zeros((5, N), x.dtype), gpu)
    size = workspace_bytes(w, 5, activations="fp8")
    workspace = None if made == "workspace" else to_device(np.zeros(size, np.uint8), gpu)
    scale = 0.5 if made == "scale" else to_device(np.float32([0.5]), gpu)
    waits, wait = [], _core.synchronize
    monkeypatch.setattr(_core, "synchronize", lambda *place: waits.append(wait(*place)))
    matmul(x_there, w, out=out, activations="fp8", activation_scale=scale, workspace=workspace, stream=0)
    assert len(waits) == (made != "nothing")
    assert_exact(out, rounded @ values.T)


def test_plans_name_the_route_and_count_the_workspace() -> None:
    few, many = (explain(m, 4096, 4096, "fp8-channel", "h100", activations="fp8") for m in (1, 2048))
    assert ("fp8" in few.schedule, many.schedule["fp8"]) == (False, 1)
    assert "for 16-bit tensor cores" in str(few)
    assert "for 8-bit tensor cores" in str(many)
    assert "bfloat16 activations as fp8 on h100" in str(many)
    assert many.workspace_bytes >= 2048 * 4096
    options: dict[str, Any] = {"activations": "fp8", "fast_accumulation": True, "schedule": "fp8=1,tokens=256"}
    assert "fast" in explain(2048, 4096, 4096, "fp8-channel", "h100", **options).kernel


def test_plans_assume_the_workspace_that_matmul_makes() -> None:
    problem = (1, 4096, 4096, "fp8-channel", "a100")
    plan = explain(*problem, activations="fp8", schedule="k_blocks=2")
    with pytest.raises(ValueError, match="workspace"):
        explain(*problem, activations="fp8", schedule=plan, workspace_bytes=plan.workspace_bytes - 1)


def test_arms(device: str, rng: Random) -> None:
    w = bitmill.quantize(normal(rng, (512, 1024)), "fp8-channel", device=device)
    arms = [Arm(m=2, activations="fp8"), Arm(activations="fp8-token", fast_accumulation=True)]
    *good, unpacked = measure(w, [*arms, Arm("scaled_mm", activations="fp8")], rounds=1)
    assert [(timing.error, timing.median_us > 0) for timing in good] == [(None, True)] * 2
    assert "activations" in (unpacked.error or "")
    with pytest.raises(ValueError, match="activations is 'int4'"):
        measure(w, [Arm(activations="int4")])  # type: ignore[arg-type]
