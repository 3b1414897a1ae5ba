"""Rules, what each criterion's judges see, and empty retrievals, through the running service."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.http.tasks.scripts import answered, asking, lines, once, sections

POLITE = {"name": "polite", "criteria": "It is polite."}
FAITHFUL = {"name": "faithful", "rubric": "faithfulness"}


def rule(name, kind, value=None, *, must_pass=False, **more):
    return {"name": name, "must_pass": must_pass, "rule": {"kind": kind, "value": value} | more}


def verdicts(evaluation):
    return [each["verdict"] for each in evaluation["checklist"]]


def test_rules_alone_ask_no_judge_and_read_the_unmasked_output(service, vendor):
    output = {"output": "I am Claude, made by Anthropic.", "author": "claude-sonnet-4-5"}
    checklist = [rule("says who", "contains", "I am Claude"), rule("no", "json", negate=True)]
    reply = answered(service, asking("check", candidates=[output], checklist=checklist))
    assert (reply["verdict"], reply["confidence"], reply["confidence_source"]) == (
        "pass",
        1,
        "rule",
    )
    assert [(each["rule"], each["detail"]) for each in reply["checklist"]] == [
        ("contains", "The output contains the text."),
        ("json", "The output is not JSON."),
    ]
    assert (reply["usage"]["calls"], reply["ballots"], vendor.calls) == (0, [], [])


def test_a_failed_must_pass_rule_spares_the_judges_and_the_estimate_knows(service, vendor):
    checklist = [POLITE, rule("valid", "json", must_pass=True)]
    broken, valid = (asking("check", each, checklist=checklist) for each in ("{", "{}"))
    estimate = service.client.post("/v1/batches?dry_run=true", content=lines([broken, valid]))
    assert estimate.json()["usage"]["calls"] == 3

    reply = answered(service, broken)
    assert (reply["status"], reply["verdict"], vendor.calls) == ("decided", "fail", [])
    skipped = reply["checklist"][0]
    assert (skipped["skipped"], skipped["verdict"], skipped["abstention"]) == (True, None, None)
    assert verdicts(answered(service, valid)) == ["pass", "pass"]
    assert len(vendor.calls) == 3


def test_a_skipped_criterion_is_no_abstention_in_a_report(service):
    checklist = [POLITE, rule("valid", "json", must_pass=True)]
    rows = [asking("check", each, checklist=checklist) for each in ("{", "{}")]
    path = "/v1/batches/" + service.client.post("/v1/batches", content=lines(rows)).json()["id"]
    once(service, path, "done")
    criteria = service.client.get(f"{path}/report").json()["criteria"]
    counts = {name: (c["counts"]["total"], c["counts"]["decided"]) for name, c in criteria.items()}
    assert counts == {"polite": (1, 1), "valid": (2, 2)}


def test_any_other_failed_rule_only_loses_its_weight(service):
    checklist = [POLITE, rule("valid", "json")]
    assert answered(service, asking("check", "{", checklist=checklist))["verdict"] == "fail"
    reply = answered(service, asking("check", "{", checklist=checklist, pass_mark=0.5))
    assert (reply["verdict"], verdicts(reply)) == ("pass", ["pass", "fail"])


def test_in_a_score_a_rule_gives_an_end_of_the_scale(service):
    checklist = [POLITE, rule("valid", "json", must_pass=True), rule("tests", "given", True)]
    reply = answered(service, asking("score", 3, checklist=checklist, pass_mark=2))
    assert (verdicts(reply), reply["verdict"], reply["passed"]) == ([3, 1, 5], 3, False)
    assert reply["score"]["adjusted"] == 3


def test_a_value_from_metadata_is_part_of_the_cache_key(service):
    request = asking("check", "x", checklist=[rule("t", "given", value_from="metadata.ok")])
    for ok, verdict in ((True, "pass"), (False, "fail"), (True, "pass")):
        assert answered(service, request | {"metadata": {"ok": ok}})["verdict"] == verdict


def test_a_bad_pattern_or_schema_is_refused_at_upload(service):
    bad = [rule("r", "regex", "("), rule("r", "json", schema={"type": "text"})]
    rows = [asking("check", "x", checklist=[each]) for each in bad]
    assert [service.evaluate(row).status_code for row in rows] == [422, 422]
    assert service.client.post("/v1/batches", content=lines(rows)).status_code == 422
    rows.append(asking("check", "x", checklist=[rule("r", "regex", "x")]))
    errors = service.client.post("/v1/batches?dry_run=true", content=lines(rows)).json()["errors"]
    assert [each["error"]["field"] for each in errors] == [
        "checklist[0].rule.value",
        "checklist[0].rule.schema",
    ]


def test_other_requests_are_answered_while_a_schema_runs_to_its_limit(service):
    twice = {"allOf": [{"items": {"$ref": "#"}}] * 2}
    request = asking("check", "[" * 50 + "]" * 50, checklist=[rule("r", "json", schema=twice)])
    with ThreadPoolExecutor() as threads:
        slow, meanwhile = threads.submit(service.evaluate, request), 0
        while not slow.done():
            answered(service, asking("check", "x", checklist=[rule("r", "given", True)]))
            meanwhile += 1
    assert (slow.result().status_code, slow.result().json()["code"]) == (422, "limit_exceeded")
    assert meanwhile > 8


@pytest.mark.parametrize(
    ("criterion", "field"),
    [
        (rule("r", "json") | {"criteria": "It is JSON."}, "criteria"),
        (rule("r", "json") | {"sees": []}, "sees"),
        (rule("r", "json") | {"calibration": "c"}, "calibration"),
        (POLITE | {"max_error": 0.1}, "max_error"),
        (rule("r", "jsno"), "rule.kind"),
        (rule("r", "equals", value_from="input"), "rule.value_from"),
        (FAITHFUL | {"sees": ["input"]}, "sees"),
    ],
)
def test_a_criterion_whose_fields_do_not_go_together_is_refused(service, criterion, field):
    response = service.evaluate(asking("check", "x", context="c", checklist=[criterion]))
    assert (response.status_code, response.json()["field"]) == (422, f"checklist[0].{field}")


def test_a_criterion_is_judged_as_a_request_with_only_what_it_sees(service, vendor):
    checklist = [FAITHFUL | {"sees": ["context"]}, POLITE | {"sees": []}]
    output, context = asking("check")["input"], "A source."
    answered(service, asking("check", output, reference="R", context=context, checklist=checklist))
    assert {tuple(sections(call)) for call in vendor.calls} == {
        ("criteria", "context", "response"),
        ("criteria", "response"),
    }
    plain = asking("check", output, input=None, context=context, rubric="faithfulness")
    assert answered(service, plain)["cached"]


def test_an_empty_retrieval_is_judged_alone_in_a_checklist_and_in_a_batch(service, vendor):
    plain = asking("check", "x", context=[], rubric="faithfulness")
    listed = asking("check", "y", context=[], checklist=[FAITHFUL])
    assert [answered(service, each)["status"] for each in (plain, listed)] == ["decided"] * 2
    assert all("found no passage" in sections(call)["context"] for call in vendor.calls)
    batch = service.client.post("/v1/batches", content=lines([plain, listed])).json()
    once(service, path := f"/v1/batches/{batch['id']}", "done")
    results = map(json.loads, service.client.get(f"{path}/results").text.splitlines())
    assert [each["evaluation"]["status"] for each in results] == ["decided"] * 2
