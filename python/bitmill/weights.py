"""Packed weights, and the ways to make, refill, cut and join them."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from bitmill import _core
from bitmill._arguments import FLOATS, device_index, integer, make_spec, read_format, stream_handle
from bitmill._codes import read_codes
from bitmill._kinds import Kind, kind_for, kind_of, settled_view
from bitmill._slices import read_index
from bitmill._tensors import read_tensors
from bitmill._unpacked import Unpacked, unpack
from bitmill.info import warn_once_about


class Weight:
    """A packed low-bit matrix W [N, K]. Make one with `quantize`, `load`, `Weight.from_codes` or `from_tensors`."""

    __slots__ = ("__weakref__", "_attached", "_kind", "_origin", "_spec", "_tensor")
    _spec: _core.Spec
    _attached: _core.Weight | None
    _tensor: Any  # the packed bytes as a torch tensor, or None
    _origin: Kind  # of the arrays that it was made from
    _kind: Kind  # that allocates for it, and whose stream orders its refills

    def __init__(self) -> None:
        raise TypeError("a Weight comes from bitmill.quantize() or bitmill.Weight.from_codes()")

    @classmethod
    def _unfilled(cls, spec: _core.Spec, origin: Kind, home: int, device: object, buffer: Any) -> "Weight":
        """A weight with no values yet: on `device`, else where `buffer` is, else at `home`."""
        memory = None if buffer is None else kind_of(buffer, "buffer").view(buffer, "buffer", 0)
        place = home if memory is None else memory.device
        if device is not None:
            place = device_index(device)
        if memory is not None:
            kind = kind_for(place, kind_of(buffer, "buffer"), moved=False)
        else:
            kind = kind_for(place, origin, moved=place != home)
            if kind.has_streams and (nbytes := spec.weight_bytes()):
                memory = kind.empty((nbytes,), "uint8", place)
        weight = object.__new__(cls)
        weight._attached = handle = _core.Weight(spec, place, memory)
        warn_once_about(place)
        weight._spec = handle.spec
        weight._tensor = None if memory is None else kind.movable_bytes(memory.owner, handle.nbytes)
        weight._origin = origin
        weight._kind = kind
        return weight

    @staticmethod
    def _over(spec: _core.Spec, tensor: Any, origin: Kind, kind: Kind) -> "Weight":
        """A weight whose packed bytes are a torch tensor's. Nothing is checked until it is used."""
        weight = object.__new__(Weight)
        weight._spec, weight._attached, weight._tensor = spec, None, tensor
        weight._origin, weight._kind = origin, kind
        return weight

    @classmethod
    def from_codes(
        cls,
        format: str,
        codes: Any,
        scales: Any = None,
        zeros: Any = None,
        *,
        global_scale: Any = None,
        global_divisor: Any = None,
        packed: bool | None = None,
        k: int | None = None,
        columns: Any = None,
        device: object = None,
        buffer: Any = None,
    ) -> "Weight":
        """Packs codes and scales that already exist, rounding nothing: W = (code - zero) * scale.

        docs/python.md has the shapes and types. Fractional zero points of another type than the scales' make both
        float32. With `columns`, in which each input occurs once, `k` counts the codes' columns.
        """
        factors = {"global_scale": global_scale, "global_divisor": global_divisor}
        spec, arrays, packed = read_codes(format, codes, scales, packed, k, zeros=zeros, columns=columns, **factors)
        weight = cls._unfilled(spec, kind_of(codes, "codes"), arrays["codes"].device, device, buffer)
        weight._handle.pack(arrays, packed, weight._stream(None))
        return weight

    @classmethod
    def from_tensors(
        cls,
        layout: str,
        codes: Any,
        scales: Any,
        zeros: Any = None,
        g_idx: Any = None,
        *,
        bits: int = 4,
        group_size: int,
        symmetric: bool = False,
        k: int | None = None,
        whole_k: int | None = None,
        device: object = None,
        buffer: Any = None,
    ) -> "Weight":
        """Imports a layer's integer tensors as its checkpoint stores them, rounding nothing.

        docs/shards.md has the layouts and the arguments. Up to 4 bits are stored as int4, and more as int8. Without
        `zeros` the layer is symmetric, which the layouts of GPTQ and AWQ must then be told.
        """
        tensors = read_tensors(
            layout, codes, scales, zeros, g_idx, group_size, symmetric, bits=bits, k=k, whole_k=whole_k
        )
        kind = kind_of(codes, "codes")
        weight = cls._unfilled(_core.spec_of_tensors(tensors), kind, kind.device(codes, "codes"), device, buffer)
        weight._handle.import_tensors(tensors, weight._stream(None))
        return weight

    @property
    def _handle(self) -> _core.Weight:
        """It follows the tensor, whose storage torch may move or free, as share_memory_() does."""
        handle = self._attached
        if handle is None or (self._tensor is not None and self._tensor.data_ptr() != handle.address):
            handle = self._attached = attach(self._spec, self._tensor)
        return handle

    @property
    def _index(self) -> int:
        return self._handle.device

    @property
    def shape(self) -> tuple[int, int]:
        """(N, K): outputs, then inputs."""
        spec = self._spec
        return spec.n, spec.k

    @property
    def format(self) -> str:
        return self._spec.format

    @property
    def scale_dtype(self) -> str | None:
        return self._spec.scale_dtype or None

    @property
    def zero_dtype(self) -> str | None:
        """The type of the zero points: "uint8" for integer ones, the scales' type for fractional ones, or None."""
        return self._spec.zero_dtype or None

    @property
    def gathered_k(self) -> int | None:
        """The stored columns of a weight that keeps them in an order of its own, as under act-order; else None."""
        return self._spec.gathered_k or None

    @property
    def nbytes(self) -> int:
        return self._spec.weight_bytes()

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return _core.device_name(self._index)

    def data_ptr(self) -> int:
        """The address of the packed bytes, which no refill changes."""
        return self._handle.address

    def __repr__(self) -> str:
        return f"Weight({self.format!r}, shape={self.shape}, device={self.device!r}, nbytes={self.nbytes})"

    def to(self, device: object, *, buffer: Any = None) -> "Weight":
        """A copy on "cpu", "cuda" or "cuda:N", or this weight if it is there already and no `buffer` is given."""
        home = self._index
        if device_index(device) == home and buffer is None:
            return self
        copy = Weight._unfilled(self._spec, self._origin, home, device, buffer)
        copy.refill(self)
        return copy

    def __deepcopy__(self, memo: object) -> "Weight":
        copy = Weight._unfilled(self._spec, self._kind, self._index, None, None)
        copy._origin = self._origin
        copy.refill(self)
        return copy

    def dequantize(self) -> Any:
        """W as float32 [N, K] on the weight's device: a torch tensor under torch, else as the weight's source."""
        out = self._kind.empty(self.shape, "float32", self._index)
        self._handle.dequantize(out, self._stream(None))
        return self._kind.finish(out)

    def unpack(self) -> Unpacked:
        """The codes and scales as NumPy arrays. `Weight.from_codes(**vars(unpacked))` makes the same weight again."""
        return unpack(self._handle, self._stream(None))

    def __getitem__(self, index: slice | tuple[slice, slice]) -> "Weight":
        """An exact copy of w[rows] or w[rows, columns], cut anywhere. Its format may have smaller groups."""
        return self._assembled([(self._handle, *read_index(index, self.shape))], 0)

    __iter__ = None  # or Python would iterate through __getitem__

    def _assembled(self, pieces: "Sequence[_core.Piece]", axis: int) -> "Weight":
        """A new weight beside this one."""
        weight = Weight._unfilled(_core.spec_of_pieces(pieces, axis), self._kind, self._index, None, None)
        weight._origin = self._origin
        _core.assemble(weight._handle, pieces, axis, weight._stream(None))
        return weight

    def refill(self, dense: Any, *, stream: Any = None) -> None:
        """Replaces the values in place, from a dense array or from a Weight of the same format and shape.

        It runs after the stream's earlier work and returns when the weight is ready. Graphs captured earlier see
        the new values. After an error the weight keeps its old ones.
        """
        if isinstance(dense, Weight):
            _core.synchronize(dense._index, dense._stream(None))
            self._handle.copy_from(dense._handle, self._stream(stream))
        else:
            self._wait_for(stream, dense=dense)
            self._handle.quantize(_dense_view(dense), self._stream(stream))

    def refill_codes(
        self,
        codes: Any,
        scales: Any = None,
        zeros: Any = None,
        *,
        global_scale: Any = None,
        global_divisor: Any = None,
        columns: Any = None,
        stream: Any = None,
    ) -> None:
        """As `refill`, from the arrays of `from_codes`. Scales and zero points must fit the weight's types exactly."""
        others = {"zeros": zeros, "columns": columns, "global_scale": global_scale, "global_divisor": global_divisor}
        self._wait_for(stream, codes=codes, scales=scales, **others)
        _, arrays, packed = read_codes(self.format, codes, scales, None, self.gathered_k or self.shape[1], **others)
        self._handle.pack(arrays, packed, self._stream(stream))

    def _standalone(self) -> "Weight":
        """A weight with these values whose packed bytes are all its own. Only a view of another's is not that."""
        return self

    def _wait_for(self, stream: Any, **sources: Any) -> None:
        """Sources may be copied before the library sees them, and `stream` may still be writing them.

        The stream belongs to the weight's GPU, or else to the first source that is on one.
        """
        if stream is None:
            return
        arrays = ((name, array) for name, array in sources.items() if hasattr(array, "__dlpack__"))
        places = (kind_of(array, name).view(array, name, 0).device for name, array in arrays)
        device = next((place for place in chain([self._index], places) if place != _core.CPU), _core.CPU)
        _core.synchronize(device, stream_handle(stream))

    def _stream(self, stream: Any) -> int:
        return self._kind.current_stream(self._index) if stream is None else stream_handle(stream)


def attach(spec: _core.Spec, tensor: Any) -> _core.Weight:
    """A handle on the packed bytes in a torch tensor, which the caller keeps alive."""
    name, nbytes = "packed_bytes", spec.weight_bytes()
    view = kind_of(tensor, name).view(tensor, name, 0)
    if (view.dtype, view.shape, view.strides) != ("uint8", (nbytes,), (1,)):
        raise ValueError(
            f"{name} is {view.dtype} {list(view.shape)} with strides {view.strides}, and a weight of {spec.format} "
            f"[{spec.n}, {spec.k}] takes {nbytes} contiguous uint8; pass those of a layer of the same format and shape"
        )
    if tensor.untyped_storage().nbytes() < tensor.storage_offset() + nbytes:
        raise ValueError(f"the storage of {name} has been freed; restore it before using the weight")
    warn_once_about(view.device)
    return _core.Weight(spec, view.device, view.address, nbytes)


def described(spec: _core.Spec) -> str:
    """All that the packed bytes' meaning depends on. Exported programs hold this text, so it must not change."""
    zeros = f", {spec.zero_dtype} zero points" if spec.zero_dtype else ""
    gathered = f", {spec.gathered_k} gathered columns" if spec.gathered_k else ""
    return f"{spec.format} [{spec.n}, {spec.k}] with {spec.scale_dtype or 'no'} scales{zeros}{gathered}"


def handle_of(weight: Weight, name: str) -> _core.Weight:
    if not isinstance(weight, Weight):
        raise TypeError(f"{name} is of type {type(weight).__name__}; pass a Weight, as bitmill.quantize() makes")
    return weight._handle


def concat(weights: Iterable[Weight], axis: int = 0) -> Weight:
    """Joins weights exactly, along N or with axis=1 along K, on the first one's device.

    They need the same kind of codes. The result takes the finest of their groups and a type that holds all scales.
    """
    if not isinstance(weights, Iterable):
        raise TypeError(f"weights is of type {type(weights).__name__}; pass a list of Weights")
    parts = list(weights)
    if not parts:
        raise ValueError("weights is empty; pass at least one Weight")
    if integer(axis, "axis") not in (0, 1, -2, -1):
        raise ValueError(f"axis is {axis}; pass 0 to join along N, or 1 along K")
    return join(parts, int(axis) % 2)


def join(weights: Sequence[Weight], axis: int) -> Weight:
    """`axis` is the library's."""
    pieces = [(handle_of(part, f"weights[{index}]"), 0, 0, 0, 0, 0) for index, part in enumerate(weights)]
    return weights[0]._assembled(pieces, axis)


def _dense_view(dense: Any) -> _core.View:
    view = settled_view(dense, "dense")
    if len(view.shape) != 2:
        raise ValueError(f"dense has shape {view.shape}; pass a matrix [N, K]")
    if view.dtype not in FLOATS:
        raise TypeError(f"dense has type {view.dtype}; convert it to float16, bfloat16 or float32")
    return view


def quantize(
    dense: Any,
    format: str,
    *,
    scale_dtype: Any = None,
    zero_dtype: Any = None,
    device: object = None,
    buffer: Any = None,
) -> Weight:
    """Rounds a dense matrix to the nearest values of a format, and packs it.

    `dense` is [N, K], as in a linear layer. `format` is one of docs/formats.md, such as "int4-g128", "fp8-block" or
    "nvfp4". The weight lives on `device`, else in `buffer`, else with `dense`. docs/python.md has the default types.
    """
    view = _dense_view(dense)
    n, k = view.shape
    spec = make_spec(format, n, k, scale_dtype, zero_dtype)
    if not spec.scale_dtype and read_format(format).is_integer and view.dtype == "float16":
        spec = make_spec(format, n, k, "float16", zero_dtype)
    weight = Weight._unfilled(spec, kind_of(dense, "dense"), view.device, device, buffer)
    weight._handle.quantize(view, weight._stream(None))
    return weight


def weight_bytes(
    n: int, k: int, format: str, *, scale_dtype: Any = None, zero_dtype: Any = None, gathered_k: int | None = None
) -> int:
    """The size of the `buffer` that a weight [n, k] needs."""
    return make_spec(format, n, k, scale_dtype, zero_dtype, gathered_k).weight_bytes()
