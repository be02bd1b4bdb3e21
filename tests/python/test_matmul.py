from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitmill
from bitmill import matmul, to_device
from bitmill.cli.samples import VARIANTS, draw
from support import BareDLPack, assert_product, assert_same_bits, normal, random_weight

N, K = 37, 100


@pytest.fixture
def cpu_weight(rng):
    return random_weight(rng, N, K, "cpu")


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_the_result_has_the_kind_and_type_of_x(framework, dtype, rng):
    w, values = random_weight(rng, N, K, framework.device)
    x, bias = normal(rng, (5, K), dtype), normal(rng, N, dtype)
    y = matmul(framework.array(x), w, framework.array(bias))
    assert isinstance(y, framework.result_type)
    assert_product(y, x, values, bias)


@pytest.mark.parametrize("leading", [(), (1,), (2, 3), (2, 1, 3, 2), (0,), (2, 0)])
def test_x_may_have_any_leading_dimensions(framework, leading, rng):
    w, values = random_weight(rng, N, K, framework.device)
    x = normal(rng, (*leading, K))
    assert_product(matmul(framework.array(x), w), x, values)


def test_out_is_written_and_returned(framework, rng):
    w, values = random_weight(rng, N, K, framework.device)
    x, out = normal(rng, (2, 3, K)), framework.array(np.zeros((2, 3, N), np.float16))
    if framework.name == "jax":
        with pytest.raises(ValueError, match="out cannot be written"):
            matmul(framework.array(x), w, out=out)
    else:
        assert matmul(framework.array(x), w, out=out) is out
        assert_product(out, x, values)


def test_float32_works_on_the_cpu_only(device, rng):
    w, values = random_weight(rng, N, K, device)
    x = to_device(normal(rng, (3, K), "float32"), device)
    if device == "cpu":
        assert_product(matmul(x, w), x, values)
    else:
        with pytest.raises(TypeError, match="float16 or bfloat16"):
            matmul(x, w)


@given(
    variant=st.sampled_from(VARIANTS),
    dtype=st.sampled_from(["float16", "bfloat16"]),
    m=st.integers(1, 40),
    n=st.integers(1, 300),
    k=st.integers(1, 700),
    seed=st.integers(0, 2**32),
)
def test_any_format_and_shape(device, variant, dtype, m, n, k, seed):
    rng = np.random.default_rng(seed)
    sample = draw(variant, n, k, rng)
    x = to_device(normal(rng, (m, k), dtype), device)
    assert_product(matmul(x, sample.weight(device)), x, sample.values)


@given(
    order=st.permutations(range(3)), steps=st.tuples(*[st.sampled_from([1, 2, -1, -3])] * 3), start=st.integers(0, 1)
)
def test_strides_change_no_bit(framework, order, steps, start):
    if framework.name in ("bitmill", "jax"):
        pytest.skip("always contiguous")
    if framework.name == "torch" or (framework.name == "dlpack" and framework.device != "cpu"):
        steps = tuple(map(abs, steps))
    rng = np.random.default_rng(1)
    whole = normal(rng, (7, 9, 50))
    window = tuple(slice(start, None, step) if step > 0 else slice(None, None, step) for step in steps)
    plain = np.ascontiguousarray(whole[window].transpose(order))
    if framework.name == "torch":
        x = framework.array(whole)[window].permute(order)
    elif framework.name == "dlpack":
        inner = whole if framework.device == "cpu" else pytest.importorskip("cupy").asarray(whole)
        x = BareDLPack(inner[window].transpose(order))
    else:
        x = framework.array(whole)[window].transpose(order)
    w, _ = random_weight(rng, N, plain.shape[-1], framework.device)
    schedule = None if framework.device == "cpu" else {"tile": 0}  # the tile kernels cannot read every x
    assert_same_bits(matmul(x, w, schedule=schedule), matmul(framework.array(plain), w, schedule=schedule))


def misaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


def in_records(array):
    records = np.zeros(array.shape, [("value", array.dtype), ("flag", np.uint8)])
    records["value"] = array
    return records["value"]


def read_only(array):
    return np.broadcast_to(array, array.shape)


def byte_swapped(array):
    return array.astype(array.dtype.newbyteorder())


@pytest.mark.parametrize("odd", [misaligned, in_records, read_only, byte_swapped])
def test_odd_numpy_arrays_are_read_but_not_written(odd, cpu_weight, rng):
    w, values = cpu_weight
    x, bias = normal(rng, (3, K)), normal(rng, N)
    assert_product(matmul(odd(x), w, odd(bias)), x, values, bias)
    with pytest.raises(ValueError, match="out cannot be written in place"):
        matmul(x, w, out=odd(np.zeros((3, N), np.float16)))


def test_broadcast_rows_are_read(cpu_weight, rng):
    w, values = cpu_weight
    x = np.broadcast_to(normal(rng, K), (2, 3, K))
    assert_product(matmul(x, w), x, values)


def test_a_strided_out_keeps_its_gaps(cpu_weight, rng):
    w, values = cpu_weight
    x, whole = normal(rng, (3, K)), np.full((3, 257), 7, np.float16)
    assert_product(matmul(x, w, out=whole[:, 1 : 2 * N : 2]), x, values)
    whole[:, 1 : 2 * N : 2] = 7
    assert (whole == 7).all()


def half(*shape):
    return np.zeros(shape, np.float16)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"x": [1.0] * K}, TypeError, "x is of type list"),
        ({"x": np.zeros((1, K))}, TypeError, "x has type float64"),
        ({"x": np.zeros((1, K), object)}, TypeError, "x has type object"),
        ({"x": half()}, ValueError, r"x has shape \(\)"),
        ({"x": half(2, K + 1)}, ValueError, f"x has {K + 1} columns and the weight has K = {K}"),
        ({"w": half(N, K)}, TypeError, "w is of type ndarray"),
        ({"bias": half(N + 1)}, ValueError, "bias has shape"),
        ({"bias": half(N, 1)}, ValueError, "bias has shape"),
        ({"bias": np.zeros(N, np.float32)}, TypeError, "bias has type float32"),
        ({"out": half(N, 2)}, ValueError, "out has shape"),
        ({"out": np.zeros((2, N), "bfloat16")}, TypeError, "out has type bfloat16"),
        ({"out": half(2, N)[::-1]}, ValueError, "pass a contiguous array"),
        ({"out": BareDLPack(read_only(half(2, N)))}, ValueError, "out cannot be written"),
        ({"workspace": half(8, 8)[:, :4]}, ValueError, "workspace has shape"),
        ({"schedule": 4}, TypeError, "schedule is 4"),
        ({"schedule": {"colour": 1}}, ValueError, "colour"),
        ({"schedule": {"rows": 64}}, ValueError, "CPU"),
        ({"colour": 1}, TypeError, "no option 'colour'"),
        ({"gate": 1}, TypeError, "no option 'gate'"),
        ({"schedule": "rows=64\0"}, ValueError, "pass printable text"),
        ({"stream": "main"}, TypeError, "stream is 'main'"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message, cpu_weight):
    w, _ = cpu_weight
    with pytest.raises(error, match=message):
        matmul(**{"x": half(2, K), "w": w, **arguments})
    assert not matmul(half(2, K), w).any()


def test_out_must_not_overlap_x(rng):
    w, _ = random_weight(rng, K, K, "cpu")
    x = normal(rng, (2, K))
    with pytest.raises(ValueError, match="overlaps"):
        matmul(x, w, out=x)


def test_mixed_devices_are_refused(gpu, cpu_weight):
    w, _ = cpu_weight
    x = to_device(half(2, K), gpu)
    with pytest.raises(ValueError, match="x is on cuda:0 and the weight is on cpu"):
        matmul(x, w)
    for name, array in (("bias", half(N)), ("out", half(2, N)), ("workspace", half(64))):
        with pytest.raises(ValueError, match="is on"):
            matmul(x, w.to(gpu), **{name: array})


def test_a_schedule_may_be_a_plan_a_dict_or_text(gpu, rng):
    w, values = random_weight(rng, 96, 2048, gpu)
    x = to_device(normal(rng, (3, 2048)), gpu)
    size = bitmill.workspace_bytes(w, 3)
    workspace = to_device(np.full(size, 0xFF, np.uint8), gpu)
    knobs = {"k_split": 2, "k_blocks": 2}
    plan = bitmill.explain(3, *w.shape, w.format, gpu, dtype="float16", schedule=knobs, workspace_bytes=size)
    first = matmul(x, w, schedule=plan, workspace=workspace)
    assert_product(first, x, values)
    for schedule in (plan.schedule, knobs, "k_split=2,k_blocks=2"):
        assert_same_bits(matmul(x, w, schedule=schedule, workspace=workspace, dependent_launch=False), first)


def test_threads_share_a_weight(device, rng):
    w, _ = random_weight(rng, 256, 512, device)
    inputs = [to_device(normal(rng, (m, 512)), device) for m in range(1, 33)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda x: matmul(x, w), inputs))
    for x, y in zip(inputs, results, strict=True):
        assert_same_bits(y, matmul(x, w))
