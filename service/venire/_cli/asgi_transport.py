"""Lets a synchronous httpx client call an ASGI app that runs on another thread's event loop.

httpx's own `ASGITransport` is async only, and holds the whole reply in memory.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import httpx

AsgiApp = Callable[[Any, Any, Any], Awaitable[None]]

_CHUNK_BYTES = 2**16
_MAX_REPLY_BYTES_IN_MEMORY = 2**20


class AsgiTransport(httpx.BaseTransport):
    def __init__(self, app: AsgiApp, loop: asyncio.AbstractEventLoop) -> None:
        self._app = app
        self._loop = loop

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        assert isinstance(request.stream, Iterable)
        reply = SpooledTemporaryFile(_MAX_REPLY_BYTES_IN_MEMORY)  # noqa: SIM115 - the response closes it
        exchange = _AsgiExchange(reply)
        call = asyncio.run_coroutine_threadsafe(exchange.run(self._app, request), self._loop)
        try:
            exchange.supply(iter(request.stream), until=call)
            if not exchange.completed.is_set():
                raise httpx.ReadError("the reply broke off")
        except BaseException:
            call.cancel()
            reply.close()
            raise
        reply.seek(0)
        return httpx.Response(exchange.status, headers=exchange.headers, stream=_FileStream(reply))


class _AsgiExchange:
    """One request and its reply. Only `supply` runs on the caller's thread."""

    def __init__(self, reply: IO[bytes]) -> None:
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self.completed = asyncio.Event()
        self._reply = reply
        self._wanted: SimpleQueue[Future[bytes | None] | None] = SimpleQueue()
        self._has_more_body = True

    def supply(self, chunks: Iterator[bytes], *, until: Future[None]) -> None:
        """Make each chunk when the app asks for it. Making one may need the main thread."""
        until.add_done_callback(lambda _: self._wanted.put(None))
        while wanted := self._wanted.get():
            if wanted.set_running_or_notify_cancel():
                wanted.set_result(next(chunks, None))
        until.result()

    async def run(self, app: AsgiApp, request: httpx.Request) -> None:
        url = request.url
        scope = {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "method": request.method,
            "scheme": url.scheme,
            "root_path": "",
            "path": url.path,
            "raw_path": url.raw_path.partition(b"?")[0],
            "query_string": url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
        }
        await app(scope, self._receive, self._send)

    async def _receive(self) -> dict[str, Any]:
        if not self._has_more_body:
            await self.completed.wait()  # a streamed reply ends only once it hears of this
            return {"type": "http.disconnect"}
        wanted: Future[bytes | None] = Future()
        self._wanted.put(wanted)
        chunk = await asyncio.wrap_future(wanted)
        self._has_more_body = chunk is not None
        return {"type": "http.request", "body": chunk or b"", "more_body": self._has_more_body}

    async def _send(self, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.start":
            self.status, self.headers = message["status"], message["headers"]
        elif not self._reply.closed:
            self._reply.write(message.get("body", b""))
            if not message.get("more_body"):
                self.completed.set()


class _FileStream(httpx.SyncByteStream):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        return iter(partial(self._file.read, _CHUNK_BYTES), b"")

    def close(self) -> None:
        self._file.close()
