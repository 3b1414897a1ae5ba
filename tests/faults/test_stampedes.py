import json
import socket

from tests.faults.rig import Gate, begin, wait_for_requests
from tests.support.service import compare


def test_100_identical_requests_on_2_replicas_cost_6_calls(replicas, bench):
    bench.script_all(gate := Gate())
    request = bench.ask(3, compare)

    futures = [begin(replicas[n % 2], request | {"metadata": {"n": n}}) for n in range(100)]
    wait_for_requests(*replicas, in_flight=50)
    gate.open()
    replies = [future.result().json() for future in futures]

    assert len(bench.calls()) == 6
    assert {reply["verdict"] for reply in replies} == {"a"}
    bills = sorted((reply["usage"]["calls"], reply["cached"]) for reply in replies)
    assert bills == [(0, True)] * 99 + [(6, False)]
    assert [reply["metadata"]["n"] for reply in replies] == list(range(100))
    assert len({reply["id"] for reply in replies}) == 100


def test_a_dead_leader_is_replaced(service, bench, start):
    bench.script_all(gate := Gate())
    request = bench.ask(3, compare)
    with start(1, only=bench) as (leader,):
        doomed = begin(leader, request)
        gate.wait_for(6)
        follower = begin(service, request)
        wait_for_requests(service, in_flight=1)
        assert len(bench.calls()) == 6
        leader.kill()
    gate.open()

    assert doomed.exception()
    assert (follower.result().json()["verdict"], len(bench.calls())) == ("a", 12)


def test_tenants_share_neither_a_flight_nor_a_cache(service, bench, as_tenant):
    bench.script_all(gate := Gate())
    request = bench.ask(1)
    futures = [begin(service, request, headers=as_tenant(name)) for name in ("free", "other")]
    gate.wait_for(2)
    gate.open()
    assert [future.result().json()["cached"] for future in futures] == [False, False]

    request = bench.ask(1)
    service.evaluate(request)
    assert not service.evaluate(request, headers=as_tenant("other")).json()["cached"]


def test_a_caller_who_disconnects_leaves_the_paid_calls_cached(replicas, bench):
    first, second = replicas
    bench.script_all(gate := Gate())
    request = bench.ask(3, compare)
    body = json.dumps(request)
    head = f"Authorization: {first.client.headers['authorization']}\r\nContent-Length: {len(body)}"
    with socket.create_connection((first.client.base_url.host, first.client.base_url.port)) as end:
        end.sendall(
            f"POST /v1/evaluations HTTP/1.1\r\nHost: venire\r\n{head}\r\n\r\n{body}".encode()
        )
        gate.wait_for(6)
    assert first.client.get("/healthz").is_success  # by now it has seen the caller leave
    gate.open()
    wait_for_requests(first, in_flight=0)

    reply = second.evaluate(request).json()

    assert (reply["verdict"], reply["cached"], len(bench.calls())) == ("a", True, 6)
