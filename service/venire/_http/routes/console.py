"""The console: static files that call the public API."""

from functools import cache

from litestar import Response, route
from litestar.exceptions import NotFoundException
from litestar.params import FromPath

from venire._http.console import Asset, read_assets
from venire._http.context import ApiRequest
from venire._http.outgoing import Reply

_PAGE = "index.html"
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",  # an item's own pictures
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no Trusted Types policy allowed, no script can turn a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # so that an upgrade leaves no old module beside new ones
}
_assets = cache(read_assets)


@route("/", http_method=["GET", "HEAD"])
async def get_console(request: ApiRequest) -> Reply:
    return _reply(request, _assets()[_PAGE])


@route("/console/{file:path}", http_method=["GET", "HEAD"])
async def get_console_file(request: ApiRequest, file: FromPath[str]) -> Reply:
    name = file.removeprefix("/")
    if name == _PAGE or name not in _assets():  # the page's relative links work only from `/`
        raise NotFoundException
    return _reply(request, _assets()[name])


def _reply(request: ApiRequest, asset: Asset) -> Reply:
    headers = _HEADERS | {"ETag": asset.etag}
    if asset.etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(asset.content, media_type=asset.media_type, headers=headers)


ROUTES = [get_console, get_console_file]
