"""What is stored of a version's drift state, and of the jobs that update it."""

from datetime import datetime
from typing import Literal, Self

from msgspec import field, structs

from venire._schema.api.drift import AlarmKind, RiseSoFar
from venire._stats.drift.cusum import PANEL_LIMIT, Cusum
from venire._stats.drift.error_tests import ErrorTest
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence
from venire._workflows.batches.spec import PanelSpec
from venire._workflows.calibrations.records import StoredRecord

Purpose = Literal["labels", "canary", "corrections"]


class DriftState(StoredRecord, frozen=True, kw_only=True):
    monitor: DriftEvidence = field(default_factory=DriftEvidence)
    counted: int = 0  # the number of the last label that has been dealt with
    corrected: int = 0  # the same, for labels that replaced others
    rise_after: int = 0  # `counted`, before the check in which the panel's sum last left 0
    other_rises: dict[str, int] = field(default_factory=dict)  # the same for the other error tests
    canary_set: list[str] = field(default_factory=list)
    canary_rounds: int = 0
    canary_at: datetime | None = None
    refit_after: int = 0  # the monitor's count of labels when a refit last began
    has_redrawn: bool = False

    def position(self, purpose: Purpose) -> int:
        places = {"labels": self.counted, "corrections": self.corrected}
        return places.get(purpose, self.canary_rounds)

    def rise_of(self, kind: AlarmKind, judge: str | None) -> int:
        is_panels = kind == "panel_error"
        return self.rise_after if is_panels else self.other_rises.get(f"{kind}:{judge}", 0)

    def with_rise(self, test: ErrorTest, *, after: int) -> Self:
        if test.kind == "panel_error":
            return structs.replace(self, rise_after=after)
        rises = self.other_rises | {f"{test.kind}:{test.judge}": after}
        return structs.replace(self, other_rises=rises)

    def exported(self) -> RiseSoFar | None:
        total, errors, labels, _ = structs.astuple(self.monitor.panel)
        if not 0 < total < PANEL_LIMIT:
            return None
        return RiseSoFar(level=total / PANEL_LIMIT, error=errors / labels, labels=labels)

    @classmethod
    def imported(cls, rise: RiseSoFar | None) -> Self:
        if rise is None:
            return cls()
        # Short of the limit, where the test would stop without an alarm.
        total = min(rise.level, 0.999) * PANEL_LIMIT
        return cls(monitor=DriftEvidence(panel=Cusum(total, rise.error * rise.labels, rise.labels)))


class DriftCheckSpec(StoredRecord, frozen=True, kw_only=True):
    """A drift check as a job. Each row's input is a label's id, and its result an `ObservedLabel`.

    Its findings count only if the drift state is still at `start`, and move it to `end`.
    """

    name: str
    birth: str
    version: int
    purpose: Purpose
    start: int
    end: int
    draw: str
    panel_name: str
    panel: PanelSpec
    since: datetime | None = None  # for corrections: when the version's labels were read


class ObservedLabel(StoredRecord, frozen=True, kw_only=True):
    claim: str  # the label's id and what it says
    observation: Observation
    new_models: dict[str, str]
    former_loss: float | None = None  # the panel's, on the label before its correction, if known
