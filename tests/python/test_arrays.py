import gc
import weakref

import numpy as np
import pytest

from bitmill import Array, matmul, to_device, to_numpy
from support import BareDLPack, assert_product, assert_same_bits, normal, random_weight


@pytest.mark.parametrize("dtype", ["bfloat16", "float32", "uint8", "float8_e4m3fn"])
@pytest.mark.parametrize("shape", [(), (0, 3), (4, 5, 6)])
def test_a_round_trip_keeps_every_bit(device, dtype, shape, rng):
    array = np.asarray(rng.uniform(0, 100, shape)).astype(dtype).T
    moved = to_device(array, device)
    assert (moved.shape, moved.dtype, moved.device) == (array.shape, array.dtype, device)
    assert_same_bits(to_numpy(moved), array)
    assert_same_bits(to_numpy(BareDLPack(moved)), array)


def test_to_numpy_follows_any_strides(rng):
    array = normal(rng, (4, 5, 6))[::-1, 1::2, ::-3].transpose(1, 2, 0)
    assert_same_bits(to_numpy(BareDLPack(array)), array)


def test_numpy_shares_an_array_and_keeps_it_alive(rng):
    source = normal(rng, (3, 4))
    array = to_device(source, "cpu")
    shared = [np.asarray(array), np.from_dlpack(array)]
    copies = [np.array(array), np.from_dlpack(array, copy=True)]
    del array
    gc.collect()
    assert np.shares_memory(*shared)
    assert not any(np.shares_memory(copy, shared[0]) for copy in copies)
    for view in shared + copies:
        assert_same_bits(view, source)


def test_asarray_takes_bfloat16_and_empty_arrays(rng):
    for source in (normal(rng, (3, 4), "bfloat16"), normal(rng, (0, 4))):
        assert_same_bits(np.asarray(to_device(source, "cpu")), source)


def test_asarray_refuses_gpu_memory(gpu):
    with pytest.raises(TypeError, match="to_numpy"):
        np.asarray(to_device(np.zeros(3), gpu))


def test_only_arrays_of_numbers_move():
    for bad in ([1, 2], np.zeros(3, object), np.zeros(3, "U2")):
        with pytest.raises(TypeError, match="pass a"):
            to_device(bad, "cpu")


def test_any_kind_of_array_moves(framework, rng):
    source = normal(rng, (3, 4))
    assert_same_bits(to_device(framework.array(source), "cpu"), source)


def test_an_array_shows_only_its_documented_names():
    public = {name for name in dir(to_device(np.zeros(3), "cpu")) if not name.startswith("_")}
    assert public == {"shape", "ndim", "dtype", "nbytes", "device"}
    with pytest.raises(TypeError, match="to_device"):
        Array((2,), "float16", "cpu")


class OldDLPack(BareDLPack):
    def __dlpack__(self, stream=None):
        return self._inner.__dlpack__(stream=stream)


class WithNamespace(BareDLPack):
    def __array_namespace__(self):
        return np


@pytest.mark.parametrize(("wrapper", "result_type"), [(OldDLPack, Array), (WithNamespace, np.ndarray)])
def test_foreign_arrays_are_read_and_released(wrapper, result_type, rng):
    w, values = random_weight(rng, 5, 40, "cpu")
    x = normal(rng, (2, 40))
    y = matmul(wrapper(x), w)
    assert type(y) is result_type
    assert_product(y, x, values)
    alive = weakref.ref(x)
    del x
    assert alive() is None


def test_other_accelerators_are_refused():
    class OnMetal(BareDLPack):
        def __dlpack_device__(self):
            return 8, 0

    with pytest.raises(ValueError, match="DLPack device of type 8"):
        to_numpy(OnMetal(np.zeros(3)))


@pytest.mark.parametrize("explicit", [False, True])
def test_cupy_streams_order_the_product(gpu, explicit, rng):
    cupy = pytest.importorskip("cupy")
    w, values = random_weight(rng, 64, 256, gpu)
    source = cupy.asarray(normal(rng, (3, 256)))
    x, busy = cupy.zeros_like(source), cupy.ones(1 << 27, np.float32)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for _ in range(100):
            busy += 1
        x[...] = source
        y = None if explicit else matmul(x, w)
    if explicit:
        y = matmul(x, w, stream=stream)
    stream.synchronize()
    assert_product(y, source, values)
