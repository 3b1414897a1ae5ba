"""`openapi.yaml` is current, its examples are true, and the service keeps to it."""

import copy
import re
from pathlib import Path

import pytest
import schemathesis
import yaml
from hypothesis import HealthCheck, settings
from jsonschema import Draft202012Validator
from schemathesis import checks

from scripts.write_openapi import openapi_yaml
from venire._http.operation import ANY_FILE

PATH = Path(__file__).parents[3] / "openapi.yaml"
DOCUMENT = yaml.safe_load(PATH.read_text())
EVALUATE = DOCUMENT["paths"]["/v1/evaluations"]["post"]
JSON = "application/json"

schema = schemathesis.openapi.from_dict(DOCUMENT)
fuzzed = copy.deepcopy(DOCUMENT)
for methods in fuzzed["paths"].values():
    for body in filter(None, (each.get("requestBody") for each in methods.values())):
        # Random text is no workbook, and each file would start a process.
        body["content"] = {k: v for k, v in body["content"].items() if k not in ANY_FILE}


@schemathesis.serializer("application/x-ndjson")
def as_lines(_, value):
    return value if isinstance(value, bytes) else str(value).encode(errors="replace")


def test_the_file_is_current(service):
    assert PATH.read_text() == openapi_yaml(), "run `make openapi`"
    assert service.client.get("/openapi.json").json() == DOCUMENT


def test_it_is_valid_openapi():
    assert schema.validate() is None


@pytest.mark.parametrize("example", EVALUATE["requestBody"]["content"][JSON]["examples"].values())
def test_each_example_request_is_judged(service, example):
    assert service.evaluate(example["value"]).status_code == 200


@pytest.mark.parametrize(
    "example", EVALUATE["responses"]["200"]["content"][JSON]["examples"].values()
)
def test_each_example_reply_fits_the_schema(example):
    evaluation = {"$ref": "#/components/schemas/Evaluation", "components": DOCUMENT["components"]}
    assert list(Draft202012Validator(evaluation).iter_errors(example["value"])) == []


def test_the_docs_page_is_whole_and_needs_no_network(service):
    page = service.client.get("/docs").text

    assert all(path in page for path in DOCUMENT["paths"])
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r'<script|(src|href)="(https?:)?//', page)


def test_the_docs_page_tells_the_key_required_fields_and_bounds_of_zero(service):
    page = service.client.get("/docs").text

    assert "Authorization: Bearer" in page
    assert "<code>candidates</code> <small><b>required" in page
    assert "(≥ 0, ≤ 1)" in page


@pytest.mark.parametrize("path", ["/docs", "/docs/"])
def test_the_docs_page_links_to_the_document(service, path):
    page = service.client.get(path)
    [link] = re.findall(r'href="([^"#]+)"', page.text)
    assert service.client.get(page.url.join(link)).json()["paths"]


@schemathesis.openapi.from_dict(fuzzed).parametrize()
@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def test_no_input_gives_a_500_or_a_reply_outside_the_contract(case, service):
    response = case.call(base_url=service.url)

    assert response.status_code != 500
    case.validate_response(
        response,
        checks=[
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ],
    )
