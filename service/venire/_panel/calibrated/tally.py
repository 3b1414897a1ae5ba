"""What a calibration makes of the ballots: whom to ask next, and what the panel finds."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from venire._panel.calibrated.applied import AppliedCalibration
from venire._panel.calibrated.cascade import Stop, asking_order, next_step
from venire._panel.calibrated.classes import weigh_classes
from venire._panel.calibrated.early_stop import Outlook
from venire._panel.calibrated.forecast import weigh_score, weigh_sides
from venire._panel.calibrated.guarantee import departures
from venire._panel.calibrated.seating_match import SeatingMatch
from venire._panel.calibrated.signals import Signals, familiarity_of, kinship, signals_of
from venire._panel.case import Case
from venire._panel.seating import Seat
from venire._panel.tally import DIGITS, Tally
from venire._panel.tasks.shapes import Categorical, Numeric, TwoSided
from venire._schema.api.ballots import Ballot, Verdict
from venire._schema.api.evaluation import PanelWarning

Answers = Mapping[str, Sequence[Ballot]]


class CalibratedTally(Struct, frozen=True, kw_only=True):
    """A calibrated panel's seated judges, and the answers that are in so far."""

    case: Case
    applied: AppliedCalibration
    seating: SeatingMatch
    seated: Sequence[Seat]
    answers: Answers
    outlook: Outlook | None = None  # of an early stop, with judges still unheard

    @property
    def thresholds(self) -> tuple[float, float]:
        """Return the confidence that the first side needs, and that any other verdict does."""
        certified, usual = self.seating.threshold_test, self.case.min_confidence
        if certified is None:
            return usual, usual
        if self.case.max_error is None:  # only false passes are bounded
            return max(certified.threshold, usual), usual
        return certified.threshold, certified.threshold

    def threshold_for(self, leaning: Verdict | None) -> float:
        shape = self.case.item.task.shape
        return self.thresholds[not (isinstance(shape, TwoSided) and leaning == shape.sides[0])]

    def cascade(self) -> Stop | list[str]:
        """Stop early, or name the judges to ask next."""
        unheard = {s.judge.name: s for s in self.seated if s.judge.name not in self.answers}
        if self.case.bounds and self.seating.threshold_test is None:
            return list(unheard)
        weights = self.seating.seating_fit.weights
        order = asking_order(weights, self.applied.calibration.judges)
        return next_step(
            weights,
            heard=self.signals(),
            unheard={name: self._foreknown(unheard[name]) for name in order if name in unheard},
            measures=self.applied.measures,
            thresholds=self.thresholds,
        )

    def weigh(self, plain: Tally, stop: Stop | None) -> Tally:
        heard, seating_fit, measures = (
            self.signals(),
            self.seating.seating_fit,
            self.applied.measures,
        )
        if not any(signals.presence for signals in heard.values()):
            # The usual label, or a length, is no verdict where no judge could tell.
            return structs.replace(plain, leaning=None, confidence=0.0)
        if isinstance(shape := self.case.item.task.shape, Numeric):
            return weigh_score(
                plain, seating_fit, heard, measures, shape, self.applied.calibration.votes
            )
        if isinstance(shape, Categorical):
            return weigh_classes(plain, seating_fit.weights, heard, self.answers)
        tally = weigh_sides(plain, seating_fit.weights, heard, measures, shape.sides, self.outlook)
        if (
            self.outlook
            and self.outlook.floor < self.threshold_for(tally.leaning) <= tally.confidence
        ):
            # A judge that is down leaves the lead in doubt, and then only its floor counts.
            return structs.replace(
                tally, confidence=round(self.outlook.floor - 10.0**-DIGITS, DIGITS)
            )
        if stop is None:
            return tally
        floors = dict(zip(shape.verdicts, stop.floor, strict=False))
        return structs.replace(tally, confidence=floors.get(str(tally.leaning), stop.floor.first))

    def departures(self) -> list[PanelWarning]:
        ballots = [ballot for answers in self.answers.values() for ballot in answers]
        return list(departures(self.case, self.applied, self.seating, self.seated, ballots))

    def signals(self) -> dict[str, Signals]:
        heard = {}
        for seat in self.seated:
            if (name := seat.judge.name) in self.answers:
                signals = signals_of(self.case, seat, self.answers[name])
                if signals.presence and (familiarity := self._familiarity(name)):
                    signals = signals._replace(familiarity=familiarity)
                heard[name] = signals
        return heard

    def _foreknown(self, seat: Seat) -> Signals:
        own, family = kinship(self.case, seat)
        return Signals(own=own, family=family, familiarity=self._familiarity(seat.judge.name))

    def _familiarity(self, judge: str) -> float:
        span, value = self.applied.judges[judge].familiarity, familiarity_of(self.case, judge)
        return 0.0 if span is None or value is None else span.standardise(value)
