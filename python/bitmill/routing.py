"""Routing tables, and the settings that decide which schedule a product runs on a GPU.

The first of these that has a route decides: the call's own schedule, an override, the user's table, the shipped table,
the cost model. On a GB10, the published rule for FP8 weights comes before the cost model.

Settings hold for the whole process and from the next call on. Size workspaces after changing them.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from bitmill import _core
from bitmill._arguments import FilePath, boolean, gpu_name, path_bytes, text

Policy: TypeAlias = Literal["measured", "published"]
LogLevel: TypeAlias = Literal["off", "routes"]


@dataclass(frozen=True)
class Route:
    """The schedule for one problem on one model of GPU, for M from `min_m` to `max_m` inclusive."""

    gpu: str
    sm_count: int
    operation: str  # "matmul" or "scaled_mm", with any variant, as in "matmul-fp8-fast" and "matmul-invariant"
    format: str
    n: int
    k: int
    min_m: int
    max_m: int
    schedule: str
    us: float  # at the largest M that was timed; 0 if the route has no evidence
    default_us: float
    samples: int
    skipped: str  # why it would not be used, or ""


class RoutingTable:
    """Measured routes, as `tune` finds them. A table has no effect until it is given to `set_table`."""

    __slots__ = ("_handle",)

    def __init__(self) -> None:
        self._handle = _core.Table.empty()

    @classmethod
    def _around(cls, handle: _core.Table) -> Self:
        table = cls()
        table._handle = handle
        return table

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Raises ValueError for a file that is missing, damaged or too large."""
        return cls._around(_core.Table.load(path_bytes(path)))

    @classmethod
    def shipped(cls) -> Self:
        """A copy of the routes that are compiled in, for all GPUs."""
        return cls._around(_core.Table.shipped())

    def save(self, path: FilePath) -> None:
        """Replaces the file in one step, or leaves it as it was."""
        self._handle.save(path_bytes(path))

    def merge(self, newer: "RoutingTable") -> None:
        """Adds the routes of `newer`. Where both have one for the same GPU, problem and M, the newer one stays."""
        self._handle.merge(table_handle(newer, "newer"))

    def merge_into(self, path: FilePath, *, older: "RoutingTable | None" = None) -> None:
        """Saves, but keeps the routes of the file, which may be absent or empty. Many processes may do so at once.

        The file's routes count as older than this table's, and as newer than those of `older`.
        """
        self._handle.merge_into(path_bytes(path), table_handle(RoutingTable() if older is None else older, "older"))

    def routes(self, device: object = None) -> list[Route]:
        """Every route. `skipped` is judged for `device`, as `explain` takes it, or with None for this build alone."""
        return [Route(**fields) for fields in self._handle.routes(None if device is None else gpu_name(device))]

    def __len__(self) -> int:
        return len(self._handle)

    def __repr__(self) -> str:
        routes = self.routes()
        if not routes:
            return "RoutingTable(no routes)"
        problems = {(route.operation, route.format, route.n, route.k) for route in routes}
        gpus = sorted({route.gpu for route in routes})
        return f"RoutingTable(routes={len(routes)}, problems={len(problems)}, gpus={gpus})"


def table_handle(table: RoutingTable, name: str) -> _core.Table:
    if not isinstance(table, RoutingTable):
        raise TypeError(f"{name} is of type {type(table).__name__}; pass a RoutingTable, as RoutingTable.load() gives")
    return table._handle


@dataclass(frozen=True)
class Routing:
    """The settings in force."""

    policy: Policy
    overrides: str  # as `set_overrides` takes them; "" for none
    use_tables: bool
    log_level: LogLevel
    table_routes: int  # in the user's table


def set_table(table: RoutingTable | FilePath | None) -> None:
    """Makes a copy of a table, or a file's routes, the user's table. None removes it. Replaces BITMILL_TABLE.

    Warns if this build does not understand some of the routes. Those for other GPUs are passed over in silence.
    """
    if not isinstance(table, RoutingTable):
        table = RoutingTable() if table is None else RoutingTable.load(table)
    if reasons := [route.skipped for route in table.routes() if route.skipped]:
        which = "The reason" if len(set(reasons)) == 1 else "The first reason"
        message = f"this build skips {len(reasons)} of the table's {len(table)} routes. {which}: {reasons[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    _core.set_table(table._handle)


def use_tables(use: bool = True) -> None:
    """With False, neither the user's nor the shipped table is used. Replaces BITMILL_USE_TABLES."""
    _core.use_tables(boolean(use, "use"))


def set_overrides(overrides: str | Iterable[str] | None) -> None:
    """Replaces all overrides, and BITMILL_OVERRIDES. The first that matches a product applies.

    Each is a schedule after an optional filter, as in "format=nvfp4,n=4096,m=1-16:k_split=4". In one text, semicolons
    part them. Raises ValueError for a schedule that no kernel has, and then leaves the old ones.
    """
    if overrides is None:
        overrides = []
    elif isinstance(overrides, str):
        overrides = [overrides]
    elif not isinstance(overrides, Iterable) or isinstance(overrides, dict | bytes):
        raise TypeError(f"overrides is {overrides!r}; pass text such as 'm=1-16:k_split=4', a list of them, or None")
    _core.set_overrides(";".join(text(override, "an override") for override in overrides))


def set_policy(policy: Policy) -> None:
    """With "published", rules from other engines take the place of both tables. Replaces BITMILL_POLICY."""
    _core.set_policy(text(policy, "policy"))


def set_log_level(level: LogLevel) -> None:
    """With "routes", each route goes to stderr the first time that a product takes it. Replaces BITMILL_LOG."""
    _core.set_log_level(text(level, "level"))


def get_routing() -> Routing:
    """Raises ValueError while one of the environment variables is invalid, as whatever needs a route does."""
    return Routing(**_core.get_routing())
