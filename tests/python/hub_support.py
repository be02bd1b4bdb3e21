"""A Hub on the loopback interface, which the real huggingface_hub talks to."""

import functools
import hashlib
import json
import re
import shutil
import tempfile
import threading
import time
import weakref
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

REPOSITORY = "owner/model"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        answer = self.server.hub.answer(self.command, unquote(urlsplit(self.path).path), self.headers)
        if answer is None:
            return
        status, headers, content = answer
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET


@functools.cache
def _shared_server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class FakeHub:
    """Serves a folder as "owner/model", to a client with an empty cache, no stored token and no pauses."""

    def __init__(self, monkeypatch, folder):
        import huggingface_hub
        from huggingface_hub import constants, hf_api

        self.commits = {"c0ffee".ljust(40, "0"): Path(folder)}  # the branches are at the last
        self.downloads, self.ranges, self.revisions = [], [], []
        self.requests, self.tokens, self.pauses = [], set(), []
        self.faults = {}  # by the request's number: a status, or "drop" before the answer, or "cut" within it
        self.online, self.knows_ranges = True, True
        self.token = None  # that the repository asks for
        self._lock = threading.Lock()
        home = Path(tempfile.mkdtemp())
        weakref.finalize(self, shutil.rmtree, home)
        self.cache = home / "hub"

        server = _shared_server()
        monkeypatch.setattr(server, "hub", self, raising=False)
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(self.cache),
            "HF_TOKEN_PATH": str(home / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        for name in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(time, "sleep", self.pauses.append)
        huggingface_hub.close_session()  # which read the proxies when it was opened

    def answer(self, method, path, headers):
        with self._lock:
            fault = self.faults.get(len(self.requests)) if self.online else "drop"
            self.requests.append(f"{method} {path}")
        self.tokens.add(token := headers.get("Authorization", "").removeprefix("Bearer ") or None)
        if fault == "drop":
            return None
        if isinstance(fault, int):
            return fault, {"Retry-After": 7} if fault == 429 else {}, b""
        if self.token not in (None, token):
            return 403, {"X-Error-Message": f"{token} may not read it"}, b""
        status, fields, content = self._served(method, path, headers.get("Range"))
        if fault == "cut":
            return status, {"Content-Length": len(content)} | fields, content[: len(content) // 2]
        return status, fields, content

    def _served(self, method, path, span):
        listing = re.fullmatch(f"/api/models/{REPOSITORY}(?:/revision/(.*))?", path)
        if not (match := listing or re.fullmatch(f"/{REPOSITORY}/resolve/([^/]*)/(.*)", path)):
            return 404, {"X-Error-Code": "RepoNotFound"}, b""
        commit = match[1] if match[1] in self.commits else list(self.commits)[-1]
        folder = self.commits[commit]
        if listing:
            self.revisions.append(match[1])
            files = [{"rfilename": str(file.relative_to(folder))} for file in folder.rglob("*") if file.is_file()]
            return 200, {}, json.dumps({"id": REPOSITORY, "sha": commit, "siblings": files}).encode()
        file, fields = folder / match[2], {"X-Repo-Commit": commit}
        if not file.is_file():
            return 404, fields | {"X-Error-Code": "EntryNotFound"}, b""
        size = file.stat().st_size
        fields["ETag"] = hashlib.sha256(f"{file} {size} {file.stat().st_mtime_ns}".encode()).hexdigest()
        if method == "HEAD":
            return 200, fields | {"Content-Length": size}, b""
        (self.ranges if span else self.downloads).append(match[2])
        if not (span and self.knows_ranges):
            return 200, fields, file.read_bytes()
        first, _, last = span.removeprefix("bytes=").partition("-")
        first, last = int(first), min(int(last or size), size - 1)
        return 206, fields | {"Content-Range": f"bytes {first}-{last}/{size}"}, file.read_bytes()[first : last + 1]
