"""The terms on which a calibration hears one request."""

from typing import Literal

from msgspec import Struct, structs

from venire._contract.calibration import Calibration, FittedJudge
from venire._judging.calibrated.measures import measures_of
from venire._judging.item import Item
from venire._judging.panel import Judge, Panel

_UNMEASURED = (0.0, 0.0, 0.0, 0.0)


class Withdrawal(Struct, frozen=True):
    """Why a version no longer carries its guarantee. A stale one's weights are not used either."""

    kind: Literal["stale", "drifted"]
    cause: str


class Terms(Struct, frozen=True, kw_only=True):
    calibration: Calibration
    judges: dict[str, FittedJudge]
    measures: tuple[float, ...]  # standardised

    @property
    def rotates(self) -> bool:
        return self.calibration.scope.seating == "rotating"

    @property
    def cascades(self) -> bool:
        """Any further vote would move a score, so only a choice of two sides can stop early."""
        return self.calibration.scope.cascade and self.calibration.scope.task in (
            "check",
            "compare",
        )


def terms_for(item: Item, calibration: Calibration) -> Terms:
    measures: tuple[float, ...] = _UNMEASURED
    if any(calibration.benches[0].weights.measures):
        pairs = zip(calibration.measures, measures_of(item), strict=True)
        measures = tuple(span.standardise(value) for span, value in pairs)
    judges = {judge.name: judge for judge in calibration.judges}
    return Terms(calibration=calibration, judges=judges, measures=measures)


def fitted_panel(panel: Panel, calibration: Calibration) -> Panel:
    """Keep the judges that the fit weighed, in its order and with the families that it learned."""
    pool = {judge.name: judge for judge in panel.pool}
    judges = (as_served(pool[j.name], j.served_families) for j in calibration.judges if j.sits)
    return structs.replace(panel, pool=tuple(judges))


def as_served(judge: Judge, served_families: list[str]) -> Judge:
    if not served_families:
        return judge
    return structs.replace(judge, families=judge.kin.union(served_families))
