"""Assembles the application."""

from collections.abc import Sequence

from litestar import Litestar, Router
from litestar.types import BeforeRequestHookHandler, ControllerRouterHandler

from venire._http import routes
from venire._http.access import Access
from venire._http.context import ApiRequest
from venire._http.outgoing import problem_reply
from venire._http.request_log import RequestLogMiddleware
from venire._service.venire import Venire


def create_app(
    venire: Venire, *, trust_gateway: bool, probes_only: bool = False
) -> RequestLogMiddleware:
    access = Access(venire._parts, trust_gateway=trust_gateway)

    # A function, since Litestar deep-copies hooks: a bound method would take the service along.
    async def guard(request: ApiRequest) -> None:
        await access.admit(request)

    app = _litestar(routes.PROBES) if probes_only else api_app(guard)
    return RequestLogMiddleware(app, venire=venire)


def api_app(guard: BeforeRequestHookHandler) -> Litestar:
    # A hook, since Litestar copies its `guards` on every request: a tenth of a cache hit's cost.
    guarded = Router("/", route_handlers=routes.GUARDED, before_request=guard)
    return _litestar([guarded, *routes.OPEN])


def _litestar(handlers: Sequence[ControllerRouterHandler]) -> Litestar:
    return Litestar(
        handlers,
        exception_handlers={Exception: problem_reply},
        logging_config=None,
        openapi_config=None,
    )
