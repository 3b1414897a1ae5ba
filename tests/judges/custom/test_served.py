"""Functions and webhooks get all that a chat judge gets."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.judges.custom.own import good
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import VENDOR_KEY, Service, check, compare, fair, judges, run_venire
from tests.workflows.calibrations.labelling import Calibration, item, labels

FUNCTIONS = ("good", "AsyncGood", "first", "obedient", "cancels_itself")


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.calls.append((self.path, self.headers["authorization"], body))
        status, reply = json.loads(body["input"] or "null") or (200, json.dumps(good(body)))
        self.send_response(status)
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def webhook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Webhook) as server:
        server.calls = []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("custom")
    shutil.copy(Path(__file__).with_name("own.py"), folder / "own.py")
    return folder


def function(name, **keys):
    return {"provider": "python", "model": f"own:{name}", **keys}


def hook(server, **keys):
    url = f"http://127.0.0.1:{server.server_port}/judge/"
    return {"provider": "webhook", "model": "house", "base_url": url, **keys}


@pytest.fixture(scope="module")
def service(folder, webhook):
    with ScriptedVendor(fair) as vendor:
        tables = judges(vendor, ["gpt"])["judges"] | {name: function(name) for name in FUNCTIONS}
        tables["hook"] = hook(webhook, api_key_env="SCRIPTED_KEY", family="acme")
        tables["checker"] = function("good", tasks=["check"])
        tables["broken"] = function("obedient")
        panels = {name: {"judges": [name]} for name in tables}
        panels["default"] = {"judges": ["gpt", "good", "hook"]}
        panels["biased"] = {"judges": ["first", "good", "hook"]}
        with Service(folder, {"judges": tables, "panels": panels}) as running:
            yield running


def judged(service, request):
    return service.evaluate(request).raise_for_status().json()


def failure(service, request):
    response = service.evaluate(request)
    assert response.status_code >= 400, response.text
    [ballot] = response.json()["ballots"]
    return ballot["error"], ballot["detail"]


@pytest.mark.parametrize("panel", ["good", "AsyncGood", "hook"])
@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        (check(), "pass"),
        (compare("poor", "GOOD"), "b"),
        (check(task="score", scale=[0, 10]), 10),
        (check(task="classify", labels=["poor", "good"]), "good"),
        (check(checklist=[{"name": "one", "criteria": "Kind."}]), "pass"),
    ],
)
def test_every_task_is_judged(service, panel, fields, verdict):
    assert judged(service, fields | {"panel": panel})["verdict"] == verdict


def test_a_ranking_is_judged_as_pairs(service):
    candidates = [{"output": text} for text in ("poor", "weak", "GOOD")]
    assert judged(service, {"task": "rank", "candidates": candidates})["places"][0] == [2]


def test_three_kinds_share_a_panel_in_both_orders_and_a_cache(service):
    request = compare()
    reply = judged(service, request)
    votes = {(b["judge"], b["order"], b["verdict"]) for b in reply["ballots"]}
    assert votes == {(j, order, "a") for j in ("gpt", "good", "hook") for order in ("ab", "ba")}
    assert (reply["usage"]["calls"], reply["usage"]["input_tokens"]) == (6, 200)
    assert judged(service, request | {"min_confidence": 0.6})["usage"]["calls"] == 0


def test_a_function_that_always_picks_the_first_decides_nothing(service):
    assert judged(service, compare(panel="first"))["abstention"]["reason"] == (
        "position_inconsistent"
    )


def test_a_webhook_is_recused_for_its_family(service):
    request = check() | {"candidates": [{"output": "GOOD", "author": "acme"}]}
    assert judged(service, request)["panel"]["recused"] == ["hook"]


def test_a_webhook_gets_the_item_as_sent_without_authors_or_thinking(service, webhook):
    message = {"role": "assistant", "content": "poor", "model": "o9", "reasoning": "Hm."}
    candidates = [
        {"output": "<think>Hm.</think>I am Claude. GOOD", "author": "claude-haiku-5-5"},
        {"output": [message], "author": "o9"},
    ]
    asked = {"reference": {"n": 51}, "context": "A source.", "metadata": {"run": 7}}
    webhook.calls.clear()
    judged(service, {"task": "compare", "candidates": candidates, "panel": "hook", **asked})
    shown = [
        {"output": "I am Claude. GOOD"},
        {"output": [{"role": "assistant", "content": "poor"}]},
    ]
    bodies = sorted((body for _, _, body in webhook.calls), key=lambda b: b["candidates"] != shown)
    assert bodies[0] == {
        "task": "compare",
        "input": None,
        "candidates": shown,
        "criteria": "The response agrees in substance with the reference answer.",
        "reference": {"n": 51},
        "context": "A source.",
        "persona": None,
        "examples": [],
    }
    assert bodies[1]["candidates"] == shown[::-1]
    assert {call[:2] for call in webhook.calls} == {("/judge/", f"Bearer {VENDOR_KEY}")}


@pytest.mark.parametrize(
    ("status", "reply", "error"),
    [(200, "<html>", "unreadable"), (200, "[]", "unreadable"), (401, "", "unauthorized")],
)
def test_a_webhooks_fault_is_a_failed_ballot(service, status, reply, error):
    assert failure(service, check(panel="hook", input=json.dumps([status, reply])))[0] == error


@pytest.mark.parametrize(
    ("order", "error", "words"),
    [
        ("a secret", "unavailable", "raised ValueError at own.py:"),
        ("exit", "unavailable", "SystemExit"),
        ("stop", "unavailable", "StopIteration"),
        ("nan", "unreadable", "NaN"),
        ("object", "unreadable", "JSON cannot hold"),
    ],
)
def test_a_functions_fault_is_a_failed_ballot(service, order, error, words):
    kind, detail = failure(service, check(panel="obedient", task="score", input=order))
    assert (kind, words in detail) == (error, True), detail
    assert "a secret" not in detail + service.output


def test_a_function_that_cancels_itself_has_failed(service):
    assert "CancelledError" in failure(service, check(panel="cancels_itself"))[1]


def test_a_hung_function_times_out_and_holds_up_nobody(service):
    request = check(panel="obedient", input="hang", timeout_seconds=2)
    with ThreadPoolExecutor() as pool:
        hung = pool.submit(failure, service, request)
        assert judged(service, check(panel="obedient", input="fine"))["verdict"] == "pass"
        assert hung.result()[0] == "timeout"
    assert judged(service, check(panel="obedient", input="fine"))["verdict"] == "pass"


def test_a_function_that_keeps_raising_opens_its_breaker(service):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: failure(service, check(panel="broken")), range(5)))
    assert failure(service, check(panel="broken"))[1].startswith("not called")


def test_a_judge_is_not_asked_a_task_that_it_does_not_have(service):
    assert judged(service, check(panel="checker"))["verdict"] == "pass"
    assert "`compare` among its `tasks`" in service.evaluate(compare(panel="checker")).text


def test_a_dry_run_counts_their_calls_and_makes_none(service, webhook):
    webhook.calls.clear()
    reply = service.client.post("/v1/batches?dry_run=true", content=json.dumps(compare()))
    assert (reply.json()["usage"]["calls"], webhook.calls) == (6, [])


def test_an_audit_finds_a_functions_position_bias(service):
    rows = "\n".join(json.dumps(compare(panel="biased", label="a")) for _ in range(30))
    made = service.client.post("/v1/audits", content=rows).raise_for_status().json()
    path = f"/v1/audits/{made['id']}"
    wait_until(lambda: service.client.get(path).json()["state"] == "done", seconds=60)
    report = service.client.get(path).json()
    assert {f["judge"] for f in report["findings"] if f["judge"]} == {"first"}


def test_a_changed_judge_keeps_neither_its_ballots_nor_its_guarantee(tmp_path, folder, webhook):
    def serve(version):
        tables = {"code": function("good"), "hook": hook(webhook, version=version)}
        return Service(tmp_path, {"judges": tables})

    def calls_and_staleness(service):
        calls = judged(service, check("GOOD", cache="use"))["usage"]["calls"]
        return calls, Calibration(service, "own").state()["stale"] or ""

    source = shutil.copy(folder / "own.py", tmp_path / "own.py")
    with serve(1) as service:
        calibration = Calibration(service, "own").define()
        calibration.add(labels(80))
        assert calibration.fit()["state"] == "ready"
        assert judged(service, item("GOOD", calibration="own", max_error=0.1))["guarantee"]
        calls_and_staleness(service)
    with serve(1) as service:
        assert calls_and_staleness(service) == (0, "")
    source.write_text(source.read_text().replace('"confidence": 90', '"confidence": 95'))
    with serve(2) as service:
        calls, stale = calls_and_staleness(service)
    assert (calls, "`code`" in stale, "`hook`" in stale) == (2, True, True)


def test_the_doctor_tries_each_and_repeats_what_a_function_raised(folder, webhook, tmp_path):
    tables = {"good": function("first", tasks=["compare"]), "bad": function("obedient")}
    env = {"VENIRE_DATA_DIR": str(tmp_path)}
    said = run_venire(folder, "doctor", config={"judges": tables}, env=env)
    good_line, bad_line, *_ = said.stdout.splitlines()
    assert said.returncode == 1
    assert ("It answered" in good_line, "did not pass" in good_line) == (True, False)
    assert "ValueError at own.py" in bad_line
    assert "no use for Write a sum." in bad_line
