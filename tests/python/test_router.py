"""A router's choices against float64. The logits are exact in FP32, so only the scores are rounded."""

import copy

import numpy as np
import pytest

import bitmill
from bitmill import Router, moe
from experts_support import FP32, HIDDEN, float64, on, random_call, random_mixture
from support import assert_same_bits, dequantized

IDS = 12


def relative_error(logits):
    """Of a score: its exponential's argument and result, a sum of all of them, and a quotient, in FP32.

    A GPU's functions, and its norm, are off by up to two last places, which are four roundings.
    """
    return FP32 * (2 * (8 * 2 * np.abs(logits).max() + 4) + logits.shape[-1] + 4)


def best(values, count, error):
    """Of equals, the lower index comes first."""
    order = np.argsort(-values, -1, kind="stable")[:, : count + 1]
    gaps = -np.diff(np.take_along_axis(values, order, -1).clip(-9))
    assert ((gaps == 0) | (gaps > 4 * error)).all(), "rounding could change this sample's order"
    return order[:, :count]


def reference(logits, top_k, scoring="softmax", renormalize=False, choice_bias=None, groups=0, top_groups=0):
    """The ids, their weights, and the relative error that those may have."""
    error, powers = relative_error(logits), np.exp(logits)
    scores = powers / (powers.sum(-1, keepdims=True) if scoring == "softmax" else 1 + powers)
    keys = scores if choice_bias is None else scores + choice_bias
    if groups:
        grouped = keys.reshape(len(keys), groups, -1)
        merits = np.sort(grouped)[..., -1 if choice_bias is None else -2 :].sum(-1)
        kept = (best(merits, top_groups, error)[..., None] == np.arange(groups)).any(1)
        keys = np.where(kept[..., None], grouped, -np.inf).reshape(keys.shape)
    ids = best(keys, top_k, error)
    weights = np.take_along_axis(scores, ids, -1)
    if renormalize:
        return ids, weights / weights.sum(-1, keepdims=True), 2 * error + (top_k + 4) * FP32
    return ids, weights, error


def exact(rng, shape, dtype="float16"):
    return (rng.integers(-7, 8, shape) / 32).astype(dtype)


def signs(rng, tokens):
    return rng.choice([-1, 1], (tokens, HIDDEN)).astype(np.float16)


def routed(x, experts, router, **options):
    """y, and the ids and weights that the router chose."""
    shape = (*x.shape[:-1], router.top_k)
    ids, weights = on(experts.device, np.full(shape, -1, np.int32), np.full(shape, np.nan, np.float32))
    y = moe(x, experts, router=router, out_ids=ids, out_weights=weights, **options)
    assert_same_bits(moe(x, experts, router=router, **options), y)
    return y, bitmill.to_numpy(ids), bitmill.to_numpy(weights)


def assert_choices(ids, weights, logits, **rule):
    expected_ids, expected, error = reference(logits, ids.shape[-1], **rule)
    np.testing.assert_array_equal(ids, expected_ids)
    assert (np.abs(weights - expected) <= error * expected).all()


CHOICE_BIAS = np.random.default_rng(1).uniform(-0.25, 0.25, IDS).astype(np.float32)


@pytest.mark.parametrize("tokens", [1, 5, 40])
@pytest.mark.parametrize(
    "rule",
    [
        {},
        {"renormalize": True},
        {"scoring": "sigmoid"},
        {"groups": 4, "top_groups": 2},
        {"scoring": "sigmoid", "renormalize": True, "choice_bias": CHOICE_BIAS, "groups": 3, "top_groups": 2},
    ],
    ids=lambda rule: "+".join(rule),
)
def test_each_rule(rule, tokens, device, rng):
    mixture = random_mixture(rng, count=IDS + 1, shared=1)
    weight, bias, (x,) = exact(rng, (IDS, HIDDEN)), exact(rng, IDS), on(device, signs(rng, tokens))
    router = Router(weight, 3, bias=bias, routed_scale=2.5, device=device, **rule)
    y, ids, weights = routed(x, mixture.experts(device), router)
    assert_choices(ids, weights, float64(x) @ float64(weight).T + bias, **rule)
    mixture.check(y, x, ids, weights, routed_scale=2.5)


@pytest.mark.parametrize("tokens", [1, 40])
@pytest.mark.parametrize("format", ["bf16", "int4-g32"])
def test_the_whole_block(format, tokens, device, rng):
    mixture, codes = random_mixture(rng, count=IDS), rng.integers(-7, 8, (IDS, HIDDEN), np.int8)
    weight = (codes / 32).astype("bfloat16") if format == "bf16" else bitmill.Weight.from_codes(format, codes, 1 / 32)
    router, experts = Router(weight, 2, renormalize=True).to(device), mixture.experts(device)
    assert router.weight.format == format
    x, gamma = on(device, (4 * signs(rng, tokens)).astype("bfloat16"), rng.choice([0.5, 1], HIDDEN).astype("bfloat16"))
    options = {"norm": (gamma, 48.0), "residual": x}  # the root is 8
    size = bitmill.moe_workspace_bytes(experts, tokens, router=router, norm=True)
    y, ids, weights = routed(x, experts, router, workspace=on(device, np.full(size, 0xFF, np.uint8))[0], **options)
    assert_choices(ids, weights, float64(x) / 8 * float64(gamma) @ dequantized(router.weight).T, renormalize=True)
    mixture.check(y, x, ids, weights, **options)


def test_of_equals_the_lower_id(device, rng):
    router = Router(np.zeros((5, HIDDEN), np.float16), 2, bias=np.float16([0, 1, 1, 1, 1]), device=device)
    _, ids, _ = routed(*on(device, signs(rng, 1)), random_mixture(rng).experts(device), router)
    assert ids.tolist() == [[1, 2]]


def test_each_kind_of_array(framework, rng):
    mixture, weight, x = random_mixture(rng, count=IDS), exact(rng, (IDS, HIDDEN)), signs(rng, 6)
    router = Router(framework.array(weight), 2, choice_bias=framework.array(CHOICE_BIAS))
    y = moe(framework.array(x), mixture.experts(framework.device), router=copy.deepcopy(router))
    assert isinstance(y, framework.result_type)
    ids, weights, _ = reference(float64(x) @ float64(weight).T, 2, choice_bias=CHOICE_BIAS)
    mixture.check(y, x, ids, weights)  # the weights' own error is far below that of float16's inner values


def test_bad_routers_and_calls(rng):
    experts, weight = random_mixture(rng).experts(), exact(rng, (5, HIDDEN))
    x, ids, weights = random_call(rng)
    for error, message, changes in [
        (TypeError, "weight has type float32, which no format holds exactly", {"weight": weight.astype("f")}),
        (ValueError, r"weight has shape \(64,\)", {"weight": weight[0]}),
        (ValueError, "63", {"weight": weight[:, 1:]}),
        (TypeError, "top_k is 2.0; pass an integer", {"top_k": 2.0}),
        (ValueError, "top_k is 6", {"top_k": 6}),
        (ValueError, "scoring is 'relu'; pass one of 'softmax', 'sigmoid'", {"scoring": "relu"}),
        (TypeError, "renormalize is 1; pass True or False", {"renormalize": 1}),
        (ValueError, r"bias has shape \(4,\); pass shape \(5,\)", {"bias": x[0, :4]}),
        (TypeError, "the router's bias has type float32; pass float16", {"bias": np.ones(5, "f")}),
        (ValueError, "groups is 2", {"groups": 2, "top_groups": 1}),
        (ValueError, "routed_scale is 0", {"routed_scale": 0}),
    ]:
        with pytest.raises(error, match=message):
            moe(x, experts, router=Router(**{"weight": weight, "top_k": 2} | changes))
    for error, message, changes in [
        (TypeError, "router is of type ndarray; pass a bitmill.Router", {"router": weight}),
        (TypeError, "router and ids are both given", {"ids": ids, "weights": weights}),
        (TypeError, "pass the scale to Router", {"routed_scale": 2.0}),
        (TypeError, "out_ids has type int64; pass int32", {"out_ids": ids.astype(np.int64)}),
        (ValueError, r"out_weights has shape \(3, 1\); pass shape \(3, 2\)", {"out_weights": weights[:, :1]}),
    ]:
        with pytest.raises(error, match=message):
            moe(x, experts, **{"router": Router(weight, 2)} | changes)
    with pytest.raises(TypeError, match="top_k is None and router is None; pass one of them"):
        bitmill.moe_workspace_bytes(experts, 4)
