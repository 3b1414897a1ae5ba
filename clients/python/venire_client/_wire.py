"""Writes request bodies, and reads replies into values or errors."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from venire_client._errors import ProblemError, UnreadableReplyError, error_of
from venire_client._evidence import Problem
from venire_client._retries import retry_after_seconds
from venire_client._values import as_builtin

_T = TypeVar("_T")
_PASSING_STATUSES = (408, 429, 502, 503, 504)

JSON = "application/json"
JSON_LINES = "application/x-ndjson"


def json_body(fields: Mapping[str, Any]) -> bytes:
    """A field that is None is left out.

    Not msgspec, which would quietly send NaN as null and bytes as base64 to be judged.
    """
    given = {name: value for name, value in fields.items() if value is not None}
    text = json.dumps(
        given, ensure_ascii=False, allow_nan=False, default=as_builtin, separators=(",", ":")
    )
    # Half a surrogate pair becomes its JSON escape, which the service reads as U+FFFD.
    return text.encode(errors="backslashreplace")


def segment(name: str) -> str:
    """An id or a name as one part of a path, which cannot lead to another route."""
    if not name.strip(".") or "/" in name:
        raise ValueError(f"{name!r} is not an id or a name.")
    return quote(name, safe="@")


def decode(response: httpx.Response, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError as error:
        raise _unreadable(response, error) from error


def decode_lines(response: httpx.Response, kind: type[_T]) -> list[_T]:
    try:
        return msgspec.json.Decoder(kind).decode_lines(response.content)
    except msgspec.DecodeError as error:
        raise _unreadable(response, error) from error


def _unreadable(response: httpx.Response, error: Exception) -> UnreadableReplyError:
    return UnreadableReplyError(f"The reply to {response.url.path} is not Venire's: {error}")


def problem_in(response: httpx.Response) -> ProblemError:
    try:
        problem = msgspec.json.decode(response.content, type=Problem)
    except msgspec.DecodeError:
        status = response.status_code
        problem = Problem(
            type="about:blank",
            title=response.reason_phrase,
            status=status,
            detail=f"HTTP {status} came from something other than Venire, such as a proxy.",
            code="unexpected_reply",
            retryable=status in _PASSING_STATUSES,
        )
    error = error_of(problem)
    error.retry_after_seconds = retry_after_seconds(response.headers.get("Retry-After", ""))
    error.request_id = response.headers.get("X-Request-ID")
    return error
