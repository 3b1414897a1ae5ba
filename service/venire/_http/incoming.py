"""Reads what a caller sends: a body within its limit, and a query string."""

import asyncio
from collections.abc import AsyncIterator, Container, Hashable
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from litestar.types import ReceiveMessage

from venire._http.context import ApiRequest, context_of
from venire._schema.decoding import decode_json, invalid, too_large
from venire._schema.errors import ProblemError

BODY_ARRIVED = "venire.body_arrived"  # in the scope, once the server holds the last byte
_T = TypeVar("_T")
_MAX_SILENCE_SECONDS = 30  # a stalled upload holds a place in flight


async def read_json(request: ApiRequest, kind: type[_T]) -> _T:
    """Whatever the `Content-Type`: `curl -d` calls JSON a form."""
    limits = context_of(request).parts.settings.config.limits
    chunks = read_chunks(request, max_bytes=limits.max_body_bytes, limit="max_body_bytes")
    return decode_json(b"".join([chunk async for chunk in chunks]), kind, limits)


async def read_chunks(
    request: ApiRequest, *, max_bytes: int, limit: str, by_line: bool = False
) -> AsyncIterator[bytes]:
    """`by_line` says that the reader keeps one line at a time, so only that counts as in flight."""
    context = context_of(request)
    headers, place = context.headers, context.place
    assert place, "only guarded routes read a body"
    max_line_bytes = context.parts.settings.config.limits.max_body_bytes
    if headers.get(b"content-encoding", b"identity").lower() != b"identity":
        raise ProblemError("unsupported_encoding", "Send the body without `Content-Encoding`.")
    declared, received, more = int(headers.get(b"content-length", 0)), 0, True
    if declared <= max_bytes and not by_line:
        place.expect(declared)
    line_start = 0
    while more and declared <= max_bytes:
        chunk, more = await _receive(request)
        if (received := received + len(chunk)) > max_bytes:
            break
        place.hold(min(received - line_start, max_line_bytes) if by_line else received)
        if by_line and (newline := chunk.rfind(b"\n")) >= 0:
            line_start = received - len(chunk) + newline + 1
        yield chunk
    if max(declared, received) > max_bytes:
        raise too_large(limit, max_bytes)


def read_query(request: ApiRequest, kind: type[_T], *, lists: Container[str] = ()) -> _T:
    """A repeated parameter of `lists` is joined by commas. Any other must agree with itself.

    But a field that is a list takes each as it is, and one that is a dict takes `field.KEY`.
    """
    shapes = _shapes_of(cast(Hashable, kind))
    given: dict[str, Any] = {}
    for name, repeated in request.query_params.dict().items():
        values, (field, has_key, key) = list(dict.fromkeys(repeated)), name.partition(".")
        if shapes.get(name) is list:
            given[name] = values
        elif len(values) > 1 and name not in lists:
            detail = "This parameter is given more than once, with different values."
            raise ProblemError("invalid_request", detail, field=name)
        elif shapes.get(field) is not dict:
            given[name] = ",".join(values)
        elif has_key:
            given.setdefault(field, {})[key] = values[0]
        else:
            raise ProblemError("invalid_request", f"Write `{field}.KEY=VALUE`.", field=field)
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise invalid(kind, error) from None


@cache
def _shapes_of(kind: Any) -> dict[str, object]:
    return {field.encode_name: field.default_factory for field in msgspec.structs.fields(kind)}


async def _receive(request: ApiRequest) -> tuple[bytes, bool]:
    # Most bodies come with their headers, and need no timer.
    message = await (request.receive() if BODY_ARRIVED in request.scope else _wait_for(request))
    if message["type"] != "http.request":
        raise ProblemError("bad_request", "The caller left before the body was whole.")
    return message["body"], message["more_body"]


async def _wait_for(request: ApiRequest) -> ReceiveMessage:
    try:
        async with asyncio.timeout(_MAX_SILENCE_SECONDS):
            return await request.receive()
    except TimeoutError:
        detail = f"No part of the body came for {_MAX_SILENCE_SECONDS} seconds."
        raise ProblemError("request_timeout", detail, limit="max_silence_seconds") from None
