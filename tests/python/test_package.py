import importlib.metadata
import sys
import threading

import numpy as np
import pytest

import bitmill
from bitmill.timing import Arm, measure
from support import assert_same_bits, normal, random_weight, run_python


def test_the_package_and_the_library_have_one_version():
    assert bitmill.__version__ == bitmill.build_info().version == importlib.metadata.version("bitmill")


def test_there_is_a_gpu_or_a_reason():
    assert bool(bitmill.devices()) != bool(bitmill.why_no_gpu())
    assert all(gpu.capability >= gpu.code_target >= 80 for gpu in bitmill.devices())


def test_no_framework_is_imported():
    run_python("""
import sys, numpy as np, bitmill
x = np.ones((4, 32), np.float16)
bitmill.matmul(x, bitmill.quantize(x, "nvfp4"))
bitmill.explain(1, 64, 64, "nvfp4")
assert not {"torch", "cupy", "jax", "typer"} & sys.modules.keys()
""")


def test_importing_and_cpu_work_leave_the_driver_unloaded():
    run_python("""
import pathlib, numpy as np, bitmill
x = np.ones((4, 32), np.float16)
bitmill.matmul(x, bitmill.quantize(x, "nvfp4"))
bitmill.explain(1, 64, 64, "nvfp4", "h100")
assert "/dev/nvidia" not in pathlib.Path("/proc/self/maps").read_text()
""")


def test_a_gpu_works_with_no_framework(gpu):
    run_python("""
import numpy as np, bitmill
w = bitmill.Weight.from_codes("int4-g32", np.ones((4, 32), np.int8), 1.0).to("cuda")
assert isinstance(w.dequantize(), bitmill.Array)
y = bitmill.matmul(bitmill.to_device(np.ones(32, np.float16), "cuda"), w)
assert bitmill.to_numpy(y).tolist() == [32] * 4
""")


def test_the_thread_count_changes_no_bit(rng):
    w, _ = random_weight(rng, 512, 1024, "cpu")
    x = normal(rng, (3, 1024), "float32")
    default, expected = bitmill.get_threads(), bitmill.matmul(x, w)
    try:
        for threads in (1, 5):
            bitmill.set_threads(threads)
            assert bitmill.get_threads() == threads
            assert_same_bits(bitmill.matmul(x, w), expected)
        with pytest.raises(ValueError, match="-1"):
            bitmill.set_threads(-1)
    finally:
        bitmill.set_threads(0)
    assert bitmill.get_threads() == default


@pytest.mark.parametrize("job", ["matmul", "quantize", "measure"])
def test_long_calls_release_the_gil(job):
    dense = np.ones((1024, 1024), np.float32)
    w = bitmill.quantize(dense, "int4-g128")
    out = np.empty_like(dense)
    call = {
        "matmul": lambda: bitmill.matmul(dense, w, out=out),
        "quantize": lambda: w.refill(dense),
        "measure": lambda: measure(w, [Arm()], rounds=1),
    }[job]
    seen, finished = threading.Event(), threading.Event()

    def work():
        for _ in range(200):
            if not seen.is_set():
                call()
        finished.set()

    # With no forced switches, this thread runs before the worker has finished only if the call lets it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        overlapped = not finished.is_set()
        seen.set()
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert overlapped


def test_measure_reports_each_arm_alone(device, rng):
    w, _ = random_weight(rng, 1024, 2048, device)
    product, read, broken = measure(w, [Arm(m=2, dtype="float16"), Arm("read"), Arm(schedule={"k_split": 99})], 3)
    for timing in (product, read):
        assert timing.error is None
        assert 0 < timing.low_us <= timing.median_us <= timing.high_us
    assert "k_split" in broken.error
    assert measure(w, []) == []
    with pytest.raises(ValueError, match="'write'"):
        measure(w, [Arm("write")])
