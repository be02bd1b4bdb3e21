import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import bitmill
from bitmill import _self_test
from bitmill._samples import VARIANTS
from bitmill.accuracy import Reference, error_bound
from bitmill.check import check
from support import normal

UNPLANNED_KERNELS = 4  # those that add partial sums, and the quantizers
PORTABLE_KERNELS, SCALED_TILE_KERNELS = 7, 18  # the rest are stream kernels, and as many tile kernels


def kernels_on(device):
    has_tiles = bitmill.explain(4096, 4096, 4096, "nvfp4", device).schedule["tile"]
    stream = (bitmill.build_info().gpu_kernels - UNPLANNED_KERNELS - PORTABLE_KERNELS - SCALED_TILE_KERNELS) // 2
    return stream + PORTABLE_KERNELS + has_tiles * (stream + SCALED_TILE_KERNELS)


def run_check(*arguments):
    app = typer.Typer()
    app.command()(check)
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_verdict_names_the_version_and_the_device():
    result = run_check()
    assert result.exit_code == 0, result.output
    assert "PASS" in result.output
    assert bitmill.__version__ in result.output
    assert (f"on {kernels_on('cuda:0')} kernels" if bitmill.devices() else "no GPU was checked") in result.output


@pytest.mark.parametrize("name", ["h100", "l40s"])
def test_forced_schedules_reach_every_kernel(name, monkeypatch):
    if bitmill.build_info().gpu_kernels == 0:
        pytest.skip("a build without CUDA lists no kernels")
    # The planner poses as the GPU, and the CPU does the products.
    monkeypatch.setattr(_self_test, "explain", lambda *problem, **more: bitmill.explain(*problem[:4], name, **more))
    monkeypatch.setattr(_self_test, "matmul", lambda x, w, bias=None, out=None, **_: bitmill.matmul(x, w, bias, out))
    monkeypatch.setattr(_self_test, "scaled_mm", lambda *args, out, **_: bitmill.scaled_mm(*args, out=out))
    checker = _self_test.Checker("cpu", seed=0)
    checker.has_schedules = True
    for _, case in checker.cases():
        case()
    assert len(checker.kernels) == kernels_on(name)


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

    monkeypatch.setattr(_self_test, "matmul", faulty_matmul)
    monkeypatch.setattr(_self_test, "VARIANTS", VARIANTS[:1])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert "FAIL" in result.output
    assert f"failed   {VARIANTS[0]}" in result.output


def test_a_wrong_element_of_scaled_mm_fails_the_check(monkeypatch):
    def faulty_scaled_mm(*arguments, **options):
        y = bitmill.scaled_mm(*arguments, **options)
        np.asarray(y).view(np.uint16)[-1, -1] ^= 1
        return y

    monkeypatch.setattr(_self_test, "scaled_mm", faulty_scaled_mm)
    monkeypatch.setattr(_self_test, "VARIANTS", [])
    result = run_check("--device", "cpu")
    assert result.exit_code == 1
    assert "failed   scaled_mm, block scales" in result.output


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
