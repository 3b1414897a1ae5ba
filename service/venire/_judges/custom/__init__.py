"""Judges of one's own: a Python function, or a webhook. Both take and give the same JSON."""
