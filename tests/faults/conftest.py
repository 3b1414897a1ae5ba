"""Two replicas on one Redis serve nearly every test here; each test has judges of its own."""

from contextlib import ExitStack, contextmanager

import pytest

from tests.faults.rig import CALL_USD, Bench, bench_of, config_of, wait_for_redis
from tests.support.redis_servers import RedisServer
from tests.support.scripted_vendor import ScriptedVendor
from tests.support.service import Service

PLAIN_BENCHES = 70
LIMITED_BENCHES = {
    "narrow": {"max_concurrency": 2},
    "pooled": {"max_concurrency": 10},
    "single": {"max_concurrency": 1},
    "paced": {"requests_per_minute": 3},
    "metered": {"tokens_per_minute": 4000},
}
TENANTS = {
    "free": {},
    "other": {},
    "third": {},
    **{f"paced-{when}": {"requests_per_minute": 3} for when in ("shared", "alone")},
    **{
        f"capped-{when}": {"daily_spend_usd": 2.5 * CALL_USD}
        for when in ("shared", "alone", "late", "hasty")
    },
}


def key_of(tenant):
    return f"secret-key-of-{tenant}"


@pytest.fixture(scope="session")
def as_tenant():
    return lambda tenant: {"Authorization": f"Bearer {key_of(tenant)}"}


@pytest.fixture(scope="session")
def benches():
    with ScriptedVendor(lambda call: made[bench_of(call)].answer(call)) as vendor:
        terms = {f"b{number}": {} for number in range(PLAIN_BENCHES)} | LIMITED_BENCHES
        made = {name: Bench(vendor, name, **settings) for name, settings in terms.items()}
        yield made


@pytest.fixture(scope="session")
def unused_benches(benches):
    return (bench for name, bench in benches.items() if name not in LIMITED_BENCHES)


@pytest.fixture
def bench(unused_benches):
    return next(unused_benches)


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="session")
def start(tmp_path_factory, benches, redis_server, as_tenant):
    """Start replicas that are configured as the shared ones are, unless told otherwise."""

    @contextmanager
    def replicas(count, *, only=None, redis_url=redis_server.url, env=None, **tables):
        folder = tmp_path_factory.mktemp("replicas")
        config = config_of([only] if only else benches.values(), tenants=TENANTS, **tables)
        keys = {"VENIRE_API_KEYS": ",".join(f"{name}:{key_of(name)}" for name in TENANTS)}
        with ExitStack() as stack:
            services = []
            for _ in range(count):
                services.append(
                    Service(folder, config, redis_url=redis_url, env=keys | (env or {}))
                )
                stack.callback(services[-1].kill)
            for service in services:
                stack.callback(service.__enter__().client.close)
                service.client.headers.update(as_tenant("free"))
            wait_for_redis(*services)
            yield services

    return replicas


@pytest.fixture(scope="session")
def running(start):
    with start(2) as services:
        yield services


@pytest.fixture
def replicas(running):
    wait_for_redis(*running)
    yield running
    for service in running:
        strays = [line for line in service.logs() if "frames" in line or line["event"] == "library"]
        assert not strays


@pytest.fixture
def service(replicas):
    return replicas[0]
