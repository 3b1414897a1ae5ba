"""Turns recorded votes into the labelled cases that a fit takes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from tests.benchmarks.recorded import names_with_votes, read_recorded
from venire._panel.calibrated.scope import settled
from venire._panel.case import open_case
from venire._panel.families import families_of
from venire._panel.panel import JudgeInfo, Panel
from venire._schema.api.ballots import FailureBallot, VoteBallot
from venire._schema.api.calibration import Scope
from venire._schema.api.request import Candidate, EvaluationRequest
from venire._stats.fitting.evidence import LabelledCase, gather

_TASKS = {"pairwise": "compare", "binary": "check", "score": "score"}
_UNSTATED_CONFIDENCE = 0.85


@dataclass(frozen=True, eq=False)
class Votes:
    """The items of one file that share a criterion, as the items of one calibration do."""

    name: str
    items: list

    @property
    def task(self):
        return _TASKS[self.items[0].mode]

    @property
    def scale(self):
        return self.items[0].scale if self.task == "score" else None

    def scope(self, **options):
        return settled(Scope(task=self.task, scale=self.scale, **options))

    @cache  # noqa: B019 - a few instances, which last as long as the run
    def panel(self, seats=None):
        """Without `seats`, every judge that voted on an item sits."""
        vendors = {vote.judge: vote.vendor for item in self.items for vote in item.votes}
        pool = tuple(
            JudgeInfo(
                name=name, model=name, families=families_of(name) or frozenset({vendor or name})
            )
            for name, vendor in sorted(vendors.items())
        )
        if seats is None:
            return Panel(name="default", pool=pool, seats=len(pool), quorum=1)
        return Panel(name="default", pool=pool, seats=seats, quorum=seats // 2 + 1)

    def request(self, item, *, authors, **fields):
        candidates = [
            Candidate(_text(output, index), output.author if authors else None)
            for index, output in enumerate(item.outputs)
        ]
        return EvaluationRequest(
            task=self.task, input=item.id, candidates=candidates, scale=self.scale, **fields
        )

    def ballots(self, item):
        """A vote recorded in one order stands for both. A judge with none has failed."""
        cast = defaultdict(dict)
        for vote in item.votes:
            cast[vote.judge][vote.order] = vote
        return [
            _ballot(judge.name, order, votes.get(order) or next(iter(votes.values()), None))
            for judge in self.panel().pool
            for votes in [cast[judge.name]]
            for order in (("ab", "ba") if self.task == "compare" else (None,))
        ]

    @cache  # noqa: B019 - as above
    def cases(self, *, authors):
        return [
            LabelledCase(
                case=open_case(self.request(item, authors=authors), self.panel()),
                ballots=self.ballots(item),
                label=_verdict(item.gold),
                group=item.group,
            )
            for item in self.items
        ]

    def evidence(self, *, seats=None, authors=False):
        return gather(self.cases(authors=authors and self.has_authors), self.panel(seats))

    @property
    def has_authors(self):
        return any(output.author for item in self.items for output in item.outputs)


def read_votes(folder, names=()):
    for name in names or names_with_votes(folder):
        by_criterion = defaultdict(list)
        for item in read_recorded(folder, name):
            if item.votes and item.gold is not None:
                by_criterion[item.criterion].append(item)
        for items in by_criterion.values():
            yield Votes(name if len(by_criterion) == 1 else f"{name}/{items[0].subset}", items)


def _text(output, index):
    return output.text or "xy"[index] * (output.length or 1)


def _verdict(recorded):
    return ("pass" if recorded else "fail") if isinstance(recorded, bool) else recorded


def _ballot(judge, order, vote):
    who = {"judge": judge, "model": judge, "order": order}
    if vote is None or vote.verdict is None:
        return FailureBallot(**who, error="unavailable", detail="No vote is recorded.")
    confidence = _UNSTATED_CONFIDENCE if vote.confidence is None else vote.confidence
    return VoteBallot(**who, verdict=_verdict(vote.verdict), confidence=confidence)
