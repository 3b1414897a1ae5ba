"""Judges and panels, as far as seating and tallying need to know them."""

import re
from collections.abc import Callable

from msgspec import Struct, field

from venire._panel.families import bare_name, families_of
from venire._panel.item.item import Item
from venire._panel.item.learnt import Learnt
from venire._panel.rubrics import Library, built_in_library


class JudgeInfo(Struct, frozen=True, kw_only=True):
    name: str
    model: str
    families: frozenset[str]  # empty where unknown
    self_bias: float | None = None
    samples: int = 1  # calls for each ballot
    # Says why it cannot judge the item whole. Nothing is ever left out to make an item fit.
    cannot_take: Callable[[Item], str | None] = lambda _: None
    learnt: Learnt | None = None  # for a trained judge

    @property
    def kin(self) -> frozenset[str]:
        """Its families; a model of no known family is at least related to itself."""
        return self.families or frozenset({f"model:{bare_name(self.model)}"})


class Panel(Struct, frozen=True, kw_only=True):
    name: str
    pool: tuple[JudgeInfo, ...]
    seats: int
    quorum: int
    self_assembled: bool = False  # from vendor keys, so nobody chose its models or its quorum
    rubrics: Library = field(default_factory=built_in_library)

    @property
    def has_trained_judge(self) -> bool:
        return any(judge.learnt for judge in self.pool)

    def has_learnt(self, item: Item, group: str | None) -> bool:
        """A judge that was trained for another question does not vote, and so does not count."""
        taking = (j.learnt for j in self.pool if j.learnt and not j.cannot_take(item))
        return any(learnt.covers(item, group) for learnt in taking)

    def kin_of_author(self, author: str | None) -> frozenset[str]:
        """The families that an author belongs to, those that only the operator knows included."""
        if not author or not author.strip():
            return frozenset()
        kin = set(families_of(author))
        bare = bare_name(author)
        words = f"-{re.sub(r'[^a-z]+', '-', author.lower())}-"
        for judge in self.pool:
            if bare == bare_name(judge.model) or author.lower() == judge.name.lower():
                kin |= judge.kin
            kin |= {name for name in judge.families if name == bare or f"-{name}-" in words}
        return frozenset(kin)
