"""A version of a calibration, as it stands on this replica at this moment."""

from typing import Protocol

from msgspec import Struct

from venire._engine.tenants import Tenant
from venire._panel.calibrated.applied import Withdrawal
from venire._schema.api.calibration import Calibration, Scope
from venire._schema.api.drift import RecordedWithdrawal

NO_VERSION = "unfitted"  # in place of a number, so that a batch stays as it was accepted


class VersionStanding(Struct, frozen=True, kw_only=True):
    """A version's guarantee stands unless it is `stale` or `withdrawn`."""

    stale: str | None = None
    withdrawn: RecordedWithdrawal | None = None
    gone: frozenset[str] = frozenset()  # judges that the fit weighed, now retired or removed


class LoadedCalibration(Struct, frozen=True, kw_only=True):
    calibration: Calibration
    digest: str  # of the version's content, since a deleted calibration's numbers come again
    standing: VersionStanding
    cache_namespace: str = ""  # sets its ballots apart from those cached before an alarm

    @property
    def is_stale(self) -> bool:
        return self.standing.stale is not None

    @property
    def withdrawal(self) -> Withdrawal | None:
        stale, withdrawn = self.standing.stale, self.standing.withdrawn
        if stale:
            return Withdrawal("stale", stale)
        return Withdrawal("drifted", withdrawn.alarm.detail) if withdrawn else None

    @property
    def reference(self) -> str:
        return f"{self.calibration.name}@{self.calibration.version}"

    @property
    def cache_key(self) -> str:
        key, withdrawal = self.digest + self.cache_namespace, self.withdrawal
        key += ",".join(sorted(self.standing.gone))
        return f"{key}:{withdrawal.kind}:{withdrawal.cause}" if withdrawal else key

    @property
    def familiar_judges(self) -> list[str]:
        """Those under whom the candidates' familiarity is weighed."""
        if self.is_stale:
            return []
        judges = (j for j in self.calibration.judges if j.name not in self.standing.gone)
        return [j.name for j in judges if j.sits and j.familiarity]


class UnfittedCalibration(Struct, frozen=True, kw_only=True):
    """It gives a request its scope, and nothing more."""

    name: str
    scope: Scope
    digest: str  # of its question

    @property
    def reference(self) -> str:
        return f"{self.name}@{NO_VERSION}"

    @property
    def withdrawal(self) -> Withdrawal:
        return Withdrawal("unfitted", "It promises nothing.")


class CalibrationLookup(Protocol):
    async def loaded(
        self, tenant: Tenant, reference: str, *, certifying: bool
    ) -> LoadedCalibration | UnfittedCalibration:
        """Find `name` or `name@version`, or raise `ProblemError`.

        A caller that is `certifying` is refused where a withdrawal could have gone unseen.
        """
