"""The rows of a batch, its state and its results."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.api.files import FileQuery, Reading
from venire._schema.api.problem import Problem
from venire._schema.api.rates import DEFAULT_CONFIDENCE, Confidence
from venire._schema.api.report import Counts, ResultStatus
from venire._schema.api.request import EvaluationRequest, Name

BatchState = Literal["queued", "running", "done", "cancelled"]
Sampling = Literal["random", "targeted"]


class BatchRow(EvaluationRequest, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One line of a batch: an evaluation request, and what reports need to know of it."""

    custom_id: Annotated[
        Name | int | None, Meta(description="Returned with the result, as text.")
    ] = None
    label: Annotated[
        Any, Meta(description="The true verdict, in the verdict's form. No judge sees it.")
    ] = None
    group: Annotated[
        Name | int | None, Meta(description="Shared by rows that stand or fall together.")
    ] = None
    sampling: Annotated[
        Sampling, Meta(description="`targeted` where this row was chosen for labelling on purpose.")
    ] = "random"


class Batch(Struct, frozen=True, kw_only=True):
    id: str
    state: BatchState
    counts: Counts
    usage: Usage
    waiting: Annotated[
        str | None, Meta(description="Why rows are held back, such as a vendor's outage.")
    ]
    panels: Annotated[
        dict[str, list[str]], Meta(description="The models of each panel that its rows name.")
    ]
    mixed_judges: Annotated[
        bool,
        Meta(description="Whether a retry had some rows judged by other judges than the rest."),
    ]
    created_at: datetime
    finished_at: Annotated[
        datetime | None,
        Meta(description="Null while a cancelled batch has calls in flight."),
    ]
    expires_at: Annotated[datetime | None, Meta(description="When its results are deleted.")]
    name: Name | None = None
    reading: Reading = None


class BatchList(Struct, frozen=True):
    batches: Annotated[list[Batch], Meta(description="Newest first.")]
    next: Annotated[str | None, Meta(description="Pass as `after` for the next page.")]


class BatchResult(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One row's outcome: it has either `evaluation` or `error`."""

    line: Annotated[int, Meta(description="The row's line in the upload, from 1.")]
    custom_id: str | None
    evaluation: Evaluation | None = None
    error: Problem | None = None
    request: Annotated[
        EvaluationRequest | UnsetType | None,
        Meta(description="With `include=request`. Null where history does not have it."),
    ] = UNSET


class BatchEstimate(Struct, frozen=True, kw_only=True):
    """What a batch or a fit would take if every judge answered at the first try."""

    rows: int
    malformed: int
    errors: Annotated[list[BatchResult], Meta(description="The first 20 malformed rows.")]
    cached_calls: Annotated[int, Meta(description="Ballots that need no call.")]
    usage: Annotated[Usage, Meta(description="The upper end. Tokens and cost go by text length.")]
    least_usage: Annotated[
        Usage | None,
        Meta(description="The lower end, where later rounds depend on what the judges say."),
    ] = None
    reading: Reading = None


class _Query(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt parameter must not pass in silence."""


class CreateQuery(FileQuery, frozen=True, kw_only=True):
    dry_run: Annotated[bool, Meta(description="Estimate calls and cost; store nothing.")] = False
    name: Annotated[Name | None, Meta(description="Default: the name of a form's file.")] = None


class ListQuery(_Query, frozen=True):
    after: Annotated[str | None, Meta(description="The `next` of the page before.")] = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class ResultsQuery(Struct, frozen=True):
    status: Annotated[ResultStatus | None, Meta(description="Only rows with this status.")] = None
    verdict: Annotated[
        str | None,
        Meta(description="Only rows with this verdict: `pass` or `fail` under a `pass_mark`."),
    ] = None
    after: Annotated[int, Meta(ge=0, description="Only rows after this `line`.")] = 0
    limit: Annotated[Annotated[int, Meta(ge=1)] | None, Meta(description="At most so many.")] = None
    include: Annotated[
        Literal["request"] | None, Meta(description="Add each row's request, from history.")
    ] = None


class ReportQuery(_Query, frozen=True):
    by: Annotated[
        str | None,
        Meta(description="`metadata` keys to break the rate down by: with commas, or repeated."),
    ] = None
    confidence: Confidence = DEFAULT_CONFIDENCE


class DifferenceQuery(_Query, frozen=True):
    baseline: Annotated[str, Meta(description="The id of the batch to compare with.")]
    confidence: Confidence = DEFAULT_CONFIDENCE


class RetryQuery(_Query, frozen=True):
    allow_new_judges: Annotated[
        bool, Meta(description="Go on even if the judges have changed since the upload.")
    ] = False
