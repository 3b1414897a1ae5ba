"""The service that a command talks to: the one at `--url`, or Venire in its own process."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar

import httpx
import msgspec

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._schema.api.problem import Problem, RowCause

Reply = TypeVar("Reply")

_KEY_VARIABLE = "VENIRE_API_KEY"
_TIMEOUT = httpx.Timeout(300, connect=10)
_PATIENCE_SECONDS = 30
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 5.0
_WARM_UP_POLL_SECONDS = 0.5
_GATEWAY_FAULTS = (429, 502, 503, 504)


class ServiceError(CannotRunError):
    """The service refused a request, or did not answer it."""

    def __init__(
        self,
        cause: str,
        *,
        code: str | None = None,
        retryable: bool = False,
        causes: Sequence[RowCause] = (),
    ) -> None:
        super().__init__(cause)
        self.code, self.retryable, self.causes = code, retryable, causes


class Remote:
    """Retries temporary faults, so every request made here must be safe to repeat."""

    def __init__(self, http: httpx.Client, display: Display, *, name: str) -> None:
        self._http = http
        self._display = display
        self._name = name

    def call(
        self,
        method: str,
        path: str,
        reply: type[Reply],
        *,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        json_lines: Callable[[], Iterable[bytes]] | None = None,
    ) -> Reply:
        """`json_lines` gives the body anew for each attempt."""
        kind = {"content-type": "application/x-ndjson"} if json_lines else {}

        def attempt() -> Reply:
            response = self._http.request(
                method,
                path,
                params=params,
                headers={**kind, **(headers or {})},
                json=json,
                content=json_lines() if json_lines else None,
            )
            return self._decoded(self._accepted(response).content, reply)

        return self._patiently(attempt)

    def download(self, path: str, into: Path) -> None:
        def attempt() -> None:
            with self._http.stream("GET", path) as response, into.open("wb") as file:
                file.writelines(self._accepted(response).iter_bytes())

        self._patiently(attempt)

    def wait_until_ready(self) -> None:
        """Wait for as long as local judges load. A service that is not there fails at once."""
        while True:
            try:
                self._once(lambda: self._accepted(self._http.get("/readyz")))
            except ServiceError as error:
                if error.code is None:
                    raise
                if error.code != "warming_up":  # a gateway need not pass the probe through
                    return
                self._display.status(str(error))
                time.sleep(_WARM_UP_POLL_SECONDS)
            else:
                return

    def _patiently(self, attempt: Callable[[], Reply]) -> Reply:
        give_up_at, pause = None, _FIRST_PAUSE_SECONDS
        while True:
            try:
                return self._once(attempt)
            except ServiceError as error:
                give_up_at = give_up_at or time.monotonic() + _PATIENCE_SECONDS
                if not error.retryable or time.monotonic() > give_up_at:
                    raise
                self._display.status(f"Trying again: {error}")
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _once(self, attempt: Callable[[], Reply]) -> Reply:
        try:
            return attempt()
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise ServiceError(f"{self._name} did not answer: {cause}.", retryable=True) from error

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        status = response.status_code
        try:
            problem = msgspec.json.decode(response.read(), type=Problem)
        except msgspec.DecodeError:
            cause = f"{self._name} answered {status} {response.reason_phrase}. Check `--url`."
            raise ServiceError(cause, code="foreign", retryable=status in _GATEWAY_FAULTS) from None
        cause = problem.detail
        if problem.code == "unauthorized":
            cause = f"{self._name} needs a valid key. Put one in {_KEY_VARIABLE}."
        retryable = problem.retryable and problem.code != "spend_cap_reached"
        raise ServiceError(
            cause, code=problem.code, retryable=retryable, causes=problem.causes or ()
        )

    def _decoded(self, body: bytes, reply: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(body, type=reply)
        except msgspec.DecodeError as error:
            raise ServiceError(
                f"{self._name} sent a reply that this command cannot read ({error}). "
                "Check that it is Venire, of this command's version."
            ) from error


@contextmanager
def open_remote(
    url: str | None,
    config: Path | None,
    display: Display,
    *,
    calibrates: bool = False,
    needs_judges: bool = True,
    reads_history: bool = False,
) -> Iterator[Remote]:
    client: AbstractContextManager[httpx.Client]
    if url is None:
        display.status("Starting")
        from venire._cli.in_process import open_in_process  # slow, and `--url` does not need it

        name = "Venire"
        client = open_in_process(
            config,
            display,
            calibrates=calibrates,
            needs_judges=needs_judges,
            reads_history=reads_history,
        )
    else:
        url, key = _checked_url(url), _key()
        address = httpx.URL(url).copy_with(userinfo=b"", query=None)
        name = f"The service at {str(address).rstrip('/')}"
        headers = {"authorization": f"Bearer {key}"} if key else {}
        client = httpx.Client(base_url=url, headers=headers, timeout=_TIMEOUT)
    with client as http:
        remote = Remote(http, display, name=name)
        remote.wait_until_ready()
        yield remote


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise CannotRunError("`--url` must look like http://127.0.0.1:8000.")
    return url.rstrip("/").removesuffix("/v1")


def _key() -> str:
    key = os.environ.get(_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CannotRunError(f"{_KEY_VARIABLE} holds a character that no key has.")
    return key
