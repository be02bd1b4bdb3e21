"""Times the host's share of an eager call, beside torch.nn.functional.linear. Needs torch.

On a GPU, calls are timed in short bursts that start on an idle stream, so that none waits for room in the launch queue.
On the CPU the product itself is in the time, so the default weight there is tiny.
"""

import argparse
import statistics
from collections.abc import Callable
from functools import partial

import torch

import bitmill
import bitmill.torch
from bitmill.cli.workload.layers import packed_as
from bitmill.cli.workload.model import Storage
from replay import default_device, device_name, interleaved_seconds

BURST = 100  # calls
BASELINE = "F.linear"


def arms(size: int, format: str, device: str, has_bias: bool) -> dict[str, Callable[[], torch.Tensor]]:
    dense = torch.nn.Linear(size, size, has_bias, device=device, dtype=torch.bfloat16).requires_grad_(False)
    x = torch.randn(1, 1, size, device=device, dtype=torch.bfloat16)
    layer = bitmill.torch.Linear.from_linear(dense, format)
    gathered = packed_as(Storage(format, gathered_k=size), dense.weight.float().cpu().numpy(), device)
    calls = {
        BASELINE: partial(torch.nn.functional.linear, x, dense.weight, dense.bias),
        "bitmill.torch.matmul": partial(bitmill.torch.matmul, x, bitmill.torch.PackedWeight(layer.weight), dense.bias),
        "bitmill.matmul": partial(bitmill.matmul, x, layer.weight, dense.bias),
        "torch.nn.Linear": partial(dense.__call__, x),
        "bitmill.torch.Linear": partial(layer.__call__, x),
        "  act-order": partial(bitmill.torch.Linear(gathered, dense.bias).__call__, x),
        "  W8A8": partial(bitmill.torch.Linear.from_linear(dense, "fp8-channel", activations="fp8").__call__, x),
    }
    expected = torch.nn.functional.linear(x, layer.weight.dequantize().bfloat16(), dense.bias)
    for name in ("bitmill.torch.matmul", "bitmill.matmul", "bitmill.torch.Linear"):
        torch.testing.assert_close(calls[name](), expected, atol=0.03, rtol=0.03)
    return dict(calls)


def burst(call: Callable[[], torch.Tensor]) -> None:
    for _ in range(BURST):
        call()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default=default_device())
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
    runs = {(case, name): partial(burst, call) for case in (0, 1) for name, call in cases[case].items()}
    with torch.inference_mode():
        times = interleaved_seconds(list(runs.values()), arguments.rounds, "cpu")
    medians = {arm: statistics.median(seconds) / BURST * 1e6 for arm, seconds in zip(runs, times, strict=True)}

    place = device_name(device)
    print(f"{place}, {arguments.format} [{size}, {size}], M=1: the host's microseconds per call, and over {BASELINE}'s")
    print(f"{'':22}{'no bias':>16}{'bias':>16}")
    for name in cases[0]:
        cells = (f"{medians[case, name]:9.2f}{medians[case, name] / medians[case, BASELINE]:6.2f}x" for case in (0, 1))
        print(f"{name:22}{''.join(cells)}")


if __name__ == "__main__":
    main()
