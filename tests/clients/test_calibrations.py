"""Labels and fits, through the Python client and the real service."""

import json

import pytest

from tests.clients.panel import RIGHT, WRONG, labelled, row
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from venire_client import NotFoundError, UnfinishedError


def test_labels_become_a_guarantee_that_can_be_moved_elsewhere(client):
    client.put_calibration("planets", task="check")
    client.add_labels("planets", labelled(40))
    seen = []

    fitted = client.run_fit("planets", progress=seen.append)
    copy = client.import_version("planets-copy", client.export_version("planets", 1))
    evaluation = client.check(f"{RIGHT} 77", calibration="planets-copy", max_error=0.2)

    assert (fitted.version, fitted.report.panel.accuracy, seen[-1]) == (1, 1, fitted)
    assert (evaluation.passed, evaluation.guarantee.version) == (True, copy.version)
    assert client.activate_version("planets", 1).state == "ready"
    assert [each.active for each in client.list_versions("planets").versions] == [True]


def test_the_receipt_says_what_became_of_each_label(client):
    client.put_calibration("étiquettes", task="check")
    rows = [row(RIGHT, label="pass"), row(WRONG, label="fail")]
    client.add_labels("étiquettes", rows)

    receipt = client.add_labels("étiquettes", [rows[0], row(WRONG, label="pass"), row(RIGHT)])
    client.delete_label("étiquettes", receipt.conflicts[0].id)

    assert (receipt.duplicates, receipt.conflicts[0].stored) == (1, "fail")
    assert receipt.errors[0].line == 3
    assert [label["label"] for label in client.get_labels("étiquettes")] == ["pass"]
    assert "étiquettes" in [each.name for each in client.list_calibrations().calibrations]
    client.delete_calibration("étiquettes")
    with pytest.raises(NotFoundError):
        client.get_calibration("étiquettes")


def test_a_fit_that_makes_no_version_is_an_error(client, service):
    service.vendor.script = lambda call: Reply("", finish="refusal")
    client.put_calibration("refused", task="check", criteria="Nothing is cached for this.")
    client.add_labels("refused", labelled(20))

    with pytest.raises(UnfinishedError, match="no new version"):
        client.run_fit("refused")

    assert client.cancel_fit("refused").version is None


def test_a_label_keeps_its_history_through_a_rewording(client):
    client.put_calibration("reworded", task="check", criteria="It is true.")
    for label, reviewer in (("fail", "ann"), ("pass", "bo")):
        client.add_labels("reworded", [row(RIGHT, label=label, reviewer=reviewer)], replace=True)

    client.put_calibration("reworded", task="check", criteria="It is right.", keep_labels=True)

    stored = client.get_label("reworded", client.get_labels("reworded")[0]["id"])
    assert {(e.label, e.reviewer) for e in stored.history} == {("fail", "ann"), ("pass", "bo")}
    assert client.estimate_fit("reworded", labelled(4)).rows == 5
    assert "It is right." in str(json.loads(client.export_fine_tuning("reworded")))
    client.delete_labels("reworded")
    assert client.get_labels("reworded") == []


def test_live_items_are_skipped_answered_and_discarded(client):
    client.put_calibration("reviewed", task="check")
    client.add_labels("reviewed", labelled(40))
    client.run_fit("reviewed")
    for number in (101, 102):
        client.check(f"{RIGHT} {number}", calibration="reviewed")
    wait_until(lambda: client.list_review("reviewed").waiting == 2)
    first, second = client.list_review("reviewed").items

    client.skip_review("reviewed", first.id)
    assert client.list_review("reviewed", limit=1).items == [second]
    reviewed = client.answer_review("reviewed", second.id, "fail", reviewer="ann")
    client.discard_review("reviewed", first.id)

    assert (reviewed.agrees, reviewed.evaluation.passed) == (False, True)
    assert client.list_review("reviewed").waiting == 0


def test_a_backup_brings_back_what_was_erased(client):
    client.put_calibration("backed-up", task="check")
    client.add_labels("backed-up", labelled(2))
    backup = client.get_backup()
    client.delete_calibration("backed-up")

    receipt = client.restore_backup(backup)

    assert {each.name: each.labels_added for each in receipt.calibrations}["backed-up"] == 2
    assert len(client.get_labels("backed-up")) == 2
