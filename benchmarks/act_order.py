"""What act-order costs: the layer on gathered weights, beside the same weights in plain order."""

import argparse
from dataclasses import replace

import numpy as np

import bitmill
from bitmill.cli.workload.presets import DEFAULT_PRESET, PRESETS
from bitmill.timing import Arm
from subjects import medians_us


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--model", default=DEFAULT_PRESET, choices=PRESETS)
    parser.add_argument("--format", default="int4-g128")
    parser.add_argument("-m", type=int, nargs="+", default=[1, 16, 32, 64, 256, 1024, 8192])
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    totals = np.zeros((2, len(options.m)))
    for n, k in PRESETS[options.model].shapes().values():
        plain = bitmill.quantize(rng.standard_normal((n, k), np.float32), options.format, device=options.device)
        shuffled = replace(plain.unpack(), columns=rng.permutation(k).astype(np.int32))
        gathered = bitmill.Weight.from_codes(**vars(shuffled), device=options.device)
        totals += [medians_us(w, [Arm(m=m) for m in options.m]) for w in (plain, gathered)]
    print(f"{'M':>6} {'plain, µs':>12} {'act-order':>12} {'more':>7}")
    for m, plain_us, gathered_us in zip(options.m, *totals, strict=True):
        print(f"{m:6} {plain_us:12.1f} {gathered_us:12.1f} {gathered_us / plain_us - 1:7.1%}")


if __name__ == "__main__":
    main()
