"""Alembic's scripts. A revision that has been released never changes."""
