"""The service's side of one model's process, and the calls to it."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any, TypeVar

import httpx
import msgspec

from venire._judges.llm.local.child import Child, Reporter, spawn
from venire._judges.llm.local.child_args import EngineArgs, EngineInfo, OnnxRequest
from venire._judges.llm.local.errors import ChildDiedError, LoadError
from venire._schema.errors import JudgeError
from venire._telemetry.logs import get_logger

Reply = TypeVar("Reply")


class EngineServer:
    """Once started, it comes back by itself at the first call after its process dies."""

    def __init__(self, args: EngineArgs) -> None:
        self.info = EngineInfo(llama_url="", runs_on="")
        self._args = args
        self._child: Child | None = None
        self._process = AsyncExitStack()
        self._restart: asyncio.Task[None] | None = None
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {args.key}", "Content-Type": "application/json"},
            timeout=None,  # the caller owns the deadline
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=False,  # no proxy may see these calls
            verify=False,  # plain HTTP on loopback; loading certificates would only cost time
        )

    async def start(self, report: Reporter | None = None) -> None:
        await self._process.aclose()
        child = await self._process.enter_async_context(
            spawn("venire._judges.llm.local.engine", self._args)
        )
        try:
            self.info = msgspec.json.decode(await child.result(report), type=EngineInfo)
        except ChildDiedError as error:
            raise LoadError(
                f"Could not load {self._args.path}. {error} Check that there is memory "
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

    async def call(
        self, route: str, body: OnnxRequest | dict[str, Any] | None, reply: type[Reply]
    ) -> Reply:
        """POST `body`, or GET without one. Cancelling hangs up, which stops the model's work."""
        await self._revive()
        method, content = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        url = self.info.onnx_url if isinstance(body, OnnxRequest) else self.info.llama_url
        try:
            response = await self._http.request(method, f"{url}{route}", content=content)
        except httpx.TransportError as error:
            raise JudgeError("unavailable", "the model's process ended", retry="later") from error
        if response.is_error:
            detail = f"the model answered {response.status_code} to {route}"
            raise JudgeError("unavailable", detail, rejected=response.is_client_error)
        try:
            return msgspec.json.decode(response.content, type=reply)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise JudgeError("unreadable", f"the model sent a bad reply to {route}") from error

    async def _revive(self) -> None:
        if self._child and not self._child.alive:
            if self._restart is None or self._restart.done():
                self._restart = asyncio.create_task(self._start_again())
            await asyncio.wait([self._restart])  # goes on even if this call is cancelled
        if not (self._child and self._child.alive):
            raise JudgeError("unavailable", "the model is not running", retry="later")

    async def _start_again(self) -> None:
        get_logger().warning("local_model_restarting", path=self._args.path)
        try:
            await self.start()
        except (LoadError, OSError) as error:
            get_logger().error("local_model_restart_failed", detail=str(error))
