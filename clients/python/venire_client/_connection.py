"""Where the service is, and the plans for one call and for a wait."""

import os
import secrets
import time
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, TypeVar

import httpx

from venire_client._errors import ProblemError, UnfinishedError, UnreachableError
from venire_client._plans import Plan, Send, Sleep
from venire_client._retries import Retries, may_retry, wait_seconds
from venire_client._wire import JSON, decode, json_body, problem_in

_T = TypeVar("_T")
_DEFAULT_URL = "http://127.0.0.1:8000"
_CONNECT_SECONDS = 10
_LONGEST_DEFAULT_DEADLINE_SECONDS = 600  # the service's, with local judges
_GRACE_SECONDS = 15  # so that the service's own 504, with its ballots, comes first
_FIRST_POLL_SECONDS = 0.05
_LONGEST_POLL_SECONDS = 2


class Connection:
    def __init__(
        self,
        url: str | None,
        *,
        api_key: str | None,
        headers: Mapping[str, str] | None,
        retries: Retries | None,
    ) -> None:
        self._url = _checked_url(url or os.environ.get("VENIRE_URL") or _DEFAULT_URL)
        self._retries = retries or Retries()
        self._headers = httpx.Headers(headers)
        self._headers.setdefault("User-Agent", "venire-client")
        key = (os.environ.get("VENIRE_API_KEY", "") if api_key is None else api_key).strip()
        if not (key.isascii() and key.isprintable()):  # httpx's own error would quote the key
            raise ValueError("The API key holds a character that no key has.")
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def get(self, path: str, kind: type[_T], **query: Any) -> Plan[_T]:
        return decode((yield from self.call("GET", path, query=query)), kind)

    def post(self, path: str, kind: type[_T], fields: Mapping[str, Any] | None = None) -> Plan[_T]:
        """For a request that is safe to repeat."""
        body = None if fields is None else json_body(fields)
        return decode((yield from self.call("POST", path, body=body)), kind)

    def delete(self, path: str) -> Plan[None]:
        """Not repeated: after a lost reply, a second attempt would report a 404."""
        yield from self.call("DELETE", path, is_repeatable=False)

    def call(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, Any] | None = None,
        body: bytes | None = None,
        media_type: str = JSON,
        headers: Mapping[str, str] | None = None,
        is_repeatable: bool = True,
        deadline_seconds: float | None = None,
        also_accepted: int | None = None,
    ) -> Plan[httpx.Response]:
        """Send a request until it succeeds, or raise the last error."""
        silence = (deadline_seconds or _LONGEST_DEFAULT_DEADLINE_SECONDS) + _GRACE_SECONDS
        timeout = httpx.Timeout(silence, connect=_CONNECT_SECONDS, pool=None)
        request = httpx.Request(
            method,
            self._url + path,
            params={name: value for name, value in (query or {}).items() if value is not None},
            content=body,
            headers=self._headers,
            extensions={"timeout": timeout.as_dict()},
        )
        request.headers.update(headers)
        if body is not None:
            request.headers["Content-Type"] = media_type

        started, attempts = time.monotonic(), count(1)
        while True:
            try:
                return (yield from _attempt(request, also_accepted))
            except (ProblemError, UnreachableError) as error:
                seconds = wait_seconds(
                    self._retries,
                    attempts_made=next(attempts),
                    elapsed_seconds=time.monotonic() - started,
                    asked_seconds=getattr(error, "retry_after_seconds", None),
                )
                if seconds is None or not may_retry(error, is_repeatable=is_repeatable):
                    raise
            yield Sleep(seconds)

    def poll(
        self,
        path: str,
        kind: type[_T],
        *,
        until: Callable[[_T], bool],
        progress: Callable[[_T], object] | None,
        wait_seconds: float | None,
    ) -> Plan[_T]:
        """Read a state until it is final. `progress` sees the first, and each that differs."""
        end = time.monotonic() + (float("inf") if wait_seconds is None else wait_seconds)
        pause, seen = _FIRST_POLL_SECONDS, None
        while True:
            state = yield from self.get(path, kind)
            if progress and state != seen:
                progress(state)
            if until(state):
                return state
            if (left := end - time.monotonic()) <= 0:
                raise UnfinishedError(f"{path} is still at work after {wait_seconds:g} seconds.")
            yield Sleep(min(pause, left))
            pause, seen = min(pause * 1.5, _LONGEST_POLL_SECONDS), state


def idempotency_header(key: str | None) -> dict[str, str]:
    """Every attempt carries the same key, so a lost reply cannot double a job."""
    return {"Idempotency-Key": key or secrets.token_hex(16)}


def _attempt(request: httpx.Request, also_accepted: int | None) -> Plan[httpx.Response]:
    try:
        response: httpx.Response = yield Send(request)
    except httpx.RequestError as error:
        place, cause = request.url.netloc.decode(), str(error) or type(error).__name__
        raise UnreachableError(f"Venire at {place} did not answer: {cause}") from error
    is_accepted = (
        response.status_code == also_accepted and response.headers.get("Content-Type") == JSON
    )
    if not (response.is_success or is_accepted):
        raise problem_in(response)
    return response


def _checked_url(text: str) -> str:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment:
        raise ValueError(f"Venire's URL must look like {_DEFAULT_URL}.")
    return str(url).rstrip("/")
