import asyncio
import math
from contextlib import AsyncExitStack

import pytest
from prometheus_client import CollectorRegistry

from tests.support.redis_servers import RedisCluster, RedisServer, eventually
from venire._engine.readiness import Readiness
from venire._engine.tenants import Tenants
from venire._judges.llm.local import LocalModels
from venire._schema.config.tables import JobsConfig
from venire._store import open_store
from venire._workflows.jobs import FAILED, JobStore, Outcome, Worker
from venire._workflows.jobs.queue import Queue


class Echo:
    """A kind of job whose rows do what the test says. By default, each result is its input."""

    def __init__(self, script=None):
        self.script = script
        self.seen = []

    def demand(self, job):
        return {"judge": 1} if job.spec == b"known" else None

    async def handle(self, job, row):
        self.seen.append(b"finish" if row.is_finish else row.input)
        outcome = await self.script(row) if self.script else None
        return outcome or Outcome(status="echoed", result=row.input or b"finished")

    async def fail(self, job, row, problem):
        return Outcome(status=FAILED, result=problem.detail.encode())


class Bench:
    def __init__(self, server, store, stack, folder):
        self.server, self.store, self._stack, self._folder = server, store, stack, folder
        self.jobs = JobStore(store, kind="echo", retention_seconds=1000)
        self.queue = Queue(
            store, lease_seconds=0
        )  # whatever it claims is left as by a dead replica
        self.tenant = Tenants({}, store=store, measure=None, only_one=True).named

    async def submit(self, inputs, *, tenant="ours", spec=b"known", **options):
        async with self.jobs.draft(self.tenant(tenant)) as draft:
            for each in inputs:
                await draft.add(each)
            job_id = await draft.submit(spec=spec, **options)
        return await self.jobs.get(self.tenant(tenant), job_id)

    async def work(self, script=None, *, slots=8, lease_seconds=12, loading=None):
        kind = Echo(script)
        kind.readiness = Readiness(LocalModels({}, models_dir=self._folder), loading)
        kind.registry = CollectorRegistry()
        worker = Worker(
            {"echo": kind},
            store=self.store,
            slots={"judge": slots},
            config=JobsConfig(lease_seconds=lease_seconds),
            readiness=kind.readiness,
            registry=kind.registry,
            last_live_at=lambda: -math.inf,
        )
        await self._stack.enter_async_context(worker.running())
        return kind

    async def abandon(self, job, rows=1):
        """Claim rows as a replica that then dies. Only the first may be a takeover."""
        limits = [99] + [0] * (rows - 1)
        claims = [await self.queue.claim(job, {}, most_takeovers=limit) for limit in limits]
        return [claim for claim in claims if claim]

    async def until(self, job, condition):
        async def met():
            now = await self.queue.job(job.id)
            return condition(now) and now

        return await eventually(met)

    async def done(self, job):
        return await self.until(job, lambda now: now.state == "done")

    async def results(self, job):
        return [result async for page in self.jobs.results(job) for result in page]


@pytest.fixture
async def bench(request, tmp_path):
    kind = RedisCluster if getattr(request, "param", None) == "cluster" else RedisServer
    with kind() as server:
        async with open_store(server.url, data_dir=tmp_path) as store, AsyncExitStack() as stack:
            await eventually(lambda: store.run_durable("PING"))
            yield Bench(server, store, stack, tmp_path)


@pytest.fixture
def gate():
    return asyncio.Event()
