"""`POST /v1/integrations/promptfoo`."""

from litestar.handlers import HTTPRouteHandler

ROUTES: list[HTTPRouteHandler] = []
