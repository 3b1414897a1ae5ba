"""The lines of a backup, in the order in which they come.

A new field needs a default, and a new kind of line joins `Line`. A reader refuses a field or a kind
that it does not know, so nothing is dropped in silence.
"""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from venire._schema.api.calibration import Calibration, Sampling
from venire._schema.api.labels import CalibrationScope
from venire._workflows.calibrations.evidence import PlacedWithdrawal
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.records import Label, VersionNote
from venire._workflows.calibrations.review.items import Overlap, PanelsWord, WaitingItem

_Number = Annotated[int, Meta(ge=0, le=10**12)]
_VersionNumber = Annotated[int, Meta(ge=1, le=10**8)]
_LabelId = Annotated[str, Meta(pattern="^lb_[0-9a-f]{32}$")]
_SHARE = r"\d(\.\d+)?(e-\d+)?"
_BoundsKey = Annotated[str, Meta(pattern=rf"^({_SHARE}|({_SHARE})?/{_SHARE})$")]


class _Line(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    pass


class HeaderLine(_Line, frozen=True, kw_only=True, tag="backup"):
    format: int
    calibrations: int
    created_at: datetime | None = None


class CalibrationLine(_Line, frozen=True, kw_only=True, tag="calibration"):
    name: str
    scope: CalibrationScope
    revision: _Number
    latest: _VersionNumber | None
    active: _VersionNumber | None
    staged: _VersionNumber | None
    draw: Annotated[str, Meta(pattern="^[0-9a-f]{0,32}$")]
    bounds: dict[_BoundsKey, float]
    has_unchecked_corrections: bool
    withdrawals: list[PlacedWithdrawal]
    arrivals: dict[_LabelId, _Number]  # deleted labels too, so that none is counted twice
    deleted_disputes: _Number = 0


class VersionLine(_Line, frozen=True, kw_only=True, tag="version"):
    version: Calibration
    note: VersionNote
    drift: DriftState


class LabelLine(_Line, frozen=True, kw_only=True, tag="label"):
    id: _LabelId
    label: Label
    claim: str
    count: Annotated[int, Meta(ge=1, le=10**9)]


class ReviewLine(_Line, frozen=True, kw_only=True, tag="review_item"):
    id: _LabelId
    item: WaitingItem
    sampling: Sampling
    is_skipped: bool = False
    is_supplied: bool = False


class SecondLooksLine(_Line, frozen=True, kw_only=True, tag="second_looks"):
    """What a second person, or the panel, said of labels."""

    overlap: dict[_LabelId, Overlap]
    disputes: dict[_LabelId, PanelsWord]


class EndLine(_Line, frozen=True, kw_only=True, tag="end"):
    sha256: str


Line = (
    HeaderLine | CalibrationLine | VersionLine | LabelLine | ReviewLine | SecondLooksLine | EndLine
)
