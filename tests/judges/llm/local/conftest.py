import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import pytest_asyncio

from tests.support.small_model import loaded, small_gguf


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def on_onnx():
    async with loaded(context_tokens=2048) as model:
        yield model


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def on_llama(tmp_path_factory):
    """The same model, with a key that llama.cpp does without and that we do not know."""
    path = tmp_path_factory.mktemp("models") / "unknown.gguf"
    known = (await small_gguf()).read_bytes()
    path.write_bytes(known.replace(b"llama.vocab_size", b"llama.new_number", 1))
    async with loaded(path, context_tokens=2048) as model:
        yield model
    path.unlink()


@pytest.fixture(scope="module", params=["onnx", "llama"])
def small(request, on_onnx, on_llama):
    return on_onnx if request.param == "onnx" else on_llama


@pytest.fixture
async def gguf_path():
    return await small_gguf()


class Hub(ThreadingHTTPServer):
    """As much of the Hugging Face hub as a download needs."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _HubHandler)
        self.repos = {}  # by name for the main branch, or as name@revision
        self.downloads = []  # (file name, first byte asked for)
        self.stall_after_bytes = None
        self.damaged = False
        self.claimed_size = None
        self.closing = threading.Event()


class _HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        repo, name = self._asked_for()
        files = self.server.repos.get(repo)
        if files is None:
            self._begin(404, 0)
        elif name:
            self._send_file(name, files[name])
        else:
            listing = json.dumps({"id": repo, "siblings": [{"rfilename": n} for n in files]})
            self._begin(200, len(listing))
            self.wfile.write(listing.encode())

    def do_HEAD(self):
        repo, name = self._asked_for()
        content = self.server.repos[repo][name]
        tags = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": "0" * 40}
        self._begin(200, self.server.claimed_size or len(content), tags)

    def _asked_for(self):
        path = self.path.split("?")[0].removeprefix("/api/models")
        repo, revision, name = re.fullmatch(r"/([^/]+/[^/]+)(?:/\w+/(\w+)/?)?(.*)", path).groups()
        return repo if revision in (None, "main") else f"{repo}@{revision}", name

    def _send_file(self, name, content):
        hub, size = self.server, len(content)
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")[0])
        hub.downloads.append((name, start))
        if start:
            self._begin(206, size - start, {"Content-Range": f"bytes {start}-{size - 1}/{size}"})
        else:
            self._begin(200, size)
        stall_after = hub.stall_after_bytes
        self.wfile.write(bytes(size) if hub.damaged else content[start:stall_after])
        if stall_after:
            hub.closing.wait()

    def _begin(self, status, length, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": length, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(gguf_path, monkeypatch, tmp_path):
    """Asks for `gguf_path` so that the small model comes from the real hub, before this one."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
        monkeypatch.delenv("HF_TOKEN", raising=False)
        yield server
        server.closing.set()
        server.shutdown()
