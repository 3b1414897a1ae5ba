"""Stored evaluations, their labels, and random samples of them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._schema.api.ballots import Verdict
from venire._schema.api.calibration import Sampling
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.labels import Note
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest, MonitorName, Name

MAX_SAMPLE_SIZE = 1000

StoredStatus = Literal["decided", "abstained", "failed", "pending"]
Since = Annotated[
    str | None, Meta(description="From this date or time on: ISO 8601, in UTC by default.")
]
Until = Annotated[str | None, Meta(description="Before this date or time.")]


class LabelAnswer(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The right answer to a stored request."""

    label: Annotated[Any, Meta(description="In the verdict's form.")]
    note: Annotated[Note | None, Meta(description="No judge sees it.")] = None
    reviewer: Annotated[Name | None, Meta(description="Who gives it.")] = None
    calibration: Annotated[
        Name | None, Meta(description="Add the item and its label to this calibration too.")
    ] = None


class EvaluationLabel(Struct, frozen=True, kw_only=True):
    label: Verdict
    sampling: Annotated[
        Sampling, Meta(description="`random` only where Venire drew the item. Those correct rates.")
    ]
    note: str | None = None
    reviewer: str | None = None
    calibration: Annotated[str | None, Meta(description="The one that has it too.")] = None
    labelled_at: datetime


class BatchPlace(Struct, frozen=True, kw_only=True):
    """The row of a batch that a stored evaluation was."""

    id: Annotated[str, Meta(description="The batch's.")]
    line: int
    custom_id: str | None = None
    group: str | None = None
    label: Annotated[Any, Meta(description="As it was uploaded. It corrects no trend.")] = None
    sampling: Annotated[Sampling | None, Meta(description="Null for `random`, the default.")] = None


class StoredEvaluation(Struct, frozen=True, kw_only=True):
    """Once it is `done`, it has either `evaluation` or `error`."""

    id: str
    created_at: datetime
    state: Literal["queued", "done"]
    request: Annotated[
        EvaluationRequest, Meta(description="With its calibration's scope and version filled in.")
    ]
    evaluation: Evaluation | None
    error: Problem | None
    label: EvaluationLabel | None
    batch: BatchPlace | None = None


class QueuedEvaluation(Struct, frozen=True, kw_only=True):
    """The reply under `Prefer: respond-async`. The result arrives under this `id`."""

    id: str
    created_at: datetime
    state: Literal["queued"] = "queued"


class EvaluationList(Struct, frozen=True):
    items: Annotated[
        list[StoredEvaluation], Meta(description="Newest first. Fewer than `limit` where large.")
    ]
    next: Annotated[str | None, Meta(description="Pass as `after` for the next page.")]


class TrafficQuery(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    monitor: MonitorName | None = None
    metadata: Annotated[
        dict[str, str],
        Meta(description="`metadata.KEY=VALUE`: those with this text, number or boolean there."),
    ] = {}
    since: Since = None
    until: Until = None


class Selection(TrafficQuery, frozen=True, kw_only=True):
    status: Annotated[StoredStatus | None, Meta(description="`pending` while queued.")] = None
    verdict: Annotated[
        str | None, Meta(description="For a `score` with a `pass_mark`, `pass` or `fail`.")
    ] = None
    batch: Annotated[
        Annotated[str, Meta(pattern=r"^\w{1,64}$")] | None, Meta(description="A batch's id.")
    ] = None
    labelled: Annotated[bool | None, Meta(description="Whether it has a label.")] = None


class HistoryQuery(Selection, frozen=True, kw_only=True):
    after: Annotated[str | None, Meta(description="The `next` of the page before.")] = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20


class SampleRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Which judged requests to draw from. `since` and `until` are widened to whole hours."""

    monitor: MonitorName
    size: Annotated[int, Meta(ge=1, le=MAX_SAMPLE_SIZE)] = 100
    since: Since = None
    until: Until = None
    calibration: Annotated[
        Name | None, Meta(description="Send the items to this calibration's review queue.")
    ] = None


class Sample(Struct, frozen=True, kw_only=True):
    ids: Annotated[list[str], Meta(description="In the random order in which to label them.")]
    population: Annotated[int, Meta(description="How many there were to draw from.")]
    until: Annotated[datetime, Meta(description="Its labels speak for no request from then on.")]
    queued: Annotated[
        int, Meta(description="How many of them wait for review. The rest can be labelled by id.")
    ]
