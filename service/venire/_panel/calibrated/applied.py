"""A calibration, applied to one request."""

from typing import Literal

from msgspec import Struct, structs

from venire._panel.calibrated.measures import measures_of
from venire._panel.item.item import Item
from venire._panel.panel import JudgeInfo, Panel
from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.calibration import Calibration, FittedJudge

_UNMEASURED = (0.0, 0.0, 0.0, 0.0)


class Withdrawal(Struct, frozen=True):
    """Why a calibration carries no guarantee. A stale version's weights are not used either."""

    kind: Literal["stale", "drifted", "unfitted"]
    cause: str


class AppliedCalibration(Struct, frozen=True, kw_only=True):
    calibration: Calibration
    judges: dict[str, FittedJudge]
    measures: tuple[float, ...]  # standardised
    hears_all: bool = False  # whatever the scope says

    @property
    def rotates(self) -> bool:
        return self.is_provisional or self.calibration.scope.seating != "chosen"

    @property
    def is_provisional(self) -> bool:
        return self.calibration.provisional

    @property
    def always_seated(self) -> str | None:
        """Seats rotate under a provisional version, but for that of the judge that weighs most."""
        if not self.is_provisional:
            return None
        judges, weights = self.calibration.judges, self.calibration.benches[0].weights.judges
        return (
            judges[0].name if weights[judges[0].name].vote > weights[judges[-1].name].vote else None
        )

    @property
    def stops_early(self) -> bool:
        return not self.hears_all and self.calibration.benches[0].lead_model is not None

    @property
    def cascades(self) -> bool:
        """Any further vote would move a score, so only a choice of two sides has a cascade."""
        scope = self.calibration.scope
        if self.hears_all or self.stops_early or self.is_provisional:
            return False
        return scope.cascade and isinstance(SHAPES[scope.task], TwoSided)


def apply_calibration(item: Item, calibration: Calibration) -> AppliedCalibration:
    measures: tuple[float, ...] = _UNMEASURED
    if any(calibration.benches[0].weights.measures):
        pairs = zip(calibration.measures, measures_of(item), strict=True)
        measures = tuple(span.standardise(value) for span, value in pairs)
    judges = {judge.name: judge for judge in calibration.judges}
    return AppliedCalibration(calibration=calibration, judges=judges, measures=measures)


def fitted_panel(panel: Panel, calibration: Calibration) -> Panel:
    """Keep the judges that the fit weighed, in its order and with the families that it learned."""
    pool = {judge.name: judge for judge in panel.pool}
    judges = (
        as_served(pool.get(j.name) or _as_fitted(j), j.served_families)
        for j in calibration.judges
        if j.sits
    )
    return structs.replace(
        panel, pool=tuple(judges), seats=seats_of(calibration), quorum=calibration.quorum
    )


def seats_of(calibration: Calibration) -> int:
    """The early stop may ask any judge of the pool."""
    return len(calibration.judges) if calibration.benches[0].lead_model else calibration.seats


def _as_fitted(judge: FittedJudge) -> JudgeInfo:
    """A removed judge keeps its place in the order, so that its absence finds the right seating."""
    return JudgeInfo(name=judge.name, model=judge.model, families=frozenset(judge.families))


def as_served(judge: JudgeInfo, served_families: list[str]) -> JudgeInfo:
    if not served_families:
        return judge
    return structs.replace(judge, families=judge.kin.union(served_families))
