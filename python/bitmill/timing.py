"""Times products and their yardsticks on cold copies of a weight."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bitmill import _core
from bitmill._arguments import Activations, integer
from bitmill._options import Mixture, abi_fields
from bitmill.gating import GateActivation
from bitmill.plans import Schedule
from bitmill.weights import Weight, handle_of


@dataclass(frozen=True)
class Arm:
    """One thing to time: bitmill's product, a plain read of the weight's bytes, or cuBLASLt on a 16-bit weight.

    "scaled_mm" runs on random tensors with the shape and the kind of scales of an 8-bit weight. A "matmul" with
    `activations` includes the time to quantize x. "moe" runs from ids to y on `experts` copies of a block's two
    products, which are one expert's up and down.
    """

    kind: Literal["matmul", "read", "dense", "scaled_mm", "moe"] = "matmul"
    m: int = 1
    dtype: str | None = None  # bfloat16, or a dense weight's own type
    schedule: Schedule = None
    dependent_launch: bool = True
    fast_accumulation: bool = False
    activations: Activations = None
    chain_us: float = 0  # shortens the chains of calls, to screen many schedules quickly; 0 keeps the full length
    invariant: bool = False
    experts: Mixture | None = None


@dataclass(frozen=True)
class Product:
    """One product of a block. Only a "matmul" arm applies the fusions, which are as in `explain`."""

    weight: Weight
    norm: bool = False
    gate: GateActivation | None = None
    residual: bool = False
    gate_limit: float | None = None


@dataclass(frozen=True)
class Timing:
    """Time per call: the median and the quartiles over the rounds. They mean nothing if `error` is set."""

    median_us: float
    low_us: float
    high_us: float
    error: str | None = None


def measure(weight: Weight, arms: Iterable[Arm], rounds: int = 0) -> list[Timing]:
    """Times the arms, interleaved in random order for `rounds` rounds (0: the default). One may fail alone."""
    return measure_block([Product(weight)], arms, rounds)


def measure_block(products: Iterable[Product], arms: Iterable[Arm], rounds: int = 0) -> list[Timing]:
    """As `measure`, where one call runs all the products in order, as a model does.

    That is seldom the sum of their times: a product takes longer behind one of another shape than behind itself.
    """
    products = list(products)
    if not products or not all(isinstance(each, Product) for each in products):
        raise TypeError(f"products is {products!r}; pass a list of at least one bitmill.timing.Product(weight)")
    calls = [dict(vars(each)) for each in products]
    block = [(handle_of(call.pop("weight"), "weight"), abi_fields(call)) for call in calls]
    timings = _core.measure(block, [abi_fields(vars(arm)) for arm in arms], integer(rounds, "rounds", bits=32))
    return [Timing(*timing) for timing in timings]


def read_speed(weight: Weight) -> float:
    """Bytes a second, of the plain read that is the floor in `bitmill bench`. torch's reductions are slower."""
    (timing,) = measure(weight, [Arm("read")])
    if timing.error:
        raise RuntimeError(timing.error)
    return weight.nbytes / timing.median_us * 1e6
