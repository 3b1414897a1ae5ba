"""A vendor on a real socket that says what a test tells it to, in every wire format.

    with ScriptedVendor(lambda call: Reply('{"verdict": "pass"}')) as vendor:
        JudgeConfig(provider="anthropic", model="m", base_url=vendor.base_url("anthropic"))
        ...
        vendor.script = lambda call: Reply(status=503)  # replace it at any time
        vendor.calls  # every `Call`, in order of arrival
        vendor.peak_concurrency["m"], vendor.in_flight["m"], vendor.open_connections

The path chooses the format. The server has its own thread and loop, so sync tests, async tests and
other processes can all call it. A script may be async, and runs on that loop. If it raises, the
caller gets a 500 and the `with` block raises the same error on its way out.
"""

import asyncio
import inspect
import json
import threading
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from aiohttp import web

from tests.support.wire_calls import read_request
from tests.support.wire_replies import wire_body

Wire = Literal["openai", "responses", "decisions", "completions", "anthropic", "gemini", "bedrock"]
_ROUTES = "completions|responses|decisions|v1/messages|:rawPredict|:generateContent|converse"
_AT_THE_ROOT = {"anthropic", "gemini", "vertex", "bedrock"}
PASS = '{"justification": "It meets the criteria.", "verdict": "pass", "confidence": 90}'


@dataclass(frozen=True, kw_only=True)
class Call:
    wire: Wire
    path: str
    model: str
    system: str
    user: str
    schema: dict[str, Any] | None
    choices: tuple[str, ...] = ()  # at Decisions
    images: tuple[tuple[str, str], ...] = ()  # media type and base64
    headers: dict[str, str]  # names in lower case
    body: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    text: str | dict[str, Any] = PASS  # a dict is sent as its JSON text
    finish: str = "stop"  # "stop", "length" and "refusal" are translated; others go as they are
    usage: tuple[int, int] | None = (100, 20)  # input and output tokens
    served_model: str | None = None  # by default, the model that was asked for
    delay: float = 0  # seconds
    hang: bool = False  # until the caller leaves
    drop: bool = False  # close the connection without a word
    status: int = 200  # from 400 up, the default body is the format's own error
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = None  # bytes, text or a JSON value, sent in place of the format's own
    odds: dict[str, float] = field(default_factory=lambda: {"Yes": 0.9, "No": 0.1})  # at Decisions
    # In place of `text`: tokens, each a string or the odds of alternatives, the first written.
    weighed: list[str | dict[str, float]] | None = None


Script = Callable[[Call], Reply | Awaitable[Reply]]


class ScriptedVendor:
    def __init__(self, script: Script = lambda call: Reply()):
        self.script = script
        self.calls: list[Call] = []
        self.in_flight: Counter[str] = Counter()
        self.peak_concurrency: Counter[str] = Counter()
        self._script_errors: list[Exception] = []

    def base_url(self, provider: str = "openai") -> str:
        """Return what a judge of this provider takes as its `base_url`."""
        return self.url if provider in _AT_THE_ROOT else f"{self.url}/v1"

    @property
    def open_connections(self) -> int:
        return len(self._runner.server.connections)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._script_errors:
            raise self._script_errors[0]

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post(f"/{{_:.*({_ROUTES})}}", self._answer)
        self._runner = web.AppRunner(
            app, handler_cancellation=True, access_log=None, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _answer(self, request):
        call = _read_call(request, json.loads(await request.read()))
        self.calls.append(call)
        self.in_flight[call.model] += 1
        self.peak_concurrency[call.model] = max(
            self.peak_concurrency[call.model], self.in_flight[call.model]
        )
        try:
            reply = self.script(call)
            if inspect.isawaitable(reply):
                reply = await reply
            await (asyncio.Event().wait() if reply.hang else asyncio.sleep(reply.delay))
        except Exception as error:  # noqa: BLE001 - raised again in the test's own thread
            self._script_errors.append(error)
            reply = Reply(status=500)
        finally:
            self.in_flight[call.model] -= 1
        if reply.drop and request.transport:
            request.transport.abort()
        body = wire_body(call.wire, call.model, reply) if reply.body is None else reply.body
        if not isinstance(body, str | bytes):
            body = json.dumps(body)
        return web.Response(
            status=reply.status,
            headers={"Content-Type": "application/json"} | reply.headers,
            body=body.encode() if isinstance(body, str) else body,
        )


def _read_call(request, body):
    headers = {name.lower(): value for name, value in request.headers.items()}
    asked = read_request(request.raw_path, body)
    return Call(path=request.raw_path, headers=headers, body=body, **asked)
