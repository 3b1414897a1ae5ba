"""Backups, and merging one back in."""

import pytest

from tests.support.service import run_venire
from tests.workflows.calibrations.labelling import config, item, labels
from tests.workflows.calibrations.test_drift import altered, drift_once, harder, is_withdrawn
from venire._cli.backup_file import checked_sections
from venire._cli.ending import CannotRunError


def versions(calibration):
    return calibration.call("GET", "/versions").json()["versions"]


def withdraw(calibration, fitted):
    calibration.define().add(labels(120))
    calibration.load(fitted.export() | {"version": 4})
    calibration.add(harder(30, start=5000))
    drift_once(calibration, lambda drift: drift["withdrawn"])


def test_a_restore_brings_everything_back_and_calls_no_judge(new, fitted, vendor):
    def everything():
        histories = [new.call("GET", f"/labels/{row['id']}").json() for row in new.labels()]
        state = new.state()
        return histories, versions(new), state["drift"], state["version"], state["scope"]

    new.define().add(
        [*labels(24, start=94000), item("GOOD, model's", label="pass", source="model")]
    )
    new.add([item("GOOD twice", label="fail", note="first")] * 2)
    new.add([item("GOOD twice", label="pass", reviewer="second")], replace=True)
    new.load(fitted.export() | {"version": 7})
    new.add(labels(5, start=94100))
    drift_once(new, lambda drift: drift["labels"] == 5)
    before, backup = everything(), new.back_up()
    new.call("DELETE")
    calls = len(vendor.calls)

    first, again = (new.restore(backup).json()["calibrations"][0] for _ in range(2))

    assert (first["labels_added"], first["versions_added"], first["version"]) == (31, 1, 7)
    assert (again["labels_added"], again["labels_updated"], again["versions_added"]) == (0, 0, 0)
    assert {str(each) for each in everything()[0]} == {str(each) for each in before[0]}
    assert everything()[1:] == before[1:]
    new.add(labels(1, start=94200))
    assert drift_once(new, lambda drift: drift["labels"] > 5)["labels"] == 6
    assert len(vendor.calls) - calls == 3, "the one new label"


@pytest.mark.parametrize("order", [1, -1], ids=["as it was", "swapped"])
@pytest.mark.parametrize("restored", ["the first answer", "the later one"])
def test_merging_two_copies_of_a_label_keeps_the_blind_answer(new, restored, order):
    def holding(row):
        new.call("DELETE")
        new.define("compare").add([row])
        return new.back_up()

    candidates, (first, second) = [{"output": "GOOD"}, {"output": "poor"}], "ab"[::order]
    shown = holding({"candidates": candidates, "label": "a", "blind_label": "a"})
    later = holding({"candidates": candidates[::order], "label": second})
    new.call("DELETE")

    for backup in (later, shown) if restored == "the first answer" else (shown, later):
        new.restore(backup).raise_for_status()

    [row] = new.labels()
    assert (row["label"], row["blind_label"]) == (second, first)
    earlier = new.call("GET", f"/labels/{row['id']}").json()["history"]
    assert [each["label"] for each in earlier] == [first, second]


def test_restoring_into_a_remade_calibration_keeps_the_withdrawal_and_both_sides(new, fitted):
    withdraw(new, fitted)
    backup = new.back_up()
    new.call("DELETE")
    new.define().add([*labels(20, start=120), item("GOOD item 1", label="fail")])
    new.load(altered(fitted.export(), seats_conflicted=True) | {"version": 4})

    [receipt] = new.restore(backup).json()["calibrations"]

    assert (receipt["renumbered"], receipt["version"], receipt["withdrawn"]) == ({"4": 5}, 4, True)
    assert is_withdrawn(new)
    disputed = next(r for r in new.labels() if r["candidates"][0]["output"] == "GOOD item 1")
    history = new.call("GET", f"/labels/{disputed['id']}").json()["history"]
    assert [each["label"] for each in history] == ["pass", "fail"]
    state = new.fit()
    assert (state["labels"], state["state"]) == (170, "failed")
    assert "latest 30 random labels" in state["error"]["detail"]


def test_a_backup_of_another_question_changes_nothing(new):
    new.define(criteria="One.").add(labels(2))
    backup = new.back_up()
    new.call("DELETE")
    new.define(criteria="Another.").add(labels(1))

    refusal = new.restore(backup).json()

    assert (refusal["code"], len(new.labels())) == ("scope_fixed", 1)
    assert "another `criteria` than the backup's" in refusal["detail"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[1:], "Line 1 is out of place"),
        (lambda lines: [b'{"kind": "backup", "format": 2}'], "format 2"),
        (lambda lines: [*lines[:2], b'{"kind": "new"}'], "Line 3 is not of a backup"),
        (lambda lines: [each.replace(b'"quorum":2', b'"quorum":1') for each in lines], "changed"),
    ],
)
def test_a_bad_backup_is_refused_with_its_cause(new, fitted, damage, cause):
    new.load(fitted.export())
    lines = new.back_up().splitlines()

    assert cause in new.restore(b"\n".join(damage(lines))).json()["detail"]


def test_the_commands_move_calibrations_between_stores(tmp_path, service, fitted, vendor):
    def run(*arguments):
        return run_venire(tmp_path, *arguments, config=config(vendor))

    file = tmp_path / "backup.jsonl"
    file.write_bytes(whole := fitted.back_up())
    assert "fitted: added 120 labels and 1 version" in run("restore", file).stdout
    file.unlink()

    assert run("backup", file).stdout == f"Backed up 1 calibration to {file}.\n"

    assert (file.stat().st_mode & 0o777, file.read_bytes().count(b"\n")) == (
        0o600,
        whole.count(b"\n"),
    )
    again = run_venire(tmp_path, "restore", file, "--url", service.url)
    assert "fitted: added 0 labels and 0 versions. Version 1 is active." in again.stdout


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace(b"GOOD item 7", b"GOOD item 8"), "is damaged"),
        (lambda text: text[: text.rindex(b'{"kind":"end"')], "0 of 1 calibrations"),
        (lambda text: b"output,label", "is not a backup"),
    ],
)
def test_a_damaged_file_is_refused_before_anything_is_sent(tmp_path, fitted, damage, cause):
    (file := tmp_path / "backup.jsonl").write_bytes(damage(fitted.back_up()))

    with pytest.raises(CannotRunError, match=cause):
        checked_sections(file)
