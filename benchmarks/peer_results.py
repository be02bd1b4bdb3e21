"""What the benchmarks measure and how they keep it. Nothing here needs torch or a GPU."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["bitmill", "weight-only", "w8a8", "dense"]
Shape = tuple[int, int]

BITMILL = "bitmill"
BITMILL_SERIAL = "bitmill, no dep. launch"

# `scaled_mm`, with "w8a8:" before the format.
W8A8_ROWS = "w8a8:fp8-channel"
W8A8_ROWS_FAST = "w8a8-fast:fp8-channel"
W8A8_BLOCKS = "w8a8:fp8-block"
W8A8_FORMATS = [W8A8_ROWS, W8A8_ROWS_FAST, W8A8_BLOCKS]
W4A8 = "w4a8:int4-g128"  # `matmul` with FP8 activations


@dataclass
class Result:
    """One arm at one shape and M. It has either times, in microseconds per call, or an error."""

    arm: str
    kind: Kind
    n: int
    k: int
    m: int
    weight_bytes: int | None = None
    median_us: float | None = None
    low_us: float | None = None
    high_us: float | None = None
    error: str | None = None


def is_w8a8(name: str) -> bool:
    return name.startswith(("w8a8:", "w8a8-fast:"))


def accumulates_fast(name: str) -> bool:
    return name.startswith("w8a8-fast:")


def weight_format_of(name: str) -> str:
    return name.rpartition(":")[2]


def peer_kind(name: str) -> Kind:
    """The kind of arm that does the same work as bitmill does in this format."""
    return "w8a8" if is_w8a8(name) or name == W4A8 else "weight-only"


def reason_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"[:600]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def round_count(text: str) -> int:
    if positive(text) < 2:
        raise argparse.ArgumentTypeError("one round gives no spread; pass 2 or more")
    return int(text)


def output_file(text: str) -> Path:
    path = Path(text)
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}; create it first")
    return path
