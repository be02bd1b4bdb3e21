"""Times the host's share of an eager call, beside torch.nn.functional.linear. Needs torch.

On a GPU, calls are timed in short bursts that start on an idle stream, so that none waits for room in the launch queue.
On the CPU the product itself is in the time, so the default weight there is tiny.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch

import bitmill
import bitmill.torch

BURST = 100  # calls
BASELINE = "F.linear"


def act_order(weight: bitmill.Weight) -> bitmill.Weight:
    columns = np.random.default_rng(0).permutation(weight.shape[1]).astype(np.int32)
    return bitmill.Weight.from_codes(**vars(replace(weight.unpack(), columns=columns)), device=weight.device)


def arms(size: int, format: str, device: str, has_bias: bool) -> dict[str, Callable[[], torch.Tensor]]:
    dense = torch.nn.Linear(size, size, has_bias, device=device, dtype=torch.bfloat16).requires_grad_(False)
    x = torch.randn(1, 1, size, device=device, dtype=torch.bfloat16)
    layer = bitmill.torch.Linear.from_linear(dense, format)
    calls = {
        BASELINE: partial(torch.nn.functional.linear, x, dense.weight, dense.bias),
        "bitmill.torch.matmul": partial(bitmill.torch.matmul, x, bitmill.torch.PackedWeight(layer.weight), dense.bias),
        "bitmill.matmul": partial(bitmill.matmul, x, layer.weight, dense.bias),
        "torch.nn.Linear": partial(dense.__call__, x),
        "bitmill.torch.Linear": partial(layer.__call__, x),
        "  act-order": partial(bitmill.torch.Linear(act_order(layer.weight), dense.bias).__call__, x),
        "  W8A8": partial(bitmill.torch.Linear.from_linear(dense, "fp8-channel", activations="fp8").__call__, x),
    }
    expected = torch.nn.functional.linear(x, layer.weight.dequantize().bfloat16(), dense.bias)
    for name in ("bitmill.torch.matmul", "bitmill.matmul", "bitmill.torch.Linear"):
        torch.testing.assert_close(calls[name](), expected, atol=0.03, rtol=0.03)
    return dict(calls)


def burst_us(call: Callable[[], torch.Tensor], device: str) -> float:
    if device == "cuda":
        torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(BURST):
        call()
    return (time.perf_counter() - start) / BURST * 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--format", default="int4-g128")
    parser.add_argument("--size", type=int, help="N and K (default: 4096 on a GPU, 16 on the CPU)")
    parser.add_argument("--rounds", type=int, default=101, help="bursts of each call (default: 101)")
    arguments = parser.parse_args()
    device = arguments.device
    size = arguments.size if arguments.size is not None else 4096 if device == "cuda" else 16
    if min(size, arguments.rounds) < 1:
        parser.error("--size and --rounds must be positive")
    if device == "cuda" and not torch.cuda.is_available():
        parser.error("torch sees no GPU")

    try:
        cases = [arms(size, arguments.format, device, has_bias) for has_bias in (False, True)]
    except ValueError as error:
        parser.error(str(error))
    times: dict[tuple[int, str], list[float]] = {(case, name): [] for case in (0, 1) for name in cases[case]}
    with torch.inference_mode():
        for _ in range(arguments.rounds + 1):
            for case, name in random.sample(list(times), len(times)):
                times[case, name].append(burst_us(cases[case][name], device))
    medians = {arm: statistics.median(samples[1:]) for arm, samples in times.items()}  # the first round warms up

    place = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    print(f"{place}, {arguments.format} [{size}, {size}], M=1: the host's microseconds per call, and over {BASELINE}'s")
    print(f"{'':22}{'no bias':>16}{'bias':>16}")
    for name in cases[0]:
        cells = (f"{medians[case, name]:9.2f}{medians[case, name] / medians[case, BASELINE]:6.2f}x" for case in (0, 1))
        print(f"{name:22}{''.join(cells)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
