"""A case: one item before one panel, with the options under which it is decided."""

from collections.abc import Collection, Mapping, Sequence
from math import isfinite

from msgspec import Struct, structs

from venire._panel.calibrated.applied import (
    AppliedCalibration,
    Withdrawal,
    apply_calibration,
    fitted_panel,
)
from venire._panel.calibrated.certificate import Bounds
from venire._panel.item.item import Item, Part, item_of
from venire._panel.panel import JudgeInfo, Panel
from venire._panel.rules import Ruling, rulings_on
from venire._panel.seating import Seat, fill_seats, rank
from venire._panel.tasks.shapes import Categorical, TwoSided
from venire._schema.api.calibration import Calibration
from venire._schema.api.request import Criterion, EvaluationRequest, TaskName
from venire._schema.errors import ProblemError

# By judge: the log-perplexity of each candidate under it, or under its stand-in model.
Familiarity = Mapping[str, Sequence[float]]

_MIN_CONFIDENCE = 0.7
_MIN_CONFIDENCE_WITH_PERSONA = 0.8  # judges are surer of a stranger's taste than they should be


class Case(Struct, frozen=True, kw_only=True):
    task_name: TaskName
    item: Item
    panel: Panel
    ranking: tuple[JudgeInfo, ...]
    has_seat_key: bool
    authors: tuple[str, ...]
    author_kin: tuple[frozenset[str], ...]  # for each candidate; empty where unnamed or unknown
    has_unknown_author: bool
    allows_conflicts: bool
    min_confidence: float
    bounds: Bounds | None
    applied: AppliedCalibration | None  # None without a calibration, or with a stale one
    withdrawal: Withdrawal | None
    familiarity: Familiarity
    unable: frozenset[str] = frozenset()  # judges who cannot take such an item
    gone: frozenset[str] = frozenset()  # the calibration's judges that are retired or removed
    removed: frozenset[str] = frozenset()  # those of them that cannot even be called
    pass_mark: float | None = None
    checklist: Sequence[Criterion] = ()
    rulings: Mapping[str, Ruling] = {}  # by criterion
    parts: "dict[Part, Case]" = {}  # no rules, nor criteria with a calibration of their own

    @property
    def is_compound(self) -> bool:
        return bool(self.parts or self.checklist)

    @property
    def is_failed_by_rule(self) -> bool:
        """A `score` never is: its verdict is the total, whether or not it passes."""
        musts = (self.rulings.get(each.name) for each in self.checklist if each.must_pass)
        has_failed = any(ruling and not ruling.holds for ruling in musts)
        return has_failed and isinstance(self.item.task.shape, TwoSided)

    @property
    def max_error(self) -> float | None:
        return self.bounds.max_error if self.bounds else None

    @property
    def names_authors(self) -> bool:
        return self.has_unknown_author or any(self.author_kin)

    @property
    def is_decided_by_rule(self) -> bool:
        """Under a bound a blank item is still judged: only ballots are certified."""
        return self.item.is_blank and self.bounds is None

    def fill_seats(self, ranked: Sequence[Seat]) -> list[Seat]:
        return fill_seats(
            ranked,
            seats=self.panel.seats,
            quorum=self.panel.quorum,
            allows_conflicts=self.allows_conflicts,
            chosen=self.applied is not None and not self.applied.rotates,
        )


def open_case(
    request: EvaluationRequest,
    panel: Panel,
    *,
    calibration: Calibration | None = None,
    withdrawal: Withdrawal | None = None,
    gone: Collection[str] = (),
    familiarity: Familiarity | None = None,
) -> Case:
    """`calibration` is the version that the request names, and `within_scope` has applied.

    `withdrawal` says why that version no longer holds, and `gone` which of its judges are lost.
    """
    _check_calibration_fields(request, is_known=bool(calibration or withdrawal))
    item = item_of(request, panel.rubrics)
    if isinstance(shape := item.task.shape, Categorical):
        item = structs.replace(item, rotations=_rotations(item, len(shape.labels), panel))
        panel = _without_self_bias(panel)  # a bias along a scale says nothing of labels
    applied = None
    if calibration and not (withdrawal and withdrawal.kind == "stale"):
        item = item.in_layout(calibration.local_layout)
        applied = apply_calibration(item, calibration)
    authors = [(candidate.author or "").strip() for candidate in request.candidates]
    authors = ["" if author.lower() == "human" else author for author in authors]
    author_kin = tuple(map(panel.kin_of_author, authors))
    usual = usual_confidence(item)
    configured = {judge.name for judge in panel.pool}
    if applied:
        panel = fitted_panel(panel, applied.calibration)
    key = request.seat_key.encode() if request.seat_key else item.digest
    case = Case(
        task_name=request.task,
        item=item,
        panel=panel,
        ranking=_ranking(panel, applied, key),
        has_seat_key=request.seat_key is not None,
        authors=tuple(authors),
        author_kin=author_kin,
        has_unknown_author=any(a and not kin for a, kin in zip(authors, author_kin, strict=True)),
        allows_conflicts=request.conflicts == "allow",
        min_confidence=usual if request.min_confidence is None else request.min_confidence,
        bounds=bounds_of(request),
        applied=applied,
        withdrawal=withdrawal,
        familiarity={
            judge: values
            for judge, values in (familiarity or {}).items()
            if len(values) == len(authors) and all(map(isfinite, values))
        },
        unable=frozenset() if request.checklist else _unable(item, panel),
        gone=frozenset(gone if applied else ()),
        removed=frozenset(judge.name for judge in panel.pool) - configured,
        pass_mark=request.pass_mark,
        checklist=request.checklist or (),
        rulings=rulings_on(request),
    )
    if not item.parts:
        return case
    parts = {part: _part_of(case, part, request.seat_key) for part in item.parts}
    return case if case.is_failed_by_rule else structs.replace(case, parts=parts)


def _ranking(panel: Panel, applied: AppliedCalibration | None, key: bytes) -> tuple[JudgeInfo, ...]:
    if applied and not applied.rotates:
        return panel.pool
    ranking = rank(panel.pool, key)
    if first := applied and applied.always_seated:
        return tuple(sorted(ranking, key=lambda judge: judge.name != first))
    return ranking


def _part_of(case: Case, part: Part, seat_key: str | None) -> Case:
    """The case that the part would be as a request of its own."""
    item = case.item.parts[part]
    if item.group:
        return _member_of(case, item)
    indexes = part if isinstance(part, tuple) else range(len(case.authors))
    return structs.replace(
        case,
        task_name=item.task.name,
        item=item,
        ranking=case.ranking if seat_key else rank(case.panel.pool, item.digest),
        authors=tuple(case.authors[index] for index in indexes),
        author_kin=tuple(case.author_kin[index] for index in indexes),
        unable=_unable(item, case.panel),
        pass_mark=None,
        checklist=(),
        rulings={},
    )


def _member_of(case: Case, item: Item) -> Case:
    """The whole group meets the same judges, so each author recuses its family from all of it."""
    panel = case.panel
    if len(set(case.author_kin)) > 1:
        # A bias taken off every candidate alike would correct nothing.
        panel = _without_self_bias(panel)
    by_name = {judge.name: judge for judge in panel.pool}
    return structs.replace(
        case,
        item=item,
        panel=panel,
        ranking=tuple(by_name[judge.name] for judge in case.ranking),
        author_kin=(frozenset().union(*case.author_kin),),
    )


def _without_self_bias(panel: Panel) -> Panel:
    """A conflicted judge then gets half weight."""
    pool = tuple(structs.replace(judge, self_bias=None) for judge in panel.pool)
    return structs.replace(panel, pool=pool)


def _rotations(item: Item, labels: int, panel: Panel) -> dict[str, int]:
    """Spread the seats over the labels. No calibration changes this, so fits see what is served."""
    impartial = [Seat(judge, frozenset()) for judge in rank(panel.pool, item.digest)]
    turns = fill_seats(impartial, seats=len(impartial), quorum=0, allows_conflicts=False)
    start, step = int.from_bytes(item.digest[:4]), max(1, labels // panel.seats)
    return {seat.judge.name: (start + turn * step) % labels for turn, seat in enumerate(turns)}


def _unable(item: Item, panel: Panel) -> frozenset[str]:
    if not panel.pool:
        detail = "There are no judges, so only a checklist of rules can be decided."
        raise ProblemError("invalid_request", detail, field="panel")
    causes = {judge.name: cause for judge in panel.pool if (cause := judge.cannot_take(item))}
    if causes and (able := len(panel.pool) - len(causes)) < panel.quorum:
        said = "; ".join(f"{name} {cause}" for name, cause in causes.items())
        detail = f"{able} of the {panel.quorum} judges needed can take this item: {said}."
        raise ProblemError("invalid_request", f"{detail} Name another `panel`.", field="panel")
    return frozenset(causes)


def bounds_of(request: EvaluationRequest) -> Bounds | None:
    if request.max_error is None and request.max_false_pass is None:
        return None
    return Bounds(request.max_error, request.max_false_pass)


def usual_confidence(item: Item) -> float:
    return _MIN_CONFIDENCE_WITH_PERSONA if item.persona else _MIN_CONFIDENCE


def _check_calibration_fields(request: EvaluationRequest, *, is_known: bool) -> None:
    if request.task == "rank" and (request.calibration or request.max_error):
        detail = "`rank` cannot be calibrated. Calibrate `compare`, and send the pairs instead."
        raise ProblemError("invalid_request", detail, field="calibration")
    if request.calibration is not None and not is_known:
        detail = "No fitted calibration has this name."
        raise ProblemError("invalid_request", detail, field="calibration")
    if request.max_false_pass is not None and not (is_known and request.task == "check"):
        detail = (
            "`max_false_pass` needs the `calibration` of a `check`: only labels can certify it."
        )
        raise ProblemError("invalid_request", detail, field="max_false_pass")
    if request.max_error is None:
        return
    if not is_known:
        detail = "`max_error` needs a `calibration`: only labels can certify an error rate."
        raise ProblemError("invalid_request", detail, field="max_error")
    if request.min_confidence is not None:
        detail = "`max_error` replaces `min_confidence`. Send only one of them."
        raise ProblemError("invalid_request", detail, field="max_error")
