"""Renders the OpenAPI document as one page, which needs no script and no network."""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape

from venire._http.openapi import Document

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --tint: #8881 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
section { border-top: 1px solid var(--line); margin-top: 2rem }
table { border-collapse: collapse; width: 100%; margin: .5rem 0 }
td { border-bottom: 1px solid var(--line); padding: .3rem .8rem .3rem 0; vertical-align: top }
pre { background: var(--tint); padding: .8rem; overflow-x: auto }
code, pre { font: 13px ui-monospace, monospace }
summary { cursor: pointer }
body { overflow-wrap: anywhere }
td:first-child { width: 28% }
.contents td:first-child { width: 50% }
@media (max-width: 40rem) {
  tr, td { display: block }
  tr { border-bottom: 1px solid var(--line); padding: .4rem 0 }
  td, td:first-child, .contents td:first-child { border: 0; padding: 0; width: auto }
}
"""
_BOUNDS = {
    "minimum": "≥",
    "exclusiveMinimum": ">",
    "maximum": "≤",
    "exclusiveMaximum": "<",
    "minLength": "length ≥",
    "maxLength": "length ≤",
    "minItems": "items ≥",
    "maxItems": "items ≤",
    "default": "default",
}
_KEY = (
    "Where the service has API keys, send yours in the header `Authorization: Bearer KEY`. "
    "Whoever runs the service sets them, in `VENIRE_API_KEYS` or at its gateway."
)


def docs_page(document: Document, *, root: str) -> str:
    """`root` is the relative way to the service's own root, which a proxy may have moved."""
    operations = [
        (f"{method.upper()} {path}", operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]
    contents = _table(
        (_link(operation["operationId"], title), _prose(operation["summary"]))
        for title, operation in operations
    )
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Venire API</title>',
            f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>',
            f"<h1>Venire {escape(document['info']['version'])}</h1>",
            f"<p>{_prose(document['info']['description'])} ",
            f'As data: <a href="{root}openapi.json">openapi.json</a>.</p>',
            f"<p>{_prose(_KEY)}</p>",
            f'<div class="contents">{contents}</div>',
            *(part for title, operation in operations for part in _operation(title, operation)),
            *(_schema(name, schema) for name, schema in document["components"]["schemas"].items()),
        ]
    )


def _operation(title: str, operation: Document) -> Iterator[str]:
    yield f'<section id="{operation["operationId"]}"><h2>{escape(title)}</h2>'
    yield f"<p>{_prose(operation['summary'])}. {_prose(operation.get('description', ''))}</p>"
    if operation.get("security"):
        yield "<p><small>Needs the key, where the service has any.</small></p>"
    yield _table(
        (
            f"{_name(each['name'], is_required=each.get('required', False))} in the {each['in']}",
            _type(each["schema"]),
            _about(each),
        )
        for each in operation.get("parameters", ())
    )
    bodies = {"Request": operation["requestBody"]} if "requestBody" in operation else {}
    bodies |= operation["responses"]
    yield _table((name, _body_type(body), _about(body)) for name, body in bodies.items())
    for name, body in bodies.items():
        for media in body.get("content", {}).values():
            for label, example in media.get("examples", {}).items():
                value = example["value"]
                text = value if isinstance(value, str) else json.dumps(value, indent=2)
                yield f"<details><summary>{name}: {escape(label)}</summary>"
                yield f"<pre>{escape(text)}</pre></details>"
    yield "</section>"


def _schema(name: str, schema: Document) -> str:
    required = schema.get("required", ())
    fields = _table(
        (_name(field, is_required=field in required), _type(its), _about(its))
        for field, its in schema.get("properties", {}).items()
    )
    return f'<section id="{name}"><h3>{name}</h3><p>{_about(schema)}</p>{fields}</section>'


def _name(name: str, *, is_required: bool) -> str:
    return f"<code>{name}</code>" + (" <small><b>required</b></small>" if is_required else "")


def _body_type(body: Document) -> str:
    if not (content := body.get("content")):
        return ""
    usual, *files = content
    lines = content[usual].get("x-itemSchema")
    words = f"lines of {_type(lines)}" if lines else _type(content[usual]["schema"])
    return f"{words}, or a file" if files else words


def _type(schema: Document) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return _link(name, name)
    if "anyOf" in schema:
        words = " or ".join(map(_type, schema["anyOf"]))
    elif "enum" in schema:
        words = " | ".join(f"<code>{escape(str(value))}</code>" for value in schema["enum"])
    elif "prefixItems" in schema:
        words = f"[{', '.join(map(_type, schema['prefixItems']))}]"
    elif schema.get("items"):
        words = f"list of {_type(schema['items'])}"
    else:
        words = schema.get("type", "any JSON")
    bounds = [
        f"{word} {json.dumps(schema[key], ensure_ascii=False)}"
        for key, word in _BOUNDS.items()
        if schema.get(key) not in (None, [], {}, "")
        and not ("prefixItems" in schema and "Items" in key)
    ]
    return f"{words} <small>({escape(', '.join(bounds))})</small>" if bounds else words


def _table(rows: Iterable[Iterable[str]]) -> str:
    lines = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table>{lines}</table>" if lines else ""


def _link(anchor: str, text: str) -> str:
    return f'<a href="#{anchor}"><code>{escape(text)}</code></a>'


def _about(thing: Document) -> str:
    return _prose(thing.get("description", ""))


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
