"""Who may call the API, as which tenant, and whether there is room for them."""

import hashlib
import hmac
import re
from typing import Any

from venire._engine.limits.in_flight import InFlightLimit, Place
from venire._http.context import ApiRequest, RequestContext, context_of
from venire._schema.errors import ProblemError
from venire._service.wiring import Parts

_SOLE_TENANT = "default"
_LOOPBACK = re.compile(
    rb"(?:(?:[\w-]+\.)*localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?::\d+)?", re.IGNORECASE
)
_TENANT_NAME = re.compile(rb"[!-~](?:[ -~]{0,254}[!-~])?")


class Access:
    def __init__(self, parts: Parts, *, trust_gateway: bool) -> None:
        settings = parts.settings
        self._parts = parts
        self._keys = [(_digest(key.encode()), name) for key, name in settings.tenant_of_key.items()]
        self._is_open = not (self._keys or trust_gateway)
        self._header = settings.config.server.tenant_header if trust_gateway else None
        limits = settings.config.limits
        self._requests = InFlightLimit("max_in_flight", limits.max_in_flight)
        self._bodies = InFlightLimit("max_bytes_in_flight", limits.max_bytes_in_flight)
        parts.metrics.requests_in_flight.set_function(lambda: self._requests.total)

    async def admit(self, request: ApiRequest) -> None:
        context = context_of(request)
        name = self._holder_of_key(context) if self._keys else _SOLE_TENANT
        if self._header:
            name = self._named_by_gateway(request.scope["headers"], self._header)
        if self._is_open:
            _refuse_other_sites(context)
        context.facts["tenant"] = name
        context.place = Place(name, requests=self._requests, bodies=self._bodies)
        context.tenant = self._parts.tenants.named(name)
        await context.tenant.count_request()

    def _holder_of_key(self, context: RequestContext) -> str:
        scheme, _, key = context.headers.get(b"authorization", b"").partition(b" ")
        # Digests have one length and every one is compared, so timing tells nothing of a key.
        given = _digest(key.strip())
        holders = [name for digest, name in self._keys if hmac.compare_digest(digest, given)]
        if scheme.lower() != b"bearer" or not holders:
            raise ProblemError("unauthorized", "Send a valid key as `Authorization: Bearer KEY`.")
        return holders[0]

    @staticmethod
    def _named_by_gateway(headers: Any, header: str) -> str:
        wanted = header.lower().encode()
        # Two values mean that the gateway added to the caller's own instead of replacing it.
        names = [value for name, value in headers if name == wanted]
        if len(names) != 1 or b"," in names[0] or not _TENANT_NAME.fullmatch(names[0]):
            detail = f"The gateway must send one tenant's name, in ASCII, in {header}."
            raise ProblemError("unauthorized", detail)
        return str(names[0].decode())


def _refuse_other_sites(context: RequestContext) -> None:
    """With no key, any page that the user opens could spend their vendor credit on loopback."""
    origin = context.headers.get(b"origin")
    host = context.headers.get(b"host", b"localhost")  # a site can point its own name at loopback
    is_browser = origin or context.headers.get(b"user-agent", b"").startswith(b"Mozilla/")
    if (
        context.headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
        or (is_browser and not _LOOPBACK.fullmatch(host))
        or (origin and origin.partition(b"://")[2] != host)
    ):
        raise ProblemError(
            "forbidden",
            "Without API keys, a browser may call only from this service's own pages, at a "
            "loopback address. Set VENIRE_API_KEYS, or pass --trust-gateway.",
        )


def _digest(key: bytes) -> bytes:
    return hashlib.sha256(key).digest()
