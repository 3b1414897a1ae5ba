"""What a calibration makes of the ballots: whom to ask next, and what the panel finds."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from venire._contract.ballots import Ballot
from venire._contract.evaluation import PanelWarning
from venire._judging.calibrated.assurance import departures
from venire._judging.calibrated.cascade import Stop, asking_order, next_step
from venire._judging.calibrated.classes import weigh_classes
from venire._judging.calibrated.forecast import weigh_score, weigh_sides
from venire._judging.calibrated.signals import SIDES, Signals, familiarity_of, kinship, signals_of
from venire._judging.calibrated.sitting import Sitting
from venire._judging.calibrated.terms import Terms
from venire._judging.case import Case
from venire._judging.seating import Seat
from venire._judging.tally import Tally
from venire._judging.tasks.score import Scoring

Answers = Mapping[str, Sequence[Ballot]]


class Proceeding(Struct, frozen=True, kw_only=True):
    """A calibrated panel as it sits, and the answers of those on it who have been heard."""

    case: Case
    terms: Terms
    sitting: Sitting
    seated: Sequence[Seat]
    answers: Answers

    @property
    def threshold(self) -> float | None:
        if self.case.max_error is None:
            return self.case.min_confidence
        return self.sitting.rung.threshold if self.sitting.rung else None

    def cascade(self) -> Stop | list[str]:
        """Stop early, or name the judges to ask next."""
        unheard = {s.judge.name: s for s in self.seated if s.judge.name not in self.answers}
        if self.threshold is None:
            return list(unheard)
        weights = self.sitting.bench.weights
        order = asking_order(weights, self.terms.calibration.judges)
        return next_step(
            weights,
            heard=self._heard(),
            unheard={name: self._foreknown(unheard[name]) for name in order if name in unheard},
            measures=self.terms.measures,
            threshold=self.threshold,
        )

    def weigh(self, plain: Tally, stop: Stop | None) -> Tally:
        heard, bench, measures = self._heard(), self.sitting.bench, self.terms.measures
        if not any(signals.presence for signals in heard.values()):
            # The usual label, or a length, is no verdict where no judge could tell.
            return structs.replace(plain, leaning=None, confidence=0.0)
        if isinstance(task := self.case.item.task, Scoring):
            return weigh_score(plain, bench, heard, measures, task, self.terms.calibration.votes)
        if bench.weights.priors is not None:
            return weigh_classes(plain, bench.weights, heard, self.answers)
        sides = SIDES[self.case.task_name]
        tally = weigh_sides(plain, bench.weights, heard, measures, sides)
        if stop is None:
            return tally
        floors = dict(zip((*sides, "tie"), stop.floor, strict=True))
        return structs.replace(tally, confidence=floors.get(str(tally.leaning), stop.floor.first))

    def departures(self) -> list[PanelWarning]:
        ballots = [ballot for answers in self.answers.values() for ballot in answers]
        return list(departures(self.case, self.terms, self.sitting, self.seated, ballots))

    def _heard(self) -> dict[str, Signals]:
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
        span, value = self.terms.judges[judge].familiarity, familiarity_of(self.case, judge)
        return 0.0 if span is None or value is None else span.standardise(value)
