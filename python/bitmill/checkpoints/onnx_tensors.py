"""The tensors of an ONNX model: in its own file, or in files beside it that are read on demand."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.folder import real_path, stays_within
from bitmill.checkpoints.tensor_file import LocalFile

_MOST_AXES, _MOST_VALUES = 32, 2**56  # what every NumPy can describe
_NARROW_TYPE = re.compile(r"(?:u?int|float)([246])(?:_\w+)?")  # NumPy gives these a byte each; ONNX packs them
# onnxruntime's "prepacked" entries point to further copies of a tensor, laid out for one kernel.
_EXTERNAL_KEY = re.compile(r"location|offset|length|checksum|basepath|prepacked\w*")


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
        self.dtype = self._dtype.name
        self.shape = shape = tuple(proto.dims)
        if len(shape) > _MOST_AXES or any(size < 0 for size in shape) or math.prod(filter(None, shape)) > _MOST_VALUES:
            raise self.error(f"has the impossible shape {list(shape)}")
        narrow = _NARROW_TYPE.fullmatch(self.dtype)
        self._bits = int(narrow[1]) if narrow else 8 * self._dtype.itemsize
        self._nbytes = -(-math.prod(self.shape) * self._bits // 8)
        self._extent = self._locate() if proto.data_location == onnx.TensorProto.EXTERNAL else None

    def error(self, cause: str) -> CheckpointError:
        return CheckpointError(f"{self._model}: tensor {self.name!r} {cause}")

    def is_made_of(self, proto: Any) -> bool:
        return bool(self._proto == proto)

    def read(self) -> NDArray[Any]:
        """A new, writable array."""
        if self._extent is None:
            return self._decode(self._proto)
        file, offset = self._extent
        try:
            data = file.read(offset, self._nbytes)
        except CheckpointError as error:
            raise self.error(f"is external, and {error}") from None
        if self._bits < 8:
            fields = {"data_type": self._proto.data_type, "dims": self.shape, "raw_data": data.tobytes()}
            return self._decode(onnx.TensorProto(**fields))
        return np.ndarray(self.shape, self._dtype, data)

    def _decode(self, proto: Any) -> NDArray[Any]:
        # Protobuf copies the bytes to tell their number, so they are counted here and not when the model is opened.
        if proto.HasField("raw_data") and (count := len(proto.raw_data)) != self._nbytes:
            raise self.error(f"holds {count} bytes, but {self._needs()}")
        try:
            return np.array(onnx.numpy_helper.to_array(proto))
        except (TypeError, ValueError) as error:
            raise self.error(f"does not hold the values of {self.dtype} {list(self.shape)}: {error}") from None

    def _needs(self) -> str:
        return f"{self.dtype} {list(self.shape)} takes {self._nbytes}"

    def _locate(self) -> tuple[LocalFile, int]:
        """Its file, and where it begins."""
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
        file = self._file(location)
        if offset + length > file.size:
            raise self.error(
                f"ends at byte {offset + length} of {location!r}, which has {file.size} bytes. "
                "That file is truncated or another model's; download it again"
            )
        return file, offset

    def _count(self, entries: dict[Any, Any], key: str, default: int) -> int:
        text = entries.get(key, "")
        if not isinstance(text, str) or not re.fullmatch(r"[0-9]{0,20}", text):
            raise self.error(f"has the {key} {text!r} in its external data, which is no count of bytes")
        return int(text) if text else default

    def _file(self, location: str) -> LocalFile:
        relative = Path(location)
        file = real_path(self._model.parent / relative)
        if relative.is_absolute() or ".." in relative.parts or not stays_within(file, self._model):
            raise self.error(
                f"is stored in {location!r}, which leads outside the model's folder; put the data beside the model"
            )
        try:
            return LocalFile(file)
        except CheckpointError as error:
            raise self.error(f"is stored in {location!r}, and {error}") from None
