"""The Compose stack as plain processes: nginx, two replicas, a worker, the stores, Prometheus."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import pytest

from tests.deploy import shipped
from tests.deploy.processes import (
    API_KEYS,
    KEYS,
    Gateway,
    bearer,
    lasting_ports,
    prometheus,
    read_reply,
)
from tests.deploy.queries import every_query, metrics_in
from tests.support.postgres_server import PostgresServer
from tests.support.redis_servers import HOST, RedisServer, wait_until
from tests.support.scripted_vendor import Reply, ScriptedVendor
from tests.support.service import Service, ballot, check, compare, fair, judges
from tests.workflows.batches.driving import Batch, lines

REPLICAS = ("api-1", "api-2")


class Stack:
    def __init__(self, folder, closing):
        self._folder, self._closing = folder, closing
        self.ports = dict(zip((*REPLICAS, "worker"), lasting_ports(3), strict=True))
        enter = closing.enter_context
        targets = {f"{name}:8000": port for name, port in self.ports.items()}
        self.prometheus = enter(prometheus(folder / "prometheus", targets))
        settings = (shipped.DEPLOY / "redis/redis.conf").read_text()
        self._redis = enter(RedisServer(password="for-this-test", config=settings))
        self._database_url = enter(PostgresServer()).new_database()
        self.vendor = enter(ScriptedVendor(self._judge))
        self.gateway = enter(Gateway([self.ports[name] for name in REPLICAS]))
        self.services = {}
        self.start(*self.ports)

    def start(self, *names):
        config = shipped.service_config() | judges(self.vendor)
        config["tenants"] = {"broke": {"daily_spend_usd": 0}}
        for name in names:
            command, *flags = shipped.compose_service(name)["command"]
            self.services[name] = service = Service(
                self._folder,
                config,
                command=command,
                arguments=[*flags, f"--host={HOST}", f"--port={self.ports[name]}"],
                redis_url=self._redis.url,
                env={"VENIRE_API_KEYS": API_KEYS, "DATABASE_URL": self._database_url},
            )
            self._closing.callback(service.kill)
        for name in names:
            self._closing.enter_context(self.services[name])

    @staticmethod
    def _judge(call):
        if "GARBLED" in call.user:
            return Reply("Hmm.")
        if "UNSURE" in call.user:
            return ballot("cannot_judge")
        if "WHICHEVER" in call.user:
            return ballot("A")
        return fair(call, delay=0.2)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with ExitStack() as closing:
        yield Stack(tmp_path_factory.mktemp("stack"), closing)


@contextmanager
def callers(act, *, count):
    """Repeat `act` on several threads, and yield the growing list of what it returns."""
    results, stop = [], threading.Event()

    def repeat():
        while not stop.is_set():
            results.append(act())
            stop.wait(0.05)

    with ThreadPoolExecutor(count) as pool:
        running = [pool.submit(repeat) for _ in range(count)]
        try:
            yield results
        finally:
            stop.set()
            for each in running:
                each.result()


def provoke_every_outcome(client):
    mark = uuid4()
    for request in compare(f"WHICHEVER {mark}"), check(f"UNSURE {mark}"), check(f"GARBLED {mark}"):
        client.post("/v1/evaluations", json=request)
    client.post("/v1/evaluations", json=check("GOOD", monitor="live"))  # a cache hit
    client.post("/v1/evaluations", json=check(), headers=bearer("broke"))


def test_the_gateway_names_the_tenant_whatever_the_caller_claims(stack):
    batch = Batch(stack.gateway, [check()])
    claims = [("X-Tenant", "acme"), ("x-tenant", "acme"), ("X_Tenant", "acme")]
    get = stack.gateway.client.get

    assert get(batch.path, headers=[*bearer("globex").items(), *claims]).status_code == 404
    assert get(batch.path, headers={"X-Tenant": "globex"}).status_code == 200
    direct = stack.services["api-1"].client.get
    assert direct(batch.path, headers=bearer("acme") | {"X-Tenant": "acme"}).status_code == 200


def test_a_replica_wants_the_exact_key_as_well(stack):
    miscased = {"Authorization": bearer("acme")["Authorization"].lower()}
    direct = stack.services["api-1"].client.get

    assert stack.gateway.client.get("/v1/judges", headers=miscased).status_code == 401
    assert direct("/v1/judges", headers={"X-Tenant": "acme"}).status_code == 401


def test_no_spelling_of_the_path_shows_the_metrics(stack):
    assert "venire_redis_up" in stack.services["api-1"].client.get("/metrics").text
    spellings = """
        /metrics /metrics/ //metrics /./metrics /%6detrics /metrics?a /metrics#/../docs /metrics;a
        /v1/../metrics /v1/%2e%2e/metrics /v1/..%2fmetrics /v1/%252e%252e/metrics /v1//../metrics
        /console/../metrics /console/%252e%252e/metrics /metrics/../docs /metrics%3f/../docs
        /metrics/../v1/ http://venire/metrics
    """
    key = bearer("acme")["Authorization"]
    for path in spellings.split():
        reply = stack.gateway.send(f"GET {path} HTTP/1.1\r\nAuthorization: {key}")
        assert "venire_redis_up" not in reply.text, path
        assert reply.status_code == (200 if re.search(r"[^#]/\.\./docs", path) else 404), path


def test_a_rolling_restart_loses_no_request(stack):
    client = stack.gateway.client

    def evaluate():
        reply = client.post("/v1/evaluations", json=compare())
        return reply.status_code, reply.json().get("verdict"), client.get("/v1/panels").status_code

    # Provoking here too spares the next test a wait for two scrapes.
    with (
        callers(evaluate, count=4) as outcomes,
        callers(lambda: provoke_every_outcome(client), count=1),
    ):
        batches = [path for name in REPLICAS for path in restart_amid_uploads(stack, name)]

    assert set(outcomes) == {(200, "a", 200)}
    assert len(client.get("/v1/batches", headers=bearer("initech")).json()["batches"]) == len(
        batches
    )
    for path in batches:
        assert verdicts(client, path) == ["pass", "pass"]


def restart_amid_uploads(stack, name):
    """Return the batches whose uploads spanned the closing of its port, or came after."""
    old, gateway = stack.services[name], stack.gateway
    with ExitStack() as closing:
        # Each goes to the replica with the fewest connections, so both get some.
        spanning = [closing.enter_context(begin_upload(gateway)) for _ in range(6)]
        old.process.terminate()
        passed_over = f"{HOST}:{stack.ports[name]}, "
        wait_until(lambda: passed_over in gateway.output)
        later = [closing.enter_context(begin_upload(gateway)) for _ in range(2)]
        paths = [finish_upload(connection) for connection in spanning + later]
    assert old.process.wait(60) == 0
    assert any(
        line["route"] == "/v1/batches" and line["duration_ms"] > 1000
        for line in old.logs("request")
    )
    stack.start(name)
    stack.services[name].wait_for_log("request", route="/v1/evaluations", status=200)
    return paths


def begin_upload(gateway):
    connection = gateway.connect()
    head = f"POST /v1/batches HTTP/1.1\r\nHost: venire\r\nAuthorization: Bearer {KEYS['initech']}"
    connection.sendall(f"{head}\r\nTransfer-Encoding: chunked\r\n\r\n".encode() + chunk_of_a_row())
    return connection


def finish_upload(connection):
    connection.sendall(chunk_of_a_row() + b"0\r\n\r\n")
    reply = read_reply(connection)
    assert reply.status_code == 202, reply.text
    return reply.headers["location"]


def chunk_of_a_row():
    row = lines([check()])
    return b"%x\r\n%b\r\n" % (len(row), row)


def verdicts(client, path):
    wait_until(lambda: client.get(path, headers=bearer("initech")).json()["state"] == "done")
    results = client.get(f"{path}/results", headers=bearer("initech")).content.splitlines()
    return [json.loads(line)["evaluation"]["verdict"] for line in results]


def test_every_shipped_query_finds_data_in_metrics_that_are_served(stack):
    def do_some_of_everything():
        provoke_every_outcome(stack.gateway.client)
        stack.gateway.client.post("/v1/evaluations", json=compare())
        Batch(stack.gateway, [check()])

    def ask(query):
        reply = stack.prometheus.get("/query", params={"query": query})
        assert reply.is_success, (query, reply.text)
        return [each for each in reply.json()["data"]["result"] if each["value"][1] != "NaN"]

    queries = every_query()
    empty = set(queries)
    deadline = time.monotonic() + 60
    with callers(do_some_of_everything, count=1):
        while empty and time.monotonic() < deadline:
            time.sleep(0.5)
            empty = {query for query in empty if not ask(query)}
    assert empty == set()

    for query in queries | {rule["expr"] for rule in shipped.alerts().values()}:
        ask(query)
    served = set(stack.prometheus.get("/label/__name__/values").json()["data"])
    assert set().union(*map(metrics_in, queries)) - served == set()
    [group] = stack.prometheus.get("/rules").json()["data"]["groups"]
    assert {rule["name"] for rule in group["rules"]} == set(shipped.alerts())
    assert "err" not in {rule["health"] for rule in group["rules"]}
