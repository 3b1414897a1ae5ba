"""What is stored of a version's watch, and of the jobs that feed it."""

from datetime import datetime
from typing import Literal

from msgspec import field

from venire._batches.terms import PanelTerms
from venire._calibrations.records import Record
from venire._drift.observation import Observation
from venire._drift.state import Monitor

Purpose = Literal["labels", "canary"]


class Watch(Record, frozen=True, kw_only=True):
    monitor: Monitor = field(default_factory=Monitor)
    counted: int = 0  # the number of the last label that has been dealt with
    rise_after: int = 0  # `counted`, before the round in which the panel's sum last left 0
    canary_set: list[str] = field(default_factory=list)
    canary_rounds: int = 0
    canary_at: datetime | None = None
    refit_after: int = 0  # the monitor's count of labels when a refit last began
    has_redrawn: bool = False

    def position(self, purpose: Purpose) -> int:
        return self.counted if purpose == "labels" else self.canary_rounds


class RoundTerms(Record, frozen=True, kw_only=True):
    """A round as a job. Each row's input is a label's id, and its result a `Seen`.

    Its findings count only if the watch is still at `start`, and move it to `end`.
    """

    name: str
    birth: str
    version: int
    purpose: Purpose
    start: int
    end: int
    draw: str
    panel_name: str
    panel: PanelTerms


class Seen(Record, frozen=True, kw_only=True):
    claim: str  # the label's id and what it says
    observation: Observation
    new_models: dict[str, str]
