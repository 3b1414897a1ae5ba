import json

from tests.http.tasks.scripts import answered, asking, lines, once
from tests.support.service import run_venire

LABELS = ["billing", "delivery", "other"]
NDJSON = {"content-type": "application/x-ndjson"}


def test_a_batch_reports_marks_and_checklists_as_passes_and_the_rest_as_counts(service):
    rows = [
        asking("score", 5, pass_mark=3, label=4),
        asking("score", 1, pass_mark=3),
        asking("check", 1, checklist=[{"name": "n", "criteria": "UNMET"}]),
        asking("classify", "billing", labels=LABELS, label="Billing"),
        asking("classify", "other", labels=LABELS, label="billing"),
        asking("rank", 1, 3, 2, label=[1, 2, 0]),
    ]
    batch = service.client.post("/v1/batches", content=lines(rows), headers=NDJSON).json()
    path = f"/v1/batches/{batch['id']}"
    assert once(service, path, "done")["counts"]["decided"] == 6
    report = service.client.get(f"{path}/report?by=x").json()
    assert [(rate["kind"], rate["raw"]) for rate in report["rates"]] == [
        ("pass_rate", 0.333333333333)
    ]
    assert report["rate"] is None
    assert [(d["verdicts"], d["labelled"], d["agreed"]) for d in report["distributions"]] == [
        ({"billing": 1, "other": 1}, 2, 1),
        ({"1": 1}, 1, 1),
    ]


def test_an_audit_refuses_what_it_cannot_probe(service):
    checklist = [{"name": "n", "criteria": "c"}]
    for row in (asking("rank", 1, 2, 3), asking("check", 1, checklist=checklist)):
        response = service.client.post("/v1/audits", content=lines([row]), headers=NDJSON)
        assert response.status_code == 422
        assert "An audit takes" in response.json()["detail"]


def test_an_audit_counts_the_calls_of_samples_and_of_answering_first(service):
    row = asking("check", 1, panel="thrice", answer_first=True, rubric="rhyme")
    path = "/v1/audits?dry_run=true&call_budget=5"
    estimate = service.client.post(path, content=lines([row]), headers=NDJSON).json()
    assert estimate["plan"]["calls"] == estimate["usage"]["calls"] == 4


def test_classify_is_calibrated_and_served_with_a_guarantee(service, tmp_path):
    path = "/v1/calibrations/topics"
    scope = {"task": "classify", "labels": LABELS, "panel": "one", "rubric": "rhyme"}
    assert service.client.put(path, json=scope).is_success
    rows = [{"candidates": [{"output": f"{x} {n}"}], "label": x} for x in LABELS for n in range(10)]
    assert service.client.post(f"{path}/labels", content=lines(rows), headers=NDJSON).is_success
    assert service.client.post(f"{path}/fit").status_code == 202
    assert once(service, path, "ready", "failed")["state"] == "ready"

    request = {"candidates": [{"output": "delivery"}], "calibration": "topics", "max_error": 0.2}
    reply = answered(service, request)
    assert (reply["verdict"], reply["guarantee"]["max_error"]) == ("delivery", 0.2)
    for other in ({"labels": ["a", "b"]}, {"rubric": "safety"}, {"task": "rank"}):
        assert service.evaluate(request | other).json()["field"] == next(iter(other))
    assert service.client.put(f"{path}2", json={"task": "rank"}).status_code == 422

    (tmp_path / "a.csv").write_text("output,label\nbilling,billing\n")
    flags = ("--calibration", "topics", "--max-error", "20%", "--format", "jsonl")
    flags += ("--rubric", "rhyme")
    run = run_venire(tmp_path, "judge", tmp_path / "a.csv", "--url", service.url, *flags)
    assert json.loads(run.stdout)["evaluation"]["guarantee"]["calibration"] == "topics", run.stderr
    assert "1 of 1 verdicts on labelled rows" in run.stderr


def test_venire_judge_takes_every_kind_of_row_from_a_table(service, tmp_path):
    (tmp_path / "a.csv").write_text(
        "output,output_a,output_b,output_c,output_d,labels,pass_mark,checklist,label\n"
        "merit 4,,,,,,3,,\n"
        "it is NA,,,,,EU|NA,,,NA\n"
        ",merit 1,merit 3,merit 2,,,,,1>2>0\n"
        'x,,,,,,,"[{""name"": ""n"", ""criteria"": ""UNMET""}]",\n'
    )
    flags = ("--criteria", "Be fair.", "--format", "jsonl", "--html", tmp_path / "r.html")
    flags += ("--output", tmp_path / "r.csv", "--junit", tmp_path / "r.xml")
    run = run_venire(tmp_path, "judge", tmp_path / "a.csv", "--url", service.url, *flags)
    assert run.returncode == 0, run.stderr
    replies = [json.loads(line)["evaluation"] for line in run.stdout.splitlines()]
    assert [reply["verdict"] for reply in replies] == [4, "NA", [1, 2, 0], "fail"]
    assert replies[0]["passed"] is True
    assert "First place" in (tmp_path / "r.html").read_text()
    assert "places: [[1],[2],[0]]" in (tmp_path / "r.csv").read_text()
    assert 'failures="1"' in (tmp_path / "r.xml").read_text()
