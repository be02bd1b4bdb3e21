import functools
from typing import Any

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import bitmill
from bitmill.accuracy import Reference, error_bound
from bitmill.cli import guarded, self_test
from bitmill.cli.check import check
from bitmill.cli.samples import VARIANTS
from support import normal


@functools.cache
def kernels_on(device: str) -> set[str]:
    """Every kernel that the planner lists, over more formats and sizes than the check has."""
    groups = ("channel", "g256", "g64", "g32", "g48")
    formats = [f"{codes}-{group}{zeros}" for codes in ("int4", "int8") for group in groups for zeros in ("", "-zeros")]
    formats += [f"fp8-{group}" for group in groups]
    types = ("float16", "bfloat16", "float32")
    problems: list[dict[str, Any]] = [{"format": "nvfp4"}, {"format": "mxfp4"}]
    problems += [{"format": format, "scale_dtype": scales} for format in formats for scales in types]
    problems += [{"format": format, "zero_dtype": "float16"} for format in formats if format.endswith("-zeros")]
    problems += [
        {"format": format, "fast_accumulation": fast, **operation}
        for format in ("fp8-channel", "fp8-block")
        for fast in (False, True)
        for operation in ({"operation": "scaled_mm"}, {"activations": "fp8"})
    ]
    problems += [{"format": "int8-channel", "operation": "scaled_mm"}]
    problems += [{"format": format, "activations": "int8"} for format in ("int8-channel", "int8-g128", "int4-g128")]
    problems += [
        {"format": format, "activations": "fp8-token", "fast_accumulation": fast}
        for format in ("fp8-block", "int4-g128", "mxfp4", "nvfp4")
        for fast in (False, True)
    ]
    problems += [{"format": "fp16"}, {"format": "bf16"}]
    kernels = set()
    few = {"k_blocks": 1, "k_split": 1, "prefetch": 1}  # every kernel can run these, and they keep the lists short
    for problem in problems:
        for dtype in [None] if problem["format"] in ("fp16", "bf16") else types[:2]:
            for m in (4, 12, 1000):
                best = bitmill.explain(m, 1024, 1024, device=device, dtype=dtype, schedule=few, **problem)
                kernels |= {plan.kernel for plan in (best, *best.runners_up)}
    return kernels


def run_check(*arguments):
    app = typer.Typer()
    app.command()(check)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_verdict_names_the_version_and_the_device():
    result = run_check()
    assert result.exit_code == 0, result.output
    assert "PASS" in result.output
    assert bitmill.__version__ in result.output
    assert (f"on {len(kernels_on('cuda:0'))} kernels" if bitmill.devices() else "no GPU was checked") in result.output


@pytest.mark.parametrize("name", ["h100", "l40s"])
def test_forced_schedules_reach_every_kernel(name, monkeypatch):
    keys = set()

    def on_the_cpu(product, *arguments, schedule=None, workspace=None, **options):
        keys.update(schedule.schedule if schedule else ())
        return product(*arguments, **options)

    # The planner poses as the GPU, and the CPU does the products.
    monkeypatch.setattr(self_test, "explain", lambda *problem, **more: bitmill.explain(*problem[:4], name, **more))
    monkeypatch.setattr(guarded, "matmul", functools.partial(on_the_cpu, bitmill.matmul))
    monkeypatch.setattr(guarded, "scaled_mm", functools.partial(on_the_cpu, bitmill.scaled_mm))
    checker = self_test.Checker("cpu", seed=0)
    checker.has_schedules = True
    for title, case in checker.cases():
        if not title.startswith("batch invariance"):  # those force no schedule
            case()
    assert checker.kernels == kernels_on(name)
    assert keys & {"pair", "fp8", "body"} == ({"pair", "fp8", "body"} if name == "h100" else {"fp8"})
    assert any(kernel.startswith("stream/") and kernel.endswith("x64") for kernel in checker.kernels) == (
        name != "h100"
    )


def add_a_little(y, calls):
    y[-1, -1] += 0.5


def leave_unwritten(y, calls):
    y[0, 0] = np.nan


def flip_a_bit_on_second_runs(y, calls):
    y.view(np.uint16)[0, 0] ^= calls % 2 == 0


@pytest.mark.parametrize("spoil", [add_a_little, leave_unwritten, flip_a_bit_on_second_runs])
def test_one_wrong_element_fails_the_check(spoil, monkeypatch):
    calls = 0

    def faulty_matmul(*arguments, **options):
        nonlocal calls
        calls += 1
        y = bitmill.matmul(*arguments, **options)
        spoil(np.asarray(y), calls)
        return y

    monkeypatch.setattr(guarded, "matmul", faulty_matmul)
    monkeypatch.setattr(self_test, "VARIANTS", VARIANTS[:1])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert "FAIL" in result.output
    assert f"failed   {VARIANTS[0]}" in result.output


def test_a_wrong_element_of_scaled_mm_fails_the_check(monkeypatch):
    def faulty_scaled_mm(*arguments, **options):
        y = bitmill.scaled_mm(*arguments, **options)
        np.asarray(y).view(np.uint16)[-1, -1] ^= 1
        return y

    monkeypatch.setattr(guarded, "scaled_mm", faulty_scaled_mm)
    monkeypatch.setattr(self_test, "VARIANTS", [])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert "failed   scaled_mm, fp8-block" in result.output


def test_activations_that_stay_unquantized_fail_the_check(monkeypatch: pytest.MonkeyPatch) -> None:
    def weight_only(*arguments: Any, activations: Any = None, fast_accumulation: bool = False, **options: Any) -> Any:
        return bitmill.matmul(*arguments, **options)

    monkeypatch.setattr(guarded, "matmul", weight_only)
    monkeypatch.setattr(self_test, "VARIANTS", [])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert "failed   matmul, fp8-block, x as fp8-g128" in result.output


@pytest.mark.parametrize(
    ("option", "case"), [("norm", "fusions"), ("residual", "fusions"), ("invariant", "batch invariance")]
)
def test_an_option_that_does_not_work_fails_the_check(option, case, monkeypatch):
    def faulty_matmul(x, *arguments, **options):
        was_given = options.pop(option, None) is not None
        y = bitmill.matmul(x, *arguments, **options)
        np.asarray(y).view(np.uint16)[-1, -1] ^= was_given and x.shape[0] == 17
        return y

    monkeypatch.setattr(guarded, "matmul", faulty_matmul)
    monkeypatch.setattr(self_test, "VARIANTS", VARIANTS[:1])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert f"failed   {case}, {VARIANTS[0]}" in result.output


def test_a_bad_device_is_a_usage_error():
    assert run_check("--device", "cuda:63").exit_code == 2


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_the_bound_admits_rounding_and_not_a_lost_term(dtype, rng):
    x, w = rng.choice([-1.0, 1.0], (4, 1024)), normal(rng, (64, 1024)).astype(np.float64)
    w[:, 0] = 1
    expected = x @ w.T
    bound = error_bound(x, w, expected, dtype)
    rounded = (x.astype(np.float32) @ w.astype(np.float32).T).astype(dtype).astype(np.float64)
    assert (np.abs(rounded - expected) <= bound).all()
    assert (np.abs(x[:, 1:] @ w[:, 1:].T - expected) > bound).all()


@pytest.mark.parametrize(("dtype", "bits"), [("float16", 11), ("bfloat16", 8)])
def test_tile_kernels_may_round_each_weight_once_and_to_nearest(dtype, bits, rng):
    x, w = np.ones((16, 128)), rng.uniform(1, 2, (64, 128))
    w[:, 64:] *= -1  # so that the sums are small, and narrowing them hides little
    reference = Reference(x, w, dtype)
    steps = w * 2.0 ** (bits - 1)
    exact, nearest, truncated = (
        (x @ (weights * 2.0 ** (1 - bits)).T).astype(dtype) for weights in (steps, np.rint(steps), np.floor(steps))
    )
    assert reference.admits(exact, tile=True).all()
    assert reference.admits(nearest[:5], tile=True).all()
    assert not reference.admits(truncated, tile=True).all()
    if dtype == "bfloat16":  # the bound for FP32 sums is wide enough for float16's rounding
        assert not reference.admits(nearest, tile=False).all()
