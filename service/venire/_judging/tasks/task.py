"""What every kind of task provides."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol

from msgspec import Struct

from venire._contract.ballots import Order, Verdict
from venire._judging.reply_text import UnreadableError, plain
from venire._judging.tally import Opinion, Tally

CANNOT_JUDGE = "cannot_judge"


class Wording(Struct, frozen=True, kw_only=True):
    duty: str
    form: str
    verdict_schema: dict[str, Any]
    brief_question: str  # for local judges, who answer with one of `choices`
    choices: tuple[str, ...]
    steps: tuple[str, ...] = ()  # for a score: evenly spaced values, from one end to the other


class Task(Protocol):
    candidates: ClassVar[int]
    orders: ClassVar[tuple[Order | None, ...]]
    verdict_key: ClassVar[str]

    @property
    def wording(self) -> Wording: ...

    def read_verdict(self, value: Any) -> Verdict | None:
        """Return None for "cannot judge", or raise `UnreadableError`."""

    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict | None, float]:
        """Turn the odds of `wording.choices` into a verdict and its confidence."""

    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        """Write a verdict as a judge would: in JSON, or as one of `wording.choices`."""

    def in_callers_order(self, verdict: Verdict, order: Order | None) -> Verdict: ...

    def tally(self, opinions: Sequence[Opinion]) -> Tally: ...


def words_of(task: Task) -> tuple[str, ...]:
    """Return every answer that a judge may give, where its odds are wanted."""
    wording = task.wording
    return (*wording.steps, "null") if wording.steps else tuple(wording.verdict_schema["enum"])


def read_label(value: Any, labels: Mapping[str, str]) -> str | None:
    word = ""
    if isinstance(value, str):
        word = plain(value).removesuffix(".").replace(" ", "_").replace("-", "_")
    if word == CANNOT_JUDGE:
        return None
    if word not in labels:
        raise UnreadableError("the verdict is none of those offered")
    return labels[word]
