"""`compare`: which of two candidates is better, asked in both orders."""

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
from venire._schema.api.ballots import Order, Verdict
from venire._schema.api.request import EvaluationRequest

_LABELS = {"a": "a", "b": "b", "tie": "tie", "response_a": "a", "response_b": "b"}
_MIRRORED: dict[Verdict, Verdict] = {"a": "b", "b": "a", "tie": "tie"}


class Compare(Task, frozen=True):
    name = "compare"
    shape: ClassVar[TwoSided] = TwoSided(("a", "b"), mirrors=True)
    candidates = 2
    orders = ("ab", "ba")
    wording = Wording(
        duty=(
            'Decide which of two responses meets the criteria better: "A" for the first, "B" for '
            'the second, "tie" if neither is better, and "cannot_judge" only if the material '
            "lacks what you need to tell. Their order is random and means nothing. Your "
            "justification will be read without the letters, so name a response by what it says."
        ),
        form=(
            '{"justification": <text>, "verdict": <"A", "B", "tie" or "cannot_judge">, '
            '"confidence": <number>}'
        ),
        verdict_schema={"type": "string", "enum": ["A", "B", "tie", CANNOT_JUDGE]},
        brief_question="Which response meets the criteria better? Answer A or B.",
        choices=("A", "B"),
    )

    @classmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        if (word := label_text(value)) not in cls.shape.verdicts:
            raise bad_label(request, "a, b or tie")
        return word

    def read_verdict(self, value: Any) -> Verdict | None:
        return read_word(value, _LABELS)

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict, float]:
        first, second = odds
        return ("a", first) if first > second else ("b", second)

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        return "tie" if verdict == "tie" else str(verdict).upper()

    def in_callers_order(self, verdict: Verdict, order: Order | None) -> Verdict:
        return _MIRRORED[verdict] if order == "ba" else verdict

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        return pool(opinions, sides=self.shape.sides)
