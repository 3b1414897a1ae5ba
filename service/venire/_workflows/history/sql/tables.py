"""The tables as they are today. A change needs a migration too; a test compares the two."""

from sqlalchemy import (
    BigInteger,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    text,
)

METADATA = MetaData()
# Ranges of ids must compare by their bytes, whatever the database's locale.
_TEXT = String().with_variant(String(collation="C"), "postgresql")
_IN_BATCH, _DRAWN = text("batch IS NOT NULL"), text("sample IS NOT NULL")

evaluations = Table(
    "venire_evaluations",
    METADATA,
    Column("id", _TEXT, primary_key=True),
    Column("tenant", _TEXT, nullable=False),
    Column("monitor", _TEXT, nullable=False),
    Column("batch", _TEXT),
    Column("status", _TEXT, nullable=False),
    Column("size", Integer, nullable=False),
    Column("sample", _TEXT),  # the random sample that drew it
    Column("position", Integer),  # in that sample
    Column("facts", LargeBinary, nullable=False),
    Column("label", LargeBinary),
    Column("place", LargeBinary),
    # Last, since SQLite reads a row only as far as the columns that are asked for.
    Column("request", LargeBinary, nullable=False),
    Column("outcome", LargeBinary, nullable=False),
    Index("venire_evaluations_by_tenant", "tenant", "id"),
    Index("venire_evaluations_by_monitor", "tenant", "monitor", "id"),
    Index(
        "venire_evaluations_by_batch",
        "tenant",
        "batch",
        "id",
        sqlite_where=_IN_BATCH,
        postgresql_where=_IN_BATCH,
    ),
    Index("venire_evaluations_by_sample", "sample", sqlite_where=_DRAWN, postgresql_where=_DRAWN),
)
# One index for every other filter. A tag is a hash, so a caller's key is never part of a query.
tags = Table(
    "venire_tags",
    METADATA,
    Column("tag", BigInteger, primary_key=True, autoincrement=False),
    Column("id", _TEXT, primary_key=True),
    sqlite_with_rowid=False,
)
summaries = Table(
    "venire_summaries",
    METADATA,
    Column("tenant", _TEXT, primary_key=True),
    Column("monitor", _TEXT, primary_key=True),
    Column("hour", Integer, primary_key=True, autoincrement=False),
    Column("name", _TEXT, primary_key=True),
    Column("part", LargeBinary, nullable=False),
    Index("venire_summaries_by_hour", "hour"),
)
samples = Table(
    "venire_samples",
    METADATA,
    Column("id", _TEXT, primary_key=True),
    Column("tenant", _TEXT, nullable=False),
    Column("monitor", _TEXT, nullable=False),
    Column("first_hour", Integer, nullable=False),
    Column("last_hour", Integer, nullable=False),
    Column("population", BigInteger, nullable=False),
    Column("labelled", Integer, nullable=False),
    Column("size", Integer, nullable=False),
    Column("drawn_at", BigInteger, nullable=False),  # in microseconds
    Index("venire_samples_by_monitor", "tenant", "monitor"),
)
# Deleted evaluations and batches, whose writes may still be on their way from another replica.
erased = Table(
    "venire_erased",
    METADATA,
    Column("id", _TEXT, primary_key=True),
    Column("hour", Integer, nullable=False),
    Index("venire_erased_by_hour", "hour"),
)
