import asyncio

import pytest

from tests.support.redis_servers import eventually
from venire._schema.api.evaluation import Usage
from venire._schema.errors import ProblemError, StoreError
from venire._workflows.jobs import FAILED, JobStore, Outcome, RetryableFailure
from venire._workflows.jobs.keyspace import QUEUE, SWEEP


def numbers(count, prefix=b""):
    return [b"%s%d" % (prefix, n) for n in range(count)]


def held_by(gate):
    async def script(row):
        await gate.wait()

    return script


def set_back(**retryable):
    return Outcome(
        status=FAILED, result=b"gave up", retryable=RetryableFailure(reason="Down.", **retryable)
    )


@pytest.mark.parametrize("bench", ["cluster"], indirect=True)
async def test_workers_share_a_job_on_a_cluster_from_upload_to_deletion(bench):
    async def script(row):
        await asyncio.sleep(0.005)
        return Outcome(status=FAILED, result=b"no") if row.input in unlucky else None

    inputs = numbers(700)
    unlucky = set(inputs[100:])
    key = bench.jobs.scoped(bench.tenant("ours"), b"key")
    job = await bench.submit(inputs, has_finish=True, idempotency_key=key)
    await bench.abandon(job, rows=3)
    one, other = await bench.work(script), await bench.work(script)

    assert (await bench.done(job)).statuses == {"echoed": 100, FAILED: 600}
    assert sorted(one.seen + other.seen) == sorted([*inputs, b"finish"])
    assert min(len(one.seen), len(other.seen)) > 0

    unlucky.clear()
    await bench.jobs.retry(job)
    job = await bench.done(job)
    assert await bench.results(job) == inputs
    assert (one.seen + other.seen).count(b"finish") == 2
    assert await bench.jobs.page(bench.tenant("ours"), after=None, limit=5) == ([job], None)

    await bench.jobs.delete(job)
    for node in bench.server.nodes:
        assert node.client().keys() == []


async def test_only_the_holder_settles_a_row_and_only_once(bench):
    job = await bench.submit([b"row"])
    [stale], [holder] = await bench.abandon(job), await bench.abandon(job)

    def settle(claim, result):
        return bench.queue.settle(claim, Outcome(status="s", result=result, usage=Usage(1)), None)

    settled = [await settle(stale, b"a"), await settle(holder, b"b"), await settle(holder, b"c")]
    job = await bench.done(job)
    assert (settled, job.statuses, job.usage.calls) == ([False, True, False], {"s": 1}, 1)
    assert await bench.results(job) == [b"b"]


async def test_a_slow_row_outlives_its_lease(bench):
    job = await bench.submit([b"slow"])
    slow = await bench.work(lambda row: asyncio.sleep(3), lease_seconds=2)
    await eventually(lambda: slow.seen)
    other = await bench.work()

    await bench.done(job)
    assert slow.seen + other.seen == [b"slow"]


async def test_a_draining_worker_hands_its_rows_back(bench, gate):
    job = await bench.submit(numbers(3))
    leaving = await bench.work(held_by(gate), lease_seconds=3600)
    await eventually(lambda: len(leaving.seen) == 3)
    other = await bench.work()
    leaving.readiness.stopping.set()

    await bench.done(job)
    assert other.seen == numbers(3)


async def test_the_finishing_step_follows_the_last_row_and_is_taken_over(bench):
    job = await bench.submit([b"row"], has_finish=True)
    [claim] = await bench.abandon(job, rows=5)
    await bench.queue.settle(claim, Outcome(status="echoed", result=b""), None)
    [claim] = await bench.abandon(job, rows=5)
    assert claim.row.is_finish
    assert await bench.jobs.finish_result(job) is None

    worker = await bench.work()
    assert (await bench.done(job)).statuses == {"echoed": 1}
    assert (worker.seen, await bench.jobs.finish_result(job)) == ([b"finish"], b"finished")


async def test_a_row_that_keeps_killing_replicas_fails(bench):
    job = await bench.submit([b"poison", b"sound"])
    for _ in range(5):
        await bench.abandon(job)
    worker = await bench.work()

    await bench.done(job)
    assert worker.seen == [b"sound"]
    assert b"stopped responding 5 times" in (await bench.results(job))[0]


async def test_suspect_rows_are_taken_one_at_a_time(bench):
    async def script(row):
        beside.append(worker.registry.get_sample_value("venire_job_rows_in_flight", labels))
        await asyncio.sleep(0.01)

    beside, labels = [], {"kind": "echo"}
    job = await bench.submit(numbers(3))
    await bench.abandon(job, rows=3)
    twice_taken_over = dict.fromkeys(range(3), "2 0 0")
    bench.server.client().hset(f"venire:{{jobs}}:1:{job.id}:history", mapping=twice_taken_over)
    worker = await bench.work(script)

    await bench.done(job)
    assert beside == [1, 1, 1]


async def test_a_fault_on_one_row_fails_it_but_a_store_fault_is_tried_again(bench):
    async def script(row):
        if not row.retries:
            raise {b"bug": KeyError("secret"), b"store": StoreError("Down")}[row.input]

    job = await bench.submit([b"bug", b"store"])
    await bench.work(script)

    await bench.done(job)
    bug, store = await bench.results(job)
    assert (b"worker_fault" in bug, b"secret" in bug, store) == (True, False, b"store")


async def test_an_outage_pauses_the_job_instead_of_running_through_it(bench, gate):
    async def script(row):
        return None if gate.is_set() else set_back(attempts=2, is_outage=True)

    job = await bench.submit(numbers(200))
    worker = await bench.work(script)
    assert (await bench.until(job, lambda now: now.waiting)).waiting == "Down."
    await asyncio.sleep(0.5)
    assert len(worker.seen) < 30
    gate.set()

    job = await bench.done(job)
    assert (job.statuses, job.waiting) == ({"echoed": 200}, None)


async def test_tenants_share_evenly_and_a_small_job_passes_a_large_one(bench):
    jobs = [await bench.submit(numbers(500, b"a")) for _ in range(4)]
    small = await bench.submit(numbers(10, b"s"))
    theirs = await bench.submit(numbers(500, b"b"), tenant="theirs")
    worker = await bench.work(lambda row: asyncio.sleep(0.03), slots=16)

    await eventually(lambda: len(worker.seen) >= 200)
    first = bytes(each[0] for each in worker.seen[:200])
    assert first.count(b"s") == small.total
    assert 80 <= first.count(b"b") <= 120
    for job in [*jobs, theirs]:
        await bench.jobs.cancel(job)


async def test_large_rows_are_held_a_few_at_a_time(bench, gate):
    job = await bench.submit([bytes(3 * 2**20)] * 6)
    worker = await bench.work(held_by(gate))
    await eventually(lambda: len(worker.seen) >= 3)
    await asyncio.sleep(0.3)
    assert len(worker.seen) == 3
    gate.set()
    assert len(await bench.results(await bench.done(job))) == 6


async def test_a_job_is_left_alone_until_a_warm_worker_knows_its_terms(bench, gate):
    foreign, job = await bench.submit([b"x"], spec=b"other"), await bench.submit([b"y"])
    await bench.store.run_durable("ZADD", QUEUE, 0, foreign.id, 0, job.id)
    worker = await bench.work(loading=asyncio.create_task(gate.wait()), lease_seconds=1)
    await asyncio.sleep(0.3)
    assert "No worker" in (await bench.queue.job(job.id)).waiting
    gate.set()

    await bench.done(job)
    assert worker.seen == [b"y"]
    assert "No worker" in (await bench.queue.job(foreign.id)).waiting


async def test_the_sweep_takes_what_is_past_its_time_and_nothing_else(bench):
    client = bench.server.client()
    kept = await bench.submit([])
    bench.jobs = JobStore(bench.store, kind="echo", retention_seconds=1)
    expired = await bench.submit([])
    waiting, stalled = [await bench.submit([b"x"], spec=b"other") for _ in range(2)]
    client.hset(f"venire:{{jobs}}:1:{stalled.id}:head", "progress_at", 0)
    orphan = bench.jobs.draft(bench.tenant("ours"))
    await orphan.add(bytes(2**20))
    client.zadd(SWEEP, {orphan.id: 0, stalled.id: 0})
    assert {client.ttl(key) for key in client.scan_iter()} == {-1}
    await bench.work(lease_seconds=1)

    await bench.until(stalled, lambda now: now.state == "cancelled")
    await eventually(lambda: not any(client.keys(f"*{j.id}*") for j in (expired, stalled, orphan)))
    jobs, _ = await bench.jobs.page(bench.tenant("ours"), after=None, limit=5)
    assert [(job.id, job.state) for job in jobs] == [(waiting.id, "queued"), (kept.id, "done")]
    with pytest.raises(ProblemError, match="Send it again"):
        await orphan.submit(spec=b"known")


async def test_results_that_are_deleted_while_read_do_not_look_whole(bench):
    job = await bench.submit(numbers(300))
    pages = bench.jobs.results(job)
    await anext(pages)
    await bench.jobs.delete(job)
    with pytest.raises(ProblemError, match="no such echo"):
        await anext(pages)


async def test_a_full_redis_gives_out_no_rows_and_can_be_emptied(bench):
    job = await bench.submit(numbers(2))
    [claim] = await bench.abandon(job)
    bench.server.client().config_set("maxmemory", 1)

    assert await bench.queue.settle(claim, Outcome(status="echoed", result=b"paid for"), None)
    with pytest.raises(StoreError):
        await bench.abandon(job)
    assert await bench.results(job) == [b"paid for"]
    await bench.jobs.cancel(job)
    await bench.jobs.delete(job)
    assert bench.server.client().keys() == []
