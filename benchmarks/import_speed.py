"""How fast a checkpoint's tensors become a weight, in GB of those tensors a second."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import bitmill
from bitmill import Weight

GROUP = 128
Importer = Callable[..., Weight]


def cases(n: int, k: int) -> Iterator[tuple[str, Importer, list[NDArray[Any]]]]:
    rng = np.random.default_rng(0)

    def words(rows: int, cols: int) -> NDArray[np.int32]:
        return rng.integers(0, 1 << 32, (rows, cols), np.uint32).view(np.int32)

    def below(top: int, rows: int, cols: int) -> NDArray[np.uint8]:
        return rng.integers(0, top, (rows, cols), np.uint8)

    def layout(name: str) -> Importer:
        return partial(Weight.from_tensors, name, group_size=GROUP)

    scales, zeros = rng.random((k // GROUP, n)).astype(np.float16), words(k // GROUP, n // 8)
    yield "gptq-v2", layout("gptq-v2"), [words(k // 8, n), scales, zeros]
    yield "gptq-v2, act-order", layout("gptq-v2"), [words(k // 8, n), scales, zeros, rng.permutation(k) // GROUP]
    yield "awq", layout("awq"), [words(k, n // 8), scales, zeros]
    yield "compressed-tensors", layout("compressed-tensors"), [words(n, k // 8), scales.T.copy()]
    yield "nvfp4", partial(Weight.from_codes, "nvfp4"), [below(256, n, k // 2), below(127, n, k // 16)]
    yield "mxfp4", partial(Weight.from_codes, "mxfp4"), [below(256, n, k // 2), below(255, n, k // 32)]
    blocks = rng.random((n // GROUP, k // GROUP), np.float32)
    yield "fp8-block", partial(Weight.from_codes, "fp8-block"), [below(127, n, k), blocks]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="where the weights go")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    n, k = 14336, 4096
    print(f"[{n}, {k}] from host memory to {options.device}, on {bitmill.get_threads()} threads")
    for name, importer, tensors in cases(n, k):
        seconds = []
        for _ in range(options.rounds):
            start = time.perf_counter()
            importer(*tensors, device=options.device)
            seconds.append(time.perf_counter() - start)
        print(f"{name:20} {sum(tensor.nbytes for tensor in tensors) / statistics.median(seconds) / 1e9:5.2f} GB/s")


if __name__ == "__main__":
    main()
