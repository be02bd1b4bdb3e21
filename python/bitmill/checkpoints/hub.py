"""A checkpoint on the Hugging Face Hub. A shard is downloaded when one of its tensors is first read."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import huggingface_hub.utils
import numpy as np
from numpy.typing import NDArray

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.folder import Folder, LocalFolder
from bitmill.checkpoints.source import HubOptions
from bitmill.checkpoints.tensor_file import File, LocalFile, Stored, read_header

_TIMEOUT_SECONDS = 30
_PEEK_BYTES = 1 << 18  # most headers fit, with the small integer tensors that follow them
_THREADS = 8
_utils: Any = huggingface_hub.utils  # its documented helpers are not marked as exported


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except CheckpointError:
        raise
    except Exception as error:  # which HTTP library's errors these are depends on the client's version
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CheckpointError(
            f"{failure} from Hugging Face failed ({reason}); check the spelling and the network, and for a gated "
            "model run `hf auth login`"
        ) from error


def _download(repository: str, name: str, revision: str | None, options: HubOptions) -> Path:
    with _explained(f"fetching {repository}/{name}"):
        return Path(
            huggingface_hub.hf_hub_download(
                repository, name, revision=revision, token=options.token, cache_dir=options.cache
            )
        )


class _HubFile:
    def __init__(self, repository: str, commit: str, name: str, options: HubOptions) -> None:
        self._options = options
        self.label = f"{repository}/{name}"
        self._repository, self._commit, self._name = repository, commit, name
        self._local: LocalFile | None = None
        self._size: int | None = None
        self._peeked = 0, b""  # where the last answer began, and its bytes
        cached = huggingface_hub.try_to_load_from_cache(repository, name, options.cache, commit)
        if isinstance(cached, str) or name.lower().endswith(".json"):
            self._download()

    @property
    def size(self) -> int:
        if self._size is None:
            self._peek(0, 0)
        return self._size or 0

    def read(self, start: int, count: int, *, peek: bool = False) -> NDArray[np.uint8]:
        if not peek or self._local is not None:
            return self._download().read(start, count)
        if not self._peeked[0] <= start <= self._peeked[0] + len(self._peeked[1]) - count:
            self._peek(start, count)
        first, content = self._peeked
        return np.frombuffer(content, np.uint8, count, start - first)

    def _download(self) -> LocalFile:
        if self._local is None:
            path = _download(self._repository, self._name, self._commit, self._options)
            local = LocalFile(path)
            if self._size not in (None, local.size):
                raise CheckpointError(f"{path} has {local.size} bytes, and not {self._size}; delete it and try again")
            self._local, self._size = local, local.size
        return self._local

    def _peek(self, start: int, count: int) -> None:
        url = huggingface_hub.hf_hub_url(self._repository, self._name, revision=self._commit)
        wanted = {"Range": f"bytes={start}-{start + count + _PEEK_BYTES - 1}", "Accept-Encoding": "identity"}
        with _explained(f"fetching {self.label}"):
            response = _utils.get_session().get(
                url, headers=_utils.build_hf_headers(token=self._options.token) | wanted, timeout=_TIMEOUT_SECONDS
            )
            _utils.hf_raise_for_status(response)
            content = response.content
            if span := response.headers.get("Content-Range"):
                self._size = int(span.rpartition("/")[2])
            else:  # a mirror that knows no ranges has sent it all
                self._size, content = len(content), content[start : start + count + _PEEK_BYTES]
            if len(content) < count:
                raise EOFError("the answer was cut short")
        self._peeked = start, content


class _HubFolder:
    """Stays with one commit, so that a later download cannot bring a shard of another."""

    def __init__(self, repository: str, options: HubOptions) -> None:
        self.label = repository
        self._options, revision = options, options.revision
        at = "" if revision is None else f" at revision {revision!r}"
        with _explained(f"{repository} is not a local path, and fetching it{at}"):
            if options.local_files_only:
                raise FileNotFoundError("local_files_only is set, and the cache lacks it")
            info = huggingface_hub.model_info(
                repository, revision=revision, timeout=_TIMEOUT_SECONDS, token=options.token
            )
        self._commit = info.sha or revision or "main"
        self._paths = {sibling.rfilename for sibling in info.siblings or ()}
        self.names: Collection[str] = {path for path in self._paths if "/" not in path}
        # The cache learns which commit a branch is at only from a download by that branch, and needs to know offline.
        if small := next((name for name in ("config.json", ".gitattributes") if name in self.names), None):
            _download(repository, small, revision, options)

    def open(self, name: str, index: str | None = None) -> File:
        if name not in self._paths:
            raise CheckpointError(f"{self.label}/{name} is missing; pass another revision or model")
        return _HubFile(self.label, self._commit, name, self._options)

    def fetch(self, name: str) -> Path:
        return _download(self.label, name, self._commit, self._options)

    def headers(self, files: list[File]) -> list[dict[str, Stored]]:
        with ThreadPoolExecutor(_THREADS) as pool:
            return list(pool.map(read_header, files))


def open_repository(repository: str, options: HubOptions) -> Folder:
    """A model that is complete in the local cache needs no network."""
    try:
        return _HubFolder(repository, options)
    except CheckpointError:
        for name in ("config.json", "model.safetensors.index.json", "model.safetensors"):
            with suppress(ValueError, OSError):  # the Hub's failure says more than a gap in the cache
                path = huggingface_hub.try_to_load_from_cache(repository, name, options.cache, options.revision)
                if isinstance(path, str):
                    return LocalFolder(Path(path).parent)
        raise
