"""The reply to `POST /v1/evaluations`."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from venire._schema.api.ballots import Ballot, PanelVerdict
from venire._schema.api.calibration import Guarantee
from venire._schema.api.claims import ClaimEvidence, ClaimVerdict
from venire._schema.api.request import RuleKind, TaskName

AdjustmentKind = Literal[
    "position", "self_preference", "length", "style", "familiarity", "uncertainty", "calibration"
]
ConfidenceSource = Literal["stated", "tokens", "assumed", "mixed", "calibrated", "rule"]
AbstentionReason = Literal[
    "not_certified",
    "conflicted",
    "insufficient_information",
    "position_inconsistent",
    "disagreement",
    "low_confidence",
]
WarningCode = Literal[
    "single_family",
    "conflicted_judges",
    "self_preference_uncorrected",
    "unknown_family",
    "short_handed",
    "calibration_stale",
    "calibration_drifted",
    "judge_gone",
    "calibration_provisional",
    "calibration_unfitted",
    "unlike_labels",
    "addresses_judge",
    "empty_candidate",
    "thinking_left_out",
    "messages_left_out",
    "unbalanced_examples",
    "near_pass_mark",
    "tied_places",
]


class Adjustment(Struct, frozen=True):
    kind: AdjustmentKind
    delta: float


class Score(Struct, frozen=True, omit_defaults=True):
    """The probability of `pass` or of `a` (a tie counts half), or the score on the scale."""

    raw: Annotated[float, Meta(description="The plain mean of the votes; `ab` ones for `compare`.")]
    adjusted: Annotated[float, Meta(description="`raw` plus every `delta`.")]
    adjustments: list[Adjustment]
    interval: Annotated[
        tuple[float, float] | None,
        Meta(description="For a calibrated `score`: it holds the label for 90% of such items."),
    ] = None


class Abstention(Struct, frozen=True, omit_defaults=True):
    """Why the panel gives no verdict."""

    reason: AbstentionReason
    leaning: Annotated[PanelVerdict | None, Meta(description="Not a verdict: do not act on it.")]
    detail: Annotated[str, Meta(description="What would help, for a person to read.")]
    lowest_error: Annotated[
        float | None, Meta(description="For `not_certified`: the lowest `max_error` that would do.")
    ] = None
    more_labels: Annotated[
        int | None, Meta(description="For `not_certified`: about how many more labels would do.")
    ] = None


class PanelWarning(Struct, frozen=True):
    code: WarningCode
    detail: str


class SeatedPanel(Struct, frozen=True):
    name: str
    seated: Annotated[list[str], Meta(description="The judges whose ballots count.")]
    recused: Annotated[list[str], Meta(description="Kept off, as of an author's family.")]
    conflicted: Annotated[list[str], Meta(description="Seated although of an author's family.")]


class JudgeUsage(Struct, frozen=True):
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: Annotated[float | None, Meta(description="Null where its price is unknown.")]


class Usage(Struct, frozen=True):
    """What this request spent, retries included."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Annotated[float | None, Meta(description="Null where a price is unknown.")] = 0.0
    by_judge: Annotated[
        dict[str, JudgeUsage] | UnsetType,
        Meta(description="In the reply to a request that made a call. A sum has none."),
    ] = UNSET

    def __add__(self, other: "Usage") -> "Usage":
        mine, theirs = self.cost_usd, other.cost_usd
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if mine is None or theirs is None else round(mine + theirs, 12),
        )


class ClaimFinding(Struct, frozen=True, kw_only=True):
    """What the panel found on one sentence of the output. No calibration certifies it."""

    text: str
    start: Annotated[
        int,
        Meta(description="In Unicode code points, in the output or its last assistant message."),
    ]
    end: int
    verdict: Annotated[ClaimVerdict | None, Meta(description="Null if abstained.")]
    confidence: float
    abstention: Abstention | None
    evidence: Annotated[
        list[ClaimEvidence], Meta(description="What supports it, or contradicts it.")
    ]


_Claims = Annotated[
    list[ClaimFinding] | UnsetType, Meta(description="With `claims`, in the output's order.")
]
_SupportedShare = Annotated[
    float | UnsetType | None,
    Meta(description="With `claims`: of those that are not `no_claim`. Null if there are none."),
]


class _Finding(Struct, frozen=True, kw_only=True):
    verdict: PanelVerdict | None
    confidence: float
    abstention: Abstention | None


class PairFinding(_Finding, frozen=True, kw_only=True):
    """What a `compare` of two of the ranked candidates found."""

    pair: Annotated[tuple[int, int], Meta(description="The indexes of `a` and `b`.")]


class CriterionFinding(_Finding, frozen=True, kw_only=True):
    """What the panel, or a rule, found on one criterion of a checklist."""

    name: str
    score: Score | None
    rule: Annotated[RuleKind | UnsetType, Meta(description="Where code decided it.")] = UNSET
    skipped: Annotated[
        bool | UnsetType,
        Meta(description="No judge was asked, since a `must_pass` rule had failed the whole."),
    ] = UNSET
    detail: Annotated[
        str | UnsetType, Meta(description="What the rule found, or why it was skipped.")
    ] = UNSET
    guarantee: Annotated[
        Guarantee | UnsetType, Meta(description="On every verdict under its own `max_error`.")
    ] = UNSET
    claims: _Claims = UNSET
    supported_share: _SupportedShare = UNSET


class CandidateFinding(_Finding, frozen=True, kw_only=True):
    """What the panel found on one of several scored candidates."""

    score: Score | None


class Evaluation(Struct, frozen=True, kw_only=True):
    """A verdict, or an abstention. A panel that could not sit is an error instead."""

    id: str
    task: TaskName
    status: Literal["decided", "abstained"]
    verdict: Annotated[
        PanelVerdict | None,
        Meta(
            description="`pass` or `fail`; a number; `a`, `b` or `tie`; a label; candidate "
            "indexes, best first; or each candidate's score. Null if abstained."
        ),
    ]
    confidence: Annotated[
        float, Meta(ge=0, le=1, description="How likely the verdict, or the leaning, is right.")
    ]
    confidence_source: ConfidenceSource
    score: Score | None
    abstention: Abstention | None
    guarantee: Annotated[Guarantee | None, Meta(description="On every verdict under a bound.")]
    warnings: list[PanelWarning]
    panel: SeatedPanel
    ballots: list[Ballot]
    usage: Usage
    cached: Annotated[bool, Meta(description="Whether earlier calls supplied every ballot.")]
    metadata: dict[str, Any]
    passed: Annotated[
        bool | UnsetType | None,
        Meta(description="For a `score` with a `pass_mark`. Null if abstained."),
    ] = UNSET
    places: Annotated[
        list[list[int]] | UnsetType,
        Meta(description="For `rank`, best first. Candidates that share one were not separated."),
    ] = UNSET
    pairs: Annotated[list[PairFinding] | UnsetType, Meta(description="For `rank`.")] = UNSET
    checklist: list[CriterionFinding] | UnsetType = UNSET
    candidates: Annotated[
        list[CandidateFinding] | UnsetType,
        Meta(description="For a `score` of several, in the request's order."),
    ] = UNSET
    bounds: Annotated[
        tuple[float, float] | UnsetType,
        Meta(description="For a `checklist`: the weighted total that abstentions leave open."),
    ] = UNSET
    claims: _Claims = UNSET
    supported_share: _SupportedShare = UNSET
