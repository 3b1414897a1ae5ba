"""Labelled cases and their ballots, as arrays with a row for each label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any, Self

import numpy as np
from msgspec import Struct, structs

from venire._panel.calibrated.applied import as_served
from venire._panel.calibrated.measures import measures_of
from venire._panel.calibrated.scope import stops_early
from venire._panel.calibrated.signals import Signals, familiarity_of, signals_of
from venire._panel.case import Case
from venire._panel.families import families_of
from venire._panel.item.near_duplicates import near_digest
from venire._panel.panel import Panel
from venire._panel.seating import seat_of
from venire._panel.tally import GUESS
from venire._panel.tasks.shapes import Categorical, Numeric, Shape, TwoSided, labels_of
from venire._schema.api.ballots import Ballot, FailureBallot, Verdict, VoteBallot
from venire._schema.api.calibration import Sampling, Scope
from venire._schema.errors import ProblemError
from venire._stats.rates.intervals import Floats, Indexes, Mask, joined_groups, number_groups

VOTE, CONVICTION, PRESENCE, OWN, FAMILY, FAMILIARITY, TIE = range(len(Signals._fields))

_MIN_ANSWERS = 10
_MIN_ANSWERED = 0.1  # of the labels


class JudgedCase(Struct, frozen=True, kw_only=True):
    """An item, with the whole pool's ballots. A judge that lacks one counts as failed.

    `case` is opened without a calibration, from the request that `within_scope` filled in.
    """

    case: Case
    ballots: Sequence[Ballot]
    group: str | None = None
    sampling: Sampling = "random"
    count: int = 1  # how often the sample held this item


class LabelledCase(JudgedCase, frozen=True, kw_only=True):
    label: Verdict
    # The first answer, where it was changed after the panel's was shown. Only disputed labels get
    # a second look, which flatters the panel. So `label` trains, and this one certifies.
    blind_label: Verdict | None = None


@dataclass(frozen=True)
class Evidence:
    shape: Shape
    panel: Panel  # its pool gives the order of the judges' axis
    untried: frozenset[int]  # judges that answered too seldom to be weighed, and so never sit
    labels: Floats  # 1 for the first side, -1 for the second, 0 for a tie; or a share of the scale
    blind_labels: Floats  # those that certify. Both are NaN for an unlabelled item
    items: Indexes  # equal for an item's repeats and near duplicates
    groups: Indexes
    random: Mask
    measures: Floats  # rows by measures
    signals: Floats  # rows by judges by `Signals`, without familiarity
    familiarity: Floats  # rows by judges, as all below; NaN where not measured
    flips: Floats  # half the first order's vote less the second's
    stated: Floats  # mean confidence; NaN without a vote
    choices: Indexes  # 0 without a vote, and for other tasks
    failed: Mask
    sides: Indexes  # a bit for each candidate whose author is the judge's kin
    rotation: Indexes  # the judges in the order that rotation gives them
    ties_either: bool = False  # no verdict is wrong on a tie label

    def __len__(self) -> int:
        return len(self.labels)

    def distinct(self, rows: Mask | slice = slice(None)) -> int:
        """Return how many labels these rows are, counting an item once."""
        return len(np.unique(self.items[rows]))

    @property
    def scoring(self) -> Numeric | None:
        return self.shape if isinstance(self.shape, Numeric) else None

    @property
    def classes(self) -> tuple[str, ...]:
        """Of a categorical verdict. `labels` and `choices` are then indexes into them."""
        return labels_of(self.shape)

    @property
    def names(self) -> list[str]:
        return [judge.name for judge in self.panel.pool]

    @property
    def trained(self) -> Mask:
        """The judges that `venire train` made. An early stop asks them first."""
        return np.array([judge.learnt is not None for judge in self.panel.pool])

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

    def under(self, scope: Scope) -> Self:
        """The early stop may ask any judge of the pool."""
        seats = len(self.names) if stops_early(scope) else self.panel.seats
        panel = structs.replace(self.panel, seats=seats)
        return replace(self, panel=panel, ties_either=scope.ties == "either")

    def led_by(self, judge: int) -> Self:
        """Put one judge first in every rotation."""
        turns = np.argsort(self.rotation != judge, axis=1, kind="stable")
        return replace(self, rotation=np.take_along_axis(self.rotation, turns, axis=1))


def served_models(cases: Sequence[JudgedCase]) -> dict[str, list[str]]:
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


def gather(cases: Sequence[JudgedCase], panel: Panel) -> Evidence:
    learned = served_families(panel, served_models(cases))
    panel = structs.replace(panel, pool=tuple(as_served(j, learned[j.name]) for j in panel.pool))
    column = {judge.name: index for index, judge in enumerate(panel.pool)}
    cells = np.array([_cells(labelled, panel) for labelled in cases], dtype=np.float64)
    shape, failed = cases[0].case.item.task.shape, cells[:, :, -2] > 0
    is_tried = (~failed).sum(axis=0) >= max(_MIN_ANSWERS, _MIN_ANSWERED * len(cases))
    classes = labels_of(shape)
    items = number_groups(near_digest(labelled.case.item) for labelled in cases)
    labels, blind_labels = np.array([_labels(labelled) for labelled in cases], np.float64).T
    return Evidence(
        shape=shape,
        panel=panel,
        untried=frozenset(np.flatnonzero(~is_tried).tolist()),
        labels=labels,
        blind_labels=blind_labels,
        items=items,
        groups=joined_groups(items, number_groups(labelled.group for labelled in cases)),
        random=np.array([labelled.sampling == "random" for labelled in cases]),
        measures=np.array([measures_of(labelled.case.item) for labelled in cases]),
        signals=cells[:, :, :-5].copy(),
        flips=cells[:, :, -5].copy(),
        familiarity=cells[:, :, -4].copy(),
        stated=cells[:, :, -3].copy(),
        choices=np.array([_choices(labelled, panel, classes) for labelled in cases], np.intp),
        failed=failed,
        sides=cells[:, :, -1].astype(np.intp) * is_tried,
        rotation=np.array([[column[j.name] for j in c.case.ranking] for c in cases], np.intp),
    )


def _cells(labelled: JudgedCase, panel: Panel) -> list[tuple[float, ...]]:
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
                0.0 if failed else _flip(case.item.task.shape, answers),
                nan if familiarity is None else familiarity,
                sum(stated) / len(stated) if stated else nan,
                failed,
                sum(1 << side for side in seat.sides),
            )
        )
    return cells


def _flip(shape: Shape, answers: Sequence[Ballot]) -> float:
    if not (isinstance(shape, TwoSided) and shape.mirrors):
        return 0.0
    one, other = (
        shape.sign(b.verdict) if isinstance(b, VoteBallot) and b.confidence >= GUESS else 0.0
        for b in answers
    )
    return (one - other) / 2


def _choices(labelled: JudgedCase, panel: Panel, classes: tuple[str, ...]) -> list[int]:
    votes = [ballot for ballot in labelled.ballots if classes and isinstance(ballot, VoteBallot)]
    named = {vote.judge: classes.index(str(vote.verdict)) for vote in votes}
    return [named.get(judge.name, 0) for judge in panel.pool]


def _labels(judged: JudgedCase) -> tuple[float, float]:
    if not isinstance(judged, LabelledCase):
        return nan, nan
    blind = judged.label if judged.blind_label is None else judged.blind_label
    return _label(judged.case, judged.label), _label(judged.case, blind)


def _label(case: Case, label: Verdict) -> float:
    shape, name = case.item.task.shape, case.task_name
    if isinstance(shape, Numeric):
        if not isinstance(label, str | bool) and shape.low <= label <= shape.high:
            return shape.share(label)
        form = f"a number from {shape.low:g} to {shape.high:g}"
    elif isinstance(shape, Categorical):
        if label in shape.labels:
            return shape.labels.index(label)
        form = "one of `labels`"
    else:
        if label in shape.verdicts:
            return shape.sign(label)
        form = f"one of {', '.join(shape.verdicts)}"
    raise ProblemError("invalid_request", f"A `{name}` label must be {form}.", field="label")
