"""An audit's plan, state and findings. `docs/how-to/audit.md` explains the figures."""

from datetime import datetime

from msgspec import field

from venire_client._batch_replies import FileReading
from venire_client._evidence import Interval, Problem, Reply, Usage
from venire_client._outcomes import BatchResult


class Coverage(Reply, frozen=True, kw_only=True):
    planned: int
    eligible: int


class AuditPlan(Reply, frozen=True, kw_only=True):
    rows: int
    calls: int
    call_budget: int
    calls_for_everything: int
    coverage: dict[str, Coverage]
    left_out: list[str]


class AuditEstimate(Reply, frozen=True, kw_only=True):
    plan: AuditPlan
    usage: Usage
    cached_calls: int
    malformed: int
    errors: list[BatchResult]
    reading: FileReading | None = None


class Figure(Reply, frozen=True, kw_only=True):
    """Where `value` is None, `reason` says why it could not be measured."""

    value: float | None
    interval: Interval | None
    n: int
    reason: str | None = None


class BiasFinding(Reply, frozen=True, kw_only=True):
    """`judge` is None for the panel."""

    judge: str | None
    code: str
    detail: str
    figure: str
    p_value: float


class Dispute(Reply, frozen=True, kw_only=True):
    """A label or a reference that every judge confidently rejects. The judges may be wrong."""

    line: int
    custom_id: str | None
    disputed: str
    label: str | float | None
    verdict: str | float
    confidence: float
    justifications: dict[str, str]


class AuditSummary(Reply, frozen=True, kw_only=True):
    """`state` is `queued`, `running`, `done` or `cancelled`."""

    id: str
    state: str
    panel_name: str
    estimate: AuditEstimate
    trials: int
    trials_heard: int
    usage: Usage
    waiting: str | None
    created_at: datetime
    finished_at: datetime | None
    expires_at: datetime | None


class Audit(AuditSummary, frozen=True, kw_only=True):
    """There is a report only once `state` is `done`, with no `error`. Till then it is empty."""

    items: int | None = None
    judges: dict[str, dict[str, Figure]] = field(default_factory=dict)
    panel: dict[str, Figure] | None = None
    findings: list[BiasFinding] = field(default_factory=list)
    disputes: list[Dispute] = field(default_factory=list)
    dispute_count: int = 0
    model_labelled: bool = False
    error: Problem | None = None


class AuditList(Reply, frozen=True, kw_only=True):
    audits: list[AuditSummary]
    next: str | None
