"""What the service says about itself: its judges, its panels and its health."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from venire._schema.api.ballots import FailureKind
from venire._schema.api.evaluation import Usage


class JudgeHealth(Struct, frozen=True, kw_only=True):
    """As this replica sees it."""

    breaker: Annotated[
        Literal["closed", "open", "probing"], Meta(description="`closed` is healthy.")
    ]
    last_error: Annotated[FailureKind | None, Meta(description="Null once it has answered again.")]
    cooldown_seconds: Annotated[float, Meta(description="What is left of a pause after a 429.")]
    p95_latency_seconds: float | None


class JudgePrice(Struct, frozen=True):
    """USD per million tokens."""

    input: float
    output: float


class JudgeSummary(Struct, frozen=True, kw_only=True):
    name: str
    provider: str
    model: str
    families: Annotated[list[str], Meta(description="Empty where unknown.")]
    health: JudgeHealth
    price: Annotated[JudgePrice | None, Meta(description="Null where unknown.")]
    usage: Annotated[
        Usage, Meta(description="This tenant's billed calls, on this replica, since it started.")
    ]


class JudgeList(Struct, frozen=True):
    judges: list[JudgeSummary]


class PanelInfo(Struct, frozen=True, kw_only=True):
    name: str
    judges: Annotated[list[str], Meta(description="The pool.")]
    seats: int
    quorum: int


class PanelList(Struct, frozen=True):
    panels: list[PanelInfo]


class Health(Struct, frozen=True):
    status: Literal["ok"]
    version: str
