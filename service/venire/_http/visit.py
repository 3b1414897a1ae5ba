"""One request's passage through the service, as the gate, the guard and a handler share it."""

from dataclasses import dataclass, field
from typing import Any

from litestar import Request

from venire._engine.tenants import Tenant
from venire._wiring import Service

ApiRequest = Request[Any, Any, Any]


@dataclass(kw_only=True, slots=True)
class Visit:
    service: Service
    headers: dict[bytes, bytes]
    facts: dict[str, object]  # for the log line: never a caller's text
    tenant: Tenant = field(init=False)  # set by the guard, so a route without one cannot use it
    admitted: bool = False
    status: int = 500
    code: str | None = None


def visit_of(request: ApiRequest) -> Visit:
    visit: Visit = request.scope["state"]["visit"]
    return visit
