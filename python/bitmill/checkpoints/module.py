"""The tensors of one quantized layer, which a reader takes one by one, checking each."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitmill._arguments import make_spec
from bitmill.checkpoints.checkpoint import CheckpointError, Expert, LayerInfo, LayerReader
from bitmill.checkpoints.tensor_file import Stored
from bitmill.weights import Weight

FLOAT_TYPES = ("float16", "bfloat16", "float32", "float64")
Shape = tuple[int, ...]

_MEND = "check that the configuration belongs to these weights"


@dataclass(frozen=True)
class Packing:
    """A layer's weight, not yet read."""

    format: str
    shape: tuple[int, int]
    scale_dtype: str
    read: Callable[[], Weight]


class Module:
    def __init__(self, name: str, tensors: Mapping[str, Stored], expert: Expert | None = None) -> None:
        """`tensors` goes by suffix."""
        self.name, self.tensors, self.expert = name, tensors, expert
        self._taken: set[str] = set()
        self.basis = "its format"  # what the expectations rest on; a reader names its settings here

    def fault(self, problem: str) -> CheckpointError:
        return CheckpointError(f"{next(iter(self.tensors.values())).file.label}: {self.name} {problem}")

    def suffix(self, *choices: str) -> str:
        """The one that is there, else the first."""
        return next((choice for choice in choices if choice in self.tensors), choices[0])

    def take(self, suffix: str, dtypes: Collection[str], *shapes: Shape) -> Stored:
        if (tensor := self.tensors.get(suffix)) is None:
            file = next(iter(self.tensors.values())).file.label
            name = f"{self.name}.{suffix}".lstrip(".")
            if self.expert:  # OpenAI's names end in ".blocks", and the others in "_blocks"
                name = self.expert.stack + ("." if self.expert.stack.endswith("_weight") else "_") + suffix
            raise CheckpointError(
                f"{file}: {name} is missing, though {self.basis} needs it, and the layer has only "
                f"{', '.join(self.tensors)}; pass the whole checkpoint, and {_MEND}"
            )
        if tensor.dtype not in dtypes:
            raise tensor.fault(f"has type {tensor.dtype}, but {self.basis} needs {' or '.join(dtypes)}; {_MEND}")
        if shapes and tensor.shape not in shapes:
            raise tensor.fault(f"has shape {list(tensor.shape)}, but {self.basis} needs {list(shapes[0])}; {_MEND}")
        self._taken.add(suffix)
        return tensor

    def optional(self, suffix: str, dtypes: Collection[str], *shapes: Shape) -> Stored | None:
        return self.take(suffix, dtypes, *shapes) if suffix in self.tensors else None

    def matrix(self, suffix: str, *dtypes: str) -> Stored:
        tensor = self.take(suffix, dtypes)
        if len(tensor.shape) != 2 or not tensor.size:
            raise tensor.fault(f"has shape {list(tensor.shape)}, but {self.basis} needs a matrix with values; {_MEND}")
        return tensor

    def scalar(self, suffix: str) -> Stored:
        return self.take(suffix, FLOAT_TYPES, *table_shapes(1, 1))

    def drop(self, *suffixes: str) -> None:
        """For tensors that have no bearing on what bitmill computes."""
        self._taken.update(suffixes)

    def first_that_fits(self, readers: Iterable[Callable[["Module"], LayerReader]]) -> LayerReader:
        """For settings that leave a choice of schemes, each of which checks the types and shapes of the tensors."""
        errors = []
        for read in readers:
            try:
                return read(Module(self.name, self.tensors, self.expert))
            except CheckpointError as error:
                errors.append(error)
        raise errors[0]

    def finish(
        self, packing: Packing, activations: Any = None, unsupported: str | None = None, input_scale: str | None = None
    ) -> LayerReader:
        """Takes the bias, and the scale of that suffix. Any other tensor would change the layer in an unknown way."""
        scale = None
        if input_scale and (activations or input_scale in self.tensors):  # a layer that runs weight-only needs none
            scale = partial(_multiplier, self.scalar(input_scale), divides=input_scale == "input_global_scale")
        bias = self.optional("bias", FLOAT_TYPES, packing.shape[:1])
        for suffix, tensor in self.tensors.items():
            # A scale for each input is smoothing, and so part of the layer, unless it is for rounding them.
            smooths = suffix == "input_scale" and tensor.size == packing.shape[1] > 1 and not unsupported
            if smooths or suffix not in self._taken:
                raise unknown_tensor(tensor, self.basis)
        try:
            make_spec(packing.format, *packing.shape, packing.scale_dtype).weight_bytes()
        except ValueError as error:
            raise self.fault(f"cannot be held as {packing.format}: {error}") from error
        zero_dtype = "uint8" if packing.format.endswith("-zeros") else None
        weight = packing.format, packing.shape, packing.scale_dtype, zero_dtype
        info = LayerInfo(*weight, activations, unsupported, bias is not None, self.expert)
        return LayerReader(info, packing.read, bias.read if bias else None, scale)


def unknown_tensor(tensor: Stored, basis: str) -> CheckpointError:
    return tensor.fault(
        f"has no place in {basis}, and the layer may be wrong without it; use a checkpoint that has no such tensors"
    )


def table_shapes(rows: int, cols: int) -> list[Shape]:
    """The ways to store a table: a single column may be flat, and a single value a scalar."""
    if (rows, cols) == (1, 1):
        return [(1,), (), (1, 1)]
    return [(rows, cols), (rows,)] if cols == 1 else [(rows, cols)]


def words(fields: NDArray[np.uint8], bits: int) -> NDArray[np.int32]:
    """Each row's fields of 4 or 8 bits in 32-bit words, from the lowest bits up."""
    fields = np.pad(fields, ((0, 0), (0, -fields.shape[1] % (32 // bits))))
    return np.ascontiguousarray(fields if bits == 8 else fields[:, ::2] | fields[:, 1::2] << 4).view(np.int32)


def _multiplier(tensor: Stored, divides: bool) -> float:
    value = float(tensor.read().item())
    if not (0 < value < math.inf and 1 / value < math.inf):
        raise tensor.fault(f"is {value}, but a scale of activations is positive and finite; quantize the model again")
    return 1 / value if divides else value


@contextmanager
def blaming(mends: Mapping[str, str] | None = None, /, **tensors: Stored | None) -> Iterator[None]:
    """Turns the library's error about an argument into one about the tensor that was passed as it.

    The library's mend is for a caller with arrays, so it gives way to one for a user with files.
    """
    try:
        yield
    except CheckpointError:
        raise
    except (ValueError, TypeError) as error:
        given = {name: tensor for name, tensor in tensors.items() if tensor is not None}
        argument = next((word for word in re.findall(r"\w+", str(error)) if word in given), "codes")
        mend = (mends or {}).get(argument, "download or quantize the model again")
        raise given[argument].fault(f"cannot be used: {str(error).partition('; ')[0]}; {mend}") from error
