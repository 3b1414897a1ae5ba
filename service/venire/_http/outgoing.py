"""Encodes replies. Every error becomes a problem document here, the framework's own included."""

from math import ceil

import msgspec
from litestar.exceptions import HTTPException, MethodNotAllowedException, NotFoundException
from litestar.response import Response
from litestar.types import ASGIApp, Receive, Scope, Send

from venire._http.context import ApiRequest, context_of
from venire._schema.errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields

JSON = "application/json"
JSON_LINES = "application/x-ndjson"
PROBLEM = "application/problem+json"
Reply = Response[bytes]


def json_reply(value: object, *, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
    return Response(
        msgspec.json.encode(value), status_code=status, media_type=JSON, headers=headers
    )


def fast_json_reply(value: object) -> ASGIApp:
    """A plain 200, without the `Response` whose building shows in the cost of a cache hit."""
    body = msgspec.json.encode(value)
    headers = [(b"content-type", JSON.encode()), (b"content-length", b"%d" % len(body))]

    async def reply(_: Scope, __: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body, "more_body": False})

    return reply


def problem_reply(request: ApiRequest, raised: Exception) -> Reply:
    context = context_of(request)
    error = _as_problem(raised)
    problem = error.problem
    context.code = problem.code
    if problem.code == "internal_error":
        context.facts |= fault_fields(raised)
    if problem.usage:
        context.facts["calls"] = problem.usage.calls
    headers = dict(raised.headers or {}) if isinstance(raised, HTTPException) else {}
    if problem.retryable:
        headers["Retry-After"] = str(max(1, ceil(error.retry_after_seconds)))
    if problem.code == "unauthorized":
        headers["WWW-Authenticate"] = "Bearer"
    body = msgspec.json.encode(problem)
    return Response(body, status_code=problem.status, media_type=PROBLEM, headers=headers)


def _as_problem(error: Exception) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case StoreError():
            return ProblemError("store_unavailable", f"This needs Redis. {error}.")
        case NotFoundException():
            return ProblemError("not_found", "There is no such route. /docs lists them.")
        case MethodNotAllowedException():
            return ProblemError("method_not_allowed", "This route does not take that method.")
        case HTTPException(status_code=status) if status < 500:
            return ProblemError("bad_request", "The request is malformed.")
    return ProblemError("internal_error", "A fault in Venire. Its log has this `X-Request-ID`.")
