"""Times products and their yardsticks on cold copies of a weight."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bitmill import _core
from bitmill._arguments import Activations, integer
from bitmill._options import abi_fields
from bitmill.plans import Schedule
from bitmill.weights import Weight, handle_of


@dataclass(frozen=True)
class Arm:
    """One thing to time: bitmill's product, a plain read of the weight's bytes, or cuBLASLt on a 16-bit weight.

    "scaled_mm" runs on random tensors with the shape and the kind of scales of an FP8 weight. A "matmul" with
    `activations` includes the time to quantize x.
    """

    kind: Literal["matmul", "read", "dense", "scaled_mm"] = "matmul"
    m: int = 1
    dtype: str = "bfloat16"
    schedule: Schedule = None
    dependent_launch: bool = True
    fast_accumulation: bool = False
    activations: Activations = None
    chain_us: float = 0  # shortens the chains of calls, to screen many schedules quickly; 0 keeps the full length
    invariant: bool = False


@dataclass(frozen=True)
class Timing:
    """Time per call: the median and the quartiles over the rounds. They mean nothing if `error` is set."""

    median_us: float
    low_us: float
    high_us: float
    error: str | None = None


def measure(weight: Weight, arms: Iterable[Arm], rounds: int = 0) -> list[Timing]:
    """Times the arms, interleaved in random order for `rounds` rounds (0: the default). One may fail alone."""
    rows = [abi_fields(vars(arm)) for arm in arms]
    timings = _core.measure(handle_of(weight, "weight"), rows, integer(rounds, "rounds", bits=32))
    return [Timing(*timing) for timing in timings]
