"""Batches, through the Python client and the real service."""

import asyncio
import json
import threading

import pytest

from tests.clients.panel import DOUBTFUL, REFUSED, RIGHT, WRONG, judge, row
from tests.support.redis_servers import wait_until
from venire_client import AsyncClient, DataFile, NotFoundError, PanelError, UnfinishedError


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
    outputs, seen = [RIGHT, DOUBTFUL, REFUSED, f"{RIGHT} \ud83d"], []

    run = client.run_batch(
        (row(output, custom_id=number) for number, output in enumerate(outputs)),
        progress=seen.append,
    )

    decided, _, refused, _ = run.results
    assert [each.status for each in run.results] == ["decided", "abstained", "failed", "decided"]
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


def test_a_cancelled_run_waits_for_its_whole_cost_and_returns_no_short_list(client, service):
    begun, released, seen = threading.Event(), threading.Event(), []

    async def stall(call):
        if "to be cancelled" in call.user:  # an earlier test's row may still be judged
            begun.set()
        await asyncio.to_thread(released.wait, 60)
        return judge(call)

    def cancel(batch):
        seen.append(batch)
        if batch.state == "cancelled":
            released.set()
        else:
            wait_until(begun.is_set)
            client.cancel_batch(batch.id)

    service.vendor.script = stall
    # More rows than the judges have slots, so that some never begin.
    rows = [row(f"{RIGHT} {n}, to be cancelled", cache="off") for n in range(300)]
    with pytest.raises(UnfinishedError, match=r"cancelled, and \d+ of 300 rows"):
        client.run_batch(rows, progress=cancel)

    assert seen[-1].finished_at
    assert seen[-1].usage.calls == client.get_batch(seen[-1].id).usage.calls > 0


def test_a_file_is_uploaded_as_it_is_and_its_results_come_back_in(client, tmp_path):
    (tmp_path / "run.csv").write_text(f"Frage;Antwort\nWhy?;{RIGHT}\nHow?;{WRONG}\n")
    file = DataFile(tmp_path / "run.csv", column=["input=Frage", "output=Antwort"])

    assert client.estimate_batch(file).reading.first_row == {"input": "Why?", "output": RIGHT}
    run = client.run_batch(file, idempotency_key="run.csv")

    assert [each.evaluation.verdict for each in run.results] == ["pass", "fail"]
    assert client.create_batch(file, idempotency_key="run.csv").id == run.batch.id
    (tmp_path / "run.xlsx").write_bytes(client.export_batch(run.batch.id, format="xlsx"))
    assert client.estimate_batch(DataFile(tmp_path / "run.xlsx")).usage.calls == 0
