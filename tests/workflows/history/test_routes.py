"""Every test here runs on SQLite and on PostgreSQL."""

import json
import threading

import msgspec
import pytest

from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, check, compare, fair, judge_of, run_venire
from tests.workflows.calibrations.labelling import Calibration, labels
from tests.workflows.history.watching import (
    ASYNC,
    OTHER_TENANT,
    config,
    judge,
    lines_of,
    run_batch,
    wait_for_batch,
)
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file
from venire._schema.api.batch import BatchRow
from venire._schema.api.request import EvaluationRequest
from venire._workflows.batches.batch_job import request_in

AWKWARD = [
    "a'; DROP TABLE venire_tags; --",
    'say "x"',
    "$.a[0]",
    "a.b,c",
    "100%_",
    "nul\x00",
    "é😀",
    "",
]


def test_the_start_up_log_says_that_text_is_kept_where_and_how_to_stop_it(service):
    [line] = service.logs("history_on")
    assert line["database"].endswith("history.sqlite3") or "postgresql://" in line["database"]
    assert "text included" in line["detail"]
    assert "enabled = false" in line["detail"]


def test_an_evaluation_is_found_at_once_and_is_the_same_once_written(monitor):
    request = check("GOOD, with a \x00 in it", input="Why?", metadata={"deep": {"a": [1]}})
    reply = monitor.send(request).json()

    at_once = monitor.get(reply["id"])
    [listed] = monitor.read("/v1/evaluations").json()["items"]

    assert at_once == listed == monitor.get(reply["id"])
    assert (listed["state"], listed["error"], listed["label"]) == ("done", None, None)
    assert listed["evaluation"] == reply
    assert listed["request"]["candidates"][0]["output"] == "GOOD, with a \x00 in it"


def test_a_cached_reply_has_an_id_of_its_own_whatever_its_monitor(monitor):
    request = check()
    first, second = monitor.service.evaluate(request).json(), monitor.send(request).json()

    assert monitor.get(second["id"])["evaluation"]["cached"]
    assert not monitor.get(first["id"])["evaluation"]["cached"]


def test_a_failure_is_kept_with_its_ballots_and_a_malformed_request_is_not(monitor):
    problem = monitor.send(check("REFUSE")).json()
    refused = monitor.send(check(task="compare")).json()

    stored = monitor.get(problem["evaluation_id"])
    assert (stored["evaluation"], stored["error"]) == (None, problem)
    assert problem["ballots"]
    assert "evaluation_id" not in refused
    assert monitor.ids() == [stored["id"]]


def test_store_false_keeps_nothing_but_still_counts(monitor):
    reply = monitor.send(check(store=False)).json()
    problem = monitor.send(check("REFUSE", store=False)).json()

    assert monitor.client.get(f"/v1/evaluations/{reply['id']}").status_code == 404
    assert "evaluation_id" not in problem
    assert (monitor.ids(), monitor.trend()) == ([], [])
    for verdict in ("pass", "failed"):
        labels = {"monitor": monitor.name, "verdict": verdict}
        assert monitor.service.metric("venire_verdicts_total", **labels) == 1


def test_a_tenant_sees_and_changes_only_its_own(monitor):
    [id] = monitor.judge(check())
    path, query = f"/v1/evaluations/{id}", {"monitor": monitor.name}

    def as_other(method, path, **options):
        return monitor.client.request(method, path, headers=OTHER_TENANT, **options)

    assert as_other("GET", path).status_code == 404  # while it is in the buffer
    assert as_other("GET", "/v1/evaluations", params=query).json()["items"] == []
    assert as_other("GET", "/v1/trends", params=query).json()["rows"] == []
    assert as_other("GET", "/v1/evaluations/export", params=query).text == ""
    assert as_other("POST", "/v1/samples", json=query).status_code == 422
    assert as_other("PUT", f"{path}/label", json={"label": "fail"}).status_code == 404
    assert as_other("DELETE", path).status_code == 404
    assert as_other("GET", path).status_code == 404
    assert monitor.get(id)["label"] is None


def test_a_list_is_filtered_and_paged_newest_first(monitor):
    good, poor, doubtful, refused, scored = ids = monitor.judge(
        check(metadata={"v": 1, "beta": True}),
        check("poor", metadata={"v": 2, "beta": True}),
        check("DOUBT", metadata={"v": "long " * 50}),
        check("REFUSE"),
        check(task="score"),
    )
    moment = monitor.get(doubtful)["created_at"]

    assert monitor.ids() == ids[::-1]
    assert monitor.ids(verdict="fail") == [poor]
    assert monitor.ids(verdict="5") == monitor.ids(verdict="5.0") == [scored]
    assert monitor.ids(status="decided") == [scored, poor, good]
    assert monitor.ids(status="abstained") == monitor.ids(**{"metadata.v": "long " * 50})
    assert monitor.ids(status="abstained") == [doubtful]
    assert monitor.ids(status="failed") == [refused]
    assert monitor.ids(verdict="pass", **{"metadata.beta": "true", "metadata.v": 1}) == [good]
    assert monitor.ids(since=moment) == [scored, refused, doubtful]
    assert monitor.ids(since=moment.replace("Z", " 00:00")) == [scored, refused, doubtful]
    assert monitor.ids(until=moment, **{"metadata.beta": "true"}) == [poor, good]
    assert monitor.ids(since="0001-01-01", until="9999-12-31") == ids[::-1]
    first = monitor.read("/v1/evaluations", limit=3).json()
    last = monitor.read("/v1/evaluations", limit=2, after=first["next"]).json()
    assert [item["id"] for item in first["items"] + last["items"]] == ids[::-1]
    assert last["next"] is None


@pytest.mark.parametrize(
    ("path", "query", "field"),
    [
        ("/v1/evaluations", {"after": "x\x00"}, "after"),
        ("/v1/evaluations", {"since": "yesterday"}, "since"),
        ("/v1/evaluations", {"metadata": "x"}, "metadata"),
        ("/v1/evaluations", {"monitor": "a\x00"}, "monitor"),
        ("/v1/evaluations/export", {"verdcit": "pass"}, "verdcit"),
        ("/v1/trends", {f"metadata.{n}": n for n in range(11)}, "metadata"),
        ("/v1/trends", {"by": "week"}, "by"),
        ("/v1/trends", {"by": ["day", "hour"]}, "by"),
        ("/v1/trends", {"by": [f"metadata.{n}" for n in range(4)]}, "by"),
    ],
)
def test_a_bad_query_names_its_field(monitor, path, query, field):
    problem = monitor.read(path, **query).json()
    assert (problem["code"], problem["field"]) == ("invalid_request", field)


def test_keys_values_and_monitors_that_hold_quotes_and_sql_stay_text(monitor):
    monitor.name += AWKWARD[0]
    ids = monitor.judge(*(check("GOOD", metadata={text: text}) for text in AWKWARD))

    for id, text in zip(ids, AWKWARD, strict=True):
        key = f"metadata.{text}"
        assert monitor.ids(**{key: text}) == [id]
        rows = monitor.trend(by=[key, "monitor"])
        assert [(row["key"], row["counts"]["total"]) for row in rows] == [
            ({key: text, "monitor": monitor.name}, 1),
            ({key: None, "monitor": monitor.name}, len(AWKWARD) - 1),
        ]


def test_a_deleted_evaluation_leaves_lists_and_trends(monitor):
    [kept] = monitor.judge(check(metadata={"who": "x"}))
    before = monitor.trend(by="metadata.who")
    [erased] = monitor.judge(check("poor", metadata={"who": "y"}))
    monitor.label(erased, "pass").raise_for_status()

    assert monitor.client.delete(f"/v1/evaluations/{erased}").status_code == 204

    assert monitor.client.get(f"/v1/evaluations/{erased}").status_code == 404
    assert (monitor.ids(), monitor.ids(labelled=True)) == ([kept], [])
    assert monitor.trend(by="metadata.who") == before


def test_a_trend_gives_what_a_report_on_its_export_gives(monitor):
    outputs = ["GOOD"] * 5 + ["poor"] * 3 + ["DOUBT", "REFUSE"]
    ids = monitor.judge(*(check(each, metadata={"v": n % 2}) for n, each in enumerate(outputs)))
    monitor.label(ids[0], "fail").raise_for_status()

    rows = lines_of(monitor.read("/v1/evaluations/export"))
    batch = run_batch(monitor.service, rows)
    report = monitor.client.get(f"/v1/batches/{batch}/report", params={"by": "v"}).json()

    [whole] = monitor.trend(by="day")
    assert [row["custom_id"] for row in rows] == ids
    assert whole["key"] == {"day": monitor.get(ids[0])["created_at"][:10]}
    for field in ("counts", "rate", "abstentions", "errors"):
        assert whole[field] == report[field]
    assert whole["verdicts"] == {"pass": 5, "fail": 3}
    slices = [each["rate"] for each in report["breakdown"]["slices"]]
    assert [row["rate"] for row in monitor.trend(by="metadata.v")] == slices
    assert monitor.trend(**{"metadata.v": 1})[0]["rate"] == slices[1]


def test_a_trend_shows_authors_cost_and_each_judges_bias(monitor, vendor):
    vendor.script = lambda call: ballot("A", 60) if judge_of(call) == "gemini" else fair(call)
    requests = [compare(min_confidence=0) for _ in range(4)]
    for request in requests:
        request["candidates"][0]["author"], request["candidates"][1]["author"] = "new", "old"
    monitor.judge(*requests)

    [row] = monitor.trend(by="hour")

    figures = ("agreement", "position_consistency", "first_preference")
    assert {j["judge"]: [j[each]["value"] for each in figures] for j in row["judges"]} == {
        "claude": [1, 1, 0.5],
        "gemini": [0, 0, 1],
        "gpt": [1, 1, 0.5],
    }
    records = [(each["author"], each["wins"], each["losses"]) for each in row["authors"]]
    assert records == [("new", 4, 0), ("old", 0, 4)]
    assert 0.4 < row["authors"][0]["win_rate"]["interval"][0] < 0.6
    assert row["longer_win_rate"]["value"] == 1
    assert (row["usage"]["calls"], row["usage"]["cost_usd"]) == (24, pytest.approx(0.0048))


def test_every_task_is_kept_and_only_like_ones_share_a_rate(monitor, vendor):
    vendor.script = lambda call: ballot("x") if "LABEL" in call.user else fair(call)
    three = [{"output": output} for output in ("poor", "GOOD", "bad")]
    ids = monitor.judge(
        check(task="score", pass_mark=3),
        check(checklist=[{"name": "kind", "criteria": "It is kind."}]),
        check(task="score", scale=[0, 10]),
        check("LABEL", task="classify", labels=["x", "y"]),
        {"task": "rank", "candidates": three},
        {"task": "score", "candidates": three},
    )

    [row] = monitor.trend()

    assert monitor.ids() == ids[::-1]
    assert row["rate"] is None
    assert [(r["kind"], r["raw"]) for r in row["rates"]] == [("pass_rate", 1), ("mean_score", 5)]
    assert row["verdicts"] == {"pass": 2, "x": 1}
    assert monitor.label(ids[-1], 3).status_code == 422
    batch = run_batch(monitor.service, lines_of(monitor.read("/v1/evaluations/export")))
    counts = monitor.client.get(f"/v1/batches/{batch}").json()["counts"]
    assert (counts["total"], counts["failed"]) == (8, 0)


def test_venire_judge_reads_an_export_and_loads_no_database(monitor, vendor, tmp_path):
    [id, _] = monitor.judge(check(metadata={"v": 1}), check("poor"))
    monitor.label(id, "pass")
    (tmp_path / "rows.jsonl").write_text(monitor.read("/v1/evaluations/export").text)

    arguments = ("judge", tmp_path / "rows.jsonl", "--output", tmp_path / "results.jsonl")
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    run = run_venire(tmp_path, *arguments, config=config(vendor), env=env)

    assert run.returncode == 0, run.stderr[-2000:]
    first = json.loads((tmp_path / "results.jsonl").read_text().splitlines()[0])
    assert (first["custom_id"], first["evaluation"]["verdict"]) == (id, "pass")
    assert "msgspec" in run.stderr
    assert "sqlalchemy" not in run.stderr


def test_an_export_is_read_back_as_the_very_requests(monitor, tmp_path):
    requests = [
        check(input='[{"role": "user", "content": "Only text."}]', tools=[{"name": "search"}]),
        check(context=["One.", {"text": "Two.", "id": "doc"}], metadata={"label": "", "n": None}),
        check(context=["One."], claims=True),
        check({"a": [1]}, reference=0, persona={"age": 9}, keep_thinking=True),
        check("", task="classify", labels=["1", "NA"]),
    ]
    monitor.judge(*requests)
    (file := tmp_path / "rows.jsonl").write_text(monitor.read("/v1/evaluations/export").text)

    with read_file(file, ReadOptions()) as data:
        rows = [row.request for row in data.rows()]
        assert not [warning for warning in data.warnings if "metadata" in warning]

    read = [request_in(row) for row in msgspec.convert(rows, list[BatchRow])]
    assert read == msgspec.convert(requests, list[EvaluationRequest])


def test_sample_rate_judges_a_share_and_turns_the_rest_away(monitor):
    def statuses(rate, times, **options):
        request = check("GOOD", sample_rate=rate)
        return [monitor.send(request, **options).status_code for _ in range(times)]

    assert statuses(0, 2) + statuses(0, 1, headers=ASYNC) == [204] * 3
    assert statuses(1, 2) == [200] * 2
    judged = statuses(0.25, 100).count(200)
    assert 5 <= judged <= 49  # five standard deviations
    assert len(monitor.ids()) == 2 + judged
    upload = monitor.client.post("/v1/batches", content=json.dumps(check(sample_rate=0.5)))
    assert upload.json()["field"] == "sample_rate"


def test_a_queued_request_is_shown_at_once_and_gets_its_result(monitor, vendor):
    let_through = threading.Event()
    vendor.script = lambda call: let_through.wait(30) and judge(call)
    try:
        reply = monitor.send(check(), headers={"Prefer": "wait=1, Respond-Async"})
        id = reply.json()["id"]
        assert (reply.status_code, reply.headers["Location"]) == (202, f"/v1/evaluations/{id}")
        assert (monitor.get(id)["state"], monitor.ids(status="pending")) == ("queued", [id])
        assert monitor.trend()[0]["counts"]["pending"] == 1
        monitor.label(id, "fail").raise_for_status()
        deleted, refused = monitor.queue(check()), monitor.queue(check("REFUSE"))
        monitor.client.delete(f"/v1/evaluations/{deleted}").raise_for_status()
    finally:
        let_through.set()

    stored = monitor.result(id)
    assert (stored["evaluation"]["id"], stored["evaluation"]["verdict"]) == (id, "pass")
    assert stored["label"]["label"] == "fail"
    assert monitor.result(refused)["error"]["code"] == "item_rejected"
    monitor.result(monitor.queue(check()))  # which reopens the finished job
    assert deleted not in monitor.ids()
    counts = {"total": 3, "decided": 2, "abstained": 0, "failed": 1, "pending": 0}
    assert monitor.trend()[0]["counts"] == counts


@pytest.mark.parametrize(
    ("fields", "field"),
    [({"store": False}, "store"), ({"panel": "none"}, "panel"), ({"task": "rank"}, "candidates")],
)
def test_what_could_have_no_result_is_not_queued(monitor, fields, field):
    reply = monitor.send(check(**fields), headers=ASYNC)
    assert (reply.status_code, reply.json()["field"], monitor.ids()) == (422, field, [])


def test_a_request_that_is_tried_again_has_one_result_and_is_counted_once(monitor, vendor):
    vendor.script = lambda call: Reply("No verdict.")

    id = monitor.queue(check())
    run_batch(monitor.service, [check(monitor=monitor.name)])

    assert monitor.result(id)["error"]["evaluation_id"] == id
    assert monitor.service.metric("venire_job_rows_total", kind="evaluation", outcome="postponed")
    counted = monitor.service.metric("venire_verdicts_total", monitor=monitor.name)
    assert counted == monitor.trend()[0]["counts"]["failed"] == 2


def test_a_batchs_rows_are_kept_once_each_and_are_erased_with_it(monitor, vendor):
    rows = [check("GOOD", custom_id="a"), check("REFUSE now"), check(store=False), {"task": "x"}]
    id = run_batch(monitor.service, [row | {"monitor": monitor.name} for row in rows])
    path = f"/v1/batches/{id}"

    results = lines_of(monitor.client.get(f"{path}/results", params={"include": "request"}))
    shown = [each["request"] and each["request"]["candidates"][0]["output"] for each in results]
    assert shown == ["GOOD", "REFUSE now", None, None]
    assert "request" not in lines_of(monitor.client.get(f"{path}/results"))[0]
    good, refused = results[0]["evaluation"]["id"], results[1]["error"]["evaluation_id"]
    assert monitor.get(good)["batch"].items() >= {"id": id, "line": 1, "custom_id": "a"}.items()

    vendor.script = fair
    monitor.client.post(f"{path}/retry").raise_for_status()
    wait_for_batch(monitor.service, id)
    assert monitor.ids(batch=id) == [refused, good]
    assert monitor.ids(batch=id, verdict="fail") == [refused]
    assert monitor.trend()[0]["counts"]["failed"] == 0

    assert monitor.client.delete(path, headers=OTHER_TENANT).status_code == 404
    assert len(monitor.ids()) == 2
    monitor.client.delete(path).raise_for_status()
    assert (monitor.ids(), monitor.trend()) == ([], [])


def test_a_label_by_id_is_targeted_and_can_be_corrected(monitor):
    id, other = monitor.judge(check(), check())

    assert monitor.label(id, "maybe").json()["field"] == "label"
    monitor.label(id, "pass")
    label = monitor.label(id, False, note="Wrong sum.", reviewer="support").json()["label"]

    assert monitor.get(id)["label"] == label
    assert (label["label"], label["sampling"], label["note"]) == ("fail", "targeted", "Wrong sum.")
    assert (monitor.ids(labelled=True), monitor.ids(labelled=False)) == ([id], [other])
    rate = monitor.trend()[0]["rate"]
    assert (rate["labels"], rate["corrected"]) == ({"random": 0, "targeted": 1}, None)


def calibration_for(monitor, **scope):
    key = monitor.client.headers["Authorization"].split()[1]
    return Calibration(monitor.service, monitor.name, key).define(**scope)


def test_a_label_flows_into_a_calibration_but_never_overrules_another(monitor):
    calibration = calibration_for(monitor)
    calibration.add(labels(1))
    id, known, other = monitor.judge(check("GOOD one"), check("poor item 0"), check(criteria="X."))

    assert monitor.label(id, "fail", calibration="none").json()["code"] == "unknown_calibration"
    assert monitor.label(other, "fail", calibration=monitor.name).json()["field"] == "criteria"
    assert monitor.ids(labelled=True) == []
    for label, status in (("pass", 409), ("fail", 200), ("pass", 409)):  # to agree is not to own it
        assert monitor.label(known, label, calibration=monitor.name).status_code == status
    assert monitor.get(known)["label"]["calibration"] is None
    for label in ("fail", "fail", "pass"):
        stored = monitor.label(id, label, calibration=monitor.name, note="Checked.").json()

    assert stored["label"]["calibration"] == monitor.name
    rows = calibration.labels()
    said = [(row["label"], row["sampling"], row.get("note")) for row in rows]
    assert said == [("fail", "random", None), ("pass", "targeted", "Checked.")]
    assert "monitor" not in rows[1]
    assert monitor.label(id, "fail").json()["label"]["calibration"] is None  # which has `pass`


def test_a_sample_labelled_in_its_order_corrects_the_rate(monitor):
    """The panel passes half, but a half of those deserve to fail."""
    truths = ["pass", "fail", "fail", "fail"] * 15
    ids = monitor.judge(*(check("GOOD" if n % 4 < 2 else "poor") for n in range(60)))
    truth_of = dict(zip(ids, truths, strict=True))
    sample = monitor.sample(size=40).json()
    drawn = sample["ids"]
    assert (sample["population"], len(set(drawn) & set(ids))) == (60, 40)
    assert drawn not in (sorted(drawn), sorted(drawn, reverse=True))

    complaint = monitor.label(drawn[20], truth_of[drawn[20]]).json()["label"]
    assert complaint["sampling"] == "targeted"
    assert monitor.trend()[0]["rate"]["corrected"] is None
    for id in drawn[:20] + drawn[21:]:
        assert monitor.label(id, truth_of[id]).json()["label"]["sampling"] == "random"

    rate = monitor.trend()[0]["rate"]
    assert (rate["raw"], rate["labels"]) == (0.5, {"random": 40, "targeted": 0})
    batch = run_batch(monitor.service, lines_of(monitor.read("/v1/evaluations/export")))
    report = monitor.client.get(f"/v1/batches/{batch}/report").json()["rate"]
    assert [rate["corrected"], *rate["interval"]] == pytest.approx(
        [report["corrected"], *report["interval"]]
    )
    assert rate["corrected"] < 0.45
    assert set(monitor.sample().json()["ids"]) == set(ids) - set(drawn)


def test_a_sample_does_not_speak_for_what_came_after_it_in_a_trend_or_an_export(monitor):
    def samplings(**query):
        return [row.get("sampling") for row in lines_of(monitor.read(export, **query))]

    export = "/v1/evaluations/export"
    monitor.judge(*(check() for _ in range(5)))
    sample = monitor.sample().json()
    for id in sample["ids"]:
        monitor.label(id, "pass").raise_for_status()
    monitor.judge(*(check("poor") for _ in range(15)))

    [whole], [sampled] = monitor.trend(), monitor.trend(until=sample["until"])

    assert (whole["rate"]["raw"], whole["rate"]["corrected"]) == (0.25, None)
    assert samplings() == ["targeted"] * 5 + [None] * 15
    assert (sampled["rate"]["corrected"], samplings(until=sample["until"])) == (1, ["random"] * 5)
