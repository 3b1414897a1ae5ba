"""Whether a calibration's active version still does as well as it did on its fit.

`GET /v1/calibrations/{name}` gives a `Drift` as `drift`. Its figures start afresh with each
version. Withdrawals do not: they are in the calibration's `EvidenceRecord`.
"""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

AlarmKind = Literal[
    "panel_error",
    "judge_error",
    "kendall_tau",
    "canary",
    "served_model",
    "votes",
    "abstentions",
    "corrections",
    "false_passes",
]
Level = Annotated[float, Meta(ge=0, le=1, description="The CUSUM: 0 is calm, and 1 is an alarm.")]


class Alarm(Struct, frozen=True, kw_only=True):
    kind: AlarmKind
    judge: Annotated[str | None, Meta(description="Null where it concerns the panel.")]
    detail: Annotated[str, Meta(description="What was seen, for a person to read.")]
    withdraws: Annotated[bool, Meta(description="Whether it withdraws the guarantee.")]
    raised_at: datetime


_Digest = Annotated[str, Meta(pattern="^[0-9a-f]{1,64}$")]


class RecordedWithdrawal(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """It holds against every version, stored or not, except those in `answered_by`."""

    id: _Digest
    alarm: Alarm
    version: Annotated[int, Meta(description="The one under which it was raised.")]
    first_labels: Annotated[
        list[str], Meta(description="The ids of the first labels after the errors began to rise.")
    ] = []
    answered_by: Annotated[
        list[_Digest],
        Meta(description="The digests of the later fits that were tested against it."),
    ] = []


class RiseSoFar(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A rise in the panel's errors that has not yet raised an alarm."""

    level: Level
    error: Annotated[float, Meta(ge=0, le=1)]
    labels: Annotated[int, Meta(ge=1, le=10**9)]


class EvidenceRecord(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What speaks against a calibration's guarantee. It outlives versions, and only grows."""

    format: Literal[1]
    withdrawals: Annotated[list[RecordedWithdrawal], Meta(description="Oldest first.")] = []
    rise: Annotated[RiseSoFar | None, Meta(description="Under the exported version.")] = None

    def against(self, digest: str) -> RecordedWithdrawal | None:
        return next((each for each in self.withdrawals if digest not in each.answered_by), None)


class ErrorTrend(Struct, frozen=True, kw_only=True):
    """How often the panel, or one judge, goes against the labels that came after the fit."""

    level: Level
    error: Annotated[float | None, Meta(description="Over the window.")]
    fitted_error: Annotated[float | None, Meta(description="Over the fit's held-out labels.")]
    n: Annotated[int, Meta(description="The labels in the window on which it voted.")]


class DriftPoint(Struct, frozen=True, kw_only=True):
    """How things stood after so many labels."""

    labels: int
    at: datetime
    kendall_tau: float | None
    error: Annotated[float | None, Meta(description="The panel's, over the window.")]
    level: Level
    judges: Annotated[dict[str, Level], Meta(description="Each judge's level.")]
    false_passes: Annotated[Level | None, Meta(description="Their level, for `check`.")] = None


class CanaryRound(Struct, frozen=True, kw_only=True):
    """The latest uncached judging of the canary set, beside the first."""

    at: datetime
    n: Annotated[int, Meta(description="The labels on which the panel leaned both times.")]
    worse: Annotated[int, Meta(description="Right at first, and now wrong.")]
    better: Annotated[int, Meta(description="Wrong at first, and now right.")]


class Refit(Struct, frozen=True, kw_only=True):
    """The latest automatic refit that did not replace this version."""

    at: datetime
    detail: str


class Drift(Struct, frozen=True, kw_only=True):
    kendall_tau: Annotated[
        float | None,
        Meta(description="τ-b of score and label over the window. Null until it can be measured."),
    ] = None
    alert: Annotated[bool, Meta(description="Whether any alarm stands.")] = False
    withdrawn: Annotated[
        bool, Meta(description="Whether `max_error` gets `not_certified` until a new fit.")
    ] = False
    alarms: Annotated[list[Alarm], Meta(description="Oldest first.")] = []
    fitted_kendall_tau: float | None = None
    min_kendall_tau: Annotated[float, Meta(description="A fall to below this alarms.")] = 0.4
    labels: Annotated[int, Meta(description="The random labels judged since the fit.")] = 0
    window: Annotated[int, Meta(description="How many of the latest the figures cover.")] = 0
    panel: Annotated[ErrorTrend | None, Meta(description="Null before the first fit.")] = None
    false_passes: Annotated[
        ErrorTrend | None, Meta(description="For `check`: the panel, on the `fail` labels alone.")
    ] = None
    judges: dict[str, ErrorTrend] = {}
    history: Annotated[
        list[DriftPoint], Meta(description="At most 100 points since the fit, oldest first.")
    ] = []
    canary: CanaryRound | None = None
    refit: Refit | None = None
