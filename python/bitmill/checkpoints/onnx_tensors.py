"""The tensors of an ONNX model: in its own file, or in files beside it that are read on demand."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import CheckpointError, TensorInfo
from bitmill.checkpoints.links import real_path, stays_within

_MOST_AXES, _MOST_VALUES = 32, 2**56  # what every NumPy can describe
_NARROW_TYPE = re.compile(r"(?:u?int|float)([246])(?:_\w+)?")  # NumPy gives these a byte each; ONNX packs them
# onnxruntime's "prepacked" entries point to further copies of a tensor, laid out for one kernel.
_EXTERNAL_KEY = re.compile(r"location|offset|length|checksum|basepath|prepacked\w*")


@dataclass(frozen=True)
class _Extent:
    file: Path
    offset: int
    stamp: tuple[int, ...]


class Stored:
    """A constant of the model. Making one checks its type, its shape and that its bytes are all there."""

    def __init__(self, model: Path, name: str, proto: Any) -> None:
        self.name = name
        self._model = model
        self._proto = proto
        try:
            self._dtype = np.dtype(onnx.helper.tensor_dtype_to_np_dtype(proto.data_type))
        except KeyError:
            raise self.error(f"has the unknown element type {proto.data_type}; a newer onnx may know it") from None
        self.info = TensorInfo(tuple(proto.dims), self._dtype.name)
        shape = self.info.shape
        if len(shape) > _MOST_AXES or any(size < 0 for size in shape) or math.prod(filter(None, shape)) > _MOST_VALUES:
            raise self.error(f"has the impossible shape {list(shape)}")
        narrow = _NARROW_TYPE.fullmatch(self._dtype.name)
        self._bits = int(narrow[1]) if narrow else 8 * self._dtype.itemsize
        self._nbytes = -(-math.prod(self.info.shape) * self._bits // 8)
        self._extent = self._locate() if proto.data_location == onnx.TensorProto.EXTERNAL else None

    def error(self, cause: str) -> CheckpointError:
        return CheckpointError(f"{self._model}: tensor {self.name!r} {cause}")

    def is_made_of(self, proto: Any) -> bool:
        return bool(self._proto == proto)

    def read(self) -> NDArray[Any]:
        """A new, writable array."""
        if self._extent is None:
            return self._decode(self._proto)
        data = self._read_extent(self._extent)
        if self._bits < 8:
            fields = {"data_type": self._proto.data_type, "dims": self.info.shape, "raw_data": data.tobytes()}
            return self._decode(onnx.TensorProto(**fields))
        return np.ndarray(self.info.shape, self._dtype, data)

    def _decode(self, proto: Any) -> NDArray[Any]:
        # Protobuf copies the bytes to tell their number, so they are counted here and not when the model is opened.
        if proto.HasField("raw_data") and (count := len(proto.raw_data)) != self._nbytes:
            raise self.error(f"holds {count} bytes, but {self._needs()}")
        try:
            return np.array(onnx.numpy_helper.to_array(proto))
        except (TypeError, ValueError) as error:
            raise self.error(f"does not hold the values of {self._kind()}: {error}") from None

    def _kind(self) -> str:
        return f"{self.info.dtype} {list(self.info.shape)}"

    def _needs(self) -> str:
        return f"{self._kind()} takes {self._nbytes}"

    def _locate(self) -> _Extent:
        entries = {entry.key: entry.value for entry in self._proto.external_data}
        for key in entries:
            if not isinstance(key, str) or not _EXTERNAL_KEY.fullmatch(key):
                raise self.error(f"has the unknown key {key!r} in its external data; a newer bitmill may know it")
        if self._dtype.hasobject:
            raise self.error("holds strings, which cannot be external data")
        offset = self._count(entries, "offset", 0)
        if (length := self._count(entries, "length", self._nbytes)) != self._nbytes:
            raise self.error(f"is given a length of {length} bytes, but {self._needs()}")
        location = entries.get("location")
        if not isinstance(location, str) or not location or "\0" in location:
            raise self.error(f"is external, but its location is {location!r}; export the model again")
        try:
            file = self._file(location)
            size, stamp = file.stat().st_size, _stamp(file)
        except OSError as error:
            raise self.error(f"is stored in {location!r}, which cannot be read: {error}") from None
        if offset + length > size:
            raise self.error(
                f"ends at byte {offset + length} of {location!r}, which has {size} bytes. "
                "That file is truncated or another model's; download it again"
            )
        return _Extent(file, offset, stamp)

    def _count(self, entries: dict[Any, Any], key: str, default: int) -> int:
        text = entries.get(key, "")
        if not isinstance(text, str) or not re.fullmatch(r"[0-9]{0,20}", text):
            raise self.error(f"has the {key} {text!r} in its external data, which is no count of bytes")
        return int(text) if text else default

    def _file(self, location: str) -> Path:
        relative = Path(location)
        file = real_path(self._model.parent / relative)
        if relative.is_absolute() or ".." in relative.parts or not stays_within(file, self._model):
            raise self.error(
                f"is stored in {location!r}, which leads outside the model's folder; put the data beside the model"
            )
        if not file.is_file():
            state = "is not a regular file" if file.exists() else "is missing"
            raise self.error(f"is stored in {location!r}, which {state}; put that file beside the model")
        return file

    def _read_extent(self, extent: _Extent) -> NDArray[np.uint8]:
        try:
            if _stamp(extent.file) == extent.stamp:
                data = np.fromfile(extent.file, np.uint8, self._nbytes, offset=extent.offset)
                if data.size == self._nbytes:
                    return data
        except OSError as error:
            raise self.error(f"is stored in {extent.file}, which cannot be read: {error.strerror}") from None
        raise self.error(f"is stored in {extent.file}, which changed after the model was opened; load it again")


def _stamp(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
