"""Requests that are judged in parts, each of them a plain case: a ranking, and a checklist."""
