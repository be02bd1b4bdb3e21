"""What batch invariance costs on the layer. It first checks that every M gives a token the same bits."""

import argparse

import numpy as np
from numpy.typing import NDArray

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.timing import Arm
from subjects import medians_us

FRACTIONAL = ":fractional"
FORMATS = ["int4-g128", "nvfp4", "fp8-channel", "fp8-block"]


def check_bits(w: bitmill.Weight, tokens: list[int]) -> None:
    x = np.random.default_rng(1).standard_normal((max(tokens), w.shape[1]), np.float32).astype("bfloat16")
    results = (bitmill.matmul(bitmill.to_device(x[-m:], w.device), w, invariant=True) for m in sorted(tokens)[::-1])
    whole, *parts = (bitmill.to_numpy(y).view(np.uint16) for y in results)
    for part in parts:
        if differing := np.count_nonzero(part != whole[-len(part) :]):
            raise SystemExit(f"{w}: {differing} outputs differ between M={len(part)} and M={len(whole)}")


def quantized(dense: NDArray[np.float32], name: str, device: str) -> bitmill.Weight:
    format = name.removesuffix(FRACTIONAL)
    return bitmill.quantize(dense, format, zero_dtype=None if format == name else "bfloat16", device=device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--model", default=DEFAULT_PRESET, choices=PRESETS)
    parser.add_argument("--formats", nargs="+", default=FORMATS, help=f"{FRACTIONAL} may follow -zeros")
    parser.add_argument("-m", type=int, nargs="+", default=[1, 2, 16, 17, 64, 300, 4096])
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    dense = [rng.standard_normal(shape, np.float32) for shape in PRESETS[options.model].shapes().values()]
    print(f"{'format':26} {'M':>6} {'free, µs':>10} {'invariant':>10} {'more':>7}")
    for format in options.formats:
        weights = [quantized(each, format, options.device) for each in dense]
        for w in weights:
            check_bits(w, options.m)
        for m in options.m:
            arms = [Arm(m=m, invariant=invariant) for invariant in (False, True)]
            free_us, invariant_us = np.sum([medians_us(w, arms) for w in weights], 0)
            print(f"{format:26} {m:6} {free_us:10.1f} {invariant_us:10.1f} {invariant_us / free_us - 1:7.1%}")


if __name__ == "__main__":
    main()
