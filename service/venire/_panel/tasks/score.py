"""`score`: each candidate gets a number on the caller's scale."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from math import fsum
from typing import Any, Self

import msgspec

from venire._panel.reply_text import UnreadableError, plain
from venire._panel.tally import DIGITS, Opinion, Tally, itemise, mean
from venire._panel.tasks.check import Check
from venire._panel.tasks.shapes import Numeric
from venire._panel.tasks.task import (
    CANNOT_JUDGE,
    FieldFault,
    Task,
    Wording,
    bad_label,
    label_text,
)
from venire._schema.api.ballots import Verdict
from venire._schema.api.request import DEFAULT_SCALE, EvaluationRequest
from venire._schema.errors import ProblemError

_NUMBER = r"[-+]?\d{1,12}(?:\.\d{1,20})?"
_WRITTEN_SCORE = re.compile(rf"({_NUMBER})(?: ?(?:/|out of) ?({_NUMBER}))?", re.ASCII)
_NO_SCORE = ("null", CANNOT_JUDGE, "cannot judge")
_MIN_SPAN = 0.001  # scores are given to six places
_MAX_STEPS = 10
_USUAL_TOLERANCE = 1 / 4  # of the scale


class Scoring(Task, frozen=True, kw_only=True):
    name = "score"
    fields = ("scale", "tolerance")
    verdict_key = "score"

    low: float = DEFAULT_SCALE[0]
    high: float = DEFAULT_SCALE[1]
    tolerance: float = (high - low) * _USUAL_TOLERANCE
    takes_median: bool = False  # of a judge's odds, in place of their mean

    @classmethod
    def of(cls, request: EvaluationRequest) -> Self:
        low, high = map(float, request.scale or DEFAULT_SCALE)
        if high - low < _MIN_SPAN:
            detail = f"`scale` is [worst, best], and best must exceed worst by {_MIN_SPAN} or more."
            raise ProblemError("invalid_request", detail, field="scale")
        usual = (high - low) * _USUAL_TOLERANCE
        return cls(
            low=low,
            high=high,
            tolerance=usual if request.tolerance is None else request.tolerance,
            # Any uncertainty pulls a mean under the mark. A calibration was fitted on means.
            takes_median=request.pass_mark is not None and request.calibration is None,
        )

    def validate(self, request: EvaluationRequest) -> Iterator[FieldFault]:
        for field in ("checklist", "pass_mark", "calibration") if is_group(request) else ():
            if getattr(request, field) is not None:
                yield "candidates", f"With a `{field}`, `score` takes exactly 1 of `candidates`."

    @property
    def shape(self) -> Numeric:
        return Numeric(self.low, self.high, self.tolerance)

    @property
    def wording(self) -> Wording:
        low, high, digits = f"{self.low:.15g}", f"{self.high:.15g}", self._digits
        return Wording(
            duty=(
                f"Score how well the response meets the criteria, from {low} (not at all) to "
                f"{high} (fully). Give null only if the material lacks what you need to tell. "
                "Your score counts as right if a careful expert's would be within "
                f"{self.tolerance:.6g} of it."
            ),
            form=(
                f'{{"justification": <text>, "score": <a number from {low} to {high}, or null>, '
                '"confidence": <number>}'
            ),
            verdict_schema={"anyOf": [{"type": "number"}, {"type": "null"}]},
            brief_question=(
                f"How well does the response meet the criteria, from {digits[0]} (not at all) "
                f"to {digits[-1]} (fully)? Answer with one digit."
            ),
            choices=tuple(map(str, digits)),
            steps=_steps(self.low, self.high),
        )

    @property
    def brief_scale(self) -> tuple[float, float]:
        return self._digits[0], self._digits[-1]

    @property
    def _digits(self) -> range:
        """The scale itself where each step is one digit, and so one token; else 1 to 5."""
        if self.low.is_integer() and self.high.is_integer() and 0 <= self.low < self.high - 1 < 9:
            return range(int(self.low), int(self.high) + 1)
        return range(1, 6)

    @classmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        word = label_text(value)
        if any(criterion.must_pass for criterion in request.checklist or ()):
            # No total says whether each `must_pass` was met, and a score of 1 is not "true".
            if word.isalpha() and (label := Check.side_named(word)):
                return label
            raise bad_label(request, "pass or fail where the checklist has a `must_pass`")
        low, high = request.scale or DEFAULT_SCALE
        with suppress(msgspec.DecodeError, UnicodeError):
            if low <= (number := msgspec.json.decode(word, type=float)) <= high:
                return number
        raise bad_label(request, f"a number from {low:g} to {high:g}")

    def read_verdict(self, value: Any) -> Verdict | None:
        if value is None or (isinstance(value, str) and plain(value) in _NO_SCORE):
            return None
        if isinstance(value, str) and (written := _WRITTEN_SCORE.fullmatch(plain(value))):
            if written[2] and float(written[2]) != self.high:
                raise UnreadableError("the score is on another scale")
            value = float(written[1])
        if type(value) not in (int, float) or not self.low <= value <= self.high:
            raise UnreadableError("the score is not a number on the scale")
        return float(value)

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict, float]:
        step = (self.high - self.low) / (len(odds) - 1)
        scores = [self.low + index * step for index in range(len(odds))]
        score = round((_median if self.takes_median else mean)(scores, odds), DIGITS)
        near = fsum(p for s, p in zip(scores, odds, strict=True) if self.shape.agree(s, score))
        return score, min(near, 1.0)

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        if not brief:
            return f"{verdict:.15g}"
        return str(self._digits[round(self.shape.share(verdict) * (len(self._digits) - 1))])

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        """Average the scores. Confidence is that of the judges who stand near the result."""
        voters = [opinion for opinion in opinions if opinion.votes]
        if not voters:
            return Tally(leaning=None, confidence=0.0, score=None, divided=False)
        sure = [opinion for opinion in voters if opinion.held_votes]
        counted = sure or voters
        score = itemise(
            mean(map(_given, voters)),
            [
                ("uncertainty", mean(map(_given, counted))),
                ("self_preference", mean(map(self._unbiased, counted), _weights(counted))),
            ],
        )
        near = [o for o in sure if self.shape.agree(self._unbiased(o), score.adjusted)]
        support = fsum(opinion.weight * opinion.votes[0].confidence for opinion in near)
        return Tally(
            leaning=score.adjusted if sure else None,
            confidence=round(support / fsum(_weights(opinions)), DIGITS),
            score=score,
            divided=len(near) < len(sure),
        )

    def _unbiased(self, opinion: Opinion) -> float:
        return min(
            max(self.low, _given(opinion) - opinion.bias * (self.high - self.low)), self.high
        )


def is_group(request: EvaluationRequest) -> bool:
    return request.task == "score" and len(request.candidates) > 1


def refuse_group(row: EvaluationRequest) -> None:
    """Reports, fits and audits count one verdict and one label for each row."""
    if is_group(row):
        detail = "In a row, `score` takes exactly 1 of `candidates`. Give each its own row."
        raise ProblemError("invalid_request", detail, field="candidates")


def _median(scores: Sequence[float], odds: Sequence[float]) -> float:
    """It reaches a mark exactly where more than half of the odds do."""
    half = fsum(odds) / 2
    return next(s for s, share in zip(scores, accumulate(odds), strict=True) if share >= half)


@lru_cache(maxsize=64)
def _steps(low: float, high: float) -> tuple[str, ...]:
    """Whole numbers where the scale has few of them, and else its tenths."""
    is_whole = low.is_integer() and high.is_integer() and 1 < high - low <= _MAX_STEPS
    count = int(high - low) if is_whole else _MAX_STEPS
    inner = (round(low + (high - low) * step / count, DIGITS) for step in range(1, count))
    return tuple(f"{value:.15g}" for value in (low, *inner, high))


def _given(opinion: Opinion) -> float:
    return float(opinion.votes[0].verdict)


def _weights(opinions: Sequence[Opinion]) -> list[float]:
    return [opinion.weight for opinion in opinions]
