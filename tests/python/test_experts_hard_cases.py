"""Cases that break other libraries, on a toy whose expert e returns exactly e + 1."""

import math

import numpy as np
import pytest

import bitmill
from experts_support import Mixture, constant, float64, on, toy
from support import assert_same_bits


@pytest.fixture(params=[1, 300])
def repeats(request):
    return request.param


@pytest.fixture
def run(device, repeats):
    """Gives each token's result, which is the same in every column and repeat. Memory starts as 0xFF."""

    def run(experts, ids, weights=0.5, x=1.0, ids_dtype=np.int32, **options):
        experts = experts.experts(device) if isinstance(experts, Mixture) else experts
        ids = np.array(ids, ids_dtype)
        weights, x = np.broadcast_to(np.float32(weights), ids.shape), np.full((len(ids), 128), x, np.float16)
        x, ids, weights = (np.tile(each, (repeats, 1)) for each in (x, ids, weights))
        size = bitmill.moe_workspace_bytes(experts, *ids.shape)
        out, workspace = on(device, np.full(x.shape, -1, np.int32).view(np.float32), np.full(size, 0xFF, np.uint8))
        x, ids, weights = on(device, x, ids, weights)
        bitmill.moe(x, experts, ids, weights, out=out, workspace=workspace, **options)
        y = float64(out).reshape(repeats, -1, 128)
        assert (y == y[:1, :, :1]).all()
        return y[0, :, 0].tolist()

    return run


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_padding_and_stale_ids(dtype, run):
    assert run(toy(), [[0, -1], [-1, -1], [1, 4], [1, 2**31 - 1]], ids_dtype=dtype) == [0.5, 0, 1, 1]


def test_an_id_that_only_its_low_bits_would_make_valid(run):
    assert run(toy(), [[1, 2**32]], ids_dtype=np.int64) == [1]


def test_expert_parallelism(run, device):
    whole = toy()
    rank, (expert_map,) = Mixture(whole.gate[2:], whole.up[2:], whole.down[2:]), on(device, np.int32([-1, -1, 0, 1]))
    assert run(rank, [[0, 3], [0, 1], [2, -1]], expert_map=expert_map) == [2, 0, 1.5]
    assert run(rank, [[0, 1]], expert_map=expert_map) == [0]


def test_no_tokens(device):
    x, ids, weights = on(device, np.ones((0, 128), np.float16), np.ones((0, 2), np.int32), np.ones((0, 2), "f"))
    assert bitmill.moe(x, toy().experts(device), ids, weights).shape == (0, 128)


def test_a_crowded_expert_and_one_that_a_token_names_twice(run):
    assert run(toy(), [[3]], 1) == [4]
    assert run(toy(), [[2, 2]], [0.25, 0.75]) == [3]


@pytest.mark.parametrize("repeats", [1])
@pytest.mark.parametrize(("count", "top_k"), [(512, 10), (5, 1)])
def test_every_expert_is_reached(count, top_k, run):
    ids = np.arange(-(-count // top_k) * top_k).reshape(-1, top_k) % count
    assert run(toy(count), ids, 1) == (ids + 1).sum(1).tolist()


def test_the_routers_weight_on_the_input(run):
    assert np.float16(run(toy(), [[3]], weights_on_input=True)) == 1  # silu(16) is 16 to all but its last FP32 place
    assert run(toy(), [[3]]) == [2]


def test_nan_in_padding_tokens(device, rng):
    experts = toy().experts(device)
    x, ids = rng.uniform(0, 1, (64, 128)).astype(np.float16), rng.integers(0, 4, (64, 2), np.int32)
    weights = rng.uniform(0, 1, ids.shape).astype(np.float32)
    ids[8:36], ids[36:] = 0, -1
    clean = bitmill.to_numpy(bitmill.moe(*on(device, x), experts, *on(device, ids, weights)))
    x[8:] = weights[8:] = np.nan
    y = bitmill.to_numpy(bitmill.moe(*on(device, x), experts, *on(device, ids, weights)))
    assert_same_bits(y[:8], clean[:8])
    assert not y[36:].any()


@pytest.mark.parametrize(
    ("settings", "x", "inner"),
    [
        ({"limit": 10}, 1, 10 / (1 + math.exp(-10))),
        ({"activation": "gpt_oss", "limit": 7}, 1, 14 / (1 + math.exp(-1.702 * 7))),
        ({"activation": "relu2", "gate": None}, 2, 4),
        ({"activation": "gelu_tanh", "gate": -1 / 128}, 1, -(1 - math.tanh(math.sqrt(2 / math.pi) * 1.044715)) / 2),
    ],
)
def test_other_activations(settings, x, inner, run):
    """Expert 0 returns a 32nd of the activation, which a GPU may round to x's type."""
    (y,) = run(toy(**settings), [[0]], 1, x)
    assert np.float16(32 * y) == np.float16(inner)


def test_a_bias_counts_once_over_four_ranks(run, device):
    experts = toy(down_bias=np.full((4, 128), 8, np.float16)).experts(device)
    assert run(experts, [[0, 1]], [0.25, 0.75]) == [9.75]
    assert sum(run(experts.cut(first, first + 32), [[0, 1]], [0.25, 0.75])[0] for first in range(0, 128, 32)) == 9.75


def test_a_shared_expert_and_a_routed_scale(run):
    assert run(toy(shared=1), [[0, 1], [3, -1]], routed_scale=1.5) == [6.25, 4]


@pytest.mark.parametrize("format", ["nvfp4", "fp8-tensor"])
def test_scales_that_differ_between_parts(format, run):
    def weight(value):
        if format == "fp8-tensor":
            return bitmill.Weight.from_codes(format, np.ones((128, 128), "float8_e4m3fn"), np.float32(value))
        codes, scales = np.full((128, 128), 2, np.uint8), np.ones((128, 8), "float8_e4m3fn")  # each stands for 1
        return bitmill.Weight.from_codes(format, codes, scales, global_scale=value, packed=False)

    sides = [1 / 4, 1 / 2], [1 / 128, 1 / 32], [1 / 4096, 3 / 4096]
    assert run(Mixture(*([weight(each) for each in side] for side in sides)), [[0], [1]], 1) == [1, 24]


@pytest.mark.parametrize(("inner", "ranks", "expected"), [(768, 4, [256, 512, 832, 1088]), (704, 1, [2304])])
def test_a_cut_inside_a_group(inner, ranks, expected, run, device):
    scales = np.tile(np.arange(1, 7, dtype=np.float16), (128, 1))
    down = bitmill.Weight.from_codes("int4-g128", np.ones((128, inner), np.int8), scales)
    whole, size = bitmill.Experts(None, [constant(1 / 128, inner, 128)], [down], "relu2"), inner // ranks
    cuts = (whole.cut(first, first + size, device=device) for first in range(0, inner, size))
    assert [run(each, [[0]], 1)[0] for each in cuts] == expected


def test_moving_experts(run, device):
    experts = toy().experts(device)
    spare = experts.cut(0, 128)
    for target, source in [(0, 3), (3, 0)]:
        for ours, theirs in zip(experts.weights(target), spare.weights(source), strict=True):
            ours.refill(theirs)
    assert run(experts, [[0], [1], [3]], 1) == [4, 2, 1]
