"""Requests that are heard in parts, each of them a plain case: a ranking, and a checklist."""
