"""Stored evaluations, and trends. `docs/how-to/monitor.md` explains them."""

from datetime import datetime
from typing import Any

from msgspec import field

from venire_client._batch_replies import Counts, Estimate, Rate
from venire_client._errors import UnfinishedError, error_of
from venire_client._evidence import Note, Problem, Reply, Usage
from venire_client._outcomes import Evaluation, _Outcome


class EvaluationLabel(Reply, frozen=True, kw_only=True):
    """`sampling` is `random` only where Venire drew the item."""

    label: str | float
    sampling: str
    note: str | None = None
    reviewer: str | None = None
    calibration: str | None = None
    labelled_at: datetime


class BatchPlace(Reply, frozen=True, kw_only=True):
    id: str
    line: int
    custom_id: str | None = None
    group: str | None = None
    label: Any = None
    sampling: str | None = None


class StoredEvaluation(_Outcome, frozen=True, kw_only=True):
    """Where it failed, `evaluation` raises its `error`; while it is queued, `UnfinishedError`."""

    id: str
    created_at: datetime
    state: str
    request: Any
    _evaluation: Evaluation | None = field(name="evaluation")
    error: Problem | None
    label: EvaluationLabel | None
    batch: BatchPlace | None = None

    @property
    def status(self) -> str:
        """`decided`, `abstained`, `failed` or `pending`."""
        if self._evaluation is None:
            return "failed" if self.error else "pending"
        return "decided" if self._evaluation.decided else "abstained"

    @property
    def evaluation(self) -> Evaluation:
        if self._evaluation is not None:
            return self._evaluation
        raise error_of(self.error) if self.error else UnfinishedError(f"{self.id} is {self.state}.")


class QueuedEvaluation(Reply, frozen=True, kw_only=True):
    id: str
    created_at: datetime
    state: str = "queued"


class EvaluationList(Reply, frozen=True, kw_only=True):
    items: list[StoredEvaluation]
    next: str | None


class Sample(Reply, frozen=True, kw_only=True):
    """Label `ids` in their order. `queued` of them wait in the calibration's review queue."""

    ids: list[str]
    population: int
    until: datetime
    queued: int


class AuthorTrend(Reply, frozen=True, kw_only=True):
    author: str
    wins: int
    ties: int
    losses: int
    win_rate: Estimate


class JudgeTrend(Reply, frozen=True, kw_only=True):
    judge: str
    ballots: int
    abstentions: int
    failures: int
    compared: int
    agreement: Estimate | None
    pairs: int
    position_consistency: Estimate | None
    first_preference: Estimate | None


class TrendRow(Reply, frozen=True, kw_only=True):
    key: dict[str, str | None]
    counts: Counts
    rate: Rate | None
    rates: list[Rate]
    verdicts: dict[str, int]
    abstentions: dict[str, int]
    errors: dict[str, int]
    warnings: dict[str, int]
    usage: Usage
    authors: list[AuthorTrend]
    longer_win_rate: Estimate | None
    judges: list[JudgeTrend]


class Trend(Reply, frozen=True, kw_only=True):
    rows: list[TrendRow]
    confidence: float
    notes: list[Note]
