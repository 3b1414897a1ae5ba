"""The running tests of one version. Their withdrawals go into the calibration's record."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from venire._schema.api.drift import Alarm, AlarmKind, CanaryRound, DriftPoint, Refit
from venire._stats.drift.cusum import Cusum
from venire._stats.drift.observation import Observation

Counts = dict[str, float]


class Mix(Struct, kw_only=True):
    """How one stream of outcomes is shared out: a judge's votes, or abstentions."""

    block: Counts = {}  # since it was last tested
    first_block: Counts | None = None  # the yardstick, where the fit gives none
    calm_blocks: int = 0


class DriftEvidence(Struct, kw_only=True):
    format: Literal[1] = 1
    alarms: list[Alarm] = []
    labels: int = 0
    counted_at: datetime | None = None
    window: list[Observation] = []
    panel: Cusum = field(default_factory=Cusum)
    false_passes: Cusum = field(default_factory=Cusum)
    judges: dict[str, Cusum] = {}
    history: list[DriftPoint] = []
    history_stride: int = 5
    mixes: dict[str, Mix] = {}
    canary_losses: dict[str, float] = {}  # by label, from the first time that it was judged
    canary: CanaryRound | None = None
    refit: Refit | None = None
    corrections: dict[str, float] = {}  # by label: what correcting it added to the panel's loss
    reposted: dict[str, float] = {}  # by label that was deleted and came again: the panel's loss

    @property
    def withdrawal(self) -> Alarm | None:
        return next((alarm for alarm in self.alarms if alarm.withdraws), None)

    def has_alarm(self, kind: AlarmKind, judge: str | None = None) -> bool:
        return any((alarm.kind, alarm.judge) == (kind, judge) for alarm in self.alarms)

    def alarm(
        self,
        kind: AlarmKind,
        judge: str | None,
        detail: str,
        *,
        now: datetime,
        withdraws: bool = False,
    ) -> None:
        """Only labels can show that the panel errs more, so only they withdraw the guarantee."""
        withdraws |= kind in ("panel_error", "canary", "corrections")
        # A judge with an alarm may come to be asked first, once the one before it is retired.
        if any(
            (a.kind, a.judge) == (kind, judge) and a.withdraws >= withdraws for a in self.alarms
        ):
            return
        self.clear(kind, judge)
        self.alarms.append(
            Alarm(kind=kind, judge=judge, detail=detail, withdraws=withdraws, raised_at=now)
        )

    def clear(self, kind: AlarmKind, judge: str | None) -> None:
        self.alarms = [a for a in self.alarms if (a.kind, a.judge) != (kind, judge)]


def is_innocent(alarm: Alarm) -> bool:
    """Whether a change in the traffic would explain it as well as one in a judge."""
    return alarm.kind in ("votes", "abstentions")
