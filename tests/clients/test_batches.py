"""Batches, through the Python client and the real service."""

import asyncio
import json
import threading

import pytest

from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG, judge, row
from venire_client import AsyncClient, NotFoundError, PanelError, UnfinishedError


@pytest.fixture
def stalled_row(service):
    """A row that the judges answer only after the test."""
    released = threading.Event()

    async def stall(call):
        await asyncio.to_thread(released.wait)
        return judge(call)

    service.vendor.script = stall
    yield row(RIGHT, cache="off")
    released.set()


def test_a_run_reports_progress_and_keeps_three_outcomes_apart(client):
    outputs, seen = [RIGHT, DOUBTFUL, REFUSED, "half a pair: \ud83d"], []

    run = client.run_batch(
        (row(output, custom_id=number) for number, output in enumerate(outputs)),
        progress=seen.append,
    )

    decided, _, refused, _ = run.results
    assert [each.status for each in run.results] == ["decided", "abstained", "failed", "failed"]
    assert (decided.custom_id, decided.evaluation.passed) == ("0", True)
    assert seen[-1] == run.batch
    assert run.batch.counts.pending == 0
    with pytest.raises(PanelError, match="item_rejected"):
        _ = refused.evaluation
    with pytest.raises(TypeError):
        all(run.results)


async def test_reports_come_from_a_file_and_from_the_async_client(service):
    lines = [row(RIGHT, custom_id=n, metadata={"set": "a"}) for n in range(3)]
    file = "\r\n".join(map(json.dumps, lines)).encode()

    async with AsyncClient() as client:
        estimate = await client.estimate_batch(file + b"\nnot JSON")
        new = (await client.run_batch(file)).batch
        old = (await client.run_batch([row(WRONG, custom_id=n) for n in range(3)])).batch
        report = await client.get_batch_report(new.id, by="set", confidence=0.9)
        difference = await client.get_batch_difference(new.id, baseline=old.id)

    assert (estimate.malformed, estimate.errors[0].status) == (1, "failed")
    assert (report.rate.raw, report.confidence, report.breakdown.slices[0].value) == (1, 0.9, "a")
    assert difference.difference == 1


def test_a_key_of_ones_own_makes_a_rerun_safe(client):
    first, second = (client.create_batch([row(RIGHT)], idempotency_key="nightly") for _ in "12")

    assert first.id == second.id
    assert client.wait_for_batch(client.retry_batch(first.id).id).state == "done"
    client.delete_batch(first.id)
    with pytest.raises(NotFoundError):
        client.get_batch(first.id)


def test_a_wait_that_runs_out_names_the_batch(client, stalled_row):
    with pytest.raises(UnfinishedError, match="still at work") as caught:
        client.run_batch([stalled_row], wait_seconds=0)

    assert client.list_batches(limit=1).batches[0].id in caught.value.__notes__[0]


def test_a_cancelled_run_does_not_return_a_short_list(client, stalled_row):
    with pytest.raises(UnfinishedError, match="cancelled, and 0 of 1 rows"):
        client.run_batch([stalled_row], progress=lambda batch: client.cancel_batch(batch.id))
