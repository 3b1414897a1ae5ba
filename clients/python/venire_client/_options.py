"""The fields of a request, as keyword arguments and as rows. See `docs/reference/api.md`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict


class Candidate(TypedDict, total=False):
    output: Required[Any]
    author: str | None


class SourcePassage(TypedDict, total=False):
    """A passage of the context, with an id that the evidence for `claims` names."""

    text: Required[str]
    id: str | int | None


class Example(TypedDict, total=False):
    """An item that is already graded, shown to judges as an anchor."""

    candidates: Required[Sequence[Candidate]]
    label: Required[str | float]
    input: str | Sequence[Mapping[str, Any]] | None
    reference: Any
    context: str | Sequence[str] | None
    justification: str | None


class Rule(TypedDict, total=False):
    """A test that code decides, before any judge is asked and at no cost."""

    kind: Required[Literal["equals", "contains", "regex", "json", "tool_called", "given"]]
    value: str | bool | None
    value_from: str | None
    schema: Mapping[str, Any] | None
    negate: bool


class Criterion(TypedDict, total=False):
    """One entry of a checklist: a `rule`, or `criteria`, `rubric`, `claims` or `calibration`."""

    name: Required[str]
    criteria: str | None
    rubric: str | None
    weight: float
    must_pass: bool
    rule: Rule | None
    claims: bool
    sees: Sequence[Literal["input", "reference", "context", "persona", "tools"]] | None
    calibration: str | None
    max_error: float | None


class Options(TypedDict, total=False):
    """What every task takes. None leaves a field to the service's default."""

    input: str | Sequence[Mapping[str, Any]] | None
    criteria: str | None
    rubric: str | None
    reference: Any
    context: str | Sequence[str | SourcePassage] | None
    tools: Sequence[Mapping[str, Any]] | None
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
    max_false_pass: float | None
    timeout_seconds: float | None
    cache: Literal["use", "refresh", "off"] | None
    metadata: Mapping[str, Any] | None
    monitor: str | None
    store: bool | None


class CheckOptions(Options, total=False):
    claims: bool | None
    checklist: Sequence[Criterion] | None
    pass_mark: float | None


class ScoreOptions(CheckOptions, total=False):
    scale: tuple[float, float] | None
    tolerance: float | None


class Request(ScoreOptions, total=False):
    """A whole request, as it is sent."""

    task: str
    labels: Sequence[str] | None
    sample_rate: float | None  # for `submit_evaluation`
    candidates: Required[Sequence[Candidate]]


class Row(Request, total=False):
    """One line of a batch, or one label of a calibration."""

    custom_id: str | int | None
    label: Any
    group: str | int | None
    sampling: Literal["random", "targeted"] | None


class Scope(TypedDict, total=False):
    """What a calibration is for, and how it is to be fitted. See `docs/how-to/calibrate.md`."""

    task: Required[str]
    panel: str | None
    criteria: str | None
    rubric: str | None
    labels: Sequence[str] | None
    scale: tuple[float, float] | None
    tolerance: float | None
    cascade: bool | None
    method: Literal["cross_fit", "split"] | None
    seating: Literal["chosen", "rotating", "escalating"] | None
    early_stop: bool | None
    ties: Literal["strict", "either"] | None
    target_error: float | None
    familiarity: bool | None


class BatchOptions(TypedDict, total=False):
    name: str | None


class AuditOptions(TypedDict, total=False):
    """What an audit is to ask. See `docs/how-to/audit.md`."""

    panel: str | None
    built_in: bool | None
    call_budget: int | None
    repeats: int | None
    probes: Sequence[str] | None
