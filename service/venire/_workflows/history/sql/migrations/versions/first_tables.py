"""Evaluations, their tags, summaries and samples."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, String, text

revision = "1"
down_revision = None

_TEXT = String().with_variant(String(collation="C"), "postgresql")


def upgrade() -> None:
    _create_evaluations()
    op.create_table(
        "venire_tags",
        Column("tag", BigInteger, primary_key=True, autoincrement=False),
        Column("id", _TEXT, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "venire_summaries",
        Column("tenant", _TEXT, primary_key=True),
        Column("monitor", _TEXT, primary_key=True),
        Column("hour", Integer, primary_key=True, autoincrement=False),
        Column("name", _TEXT, primary_key=True),
        Column("part", LargeBinary, nullable=False),
    )
    op.create_index("venire_summaries_by_hour", "venire_summaries", ["hour"])
    op.create_table(
        "venire_samples",
        Column("id", _TEXT, primary_key=True),
        Column("tenant", _TEXT, nullable=False),
        Column("monitor", _TEXT, nullable=False),
        Column("first_hour", Integer, nullable=False),
        Column("last_hour", Integer, nullable=False),
        Column("population", BigInteger, nullable=False),
        Column("labelled", Integer, nullable=False),
    )
    op.create_index("venire_samples_by_monitor", "venire_samples", ["tenant", "monitor"])
    op.create_table(
        "venire_erased",
        Column("id", _TEXT, primary_key=True),
        Column("hour", Integer, nullable=False),
    )
    op.create_index("venire_erased_by_hour", "venire_erased", ["hour"])


def _create_evaluations() -> None:
    table = "venire_evaluations"
    op.create_table(
        table,
        Column("id", _TEXT, primary_key=True),
        Column("tenant", _TEXT, nullable=False),
        Column("monitor", _TEXT, nullable=False),
        Column("batch", _TEXT),
        Column("status", _TEXT, nullable=False),
        Column("size", Integer, nullable=False),
        Column("sample", _TEXT),
        Column("position", Integer),
        Column("facts", LargeBinary, nullable=False),
        Column("label", LargeBinary),
        Column("place", LargeBinary),
        Column("request", LargeBinary, nullable=False),
        Column("outcome", LargeBinary, nullable=False),
    )
    op.create_index(f"{table}_by_tenant", table, ["tenant", "id"])
    op.create_index(f"{table}_by_monitor", table, ["tenant", "monitor", "id"])
    for name, columns in (("batch", ["tenant", "batch", "id"]), ("sample", ["sample"])):
        is_set = text(f"{name} IS NOT NULL")
        op.create_index(
            f"{table}_by_{name}", table, columns, sqlite_where=is_set, postgresql_where=is_set
        )
