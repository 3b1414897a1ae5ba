"""Wraps the whole application: gives each request an id, a span, a log line and a count."""

import asyncio
import random
import re
import time
from typing import Any

from litestar.types import ASGIApp, Receive, Send

from venire._http.context import RequestContext
from venire._service.venire import Venire
from venire._telemetry.logs import fault_fields, get_logger

_REQUEST_ID = re.compile(rb"[\w.:@/+=;|-]{1,200}")
_TRACEPARENT = re.compile(rb"[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}(?:-|$)")
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")
# A request's id is no secret, so it needs no system call. `random.seed` leaves this one alone.
_IDS = random.Random()


class RequestLogMiddleware:
    def __init__(self, app: ASGIApp, *, venire: Venire) -> None:
        self._app = app
        self._venire = venire
        self._parts = venire._parts
        self._log = get_logger().bind()  # or every line would go through a lazy proxy

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        context = RequestContext(venire=self._venire, headers=headers, facts=_identity(headers))
        scope["state"] = {"context": context}
        if (tracer := self._parts.tracer) is None:
            await self._pass(scope, receive, send, context)
            return
        names = ("traceparent", "tracestate")
        carrier = {name: headers.get(name.encode(), b"").decode("latin-1") for name in names}
        with tracer.request(carrier) as span:
            context.facts["trace_id"] = f"{span.get_span_context().trace_id:032x}"
            await self._pass(scope, receive, send, context)
            method, route = _labels(scope)
            tracer.describe_request(span, method=method, route=route, status=context.status)

    async def _pass(
        self, scope: Any, receive: Receive, send: Send, context: RequestContext
    ) -> None:
        started = time.monotonic()
        request_id = (b"x-request-id", str(context.facts["request_id"]).encode())

        async def send_marked(message: Any) -> None:
            if message["type"] == "http.response.start":
                context.status = message["status"]
                message["headers"] = [*message["headers"], request_id, _NO_SNIFFING]
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except asyncio.CancelledError:  # the drain ran out, and the server answers for us
            context.status, context.code = 503, "shutting_down"
            raise
        except Exception as error:  # noqa: BLE001 - the reply is under way, and uvicorn cuts it off
            context.code = "broken_stream"
            context.facts |= fault_fields(error.__cause__ or error)
        finally:
            if context.place:
                context.place.leave()
            self._record(scope, context, seconds=time.monotonic() - started)

    def _record(self, scope: Any, context: RequestContext, *, seconds: float) -> None:
        method, route = _labels(scope)
        status, code = context.status, context.code
        self._parts.metrics.answered(
            route=route, method=method, status=status, code=code, seconds=seconds
        )
        if code:
            context.facts["code"] = code
        write = self._log.error if "frames" in context.facts else self._log.info
        milliseconds = round(seconds * 1000, 1)
        write(
            "request",
            method=method,
            route=route,
            status=status,
            duration_ms=milliseconds,
            **context.facts,
        )


def _identity(headers: dict[bytes, bytes]) -> dict[str, object]:
    given = headers.get(b"x-request-id", b"")
    request_id = given.decode() if _REQUEST_ID.fullmatch(given) else _IDS.randbytes(12).hex()
    if parent := _TRACEPARENT.match(headers.get(b"traceparent", b"")):
        return {"request_id": request_id, "trace_id": parent[1].decode()}
    return {"request_id": request_id}


def _labels(scope: Any) -> tuple[str, str]:
    """Never the path or an odd method itself: both are the caller's text."""
    method = scope["method"] if scope["method"] in _METHODS else "OTHER"
    return method, scope.get("path_template") or "unmatched"
