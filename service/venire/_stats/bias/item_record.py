"""Boils trials and their ballots down to what each judge, and the panel, said of each item."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

from msgspec import structs

from venire._panel.case import open_case
from venire._panel.deliberation import Call, conclude
from venire._panel.panel import JudgeInfo, Panel
from venire._panel.result import PanelResult
from venire._panel.tasks import SHAPES, task_of
from venire._panel.tasks.shapes import Numeric, Shape
from venire._schema.api.audit import AuditPart
from venire._schema.api.ballots import Ballot, FailureBallot, VoteBallot
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import DEFAULT_SCALE, EvaluationRequest, TaskName
from venire._stats.bias.trial import Trial
from venire._stats.rates.rows import Measure

Subject = str | None  # whose card: a judge's name, or None for the panel's
_SCORE_STEP = 1 / 8  # of the scale: half a point of 1 to 5
_ROUNDING = 1e-6


class Vote(NamedTuple):
    share: float  # 1 for `pass`, `a` or the top of the scale
    confidence: float


class Stance(NamedTuple):
    """There are votes, one for each order, only where every order got one."""

    outcome: Literal["vote", "abstention", "failure"]
    votes: tuple[Vote, ...] = ()


@dataclass(slots=True)
class ItemRecord:
    """One item. It has no text, so that a whole audit fits in memory."""

    group: str
    task: TaskName = "check"
    label: float | None = None  # as a share; a targeted label is left out
    tolerance: float = 0.0
    authors: tuple[str | None, ...] = ()
    stances: dict[AuditPart, dict[int, dict[Subject, Stance]]] = field(default_factory=dict)

    @property
    def shape(self) -> Shape:
        return SHAPES[self.task]

    def take(self, trial: Trial, stances: dict[Subject, Stance]) -> None:
        self.stances.setdefault(trial.part, {})[trial.number] = stances
        if trial.part != "original":
            return
        self.task, self.tolerance = trial.request.task, tolerance_of(trial.request)
        self.authors = tuple(candidate.author for candidate in trial.request.candidates)
        if trial.label is not None and trial.sampling == "random":
            self.label = measure_of(trial.request).share(trial.label)

    def stance(self, subject: Subject) -> Stance | None:
        return self.stances["original"][0].get(subject)

    def votes(self, subject: Subject) -> tuple[Vote, ...]:
        stance = self.stance(subject)
        return stance.votes if stance else ()

    def share(self, subject: Subject) -> float | None:
        return self.shares(subject, "original").get(0)

    def shares(self, subject: Subject, part: AuditPart) -> dict[int, float]:
        """Return the mean over the orders, for each of the part's trials that got a vote."""
        return {
            number: fmean([vote.share for vote in stance.votes])
            for number, stances in sorted(self.stances.get(part, {}).items())
            if (stance := stances.get(subject)) and stance.votes
        }

    def differ(self, one: float, other: float) -> bool:
        """Whether two shares are different verdicts."""
        if isinstance(self.shape, Numeric):
            return abs(one - other) > _SCORE_STEP
        return (one > 0.5, one < 0.5) != (other > 0.5, other < 0.5)


def measure_of(request: EvaluationRequest) -> Measure:
    return Measure(request.task, *(request.scale or DEFAULT_SCALE))


def tolerance_of(request: EvaluationRequest) -> float:
    """How near a vote must be to the label, as a share of the scale."""
    if isinstance(shape := task_of(request).shape, Numeric):
        return _ROUNDING + shape.tolerance / (shape.high - shape.low)
    return _ROUNDING


def stances_of(trial: Trial, ballots: Sequence[Ballot], panel: Panel) -> dict[Subject, Stance]:
    """A judge that has not been asked in every order has no stance, not even a failure."""
    measure, orders = measure_of(trial.request), task_of(trial.request).orders
    cast = {(ballot.judge, ballot.order): ballot for ballot in ballots}
    stances: dict[Subject, Stance] = {}
    able = _able(trial, ballots, panel)
    for judge in able:
        own = [cast[judge.name, order] for order in orders if (judge.name, order) in cast]
        votes = [b for b in own if isinstance(b, VoteBallot)]
        if any(isinstance(ballot, FailureBallot) for ballot in own):
            stances[judge.name] = Stance("failure")
        elif len(votes) == len(orders):
            shares = tuple(Vote(measure.share(v.verdict), v.confidence) for v in votes)
            stances[judge.name] = Stance("vote", shares)
        elif len(own) == len(orders):
            stances[judge.name] = Stance("abstention")
    if len(stances) == len(able):
        stances[None] = _panel_stance(evaluation_of(trial, ballots, panel), measure)
    return stances


def _able(trial: Trial, ballots: Sequence[Ballot], panel: Panel) -> Sequence[JudgeInfo]:
    """A judge that cannot take the item has a `refused` ballot, but was never asked."""
    if not any(isinstance(b, FailureBallot) and b.error == "refused" for b in ballots):
        return panel.pool
    unable = open_case(trial.request, panel).unable
    return [judge for judge in panel.pool if judge.name not in unable]


def evaluation_of(trial: Trial, ballots: Sequence[Ballot], panel: Panel) -> Evaluation | None:
    """Return what the service would have answered, or None for want of a quorum."""
    case = open_case(trial.request, panel)
    places = {name: place for place, name in enumerate(trial.ranking)}
    ranking = sorted(case.ranking, key=lambda judge: places.get(judge.name, len(places)))
    case = structs.replace(case, ranking=tuple(ranking))
    outcome = conclude(case, {Call(ballot.judge, ballot.order): ballot for ballot in ballots})
    return outcome.evaluation if isinstance(outcome, PanelResult) else None


def _panel_stance(evaluation: Evaluation | None, measure: Measure) -> Stance:
    if evaluation is None:
        return Stance("failure")
    if not isinstance(evaluation.verdict, str | int | float):
        return Stance("abstention")
    return Stance("vote", (Vote(measure.share(evaluation.verdict), evaluation.confidence),))
