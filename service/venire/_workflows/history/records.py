"""How an evaluation is stored. The database's migration is the version of all of this."""

from typing import NamedTuple

import msgspec

from venire._engine.evaluation_ids import moment_of
from venire._engine.tenants import Tenant
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import BatchPlace, EvaluationLabel, StoredEvaluation
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._stats.trends.facts import Facts, facts_of

_OVERHEAD_BYTES = 2048  # of its facts and its other fields, in memory


class Record(NamedTuple):
    """The texts are JSON in bytes, which every database keeps as they are, NULs included."""

    id: str
    tenant: str
    monitor: str  # empty for none
    batch: str | None
    facts: Facts
    request: bytes
    outcome: bytes  # an evaluation, a problem, or nothing while it is queued
    place: bytes | None
    is_new: bool  # whether the database can have nothing under its id yet; not stored

    @property
    def size(self) -> int:
        return len(self.request) + len(self.outcome) + _OVERHEAD_BYTES

    def as_stored(self) -> StoredEvaluation:
        return stored_evaluation(
            self.id, self.facts.status, self.request, self.outcome, self.place, label=None
        )


def record_of(
    id: str,
    tenant: Tenant,
    request: EvaluationRequest,
    outcome: Evaluation | Problem | None,
    place: BatchPlace | None = None,
    *,
    is_new: bool = False,
) -> Record:
    return Record(
        id=id,
        tenant=tenant.key,
        monitor=request.monitor or "",
        batch=place.id if place else None,
        facts=facts_of(request, outcome),
        request=msgspec.json.encode(request),
        outcome=msgspec.json.encode(outcome) if outcome else b"",
        place=msgspec.json.encode(place) if place else None,
        is_new=is_new,
    )


def stored_evaluation(
    id: str, status: str, request: bytes, outcome: bytes, place: bytes | None, label: bytes | None
) -> StoredEvaluation:
    decode = msgspec.json.decode
    try:
        return StoredEvaluation(
            id=id,
            created_at=moment_of(id),
            state="queued" if status == "pending" else "done",
            request=decode(request, type=EvaluationRequest),
            evaluation=decode(outcome, type=Evaluation) if outcome and status != "failed" else None,
            error=decode(outcome, type=Problem) if status == "failed" else None,
            label=decode(label, type=EvaluationLabel) if label else None,
            batch=decode(place, type=BatchPlace) if place else None,
        )
    except msgspec.ValidationError:
        detail = f"A later version of Venire stored {id}, in a form that this one cannot read."
        raise ProblemError("unknown_format", detail) from None


def no_such_evaluation() -> ProblemError:
    detail = (
        "There is no such evaluation. It may have been deleted, have expired, or have been sent "
        "with `store: false`."
    )
    return ProblemError("not_found", detail)
