"""What a release stored opens whole, and goes on working."""

import pytest

from tests.released.judges import serving
from tests.released.recording import (
    call,
    differences,
    finished,
    once,
    outcome,
    repeatable,
    upload,
)
from tests.released.snapshot import restore_snapshot


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    """Today's service on the release's data. `opened` has its replies before any test's change."""
    folder, config = tmp_path_factory.mktemp("upgraded"), release.read("config")
    restore_snapshot(release.read("redis"), folder / "data")
    with serving(folder, config) as service:
        service.opened = {path: call(service, "GET", path) for path in release.read("replies")}
        yield service


@pytest.mark.parametrize("kind", ["calibrations", "batches", "audits"])
def test_everything_stored_reads_as_it_did(release, upgraded, kind):
    replies = release.read("replies")
    then = {path: reply for path, reply in replies.items() if path.startswith(f"/v1/{kind}")}
    assert then
    assert differences(then, upgraded.opened) == []


def test_every_batch_is_listed(release, upgraded):
    listed = {f"/v1/batches/{b['id']}" for b in call(upgraded, "GET", "/v1/batches")["batches"]}
    stored = {p for p in release.read("replies") if p.rpartition("/")[0] == "/v1/batches"}
    assert listed == stored | {release.read("resumed")["queued"]["path"]}


def test_calibrations_give_the_same_verdicts_confidences_and_guarantees(release, upgraded):
    for name, cases in release.read("verdicts").items():
        assert call(upgraded, "GET", f"/v1/calibrations/{name}")["state"] == "ready"
        for case in cases:
            assert differences(case["reply"], outcome(upgraded, case["request"]), name) == []


def test_a_withdrawn_guarantee_stays_withdrawn_even_if_imported_again(release, upgraded):
    path = "/v1/calibrations/drifted"
    call(upgraded, "POST", f"{path}/versions", content=release.exports["drifted"].read_bytes())
    assert call(upgraded, "GET", path)["drift"]["withdrawn"]
    for name in ("drifted", "drifted@1"):
        request = {"calibration": name, "max_error": 0.3, "candidates": [{"output": "merit 5"}]}
        reply = outcome(upgraded, request)
        assert (reply["guarantee"], reply["abstention"]["reason"]) == (None, "not_certified")


def test_a_withdrawn_guarantee_is_exported_as_withdrawn(upgraded):
    evidence = call(upgraded, "GET", "/v1/calibrations/drifted/versions/1")["evidence"]
    assert [each["answered_by"] for each in evidence["withdrawals"]] == [[]]


def test_labels_are_known_again_and_drift_counts_on_from_where_it_was(release, upgraded):
    path, replies = "/v1/calibrations/watched", release.read("replies")
    labels, counted = replies[f"{path}/labels"], replies[path]["drift"]["labels"]
    new = {"candidates": [{"output": "New, merit 5"}], "label": "pass"}
    receipt = upload(upgraded, f"{path}/labels", [*labels, new])
    assert (receipt["added"], receipt["duplicates"]) == (1, len(labels))
    drift = once(upgraded, path, lambda state: state["drift"]["labels"] != counted)["drift"]
    assert (drift["labels"], drift["alert"]) == (counted + 1, False)


def test_stored_labels_can_be_fitted_again(upgraded):
    path = "/v1/calibrations/reviewed"
    call(upgraded, "POST", f"{path}/fit")
    state = finished(upgraded, path)
    assert (state["state"], state["version"]) == ("ready", 2)


@pytest.mark.parametrize("state", ["queued", "cancelled"])
def test_an_unfinished_batch_resumes_with_the_same_judges(release, upgraded, state):
    then = release.read("resumed")[state]
    if state == "cancelled":
        call(upgraded, "POST", f"{then['path']}/retry")
    batch = finished(upgraded, then["path"])
    assert (batch["state"], batch["mixed_judges"]) == ("done", False)
    results = repeatable(call(upgraded, "GET", f"{then['path']}/results"))
    assert differences(then["results"], results) == []


def test_a_waiting_review_item_can_be_answered(release, upgraded):
    path = "/v1/calibrations/reviewed"
    waiting = release.read("replies")[f"{path}/review"]["items"][0]
    reply = call(upgraded, "POST", f"{path}/review/{waiting['id']}", json={"label": "fail"})
    assert (reply["evaluation"]["verdict"], reply["agrees"]) == ("pass", False)
    labels = {label["id"]: label for label in call(upgraded, "GET", f"{path}/labels")}
    assert labels[waiting["id"]]["label"] == "fail"
    assert labels[waiting["id"]]["candidates"] == waiting["request"]["candidates"]


def test_an_answered_review_item_keeps_its_answer(release, upgraded):
    path = "/v1/calibrations/reviewed"
    labels = release.read("replies")[f"{path}/labels"]
    (answered,) = (f"{path}/review/{each['id']}" for each in labels if each.get("group") == "live")
    assert call(upgraded, "POST", answered, json={"label": "pass", "group": "live"})["agrees"]
    refusal = upgraded.client.post(answered, json={"label": "fail"})
    assert refusal.json()["code"] == "already_answered"


def test_cached_ballots_are_still_free_and_give_the_same_replies(release, upgraded):
    for name, case in release.read("prompts").items():
        reply = call(upgraded, "POST", "/v1/evaluations", json=case["request"])
        assert reply["usage"]["calls"] == 0, name
        assert differences(case["reply"], repeatable(reply), name) == []
