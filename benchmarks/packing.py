"""Times the ways to make and refill a weight from data that is already on its device. Needs torch.

A time is the host's for whole calls, which return when the weight is ready. Each result must first have the bytes that
the CPU packs.
"""

import argparse
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

import bitmill
from bitmill import Weight
from replay import default_device, device_name, interleaved_seconds

GROUP = 128
Shapes = list[tuple[int, int]]
LAYER: Shapes = [(6144, 4096), (4096, 4096), (28672, 4096), (4096, 14336)]  # of Llama-3.1-8B
EXPERT: Shapes = [(768, 2048)]  # of Qwen3-30B-A3B
TINY: Shapes = [(64, 256)]


@dataclass(frozen=True)
class Case:
    name: str
    call: Callable[..., Weight]
    sources: tuple[Any, ...]  # tensors or weights
    share: float = 1  # of their bytes that the call reads

    def __call__(self) -> Weight:
        return self.call(*self.sources)

    @property
    def source_bytes(self) -> float:
        return self.share * float(sum(source.nbytes for source in self.sources))

    def check(self) -> None:
        on_cpu = self.call(*(source.to("cpu") for source in self.sources))
        if not torch.equal(packed_bytes(self()), packed_bytes(on_cpu)):
            raise SystemExit(f"{self.name} of {on_cpu.shape} does not give the bytes that the CPU packs")


def packed_bytes(weight: Weight) -> torch.Tensor:
    buffer = torch.empty(weight.nbytes, dtype=torch.uint8)
    weight.to("cpu", buffer=buffer)
    return buffer


def imports(n: int, k: int, device: str) -> Iterator[Case]:
    def words(*shape: int) -> torch.Tensor:
        return torch.randint(-(2**31), 2**31, shape, dtype=torch.int32, device=device)

    def layout(name: str, **options: Any) -> Callable[..., Weight]:
        return partial(Weight.from_tensors, name, group_size=GROUP, **options)

    scales, zeros = torch.rand(k // GROUP, n, device=device).half(), words(k // GROUP, n // 8)
    g_idx = (torch.randperm(k, device=device) // GROUP).int()
    gptq = words(k // 8, n), scales, torch.full_like(zeros, 0x77777777)
    yield Case("import gptq", layout("gptq", symmetric=True), gptq)
    yield Case("import gptq, act-order", layout("gptq", symmetric=True), (*gptq, g_idx))
    yield Case("import awq", layout("awq"), (words(k, n // 8), scales, zeros))
    yield Case("import compressed-tensors", layout("compressed-tensors"), (words(n, k // 8), scales.T.contiguous()))
    act_order = layout("gptq", symmetric=True)(*gptq, g_idx)
    yield Case("join gated, act-order", join_gated, (act_order, act_order))


def packs(n: int, k: int, device: str) -> Iterator[Case]:
    def codes(top: int, *shape: int) -> torch.Tensor:
        return torch.randint(1, top, shape, dtype=torch.uint8, device=device)

    block_scales = torch.rand(-(-n // 128), k // 128, device=device)
    yield Case("pack fp8-block", partial(Weight.from_codes, "fp8-block"), (codes(127, n, k), block_scales))
    for format, group in (("nvfp4", 16), ("mxfp4", 32)):
        sources = codes(256, n, k // 2), codes(127, n, k // group)
        yield Case(f"pack {format}", partial(Weight.from_codes, format, packed=True), sources)


def join_gated(gate: Weight, up: Weight) -> Weight:
    return bitmill.gated(gate, up).weight


def cases(n: int, k: int, device: str) -> Iterator[Case]:
    yield from imports(n, k, device)
    yield from packs(n, k, device)
    dense = torch.randn(n, k, dtype=torch.bfloat16, device=device)
    for format in ("int4-g128", "int8-channel", "fp8-block", "nvfp4"):
        yield Case(f"quantize {format}", partial(bitmill.quantize, format=format), (dense,))
    weight = bitmill.quantize(dense, "int4-g128")
    yield Case("slice rows", lambda whole: whole[n // 2 :], (weight,), share=0.5)
    yield Case("slice columns", lambda whole: whole[:, k // 2 :], (weight,), share=0.5)
    yield Case("join along N", lambda *parts: bitmill.concat(parts), (weight, weight))
    yield Case("join gated", join_gated, (weight, weight))
    targets = {place: bitmill.quantize(dense, "int4-g128").to(place) for place in {"cpu", device}}

    def refill(source: Any) -> Weight:
        target = targets[str(source.device).partition(":")[0]]
        target.refill(source)
        return target

    yield Case("refill from dense", refill, (dense,))
    yield Case("refill from a weight", refill, (weight,))


def measure(shapes: Shapes, device: str, rounds: int) -> dict[str, tuple[float, float]]:
    """For each case, the seconds and the source's bytes over all the shapes."""
    totals: dict[str, tuple[float, float]] = {}
    for n, k in shapes:
        own = list(cases(n, k, device))
        for case in own:
            case.check()
        for case, samples in zip(own, interleaved_seconds(own, rounds, "cpu"), strict=True):
            seconds, size = totals.get(case.name, (0, 0))
            totals[case.name] = seconds + statistics.median(samples), size + case.source_bytes
    return totals


def stack_seconds(n: int, k: int, count: int, device: str, rounds: int) -> float:
    """For each expert, to join its gate and up and to copy all three into the stacks."""
    up, down = (bitmill.quantize(torch.randn(shape, device=device), "int4-g128") for shape in ((n, k), (k, n)))
    stack = partial(bitmill.Experts, [up] * count, [up] * count, [down] * count)
    if not torch.equal(stack().up_bytes[-1].cpu(), packed_bytes(join_gated(up.to("cpu"), up.to("cpu")))):
        raise SystemExit("the experts do not have the bytes that the CPU packs")
    return statistics.median(interleaved_seconds([stack], rounds, "cpu")[0]) / count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default=default_device())
    parser.add_argument("--rounds", type=int, default=11, help="timings of each call (default: 11)")
    arguments = parser.parse_args()
    device, rounds = arguments.device, arguments.rounds
    if rounds < 1:
        parser.error("--rounds must be positive")
    if device == "cuda" and not torch.cuda.is_available():
        parser.error("torch sees no GPU")

    layer, expert = (LAYER, EXPERT) if device == "cuda" else (TINY, TINY)
    columns = [measure(shapes, device, rounds) for shapes in (layer, expert)]
    print(f"{device_name(device)}: microseconds, and GB/s of the source, for a layer {layer} and an expert {expert}")
    print(f"{'':28}{'layer':>19}{'expert':>19}")
    for name in columns[0]:
        cells = (
            f"{seconds * 1e6:10.0f}{size / seconds / 1e9:9.1f}" for seconds, size in (each[name] for each in columns)
        )
        print(f"{name:28}{''.join(cells)}")
    print(f"{'Experts, for each expert':47}{stack_seconds(*expert[0], 128, device, rounds) * 1e6:10.0f}")


if __name__ == "__main__":
    main()
