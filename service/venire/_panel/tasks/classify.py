"""`classify`: one candidate gets one of the caller's labels."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import Any, Self

from msgspec import structs

from venire._panel.reply_text import UnreadableError, plain
from venire._panel.tally import DIGITS, Opinion, Tally, decided_share, mean, remainder_of
from venire._panel.tasks.shapes import Categorical
from venire._panel.tasks.task import (
    CANNOT_JUDGE,
    FieldFault,
    Task,
    Wording,
    bad_label,
    label_text,
    read_word,
)
from venire._schema.api.ballots import Verdict
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError

MAX_BRIEF_LABELS = len(ascii_uppercase)
NONE_FITS = "None"


class Classify(Task, frozen=True, kw_only=True):
    """Judges answer with a key, so no label stands in their instructions or in a schema."""

    name = "classify"
    fields = ("labels",)

    labels: tuple[str, ...] = ()  # in the order shown

    @classmethod
    def of(cls, request: EvaluationRequest) -> Self:
        """Sorted, so that the caller's order changes neither the prompts nor the seating."""
        if request.labels is None:
            raise ProblemError("invalid_request", f"`{cls.name}` needs `labels`.", field="labels")
        seen = {""}
        for index, label in enumerate(request.labels):
            if plain(label) in seen or _means_cannot_judge(label):
                detail = (
                    "A label must not be blank or `cannot_judge`, or repeat another in any case."
                )
                raise ProblemError("invalid_request", detail, field=f"labels[{index}]")
            seen.add(plain(label))
        return cls(labels=tuple(sorted(request.labels)))

    @property
    def shape(self) -> Categorical:
        return Categorical(self.labels)

    def rotated(self, steps: int) -> Self:
        start = steps % len(self.labels)
        return structs.replace(self, labels=self.labels[start:] + self.labels[:start])

    @property
    def keys(self) -> list[str]:
        """No key may pass for a label, since a judge may answer with either."""
        stem = "option_"
        while any(plain(label).replace(" ", "_").startswith(stem) for label in self.labels):
            stem += "x"
        return [f"{stem}{number}" for number in range(1, len(self.labels) + 1)]

    @property
    def wording(self) -> Wording:
        keys = self.keys
        return Wording(
            duty=(
                "Classify the response. Each option section holds one label. Answer with the "
                f'name of the section whose label fits best, such as "{keys[0]}", and '
                '"cannot_judge" only if none fits or the material lacks what you need to tell. '
                "Their order is random and means nothing. Your justification will be read "
                "without the numbers, so name a label by what it says."
            ),
            form=(
                '{"justification": <text>, "verdict": <a section\'s name or "cannot_judge">, '
                '"confidence": <number>}'
            ),
            verdict_schema={"type": "string", "enum": [*keys, CANNOT_JUDGE]},
            brief_question="Which option describes the response? Answer with its letter, or None.",
            choices=(*ascii_uppercase[: len(keys)], NONE_FITS),
        )

    def validate(self, request: EvaluationRequest) -> Iterator[FieldFault]:
        yield from super().validate(request)
        if request.answer_first:
            yield "answer_first", f"`answer_first` is not supported for `{self.name}`."

    @classmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        if (label := cls.of(request).shape.named(label_text(value))) is None:
            raise bad_label(request, "one of `labels`")
        return label

    def read_verdict(self, value: Any) -> Verdict | None:
        if isinstance(value, str | bool) and (label := self.shape.named(value)):
            return label
        return read_word(value, dict(zip(self.keys, self.labels, strict=True)))

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict | None, float]:
        best = max(odds)
        return (*self.labels, None)[odds.index(best)], best

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        return (ascii_uppercase if brief else self.keys)[self.labels.index(str(verdict))]

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        """As for `check`, with a vote's remainder spread evenly over the other labels."""
        weights = [opinion.weight for opinion in opinions]
        held = {verdict for opinion in opinions for verdict in opinion.held_verdicts}
        masses = {
            label: round(mean((self._mass(o, label) for o in opinions), weights), DIGITS)
            for label in held
        }
        top = max(masses.values(), default=0.0)
        leaders = [label for label, mass in masses.items() if mass == top]
        leaning = leaders[0] if len(leaders) == 1 else None
        return Tally(leaning=leaning, confidence=top, score=None, divided=len(held) > 1)

    def _mass(self, opinion: Opinion, label: Verdict) -> float:
        if not opinion.held_votes:
            return sum(map(decided_share, opinion.votes)) / len(self.labels)
        [vote] = opinion.held_votes
        remainder = remainder_of(vote) / (len(self.labels) - 1)
        return vote.confidence if vote.verdict == label else remainder


def _means_cannot_judge(label: str) -> bool:
    try:
        return read_word(label, {}) is None
    except UnreadableError:
        return False
