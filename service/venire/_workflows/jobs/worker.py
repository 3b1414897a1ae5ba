"""Takes this replica's share of all background work."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from prometheus_client import CollectorRegistry

from venire._engine.readiness import Readiness
from venire._schema.config.tables import JobsConfig
from venire._schema.errors import ProblemError, StoreError
from venire._store import Store
from venire._workflows.jobs.attempt import attempt
from venire._workflows.jobs.job import Job, JobHandler
from venire._workflows.jobs.load import Load
from venire._workflows.jobs.pacing import give_way
from venire._workflows.jobs.queue import LeasedRow, Queue
from venire._workflows.jobs.telemetry import JobTelemetry

_POLL_SECONDS = 0.25
_SOURCE_SECONDS = 0.5
_MAX_BEAT_SECONDS = 3.0
_LAST_ROWS_SECONDS = 1.0  # at shutdown: for rows that are nearly done, then to hand back the rest


class Worker:
    def __init__(
        self,
        handlers: Mapping[str, JobHandler],
        *,
        store: Store,
        slots: Mapping[str, int],
        config: JobsConfig,
        readiness: Readiness,
        registry: CollectorRegistry,
        last_live_at: Callable[[], float],
        sources: Sequence[Callable[[], Awaitable[object]]] = (),
    ) -> None:
        """Each of `sources` is called twice a second, to submit whatever jobs have fallen due."""
        self._sources = sources
        self._last_live_at = last_live_at
        self._handlers = handlers
        self._readiness = readiness
        self._queue = Queue(store, lease_seconds=config.lease_seconds)
        self._load = Load(slots, max_rows=config.max_rows_in_flight)
        self._telemetry = JobTelemetry(registry, handlers)
        self._beat_seconds = min(config.lease_seconds / 4, _MAX_BEAT_SECONDS)
        self._jobs: dict[str, Job] = {}
        self._demands: dict[str, Mapping[str, float]] = {}  # of the jobs that it can take
        self._drained: set[str] = set()  # had nothing to give since the last poll
        self._held: dict[LeasedRow, asyncio.Task[None]] = {}
        self._news = asyncio.Event()
        self._takeovers_from = 0.0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Work from when the judges are warm until the replica starts to drain."""
        working = asyncio.create_task(self._work())
        try:
            yield
        finally:
            self._readiness.stopping.set()
            await working

    async def _work(self) -> None:
        claiming = asyncio.create_task(self._claim_while_wanted())
        chores = [
            asyncio.create_task(self._every(_POLL_SECONDS, self._poll)),
            asyncio.create_task(self._every(self._beat_seconds, self._beat)),
            asyncio.create_task(self._every(self._beat_seconds, self._survey)),
            *(asyncio.create_task(self._every(_SOURCE_SECONDS, each)) for each in self._sources),
        ]
        try:
            await self._readiness.stopping.wait()
            self._news.set()
            # A claim under way is let through, so that its row is handed back too.
            await asyncio.wait([claiming, *self._held.values()], timeout=_LAST_ROWS_SECONDS)
        finally:
            claims, tasks = list(self._held), [claiming, *chores, *self._held.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            with suppress(StoreError, TimeoutError):  # their leases will run out
                async with asyncio.timeout(_LAST_ROWS_SECONDS):
                    await asyncio.gather(*map(self._queue.release, reversed(claims)))

    async def _every(self, seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
        while True:
            await self._guarded(chore)
            await asyncio.sleep(seconds)

    async def _guarded(self, chore: Callable[[], Awaitable[object]]) -> object:
        try:
            return await chore()
        except StoreError:
            # An outage lets every lease run out. Their holders get the time to renew them.
            self._takeovers_from = time.monotonic() + 2 * self._beat_seconds
        except Exception as error:  # noqa: BLE001 - a worker that died would leave jobs hanging
            self._telemetry.crashed(error)
        return None

    async def _poll(self) -> None:
        unfinished = await self._queue.unfinished()
        ended = self._jobs.keys() - unfinished
        for job_id in ended:
            del self._jobs[job_id]
            self._demands.pop(job_id, None)
        new = [job_id for job_id in unfinished if job_id not in self._jobs]
        try:
            if any(claim.job.id in ended for claim in self._held):
                await self._beat()  # a deleted job's rows must start no more calls
            await asyncio.gather(*map(self._study, new))
        finally:  # a damaged job must not hold up the rest
            self._drained.clear()
            self._news.set()

    async def _survey(self) -> None:
        await asyncio.gather(*map(self._study, list(self._jobs)))
        self._telemetry.surveyed(self._jobs.values())
        self._load.keep_only(self._jobs.values())
        await self._queue.sweep()

    async def _study(self, job_id: str) -> None:
        if job := await self._queue.job(job_id):
            self._jobs[job_id] = job
            self._demands.pop(job_id, None)
            kind = self._handlers.get(job.kind)
            if kind and (demand := kind.demand(job)) is not None:
                self._demands[job_id] = demand

    async def _beat(self) -> None:
        takeable = set(self._demands) if self._is_ready() else set()
        claims = defaultdict[str, list[LeasedRow]](list, {job_id: [] for job_id in takeable})
        for claim in self._held:
            claims[claim.job.id].append(claim)
        renewals = (
            self._queue.renew(job_id, its, can_take=job_id in takeable)
            for job_id, its in claims.items()
        )
        for lost in await asyncio.gather(*renewals):
            for claim in self._held.keys() & lost:
                self._held[claim].cancel()

    def _is_ready(self) -> bool:
        try:
            self._readiness.require_warm()
        except ProblemError:
            return False
        return True

    async def _claim_while_wanted(self) -> None:
        while not self._readiness.stopping.is_set():
            self._news.clear()
            if not (self._is_ready() and await self._guarded(self._claim)):
                await self._news.wait()

    async def _claim(self) -> bool:
        """Return whether there was a job to ask."""
        load = self._load
        jobs = (self._jobs[job_id] for job_id in self._demands.keys() - self._drained)
        with_room = (job for job in jobs if load.has_room(job, self._demands[job.id]))
        if (job := min(with_room, key=load.precedence, default=None)) is None:
            return False
        most_takeovers = load.most_takeovers if time.monotonic() >= self._takeovers_from else 0
        self._drained.add(job.id)
        claim = await self._queue.claim(job, self._demands[job.id], most_takeovers=most_takeovers)
        if claim:
            self._drained.discard(job.id)
            self._start(claim)
            await give_way(last_live_at=self._last_live_at())
        return True

    def _start(self, claim: LeasedRow) -> None:
        kind = self._handlers[claim.job.kind]
        work = attempt(claim, kind, queue=self._queue, telemetry=self._telemetry)
        self._held[claim] = task = asyncio.create_task(work)
        task.add_done_callback(partial(self._end, claim))
        self._load.add(claim)
        self._telemetry.took(claim)

    def _end(self, claim: LeasedRow, task: asyncio.Task[None]) -> None:
        del self._held[claim]
        self._load.remove(claim)
        self._telemetry.dropped(claim)
        self._news.set()
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self._telemetry.crashed(error, claim)
