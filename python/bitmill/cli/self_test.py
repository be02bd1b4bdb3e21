"""The cases of `bitmill check`. Each is a function that raises when the library is wrong."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import is_int8, read_format
from bitmill.accuracy import Reference, runs_tile_kernel
from bitmill.arrays import to_device, to_numpy
from bitmill.cli import guarded
from bitmill.cli.fused_sample import draw_fused
from bitmill.cli.samples import DENSE_VARIANTS, VARIANTS, Variant, draw, draw_exact, spread
from bitmill.gating import GatedWeight
from bitmill.plans import Plan, explain, schedule_text
from bitmill.products import matmul, workspace_bytes
from bitmill.w8a8 import quantize_activations
from bitmill.weights import Weight, quantize

_ACTIVATIONS = ("float16", "bfloat16")
# (N, K) and M off every tile grid, and with short last groups. Only K = 1448 keeps rows 16-byte aligned, as the
# wgmma kernels need, and only M = 150 reaches their widest shape. M = 33 reaches the wide stream kernels.
_SHAPES = (((203, 1448), (1, 7, 33, 150)), ((17, 163), (1, 13)))
_MANY_TOKENS = 100
_SCALED_SHAPES = ((3, 17, 163), (150, 203, 1456))  # (M, N, K), likewise
_FUSED_SHAPE, _FUSED_TOKENS = (74, 1448), (1, 13)  # a fused kernel is for up to 8 tokens, or up to 16
_INVARIANT_SHAPE, _INVARIANT_TOKENS = (40, 3080), (1, 8, 17, 64, 150)  # K is long enough to be cut into chunks
# A format, x's codes, and whether to accumulate fast. The first four are also scaled_mm's.
_W8A8_CASES = (
    ("fp8-channel", "fp8-token", False),
    ("fp8-channel", "fp8-token", True),
    ("fp8-block", "fp8-g128", False),
    ("int8-channel", "int8-token", False),
    *((format, "int8-token", False) for format in ("int8-g128", "int4-g128-zeros")),
    ("int4-g128", "fp8-token", False),
    ("fp8-block", "fp8-token", True),
    *((format, "fp8-token", fast) for format in ("mxfp4", "nvfp4") for fast in (False, True)),
)
_SCALED_CASES = _W8A8_CASES[:4]
_BLOCK = 128
_E4M3 = "float8_e4m3fn"
_CHAIN_LENGTH = 32
_FLOAT32_ROUNDING = 2.0**-24


class Checker:
    """Runs cases on one device, and counts what they reached."""

    def __init__(self, device: str, seed: int) -> None:
        self.device = device
        self.has_schedules = device != "cpu"
        self.products = 0
        self.kernels: set[str] = set()
        self._rng = np.random.default_rng(seed)

    def cases(self) -> Iterator[tuple[str, Callable[[], None]]]:
        for variant in (*VARIANTS, *DENSE_VARIANTS):
            yield str(variant), partial(self._variant, variant)
            yield f"fusions, {variant}", partial(self._fusions, variant)
            yield f"batch invariance, {variant}", partial(self._invariance, variant)
        for dtype in _ACTIVATIONS:
            yield f"no early narrowing, {dtype}", partial(self._late_narrowing, dtype)
            yield f"scales far apart, {dtype}", partial(self._scales_far_apart, dtype)
            yield f"true overflow, {dtype}", partial(self._true_overflow, dtype)
            yield f"bias alone, {dtype}", partial(self._bias_alone, dtype)
            yield f"NaN in padding rows, {dtype}", partial(self._nan_padding, dtype)
            yield f"gathered columns, {dtype}", partial(self._gathered, dtype)
            yield f"refill in place, {dtype}", partial(self._refill, dtype)
            yield f"a chain of dependent calls, {dtype}", partial(self._chain, dtype)
            for operation, cases in (("scaled_mm", _SCALED_CASES), ("matmul", _W8A8_CASES)):
                for format, kind, fast in cases:
                    title = f"{operation}, {format}, x as {kind}{', fast accumulation' * fast}, {dtype}"
                    yield title, partial(self._w8a8, operation, format, kind, fast, dtype)
            yield f"quantize_activations, {dtype}", partial(self._quantizer, dtype)

    def _product(self, *operands: Any, **options: Any) -> NDArray[Any]:
        self.products += 1
        return guarded.product(*operands, **options)

    def _normal(self, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
        return self._rng.standard_normal(shape).astype(dtype)

    def _variant(self, variant: Variant) -> None:
        for (n, k), token_counts in _SHAPES:
            sample = draw(variant, n, k, self._rng)
            w = sample.weight(self.device)
            # One rounding to float32, and a margin for the reference's own.
            slack = 1.001 * _FLOAT32_ROUNDING * np.abs(sample.values)
            _compare(to_numpy(w.dequantize()), sample.values, slack, f"dequantize, N={n} K={k}")
            for dtype in _types_for(w):
                for m in token_counts:
                    self._products(w, sample.values, m, dtype)

    def _products(self, w: Weight, values: NDArray[np.float64], m: int, dtype: str) -> None:
        n, k = w.shape
        x = self._normal((m, k), dtype)
        bias = self._normal((n,), dtype) if m > 1 else None
        reference = Reference(x.astype(np.float64), values, dtype, 0.0 if bias is None else bias.astype(np.float64))
        workspace = guarded.workspace(w, m)
        for plan in (None, *self._forced_plans(w, m, dtype, workspace_bytes=workspace_bytes(w, m))):
            where = f"M={m} N={n} K={k} {dtype}" + (f" {plan.kernel} {schedule_text(plan)}" if plan else "")
            y = self._product(x, w, bias, schedule=plan, workspace=workspace)
            tile = runs_tile_kernel(w, m, dtype, plan)
            _report(~reference.admits(y, tile), y, reference.expected, where)
            again = self._product(x, w, bias, schedule=plan, workspace=workspace, dependent_launch=False)
            _same_bits(again, y, f"{where}, second run")

    def _fusions(self, variant: Variant) -> None:
        """A norm, a gate and a residual at once: inside each stream kernel that can take them, or else around it."""
        sample = draw(variant, *_FUSED_SHAPE, self._rng)
        w = sample.weight(self.device)
        knobs = {"tile": 0, "prefetch": int(self._rng.integers(4))}
        for dtype, m in product(_types_for(w), _FUSED_TOKENS):
            fused = draw_fused(sample.values, m, dtype, self._rng)
            gamma, residual = (to_device(each, self.device) for each in (fused.gamma, fused.residual))
            for plan in (None, *self._one_per_kernel(w, m, dtype, schedule=knobs)):
                y = self._product(fused.x, GatedWeight(w), norm=(gamma, 0.0), residual=residual, schedule=plan)
                _compare(y, fused.expected, fused.bound, f"M={m} {dtype} {schedule_text(plan)}")

    def _invariance(self, variant: Variant) -> None:
        w = draw(variant, *_INVARIANT_SHAPE, self._rng).weight(self.device)
        for dtype in _types_for(w):
            x = self._normal((_INVARIANT_TOKENS[-1], w.shape[1]), dtype)
            whole = self._product(x, w, invariant=True)
            for m in _INVARIANT_TOKENS[:-1]:
                part = self._product(x[-m:], w, invariant=True)
                _same_bits(part, whole[-m:], f"the last {m} of {len(x)} tokens, {dtype}")

    def _forced_plans(self, w: Weight, m: int, dtype: str, **options: Any) -> list[Plan]:
        # Fixing one knob keeps the list of candidates short. Tile kernels always prefetch.
        knob = {"prefetch": int(self._rng.integers(0 if m < _MANY_TOKENS else 1, 4))}
        return self._one_per_kernel(w, m, dtype, schedule=knob, **options)

    def _one_per_kernel(self, w: Weight, m: int, dtype: str, **options: Any) -> list[Plan]:
        """One random schedule for each kernel that can serve the problem: alone, in pairs, and with a remainder."""
        if not self.has_schedules:
            return []
        options.update(dtype=dtype, scale_dtype=w.scale_dtype, zero_dtype=w.zero_dtype)
        best = explain(m, *w.shape, w.format, self.device, **options)
        plans = [best, *best.runners_up]
        self.kernels.update(plan.kernel for plan in plans)
        shuffled = (plans[i] for i in self._rng.permutation(len(plans)))
        return list({(one.kernel, "pair" in one.schedule, "body" in one.schedule): one for one in shuffled}.values())

    def _expect(self, x: NDArray[Any], w: Weight, expected: Any, bias: NDArray[Any] | None = None) -> None:
        y = self._product(x, w, bias)
        _compare(y, np.broadcast_to(np.asarray(expected, np.float64), y.shape), 0.0, f"M={len(x)}")

    def _late_narrowing(self, dtype: str) -> None:
        """Before the global scale, the sum is far beyond float16."""
        sixes = np.full((16, 4096), 7, np.uint8)
        scale = np.asarray(448, _E4M3)
        w = Weight.from_codes("nvfp4", sixes, scale, global_scale=2.0**-12, packed=False, device=self.device)
        for m in (1, 17):
            self._expect(np.full((m, 4096), 4, dtype), w, 10752)

    def _scales_far_apart(self, dtype: str) -> None:
        """No kernel may round these weights to 16 bits. Their first two groups would then cancel."""
        codes = np.zeros((16, 96), np.int8)
        codes[:, 0], codes[:, 32] = 1, -1
        scales = np.tile(np.array([1 + 2.0**-20, 1, 2.0**-100], np.float32), (16, 1))
        w = Weight.from_codes("int4-g32", codes, scales, device=self.device)
        for m in (1, _MANY_TOKENS):
            self._expect(np.full((m, 96), 1024, dtype), w, 2.0**-10)

    def _true_overflow(self, dtype: str) -> None:
        w = Weight.from_codes("int4-g128", np.ones((16, 128), np.int8), 1.0, device=self.device)
        self._expect(np.full((1, 128), 1024, dtype), w, np.inf if dtype == "float16" else 131072)

    def _bias_alone(self, dtype: str) -> None:
        w = quantize(self._normal((96, 96), "float32"), "int8-channel", device=self.device)
        self._expect(np.zeros((3, 96), dtype), w, np.arange(96), np.arange(96).astype(dtype))

    def _nan_padding(self, dtype: str) -> None:
        w = quantize(self._normal((96, 464), "float32"), "int4-g32-zeros", device=self.device)
        x = self._normal((64, 464), dtype)
        x[5:] = 0
        clean = self._product(x, w)
        x[5:] = np.nan
        _same_bits(self._product(x, w)[:5], clean[:5], "the real rows")

    def _gathered(self, dtype: str) -> None:
        """A slice of an act-order weight, which has padding too. Whole numbers keep every sum exact."""
        codes, columns = self._whole_codes(40, 512), self._rng.permutation(512)
        w = Weight.from_codes("int4-g128", codes.astype(np.int8), 1.0, columns=columns, device=self.device)[:, 112:]
        values = codes[:, np.argsort(columns)[112:]]
        for m in (1, _MANY_TOKENS):
            x = self._whole_codes(m, 400)
            self._expect(x.astype(dtype), w, (x @ values.T).astype(dtype))

    def _refill(self, dtype: str) -> None:
        w = Weight.from_codes("int4-g32", np.ones((40, 64), np.int8), 1.0, device=self.device)
        self._expect(np.ones((1, 64), dtype), w, 64)
        w.refill_codes(np.full((40, 64), -3, np.int8), 0.5)
        self._expect(np.ones((1, 64), dtype), w, -96)

    def _chain(self, dtype: str) -> None:
        """Each call rotates its input by one column, so one that starts early reads a stale rotation."""
        size = 1024
        rotation = np.roll(np.eye(size, dtype=np.int8), 1, axis=0)
        w = Weight.from_codes("int4-g128", rotation, 1.0, device=self.device)
        start = self._rng.integers(1, 100, (3, size)).astype(dtype)
        x, y = to_device(start, self.device), to_device(np.zeros_like(start), self.device)
        for _ in range(_CHAIN_LENGTH):
            x, y = matmul(x, w, out=y, stream=0), x
        self.products += _CHAIN_LENGTH
        _same_bits(to_numpy(x), np.roll(start, _CHAIN_LENGTH, axis=1), "the end of the chain")

    def _whole_codes(self, *shape: int) -> NDArray[np.float32]:
        return self._rng.integers(-2, 3, shape).astype(np.float32)

    def _w8a8(self, operation: str, format: str, kind: Any, fast: bool, dtype: str) -> None:
        """`scaled_mm`, or `matmul` with 8-bit activations, on operands whose sums are exact."""
        for m, n, k in _SCALED_SHAPES:
            sample = draw_exact(format, m, n, k, _BLOCK if kind == "fp8-g128" else k, self._rng, integers=is_int8(kind))
            w = sample.weight_like(quantize(np.zeros((n, k), np.float32), format, device=self.device))
            values = sample.codes.astype(np.float64) * spread(sample.scales, format, n, k)
            bias = (self._whole_codes(n) / 256).astype(dtype)  # as large as a term
            expected = (sample.quantized @ values.T + bias.astype(np.float64)).astype(dtype).astype(np.float64)
            if operation == "scaled_mm":
                plans = self._one_per_kernel(w, m, dtype, operation=operation, fast_accumulation=fast)
                multiply = partial(guarded.scaled_product, sample, m, dtype, self.device)
            else:
                few = {"prefetch": 1}  # which every kernel has the shared memory for
                plans = self._one_per_kernel(w, m, dtype, schedule=few, activations=kind, fast_accumulation=fast)
                multiply = partial(guarded.product, sample.x.astype(dtype), w, activations=kind)
            for plan in (None, *plans):
                self.products += 1
                y = multiply(bias, fast_accumulation=fast, schedule=plan)
                _compare(y, expected, 0.0, f"M={m} N={n} K={k} {schedule_text(plan)}")

    def _quantizer(self, dtype: str) -> None:
        """Every group holds 448 and other E4M3 values, times a power of two, so its codes and scale are exact."""
        values = self._normal((5, 300), _E4M3).astype(np.float64)
        values[:, ::_BLOCK] = 448
        powers = 2.0 ** np.arange(5)[:, None]
        for group in (None, _BLOCK):
            codes, scales = quantize_activations(to_device((values * powers).astype(dtype), self.device), group=group)
            _compare(to_numpy(codes), values, 0.0, f"the codes, group={group}")
            _compare(to_numpy(scales), np.broadcast_to(powers, scales.shape), 0.0, f"the scales, group={group}")


def _types_for(w: Weight) -> list[str]:
    return [dtype for dtype in _ACTIVATIONS if read_format(w.format).dense_dtype in ("", dtype)]


def _report(wrong: NDArray[np.bool_], got: NDArray[Any], expected: NDArray[Any], where: str) -> None:
    if wrong.any():
        first = tuple(int(index) for index in np.argwhere(wrong)[0])
        raise RuntimeError(
            f"{where}: {wrong.sum()} of {wrong.size} elements are wrong; "
            f"{list(first)} is {float(got[first]):.9g}, not {float(expected[first]):.9g}"
        )


def _compare(got: NDArray[Any], expected: NDArray[np.float64], bound: Any, where: str) -> None:
    got64 = got.astype(np.float64)
    with np.errstate(invalid="ignore"):  # infinity less infinity
        right = (got64 == expected) | (np.abs(got64 - expected) <= bound)
    _report(~right, got64, expected, where)


def _same_bits(got: NDArray[Any], expected: NDArray[Any], where: str) -> None:
    _report(got.view(np.uint16) != expected.view(np.uint16), got, expected, where)
