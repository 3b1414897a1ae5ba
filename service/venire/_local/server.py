"""The service's side of one llama.cpp server: its process and the calls to it."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TypeVar

import httpx
import msgspec
import structlog

from venire._errors import JudgeError
from venire._local.child import Child, spawn
from venire._local.errors import LoadError
from venire._local.orders import EngineOrder

Reply = TypeVar("Reply")

_log = structlog.get_logger()


class LlamaServer:
    """Once started, it comes back by itself at the first call after its process dies."""

    def __init__(self, path: Path, *, context_tokens: int, threads: int) -> None:
        self.key = secrets.token_urlsafe()
        self.url = ""
        self._order = EngineOrder(
            path=str(path), key=self.key, context_tokens=context_tokens, threads=threads
        )
        self._child: Child | None = None
        self._process = AsyncExitStack()
        self._restart: asyncio.Task[None] | None = None
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"},
            timeout=None,  # the caller owns the deadline
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=False,  # no proxy may see these calls
            verify=False,  # plain HTTP on loopback; loading certificates would only cost time
        )

    async def start(self) -> None:
        await self._process.aclose()
        child = await self._process.enter_async_context(spawn("venire._local.engine", self._order))
        try:
            self.url = await child.result()
        except LoadError as error:
            raise LoadError(
                f"llama.cpp could not load {self._order.path}. {error} Check that there is memory "
                "for it, and that it is a whole GGUF file of a chat model; a file that Venire "
                "downloaded is fetched again once you delete it."
            ) from error
        self._child = child

    async def stop(self) -> None:
        self._child = None
        if self._restart:
            self._restart.cancel()
            await asyncio.wait([self._restart])
        await self._process.aclose()
        await self._http.aclose()

    async def call(self, route: str, body: dict[str, Any] | None, reply: type[Reply]) -> Reply:
        """POST `body`, or GET without one. Cancelling hangs up, which stops the model's work."""
        await self._revive()
        method, content = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        try:
            response = await self._http.request(method, self.url + route, content=content)
        except httpx.TransportError as error:
            raise JudgeError("unavailable", "the model's process ended", retry="later") from error
        if response.is_error:
            raise JudgeError("unavailable", f"llama.cpp answered {response.status_code} to {route}")
        try:
            return msgspec.json.decode(response.content, type=reply)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise JudgeError("unreadable", f"llama.cpp's reply to {route} was odd") from error

    async def _revive(self) -> None:
        if self._child and not self._child.alive:
            if self._restart is None or self._restart.done():
                self._restart = asyncio.create_task(self._start_again())
            await asyncio.wait([self._restart])  # goes on even if this call is cancelled
        if not (self._child and self._child.alive):
            raise JudgeError("unavailable", "the model is not running", retry="later")

    async def _start_again(self) -> None:
        _log.warning("local_model_restarting", path=self._order.path)
        try:
            await self.start()
        except (LoadError, OSError) as error:
            _log.error("local_model_restart_failed", detail=str(error))
