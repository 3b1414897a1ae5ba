"""Files as uploads, and results as files. Each one costs a process, so each test does much."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, check, fair
from tests.workflows.batches.driving import Batch, counts, one_judge, post

FILES = Path(__file__).parents[2] / "datafiles/read/files"
CSV = {"Content-Type": "text/csv"}
XLSX = {"Content-Type": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}
TABLE = (
    "Run 7\n\nFrage,Antwort,context,label\n"
    'Why?,"GOOD,\nI think",the manual,\nHow?,poor,the FAQ,\nWho?,poor,,SECRET\n'
)
MAPPED = {"column": ["input=Frage", "output=Antwort"], "criteria": "It helps."}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ScriptedVendor(fair) as vendor:
        config = one_judge(vendor, "claude") | {"limits": {"max_batch_bytes": 10**6}}
        with Service(tmp_path_factory.mktemp("files"), config) as service:
            yield vendor, service


@pytest.fixture
def vendor(running):
    running[0].calls.clear()
    return running[0]


@pytest.fixture
def service(running):
    return running[1]


def test_a_dry_run_says_how_the_file_was_read_and_spends_nothing(service, vendor):
    query = MAPPED | {"dry_run": True, "labels_as": "secret=fail"}
    estimate = post(service, TABLE, headers=CSV, params=query).json()

    assert (estimate["rows"], estimate["usage"]["calls"], vendor.calls) == (3, 3, [])
    assert estimate["reading"]["columns"]["output"] == ["Antwort"]
    assert estimate["reading"]["first_row"] == {
        "input": "Why?",
        "context": "the manual",
        "output": "GOOD,\nI think",
    }


def test_a_file_is_judged_downloaded_labelled_and_sent_back(service, vendor):
    query = MAPPED | {"name": "Run 7", "allow_malformed": True}
    batch = Batch(service, TABLE, headers=CSV, params=query)
    state, results = batch.done(), batch.results()

    assert (state["name"], state["counts"]) == ("Run 7", counts(3, decided=2, failed=1))
    assert [result["line"] for result in results] == [4, 6, 7]
    assert "`labels_as=good=pass,bad=fail`" in results[2]["error"]["detail"]

    book = load_workbook(io.BytesIO(batch.get("/export", format="xlsx").content))
    names = [cell.value for cell in book.active[1]]
    book.active.cell(3, names.index("label") + 1, "No")
    book.save(labelled := io.BytesIO())
    path = "/v1/calibrations/helps"
    service.client.put(path, json={"task": "check", "criteria": "It helps."}).raise_for_status()
    receipt = service.client.post(f"{path}/labels", content=labelled.getvalue(), headers=XLSX)

    assert (receipt.json()["added"], receipt.json()["malformed"]) == (1, 0)
    label = service.client.get(f"{path}/labels").json()
    assert (label["input"], label["context"], label["label"]) == ("How?", "the FAQ", "fail")


def test_a_form_s_file_names_the_batch_and_judges_see_only_its_answers(service, vendor):
    name = "openai_batch_output.jsonl"
    batch = Batch(service, None, files={"file": (name, (FILES / name).read_bytes())})
    state = batch.done()

    assert (state["name"], state["counts"]) == (name, counts(4, decided=3, failed=1))
    assert "Slow down." in batch.results()[3]["error"]["detail"]
    assert not any("chatcmpl" in call.user or "gpt-4o" in call.user for call in vendor.calls)


def test_an_export_has_the_rows_that_history_has_with_their_labels(service):
    own = {"label": 4, "sampling": "targeted", "group": "g"}
    scored = check("GOOD one", task="score", criteria="Good?", pass_mark=3, metadata={"n": 1})
    batch = Batch(service, [scored | own, check("GOOD two", store=False)])
    batch.done()

    kept, dropped = csv.DictReader(io.StringIO(batch.get("/export").content.decode("utf-8-sig")))

    assert (kept["output"], kept["passed"], kept["metadata.n"]) == ("GOOD one", "true", "1")
    assert [kept[name] for name in own] == ["4", "targeted", "g"]
    assert (dropped["output"], dropped["verdict"]) == ("", "pass")


def test_an_audit_takes_a_packed_file(service):
    body = gzip.compress((FILES / "labels_a_gt_b.jsonl").read_bytes())
    packed = {"Content-Type": "application/gzip"}
    estimate = service.client.post("/v1/audits?dry_run=true", content=body, headers=packed).json()

    assert (estimate["malformed"], estimate["reading"]["rows"]) == (0, 3)
    assert estimate["usage"]["calls"] > 0


def test_a_doubtful_file_is_refused_with_the_parameter_that_settles_it(service):
    reply = post(service, "response,answer\nr,a\n", headers=CSV)

    assert reply.status_code == 422
    assert "`column=output=response&column=reference=answer`" in reply.json()["detail"]
    assert reply.json()["columns"] == ["response", "answer"]


def test_the_limit_holds_for_what_an_upload_unpacks_to(service):
    body = gzip.compress(b"output\n" + b"x" * 2 * 10**6)
    reply = post(service, body, headers={"Content-Type": "application/gzip"})
    assert (reply.status_code, reply.json()["limit"]) == (413, "max_batch_bytes")


def test_any_other_body_is_strict_json_lines(service):
    assert post(service, json.dumps({"question": "q", "answer": "a"})).status_code == 422
    assert post(service, [check()], params={"criteria": "Lost?"}).json()["field"] == "criteria"
