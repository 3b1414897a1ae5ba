"""The query of `GET /v1/trends`, and its reply."""

from typing import Annotated

from msgspec import Meta, Struct, field

from venire._schema.api.evaluation import Usage
from venire._schema.api.history import TrafficQuery
from venire._schema.api.rates import DEFAULT_CONFIDENCE, Confidence, Note
from venire._schema.api.report import Counts, Estimate, Rate


class TrendQuery(TrafficQuery, frozen=True, kw_only=True):
    by: Annotated[
        list[str],
        Meta(description="`hour` or `day` (in UTC), `monitor`, and up to three `metadata.KEY`."),
    ] = field(default_factory=list)
    confidence: Confidence = DEFAULT_CONFIDENCE


class AuthorTrend(Struct, frozen=True, kw_only=True):
    """One author's decided comparisons with other authors. Labels do not correct them."""

    author: str
    wins: int
    ties: int
    losses: int
    win_rate: Annotated[Estimate, Meta(description="A tie counts half.")]


class JudgeTrend(Struct, frozen=True, kw_only=True):
    """Each figure is null where nothing measured it."""

    judge: str
    ballots: int
    abstentions: int
    failures: int
    compared: Annotated[int, Meta(description="Decided items on which it voted.")]
    agreement: Annotated[
        Estimate | None,
        Meta(description="How often, of those, its vote was the panel's verdict, or near it."),
    ]
    pairs: Annotated[int, Meta(description="Pairs on which it voted in both orders.")]
    position_consistency: Annotated[
        Estimate | None, Meta(description="How often, of those, the order made no difference.")
    ]
    first_preference: Annotated[
        Estimate | None,
        Meta(description="Its share of votes for the one shown first. 0.5 is no preference."),
    ]


class TrendRow(Struct, frozen=True, kw_only=True):
    key: Annotated[
        dict[str, str | None], Meta(description="A value for each `by`; null where they have none.")
    ]
    counts: Counts
    rate: Annotated[Rate | None, Meta(description="Null unless there is one task and scale.")]
    rates: Annotated[list[Rate], Meta(description="For the 20 commonest tasks and scales.")]
    verdicts: Annotated[
        dict[str, int], Meta(description="Decided ones by verdict, but for scores.")
    ]
    abstentions: Annotated[dict[str, int], Meta(description="By reason.")]
    errors: Annotated[dict[str, int], Meta(description="Failed ones by error code.")]
    warnings: Annotated[dict[str, int], Meta(description="By warning code.")]
    usage: Usage
    authors: Annotated[list[AuthorTrend], Meta(description="Best first.")]
    longer_win_rate: Annotated[
        Estimate | None,
        Meta(description="How often the longer text won a `compare`. It may be the better, too."),
    ]
    judges: list[JudgeTrend]


class Trend(Struct, frozen=True, kw_only=True):
    rows: Annotated[list[TrendRow], Meta(description="By key. A period with no request has none.")]
    confidence: Annotated[float, Meta(description="The level of every interval.")]
    notes: list[Note]
