"""The requests for one repository. huggingface_hub makes them all, and repeats those that fail for a passing reason."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

import huggingface_hub
import huggingface_hub.utils
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

from bitmill.checkpoints.checkpoint import CheckpointError
from bitmill.checkpoints.source import HubOptions

_TIMEOUT_SECONDS = 30
_PAUSES = (1, 2, 4, 8)  # seconds, between the tries of a download
_RECONNECTIONS = 2  # few, since on a machine with no network every mistyped path waits for them
_PASSING = (408, 429, *range(500, 600))  # HTTP's statuses for "try again"
_utils: Any = huggingface_hub.utils  # its documented helpers are not marked as exported


def _status(error: BaseException | None) -> int:
    return error.response.status_code if isinstance(error, HfHubHTTPError) else 0


def _is_unanswered(error: BaseException | None) -> bool:
    """Whether it is the HTTP library's, for a connection that failed. Those have their request."""
    return not _status(error) and getattr(error, "request", None) is not None


def _get(url: str, headers: dict[str, str], **limits: int) -> Any:
    response = _utils.http_backoff(
        "GET", url, headers=headers, timeout=_TIMEOUT_SECONDS, retry_on_status_codes=_PASSING, **limits
    )
    _utils.hf_raise_for_status(response)
    return response


def _quoted_token(error: Exception) -> str | None:
    """The token that was sent, if the server's refusal repeats it."""
    for each in (error, error.__cause__):
        if isinstance(each, HfHubHTTPError):
            token: str = each.response.request.headers.get("Authorization", "").removeprefix("Bearer ")
            if token and token in str(each):
                return token
    return None


def _advice(error: Exception) -> str:
    if isinstance(error, OfflineModeIsEnabled):
        return "download the whole model first, or pass the cache_dir that holds it"
    if _status(error) in _PASSING or _status(error.__cause__) in _PASSING:
        return "try again later"
    return "check the spelling and the network, and for a private or gated model pass token or run `hf auth login`"


class HubClient:
    """Stays with the commit that it listed, so that a later download cannot bring a shard of another."""

    def __init__(self, repository: str, options: HubOptions) -> None:
        self.repository = repository
        self._revision, self._local_only = options.revision, options.local_files_only
        self._cache = None if options.cache_dir is None else Path(options.cache_dir).expanduser().absolute()
        # One that was read from a file ends in a newline, and an empty one comes from a variable that is not set.
        self._token = options.token.strip() or None if isinstance(options.token, str) else options.token

    def list_files(self) -> None:
        """Sets `commit` and `paths`, with one request."""
        with self._explained():
            if self._local_only or huggingface_hub.is_offline_mode():
                setting = "local_files_only" if self._local_only else "HF_HUB_OFFLINE"
                raise OfflineModeIsEnabled(f"{setting} is set, and the cache does not hold all of it")
            info = huggingface_hub.model_info(
                self.repository, revision=self._revision, timeout=_TIMEOUT_SECONDS, token=self._token
            )
            self._listed(info)

    def list_files_after(self, failure: CheckpointError) -> None:
        """`model_info` has no retries, so the request that failed goes to the library's function that has them."""
        cause: Any = failure.__cause__
        if _is_unanswered(cause):
            request, limits = cause.request, {"max_retries": _RECONNECTIONS}
        elif _status(cause) in _PASSING:
            request, limits = cause.response.request, {}
        else:
            raise failure
        with self._explained():
            response = _get(str(request.url), dict(request.headers), **limits)
            self._listed(huggingface_hub.ModelInfo(**response.json()))  # type: ignore[no-untyped-call]

    def snapshot(self) -> Path | None:
        """The folder of what the cache holds of the revision, which may be only a part."""
        try:
            return Path(
                huggingface_hub.snapshot_download(
                    self.repository,
                    revision=self._revision,
                    cache_dir=self._cache,
                    local_files_only=True,
                    ignore_patterns="*",
                )
            )
        except (ValueError, OSError):  # the Hub's failure says more
            return None

    def has_cached(self, name: str) -> bool:
        with self._explained(name):
            found = huggingface_hub.try_to_load_from_cache(self.repository, name, self._cache, self.commit)
        return isinstance(found, str)

    def size(self, name: str) -> int | None:
        size: int | None = self._download(name, self.commit, dry_run=True).file_size
        return size

    def download(self, name: str, revision: str | None = None) -> Path:
        return Path(self._download(name, revision or self.commit, dry_run=False))

    def read(self, name: str, start: int, count: int) -> tuple[bytes, int]:
        """Up to `count` bytes, and the file's size. The library's own readers of a part do not retry."""
        with self._explained(name):
            url = huggingface_hub.hf_hub_url(self.repository, name, revision=self.commit)
            wanted = {"Range": f"bytes={start}-{start + count - 1}", "Accept-Encoding": "identity"}
            response = _get(url, _utils.build_hf_headers(token=self._token) | wanted)
            if span := response.headers.get("Content-Range"):
                return response.content, int(span.rpartition("/")[2])
            return response.content[start : start + count], len(response.content)  # a mirror that knows no ranges

    def _listed(self, info: huggingface_hub.ModelInfo) -> None:
        self.commit = info.sha or self._revision or "main"
        self.paths = {sibling.rfilename for sibling in info.siblings or ()}

    def _download(self, name: str, revision: str | None, *, dry_run: bool) -> Any:
        """The library lets some failures through untried: a server's error on the content, and in 1.x a hang-up."""
        options: dict[str, Any] = {"token": self._token, "cache_dir": self._cache, "dry_run": dry_run}
        pauses = iter(_PAUSES)
        with self._explained(name):
            while True:
                try:
                    return huggingface_hub.hf_hub_download(self.repository, name, revision=revision, **options)
                except Exception as error:
                    may_pass = _status(error) >= HTTPStatus.INTERNAL_SERVER_ERROR or _is_unanswered(error)
                    if not may_pass or (pause := next(pauses, None)) is None:
                        raise
                time.sleep(pause)

    @contextmanager
    def _explained(self, name: str | None = None) -> Iterator[None]:
        """`name` is the file that is asked for, if any."""
        try:
            yield
        except Exception as error:  # which HTTP library's errors these are depends on the client's version
            at = "" if self._revision is None else f" at revision {self._revision!r}"
            what = (
                f"fetching {self.repository}/{name}"
                if name
                else f"{self.repository} is not a local path, and fetching it"
            )
            reason = str(error).strip().partition("\n")[0].removesuffix(".") or type(error).__name__
            reason = re.sub(r"(?<=\w)\?[^\s']+", "", reason)  # the query of a file's address grants access to it
            if token := _quoted_token(error):
                reason = reason.replace(token, "<token>")
            message = f"{what}{at} from Hugging Face failed ({reason}); {_advice(error)}"
            raise CheckpointError(message) from (None if token else error)
