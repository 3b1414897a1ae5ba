"""No tenant can take the service from the others: not its room, its breakers or its Redis."""

import json
import socket
from contextlib import ExitStack, contextmanager

import pytest

from tests.faults.conftest import key_of
from tests.faults.rig import Gate, begin, wait_for_requests
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import fair

BYTES_IN_FLIGHT = 400_000
SERVER_ERROR = Reply(status=500, headers={"retry-after": "6"})  # too long to wait for a retry


@pytest.fixture(scope="module")
def shared(start, unused_benches):
    bench = next(unused_benches)
    limits = {"max_in_flight": 32, "max_bytes_in_flight": BYTES_IN_FLIGHT}
    with start(1, only=bench, limits=limits) as (service,):
        yield service, bench


@contextmanager
def unfinished_uploads(service, count, *, declared, sent=b"{", path="/v1/evaluations"):
    head = f"POST {path} HTTP/1.1\r\nauthorization: Bearer {key_of('free')}\r\n"
    with ExitStack() as stack:
        for _ in range(count):
            address = ("127.0.0.1", service.client.base_url.port)
            connection = stack.enter_context(socket.create_connection(address))
            connection.sendall(f"{head}content-length: {declared}\r\n\r\n".encode() + sent)
        wait_for_requests(service, in_flight=count)
        yield
    wait_for_requests(service, in_flight=0)


def test_one_tenant_may_fill_the_replica_and_another_is_still_served(shared, as_tenant):
    service, bench = shared
    with unfinished_uploads(service, 32, declared=BYTES_IN_FLIGHT // 2):
        assert service.evaluate(bench.ask(1)).json()["limit"] == "max_in_flight"
        assert service.evaluate(bench.ask(1), headers=as_tenant("other")).status_code == 200
    assert service.evaluate(bench.ask(1)).status_code == 200


def test_bytes_count_until_their_request_is_answered(shared, as_tenant):
    service, bench = shared
    bench.script_all(gate := Gate())
    held = [begin(service, bench.ask(1, input="a " * 95_000)) for _ in range(2)]
    gate.wait_for(2)
    bench.script_all(fair)

    large = bench.ask(1, input="a " * 20_000)
    unannounced = iter([json.dumps(large).encode()])
    for reply in (
        service.evaluate(large),
        service.client.post("/v1/evaluations", content=unannounced),
    ):
        assert (reply.status_code, reply.json()["limit"]) == (503, "max_bytes_in_flight")
    assert service.evaluate(large, headers=as_tenant("other")).status_code == 200

    gate.open()
    assert [future.result().status_code for future in held] == [200, 200]
    assert service.evaluate(large).status_code == 200


def test_a_body_that_is_alone_may_be_larger_than_the_limit(shared):
    service, bench = shared
    assert service.evaluate(bench.ask(1, input="a " * BYTES_IN_FLIGHT)).status_code == 200


def test_an_upload_of_rows_counts_by_the_row(shared):
    service, bench = shared
    row = json.dumps(bench.ask(1, input="a " * 10_000)).encode() + b"\n"
    with unfinished_uploads(service, 1, declared=10):
        reply = service.client.post("/v1/batches?dry_run=true", content=row * 50)
    assert reply.json()["rows"] == 50


def test_one_tenants_bad_items_do_not_open_the_breaker_for_another(service, bench, as_tenant):
    bench.scripts["gpt"] = lambda call: SERVER_ERROR if "poison" in call.user else fair(call)
    for _ in range(8):
        refused = service.evaluate(bench.ask(1, input="poison"))
    assert "not called" in refused.json()["ballots"][0]["detail"]

    judges = service.client.get("/v1/judges", headers=as_tenant("other")).json()["judges"]
    assert [j["health"]["breaker"] for j in judges if j["name"] == bench.judge("gpt")] == ["closed"]
    assert service.evaluate(bench.ask(1), headers=as_tenant("other")).json()["verdict"] == "pass"
    assert bench.health(service, "gpt")["breaker"] == "closed"


def test_an_outage_opens_the_breaker_for_a_tenant_that_has_not_met_it(service, bench, as_tenant):
    bench.scripts["gpt"] = SERVER_ERROR
    for tenant in ("free", "free", "free", "other", "other", "third"):
        service.evaluate(bench.ask(1), headers=as_tenant(tenant))
    wait_until(lambda: service.metric("venire_judge_breaker_open", judge=bench.judge("gpt")))
    assert len(bench.calls()) == 5
