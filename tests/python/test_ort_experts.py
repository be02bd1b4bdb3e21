"""QMoE through the ONNX Runtime plug-in."""

import ml_dtypes
import numpy as np
import pytest

from ort_support import assert_close, one_node, profiled, stock
from test_onnx import E2M1
from test_ort import packed, route, usual_dtype  # noqa: F401

PARTS = ("weights", "scales", "bias")
ROLES = (
    "x",
    "logits",
    *(f"fc{number}_{part}" for number in (1, 2, 3) for part in PARTS),
    *(f"fc{number}_zeros" for number in (1, 2, 3)),
    "router_weights",
    "fc1_global",
    "fc2_global",
)
EXPERTS, HIDDEN, INNER, TOP_K = 5, 128, 256, 2
GPT_OSS = {"activation_alpha": 1.702, "activation_beta": 1.0, "swiglu_limit": 1.5}


def integers(bits, block, has_zeros=False):
    def make(rng, n, k, dtype):
        groups = k // (block or k)
        codes = rng.integers(0, 1 << bits, (EXPERTS, n, k))
        scales = (rng.uniform(0.1, 0.3, (EXPERTS, n, groups)) / 2**bits).astype(dtype)
        zeros = rng.integers(-1, 2, scales.shape) * has_zeros + (1 << bits - 1)
        values = (codes - zeros.repeat(k // groups, 2)) * scales.astype("float64").repeat(k // groups, 2)
        scales, zeros = (each if block else each[..., 0] for each in (scales, zeros))
        return {
            "weights": packed(codes, bits),
            "scales": scales,
            "zeros": packed(zeros, bits) if has_zeros else None,
        }, values

    return make, {"expert_weight_bits": bits, "block_size": block, "weights_prepacked": 0}


def fp8(block):
    def make(rng, n, k, _dtype):
        codes = (rng.normal(size=(EXPERTS, n, k)) * 50).astype(ml_dtypes.float8_e4m3fn)
        scales = rng.uniform(1e-3, 2e-3, (EXPERTS, n // (block or n), k // (block or k))).astype("float32")
        values = codes.astype("float64") * scales.repeat(block or n, 1).repeat(block or k, 2)
        return {"weights": codes} | ({"scales": scales} if block else {"global": scales.reshape(-1)}), values

    return make, {"quant_type": "fp8", "expert_weight_bits": 8, "block_size": block}


def fp4(kind, by_rows=False):
    def make(rng, n, k, _dtype):
        group, scale_type, factor = (
            (32, ml_dtypes.float8_e8m0fnu, 1) if kind == "fp4" else (16, ml_dtypes.float8_e4m3fn, 0.01)
        )
        codes = rng.integers(0, 16, (EXPERTS, n, k))
        scales = (rng.uniform(0.01, 0.04, (EXPERTS, n, k // group)) / factor).astype(scale_type)
        weights = packed(codes, 4).reshape(EXPERTS, k, -1) if by_rows else packed(codes.transpose(0, 2, 1), 4)
        values = E2M1[codes] * scales.astype("float64").repeat(group, 2) * factor
        return {"weights": weights, "scales": scales, "global": np.full(EXPERTS, factor, "float32")}, values

    return make, {"quant_type": kind, "weights_prepacked": int(by_rows)}


def activate(attributes, first, third):
    kind = attributes["activation_type"]
    if kind in ("swiglu", "geglu") and third is None:
        first, third = np.split(first, 2) if attributes.get("swiglu_fusion") == 2 else (first[::2], first[1::2])
    if kind in ("gelu", "geglu"):
        return (
            first
            / 2
            * (1 + np.tanh(np.sqrt(2 / np.pi) * (first + 0.044715 * first**3)))
            * (1 if third is None else third)
        )
    limit = attributes.get("swiglu_limit", np.inf)
    gate = np.minimum(first, limit)
    up = 1 if third is None else np.clip(third, -limit, limit) + attributes.get("activation_beta", 0)
    return gate / (1 + np.exp(-attributes.get("activation_alpha", 1) * gate)) * up


def mixture(rng, dtype, weights, m=7, has_fc3=False, **attributes):
    """A model, its inputs, and its result."""
    make, parts = weights
    attributes = {
        "activation_type": "swiglu",
        "swiglu_fusion": 1,
        "k": TOP_K,
        "normalize_routing_weights": 1,
    } | attributes
    is_fused = attributes["activation_type"] in ("swiglu", "geglu") and not has_fc3
    shapes = {1: (INNER * (1 + is_fused), HIDDEN), 2: (HIDDEN, INNER)} | ({3: (INNER, HIDDEN)} if has_fc3 else {})
    layers = {}
    for number, (n, k) in shapes.items():
        tensors, values = make(rng, n, k, dtype)
        tensors["bias"] = rng.normal(size=(EXPERTS, n)).astype(dtype)
        parts = parts | {f"fc{number}_{name}": each for name, each in tensors.items()}
        layers[number] = values, tensors["bias"]
    feeds = {
        "x": rng.normal(size=(1, m, HIDDEN)).astype(dtype),
        "logits": rng.permutation(m * EXPERTS).reshape(m, -1).astype(dtype) / (8 * m),
    }

    def apply(number, expert, x):
        return layers[number][0][expert] @ x + layers[number][1][expert] if number in layers else None

    y = np.zeros((1, m, HIDDEN))
    for x, logits, out in zip(feeds["x"][0].astype("float64"), feeds["logits"].astype("float64"), y[0], strict=True):
        best = np.argsort(-logits)[:TOP_K]
        total = np.exp(logits[best] if attributes["normalize_routing_weights"] else logits).sum()
        for e in best:
            out += np.exp(logits[e]) / total * apply(2, e, activate(attributes, apply(1, e, x), apply(3, e, x)))
    return one_node("QMoE", ROLES, parts | attributes, feeds), feeds, y


def check(route, folder, model, feeds, expected):  # noqa: F811
    y, ours = profiled(model, feeds, route, folder)
    assert ours == 1
    assert_close(y, expected, 1e-5 if route != "cuda" else 4e-3)
    return y


@pytest.mark.parametrize(
    ("bits", "block", "has_zeros"),
    [(4, 32, False), (4, 64, True), (4, None, False), (4, None, True), (8, 32, True), (8, None, False), (2, 32, False)],
)
@pytest.mark.parametrize("attributes", [{}, GPT_OSS])
def test_integer_experts_match_onnxruntime(rng, tmp_path, bits, block, has_zeros, attributes):
    model, feeds, expected = mixture(rng, "float32", integers(bits, block, has_zeros), **attributes)
    assert_close(stock(model, feeds), expected, 2e-2)
    check("provider", tmp_path, model, feeds, expected)


@pytest.mark.parametrize(
    "weights",
    [
        integers(4, 32, True),
        integers(8, None),
        fp8(128),
        fp8(None),
        fp4("fp4"),
        fp4("nvfp4"),
        fp4("nvfp4", by_rows=True),
    ],
)
@pytest.mark.parametrize("m", [1, 40])
def test_every_kind_of_weight(rng, route, tmp_path, weights, m):  # noqa: F811
    check(route, tmp_path, *mixture(rng, usual_dtype(route), weights, m, **GPT_OSS))


@pytest.mark.parametrize(
    "attributes",
    [
        {"swiglu_fusion": 0},
        {"swiglu_fusion": 2},
        {"swiglu_fusion": 0, "has_fc3": True},
        {"activation_type": "silu", "swiglu_fusion": 0, "has_fc3": True},
        {"activation_type": "silu", "swiglu_fusion": 0},
        {"activation_type": "gelu", "swiglu_fusion": 0},
        {"activation_type": "geglu", "swiglu_fusion": 2},
    ],
)
def test_every_activation(rng, route, tmp_path, attributes):  # noqa: F811
    check(route, tmp_path, *mixture(rng, usual_dtype(route), integers(4, 32), **attributes))


def test_accuracy_level_4_rounds_x(rng, tmp_path):
    model, feeds, expected = mixture(rng, "float32", integers(4, 32), accuracy_level=4)
    y, _ = profiled(model, feeds, "provider", tmp_path)
    assert 1e-4 < np.abs(y - expected).max() / np.abs(expected).max() < 2e-2


def test_another_swiglu_stays_with_onnxruntime(rng, tmp_path):
    model, feeds, expected = mixture(rng, "float32", integers(4, 32), activation_alpha=1.3)
    y, ours = profiled(model, feeds, "provider", tmp_path)
    assert ours == 0
    assert_close(y, expected, 1e-4)


def test_routing_weights_that_are_not_normalized(rng, route, tmp_path):  # noqa: F811
    check(route, tmp_path, *mixture(rng, usual_dtype(route), fp8(128), normalize_routing_weights=0))


def test_integer_experts_keep_the_cpu_kernels_routing_weights(rng, tmp_path):
    model, feeds, _ = mixture(rng, "float32", integers(4, 32), normalize_routing_weights=0)
    assert_close(profiled(model, feeds, "provider", tmp_path)[0], stock(model, feeds), 1e-6)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_equal_logits_choose_as_onnxruntime_does(rng, tmp_path, dtype):
    model, feeds, _ = mixture(rng, dtype, integers(4, 32))
    feeds["logits"] = rng.integers(0, 2, feeds["logits"].shape).astype(dtype)
    y, ours = profiled(model, feeds, "provider", tmp_path)
    assert ours == 1
    assert_close(y, stock(model, feeds), 2e-2)


def test_prepacked_integers_stay_with_onnxruntime(rng, tmp_path):
    model, feeds, _ = mixture(rng, "float32", integers(4, 32), weights_prepacked=1)
    assert profiled(model, feeds, "provider", tmp_path)[1] == 0
