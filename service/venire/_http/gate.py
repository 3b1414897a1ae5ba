"""Stands around the whole application: gives each request an id, a span, a log line and a count."""

import asyncio
import re
import secrets
import time
from typing import Any

import structlog
from litestar.types import ASGIApp, Receive, Send

from venire._http.access import Access
from venire._http.visit import Visit
from venire._telemetry.logs import fault_fields
from venire._wiring import Service

_REQUEST_ID = re.compile(rb"[\w.:@/+=;|-]{1,200}")
_TRACEPARENT = re.compile(rb"[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}(?:-|$)")
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_NO_SNIFFING = (b"x-content-type-options", b"nosniff")


class Gate:
    def __init__(self, app: ASGIApp, *, service: Service, access: Access) -> None:
        self._app = app
        self._service = service
        self._access = access
        self._log = structlog.get_logger().bind()  # or every line would go through a lazy proxy

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        visit = Visit(service=self._service, headers=headers, facts=_identity(headers))
        scope["state"] = {"visit": visit}
        if (tracer := self._service.tracer) is None:
            await self._pass(scope, receive, send, visit)
            return
        names = ("traceparent", "tracestate")
        context = {name: headers.get(name.encode(), b"").decode("latin-1") for name in names}
        with tracer.request(context) as span:
            visit.facts["trace_id"] = f"{span.get_span_context().trace_id:032x}"
            await self._pass(scope, receive, send, visit)
            method, route = _labels(scope)
            tracer.describe_request(span, method=method, route=route, status=visit.status)

    async def _pass(self, scope: Any, receive: Receive, send: Send, visit: Visit) -> None:
        started = time.monotonic()
        request_id = (b"x-request-id", str(visit.facts["request_id"]).encode())

        async def send_marked(message: Any) -> None:
            if message["type"] == "http.response.start":
                visit.status = message["status"]
                message["headers"] = [*message["headers"], request_id, _NO_SNIFFING]
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except asyncio.CancelledError:  # the drain ran out, and the server answers for us
            visit.status, visit.code = 503, "shutting_down"
            raise
        except Exception as error:  # noqa: BLE001 - the reply is under way, and uvicorn cuts it off
            visit.code = "broken_stream"
            visit.facts |= fault_fields(error.__cause__ or error)
        finally:
            self._access.leave(visit)
            self._record(scope, visit, seconds=time.monotonic() - started)

    def _record(self, scope: Any, visit: Visit, *, seconds: float) -> None:
        method, route = _labels(scope)
        status, code = visit.status, visit.code
        self._service.metrics.answered(
            route=route, method=method, status=status, code=code, seconds=seconds
        )
        if code:
            visit.facts["code"] = code
        write = self._log.error if "frames" in visit.facts else self._log.info
        milliseconds = round(seconds * 1000, 1)
        write(
            "request",
            method=method,
            route=route,
            status=status,
            duration_ms=milliseconds,
            **visit.facts,
        )


def _identity(headers: dict[bytes, bytes]) -> dict[str, object]:
    given = headers.get(b"x-request-id", b"")
    request_id = given.decode() if _REQUEST_ID.fullmatch(given) else secrets.token_hex(12)
    if parent := _TRACEPARENT.match(headers.get(b"traceparent", b"")):
        return {"request_id": request_id, "trace_id": parent[1].decode()}
    return {"request_id": request_id}


def _labels(scope: Any) -> tuple[str, str]:
    """Never the path or an odd method itself: both are the caller's text."""
    method = scope["method"] if scope["method"] in _METHODS else "OTHER"
    return method, scope.get("path_template") or "unmatched"
