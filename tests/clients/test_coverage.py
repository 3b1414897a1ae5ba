"""Every operation of the API has a method in each client, and no method leads elsewhere."""

import inspect
import re
from contextlib import suppress

import httpx
import pytest

from tests.clients.tools import TYPESCRIPT
from venire_client import Client, NotFoundError

ANY = "7"  # serves as a name, an id and a version
ARGUMENTS = {"version": 7, "rows": b"", "outputs": [ANY] * 3, "request": {}, "call": {}}
TYPESCRIPT_CALL = re.compile(
    r"""connection\.(?:(delete)\(|(?:json|text|bytes)(?:<.*?>)?\(\s*"(\w+)",)\s*(?:path)?["`](/.*?)["`]"""
)


def sent_by_python():
    """Call each method with placeholders, and note its first request."""
    sent = set()

    def note(request):
        sent.add(f"{request.method} {request.url.path}")
        return httpx.Response(404)

    with Client("http://127.0.0.1", transport=httpx.MockTransport(note)) as client:
        for name in (name for name in dir(client) if name[0] != "_" and name != "close"):
            method = getattr(client, name)
            arguments = {
                each.name: ARGUMENTS.get(each.name, ANY)
                for each in inspect.signature(method).parameters.values()
                if each.default is each.empty and each.kind != each.VAR_KEYWORD
            }
            with suppress(NotFoundError):
                method(**arguments)
    return sent


def sent_by_typescript():
    """Read from the source, so that this needs no compiler. Each call spells its route out."""
    source = "\n".join(path.read_text() for path in TYPESCRIPT.glob("src/*.ts"))
    calls = TYPESCRIPT_CALL.findall(source)
    return {f"{method or delete.upper()} {filled(route)}" for delete, method, route in calls}


def filled(route):
    return re.sub(r"\$?\{.*?\}", ANY, route)


@pytest.mark.parametrize("sent_by", [sent_by_python, sent_by_typescript])
def test_a_client_has_a_method_for_every_operation(shared_service, sent_by):
    paths = shared_service.client.get("/openapi.json").json()["paths"]
    operations = {
        f"{method.upper()} {filled(route)}": operation["operationId"]
        for route, methods in paths.items()
        for method, operation in methods.items()
    }

    sent = sent_by()

    lacking = [name for request, name in operations.items() if request not in sent]
    assert lacking == [], "see 'Adding a route' in docs/reference/clients.md"
    assert sent - operations.keys() == set()
