"""When a guarantee stands, and changing a calibration safely, on the real service."""

import json
import threading

from tests.support.redis_servers import wait_until
from tests.support.service import Service, ballot, judges
from tests.workflows.calibrations.labelling import Calibration, config, item, labels, skilled
from tests.workflows.calibrations.test_drift import (
    altered,
    causes,
    drift_once,
    harder,
    is_withdrawn,
)
from tests.workflows.calibrations.test_fits import held_until


def codes(state):
    return {warning["code"] for warning in state["warnings"]}


def flipped(rows):
    return [row | {"label": "fail" if row["label"] == "pass" else "pass"} for row in rows]


def test_a_refit_that_the_labels_belie_withdraws_the_old_version(new, fitted):
    new.define().add(labels(120))
    new.load(altered(fitted.export(), prompt="stale, so that no label is counted"))
    new.add(harder(30, start=5000))

    drift = new.fit()["drift"]

    assert drift["withdrawn"]
    assert "A refit was wrong on" in drift["alarms"][0]["detail"]


def test_deleting_the_bad_outputs_that_passed_does_not_answer_their_alarm(new, vendor):
    vendor.script = lambda call: ballot("pass") if "sneaky" in call.user else skilled(call)
    rows = labels(200, start=50000)
    new.define().add([row if n % 10 else row | {"label": "pass"} for n, row in enumerate(rows)])
    new.fit()
    new.add([item("poor, and failed before the rise", label="fail")])
    drift_once(new, lambda drift: drift["labels"] == 1)
    for n in range(12):
        good = [item(f"GOOD item {60000 + 10 * n + k}", label="pass") for k in range(9)]
        new.add([*good, item(f"poor sneaky {n}", label="fail")])

    drift = drift_once(new, lambda drift: drift["labels"] == 121)
    assert [each["kind"] for each in drift["alarms"] if each["withdraws"]] == ["false_passes"]
    for row in new.labels():
        if "sneaky" in row["candidates"][0]["output"]:
            new.call("DELETE", f"/labels/{row['id']}")

    assert "No random `fail` label came after version 1" in new.fit()["error"]["detail"]


def test_corrections_made_in_sight_of_the_verdict_hide_no_rise_from_a_refit(new, fitted):
    new.define().add(labels(120))
    new.load(altered(fitted.export(), prompt="stale, so that no label is counted"))
    both = zip(labels(30, start=5000), harder(30, start=5000), strict=True)
    new.add([corrected | {"blind_label": first["label"]} for corrected, first in both])

    assert "would not hold" in new.fit()["error"]["detail"]


def test_an_export_keeps_its_number_and_its_withdrawal_in_either_order(new, fitted, vendor):
    new.define().add(labels(120))
    new.load(fitted.export() | {"version": 2})
    new.add(harder(30, start=5000))
    drift_once(new, lambda drift: drift["withdrawn"])
    export, rows = new.export(2), new.labels()

    for steps in ([(new.add, rows), (new.load, export)], [(new.load, export), (new.add, rows)]):
        new.call("DELETE")
        new.define()
        for step, given in steps:
            step(given)
        assert is_withdrawn(new, "@2")
        assert new.state()["drift"]["labels"] == 0, "its labels are not judged again"
        assert "latest 30 random labels" in new.fit()["error"]["detail"]


def test_corrections_warn_and_withdraw_where_they_belie_the_fit(new, fitted):
    new.define().add(rows := labels(120))
    new.fit()

    new.add(flipped(rows[:1]), replace=True)
    state = wait_until(lambda: "labels_corrected" in codes(s := new.state()) and s)
    assert not state["drift"]["withdrawn"]

    new.add(flipped(rows[1:60]), replace=True)
    assert causes(drift_once(new, lambda drift: drift["withdrawn"])) == {("corrections", None)}
    assert is_withdrawn(new)
    state = new.fit()
    assert (state["version"], state["drift"]["withdrawn"]) == (2, False)
    assert "labels_corrected" not in codes(state)


def test_deleting_labels_and_posting_them_again_corrects_them_too(new, fitted):
    new.define().add(rows := labels(60))
    new.fit()

    new.call("DELETE", "/labels")
    new.add(rows)
    new.add(flipped(rows[:1]), replace=True)
    wait_until(lambda: "labels_corrected" in codes(new.state()), seconds=60)
    assert not new.state()["drift"]["withdrawn"]

    new.call("DELETE", "/labels")
    new.add(flipped(rows[:30]) + rows[30:])
    assert causes(drift_once(new, lambda drift: drift["withdrawn"])) == {("corrections", None)}


def test_corrections_made_during_a_fit_test_that_fit(new, fitted, vendor):
    vendor.script = held_until(gate := threading.Event())
    new.define().add(rows := labels(60))
    new.call("POST", "/fit")

    new.add(flipped(rows[:30]), replace=True)
    gate.set()

    assert causes(drift_once(new, lambda drift: drift["withdrawn"])) == {("corrections", None)}


def test_corrections_reach_a_pinned_version_and_spare_the_fit_that_knew_them(new, fitted):
    new.define().add(rows := labels(120))
    new.fit()
    new.load(altered(fitted.export(), prompt="stale, so that no check comes before the fit"))
    new.add(flipped(rows[:60]), replace=True)

    assert new.fit()["version"] == 3

    wait_until(lambda: is_withdrawn(new, "@1"), seconds=60)
    assert not new.state()["drift"]["withdrawn"]


def test_a_staged_version_is_compared_and_warns_of_a_bound_in_use(new, fitted):
    new.define().add(rows := labels(120))
    first = new.fit()
    for most in ({"max_error": 0.08}, {"max_false_pass": 0.08}):
        assert new.evaluate("GOOD", **most).json()["guarantee"]
    assert new.evaluate("GOOD", max_error=0.4, max_false_pass=0.1).json()["guarantee"]
    new.restore(new.back_up()).raise_for_status()
    new.add(flipped(rows[:20]), replace=True)

    state = new.fit(activate="false")

    assert (state["version"], state["staged"], state["report"]) == (1, 2, first["report"])
    lost = [each["detail"] for each in state["warnings"] if each["code"] == "bound_lost"]
    assert [each.split(". ")[0].removeprefix("Callers ask for ") for each in lost] == [
        "`max_false_pass` 0.08",
        "`max_error` 0.08",
        "`max_error` 0.4 with `max_false_pass` 0.1",
    ]
    used, _ = [bound for bound in state["comparison"]["bounds"] if bound["in_use"]]
    assert (used["max_error"], used["decided_before"] > 0, used["decided_after"]) == (0.08, True, 0)
    staged = new.evaluate("GOOD", max_error=0.4, calibration=f"{new.name}@2")
    assert staged.json()["guarantee"]["version"] == 2
    state = new.call("POST", "/versions/2/activate").json()
    assert (state["version"], state["staged"]) == (2, None)
    noted = ["repeated_fit" in str(each["report"]["advice"]) for each in (first, state)]
    assert noted == [False, True]


def test_labels_test_a_staged_version_where_no_other_has_a_guarantee(new, fitted):
    new.define().add(labels(120))
    assert new.fit(activate="false")["version"] is None

    new.add(harder(30, start=5000))

    wait_until(lambda: is_withdrawn(new, "@1"), seconds=60)


def test_a_lost_judge_leaves_the_rest_serving_and_a_mount_keeps_its_withdrawal(
    tmp_path, fitted, vendor
):
    alarm = {"kind": "canary", "judge": None, "detail": "Worse.", "withdraws": True}
    withdrawal = {"id": "0", "version": 1, "alarm": alarm | {"raised_at": "2026-01-01T00:00:00Z"}}
    export = fitted.export()
    files = {
        "whole": export,
        "fallen": export | {"evidence": {"format": 1, "withdrawals": [withdrawal]}},
    }
    for name, version in files.items():
        (tmp_path / name).write_text(json.dumps(version))
    mounts = {name: {"file": name} for name in files}
    settings = config(vendor, calibrations=mounts) | judges(vendor, ("gpt", "claude"))

    with Service(tmp_path, settings) as service:
        whole, fallen = (Calibration(service, name) for name in files)
        reply, state = whole.evaluate("GOOD", max_error=0.15).json(), whole.state()

        assert (reply["guarantee"]["version"], "judge_gone" in codes(reply)) == (1, True)
        assert (state["state"], codes(state)) == ("ready", {"judge_gone"})
        assert (is_withdrawn(fallen), fallen.state()["drift"]["withdrawn"]) == (True, True)
        wait_until(lambda: service.metric("venire_calibrations_alerting") == 1)
