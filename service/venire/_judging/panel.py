"""Judges and panels, as far as seating and tallying need to know them."""

import re

from msgspec import Struct, field

from venire._judging.families import bare_name, families_of
from venire._judging.specialist import Specialist
from venire._rubrics import Library, built_in_library


class Judge(Struct, frozen=True, kw_only=True):
    name: str
    model: str
    families: frozenset[str]  # empty where unknown
    self_bias: float | None = None
    local: bool = False
    sees: bool = False  # images
    only_chooses: bool = False  # it gives the odds of each answer, and writes nothing
    weighs_tokens: bool = False
    specialist: Specialist | None = None
    samples: int = 1

    @property
    def manner(self) -> tuple[bool, bool, bool, Specialist | None]:
        """Judges of one manner are sent the same prompts."""
        return self.local, self.only_chooses, self.weighs_tokens, self.specialist

    @property
    def kin(self) -> frozenset[str]:
        """Its families; a model of no known family is at least related to itself."""
        return self.families or frozenset({f"model:{bare_name(self.model)}"})


class Panel(Struct, frozen=True, kw_only=True):
    name: str
    pool: tuple[Judge, ...]
    seats: int
    quorum: int
    rubrics: Library = field(default_factory=built_in_library)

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
