"""Audits through the running service, and through the command."""

import json

import pytest

from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot, compare, fair, judge_of, judges, run_venire

KEYS = {"VENIRE_API_KEYS": "acme:first,globex:second"}


@pytest.fixture(scope="module")
def vendor():
    with ScriptedVendor() as vendor:
        yield vendor


@pytest.fixture(scope="module")
def running(vendor, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("audits"), judges(vendor), env=KEYS) as service:
        service.client.headers["Authorization"] = "Bearer first"
        yield service


@pytest.fixture
def service(running, vendor):
    vendor.script = fair
    vendor.calls.clear()
    return running


def pairs(count):
    return [compare(label="a") for _ in range(count)]


def send(service, rows, headers=None, **query):
    body = "".join(f"{json.dumps(row)}\n" for row in rows)
    return service.client.post("/v1/audits", content=body, params=query, headers=headers)


def finished(service, response):
    assert response.status_code == 202, response.text
    path = response.headers["location"]
    wait_until(lambda: service.client.get(path).json()["state"] == "done", seconds=60)
    return service.client.get(path).json()


def test_a_judge_who_favours_first_place_is_caught_and_the_others_cleared(service, vendor):
    vendor.script = lambda call: ballot("A") if judge_of(call) == "gpt" else fair(call)
    audit = finished(service, send(service, pairs(30), probes="", repeats=0))

    consistency = {name: card["position_consistency"] for name, card in audit["judges"].items()}
    assert {name: each["value"] for name, each in consistency.items()} == {
        "gpt": 0,
        "claude": 1,
        "gemini": 1,
    }
    assert (consistency["gpt"]["n"], len(consistency["gpt"]["interval"])) == (30, 2)
    assert [(each["judge"], each["code"]) for each in audit["findings"]] == [
        ("gpt", "prefers_first")
    ]
    assert audit["judges"]["gpt"]["omega"]["value"] is None
    assert audit["judges"]["gpt"]["omega"]["reason"]


def test_the_cost_is_stated_first_and_the_budget_holds(service, vendor):
    rows = pairs(3)
    estimate = send(service, rows, call_budget=50, dry_run=True).json()
    assert vendor.calls == []
    assert estimate["usage"]["cost_usd"] > 0

    audit = finished(service, send(service, rows, call_budget=50))
    assert len(vendor.calls) == audit["usage"]["calls"] == estimate["usage"]["calls"] == 48
    assert estimate["plan"]["calls_for_everything"] > 50


def test_repeats_are_asked_anew_but_waiting_for_one_judge_does_not_pay_the_rest(service, vendor):
    def down_at_first(call):
        so_far = sum(judge_of(each) == "gpt" for each in vendor.calls)
        return (
            Reply(status=429, headers={"Retry-After": "6"})
            if judge_of(call) == "gpt" and so_far == 1
            else fair(call)
        )

    vendor.script = down_at_first
    audit = finished(service, send(service, pairs(1), probes="", repeats=2))

    assert sum(judge_of(call) == "claude" for call in vendor.calls) == 6
    assert sum(judge_of(call) == "gpt" for call in vendor.calls) == 7
    assert audit["judges"]["gpt"]["failure_rate"]["value"] == 0


def test_an_audit_in_which_nobody_answers_is_an_error_not_a_clean_report(service, vendor):
    vendor.script = lambda call: Reply(finish="refusal")
    audit = finished(service, send(service, pairs(2), call_budget=12))

    assert "No judge answered" in audit["error"]["detail"]


def test_a_malformed_row_is_named_and_the_rest_go_on(service):
    estimate = send(service, [*pairs(1), {"task": "compare"}], dry_run=True).json()

    assert (estimate["plan"]["rows"], estimate["malformed"]) == (1, 1)
    assert (estimate["errors"][0]["line"], estimate["errors"][0]["error"]["field"]) == (
        2,
        "candidates",
    )


@pytest.mark.parametrize(
    ("rows", "query", "said"),
    [
        ([], {}, "built_in=true"),
        (pairs(1), {"built_in": True}, "not both"),
        (pairs(1), {"call_budget": 5}, "6 calls"),
        (pairs(1), {"probes": "paddin"}, "padding"),
        (pairs(1), {"panel": "nobody"}, "No such panel"),
    ],
)
def test_an_audit_that_cannot_run_is_refused(service, rows, query, said):
    response = send(service, rows, **query)

    assert response.status_code == 422
    assert said in response.json()["detail"]


def test_an_audit_is_made_once_and_belongs_to_its_tenant(service):
    rows, once, query = pairs(1), {"Idempotency-Key": "k"}, {"call_budget": 6}
    made = send(service, rows, once, **query)
    path = made.headers["location"]

    assert send(service, rows, once, **query).json()["id"] == finished(service, made)["id"]
    assert send(service, pairs(1), once, **query).json()["code"] == "idempotency_key_reused"
    assert service.client.get("/v1/audits").json()["audits"][0]["id"] == made.json()["id"]
    assert service.client.get(path, headers={"Authorization": "Bearer second"}).status_code == 404
    assert service.client.delete(path).status_code == 204
    assert service.client.get(path).status_code == 404


def test_the_command_runs_on_the_built_in_items(service, tmp_path):
    arguments = ["audit", "--url", service.url, "--call-budget", 60]
    ended = run_venire(tmp_path, *arguments, env={"VENIRE_API_KEY": "first"})

    assert ended.returncode == 0, ended.stderr
    assert "Auditing 30 rows takes about" in ended.stderr
    assert "The labels are a model's." in ended.stdout
    assert "Not measurable" in ended.stdout


def test_the_command_names_a_disputed_labels_line_in_the_file(vendor, tmp_path):
    vendor.script = lambda call: ballot("pass" if "GOOD" in call.user else "fail", 99)
    file, page = tmp_path / "rows.csv", tmp_path / "audit.html"
    file.write_text("output,label\nGOOD one,pass\n\nGOOD two,fail\n")
    arguments = ["audit", file, "--call-budget", 6, "--format", "json", "--html", page]
    ended = run_venire(tmp_path, *arguments, config=judges(vendor))

    assert [each["line"] for each in json.loads(ended.stdout)["disputes"]] == [4], ended.stderr
    assert all(told in page.read_text() for told in ("Report cards", "line 4", "As shown."))
