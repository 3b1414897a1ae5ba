"""Each tenant has a quota of Redis, which deletion and expiry free."""

import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.support.redis_servers import RedisServer, wait_until
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service, ballot, check, compare
from tests.workflows.batches.driving import lines
from tests.workflows.calibrations.labelling import Calibration, config, item, labels, skilled

QUOTA = 300_000
MAXMEMORY = 16 * 2**20
TENANTS = [f"t{number}" for number in range(10)]
KEYS = {"VENIRE_API_KEYS": ",".join(f"{name}:secret-key-of-{name}" for name in [*TENANTS, "usual"])}
_numbers = count()


@pytest.fixture(scope="module")
def vendor():
    def script(call):
        return ballot("cannot_judge") if "murky" in call.user else skilled(call)

    with ScriptedVendor(script) as vendor:
        yield vendor


@pytest.fixture(scope="module")
def redis():
    with RedisServer("--maxmemory", str(MAXMEMORY), "--maxmemory-policy", "volatile-lru") as server:
        yield server


@pytest.fixture(scope="module")
def service(tmp_path_factory, vendor, redis):
    tables = config(
        vendor,
        tenants={name: {"max_stored_bytes": QUOTA} for name in TENANTS},
        review={"enabled": True, "sample_rate": 0},
        jobs={"retention_seconds": 2, "lease_seconds": 2},
    )
    folder = tmp_path_factory.mktemp("storage")
    with Service(folder, tables, redis_url=redis.url, env=KEYS) as service:
        yield service


@pytest.fixture(scope="module")
def unused_tenants():
    return iter(TENANTS)


@pytest.fixture
def ours(service, unused_tenants):
    """An empty calibration of a new tenant, whose key the service's client now sends."""
    service.client.headers["authorization"] = f"Bearer secret-key-of-{next(unused_tenants)}"
    return Calibration(service, "ours").define()


def noise():
    """Text that takes 10 KB even when it is compressed."""
    return secrets.token_urlsafe(9500)


def bulky_labels(rows):
    return [item("a", input=noise(), label="pass") for _ in range(rows)]


def bulky_batch(service, rows):
    """It keeps its size, since a result holds its row's metadata."""
    body = [check("GOOD", metadata={"noise": noise()}) for _ in range(rows)]
    return service.client.post("/v1/batches", content=lines(body))


def is_over_quota(reply):
    return (reply.status_code, reply.json().get("limit")) == (422, "max_stored_bytes")


def test_labels_stop_at_the_quota_until_some_are_deleted(service, ours):
    ours.add(bulky_labels(20))
    refused = ours.post(bulky_labels(20))
    assert is_over_quota(refused)
    assert "No row from line 1 on was stored" in refused.json()["detail"]
    assert len(ours.labels()) == 20

    theirs = Calibration(service, "theirs", key="secret-key-of-usual").define()
    assert theirs.add(bulky_labels(40))["added"] == 40
    ours.call("DELETE", "/labels")
    assert ours.add(bulky_labels(20))["added"] == 20


def test_labels_sent_again_do_not_use_up_the_quota(ours):
    rows = bulky_labels(10)
    assert [ours.add(rows)["labels"] for _ in range(5)] == [10] * 5


def test_a_batch_counts_until_it_is_deleted_or_expires(service, ours):
    first = bulky_batch(service, 18)
    assert is_over_quota(ours.post(bulky_labels(18)))
    service.client.delete(first.headers["location"])
    second = bulky_batch(service, 18)
    assert second.status_code == 202
    assert is_over_quota(bulky_batch(service, 18))

    wait_until(lambda: service.client.get(second.headers["location"]).status_code == 404)
    assert ours.add(bulky_labels(18))["added"] == 18


def test_uploads_at_one_moment_share_the_quota(ours):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(ours.post, [bulky_labels(10) for _ in range(8)]))
    assert 1 <= sum(reply.status_code == 200 for reply in replies) <= 2


def test_an_audit_counts(service, ours):
    rows = [compare("GOOD " + "word " * 4000 + str(n), label="a") for n in range(10)]
    assert is_over_quota(service.client.post("/v1/audits", content=lines(rows)))
    assert service.client.get("/v1/audits").json()["audits"] == []


def test_what_was_stored_before_any_quota_counts_and_can_be_read_and_deleted(
    service, ours, redis, vendor, tmp_path
):
    """A lone tenant's service keeps no tally, as the first release kept none."""
    ours.add(labels(60))
    ours.fit()
    version = ours.export()
    key = service.client.headers["authorization"].removeprefix("Bearer ")
    alone = {"VENIRE_API_KEYS": f"{key.removeprefix('secret-key-of-')}:{key}"}
    with Service(tmp_path, config(vendor), redis_url=redis.url, env=alone) as unlimited:
        Calibration(unlimited, "old", key=key).define().add(bulky_labels(40))
    redis.client().delete(*redis.client().keys("venire:stored:*"))  # as a minute later
    old = Calibration(service, "old")

    assert is_over_quota(Calibration(service, "copy").load(version))
    assert is_over_quota(Calibration(service, "new").call("PUT", json={"task": "check"}))
    assert ours.evaluate("murky and unkept").json()["status"] == "abstained"
    assert len(old.labels()) == 40

    old.call("DELETE")
    assert Calibration(service, "copy").load(version).status_code < 300

    def queued():
        ours.evaluate(f"murky {next(_numbers)}")
        return ours.call("GET", "/review").json()["items"]

    assert "unkept" not in json.dumps(wait_until(queued))


def test_by_default_one_of_several_tenants_gets_half_of_redis(service, ours):
    greedy = Calibration(service, "greedy", key="secret-key-of-usual").define()
    refused = greedy.post(bulky_labels(1000))

    assert is_over_quota(refused)
    assert f"{MAXMEMORY // 2:,}" in refused.json()["detail"]
    assert ours.add(bulky_labels(10))["added"] == 10
    greedy.call("DELETE")


def test_junk_lines_beside_a_good_row_do_not_swell_redis(service, ours, redis):
    service.client.headers["authorization"] = "Bearer secret-key-of-usual"
    before = set(redis.client().keys("venire:{jobs}:1:batch*"))
    reply = service.client.post("/v1/batches", content=lines([check()]) + b"x\n" * 100_000)

    assert (reply.status_code, reply.json()["limit"]) == (422, "max_malformed_rows")
    assert set(redis.client().keys("venire:{jobs}:1:batch*")) <= before


def test_malformed_rows_of_a_usual_length_are_kept_however_many(service, ours):
    service.client.headers["authorization"] = "Bearer secret-key-of-usual"
    rows = [check()] + [check("a" * 60, critera="typo")] * 1500
    assert (
        service.client.post("/v1/batches", content=lines(rows)).json()["counts"]["failed"] == 1500
    )
