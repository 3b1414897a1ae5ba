"""What the `/v1/calibrations` routes take and give: labels, a calibration's state, its versions."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._schema.api.ballots import Verdict
from venire._schema.api.batch import BatchRow
from venire._schema.api.calibration import FitReport, Sampling, Scope, TargetProgress
from venire._schema.api.drift import Drift
from venire._schema.api.evaluation import Usage
from venire._schema.api.files import FileQuery, Reading
from venire._schema.api.problem import Problem
from venire._schema.api.request import Name

CALIBRATION_NAME = re.compile(r"\w[\w.-]{0,127}")

State = Literal["empty", "fitting", "ready", "stale", "failed"]
ClaimedField = Literal[
    "source",
    "label",
    "sampling",
    "group",
    "author",
    "examples",
    "answer_first",
    "keep_thinking",
    "claims",
]
LabelSource = Literal["human", "model"]
Note = Annotated[str, Meta(max_length=10_000)]


class CalibrationScope(Scope, frozen=True, kw_only=True):
    """What a calibration is for, and how its next version is to be fitted."""

    familiarity: Annotated[
        bool, Meta(description="Measure each candidate's perplexity too, which costs calls.")
    ] = False


class LabelRow(BatchRow, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An evaluation request with its `label`. The calibration supplies omitted scope fields."""

    id: Annotated[
        str | None, Meta(description="Names a stored label. An upload's is passed over.")
    ] = None
    count: Annotated[
        int,
        Meta(ge=1, le=10**9, description="How often a random sample held this item."),
    ] = 1
    source: Annotated[
        LabelSource,
        Meta(description="A model's label is stored as `targeted`: it trains and never certifies."),
    ] = "human"
    reviewer: Annotated[Name | None, Meta(description="The person or model who gave it.")] = None
    note: Annotated[Note | None, Meta(description="No judge sees it.")] = None
    blind_label: Annotated[
        Any,
        Meta(description="What it said when the panel's verdict was shown. This one certifies."),
    ] = None

    def __post_init__(self) -> None:
        """The route names the calibration, so the row need not."""


class LabelChange(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: Annotated[Verdict, Meta(description="In the order of the stored row's candidates.")]
    reviewer: Annotated[Name | None, Meta(description="Who changes it.")] = None
    note: Annotated[Note | None, Meta(description="In place of the stored one.")] = None


class LabelRevision(Struct, frozen=True, kw_only=True):
    """What a label said from one moment on."""

    label: Annotated[Verdict, Meta(description="In the order of the stored row's candidates.")]
    sampling: Sampling
    group: str | None = None
    source: LabelSource = "human"
    reviewer: str | None = None
    note: str | None = None
    added_at: datetime


class StoredLabel(Struct, frozen=True, kw_only=True):
    row: Annotated[LabelRow, Meta(description="As it is exported.")]
    history: Annotated[
        list[LabelRevision], Meta(description="Oldest first. The last is the one that stands.")
    ]


class CalibrationWarning(Struct, frozen=True):
    code: Literal[
        "labels_may_be_evicted",
        "labels_may_be_lost",
        "incomplete_fit",
        "scope_changed",
        "judge_gone",
        "labels_corrected",
        "bound_lost",
    ]
    detail: str


class LabelConflict(Struct, frozen=True, kw_only=True):
    """A row whose item is stored with another value of `field`."""

    line: int
    id: str
    field: ClaimedField
    stored: Annotated[
        Any, Meta(description="In the order of this row's candidates; of `examples`, a digest.")
    ]
    sent: Any


class RefusedLabel(Struct, frozen=True, kw_only=True):
    line: int
    error: Problem


class LabelReceipt(Struct, frozen=True, kw_only=True):
    """Each row is counted under one of `added`, `duplicates`, `conflicting` and `malformed`."""

    labels: Annotated[int, Meta(description="How many the calibration now has.")]
    added: int
    duplicates: int
    conflicting: int
    malformed: int
    replaced: Annotated[int, Meta(description="Conflicting rows that took the stored one's place.")]
    conflicts: Annotated[list[LabelConflict], Meta(description="The first 1,000.")]
    errors: Annotated[list[RefusedLabel], Meta(description="The first 1,000 malformed rows.")]
    warnings: list[CalibrationWarning]
    reading: Reading = None


class FitProgress(Struct, frozen=True, kw_only=True):
    labels: int
    judged: int = 0
    usage: Usage = Usage()
    waiting: Annotated[str | None, Meta(description="Why labels are held back.")] = None
    started_at: datetime


class VersionFigures(Struct, frozen=True, kw_only=True):
    labels: int
    accuracy: float | None
    lowest_error: float | None
    cost_per_verdict_usd: float | None


class BoundChange(Struct, frozen=True, kw_only=True):
    """The share of items decided at one `max_error`. It is 0 where that is not certified."""

    max_error: float
    in_use: Annotated[bool, Meta(description="Whether a caller asked for it in the last 30 days.")]
    decided_before: float
    decided_after: float


class VersionComparison(Struct, frozen=True, kw_only=True):
    """The latest fit's version, beside the one that was active when it was fitted."""

    against: int
    before: VersionFigures
    after: VersionFigures
    bounds: list[BoundChange]


class CalibrationSummary(Struct, frozen=True, kw_only=True):
    name: str
    state: Annotated[State, Meta(description="`version` serves while `fitting` or `failed` too.")]
    version: Annotated[int | None, Meta(description="The active one.")]
    staged: Annotated[int | None, Meta(description="Fitted, and not yet activated.")] = None
    provisional: Annotated[
        bool, Meta(description="`version` was fitted to no label, and certifies nothing.")
    ] = False
    labels: int
    target: Annotated[TargetProgress | None, Meta(description="With a `target_error`.")] = None
    scope: Annotated[CalibrationScope, Meta(description="For the next fit.")]
    served_scope: Annotated[
        CalibrationScope | None, Meta(description="That of `version`, where it is not `scope`.")
    ] = None
    mounted: Annotated[bool, Meta(description="From the config file, and so read-only.")] = False
    stale: Annotated[str | None, Meta(description="Why `version` is stale.")] = None
    drift: Annotated[Drift, Meta(description="Of `version`. A list leaves out its `history`.")]
    fit: Annotated[FitProgress | None, Meta(description="The latest.")] = None
    error: Annotated[Problem | None, Meta(description="Why the latest fit failed.")] = None
    warnings: list[CalibrationWarning] = []


class CalibrationState(CalibrationSummary, frozen=True, kw_only=True):
    report: Annotated[FitReport | None, Meta(description="Of the active version.")] = None
    comparison: VersionComparison | None = None


class CalibrationList(Struct, frozen=True):
    calibrations: Annotated[list[CalibrationSummary], Meta(description="By name.")]
    next: Annotated[str | None, Meta(description="Pass as `after` for the next page.")]


class VersionSummary(Struct, frozen=True, kw_only=True):
    version: int
    active: bool
    withdrawn: Annotated[bool, Meta(description="Whether its guarantee is.")] = False
    provisional: bool = False
    source: Literal["fit", "import", "mount"]
    created_at: datetime | None
    labels: int
    accuracy: float | None
    lowest_error: float | None


class VersionList(Struct, frozen=True):
    versions: Annotated[list[VersionSummary], Meta(description="Newest first.")]


class LabelQuery(FileQuery, frozen=True, kw_only=True):
    replace: Annotated[
        bool, Meta(description="Let a conflicting row take the stored label's place.")
    ] = False


class ScopeQuery(Struct, frozen=True):
    keep_labels: Annotated[
        bool, Meta(description="Reword `criteria`: the labels hold under the new wording too.")
    ] = False


class FitQuery(FileQuery, frozen=True, kw_only=True):
    activate: Annotated[bool, Meta(description="False stages the new version.")] = True
    dry_run: Annotated[bool, Meta(description="Estimate calls and cost; store nothing.")] = False
    familiarity: Annotated[
        bool | None, Meta(description="For a dry run: in place of the scope's.")
    ] = None
