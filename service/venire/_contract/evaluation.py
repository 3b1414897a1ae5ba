"""The reply to `POST /v1/evaluations`."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from venire._contract.ballots import Ballot, PanelVerdict
from venire._contract.calibration import Guarantee
from venire._contract.request import TaskName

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
    "unlike_labels",
    "addresses_judge",
    "empty_candidate",
    "thinking_left_out",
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


class Usage(Struct, frozen=True):
    """What this request spent, retries included."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Annotated[float | None, Meta(description="Null where a price is unknown.")] = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        mine, theirs = self.cost_usd, other.cost_usd
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if mine is None or theirs is None else round(mine + theirs, 12),
        )


class _Finding(Struct, frozen=True, kw_only=True):
    verdict: PanelVerdict | None
    confidence: float
    abstention: Abstention | None


class PairFinding(_Finding, frozen=True, kw_only=True):
    """What a `compare` of two of the ranked candidates found."""

    pair: Annotated[tuple[int, int], Meta(description="The indexes of `a` and `b`.")]


class CriterionFinding(_Finding, frozen=True, kw_only=True):
    """What the panel found on one criterion of a checklist."""

    name: str
    score: Score | None


class Evaluation(Struct, frozen=True, kw_only=True):
    """A verdict, or an abstention. A panel that could not sit is an error instead."""

    id: str
    task: TaskName
    status: Literal["decided", "abstained"]
    verdict: Annotated[
        PanelVerdict | None,
        Meta(
            description="`pass` or `fail`; a number; `a`, `b` or `tie`; a label; or candidate "
            "indexes, best first. Null if abstained."
        ),
    ]
    confidence: Annotated[
        float, Meta(ge=0, le=1, description="How likely the verdict, or the leaning, is right.")
    ]
    confidence_source: ConfidenceSource
    score: Score | None
    abstention: Abstention | None
    guarantee: Annotated[Guarantee | None, Meta(description="On every verdict under `max_error`.")]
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
    bounds: Annotated[
        tuple[float, float] | UnsetType,
        Meta(description="For a `checklist`: the weighted total that abstentions leave open."),
    ] = UNSET
