"""Reads other people's checkpoints as they are stored."""

from bitmill._arguments import FilePath
from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError, Expert, LayerInfo, TensorInfo, Tensors
from bitmill.checkpoints.source import HubOptions, locate

__all__ = ["Checkpoint", "CheckpointError", "Expert", "LayerInfo", "TensorInfo", "Tensors", "load"]


def load(
    source: FilePath,
    *,
    revision: str | None = None,
    token: str | bool | None = None,
    cache_dir: FilePath | None = None,
    local_files_only: bool = False,
) -> Checkpoint:
    """Opens a checkpoint, reading only its configuration and headers. `load(source)[name]` is a layer's Weight.

    Args:
        source: A model's folder, a .safetensors file, a sharded checkpoint's index, an .onnx file, or a Hugging Face
            id as "owner/name". A path that exists wins over an id.
        revision: For an id, the branch, tag or commit.
        token: For an id, the access token. By default the stored one is sent, and with False none.
        cache_dir: For an id, the folder of the Hub's cache, in place of the usual one.
        local_files_only: For an id, use only what that cache holds, as HF_HUB_OFFLINE=1 does.

    Raises:
        CheckpointError: The checkpoint is missing, damaged, contradicts itself, has a layout that is not supported,
            or has an adapter that its layers would lack.
    """
    found = locate(source, HubOptions(revision, token, cache_dir, local_files_only))
    found.refuse_adapter()
    return found.read()
