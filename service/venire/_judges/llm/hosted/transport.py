"""The one connection pool that all judges share, and a bounded exchange over it."""

import zlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import cast
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from aiohttp.http import HttpProcessingError
from httpx_aiohttp import AiohttpTransport

from venire import __version__
from venire._schema.errors import ConfigError, JudgeError

MAX_REPLY_BYTES = 2 * 2**20
USUAL_HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json",
    "Accept-Encoding": "identity",
    "User-Agent": f"venire/{__version__}",
}
# Each judge has its own cap. A shared one would let a hung vendor starve the others.
_LIMITS = httpx.Limits(max_connections=None, keepalive_expiry=30)
# The transport lets aiohttp's own errors through where the peer does not speak proper HTTP.
_NETWORK_ERRORS = (
    httpx.TransportError,
    aiohttp.ClientError,
    HttpProcessingError,
    OSError,
    UnicodeError,
    zlib.error,
)


@asynccontextmanager
async def open_transport() -> AsyncIterator[httpx.AsyncBaseTransport]:
    """Honours `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`."""
    proxies = {
        scheme: _proxy(scheme, address)
        for scheme, address in getproxies().items()
        if scheme in {"http", "https"}
    }
    async with AsyncExitStack() as stack:
        direct = await stack.enter_async_context(AiohttpTransport(limits=_LIMITS))
        proxied = {
            scheme: await stack.enter_async_context(AiohttpTransport(limits=_LIMITS, proxy=proxy))
            for scheme, proxy in proxies.items()
        }
        yield _ProxyRouter(direct, proxied) if proxied else direct


async def exchange(
    transport: httpx.AsyncBaseTransport, request: httpx.Request, *, max_bytes: int = MAX_REPLY_BYTES
) -> tuple[httpx.Response, bytes]:
    """Return the response and its whole body. A client's cookies and redirects are not wanted."""
    try:
        response = await transport.handle_async_request(request)
        stream = cast("httpx.AsyncByteStream", response.stream)
        received = bytearray()
        try:
            async for chunk in stream:
                received += chunk
                _check_size(len(received), max_bytes)
        finally:
            await stream.aclose()
        body = bytes(received)
        if body.startswith(b"\x1f\x8b"):  # gzip, from a gateway that ignores `Accept-Encoding`
            body = zlib.decompressobj(wbits=31).decompress(body, max_bytes + 1)
            _check_size(len(body), max_bytes)
    except _NETWORK_ERRORS as error:
        # The cause is left off because aiohttp's errors carry the request's headers, key and all.
        detail = f"the connection failed ({type(error.__cause__ or error).__name__})"
        raise JudgeError("unavailable", detail, retry="later") from None
    return response, body


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise JudgeError("unreadable", f"the reply is over {max_bytes // 2**20} MiB")


def _proxy(scheme: str, address: str) -> httpx.Proxy:
    try:
        proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx.InvalidURL):
        proxy = None
    if proxy is None or proxy.url.scheme not in {"http", "https"}:
        raise ConfigError(
            f"{scheme.upper()}_PROXY",
            "is not the address of an HTTP proxy",
            hint="Write it like http://proxy:3128, or unset it.",
        )
    return proxy


class _ProxyRouter(httpx.AsyncBaseTransport):
    """Decides once for each host; aiohttp's `trust_env` would use a thread on every call."""

    def __init__(self, direct: AiohttpTransport, proxied: dict[str, AiohttpTransport]) -> None:
        self._direct = direct
        self._proxied = proxied
        self._routes: dict[tuple[str, bytes], AiohttpTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        origin = scheme, netloc = request.url.scheme, request.url.netloc
        if origin not in self._routes:
            exempt = scheme not in self._proxied or proxy_bypass(netloc.decode())
            self._routes[origin] = self._direct if exempt else self._proxied[scheme]
        return await self._routes[origin].handle_async_request(request)
