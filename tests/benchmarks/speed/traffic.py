"""Fills a database with a month of traffic, evenly over its hours.

The service's own code writes the first day, and the database copies that to the others. The tables
end up as if each day had brought the same requests, in a small part of the time.
"""

import random
from types import SimpleNamespace

from sqlalchemy import BigInteger, Column, MetaData, Table, create_engine, func, insert, select

from tests.benchmarks.speed.item import CRITERIA, QUESTION, pair
from tests.support.evaluations import evaluation_of, request_of
from venire._engine.evaluation_ids import first_id_at, microseconds_at
from venire._workflows.history.period import HOUR_MICROSECONDS
from venire._workflows.history.records import record_of
from venire._workflows.history.sql import reading, writing
from venire._workflows.history.sql.database import Database
from venire._workflows.history.sql.tables import evaluations, summaries, tags

TENANT = SimpleNamespace(key="tenant")
DAYS = 30
USERS = 1000

_DAY = 24 * HOUR_MICROSECONDS
_LOT = 500
_ID = evaluations.c.id.type
_MOMENTS = Table(
    "moments", MetaData(), Column("id", _ID, primary_key=True), Column("at", BigInteger)
)
_FIRST_TAGS = Table("first_tags", MetaData(), Column("tag", BigInteger), Column("id", _ID))


async def fill(url, size, start):
    """Return the ids, in order. `start` is a whole hour, and `size` is rounded up to whole days."""
    database = Database(url)
    await database.read(reading.is_settled, "")  # which makes the tables
    database.close()
    first, daily = microseconds_at(start), -(-size // DAYS)
    moments = [first + n * _DAY // daily for n in range(daily)]
    users = random.sample(range(daily), daily)
    engine = create_engine(url)
    with engine.connect() as connection:
        for at in range(0, daily, _LOT):
            lot = zip(moments[at : at + _LOT], users[at : at + _LOT], strict=True)
            writing.add(connection, [_record(moment, user % USERS) for moment, user in lot])
        _MOMENTS.create(connection)
        _FIRST_TAGS.create(connection)
        connection.execute(insert(_MOMENTS), [{"id": first_id_at(m), "at": m} for m in moments])
        connection.execute(insert(_FIRST_TAGS).from_select(["tag", "id"], select(tags)))
        for day in range(1, DAYS):
            _copy_first_day(connection, first, day)
            connection.commit()
    engine.dispose()
    return [first_id_at(moment + day * _DAY) for day in range(DAYS) for moment in moments]


def _copy_first_day(connection, first, day):
    def copy(table, source, *conditions, **changed):
        rows = select(*(changed.get(each.name, each) for each in source.c)).where(*conditions)
        connection.execute(insert(table).from_select(list(table.c), rows))

    moment = _MOMENTS.c.at + day * _DAY
    is_sqlite = connection.dialect.name == "sqlite"
    digits = func.printf("%x", moment) if is_sqlite else func.to_hex(moment)
    id = func.replace(first_id_at(first), f"{first:x}", digits)
    for table, source in ((evaluations, evaluations), (tags, _FIRST_TAGS)):
        copy(
            table,
            source,
            source.c.id < first_id_at(first + _DAY),
            source.c.id == _MOMENTS.c.id,
            id=id,
        )
    hour = summaries.c.hour
    copy(summaries, summaries, hour < (first + _DAY) // HOUR_MICROSECONDS, hour=hour + 24 * day)


def _record(moment, user):
    [verdict] = random.choices(["pass", "fail", None], [80, 15, 5])
    metadata = {
        "version": f"v{random.randrange(3)}",
        "region": random.choice(["eu", "us", "asia"]),
        "beta": random.random() < 0.2,
        "user": user,
    }
    monitor = random.choice(["support", "search"])
    request = request_of(
        pair(user)[0], input=QUESTION, criteria=CRITERIA, monitor=monitor, metadata=metadata
    )
    id = first_id_at(moment)
    return record_of(id, TENANT, request, evaluation_of(verdict, random.random(), id=id))
