"""The C ABI. Devices are CPU or a CUDA ordinal; addresses and streams are integers; "" asks for a default."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, overload

CPU: int
ACTIVATIONS: dict[str, int]  # the ways to quantize x; 0 leaves it as given
GATES: dict[str, int]  # 0 is none
ALTERNATING: int  # an axis for pieces
PACKING_VERSION: int

class View:
    """Where an array's elements lie. Strides count elements, and None means contiguous."""

    writable: bool
    def __init__(
        self,
        owner: object,
        address: int,
        dtype: str,
        device: int,
        shape: Sequence[int],
        strides: Sequence[int] | None,
        writable: bool,
    ) -> None: ...
    @property
    def owner(self) -> Any: ...
    @property
    def address(self) -> int: ...
    @property
    def dtype(self) -> str: ...
    @property
    def device(self) -> int: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def is_matrix(self) -> bool:
        """Whether the library can read the array with no copy, its leading dimensions merged into rows."""

class Memory:
    def __init__(self, device: int, nbytes: int, /) -> None: ...
    @property
    def address(self) -> int: ...

class Spec:
    def __init__(self, format: str, n: int, k: int, scale_dtype: str, zero_dtype: str, gathered_k: int = 0) -> None: ...
    @property
    def format(self) -> str: ...
    @property
    def n(self) -> int: ...
    @property
    def k(self) -> int: ...
    @property
    def scale_dtype(self) -> str: ...
    @property
    def zero_dtype(self) -> str: ...
    @property
    def gathered_k(self) -> int: ...
    def weight_bytes(self) -> int: ...

class Weight:
    @overload
    def __init__(self, spec: Spec, device: int, buffer: View | None) -> None: ...
    @overload
    def __init__(self, spec: Spec, device: int, address: int, nbytes: int) -> None: ...
    @property
    def spec(self) -> Spec: ...
    @property
    def device(self) -> int: ...
    @property
    def address(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def quantize(self, dense: View, stream: int, /) -> None: ...
    def pack(
        self,
        codes: View,
        packed: bool,
        scales: View,
        zeros: View | None,
        global_scale: View | None,
        global_divisor: View | None,
        columns: View | None,
        stream: int,
    ) -> None: ...
    unpack = pack
    def copy_from(self, source: Weight, stream: int, /) -> None: ...
    def dequantize(self, out: View, stream: int, /) -> None: ...
    def workspace_bytes(
        self, max_m: int, activations: int, gate: int, norm: bool, residual: bool, invariant: bool, /
    ) -> int: ...
    def product_shape(self, x: View, gate: int, /) -> tuple[int, ...]: ...
    def matmul(
        self,
        x: View,
        out: View,
        bias: View | None,
        workspace: View | None,
        schedule: str,
        dependent_launch: bool,
        stream: int,
    ) -> None: ...
    def matmul_tensors(
        self,
        dtype_names: dict[Any, str],
        device: Any,
        x: Any,
        bias: Any,
        workspace: int,
        workspace_bytes: int,
        stream: int,
        activations: int,
        activation_scale: Any,
        fast_accumulation: bool,
        gamma: Any,
        epsilon: float,
        gate: int,
        residual: Any,
        invariant: bool,
    ) -> Any:
        """A new torch tensor, or None unless all the tensors are contiguous floats on the weight's device."""
    def matmul_with(
        self,
        x: View,
        out: View,
        bias: View | None,
        workspace: View | None,
        schedule: str,
        dependent_launch: bool,
        stream: int,
        activations: int,
        activation_scale: View | None,
        fast_accumulation: bool,
        gamma: View | None,
        epsilon: float,
        gate: int,
        residual: View | None,
        invariant: bool,
    ) -> None: ...

class Tensors:
    def __init__(
        self,
        layout: str,
        codes: View,
        scales: View,
        zeros: View | None,
        g_idx: View | None,
        bits: int,
        group_size: int,
        k: int,
        symmetric: bool,
        whole_k: int,
    ) -> None: ...
    def inspect(self) -> tuple[Spec, str]:
        """The weight that holds the tensors exactly, and a warning that may be empty."""
    def fill(self, weight: Weight, stream: int, /) -> None: ...

Piece: TypeAlias = tuple[Weight, int, int, int, int, int]  # first row, rows, row step, first column, columns

def spec_of_pieces(pieces: Sequence[Piece], axis: int, /) -> Spec: ...
def assemble(weight: Weight, pieces: Sequence[Piece], axis: int, stream: int, /) -> None: ...
def write_file(path: bytes, pieces: list[memoryview], /) -> tuple[int, str] | None:
    """The errno and the cause, if it fails."""

class Table:
    @staticmethod
    def empty() -> Table: ...
    @staticmethod
    def shipped() -> Table: ...
    @staticmethod
    def load(path: bytes, /) -> Table: ...
    def save(self, path: bytes, /) -> None: ...
    def merge(self, newer: Table, /) -> None: ...
    def merge_into(self, path: bytes, older: Table, /) -> None: ...
    def routes(self, device: str | None) -> list[dict[str, Any]]: ...
    def __len__(self) -> int: ...

def read_capsule(capsule: object, device: int, /) -> View: ...
def exporter(view: View, /) -> Any:
    """An object whose __dlpack__ exports the view."""

def version() -> str: ...
def build_info() -> dict[str, Any]: ...
def device_name(device: int, /) -> str: ...
def device_count() -> int: ...
def device_info(device: int, /) -> dict[str, Any]: ...
def set_threads(threads: int, /) -> None: ...
def get_threads() -> int: ...
def copy(to: int, to_device: int, source: int, source_device: int, nbytes: int, stream: int, /) -> None: ...
def synchronize(device: int, stream: int, /) -> None: ...
def scaled_mm_shape(a: View, b: View, /) -> tuple[int, ...]: ...
def scaled_mm(
    a: View,
    b: View,
    scale_a: View,
    scale_b: View,
    out: View,
    bias: View | None,
    fast_accumulation: bool,
    schedule: str,
    dependent_launch: bool,
    stream: int,
) -> None: ...
def activation_scales_shape(x: View, group: int, /) -> tuple[int, ...]: ...
def quantize_activations(
    x: View,
    out: View,
    out_scales: View | None,
    group: int,
    static_scale: View | None,
    dependent_launch: bool,
    stream: int,
) -> None: ...
def explain(
    spec: Spec,
    m: int,
    dtype: str,
    device: str,
    schedule: str,
    workspace_bytes: int,
    operation: str,
    fast_accumulation: bool,
    aligned: bool,
    activations: int,
    policy: str,
    invariant: bool,
    /,
) -> list[dict[str, Any]]: ...
def use_cublaslt(device: int, use: bool, /) -> None: ...
def measure(
    weight: Weight, arms: Sequence[tuple[str, int, str, str, bool, bool, int, float, bool]], rounds: int, /
) -> list[tuple[float, float, float, str | None]]:
    """An arm has the fields of timing.Arm, and a timing is (median, low, high, error)."""

def set_table(table: Table, /) -> None: ...
def use_tables(use: bool, /) -> None: ...
def set_overrides(overrides: str, /) -> None: ...
def set_policy(policy: str, /) -> None: ...
def set_log_level(level: str, /) -> None: ...
def get_routing() -> dict[str, Any]: ...
def tune(
    problems: Sequence[tuple[Spec, str, str, bool, int, bool]],
    device: str,
    min_m: int,
    max_m: int,
    ms: Sequence[int],
    seconds: float,
    dependent_launch: bool,
    cublaslt: bool,
    path: bytes,
    progress: Callable[[dict[str, Any]], None],
    table: Table,
) -> None:
    """A problem is (weight, dtype, operation, fast accumulation, activations, invariant).

    No other thread may use `table`.
    """
