"""`openapi.yaml` is current, its examples are true, and the service keeps to it."""

import re
from pathlib import Path

import pytest
import schemathesis
import yaml
from hypothesis import HealthCheck, settings
from jsonschema import Draft202012Validator
from schemathesis import checks

from scripts.write_openapi import openapi_yaml

PATH = Path(__file__).parents[2] / "openapi.yaml"
DOCUMENT = yaml.safe_load(PATH.read_text())
EVALUATE = DOCUMENT["paths"]["/v1/evaluations"]["post"]
JSON = "application/json"

schema = schemathesis.openapi.from_dict(DOCUMENT)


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


@schema.parametrize()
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
