"""What every kind of task provides."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from msgspec import Struct

from venire._panel.reply_text import UnreadableError, plain
from venire._panel.tally import Opinion, Tally
from venire._panel.tasks.shapes import Shape
from venire._schema.api.ballots import Order, Verdict
from venire._schema.api.request import EvaluationRequest, TaskName
from venire._schema.errors import ProblemError

CANNOT_JUDGE = "cannot_judge"

FieldFault = tuple[str, str]  # a field of the request, and what is wrong with it


class Wording(Struct, frozen=True, kw_only=True):
    duty: str
    form: str
    verdict_schema: dict[str, Any]
    brief_question: str  # for local judges, who answer with one of `choices`
    choices: tuple[str, ...]
    steps: tuple[str, ...] = ()  # for a score: evenly spaced values, from one end to the other


class Task(Struct, frozen=True, kw_only=True):
    """Built with no arguments, a task has its default options."""

    name: ClassVar[TaskName]
    fields: ClassVar[tuple[str, ...]] = ()  # of the request, which other tasks refuse
    candidates: ClassVar[int] = 1
    orders: ClassVar[tuple[Order | None, ...]] = (None,)
    verdict_key: ClassVar[str] = "verdict"

    @classmethod
    def of(cls, request: EvaluationRequest) -> Self:
        """Read `fields` from the request, or raise `ProblemError`."""
        return cls()

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def wording(self) -> Wording: ...

    def validate(self, request: EvaluationRequest) -> Iterator[FieldFault]:
        """Yield what this task cannot accept in the request."""
        if (given := len(request.candidates)) != self.candidates:
            detail = f"takes exactly {self.candidates} of `candidates`, not {given}."
            yield "candidates", f"`{request.task}` {detail}"

    @classmethod
    @abstractmethod
    def read_label(cls, value: object, request: EvaluationRequest) -> Verdict:
        """Read a person's label, or raise `ProblemError`. The request may not be valid."""

    @abstractmethod
    def read_verdict(self, value: Any) -> Verdict | None:
        """Read a judge's answer. Return None for "cannot judge", or raise `UnreadableError`."""

    @abstractmethod
    def read_odds(self, odds: Sequence[float]) -> tuple[Verdict | None, float]:
        """Turn the odds of `wording.choices` into a verdict and its confidence."""

    @abstractmethod
    def spell(self, verdict: Verdict, *, brief: bool) -> str:
        """Write a verdict as a judge would: in JSON, or as one of `wording.choices`."""

    def in_callers_order(self, verdict: Verdict, order: Order | None) -> Verdict:
        return verdict

    @abstractmethod
    def tally(self, opinions: Sequence[Opinion]) -> Tally: ...


def words_of(task: Task) -> tuple[str, ...]:
    """Return every answer that a judge may give, where its odds are wanted."""
    wording = task.wording
    return (*wording.steps, "null") if wording.steps else tuple(wording.verdict_schema["enum"])


def label_text(value: object) -> str:
    return str(value).strip().lower() if isinstance(value, str | int | float) else ""


def bad_label(request: EvaluationRequest, form: str) -> ProblemError:
    detail = f"A label for `{request.task}` must be {form}."
    return ProblemError("invalid_request", detail, field="label")


def read_word(value: Any, labels: Mapping[str, str]) -> str | None:
    word = ""
    if isinstance(value, str):
        word = plain(value).removesuffix(".").replace(" ", "_").replace("-", "_")
    if word == CANNOT_JUDGE:
        return None
    if (word := word.strip("*`[]\"'")) not in labels:  # as in **pass** and [[A]]
        raise UnreadableError("the verdict is none of those offered")
    return labels[word]
