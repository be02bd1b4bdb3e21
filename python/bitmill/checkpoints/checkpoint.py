"""What `load` returns, and the parts from which a reader of any file format builds it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from numpy.typing import NDArray

from bitmill._arguments import Activations
from bitmill.weights import Weight

T = TypeVar("T")


class CheckpointError(ValueError):
    """A checkpoint cannot be read. The message names the file, the tensor and the cause."""


@dataclass(frozen=True)
class Expert:
    """A layer's place in a tensor that stacks many experts. The layer is named f"{stack}.{index}"."""

    stack: str  # such as "model.layers.0.mlp.experts.gate_up_proj"
    index: int
    count: int  # of experts in the stack
    interleaved: bool = False  # even rows are the gate's and odd rows the up projection's, in the bias too


@dataclass(frozen=True)
class LayerInfo:
    """A quantized linear layer, as the headers and the configuration describe it. The first four are its Weight's."""

    format: str
    shape: tuple[int, int]  # (N, K)
    scale_dtype: str
    zero_dtype: str | None = None
    # What `matmul` takes to quantize x as the checkpoint asks. "fp8" and "int8" go with any `Checkpoint.input_scale`.
    activations: Activations = None
    # Activations that the checkpoint asks for and bitmill lacks, such as "nvfp4": it runs weight-only.
    unsupported_activations: str | None = None
    has_bias: bool = False
    expert: Expert | None = None


@dataclass(frozen=True)
class TensorInfo:
    shape: tuple[int, ...]
    dtype: str  # NumPy's or ml_dtypes' name


@dataclass(frozen=True)
class LayerReader:
    """A layer, and the calls that read it. Each raises CheckpointError for bad data, and keeps nothing."""

    info: LayerInfo
    weight: Callable[[], Weight]
    bias: Callable[[], NDArray[Any]] | None = None
    input_scale: Callable[[], float] | None = None


class _Lazy(Mapping[str, T]):
    """A mapping that reads a value only when it is looked up; Mapping's own `in` and `==` would read them."""

    def __init__(self, readers: Mapping[str, Any], unreadable: Mapping[str, str]) -> None:
        self._readers, self._unreadable = readers, unreadable

    def _refuse_unreadable(self, name: str) -> None:
        """A module's name stands for its weight too."""
        if problem := self._unreadable.get(name) or self._unreadable.get(f"{name}.weight"):
            raise CheckpointError(problem)

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    __eq__ = object.__eq__
    __hash__ = object.__hash__


class Tensors(_Lazy[NDArray[Any]]):
    """Tensors by name. Each lookup reads a new, writable NumPy array of the stored type."""

    @cached_property
    def info(self) -> Mapping[str, TensorInfo]:
        """Each tensor's shape and type, with nothing read."""
        return MappingProxyType({name: TensorInfo(each.shape, each.dtype) for name, each in self._readers.items()})

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._readers:
            self._refuse_unreadable(name)
            raise KeyError(f"there is no tensor {name!r} outside the quantized layers; their biases come from .bias()")
        values: NDArray[Any] = self._readers[name].read()
        return values

    def __repr__(self) -> str:
        return f"Tensors({len(self)} tensors)"


class Checkpoint(_Lazy[Weight]):
    """The quantized linear layers of a model, by module name. Each lookup reads and packs a new Weight on the CPU.

    Only `load` makes one.

    Attributes:
        source: The path or id that was loaded.
        layers: A description of each quantized layer, with nothing read.
        tensors: Every tensor that is no part of a quantized layer: embeddings, norms and dense layers.
        config: The model's config.json; empty if it has none.
        unreadable: The parts that are in neither `layers` nor `tensors`, each with the error that its lookup raises.
    """

    _readers: Mapping[str, LayerReader]

    def __init__(
        self,
        source: str,
        layers: Mapping[str, LayerReader],
        tensors: Mapping[str, Any],  # each with a shape, a dtype and read()
        config: dict[str, Any],
        unreadable: Mapping[str, str],
    ) -> None:
        super().__init__(layers, unreadable)
        self.source, self.config, self.tensors = source, config, Tensors(tensors, unreadable)
        self.layers: Mapping[str, LayerInfo] = MappingProxyType({name: each.info for name, each in layers.items()})
        self.unreadable: Mapping[str, str] = MappingProxyType(unreadable)
        self._fetch: Callable[[str], Path | None] = lambda _: None  # `load` sets it, as readers know only the weights
        self._stored: Mapping[str, Any] = {}  # every tensor of its safetensors, for reading a part of one

    def __getitem__(self, name: str) -> Weight:
        return self._reader(name).weight()

    def bias(self, name: str) -> NDArray[Any] | None:
        """A quantized layer's bias [N] in its stored type, or None."""
        read = self._reader(name).bias
        return None if read is None else read()

    def input_scale(self, name: str) -> float | None:
        """A quantized layer's static activation scale as a multiplier (x is about code * scale), or None."""
        read = self._reader(name).input_scale
        return None if read is None else read()

    def file(self, name: str) -> Path | None:
        """The local path of a file beside the weights, or None if there is none. From the Hub it is downloaded."""
        if not isinstance(name, str):
            raise TypeError(f"name is {name!r}; pass a file's name, such as 'generation_config.json'")
        return self._fetch(name)

    def __repr__(self) -> str:
        odd = f", {len(self.unreadable)} unreadable" if self.unreadable else ""
        return f"Checkpoint({self.source!r}, {len(self)} quantized layers, {len(self.tensors)} other tensors{odd})"

    def _reader(self, name: str) -> LayerReader:
        if name in self._readers:
            return self._readers[name]
        if name not in self.tensors:
            self._refuse_unreadable(name)
        hint = "its quantized layers are listed in .layers"
        if isinstance(name, str):
            if (module := name.rpartition(".")[0]) in self._readers:
                hint = f"use the module's name, {module!r}"
            elif dense := next((each for each in (name, f"{name}.weight") if each in self.tensors), None):
                hint = f"it is not quantized: read it with .tensors[{dense!r}]"
        raise KeyError(f"{self.source} has no quantized layer {name!r}; {hint}")
