"""What history adds to a request, and what reading it costs as it grows. On both databases."""

import asyncio
import random
import time
from contextlib import AsyncExitStack, ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

import psutil
from prometheus_client import CollectorRegistry

from tests.benchmarks.speed.figures import cost, judge_fresh, ratio
from tests.benchmarks.speed.load import open_loop
from tests.benchmarks.speed.traffic import DAYS, TENANT, USERS, fill
from tests.support.postgres_server import PostgresServer
from venire._schema.api.history import HistoryQuery
from venire._schema.api.trends import TrendQuery
from venire._schema.config.monitoring import HistoryConfig
from venire._workflows.history.location import database_url
from venire._workflows.history.opening import open_history

DATABASES = ("SQLite", "PostgreSQL")
STEADY_PER_SECOND = 40


async def history(rig):
    """What history adds to a judged request (targets: 1.15× the CPU, and 1 ms at the median)"""
    with PostgresServer(durable=True) as postgres, ExitStack() as stack:
        urls = [None, *(_new_database(name, rig, postgres, "live") for name in DATABASES)]
        services = [stack.enter_context(rig.service(database_url=url)) for url in urls]
        busy, steady = [[] for _ in services], []
        for _ in range(rig.options.rounds):
            for its, service in zip(busy, services, strict=True):
                its.append((await cost(rig, service.process, service.url, judge_fresh))[0])
        server_before = _cpu_seconds(postgres.process)
        for _ in range(rig.options.rounds):
            # All at once, so that whatever else the machine does slows them alike.
            loads = (_steady(rig, each, turn / len(urls)) for turn, each in enumerate(services))
            steady.append(await asyncio.gather(*loads))
        requests = STEADY_PER_SECOND * rig.options.seconds * rig.options.rounds
        server = (_cpu_seconds(postgres.process) - server_before) / requests
        for service in services[1:]:
            assert service.metric("venire_history_written_total") > requests
            assert not service.metric("venire_history_dropped_total")
    cpu, p50 = zip(*(zip(*each, strict=True) for each in zip(*steady, strict=True)), strict=True)
    print(f"  without: {median(busy[0]) * 1e3:.2f} ms of CPU flat out, and at {STEADY_PER_SECOND}")
    print(f"  a second {median(cpu[0]) * 1e3:.2f} ms, with p50 {median(p50[0]) * 1e3:.1f} ms")
    for n, name in enumerate(DATABASES, 1):
        added = [(on - off) * 1e3 for on, off in zip(p50[n], p50[0], strict=True)]
        print(f"  {name}: CPU {ratio(busy[n], busy[0])} flat out, {ratio(cpu[n], cpu[0])} steady;")
        print(f"    p50 {median(added):+.2f} ms ({min(added):+.2f} to {max(added):+.2f})")
    print(f"  PostgreSQL's own processes: {server * 1e3:.2f} ms of CPU for each steady request")


async def history_size(rig):
    """Reading 30 days of history, as it grows tenfold (targets: 2× at most, and 3× for a trend)"""
    sizes = (rig.options.stored // 10, rig.options.stored)
    start = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) - timedelta(DAYS)
    for name in DATABASES:
        async with AsyncExitStack() as stack:
            postgres = name == "PostgreSQL" and stack.enter_context(PostgresServer(durable=True))
            readings = []
            for size in sizes:
                url = database_url(_new_database(name, rig, postgres, size), data_dir=None)
                ids = await fill(url, size, start)
                opening = open_history(url, HistoryConfig(retention_days=60), CollectorRegistry())
                readings.append(_readings(await stack.enter_async_context(opening), ids, start))
            print(f"  {name}, with {sizes[0]:,} and {sizes[1]:,} evaluations")
            for what, (times, _) in readings[0].items():
                reads = [each[what][1] for each in readings]
                rounds = [
                    [await _timed(read) for read in reads]
                    for _ in range(1 + times * rig.options.rounds)
                ]
                small, large = (median(each) * 1e3 for each in zip(*rounds[1:], strict=True))
                print(
                    f"    {what}: {small:.1f} and {large:.1f} ms, {large / small:.2f}×", flush=True
                )


def _readings(history, ids, start):
    """By name: how often to take it in each round, and the reading, which checks what it gets."""

    async def look_up():
        await history.get(TENANT, random.choice(ids))

    async def page(**query):
        assert (await history.page(TENANT, HistoryQuery(limit=10, **query))).items

    async def trend(*by, **query):
        asked = TrendQuery(by=["day", *by], since=start.isoformat(), **query)
        rows = (await history.trend(TENANT, asked)).rows
        assert sum(row.counts.total for row in rows) == len(ids) or (rows and query)

    def one_user():
        return {"user": str(random.randrange(min(USERS, len(ids) // DAYS)))}

    keys = ("metadata.version", "metadata.region", "metadata.beta")
    return {
        "a look-up": (100, look_up),
        "a page, anywhere": (50, lambda: page(after=ids[random.randrange(10, len(ids))])),
        "a page of one monitor's fails": (50, lambda: page(monitor="search", verdict="fail")),
        "a page of one user": (50, lambda: page(metadata=one_user())),
        "a trend by day": (3, trend),
        "a trend by day and three keys": (3, lambda: trend(*keys)),
        "a trend of one user": (3, lambda: trend(metadata=one_user())),
    }


def _new_database(name, rig, postgres, file_name):
    if name == "PostgreSQL":
        return postgres.new_database()
    return f"sqlite:///{Path(rig.folder, f'{file_name}.sqlite3')}"


async def _steady(rig, service, phase):
    """Return the CPU seconds for each request, and the median latency."""
    await asyncio.sleep(phase / STEADY_PER_SECOND)
    before = _cpu_seconds(service.process)
    taken = await open_loop(service.url, per_second=STEADY_PER_SECOND, seconds=rig.options.seconds)
    return (_cpu_seconds(service.process) - before) / len(taken), median(taken)


async def _timed(read):
    began = time.perf_counter()
    await read()
    return time.perf_counter() - began


def _cpu_seconds(process):
    """With its children, living or not."""
    parent = psutil.Process(process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (parent, *parent.children()))
