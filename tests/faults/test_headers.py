"""Headers have a limit of size and of time, and no connection is held for good."""

import json
import socket
from contextlib import suppress

import pytest

from tests.faults.conftest import key_of

LIMIT = 4096
HEAD = f"POST /v1/evaluations HTTP/1.1\r\nauthorization: Bearer {key_of('free')}\r\n".encode()
CHUNKED = HEAD + b"transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n"
PROBE = b"GET /healthz HTTP/1.1\r\n\r\n"


@pytest.fixture(scope="module")
def strict(start, unused_benches):
    limits = {"max_header_bytes": LIMIT, "header_timeout_seconds": 0.5}
    with start(1, only=next(unused_benches), limits=limits) as (service,):
        yield service
        assert not [line for line in service.logs() if "frames" in line]


@pytest.fixture
def connection(strict):
    with socket.create_connection(("127.0.0.1", strict.client.base_url.port), 20) as connection:
        yield connection


def until_closed(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


def refusal(connection):
    head, _, body = until_closed(connection).rpartition(b"\r\n\r\n")
    problem = json.loads(body)
    assert f"HTTP/1.1 {problem['status']} ".encode() in head
    return problem["status"], problem["limit"]


def drip(connection):
    """Send a byte whenever nothing has come for a moment. Return all that came."""
    connection.settimeout(0.05)
    received = b""
    with suppress(ConnectionError):
        for _ in range(400):
            try:
                if not (piece := connection.recv(65536)):
                    break
                received += piece
            except TimeoutError:
                connection.sendall(b"a")
        else:
            pytest.fail("the connection is still open")
    return received


@pytest.mark.parametrize(
    "sent",
    [
        HEAD + b"x: " + b"a" * 3_000_000,
        HEAD + b"x: a\r\n" * LIMIT + b"\r\n",
        b"GET /" + b"a" * 2 * LIMIT,
        b"\r\n" * LIMIT,
        CHUNKED + b"0\r\nx: " + b"a" * 3 * LIMIT,
        CHUNKED + b"1;" + b"a" * 3 * LIMIT,
    ],
    ids=["one header", "many", "request line", "blank lines", "trailer", "chunk extension"],
)
def test_headers_past_the_limit_are_refused_by_name(connection, sent):
    connection.sendall(sent)
    assert refusal(connection) == (431, "max_header_bytes")


@pytest.mark.parametrize(("size", "status"), [(LIMIT, b"200"), (LIMIT + 1, b"431")])
def test_the_limit_is_exact_and_holds_for_each_request_anew(connection, size, status):
    def head(size):
        return b"GET /healthz HTTP/1.1\r\nx: ".ljust(size - 4, b"a") + b"\r\n\r\n"

    connection.sendall(head(LIMIT))
    assert connection.recv(65536)[9:12] == b"200"
    connection.sendall(head(size))
    assert connection.recv(65536)[9:12] == status


def test_a_body_does_not_count_as_headers(strict):
    reply = strict.client.post("/v1/evaluations", content=iter([b" " * 100] * 500 + [b"[]"]))
    assert reply.json()["code"] == "invalid_request"


def test_a_connection_that_sends_nothing_is_closed(connection):
    assert until_closed(connection) == b""


@pytest.mark.parametrize("before", [b"", PROBE], ids=["new", "kept alive"])
def test_dripping_headers_run_out_of_time(connection, before):
    connection.sendall(before + HEAD + b"x: ")
    assert b'"limit":"header_timeout_seconds"' in drip(connection)


def test_a_refused_body_cannot_drip_for_good(connection):
    connection.sendall(b"POST /v1/evaluations HTTP/1.1\r\ncontent-length: 9999\r\n\r\n")
    received = drip(connection)
    assert (received[9:12], received.count(b"HTTP/1.1")) == (b"401", 1)


def test_a_trailer_is_no_header(connection):
    key = f"authorization: Bearer {key_of('free')}\r\n".encode()
    connection.sendall(CHUNKED.replace(key, b"") + b"0\r\n" + key + b"\r\n")
    assert connection.recv(65536)[9:12] == b"401"
