"""`Experts` and `moe` from ids to y, against float64."""

import copy

import ml_dtypes
import numpy as np
import pytest

import bitmill
from bitmill import Experts, moe
from bitmill.cli.samples import Variant
from experts_support import COUNT, HIDDEN, INNER, INT4, Mixture, float64, on, random_call, random_mixture
from support import assert_same_bits, dequantized, normal, random_weight

VARIANTS = [
    INT4,
    Variant("int8-g40-zeros", "float32", True),
    Variant("fp8-tensor", "float32"),
    Variant("fp8-block", "float32"),
    Variant("nvfp4", "float8_e4m3fn"),
    Variant("mxfp4", "float8_e8m0fnu"),
    Variant("fp16"),
]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_each_format(variant, device, rng):
    mixture = random_mixture(rng, variant)
    experts = mixture.experts(device)
    for tokens in [(), (2, 3), (70,)]:
        call = random_call(rng, tokens)
        mixture.check(moe(*on(device, call[0]), experts, *on(device, *call[1:])), *call)


@pytest.mark.parametrize(
    "settings",
    [
        {"activation": "gelu"},
        {"activation": "gelu_tanh", "shared": 2},
        {"activation": "gpt_oss", "limit": 1.5},
        {"activation": "relu2", "has_gate": False},
    ],
    ids=str,
)
def test_each_activation_with_biases_and_fusions(settings, device, rng):
    for dtype in ("bfloat16", "float16", "float32")[: 2 + (device == "cpu")]:
        mixture = random_mixture(rng, bias_dtype=dtype, **settings)
        x, ids, weights = on(device, *random_call(rng, dtype=dtype))
        options = {
            "norm": (*on(device, rng.uniform(-0.5, 0.5, HIDDEN).astype(dtype)), 0.01),
            "residual": x,
            "routed_scale": 2.5,
        }
        mixture.check(moe(x, mixture.experts(device), ids, weights, **options), x, ids, weights, **options)


def test_each_kind_of_array(framework, rng):
    mixture = random_mixture(rng, bias_dtype="float16")
    experts, call = mixture.experts(framework.device), random_call(rng)
    x, ids, weights = map(framework.array, call)
    y = moe(x, experts, ids, weights, out_dtype="float32")
    assert isinstance(y, framework.result_type)
    assert bitmill.to_numpy(y).dtype == np.float32
    mixture.check(y, *call)


def test_experts_of_each_kind_of_weight(framework, rng):
    sides = [
        [bitmill.quantize(framework.array(normal(rng, shape)), "int8-g32") for _ in range(COUNT)]
        for shape in [(INNER, HIDDEN), (INNER, HIDDEN), (HIDDEN, INNER)]
    ]
    bias = framework.array(normal(rng, (COUNT, INNER)))
    experts, call = Experts(*sides, up_bias=bias), random_call(rng)
    assert experts.device == framework.device
    x, ids, weights = map(framework.array, call)
    Mixture(*sides, {"up_bias": bias}).check(moe(x, experts, ids, weights), *call)


def test_the_callers_memory(framework, rng):
    mixture, call = random_mixture(rng), random_call(rng, (20,))
    experts = mixture.experts(framework.device)
    size = bitmill.moe_workspace_bytes(experts, 20, 2)
    assert (size == 0) == (framework.device == "cpu")
    workspace, residual = framework.empty_bytes(size), normal(rng, (20, HIDDEN))
    x, ids, weights, out = map(framework.array, (*call, residual))
    assert moe(x, experts, ids, weights, out=out, residual=out, workspace=workspace) is out
    mixture.check(out, *call, residual=residual)


def test_any_strides(rng):
    experts, call = random_mixture(rng).experts(), random_call(rng, (6,))
    for change in (np.asfortranarray, lambda each: each[::-1].copy()[::-1], lambda each: each.repeat(2, 1)[:, ::2]):
        x, ids, weights = map(change, call)
        assert_same_bits(moe(x, experts, ids, weights), moe(call[0], experts, *call[1:]))


def test_invariant_gives_a_token_the_same_bits_in_any_batch(device, rng):
    experts, call = random_mixture(rng).experts(device), random_call(rng, (70,))

    def first_row(tokens):
        x, ids, weights = on(device, *(each[:tokens] for each in call))
        return bitmill.to_numpy(moe(x, experts, ids, weights, invariant=True))[0]

    for tokens in (9, 70):
        assert_same_bits(first_row(tokens), first_row(1))


@pytest.mark.parametrize("interleaved", [False, True])
def test_joined_weights_from_generators(interleaved, rng):
    mixture = random_mixture(rng, bias_dtype="float16")
    pairs, settings = zip(mixture.gate, mixture.up, strict=True), mixture.settings
    joined = (bitmill.gated(*pair).weight if interleaved else bitmill.concat(pair) for pair in pairs)
    bias = np.stack((settings["gate_bias"], settings["up_bias"]), 1 + interleaved).reshape(COUNT, -1)
    experts = Experts.from_joined(joined, iter(mixture.down), interleaved=interleaved, count=COUNT, gate_up_bias=bias)
    assert_same_bits(experts.up_bytes, mixture.experts().up_bytes)
    assert_same_bits(experts.up_bias, mixture.experts().up_bias)
    assert (len(experts), experts.inner_size, experts.has_gate) == (COUNT, INNER, True)
    assert experts.nbytes == experts.up_bytes.nbytes + experts.down_bytes.nbytes


def shuffled(rng, n, k):
    """Under act-order."""
    weight = random_weight(rng, n, k, "cpu")[0].unpack()
    return bitmill.Weight.from_codes(**vars(weight) | {"columns": rng.permutation(k).astype(np.int32)})


@pytest.mark.parametrize("variant", [*VARIANTS, "act-order"], ids=str)
def test_cuts_are_exact(variant, device, rng):
    mixture = random_mixture(rng, INT4 if variant == "act-order" else variant, bias_dtype="float16", shared=1)
    if variant == "act-order":
        mixture.down = [shuffled(rng, HIDDEN, INNER) for _ in range(COUNT)]
    whole, call, total = mixture.experts(), random_call(rng), 0
    for start, stop in [(0, 48), (48, 61), (61, INNER)]:
        cut = whole.cut(start, stop, device=device)
        for index in range(COUNT):
            (up, down), (its_up, its_down) = whole.weights(index), cut.weights(index)
            np.testing.assert_array_equal(dequantized(its_up), dequantized(up)[2 * start : 2 * stop])
            np.testing.assert_array_equal(dequantized(its_down), dequantized(down)[:, start:stop])
        total += float64(moe(*on(device, call[0]), cut, *on(device, *call[1:]), out_dtype="float32"))
    mixture.check(total.astype(np.float16), *call)


def test_a_refill_is_in_place_and_copies_are_apart(device, rng):
    mixture, other = random_mixture(rng, bias_dtype="float16"), random_mixture(rng)
    experts = mixture.experts(device)
    x, ids, weights = on(device, *random_call(rng, (20,)))
    copies, addresses = [copy.deepcopy(experts), experts.cut(0, INNER)], [w.data_ptr() for w in experts.weights(3)]
    assert experts.to(device) is experts
    before = moe(x, experts, ids, weights)
    experts.refill(3, other.gate[0], other.up[0], other.down[0])
    mixture.gate[3], mixture.up[3], mixture.down[3] = other.gate[0], other.up[0], other.down[0]
    mixture.check(moe(x, experts, ids, weights), x, ids, weights)
    assert [each.data_ptr() for each in experts.weights(3)] == addresses
    for each in copies:
        assert_same_bits(moe(x, each.to("cpu").to(device), ids, weights), before)


def test_a_refused_refill_changes_nothing(rng):
    mixture, other = random_mixture(rng), random_mixture(rng, Variant("int4-g32", "float16"))
    experts = mixture.experts()
    before = experts.up_bytes.copy()
    with pytest.raises(ValueError, match=r"expert 1's down is int4-g32 .* the experts hold int4-g32-zeros"):
        experts.refill(1, mixture.gate[0], mixture.up[0], other.down[0])
    with pytest.raises(IndexError, match="index is 5; pass one from 0 to 4"):
        experts.refill(COUNT, mixture.gate[0], mixture.up[0], mixture.down[0])
    assert_same_bits(experts.up_bytes, before)


def test_bad_experts(rng):
    mixture = random_mixture(rng)
    gate, up, down = mixture.gate, mixture.up, mixture.down
    for error, message, changes in [
        (TypeError, "up is of type Weight; pass a list", {"up": up[0]}),
        (TypeError, r"down\[1\] is of type ndarray", {"down": [down[0], np.ones(3), *down[2:]]}),
        (TypeError, "down is of type list_iterator; pass a list, or a generator and", {"down": iter(down)}),
        (ValueError, "gate has 4 weights and another list has more", {"gate": gate[:4]}),
        (ValueError, "there are 0 experts", {"gate": [], "up": [], "down": []}),
        (ValueError, "count is 4, and there are more", {"count": 4}),
        (ValueError, "count is 6, and there are 5", {"count": 6}),
        (ValueError, r"up has shape \(96, 64\) and down has shape \(96, 64\); give up 64 rows", {"down": up}),
        (ValueError, "activation is 'swish'; pass one of 'silu'", {"activation": "swish"}),
        (ValueError, "limit is 0", {"limit": 0}),
        (ValueError, "limit is -1", {"limit": -1}),
        (ValueError, "limit needs a gate", {"gate": None, "limit": 7}),
        (ValueError, "shared is 6", {"shared": 6}),
        (ValueError, r"down_bias has shape \(64,\); pass shape \(5, 64\)", {"down_bias": np.ones(HIDDEN, "f")}),
        (TypeError, "up_bias has type float64", {"up_bias": np.ones((COUNT, INNER))}),
        (ValueError, "gate_bias is given and gate is None", {"gate": None, "gate_bias": np.ones(1)}),
    ]:
        with pytest.raises(error, match=message):
            Experts(**{"gate": gate, "up": up, "down": down} | changes)
    with pytest.raises(ValueError, match="give gate_up 192 rows"):
        Experts.from_joined(up, down, interleaved=True)
    with pytest.raises(ValueError, match="gate is None, and these experts have gates"):
        mixture.experts().refill(0, None, up[0], down[0])
    with pytest.raises(ValueError, match="start is 8 and stop is 97"):
        mixture.experts().cut(8, 97)


def test_bad_calls(rng):
    experts = random_mixture(rng, bias_dtype="float16").experts()
    x, ids, weights = random_call(rng)
    for error, message, changes in [
        (TypeError, "experts is of type list; pass a bitmill.Experts", {"experts": []}),
        (TypeError, "x has type float64", {"x": x.astype(float)}),
        (ValueError, "x .*63", {"x": x[:, 1:]}),
        (TypeError, "the experts' up_bias has type float16; pass float32", {"x": x.astype("f")}),
        (TypeError, "ids is None; pass ids and weights, or a router", {"ids": None}),
        (TypeError, "ids is of type list", {"ids": [[0, 1]]}),
        (TypeError, "ids has type int16; pass int32 or int64", {"ids": ids.astype(np.int16)}),
        (ValueError, r"ids has shape \(2, 2\); pass shape \(3, 2\)", {"ids": ids[1:]}),
        (ValueError, "give ids x's leading dimensions, and then top_k", {"ids": ids[:, 0], "weights": weights[:, 0]}),
        (ValueError, "from 1 to 128", {"ids": ids[:, :0], "weights": weights[:, :0]}),
        (TypeError, "weights has type float64; pass float16 or float32", {"weights": weights.astype(float)}),
        (ValueError, r"weights has shape \(3, 1\); pass shape \(3, 2\)", {"weights": weights[:, 1:]}),
        (TypeError, "expert_map has type int64, which is too wide; convert it to int32", {"expert_map": np.arange(5)}),
        (ValueError, r"residual has shape \(64,\)", {"residual": x[0]}),
        (TypeError, "norm's gamma has type float32", {"norm": (np.ones(HIDDEN, "f"), 1e-6)}),
        (ValueError, r"out has shape \(2, 64\); pass shape \(3, 64\)", {"out": x[1:].copy()}),
        (ValueError, "routed_scale is 0", {"routed_scale": 0}),
        (TypeError, "router is None; leave them out", {"out_ids": ids}),
        (ValueError, "activations is 'int4'", {"activations": "int4"}),
        (TypeError, "there is no option 'fast_accumulation'", {"fast_accumulation": True}),
    ]:
        with pytest.raises(error, match=message):
            moe(**{"x": x, "experts": experts, "ids": ids, "weights": weights} | changes)


def test_an_operand_on_another_device(gpu, rng):
    experts, call = random_mixture(rng).experts(gpu), random_call(rng)
    for index, name in enumerate(("x", "ids", "weights")):
        x, ids, weights = (each if place == index else on(gpu, each)[0] for place, each in enumerate(call))
        with pytest.raises(ValueError, match=rf"\b{name}\b.*\b(cpu|CPU)\b"):
            moe(x, experts, ids, weights)


@pytest.mark.parametrize("format", ["int4-g128", "fp8-block", "mxfp4"])
def test_explain_lists_the_launches(format):
    few, many = (bitmill.explain_moe(m, 768, 2048, format, bitmill.Mixture(128, 8), "h100") for m in (1, 1024))
    for steps in (few, many):
        assert sum(bool(step.schedule) for step in steps) == 2  # up and down
        assert all(step.blocks > 0 for step in steps)
    assert not any("sort" in step.kernel for step in few)
    assert any("sort" in step.kernel for step in many)
    with pytest.raises(ValueError, match="top_k is 0"):
        bitmill.explain_moe(1, 768, 2048, format, bitmill.Mixture(128, 0), "h100")
    with pytest.raises(TypeError, match="experts is 128; pass a bitmill"):
        bitmill.explain_moe(1, 768, 2048, format, 128)


def test_the_problems_of_experts_have_the_formats_that_run():
    up, down = bitmill.moe_problems(768, 2048, "fp8-block", bitmill.Mixture(128, 8), activations="fp8")
    assert [(each.n, each.k, each.format) for each in (up, down)] == [
        (1536, 2048, "fp8-g128"),
        (2048, 768, "fp8-block"),
    ]
    plan = bitmill.explain(4096, device="h100", schedule="fp8=1", **vars(up))
    assert plan.kernel.startswith("grouped-wgmma/packed-w8a8")
    assert str(plan).startswith("experts-up, 8 of 128, M=4096 N=1536")


def test_experts_are_tuned(gpu):
    block = bitmill.moe_problems(128, 256, "nvfp4", bitmill.Mixture(9, 2, shared=1))
    routes = bitmill.tune([block], [1], device=gpu).routes()
    assert [route.operation for route in routes] == [f"experts-{side}/2-of-8/1-shared" for side in ("down", "up")]


@pytest.mark.parametrize("tokens", [1, 200])
def test_fp8_activations_round_x_and_the_inner_values(tokens, device):
    def weight(values):
        codes = np.asarray(values, ml_dtypes.float8_e4m3fn)
        return bitmill.Weight.from_codes("fp8-channel", codes, np.ones((len(codes), 1), "f"))

    # Beside a 448, the scale is 1. Then x's 17.5 becomes 18, and ReLU squared makes that 324, which becomes 320.
    ups = np.zeros((16, 16))
    ups[0, 1] = ups[1, 2] = 1
    x = np.tile(np.array([448, 17.5, 1] + [0] * 13, "float16"), (tokens, 1))
    up_bias = np.array([[0, 448**0.5 - 1] + [0] * 14], "float16")
    experts = Experts(None, [weight(ups)], [weight(np.eye(16))], "relu2", up_bias=up_bias, device=device)
    call = on(device, x, np.zeros((tokens, 1), np.int32), np.ones((tokens, 1), "f"))
    rounded, plain = (float64(moe(call[0], experts, *call[1:], activations=kind)) for kind in ("fp8", None))
    np.testing.assert_allclose(rounded[:, 0], 320, rtol=2**-9)
    np.testing.assert_allclose(plain[:, 0], 17.5**2, rtol=2**-9)
