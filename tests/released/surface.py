"""The public surface as plain sentences, so that two versions compare as sets.

A surface `offers` what callers may rely on, and `demands`, of each call or schema, what they must
send.
"""

import json
import os
import re
import subprocess

from prometheus_client.parser import text_string_to_metric_families

from tests.released.recording import FOLDER, finished, upload

_TIGHTER_IF_HIGHER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_TIGHTER_IF_LOWER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
# In one process, since starting takes most of the time.
_PRINT_HELP = """
import contextlib, runpy, sys
for command in sys.argv[1:]:
    sys.argv = [*command.split(), "--help"]
    with contextlib.suppress(SystemExit):
        runpy.run_module("venire", run_name="__main__")
    print(end=chr(0))
"""


def breaks(then, now):
    gone = [f"gone: {each}" for each in sorted(set(then["offers"]) - set(now["offers"]))]
    demanded = [
        f"now required: {owner} {each}"
        for owner, before in then.get("demands", {}).items()
        for each in now["demands"].get(owner, ())
        if each not in before
    ]
    tightened = [
        f"tighter: {bound}"
        for bound, before in then.get("bounds", {}).items()
        if now["bounds"].get(bound, before) < before
    ]
    return gone + demanded + tightened


def http_surface(document):
    offers, demands, bounds, sent, received = set(), {}, {}, set(), set()
    schemas = document["components"]["schemas"]

    def describe(name, schema, is_sent):
        if reference := schema.get("$ref", "").rpartition("/")[2]:
            offers.add(f"{name} may be {reference}")
            if reference not in (seen := sent if is_sent else received):  # some go both ways
                seen.add(reference)
                describe(reference, schemas[reference], is_sent)
        offers.update(f"{name} {fact}" for fact in _facts(schema, is_sent))
        if is_sent:
            demands.setdefault(name, []).extend(schema.get("required", []))
            bounds.update({f"{name} {k}": schema[k] for k in _TIGHTER_IF_LOWER if k in schema})
            bounds.update({f"{name} {k}": -schema[k] for k in _TIGHTER_IF_HIGHER if k in schema})
        for suffix, part in _parts(schema):
            describe(name + suffix, part, is_sent)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            inputs = [*operation.get("parameters", []), operation.get("requestBody", {})]
            demands[route] = [each.get("name", "body") for each in inputs if each.get("required")]
            offers.add(f"{route} is {operation['operationId']}")
            for name, schema, is_sent in _messages(operation):
                offers.add(f"{route} {name}")
                describe(f"{route} {name}", schema, is_sent)
    for name in schemas.keys() - sent - received:
        describe(name, schemas[name], False)
    return {"offers": offers, "demands": demands, "bounds": bounds}


def _messages(operation):
    for each in operation.get("parameters", []):
        yield f"{each['in']} {each['name']}", each["schema"], True
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        yield f"takes {media}", content.get("schema", {}), True
    for status, reply in operation["responses"].items():
        yield f"gives {status}", {}, False
        for header in reply.get("headers", {}):
            yield f"gives {status} with {header}", {}, False
        for media, content in reply.get("content", {}).items():
            yield f"gives {status} {media}", content.get("schema", {}), False


def _facts(schema, is_sent):
    types = schema.get("type", [])
    values = [schema["const"]] if "const" in schema else schema.get("enum", [])
    yield from (f"may be {each}" for each in ([types] if isinstance(types, str) else types))
    yield from (f"may be {json.dumps(value)}" for value in values)
    yield from (f"has {field}" for field in schema.get("properties", {}))
    if not is_sent:
        yield from (f"always has {field}" for field in schema.get("required", []))
    elif "default" in schema:
        yield f"defaults to {json.dumps(schema['default'])}"


def _parts(schema):
    yield from ((f".{field}", part) for field, part in schema.get("properties", {}).items())
    yield from ((f"[{n}]", part) for n, part in enumerate(schema.get("prefixItems", [])))
    for union in ("anyOf", "oneOf", "allOf"):
        yield from (("", part) for part in schema.get(union, []))
    for members in ("items", "additionalProperties", "propertyNames"):
        if isinstance(schema.get(members), dict):
            yield "[]", schema[members]


def command_surface(python, commands):
    pages = subprocess.check_output([python, "-c", _PRINT_HELP, *commands], text=True).split("\0")
    offers = []
    for command, page in zip(commands, pages[:-1], strict=True):
        for flags, value in re.findall(r"(?m)^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)(?: (\S+))?", page):
            choices = value[1:-1].split("|") if value.startswith("[") else []
            for flag in re.findall(r"-[\w-]+", flags):
                offers.append(f"{command} {flag}{' VALUE' if value else ''}")
                offers += [f"{command} {flag} {choice}" for choice in choices]
    return {"offers": sorted(offers)}


def telemetry_surface(service):
    """Send traffic that gives every metric a series, and describe the metrics and the log."""

    def asking(*outputs, task="check", **fields):
        return {"task": task, "candidates": [{"output": each} for each in outputs], **fields}

    service.evaluate(asking("REFUSE"))
    service.evaluate(asking("UNSURE"))
    service.evaluate(asking("one", "other", task="compare"))
    service.evaluate(asking("merit 5", calibration="mounted-check"))
    finished(service, f"/v1/batches/{upload(service, '/v1/batches', [asking('row')])['id']}")

    offers = set()
    for family in text_string_to_metric_families(service.client.get("/metrics").text):
        if not family.name.endswith("_created") and not family.name.startswith("venire_process_"):
            offers.add(f"{family.type} {family.name}")
            offers.update(f"{each.name} by {sorted(each.labels)}" for each in family.samples)
    for line in service.logs("listening") + service.logs("request"):
        offers.update(f"log line {line['event']} has {key}" for key in line)
    return {"offers": sorted(offers)}


def python_client_surface(python, checkout):
    variables = os.environ | {"PYTHONPATH": str(checkout / "clients/python")}
    line = [python, "-P", FOLDER / "describe_client.py"]
    return json.loads(subprocess.check_output(line, env=variables))


def typescript_client_surface(checkout):
    package, offers = checkout / "clients/typescript", []
    for entry, built in json.loads((package / "package.json").read_text())["exports"].items():
        source = (package / built.replace("dist", "src")).with_suffix(".ts").read_text()
        lists = " ".join(re.findall(r"export (?:type )?\{([^}]*)\}", source))
        names = re.findall(r"\w+", lists)
        names += re.findall(
            r"export (?:interface|class|const|type|(?:async )?function) (\w+)", source
        )
        names += re.findall(r"export (default)", source)
        offers += [f"{entry} exports {name}" for name in names]
    return {"offers": sorted(set(offers))}
