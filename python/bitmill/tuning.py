"""Finds routes by timing the candidates on this machine's GPU."""

import math
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from numbers import Integral, Real
from typing import Any, TypeAlias

from bitmill import _core
from bitmill._arguments import Activations, FilePath, boolean, dtype_for, gpu_name, integer, make_spec, path_bytes
from bitmill._options import Mixture, abi_fields
from bitmill.gating import GateActivation
from bitmill.plans import Operation
from bitmill.routing import RoutingTable, table_handle

Tokens: TypeAlias = int | tuple[int, int] | range | list[int]

_SECONDS_PER_PROBLEM = 10


@dataclass(frozen=True)
class Problem:
    """A product with a weight [n, k], at any M. The fields are `explain`'s arguments."""

    n: int
    k: int
    format: str
    operation: Operation = "matmul"
    activations: Activations = None
    fast_accumulation: bool = False
    dtype: Any = None
    invariant: bool = field(default=False, kw_only=True)
    scale_dtype: Any = field(default=None, kw_only=True)
    zero_dtype: Any = field(default=None, kw_only=True)
    norm: bool = field(default=False, kw_only=True)
    gate: GateActivation | None = field(default=None, kw_only=True)
    residual: bool = field(default=False, kw_only=True)
    out_dtype: Any = field(default=None, kw_only=True)
    experts: Mixture | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class TuneProgress:
    """One value of M that the tuner is done with."""

    problem: int  # the index in `problems`, counted through its blocks, of the first among duplicates
    m: int
    done: int  # values of M, over all problems
    total: int
    schedule: str | None  # the fastest of bitmill's own; None if the time ran out, so that this M has no route
    us: float  # of the whole block, if the problem was timed in one
    default_us: float
    cublaslt_us: float  # 0 unless cuBLASLt is faster still
    timed: int  # how many of the candidates
    candidates: int
    warning: str  # about a challenger that gave a wrong result, or ""


def _rows(problems: Iterable[Problem | list[Problem]]) -> list[tuple[int, Problem, tuple[_core.Spec, dict[str, Any]]]]:
    """The blocks that hold something new. Each problem has the index at which it first comes, in any spelling."""
    if not isinstance(problems, Iterable):
        raise TypeError(f"problems is {problems!r}; pass a list of bitmill.Problem")
    firsts: dict[object, int] = {}
    rows, indices = [], count()
    for place, entry in enumerate(problems):
        block: list[Any] = []
        known = len(firsts)
        for problem in entry if isinstance(entry, list) else [entry]:
            if not isinstance(problem, Problem):
                raise TypeError(f"problems[{place}] is {entry!r}; pass a bitmill.Problem(n, k, format), or a list")
            options: dict[str, Any] = vars(problem) | {"dtype": dtype_for(problem.format, problem.dtype)}
            spec = make_spec(*map(options.pop, ("format", "n", "k", "scale_dtype", "zero_dtype")))
            fusions = abi_fields({name: options.pop(name) for name in ("norm", "gate", "residual")})
            fields = abi_fields(options)
            key = spec.format, spec.n, spec.k, spec.scale_dtype, spec.zero_dtype, *fields.values()
            fields |= fusions | {"follows": bool(block)}
            block.append((firsts.setdefault(key, next(indices)), problem, (spec, fields)))
        rows += block if len(firsts) > known else []
    if not rows:
        raise ValueError("problems is empty; pass at least one bitmill.Problem(n, k, format)")
    return rows


def _read_tokens(m: Tokens) -> tuple[int, int, list[int]]:
    """The two ends of a range, or else 0, 0 and a list."""
    if isinstance(m, tuple) or (isinstance(m, range) and m.step == 1):
        ends = [integer(end, "m") for end in (m if isinstance(m, tuple) else (m.start, m.stop - 1))]
        if len(ends) != 2 or not 1 <= ends[0] <= ends[1]:
            raise ValueError(f"m is {m!r}; pass (least, most) with 1 <= least <= most, or a list for exactly those M")
        return ends[0], ends[1], []
    if not isinstance(m, Integral | list | range):
        raise TypeError(f"m is {m!r}; pass (least, most), a range, one integer or a list")
    values = [integer(value, "m") for value in (m if isinstance(m, list | range) else [m])]
    if not values or min(values) < 1:
        raise ValueError(f"m is {m!r}; pass at least one M, each from 1 up")
    return 0, 0, values


def _read_seconds(seconds: object) -> float:
    if not isinstance(seconds, Real):
        raise TypeError(f"seconds is {seconds!r}; pass a number, or None for the default")
    if not 0 < float(seconds) < math.inf:
        raise ValueError(f"seconds is {seconds}; pass a positive, finite time")
    return float(seconds)


def tune(
    problems: Iterable[Problem | list[Problem]],
    m: Tokens = (1, 8192),
    *,
    device: object = None,
    seconds: float | None = None,
    table: RoutingTable | None = None,
    path: FilePath | None = None,
    dependent_launch: bool = True,
    cublaslt: bool = True,
    progress: Callable[[TuneProgress], object] | None = None,
) -> RoutingTable:
    """Times each problem's candidates on random values, and returns the routes. `set_table` puts them to use.

    A list among `problems` is a block, whose products a model runs in that order. A short block is timed whole, and its
    routes have the block's times. Duplicates are tuned once, and a route serves all fusions and types.

    With dependent_launch=False, calls are timed as they run behind another library's kernel. cublaslt=False leaves it
    out of the candidates. docs/python.md has the other arguments.
    """
    indices, given, rows = zip(*_rows(problems), strict=True)
    min_m, max_m, ms = _read_tokens(m)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress is {progress!r}; pass a function of one argument, or None")
    result = RoutingTable() if table is None else table
    file = b"" if path is None else path_bytes(path)

    # The tuner writes with the GIL released, so it gets a table that no other thread can reach.
    working = _core.Table.empty()
    working.merge(table_handle(result, "table"))
    unreached: list[TuneProgress] = []

    def report(fields: dict[str, Any]) -> None:
        problem = given[fields["problem"]]
        step = TuneProgress(**fields | {"problem": indices[fields["problem"]]})
        if step.schedule is None:
            unreached.append(step)
        if step.warning:
            warnings.warn(f"for {problem}, {step.warning}", RuntimeWarning, stacklevel=3)
        if progress is not None:
            progress(step)

    try:
        _core.tune(
            problems=rows,
            device=gpu_name("cuda" if device is None else device),
            min_m=min_m,
            max_m=max_m,
            ms=ms,
            seconds=_read_seconds(_SECONDS_PER_PROBLEM * len(set(indices)) if seconds is None else seconds),
            dependent_launch=boolean(dependent_launch, "dependent_launch"),
            cublaslt=boolean(cublaslt, "cublaslt"),
            path=file,
            progress=report,
            table=working,
        )
    finally:
        result._handle.merge(working)
    if unreached:
        first = unreached[0]
        message = (
            f"the time ran out, and {len(unreached)} of {first.total} values of M were not tuned, from M={first.m} of "
            f"problems[{first.problem}] on; pass more seconds"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return result
