"""A version of a calibration, as it stands on this replica at this moment."""

from typing import Protocol

from msgspec import Struct

from venire._contract.calibration import Calibration
from venire._engine.tenants import Tenant
from venire._judging.calibrated.terms import Withdrawal


class Standing(Struct, frozen=True, kw_only=True):
    calibration: Calibration
    digest: str  # of the version's content, since a deleted calibration's numbers come again
    withdrawal: Withdrawal | None
    draw: str = ""  # names its ballots, where an alarm has put those cached before it in doubt

    @property
    def is_stale(self) -> bool:
        return self.withdrawal is not None and self.withdrawal.kind == "stale"

    @property
    def reference(self) -> str:
        return f"{self.calibration.name}@{self.calibration.version}"

    @property
    def cache_key(self) -> str:
        key, withdrawal = self.digest + self.draw, self.withdrawal
        return f"{key}:{withdrawal.kind}:{withdrawal.cause}" if withdrawal else key

    @property
    def familiar_judges(self) -> list[str]:
        """Those under whom the candidates' familiarity is weighed."""
        if self.is_stale:
            return []
        return [j.name for j in self.calibration.judges if j.sits and j.familiarity]


class Standings(Protocol):
    async def standing(self, tenant: Tenant, reference: str, *, certifying: bool) -> Standing:
        """Find `name` or `name@version`, or raise `ProblemError`.

        A caller that is `certifying` is refused where a withdrawal could have gone unseen.
        """
