"""Bad input gets a problem document that names the cause, before any judge is paid."""

import json
import socket

import pytest

from tests.support.service import check, compare


def nested(depth):
    return "[" * depth + "]" * depth


def with_output(raw):
    return f'{{"task": "check", "candidates": [{{"output": {raw}}}]}}'


def problem_of(response, status):
    assert response.status_code == status
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["retryable"]) == (status, False)
    return problem


@pytest.mark.parametrize(
    ("asked", "field", "said"),
    [
        (check(critera="x"), "critera", "Did you mean `criteria`?"),
        (check(candidates=[{"output": "x", "autor": "y"}]), "candidates[0].autor", "`author`"),
        (check(candidates=[{}]), "candidates[0].output", "missing"),
        (check(task="grade"), "task", "check"),
        (check(cache="no"), "cache", "off, refresh, use"),
        (check(min_confidence=70), "min_confidence", "<= 1"),
        (check(task="compare"), "candidates", "exactly 2"),
        (check(candidates=[{"output": "x"}] * 9), "candidates", "<= 8"),
        (check(task="score", scale=[5, 1]), "scale", "worst, best"),
        (compare(scale=[1, 5]), "scale", "`score`"),
        (check(input=[{"content": "x"}]), "input[0].role", "role"),
        (check(panel="nobody"), "panel", "default, five, one"),
        (check(base_url="http://127.0.0.1"), "base_url", "not known"),
    ],
)
def test_a_wrong_field_is_named(service, vendor, asked, field, said):
    problem = problem_of(service.evaluate(asked), 422)

    assert problem["field"] == field
    assert said in problem["detail"]
    assert vendor.calls == []


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"task=check", b'{"task": "\xff"}', with_output('"\\ud8"'), with_output("NaN")],
)
def test_what_is_not_json_is_a_400(service, body):
    response = service.client.post("/v1/evaluations", content=body)
    assert problem_of(response, 400)["code"] == "malformed_json"


@pytest.mark.parametrize(
    ("body", "status", "limit"),
    [
        (with_output(nested(98)), 422, "max_depth"),
        (with_output(nested(5000)), 422, "max_depth"),
        (with_output(f'["\\\\", {nested(200)}]'), 422, "max_depth"),
        (with_output(f"[{'0,' * 250_000}0]"), 422, "max_json_values"),
        (json.dumps(check(metadata={"note": "x" * 2**16})), 422, "max_metadata_bytes"),
        (json.dumps(check("x" * 8 * 2**20)), 413, "max_body_bytes"),
        (iter([b" " * 2**20] * 9), 413, "max_body_bytes"),
    ],
    ids=["deep", "deeper", "after a backslash", "values", "metadata", "declared", "chunked"],
)
def test_a_limit_is_named(service, vendor, body, status, limit):
    problem = problem_of(service.client.post("/v1/evaluations", content=body), status)

    assert problem["limit"] == limit
    assert limit in problem["detail"]
    assert vendor.calls == []


@pytest.mark.parametrize(
    "body",
    [
        with_output(nested(97)),
        json.dumps(check('GOOD \\" ' + "[{" * 5000)),
        json.dumps(check("GOOD, " * 300_000)),
        json.dumps(check()).encode("utf-8-sig"),
        json.dumps(check()).encode("utf-16"),
        json.dumps(check("GOOD \0 \x1b[0m", metadata={"big": 10**30})),
    ],
    ids=["deep", "brackets in text", "long", "byte order mark", "UTF-16", "odd characters"],
)
def test_what_people_really_send_is_judged(service, body):
    assert service.client.post("/v1/evaluations", content=body).json()["status"] == "decided"


def test_the_frameworks_own_errors_are_problems(service):
    assert problem_of(service.client.get("/v2/evaluations"), 404)["code"] == "not_found"

    wrong_method = service.client.put("/v1/evaluations")
    assert problem_of(wrong_method, 405)["code"] == "method_not_allowed"
    assert "POST" in wrong_method.headers["allow"]

    compressed = service.evaluate(check(), headers={"Content-Encoding": "gzip"})
    assert problem_of(compressed, 415)["code"] == "unsupported_encoding"


def test_what_is_not_http_gets_a_problem_too(service):
    with socket.create_connection(("127.0.0.1", service.client.base_url.port)) as connection:
        connection.sendall(b"NOT HTTP\r\n\r\n")
        head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")

    assert b"application/problem+json" in head
    assert json.loads(body)["code"] == "bad_request"


def test_a_caller_who_leaves_in_mid_body_frees_their_place(service):
    with socket.create_connection(("127.0.0.1", service.client.base_url.port)) as connection:
        head = "POST /v1/evaluations HTTP/1.1\r\nx-request-id: left\r\ncontent-length: 99\r\n\r\n"
        connection.sendall(head.encode() + b"{")

    assert service.wait_for_log("request", request_id="left")["status"] == 400
    assert service.metric("venire_requests_in_flight") == 0
