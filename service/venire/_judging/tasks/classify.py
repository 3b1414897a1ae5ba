"""`classify`: one candidate gets one of the caller's labels."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, ClassVar, Self

from msgspec import Struct, structs

from venire._contract.ballots import Order, Verdict
from venire._contract.request import EvaluationRequest
from venire._errors import ProblemError
from venire._judging.reply_text import UnreadableError, plain
from venire._judging.tally import DIGITS, Opinion, Tally, decided_share, doubt_of, mean
from venire._judging.tasks.task import CANNOT_JUDGE, Wording, read_label

MAX_BRIEF_LABELS = len(ascii_uppercase)
NONE_FITS = "None"


class Classify(Struct, frozen=True, kw_only=True):
    """Judges answer with a key, so no label stands in their instructions or in a schema."""

    candidates: ClassVar[int] = 1
    orders: ClassVar[tuple[Order | None, ...]] = (None,)
    verdict_key: ClassVar[str] = "verdict"

    labels: tuple[str, ...]  # in the order shown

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

    def named(self, value: object) -> str | None:
        """Return the label that a caller or a judge spelled out, whatever its letter case."""
        return next((each for each in self.labels if plain(each) == plain(str(value))), None)

    def read_verdict(self, value: Any) -> Verdict | None:
        if isinstance(value, str) and (label := self.named(value)):
            return label
        return read_label(value, dict(zip(self.keys, self.labels, strict=True)))

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict | None, float]:
        best = max(odds)
        return (*self.labels, None)[odds.index(best)], best

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        return (ascii_uppercase if brief else self.keys)[self.labels.index(str(verdict))]

    def in_callers_order(self, verdict: Verdict, order: Order | None) -> Verdict:
        return verdict

    def tally(self, opinions: Sequence[Opinion]) -> Tally:
        """As for `check`, with a vote's doubt spread evenly over the other labels."""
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
        doubt = doubt_of(vote) / (len(self.labels) - 1)
        return vote.confidence if vote.verdict == label else doubt


def classifying_for(request: EvaluationRequest) -> Classify:
    """Sorted, so that the caller's order changes neither the prompts nor the seating."""
    if request.labels is None:
        raise ProblemError("invalid_request", "`classify` needs `labels`.", field="labels")
    seen = {""}
    for index, label in enumerate(request.labels):
        if plain(label) in seen or _means_cannot_judge(label):
            detail = "A label must not be blank, `cannot_judge`, or another one in other case."
            raise ProblemError("invalid_request", detail, field=f"labels[{index}]")
        seen.add(plain(label))
    return Classify(labels=tuple(sorted(request.labels)))


def _means_cannot_judge(label: str) -> bool:
    try:
        return read_label(label, {}) is None
    except UnreadableError:
        return False
