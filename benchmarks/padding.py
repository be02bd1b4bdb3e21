"""Times block-scaled `bitmill.scaled_mm` at odd M beside padding M for `torch._scaled_mm`. Needs torch and a GPU."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from peer_arms import (
    SCALE_ALIGNMENT,
    Library,
    Packed,
    Product,
    bitmill_library,
    fp8_tokens,
    fp8_weight,
    pack_torch_fp8,
    packed_tensors,
    random_weight,
)
from peer_report import Comparison, failures
from peer_results import BITMILL, BITMILL_SERIAL, W8A8_BLOCKS, Result, Shape, output_file, round_count, write_json
from peer_timer import GpuLostError, compare, prepare_gpu

CASES = {(4096, 7168): [1, 2, 3, 5, 7, 33], (7168, 16384): [1, 5]}
PAD = "torch, pad"
COPY = "torch, copy"
FREE = "torch, padded before"

Operand = tuple[torch.Tensor, torch.Tensor]


def padded(codes: torch.Tensor, scales: torch.Tensor) -> Operand:
    """New tensors. torch wants the scales [M, K/128] with strides (1, M), and cuBLASLt wants 4 to divide M."""
    extra = -len(codes) % SCALE_ALIGNMENT
    pad = torch.nn.functional.pad
    return pad(codes.view(torch.uint8), (0, 0, 0, extra)).view(codes.dtype), pad(scales.t(), (0, extra), value=1).t()


def copied(codes: torch.Tensor, scales: torch.Tensor, buffers: Operand) -> Operand:
    """Buffers whose padding is already in place take two kernels, where `padded` takes four."""
    for source, buffer in zip((codes, scales), buffers, strict=True):
        buffer[: len(source)].copy_(source)
    return buffers


def pack_padding(dense: torch.Tensor) -> Packed:
    tensors, values = fp8_weight("fp8-block", dense)

    def bind(x: torch.Tensor, keep_buffers: bool) -> Product:
        codes, scales, x_values = fp8_tokens("fp8-block", x)
        pad = partial(copied, codes, scales, padded(codes, scales)) if keep_buffers else partial(padded, codes, scales)

        def call(w: Any) -> torch.Tensor:
            a, scale_a = pad()
            return torch._scaled_mm(a, w["codes"], scale_a, w["scales"], out_dtype=torch.bfloat16)[: len(x)]

        return Product(call, x_values)

    return packed_tensors(values, tensors, bind)


LIBRARIES = [
    bitmill_library(W8A8_BLOCKS),
    Library("w8a8", pack_padding, {PAD: False, COPY: True}),
    Library("w8a8", partial(pack_torch_fp8, "fp8-block"), {FREE: False}),
]
HEADING = "     N     K    M  bitmill   serial      pad     copy   before  pad/bitmill copy/bitmill"


def table(size: Shape, ms: Sequence[int], results: Sequence[Result]) -> list[str]:
    comparison = Comparison(W8A8_BLOCKS, [size], ms, None, results)
    lines = []
    for m in ms:
        own, serial, pad, copy, free = (comparison.total(m, arm) for arm in (BITMILL, BITMILL_SERIAL, PAD, COPY, FREE))
        cells = [f"{time:9.2f}" if time else "failed".rjust(9) for time in (own, serial, pad, copy, free)]
        cells += [f"{time / own:13.2f}" if time and own else "-".rjust(13) for time in (pad, copy)]
        lines.append(f"{size[0]:6}{size[1]:6}{m:5}{''.join(cells)}")
    return lines + failures([comparison])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=round_count, default=9, help="timings of each arm, at least 2 (default: 9)")
    parser.add_argument("--json", type=output_file, metavar="FILE", help="write every result there, after each weight")
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("torch sees no GPU")

    prepare_gpu()
    device = torch.cuda.get_device_name()
    rows: list[dict[str, Any]] = []
    print(f"{device}, microseconds per call", HEADING, sep="\n")
    for size, ms in CASES.items():
        try:
            results = compare(LIBRARIES, random_weight(size), ms, arguments.rounds)
        except GpuLostError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        print(*table(size, ms, results), sep="\n", flush=True)
        rows += map(dataclasses.asdict, results)
        if arguments.json:
            about = {"version": 1, "device": device, "torch": torch.__version__, "rounds": arguments.rounds}
            write_json(arguments.json, {**about, "results": rows})
    return int(any(row["error"] for row in rows if row["kind"] == "bitmill"))


if __name__ == "__main__":
    sys.exit(main())
