"""Real processes, a real PostgreSQL, and what can happen to them."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import Service, check, fair
from tests.workflows.history.watching import ASYNC, Monitor, config, run_batch

PATIENCE_SECONDS = 10  # a verdict that waited for the database would take longer than this


@pytest.fixture(scope="module")
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="module")
def replica(tmp_path_factory, vendor, redis, postgres):
    """Starts a replica on the one Redis and the one database."""
    url, folder = postgres.new_database(), tmp_path_factory.mktemp("replicas")
    tables = config(vendor, jobs={"lease_seconds": 1}, history={"max_monitors": 3})
    return lambda *arguments: Service(
        folder, tables, redis_url=redis.url, env={"DATABASE_URL": url}, arguments=arguments
    )


@pytest.fixture(scope="module")
def pair(replica):
    """They start together, on an empty database."""
    starting = replica("--no-worker"), replica("--no-worker")
    with starting[0] as one, starting[1] as other:
        yield one, other


def test_two_replicas_migrate_one_database_and_each_sees_all(pair):
    one, other = (Monitor(service, "pair") for service in pair)

    with ThreadPoolExecutor(8) as pool:
        sent = list(pool.map(lambda monitor: monitor.judge(check())[0], [one, other] * 20))

    wait_until(lambda: len(one.ids()) == len(other.ids()) == 40)
    assert one.ids() == sorted(sent, reverse=True)
    assert one.trend() == other.trend()
    assert one.trend()[0]["counts"]["total"] == 40
    assert [service.logs("history_down") for service in pair] == [[], []]
    [fresh] = one.judge(check())
    assert other.label(fresh, "fail").status_code == 200


def test_monitors_past_the_cap_share_one_series_but_not_their_history(pair):
    service = pair[0]
    for n in range(5):
        Monitor(service, f"capped-{n}").judge(check())

    metrics = service.client.get("/metrics").text
    assert 'monitor="capped-0"' in metrics
    assert 'monitor="capped-3"' not in metrics
    assert service.metric("venire_verdicts_total", monitor="(other)", verdict="pass") >= 2
    assert len(Monitor(service, "capped-4").ids()) == 1


def test_no_verdict_is_lost_or_late_while_the_database_freezes_and_crashes(pair, postgres):
    monitor, replies, stop = Monitor(pair[0], "outage"), [], threading.Event()

    def call():
        while not stop.wait(0.03):
            replies.append(
                monitor.send(check(), timeout=PATIENCE_SECONDS).raise_for_status().json()
            )

    def goes_on_for(seconds):
        enough, end = len(replies) + 10, time.monotonic() + seconds
        wait_until(lambda: len(replies) >= enough and time.monotonic() > end)

    with ThreadPoolExecutor(2) as pool:
        callers = [pool.submit(call) for _ in range(2)]
        try:
            goes_on_for(0.6)
            postgres.freeze()
            goes_on_for(1.2)
            assert monitor.get(replies[-1]["id"])["state"] == "done"
            assert pair[0].client.get("/readyz").status_code == 200
            postgres.crash()
            pair[0].wait_for_log("history_down")
            goes_on_for(0)
            assert monitor.label(replies[0]["id"], "fail").json()["code"] == "store_unavailable"
            assert pair[0].metric("venire_history_up") == 0
        finally:
            postgres.crash()
            postgres.start()
            stop.set()
        for caller in callers:
            caller.result()

    wait_until(lambda: monitor.read("/v1/trends").is_success)
    assert set(monitor.ids()) == {reply["id"] for reply in replies}
    assert monitor.trend()[0]["verdicts"] == {"pass": len(replies)}
    assert pair[0].metric("venire_history_dropped_total") == 0
    assert pair[0].logs("history_up")


def test_each_202_gets_exactly_one_result_though_its_replica_is_killed(
    pair, replica, vendor, postgres
):
    vendor.script = lambda call: Reply(hang=True)
    with replica() as doomed:
        accepting = Monitor(doomed, "killed")
        ids = [accepting.queue(check()) for _ in range(10)]
        wait_until(lambda: vendor.in_flight.total() == 30)
        postgres.crash()
        ids += [accepting.queue(check()) for _ in range(3)]  # which only Redis can know of
        doomed.kill()
    vendor.script = fair

    with replica() as heir:
        wait_until(lambda: heir.metric("venire_job_rows_total", outcome="postponed"))
        postgres.start()
        monitor = Monitor(heir, "killed")
        wait_until(lambda: monitor.read("/v1/trends").is_success)
        wait_until(lambda: len(monitor.ids(verdict="pass")) == 13, seconds=90)
        [last] = monitor.judge(check())

    monitor = Monitor(pair[1], "killed")
    assert monitor.ids() == [last, *ids[::-1]]  # the last was written at shutdown
    assert monitor.trend()[0]["counts"]["total"] == 14


def test_each_202_and_label_outlives_a_kill_with_sqlite_and_the_private_redis_too(tmp_path, vendor):
    tables = config(vendor, jobs={"lease_seconds": 1})
    vendor.script = lambda call: Reply(hang=True)
    with Service(tmp_path, tables) as doomed:
        ids = [Monitor(doomed, "killed").queue(check()) for _ in range(5)]
        Monitor(doomed, "killed").label(ids[-1], "fail").raise_for_status()
        doomed.kill()
    vendor.script = fair

    with Service(tmp_path, tables) as heir:
        monitor = Monitor(heir, "killed")
        wait_until(lambda: monitor.ids(verdict="pass") == ids[::-1], seconds=60)
        assert monitor.trend()[0]["counts"]["total"] == 5
        assert monitor.get(ids[-1])["label"]["label"] == "fail"


def test_a_full_buffer_drops_and_counts_and_a_locked_file_loses_nothing_else(tmp_path, vendor):
    with Service(tmp_path, config(vendor, history={"buffer_bytes": 20_000})) as service:
        monitor = Monitor(service, "full")
        assert monitor.ids() == []
        with closing(sqlite3.connect(tmp_path / "data/history/history.sqlite3")) as holder:
            holder.execute("BEGIN IMMEDIATE")
            sent = monitor.judge(*(check() for _ in range(12)))
            dropped = service.metric("venire_history_dropped_total")
            assert 0 < service.metric("venire_history_buffered_bytes") <= 20_000

        wait_until(lambda: monitor.read("/v1/trends").is_success)
        assert 0 < dropped < 12
        assert monitor.ids()[::-1] == sent[: 12 - int(dropped)]
    assert (tmp_path / "data/history").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("is_shared", [True, False])
def test_without_history_its_routes_say_how_to_switch_it_on(tmp_path, vendor, redis, is_shared):
    tables = config(vendor, history={"enabled": is_shared})
    env = {"PYTHONPROFILEIMPORTTIME": "1"}
    with Service(tmp_path, tables, redis_url=redis.url if is_shared else None, env=env) as service:
        monitor = Monitor(service, "off")
        [id], batch = monitor.judge(check()), run_batch(service, [check()])
        paths = [
            "/v1/trends",
            f"/v1/evaluations/{id}",
            f"/v1/batches/{batch}/results?include=request",
        ]
        replies = [*map(service.client.get, paths), monitor.send(check(), headers=ASYNC)]

        assert {reply.json()["code"] for reply in replies} == {"history_disabled"}
        assert "DATABASE_URL" in replies[0].json()["detail"]
        assert service.metric("venire_verdicts_total", monitor="off", verdict="pass") == 1
    assert "msgspec" in service.output
    assert "sqlalchemy" not in service.output
    assert not (tmp_path / "data/history").exists()
