"""Writes request bodies, and reads replies into values or errors."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from venire_client._errors import ProblemError, UnreadableReplyError, error_of
from venire_client._evidence import Problem
from venire_client._retries import retry_after_seconds

_T = TypeVar("_T")
_PASSING_STATUSES = (408, 429, 502, 503, 504)

JSON = "application/json"
JSON_LINES = "application/x-ndjson"


def json_body(fields: Mapping[str, Any]) -> bytes:
    """A field that is None is left out.

    Not msgspec, which would quietly send NaN as null and bytes as base64 to be judged.
    """
    given = {name: value for name, value in fields.items() if value is not None}
    text = json.dumps(given, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    # Half a surrogate pair becomes its JSON escape, so that only its own row is refused.
    return text.encode(errors="backslashreplace")


def lines_body(rows: Iterable[Mapping[str, Any]] | bytes) -> bytes:
    if isinstance(rows, bytes):
        return rows
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise TypeError("`rows` takes dicts, one for each row, or the bytes of a JSON Lines file.")
    return b"".join(_line(row, number) for number, row in enumerate(rows, 1))


def _line(row: Mapping[str, Any], number: int) -> bytes:
    if not isinstance(row, Mapping):
        raise TypeError(f"Row {number} is a {type(row).__name__}, not a dict.")
    try:
        return json_body(row) + b"\n"
    except (TypeError, ValueError) as error:
        error.add_note(f"This is in row {number}.")
        raise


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
