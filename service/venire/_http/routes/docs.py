"""The API's description of itself."""

from functools import cache

from litestar import Response, get

from venire._http.context import ApiRequest
from venire._http.docs_page import docs_page
from venire._http.openapi import openapi_document
from venire._http.outgoing import Reply, json_reply

_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
_document_of = cache(openapi_document)


@get("/openapi.json")
async def get_openapi(request: ApiRequest) -> Reply:
    return json_reply(_document_of(request.app))


@get("/docs")
async def get_docs(request: ApiRequest) -> Reply:
    has_slash = request.scope["raw_path"].endswith(b"/")
    page = docs_page(_document_of(request.app), root="../" if has_slash else "")
    return Response(page.encode(), media_type="text/html", headers=_POLICY)


ROUTES = [get_openapi, get_docs]
