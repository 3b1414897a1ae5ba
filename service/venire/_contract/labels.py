"""What the `/v1/calibrations` routes take and give: labels, a calibration's state, its versions."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from venire._contract.batch import BatchRow
from venire._contract.calibration import FitReport, Scope
from venire._contract.drift import Drift
from venire._contract.evaluation import Usage
from venire._contract.problem import Problem

CALIBRATION_NAME = re.compile(r"\w[\w.-]{0,127}")

State = Literal["empty", "fitting", "ready", "stale", "failed"]
ClaimedField = Literal[
    "label", "sampling", "group", "author", "examples", "answer_first", "keep_thinking"
]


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

    def __post_init__(self) -> None:
        """The route names the calibration, so the row need not."""


class CalibrationWarning(Struct, frozen=True):
    code: Literal["labels_may_be_evicted", "labels_may_be_lost", "incomplete_fit", "scope_changed"]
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


class FitProgress(Struct, frozen=True, kw_only=True):
    labels: int
    judged: int = 0
    usage: Usage = Usage()
    waiting: Annotated[str | None, Meta(description="Why labels are held back.")] = None
    started_at: datetime


class CalibrationSummary(Struct, frozen=True, kw_only=True):
    name: str
    state: Annotated[State, Meta(description="`version` serves while `fitting` or `failed` too.")]
    version: Annotated[int | None, Meta(description="The active one.")]
    labels: int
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


class CalibrationList(Struct, frozen=True):
    calibrations: Annotated[list[CalibrationSummary], Meta(description="By name.")]
    next: Annotated[str | None, Meta(description="Pass as `after` for the next page.")]


class VersionSummary(Struct, frozen=True, kw_only=True):
    version: int
    active: bool
    source: Literal["fit", "import", "mount"]
    created_at: datetime | None
    labels: int
    accuracy: float | None
    lowest_error: float | None


class VersionList(Struct, frozen=True):
    versions: Annotated[list[VersionSummary], Meta(description="Newest first.")]


class LabelQuery(Struct, frozen=True, forbid_unknown_fields=True):
    replace: Annotated[
        bool, Meta(description="Let a conflicting row take the stored label's place.")
    ] = False
