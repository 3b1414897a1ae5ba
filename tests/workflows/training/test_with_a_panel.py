"""A trained judge beside a panel: what it learns from it, and what a fit may certify."""

import json
import time

import pytest

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, ballot, judges
from tests.support.training import json_lines, manifest, name, request, row, rows, seat, train


def knowing(call):
    number = int(call.user.split("of land ")[1].split("?")[0])
    return ballot("pass" if f"is {name(number)}" in call.user else "fail", 80)


@pytest.fixture(scope="module")
def vendor():
    with ScriptedVendor(knowing) as vendor:
        yield vendor


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("panel")
    train(folder / "judge", rows(0, 100))
    return folder


def config_of(vendor, judge):
    hosted = judges(vendor)["judges"]
    return {
        "judges": hosted | seat(judge),
        "panels": {"hosted": {"judges": list(hosted)}, "alone": {"judges": ["own"]}},
    }


@pytest.fixture(scope="module")
def service(folder, vendor):
    with Service(folder, config_of(vendor, folder / "judge")) as service:
        yield service


def store(service, calibration, labelled, **scope):
    path = f"/v1/calibrations/{calibration}"
    service.client.put(path, json={"task": "check", **scope}).raise_for_status()
    service.client.post(f"{path}/labels", content=json_lines(labelled)).raise_for_status()
    return path


def fitted(service, calibration, labelled, **scope):
    path = store(service, calibration, labelled, **scope)
    state = service.client.post(f"{path}/fit").raise_for_status().json()
    while state["state"] == "fitting":
        time.sleep(0.05)
        state = service.client.get(path).json()
    return state


def test_a_fit_neither_uses_nor_pays_for_learnt_items_and_groups(service, vendor):
    retyped = [each | {"input": each["input"].upper(), "group": "new"} for each in rows(0, 4)]
    of_a_learnt_group = [each | {"group": "g7"} for each in rows(900, 903)]
    beside_a_learnt_item = [row(910) | {"group": "new"}]
    labelled = [*retyped, *of_a_learnt_group, *beside_a_learnt_item, *rows(200, 230)]
    before = len(vendor.calls)

    state = fitted(service, "mixed", labelled)

    assert state["report"]["labels"] == 30
    assert any("8 of 38 labels are left out" in each["detail"] for each in state["warnings"])
    assert not any("land 900" in call.user for call in vendor.calls[before:])


def test_a_fit_on_learnt_labels_alone_fails_unless_it_asks_another_question(service):
    assert "30 of 30 labels are left out" in fitted(service, "same", rows(0, 30))["error"]["detail"]

    other = fitted(service, "other", rows(0, 30), criteria="It is right.")
    version = service.client.get("/v1/calibrations/other/versions/1").json()
    assert other["report"]["labels"] == 30
    assert [judge["name"] for judge in version["judges"] if not judge["sits"]] == ["own"]


def test_with_the_early_stop_it_is_asked_first_and_the_panel_hears_nothing_easy(service):
    state = fitted(service, "early", rows(200, 290), early_stop=True)
    assert state["state"] == "ready", state
    asked = [request(each, calibration="early", max_error=0.1) for each in rows(700, 712)]
    replies = [service.evaluate(each).raise_for_status().json() for each in asked]

    heard = [[ballot["judge"] for ballot in each["ballots"]] for each in replies]
    assert all("own" in judges for judges in heard)
    assert heard.count(["own"]) >= 10
    assert [each["verdict"] for each in replies] == [each["label"] for each in rows(700, 712)]


def test_an_audit_of_it_alone_leaves_out_the_questions_that_it_cannot_take(service):
    body = json_lines(each | {"panel": "alone"} for each in rows(800, 810))
    estimate = (
        service.client.post("/v1/audits?dry_run=true", content=body).raise_for_status().json()
    )
    assert (estimate["malformed"], estimate["usage"]["calls"] > 10) == (0, True)


def test_training_from_a_calibration_leaves_labels_to_certify_on(service, tmp_path):
    store(service, "source", rows(300, 460), criteria="It names the capital.")
    done = train(tmp_path / "judge", None, "--calibration", "source", "--url", service.url)

    assert done.exit_code == 0, done.output
    stored = manifest(tmp_path / "judge")
    assert stored["questions"][0]["criteria"] == "It names the capital."
    assert 50 < stored["report"]["reserved"] == 160 - len(stored["learnt_items"]) < 110
    assert 2 * len(stored["learnt_groups"]) == len(stored["learnt_items"])


def test_it_learns_from_the_panels_verdicts_in_history_and_in_a_saved_run(service, tmp_path):
    asked = [request(each, panel="hosted", monitor="live") for each in rows(600, 660)]
    replies = [service.evaluate(each).raise_for_status().json() for each in asked]
    service.client.put(f"/v1/evaluations/{replies[-1]['id']}/label", json={"label": "pass"})
    done = train(tmp_path / "live", None, "--monitor", "live", "--url", service.url)
    assert done.exit_code == 0, done.output
    assert manifest(tmp_path / "live")["report"]["sources"] == {"panel": 59, "human": 1}
    assert "agreement with models" in done.stdout

    saved = [
        {"line": n + 1, "custom_id": str(n), "request": request(row(600 + n)), "evaluation": reply}
        for n, reply in enumerate(replies)
    ]
    saved[0]["evaluation"] |= {"status": "abstained", "verdict": None}
    for each in saved[1]["evaluation"]["ballots"]:
        each["served_model"] = "trained:0123456789ab"
    done = train(tmp_path / "saved", saved, "--format", "json")
    assert json.loads(done.stdout)["sources"] == {"panel": 58}
    assert "A trained judge alone gave its verdict" in done.stderr
    # Or a fit would be left with just the hardest items, or just the easiest.
    assert len(manifest(tmp_path / "saved")["learnt_items"]) == 60

    assert "judged by other criteria" in train(tmp_path / "no", saved, "--criteria", "Kind.").stderr
    saved[0]["request"]["calibration"] = "kind"
    assert "Line 1 names a calibration" in train(tmp_path / "no", saved).stderr


def batch_of(service, labelled):
    batch = service.client.post("/v1/batches", content=json_lines(labelled)).json()
    while service.client.get(f"/v1/batches/{batch['id']}").json()["state"] != "done":
        time.sleep(0.05)
    return batch["id"]


@pytest.mark.parametrize(("start", "method"), [(0, "labels"), (300, "ppi++")])
def test_labels_that_it_learnt_from_do_not_vouch_for_it_in_a_batch(service, start, method):
    mixed = [*rows(start, start + 40), *map(request, rows(400, 460))]
    batch = batch_of(service, [each | {"panel": "alone"} for each in mixed])
    rate = service.client.get(f"/v1/batches/{batch}/report").json()["rate"]
    is_noted = "learnt_labels" in [note["code"] for note in rate["notes"]]
    assert (rate["method"], is_noted) == (method, method == "labels")


def test_history_adds_only_a_calibrations_question_and_takes_none_of_its_reserve(service, tmp_path):
    asked = {"criteria": "It is the capital.", "panel": "hosted"}
    store(service, "both", rows(1000, 1100), criteria=asked["criteria"])
    labelled = [each | asked for each in rows(1000, 1110)]
    other = [request(each, panel="hosted") for each in rows(1200, 1205)]
    flags = ("--calibration", "both", "--url", service.url)

    train(tmp_path / "alone", None, *flags)
    done = train(tmp_path / "both", None, *flags, "--batch", batch_of(service, labelled + other))

    alone, both = (manifest(tmp_path / each)["report"] for each in ("alone", "both"))
    assert both["reserved"] == alone["reserved"] > 0
    assert both["sources"] == {"human": alone["sources"]["human"] + 10}
    assert "Left out 5 rows. It was judged by other criteria" in done.stderr


def test_training_again_makes_a_calibration_stale(service, vendor, folder, tmp_path):
    fitted(service, "kept", rows(200, 230))
    version = service.client.get("/v1/calibrations/kept/versions/1").content
    train(folder / "judge", rows(0, 110))
    with Service(tmp_path, config_of(vendor, folder / "judge")) as restarted:
        restarted.client.post("/v1/calibrations/kept/versions", content=version)
        state = restarted.client.get("/v1/calibrations/kept").json()
    assert (state["state"], state["stale"]) == ("stale", "The judge `own` was trained again.")
