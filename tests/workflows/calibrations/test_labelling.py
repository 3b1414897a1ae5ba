"""From unlabelled items to a certified version, with a scripted labeller."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.service import Service, ballot, judge_of, judges
from tests.workflows.calibrations.labeller import Desk, other, output_of, truth, unlabelled
from tests.workflows.calibrations.labelling import config, item, labels, skilled
from tests.workflows.calibrations.test_drift import drift_once
from venire._schema.api.labels import CalibrationScope
from venire._workflows.calibrations.planned_fits import looks_taken
from venire._workflows.calibrations.question import scope_digest

_numbers = count()


@pytest.fixture
def desk(service):
    return Desk(service, f"desk-{next(_numbers)}").define()


def test_items_are_priced_then_queued_in_an_order_that_the_file_does_not_decide(desk):
    rows = unlabelled(12, start=9000)
    price = desk.supply([*rows, {"candidates": []}], dry_run=True)
    assert (price["rows"], price["malformed"], price["usage"]["calls"]) == (13, 1, 36)
    assert desk.page()["waiting"] == 0

    receipt = desk.supply([*rows, rows[0] | {"label": "pass"}, {"candidates": []}])
    counts = ("added", "known", "malformed", "ignored_labels")
    assert [receipt[name] for name in counts] == [12, 1, 1, 1]
    page = desk.judged().page()
    assert page["judging"]["usage"]["calls"] == price["usage"]["calls"]
    order, given = [output_of(each) for each in page["items"]], [r["candidates"] for r in rows]
    assert order != [each[0]["output"] for each in given]

    assert desk.supply(rows, dry_run=True)["usage"]["calls"] == 0
    assert desk.supply(rows[::-1])["known"] == 12
    assert desk.call("DELETE", "/review").status_code == 204
    assert desk.supply(rows[::-1], size=5)["left_out"] == 7
    assert [output_of(each) for each in desk.page()["items"]] == order[:5]


def test_a_file_is_read_as_for_a_batch_and_its_groups_and_repeats_reach_the_labels(desk):
    table = "question,answer,group\nq,GOOD twice,g1\nq,GOOD twice,g1\n"
    reply = desk.call("POST", "/review", files={"file": ("items.csv", table)})
    assert (reply.status_code, reply.json()["reading"]["rows"]) == (202, 2)
    [waiting] = desk.judged().page()["items"]
    assert desk.answer(waiting)["evaluation"]["verdict"] == "pass"
    assert (desk.row(waiting)["group"], desk.row(waiting)["count"]) == ("g1", 2)


def test_items_that_wait_fix_the_question_and_follow_its_rewording(desk):
    desk.supply(unlabelled(1))
    assert desk.call("PUT", json={"task": "compare"}).json()["code"] == "scope_fixed"
    desk.call("PUT", json={"task": "check", "criteria": "Kind."}, params={"keep_labels": True})
    assert desk.page()["items"][0]["request"]["criteria"] == "Kind."


def test_a_calibration_with_no_fit_judges_plainly_and_certifies_nothing(desk):
    plain = desk.evaluate("GOOD text").json()
    assert (plain["verdict"], plain["guarantee"]) == ("pass", None)
    assert "calibration_unfitted" in [warning["code"] for warning in plain["warnings"]]
    bounded = desk.evaluate("GOOD text", max_error=0.1).json()
    assert (bounded["verdict"], bounded["abstention"]["reason"]) == (None, "not_certified")
    assert desk.evaluate("x", calibration=f"{desk.name}@1").json()["code"] == "unknown_calibration"
    assert desk.evaluate("x", task="score").json()["field"] == "task"

    line = json.dumps(item("GOOD text", calibration=desk.name))
    path = desk.service.client.post("/v1/batches", content=line).headers["location"]
    wait_until(lambda: desk.service.client.get(path).json()["counts"]["decided"] == 1)


def test_items_alone_give_a_provisional_version_that_labels_later_replace(desk):
    desk.supply(unlabelled(49))
    assert desk.call("POST", "/fit").json()["field"] == "labels"
    desk.supply(unlabelled(60))
    assert desk.judged().call("POST", "/fit", params={"dry_run": True}).json()["rows"] == 60
    state = desk.fit()
    assert (state["state"], state["provisional"], state["labels"]) == ("ready", True, 0)
    assert desk.call("GET", "/versions").json()["versions"][0]["provisional"]
    bounded = desk.evaluate("GOOD text", max_error=0.1).json()
    assert bounded["abstention"]["reason"] == "not_certified"

    desk.add(labels(40))
    state = desk.fit()
    assert (state["version"], state["provisional"]) == (2, False)
    assert "repeated_fit" not in [advice["code"] for advice in state["report"]["advice"]]


def test_each_item_says_beforehand_whether_its_answer_will_count(desk):
    desk.supply([item("GOOD chosen", sampling="targeted"), *unlabelled(8)])
    first = desk.page(reviewer="one")
    assert [each["uncounted"] for each in first["items"]] == [None] * 8 + ["chosen"]

    for left, hard in zip((2, 1, 0), first["items"], strict=False):
        assert desk.page(reviewer="one")["skips_left"] == left
        desk.skip(hard)
    page = desk.page(reviewer="one")
    assert (page["representative"], page["items"][0]["uncounted"]) == (False, "passed_over")
    assert desk.answer(page["items"][0], reviewer="one")["sampling"] == "targeted"

    skipped = desk.page(reviewer="one", skipped=True)["items"]
    assert [(e["id"], e["counts"]) for e in skipped] == [
        (e["id"], True) for e in first["items"][:3]
    ]
    assert desk.answer(skipped[0], reviewer="one")["sampling"] == "random"
    upcoming = desk.page(reviewer="one")["items"][0]
    assert upcoming["counts"]
    assert desk.answer(upcoming, reviewer="one")["sampling"] == "random"


def test_an_item_that_was_picked_for_a_label_stays_in_the_random_sample(desk):
    before, meanwhile, plain = rows = unlabelled(3)
    complaint = {"label": "fail", "sampling": "targeted"}
    desk.add([before | complaint])
    assert desk.supply(rows)["added"] == 3
    desk.add([meanwhile | complaint, plain | {"label": "fail"}])

    assert [desk.answer(each, "pass")["sampling"] for each in desk.page()["items"]] == [
        "random"
    ] * 2
    assert sorted((row["label"], row["sampling"]) for row in desk.labels()) == [
        ("fail", "random"),
        ("pass", "random"),
        ("pass", "random"),
    ]
    assert desk.supply(rows)["added"] == 0


def test_the_blind_answer_on_a_picked_item_tests_for_drift_and_is_no_correction(desk, fitted):
    desk.load(fitted.export()).raise_for_status()
    picked, plain = unlabelled(1, start=8001), labels(2, start=8002)
    desk.add([picked[0] | {"label": "fail", "sampling": "targeted"}, plain[0]])
    drift_once(desk, lambda drift: drift["labels"] == 1)

    desk.supply(picked)
    desk.answer(*desk.page()["items"])
    desk.add(plain)

    wait_until(lambda: desk.state()["drift"]["labels"] == 3)
    assert "labels_corrected" not in [each["code"] for each in desk.state()["warnings"]]


def test_someone_elses_skips_do_not_spoil_an_item_that_was_promised_to_count(desk):
    desk.supply(unlabelled(8))
    theirs, [mine] = (desk.page(reviewer=n, limit=k)["items"] for n, k in (("one", 4), ("two", 1)))
    for hard in theirs:
        desk.skip(hard)
    assert desk.answer(mine, reviewer="two")["sampling"] == "random"
    assert not desk.page(reviewer="two")["items"][0]["counts"]


def test_people_share_a_queue_and_a_small_overlap_gives_their_agreement(desk):
    def work(name):
        seen = []
        while page := desk.page(reviewer=name, limit=5)["items"]:
            is_contrary = page[0]["uncounted"] == "overlap" and name == "three"
            label = other(truth(page[0])) if is_contrary else None
            reviewed = desk.answer(page[0], label, reviewer=name)
            assert (reviewed["sampling"] == "random") == page[0]["counts"]
            seen.append((page[0]["uncounted"], is_contrary))
        return seen

    desk.supply(unlabelled(80))
    with ThreadPoolExecutor(3) as pool:
        seen = [each for own in pool.map(work, ["one", "two", "three"]) for each in own]
    seen += [each for name in ("three", "one") for each in work(name)]

    twice = [is_contrary for why, is_contrary in seen if why == "overlap"]
    assert 0 < len(twice) < 20
    assert desk.page()["agreement"] == {"items": len(twice), "agreed": twice.count(False)}
    stored = desk.labels()
    assert [row["sampling"] for row in stored] == ["random"] * 80
    assert all(row["label"] == truth({"request": row}) for row in stored)


def test_only_a_change_after_the_verdict_was_shown_leaves_the_first_answer_to_certify(desk):
    desk.supply(unlabelled(3))
    shown, replaced, blind = desk.judged().page()["items"]
    desk.answer(shown, "pass")
    changed = desk.change(shown, "fail", note="A slip.")
    assert [changed[field] for field in ("label", "blind_label", "note")] == [
        "fail",
        "pass",
        "A slip.",
    ]
    desk.answer(replaced, "pass")
    desk.add([item(output_of(replaced), label="fail", blind_label="fail")], replace=True)
    assert (desk.row(replaced)["label"], desk.row(replaced)["blind_label"]) == ("fail", "pass")

    reviewed = desk.answer(blind, "pass", reveal=False)
    assert (reviewed["evaluation"], reviewed["agrees"]) == (None, None)
    assert desk.change(blind, "fail")["blind_label"] is None


def test_correcting_the_disputed_labels_does_not_flatter_the_certificate(desk):
    rows = labels(120)
    slips = [row | {"label": other(row["label"])} for row in rows[:6]]
    desk.add([*slips, *rows[6:]])
    before = desk.fit()["report"]

    disputes = desk.call("GET", "/disputes").json()["disputes"]
    mistaken = [each for each in disputes if each["label"] != truth(each)]
    assert len(mistaken) >= 3
    assert all(each["evaluation"]["ballots"][0]["justification"] for each in disputes)
    for each in disputes:
        desk.change(each, other(each["label"]))
    assert all(each["agrees"] for each in desk.call("GET", "/disputes").json()["disputes"])

    after = desk.fit()["report"]
    assert after["panel"]["accuracy"] == pytest.approx(before["panel"]["accuracy"], abs=0.02)
    assert after["panel"]["accuracy"] < 0.96


def test_a_fit_says_that_disputed_labels_were_deleted_until_all_labels_are(desk):
    def advised(state):
        return [a["detail"] for a in state["report"]["advice"] if a["code"] == "disputes_deleted"]

    rows = labels(120)
    desk.add([*(row | {"label": other(row["label"])} for row in rows[:6]), *rows[6:]])
    desk.fit()
    disputed = [each["id"] for each in desk.call("GET", "/disputes").json()["disputes"]]
    undisputed = next(row["id"] for row in desk.labels() if row["id"] not in disputed)

    for id in [undisputed, *disputed[:2]]:
        desk.call("DELETE", f"/labels/{id}").raise_for_status()
    backup = desk.back_up()
    desk.call("DELETE")
    desk.restore(backup).raise_for_status()

    assert "disputed them: 2." in advised(desk.fit())[0]
    for row in desk.labels():
        desk.call("DELETE", f"/labels/{row['id']}")
    assert advised(desk.state()), "the version that was fitted without them still serves"
    desk.add(rows)
    assert not advised(desk.fit())


def test_each_planned_fit_is_made_once_whichever_replica_sees_it_due(desk, tmp_path, vendor, redis):
    desk.define(target_error=0.1).add(labels(99))
    desk.add([row | {"sampling": "targeted"} for row in labels(5, start=500)])
    target = desk.state()["target"]
    assert (target["state"], target["labels"], target["next_look"]) == ("labelling", 99, 100)

    rubrics = {"tone": {"criteria": "It is kind."}}
    with Service(tmp_path, config(vendor, rubrics=rubrics), redis_url=redis.url):
        desk.add(labels(100))
        state = desk.looks(1)
        assert (state["target"]["state"], state["version"]) == ("certified", 1)
        assert desk.evaluate("GOOD text", max_error=0.1).json()["guarantee"]["version"] == 1

        desk.call("DELETE", f"/labels/{desk.labels()[0]['id']}")
        assert desk.state()["target"]["labels"] == 99
        desk.add(labels(150))
        desk.add(labels(200))
    state = desk.looks(2)
    assert [look["labels"] for look in state["target"]["looks"]] == [100, 200]
    assert len(desk.call("GET", "/versions").json()["versions"]) == 2
    assert "repeated_fit" not in [advice["code"] for advice in state["report"]["advice"]]


def test_stronger_judges_begin_the_planned_fits_anew_once_they_are_asked_for(tmp_path, vendor):
    vendor.script = lambda call: skilled(call) if judge_of(call) == "gpt" else ballot("pass")
    with Service(tmp_path, config(vendor) | judges(vendor, ["claude", "gemini"])) as service:
        desk = Desk(service, "weak").define(target_error=0.1)
        desk.add(labels(100))
        assert desk.looks(1)["target"]["state"] == "out_of_reach"

    with Service(tmp_path, config(vendor)) as service:
        state = Desk(service, "weak").fit()
        assert (state["target"]["state"], state["version"]) == ("certified", 2)
        assert [look["number"] for look in state["target"]["looks"]] == [1]
        assert "repeated_fit" in [advice["code"] for advice in state["report"]["advice"]]


def test_judges_who_come_back_begin_anew_too():
    head = SimpleNamespace(scope=CalibrationScope(task="check", target_error=0.1))
    planned = {"source": "fit", "look": "a look", "look_scope": scope_digest(head.scope)}
    notes = {n: SimpleNamespace(judges=asked, **planned) for n, asked in enumerate("abaa", 1)}

    assert list(looks_taken(head, notes)) == list(looks_taken(head, notes, "a")) == [3, 4]
    assert looks_taken(head, notes, "b") == {}


def test_a_look_that_cannot_be_fitted_is_not_spent(desk):
    desk.define(target_error=0.1).add(labels(200)[1::2])
    wait_until(lambda: desk.state()["state"] == "failed", seconds=60)
    desk.add(labels(120)[::2])
    assert desk.looks(1)["target"]["looks"][0]["number"] == 1


def test_a_backup_holds_the_queue_and_the_overlap(tmp_path, vendor):
    with Service(tmp_path, config(vendor)) as service:
        desk = Desk(service, "saved").define(target_error=0.1)
        desk.supply(unlabelled(40))
        desk.judged()
        for waiting in desk.page(reviewer="one", limit=30)["items"]:
            desk.answer(waiting, reviewer="one")
        desk.skip(desk.page(reviewer="one")["items"][0])
        [twice] = [e for e in desk.page(reviewer="two")["items"] if e["uncounted"] == "overlap"]
        desk.answer(twice, reviewer="two")
        backup = service.client.get("/v1/backup").content

        desk.call("DELETE")
        assert service.client.post("/v1/restore", content=backup).status_code == 200
        page = desk.page()
        assert (page["waiting"], page["skipped"], page["items"][-1]["skipped"]) == (10, 1, True)
        assert page["agreement"] == {"items": 1, "agreed": 1}
        assert desk.state()["target"]["labels"] == 30
        assert desk.answer(page["items"][0])["evaluation"]


def test_a_queue_counts_toward_storage_and_goes_with_its_calibration(tmp_path, vendor):
    tenants = {"default": {"max_stored_bytes": 100_000}}
    with (
        RedisServer() as redis,
        Service(tmp_path, config(vendor, tenants=tenants), redis_url=redis.url) as service,
    ):
        desk = Desk(service, "small").define()
        body = "\n".join(map(json.dumps, unlabelled(100)))
        assert desk.call("POST", "/review", content=body).json()["limit"] == "max_stored_bytes"
        assert desk.page()["waiting"] == 0

        desk.supply(unlabelled(5))
        desk.skip(desk.judged().page(reviewer="one")["items"][0])
        desk.call("DELETE")
        assert (
            redis.client().keys("venire:{calibrations}*") + redis.client().keys("*review_*") == []
        )
