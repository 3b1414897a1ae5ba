"""What an orchestrator and Prometheus ask for. None needs a key, and none is ever shed."""

from litestar import Response, get, route
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from venire import __version__
from venire._http.context import ApiRequest, context_of
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, json_reply
from venire._schema.api.catalog import Health

_OK = Health("ok", __version__)
_HEALTH = {200: Content(Health)}
_READINESS = Operation(replies=_HEALTH, problems=("warming_up", "shutting_down"))


@route("/healthz", http_method=["GET", "HEAD"], operation=Operation(replies=_HEALTH))
async def get_health() -> Reply:
    """Check that the process answers. Nothing outside it is asked."""
    return json_reply(_OK)


@route("/readyz", http_method=["GET", "HEAD"], operation=_READINESS)
async def get_readiness(request: ApiRequest) -> Reply:
    """Check that this replica wants traffic.

    It does not while local judges load, or while it drains. Vendors and Redis have no say.
    """
    context_of(request).parts.readiness.require_ready()
    return json_reply(_OK)


@get("/metrics", operation=Operation(replies={200: Content(str, "text/plain")}))
async def get_metrics(request: ApiRequest) -> Reply:
    """Scrape the metrics, in Prometheus's text format."""
    body = context_of(request).parts.metrics.exposition()
    return Response(body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


ROUTES = [get_health, get_readiness, get_metrics]
