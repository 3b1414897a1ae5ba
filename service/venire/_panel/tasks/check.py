"""`check`: one candidate passes or fails."""

from collections.abc import Sequence
from typing import Any, ClassVar

from venire._panel.pooling import pool
from venire._panel.tally import Opinion, Tally
from venire._panel.tasks.shapes import TwoSided
from venire._panel.tasks.task import (
    CANNOT_JUDGE,
    Task,
    Wording,
    bad_label,
    label_text,
    read_word,
)
from venire._schema.api.ballots import Verdict
from venire._schema.api.request import EvaluationRequest

_TRUE, _FALSE = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")
# No digits: a judge's 1 may be a score.
_VERDICTS = {
    **dict.fromkeys(("pass", "passed", "passes", "true", "yes"), "pass"),
    **dict.fromkeys(("fail", "failed", "fails", "false", "no"), "fail"),
}


class Check(Task, frozen=True):
    name = "check"
    shape: ClassVar[TwoSided] = TwoSided(("pass", "fail"))
    wording = Wording(
        duty=(
            'Decide whether the response meets the criteria: "pass" if it does, "fail" if it does '
            'not, and "cannot_judge" only if the material lacks what you need to tell.'
        ),
        form=(
            '{"justification": <text>, "verdict": <"pass", "fail" or "cannot_judge">, '
            '"confidence": <number>}'
        ),
        verdict_schema={"type": "string", "enum": ["pass", "fail", CANNOT_JUDGE]},
        brief_question="Does the response meet the criteria? Answer Yes or No.",
        choices=("Yes", "No"),
    )

    @classmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        if label := cls.side_named(label_text(value)):
            return label
        raise bad_label(request, f"{' or '.join(cls.shape.sides)} (or true or false)")

    @classmethod
    def side_named(cls, word: str) -> str | None:
        yes, no = cls.shape.sides
        return yes if word in (yes, *_TRUE) else no if word in (no, *_FALSE) else None

    def read_verdict(self, value: Any) -> Verdict | None:
        return read_word(str(value) if isinstance(value, bool) else value, _VERDICTS)

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict, float]:
        yes, no = odds
        return (self.shape.sides[0], yes) if yes > no else (self.shape.sides[1], no)

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        return self.wording.choices[verdict == self.shape.worst] if brief else str(verdict)

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        return pool(opinions, sides=self.shape.sides)
