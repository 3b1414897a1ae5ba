"""A case: one item before one panel, with the terms on which it may be decided."""

from msgspec import Struct

from venire._contract.request import EvaluationRequest, TaskName
from venire._judging.item import Item, item_of
from venire._judging.panel import Judge, Panel
from venire._judging.seating import rank

_MIN_CONFIDENCE = 0.7
_MIN_CONFIDENCE_WITH_PERSONA = 0.8  # judges are surer of a stranger's taste than they should be


class Case(Struct, frozen=True, kw_only=True):
    task_name: TaskName
    item: Item
    panel: Panel
    ranking: tuple[Judge, ...]
    author_kin: tuple[frozenset[str], ...]  # for each candidate; empty where unnamed or unknown
    has_unknown_author: bool
    allows_conflicts: bool
    min_confidence: float

    @property
    def names_authors(self) -> bool:
        return self.has_unknown_author or any(self.author_kin)


def open_case(request: EvaluationRequest, panel: Panel) -> Case:
    item = item_of(request)
    authors = [(candidate.author or "").strip() for candidate in request.candidates]
    authors = ["" if author.lower() == "human" else author for author in authors]
    author_kin = tuple(map(panel.kin_of_author, authors))
    usual = _MIN_CONFIDENCE_WITH_PERSONA if item.persona else _MIN_CONFIDENCE
    return Case(
        task_name=request.task,
        item=item,
        panel=panel,
        ranking=rank(panel.pool, request.seat_key.encode() if request.seat_key else item.digest),
        author_kin=author_kin,
        has_unknown_author=any(a and not kin for a, kin in zip(authors, author_kin, strict=True)),
        allows_conflicts=request.conflicts == "allow",
        min_confidence=usual if request.min_confidence is None else request.min_confidence,
    )
