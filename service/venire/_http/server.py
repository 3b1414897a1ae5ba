"""Runs the application on uvicorn, from the first connection to the end of the drain."""

import asyncio
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import msgspec
import uvicorn

from venire import __version__
from venire._http.listener import url_of
from venire._http.outgoing import PROBLEM
from venire._http.protocol import HttpProtocol
from venire._http.request_log import RequestLogMiddleware
from venire._schema.errors import ProblemError
from venire._service.wiring import Parts
from venire._telemetry.logs import get_logger

# Longer than gateways keep an idle connection, so that it is never we who close one under them.
_KEEP_ALIVE_SECONDS = 75


async def run_server(app: RequestLogMiddleware, listener: socket.socket, parts: Parts) -> None:
    """Serve until a signal comes, or raise `LoadError` where a local judge cannot be had."""
    server = _Server(app, parts)
    log = get_logger()
    serving = asyncio.create_task(server.serve([listener]))
    warming = asyncio.create_task(parts.readiness.wait_until_warm())
    log.info(
        "listening", url=url_of(listener), version=__version__, judges=list(parts.settings.judges)
    )
    try:
        await asyncio.wait([serving, warming], return_when=asyncio.FIRST_COMPLETED)
        if warming.done():
            warming.result()
            log.info("ready")
        await serving
    finally:
        warming.cancel()
        server.stop(delay_seconds=0)
        await serving


class _Server(uvicorn.Server):
    def __init__(self, app: RequestLogMiddleware, parts: Parts) -> None:
        self._terms = parts.settings.config.server
        self._stopping = parts.readiness.stopping
        limits = parts.settings.config.limits
        config = uvicorn.Config(
            partial(_answer_even_if_cut_off, app),
            interface="asgi3",
            http=cast("type[HttpProtocol]", partial(HttpProtocol, limits=limits)),
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            backlog=4096,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=self._terms.drain_timeout_seconds,
        )
        super().__init__(config)

    def stop(self, *, delay_seconds: int) -> None:
        """Turn readiness off, and go on serving for the delay, while gateways take notice."""
        if not self.should_exit:
            get_logger().info("draining", delay_seconds=delay_seconds)
            self.config.timeout_lame_duck = delay_seconds
            self.should_exit = True
            self._stopping.set()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own would raise the signal again, before the rest of the service closes."""
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGTERM, self._on_terminate)
        loop.add_signal_handler(signal.SIGINT, self._on_interrupt)
        yield

    def _on_terminate(self) -> None:
        self.stop(delay_seconds=self._terms.drain_delay_seconds)

    def _on_interrupt(self) -> None:
        if self.should_exit:
            self.force_exit = True
            for connection in list(self.server_state.connections):
                connection.transport.abort()
            for task in self.server_state.tasks:
                task.cancel()
        self.stop(delay_seconds=0)


async def _answer_even_if_cut_off(
    app: RequestLogMiddleware, scope: Any, receive: Any, send: Any
) -> None:
    """When the drain's time is up, uvicorn would send a plain 500, which callers do not retry."""
    try:
        await app(scope, receive, send)
    except asyncio.CancelledError as cancellation:
        error = ProblemError("shutting_down", "This replica stopped before it had the answer.")
        headers = [(b"content-type", PROBLEM.encode()), (b"retry-after", b"1")]
        try:
            await send({"type": "http.response.start", "status": 503, "headers": headers})
        except RuntimeError:  # another reply is under way, and must be seen to break off
            raise cancellation from None
        await send({"type": "http.response.body", "body": msgspec.json.encode(error.problem)})
