"""What became of one call to one judge: a vote, an abstention or a failure."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from venire._schema.api.claims import ClaimVote

Order = Literal["ab", "ba"]
Verdict = str | float
PanelVerdict = Verdict | list[int | float]  # a ranking, or the scores of a group
BallotSource = Literal["stated", "tokens", "assumed"]
FailureKind = Literal[
    "timeout",
    "rate_limited",
    "unavailable",
    "unauthorized",
    "quota",
    "retired",
    "refused",
    "truncated",
    "too_long",
    "unreadable",
]


_ClaimVotes = Annotated[
    list[ClaimVote] | UnsetType,
    Meta(description="With `claims`: its vote on each, in their order."),
]


class _Ballot(Struct, frozen=True, kw_only=True, tag_field="outcome"):
    judge: str
    model: str
    served_model: Annotated[
        str | None, Meta(description="The model that the vendor says answered.")
    ] = None
    order: Annotated[
        Order | None, Meta(description="For `compare`: the order in which the judge saw the pair.")
    ] = None
    pair: Annotated[
        tuple[int, int] | UnsetType, Meta(description="For `rank`: the candidates `a` and `b`.")
    ] = UNSET
    criterion: Annotated[str | UnsetType, Meta(description="Its name on the `checklist`.")] = UNSET
    candidate: Annotated[
        int | UnsetType, Meta(description="For a `score` of several: the index of the one judged.")
    ] = UNSET


class VoteBallot(_Ballot, frozen=True, kw_only=True, tag="vote"):
    """The judge gave a verdict. It speaks in the caller's order, whichever the judge saw."""

    verdict: Verdict
    confidence: Annotated[float, Meta(ge=0, le=1)]
    confidence_source: Annotated[
        BallotSource,
        Meta(description="`stated` by the judge, from its `tokens`, or `assumed` by the config."),
    ] = "stated"
    undecided: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | UnsetType,
        Meta(description="The share of its odds or samples that could not tell, if any."),
    ] = UNSET
    justification: str | None = None
    claims: _ClaimVotes = UNSET


class AbstentionBallot(_Ballot, frozen=True, kw_only=True, tag="abstention"):
    """The judge answered that it cannot tell."""

    justification: str | None = None
    claims: _ClaimVotes = UNSET


class FailureBallot(_Ballot, frozen=True, kw_only=True, tag="failure"):
    """The judge gave no answer. This says nothing about the item."""

    error: FailureKind
    detail: str
    rejected: Annotated[
        bool | UnsetType,
        Meta(description="True with `unavailable` where the vendor would reject the call again."),
    ] = UNSET


Ballot = VoteBallot | AbstentionBallot | FailureBallot
