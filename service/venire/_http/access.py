"""Who may call the API, as which tenant, and whether there is room for them."""

import hashlib
import hmac
import re
from typing import Any

from venire._errors import ProblemError
from venire._http.visit import ApiRequest, Visit, visit_of
from venire._wiring import Service

_SOLE_TENANT = "default"
_LOOPBACK = re.compile(
    rb"(?:(?:[\w-]+\.)*localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])(?::\d+)?", re.IGNORECASE
)
_TENANT_NAME = re.compile(rb"[!-~](?:[ -~]{0,254}[!-~])?")


class Access:
    def __init__(self, service: Service, *, trust_gateway: bool) -> None:
        settings = service.settings
        self._service = service
        self._keys = [(_digest(key.encode()), name) for key, name in settings.tenant_of_key.items()]
        self._is_open = not (self._keys or trust_gateway)
        self._header = settings.config.server.tenant_header if trust_gateway else None
        self._max_in_flight = settings.config.limits.max_in_flight
        self._in_flight = 0
        service.metrics.requests_in_flight.set_function(lambda: self._in_flight)

    async def admit(self, request: ApiRequest) -> None:
        visit = visit_of(request)
        name = self._holder_of_key(visit) if self._keys else _SOLE_TENANT
        if self._header:
            name = self._named_by_gateway(request.scope["headers"], self._header)
        if self._is_open:
            _refuse_other_sites(visit)
        visit.facts["tenant"] = name
        if self._in_flight >= self._max_in_flight:
            detail = f"This replica is at its max_in_flight of {self._max_in_flight:,}."
            raise ProblemError("overloaded", detail, limit="max_in_flight")
        self._in_flight += 1
        visit.admitted = True
        visit.tenant = self._service.tenants.named(name)
        await visit.tenant.count_request()

    def leave(self, visit: Visit) -> None:
        self._in_flight -= visit.admitted

    def _holder_of_key(self, visit: Visit) -> str:
        scheme, _, key = visit.headers.get(b"authorization", b"").partition(b" ")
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


def _refuse_other_sites(visit: Visit) -> None:
    """With no key, any page that the user opens could spend their vendor credit on loopback."""
    origin = visit.headers.get(b"origin")
    host = visit.headers.get(b"host", b"localhost")  # a site can point its own name at loopback
    is_browser = origin or visit.headers.get(b"user-agent", b"").startswith(b"Mozilla/")
    if (
        visit.headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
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
