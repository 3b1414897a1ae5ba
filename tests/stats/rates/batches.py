"""Report rows made to order."""

import msgspec
from msgspec.structs import replace

from venire._stats.rates.rows import ReportRow
from venire._stats.rates.style import measure_style

_SCORES = {"pass": 1.0, "fail": 0.0, "a": 1.0, "tie": 0.5, "b": 0.0}


def row(outcome, *, label=None, votes=None, metadata=None, **fields):
    """`outcome` is a verdict, which gives the task away, or a status other than `decided`."""
    if outcome in ("abstained", "failed", "pending"):
        known = {"task": "check", "status": outcome}
    else:
        task = "check" if outcome in ("pass", "fail") else "compare"
        known = {"status": "decided", "verdict": outcome, "score": _SCORES.get(outcome, outcome)}
        known |= {"task": task} if outcome in _SCORES else {"task": "score", "scale": (1.0, 5.0)}
    if (known | fields)["task"] == "compare":
        known["packed_style"] = measure_style("") * 2
    return ReportRow(
        line=0,
        label=label,
        packed_votes=msgspec.msgpack.encode(votes or {}),
        packed_metadata=msgspec.msgpack.encode(metadata or {}),
        **{"random_label": label is not None} | known | fields,
    )


def duel(author_a, author_b, outcome, *, outputs=("", ""), **fields):
    style = b"".join(map(measure_style, outputs))
    return row(
        outcome, task="compare", author_a=author_a, author_b=author_b, packed_style=style, **fields
    )


def batch(*parts):
    """Number the rows, given as (how many, row)."""
    rows = [each for count, each in parts for _ in range(count)]
    return [replace(each, line=line, custom_id=f"r{line}") for line, each in enumerate(rows, 1)]


def codes(noted):
    return {note.code for note in noted.notes}


def share_holding(truth, intervals):
    held = [low <= truth <= high for low, high in intervals]
    return sum(held) / len(held)


def width(interval):
    return interval[1] - interval[0]
