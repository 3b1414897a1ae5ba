"""The fields of a request, as keyword arguments and as rows. `docs/api.md` explains each."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict


class Candidate(TypedDict, total=False):
    output: Required[Any]
    author: str | None


class Example(TypedDict, total=False):
    """An item that is already graded, shown to judges as an anchor."""

    candidates: Required[Sequence[Candidate]]
    label: Required[str | float]
    input: str | Sequence[Mapping[str, Any]] | None
    reference: Any
    context: str | Sequence[str] | None
    justification: str | None


class Criterion(TypedDict, total=False):
    """One entry of a checklist. It needs `criteria`, a `rubric` or both."""

    name: Required[str]
    criteria: str | None
    rubric: str | None
    weight: float
    must_pass: bool


class Options(TypedDict, total=False):
    """What every task takes. None leaves a field to the service's default."""

    input: str | Sequence[Mapping[str, Any]] | None
    criteria: str | None
    rubric: str | None
    reference: Any
    context: str | Sequence[str] | None
    persona: str | Mapping[str, Any] | None
    examples: Sequence[Example] | None
    answer_first: bool | None
    keep_thinking: bool | None
    panel: str | None
    seat_key: str | None
    conflicts: Literal["allow", "abstain"] | None
    min_confidence: float | None
    calibration: str | None
    max_error: float | None
    timeout_seconds: float | None
    cache: Literal["use", "refresh", "off"] | None
    metadata: Mapping[str, Any] | None


class CheckOptions(Options, total=False):
    checklist: Sequence[Criterion] | None
    pass_mark: float | None


class ScoreOptions(CheckOptions, total=False):
    scale: tuple[float, float] | None
    tolerance: float | None


class Request(ScoreOptions, total=False):
    """A whole request, as it is sent."""

    task: str
    labels: Sequence[str] | None
    candidates: Required[Sequence[Candidate]]


class Row(Request, total=False):
    """One line of a batch, or one label of a calibration."""

    custom_id: str | int | None
    label: Any
    group: str | int | None
    sampling: Literal["random", "targeted"] | None


class Scope(TypedDict, total=False):
    """What a calibration is for, and how it is to be fitted. `docs/labels.md` explains each."""

    task: Required[str]
    panel: str | None
    criteria: str | None
    rubric: str | None
    labels: Sequence[str] | None
    scale: tuple[float, float] | None
    tolerance: float | None
    cascade: bool | None
    method: Literal["cross_fit", "split"] | None
    seating: Literal["chosen", "rotating"] | None
    familiarity: bool | None
