"""History over days, which a running service cannot show. Most tests run on both databases."""

import asyncio
import secrets
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from prometheus_client import CollectorRegistry
from sqlalchemy import func, select, text

from tests.support.evaluations import FAILURE, evaluation_of, request_of
from tests.support.service import run_venire
from venire._engine.evaluation_ids import first_id_at, moment_of
from venire._schema.api.history import (
    BatchPlace,
    EvaluationLabel,
    HistoryQuery,
    SampleRequest,
    Selection,
)
from venire._schema.api.trends import TrendQuery
from venire._schema.config.monitoring import HistoryConfig
from venire._schema.errors import ConfigError, ProblemError
from venire._workflows.history.location import database_url
from venire._workflows.history.opening import open_history
from venire._workflows.history.queueing import QueuedEvaluations
from venire._workflows.history.sql.database import Database
from venire._workflows.history.sql.tables import METADATA
from venire._workflows.history.telemetry import VerdictCounter
from venire._workflows.jobs import Row

TENANT = SimpleNamespace(key="tenant")
HOUR = 3600
MIDNIGHT = time.time() // 86_400 * 86_400 - 10 * 86_400


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    is_own = request.param == "sqlite"
    given = None if is_own else request.getfixturevalue("postgres").new_database()
    return database_url(given, data_dir=tmp_path)


def opened(url, **config):
    return open_history(url, HistoryConfig(**config), CollectorRegistry())


@pytest.fixture
async def history(url):
    async with opened(url) as history:
        yield history


def keep(history, seconds, verdict="pass", *, place=None, id=None, **fields):
    """Keep an evaluation as if it were made so long after a midnight ten days ago."""
    id = id or first_id_at(int((MIDNIGHT + seconds) * 1e6))[:16] + secrets.token_hex(6)[:11]
    outcome = evaluation_of(verdict, 0.9 if verdict == "pass" else 0.1, id=id)
    history.keep(id, TENANT, request_of(**{"monitor": "live"} | fields), outcome, place)
    return id


def at(seconds):
    return moment_of(first_id_at(int((MIDNIGHT + seconds) * 1e6))).isoformat()


async def trend(history, **query):
    return (await history.trend(TENANT, TrendQuery(**query))).rows


async def totals(history, **query):
    return [row.counts.total for row in await trend(history, **query)]


async def on_database(url, work):
    database = Database(url)
    try:
        return await database.write(work)
    finally:
        database.close()


def rows_in_each_table(connection):
    count = select(func.count())
    return {name: connection.scalar(count.select_from(t)) for name, t in METADATA.tables.items()}


async def test_the_migrations_make_exactly_the_tables_that_the_code_uses(url):
    def differences(connection):
        options = {"version_table": "venire_migrations"}
        return compare_metadata(MigrationContext.configure(connection, opts=options), METADATA)

    assert await on_database(url, differences) == []


async def test_what_version_1_stored_is_found_counted_and_erased(tmp_path):
    """Migrations see the tables. This sees what is packed in them, and how tags are hashed."""
    with closing(sqlite3.connect(file := tmp_path / "history.sqlite3")) as connection:
        connection.executescript(Path(__file__).with_name("version_1.sql").read_text())

    async with opened(file, retention_days=36_500) as history:
        failed, row, labelled = (await history.page(TENANT, HistoryQuery())).items
        filtered = await history.page(TENANT, HistoryQuery(verdict="fail", metadata={"v": "2"}))
        [whole] = await trend(history)
        assert (failed.error.code, row.batch.line, filtered.items) == ("no_quorum", 1, [row])
        assert (labelled.evaluation.verdict, labelled.label.sampling) == ("pass", "random")
        assert (whole.rate.raw, whole.rate.labels.random, whole.usage.calls) == (0.5, 1, 6)
        assert await totals(history, by=["metadata.v"]) == [1, 1, 1]

        await history.delete(TENANT, labelled.id)
        assert [each.verdicts for each in await trend(history)] == [{"fail": 1}]


async def test_a_database_of_a_later_release_is_left_alone(url):
    later = text("UPDATE venire_migrations SET version_num = 'later'")
    await on_database(url, lambda connection: connection.execute(later))

    with pytest.raises(ProblemError) as raised:
        await on_database(url, rows_in_each_table)
    assert "later version" in raised.value.cause


@pytest.mark.parametrize(
    "given", ["mysql://u:hunter2@h/d", "hunter2", "sqlite://", "postgres://u:a@hunter2@127.0.0.1/d"]
)
def test_a_wrong_url_is_refused_without_being_shown(given):
    with pytest.raises(ConfigError, match="DATABASE_URL") as raised:
        Database(database_url(given, data_dir=None))
    assert "hunter2" not in str(raised.value)


async def test_a_trend_goes_by_hour_or_day_and_is_exact_within_an_hour(history):
    for seconds in (0, 600, HOUR - 0.001, HOUR, 24 * HOUR - 1, 24 * HOUR):
        keep(history, seconds)
    keep(history, 0, monitor=None)

    assert await totals(history, monitor="live", by=["hour"]) == [3, 1, 1, 1]
    assert await totals(history, by=["day"]) == [6, 1]
    assert await totals(history, by=["monitor"]) == [6, 1]
    assert await totals(history, by=["hour"], since=at(600), until=at(24 * HOUR - 1)) == [2, 1]
    assert await totals(history, since=at(HOUR), until=at(24 * HOUR)) == [2]
    assert (await trend(history, by=["hour"]))[1].key == {"hour": f"{at(0)[:10]}T01:00:00Z"}


async def test_a_key_with_too_many_values_for_a_summary_is_still_counted(history):
    for n in range(600):
        keep(history, n, metadata={"user": n % 300, "v": n % 2})
    keep(history, HOUR, metadata={"user": 0})

    assert await totals(history, by=["metadata.user"]) == [3] + [2] * 299
    assert await totals(history, by=["metadata.v"], metadata={"user": "0"}) == [2, 1]
    for n in range(250):
        keep(history, 2 * HOUR + n, metadata={"user": n})
        keep(history, 3 * HOUR + n, metadata={"user": n})
    assert await totals(history, by=["hour"], metadata={"user": "0"}) == [2, 1, 1, 1]
    pages = [page async for page in await history.selected(TENANT, Selection())]
    ids = [stored.id for page in pages for stored in page]
    assert (len(pages), len(set(ids)), sorted(ids)) == (3, 1101, ids)


async def test_a_page_of_large_evaluations_ends_early_and_misses_none(history):
    ids = [keep(history, n, input="x" * 3 * 2**20) for n in range(3)]

    first = await history.page(TENANT, HistoryQuery())
    rest = await history.page(TENANT, HistoryQuery(after=first.next))

    assert [[each.id for each in page.items] for page in (first, rest)] == [ids[:0:-1], ids[:1]]
    assert [id async for id, stored in history.each_of(TENANT, ids) if stored] == ids


async def test_a_row_that_another_replica_has_yet_to_write_is_waited_for(history, url, monkeypatch):
    monkeypatch.setattr("venire._workflows.history.history._ARRIVAL_SECONDS", 60)
    async with opened(url) as other:
        id = keep(other, 0)
        [(_, stored)] = [each async for each in history.each_of(TENANT, [id], kept_by=time.time())]

    assert stored.id == id


async def test_a_result_that_has_yet_to_be_written_does_not_hide_the_label(history):
    id = keep(history, 0)
    label = EvaluationLabel(label="fail", sampling="targeted", labelled_at=moment_of(id))
    await history.flush()
    await history.put_label(TENANT, id, label)

    keep(history, 0, id=id)

    assert (await history.get(TENANT, id)).label == label


async def test_a_result_that_comes_before_its_202_is_noted_is_not_lost(history):
    id = keep(history, 0)
    history.keep(id, TENANT, request_of(), None, is_new=True)
    await history.flush()

    assert (await history.get(TENANT, id)).evaluation.verdict == "pass"


async def test_a_queued_request_that_is_given_up_stays_until_its_error_is_stored(tmp_path):
    (blocker := tmp_path / "history").touch()  # where the database's folder is to be
    id, tenants = first_id_at(int(MIDNIGHT * 1e6)), SimpleNamespace(named=lambda _: TENANT)
    row = Row(index=0, input=msgspec.json.encode(request_of()), summary=id.encode())

    async with opened(database_url(None, data_dir=tmp_path)) as history:
        verdicts = VerdictCounter(CollectorRegistry(), max_monitors=0)
        queued = QueuedEvaluations(None, tenants, history, verdicts, store=None)
        give_up = partial(queued.fail, SimpleNamespace(tenant="tenant"), row, FAILURE)
        assert (await give_up()).retryable.attempts is None
        blocker.unlink()
        assert (await give_up()).retryable is None
        assert await history.is_settled(id)
        assert (await history.get(TENANT, id)).error.evaluation_id == id


async def label_sample(history, truth, *, most=None, **asked):
    drawn = await history.draw(TENANT, SampleRequest(monitor="live", **asked))
    await history.keep_sample(TENANT, "live", drawn)
    for id in drawn.ids[:most]:
        label = EvaluationLabel(label=truth, sampling="targeted", labelled_at=moment_of(id))
        await history.put_label(TENANT, id, label)


async def test_a_sample_of_one_day_does_not_speak_for_another(history):
    """The panel passes everything. It is right on the first day, and wrong on the later ones."""
    for day, requests in enumerate((45, 5, 50)):
        for n in range(requests):
            keep(history, day * 24 * HOUR + n)
    await label_sample(history, "pass", size=27, until=at(24 * HOUR))

    [first], [two], [three] = [await trend(history, until=at(n * 24 * HOUR)) for n in (1, 2, 3)]
    assert (first.rate.corrected, first.rate.interval[1]) == (1, 1)
    assert two.rate.interval[0] == pytest.approx(first.rate.interval[0] - 0.1)
    assert (three.rate.corrected, three.rate.labels.random) == (None, 0)
    for row, is_uneven in ((first, False), (two, True), (three, True)):
        assert ("labels_uneven" in [note.code for note in row.rate.notes]) == is_uneven

    await label_sample(history, "fail", size=33, since=at(24 * HOUR))
    [whole] = await trend(history)
    assert whole.rate.corrected == pytest.approx(0.45)


async def test_a_sample_does_not_speak_for_what_an_earlier_one_drew_and_left_unlabelled(history):
    for day, labelled in enumerate((0, 20)):
        for n in range(20):
            keep(history, day * 24 * HOUR + n)
        await label_sample(history, "pass", most=labelled, until=at((day + 1) * 24 * HOUR))

    [whole], [second_day] = await trend(history), await trend(history, since=at(24 * HOUR))

    assert (whole.rate.corrected, second_day.rate.corrected) == (None, 1)


async def test_what_is_past_its_retention_is_erased_with_all_that_was_derived_from_it(url):
    async with opened(url) as history:
        for n in range(520):
            keep(history, n, metadata={"v": n % 2})
        await label_sample(history, "pass", size=1, until=at(HOUR))
        keep(history, 9 * 24 * HOUR)

    async with opened(url, retention_days=5) as history, asyncio.timeout(60):
        while await totals(history) != [1]:  # noqa: ASYNC110 - only the database knows
            await asyncio.sleep(0.05)

    assert await on_database(url, rows_in_each_table) == {
        "venire_evaluations": 1,
        "venire_tags": 1,
        "venire_summaries": 2,
        "venire_samples": 0,
        "venire_erased": 0,
    }


async def test_sqlites_files_keep_no_copy_of_what_is_deleted_or_has_expired(tmp_path):
    def texts_on_disk():
        files = b"".join(each.read_bytes() for each in tmp_path.iterdir())
        return {word for word in ("DELETED", "BATCHED", "EXPIRED") if word.encode() in files}

    async with opened(file := tmp_path / "history.sqlite3") as history:
        id = keep(history, 0, output="DELETED " * 2000, metadata={"who": "DELETED"})
        keep(history, 1, output="BATCHED", place=BatchPlace(id="batch_1", line=1))
        keep(history, 2, output="EXPIRED")
        await history.delete(TENANT, id)
        assert texts_on_disk() == {"BATCHED", "EXPIRED"}
        await history.erase_batch(TENANT, "batch_1", is_known=True)
        assert texts_on_disk() == {"EXPIRED"}

        async with opened(file, retention_days=5), asyncio.timeout(30):
            while texts_on_disk():  # noqa: ASYNC110 - only the disk knows
                await asyncio.sleep(0.05)


async def test_a_command_that_lacks_the_services_config_expires_nothing(tmp_path):
    url = database_url(None, data_dir=tmp_path / "data")
    async with opened(url, retention_days=365) as history:
        keep(history, -100 * 24 * HOUR)

    run = run_venire(tmp_path, "train", "--history", "--out", tmp_path / "judge", config={})

    assert "Training needs" in run.stderr
    async with opened(url, retention_days=365) as history:
        assert await totals(history) == [1]


async def test_a_late_or_repeated_write_changes_nothing(history):
    place = BatchPlace(id="batch_1", line=1)
    kept, deleted = keep(history, 0), keep(history, 1)
    await history.delete(TENANT, deleted)
    await history.erase_batch(TENANT, place.id, is_known=True)

    for id in (kept, deleted):
        keep(history, 0, "fail", id=id)
    keep(history, 2, place=place)

    assert [(row.counts.total, row.verdicts) for row in await trend(history)] == [(1, {"pass": 1})]
    assert (await history.get(TENANT, kept)).evaluation.verdict == "pass"


async def test_a_batchs_rows_can_be_erased_after_the_batch_has_expired(history):
    keep(history, 0, place=BatchPlace(id="batch_1", line=1))
    await history.flush()

    assert not await history.erase_batch(SimpleNamespace(key="other"), "batch_1", is_known=False)
    assert await history.erase_batch(TENANT, "batch_1", is_known=False)
    assert await totals(history) == []
