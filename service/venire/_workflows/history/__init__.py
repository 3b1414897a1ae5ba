"""Keeps evaluations in a database, with their labels, and reads trends from them.

Only `sql` imports SQLAlchemy, and only `open_history` loads that, so a process that keeps no
history never pays for it.
"""
