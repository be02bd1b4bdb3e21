"""Finds what a path or a Hugging Face id stands for."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from bitmill._arguments import FilePath
from bitmill._extras import require
from bitmill.checkpoints.checkpoint import Checkpoint, CheckpointError
from bitmill.checkpoints.folder import (
    ADAPTER_CONFIG,
    Folder,
    LocalFolder,
    check_settings_size,
    has_model,
    is_hub_id,
    named,
    onnx_name,
)


@dataclass(frozen=True)
class HubOptions:
    """The arguments of `load` that are for the Hub."""

    revision: str | None = None
    token: str | bool | None = field(default=None, repr=False)
    cache_dir: FilePath | None = None
    local_files_only: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.revision, str | None):
            raise TypeError(f"revision is {self.revision!r}; pass a branch, a tag or a commit as text")
        if not isinstance(self.token, str | bool | None):
            raise TypeError(f"token is of type {type(self.token).__name__}; pass text, or False to send none")
        if isinstance(self.token, str) and not re.fullmatch(r"[!-~]*", self.token.strip()):
            raise ValueError("token has a space or a character that no token has; copy it again")
        if not isinstance(self.cache_dir, str | os.PathLike | None):
            raise TypeError(f"cache_dir is {self.cache_dir!r}; pass a folder's path")
        if not isinstance(self.local_files_only, bool):
            raise TypeError(f"local_files_only is {self.local_files_only!r}; pass True or False")


@dataclass(frozen=True)
class Source:
    """A folder or a repository, of which no weight and no setting has been read yet."""

    name: str  # as the user gave it
    folder: Folder
    entry: str | None = None  # the file that the user named, if any
    gap: str | None = None  # why the weights cannot be read, for the part of a repository that is in the cache

    def refuse_adapter(self) -> None:
        if self.entry is None and has_model(self.folder) and (adapter := named(self.folder, ADAPTER_CONFIG)):
            raise CheckpointError(
                f"{self.folder.label} has {adapter} beside the model, and its layers would lack that adapter; "
                "bitmill.hf.from_pretrained applies it. For the base layers alone, pass the path of the model's "
                ".safetensors file or index"
            )

    def read(self) -> Checkpoint:
        if self.gap is not None:
            raise CheckpointError(self.gap)
        # The readers are imported on use, so that `import bitmill` does not load onnx.
        if isinstance(self.folder, LocalFolder) and (model := onnx_name(self.folder, self.entry)):
            require("onnx", onnx=(1, 19))  # earlier ones give bfloat16 and FP8 tensors types of their own
            from bitmill.checkpoints.onnx import open_onnx

            checkpoint = open_onnx(self.folder.path / model)
        else:
            from bitmill.checkpoints.reader import read_checkpoint

            checkpoint = read_checkpoint(self.name, self.folder, self.entry)
        checkpoint._fetch = self.file
        return checkpoint

    def file(self, name: str) -> Path | None:
        """The local path of a file at the top of the folder, in any letter case, or None if there is none."""
        found = name if name in self.folder.names else named(self.folder, name.lower())
        if found is None:
            return None
        if found.lower().endswith(("config.json", "params.json")):
            check_settings_size(self.folder.open(found))
        return self.folder.fetch(found)


def locate(source: FilePath, options: HubOptions) -> Source:
    """A path that exists wins over an id. It has no use for a token or a cache, and ignores them."""
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source is {source!r}; pass a path or a Hugging Face id")
    name = os.fsdecode(source)
    path = Path(name if os.path.lexists(name) else os.path.expanduser(name))  # noqa: PTH111  (Path's may raise)
    if not (name and os.path.lexists(path)):
        if not (isinstance(source, str) and is_hub_id(name)):
            raise CheckpointError(
                f"there is no file or folder {name!r}; pass a model's folder, a .safetensors or .onnx file, or a "
                "Hugging Face id as owner/name"
            )
        from bitmill.checkpoints.hub import open_repository  # the Hub's client is slow to import

        folder, gap = open_repository(name, options)
        return Source(name, folder, gap=gap)
    if options.revision is not None:
        raise CheckpointError(
            f"revision is {options.revision!r}, but {name} is a local path, which has none; leave it out"
        )
    return Source(name, LocalFolder(path)) if path.is_dir() else Source(name, LocalFolder(path.parent), path.name)
