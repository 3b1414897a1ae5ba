"""Builds the OpenAPI document from the routes and from msgspec's schemas.

Litestar's own generator is not used, since it drops discriminators and `additionalProperties`.
"""

import inspect
import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute
from msgspec import structs

from venire import __version__
from venire._http.operation import FORM, Content, Operation
from venire._http.outgoing import JSON_LINES, PROBLEM
from venire._schema.api.problem import STATUS_OF_CODE, Problem

Document = dict[str, Any]

_ABOUT = (
    "Judges model output with a panel of models, and abstains when it is not sure. Verdicts and "
    "abstentions are 200; too few judges answering is an error. Unknown request fields are "
    "refused. Clients must tolerate new reply fields and new enum values."
)
_ANY_GUARDED = ("unauthorized", "forbidden", "rate_limited", "headers_too_large", "overloaded")
_ANY_BODY = ("malformed_json", "request_timeout", "body_too_large", "unsupported_encoding")
_ANY_INPUT = ("invalid_request", "limit_exceeded")
_FILE = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
# Generated clients depend on schemas' names, so a renamed class keeps its released one.
_RELEASED_NAMES = {"JudgeSummary": "JudgeInfo", "SeatingFit": "Bench", "ThresholdTest": "Rung"}


def openapi_document(app: Litestar) -> Document:
    schemas: Document = {}
    paths: Document = {}
    for route, method, handler in _operations(app):
        paths.setdefault(route.path_format, {})[method] = _describe(route, handler, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Venire", "version": __version__, "description": _ABOUT},
        "paths": paths,
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "schemas": dict(sorted(schemas.items())),
        },
    }


def _operations(app: Litestar) -> Iterator[tuple[HTTPRoute, str, HTTPRouteHandler]]:
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            for method, (handler, _) in sorted(route.route_handler_map.items()):
                if "operation" in handler.opt and method != "HEAD":
                    yield route, method.lower(), handler


def _describe(route: HTTPRoute, handler: HTTPRouteHandler, schemas: Document) -> Document:
    operation: Operation = handler.opt["operation"]
    is_guarded = bool(handler.resolve_before_request())
    summary, _, details = (inspect.getdoc(handler.fn) or "").partition("\n\n")
    described: Document = {
        "operationId": handler.handler_name,
        "summary": summary.removesuffix("."),
        "description": " ".join(details.split()),
        "security": [{"key": []}, {}] if is_guarded else None,
        "parameters": list(_parameters(route, operation, schemas)),
        "requestBody": operation.body
        and {"required": operation.body_required, **_content(operation.body, schemas)},
        "responses": {
            str(status): {"description": HTTPStatus(status).phrase, **_content(content, schemas)}
            for status, content in operation.replies.items()
        }
        | _problems(operation, schemas, is_guarded=is_guarded),
    }
    return {key: value for key, value in described.items() if value}


def _parameters(route: HTTPRoute, operation: Operation, schemas: Document) -> Iterator[Document]:
    for name in route.path_parameters:
        yield {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
    for field in structs.fields(operation.query) if operation.query else ():
        schema = _schema(field.type, schemas)
        about = {"description": schema.pop("description")} if "description" in schema else {}
        # A query string cannot say null; the parameter is left out instead.
        schema = schema["anyOf"][0] if field.default is None else schema
        if not field.required and field.default not in (None, msgspec.NODEFAULT):
            schema["default"] = field.default
        if field.default_factory is dict:  # each of its members is a parameter, `name.KEY`
            schema["propertyNames"] = {"pattern": rf"^{field.encode_name}\."}
        place = {"name": field.encode_name, "in": "query", "required": field.required}
        yield place | about | {"schema": schema}
    for name, meaning in operation.headers.items():
        yield {"name": name, "in": "header", "description": meaning, "schema": {"type": "string"}}


def _problems(operation: Operation, schemas: Document, *, is_guarded: bool) -> Document:
    codes = {
        *operation.problems,
        *(_ANY_GUARDED if is_guarded else ()),
        *(_ANY_BODY if operation.body else ()),
        *(_ANY_INPUT if operation.body or operation.query else ()),
    }
    by_status: dict[int, list[str]] = {}
    for code in sorted(codes, key=lambda code: (STATUS_OF_CODE[code], code)):
        by_status.setdefault(STATUS_OF_CODE[code], []).append(f"`{code}`")
    return {
        str(status): {"description": ", ".join(its), **_content(Content(Problem, PROBLEM), schemas)}
        for status, its in by_status.items()
    }


def _content(content: Content | None, schemas: Document) -> Document:
    if content is None:
        return {}
    media: Document = {"schema": _schema(content.kind, schemas)}
    if content.media_type == JSON_LINES:
        # OpenAPI 3.1 cannot type a line; 3.2 calls this `itemSchema`.
        media = {"schema": {"type": "string"}, "x-itemSchema": media["schema"]}
    if content.examples:
        media["examples"] = {name: {"value": value} for name, value in content.examples.items()}
    files = {name: {"schema": _FORM if name == FORM else _FILE} for name in content.files}
    return {"content": {content.media_type: media} | files}


def _schema(kind: Any, schemas: Document) -> Document:
    found = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    text = msgspec.json.encode(found).decode()
    for name, released in _RELEASED_NAMES.items():
        text = re.sub(rf"\b{name}\b", released, text)
    (schema,), components = msgspec.json.decode(text, type=tuple[list[Document], Document])
    for name, component in components.items():
        if schemas.setdefault(name, component) != component:
            raise TypeError(f"two types of the contract are both named {name}")
    return schema
