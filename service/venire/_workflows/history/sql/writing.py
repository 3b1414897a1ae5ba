"""Adds and erases evaluations. Each function needs `Database.write`, and is safe to repeat."""

import time
from collections.abc import Sequence

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select

from venire._engine.evaluation_ids import first_id_at
from venire._workflows.history.period import HOUR_MICROSECONDS
from venire._workflows.history.records import Record
from venire._workflows.history.sql.derived import COUNTED, Counted, counted, recount
from venire._workflows.history.sql.tables import erased, evaluations, samples, summaries

ERASED_AT_ONCE = 500
_ERASED_HOURS = 7 * 24  # far longer than a write waits in a buffer or in the queue


def add(connection: Connection, records: Sequence[Record]) -> None:
    ids = [record.id for record in records]
    batches = {record.batch for record in records if record.batch}
    deleted = set(connection.scalars(select(erased.c.id).where(erased.c.id.in_([*ids, *batches]))))
    found = connection.execute(
        select(*COUNTED, evaluations.c.label).where(evaluations.c.id.in_(ids))
    ).all()
    stored = {row.id: (counted(row), row.label) for row in found}
    gone, new, rows = [], [], []
    for record in records:
        if record.id in deleted or record.batch in deleted:
            continue
        before, label = stored.get(record.id, (None, None))
        facts = record.facts
        if before:
            if not _replaces(record, before):
                continue
            gone.append(before)
            facts = msgspec.structs.replace(facts, label_sums=before.facts.label_sums)
        new.append(Counted(record.id, record.tenant, record.monitor, facts))
        packed = {"facts": msgspec.msgpack.encode(facts), "label": label}
        rows.append(record._asdict() | packed | {"status": facts.status, "size": record.size})
    if gone:
        connection.execute(delete(evaluations).where(evaluations.c.id.in_([g.id for g in gone])))
    if rows:
        connection.execute(insert(evaluations), rows)
    recount(connection, gone=gone, new=new)


def erase_evaluation(connection: Connection, tenant: str, id: str) -> bool:
    if found := _erase(connection, evaluations.c.tenant == tenant, evaluations.c.id == id):
        bar(connection, id)
    return bool(found)


def erase_some_of_batch(connection: Connection, tenant: str, batch_id: str) -> int:
    return _erase(connection, evaluations.c.tenant == tenant, evaluations.c.batch == batch_id)


def bar(connection: Connection, id: str) -> None:
    """Refuse later writes of this evaluation or batch."""
    if not connection.scalar(select(exists().where(erased.c.id == id))):
        connection.execute(insert(erased).values(id=id, hour=_this_hour()))


def erase_some_before(connection: Connection, microseconds: int) -> int:
    found = _erase(connection, evaluations.c.id < first_id_at(microseconds))
    if found < ERASED_AT_ONCE:
        hour = microseconds // HOUR_MICROSECONDS
        connection.execute(delete(summaries).where(summaries.c.hour < hour))
        connection.execute(delete(samples).where(samples.c.last_hour < hour))
        connection.execute(delete(erased).where(erased.c.hour < _this_hour() - _ERASED_HOURS))
    return found


def _replaces(record: Record, stored: Counted) -> bool:
    """The first result stands, but for a failed row of a batch, which can be tried again."""
    was = stored.facts.status
    is_open = was == "pending" or (was == "failed" and record.batch is not None)
    return is_open and record.facts.status != "pending"


def _erase(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    query = select(*COUNTED).where(*conditions).order_by(evaluations.c.id).limit(ERASED_AT_ONCE)
    if gone := [counted(row) for row in connection.execute(query).all()]:
        connection.execute(delete(evaluations).where(evaluations.c.id.in_([g.id for g in gone])))
        recount(connection, gone=gone, new=[])
    return len(gone)


def _this_hour() -> int:
    return int(time.time() // 3600)
