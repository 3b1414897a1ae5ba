"""Reads what a caller sends: a body within its limit, and a query string."""

import asyncio
from collections.abc import AsyncIterator
from typing import TypeVar

import msgspec

from venire._decoding import decode_json, invalid
from venire._errors import ProblemError
from venire._http.visit import ApiRequest, visit_of

_T = TypeVar("_T")
_MAX_SILENCE_SECONDS = 30  # a stalled upload holds a place in flight


async def read_json(request: ApiRequest, kind: type[_T]) -> _T:
    """Whatever the `Content-Type`: `curl -d` calls JSON a form."""
    limits = visit_of(request).service.settings.config.limits
    chunks = read_chunks(request, max_bytes=limits.max_body_bytes, limit="max_body_bytes")
    return decode_json(b"".join([chunk async for chunk in chunks]), kind, limits)


async def read_chunks(request: ApiRequest, *, max_bytes: int, limit: str) -> AsyncIterator[bytes]:
    headers = visit_of(request).headers
    if headers.get(b"content-encoding", b"identity").lower() != b"identity":
        raise ProblemError("unsupported_encoding", "Send the body without `Content-Encoding`.")
    declared, received, more = int(headers.get(b"content-length", 0)), 0, True
    while more and declared <= max_bytes:
        chunk, more = await _receive(request)
        if (received := received + len(chunk)) > max_bytes:
            break
        yield chunk
    if max(declared, received) > max_bytes:
        detail = f"The body is over the limit {limit}, which is {max_bytes:,}."
        raise ProblemError("body_too_large", detail, limit=limit)


def read_query(request: ApiRequest, kind: type[_T]) -> _T:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise invalid(kind, error) from None


async def _receive(request: ApiRequest) -> tuple[bytes, bool]:
    try:
        async with asyncio.timeout(_MAX_SILENCE_SECONDS):
            message = await request.receive()
    except TimeoutError:
        detail = f"No part of the body came for {_MAX_SILENCE_SECONDS} seconds."
        raise ProblemError("request_timeout", detail) from None
    if message["type"] != "http.request":
        raise ProblemError("bad_request", "The caller left before the body was whole.")
    return message["body"], message["more_body"]
