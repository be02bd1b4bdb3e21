"""Experts with known values, and their result in float64 with a bound for each element."""

from dataclasses import dataclass, field

import ml_dtypes
import numpy as np

import bitmill
from bitmill.accuracy import error_bound
from bitmill.cli.fused_sample import activate
from bitmill.cli.samples import Variant, draw

FP32 = 2.0**-24
INT4 = Variant("int4-g32-zeros", "float16")
COUNT, INNER, HIDDEN = 5, 96, 64


def float64(array):
    return bitmill.to_numpy(array).astype(np.float64)


def roundoff(dtype):
    return float(ml_dtypes.finfo(dtype).eps) / 2


def _product(x, x_bound, w, bias, u):
    """For an x that is off by up to `x_bound`. A kernel may round each weight once to x's type."""
    expected = x @ w.T + bias
    most = np.abs(x) + x_bound
    return expected, error_bound(most, w, expected, "float32") + (x_bound + u * most) @ np.abs(w).T


def _activated(name, gate, bound):
    """Only ReLU's square is steeper than 1.13, and a GPU's functions are off by at most 2^-18 of their argument."""
    if name == "relu2":
        return np.maximum(gate, 0) ** 2, (2 * np.abs(gate) + bound) * bound
    value = gate * (1 + np.tanh(1.702 * gate / 2)) / 2 if name == "gpt_oss" else activate(name, gate)
    return value, 1.13 * bound + 2.0**-18 * np.abs(gate)


@dataclass
class Mixture:
    """`gate`, `up` and `down` hold a Weight for each expert, and `settings` the other arguments of `Experts`."""

    gate: list | None
    up: list
    down: list
    settings: dict = field(default_factory=dict)

    def experts(self, device="cpu"):
        return bitmill.Experts(self.gate, self.up, self.down, **self.settings, device=device)

    def _side(self, name, index, x, x_bound, u):
        bias = self.settings.get(f"{name}_bias")
        values = float64(getattr(self, name)[index].dequantize())
        return _product(x, x_bound, values, 0 if bias is None else float64(bias)[index], u)

    def _expert(self, index, x, x_bound, dtype):
        u, name, limit = roundoff(dtype), self.settings.get("activation", "silu"), self.settings.get("limit", np.inf)
        up, up_bound = self._side("up", index, x, x_bound, u)
        if self.gate is None:
            inner, bound = _activated(name, up, up_bound)
        else:
            gate, gate_bound = self._side("gate", index, x, x_bound, u)
            factor, bound = _activated(name, np.minimum(gate, limit), gate_bound)
            up = up.clip(-limit, limit) + (name == "gpt_oss")
            inner, bound = factor * up, bound * (np.abs(up) + up_bound) + np.abs(factor) * up_bound
        # Up to three operations in FP32, and the rounding to x's type.
        bound += (u + 3 * FP32) * (np.abs(inner) + bound) + float(ml_dtypes.finfo(dtype).smallest_subnormal)
        return self._side("down", index, inner, bound, u)

    def check(self, y, x, ids, weights, norm=None, residual=None, routed_scale=1.0):
        """Every element of y is right."""
        y, dtype = bitmill.to_numpy(y), bitmill.to_numpy(x).dtype
        assert y.shape == (*bitmill.to_numpy(x).shape[:-1], self.down[0].shape[0])
        x, ids, weights = (float64(each).reshape(y.size // y.shape[-1], -1) for each in (x, ids, weights))
        x_bound, routed = np.zeros_like(x), len(self.up) - self.settings.get("shared", 0)
        if norm is not None:
            x = x * float64(norm[0]) / np.sqrt((x**2).mean(-1, keepdims=True) + norm[1])
            # The norm sums K squares, takes 10 more steps in FP32, and may round its result to x's type.
            x_bound = ((x.shape[1] + 10) * FP32 + roundoff(dtype)) * np.abs(x)
        expected = np.zeros(y.shape) if residual is None else float64(residual)
        expected = expected.reshape(len(x), -1)
        bound, magnitude = np.zeros_like(expected), np.abs(expected)
        for index in range(len(self.up)):
            result, its_bound = self._expert(index, x, x_bound, dtype)
            shares = np.where(ids == index, weights * routed_scale, 0) if index < routed else np.ones((1, 1))
            size = np.abs(shares).sum(1, keepdims=True)
            expected += shares.sum(1, keepdims=True) * result
            bound += size * its_bound
            magnitude += size * (np.abs(result) + its_bound)
        # Each term is scaled twice and added, in FP32. The sum is narrowed once.
        bound += (ids.shape[1] + len(self.up) - routed + 3) * FP32 * magnitude
        bound += roundoff(y.dtype) * (np.abs(expected) + bound) + float(ml_dtypes.finfo(y.dtype).smallest_subnormal)
        wrong = ~(np.abs(y.astype(np.float64).reshape(expected.shape) - expected) <= bound)
        assert not wrong.any(), f"{y.reshape(wrong.shape)[wrong]} should be {expected[wrong]}"


def random_mixture(rng, variant=INT4, *, has_gate=True, bias_dtype=None, count=COUNT, **settings):
    def side(n, k):
        return [draw(variant, n, k, rng).weight("cpu") for _ in range(count)]

    sizes = {"gate_bias": INNER, "up_bias": INNER, "down_bias": HIDDEN}
    for name in list(sizes)[not has_gate :] if bias_dtype else ():
        settings[name] = rng.standard_normal((count, sizes[name])).astype(bias_dtype)
    return Mixture(side(INNER, HIDDEN) if has_gate else None, side(INNER, HIDDEN), side(HIDDEN, INNER), settings)


def random_call(rng, tokens=(3,), dtype="float16", top_k=2):
    """x, ids and weights. Some ids name no expert."""
    x = (rng.standard_normal((*tokens, HIDDEN)) / 4).astype(dtype)
    ids = rng.integers(-1, COUNT, (*tokens, top_k), np.int32)
    return x, ids, rng.uniform(0.1, 1, ids.shape).astype(np.float32)


def on(device, *arrays):
    return [bitmill.to_device(each, device) for each in arrays]


def constant(value, n, k):
    """A weight whose every element is exactly this float32."""
    return bitmill.Weight.from_codes("int8-g128", np.ones((n, k), np.int8), np.full((n, -(-k // 128)), value, "f"))


def toy(count=4, gate=1 / 4, **settings):
    """For an x of ones, the gate is 32 and up is 1, so expert e returns e + 1 in every column."""
    downs = [constant((index + 1) / 4096, 128, 128) for index in range(count)]
    gates = None if gate is None else [constant(gate, 128, 128)] * count
    return Mixture(gates, [constant(1 / 128, 128, 128)] * count, downs, settings)
