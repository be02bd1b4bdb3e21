"""Reads other people's checkpoints as they are stored."""

import os
from functools import partial
from pathlib import Path

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, Expert, LayerInfo, TensorInfo, Tensors
from bitmill.checkpoints.folder import LocalFolder, is_hub_id, onnx_file_of

__all__ = ["Checkpoint", "CheckpointError", "Expert", "LayerInfo", "TensorInfo", "Tensors", "load"]


def load(source: str | os.PathLike[str], *, revision: str | None = None) -> Checkpoint:
    """Opens a checkpoint, reading only its configuration and headers. `load(source)[name]` is a layer's Weight.

    Args:
        source: A model's folder, a .safetensors file, a sharded checkpoint's index, an .onnx file, or a Hugging Face
            id as "owner/name". A path that exists wins over an id.
        revision: For an id, the branch, tag or commit.

    Raises:
        CheckpointError: The checkpoint is missing, damaged, contradicts itself or has a layout that is not supported.
    """
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source is {source!r}; pass a path or a Hugging Face id")
    if not isinstance(revision, str | None):
        raise TypeError(f"revision is {revision!r}; pass a branch, a tag or a commit as text")
    # The readers are imported on use, so that `import bitmill` loads neither onnx nor the Hub's client.
    from bitmill.checkpoints.reader import read_checkpoint

    name = os.fsdecode(source)
    path = Path(name if os.path.lexists(name) else os.path.expanduser(name))  # noqa: PTH111  (Path's may raise)
    if not (name and os.path.lexists(path)):
        if not (isinstance(source, str) and is_hub_id(name)):
            raise CheckpointError(
                f"there is no file or folder {name!r}; pass a model's folder, a .safetensors or .onnx file, or a "
                "Hugging Face id as owner/name"
            )
        from bitmill.checkpoints.hub import open_hub

        return open_hub(name, revision, partial(read_checkpoint, name))
    if revision is not None:
        raise CheckpointError(f"revision is {revision!r}, but {name} is a local path, which has none; leave it out")
    if onnx_file := onnx_file_of(path):
        from bitmill.checkpoints.onnx import open_onnx

        return open_onnx(onnx_file)
    if path.is_dir():
        return read_checkpoint(name, LocalFolder(path))
    return read_checkpoint(name, LocalFolder(path.parent), path.name)
