"""The body of every error: RFC 9457 problem details."""

from typing import Annotated

from msgspec import Meta, Struct

from venire._contract.ballots import Ballot
from venire._contract.evaluation import Usage


class Problem(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something went wrong. This is never an opinion about the item."""

    type: str
    title: str
    status: int
    detail: str
    code: Annotated[str, Meta(description="Stable: branch on this, not on `detail`.")]
    retryable: Annotated[bool, Meta(description="Whether the same request may succeed later.")]
    field: Annotated[str | None, Meta(description="The request field at fault.")] = None
    limit: Annotated[str | None, Meta(description="The name of the limit that was hit.")] = None
    ballots: Annotated[list[Ballot] | None, Meta(description="Where judges were asked.")] = None
    usage: Usage | None = None
