"""A checklist's criterion under a calibration of its own."""

import json
from collections import Counter

import pytest

from tests.http.tasks.scripts import answered, lines, once
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import ballot
from tests.workflows.calibrations.labelling import item, labels, skilled

CERTIFIED = {"name": "good", "calibration": "fitted", "max_error": 0.2}
KIND = {"name": "kind", "criteria": "It is kind."}
IS_JSON = {"name": "json", "rule": {"kind": "json"}, "must_pass": True}

pytestmark = pytest.mark.usefixtures("fitted")


def listed(output, *criteria, **fields):
    return item(output, **{"task": "check", "checklist": list(criteria)} | fields)


def test_it_gets_a_plain_requests_guarantee_and_cached_reply(service, fitted):
    whole = answered(service, listed("GOOD one", CERTIFIED, KIND))
    plain = fitted.evaluate("GOOD one", max_error=0.2).json()
    finding, other = whole["checklist"]
    assert (plain["cached"], plain["guarantee"]["max_error"]) == (True, 0.2)
    for field in ("verdict", "confidence", "score", "guarantee"):
        assert finding[field] == plain[field]
    assert (whole["verdict"], whole["guarantee"], "guarantee" in other) == ("pass", None, False)
    assert whole["confidence_source"] == "mixed"
    assert {each["criterion"] for each in whole["ballots"]} == {"good", "kind"}
    assert whole["usage"]["calls"] == len(whole["ballots"])
    calls = {judge: its["calls"] for judge, its in whole["usage"]["by_judge"].items()}
    assert calls == Counter(each["judge"] for each in whole["ballots"])
    assert answered(service, listed("GOOD one", CERTIFIED, KIND))["cached"]


def test_it_is_certified_only_on_what_its_labels_showed(service):
    shown = answered(service, listed("GOOD two", CERTIFIED, reference="R"))
    assert (shown["status"], shown["abstention"]["reason"]) == ("abstained", "not_certified")
    hidden = answered(service, listed("GOOD two", CERTIFIED | {"sees": []}, reference="R"))
    assert hidden["checklist"][0]["guarantee"]


def test_its_calls_are_estimated_and_a_failed_rule_spares_them(service, vendor):
    def calls(row):
        estimate = service.client.post("/v1/batches?dry_run=true", content=lines([row])).json()
        return estimate["usage"]["calls"]

    spared = listed("GOOD three", CERTIFIED, IS_JSON)
    plain = item("GOOD three", calibration="fitted", max_error=0.2)
    assert calls(listed("GOOD three", CERTIFIED)) == calls(plain) > calls(spared) == 0
    reply = answered(service, spared)
    assert (reply["verdict"], reply["checklist"][0]["skipped"]) == ("fail", True)
    assert not any("GOOD three" in call.user for call in vendor.calls)


def test_its_judges_failure_is_an_error_that_counts_all_that_was_spent(service, vendor):
    vendor.script = lambda c: ballot("pass") if "kind" in c.user else Reply("", finish="refusal")
    problem = service.evaluate(listed("GOOD four", CERTIFIED, KIND)).json()
    assert problem["code"] == "item_rejected"
    assert problem["usage"]["calls"] == sum("GOOD four" in call.user for call in vendor.calls)


@pytest.mark.parametrize(
    ("criterion", "fields", "field"),
    [
        ({"calibration": "nobody"}, {}, "calibration"),
        ({"criteria": "Another question."}, {}, "criteria"),
        ({}, {"task": "score"}, "calibration"),
    ],
)
def test_a_misfit_is_refused_by_its_place_in_the_checklist(service, criterion, fields, field):
    problem = service.evaluate(listed("GOOD", KIND, CERTIFIED | criterion, **fields)).json()
    assert (problem["status"], problem["field"]) == (422, f"checklist[1].{field}")


def test_its_traffic_counts_towards_drift(service, vendor, fitted, new):
    new.load(fitted.export())
    vendor.script = lambda call: ballot("pass", served_model="another")
    answered(service, listed("GOOD six", CERTIFIED | {"calibration": new.name}))
    alarms = wait_until(lambda: new.state()["drift"]["alarms"], seconds=60)
    assert {alarm["kind"] for alarm in alarms} == {"served_model"}


def test_a_batch_keeps_the_version_that_it_was_accepted_with(service, vendor, fitted, new):
    new.load(fitted.export())
    vendor.script = lambda call: Reply("", finish="refusal")
    row = listed("GOOD five", CERTIFIED | {"calibration": new.name})
    path = "/v1/batches/" + service.client.post("/v1/batches", content=lines([row])).json()["id"]
    once(service, path, "done")
    vendor.script = skilled
    new.add(labels(120))
    new.fit()
    assert answered(service, row)["checklist"][0]["guarantee"]["version"] == 2
    service.client.post(f"{path}/retry").raise_for_status()
    once(service, path, "done")
    result = json.loads(service.client.get(f"{path}/results").text)
    assert result["evaluation"]["checklist"][0]["guarantee"]["version"] == 1
