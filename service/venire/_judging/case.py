"""A case: one item before one panel, with the terms on which it may be decided."""

from collections.abc import Mapping, Sequence
from math import isfinite

from msgspec import Struct, structs

from venire._contract.calibration import Calibration
from venire._contract.request import Criterion, EvaluationRequest, TaskName
from venire._errors import ProblemError
from venire._judging.calibrated.scope import within_scope
from venire._judging.calibrated.terms import Terms, Withdrawal, fitted_panel, terms_for
from venire._judging.item import Item, Part, item_of
from venire._judging.panel import Judge, Panel
from venire._judging.questions import hindrance
from venire._judging.seating import Seat, fill_seats, rank
from venire._judging.tasks import name_of
from venire._judging.tasks.classify import Classify

# By judge: the log-perplexity of each candidate under it, or under its stand-in model.
Familiarity = Mapping[str, Sequence[float]]

_MIN_CONFIDENCE = 0.7
_MIN_CONFIDENCE_WITH_PERSONA = 0.8  # judges are surer of a stranger's taste than they should be


class Case(Struct, frozen=True, kw_only=True):
    task_name: TaskName
    item: Item
    panel: Panel
    ranking: tuple[Judge, ...]
    has_seat_key: bool
    authors: tuple[str, ...]
    author_kin: tuple[frozenset[str], ...]  # for each candidate; empty where unnamed or unknown
    has_unknown_author: bool
    allows_conflicts: bool
    min_confidence: float
    max_error: float | None
    terms: Terms | None  # None without a calibration, or with a stale one
    withdrawal: Withdrawal | None
    familiarity: Familiarity
    unable: frozenset[str] = frozenset()  # judges who cannot take such an item
    pass_mark: float | None = None
    checklist: Sequence[Criterion] = ()
    parts: "dict[Part, Case]" = {}

    @property
    def names_authors(self) -> bool:
        return self.has_unknown_author or any(self.author_kin)

    @property
    def is_settled_unheard(self) -> bool:
        """Under `max_error` a blank item is heard all the same: only ballots are certified."""
        return self.item.is_blank and self.max_error is None

    def fill_seats(self, ranked: Sequence[Seat]) -> list[Seat]:
        return fill_seats(
            ranked,
            seats=self.panel.seats,
            quorum=self.panel.quorum,
            allows_conflicts=self.allows_conflicts,
            chosen=self.terms is not None and not self.terms.rotates,
        )


def open_case(
    request: EvaluationRequest,
    panel: Panel,
    *,
    calibration: Calibration | None = None,
    withdrawal: Withdrawal | None = None,
    familiarity: Familiarity | None = None,
) -> Case:
    """`calibration` is the version that the request names; `withdrawal`, why it no longer holds."""
    _check_terms(request, calibration)
    if calibration:
        request = within_scope(request, calibration.scope)
    item = item_of(request, panel.rubrics)
    if isinstance(item.task, Classify):
        item = structs.replace(item, rotations=_rotations(item, len(item.task.labels), panel))
        # A bias along a scale says nothing of labels, so a conflicted judge gets half weight.
        pool = tuple(structs.replace(judge, self_bias=None) for judge in panel.pool)
        panel = structs.replace(panel, pool=pool)
    terms = None
    if calibration and not (withdrawal and withdrawal.kind == "stale"):
        terms = terms_for(item, calibration)
    authors = [(candidate.author or "").strip() for candidate in request.candidates]
    authors = ["" if author.lower() == "human" else author for author in authors]
    author_kin = tuple(map(panel.kin_of_author, authors))
    usual = usual_confidence(item)
    if terms:
        panel = fitted_panel(panel, terms.calibration)
    key = request.seat_key.encode() if request.seat_key else item.digest
    case = Case(
        task_name=request.task,
        item=item,
        panel=panel,
        ranking=panel.pool if terms and not terms.rotates else rank(panel.pool, key),
        has_seat_key=request.seat_key is not None,
        authors=tuple(authors),
        author_kin=author_kin,
        has_unknown_author=any(a and not kin for a, kin in zip(authors, author_kin, strict=True)),
        allows_conflicts=request.conflicts == "allow",
        min_confidence=usual if request.min_confidence is None else request.min_confidence,
        max_error=request.max_error,
        terms=terms,
        withdrawal=withdrawal,
        familiarity={
            judge: values
            for judge, values in (familiarity or {}).items()
            if len(values) == len(authors) and all(map(isfinite, values))
        },
        unable=_unable(item, panel),
        pass_mark=request.pass_mark,
        checklist=request.checklist or (),
    )
    if not item.parts:
        return case
    parts = {part: _part_of(case, part, request.seat_key) for part in item.parts}
    return structs.replace(case, parts=parts)


def _part_of(case: Case, part: Part, seat_key: str | None) -> Case:
    """The case that the part would be as a request of its own."""
    item = case.item.parts[part]
    indexes = part if isinstance(part, tuple) else range(len(case.authors))
    return structs.replace(
        case,
        task_name=name_of(item.task),
        item=item,
        ranking=case.ranking if seat_key else rank(case.panel.pool, item.digest),
        authors=tuple(case.authors[index] for index in indexes),
        author_kin=tuple(case.author_kin[index] for index in indexes),
        unable=_unable(item, case.panel),
        pass_mark=None,
        checklist=(),
    )


def _rotations(item: Item, labels: int, panel: Panel) -> dict[str, int]:
    """Spread the seats over the labels. No calibration changes this, so fits see what is served."""
    impartial = [Seat(judge, frozenset()) for judge in rank(panel.pool, item.digest)]
    turns = fill_seats(impartial, seats=len(impartial), quorum=0, allows_conflicts=False)
    start, step = int.from_bytes(item.digest[:4]), max(1, labels // panel.seats)
    return {seat.judge.name: (start + turn * step) % labels for turn, seat in enumerate(turns)}


def _unable(item: Item, panel: Panel) -> frozenset[str]:
    causes = {judge.name: cause for judge in panel.pool if (cause := hindrance(item, judge))}
    if causes and (able := len(panel.pool) - len(causes)) < panel.quorum:
        said = "; ".join(f"{name} {cause}" for name, cause in causes.items())
        detail = f"{able} of the {panel.quorum} judges needed can take this item: {said}."
        raise ProblemError("invalid_request", f"{detail} Name another `panel`.", field="panel")
    return frozenset(causes)


def usual_confidence(item: Item) -> float:
    return _MIN_CONFIDENCE_WITH_PERSONA if item.persona else _MIN_CONFIDENCE


def _check_terms(request: EvaluationRequest, calibration: Calibration | None) -> None:
    if request.task == "rank" and (request.calibration or request.max_error):
        detail = "`rank` cannot be calibrated. Calibrate `compare`, and send the pairs instead."
        raise ProblemError("invalid_request", detail, field="calibration")
    if request.calibration is not None and calibration is None:
        detail = "No fitted calibration has this name."
        raise ProblemError("invalid_request", detail, field="calibration")
    if request.max_error is None:
        return
    if calibration is None:
        detail = "`max_error` needs a `calibration`: only labels can certify an error rate."
        raise ProblemError("invalid_request", detail, field="max_error")
    if request.min_confidence is not None:
        detail = "`max_error` replaces `min_confidence`. Send only one of them."
        raise ProblemError("invalid_request", detail, field="max_error")
