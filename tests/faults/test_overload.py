import signal

import pytest

from tests.faults.rig import Gate, Load, begin, connect
from tests.support.redis_servers import wait_until
from tests.support.service import compare


@pytest.fixture(scope="module")
def cramped(start, unused_benches):
    bench = next(unused_benches)
    server = {"drain_delay_seconds": 0, "drain_timeout_seconds": 1}
    with start(1, only=bench, limits={"max_in_flight": 4}, server=server) as (service,):
        yield service, bench


def test_past_max_in_flight_requests_are_shed_while_probes_answer(cramped):
    service, bench = cramped
    bench.script_all(gate := Gate())
    admitted = [begin(service, bench.ask(1)) for _ in range(4)]
    gate.wait_for(4)

    shed = service.evaluate(bench.ask(1))
    assert (shed.status_code, shed.headers["retry-after"]) == (503, "1")
    assert (shed.json()["code"], shed.json()["limit"]) == ("overloaded", "max_in_flight")
    for probe in ("/healthz", "/readyz", "/metrics"):
        assert service.client.get(probe).status_code == 200

    gate.open()
    assert [future.result().status_code for future in admitted] == [200] * 4
    assert service.evaluate(bench.ask(1)).status_code == 200
    assert len(bench.calls()) == 5


def test_a_request_that_outlasts_the_drain_is_told_to_try_again(cramped):
    service, bench = cramped
    bench.script_all(gate := Gate())
    future = begin(service, bench.ask(1))
    gate.wait_for(1)

    service.process.send_signal(signal.SIGTERM)

    response = future.result()
    assert (response.status_code, response.json()["code"]) == (503, "shutting_down")
    assert response.headers["retry-after"] == "1"
    gate.open()
    assert service.process.wait(30) == 0


def test_sigterm_under_load_loses_no_request(start, bench, replicas):
    def is_refused():
        return begin(service, {}).exception() is not None

    with start(1, only=bench) as (service,):
        bench.scripts["claude"] = gate = Gate()
        requests = [bench.ask(3, compare) for _ in range(10)]
        slow = [begin(service, request) for request in requests]
        gate.wait_for(20)

        # As a gateway would, callers go on sending until they have seen readiness turn off.
        with Load(service, lambda: bench.ask(1)) as load, connect(service) as prober:
            load.run_for(20)
            service.process.send_signal(signal.SIGTERM)
            wait_until(lambda: prober.get("/readyz").status_code == 503)
            assert prober.get("/healthz").status_code == 200
            load.run_for(10)
        wait_until(is_refused)
        assert gate.held == 20
        gate.open()

        assert set(load.outcomes) == {"pass"}
        assert [future.result().json()["verdict"] for future in slow] == ["a"] * 10
        assert service.process.wait(30) == 0
        assert {line["level"] for line in service.logs("request")} == {"info"}
        assert not service.logs("library")
    assert all(replicas[0].evaluate(request).json()["cached"] for request in requests)
