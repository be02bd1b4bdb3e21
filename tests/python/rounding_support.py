"""Bounds for fused products and for whole models, from the roundings that docs/fusion.md allows on any device."""

import itertools

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from bitmill.accuracy import error_bound
from bitmill.cli.fused_sample import activate

_FP32 = 2.0**-24
_PROBE = 2.0**-16  # far above float32's own roundings, and small enough for a model to respond linearly
_PROBES = 3
_PRODUCTS = {"mm", "addmm", "bmm", "baddbmm", "_grouped_mm", "matmul", "linear"}
_EXACT = {"cat", "stack", "clone", "neg", "index", "gather", "embedding", "_unsafe_view", "where", "histc"}


def roundoff(dtype):
    """u: rounding changes v by at most u * |v|, evenly spread, and so with a variance of at most (u * v)^2 / 3."""
    return torch.finfo(dtype).eps / 2


def _float64(tensor):
    return torch.as_tensor(tensor).detach().cpu().double().numpy()


def assert_fused(y, x, values, bias=None, gamma=None, epsilon=0.0, gate=None, residual=None):
    """Every element of y is right for a weight of these values, whose rows alternate if there is a gate."""
    dtype, u, x, w = x.dtype, roundoff(x.dtype), _float64(x), _float64(values)
    if gamma is not None:
        x = x * _float64(gamma) / np.sqrt((x**2).mean(-1, keepdims=True) + epsilon)
    bias = 0 if bias is None else _float64(bias if gate is None else bias.view(2, -1).t().flatten())
    expected = x @ w.T + bias
    # A bare product's bound, with one narrowing, which a gated route may do before it adds the bias.
    bound = error_bound(x, w, expected, dtype) + u * np.abs(bias)
    # The norm sums K squares in FP32, and its root, quotient and two factors cost 10 more roundings.
    bound += (w.shape[1] + 10) * _FP32 * (np.abs(x) @ np.abs(w).T)
    # A route may round each normalized x and each weight once: six standard deviations of those two, in every term.
    bound += 6 * u * np.sqrt(2 / 3 * (x**2 @ (w**2).T))
    if gate is not None:
        # No activation is steeper than 1.13, and a GPU's is off by at most 2^-18 of its argument.
        gates, ups, up_bound = expected[..., ::2], expected[..., 1::2], bound[..., 1::2]
        factor, factor_bound = activate(gate, gates), 1.13 * bound[..., ::2] + 2.0**-18 * np.abs(gates)
        expected, bound = factor * ups, factor_bound * (np.abs(ups) + up_bound) + np.abs(factor) * up_bound
    bound += _FP32 * np.abs(expected)  # the gate's product
    expected = expected if residual is None else expected + _float64(residual)
    bound += (u + _FP32) * (np.abs(expected) + bound) + u * torch.finfo(dtype).smallest_normal  # the sum, narrowed
    assert (y.shape, y.dtype) == (expected.shape, dtype)
    assert (np.abs(_float64(y) - expected) <= bound).all()


class _Routing(TorchDispatchMode):
    """Records each choice of experts."""

    def __init__(self):
        super().__init__()
        self.choices = []

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        if func is torch.ops.aten.topk.default:
            self.choices.append(result[1])
        return result


class _Rounding(TorchDispatchMode):
    """Gives each parameter and each computed value a random error with the largest variance that a rounding has.

    Tokens keep their experts, since going to another is no rounding error.
    """

    def __init__(self, dtype, seed, choices):
        super().__init__()
        self._sum_share, self._generator = (_FP32 / roundoff(dtype)) ** 2, torch.Generator().manual_seed(seed)
        self._choices = iter(choices)

    def _errors(self, like):
        return torch.randn(like.shape, generator=self._generator) * (_PROBE / 3**0.5)

    def _rounded(self, value):
        return value * (1 + self._errors(value)) if value.is_floating_point() else value

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        name, kwargs = func.overloadpacket.__name__, kwargs or {}
        if name == "topk":
            indices = next(self._choices)
            return args[0].gather(args[2] if len(args) > 2 else -1, indices), indices
        if func._schema.is_mutable:
            return func(*args, **kwargs)
        result = func(*tree_map_only(torch.nn.Parameter, self._rounded, args), **kwargs)
        floats = [each for each in tree_leaves(args) if torch.is_tensor(each) and each.is_floating_point()]
        if func.is_view or name in _EXACT or not floats:
            return result
        if name in _PRODUCTS:
            # In a product, x (a fused norm) and the weight (a tile kernel) may each be rounded once more, and each of
            # K partial sums is rounded to FP32. Each such error is relative to the size of a typical output.
            k = args[1 if "add" in name else 0].shape[-1]
            size = (result.square().mean(-1, keepdim=True) * (2 + k * self._sum_share)).sqrt()
            result = result + size * self._errors(result)
        return tree_map_only(torch.Tensor, self._rounded, result)


def distance(a, b):
    return ((a - b).norm() / b.norm()).item()


@torch.no_grad()
def rounding_bound(run, *dtypes):
    """The largest distance between computations of `run()` in these types. `run` itself is in float32 on the CPU.

    Worst cases multiply from layer to layer until they allow anything. But roundings are independent, so a model's
    error has a variance, which is at most that of the same model with every step rounded. That is linear in u, so it
    is found at one u and scaled, and the variances of several computations add. The errors of 12 or more tokens exceed
    twice their expected norm with a chance below 1e-5, even if each has only one degree of freedom.
    """
    with sdpa_kernel(SDPBackend.MATH):  # which shows the steps within attention
        with _Routing() as routing:
            exact, variance = run(), 0.0
        for dtype, seed in itertools.product(set(dtypes), range(_PROBES)):
            with _Rounding(dtype, seed, routing.choices):
                rounded = run()
            growth = distance(rounded, exact) / _PROBE
            assert growth**2 * _PROBE < 1, "the response is not linear, and the bound would allow anything"
            variance += dtypes.count(dtype) * (growth * roundoff(dtype)) ** 2 / _PROBES
    return 2 * variance**0.5
