"""What a report shows of one row."""

from contextlib import suppress
from typing import Any

import msgspec

from venire._datafiles.write.findings import JudgedRow
from venire._datafiles.write.text import as_text, shortened
from venire._panel.item.passages import Notes, Passage, json_turn, passage_of
from venire._panel.tasks import read_label
from venire._schema.api.batch import BatchRow
from venire._schema.api.request import DEFAULT_SCALE
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import marked_verdict, verdict_of

# Of the scale, between a score and its label. From 1 to 5, that is half a point.
NEAR_ENOUGH = 1 / 8
_LONGEST_EARLIER_TURN_CHARACTERS = 300


def texts_of(row: JudgedRow) -> dict[str, str]:
    """What the judges were shown, and who wrote it, under the names of the file's columns."""
    candidates = row.request.get("candidates", [])
    sides = [""] if len(candidates) == 1 else [f"_{letter}" for letter in "abcdefgh"]
    values = {"input": row.request.get("input")}
    for side, candidate in zip(sides, candidates, strict=False):
        values |= {f"{part}{side}": candidate.get(part) for part in ("output", "author")}
    for name in ("reference", "context", "criteria", "persona", "rubric"):
        values[name] = row.request.get(name)
    return {name: _readable(value) for name, value in values.items() if value is not None}


def question_of(row: JudgedRow) -> str:
    """What the user said last. Without an input, the first output."""
    if (value := row.request.get("input")) is None:
        return next(iter(texts_of(row).values()), "")
    asked = [turn.text for turn in _turns(value) if turn.role == "user"]
    return asked[-1] if asked else _readable(value)


def is_against_label(row: JudgedRow) -> bool:
    evaluation, label = row.result.evaluation, row.request.get("label")
    if evaluation is None or label is None or (verdict := verdict_of(evaluation)) is None:
        return False
    # Where a calibration supplied the task, the label is still as the file had it.
    with suppress(ProblemError, msgspec.ValidationError):
        label = read_label(
            label, msgspec.convert(row.request | {"task": evaluation.task}, BatchRow)
        )
    label = marked_verdict(label, row.request.get("pass_mark"))
    if isinstance(verdict, str) or not isinstance(label, int | float):
        return bool(verdict != label)
    low, high = row.request.get("scale") or DEFAULT_SCALE
    return bool(abs(verdict - label) > NEAR_ENOUGH * (high - low))


def _readable(value: Any) -> str:
    """A chat has a line for each turn. Those before the last question give way to it."""
    turns = _turns(value)
    if not any(turn.role for turn in turns):
        return as_text(value)
    last = max((at for at, turn in enumerate(turns) if turn.role == "user"), default=0)
    texts = [shortened(turn.text, _LONGEST_EARLIER_TURN_CHARACTERS) for turn in turns[:last]]
    texts += [turn.text for turn in turns[last:]]
    return "\n".join(f"{turn.role}: {text}" for turn, text in zip(turns, texts, strict=True))


def _turns(value: Any) -> Passage:
    try:
        return passage_of(value, field="", notes=Notes())
    except ProblemError:  # the row failed for it, and its result says so
        return (json_turn(value),)
