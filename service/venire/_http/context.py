"""What the middleware, the access check and a handler share about one request."""

from dataclasses import dataclass, field
from typing import Any

from litestar import Request

from venire._engine.limits.in_flight import Place
from venire._engine.tenants import Tenant
from venire._service.venire import Venire
from venire._service.wiring import Parts

ApiRequest = Request[Any, Any, Any]


@dataclass(kw_only=True, slots=True)
class RequestContext:
    venire: Venire
    headers: dict[bytes, bytes]
    facts: dict[str, object]  # for the log line: never a caller's text
    tenant: Tenant = field(init=False)  # set by the guard, so a route without one cannot use it
    place: Place | None = None  # once it is admitted
    status: int = 500
    code: str | None = None

    @property
    def parts(self) -> Parts:
        return self.venire._parts


def context_of(request: ApiRequest) -> RequestContext:
    context: RequestContext = request.scope["state"]["context"]
    return context
