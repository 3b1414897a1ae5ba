import asyncio
import codecs
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot, check, compare, fair
from tests.workflows.batches.driving import Batch, counts, job_keys, lines, one_judge, post

OURS, THEIRS, CAPPED = (f"{name}-0123456789abcdef" for name in ("ours", "theirs", "capped"))


def bearing(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    with RedisServer() as redis, ScriptedVendor(fair) as vendor:
        config = one_judge(vendor, max_concurrency=8) | {
            "limits": {"max_batch_rows": 1000, "max_batch_bytes": 10**6, "max_body_bytes": 20_000},
            "jobs": {"lease_seconds": 4},
            "tenants": {"capped": {"daily_spend_usd": 0}},
        }
        env = {"VENIRE_API_KEYS": f"ours:{OURS},theirs:{THEIRS},capped:{CAPPED}"}
        folder = tmp_path_factory.mktemp("batches")
        with Service(folder, config, redis_url=redis.url, env=env) as service:
            yield redis, vendor, service


@pytest.fixture
def redis(parts):
    return parts[0]


@pytest.fixture
def vendor(parts):
    parts[1].script = fair
    parts[1].calls.clear()
    return parts[1]


@pytest.fixture
def service(parts, vendor):
    service = parts[2]
    service.client.headers.update(bearing(OURS))
    yield service
    for batch in service.client.get("/v1/batches?limit=100").json()["batches"]:
        service.client.delete(f"/v1/batches/{batch['id']}")
    wait_until(lambda: service.metric("venire_job_rows_in_flight") == 0)


@pytest.fixture
def gate(vendor):
    """Holds the calls that say HOLD until it is set."""
    gate = threading.Event()

    async def script(call):
        while "HOLD" in call.user and not gate.is_set():  # noqa: ASYNC110 - another thread sets it
            await asyncio.sleep(0.01)
        return fair(call)

    vendor.script = script
    yield gate
    gate.set()


def held(number):
    return [check(f"HOLD {check()}") for _ in range(number)]


def test_results_come_in_input_order_with_counts_and_usage(service, vendor):
    vendor.script = lambda call: (
        ballot("cannot_judge")
        if "vague" in call.user
        else fair(call, delay=0.1 * ("slow" in call.user))
    )
    rows = [check("GOOD slow"), check("poor"), check("vague"), compare(metadata={"k": "é\n"})]
    batch = Batch(service, [row | {"custom_id": n} for n, row in enumerate(rows)])
    state = batch.done()

    assert state["counts"] == counts(4, decided=3, abstained=1)
    assert state["usage"] == {
        "calls": 5,
        "input_tokens": 500,
        "output_tokens": 100,
        "cost_usd": 0.001,
    }
    assert state["panels"] == {"default": ["gpt-6-luna"]}
    assert state["created_at"] < state["expires_at"]
    assert batch.get("/results").headers["content-type"] == "application/x-ndjson"
    results = batch.results()
    assert [(r["line"], r["custom_id"], r["evaluation"]["verdict"]) for r in results] == [
        (1, "0", "pass"),
        (2, "1", "fail"),
        (3, "2", None),
        (4, "3", "a"),
    ]
    assert results[3]["evaluation"]["metadata"] == {"k": "é\n"}
    assert service.metric("venire_job_rows_total", kind="batch", outcome="abstained") == 1


def test_a_malformed_row_fails_alone_with_its_line_and_id(service):
    def row(**fields):
        return json.dumps(check(**fields)).encode()

    body = codecs.BOM_UTF8 + b"\r\n".join(
        [
            row(custom_id="first"),
            b"",
            b'{"custom_id": "cut", "task": "che',
            row(custom_id=7, critera="typo"),
            row(custom_id="label", label="maybe"),
            row(custom_id="panel", panel="nowhere"),
            row(custom_id="long", output="x" * 300_000),
            b"[" * 5000,
            b'{"task": "\xff"}',
            row(custom_id="pair", task="compare"),
            b"  ",
            row(custom_id="last"),
        ]
    )
    batch = Batch(service, body)

    assert batch.done()["counts"] == counts(10, decided=2, failed=8)
    assert [
        (r["line"], r["custom_id"], r.get("error", {}).get("code")) for r in batch.results()
    ] == [
        (1, "first", None),
        (3, "cut", "malformed_json"),
        (4, "7", "invalid_request"),
        (5, "label", "invalid_request"),
        (6, "panel", "unknown_panel"),
        (7, None, "body_too_large"),
        (8, None, "limit_exceeded"),
        (9, None, "malformed_json"),
        (10, "pair", "invalid_request"),
        (12, "last", None),
    ]
    batch.post("/retry")
    assert batch.done()["counts"] == batch.get("/report").json()["counts"] == counts(10, 2, 0, 8)


def test_an_upload_with_no_good_row_is_refused_with_each_cause(service, redis):
    rows = [check(scale=[1, 5])] * 30 + [check(panel="nowhere")]
    reply = post(service, b"nonsense\n  [nonsense\n" + lines(rows))

    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_request")
    causes = [(c["line"], c["rows"], c.get("field")) for c in reply.json()["causes"]]
    assert causes[-2:] == [(3, 30, "scale"), (33, 1, "panel")]
    assert sum(rows for _, rows, _ in causes) == 33
    assert job_keys(redis) == []


@pytest.mark.parametrize(
    ("row", "field"),
    [
        (check(scale=[1, 5]), "scale"),
        (check(task="compare"), "candidates"),
        (check(task="classify"), "labels"),
        (check(rubric="nowhere"), "rubric"),
        (check(max_error=0.1), "max_error"),
    ],
)
def test_a_tasks_own_mistake_is_found_at_upload(service, row, field):
    assert post(service, [row]).json()["field"] == field
    assert post(service, [row, check()]).json()["counts"]["failed"] == 1


@pytest.mark.parametrize(
    ("body", "query", "code"),
    [
        (b"\n \n", "", "invalid_request"),
        (lines([check()]).decode().encode("utf-16"), "", "malformed_json"),
        (lines([check()] * 1001), "", "limit_exceeded"),
        (lines([check("x" * 10_000)] * 101), "", "body_too_large"),
        (lines([check()]), "dryrun=true", "invalid_request"),
    ],
    ids=["empty", "utf-16", "rows", "bytes", "misspelt dry run"],
)
def test_a_refused_upload_leaves_nothing(service, redis, vendor, body, query, code):
    assert post(service, iter([body]), params=query).json()["code"] == code
    assert (job_keys(redis), vendor.calls) == ([], [])


def test_an_upload_that_breaks_off_leaves_nothing_and_spends_nothing(service, redis, vendor):
    url = service.client.base_url
    head = f"POST /v1/batches HTTP/1.1\r\nHost: {url.host}\r\nAuthorization: Bearer {OURS}\r\n"
    with socket.create_connection((url.host, url.port)) as connection:
        connection.sendall(
            f"{head}Content-Length: 900000\r\n\r\n".encode() + lines([check()] * 500)
        )
        wait_until(lambda: job_keys(redis))
        assert service.client.get("/v1/batches").json()["batches"] == []
    wait_until(lambda: not job_keys(redis))
    assert vendor.calls == []


def test_an_idempotency_key_gives_one_batch_and_refuses_another_body(service):
    rows, key = [check() for _ in range(300)], {"Idempotency-Key": "once"}
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: post(service, rows, headers=key), range(4)))
    ids = {reply.json()["id"] for reply in [*replies, post(service, rows, headers=key)]}

    assert ids == {each["id"] for each in service.client.get("/v1/batches").json()["batches"]}
    assert len(ids) == 1
    reused = post(service, rows[1:], headers=key)
    assert (reused.status_code, reused.json()["code"]) == (422, "idempotency_key_reused")
    theirs = post(service, [check()], headers=key | bearing(THEIRS))
    assert theirs.json()["id"] not in ids
    service.client.delete(theirs.headers["location"], headers=bearing(THEIRS))
    service.client.delete(replies[0].headers["location"])
    assert post(service, [check()], headers=key).status_code == 202


def test_a_dry_run_foretells_the_calls_and_stores_nothing(service, redis, vendor):
    known = check()
    service.evaluate(known)
    rows = [known, compare(), check(task="compare"), {"custom_id": "odd"}, *held(20)]
    estimate = post(service, rows, params={"dry_run": "true"}).json()

    assert (estimate["rows"], estimate["malformed"], estimate["cached_calls"]) == (24, 2, 1)
    assert [error["line"] for error in estimate["errors"]] == [3, 4]
    assert estimate["usage"]["cost_usd"] > 0
    assert (job_keys(redis), len(vendor.calls)) == ([], 1)
    assert Batch(service, rows).done()["usage"]["calls"] == estimate["usage"]["calls"] == 22


def test_the_list_is_paged_newest_first(service):
    ids = [Batch(service, [check()]).id for _ in range(5)]
    first = service.client.get("/v1/batches", params={"limit": 3}).json()
    rest = service.client.get("/v1/batches", params={"limit": 2, "after": first["next"]}).json()

    assert [each["id"] for each in first["batches"] + rest["batches"]] == ids[::-1]
    assert rest["next"] is None
    assert service.client.get("/v1/batches?after=x").json()["field"] == "after"


def test_another_tenants_batch_does_not_exist(service):
    batch = Batch(service, [check(custom_id="a")])
    batch.done()
    theirs = post(service, [check()], headers=bearing(THEIRS)).headers["location"]
    asked = [("GET", batch.path + part) for part in ("", "/results", "/report")]
    asked += [("POST", f"{batch.path}/cancel"), ("POST", f"{batch.path}/retry")]
    asked += [("DELETE", batch.path), ("GET", f"{theirs}/difference?baseline={batch.id}")]

    for method, path in asked:
        assert service.client.request(method, path, headers=bearing(THEIRS)).status_code == 404
    assert service.client.delete(theirs, headers=bearing(THEIRS)).status_code == 204
    assert service.client.get("/v1/batches", headers=bearing(THEIRS)).json()["batches"] == []
    assert batch.now()["counts"] == counts(1, decided=1)


def test_a_cancelled_batch_keeps_its_results_and_resumes_on_retry(service, vendor, gate):
    batch = Batch(service, [check(), *held(20)])
    wait_until(lambda: len(vendor.calls) == 7)
    assert [result["line"] for result in batch.results()] == [1]

    cancelled = batch.post("/cancel").json()
    assert (cancelled["state"], cancelled["finished_at"]) == ("cancelled", None)
    assert "still with the judges" in cancelled["waiting"]
    gate.set()
    over = batch.until(lambda state: state["finished_at"])
    assert (over["counts"]["decided"], over["usage"]["calls"], over["waiting"]) == (7, 7, None)
    Batch(service, [check()]).done()
    assert batch.get("/report").json()["counts"] == batch.now()["counts"] == counts(21, decided=7)

    assert batch.post("/retry").json()["expires_at"] is None
    assert batch.done()["counts"] == counts(21, decided=21)
    assert len(vendor.calls) == 22
    assert batch.post("/cancel").json()["state"] == "done"


def test_deleting_a_running_batch_leaves_nothing(service, redis, vendor, gate):
    batch = Batch(service, held(20), headers={"Idempotency-Key": "gone"})
    wait_until(lambda: vendor.calls)
    assert redis.client().ttl(job_keys(redis)[0]) == -1
    assert service.client.delete(batch.path).status_code == 204
    gate.set()
    wait_until(lambda: service.metric("venire_job_rows_in_flight") == 0)
    assert (batch.get().status_code, job_keys(redis)) == (404, [])


def test_a_batch_leaves_slots_for_live_requests(service, vendor, gate):
    large = Batch(service, held(200))
    wait_until(lambda: len(vendor.calls) == 6)

    assert service.evaluate(check()).json()["verdict"] == "pass"
    wait_until(lambda: service.metric("venire_job_backlog_rows") == 200)
    assert large.now()["counts"] == counts(200)


def test_a_bad_key_fails_rows_by_name_and_a_retry_judges_only_those(service, vendor):
    vendor.script = lambda call: Reply(status=401) if "locked" in call.user else fair(call)
    batch = Batch(service, [check(), check("GOOD locked")])

    assert batch.done()["counts"] == counts(2, decided=1, failed=1)
    first, second = batch.results()
    assert second["error"]["code"] == "judges_misconfigured"
    assert "gpt: unauthorized" in second["error"]["detail"]

    vendor.script = fair
    assert batch.post("/retry").status_code == 202
    state, report = batch.done(), batch.get("/report").json()
    assert state["counts"] == report["counts"] == counts(2, decided=2)
    assert state["usage"] == report["usage"]
    assert state["usage"]["calls"] == len(vendor.calls) == 3
    assert batch.results()[0] == first


def test_a_retry_after_a_mended_key_is_not_failed_by_the_open_breaker(service, vendor):
    vendor.script = lambda call: Reply(status=401)
    batch = Batch(service, [check() for _ in range(30)])
    assert batch.done()["counts"] == counts(30, failed=30)
    assert service.metric("venire_judge_breaker_open") == 1

    vendor.script = lambda call: fair(call, delay=0.2)
    time.sleep(0.6)  # for half a second, the last failure stands
    batch.post("/retry")
    assert batch.done()["counts"] == counts(30, decided=30)


def test_a_spend_cap_makes_a_batch_wait(service, vendor):
    service.client.headers.update(bearing(CAPPED))
    batch = Batch(service, [check() for _ in range(50)])

    assert "daily_spend_usd" in batch.until(lambda state: state["waiting"])["waiting"]
    assert batch.get("/report").json()["counts"] == batch.now()["counts"] == counts(50)
    assert vendor.calls == []


def test_a_row_with_no_readable_answer_fails_after_another_try(service, vendor):
    vendor.script = lambda call: Reply("Hmm.") if "odd" in call.user else fair(call)
    batch = Batch(service, [check("odd"), check()])
    state = batch.done()

    assert (state["counts"], state["waiting"]) == (counts(2, decided=1, failed=1), None)
    assert state["usage"]["calls"] == len(vendor.calls) == 5
    assert "unreadable" in batch.results()[0]["error"]["detail"]


def test_a_report_and_a_difference_come_from_the_stored_rows(service):
    def rows(good):
        return [
            check(f"{'GOOD' if n < good else 'poor'} {n}", custom_id=n, metadata={"odd": n % 2})
            | ({"label": n < good} if n % 3 == 0 else {})
            for n in range(40)
        ]

    old, new = Batch(service, rows(10)), Batch(service, rows(30))
    old.done(), new.done()
    report = new.get("/report", by="odd", confidence=0.9).json()
    difference = new.get("/difference", baseline=old.id).json()

    assert (report["rate"]["raw"], report["confidence"]) == (0.75, 0.9)
    assert report["rate"]["labels"]["random"] == 14
    assert [each["counts"]["total"] for each in report["breakdown"]["slices"]] == [20, 20]
    assert (difference["difference"], difference["counts"]["better"]) == (0.5, 20)
    assert new.get("/report", confidence=95).json()["field"] == "confidence"
    assert new.get("/difference").json()["field"] == "baseline"
    assert difference["better"][0] == {
        "custom_id": "10",
        "line": 11,
        "baseline_line": 11,
        "before": "fail",
        "after": "pass",
        "before_reasons": ["gpt voted fail (90%): As shown."],
        "after_reasons": ["gpt voted pass (90%): As shown."],
    }


def test_a_report_breaks_down_by_several_keys(service):
    rows = [check(metadata={"day": n % 2, "version": f"v{n // 2}"}) for n in range(4)]
    batch = Batch(service, rows)
    batch.done()

    joined, repeated = (batch.get("/report", by=by) for by in ("day,version", ["day", "version"]))

    assert joined.json() == repeated.json()
    slices = [each["values"] for each in joined.json()["breakdown"]["slices"]]
    assert slices == [["0", "v0"], ["1", "v0"], ["0", "v1"], ["1", "v1"]]
    assert batch.get("/report", confidence=[0.9, 0.8]).json()["field"] == "confidence"


def test_results_can_be_filtered_and_read_in_pages(service):
    scored = check(task="score")
    batch = Batch(service, [check("poor"), {}, check(), check("poor"), scored, check("poor")])
    batch.done()

    def lines_of(**query):
        body = batch.get("/results", **query).raise_for_status().content
        return [json.loads(line)["line"] for line in body.splitlines()]

    assert lines_of(status="failed") == [2]
    assert lines_of(verdict="fail", limit=2) == [1, 4]
    assert lines_of(verdict="fail", limit=2, after=4) == [6]
    assert (lines_of(verdict="5"), lines_of(status="abstained"), lines_of(after=6)) == ([5], [], [])
    assert batch.get("/results", status="passed").json()["field"] == "status"
