"""Which judges are seated for an item."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec import Struct

from venire._panel.panel import JudgeInfo


class Seat(Struct, frozen=True):
    judge: JudgeInfo
    sides: frozenset[int]  # the candidates whose author is of this judge's family


def rank(pool: Iterable[JudgeInfo], key: bytes) -> tuple[JudgeInfo, ...]:
    """Rendezvous hashing: replicas agree with no shared counter, and a new judge moves little."""
    return tuple(sorted(pool, key=lambda j: hashlib.sha256(key + b"\0" + j.name.encode()).digest()))


def seat_of(judge: JudgeInfo, author_kin: Sequence[frozenset[str]]) -> Seat:
    if not any(author_kin):
        return Seat(judge, frozenset())
    return Seat(judge, frozenset(i for i, kin in enumerate(author_kin) if kin and kin & judge.kin))


def fill_seats(
    ranked: Sequence[Seat], *, seats: int, quorum: int, allows_conflicts: bool, chosen: bool = False
) -> list[Seat]:
    """Seat impartial judges, and interested ones only as far as the quorum needs them.

    A ranking `chosen` by a fit already tells how far each judge adds to those before it.
    """
    impartial = [seat for seat in ranked if not seat.sides]
    seated = (impartial if chosen else _distinct_first(impartial))[:seats]
    waiting = _distinct_first([seat for seat in ranked if seat.sides]) if allows_conflicts else []
    while len(seated) < quorum and waiting:
        seat = waiting.pop(0)
        seated.append(seat)
        # One side's kin never sits without the other's, where the other has any.
        opposite = next((other for other in waiting if other.sides.isdisjoint(seat.sides)), None)
        if opposite:
            waiting.remove(opposite)
            seated.append(opposite)
    return seated


def _distinct_first(ranked: Sequence[Seat]) -> list[Seat]:
    """Keep the ranking, but give no family a second turn before each has had its first."""
    ordered: list[Seat] = []
    while ranked:
        heard: set[str] = set()
        passed_over = []
        for seat in ranked:
            if heard.isdisjoint(kin := seat.judge.kin):
                ordered.append(seat)
                heard |= kin
            else:
                passed_over.append(seat)
        ranked = passed_over
    return ordered
