"""`attention` hands each of its arguments on, against float64. The C++ suite has the hard cases."""

import ml_dtypes
import numpy as np
import pytest

import bitmill
from bitmill import Cache, Rope, to_device, to_numpy
from support import need_device, normal

QUERIES, HEADS, SIZE, PAGE = 4, 2, 64, 16
LENGTHS = np.array([37, 0, 16], np.int32)


def reference(q, keys, values, scale=SIZE**-0.5, soft_cap=None, sinks=None):
    """For one sequence. q is [queries, size], and the others [tokens, heads, size]."""
    keys, values = (np.repeat(each.astype(float), QUERIES // HEADS, 1) for each in (keys, values))
    scores = np.einsum("hd,thd->ht", q.astype(float), keys) * scale
    weights = np.exp(soft_cap * np.tanh(scores / soft_cap) if soft_cap else scores)
    total = weights.sum(1) + (0 if sinks is None else np.exp(sinks.astype(float)))
    return (np.einsum("ht,thd->hd", weights, values) / total[:, None]).flatten()


@pytest.fixture
def put(device):
    need_device(device)
    return lambda array: to_device(array, device=device)


@pytest.fixture
def arrays(rng):
    cache = (normal(rng, (len(LENGTHS), 3 * PAGE, HEADS, SIZE)) for _ in range(2))
    return normal(rng, (len(LENGTHS), (QUERIES + 2 * HEADS) * SIZE)), *cache


def parts(row):
    return np.split(row.reshape(-1, SIZE), [QUERIES, QUERIES + HEADS])


def assert_close(y, expected):
    np.testing.assert_allclose(y, expected, atol=0.01)


@pytest.mark.parametrize("options", [{}, {"scale": 0.2, "soft_cap": 1.5}, {"window": 5}, {"starts": 9}, {"sinks": 2.0}])
def test_each_option(put, arrays, options):
    qkv, keys, values = arrays
    lists = {"starts": np.full(3, options.get("starts", 0)), "sinks": np.arange(QUERIES, dtype=np.float32)}
    given = {name: put(lists[name]) if name in lists else value for name, value in options.items()}
    cache = Cache(put(keys.copy()), put(values.copy()))
    y = to_numpy(bitmill.attention(put(qkv), cache, put(LENGTHS), **given))
    assert not y[1].any()
    for row in (0, 2):
        end = LENGTHS[row]
        q, keys[row, end - 1], values[row, end - 1] = parts(qkv[row])
        first = max(options.get("starts", 0), end - options.get("window", end))
        rest = {name: lists.get(name, value) for name, value in options.items() if name not in ("starts", "window")}
        assert_close(y[row], reference(q, keys[row, first:end], values[row, first:end], **rest))
    assert np.array_equal(to_numpy(cache.keys), keys)
    assert np.array_equal(to_numpy(cache.values), values)


@pytest.mark.parametrize("interleaved", [False, True])
def test_norms_and_partial_rope(put, arrays, rng, interleaved):
    qkv, keys, values = arrays
    gammas, angles, pairs = normal(rng, (2, SIZE)) / 4 + 1, normal(rng, (50, 8), "float32"), np.arange(8)
    rope = Rope(put(np.cos(angles)), put(np.sin(angles)), put(np.array([41, 0, 3])), interleaved)
    norm = put(gammas[0]), put(gammas[1]), 0.5
    y = bitmill.attention(put(qkv), Cache(put(keys.copy()), put(values.copy())), put(LENGTHS), rope=rope, norm=norm)

    def prepared(heads, gamma):
        x = heads.astype(float) * gamma / np.sqrt((heads.astype(float) ** 2).mean(1, keepdims=True) + 0.5)
        first, second = (2 * pairs, 2 * pairs + 1) if interleaved else (pairs, pairs + 8)
        turned = (x[:, first] + 1j * x[:, second]) * np.exp(1j * angles[41])
        x[:, first], x[:, second] = turned.real, turned.imag
        return x

    q, key, values[0, 36] = parts(qkv[0])
    keys[0, 36] = prepared(key, gammas[1])
    assert_close(to_numpy(y)[0], reference(prepared(q, gammas[0]), keys[0, :37], values[0, :37]))


def test_a_paged_fp8_cache_with_a_padding_slot(put, arrays):
    qkv, *cached = arrays
    codes = [each.reshape(-1, PAGE, HEADS, SIZE).astype(ml_dtypes.float8_e4m3fn) for each in cached]
    table, scales = np.array([[7, 2, 5], [0, 0, 0], [1, 0, 0]], np.int32), np.array([[0.5], [2]], np.float32)
    cache = Cache(*(put(each.copy()) for each in (*codes, table, *scales)))
    out = put(np.full((3, QUERIES * SIZE), np.nan, np.float16))
    assert bitmill.attention(put(qkv), cache, put(LENGTHS), slots=put(np.array([0, 0, -1])), out=out) is out
    q, *new = parts(qkv[0])
    for each, head, scale in zip(codes, new, scales, strict=True):
        each[5, 4] = head / scale
    keys, values = (
        each[table[0]].reshape(-1, HEADS, SIZE)[:37].astype(float) * scale
        for each, scale in zip(codes, scales, strict=True)
    )
    assert_close(to_numpy(out)[0], reference(q, keys, values))
    assert not to_numpy(out)[1:].any()
    assert np.array_equal(to_numpy(cache.keys), codes[0])


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda call: {"cache": (call["cache"].keys, call["cache"].values)}, TypeError, "cache is of type tuple"),
        (lambda call: {"cache": Cache(call["cache"].keys[0], call["cache"].values)}, ValueError, "keys has shape"),
        (lambda call: {"qkv": call["qkv"][:, 1:]}, ValueError, "qkv"),
        (lambda _: {"lengths": LENGTHS[:2]}, ValueError, "lengths"),
        (lambda _: {"lengths": LENGTHS.astype(np.float32)}, TypeError, "lengths"),
        (lambda _: {"window": 0}, ValueError, "window"),
        (lambda _: {"splits": 3}, ValueError, "splits is 3"),
        (lambda _: {"norm": (None, 1e-6)}, TypeError, "norm"),
    ],
)
def test_a_bad_argument_is_named_and_the_cache_is_kept(arrays, edit, error, message):
    qkv, keys, values = arrays
    call = {"qkv": qkv, "cache": Cache(keys.copy(), values), "lengths": LENGTHS}
    with pytest.raises(error, match=message):
        bitmill.attention(**call | edit(call))
    assert np.array_equal(call["cache"].keys, keys)
