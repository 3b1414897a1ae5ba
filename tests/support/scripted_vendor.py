"""A vendor on a real socket that says what a test tells it to, in all three wire formats.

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

Wire = Literal["openai", "anthropic", "gemini"]
PASS = '{"justification": "It meets the criteria.", "verdict": "pass", "confidence": 90}'


@dataclass(frozen=True, kw_only=True)
class Call:
    wire: Wire
    path: str
    model: str
    system: str
    user: str
    schema: dict[str, Any] | None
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
        return self.url if provider in {"anthropic", "gemini"} else f"{self.url}/v1"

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
        app.router.add_post("/{_:.*(chat/completions|v1/messages|:generateContent)}", self._answer)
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
    if request.path.endswith(":generateContent"):
        wire, model = "gemini", request.path.rpartition("/")[2].removesuffix(":generateContent")
        system = body["systemInstruction"]["parts"][0]["text"]
        user = body["contents"][-1]["parts"][0]["text"]
        schema = body["generationConfig"].get("responseJsonSchema")
    elif request.path.endswith("/messages"):
        wire, model = "anthropic", body["model"]
        system, user = body["system"], body["messages"][-1]["content"]
        schema = body.get("output_config", {}).get("format", {}).get("schema")
    else:
        wire, model = "openai", body["model"]
        system, user = body["messages"][0]["content"], body["messages"][-1]["content"]
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
    return Call(
        wire=wire,
        path=request.raw_path,
        model=model,
        system=system,
        user=user,
        schema=schema,
        headers={name.lower(): value for name, value in request.headers.items()},
        body=body,
    )


def wire_body(wire: Wire, model: str, reply: Reply) -> dict[str, Any]:
    """Return the JSON that a vendor of this format would send for the reply."""
    if reply.status >= 400:
        return _error_body(wire, reply.status)
    text = reply.text if isinstance(reply.text, str) else json.dumps(reply.text)
    build = {"openai": _openai_body, "anthropic": _anthropic_body, "gemini": _gemini_body}[wire]
    return build(reply.served_model or model, text, reply.finish, reply.usage)


def _openai_body(model, text, finish, usage):
    message = {"role": "assistant", "content": text}
    reason = {"refusal": "content_filter"}.get(finish, finish)
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model}
    body["choices"] = [{"index": 0, "message": message, "finish_reason": reason}]
    if usage:
        counts = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
        body["usage"] = counts | {"total_tokens": sum(usage)}
    return body


def _anthropic_body(model, text, finish, usage):
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": model}
    body["content"] = [{"type": "text", "text": text}]
    body["stop_reason"] = {"stop": "end_turn", "length": "max_tokens"}.get(finish, finish)
    if usage:
        body["usage"] = {"input_tokens": usage[0], "output_tokens": usage[1]}
    return body


def _gemini_body(model, text, finish, usage):
    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}.get(finish, finish)
    content = {"role": "model", "parts": [{"text": text}]}
    body = {"modelVersion": model, "candidates": [{"content": content, "finishReason": reason}]}
    if usage:
        body["usageMetadata"] = {"promptTokenCount": usage[0], "candidatesTokenCount": usage[1]}
    return body


def _error_body(wire, status):
    message = "A scripted fault."
    if wire == "anthropic":
        return {"type": "error", "error": {"type": "api_error", "message": message}}
    if wire == "gemini":
        return {"error": {"code": status, "message": message, "status": "UNKNOWN"}}
    return {"error": {"message": message, "type": "server_error", "param": None, "code": None}}
