"""Items that go from history to a review queue."""

from tests.support.service import check
from tests.workflows.calibrations.labeller import Desk, output_of, truth
from tests.workflows.history.watching import run_batch


def test_a_batchs_rows_are_queued_under_the_calibrations_question(service, monitor):
    rows = [check(f"GOOD {n}", criteria="Short.", label="fail", group="g") for n in range(5)]
    batch, desk = run_batch(service, rows), Desk(service, monitor.name).define(criteria="Kind.")
    assert desk.supply([], batch=batch, dry_run=True)["rows"] == 5
    assert desk.supply([], batch=batch)["added"] == 5
    waiting = desk.page()["items"][0]
    assert waiting["request"]["criteria"] == "Kind."
    assert desk.answer(waiting)["sampling"] == "random"
    assert desk.row(waiting)["group"] == "g"

    both = desk.call("POST", "/review", json=rows[0], params={"batch": batch})
    assert both.json()["field"] == "batch"
    assert desk.call("POST", "/review", params={"batch": "unknown"}).json()["code"] == "not_found"


def test_a_samples_answers_become_random_labels_in_both_places(service, monitor):
    desk = Desk(service, monitor.name).define()
    ids = monitor.judge(*(check(f"GOOD {n}") for n in range(8)))
    id_of = {f"GOOD {n}": id for n, id in enumerate(ids)}
    sample = monitor.sample(calibration=desk.name).json()
    page = desk.page()["items"]
    assert (sample["queued"], sample["ids"]) == (8, [id_of[output_of(each)] for each in page])

    for waiting in page[:3]:
        desk.answer(waiting, reveal=False, reviewer="one")
    for label in ("fail", "pass", "fail"):
        desk.change(page[0], label)
    labels = [monitor.get(id)["label"] for id in sample["ids"][:3]]
    assert [each["label"] for each in labels] == ["fail", truth(page[1]), truth(page[2])]
    assert {each["sampling"] for each in [*labels, *desk.labels()]} == {"random"}

    complaint = monitor.label(sample["ids"][1], "fail", calibration=desk.name)
    assert (complaint.json()["code"], desk.row(page[1])["label"]) == ("already_answered", "pass")


def test_an_answer_changed_beside_its_verdict_leaves_the_first_to_certify(service, monitor):
    desk = Desk(service, monitor.name).define()
    [id] = monitor.judge(check("GOOD disputed"))
    monitor.sample()
    monitor.label(id, "fail", calibration=desk.name).raise_for_status()

    for label in ("pass", "fail", "pass"):
        monitor.label(id, label, calibration=desk.name).raise_for_status()
        [row] = desk.labels()
        assert (row["label"], row["blind_label"], row["sampling"]) == (label, "fail", "random")


def test_a_persons_answer_takes_the_place_of_a_models(service, monitor):
    desk = Desk(service, monitor.name).define()
    desk.add([check("GOOD guessed", label="fail", source="model")])
    [id] = monitor.judge(check("GOOD guessed"))
    assert monitor.label(id, "pass", calibration=desk.name).status_code == 200
    assert [row["label"] for row in desk.labels()] == ["pass"]


def test_a_sample_queues_only_what_asked_the_calibrations_question(service, monitor):
    desk = Desk(service, monitor.name).define()
    monitor.judge(check("GOOD other", criteria="Another question."))
    assert monitor.sample(calibration=desk.name).json()["field"] == "criteria"
    twins = monitor.judge(check("GOOD twice"), check("GOOD twice"))
    sample = monitor.sample(calibration=desk.name).json()
    assert (len(sample["ids"]), sample["queued"]) == (3, 2)
    [waiting] = desk.page()["items"]
    desk.answer(waiting)
    assert [monitor.get(id)["label"]["label"] for id in twins] == ["pass", "pass"]
