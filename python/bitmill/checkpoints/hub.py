"""A checkpoint on the Hugging Face Hub. A shard is downloaded when one of its tensors is first read."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.folder import ADAPTER_CONFIG, Folder, LocalFolder, check_settings_size, is_whole, named
from bitmill.checkpoints.hub_client import HubClient
from bitmill.checkpoints.source import HubOptions
from bitmill.checkpoints.tensor_file import File, LocalFile

_PEEK_BYTES = 1 << 18  # most headers fit, with the small integer tensors that follow them


class _HubFile:
    def __init__(self, client: HubClient, name: str) -> None:
        self.label = f"{client.repository}/{name}"
        self._client, self._name = client, name
        self._local: LocalFile | None = None
        self._size: int | None = None
        self._peeked = 0, b""  # where the last answer began, and its bytes
        if client.has_cached(name):
            self._download()

    @property
    def size(self) -> int:
        if self._size is None and self._name.lower().endswith(".json"):
            self._size = self._client.size(self._name)
        if self._size is None:
            self._peek(0, 0)
        return self._size or 0

    def read(self, start: int, count: int, *, peek: bool = False) -> NDArray[np.uint8]:
        if not peek or self._local is not None:
            return self._download().read(start, count)
        first, content = self._peeked
        if not first <= start <= first + len(content) - count:
            first, content = self._peek(start, count)
        return np.frombuffer(content, np.uint8, count, start - first)

    def _download(self) -> LocalFile:
        if self._local is None:
            path = self._client.download(self._name)
            local = LocalFile(path)
            if self._size not in (None, local.size):
                raise CheckpointError(f"{path} has {local.size} bytes, and not {self._size}; delete it and try again")
            self._local, self._size = local, local.size
        return self._local

    def _peek(self, start: int, count: int) -> tuple[int, bytes]:
        content, self._size = self._client.read(self._name, start, count + _PEEK_BYTES)
        if len(content) < count:
            raise CheckpointError(f"{self.label} came cut short from Hugging Face; check the network and try again")
        self._peeked = start, content
        return start, content


class _HubFolder:
    def __init__(self, client: HubClient) -> None:
        self.label, self._client = client.repository, client
        self.names: Collection[str] = {path for path in client.paths if "/" not in path}

    def open(self, name: str, index: str | None = None) -> File:
        if name not in self._client.paths:
            raise CheckpointError(f"{self.label}/{name} is missing; pass another revision or model")
        return _HubFile(self._client, name)

    def fetch(self, name: str) -> Path:
        return self._client.download(name)

    def nested(self) -> Iterable[str]:
        return (path for path in self._client.paths if "/" in path)


def _open_online(client: HubClient, revision: str | None) -> Folder:
    """Also leaves in the cache what a later load needs to know without the network."""
    folder = _HubFolder(client)
    # Otherwise a model that is cached without its adapter would pass for one that has none.
    if adapter := named(folder, ADAPTER_CONFIG):
        check_settings_size(folder.open(adapter))
        folder.fetch(adapter)
    # The cache learns which commit a branch is at only from a download by that branch.
    small = named(folder, "config.json") or named(folder, "params.json") or adapter or named(folder, ".gitattributes")
    if small and revision != client.commit:
        check_settings_size(folder.open(small))
        client.download(small, revision or "main")
    return folder


def open_repository(repository: str, options: HubOptions) -> tuple[Folder, str | None]:
    """Its files on the Hub, or else those in the cache. The text says why the weights cannot be read, if they cannot.

    A model that is complete in the cache waits for no retry, as with the Hub's own downloads.
    """
    client = HubClient(repository, options)
    try:
        client.list_files()
    except CheckpointError as failure:
        snapshot = client.snapshot()
        cached = None if snapshot is None else LocalFolder(snapshot)
        if cached is not None and is_whole(cached):
            return cached, None
        try:
            client.list_files_after(failure)
        except CheckpointError as last:
            if cached is None:
                raise
            return cached, str(last)
    return _open_online(client, options.revision), None
