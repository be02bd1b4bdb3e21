"""Reads other people's checkpoints as they are stored."""

import os
from pathlib import Path

from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, Expert, LayerInfo, TensorInfo

__all__ = ["Checkpoint", "CheckpointError", "Expert", "LayerInfo", "TensorInfo", "load"]


def load(source: str | os.PathLike[str], *, revision: str | None = None) -> Checkpoint:
    """Opens a checkpoint, reading only its configuration and headers. `load(source)[name]` is a layer's Weight.

    Args:
        source: A model's folder, a .safetensors file, a sharded checkpoint's index, an .onnx file, or a Hugging Face
            id as "owner/name". A path that exists wins over an id.
        revision: For an id, the branch, tag or commit.

    Raises:
        CheckpointError: The checkpoint is missing, damaged, contradicts itself or has a layout that is not supported.
    """
    # The readers are imported on use, so that `import bitmill` loads neither onnx nor the Hub's client.
    name = os.fspath(source)
    if name.lower().endswith(".onnx") and not Path(name).is_dir():
        from bitmill.checkpoints.onnx import open_onnx

        return open_onnx(Path(name))
    from bitmill.checkpoints.modules import open_safetensors

    return open_safetensors(name, revision)
