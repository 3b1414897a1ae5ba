from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from tests.workflows.calibrations.labelling import item, labels


def history(calibration, *fields):
    [row] = calibration.labels()
    found = calibration.call("GET", f"/labels/{row['id']}").raise_for_status().json()
    assert found["row"]["label"] == row["label"]
    return [tuple(each[field] for field in fields) for each in found["history"]]


def test_a_label_records_who_gave_it_and_when_and_keeps_what_it_replaced(new):
    began = datetime.now(UTC)
    new.define().add([item("x", label="pass", reviewer="first", note="Looks right.")])
    new.add([item("x", label="fail", reviewer="second")], replace=True)
    new.add([item("x", label="fail", reviewer="second", note="Off by one.")], replace=True)
    new.add([item("x", label="fail")], replace=True)

    assert history(new, "label", "source", "reviewer", "note") == [
        ("pass", "human", "first", "Looks right."),
        ("fail", "human", "second", None),
        ("fail", "human", "second", "Off by one."),
    ]
    times = [datetime.fromisoformat(time) for (time,) in history(new, "added_at")]
    assert began < times[0] < times[1] < times[2] < datetime.now(UTC)
    assert new.labels()[0]["note"] == "Off by one."


def test_a_history_follows_the_order_of_the_stored_pair(new):
    pair = [{"output": "x"}, {"output": "y"}]
    new.define("compare").add([{"candidates": pair, "label": "a"}])
    new.add([{"candidates": pair[::-1], "label": "a"}], replace=True)

    assert history(new, "label") == [("b",), ("a",)]


def test_corrections_sent_at_once_are_all_in_the_history(new):
    new.define()
    rows = [item("x", label="pass", group=f"g{n}") for n in range(8)]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda row: new.add([row], replace=True), rows))

    assert sorted(history(new, "group")) == [(row["group"],) for row in rows]


def test_a_deleted_label_takes_its_history_with_it(new):
    new.define().add(
        [item("x", label=label, note=label) for label in ("pass", "fail")], replace=True
    )
    path = f"/labels/{new.labels()[0]['id']}"

    new.call("DELETE", path)

    assert new.call("GET", path).status_code == 404
    new.add([item("x", label="pass")])
    assert history(new, "note") == [(None,)]


def test_a_person_replaces_a_models_label_and_a_model_never_a_persons(new):
    new.define().add([item("x", label="pass", source="model")])

    by_person = new.add([item("x", label="pass")])
    by_model = new.add([item("x", label="fail", source="model")], replace=True)

    assert (by_person["replaced"], by_person["conflicts"][0]["field"]) == (1, "source")
    assert (by_model["replaced"], by_model["conflicting"]) == (0, 1)
    assert history(new, "label", "source", "sampling") == [
        ("pass", "model", "targeted"),
        ("pass", "human", "random"),
    ]


def test_a_models_labels_train_and_never_certify(new, fitted):
    new.define().add([row | {"source": "model"} for row in labels(120)])
    assert new.add(new.labels())["duplicates"] == 120

    report = new.fit()["report"]

    assert (report["labels"], report["held_out"], report["lowest_error"]) == (120, 0, None)
    assert report["judges"]["gpt"]["weight"] > report["judges"]["gemini"]["weight"]
    assert new.evaluate("GOOD", max_error=0.3).json()["abstention"]["reason"] == "not_certified"
