"""What a deliberation asks for, and what it is given."""

from collections.abc import Mapping

from msgspec import Struct

from venire._panel.item.item import Part
from venire._schema.api.ballots import Ballot, Order


class Call(Struct, frozen=True):
    judge: str
    order: Order | None
    part: Part | None = None


Ballots = Mapping[Call, Ballot]


class Ask(Struct, frozen=True):
    """Every call whose ballot is still wanted, whether or not it has been made."""

    calls: list[Call]
