"""Labelled cases and their ballots, as arrays with a row for each label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any, Self

import numpy as np
from msgspec import Struct, structs

from venire._contract.ballots import Ballot, FailureBallot, Verdict, VoteBallot
from venire._contract.calibration import Sampling
from venire._errors import ProblemError
from venire._judging.calibrated.measures import measures_of
from venire._judging.calibrated.signals import SIDES, Signals, familiarity_of, signals_of
from venire._judging.calibrated.terms import as_served
from venire._judging.case import Case
from venire._judging.families import families_of
from venire._judging.panel import Panel
from venire._judging.seating import seat_of
from venire._judging.tasks.classify import Classify
from venire._judging.tasks.score import Scoring
from venire._reports.intervals import Floats, Indexes, Mask, number_groups

VOTE, CONVICTION, PRESENCE, OWN, FAMILY, FAMILIARITY, TIE = range(len(Signals._fields))

_MIN_ANSWERS = 10
_MIN_ANSWERED = 0.1  # of the labels


class LabelledCase(Struct, frozen=True, kw_only=True):
    """A label, with the whole pool's ballots. A judge that lacks one counts as failed.

    `case` is opened without a calibration, from the request that `within_scope` filled in.
    """

    case: Case
    ballots: Sequence[Ballot]
    label: Verdict
    group: str | None = None
    sampling: Sampling = "random"
    count: int = 1  # how often the sample held this item


@dataclass(frozen=True)
class Evidence:
    task: str
    scoring: Scoring | None
    classes: tuple[str, ...]  # for `classify`, whose `labels` and `choices` are indexes into them
    panel: Panel  # its pool gives the order of the judges' axis
    untried: frozenset[int]  # judges that answered too seldom to be weighed, and so never sit
    labels: Floats  # 1 for the first side, -1 for the second, 0 for a tie; or a share of the scale
    groups: Indexes
    random: Mask
    measures: Floats  # rows by measures
    signals: Floats  # rows by judges by `Signals`, without familiarity
    familiarity: Floats  # rows by judges, as all below; NaN where not measured
    stated: Floats  # mean confidence; NaN without a vote
    choices: Indexes  # 0 without a vote, and for other tasks
    failed: Mask
    sides: Indexes  # a bit for each candidate whose author is the judge's kin
    rotation: Indexes  # the judges in the order that rotation gives them

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def names(self) -> list[str]:
        return [judge.name for judge in self.panel.pool]

    @property
    def voted(self) -> Mask:
        return self.signals[:, :, PRESENCE] > 0

    def heard(self, seated: Mask) -> Mask:
        """Return the rows on which a seated judge voted."""
        return np.asarray((seated & self.voted).any(axis=1))

    def take(self, rows: Indexes | Mask) -> Self:
        arrays: dict[str, Any] = {
            k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)
        }
        return replace(self, **arrays)


def served_models(cases: Sequence[LabelledCase]) -> dict[str, list[str]]:
    served = defaultdict(set)
    for labelled in cases:
        for ballot in labelled.ballots:
            if ballot.served_model:
                served[ballot.judge].add(ballot.served_model)
    return {judge: sorted(models) for judge, models in served.items()}


def served_families(panel: Panel, served: dict[str, list[str]]) -> dict[str, list[str]]:
    """Return the families that replies gave away, for the judges whose names hide theirs."""
    return {
        judge.name: []
        if judge.families
        else sorted({f for model in served.get(judge.name, ()) for f in families_of(model)})
        for judge in panel.pool
    }


def gather(cases: Sequence[LabelledCase], panel: Panel) -> Evidence:
    learned = served_families(panel, served_models(cases))
    panel = structs.replace(panel, pool=tuple(as_served(j, learned[j.name]) for j in panel.pool))
    column = {judge.name: index for index, judge in enumerate(panel.pool)}
    cells = np.array([_cells(labelled, panel) for labelled in cases], dtype=np.float64)
    first, failed = cases[0].case, cells[:, :, -2] > 0
    is_tried = (~failed).sum(axis=0) >= max(_MIN_ANSWERS, _MIN_ANSWERED * len(cases))
    classes = first.item.task.labels if isinstance(first.item.task, Classify) else ()
    return Evidence(
        task=first.task_name,
        scoring=first.item.task if isinstance(first.item.task, Scoring) else None,
        classes=classes,
        panel=panel,
        untried=frozenset(np.flatnonzero(~is_tried).tolist()),
        labels=np.array([_label(labelled) for labelled in cases], np.float64),
        # Copies of one item would leak across folds, just as a group's rows would.
        groups=number_groups(c.case.item.digest if c.group is None else c.group for c in cases),
        random=np.array([labelled.sampling == "random" for labelled in cases]),
        measures=np.array([measures_of(labelled.case.item) for labelled in cases]),
        signals=cells[:, :, :-4].copy(),
        familiarity=cells[:, :, -4].copy(),
        stated=cells[:, :, -3].copy(),
        choices=np.array([_choices(labelled, panel, classes) for labelled in cases], np.intp),
        failed=failed,
        sides=cells[:, :, -1].astype(np.intp) * is_tried,
        rotation=np.array([[column[j.name] for j in c.case.ranking] for c in cases], np.intp),
    )


def _cells(labelled: LabelledCase, panel: Panel) -> list[tuple[float, ...]]:
    case = labelled.case
    cast = {(ballot.judge, ballot.order): ballot for ballot in labelled.ballots}
    cells: list[tuple[float, ...]] = []
    for judge in panel.pool:
        seat = seat_of(judge, case.author_kin)
        own = [cast.get((judge.name, order)) for order in case.item.task.orders]
        answers = [b for b in own if b is not None and not isinstance(b, FailureBallot)]
        failed = len(answers) < len(own)
        stated = [] if failed else [b.confidence for b in answers if isinstance(b, VoteBallot)]
        familiarity = familiarity_of(case, judge.name)
        cells.append(
            (
                *(Signals() if failed else signals_of(case, seat, answers)),
                nan if familiarity is None else familiarity,
                sum(stated) / len(stated) if stated else nan,
                failed,
                sum(1 << side for side in seat.sides),
            )
        )
    return cells


def _choices(labelled: LabelledCase, panel: Panel, classes: tuple[str, ...]) -> list[int]:
    votes = [ballot for ballot in labelled.ballots if classes and isinstance(ballot, VoteBallot)]
    named = {vote.judge: classes.index(str(vote.verdict)) for vote in votes}
    return [named.get(judge.name, 0) for judge in panel.pool]


def _label(labelled: LabelledCase) -> float:
    label, task, name = labelled.label, labelled.case.item.task, labelled.case.task_name
    if isinstance(task, Scoring):
        if not isinstance(label, str | bool) and task.low <= label <= task.high:
            return (label - task.low) / (task.high - task.low)
        form = f"a number from {task.low:g} to {task.high:g}"
    elif isinstance(task, Classify):
        if label in task.labels:
            return task.labels.index(str(label))
        form = "one of `labels`"
    else:
        signs = dict(zip(SIDES[name], (1.0, -1.0), strict=True))
        signs |= {"tie": 0.0} if name == "compare" else {}
        if label in signs:
            return signs[str(label)]
        form = f"one of {', '.join(signs)}"
    raise ProblemError("invalid_request", f"A `{name}` label must be {form}.", field="label")
