"""What a deliberation asks for, and what it is given."""

from collections.abc import Mapping

from msgspec import Struct

from venire._contract.ballots import Ballot, Order
from venire._judging.item import Part


class Call(Struct, frozen=True):
    judge: str
    order: Order | None
    part: Part | None = None


Ballots = Mapping[Call, Ballot]


class Ask(Struct, frozen=True):
    """Every call whose ballot is still wanted, whether or not it has been made."""

    calls: list[Call]
