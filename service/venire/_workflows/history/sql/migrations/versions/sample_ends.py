"""A sample knows its size, and the moment at which it was drawn."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for name, kind in (("size", Integer), ("drawn_at", BigInteger)):
        op.add_column("venire_samples", Column(name, kind, nullable=False, server_default="0"))
    op.execute(
        "UPDATE venire_samples SET drawn_at = (last_hour + 1) * 3600000000, "
        "size = (SELECT count(*) FROM venire_evaluations WHERE sample = venire_samples.id)"
    )
