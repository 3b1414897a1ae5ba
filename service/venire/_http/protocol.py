"""uvicorn's HTTP/1.1 protocol, with limits on headers, and problem documents for bad HTTP."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from venire._http.incoming import BODY_ARRIVED
from venire._http.outgoing import PROBLEM
from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._telemetry.logs import get_logger

# Closing a socket with unread bytes resets it, and the caller would lose the refusal.
_LINGER_SECONDS = 2


class HttpProtocol(HttpToolsProtocol):
    """All that is not body counts as headers: the request line, chunk sizes and trailers too.

    While a request is being handled, its handler times the body. At all other times a timer runs
    here, so that no connection is held for good.
    """

    def __init__(self, *, limits: LimitsConfig, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._limits = limits
        self._header_bytes = 0  # since the last part of a body, or the last end of headers
        self._unwanted_bytes = 0  # of a body that has been answered, since the timer started
        self._is_in_body = self._is_refused = False
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.transport = cast("asyncio.Transport", CoalescingTransport(transport, self.loop))
        self._await_headers()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        most, rest = self._limits.max_header_bytes, memoryview(data)
        while rest and not self._is_refused:
            # The parser joins a header's pieces in quadratic time, and never says how far it is.
            room = most - self._header_bytes
            piece, rest = rest[:room], rest[room:]
            self._header_bytes += len(piece)
            super().data_received(cast("bytes", piece))
            if self._header_bytes >= most:
                detail = f"The headers are over the limit max_header_bytes, which is {most:,}."
                self._refuse(ProblemError("headers_too_large", detail, limit="max_header_bytes"))
        if self._timer is None and self._is_unattended:
            self._await_headers()

    def on_headers_complete(self) -> None:
        self._stop_timer()
        self._header_bytes = 0
        super().on_headers_complete()
        self._is_in_body = True
        self.headers = []  # or trailers would join the headers that a gateway has checked

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        if self._timer:  # most callers send all of a refused body before they read the reply
            self._unwanted_bytes += len(body)
            if self._unwanted_bytes > self._limits.max_header_bytes:
                self._await_headers()
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._header_bytes, self._is_in_body = 0, False
        cast("dict[str, Any]", self.scope)[BODY_ARRIVED] = True
        super().on_message_complete()
        if self._is_unattended:  # uvicorn stopped its own timer when the rest of the body came
            self._start_timer(self.timeout_keep_alive, self.transport.close)

    def send_400_response(self, msg: Any) -> None:
        self._refuse(ProblemError("bad_request", "This is not valid HTTP."))

    @property
    def _is_unattended(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _await_headers(self) -> None:
        self._unwanted_bytes = 0
        self._start_timer(self._limits.header_timeout_seconds, self._time_out)

    def _time_out(self) -> None:
        if self._is_in_body or not self._header_bytes:  # there is no question to answer
            self.transport.close()
            return
        seconds = self._limits.header_timeout_seconds
        detail = f"The headers took longer than header_timeout_seconds, which is {seconds:g}."
        self._refuse(ProblemError("request_timeout", detail, limit="header_timeout_seconds"))

    def _refuse(self, error: ProblemError) -> None:
        if self._is_refused:
            return
        self._is_refused = True
        if error.limit:
            get_logger().info("connection_refused", code=error.code, limit=error.limit)
        is_next_to_answer = (
            not (self.cycle.response_started or self.pipeline)
            if self._is_in_body
            else self._is_unattended
        )
        if not is_next_to_answer:  # it would be taken for the reply to another request
            self.transport.close()
            return
        if self._is_in_body:
            self.cycle.disconnected = True
            self.cycle.message_event.set()
        problem = error.problem
        body = msgspec.json.encode(problem)
        head = f"content-type: {PROBLEM}\r\ncontent-length: {len(body)}\r\nconnection: close"
        status = f"HTTP/1.1 {problem.status} {problem.title}"
        self.transport.write(f"{status}\r\n{head}\r\n\r\n".encode() + body)
        self.transport.write_eof()
        self.flow.resume_reading()
        self._start_timer(_LINGER_SECONDS, self.transport.close)

    def _start_timer(self, seconds: float, act: Callable[[], None]) -> None:
        self._stop_timer()
        self._timer = self.loop.call_later(seconds, act)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class CoalescingTransport:
    """Sends a reply's head and body together: uvicorn gives each a system call and a packet.

    A write waits for the next one, or for the loop's next turn. No more than one is ever held, so
    a slow reader still pauses a stream.
    """

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport = transport
        self._loop = loop
        self._held = b""
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if self._held:
            self._held += data
            self._flush()
        else:
            self._held = data
            self._loop.call_soon(self._flush)

    def write_eof(self) -> None:
        self._flush()
        if not self.is_closing():
            self._transport.write_eof()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def _flush(self) -> None:
        data, self._held = self._held, b""
        if data and not self.is_closing():
            self._transport.write(data)
