import json

import msgspec
import pytest

from venire._panel.rules import budget, rulings_on
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError

CALL = {"id": "c1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
TRACE = [
    {"role": "user", "content": "My secret is 42."},
    {"role": "assistant", "content": "Let me look.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": '{"name": "erase", "arguments": {}}'},
    {
        "role": "assistant",
        "content": [{"type": "text", "text": '{"done":'}, {"type": "text", "text": " true}"}],
    },
]
TOOL_USE = {"type": "tool_use", "id": "t", "name": "refund", "input": {}}
TREE = {"type": "array", "items": {"$ref": "#"}}
BACKTRACKS, ALMOST = "^(a+)+$", "a" * 60 + "!"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def ruling(output, kind, value=None, *, request=None, **more):
    checklist = [{"name": "n", "rule": {"kind": kind, "value": value} | more}]
    fields = {"task": "check", "candidates": [{"output": output}], "checklist": checklist}
    return rulings_on(msgspec.convert(fields | (request or {}), EvaluationRequest))["n"]


def refusal(*args, **kwargs):
    with pytest.raises(ProblemError) as raised:
        ruling(*args, **kwargs)
    return raised.value


@pytest.mark.parametrize(
    ("output", "kind", "value", "holds"),
    [
        ("51\n", "equals", "51", True),
        ("51.", "equals", "51", False),
        ("yes", "equals", "Yes", False),
        (None, "equals", "", True),
        (51, "equals", "51", True),
        ({"b": 1.0, "a": [2]}, "equals", '{"a":[2],"b":1}', True),
        ({"a": True}, "equals", '{"a": 1}', False),
        ("<think>Is it 41?</think>51", "equals", "51", True),
        ("<think>Is it 41?</think>51", "contains", "41", False),
        ({"city": "Köln"}, "contains", "Köln", True),
        (TRACE, "contains", "Let me look", True),
        (TRACE, "contains", "secret", False),
        (TRACE, "equals", '{"done": true}', True),
        ("Order É-123", "regex", r"(?i)é-\d{3}$", True),
        (ALMOST, "regex", BACKTRACKS, False),
        (TRACE, "json", None, True),
        ("null", "json", None, True),
        ("", "json", None, False),
        ("NaN", "json", None, False),
        ('```json\n{"a": 1}\n```', "json", None, False),
        (TRACE, "tool_called", "refund", True),
        (TRACE, "tool_called", "erase", False),
        ({"role": "assistant", "content": [TOOL_USE]}, "tool_called", "refund", True),
        ([TOOL_USE], "tool_called", "refund", True),
        ([CALL], "tool_called", "refund", True),
        ({"tool_calls": [CALL]}, "tool_called", "refund", True),
        (
            [{"type": "function_call", "call_id": "c", "name": "refund", "arguments": "{}"}],
            "tool_called",
            "refund",
            True,
        ),
        (
            {"role": "model", "parts": [{"functionCall": {"name": "refund"}}]},
            "tool_called",
            "refund",
            True,
        ),
        ("I called refund({})", "tool_called", "refund", False),
        ({"name": "refund"}, "tool_called", "refund", False),
        ("", "given", True, True),
        ("", "given", False, False),
    ],
)
def test_a_rule_holds_or_not_and_negate_turns_it_round(output, kind, value, holds):
    assert ruling(output, kind, value).holds is holds
    assert ruling(output, kind, value, negate=True).holds is not holds


@pytest.mark.parametrize(
    ("value", "schema", "holds"),
    [
        ({"a": 1}, {"required": ["a"], "properties": {"a": {"type": "integer"}}}, True),
        ({"a": "1"}, {"properties": {"a": {"type": "integer"}}}, False),
        ([[[]], []], TREE, True),
        ([[[1]]], TREE, False),
        (19.99, {"multipleOf": 0.01}, True),
        (19.995, {"multipleOf": 0.01}, False),
        ([1, True, "1", [1], {"a": 1}], {"uniqueItems": True}, True),
        ([{"a": 1}, {"a": 1.0}], {"uniqueItems": True}, False),
        ([{"n": n} for n in range(20_000)], {"uniqueItems": True}, True),
        ({"x1": 1}, {"patternProperties": {"^x": True}, "additionalProperties": False}, True),
        ({"y": 1}, {"patternProperties": {"^x": True}, "additionalProperties": False}, False),
        ({"pattern": "("}, {"properties": {"pattern": {"const": "("}}}, True),
        (["a"], {"$schema": DRAFT_7, "items": [{"type": "string"}]}, True),
        ({}, {"$schema": DRAFT_7.replace("07", "04"), "additionalProperties": False}, True),
        (1, {"$ref": "#/components/text", "components": {"text": {"type": "string"}}}, False),
        # Each of these would take a backtracking engine years.
        (ALMOST, {"pattern": BACKTRACKS}, False),
        (ALMOST, {"allOf": [{"$schema": DRAFT_7, "pattern": BACKTRACKS}]}, False),
        ({ALMOST: 1}, {"propertyNames": {"pattern": BACKTRACKS}}, False),
        (
            {ALMOST: 1},
            {"patternProperties": {BACKTRACKS: True}, "additionalProperties": False},
            False,
        ),
    ],
)
def test_json_must_fit_its_schema(value, schema, holds):
    assert ruling(json.dumps(value), "json", schema=schema).holds is holds


def test_a_mismatch_is_placed():
    found = ruling({"a": [1, "x"]}, "json", schema={"properties": {"a": {"items": {"enum": [1]}}}})
    assert "At $.a[1]: 'x' is not one of [1]." in found.detail


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "SECRET"},
        {"properties": {"SECRET": {"required": "a"}}},
        {"properties": {"never": {"pattern": "(?=SECRET)"}}},
        {"properties": {"never": {"$ref": "#/$defs/SECRET"}}},
        {"$ref": "SECRET.json"},
        {"$ref": "#/SECRET", "SECRET": {"pattern": "("}},
        {"$ref": "#/SECRET", "SECRET": {"minimum": "1"}},
        {"$ref": "#/required/SECRET", "required": ["a"]},
        {"$schema": "SECRET"},
        {"$schema": ["SECRET"]},
        {"unevaluatedProperties": False, "allOf": [{"patternProperties": {"SECRET": True}}]},
        {"description": "SECRET" * 20_000},
    ],
)
def test_a_bad_schema_is_refused_whatever_the_output_and_is_not_quoted(schema):
    error = refusal("not even JSON", "json", schema=schema)
    assert (error.code, error.field) == ("invalid_request", "checklist[0].rule.schema")
    assert "SECRET" not in error.detail


def test_a_schema_reads_no_file(tmp_path):
    (path := tmp_path / "schema.json").write_text("{}")
    assert "Nothing is fetched" in refusal("1", "json", schema={"$ref": path.as_uri()}).detail


@pytest.mark.parametrize(
    ("output", "schema"),
    [
        ("1", {"$ref": "#"}),
        ("{}", {"unevaluatedProperties": False, "$ref": "#"}),
        ("[" * 50 + "]" * 50, {"allOf": [TREE, TREE]}),
        ("[" * 5000 + "]" * 5000, TREE),
        ([0] * 100_000, {"items": True, "unevaluatedItems": False}),
        ([0] * 100_000, {"contains": {"enum": list(range(1, 10_000))}}),
    ],
    ids=["endless", "endless unevaluated", "doubling", "deep", "unevaluated", "contains"],
)
def test_a_schema_that_would_not_end_is_an_error_and_no_fail(monkeypatch, output, schema):
    monkeypatch.setattr(budget, "MAX_SECONDS", 0.2)
    assert refusal(output, "json", schema=schema).code == "limit_exceeded"


def test_json_as_deep_as_a_request_may_be_is_checked():
    assert ruling("[" * 100 + "]" * 100, "json", schema=TREE).holds


def test_a_large_pattern_is_not_run_on_a_long_text():
    assert refusal("ab" * 500_000, "regex", "a[ab]{999}c").code == "limit_exceeded"


@pytest.mark.parametrize(
    ("rule", "field"),
    [
        ({"kind": "regex", "value": "(SECRET"}, "value"),
        ({"kind": "regex", "value": r"(SECRET)\1"}, "value"),
        ({"kind": "contains", "value": ""}, "value"),
        ({"kind": "equals"}, "value"),
        ({"kind": "equals", "value": True}, "value"),
        ({"kind": "given", "value": "false"}, "value"),
        ({"kind": "json", "value": "SECRET"}, "value"),
        ({"kind": "contains", "value": "a", "schema": {}}, "schema"),
        ({"kind": "equals", "value_from": "reference"}, "value_from"),
        ({"kind": "equals", "value": "a", "value_from": "metadata.cell"}, "value_from"),
        ({"kind": "given", "value_from": "metadata.cell"}, "value_from"),
    ],
)
def test_a_bad_rule_is_refused_by_its_field(rule, field, capfd):
    error = refusal("text", request={"metadata": {"cell": "SECRET"}}, **rule)
    assert (error.code, error.field) == ("invalid_request", f"checklist[0].rule.{field}")
    assert "SECRET" not in error.detail + capfd.readouterr().err


@pytest.mark.parametrize(
    ("kind", "cell", "holds"),
    [
        *(("given", cell, True) for cell in (True, "TRUE", 1, "pass", " yes")),
        *(("given", cell, False) for cell in (False, "false", 0.0, "0", "fail")),
        *(("equals", cell, True) for cell in ("51", 51, 51.0)),
        ("equals", "41", False),
    ],
)
def test_a_value_may_come_from_the_rows_own_cell(kind, cell, holds):
    by_key = ruling("51", kind, value_from="metadata.a.b", request={"metadata": {"a.b": cell}})
    by_reference = ruling("51", kind, value_from="reference", request={"reference": cell})
    assert by_key.holds is by_reference.holds is holds
