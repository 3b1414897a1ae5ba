"""Alembic runs this, inside the transaction and the lock of `Database.write`."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table="venire_migrations"
)
context.run_migrations()
