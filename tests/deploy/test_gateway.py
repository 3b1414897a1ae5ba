"""The shipped gateway, before stand-ins for replicas that misbehave on request."""

import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import msgspec
import pytest

from tests.deploy.processes import (
    KEYS,
    START_GATEWAY,
    Gateway,
    bearer,
    is_listening,
    lasting_ports,
    read_reply,
)
from tests.deploy.shipped import DEPLOY, read_yaml
from tests.support.redis_servers import HOST, wait_until
from venire._schema.api.problem import STATUS_OF_CODE, Problem
from venire._schema.config.tables import LimitsConfig

KEY = f"Authorization: Bearer {KEYS['acme']}"


class Replica(BaseHTTPRequestHandler):
    """Hands each request to its server's `script`, with the body unread."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.close_connection = True
        self.server.script(self)

    do_POST = do_GET  # noqa: N815 - the base class's name

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def answer(self, status, body=b""):
        head = f"HTTP/1.1 {status} \r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        self.wfile.write(head.encode() + body)


@contextmanager
def before(script):
    with ThreadingHTTPServer((HOST, 0), Replica) as server:
        server.script = script
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            with Gateway([server.server_port] * 2) as gateway:  # twice, as on Kubernetes
                yield gateway
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def alone():
    with Gateway(lasting_ports(2)) as gateway:
        yield gateway


def posting(path, size):
    return f"POST {path} HTTP/1.1\r\n{KEY}\r\nContent-Length: {size}"


@pytest.mark.parametrize(
    ("head", "code", "limit"),
    [
        ("GET /v1/judges HTTP/1.1\r\nX-Tenant: acme", "unauthorized", None),
        ("POST /v1/evaluations HTTP/1.1\r\nAuthorization: Bearer ", "unauthorized", None),
        ("POST /v1/batches HTTP/1.1\r\nContent-Length: 9000000", "unauthorized", None),
        (f"GET /v1/judges HTTP/1.1\r\n{KEY}0", "unauthorized", None),
        ("GET /nowhere HTTP/1.1", "not_found", None),
        ("GET /problems/no_replica HTTP/1.1", "not_found", None),
        ("TRACE / HTTP/1.1", "method_not_allowed", None),
        ("GET /../ HTTP/1.1", "bad_request", None),
        ("GET / HTTP/1.1\r\nContent-Length: many", "bad_request", None),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: gzip", "bad_request", None),
        pytest.param(f"GET /{'a' * 9000} HTTP/1.1", "bad_request", None, id="long URL"),
        pytest.param(f"GET / HTTP/1.1\r\nA: {'a' * 9000}", "bad_request", None, id="long header"),
        (posting("/v1/evaluations", 2**23 + 1), "body_too_large", "max_body_bytes"),
        (posting("/v1/batches", 2**29 + 1), "body_too_large", "max_batch_bytes"),
        (posting("/v1/evaluations", 0), "no_replica", None),
        (posting("/v1/batches", 0), "no_replica", None),
    ],
)
def test_the_gateways_own_errors_are_problem_documents(alone, head, code, limit):
    reply = alone.send(head)

    assert reply.headers["content-type"] == "application/problem+json"
    problem = msgspec.json.decode(reply.content, type=Problem)
    assert (problem.code, problem.type, problem.limit) == (
        code,
        f"urn:venire:problem:{code}",
        limit,
    )
    assert problem.status == reply.status_code == (STATUS_OF_CODE | {"no_replica": 503})[code]
    assert problem.retryable == ("retry-after" in reply.headers) == (code == "no_replica")
    assert ("www-authenticate" in reply.headers) == (code == "unauthorized")
    wait_until(lambda: reply.headers["x-request-id"] in alone.output)


def test_the_log_has_the_tenant_and_the_attempts_but_no_key_or_text(alone):
    alone.client.get("/v1/private?criteria=private", headers={"X-Request-ID": "mine"})

    [line] = wait_until(lambda: [each for each in alone.logs() if each["request_id"] == "mine"])
    assert (line["tenant"], line["replica_statuses"]) == ("acme", "502, 502")
    assert "private" not in alone.output
    assert KEYS["acme"] not in alone.output


def test_pages_and_probes_need_no_key_and_carry_no_tenant():
    def echo(request):
        request.answer(200, f"{request.path} {request.headers['X-Tenant']}".encode())

    with before(echo) as gateway:
        for path in "/", "/?a=b", "/console/a.js", "/docs", "/openapi.json", "/healthz", "/readyz":
            assert gateway.send(f"GET {path} HTTP/1.1\r\nX-Tenant: acme").text == f"{path} None"
        path = "/v1/rubrics/a%20%C3%A9%3F?b=%26"
        for tenant in KEYS:
            assert gateway.client.get(path, headers=bearer(tenant)).text == f"{path} {tenant}"


@pytest.mark.parametrize(
    ("method", "path", "size", "attempts", "status"),
    [
        ("POST", "/v1/evaluations", LimitsConfig().max_body_bytes, 2, 200),
        ("GET", "/v1/batches", 0, 2, 200),
        ("POST", "/v1/batches", 10, 1, 503),
        ("POST", "/v1/calibrations/a/labels", 10, 1, 503),
        ("POST", "/v1/calibrations/a/fit", 0, 1, 503),
    ],
)
def test_only_what_is_safe_to_repeat_is_sent_again_when_a_replica_dies(
    method, path, size, attempts, status
):
    received = []

    def die_once(request):
        received.append(len(request.body()))
        if len(received) > 1:
            request.answer(200)

    with before(die_once) as gateway:
        assert gateway.client.request(method, path, content=b"a" * size).status_code == status
    assert received == [size] * attempts


@pytest.mark.parametrize("status", [404, 502, 503, 504])
def test_a_replicas_error_is_passed_on_and_no_other_is_asked(status):
    received = []

    def fail(request):
        received.append(request.body())
        request.answer(status, b"its own")

    with before(fail) as gateway:
        reply = gateway.client.post("/v1/evaluations", content=b"{}")
    assert (reply.status_code, reply.text, received) == (status, "its own", [b"{}"])


def test_an_upload_reaches_the_replica_while_it_is_being_sent():
    size, begun = 2 * LimitsConfig().max_body_bytes, threading.Event()

    def count(request):
        first = request.rfile.read(1)
        begun.set()
        request.answer(202, b"%d" % len(first + request.rfile.read(size - 1)))

    with before(count) as gateway, gateway.connect() as connection:
        connection.sendall(f"{posting('/v1/batches', size)}\r\nHost: venire\r\n\r\na".encode())
        assert begun.wait(30)
        connection.sendall(b"a" * (size - 1))
        assert read_reply(connection).json() == size


def test_results_arrive_as_they_are_sent_and_a_break_in_them_shows():
    arrived = threading.Event()

    def break_off(request):
        request.wfile.write(b"HTTP/1.1 200 \r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{}\n\r\n")
        arrived.wait(100)

    with before(break_off) as gateway, gateway.client.stream("GET", "/v1/batches/a/results") as got:
        lines = got.iter_lines()
        assert next(lines) == "{}"
        arrived.set()
        with pytest.raises(httpx.RemoteProtocolError):
            next(lines)


def test_a_gateway_that_is_stopped_finishes_its_requests():
    begun, closed = threading.Event(), threading.Event()

    def wait(request):
        begun.set()
        closed.wait(60)
        request.answer(200)

    with before(wait) as gateway, ThreadPoolExecutor() as pool:
        pending = pool.submit(gateway.client.post, "/v1/evaluations")
        assert begun.wait(30)
        gateway.process.send_signal(signal.SIGQUIT)
        wait_until(lambda: not is_listening(gateway.port))
        closed.set()
        assert pending.result().status_code == 200


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("", "holds no key"),
        (" , ", "holds no key"),
        ("acme:SECRET", "entry 1"),
        ("a:SECRET-0123456789,SECRET-9876543210", "entry 2"),
        ('a:SECRET-0123456789";', "entry 1"),
        ("a:SECRET-0123456789, b : secret-0123456789", "one key twice"),
    ],
)
def test_the_gateway_will_not_start_without_sound_keys(keys, cause, tmp_path):
    variables = {"PATH": os.environ["PATH"], "VENIRE_API_KEYS": keys, "GATEWAY_DIR": str(tmp_path)}
    replica, own = (f"{HOST}:{port}" for port in lasting_ports(2))
    variables |= {"GATEWAY_REPLICAS": replica, "GATEWAY_LISTEN": own}
    run = subprocess.run(START_GATEWAY, env=variables, capture_output=True, text=True, timeout=30)

    assert run.returncode == 2
    assert cause in run.stderr
    assert "SECRET" not in run.stderr.upper()


def test_kubernetes_gives_the_gateway_every_one_of_its_files():
    [generator] = read_yaml("gateway/kustomization.yaml")["configMapGenerator"]
    files = {path.name for path in (DEPLOY / "gateway").iterdir()}
    assert set(generator["files"]) == files - {"kustomization.yaml"}
