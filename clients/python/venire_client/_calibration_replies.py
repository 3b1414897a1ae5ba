"""A calibration's state, and the report of its fit. See `docs/explanation/guarantee.md`.

The parts that serve only for plots and diagnosis are left as plain JSON.
"""

from datetime import datetime
from typing import Any

from msgspec import field

from venire_client._batch_replies import FileReading
from venire_client._evidence import Note, Problem, Reply, Usage


class LabelConflict(Reply, frozen=True, kw_only=True):
    """A row whose item is stored with another label, `sampling` or `group`."""

    line: int
    id: str
    field: str
    stored: Any
    sent: Any


class RefusedLabel(Reply, frozen=True, kw_only=True):
    line: int
    error: Problem


class LabelReceipt(Reply, frozen=True, kw_only=True):
    """Each row is counted under one of `added`, `duplicates`, `conflicting` and `malformed`."""

    labels: int
    added: int
    duplicates: int
    conflicting: int
    malformed: int
    replaced: int
    conflicts: list[LabelConflict]
    errors: list[RefusedLabel]
    warnings: list[Note]
    reading: FileReading | None = None


class LabelRevision(Reply, frozen=True, kw_only=True):
    """What a label said from one moment on."""

    label: str | float
    sampling: str
    group: str | None = None
    source: str = "human"
    reviewer: str | None = None
    note: str | None = None
    added_at: datetime


class StoredLabel(Reply, frozen=True, kw_only=True):
    row: dict[str, Any]
    history: list[LabelRevision]


class Performance(Reply, frozen=True, kw_only=True):
    """Agreement with the held-out labels."""

    n: int
    accuracy: float | None = None
    kappa: float | None = None
    kendall_tau: float | None = None
    tpr: float | None = None
    tnr: float | None = None
    rmse: float | None = None
    vote_shares: dict[str, float] = field(default_factory=dict)
    abstention_rate: float | None = None


class Offer(Reply, frozen=True, kw_only=True):
    """What a request with this `max_error` can expect."""

    max_error: float
    decided: float
    more_labels: int | None
    calls_per_item: float
    cost_per_verdict_usd: float | None
    asked: dict[str, float] = field(default_factory=dict)
    false_pass: float | None = None


class PassOffer(Reply, frozen=True, kw_only=True):
    """What a request with this `max_false_pass` can expect."""

    max_false_pass: float
    good_passed: float | None
    more_labels: int | None


class PoolOption(Reply, frozen=True, kw_only=True):
    """A set of judges that the fit tried for `target_error`."""

    judges: list[str]
    chosen: bool
    decided: float
    calls_per_item: float
    cost_per_item_usd: float | None
    rounds: float
    seconds: float | None


class Advice(Reply, frozen=True, kw_only=True):
    code: str
    detail: str
    judge: str | None = None


class FitReport(Reply, frozen=True, kw_only=True):
    labels: int
    targeted: int
    held_out: int
    panel: Performance
    majority: Performance
    constant: Performance
    judges: dict[str, dict[str, Any]]
    terms: list[str]
    calibration_error: float | None
    reliability: list[dict[str, Any]]
    curve: list[dict[str, Any]]
    lowest_error: float | None
    offers: list[Offer]
    calls_per_item: float
    cost_per_verdict_usd: float | None
    advice: list[Advice]
    pass_offers: list[PassOffer] = field(default_factory=list)
    pools: list[PoolOption] = field(default_factory=list)
    look: dict[str, Any] | None = None


class FitProgress(Reply, frozen=True, kw_only=True):
    labels: int
    judged: int = 0
    usage: Usage = Usage()
    waiting: str | None = None
    started_at: datetime


class Drift(Reply, frozen=True, kw_only=True):
    """Whether the active version still does as well as it did on its fit."""

    kendall_tau: float | None = None
    alert: bool = False
    withdrawn: bool = False
    alarms: list[dict[str, Any]] = field(default_factory=list)
    fitted_kendall_tau: float | None = None
    min_kendall_tau: float | None = None
    labels: int = 0
    window: int = 0
    panel: dict[str, Any] | None = None
    false_passes: dict[str, Any] | None = None
    judges: dict[str, dict[str, Any]] = field(default_factory=dict)
    history: list[dict[str, Any]] = field(default_factory=list)
    canary: dict[str, Any] | None = None
    refit: dict[str, Any] | None = None


class TargetProgress(Reply, frozen=True, kw_only=True):
    """How far labelling has come toward `target_error`. Any `state` but `labelling` means: stop."""

    target_error: float
    state: str
    labels: int
    planned: list[int]
    next_look: int | None
    expected_labels: int | None
    decided: float
    best_look: int | None
    looks: list[dict[str, Any]]
    detail: str


class CalibrationSummary(Reply, frozen=True, kw_only=True):
    """`state` is `empty`, `fitting`, `ready`, `stale` or `failed`. `version` is the active one."""

    name: str
    state: str
    version: int | None
    staged: int | None = None
    provisional: bool = False
    labels: int
    target: TargetProgress | None = None
    scope: dict[str, Any]
    served_scope: dict[str, Any] | None = None
    mounted: bool = False
    stale: str | None = None
    drift: Drift
    fit: FitProgress | None = None
    error: Problem | None = None
    warnings: list[Note] = field(default_factory=list)


class Calibration(CalibrationSummary, frozen=True, kw_only=True):
    report: FitReport | None = None
    comparison: dict[str, Any] | None = None


class CalibrationList(Reply, frozen=True, kw_only=True):
    calibrations: list[CalibrationSummary]
    next: str | None


class VersionSummary(Reply, frozen=True, kw_only=True):
    version: int
    active: bool
    withdrawn: bool = False
    provisional: bool = False
    source: str
    created_at: datetime | None
    labels: int
    accuracy: float | None
    lowest_error: float | None


class VersionList(Reply, frozen=True, kw_only=True):
    versions: list[VersionSummary]
